"""Born-digital PDF: PDFium gives the words and rules, and `layout` finds the tables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from gridwright.core.content import Content
from gridwright.core.items import Item
from gridwright.layout import LaidOut
from gridwright.options import Options
from gridwright.readers.paged import PageReader, chosen_pages, read_pages
from gridwright.readers.pdf.document import Pdf
from gridwright.readers.pdf.pages import read_page

if TYPE_CHECKING:
    from PIL.Image import Image


def read(content: Content, options: Options) -> Iterator[Item]:
    with closing(Pdf(content, options)) as pdf:
        yield from pdf.check_whole()
        numbers = chosen_pages(pdf.name, pdf.page_count, options)
        read_here = partial(read_page, pdf, options=options)
        yield from read_pages(read_here, partial(_reopened, content), numbers, options)


def _reopened(content: Content, options: Options) -> PageReader:
    return partial(read_page, Pdf(content, options), options=options)


def lay_out_page(content: Content, number: int, options: Options) -> LaidOut:
    with closing(Pdf(content, options)) as pdf:
        return read_page(pdf, number, options)


def page_count(content: Content, options: Options) -> int:
    with closing(Pdf(content, options)) as pdf:
        return pdf.page_count


def render_page(content: Content, number: int, options: Options, dpi: float = 144) -> Image:
    """The page as a viewer shows it, with `dpi / 72` pixels to the point."""
    with closing(Pdf(content, options)) as pdf:
        return pdf.render(number, dpi)
