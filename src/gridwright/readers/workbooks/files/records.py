"""The binary records of XLS and XLSB, read a field of many records at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from gridwright.readers.office.runs import joined, shown
from gridwright.readers.workbooks.sheet import Array, Entries, Kind, Runs, objects

_ERRORS = objects(256, "#N/A")
_ERRORS[[0x00, 0x07, 0x0F, 0x17, 0x1D, 0x24]] = "#NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM!".split()
_BOLD, _SUPERSCRIPT = 700, 1


class Font(NamedTuple):
    name: str = ""
    size: float = 0.0
    weight: int = 0
    script: int = 0
    is_struck: bool = False

    @property
    def is_bold(self) -> bool:
        return self.weight >= _BOLD

    def show(self, text: str) -> str:
        is_raised = self.script == _SUPERSCRIPT
        return shown(text, self.name, is_raised=is_raised, is_struck=self.is_struck)


class Fonts(dict[int, Font]):
    def __missing__(self, number: int) -> Font:
        return Font()

    def rich(self, text: str, runs: Iterable[tuple[int, ...]]) -> str:
        """Each run is where a font begins, and its number."""
        runs = [*runs, (len(text), 0)]
        others = (self[font].show(text[at:stop]) for (at, font), (stop, _) in pairwise(runs))
        return Runs(text[: runs[0][0]], joined(others))


class Records(NamedTuple):
    data: bytes
    types: Array
    starts: Array  # of their bodies
    stops: Array

    def only(self, chosen: Array | slice) -> Records:
        return Records(self.data, self.types[chosen], self.starts[chosen], self.stops[chosen])

    def where(self, *types: int) -> Array:
        return np.logical_or.reduce([self.types == int(each) for each in types]).nonzero()[0]

    def of(self, *types: int) -> Records:
        return self.only(self.where(*types))

    def field(self, offset: int | Array, layout: str) -> Array:
        """The number at an offset in each record."""
        places = self.starts + offset
        if (places + np.dtype(layout).itemsize > self.stops).any():
            raise ValueError("a record is too short")
        return numbers_at(self.data, places, layout)

    def bodies(self, *types: int) -> list[bytes]:
        chosen = self.of(*types) if types else self
        bounds = map(slice, chosen.starts.tolist(), chosen.stops.tolist())
        return list(map(self.data.__getitem__, bounds))


def numbers_at(data: bytes, places: Array, layout: str) -> Array:
    size = max(len(data) - np.dtype(layout).itemsize + 1, 0)
    return np.ndarray(size, f"<{layout}", data, strides=(1,))[places]


def rk_numbers(bits: Array) -> Array:
    """A whole number or the upper bits of a double, either of which may be in hundredths."""
    doubles = ((bits & ~3).astype(np.int64) << 32).view(float)
    numbers = np.where(bits & 2, bits >> 2, doubles)
    return np.divide(numbers, 100, out=numbers, where=((bits & 1) > 0) & np.isfinite(numbers))


def cells(places: Sequence[Array], kind: Kind, contents: Any) -> Entries:
    """Cells of one kind, from their rows, columns and styles. Errors are given by number."""
    size = len(places[0])
    kinds, texts, numbers = np.full(size, kind, np.uint8), objects(size, ""), np.zeros(size)
    if kind in (Kind.NUMBER, Kind.BOOLEAN):
        numbers[:] = contents
        broken = ~np.isfinite(numbers)
        kinds[broken], texts[broken] = Kind.ERROR, "#NUM!"
    elif size:
        texts[:] = _ERRORS[contents] if kind == Kind.ERROR else contents
    rows, cols, styles = (each.astype(np.int32) for each in places)
    return Entries(rows, cols, styles, kinds, texts, numbers)
