"""The runs of columns, or of rows, that a merged cell may cover, and how it stands to each."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gridwright.layout.arrays import Floats, Indices, expand_groups
from gridwright.layout.model.features import Graph, squashed

_FARTHEST = 40  # columns or rows to either side


class Lattice(NamedTuple):
    """A table that is cut into columns and rows, before any cell is merged."""

    tokens: Indices
    places: Indices  # a row of columns and a row of rows, for each token of the page
    cuts: tuple[Floats, Floats]


class Runs(NamedTuple):
    """Each run has two ends, and many runs share one."""

    witnesses: Indices  # for each end: the cell's token, one just inside and one just outside
    end_features: Any
    cells: Indices  # for each run
    ends: Indices
    features: Any
    firsts: Indices
    lasts: Indices


def text_extents(texts: Floats, places: Indices, room: Sequence[float]) -> tuple[Floats, Floats]:
    """Where the text of each column or row starts and ends. An empty one has all its room."""
    starts, ends = np.full((2, len(room) - 1), [[np.inf], [-np.inf]], np.float32)
    np.minimum.at(starts, places, texts[0])
    np.maximum.at(ends, places, texts[1])
    is_empty, bounds = starts == np.inf, np.array(room, np.float32)
    return np.where(is_empty, bounds[:-1], starts), np.where(is_empty, bounds[1:], ends)


def find_runs(graph: Graph, table: Lattice, cells: list[Indices], axis: int) -> Runs:
    """`cells` has the tokens of each. A run meets its cell's text, and stops at other text."""
    own, heads = np.concatenate(cells), np.array([cell[0] for cell in cells])
    offsets = np.cumsum([0, *map(len, cells[:-1])])
    low = np.minimum.reduceat(graph.boxes[axis, own], offsets)
    high = np.maximum.reduceat(graph.boxes[axis + 2, own], offsets)
    plain = np.setdiff1d(table.tokens, own, assume_unique=True)
    texts, cuts = graph.boxes[axis::2], table.cuts[axis]
    room = [texts[0, table.tokens].min(), *cuts, texts[1, table.tokens].max()]
    starts, stops = text_extents(texts[:, plain], table.places[axis, plain], room)
    near, far = np.maximum.accumulate((stops[:-1] + starts[1:]) / 2).searchsorted([low, high])
    least, most = _free_range(table, heads, near, far, axis)

    # The ends that face left or up, and then those that face right or down.
    end, place = _ranges(np.concatenate([least, near]), np.concatenate([far, most]) + 1)
    side, cell = np.divmod(end, len(cells))
    outward, head = 2 * side - 1, heads[cell]
    beyond, size = place + outward, graph.tokens.sizes[head]
    inner = np.where(side, stops[place], starts[place])
    outer = np.where(side, starts.take(beyond, mode="clip"), stops.take(beyond, mode="clip"))
    is_last = (beyond < 0) | (beyond > len(cuts))
    outer = np.where(is_last, inner + outward * size, outer)
    around = graph.ruled, graph.shaded, graph.free
    marks = np.array(
        [
            np.where(side, high[cell], low[cell]),
            *(box[axis + 2 * side, head] for box in around),
            *(graph.rule_ends[4 * axis + rule + side, head] for rule in (0, 2)),
        ]
    )
    apart = np.concatenate([marks - inner, marks - outer, [outer - inner]]) * outward / size
    is_limit = place == np.where(side, most[cell], least[cell])
    flags = [side, np.full_like(side, axis), is_last, is_limit]
    end_features = np.concatenate([squashed(apart), _closeness(apart[:6]), flags], dtype="f4")
    witnesses = [_witnesses(table, plain, head, at, axis) for at in (place, beyond)]

    openings = np.flatnonzero(side == 0)
    closings = end.searchsorted(np.arange(len(cells), 2 * len(cells) + 1))
    owner = cell[openings]
    skipped = np.maximum(place[openings] - near[owner], 0)
    first, last = _ranges(closings[owner] + skipped, closings[owner + 1])
    cell, size, count = cell[first], size[first], place[last] - place[first] + 1
    # It may be centred on the columns' text, or with the white on either side or on both.
    sums = [inner[first] + inner[last], outer[first] + inner[last], inner[first] + outer[last]]
    off_centre = ([*sums, (sums[1] + sums[2]) / 2] - (low + high)[cell]) / (2 * size)
    spare = (inner[last] - inner[first] - (high - low)[cell]) / size
    shape: list[Any] = [squashed(spare), np.log(count) / 2, count == 1, count > len(cuts)]
    features = np.concatenate([squashed(off_centre), _closeness(off_centre), shape], dtype="f4")
    return Runs(
        np.transpose([head, *witnesses]),
        end_features.T,
        cell,
        np.transpose([first, last]),
        features.T,
        place[first],
        place[last],
    )


def _ranges(starts: Indices, stops: Indices) -> tuple[Indices, Indices]:
    """The numbers of several ranges, one after the other: the range of each, and itself."""
    owners, steps = expand_groups(stops - starts)
    return owners, starts[owners] + steps


def _closeness(distances: Floats) -> Floats:
    return np.asarray(1 / (1 + 3 * np.abs(distances)))


def _free_range(
    table: Lattice, heads: Indices, near: Indices, far: Indices, axis: int
) -> tuple[Indices, Indices]:
    """As far as the next text in each cell's own row or column, before `near` and after `far`."""
    count = len(table.cuts[axis]) + 1
    lines = table.places[1 - axis] * count
    taken = np.sort(np.concatenate([(lines + table.places[axis])[table.tokens], [-1, 2**62]]))
    line = lines[heads]
    before = taken[taken.searchsorted(line + near) - 1] - line
    after = taken[taken.searchsorted(line + far, "right")] - line
    least, most = np.maximum(before + 1, near - _FARTHEST), np.minimum(after - 1, far + _FARTHEST)
    return np.maximum(least, 0), np.minimum(most, count - 1)


def _witnesses(
    table: Lattice, plain: Indices, heads: Indices, places: Indices, axis: int
) -> Indices:
    """A token of each of those columns or rows: the next after its head, or the last, or -1."""
    if not len(plain):
        return np.full_like(heads, -1)
    count, (own, crosswise) = len(table.cuts[1 - axis]) + 1, table.places[[axis, 1 - axis]]
    keys = own[plain] * count + crosswise[plain]
    order = keys.argsort(kind="stable")
    after = keys[order].searchsorted(places * count + crosswise[heads])
    following, last = (plain[order.take(after - back, mode="clip")] for back in (0, 1))
    return np.where(own[following] == places, following, np.where(own[last] == places, last, -1))
