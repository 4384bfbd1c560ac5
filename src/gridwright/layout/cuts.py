"""Choose boundaries between columns, from the gaps that want one and the text that wants none."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

Stretch = tuple[float, float, float]  # from, to, weight
_Weights = dict[tuple[int, int], float]  # of the stretches over each range of openings


class Cut(NamedTuple):
    at: float
    served: float  # the weight of the gaps that wanted it
    crossed: float  # the weight of the text that it runs through


def choose_cuts(gaps: list[Stretch], solids: list[Stretch]) -> tuple[list[Cut], list[Cut]]:
    """The cuts in order, and the one that just failed, if any.

    The place where most is gained is taken first, its gaps are served, and so on while anything
    is gained.
    """
    if not gaps:
        return [], []
    places, widths = zip(*_openings(gaps, solids), strict=True)
    crossed, widest = _depths(_over(places, solids), len(places)), max(widths)
    costs = [  # of equals, the widest opening wins
        depth - 1e-3 * widths[index] / widest for index, depth in enumerate(crossed)
    ]
    waiting = _over(places, gaps)
    cuts: list[Cut] = []
    while waiting:
        served = _depths(waiting, len(places))
        gains = [depth - costs[n] if depth > 1e-6 else -1e9 for n, depth in enumerate(served)]
        best = gains.index(max(gains))
        cut = Cut(places[best], served[best], crossed[best])
        if cut.served - cut.crossed < 0.01:
            return sorted(cuts), [cut]
        cuts.append(cut)
        waiting = {
            span: weight for span, weight in waiting.items() if not span[0] <= best < span[1]
        }
    return sorted(cuts), []


def _openings(gaps: list[Stretch], solids: list[Stretch]) -> list[tuple[float, float]]:
    """The middle and width of each place from which a step to either side would be a loss."""
    gains = sorted([gap[0] for gap in gaps] + [solid[1] for solid in solids])
    losses = sorted([gap[1] for gap in gaps] + [solid[0] for solid in solids])
    openings, index = [], 0
    while index < len(gains) and gains[index] < losses[-1]:
        high = losses[bisect_right(losses, gains[index])]
        index = bisect_left(gains, high)
        width = high - gains[index - 1]
        openings.append((gains[index - 1] + width / 2, width))
    return openings


def _over(places: tuple[float, ...], stretches: list[Stretch]) -> _Weights:
    weights: _Weights = defaultdict(float)
    for low, high, weight in stretches:
        first, stop = bisect_left(places, low), bisect_right(places, high)
        if first < stop:
            weights[first, stop] += weight
    return weights


def _depths(weights: _Weights, count: int) -> list[float]:
    """The total weight that lies over each opening."""
    steps = [0.0] * (count + 1)
    for (first, stop), weight in weights.items():
        steps[first] += weight
        steps[stop] -= weight
    return list(accumulate(steps[:-1]))
