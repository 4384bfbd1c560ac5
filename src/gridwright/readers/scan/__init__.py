"""Scans, photos and screenshots: OCR into the layout engine, and models where the user asks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from gridwright.core.content import Content
from gridwright.core.extras import needs_extra
from gridwright.core.grid import Box
from gridwright.core.items import Item
from gridwright.layout import LaidOut
from gridwright.layout.page import Page
from gridwright.options import Options
from gridwright.readers.paged import PageReader, chosen_pages, read_pages
from gridwright.readers.scan.image.files import ImageFile

if TYPE_CHECKING:
    from PIL.Image import Image


def read(content: Content, options: Options) -> Iterator[Item]:
    file = ImageFile(content)
    numbers = chosen_pages(file.name, len(file), options)
    if len(numbers) == 1:
        options = options.updated(join_pages=False)
    read_here = partial(_read_page, file, options=options)
    return read_pages(read_here, partial(_reopened, content), numbers, options)


def _reopened(content: Content, options: Options) -> PageReader:
    return partial(_read_page, ImageFile(content), options=options)


def lay_out_page(content: Content, number: int, options: Options) -> LaidOut:
    return _read_page(ImageFile(content), number, options)


def page_count(content: Content, options: Options) -> int:
    return len(ImageFile(content))


def _read_page(file: ImageFile, number: int, options: Options) -> LaidOut:
    picture = file.picture(number, options)
    return read_picture(picture, number, (0, 0, *picture.size), options)


def read_picture(picture: Image, number: int, box: Box, options: Options) -> LaidOut:
    """Read a picture that covers `box` on its page. Cell boxes come back in the box's unit."""
    with needs_extra("ocr", "reading a scan or an image"):
        from gridwright.readers.scan.tables import read_by_ocr

        return read_by_ocr(picture, number, box, options)


def with_models(laid_out: LaidOut, page: Page, picture: Image, options: Options) -> LaidOut:
    """Consult the models that the options name about a page that has its own text."""
    with needs_extra("ocr", "consulting a model"):
        from gridwright.readers.scan.models.fallback import consult_models
        from gridwright.readers.scan.models.page_image import PageImage

        image = PageImage(page, picture, (0, 0, page.width, page.height))
        return laid_out._replace(items=consult_models(laid_out.items, image, options))
