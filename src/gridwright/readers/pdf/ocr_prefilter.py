"""A quick look at a picture, to spare photographs, logos and charts the cost of OCR."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from gridwright.readers.pdf.geometry import Flags, Indices
from gridwright.readers.profiles import runs

if TYPE_CHECKING:
    from PIL.Image import Image

_DPI, _CLOSE_DPI = 144, 360  # the distances below are in pixels, for usual print at the first
_CONTRAST = 24  # in grey levels, at the side of a stroke
_LOWEST_LINE, _FINE_PRINT, _TALLEST_LINE = 5, 7, 60
_RULE_LENGTH = 64  # a power of two
_FARTHEST_ROW = 10  # line heights, with room for a wrapped cell
_FEW_GUTTERS, _MANY_GUTTERS = 3, 8  # counted between each two rows


class _PrintedLine(NamedTuple):
    top: int
    bottom: int
    printed: Flags  # along the line


def looks_like_rows(rendered: Callable[[float], Image], own_dpi: float) -> bool:
    """Whether it shows lines of print that are parted by white space at the same place."""
    for dpi in _DPI, _CLOSE_DPI:
        grey = np.asarray(rendered(min(dpi, 2 * own_dpi)).convert("L"))
        strokes = _strokes(grey)
        if _has_rows(strokes, leading=0.25):
            return True
        # A wide table may lie on its side. So do many charts' labels, but with less leading.
        if grey.shape[0] > grey.shape[1] and _has_rows(_strokes(grey.T.copy()), leading=0.5):
            return True
        if own_dpi < _DPI or not _is_fine_print(strokes):
            break
    return False


def _strokes(grey: NDArray[np.uint8]) -> Flags:
    """The sides of letters."""
    steps = np.maximum(grey[:, 1:], grey[:, :-1]) - np.minimum(grey[:, 1:], grey[:, :-1])
    is_on_plain_ground = np.count_nonzero(steps < 3) > 0.4 * steps.size
    return (
        _without_vertical_rules(steps > _CONTRAST) if is_on_plain_ground else np.zeros((1, 1), bool)
    )


def _without_vertical_rules(strokes: Flags) -> Flags:
    """Vertical rules and the sides of bars are taller than any letter."""
    margin = np.zeros((_RULE_LENGTH - 1, strokes.shape[1]), bool)
    is_rule = _window_sums(np.concatenate([margin, strokes, margin])) > 0.8 * min(
        _RULE_LENGTH, len(strokes)
    )
    return np.asarray(strokes & (_window_sums(is_rule) == 0))


def _window_sums(flags: Flags) -> NDArray[np.uint8]:
    """Down each column, over `_RULE_LENGTH` rows at a time."""
    sums, reach = flags.view(np.uint8), 1
    while reach < _RULE_LENGTH:
        sums, reach = sums[:-reach] + sums[reach:], 2 * reach
    return sums


def _is_fine_print(strokes: Flags) -> bool:
    heights = np.diff(_bands(strokes))
    return bool(heights[heights < _FINE_PRINT].sum() > 0.2 * len(strokes))


def _has_rows(strokes: Flags, leading: float) -> bool:
    """`leading` is the least usual blank between rows, in line heights."""
    lines = _print(strokes)
    rows = [line for line in lines if len(runs(line.printed)) > 1]
    pairs = [(*pair, count) for pair in pairwise(rows) if (count := _shared_gutters(*pair))]
    gutters = sum(count for *_, count in pairs)
    blanks = [_blank(above, below) for above, below, _ in pairs]
    if not pairs or median(blanks) < leading:
        return False
    edges = [0, *(y for line in lines for y in (line.top, line.bottom)), len(strokes)]
    is_filled = np.diff(edges)[::2].max() < 0.4 * len(strokes)  # a bar chart is blank over its bars
    if gutters < _FEW_GUTTERS:  # a tiny table, if it has close rows and nothing else
        is_alone = len(pairs) == len(lines) - 1 and _ink(lines, strokes) > 0.8
        return bool(is_filled and is_alone and max(blanks) < 2.5)
    covered = sum(below.bottom - above.top for above, below, _ in pairs)
    return bool(is_filled or gutters >= _MANY_GUTTERS) and covered > 0.2 * len(strokes)


def _print(strokes: Flags) -> list[_PrintedLine]:
    """Its lines of print; none if it is mostly something else."""
    bands = [(a, b) for a, b in _bands(strokes).tolist() if _LOWEST_LINE <= b - a <= _TALLEST_LINE]
    lines = [_line(strokes, top, bottom) for top, bottom in bands]
    return lines if lines and _ink(lines, strokes) > 0.6 else []


def _ink(lines: list[_PrintedLine], strokes: Flags) -> float:
    """The share of all strokes that are in print."""
    counts = (np.count_nonzero(strokes[top:bottom] & printed) for top, bottom, printed in lines)
    return float(sum(counts) / np.count_nonzero(strokes))


def _blank(above: _PrintedLine, below: _PrintedLine) -> float:
    return (below.top - above.bottom) / max(above.bottom - above.top, below.bottom - below.top)


def _bands(strokes: Flags) -> Indices:
    """The top and bottom of each line of print. Lines that touch part where strokes are fewest."""
    counts = strokes.sum(axis=1, dtype=np.uint16)
    peaks = sliding_window_view(np.pad(counts, 8), 17).max(axis=1)
    return runs(counts > np.maximum(7, 0.35 * peaks))


def _line(strokes: Flags, top: int, bottom: int) -> _PrintedLine:
    """Letters are dense with strokes, where a curve or a tick is not."""
    counts, height = strokes[top:bottom].sum(axis=0, dtype=np.uint8), bottom - top
    inked = np.flatnonzero(counts)
    printed = np.zeros(len(counts), dtype=bool)
    for start, stop in pairwise(
        [0, *np.flatnonzero(np.diff(inked) > 1.2 * height) + 1, len(inked)]
    ):
        if stop - start > 0.4 * height:
            part = slice(inked[start], inked[stop - 1] + 1)
            printed[part] = counts[part].sum() > 0.2 * height * len(counts[part])
    return _PrintedLine(top, bottom, printed)


def _shared_gutters(above: _PrintedLine, below: _PrintedLine) -> int:
    """How often both lines are blank, between places where both have print."""
    if _blank(above, below) > _FARTHEST_ROW:
        return 0
    either, both = above.printed | below.printed, above.printed & below.printed
    columns = sum(bool(both[left:right].any()) for left, right in runs(either))
    return max(columns - 1, 0) if both.sum() > 0.2 * either.sum() else 0
