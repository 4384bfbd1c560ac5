"""Born-digital PDF: PDFium gives the words and rules, and `layout` finds the tables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from gridwright.core.content import Content
from gridwright.core.findings import counted
from gridwright.core.items import Item
from gridwright.errors import OptionError
from gridwright.layout import LaidOut, join_pages
from gridwright.options import Options
from gridwright.readers.pdf.document import Pdf
from gridwright.readers.pdf.pages import read_page

if TYPE_CHECKING:
    from PIL.Image import Image

PAGES_PER_WORKER = 100  # a process takes as long to start as about half this many take to read


def read(content: Content, options: Options) -> Iterator[Item]:
    with closing(Pdf(content, options)) as pdf:
        yield from pdf.check_whole()
        yield from join_pages(_pages(content, pdf, options), options)


def _pages(content: Content, pdf: Pdf, options: Options) -> Iterator[LaidOut]:
    numbers = list(filter(options.wants_page, range(1, pdf.page_count + 1)))
    if not numbers:
        pages = counted(pdf.page_count, "page")
        raise OptionError(f"{pdf.name} has {pages}, and none of them is among those asked for")
    read_pages: Iterator[LaidOut] = (read_page(pdf, number, options) for number in numbers)
    if (workers := min(options.workers, len(numbers) // PAGES_PER_WORKER)) > 1:
        from gridwright.readers.pdf.workers import read_in_processes

        read_pages = read_in_processes(content, numbers, workers, options)
    for done, page in enumerate(read_pages, 1):
        if options.progress:
            options.progress(done, len(numbers))
        yield page


def page_count(content: Content, options: Options) -> int:
    with closing(Pdf(content, options)) as pdf:
        return pdf.page_count


def render_page(content: Content, number: int, options: Options, dpi: float = 144) -> Image:
    """The page as a viewer shows it, with `dpi / 72` pixels to the point."""
    with closing(Pdf(content, options)) as pdf:
        return pdf.render(number, dpi)
