"""Follow a template's table over the pages of another document.

A saved area alone would cut a longer table short, so it gives only the left and the right edge.
Each page is first read from top to bottom between them, to see where the header stands and where
the rows stop. That stretch is then read as the table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from gridwright import readers
from gridwright.core.content import Content
from gridwright.core.findings import Finding, Position
from gridwright.core.items import FoundTable, Item
from gridwright.options import Options
from gridwright.templates.frames import (
    FAR_DOWN,
    TableFrame,
    first_table,
    frames_of,
    joined,
    page_count,
    page_height,
    read_frame,
    read_items,
)
from gridwright.templates.page_rows import Row, begins_like, first, rows_of, runs_saying
from gridwright.templates.table_end import NumericRows, RowsUnderHeader, TextRows, rows_among
from gridwright.templates.template import Template

_RUNNING_HEAD = 8  # rows above a table that goes on without its header
_RUNNING_FOOT = 2
_LOW = 0.75  # of a page's height: a table that reaches further may have run out of room
_LINE = 1 / 60  # of a table's width: about the height of small text
_SPARE_HEADER_ROWS = 2  # among other text, a header's wrapped lines may be read as rows


def doubted(found: FoundTable, message: str, cells: tuple[Position, ...] = ()) -> FoundTable:
    doubt = Finding("template_mismatch", "doubt", message, cells)
    return found._replace(findings=(*found.findings, doubt))


class TableFollower:
    def __init__(self, content: Content, template: Template, options: Options) -> None:
        assert options.area
        self.content, self.template, self.options = content, template, options
        self.lines = options.column_lines or ()
        self.left, self.top, self.right, self.bottom = options.area
        self.kind = NumericRows(template.figures) if template.figures else TextRows()
        self.parts: list[FoundTable] = []  # of the table that is being followed
        self.is_open = False  # that table may go on at the top of the next page
        self.reached = 0.0  # how far down it came on its last page

    def items(self) -> Iterator[Item]:
        options, has_table, told = self.options, False, set[Finding]()
        pages = list(filter(options.wants_page, range(1, page_count(self.content, options) + 1)))
        for done, page in enumerate(pages, 1):
            items = read_items(self.content, self._frame(page, 0, FAR_DOWN), options)
            findings = [item for item in items if isinstance(item, Finding) and item not in told]
            told.update(findings)  # each reading repeats those about the whole file
            yield from findings
            yield from self._page(page, rows_of(first_table(items), self.lines))
            has_table |= bool(self.parts)
            if options.progress:
                options.progress(done, len(pages))
        yield from self._finished()
        if pages and not has_table:
            yield from self._as_saved(min(pages, key=lambda page: page != self.template.page))

    def _page(self, page: int, rows: list[Row]) -> Iterator[FoundTable]:
        headers = self._headers(rows, page)
        start = self._going_on(rows) if self.parts else None
        if start is not None and self.is_open and not headers:
            if self._is_same_table(page, rows[start]):
                self._take(page, [], rows[start:])
                return
            if self.reached > _LOW * page_height(self.content, page, self.options):
                self._doubt(page, f"the table may go on with {rows[start].text!r}")
        if start is not None:
            above = rows[start : headers[0].start if headers else None]
            self._doubt(page, rows_among(above, self.kind.fits))
        if not headers:
            yield from self._finished()
        for header, following in pairwise([*headers, range(len(rows), 0)]):
            if not (self.is_open and self.options.join_pages and header is headers[0]):
                yield from self._finished()
            self._take(page, rows[header.start : header.stop], rows[header.stop : following.start])

    def _headers(self, rows: Sequence[Row], page: int) -> list[range]:
        """A table that has no header is looked for where it stood, under an empty one."""
        if self.template.header:
            longest = (self.template.header_rows or 0) + _SPARE_HEADER_ROWS
            runs = runs_saying(rows, self.template.header, longest)
            starts = {run.start for run in runs}
            return [run for run in runs if run.stop not in starts]  # a title may have its words
        start = first(rows, lambda row: row.bottom > self.top + 1 and len(row.texts) > 1)
        return [range(start, start)] if start is not None and page == self.template.page else []

    def _is_line_below(self, row: Row) -> bool:
        return bool(self.template.text_below) and begins_like(row.text, self.template.text_below)

    def _going_on(self, rows: Sequence[Row]) -> int | None:
        """The first row that fits, near the top of a page and under no header of its own."""
        start = first(rows[:_RUNNING_HEAD], self.kind.fits)
        is_headed = start and len(rows[start - 1].texts) > max(2, len(self.lines) / 2)
        return None if is_headed else start

    def _is_same_table(self, page: int, row: Row) -> bool:
        """Figures in the same columns are proof enough, but words are not."""
        return bool(self.template.figures) or page - 1 in self._unguided(page, row, page - 1)

    def _take(self, page: int, header: list[Row], rows: list[Row]) -> None:
        """Read the rows that are the table's as a part of it."""
        line = first(rows, self._is_line_below)
        self.is_open = line is None or len(rows) - line <= _RUNNING_FOOT
        unguided_stop = partial(self._unguided_stop, page, rows[:line])
        stop, doubt = self.kind.end(
            RowsUnderHeader(rows[:line], line is not None, self.is_open, unguided_stop)
        )
        if taken := (rows[:stop] if self.parts else header + rows[:stop]):
            frame = self._frame(page, taken[0].top, taken[-1].bottom)
            self.parts += filter(None, [read_frame(self.content, frame, self.options)])
            self.reached = taken[-1].bottom
        self._doubt(page, doubt)

    def _unguided_stop(self, page: int, rows: Sequence[Row]) -> int:
        # Words on a later page may be too few to pass for a table by themselves.
        since = page - 1 if self.parts and not self.template.figures else page
        frames = self._unguided(page, rows[0], since) if rows else {}
        return sum(self._holds(frames[page], row) for row in rows) if frames else 0

    def _unguided(self, page: int, row: Row, since: int) -> dict[int, TableFrame]:
        """By page, the place of the table that has a row when no template guides the reader."""
        options = replace(self.options, area=None, column_lines=None, row_lines=None, progress=None)
        items = readers.read(self.content, options.updated(pages=(max(since, 1), page)))
        tables = (frames_of(item.grid.cells()) for item in items if isinstance(item, FoundTable))
        return next((each for each in tables if page in each and self._holds(each[page], row)), {})

    def _holds(self, frame: TableFrame, row: Row) -> bool:
        """A row's box takes in half of the gaps around it, so its middle may lie outside."""
        left, top, right, bottom = frame.area
        shared = min(bottom, row.bottom) - max(top, row.top)
        enough = min(row.height / 2, _LINE * (self.right - self.left))
        return left < self.right and self.left < right and shared > enough

    def _doubt(self, page: int, message: str) -> None:
        if self.parts and message:
            self.parts[-1] = doubted(self.parts[-1], f"on page {page}, {message}")

    def _frame(self, page: int, top: float, bottom: float) -> TableFrame:
        return TableFrame(page, (self.left, top, self.right, bottom), self.options.column_lines)

    def _finished(self) -> Iterator[FoundTable]:
        if self.parts:
            yield joined(self.parts, self.lines, self.options.limits)
        self.parts, self.is_open = [], False

    def _as_saved(self, page: int) -> Iterator[FoundTable]:
        frame = self._frame(page, self.top, self.bottom)
        if found := read_frame(self.content, frame, self.options):
            message = "no page has the template's header, so its area was read as it was saved"
            yield doubted(found, message)
