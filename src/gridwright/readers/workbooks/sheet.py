"""What every workbook format is read into: a sheet's cells as parallel arrays."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from gridwright.core.grid import Align
from gridwright.readers.office.runs import displayed_text, joined
from gridwright.readers.workbooks.area import Area

Array = Any  # NumPy's, whose stubs make most results a union with a scalar

_ALIGNMENTS: dict[int, Align] = {1: "left", 2: "center", 3: "right", 6: "center"}


class CellType(IntEnum):
    EMPTY = 0
    TEXT = 1
    NUMBER = 2
    DATE = 3
    BOOLEAN = 4
    ERROR = 5
    UNCOMPUTED = 6  # a formula with no stored result


class Font(NamedTuple):
    name: str = ""
    size: float = 0.0
    is_bold: bool = False
    is_raised: bool = False
    is_struck: bool = False
    is_lowered: bool = False

    def show(self, text: str) -> str:
        return displayed_text(
            text,
            self.name,
            is_raised=self.is_raised,
            is_struck=self.is_struck,
            is_lowered=self.is_lowered,
        )


class Style(NamedTuple):
    code: str = "General"  # the number format
    bold: bool = False
    size: float = 0.0
    fill: str = ""  # names the background; empty for none or white
    ruled: bool = False  # has a border
    align: Align = ""
    indent: float = 0.0
    across: bool = False  # centred across the selection
    font: str = ""

    @classmethod
    def of(cls, code: str, font: Font, fill: str, ruled: bool, alignment: int, level: int) -> Style:
        """From Excel's number for an alignment, and its level of indent."""
        place = _ALIGNMENTS.get(alignment, ""), level * float(alignment != 3), alignment == 6
        return cls(code or "General", font.is_bold, font.size, fill, ruled, *place, font.name)


class RichText(str):
    """Text in several fonts, of which only the lead is in the cell's own."""

    lead: str

    def __new__(cls, lead: str, *runs: str) -> RichText:
        text = super().__new__(cls, joined([lead, *runs]))
        text.lead = lead
        return text

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.lead, self[len(self.lead) :]


class Entries(NamedTuple):
    """The cells that a file lists, blank ones with a style among them."""

    rows: Array
    cols: Array
    styles: Array  # numbers in the sheet's list
    kinds: Array
    texts: Array  # empty for a number until it is displayed
    values: Array  # floats as stored; after `displayed`, any value or None

    @classmethod
    def joined(cls, parts: Iterable[Entries]) -> Entries:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Defined(NamedTuple):
    """A range that the file declares to be a table."""

    area: Area
    header_rows: int = 1


class Sheet(NamedTuple):
    entries: Entries
    styles: Sequence[Style] = (Style(),)
    merges: Sequence[Area] = ()
    hidden_rows: Collection[int] = ()  # by hand or by an outline, not by a filter
    hidden_cols: Collection[int] = ()
    defined: Sequence[Defined] = ()
    is_plain_text: bool = False  # a CSV file, which has no styles to go by

    @classmethod
    def blank(cls) -> Sheet:
        """What stands for a chart or a macro sheet."""
        none = np.zeros(0, np.int32)
        return cls(Entries(none, none, none, none, objects(0, ""), objects(0, None)))


class Tab(NamedTuple):
    """A sheet that is read only if it is wanted."""

    name: str
    hidden: bool
    load: Callable[[], Sheet]


def unfiltered(hidden_rows: Array, filters: Sequence[Area]) -> set[int]:
    """Rows that a filter hides are data, and stay."""
    for area in filters:
        hidden_rows = hidden_rows[(hidden_rows <= area.top) | (hidden_rows >= area.bottom)]
    return set(hidden_rows.tolist())


def objects(size: int, value: object) -> Array:
    """Unlike `np.full`, this makes no copies of a string."""
    array = np.empty(size, object)
    array.fill(value)
    return array


def folded(texts: list[str]) -> list[str]:
    """With no white space at their ends, and single spaces within."""
    texts = list(map(str.strip, texts))
    everything = "".join(texts)
    if "  " in everything or not everything.isprintable():
        return list(map(" ".join, map(str.split, texts)))
    return texts


def ranges(starts: Array, lengths: Array) -> Array:
    """The numbers of many ranges, one after another."""
    ends = lengths.cumsum()
    return np.repeat(starts - ends + lengths, lengths) + np.arange(ends[-1] if len(ends) else 0)


def filled_in(numbers: Array) -> Array:
    """Rows and cells that don't give their number, and so have 0, follow the one before."""
    if numbers.all():
        return numbers
    indexes = np.arange(len(numbers), dtype=np.int32)
    given = np.maximum.accumulate(indexes * (numbers > 0))
    return np.maximum(numbers[given], 1) + indexes - given
