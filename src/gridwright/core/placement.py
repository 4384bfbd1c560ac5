"""The one function that gives cells their positions, as a browser does, for every format."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import chain, groupby, repeat, starmap
from operator import attrgetter, itemgetter, mul
from typing import NamedTuple

from gridwright.core.findings import Finding, Position, counted
from gridwright.core.grid import NO_CELL, Cell, Cells, Grid, RowGroup
from gridwright.core.limits import Limits

_WIDE = 1000  # columns, past which every span is checked against the limits


def place(cells: Cells, limits: Limits) -> Grid:
    """Move a cursor along each row, skipping occupied positions; each cell marks its rectangle."""
    lengths, count = cells.row_lengths, len(cells.texts)
    height, width = len(lengths), max(lengths, default=0)
    limits.check("grid_slots", height * width)
    if not cells.spans and height * width == count:
        return Grid(cells, height, width, range(count), range(count), {})
    placer = _Placer(cells, limits)
    for group in cells.groups or [RowGroup("body", height)]:
        placer.add_group(group.rows)
    return placer.grid()


def place_cells(cells: Iterable[Cell], limits: Limits, height: int = 0) -> Grid:
    """Place cells that know their positions. Gaps before a row's last cell become empty cells."""
    ordered = sorted(cells, key=itemgetter(0, 1))
    height = max(height, max((cell.row + cell.rowspan for cell in ordered), default=0))
    width = max((cell.col + cell.colspan for cell in ordered), default=0)
    limits.check("grid_slots", height * max(width, 1))
    limits.check("filled_slots", height * max(width, 1) - len(ordered))
    by_row = {row: list(starting) for row, starting in groupby(ordered, attrgetter("row"))}
    covered_until = [0] * width
    rows = [_without_gaps(by_row.get(row, []), covered_until) for row in range(height)]
    return place(_gathered(rows), limits)


def _without_gaps(starting: list[Cell], covered_until: list[int]) -> list[Cell]:
    cells: list[Cell] = []
    cursor = 0
    for cell in starting:
        row, col, rowspan, colspan = cell[:4]
        free = (gap for gap in range(cursor, col) if covered_until[gap] <= row)
        cells += (Cell(row, gap, 1, 1, "", section=cell.section) for gap in free)
        cells.append(cell)
        cursor = col + colspan
        if rowspan > 1:
            covered_until[col:cursor] = (
                max(end, row + rowspan) for end in covered_until[col:cursor]
            )
    return cells


def _gathered(rows: list[list[Cell]]) -> Cells:
    cells = list(chain.from_iterable(rows))
    sections = ["body"] * len(rows)
    for number, row in enumerate(rows):
        sections[number] = row[0].section if row else sections[number - 1] if number else "body"
    numbered = [row[-1].source_row if row else None for row in rows]
    values = [cell.value for cell in cells]
    return Cells(
        texts=[cell.text for cell in cells],
        row_lengths=[len(row) for row in rows],
        spans={i: cell[2:4] for i, cell in enumerate(cells) if cell[2:4] != (1, 1)},
        groups=[RowGroup(section, len(list(run))) for section, run in groupby(sections)],  # type: ignore[arg-type]
        evidence=[cell.evidence for cell in cells].__getitem__,
        raised={i: cell.raised for i, cell in enumerate(cells) if cell.raised},
        struck={i: cell.struck for i, cell in enumerate(cells) if cell.struck},
        labels={i: cell.label for i, cell in enumerate(cells) if cell.label},
        values=values if any(value is not None for value in values) else None,
        source_rows=[own if given is None else given for own, given in enumerate(numbered)],
        source_cells=[
            own if cell.source_cell is None else cell.source_cell
            for row in rows
            for own, cell in enumerate(row)
        ],
        names_headers=any(name == "headers" for cell in cells for name, _ in cell.evidence.attrs),
    )


class _Band(NamedTuple):
    """Rows whose cells stand alike."""

    line: Sequence[int]  # the owners of the first
    cols: Sequence[int]  # the columns at which cells start
    rows: int


class _Placer:
    def __init__(self, cells: Cells, limits: Limits) -> None:
        self.cells, self.limits = cells, limits
        self.bands: list[_Band] = []
        self.spans = dict(cells.spans)
        self.hanging: dict[int, tuple[int, int]] = {}  # column -> (cell from above, its end row)
        self.merged = [*sorted(cells.spans), len(cells.texts)]
        self.row = self.placed = self.filled = 0
        self.clipped: list[Position] = []
        self.overlapping: list[Position] = []

    def add_group(self, rows: int) -> None:
        stop, end = self.row, self.row + rows
        for length, alike in groupby(self.cells.row_lengths[self.row : end]):
            stop += len(list(alike))
            while self.row < stop:
                self._add_band(length, stop, end)

    def _add_band(self, length: int, stop: int, group_end: int) -> None:
        """It ends before the next row in which a merged cell starts, or no longer hangs."""
        starting = range(self.placed, self.placed + length)
        plain_cells = self.merged[bisect_left(self.merged, self.placed)] - self.placed
        if length:
            stop = min(stop, self.row + plain_cells // length)
        for _, until in self.hanging.values():
            stop = min(stop, until)
        rows = stop - self.row
        line, cols = (
            (starting, range(length))
            if rows and not self.hanging
            else self._row(starting, group_end)
        )
        self.bands.append(_Band(line, cols, rows := rows or 1))
        self.row, self.placed = self.row + rows, self.placed + rows * length
        self.filled += rows * (len(line) - length)
        self.limits.check("filled_slots", self.filled)
        if self.hanging:
            self.hanging = {col: held for col, held in self.hanging.items() if held[1] > self.row}

    def _row(self, starting: range, group_end: int) -> tuple[Sequence[int], Sequence[int]]:
        spans = self.cells.spans
        above = {col: owner for col, (owner, _) in self.hanging.items()} if self.hanging else {}
        line: list[int] = []
        cols = []
        for index in starting:
            while (col := len(line)) in above:
                line.append(above[col])
            cols.append(col)
            if index not in spans:
                line.append(index)
            elif spans[index][0] == 1 and not above and col < _WIDE:
                line += [index] * spans[index][1]
            else:
                line += self._mark(index, (self.row, col), group_end, above)
        if above:
            line += (above.get(col, NO_CELL) for col in range(len(line), max(above) + 1))
        return line, cols

    def _mark(self, index: int, at: Position, group_end: int, above: dict[int, int]) -> list[int]:
        """Claim a merged cell's rectangle, and return the owners of its first row."""
        row, col = at
        asked, colspan = self.cells.spans[index]
        rowspan = min(asked or group_end, group_end - row)
        if rowspan < asked:
            self.clipped.append(at)
        self.spans[index] = rowspan, colspan
        if rowspan == colspan == 1:
            del self.spans[index]
        self.limits.check("filled_slots", rowspan * (col + colspan) if colspan > 1 else 0)
        owners = [above.get(taken, index) for taken in range(col, col + colspan)]
        for other in set(owners) - {index}:
            self.overlapping += (at, (row, col + owners.index(other)))
        if rowspan > 1:
            for taken in range(col, col + colspan):
                if self.hanging.get(taken, (index, 0))[1] < row + rowspan:
                    self.hanging[taken] = index, row + rowspan
        return owners

    def grid(self) -> Grid:
        height, width = self.row, max((len(band.line) for band in self.bands), default=0)
        self.limits.check("grid_slots", height * width)
        self.limits.check("filled_slots", height * width - self.placed)
        self._check_repeated_text()
        owners: list[int] = []
        slots: list[int] = []
        short: list[Position] = []
        for line, cols, rows in self.bands:
            top, first, count = len(owners), len(slots), len(cols)
            owners += [*line, *repeat(NO_CELL, width - len(line))] * rows
            slots += [top + col for col in cols] * rows
            for cell, col in enumerate(cols if rows > 1 else (), first):
                owners[top + col :: width] = range(cell, len(slots), count)
                slots[cell::count] = range(top + col, len(owners), width)
            if cols and len(line) < width:
                short += zip(range(top // width, top // width + rows), repeat(len(line)))
        return Grid(self.cells, height, width, owners, slots, self.spans, self._findings(short))

    def _check_repeated_text(self) -> None:
        lengths = list(map(len, map(self.cells.texts.__getitem__, self.spans)))
        # The bound spares nearly all tables the sum.
        if max(lengths, default=0) * self.filled > self.limits.repeated_text:
            areas = starmap(mul, self.spans.values())
            self.limits.check("repeated_text", sum(map(mul, lengths, areas)))

    def _findings(self, short: list[Position]) -> tuple[Finding, ...]:
        findings = []
        if self.overlapping:
            cells = tuple(dict.fromkeys(self.overlapping))
            message = "merged cells overlap; both are kept, so a value may be in the wrong column"
            findings.append(Finding("overlap", "doubt", message, cells))
        if short:
            message = f"{counted(len(short), 'short row')} padded on the right"
            findings.append(Finding("short_row", "note", message, tuple(short)))
        if self.clipped:
            message = f"{counted(len(self.clipped), 'row span')} cut at the end of the row group"
            findings.append(Finding("span_clipped", "note", message, tuple(self.clipped)))
        return tuple(findings)
