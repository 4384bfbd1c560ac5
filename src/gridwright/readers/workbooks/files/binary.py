"""What XLS and XLSB share: fonts by number, and cells in groups of one kind."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from gridwright.readers.workbooks.sheet import Array, CellType, Entries, Font, RichText, objects

_ERRORS = objects(256, "#N/A")
_ERRORS[[0x00, 0x07, 0x0F, 0x17, 0x1D, 0x24]] = "#NULL! #DIV/0! #VALUE! #REF! #NAME? #NUM!".split()
_BOLD, _SUPERSCRIPT, _SUBSCRIPT = 700, 1, 2


def binary_font(name: str, twips: int, weight: int, script: int, struck: int) -> Font:
    effects = script == _SUPERSCRIPT, bool(struck), script == _SUBSCRIPT
    return Font(name, twips / 20, weight >= _BOLD, *effects)


class Fonts(dict[int, Font]):
    def __missing__(self, number: int) -> Font:
        return Font()

    def rich(self, text: str, runs: Iterable[tuple[int, ...]]) -> str:
        """Each run is where a font begins, and its number."""
        runs = [*runs, (len(text), 0)]
        others = (self[font].show(text[at:stop]) for (at, font), (stop, _) in pairwise(runs))
        return RichText(text[: runs[0][0]], *others)


def cells(places: Sequence[Array], kind: CellType, contents: Any) -> Entries:
    """Cells of one kind, from their rows, columns and styles. Errors are given by number."""
    size = len(places[0])
    kinds, texts, numbers = np.full(size, kind, np.uint8), objects(size, ""), np.zeros(size)
    if kind in (CellType.NUMBER, CellType.BOOLEAN):
        numbers[:] = contents
        broken = ~np.isfinite(numbers)
        kinds[broken], texts[broken] = CellType.ERROR, "#NUM!"
    elif size:
        texts[:] = _ERRORS[contents] if kind == CellType.ERROR else contents
    rows, cols, styles = (each.astype(np.int32) for each in places)
    return Entries(rows, cols, styles, kinds, texts, numbers)
