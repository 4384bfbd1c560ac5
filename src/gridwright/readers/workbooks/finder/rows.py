"""The rows of an area that hold text, and which of them are headers.

Throughout the finder, a "line" is such a row. Lines are counted without the blank rows.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, islice, pairwise

import numpy as np

from gridwright.readers.text_marks import END, as_prose, plain
from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.canvas import Canvas
from gridwright.readers.workbooks.sheet import Array, CellType, Style
from gridwright.text.headers import CLEAR, header_score
from gridwright.text.rows import Look, Sort, TextCell, TextRow, sort_of

HEAD = 12  # lines at the top of a table, which hold its header and first rows
SAMPLE = 40  # lines that show what a table is like

_VALUE_SORTS: dict[int, Sort] = {kind: "number" for kind in CellType if kind > CellType.TEXT}
_VALUE_SORTS[CellType.DATE] = "period"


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
            line = made[key] = TextRow(row, self._cells(row))
        return line

    def between(self, start: int, stop: int) -> list[TextRow]:
        return list(map(self._line, self.rows[max(start, 0) : max(stop, 0)].tolist()))

    def several(self, start: int, stop: int) -> list[TextRow]:
        """The lines of more than one cell."""
        return list(self.iter_several(start, stop))

    def iter_several(self, start: int, stop: int) -> Iterator[TextRow]:
        indexes = range(max(start, 0), min(stop, len(self)))
        return (self[index] for index in indexes if self.counts.item(index) > 1)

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
        """Whether a lone cell is styled like an earlier lone cell in the table from `start`."""
        label, table = self[index], self.between(start, min(index, start + SAMPLE))
        return len(label) == 1 and any(
            len(above) > 1 and len(line) == 1 and line.first.is_set_as(label.first)
            for above, line in pairwise(table)
        )

    def _cells(self, row: int) -> list[TextCell]:
        canvas, texts, styles = self.canvas, self.canvas.sheet.entries.texts, self.canvas.styles
        place, cells = (row, self.area.slices[1]), []
        matrices = canvas.filled, canvas.entry, canvas.kinds, canvas.looks, canvas.merge_at
        across = zip(count(self.area.left), *[matrix[place].tolist() for matrix in matrices])
        for col, is_filled, entry, kind, number, merge in across:
            if is_filled:
                bottom, end = (
                    canvas.merges[merge, 2:].tolist() if merge >= 0 else (row + 1, col + 1)
                )
                text, sort = _read(texts[entry], kind)
                cells.append(TextCell(col, end, bottom, sort, text, *_set_in(styles[number])))
        return cells


@lru_cache(maxsize=1024)
def _set_in(style: Style) -> tuple[Look, str, bool]:
    return Look(style.bold, style.size, style.fill), style.code, style.ruled


def _read(stored: str, kind: int) -> tuple[str, Sort]:
    if kind in _VALUE_SORTS:
        return stored, _VALUE_SORTS[kind]
    text = plain(stored) or "?"
    return (as_prose(stored) or text) if END in stored else text, sort_of(text)


def body_under(lines: SheetRows, index: int) -> list[TextRow]:
    """The first few lines of data after a line, past any further lines of header."""
    following, passed = lines.iter_several(index + 1, index + HEAD), [lines[index]]
    for line in following:
        if len(passed) > 5 and passed[0].first.col == lines.area.left:
            break  # only headings without a row label go deeper
        if line.number_columns:
            return _before_next_header([line, *islice(following, 3)])
        above = passed[-1]
        is_grouped = above.last.is_merged_across and line.row <= above.row + 2
        if line.is_emphasised > above.is_emphasised or not (
            line.row == above.row + 1 or is_grouped
        ):
            return passed[1:] or [line, *islice(following, 3)]  # words, and then a new header
        passed.append(line)
    return passed[1:5]


def _before_next_header(rows: list[TextRow]) -> list[TextRow]:
    for at, (above, line) in enumerate(pairwise(rows), 1):
        if line.row > above.row + 1 and not line.number_columns:
            return rows[:at]
    return rows


def is_header(lines: SheetRows, index: int) -> bool:
    """Whether a line is so clearly a header that a table may begin with it."""
    if index not in lines.headers:
        line = lines[index]
        may_be = 2 * len(line.number_columns) < len(line) and not line.is_fields
        lines.headers[index] = may_be and header_score(line, body_under(lines, index)) >= CLEAR
    return lines.headers[index]
