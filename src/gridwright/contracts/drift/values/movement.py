"""How well a column's numbers follow a guess: its own last ones, or what a fault would make.

Movement has a level that all rows share, such as a good day for the market, and each row's scatter
around that. Both are in powers of ten: a level of 3 is a factor of 1,000. The level is a single
piece of evidence however many rows there are, while each further row adds to that of the scatter.
"""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from math import asinh, dist, isclose, log10, pow, sqrt
from statistics import median
from typing import Any, NamedTuple

_SAMPLE_ROWS = 40
_LARGEST = 1e100  # sums and products of floats stay finite below it
_UNRELATED = 1.0  # the scatter of a row that changed its sign, or to or from nothing
UNKNOWN_SCATTER = 0.3  # what a single row is taken to have
_GENERAL_RISE = log10(1.22)  # one exact factor below this is no conversion
_UNEVEN_RISE = log10(1.5)
_LARGEST_SWING = 1.5
_ARE_NEAR = partial(isclose, rel_tol=0.07)
_HALF_A_STEP = 0.22  # turns a step, as a share of a value, into a power of ten


class NumberSample:
    """A sample of a column's numbers, with 0 where there is none."""

    def __init__(self, values: list[float], step: float) -> None:
        self.values = values
        self.step = step  # the last place that is printed, such as 0.01
        self._sizes = tuple(map(asinh, values))

    @classmethod
    def of(cls, values: Sequence[Any]) -> "NumberSample":
        sample = values[:: len(values) // _SAMPLE_ROWS + 1]
        return cls(list(map(as_float, sample)), step_of(sample))

    @classmethod
    def ranked(cls, values: Sequence[Any], count: int) -> "NumberSample":
        """A sample of `count` evenly spaced quantiles, from the least to the greatest."""
        ordered, count = sorted(filter(None, values)) or [None], min(count, _SAMPLE_ROWS - 1)
        return cls.of([ordered[len(ordered) * (2 * n + 1) // (2 * count)] for n in range(count)])

    def is_near(self, other: "NumberSample") -> bool:
        """Whether each value is so near that no other guess could do much better."""
        return all(map(_ARE_NEAR, self.values, other.values))

    def distance(self, other: "NumberSample") -> float:
        """A quick measure, to tell which guesses are worth fitting."""
        return dist(self._sizes, other._sizes)


def as_float(number: Any) -> float:
    """0 where there is none, and within bounds that keep all arithmetic finite."""
    if number and 1 / _LARGEST < abs(number) < _LARGEST:
        return float(number)
    return _LARGEST if number and abs(number) > 1 else 0.0


def step_of(values: Sequence[Any]) -> float:
    """The last place that a column prints."""
    total = sum(filter(None, values[:_SAMPLE_ROWS]))  # it has as many places as any of them
    exponent = int(total.as_tuple().exponent) if isinstance(total, Decimal) else 0
    return 10.0 ** max(min(exponent, 0), -100)


class Fit(NamedTuple):
    level: float  # the median of the rows' moves
    scatter: float  # never less than the printed rounding
    rounding: float  # how much of the level the printed rounding may explain
    extra_rows: int  # rows, beyond the one that gives the level

    @property
    def noise(self) -> float:
        """The standard error of the level."""
        return self.scatter / sqrt(self.extra_rows + 1)

    def evidence_of_factor(self, usual_swing: float) -> float:
        """The evidence that ordinary movement does not reach this level.

        It grows with the level, and with how well the rows keep in step.
        """
        size, rows = abs(self.level) - min(2 * usual_swing, _LARGEST_SWING), min(self.extra_rows, 6)
        is_exact = self.scatter < self.rounding < size / (3 if size > _UNEVEN_RISE else 12)
        if size < (_GENERAL_RISE if is_exact else _UNEVEN_RISE):
            return 0
        scatter = pow(self.scatter**rows * UNKNOWN_SCATTER, 1 / (rows + 1))
        reach = 2 * scatter + min(120 * scatter**2, 0.5)  # rows that scatter also swing together
        in_step = (rows + 1) * log10(size / reach)
        if is_exact:
            in_step = max(in_step, rows * log10(size / self.scatter))
        beyond_doubt = size - self.rounding - scatter / sqrt(rows + 1)
        return max(0, in_step) + 1.5 * max(0, beyond_doubt)


def fit(guess: NumberSample, new: NumberSample) -> Fit:
    moves, roundings, unrelated = [], [], 0
    for then, now in set(zip(guess.values, new.values, strict=True)):  # equal rows count once
        if then * now > 0:
            moves.append(log10(now / then))
            roundings.append(_HALF_A_STEP * (guess.step / abs(then) + new.step / abs(now)))
        elif then or now:
            unrelated += 1
    if not moves:
        return Fit(_UNRELATED if unrelated else 0, _UNRELATED, _UNRELATED, 0)
    level = median(moves)
    misses = [max(abs(move - level), own / 2) for move, own in zip(moves, roundings, strict=True)]
    misses = sorted(misses) + [_UNRELATED] * unrelated
    kept = misses[: len(misses) - len(misses) // 5]  # the worst fifth are left out as outliers
    extra_rows = min(len(kept), len(moves)) - 1
    return Fit(level, sum(kept) / max(len(kept) - 1, 1), median(roundings), extra_rows)


def evidence_of_scatter(other: Fit, own: Fit, new: NumberSample) -> float:
    """The evidence that the rows follow another guess more closely than their old numbers."""
    # Numbers that are new each time are best guessed by their own middle.
    spread = fit(NumberSample([median(new.values)] * len(new.values), 0), new).scatter
    closer = log10(min(own.scatter, spread) / min(other.scatter, spread))
    closer -= max(-0.1, min(closer, 0.1))  # many rows must not add a tiny lead up to a large one
    return other.extra_rows * closer


def evidence_of_level(other: Fit, own: Fit, swing: float) -> float:
    """The evidence that the column's level is nearer to another guess than to its old one."""
    own_gap, gap = (abs(each.level) + each.noise + swing / 2 for each in (own, other))
    return log10(own_gap / gap) + own.evidence_of_factor(swing) - other.evidence_of_factor(swing)


def digits(values: Sequence[Any]) -> int:
    """How many digits would have to agree by chance, not counting each number's first."""
    own = (str(value).lstrip("-").replace(".", "").strip("0") for value in values if value)
    return sum(len(each) - 1 for each in own)
