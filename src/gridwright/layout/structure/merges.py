"""How far merged cells reach. The model weighs each run of columns or rows that one may cover."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gridwright.layout.arrays import Flags, Floats, Indices
from gridwright.layout.model import Prediction
from gridwright.layout.model.runs import Lattice, find_runs
from gridwright.layout.structure.constraints import CERTAIN, are_walled_off

_SURE = 1e3  # log odds


class Merge(NamedTuple):
    tokens: Indices
    first: Indices  # column and row
    last: Indices
    has_room: bool  # else it shares a position with other text
    margin: float  # in log odds, over the next best reach


class _Choices(NamedTuple):
    """The runs that a cell may cover along one axis, the likeliest first."""

    firsts: Indices
    lasts: Indices
    odds: Floats

    def free_in(self, is_taken: Flags) -> "_Choices":
        before = np.concatenate([[0], is_taken.cumsum()])
        is_free = before[self.firsts] == before[self.lasts + 1]
        return _Choices(self.firsts[is_free], self.lasts[is_free], self.odds[is_free])

    @property
    def margin(self) -> float:
        return float(self.odds[0] - self.odds[1]) if len(self.odds) > 1 else _SURE


def place_merges(
    prediction: Prediction, table: Lattice, groups: list[Indices], is_asked: Flags, is_likely: Flags
) -> list[Merge]:
    """Each group of tokens takes the free positions that it is most likely to cover.

    One that is not likely to be merged, and takes a single position, stays as the cuts have it.
    """
    if not groups:
        return []
    places, plain = table.places, table.tokens[~is_asked[:, table.tokens].any(axis=0)]
    holding = [group[:1] if is_likely[group[0]] else group for group in groups]
    holders = np.zeros([len(cuts) + 1 for cuts in table.cuts], int)
    np.add.at(holders, tuple(places[:, np.concatenate([plain, *holding])]), 1)
    across, down = (_choices(prediction, table, groups, is_asked[axis], axis) for axis in (0, 1))
    waiting = list(zip(groups, holding, across, down, strict=True))
    waiting.sort(key=lambda each: -min(each[2].margin, each[3].margin))  # the surest first
    merges: list[Merge] = []
    for group, held, wide, tall in waiting:
        np.add.at(holders, tuple(places[:, held]), -1)
        merge = _placed(group, wide, tall, holders, places[:, group[0]])
        if not is_likely[group[0]] and (merge.first == merge.last).all():
            np.add.at(holders, tuple(places[:, held]), 1)
            continue
        holders[merge.first[0] : merge.last[0] + 1, merge.first[1] : merge.last[1] + 1] += 1
        merges.append(merge if merge.has_room else _beside(merge, merges))
    return merges


def _beside(crowded: Merge, merges: list[Merge]) -> Merge:
    """Text with no room joins the cell that covers its position."""
    for other in merges:
        if ((other.first <= crowded.first) & (crowded.first <= other.last)).all():
            return crowded._replace(first=other.first, last=other.last)
    return crowded


def _choices(
    prediction: Prediction, table: Lattice, groups: list[Indices], is_asked: Flags, axis: int
) -> list[_Choices]:
    places = table.places[axis, [group[0] for group in groups]][:, None]
    choices = [_Choices(place, place, np.zeros(1, np.float32)) for place in places]
    if not (asked := [n for n, group in enumerate(groups) if is_asked[group[0]]]):
        return choices
    runs = find_runs(prediction.graph, table, [groups[n] for n in asked], axis)
    heads, inside, _ = runs.witnesses.T
    is_walled_off = (inside >= 0) & are_walled_off(prediction.graph, heads, inside, axis)
    odds = prediction.weigh(runs) - 2 * CERTAIN * is_walled_off[runs.ends].sum(axis=1, dtype="f4")
    order = np.lexsort((-odds, runs.cells))
    bounds = pairwise(runs.cells.searchsorted(range(len(asked) + 1)).tolist())
    for n, own in zip(asked, (order[start:stop] for start, stop in bounds), strict=True):
        choices[n] = _Choices(runs.firsts[own], runs.lasts[own], odds[own])
    return choices


def _placed(
    group: Indices, wide: _Choices, tall: _Choices, holders: Indices, place: Indices
) -> Merge:
    wide = wide.free_in(holders[:, place[1]] > 0)
    if len(wide.odds):
        tall = tall.free_in(holders[wide.firsts[0] : wide.lasts[0] + 1].sum(axis=0) > 0)
    if not (len(wide.odds) and len(tall.odds)):
        return Merge(group, place.copy(), place.copy(), False, 0)
    first, last = np.array([[wide.firsts[0], tall.firsts[0]], [wide.lasts[0], tall.lasts[0]]])
    return Merge(group, first, last, True, min(wide.margin, tall.margin))
