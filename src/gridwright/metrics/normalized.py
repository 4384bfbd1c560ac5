"""A table as the metrics see it: a full rectangle of cells with normalised text."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gridwright.core.grid import NO_CELL, Grid
from gridwright.core.limits import Limits

Floats = NDArray[np.float64]
Leaf = tuple[str, int, int]  # text, rowspan, colspan


class Matrix(NamedTuple):
    entries: list[Any]  # texts or boxes, row by row
    height: int
    width: int


class HasGrid(Protocol):
    @property
    def grid(self) -> Grid: ...


class NormalizedTable:
    """Where a row is short, each position that it lacks counts as an empty cell."""

    def __init__(self, grid: Grid, *, ignore_spaces: bool = False) -> None:
        self.grid, self.size = grid, grid.height * grid.width
        gap = "" if ignore_spaces else " "
        texts = [gap.join(unicodedata.normalize("NFKC", text).split()) for text in grid.texts]
        self.texts = [*texts, ""]  # the last is NO_CELL's

    @cached_property
    def rows(self) -> list[list[Leaf]]:
        """The cells that start in each row."""
        grid, starts = self.grid, self.grid.row_starts
        return [
            [(self.texts[cell], *grid.span(cell)) for cell in range(starts[row], starts[row + 1])]
            + [("", 1, 1)] * grid.row(row).count(NO_CELL)
            for row in range(grid.height)
        ]

    def text_matrix(self) -> Matrix:
        return self._matrix(self.texts)

    def span_matrix(self) -> Matrix:
        """At each position, the rectangle of its cell, measured from that position."""
        grid, boxes = self.grid, [(0, 0, 1, 1)] * self.size
        for cell, (rowspan, colspan) in grid.spans.items():
            for down, across in product(range(rowspan), range(colspan)):
                at = grid.slots[cell] + down * grid.width + across
                if grid.owners[at] == cell:
                    boxes[at] = -across, -down, colspan - across, rowspan - down
        return Matrix(boxes, grid.height, grid.width)

    @cached_property
    def box_matrix(self) -> Matrix | None:
        """At each position, its cell's box on the page, or zeros. None if no cell has a box."""
        boxes = [self.grid.evidence(cell).box for cell in range(len(self.grid.texts))]
        return self._matrix([box or (0, 0, 0, 0) for box in [*boxes, None]]) if any(boxes) else None

    def _matrix(self, by_cell: Sequence[Any]) -> Matrix:
        grid = self.grid
        return Matrix(list(map(by_cell.__getitem__, grid.owners)), grid.height, grid.width)


Scorable = HasGrid | Grid | NormalizedTable


def normalized(table: Scorable, *, ignore_spaces: bool = False) -> NormalizedTable:
    if isinstance(table, NormalizedTable):
        return table
    return NormalizedTable(
        table if isinstance(table, Grid) else table.grid, ignore_spaces=ignore_spaces
    )


def check_pair_limit(first: int, second: int, limits: Limits | None) -> None:
    (limits or Limits()).check("compared_pairs", first * second)
