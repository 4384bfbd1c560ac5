"""How well a column's numbers follow a guess: its own last ones, or what a fault would make.

Ordinary movement has a level that all rows share, such as a good day for the market, and each
row's scatter around that. Both are powers of ten. The level is one witness however many rows there
are, while the scatter has one in each further row.
"""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from math import asinh, dist, isclose, log10, pow, sqrt
from statistics import median
from typing import Any, NamedTuple

_SAMPLE = 40  # rows
_LARGEST = 1e100  # sums and products of floats stay finite below it
_STRAY = 1.0  # the scatter of a row that changed its sign, or to or from nothing
_UNKNOWN_SCATTER = 0.3  # what a single row is taken to have
_GENERAL_RISE = log10(1.22)  # one exact factor below this is no conversion
_UNEVEN_RISE = log10(1.5)
_WILDEST_HABIT = 1.5
_ARE_NEAR = partial(isclose, rel_tol=0.07)
_HALF_A_STEP = 0.22  # turns a step, as a share of a value, into a power of ten


class Figures:
    """A sample of a column's numbers, with 0 where there is none."""

    def __init__(self, values: list[float], step: float) -> None:
        self.values, self.step = values, step
        self._sizes = tuple(map(asinh, values))

    @classmethod
    def of(cls, values: Sequence[Any]) -> "Figures":
        sample = values[:: len(values) // _SAMPLE + 1]
        return cls(list(map(as_float, sample)), step_of(sample))

    @classmethod
    def ranked(cls, values: Sequence[Any], count: int) -> "Figures":
        """So many values, from the least to the greatest."""
        ordered, count = sorted(filter(None, values)) or [None], min(count, _SAMPLE - 1)
        return cls.of([ordered[len(ordered) * (2 * n + 1) // (2 * count)] for n in range(count)])

    def is_near(self, other: "Figures") -> bool:
        """Whether each value is so near that no other guess could do much better."""
        return all(map(_ARE_NEAR, self.values, other.values))

    def distance(self, other: "Figures") -> float:
        """A quick measure, to tell which guesses are worth fitting."""
        return dist(self._sizes, other._sizes)


def as_float(number: Any) -> float:
    """0 where there is none, and within bounds that keep all arithmetic finite."""
    if number and 1 / _LARGEST < abs(number) < _LARGEST:
        return float(number)
    return _LARGEST if number and abs(number) > 1 else 0.0


def step_of(values: Sequence[Any]) -> float:
    """The last place that a column prints."""
    total = sum(filter(None, values[:_SAMPLE]))  # it has as many places as any of them
    exponent = int(total.as_tuple().exponent) if isinstance(total, Decimal) else 0
    return 10.0 ** max(min(exponent, 0), -100)


class Fit(NamedTuple):
    level: float
    scatter: float  # never less than the printed rounding
    blur: float  # how much of the level that rounding may explain
    witnesses: int  # rows, beyond the one that gives the level

    @property
    def noise(self) -> float:
        """How well the level is known."""
        return self.scatter / sqrt(self.witnesses + 1)

    def of_ranks(self) -> "Fit":
        """For values that are paired by their rank, and so keep in step by their nature."""
        return self._replace(scatter=max(self.scatter, _UNKNOWN_SCATTER))

    def surprise(self, habit: float = 0) -> float:
        """The evidence that ordinary movement does not reach this level.

        The better the rows keep in step, the more it tells, and each power of ten tells by itself.
        """
        size, rows = abs(self.level) - min(2 * habit, _WILDEST_HABIT), min(self.witnesses, 6)
        is_exact = self.scatter < self.blur < size / (3 if size > _UNEVEN_RISE else 12)
        if size < (_GENERAL_RISE if is_exact else _UNEVEN_RISE):
            return 0
        scatter = pow(self.scatter**rows * _UNKNOWN_SCATTER, 1 / (rows + 1))
        reach = 2 * scatter + min(120 * scatter**2, 0.5)  # restless rows also swing together
        in_step = (rows + 1) * log10(size / reach)
        if is_exact:
            in_step = max(in_step, rows * log10(size / self.scatter))
        beyond_doubt = size - self.blur - scatter / sqrt(rows + 1)
        return max(0, in_step) + 1.5 * max(0, beyond_doubt)


def fit(guess: Figures, new: Figures) -> Fit:
    moves, blurs, strays = [], [], 0
    for then, now in set(zip(guess.values, new.values, strict=True)):  # equal rows count once
        if then * now > 0:
            moves.append(log10(now / then))
            blurs.append(_HALF_A_STEP * (guess.step / abs(then) + new.step / abs(now)))
        elif then or now:
            strays += 1
    if not moves:
        return Fit(_STRAY if strays else 0, _STRAY, _STRAY, 0)
    level = median(moves)
    misses = [max(abs(move - level), blur / 2) for move, blur in zip(moves, blurs, strict=True)]
    misses = sorted(misses) + [_STRAY] * strays
    kept = misses[: len(misses) - len(misses) // 5]  # a few rows always go their own way
    witnesses = min(len(kept), len(moves)) - 1
    return Fit(level, sum(kept) / max(len(kept) - 1, 1), median(blurs), witnesses)


def lead(other: Fit, own: Fit, new: Figures, habit: float) -> float:
    """The evidence that the numbers follow another guess, and not their own last ones."""
    # Numbers that are new each time are best guessed by their own middle.
    spread = fit(Figures([median(new.values)] * len(new.values), 0), new).scatter
    closer = log10(min(own.scatter, spread) / min(other.scatter, spread))
    closer -= max(-0.1, min(closer, 0.1))  # many rows do not make up for a small lead
    return other.witnesses * closer + level_lead(other, own, habit)


def level_lead(other: Fit, own: Fit, habit: float) -> float:
    own_gap, gap = (abs(each.level) + each.noise + habit / 2 for each in (own, other))
    return log10(own_gap / gap) + own.surprise(habit) - other.surprise(habit)


def digits(values: Sequence[Any]) -> int:
    """How many digits would have to agree by chance. The first of each number comes cheap."""
    own = (str(value).lstrip("-").replace(".", "").strip("0") for value in values if value)
    return sum(len(each) - 1 for each in own)
