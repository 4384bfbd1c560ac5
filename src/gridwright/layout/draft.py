"""A table while it is being worked out. Each stage fills in a part."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from math import inf
from typing import Literal, NamedTuple

from gridwright.core.grid import Box
from gridwright.layout import tolerances as tol
from gridwright.layout.ruling import Edge, Ruling
from gridwright.layout.text import Line, Phrase, box_around, switches


class Block:
    """The text of one cell: a phrase for each of its lines, of which `head` is the first."""

    __slots__ = ("col", "head", "last_col", "last_row", "line", "phrases", "row")

    def __init__(self, head: Phrase, line: int, col: int, last_col: int) -> None:
        self.head, self.phrases = head, [head]
        self.line = line  # the first that it is on
        self.col, self.last_col = col, last_col
        self.row = self.last_row = 0

    def hold(self, phrases: list[Phrase]) -> None:
        self.head, self.phrases = phrases[0], phrases

    @property
    def cols(self) -> range:
        return range(self.col, self.last_col + 1)

    @property
    def rows(self) -> range:
        return range(self.row, self.last_row + 1)

    @property
    def is_wide(self) -> bool:
        return self.last_col > self.col

    @property
    def left(self) -> float:
        return min(p.left for p in self.phrases) if len(self.phrases) > 1 else self.head.left

    @property
    def right(self) -> float:
        return max(p.right for p in self.phrases) if len(self.phrases) > 1 else self.head.right

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.head.top + self.phrases[-1].bottom) / 2


class CloseCall(NamedTuple):
    """A decision that could have gone the other way."""

    question: Literal["column", "wrap", "span"]
    risk: float  # that it is wrong, from 0 to 0.5
    phrase: Phrase  # where it was made


class Draft:
    # From the columns stage
    xs: list[float]  # the boundaries between columns
    width: int
    column_walls: list[list[Edge]]  # the rules on each boundary
    extents: list[tuple[float, float]]  # of each column's text
    pieces: list[list[Block]]  # line by line, before wrapping
    # From the wraps stage
    blocks: list[Block]  # by line, and then by column
    # From the rows stage
    ys: list[float]
    height: int
    rows: list[list[Block]]  # the blocks that start in each
    dividers: list[list[Edge]]  # the edges under each
    owners: list[list[Block | None]]  # of each position
    # From the header stage
    header_rows: int
    body: list[Block]
    has_marked_header: bool  # it is set apart, and not just taken to be the first row

    def __init__(self, lines: list[Line], ruling: Ruling, size: float) -> None:
        self.lines, self.ruling, self.size = lines, ruling, size
        self.walls = ruling.down.drawn()
        self.close_calls: list[CloseCall] = []

    @property
    def is_scan(self) -> bool:
        return self.lines[0].phrases[0].words[0].confidence is not None

    @property
    def walled_share(self) -> float:
        """Of the boundaries between columns, those that have a rule somewhere."""
        return 1 - self.column_walls.count([]) / len(self.xs) if self.xs else 0

    @cached_property
    def filled_share(self) -> float:
        """Of its positions, those that have text, once the cells have stopped growing."""
        return 1 - sum([owners.count(None) for owners in self.owners]) / (self.width * self.height)

    @cached_property
    def box(self) -> Box:
        """The table's outline: its outermost rules, or a small margin around its text."""
        left, top, right, bottom = box_around(
            [*self.lines, *self.lines[0].phrases, *self.lines[-1].phrases]
        )
        across, margin, reach = self.ruling.across, 0.2 * self.size, tol.CELL_PADDING * self.size
        above = [edge.at for edge in across.between(top - reach, top + margin)]
        below = [edge.at for edge in across.between(bottom - margin, bottom + reach)]
        top, bottom = max(above, default=top - margin), min(below, default=bottom + margin)
        inside = across.between(top - margin, bottom + margin)
        starts = [edge.start for edge in inside if edge.start < left < edge.end]
        ends = [edge.end for edge in inside if edge.start < right < edge.end]
        return max(starts, default=left - margin), top, min(ends, default=right + margin), bottom

    @cached_property
    def columns(self) -> list[list[Block]]:
        """The blocks that start in each column, once they have stopped growing sideways."""
        columns: list[list[Block]] = [[] for _ in range(self.width)]
        for block in self.blocks:
            columns[block.col].append(block)
        return columns

    def claim(self, block: Block) -> None:
        col, stop = block.col, block.last_col + 1
        for row in self.owners[block.row : block.last_row + 1]:
            row[col:stop] = [block] * (stop - col)

    def is_free(self, rows: range, cols: range) -> bool:
        return not any(any(self.owners[row][cols.start : cols.stop]) for row in rows)

    def column_centre(self, col: int, last_col: int | None = None) -> float:
        return (self.extents[col][0] + self.extents[col if last_col is None else last_col][1]) / 2

    def columns_under(self, edge: Edge) -> list[int]:
        low, high = 2 * edge.start, 2 * edge.end
        return [
            col for col, (left, right) in enumerate(self.extents) if low <= left + right <= high
        ]

    def walls_at(self, x: float) -> list[Edge]:
        return self.walls.between(x - 0.4 * self.size, x + 0.4 * self.size)

    def sides(self, block: Block) -> list[int]:
        """The boundaries to its left and right, unless it is at the table's edge."""
        return [side for side in (block.col - 1, block.last_col) if 0 <= side < len(self.xs)]

    def is_walled_at(self, boundary: int, y: float) -> bool:
        return any(wall.start <= y <= wall.end for wall in self.column_walls[boundary])

    def measure_columns(self, blocks: Iterable[Block]) -> None:
        """Take the columns' extents from these blocks. A column with none keeps what it had."""
        lefts, rights = [inf] * self.width, [-inf] * self.width
        for block in blocks:
            if (col := block.col) == block.last_col:
                for phrase in block.phrases:
                    if phrase.left < lefts[col]:
                        lefts[col] = phrase.left
                    if phrase.right > rights[col]:
                        rights[col] = phrase.right
        for col, left in enumerate(lefts):
            if left < inf:
                self.extents[col] = left, rights[col]


def column_switches(blocks: Iterable[Block]) -> int:
    """How often the content order goes from one column to another."""
    return switches({block.head.first: block.col for block in blocks})
