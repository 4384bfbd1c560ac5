"""Where tables begin and end."""

from collections.abc import Iterator

import numpy as np

from gridwright.layout.arrays import Flags, Indices, median
from gridwright.layout.model import Links, Prediction
from gridwright.layout.model.network import IN_TABLE, SAME_TABLE
from gridwright.layout.structure.grouping import best_cuts, components, members

NEAR_MISS = -3  # log odds down to which something is worth a word to the user


def find_extents(
    prediction: Prediction, links: Links, is_free: Flags, bias: float
) -> list[Indices]:
    """The tokens of each table, among the free ones. A `bias` makes tables of less."""
    links = links.asking(SAME_TABLE)
    links = links._replace(odds=links.odds + bias)
    is_likely = is_free & (prediction.odds[:, IN_TABLE] + bias > -1)
    if not is_likely.any():
        return []
    ones, others, _ = links.where(links.odds > -1).among(is_likely)
    groups = members(components(len(is_free), ones, others))
    is_free, extents = is_free.copy(), []
    for group in sorted((group for group in groups if len(group) > 1), key=len, reverse=True):
        for part in _parts(prediction, links, group[is_free[group]], is_free, is_likely):
            if len(part) > 1 and prediction.odds[part, IN_TABLE].mean() + bias > 0:
                extents.append(part)
                is_free[part] = False
    return extents


def _parts(
    prediction: Prediction, links: Links, group: Indices, is_free: Flags, is_likely: Flags
) -> Iterator[Indices]:
    """A table is a rectangle: take all that lies within the group's, and cut where links part."""
    group, graph = group[is_likely[group]], prediction.graph
    if len(group) < 2:
        return
    low, high = graph.boxes[:2, group].min(axis=1), graph.boxes[2:, group].max(axis=1)
    is_within = is_free & ((low <= graph.centres.T) & (high >= graph.centres.T)).all(axis=1)
    within, inner = np.flatnonzero(is_within), links.among(is_within)
    if (inner.odds < 0).any():
        step = 0.2 * median(graph.tokens.sizes[within])
        for places in graph.centres[::-1]:
            if len(cuts := best_cuts(places, within, inner, step)):
                sides = cuts.searchsorted(places)
                for side in range(len(cuts) + 1):
                    is_there = is_within & (sides == side)
                    there = np.flatnonzero(is_there)
                    yield from _parts(prediction, inner, there, is_there, is_likely)
                return
    yield within
