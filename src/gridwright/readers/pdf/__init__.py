"""Born-digital PDF: PDFium gives the words and rules, and `layout` finds the tables."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from gridwright.core.content import Content
from gridwright.core.findings import counted as counted
from gridwright.core.items import Item
from gridwright.errors import OptionError as OptionError
from gridwright.layout import LaidOut as LaidOut
from gridwright.layout import join_pages as join_pages
from gridwright.options import Options
from gridwright.readers.paged import attempt, chosen_pages, items_of
from gridwright.readers.pdf.document import Pdf
from gridwright.readers.pdf.pages import read_page

if TYPE_CHECKING:
    from PIL.Image import Image

PAGES_PER_WORKER = 100  # a process takes as long to start as about half this many take to read


def read(content: Content, options: Options) -> Iterator[Item]:
    with closing(Pdf(content, options)) as pdf:
        yield from pdf.check_whole()
        numbers = chosen_pages(pdf.name, pdf.page_count, options)
        if (workers := min(options.workers, len(numbers) // PAGES_PER_WORKER)) > 1:
            from gridwright.readers.pdf.workers import read_in_processes

            outcomes = read_in_processes(content, numbers, workers, options)
        else:
            outcomes = (attempt(partial(read_page, pdf, options=options), n) for n in numbers)
        yield from items_of(outcomes, numbers, options)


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
