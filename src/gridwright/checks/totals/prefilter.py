"""A quick look for figures that equal a run of their neighbours, before any sum is weighed."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate

from gridwright.checks.totals.sums import Line

_HEAD = 600  # a long table that has subtotals shows one in its first rows
_DEEPEST = 8  # totals nest no deeper, so more or longer runs than that are coincidences
_MILLION = Decimal(10**6)
_LARGE = 40
_SIZABLE = 200
_SHORT = 60  # up to here one line's word is worth a closer look


def screen(lines: Sequence[Line], items: Sequence[int]) -> dict[int, int]:
    """The items that may be totals, each with how far back its sum would reach."""
    if len(items) > _HEAD and not screen(lines, items[:_HEAD]):
        return {}
    runs: dict[tuple[int, int], int] = {}
    sizable = set()
    for line in lines:
        values = printed = line.pick(items)
        if not isinstance(sum(values), int):
            values = [int(value * _MILLION) for value in values]  # decimals are slow to hash
        for start, end in _runs(values):
            size = abs(values[end]) if len(items) <= _SHORT else abs(printed[end]) // len(items)
            is_large = size > _LARGE
            runs[start, end] = runs.get((start, end), 0) + 1 + is_large
            if abs(values[end]) > _SIZABLE:
                sizable.add((start, end))
    agreed = {run for run, votes in runs.items() if votes > 1}
    if 100 * len(agreed & sizable) > len(items):  # among many subtotals, one line's word will do
        agreed |= sizable
    likely = sorted((end - start, items[end]) for start, end in agreed)
    spent = accumulate(reach for reach, _ in likely)
    return {
        item: reach
        for (reach, item), so_far in zip(likely, spent, strict=True)
        if so_far <= _DEEPEST * len(items)
    }


def _runs(values: list[int]) -> list[tuple[int, int]]:
    """Where the last figure of a run is the sum of the others, or the first is."""
    sums = list(accumulate(values))
    place = {so_far: count for count, so_far in enumerate(sums, 1)}
    place.setdefault(0, 0)
    closed, opened = [], []
    for item, value in enumerate(values):
        if not -5 < value < 5:
            if (start := place.get(sums[item] - 2 * value, item)) < item - 1:
                closed.append((start, item))
            if (stop := place.get(sums[item] + value, 0)) > item + 2:
                opened.append((item, stop - 1))
    return closed + opened
