"""One row of an area, as a person reads it: a title, a header, data, a note."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import count, pairwise
from typing import Literal, NamedTuple

import numpy as np

from gridwright.readers.text_marks import END, as_prose, plain
from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.canvas import Canvas
from gridwright.readers.workbooks.sheet import Array, CellType, Style
from gridwright.text.field_names import is_field_name
from gridwright.text.kinds import is_duration, kind_of
from gridwright.text.totals import names_summary
from gridwright.text.wording import may_be_note

Sort = Literal["word", "number", "period", "filler"]

HEAD = 12  # lines at the top of a table, which hold its header and first rows
SAMPLE = 40  # lines that show what a table is like

_VALUE_SORTS: dict[int, Sort] = {kind: "number" for kind in CellType if kind > CellType.TEXT}
_VALUE_SORTS[CellType.DATE] = "period"
_YEAR = re.compile(r"(?:19|20)\d\d")


class TextCell(NamedTuple):
    """A cell with text."""

    col: int
    end: int  # past its last column
    bottom: int  # past its last row
    sort: Sort
    text: str
    style: Style

    @property
    def is_emphasised(self) -> bool:
        return self.style.bold or bool(self.style.fill)

    @property
    def is_merged_across(self) -> bool:
        return self.end > self.col + 1

    @property
    def is_prose(self) -> bool:
        return len(self.text) > 60 or (self.text[-1] in ".!。" and self.text.count(" ") > 3)

    def is_set_as(self, other: TextCell) -> bool:
        return self.col == other.col and self.looks_like(other)

    def looks_like(self, other: TextCell) -> bool:
        return self.style[1:4] == other.style[1:4]  # weight, size and background


class TextRow:
    def __init__(self, row: int, cells: Sequence[TextCell]) -> None:
        self.row, self.cells = row, cells
        self.first, self.last = cells[0], cells[-1]
        self.columns = {cell.col for cell in cells}
        for cell in cells:
            if cell.end > cell.col + 1:
                self.columns.update(range(cell.col, cell.end))
        self.number_columns = {cell.col for cell in cells if cell.sort == "number"}
        self.is_emphasised = sum([cell.is_emphasised for cell in cells]) > 0.7 * len(cells)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def is_shaded(self) -> bool:
        return sum(bool(cell.style.fill) for cell in self.cells) > 0.7 * len(self)

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def is_total(self) -> bool:
        words = (cell.text for cell in self.cells if cell.sort == "word")
        return bool(self.number_columns) and any(map(names_summary, words))

    @property
    def is_note(self) -> bool:
        """By its own words, or a mark in one cell and a sentence in the next."""
        if len(self) == 2 and len(self.first.text) < 4 and self.last.text.count(" ") > 5:
            return True
        is_short = len(self) < 3 and self.last.sort != "number"
        return is_short and may_be_note(self.text)

    @property
    def is_fields(self) -> bool:
        """As in `Date: | 3 May | Ref: A12`."""
        labels = sum(cell.text[-1] in ":：" for cell in self.cells)
        inline = sum(": " in cell.text for cell in self.cells)
        return 2 * (labels + inline) >= max(len(self) - 1, 1)


class SheetRows:
    """The rows of an area that hold text, each made on first use."""

    def __init__(self, canvas: Canvas, area: Area) -> None:
        self.canvas, self.area = canvas, area
        counts = canvas.filled[area.slices].sum(axis=1, dtype=np.int32)
        self.used = counts.nonzero()[0]  # the rows, counted from the area's top
        self.rows, self.counts = self.used + area.top, counts[self.used]
        self.headers: dict[int, bool] = {}  # what `is_header` has found

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> TextRow:
        return self._line(self.rows.item(index))

    def _line(self, row: int) -> TextRow:
        made, key = self.canvas.lines, (row, self.area.left, self.area.right)
        if (line := made.get(key)) is None:
            line = made[key] = TextRow(row, _with_periods(self._cells(row)))
        return line

    def between(self, start: int, stop: int) -> list[TextRow]:
        return list(map(self._line, self.rows[max(start, 0) : max(stop, 0)].tolist()))

    def several(self, start: int, stop: int) -> list[TextRow]:
        """The lines of more than one cell."""
        return [line for line in self.between(start, stop) if line.first is not line.last]

    def first_col(self, start: int, stop: int) -> int:
        """The leftmost column in which one of these lines of several cells begins."""
        rows = self.rows[start:stop][self.counts[start:stop] > 1]
        return self.area.left + int(self.canvas.filled[rows, self.area.slices[1]].any(0).argmax())

    def numbers(self, line: TextRow) -> dict[int, float]:
        """The values that a line stores as numbers, by column."""
        entries, values = self.canvas.entry[line.row], self.canvas.sheet.entries.values
        kinds, cols = self.canvas.kinds[line.row], sorted(line.number_columns)
        return {col: values[entries[col]] for col in cols if kinds[col] == CellType.NUMBER}

    def after_gaps(self) -> Array:
        """The lines that follow a blank row."""
        return (self.rows[1:] - self.rows[:-1] > 1).nonzero()[0] + 1

    def index_of(self, row: int) -> int:
        return int(self.rows.searchsorted(row))

    def split_at(self, indexes: Sequence[int]) -> list[Area]:
        """The area in parts, of which each but the first begins with one of these lines."""
        tops = [self.area.top, *self.rows[list(indexes)].tolist(), self.area.bottom]
        return [self.area.between_rows(top, bottom) for top, bottom in pairwise(tops)]

    def gap_before(self, index: int) -> int:
        """The blank rows above a line. Rows that a merge from above reaches are not blank."""
        if not index or (row := self.rows.item(index)) == self.rows.item(index - 1) + 1:
            return 0
        reached = max(cell.bottom for cell in self[index - 1].cells)
        return max(int(row) - reached, 0)

    def is_section_label(self, index: int, start: int) -> bool:
        """Whether a lone cell is set as an earlier one is, within the table that `start` begins."""
        label, table = self[index], self.between(start, min(index, start + SAMPLE))
        return len(label) == 1 and any(
            len(above) > 1 and len(line) == 1 and line.first.is_set_as(label.first)
            for above, line in pairwise(table)
        )

    def _cells(self, row: int) -> list[TextCell]:
        canvas, texts = self.canvas, self.canvas.sheet.entries.texts
        place, cells = (row, self.area.slices[1]), []
        matrices = canvas.filled, canvas.entry, canvas.kinds, canvas.looks, canvas.merge_at
        across = zip(count(self.area.left), *[matrix[place].tolist() for matrix in matrices])
        for col, is_filled, entry, kind, look, merge in across:
            if is_filled:
                bottom, end = (
                    canvas.merges[merge, 2:].tolist() if merge >= 0 else (row + 1, col + 1)
                )
                text, sort = _read(texts[entry], kind)
                cells.append(TextCell(col, end, bottom, sort, text, canvas.styles[look]))
        return cells


def _read(stored: str, kind: int) -> tuple[str, Sort]:
    if kind in _VALUE_SORTS:
        return stored, _VALUE_SORTS[kind]
    text = plain(stored) or "?"
    return (as_prose(stored) or text) if END in stored else text, _sort_of(text)


def _sort_of(text: str) -> Sort:
    kind = kind_of(text)
    if (kind.is_amount and not is_duration(text)) or _YEAR.fullmatch(text):
        return "number"
    if kind.is_temporal:
        return "period"
    return "filler" if kind.is_placeholder or not any(map(str.isalnum, text)) else "word"


def _with_periods(cells: list[TextCell]) -> list[TextCell]:
    """Years and counts such as 1, 2, 3 name columns, where they are a row's only numbers."""
    numbers = [cell.text for cell in cells if cell.sort == "number"]
    if not numbers or not all(text.isdecimal() and len(text) < 5 for text in numbers):
        return cells
    steps = {int(second) - int(first) for first, second in pairwise(numbers)}
    stands_out = all(cell.is_emphasised for cell in cells if cell.sort == "number")
    if all(map(_YEAR.fullmatch, numbers)):
        is_corner = len(cells) > 3 and all(cell.sort == "word" for cell in cells[1:])
        is_series = bool(steps - {0}) and all(abs(step) <= 10 for step in steps)
        is_labels = stands_out or is_series or is_corner
    else:
        is_labels = stands_out and steps == {1} and len(numbers) > 3
    if not is_labels or (len(numbers) == 1 and names_summary(cells[0].text)):
        return cells
    return [cell._replace(sort="period") if cell.sort == "number" else cell for cell in cells]


def body_under(lines: SheetRows, index: int) -> list[TextRow]:
    """The first few lines of data after a line, past any further lines of header."""
    following, above = lines.several(index + 1, index + HEAD), lines[index]
    for at, line in enumerate(following[:5]):
        if line.number_columns:
            return _before_next_header(following[at : at + 4])
        is_grouped = above.last.is_merged_across and line.row <= above.row + 2
        if line.is_emphasised > above.is_emphasised or not (
            line.row == above.row + 1 or is_grouped
        ):
            return following[: at or 4]  # words, and then a new header
        above = line
    return following[:4]


def _before_next_header(rows: list[TextRow]) -> list[TextRow]:
    for at, (above, line) in enumerate(pairwise(rows), 1):
        if line.row > above.row + 1 and not line.number_columns:
            return rows[:at]
    return rows


def contrast(line: TextRow, body: Sequence[TextRow]) -> int:
    """How many of a line's cells name a column of numbers or dates beneath it."""
    beneath: dict[int, set[Sort]] = {}
    for cell in (cell for other in body for cell in other.cells if cell.sort != "filler"):
        beneath.setdefault(cell.col, set()).add(cell.sort)
    named = {"word": ({"number"}, {"period"}), "period": ({"number"},)}
    return sum(
        any(beneath.get(col) in named.get(cell.sort, ()) for col in range(cell.col, cell.end))
        for cell in line.cells
    )


def stands_out(line: TextRow, body: Sequence[TextRow]) -> bool:
    """Whether a line is set as a header is, and the lines beneath it are not."""
    return line.is_emphasised and any(
        not other.is_emphasised or not other.last.looks_like(line.last) for other in body[:2]
    )


def reads_as_header(line: TextRow, body: Sequence[TextRow]) -> bool:
    """Over words and with no style, a header is known by the usual names of columns."""
    if len(body) < 2 or any(cell.sort != "word" for cell in line.cells):
        return False
    names, *others = (
        sum(is_field_name(cell.text) for cell in each.cells) for each in (line, *body)
    )
    return names >= max(2, len(line) / 3) and max(others) < names / 2


def is_header(lines: SheetRows, index: int) -> bool:
    if index not in lines.headers:
        lines.headers[index] = _is_header(lines, index)
    return lines.headers[index]


def _is_header(lines: SheetRows, index: int) -> bool:
    line = lines[index]
    if len(line.number_columns) > len(line) / 5 or line.is_fields:
        return False
    if all(cell.sort == "filler" and cell.text not in "%$€£#" for cell in line.cells[1:]):
        return False  # as `Total | - | -`
    body = body_under(lines, index)
    named = contrast(line, body)
    if line.number_columns:
        return stands_out(line, body) and named > len(line) / 2
    dates = {cell.col for other in body for cell in other.cells if cell.sort == "period"}
    is_dated = sum(cell.sort == "period" and cell.col in dates for cell in line.cells)
    if named or is_dated:
        return named > is_dated
    return stands_out(line, body) or reads_as_header(line, body)
