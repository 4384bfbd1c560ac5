"""A sum that a table may state, and how unlikely its figures are to agree with it by chance.

The same sum is tried on every line: on each column where rows add up, and on each row where
columns do. Evidence is in bits, so that of several lines can be added.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import gcd, log2, prod
from typing import NamedTuple, Protocol

from gridwright.checks.number_columns import Value

CONVINCING_BITS = 6  # bits by which one line shows that it adds up, or nearly does
_SCALE = 10**6  # makes whole numbers of printed figures
_MISS = -2.0  # bits for a line that does not add up; few, since it may hold averages
_FEW = 8  # the terms that tell how finely a sum is printed


class SumLine(Protocol):
    @property
    def values(self) -> Sequence[Value]: ...
    @property
    def is_rate(self) -> bool: ...
    def pick(self, items: Sequence[int], /) -> list[Value]: ...
    def surely_exceeds(self, items: Sequence[int], limit: Value, /) -> bool: ...
    def step(self, item: int, /) -> Value: ...


class Sum(NamedTuple):
    total: int
    plus: Sequence[int]
    minus: Sequence[int] = ()

    @property
    def addends(self) -> list[int]:
        return [*self.plus, *self.minus]

    @property
    def noun(self) -> str:
        return "difference" if self.minus else "sum"


@dataclass(slots=True)
class SumResult:
    """A sum on one line."""

    stated: Value
    terms: list[Value]  # signed, without zeros
    excess: Value  # the stated total less the sum of its terms
    holds: bool  # within the printed rounding
    bits: float  # evidence that the sum is intended: from a match, or from a near miss

    @property
    def is_trivial(self) -> bool:
        return len(self.terms) < 2

    @property
    def expected(self) -> Value:
        return self.stated - self.excess

    @property
    def is_product(self) -> bool:
        """Whether a "total" is that of a quantity and a price."""
        return not self.is_trivial and prod(self.terms[:3]) == self.stated

    @property
    def is_like_an_average(self) -> bool:
        return bool(self.terms) and min(self.terms) <= self.stated <= max(self.terms)


def is_about(line: SumLine, items: Sequence[int], stated: Value, slack: Value) -> bool:
    """Whether some items add up to a figure, give or take."""
    if line.surely_exceeds(items, stated + slack):
        return False
    return bool(abs(sum(line.pick(items)) - stated) <= slack)


def evaluate(line: SumLine, tried: Sum) -> SumResult:
    total, plus, minus = tried
    values = line.values
    stated, terms = values[total], [term for item in plus if (term := values[item])]
    if minus:
        terms += [-term for item in minus if (term := values[item])]
    excess = stated - sum(terms)
    miss = line, tried, terms, excess
    holds = not excess or _is_rounding(*miss) or _is_estimate(*miss)
    bits = 0.0
    if terms and stated:
        if len(terms) > 1 and stated not in terms and -stated not in terms:
            bits = _bits(stated, terms, excess, holds, bool(minus))
        elif len(plus) + len(minus) == 1:  # figures repeat for many reasons
            bits = _bits(stated, terms, excess, holds, False) / 2
        elif len(terms) > 1 and not holds:
            bits = min(2, _bits(stated, terms, excess, holds, bool(minus)))
    return SumResult(stated, terms, excess, holds, bits)


def _bits(stated: Value, terms: list[Value], excess: Value, holds: bool, subtracts: bool) -> float:
    place = 0 if holds else _slipped_place(stated, terms, excess)
    if not holds and not place:
        return 0
    figures = [stated, *terms]
    if type(excess) is int:
        grain: float = gcd(*figures)
    else:
        grain = (gcd(*[int(figure * _SCALE) for figure in figures[:_FEW]]) or 1) / _SCALE
    reach, gap = _reach(figures, subtracts) + grain, abs(float(excess))
    if holds:
        bits = log2(reach / (2 * gap + grain)) - 1
        return bits if bits > 0 else 0
    agreeing = log2(max(place / grain, 1)) + max(log2(reach / gap) - 1, 0)
    return max(min(agreeing, log2(reach / grain) - 2), 0.1)


def weight(lines: Sequence[SumLine], results: Sequence[SumResult]) -> float:
    """The evidence of all lines, in bits. Equal lines count once, and only the best near miss."""
    agreeing = {(each.stated, *each.terms[:2]): each.bits for each in results if each.holds}
    if len(agreeing) == len(results):
        return sum(agreeing.values())
    misses = [
        (result.bits, line.is_rate)
        for line, result in zip(lines, results, strict=True)
        if not result.holds and result.stated and (result.bits or not result.is_trivial)
    ]
    nearest, is_rate = max(misses, default=(0, True))
    against = sum(not is_rate for _, is_rate in misses) - (nearest > 0 and not is_rate)
    against += max(against - len(agreeing), 0) * 2  # most lines disagree
    return sum(agreeing.values()) + nearest * (nearest > 3 or not is_rate) + _MISS * against


def _is_rounding(line: SumLine, tried: Sum, terms: list[Value], excess: Value) -> bool:
    """Whether a total can be so far from its terms when each was rounded on its own."""
    if (halves := 2 * abs(excess)) > len(tried.plus) + len(tried.minus) + 1:
        return False
    filled = islice(filter(line.values.__getitem__, chain(tried.plus, tried.minus)), _FEW)
    own = line.step(tried.total) if line.values[tried.total] else 0
    step, count = min(map(line.step, filled), default=own), len(terms) + 1
    halves = max(halves - (own or step) + step, 0)  # as if the total were printed as its terms are
    # Errors cancel out: the root of their count is three and a half standard deviations.
    return bool(halves <= step * count and halves**2 <= (2 * step) ** 2 * count)


def _is_estimate(line: SumLine, tried: Sum, terms: list[Value], excess: Value) -> bool:
    """Whether a small miss is that of estimates, rounded to tens or more or weighted separately."""
    gap, size = abs(excess), abs(line.values[tried.total])
    if 200 * gap > size or line.step(tried.total) != 1:
        return False
    if gap <= 3 and 2000 * gap < size:
        return True
    own = 10 ** _noughts(round(size))
    steps = [min(10 ** _noughts(round(term)), own) for term in terms]
    are_round = 2 * sum(step > 1 for step in steps) >= len(steps)
    in_tens = 10 + 10 * sum(step > 1 for step in steps)
    slack = own + sum(steps) if are_round or 2000 * gap < size else in_tens
    return bool(own > 1 and 2 * gap <= slack)


def _noughts(number: int) -> int:
    digits = str(number)
    return len(digits) - len(digits.rstrip("0")) if number else 0


def _reach(figures: list[Value], subtracts: bool) -> float:
    """The range in which an unrelated figure would fall. It is narrow if one term dominates."""
    sizes = sorted(map(abs, figures))
    reach = min(sizes[-2], 8 * sizes[-3]) if len(sizes) > 2 else sizes[0]
    if subtracts:  # a + b - c is near a wherever the three are alike
        reach = min(reach, sizes[-1] - sizes[0])
    return float(reach)


def _slipped_place(stated: Value, terms: list[Value], excess: Value) -> float:
    """The place value of one misread digit, sign or decimal point that would explain a miss."""
    figures, whole = [-stated, *terms], abs(int(excess * _SCALE))
    place = 10 ** _noughts(whole)
    if whole < 10 * place and any(_is_one_digit_off(figure, excess, place) for figure in figures):
        return float(place / _SCALE)
    may_be_shifted = not excess.as_integer_ratio()[0] % 9  # as by casting out nines
    for figure in figures:
        if excess == -2 * figure or (may_be_shifted and _is_shifted(figure, figure + excess)):
            return float(abs(figure)) / len(terms)
    return 0


def _is_one_digit_off(figure: Value, excess: Value, place: int) -> bool:
    read, meant = int(figure * _SCALE), int((figure + excess) * _SCALE)
    if read * meant < 0 or 10 * min(abs(read), abs(meant)) < place:  # a lost digit leaves others
        return False
    return abs(read) // (10 * place) == abs(meant) // (10 * place)


def _is_shifted(figure: Value, right: Value) -> bool:
    small, large = (figure, right) if abs(figure) < abs(right) else (right, figure)
    return bool(small) and not large % small and large // small in (10, 100, 1000)
