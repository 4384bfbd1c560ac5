"""Find which rows, or columns, are sums of others.

Items are read in order onto a stack. A total takes its addends off the top and stands in their
place, so nested subtotals need no search. A sum is accepted when its figures agree by more bits
than its choice cost, with labels and layout counted in its favour.

An item is a row and a line is a column when rows add up, and the reverse when columns do. A claim
is a label that calls its item a total.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from math import log2
from typing import NamedTuple

from gridwright.checks.totals.candidates import likely_totals, matching_sums, sums_without_a_run
from gridwright.checks.totals.sums import Sum, SumLine, SumResult, evaluate, is_about, weight
from gridwright.text.totals import Claim

_REACH = 40  # how far back an item looks for addends, unless the layout points further
_PROBES = 3  # lines on which sums are looked for; one wrong figure spoils only one of them
_SHORT = 150  # items; a longer table is a list, not a statement with results among its rows
_NEAR_TOTAL = 4  # items after a total that may be a further step from it
_MARGIN = 7.0  # bits of evidence to spare, so that few tables in a thousand get a total by chance
_CREDIT = {"bare": 11.0, "sub": 11.0, "named": 8.0}
_HINT_CREDIT = 3.0
_LEAST = 0.5  # bits that any sum needs
_NO_LINE_HOLDS = 1.5  # the further cost of a sum that has no label and holds on no line


class Hints(NamedTuple):
    """What labels and layout say of the items: the rows of a table, or its columns."""

    items: Sequence[int]  # in the order in which they are read
    claims: Mapping[int, Claim]
    breaks: Sequence[int] = ()  # sorted; where sections start
    is_result: Callable[[int], bool] = lambda item: False  # "Net income", or no label
    heads: Callable[[int, int], bool] = lambda first, last: False  # `first` is the parent
    is_spelled_out: Callable[[Sum], bool] = lambda tried: False  # by the labels of its items
    claimed_only: bool = False


class WeighedSum(NamedTuple):
    sum: Sum
    results: list[SumResult]  # for each line
    surplus: float  # bits beyond those needed; negative where only the label says that it is one

    @property
    def is_proven(self) -> bool:
        return self.surplus >= 0

    @property
    def is_clean(self) -> bool:
        return all(result.holds for result in self.results)


def find_sums(lines: Sequence[SumLine], hints: Hints) -> list[WeighedSum]:
    """The sums, with totals after their addends or, where that suits the labels better, before."""
    if len(hints.items) < 2:
        return []
    forward = _SumSearch(lines, hints).run()
    proven = _proven_claims(forward, hints.claims)
    if proven == len(hints.claims) or hints.items[-1] in hints.claims:
        return forward
    turned = Hints(hints.items[::-1], hints.claims, hints.breaks, claimed_only=True)
    backward = _SumSearch(lines, turned).run()
    leads = hints.claims.get(hints.items[0]) == "bare" and not proven
    return backward if _proven_claims(backward, hints.claims) + leads > proven else forward


def weigh(lines: Sequence[SumLine], tried: Sum, needed: float) -> WeighedSum:
    results = [evaluate(line, tried) for line in lines]
    return WeighedSum(tried, results, weight(lines, results) - max(needed, _LEAST))


def _proven_claims(found: list[WeighedSum], claims: Container[int]) -> int:
    return sum(each.is_proven and each.sum.total in claims for each in found)


class _SumSearch:
    def __init__(self, lines: Sequence[SumLine], hints: Hints) -> None:
        self.lines, self.hints = lines, hints
        self.forward = hints.items[0] < hints.items[-1]
        self.stack: list[int] = []
        self.block = 0  # where on the stack the items since the last total begin
        self.depths: dict[int, int] = {}  # of each total: 1 for a sum of plain items
        self.found: list[WeighedSum] = []
        self.weighed: dict[Sum, WeighedSum] = {}  # for one item; several searches propose a sum
        self.is_statement = bool(hints.claims or hints.breaks)
        self.ranked = sorted(lines, key=self._search_order) if len(lines) > _PROBES else lines

    def _search_order(self, line: SumLine) -> tuple[bool, float]:
        """Lines with large amounts first: they add up most often, and least often by chance."""
        items = self.hints.items
        first, last = line.pick((items[0], items[-1]))
        return line.is_rate, -abs(last or first)

    def run(self) -> list[WeighedSum]:
        items, claims = self.hints.items, self.hints.claims
        suspects: dict[int, int] = {}
        if not self.hints.claimed_only:
            suspects = likely_totals(self.ranked[:_PROBES], items)
            if self.is_statement or self._may_be_closed():
                suspects[items[-1]] = len(items)
        if not suspects and not claims:
            return []
        is_short = len(items) <= _SHORT and not self.hints.claimed_only
        for item in items:
            if self.stack and (
                item in suspects or item in claims or self._may_follow(item, is_short)
            ):
                self._read(item, suspects.get(item, 0))
            else:
                self.stack.append(item)
        return self.found

    def _may_follow(self, item: int, is_short: bool) -> bool:
        """Whether to try an item that `likely_totals` misses: a sum of totals, or a difference."""
        if self.found and len(self.stack) - self.block <= _NEAR_TOTAL * is_short:
            return True
        return is_short and self.is_statement and self.hints.is_result(item)

    def _may_be_closed(self) -> bool:
        """Whether the last item may be a total though no sum matches it exactly."""
        others, last = self.hints.items[:-1], self.hints.items[-1]
        probes = [(line, end) for line in self.ranked[:_PROBES] if (end := line.pick((last,))[0])]
        if sum(not line.is_rate for line, _ in probes) < 2 or self.hints.is_result(last):
            return True
        return any(is_about(line, others, end, len(others)) for line, end in probes)

    def _read(self, item: int, reach: int) -> None:
        self.weighed.clear()
        best = self._best(item, reach)
        if best is None:
            self.stack.append(item)
            if item in self.hints.claims:
                self.block = len(self.stack)
            return
        tried = best.sum
        if tried.minus and self._is_last_addend(item):
            self.stack.append(item)
        elif tried.minus and len(tried.plus) == 1 and self._heads(tried.plus[0], item):
            whole = tried.plus[0]
            self._take(weigh(self.lines, Sum(whole, (*tried.minus, item)), 0), whole)
        else:
            self._take(best, (min if self.forward else max)(tried.addends))

    def _is_last_addend(self, item: int) -> bool:
        """Whether an item that looks like a difference is just an addend of the next total."""
        items, claims = self.hints.items, self.hints.claims
        following = items[min(bisect_left(items, item) + 1, len(items) - 1)]
        if item in claims or not (following in claims or self._is_closing(following, item)):
            return False
        before = [*self.stack[-_REACH:], item]
        return any(
            len(tried.plus) > 1 and evaluate(line, tried).bits > 3
            for line in self.ranked[:_PROBES]
            for tried in matching_sums([line], following, before, signed=False)
        )

    def _is_closing(self, following: int, item: int) -> bool:
        return self.hints.is_result(following) and not self.hints.is_result(item)

    def _heads(self, first: int, last: int) -> bool:
        return first not in self.depths and self.hints.heads(first, last)

    def _take(self, found: WeighedSum, first: int) -> None:
        while self.stack.pop() != first:
            pass
        total = found.sum.total
        self.depths[total] = 1 + max([self.depths.get(item, 0) for item in found.sum.addends])
        self.stack.append(total)
        self.block = len(self.stack)
        self.found.append(found)
        self.is_statement = True

    def _best(self, item: int, reach: int) -> WeighedSum | None:
        probes = [line for line in self.ranked if line.values[item]][:_PROBES]
        claim = self.hints.claims.get(item)
        if not probes or (self.hints.claimed_only and not claim):
            return None
        starts = self._starts(item) if claim else []
        if (claim or reach) and (settled := self._plain_sum(item, starts, reach)):
            return settled
        size = len(self.stack)
        before = self.stack[-max(_REACH, reach, size - min(starts, default=size)) :]
        witnesses = probes if claim or reach else probes[:2]
        best = self._strongest(matching_sums(witnesses, item, before, signed=self.forward))
        if best and self._is_beyond_doubt(best):
            return best
        if best is None or not best.is_proven or (claim and not best.is_clean):
            rival = self._strongest(self._by_layout(item, probes, starts))
            if rival and not claim and not any(each.holds and each.bits for each in rival.results):
                rival = rival._replace(surplus=rival.surplus - _NO_LINE_HOLDS)
            best = max(filter(None, (best, rival)), key=_rank, default=None)
        if best and not claim and self._is_far_fetched(best):
            return None
        return best if best and best.is_proven else self._unproven(item, starts)

    def _is_far_fetched(self, found: WeighedSum) -> bool:
        """Of a sum with no label. Lines that rise and fall together are near a sum together."""
        pairs = zip(self.lines, found.results, strict=True)
        sums = [result for line, result in pairs if not (line.is_rate or result.is_trivial)]
        exact, missed = sum(not each.excess for each in sums), sum(not each.holds for each in sums)
        is_odd = bool(found.sum.minus) or found.surplus < _HINT_CREDIT
        return is_odd and missed > self.hints.is_result(found.sum.total) and 2 * exact < len(sums)

    def _plain_sum(self, item: int, starts: list[int], reach: int) -> WeighedSum | None:
        """The usual case, without a search: the sum of all items since the last total."""
        start = starts[0] if starts else len(self.stack) - reach
        if not 0 <= start < len(self.stack) - 1:
            return None
        line, block = self.ranked[0], self.stack[start:]
        if sum(line.pick(block)) != line.values[item]:
            return None
        found = self._weigh(Sum(item, block))
        return found if self._is_beyond_doubt(found) else None

    def _is_beyond_doubt(self, found: WeighedSum) -> bool:
        pairs = zip(self.lines, found.results, strict=True)
        return found.surplus > _MARGIN and all(
            line.is_rate or not each.excess for line, each in pairs
        )

    def _strongest(self, candidates: Iterable[Sum]) -> WeighedSum | None:
        weighed = []
        for tried in candidates:
            if len(tried.plus) + len(tried.minus) > 1 or self._may_repeat(tried):
                weighed.append(found := self._weigh(tried))
                if self._is_beyond_doubt(found):
                    return found
        return max(weighed, key=_rank) if weighed else None

    def _weigh(self, tried: Sum) -> WeighedSum:
        """Weigh a sum. If the labels describe it, an exact match on one line is enough."""
        tried = Sum(tried.total, tuple(tried.plus), tuple(tried.minus))
        if tried not in self.weighed:
            found = weigh(self.lines, tried, self._needed(tried))
            is_described = not found.is_proven and self.hints.is_spelled_out(tried)
            if is_described and any(each.bits and not each.excess for each in found.results):
                found = weigh(self.lines, tried, 0)
            self.weighed[tried] = found
        return self.weighed[tried]

    def _may_repeat(self, tried: Sum) -> bool:
        """Whether a total may have a single addend, as a labelled one in a group of one row may."""
        claim = self.hints.claims.get(tried.total)
        is_grouped = bool(self.hints.breaks) or (claim != "named" and len(self.hints.claims) > 1)
        return is_grouped and bool(claim) and bool(tried.plus)

    def _needed(self, tried: Sum) -> float:
        hints, total = self.hints, tried.total
        count = len(tried.plus) + len(tried.minus)
        cost = (
            _MARGIN
            + log2(len(hints.items) / (1 + len(self.found) // 4))
            - _HINT_CREDIT * self.is_statement
        )
        if tried.minus:
            cost += 1 if len(tried.plus) == 1 else min(count, 6)
        elif count == len(self.stack):
            cost -= _HINT_CREDIT if total == hints.items[-1] and count > 2 else 1
        elif tried.plus[0] != self.stack[-count]:
            cost += 2 * log2(count)  # some were left out
        if claim := hints.claims.get(total):
            return max(cost - _CREDIT[claim], self._least_needed(tried, claim))
        return cost - _HINT_CREDIT * hints.is_result(total)

    def _least_needed(self, tried: Sum, claim: Claim) -> int:
        """The fewest bits that a labelled total needs: more unless it adds the items just above."""
        count, values = len(tried.plus), self.ranked[0].values
        least = 4 if claim == "named" else 0
        if tried.minus or tried.plus[0] != self.stack[-count]:
            return least + 3
        is_partial = count < len(self.stack) and not (self.found or self.hints.breaks)
        omits_more = is_partial and values[self.stack[-count - 1]] > values[tried.total]
        return max(least, 2 * omits_more)

    def _starts(self, item: int) -> list[int]:
        """Where on the stack the layout would have a total's addends begin, likeliest first."""
        stack, size = self.stack, len(self.stack)
        if self.block == size and (depth := self.depths.get(stack[-1])):
            start = size - 1
            while start and self.depths.get(stack[start - 1]) == depth:
                start -= 1
            starts = [start]
        else:
            starts = [min(self.block, size - 1), max(self.block - 1, 0)]
        breaks = self.hints.breaks
        if self.forward and (above := bisect_right(breaks, item)):
            for section in breaks[max(above - 3, 0) : above]:
                starts.append(max(bisect_left(stack, section), min(starts[0], size - _REACH)))
        if size <= _REACH or item == self.hints.items[-1]:
            starts.append(0)
        return [start for start in dict.fromkeys(starts) if start < size]

    def _by_layout(self, item: int, probes: list[SumLine], starts: list[int]) -> Iterator[Sum]:
        """The sums that the layout suggests. A wrong figure hides these from `matching_sums`."""
        stack = self.stack
        if not starts and sum(not p.is_rate and p.values[stack[-1]] != 0 for p in probes) > 1:
            return  # one of them would have agreed
        if starts or self.hints.is_result(item):
            for start in starts or self._starts(item):
                yield Sum(item, stack[start:])
                for line in probes[:2]:
                    yield from islice(sums_without_a_run(line, item, stack[start:]), 2)
            if len(stack) > 1 and self.forward:
                yield Sum(item, stack[-2:-1], stack[-1:])
        elif item == self.hints.items[-1] and len(stack) <= _SHORT:
            yield Sum(item, stack[:])

    def _unproven(self, item: int, starts: list[int]) -> WeighedSum | None:
        """The nearest sum for a labelled total that nothing adds up to, so that its block ends."""
        claim, breaks = self.hints.claims.get(item), self.hints.breaks
        if not claim or bisect_right(breaks, item) != bisect_right(breaks, self.stack[-1]):
            return None
        blocks = (Sum(item, self.stack[start:]) for start in starts if start < len(self.stack) - 1)
        nearest = min(map(self._weigh, blocks), key=_distance, default=None)
        if nearest and claim == "named" and not self._closes_list(nearest):
            return None
        return nearest and nearest._replace(surplus=-1)

    def _closes_list(self, found: WeighedSum) -> bool:
        """Whether the only labelled total comes last, and is near the sum of the items above."""
        pairs = zip(self.lines, found.results, strict=True)
        amounts = [each for line, each in pairs if each.stated and not line.is_rate]
        return (
            len(self.hints.claims) == 1
            and found.sum.total == self.hints.items[-1]
            and all(map(_comes_near, amounts))
        )


def _comes_near(result: SumResult) -> bool:
    """Whether a total is near its sum or one misread digit off, and no shorter sum fits it."""
    excess, size = result.excess, abs(result.stated)
    if result.bits and 2 * excess < size:
        return result.holds or result.stated not in accumulate(reversed(result.terms))
    return bool(3 * abs(excess) <= size) and not result.is_like_an_average


def _rank(found: WeighedSum) -> tuple[bool, bool, float]:
    """Proven sums first, then those that hold on every line, then by their evidence."""
    return found.is_proven, found.is_proven and found.is_clean, found.surplus


def _distance(found: WeighedSum) -> float:
    return sum(abs(float(each.excess / each.stated)) for each in found.results if each.stated)
