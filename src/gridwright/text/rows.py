"""A row of a table as a person glances over it: the cells that hold text, and how they are set."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from gridwright.text.kinds import is_duration, kind_of
from gridwright.text.periods import YEAR
from gridwright.text.totals import names_summary
from gridwright.text.wording import may_be_note

# The kinds of value, as coarse as structure needs them. A filler stands where a value is missing.
Sort = Literal["word", "number", "period", "filler"]

is_year = re.compile(YEAR).fullmatch


class Look(NamedTuple):
    """What sets a cell off from others."""

    bold: bool = False
    size: float = 0.0
    fill: str = ""  # names the background


class TextCell(NamedTuple):
    col: int
    end: int  # past its last column
    bottom: int  # past its last row
    sort: Sort
    text: str
    look: Look = Look()
    number_format: str = ""
    is_ruled: bool = False

    @property
    def is_emphasised(self) -> bool:
        return self.look.bold or bool(self.look.fill)

    @property
    def is_word(self) -> bool:
        """Also "Closed" or "Pending", which name a column as often as they stand for a value."""
        return self.sort == "word" or (len(self.text) > 3 and self.text.isalpha())

    @property
    def is_merged_across(self) -> bool:
        return self.end > self.col + 1

    @property
    def is_prose(self) -> bool:
        return len(self.text) > 60 or (self.text[-1] in ".!。" and self.text.count(" ") > 3)

    def is_set_as(self, other: TextCell) -> bool:
        return self.col == other.col and self.look == other.look

    def looks_like(self, other: TextCell) -> bool:
        return self.look == other.look


class TextRow:
    """It has at least one cell."""

    def __init__(self, row: int, cells: Sequence[TextCell]) -> None:
        self.row, self.cells = row, _with_periods(cells)
        self.first, self.last = self.cells[0], self.cells[-1]
        self.columns = {col for cell in cells for col in range(cell.col, cell.end)}
        self.number_columns = {cell.col for cell in self.cells if cell.sort == "number"}
        self.is_emphasised = sum([cell.is_emphasised for cell in cells]) > 0.7 * len(cells)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def is_shaded(self) -> bool:
        return sum(bool(cell.look.fill) for cell in self.cells) > 0.7 * len(self)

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
        return len(self) < 3 and self.last.sort != "number" and may_be_note(self.text)

    @property
    def is_fields(self) -> bool:
        """As in `Date: | 3 May | Ref: A12`."""
        labels = sum(cell.text[-1] in ":：" for cell in self.cells)
        inline = sum(": " in cell.text or "：" in cell.text[:-1] for cell in self.cells)
        return 2 * (labels + inline) >= max(len(self) - 1, 1)


@lru_cache(maxsize=4096)
def sort_of(text: str) -> Sort:
    kind = kind_of(text)
    if (kind.is_amount and not is_duration(text)) or is_year(text):
        return "number"
    if kind.is_temporal:
        return "period"
    return "filler" if kind.is_placeholder or not any(map(str.isalnum, text)) else "word"


def _with_periods(cells: Sequence[TextCell]) -> Sequence[TextCell]:
    """Years and counts such as 1, 2, 3 name columns, where they are a row's only numbers."""
    numbers = [cell.text for cell in cells if cell.sort == "number"]
    if not numbers or not all(text.isdecimal() and len(text) < 5 for text in numbers):
        return cells
    steps = {int(second) - int(first) for first, second in pairwise(numbers)}
    stands_out = all(cell.is_emphasised for cell in cells if cell.sort == "number")
    if all(map(is_year, numbers)):
        is_corner = len(cells) > 3 and all(cell.sort == "word" for cell in cells[1:])
        is_series = bool(steps - {0}) and all(abs(step) <= 10 for step in steps)
        are_labels = stands_out or is_series or is_corner
    else:
        are_labels = stands_out and steps == {1} and len(numbers) > 3
    if not are_labels or (len(numbers) == 1 and names_summary(cells[0].text)):
        return cells
    return [cell._replace(sort="period") if cell.sort == "number" else cell for cell in cells]
