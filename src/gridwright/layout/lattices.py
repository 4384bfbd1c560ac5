"""Ruled grids that stand right under each other, or one inside another."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gridwright.layout import tolerances as tol
from gridwright.layout.draft import Block, Draft
from gridwright.layout.ruling import Edge, Ruling
from gridwright.layout.text import Line, box_around, usual_size


class _Lattice(NamedTuple):
    """Inner walls that stand side by side."""

    top: float
    bottom: float
    xs: list[float]


def grid_starts(lines: list[Line], ruling: Ruling) -> Iterator[int]:
    """The lines that open another grid. A title between two goes with the lower one."""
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


def nested_blocks(draft: Draft) -> list[Block]:
    """The text of a grid that has its own corners, within the walls of the table."""
    near, tops = tol.SAME_RULE * draft.size, {wall.start for wall in draft.walls.all}
    if len(tops) < 2:
        return []
    starts = {round(top / near) + step for top in tops for step in (-1, 0, 1)}
    for edge in (edge for edge in draft.ruling.across.all if round(edge.at / near) in starts):
        walls = [wall for wall in draft.walls.all if wall.start - near < edge.at < wall.end - near]
        own = [wall for wall in walls if edge.start - near < wall.at < edge.end + near]
        if len(own) < 3 or not any(w.start < edge.at - near for w in walls if w not in own):
            continue
        has_corners = max(own[0].at - edge.start, edge.end - own[-1].at) < near
        if has_corners and all(edge.at - wall.start < near for wall in own):
            inside = [b for b in draft.blocks if edge.covers(b.centre) and own[0].covers(b.middle)]
            if 0 < len(inside) < len(draft.blocks):
                return inside
    return []
