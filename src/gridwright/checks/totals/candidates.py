"""Cheap searches that propose totals and their addends, for `search.py` to weigh."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from gridwright.checks.number_columns import Value
from gridwright.checks.totals.sums import Sum, SumLine

_MOST_MIXED = 5  # terms among which every choice of signs is tried
_MOST = 5  # candidates that are worth weighing
_ALL_BUT_FIRST = -1

# How many of the last items a sum takes, and a bit mask of those it subtracts (bit 0: the last).
_Pattern = tuple[int, int]
_HEAD = 600  # a long table that has subtotals shows one in its first rows
_DEEPEST = 8  # totals nest no deeper, so more or longer runs than that are coincidences
_MILLION = Decimal(10**6)
_LARGE = 40
_SIZABLE = 200
_SHORT = 60  # items; in a table this short, a match on one line is worth weighing


def matching_sums(
    lines: Sequence[SumLine], total: int, before: Sequence[int], *, signed: bool
) -> list[Sum]:
    """Sums of the last few items that come out right on some line; those on most lines first."""
    votes: dict[_Pattern, int] = {}
    for line in lines:
        terms = line.pick(before[::-1])
        for pattern, is_exact in _patterns(terms, line, total, signed):
            votes[pattern] = votes.get(pattern, 0) + 1 + is_exact
    ranked = sorted(votes, key=lambda pattern: (-votes[pattern], pattern[1] != 0))
    return [_sum(total, before, *pattern) for pattern in ranked[:_MOST]]


def _patterns(
    terms: list[Value], line: SumLine, total: int, signed: bool
) -> Iterator[tuple[_Pattern, bool]]:
    stated = line.values[total]
    for count, run in enumerate(accumulate(terms), 1):
        gap = abs(run - stated)
        if gap <= count and _is_near(gap, count, line, total):
            yield (count, 0), not gap
        gap = abs(2 * terms[count - 1] - run - stated)
        if gap <= count and signed and count > 1 and _is_near(gap, count, line, total):
            yield (count, _ALL_BUT_FIRST), not gap
    if signed and len(terms) > 2 and (abs(stated) > 20 or stated % 1):
        yield from ((pattern, True) for pattern in _mixed(terms[:_MOST_MIXED], stated))


def _is_near(gap: Value, count: int, line: SumLine, total: int) -> bool:
    """Whether rounding explains a gap. Small totals must match exactly."""
    is_slight = 4 * gap <= abs(line.values[total])
    return not gap or (is_slight and bool(2 * gap <= line.step(total) * (count + 1)))


def _mixed(terms: list[Value], stated: Value) -> Iterator[_Pattern]:
    """Exact sums with mixed signs. An index into `results` has a bit set for each minus."""
    results = [terms[0], -terms[0]]
    for count, term in enumerate(terms[1:], 2):
        if stated - term in results[1:-1]:
            yield count, results.index(stated - term, 1)
        if count < len(terms):
            results = [result + term for result in results] + [result - term for result in results]


def _sum(total: int, before: Sequence[int], count: int, signs: int) -> Sum:
    items = before[-count:]
    if not signs:
        return Sum(total, items)
    if signs == _ALL_BUT_FIRST:
        return Sum(total, items[:1], items[1:])
    minus = [item for n, item in enumerate(items, 1) if signs >> (count - n) & 1]
    return Sum(total, [item for item in items if item not in minus], minus)


def sums_without_a_run(line: SumLine, total: int, block: Sequence[int]) -> Iterator[Sum]:
    """Exact sums of a block in which one run is left out ("of which") or subtracted ("less")."""
    before = [0, *accumulate(line.pick(block))]
    surplus = before[-1] - line.values[total]
    starts = {2 * value: start for start, value in enumerate(before)}
    for end, value in enumerate(before):
        if 0 < (start := starts.get(2 * (value - surplus), 0)) < end:
            yield Sum(total, (*block[:start], *block[end:]))
        if (start := starts.get(2 * value - surplus, end)) < end and end - start < len(block):
            yield Sum(total, (*block[:start], *block[end:]), tuple(block[start:end]))


def likely_totals(lines: Sequence[SumLine], items: Sequence[int]) -> dict[int, int]:
    """The items that may be totals, each with how far back its sum would reach."""
    if len(items) > _HEAD and not likely_totals(lines, items[:_HEAD]):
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
    if 100 * len(agreed & sizable) > len(items):  # among many subtotals, one line will do
        agreed |= sizable
    likely = sorted((end - start, items[end]) for start, end in agreed)
    spent = accumulate(reach for reach, _ in likely)
    return {
        item: reach
        for (reach, item), so_far in zip(likely, spent, strict=True)
        if so_far <= _DEEPEST * len(items)
    }


def _runs(values: list[int]) -> list[tuple[int, int]]:
    """The runs, as (first, last), in which the last or the first figure is the sum of the rest."""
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
