"""How far merged cells reach. The model is asked about each column and row near them."""

from typing import NamedTuple

import numpy as np

from gridwright.layout.arrays import Flags, Floats, Indices
from gridwright.layout.model import Prediction
from gridwright.layout.model.network import SAME_COLUMN, SAME_ROW
from gridwright.layout.structure.constraints import CERTAIN, are_walled_off

_WITNESSES = 2  # tokens that speak for a column or row
_FARTHEST = 40  # columns or rows to either side


class Merge(NamedTuple):
    tokens: Indices
    first: Indices  # column and row
    last: Indices
    has_room: bool  # else it shares a position with other text
    margin: float  # in log odds, by which the closest decision about its reach was made


class _Reach(NamedTuple):
    """Along one axis: the odds that a cell covers each position from `start` on."""

    start: int
    odds: Floats
    seen: range  # the positions that its text stands in


def place_merges(
    prediction: Prediction,
    groups: list[Indices],
    is_own: Flags,
    is_merged: Flags,
    places: Indices,
    cuts: tuple[Floats, Floats],
) -> list[Merge]:
    """Each group of tokens takes the free positions that it is most likely to cover."""
    if not groups:
        return []
    is_taken = np.zeros((len(cuts[0]) + 1, len(cuts[1]) + 1), bool)
    is_taken[*places[:, is_own & ~is_merged.any(axis=0)]] = True
    across, down = (
        _reaches(prediction, groups, is_own, is_merged[axis], places[axis], cuts[axis], axis)
        for axis in (0, 1)
    )
    waiting = list(zip(groups, across, down, strict=True))
    waiting.sort(key=lambda each: -each[1].odds.max() - each[2].odds.max())  # the surest first
    is_wanted = np.zeros_like(is_taken, int)  # by the text of cells that are not placed yet
    for group, *_ in waiting:
        is_wanted[*places[:, group[0]]] += 1
    merges: list[Merge] = []
    for group, wide, tall in waiting:
        is_wanted[*places[:, group[0]]] -= 1
        merge = _placed(group, wide, tall, is_taken | (is_wanted > 0), places[:, group[0]])
        is_taken[merge.first[0] : merge.last[0] + 1, merge.first[1] : merge.last[1] + 1] = True
        merges.append(_beside(merge, merges) if not merge.has_room else merge)
    return merges


def _beside(crowded: Merge, merges: list[Merge]) -> Merge:
    """Text with no room joins the cell that covers its position."""
    for other in merges:
        if ((other.first <= crowded.first) & (crowded.first <= other.last)).all():
            return crowded._replace(first=other.first, last=other.last)
    return crowded


def _reaches(
    prediction: Prediction,
    groups: list[Indices],
    is_own: Flags,
    is_merged: Flags,
    places: Indices,
    cuts: Floats,
    axis: int,
) -> list[_Reach]:
    graph, plain = prediction.graph, np.flatnonzero(is_own & ~is_merged)
    reaches, asked = [], []
    for group in groups:
        token, place = group[0], int(places[group[0]])
        if not is_merged[token]:
            reaches.append(_Reach(place, np.array([1e3], np.float32), range(place, place + 1)))
            continue
        edges = graph.boxes[axis, group].min(), graph.boxes[axis + 2, group].max()
        low, high = cuts.searchsorted(edges).tolist()
        start, stop = max(low - _FARTHEST, 0), min(high + _FARTHEST, len(cuts)) + 1
        reaches.append(_Reach(start, np.zeros(stop - start, np.float32), range(low, high + 1)))
        near = plain[(start <= places[plain]) & (places[plain] < stop)]
        apart = np.abs(graph.centres[1 - axis, near] - graph.centres[1 - axis, token])
        near = near[np.lexsort((apart, places[near]))]
        witnesses = near[
            np.arange(len(near)) - places[near].searchsorted(places[near]) < _WITNESSES
        ]
        asked.append((reaches[-1], np.resize(group, len(witnesses)), witnesses))
    if asked:
        _, ones, others = zip(*asked, strict=True)
        pairs = np.concatenate(ones), np.concatenate(others)
        odds = prediction.ask(*pairs)[:, (SAME_COLUMN, SAME_ROW)[axis]]
        odds[are_walled_off(graph, *pairs, axis)] = -CERTAIN
        for (start, sums, _), _, witnesses in asked:
            own, odds = np.split(odds, [len(witnesses)])
            positions = places[witnesses] - start
            counts = np.maximum(np.bincount(positions, minlength=len(sums)), 1)
            sums += np.bincount(positions, own, len(sums)) / counts
    return reaches


def _placed(group: Indices, wide: _Reach, tall: _Reach, is_taken: Flags, place: Indices) -> Merge:
    cols = _best_run(wide, is_taken[:, place[1]])
    rows = cols and _best_run(tall, np.logical_or.reduce(is_taken[cols]))
    if not (cols and rows):
        return Merge(group, place.copy(), place.copy(), False, 0)
    first, last = np.array([[cols[0], rows[0]], [cols[-1], rows[-1]]])
    margin = min(_margin(wide, cols, is_taken[:, place[1]]), _margin(tall, rows, is_taken[cols[0]]))
    return Merge(group, first, last, True, margin)


def _best_run(reach: _Reach, is_taken: Flags) -> range | None:
    """The free positions side by side with the highest sum of odds. Its text is in one of them."""
    start, stop = reach.start, reach.start + len(reach.odds)
    odds = np.where(is_taken[start:stop], -1e6, reach.odds)
    sums = np.concatenate([[0], odds.cumsum(dtype=float)])
    runs = [
        range(int(sums[: n + 1].argmin()), n + 1 + int(sums[n + 1 :].argmax()))
        for n in range(reach.seen.start - start, reach.seen.stop - start)
        if not is_taken[start + n]
    ]
    best = max(runs, key=lambda run: sums[run.stop] - sums[run.start], default=None)
    return best and range(start + best.start, start + best.stop)


def _margin(reach: _Reach, run: range, is_taken: Flags) -> float:
    first, stop = run.start - reach.start, run.stop - reach.start
    outer = [n for n in (first - 1, stop) if 0 <= n < len(reach.odds)]
    inner = reach.odds[[first, stop - 1]].tolist() if len(run) > 1 else []
    free = [-reach.odds[n] for n in outer if not is_taken[reach.start + n]]
    return float(min(inner + free, default=1e3))
