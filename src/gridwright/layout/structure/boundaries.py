"""Where the lines of a table's grid run: on a rule if there is one, else through the white."""

from typing import NamedTuple

import numpy as np

from gridwright.core.grid import Box
from gridwright.layout.arrays import Floats, median
from gridwright.layout.model.features import Graph
from gridwright.layout.model.runs import text_extents
from gridwright.layout.structure.table import Lines, Structure

_PADDING = 1.7  # text sizes between a rule and the text that it bounds
_MARGIN = 0.2  # around a table that has none


class Boundaries(NamedTuple):
    xs: list[float]  # the outer ones too
    ys: list[float]
    extents: list[tuple[float, float]]  # of each column's text
    size: float

    @property
    def box(self) -> Box:
        return self.xs[0], self.ys[0], self.xs[-1], self.ys[-1]


def find_boundaries(graph: Graph, table: Structure, given: tuple[Lines, Lines]) -> Boundaries:
    size, boxes = median(graph.tokens.sizes[table.tokens]), graph.boxes[:, table.tokens]
    low, high = boxes[:2].min(axis=1), boxes[2:].max(axis=1)
    lines, extents = [], []
    for axis, edges in enumerate(graph.page.edges[::-1]):
        at = edges[0, (edges[1] < high[1 - axis]) & (edges[2] > low[1 - axis])]
        cuts, plain = table.cuts[axis], table.tokens[~table.is_merged[axis, table.tokens]]
        texts, room = graph.boxes[axis::2, plain], [low[axis], *cuts, high[axis]]
        starts, ends = text_extents(texts, table.firsts[axis, plain], room)
        inner = _between(starts, ends, at, cuts) if given[axis] is None else cuts
        before = at[(low[axis] - _PADDING * size < at) & (at < low[axis] + _MARGIN * size)]
        after = at[(high[axis] - _MARGIN * size < at) & (at < high[axis] + _PADDING * size)]
        first = before[-1] if len(before) else low[axis] - _MARGIN * size
        last = after[0] if len(after) else high[axis] + _MARGIN * size
        lines.append([float(first), *inner.tolist(), float(last)])
        extents.append(list(zip(starts.tolist(), ends.tolist(), strict=True)))
    xs, ys = lines
    at, start, end, _ = graph.page.edges.horizontal
    is_inside = (ys[0] <= at) & (at <= ys[-1])
    xs[0] = max(start[is_inside & (start < low[0]) & (low[0] < end)].tolist(), default=xs[0])
    xs[-1] = min(end[is_inside & (start < high[0]) & (high[0] < end)].tolist(), default=xs[-1])
    return Boundaries(xs, ys, extents[0], size)


def _between(starts: Floats, ends: Floats, rules: Floats, cuts: Floats) -> Floats:
    lows, highs = ends[:-1], starts[1:]
    middles = (lows + highs) / 2
    slack = 0.25 * np.minimum(ends - starts, 8)
    following = np.append(rules, np.float32("inf"))[rules.searchsorted(lows - slack[:-1])]
    lines = np.where(following < highs + slack[1:], following, middles)
    return lines if (np.diff([starts[0], *lines, ends[-1]]) > 0).all() else cuts
