"""Group tokens so that the links which want to hold, hold."""

import numpy as np

from gridwright.layout.arrays import Floats, Indices
from gridwright.layout.model import Links

_MOST_PLACES = 600
_CUT_COST = 0.5  # in log odds: where no link speaks, there is no cut


def components(count: int, ones: Indices, others: Indices) -> Indices:
    """For each of so many tokens, the first of those that the pairs connect it with."""
    roots = np.arange(count)
    while (is_apart := roots[ones] != roots[others]).any():
        ones, others = ones[is_apart], others[is_apart]
        one, other = roots[ones], roots[others]
        roots[np.maximum(one, other)] = np.minimum(one, other)
        while ((grandparents := roots[roots]) != roots).any():
            roots = grandparents
    return roots


def members(groups: Indices) -> list[Indices]:
    """The places of each distinct number."""
    order = groups.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1) if len(order) else []


def best_cuts(places: Floats, tokens: Indices, links: Links, step: float) -> Floats:
    """Where to cut an axis so that the links within its stretches have the highest sum of odds.

    `places` are those of all tokens, and `tokens` those to part. No cut runs between places that
    are a small `step` apart.
    """
    ordered = np.sort(places[tokens])
    gaps = np.flatnonzero(np.diff(ordered) > step)
    candidates = (ordered[gaps] + ordered[gaps + 1]) / 2
    one, other = candidates.searchsorted(places[[links.ones, links.others]])
    first, last, count = np.minimum(one, other), np.maximum(one, other), len(candidates) + 1
    if not ((first < last) & (links.odds < 0)).any():
        return candidates[:0]
    if count > _MOST_PLACES:  # the search is quadratic, so halve it where least holds together
        held = np.cumsum(
            np.bincount(first, links.odds, count) - np.bincount(last, links.odds, count)
        )
        at = count // 4 + int(held[count // 4 : -count // 4].argmin())
        before, after = (
            best_cuts(places, tokens[side[tokens]], links.among(side), step)
            for side in (places < candidates[at], places > candidates[at])
        )
        return np.concatenate([before, candidates[at : at + (held[at] < 0)], after])
    sums = np.bincount(last * count + first, links.odds, count * count).reshape(count, count)
    within = sums[:, ::-1].cumsum(axis=1)[:, ::-1].cumsum(axis=0) - _CUT_COST  # by last and first
    best, starts = np.zeros(count + 1), []
    for end in range(count):
        totals = best[: end + 1] + within[end, : end + 1]
        starts.append(start := totals.argmax())
        best[end + 1] = totals[start]
    cuts = []
    while (count := starts[count - 1]) > 0:
        cuts.append(count - 1)
    return np.asarray(candidates[cuts[::-1]])
