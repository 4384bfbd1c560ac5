"""A column's typed values."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, NamedTuple

from gridwright.core.coded import Coded, coded
from gridwright.core.findings import Finding
from gridwright.core.packed import SEPARATOR, LikeList, PackedTexts, taken

ColumnType = Literal["text", "integer", "decimal", "date", "datetime", "time", "boolean"]

_LONGEST = {int: 18, Decimal: 15}  # characters that an int64 and a float are sure to hold
_POWERS = [float(10**places) for places in range(16)]


class TypedColumn(NamedTuple):
    type: ColumnType
    values: Sequence[Any]  # for each body row; None where missing, a misfit, or a section's label
    misfits: Mapping[int, str] = {}  # by body row, the text that does not fit the type
    unit: str | None = None
    row_units: Mapping[int, str] = {}  # by body row, where a row's unit is not the column's
    format: str = ""  # how values are written, such as "1.234,5" or "%d/%m/%Y"
    findings: tuple[Finding, ...] = ()
    decimal_mark: str = "."  # for `parse_number`; text columns have one too
    before_rescaling: Sequence[Any] | None = None
    texts: Sequence[str] = ()  # as shown

    @property
    def unscaled(self) -> Sequence[Any]:
        """The values in the scale that the table prints, whatever the `rescale` option says."""
        return self.values if self.before_rescaling is None else self.before_rescaling

    def in_place(self) -> Sequence[Any]:
        """The values, with each misfit's text where it stood."""
        return with_misfits(self.values, self.misfits)

    def take(self, rows: Sequence[int]) -> "TypedColumn":
        return self._replace(
            values=picked(self.values, rows),
            misfits=renumbered(self.misfits, rows),
            row_units=renumbered(self.row_units, rows),
            before_rescaling=self.before_rescaling and picked(self.before_rescaling, rows),
            texts=self.texts and picked(self.texts, rows),
        )


def picked(values: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    if isinstance(rows, range) and rows.step == 1 and rows:
        return values.part(rows) if type(values) is Numbers else values[rows.start : rows.stop]
    return list(taken(list(values) if isinstance(values, LikeList) else values, rows))


def with_misfits(values: Sequence[Any], misfits: Mapping[int, str]) -> Sequence[Any]:
    return [misfits.get(row, value) for row, value in enumerate(values)] if misfits else values


def renumbered(by_row: Mapping[int, str], rows: Sequence[int]) -> dict[int, str]:
    if isinstance(rows, range):
        return {rows.index(row): text for row, text in by_row.items() if row in rows}
    return {new: by_row[old] for new, old in enumerate(rows) if old in by_row} if by_row else {}


class Numbers(LikeList[Any]):
    """A long column of numbers as digits, which frames and files take as they are.

    Making an `int` or a `Decimal` of each costs more than all the rest of typing, so that waits
    until one is asked for.
    """

    def __init__(self, kind: type[int | Decimal], digits: str, gaps: list[int], size: int) -> None:
        self.kind, self.size = kind, size
        self.digits = digits  # a line such as 12 or -0.50 for each row, and 0 for a gap
        self.gaps = gaps  # the rows that have no value

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: Any) -> Any:
        return self.objects[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.objects)

    @cached_property
    def objects(self) -> list[Any]:
        values: list[Any] = list(map(self.kind, self.digits.split("\n") if self.size else ()))
        for row in self.gaps:
            values[row] = None
        return values

    def part(self, rows: range) -> "Numbers":
        digits = "\n".join(self._lines[rows.start : rows.stop])
        gaps = [row - rows.start for row in self.gaps if row in rows]
        return Numbers(self.kind, digits, gaps, len(rows))

    def stream(self) -> Iterator[Any]:
        """The numbers, with 0 for a gap. None of them is kept."""
        return map(self.kind, self._lines)

    def pick(self, rows: Sequence[int]) -> list[Any]:
        """The numbers of some rows, with 0 for a gap."""
        return [self.kind(self._lines[row]) for row in rows]

    @cached_property
    def _lines(self) -> Sequence[str]:
        return PackedTexts(self.digits, "\n")

    @cached_property
    def array(self) -> Any:
        """As 64-bit integers or floats, with 0 for a gap. None if one might not fit."""
        import numpy

        digits = f"{self.digits}\n".encode()
        characters = numpy.frombuffer(digits, numpy.uint8)
        ends = numpy.flatnonzero(characters == ord("\n"))
        if numpy.diff(ends, prepend=-1).max() > _LONGEST[self.kind] + 1:
            return None
        values: Any = numpy.fromstring(digits.translate(None, b"."), numpy.int64, sep="\n")
        if self.kind is Decimal:  # as exact as parsing floats, and ten times as quick
            points = numpy.flatnonzero(characters == ord("."))
            rows = slice(None) if len(points) == len(ends) else ends.searchsorted(points)
            values = values.astype(numpy.float64)
            values[rows] /= numpy.array(_POWERS)[ends[rows] - points - 1]
        return values


class Texts(LikeList[str | None]):
    """A long column of text, which stays as the reader packed it. A blank is None."""

    def __init__(self, texts: PackedTexts) -> None:
        self.texts = texts

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: Any) -> Any:
        texts = self.texts[index]
        return [text or None for text in texts] if type(index) is slice else texts or None

    def __iter__(self) -> Iterator[str | None]:
        return iter(self.coded())

    def coded(self) -> Coded[str | None]:
        """So that equal texts share one string."""
        texts = coded(self.texts.joined(), SEPARATOR)
        return Coded([text or None for text in texts.items], texts.codes)
