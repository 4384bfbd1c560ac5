"""Rules and shading, tidied into whole edges that the stages can ask about."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from math import inf
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from gridwright.layout import tolerances as tol
from gridwright.layout.page import Fill, Rule

_WHITE = 0xFFFFFF
_PROBES_AT_ONCE = 1000
_MOST_FILLS = 4000  # more than this is a picture made of rectangles

_Piece = tuple[float, float, float]  # of an edge: at, start, end


class Edge(NamedTuple):
    """A horizontal edge lies `at` a y and runs along x; a vertical one the other way round."""

    at: float
    start: float
    end: float
    drawn: bool = True  # else it is only where the shading changes

    @property
    def length(self) -> float:
        return self.end - self.start

    def covers(self, place: float) -> bool:
        return self.start <= place <= self.end


class Edges:
    """Edges of one direction, in order of position."""

    def __init__(self, edges: list[Edge]) -> None:
        self.all = edges
        self.places = [edge.at for edge in edges]
        self.places.append(inf)  # so that some place follows every other

    def between(self, low: float, high: float) -> list[Edge]:
        first = bisect_right(self.places, low)
        return self.all[first : bisect_left(self.places, high)] if self.places[first] < high else []

    def parts(self, low: float, high: float, place: float) -> bool:
        """Whether an edge stands in the way from `low` to `high`, along `place`."""
        index = bisect_right(self.places, low)
        while self.places[index] < high:
            _, start, end, _ = self.all[index]
            if start <= place <= end:
                return True
            index += 1
        return False

    def within(self, low: float, high: float, start: float, end: float) -> Edges:
        return Edges([e for e in self.between(low, high) if e.start < end and e.end > start])

    def drawn(self) -> Edges:
        return Edges([edge for edge in self.all if edge.drawn])


class Ruling(NamedTuple):
    across: Edges
    down: Edges

    def within(self, left: float, top: float, right: float, bottom: float) -> Ruling:
        return Ruling(
            self.across.within(top, bottom, left, right), self.down.within(left, right, top, bottom)
        )


def rules_to_ruling(rules: Iterable[Rule], fills: Sequence[Fill], size: float) -> Ruling:
    across, down = [], []
    for left, top, right, bottom in rules:
        if right - left > 0.8 * (bottom - top):
            across.append(((top + bottom) / 2, left, right))
        if bottom - top > 0.8 * (right - left):
            down.append(((left + right) / 2, top, bottom))
    shade_across, shade_down = _shading_edges(fills, size)
    return Ruling(_tidied(across, shade_across, size), _tidied(down, shade_down, size))


def _tidied(drawn: list[_Piece], shading: list[_Piece], size: float) -> Edges:
    whole = [
        Edge(at, start, end, pieces is drawn)
        for pieces in (drawn, shading)
        for at, start, end in _whole(pieces, size)
        if end - start > 0.7 * size
    ]
    kept: list[Edge] = []
    for edge in sorted(whole):
        twin = _twin(kept, edge, tol.DOUBLE_RULE * size)
        if twin is None:
            kept.append(edge)
        elif edge.drawn and not kept[twin].drawn:
            kept[twin] = Edge(*kept[twin][:3])
    return Edges(kept)


def _twin(kept: list[Edge], edge: Edge, near: float) -> int | None:
    """The other half of a double rule, or the rule along the edge of some shading."""
    index = len(kept) - 1
    while index >= 0 and edge.at - kept[index].at <= near and index > len(kept) - 60:
        other = kept[index]
        if -near < edge.start - other.start < near and -near < edge.end - other.end < near:
            return index
        index -= 1
    return None


def _whole(pieces: list[_Piece], size: float) -> Iterator[_Piece]:
    """Join the pieces that continue each other: the borders of cells in a row, dashes, dots."""
    for level in _levels(sorted(pieces), tol.SAME_RULE * size):
        if level[0][0] != level[-1][0]:
            level.sort(key=itemgetter(1))
        at, start, end = level[0]
        for next_at, next_start, next_end in level:
            is_dash = next_end - next_start < 0.7 * size
            if next_start - end > (tol.DASH_BREAK if is_dash else tol.RULE_BREAK) * size:
                yield at, start, end
                at, start, end = next_at, next_start, next_end
            elif next_end > end:
                end = next_end
        yield at, start, end


def _levels(pieces: list[_Piece], reach: float) -> list[list[_Piece]]:
    levels: list[list[_Piece]] = []
    first = last = -inf
    for piece in pieces:
        at = piece[0]
        if at - last > reach or at - first > 2 * reach:
            levels.append([piece])
            first = at
        else:
            levels[-1].append(piece)
        last = at
    return levels


def _shading_edges(fills: Sequence[Fill], size: float) -> tuple[list[_Piece], list[_Piece]]:
    """The sides of fills at which the colour that shows really changes."""
    strips = _strips(fills, size)
    if len(strips) > _MOST_FILLS or all(strip[4] == _WHITE for strip in strips):
        return [], []
    across: list[_Piece] = []
    down: list[_Piece] = []
    xs: list[float] = []  # a probe on either side of each of a strip's four sides
    ys: list[float] = []
    step = 0.07 * size
    for left, top, right, bottom, _ in strips:
        x, y = (left + right) / 2, (top + bottom) / 2
        xs += x, x, x, x, left - step, left + step, right - step, right + step
        ys += top - step, top + step, bottom - step, bottom + step, y, y, y, y
        across += (top, left, right), (bottom, left, right)
        down += (left, top, bottom), (right, top, bottom)
    colours = _colours_at(xs, ys, strips).reshape(-1, 2, 2, 2)
    changes = (colours[..., 0] != colours[..., 1]).transpose(1, 0, 2).reshape(2, -1).tolist()
    return list(compress(across, changes[0])), list(compress(down, changes[1]))


def _strips(fills: Sequence[Fill], size: float) -> list[list[float]]:
    """The fills, with the cells of one row that are shaded alike as one."""
    strips: list[list[float]] = []
    last, near = [inf] * 5, 0.06 * size
    for left, top, right, bottom, colour in fills:
        is_next = colour == last[4] and -near < left - last[2] < near
        if is_next and -near < top - last[1] < near and -near < bottom - last[3] < near:
            last[2] = right
        else:
            last = [left, top, right, bottom, colour]
            strips.append(last)
    return strips


def _colours_at(xs: list[float], ys: list[float], fills: list[list[float]]) -> np.ndarray:
    paper = [-inf, -inf, inf, inf, _WHITE]
    left, top, right, bottom, colour = np.array([*reversed(fills), paper], np.float32).T.copy()
    probes, topmost = np.array([xs, ys], np.float32), []
    for first in range(0, len(xs), _PROBES_AT_ONCE):
        x, y = probes[:, first : first + _PROBES_AT_ONCE, None]
        topmost.append(((left <= x) & (x <= right) & (top <= y) & (y <= bottom)).argmax(axis=1))
    colours: np.ndarray = colour[np.concatenate(topmost)]
    return colours
