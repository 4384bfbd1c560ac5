"""Scans, photos and screenshots: OCR into the layout engine, and models where the user asks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gridwright.core.content import Content
from gridwright.core.extras import needs_extra
from gridwright.core.findings import counted
from gridwright.core.grid import Box
from gridwright.core.items import Item
from gridwright.errors import OptionError
from gridwright.layout import LaidOut, join_pages
from gridwright.layout.page import Page
from gridwright.options import Options
from gridwright.readers.scan.image.files import ImageFile

if TYPE_CHECKING:
    from PIL.Image import Image


def read(content: Content, options: Options) -> Iterator[Item]:
    file = ImageFile(content)
    numbers = list(filter(options.wants_page, range(1, len(file) + 1)))
    if not numbers:
        raise OptionError(f"pages: {file.name} has only {counted(len(file), 'page')}")
    if len(numbers) == 1:
        options = options.updated(join_pages=False)
    return join_pages(_pages(file, numbers, options), options)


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


def _pages(file: ImageFile, numbers: list[int], options: Options) -> Iterator[LaidOut]:
    for done, number in enumerate(numbers, 1):
        picture = file.picture(number, options)
        yield read_picture(picture, number, (0, 0, *picture.size), options)
        if options.progress:
            options.progress(done, len(numbers))
