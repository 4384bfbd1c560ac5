"""Rules and the sides of shading, tidied into whole edges."""

from collections.abc import Iterable, Iterator
from math import inf
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from gridwright.layout.arrays import Flags, Floats
from gridwright.layout.page import Rule
from gridwright.layout.tokens.shading import Piece, Shading

# In units of the text size
_SAME_RULE = 0.15  # across two pieces of one rule
_RULE_BREAK = 0.2  # along them
_DASH_BREAK = 0.6  # and between the dashes of a dashed one
_DOUBLE_RULE = 0.4
_SHORTEST = 0.7


class Edge(NamedTuple):
    """A horizontal edge lies `at` a y and runs along x; a vertical one the other way round."""

    at: float
    start: float
    end: float
    drawn: bool = True  # else it is only where the shading changes


class Edges(NamedTuple):
    """Each has a row for each field of `Edge`, and a column for each edge."""

    horizontal: Floats
    vertical: Floats


def rules_to_edges(rules: Iterable[Rule], shading: Shading, size: float) -> Edges:
    """`size` is that of the page's text."""
    horizontal, vertical = [], []
    for left, top, right, bottom in rules:
        if right - left > 0.8 * (bottom - top):
            horizontal.append(((top + bottom) / 2, left, right))
        if bottom - top > 0.8 * (right - left):
            vertical.append(((left + right) / 2, top, bottom))
    shaded = shading.sides()
    return Edges(_tidied(horizontal, shaded[0], size), _tidied(vertical, shaded[1], size))


def drawn(edges: Floats) -> Floats:
    return np.asarray(edges[:, edges[3] > 0])


def are_crossed(edges: Floats, lows: Floats, highs: Floats, places: Floats) -> Flags:
    """For each stretch from low to high along a place, whether one of the edges is in its way."""
    first, stop = edges[0].searchsorted(lows), edges[0].searchsorted(highs)
    crossed, waiting = np.zeros(len(lows), bool), np.flatnonzero(first < stop)
    while len(waiting):
        _, start, end, _ = edges[:, first[waiting]]
        crossed[waiting] = (start <= places[waiting]) & (places[waiting] <= end)
        first[waiting] += 1
        waiting = waiting[~crossed[waiting] & (first[waiting] < stop[waiting])]
    return crossed


def _tidied(drawn: list[Piece], shading: list[Piece], size: float) -> Floats:
    whole = [
        Edge(at, start, end, pieces is drawn)
        for pieces in (drawn, shading)
        for at, start, end in _whole(pieces, size)
        if end - start > _SHORTEST * size
    ]
    kept: list[Edge] = []
    for edge in sorted(whole):
        twin = _twin(kept, edge, _DOUBLE_RULE * size)
        if twin is None:
            kept.append(edge)
        elif edge.drawn and not kept[twin].drawn:
            kept[twin] = Edge(*kept[twin][:3])
    return np.array(kept, np.float32).reshape(-1, 4).T


def _twin(kept: list[Edge], edge: Edge, near: float) -> int | None:
    """The other half of a double rule, or the rule along the edge of some shading."""
    index = len(kept) - 1
    while index >= 0 and edge.at - kept[index].at <= near and index > len(kept) - 60:
        other = kept[index]
        if -near < edge.start - other.start < near and -near < edge.end - other.end < near:
            return index
        index -= 1
    return None


def _whole(pieces: list[Piece], size: float) -> Iterator[Piece]:
    """Join the pieces that continue each other: the borders of cells in a row, dashes, dots."""
    for level in _levels(sorted(pieces), _SAME_RULE * size):
        if level[0][0] != level[-1][0]:
            level.sort(key=itemgetter(1))
        at, start, end = level[0]
        for next_at, next_start, next_end in level:
            is_dash = next_end - next_start < _SHORTEST * size
            if next_start - end > (_DASH_BREAK if is_dash else _RULE_BREAK) * size:
                yield at, start, end
                at, start, end = next_at, next_start, next_end
            elif next_end > end:
                end = next_end
        yield at, start, end


def _levels(pieces: list[Piece], reach: float) -> list[list[Piece]]:
    levels: list[list[Piece]] = []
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
