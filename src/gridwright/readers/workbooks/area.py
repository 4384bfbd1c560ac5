"""Rectangles of cells, and their A1 names."""

from __future__ import annotations

import re
from functools import cache
from typing import Any, NamedTuple

LAST_ROW, LAST_COL = 2**31 - 2, 18_278  # past any sheet's end; the column is ZZZ
_RANGE = re.compile(r"([A-Z]{0,3})([1-9]\d{0,8})?(?::([A-Z]{0,3})([1-9]\d{0,8})?)?")


class Area(NamedTuple):
    """0-based; `bottom` and `right` are past the end."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, name: str) -> Area | None:
        """From B3:F20, $B$3, B:F, 3:20 or B3:F; None for anything else."""
        match = _RANGE.fullmatch(name.replace("$", "").strip().upper())
        if not match or not (match[1] or match[2]):
            return None
        left, top, right, bottom = match.groups() if ":" in name else match.groups()[:2] * 2
        rows = sorted((int(top or 1), int(bottom or LAST_ROW)))
        cols = sorted((column_number(left or "A"), column_number(right or "ZZZ")))
        return cls(rows[0] - 1, cols[0], rows[1], cols[1] + 1)

    @property
    def name(self) -> str:
        return f"{cell_name(self.top, self.left)}:{cell_name(self.bottom - 1, self.right - 1)}"

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def between_rows(self, top: int, bottom: int) -> Area:
        return Area(top, self.left, bottom, self.right)

    def between_cols(self, left: int, right: int) -> Area:
        return Area(self.top, left, self.bottom, right)

    def trimmed(self, filled: Any) -> Area | None:
        """Without the rows and columns at its edges that a NumPy matrix has as blank."""
        inside = filled[self.slices]
        rows, cols = inside.any(axis=1).nonzero()[0], inside.any(axis=0).nonzero()[0]
        if not len(rows):
            return None
        top, left = self.top + rows.item(0), self.left + cols.item(0)
        return Area(top, left, self.top + rows.item(-1) + 1, self.left + cols.item(-1) + 1)


EVERYTHING = Area(0, 0, LAST_ROW, LAST_COL)


@cache
def column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - 64
    return number - 1


def cell_name(row: int, col: int) -> str:
    letters = ""
    while col >= 0:
        col, letter = divmod(col, 26)
        letters, col = chr(65 + letter) + letters, col - 1
    return f"{letters}{row + 1}"
