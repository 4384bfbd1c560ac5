"""A grid's display text, position by position."""

import re
from collections.abc import Sequence
from itertools import compress, count, pairwise
from operator import not_

from gridwright.core.grid import NO_CELL, Grid
from gridwright.core.packed import taken
from gridwright.interpret.body.display_text import display_texts

_RULE = re.compile(r"[-=_][-=_]{5,}")  # a line typed under the header, or above a total


class GridTexts:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.width = grid, grid.width
        # By cell, and row by row with a merged cell's text in every position that it covers.
        self.texts = self.filled = display_texts(grid)
        if not isinstance(grid.owners, range):
            self.filled = taken(self.texts, grid.owners)
        self._with_text: dict[int, list[int]] = {}

    def row(self, row: int) -> Sequence[str]:
        return self.filled[row * self.width : (row + 1) * self.width]

    def column(self, col: int) -> Sequence[str]:
        return self.filled[col : self.grid.height * self.width : self.width]

    def cells_with_text(self, row: int) -> list[int]:
        """The cells that put text in a row, each once."""
        if row not in self._with_text:
            self._with_text[row] = list(dict.fromkeys(compress(self.grid.row(row), self.row(row))))
        return self._with_text[row]

    def rows_with_content(self) -> Sequence[int]:
        """All rows but spacers, typed lines, and those that are drawn with no height."""
        grid, width = self.grid, self.width
        rows: Sequence[int] = range(grid.height)
        if not width:
            return []
        if blank := self._blank_rows():
            rows = [row for row in rows if row not in blank]
        if _RULE.search("".join([*self.filled[: 4 * width], *self.filled[-3 * width :]])):
            rows = [row for row in rows if not _RULE.fullmatch("".join(self.row(row)))]
        if tall := [cell for cell, (rowspan, _) in grid.spans.items() if rowspan > 1]:
            rows = list(filter(grid.source.row_lengths.__getitem__, rows))
            opening = {grid.slots[cell] // width for cell in tall}
            below = {row: after for row, after in pairwise(rows) if row in opening}
            if flat := {row for row in below if self._only_opens(row, below[row])}:
                rows = [row for row in rows if row not in flat]
        return rows

    def _blank_rows(self) -> set[int]:
        first, rows = self.column(0), []
        if "" in first:
            rows = list(compress(count(), map(not_, first)))
        for col in range(1, self.width):
            rows = [row for row in rows if not self.filled[row * self.width + col]]
        return set(rows)

    def _only_opens(self, row: int, below: int) -> bool:
        """Whether every cell of a row goes on into the next, which then says all that it does."""
        return set(self.grid.row(row)) - {NO_CELL} <= set(self.grid.row(below))
