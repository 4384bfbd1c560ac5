"""Tables that stand so close under each other that they were found as one region."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gridwright.layout import tolerances as tol
from gridwright.layout.ruling import Edge, Ruling
from gridwright.layout.text import Line, blank_between, box_around, usual_size


class _Lattice(NamedTuple):
    """Inner walls that stand side by side."""

    top: float
    bottom: float
    xs: list[float]


def unstacked(lines: list[Line], ruling: Ruling) -> list[tuple[int, int]]:
    """The first line of each table, and the line after its last."""
    breaks = {start: start for start in _grid_starts(lines, ruling)} | dict(_headers(lines, ruling))
    stops = sorted(breaks)
    parts = zip([0, *map(breaks.__getitem__, stops)], [*stops, len(lines)], strict=True)
    return [(start, stop) for start, stop in parts if start < stop]


def _headers(lines: list[Line], ruling: Ruling) -> Iterator[tuple[int, int]]:
    """Where a table ends, and where, after a blank and perhaps a title, a new header stands."""
    start = 0
    for index in range(2, len(lines) - 1):
        line, before = lines[index], lines[index - 1]
        if line.values or not line.is_split or index < start + 2:
            continue
        stop = index - (before.bold and not before.is_split and before.left < line.phrases[0].right)
        blank = blank_between(lines[stop - 1], lines[stop])
        if (
            blank > 1.2
            and _is_header(line, lines[index + 1], ruling)
            and _has_ended(lines[max(start, stop - 8) : stop], blank)
        ):
            start = index
            yield stop, start


def _has_ended(lines: list[Line], blank: float) -> bool:
    """Whether these are rows of a body, and closer to each other than to what follows."""
    rows = [line for line in lines if line.is_split]
    if len(rows) < 2 or (rows[-1].bold and not rows[-1].values):
        return False
    return blank > max(map(blank_between, lines, lines[1:])) + 0.6


def _is_header(line: Line, below: Line, ruling: Ruling) -> bool:
    if len(line.phrases) < 0.7 * len(below.phrases) or below.bold:
        return False
    edges = ruling.across.between(line.top - line.size, line.bottom + line.size)
    wide = [edge for edge in edges if edge.length > line.right - line.left]
    is_shaded = sum(not edge.drawn for edge in wide) > 1
    is_underlined = below.values > 0 and any(edge.at > line.middle for edge in wide)
    return line.bold or (len(line.phrases) > 2 and (is_shaded or is_underlined))


def _grid_starts(lines: list[Line], ruling: Ruling) -> Iterator[int]:
    """Ruled grids whose inner walls mostly stand in other places. A title goes with the lower."""
    left, top, right, bottom = box_around(lines)
    if not (walls := ruling.down.within(left, right, top, bottom).drawn().all):
        return
    near, middles = tol.SAME_END * usual_size(lines), [line.middle for line in lines]

    def is_grid(lattice: _Lattice) -> bool:
        own = lines[bisect_left(middles, lattice.top) : bisect_left(middles, lattice.bottom)]
        has_rows = ruling.across.between(lattice.top + near, lattice.bottom - near)
        return bool(has_rows) and sum(line.is_split for line in own) > 1

    for above, below in pairwise(_lattices(walls, near)):
        shared = sum(any(abs(x - other) < near for other in below.xs) for x in above.xs)
        if 2 * shared < min(len(above.xs), len(below.xs)) and is_grid(above) and is_grid(below):
            yield bisect_left(middles, above.bottom)


def _lattices(walls: list[Edge], near: float) -> list[_Lattice]:
    lattices: list[_Lattice] = []
    for wall in sorted(walls, key=lambda wall: wall.start):
        if lattices and wall.start < (last := lattices[-1]).bottom - near:
            last.xs.append(wall.at)
            lattices[-1] = _Lattice(last.top, max(last.bottom, wall.end), last.xs)
        else:
            lattices.append(_Lattice(wall.start, wall.end, [wall.at]))
    return lattices
