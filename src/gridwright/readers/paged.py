"""Documents that are read page by page: PDFs and scans. A page that cannot be read fails alone."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from math import ceil
from time import process_time

from gridwright.core.findings import Finding, counted
from gridwright.core.items import Item
from gridwright.errors import FormatError, LimitError, OptionError
from gridwright.layout import LaidOut, join_pages
from gridwright.options import Options

Outcome = LaidOut | FormatError | LimitError
PageReader = Callable[[int], LaidOut]
Opener = Callable[[Options], PageReader]  # opens the file again in another process; must pickle

SECONDS_PER_WORKER = 1.5  # of reading; less would not repay a process's start
_SECONDS_PER_TASK = 0.2


def chosen_pages(name: str, page_count: int, options: Options) -> list[int]:
    if numbers := list(filter(options.wants_page, range(1, page_count + 1))):
        return numbers
    pages = counted(page_count, "page")
    raise OptionError(f"{name} has {pages}, and none of them is among those asked for")


def read_pages(
    read_page: PageReader, reopen: Opener, numbers: list[int], options: Options
) -> Iterator[Item]:
    return _items(_outcomes(read_page, reopen, numbers, options), numbers, options)


def _outcomes(
    read_page: PageReader, reopen: Opener, numbers: list[int], options: Options
) -> Iterator[Outcome]:
    """Read here, until the pace shows that the rest is worth sharing out."""
    spent = slowest = 0.0
    for done, number in enumerate(numbers, 1):
        start = _cpu_seconds()
        outcome = _attempt(read_page, number)
        seconds = _cpu_seconds() - start
        spent, slowest = spent + seconds, max(slowest, seconds)
        yield outcome
        # The slowest page is left out: it loaded the models, or had the only picture.
        pace, left = (spent - slowest) / max(done - 1, 1), len(numbers) - done
        if (workers := min(options.workers, left, int(left * pace / SECONDS_PER_WORKER))) > 1:
            from gridwright.readers.page_workers import read_in_processes

            size = ceil(_SECONDS_PER_TASK / pace)
            tasks = [numbers[at : at + size] for at in range(done, len(numbers), size)]
            plain = replace(options, progress=None, rules=())  # functions may not pickle
            yield from read_in_processes(partial(_attempts, reopen, plain), tasks, workers)
            return


def _cpu_seconds() -> float:
    return process_time() + os.times().children_user  # Tesseract is a child


def _attempts(reopen: Opener, options: Options) -> Callable[[int], Outcome]:
    return partial(_attempt, reopen(options))


def _attempt(read_page: PageReader, number: int) -> Outcome:
    try:
        return read_page(number)
    except (FormatError, LimitError) as error:
        return error.with_traceback(None)  # which would keep the page's memory


def _items(outcomes: Iterable[Outcome], numbers: list[int], options: Options) -> Iterator[Item]:
    """If every page fails, so does the document."""

    def pages() -> Iterator[LaidOut]:
        failures = 0
        for done, (number, page) in enumerate(zip(numbers, outcomes, strict=True), 1):
            if not isinstance(page, LaidOut):
                if (failures := failures + 1) == len(numbers):
                    raise page
                message = f"page {number} was not read: {page}"
                page = LaidOut(number, [Finding("unread_page", "error", message)])
            if options.progress:
                options.progress(done, len(numbers))
            yield page

    return join_pages(pages(), options)
