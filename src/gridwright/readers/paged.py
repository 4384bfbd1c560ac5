"""Documents that are read page by page: PDFs and scans. A page that cannot be read fails alone."""

from collections.abc import Callable, Iterable, Iterator

from gridwright.core.findings import Finding, counted
from gridwright.core.items import Item
from gridwright.errors import FormatError, LimitError, OptionError
from gridwright.layout import LaidOut, join_pages
from gridwright.options import Options

Outcome = LaidOut | FormatError | LimitError


def chosen_pages(name: str, page_count: int, options: Options) -> list[int]:
    if numbers := list(filter(options.wants_page, range(1, page_count + 1))):
        return numbers
    pages = counted(page_count, "page")
    raise OptionError(f"{name} has {pages}, and none of them is among those asked for")


def attempt(read_page: Callable[[int], LaidOut], number: int) -> Outcome:
    try:
        return read_page(number)
    except (FormatError, LimitError) as error:
        return error.with_traceback(None)  # which would keep the page's memory


def items_of(outcomes: Iterable[Outcome], numbers: list[int], options: Options) -> Iterator[Item]:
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
