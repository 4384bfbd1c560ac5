"""Find a template's table on the pages of another document.

A saved area alone would cut a longer table short, so it gives only the left and the right edge.
Each page is first read from top to bottom between them, to see where the header stands and where
the rows stop. Those stretches are then read as tables, and the layout engine joins them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise

from gridwright import readers
from gridwright.core.content import Content
from gridwright.core.findings import Finding, Position
from gridwright.core.grid import Box
from gridwright.core.items import FoundTable, Item, LooseText
from gridwright.layout import LaidOut, join_pages
from gridwright.layout.page import holds_centre
from gridwright.layout.pages.concatenate import header_height
from gridwright.options import Options
from gridwright.templates.frames import (
    FAR_DOWN,
    TableFrame,
    frames_of,
    lay_out_frame,
    read_frame,
)
from gridwright.templates.page_rows import Row, begins_like, first, rows_of, runs_saying
from gridwright.templates.table_end import NumericRows, RowsUnderHeader, TextRows, tallest_row
from gridwright.templates.template import Template
from gridwright.text.wording import says_continued

_RUNNING_HEAD = 8  # rows above a table that goes on without its header
_RUNNING_FOOT = 2
_REACH = 2  # pages from a table's end to where it may go on: a notice may stand between
_LINE = 1 / 60  # of a table's width: about the height of small text
_SPARE_HEADER_ROWS = 2  # among other text, a header's wrapped lines may be read as rows
_NO_HEADER = "a part without the header"  # as its locator


def doubted(found: FoundTable, message: str, cells: tuple[Position, ...] = ()) -> FoundTable:
    doubt = Finding("template_mismatch", "doubt", message, cells)
    return found._replace(findings=(*found.findings, doubt))


class TableFollower:
    def __init__(self, content: Content, template: Template, options: Options) -> None:
        assert options.area
        self.content, self.template = content, template
        self.options = replace(options, row_lines=None, with_text=False, with_fields=False)
        self.with_fields = options.with_fields
        self.unguided = replace(self.options, area=None, column_lines=None, progress=None)
        self.lines = options.column_lines or ()
        self.left, self.top, self.right, self.bottom = options.area
        self.kind = NumericRows(template.figures) if template.figures else TextRows()
        self.rows: list[Row] = []  # of all pages
        self.settled: set[int] = set()  # the `id` of each that is in a stretch, or in its doubt
        self.shapes: Counter[object] = Counter()  # of the rows in stretches
        self.open_on = 0  # the page of the last stretch, unless the line under the table ended it

    def items(self) -> Iterator[Item]:
        strip = replace(self.options, area=(self.left, 0, self.right, FAR_DOWN), join_pages=False)
        stretches: list[LaidOut] = []
        for item in readers.read(self.content, strip):
            if isinstance(item, FoundTable):
                stretches += self._stretches(rows_of(item, self.lines))
            else:
                yield item
        tables = self._joined(stretches)
        yield from self._loose_text(tables) if self.with_fields else ()
        yield from self._with_rows_outside(tables) if tables else self._as_saved()

    def _loose_text(self, tables: list[FoundTable]) -> Iterator[LooseText]:
        """All text outside the template's tables, in which the document's fields are found."""
        areas = defaultdict[int | None, list[Box]](list)
        for page, area, *_ in (it for t in tables for it in frames_of(t.grid.cells()).values()):
            areas[page].append(area)
        options = replace(self.unguided, with_text=True, with_fields=True)
        for text in chain.from_iterable(map(_as_loose_text, readers.read(self.content, options))):
            if not (text.box and any(holds_centre(area, text.box) for area in areas[text.page])):
                yield text

    def _stretches(self, rows: list[Row]) -> Iterator[LaidOut]:
        """Of one page: the rows that may go on from an earlier one, and those under each header."""
        self.rows += rows
        headers = self._headers(rows)
        above = rows[: headers[0].start if headers else None]
        if (start := self._going_on(above)) is not None:
            yield from self._stretch(None, above[start:])
        for header, following in pairwise([*headers, range(len(rows), 0)]):
            body = rows[header.stop : following.start]
            yield from self._stretch(rows[header.start : header.stop], body)

    def _headers(self, rows: Sequence[Row]) -> list[range]:
        """A table that has no header is looked for where it stood, under an empty one."""
        if self.template.header:
            longest = (self.template.header_rows or 0) + _SPARE_HEADER_ROWS
            runs = runs_saying(rows, self.template.header, longest)
            starts = {run.start for run in runs}
            return [run for run in runs if run.stop not in starts]  # a title may have its words
        start = first(rows, lambda row: row.bottom > self.top + 1 and len(row.texts) > 1)
        return [] if start is None or rows[0].page != self.template.page else [range(start, start)]

    def _is_line_below(self, row: Row) -> bool:
        return bool(self.template.text_below) and begins_like(row.text, self.template.text_below)

    def _going_on(self, rows: Sequence[Row]) -> int | None:
        """The first row that fits, near the top of a page and under no header of its own."""
        start = first(rows[:_RUNNING_HEAD], self.kind.fits)
        if start is None or not self.open_on or rows[0].page > self.open_on + _REACH:
            return None
        # Words fit too easily, and so do the figures of whatever follows the line under the table.
        is_after_line = any(map(self._is_line_below, rows[:start]))
        if (is_after_line or not self.template.figures) and not self._is_like(rows[start]):
            return None
        is_close = start and rows[start].height < tallest_row(rows, self.kind.fits)
        is_headed = is_close and len(rows[start - 1].texts) >= max(3, len(rows[start].texts) - 1)
        return None if is_headed else start

    def _is_like(self, row: Row) -> bool:
        """Whether it has words and figures in the same columns as the table's usual rows."""
        return self.kind.fits(row) and self.shapes[row.shape] >= min(2, self.shapes.total())

    def _stretch(self, header: list[Row] | None, rows: list[Row]) -> Iterator[LaidOut]:
        line = first(rows, self._is_line_below)
        is_open = line is None or len(rows) - line <= _RUNNING_FOOT
        unguided_stop = partial(self._unguided_stop, rows[:line])
        stop, doubt = self.kind.end(
            RowsUnderHeader(rows[:line], line is not None, is_open, unguided_stop)
        )
        if not (taken := (header or []) + rows[:stop]):
            return
        page = taken[0].page
        self.settled.update(map(id, taken + rows[:line] if doubt else taken))
        self.shapes.update(row.shape for row in rows[:stop])
        self.open_on = page * is_open
        frame = self._frame(page, taken[0].top, taken[-1].bottom)
        _, items, edges = lay_out_frame(self.content, frame, self.options)
        tables = [item for item in items if isinstance(item, FoundTable)]
        if doubt:
            tables = [doubted(table, f"on page {page}, {doubt}") for table in tables]
        if header is None:
            tables = [table._replace(locator=_NO_HEADER) for table in tables]
        if edges and edges.first and header is None:
            edges = edges._replace(first=edges.first._replace(has_header=False))
        if edges and not is_open:
            edges = edges._replace(last=None, has_one_table=False)
        yield LaidOut(page, list(tables), edges)

    def _joined(self, stretches: list[LaidOut]) -> list[FoundTable]:
        """Rows with no header that are joined to no table are left out, with a doubt."""
        pages = stretches[:1]
        for before, stretch in pairwise(stretches):
            between = range(before.number + 1, stretch.number)
            pages += [*(LaidOut(number, []) for number in between), stretch]
        tables: list[FoundTable] = []
        for item in join_pages(pages, self.options):
            assert isinstance(item, FoundTable)
            if item.locator == _NO_HEADER and tables and self.options.join_pages:
                row = rows_of(item, self.lines)[0]
                tables[-1] = doubted(
                    tables[-1], f"on page {row.page}, the table may go on with {row.text!r}"
                )
            else:
                tables.append(item)
        return tables

    def _with_rows_outside(self, tables: list[FoundTable]) -> list[FoundTable]:
        """Each gap before, between and behind the tables is searched for rows like theirs."""
        gaps: list[list[Row]] = [[]]
        for row in self.rows:
            if id(row) in self.settled:
                gaps += [[]] if gaps[-1] or len(gaps) == 1 else []
            elif self._is_like(row):
                gaps[-1].append(row)
        before, *later = gaps
        for row in [*before[-1:], *(gap[0] for gap in later if gap)]:
            place = max(sum(_start(table) <= (row.page, row.top) for table in tables) - 1, 0)
            if not self._is_of_another_table(row, tables[place]):
                message = f"there are rows like the table's outside it, such as {row.text!r}"
                tables[place] = doubted(tables[place], f"on page {row.page}, {message}")
        return tables

    def _is_of_another_table(self, row: Row, table: FoundTable) -> bool:
        """Under a header of its own, and with a caption that tells the later of the two apart."""
        rows = sorted([row, rows_of(table, self.lines)[0]])
        earlier, later = (self._unguided(each, each.page) for each in rows)
        other = earlier if rows[0] is row else later
        if not (other and later and later.caption and header_height(other.grid)):
            return False
        return not says_continued(later.caption) and later.caption != (earlier and earlier.caption)

    def _unguided_stop(self, rows: Sequence[Row]) -> int:
        if not rows:
            return 0
        # Words on a later page may be too few to pass for a table by themselves.
        since = self.open_on if self.open_on and not self.template.figures else rows[0].page
        table = self._unguided(rows[0], since)
        return sum(map(partial(self._holds, frames_of(table.grid.cells())), rows)) if table else 0

    def _unguided(self, row: Row, since: int) -> FoundTable | None:
        """The table that has a row when no template guides the reader."""
        items = readers.read(self.content, self.unguided.updated(pages=(since, row.page)))
        tables = (item for item in items if isinstance(item, FoundTable))
        return next((it for it in tables if self._holds(frames_of(it.grid.cells()), row)), None)

    def _holds(self, frames: dict[int, TableFrame], row: Row) -> bool:
        """A row's box takes in half of the gaps around it, so its middle may lie outside."""
        if row.page not in frames:
            return False
        left, top, right, bottom = frames[row.page].area
        shared = min(bottom, row.bottom) - max(top, row.top)
        enough = min(row.height / 2, _LINE * (self.right - self.left))
        return left < self.right and self.left < right and shared > enough

    def _frame(self, page: int, top: float, bottom: float) -> TableFrame:
        return TableFrame(page, (self.left, top, self.right, bottom), self.options.column_lines)

    def _as_saved(self) -> Iterator[FoundTable]:
        pages = [row.page for row in self.rows]
        page = min(pages, key=lambda page: page != self.template.page, default=0)
        frame = self._frame(page, self.top, self.bottom)
        if page and (found := read_frame(self.content, frame, self.options)):
            message = "no page has the template's header, so its area was read as it was saved"
            yield doubted(found, message)


def _start(table: FoundTable) -> tuple[int, float]:
    return table.pages[0], (table.grid.evidence(0).box or (0, 0))[1]


def _as_loose_text(item: Item) -> list[LooseText]:
    if not isinstance(item, FoundTable):
        return [item] if isinstance(item, LooseText) else []
    cells = (cell for cell in item.grid.cells() if cell.text)
    return [LooseText(it.text, it.page, it.box, it.box, it.evidence.bold) for it in cells]
