"""The sums that a figure could be, given the figures before it that no total has taken yet."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from gridwright.checks.figures import Value
from gridwright.checks.totals.sums import Line, Sum

_MOST_MIXED = 5  # terms among which every choice of signs is tried
_MOST = 5  # candidates that are worth weighing
_ALL_BUT_FIRST = -1

# How many of the last items a sum takes, and a bit for each that it subtracts, from the last back.
_Pattern = tuple[int, int]


def agreeing(
    lines: Sequence[Line], total: int, before: Sequence[int], *, signed: bool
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
    terms: list[Value], line: Line, total: int, signed: bool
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


def _is_near(gap: Value, count: int, line: Line, total: int) -> bool:
    """Small counts are near anything, so for them only an exact sum says something."""
    is_slight = 4 * gap <= abs(line.values[total])
    return not gap or (is_slight and bool(2 * gap <= line.step(total) * (count + 1)))


def _mixed(terms: list[Value], stated: Value) -> Iterator[_Pattern]:
    """Exact sums that start with a plus. A result's index has a bit set for each minus."""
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


def but_for_a_run(line: Line, total: int, block: Sequence[int]) -> Iterator[Sum]:
    """Exact sums of a block in which one run is left out ("of which") or subtracted ("less")."""
    before = [0, *accumulate(line.pick(block))]
    surplus = before[-1] - line.values[total]
    starts = {2 * value: start for start, value in enumerate(before)}
    for end, value in enumerate(before):
        if 0 < (start := starts.get(2 * (value - surplus), 0)) < end:
            yield Sum(total, (*block[:start], *block[end:]))
        if (start := starts.get(2 * value - surplus, end)) < end and end - start < len(block):
            yield Sum(total, (*block[:start], *block[end:]), tuple(block[start:end]))
