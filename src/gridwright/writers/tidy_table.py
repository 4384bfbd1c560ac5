"""The tidy table with its merges: the rows and columns of `flat_of(table)`, as a grid again.

Formats for people start from this, so that they show what CSV shows and keep the shape too.
"""

import re
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, product
from typing import NamedTuple

from gridwright.base_table import BaseTable, flat_of, view_of
from gridwright.core.findings import Position
from gridwright.core.grid import NO_CELL, Cells, Evidence, Grid, Raised, RowGroup
from gridwright.core.placement import place
from gridwright.interpret.body.columns import BodyColumn
from gridwright.interpret.body.display_text import display_texts, is_mark
from gridwright.interpret.types.column import picked

Span = tuple[int, int]

_LONGEST_STATEMENT = 1000  # rows; a longer table is not searched for indentation
_DEEPEST_INDENT = 6
_SPACE_IN_DIGITS = re.compile(r" (?<=\d )\d")  # the space comes first, to be found quickly
_BREAK_IN_DIGITS = re.compile(r"\n(?<=\d\n)(?=\d)")


class _Slot(NamedTuple):
    text: str
    cell: int = NO_CELL  # in the source's grid
    merge: Hashable = None  # neighbours that share it, and their text, are one cell


class TidyTable:
    def __init__(self, table: BaseTable, *, marks: bool = True) -> None:
        """With `marks`, footnote marks are put back into the text, as raised stretches."""
        self.view, self.source = view_of(table), view_of(table).grid
        titles = filter(None, [self.view.found.caption, self.view.body.title])
        self.caption = " ".join(dict.fromkeys(titles))
        self.flat = flat_of(table, typed=False)
        if stacked := stacked_figures(self.source):
            columns = [
                column._replace(values=[stacked.get(text, text) for text in column.values])
                for column in self.flat.columns
            ]
            self.flat = self.flat._replace(columns=columns)
        self.height, self.width = len(self.flat.body_rows), len(self.flat.columns)
        by_name = {} if self.view.options.long else {c.name: c for c in self.view.body.columns}
        self._origins: list[BodyColumn | None] = list(map(by_name.get, self.flat.names))
        self._marked = _cells_with_marks(self.source) if marks else set()
        self._special = self._marked.union(self.source.spans)

    @property
    def header_rows(self) -> int:
        return len(self._header)

    def grid(self, rows: range | None = None, columns: Sequence[int] | None = None) -> Grid:
        """The header and some or all of the body. A merge is cut where they end."""
        rows = range(self.height) if rows is None else rows
        columns = range(self.width) if columns is None else columns
        top, width = self.header_rows, len(columns)
        head = {
            (row, at): line[col]
            for row, line in enumerate(self._header)
            for at, col in enumerate(columns)
        }
        texts = [slot.text for slot in head.values()] + [""] * (len(rows) * width)
        body: dict[Position, _Slot] = {}  # only those that are merged or marked
        for at, col in enumerate(columns):
            texts[top * width + at :: width] = self.flat.columns[col].values[rows.start : rows.stop]
            body |= {(top + row, at): slot for row, slot in self._special_slots(rows, col)}
        raised = {}
        for (row, at), slot in (head | body).items() if self._marked else ():
            if slot.cell in self._marked:
                texts[row * width + at], raised[row * width + at] = self._with_marks(slot)
        groups = [RowGroup("head", top), RowGroup("body", len(rows))]
        cells = Cells(texts, [width] * (top + len(rows)), groups=groups, raised=raised)
        return place(_merged(cells, _spans(head) | _spans(body)), self.view.options.limits)

    def evidence(self, row: int, col: int) -> Evidence:
        """What the source shows of a value of the body."""
        return self.source.evidence(self.cells[col][row])

    @cached_property
    def cells(self) -> list[Sequence[int]]:
        """For each column, the source's cell behind each value."""
        rows = self.flat.body_rows
        return [picked(own.cells, rows) if own else [NO_CELL] * len(rows) for own in self._origins]

    @cached_property
    def indents(self) -> list[int]:
        """For each row, how many steps its first cell stands in from the leftmost."""
        if self.height > _LONGEST_STATEMENT or not self.width:
            return [0] * self.height
        shown = [round(self.evidence(row, 0).indent * 2) for row in range(self.height)]
        steps = {indent: step for step, indent in enumerate(sorted(set(shown)))}
        return [min(steps[indent], _DEEPEST_INDENT) for indent in shown]

    @cached_property
    def worded_rows(self) -> list[int]:
        """Those of sections and notes, whose words may run across columns of any type."""
        roles = picked(self.view.outline.roles, self.flat.body_rows)
        return [row for row, role in enumerate(roles) if role in ("section", "note")]

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers."""
        pairs = zip(self.view.body.columns, self.view.typed, strict=True)
        names = {column.name for column, typed in pairs if typed.type in ("integer", "decimal")}
        return [origin is not None and origin.name in names for origin in self._origins]

    def _special_slots(self, rows: range, col: int) -> Iterator[tuple[int, _Slot]]:
        cells = self.cells[col][rows.start : rows.stop] if self._special else ()
        if not self._special.isdisjoint(cells):
            texts = self.flat.columns[col].values
            for row in compress(range(len(cells)), map(self._special.__contains__, cells)):
                yield row, self._slot(texts[rows.start + row], cells[row])

    def _slot(self, text: str, cell: int) -> _Slot:
        return _Slot(text, cell, cell if cell in self.source.spans else None)

    def _with_marks(self, slot: _Slot) -> tuple[str, tuple[Raised, ...]]:
        """The cell's own text, between what tidying joined to either side of it."""
        bare = self._shown[slot.cell]
        start = slot.text.find(bare) if bare else len(slot.text)
        if start < 0:
            return slot.text, ()
        text = slot.text[:start] + self.source.texts[slot.cell] + slot.text[start + len(bare) :]
        parts = self.source.source.raised[slot.cell]
        return text, tuple(p._replace(start=p.start + start, stop=p.stop + start) for p in parts)

    @cached_property
    def _header(self) -> list[tuple[_Slot, ...]]:
        """The source's own header rows where they spell out the paths, or else the paths."""
        paths = [self._path(col) for col in range(self.width)]
        if self.view.body.header_rows and any(self._origins):
            stacks = [self._source_stack(col) for col in range(self.width)]
            if all(map(_spells_out, stacks, paths)) and self.view.options.names is None:
                return list(zip(*stacks, strict=True))
        depth = max(map(len, paths), default=0)
        return list(zip(*(_path_stack(p, col, depth) for col, p in enumerate(paths)), strict=True))

    def _path(self, col: int) -> tuple[str, ...]:
        origin = self._origins[col]
        return origin.path if origin else (self.flat.columns[col].column.name,)

    def _source_stack(self, col: int) -> list[_Slot]:
        rows, origin = self.view.body.header_rows, self._origins[col]
        if origin is None:
            return _path_stack(self._path(col), col, len(rows))
        return [self._header_slot(row, origin) for row in rows]

    def _header_slot(self, row: int, column: BodyColumn) -> _Slot:
        """One slot for the header cells over all the grid columns that were joined."""
        owners, start = self.source.owners, row * self.source.width
        cells = list(dict.fromkeys(owners[start + col] for col in column.grid_cols))
        speaking = [cell for cell in cells if self._shown[cell]]
        return self._slot(" ".join(self._shown[cell] for cell in speaking), (speaking or cells)[0])

    @cached_property
    def _shown(self) -> Sequence[str]:
        return display_texts(self.source)


def stacked_figures(grid: Grid) -> dict[str, str]:
    """Texts that are one figure above another, each with its line break: 12 345 is one number."""
    if not _SPACE_IN_DIGITS.search("\n".join(grid.texts)):
        return {}
    stacked: dict[str, bool] = {}
    for cell, text in enumerate(grid.texts):
        if text.count(" ") == 1 and _SPACE_IN_DIGITS.search(text) and stacked.get(text, True):
            stacked[text] = grid.evidence(cell).multiline
    return {text: text.replace(" ", "\n") for text in compress(stacked, stacked.values())}


def separate_figures(text: str) -> str:
    """For formats in which a line break becomes a space."""
    return _BREAK_IN_DIGITS.sub("; ", text)


def _cells_with_marks(grid: Grid) -> set[int]:
    raised = grid.source.raised.items()
    return {cell for cell, parts in raised if any(is_mark(grid.texts[cell], p) for p in parts)}


def _spells_out(stack: Sequence[_Slot], path: Sequence[str]) -> bool:
    words = " ".join(slot.text for slot in stack).split()
    return set(words).issuperset(" ".join(path).split())


def _path_stack(path: Sequence[str], col: int, depth: int) -> list[_Slot]:
    """Columns share the cells of the parents that they share; a column's own reaches the body."""
    parents = [_Slot(part, merge=tuple(path[: level + 1])) for level, part in enumerate(path[:-1])]
    return parents + [_Slot(path[-1] if path else "", merge=("own", col))] * (depth - len(parents))


def _spans(slots: Mapping[Position, _Slot]) -> dict[Position, Span]:
    """The largest rectangles of equal slots, each by its first position."""
    left = {at: slot for at, slot in slots.items() if slot.merge is not None}
    spans = {}
    for row, col in sorted(left):
        if slot := left.get((row, col)):
            right, bottom = col + 1, row + 1
            while left.get((row, right)) == slot:
                right += 1
            while all(left.get((bottom, at)) == slot for at in range(col, right)):
                bottom += 1
            for at in product(range(row, bottom), range(col, right)):
                del left[at]
            spans[row, col] = bottom - row, right - col
    return {at: span for at, span in spans.items() if span != (1, 1)}


def _merged(cells: Cells, spans: Mapping[Position, Span]) -> Cells:
    """From one cell for each position, to one for each merge."""
    if not spans:
        return cells
    lengths, width = list(cells.row_lengths), cells.row_lengths[0]
    stays = [True] * len(cells.texts)
    for start, span in spans.items():
        for row, col in covered(start, span):
            stays[row * width + col] = False
            lengths[row] -= 1
    slots = list(compress(range(len(stays)), stays))
    return cells._replace(
        texts=list(compress(cells.texts, stays)),
        row_lengths=lengths,
        spans={bisect_left(slots, row * width + col): span for (row, col), span in spans.items()},
        raised={bisect_left(slots, at): parts for at, parts in cells.raised.items() if stays[at]},
    )


def covered(start: Position, span: Span) -> list[Position]:
    """The positions of a merged cell, without its first."""
    (row, col), (rowspan, colspan) = start, span
    return list(product(range(row, row + rowspan), range(col, col + colspan)))[1:]


def text_runs(grid: Grid, index: int) -> Iterator[tuple[str, bool]]:
    """A cell's text in parts, each with whether it is raised."""
    text, done = grid.texts[index], 0
    for start, stop, _ in sorted(grid.source.raised.get(index, ())):
        if start > done:
            yield text[done:start], False
        if stop > max(start, done):
            yield text[max(start, done) : stop], True
        done = max(done, stop)
    if done < len(text):
        yield text[done:], False
