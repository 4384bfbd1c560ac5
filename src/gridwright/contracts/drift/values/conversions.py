"""A column of numbers that was converted, or put into other rows, as a whole."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import log10
from operator import eq
from statistics import median
from typing import Any

from gridwright.contracts.drift.events import Event
from gridwright.contracts.drift.values.comparison import (
    MOST_ROWS,
    SHIFTED,
    Comparison,
    evidence_needed,
)
from gridwright.contracts.drift.values.movement import Fit, NumberSample, as_float, fit

_NEGATED = "the signs are the other way round"
_FORMULAS: dict[str, Callable[[float], float]] = {
    _NEGATED: lambda value: -value,
    "the values are the reciprocals of the last ones": lambda value: 1 / value,
    "the values are 100 less the last ones": lambda value: 100 - value,
    "the values are 1 less the last ones": lambda value: 1 - value,
    "the values went from °C to °F": lambda value: value * 1.8 + 32,
    "the values went from °F to °C": lambda value: (value - 32) / 1.8,
}


def converted_column(both: Comparison) -> Iterator[Event]:
    """Report the likeliest conversion of each column that moved far, given enough evidence."""
    needed = evidence_needed(len(both.samples))
    if both.is_mostly_new:  # a new row or two may be of any size
        needed += 2 / min(both.old.height, both.new.height)
    for key in both.moved_far:
        evidence, kind, what = max(_explanations(both, key))
        if evidence > needed:
            yield both.event(kind, [key], what)
        elif _has_changed_sign(both, key):
            yield both.event("values_rescaled", [key], _NEGATED)


def _explanations(both: Comparison, key: str) -> Iterator[tuple[float, str, str]]:
    """The evidence, the event kind and the message of each possible fault."""
    (old, new), own = both.samples[key], both.moved_far[key]
    times = f"the values are about {float(f'{10**own.level:.2g}'):g} times the last ones"
    evidence = own.evidence_of_factor(both.usual_swing(key))
    yield evidence and evidence + _roundness(fit(old, new)), "values_rescaled", times
    doubt = 0.5 if own.extra_rows else 1.5  # for there are many guesses
    for guess, kind, what in () if both.is_mostly_new else _guesses(both, key):
        if new.distance(guess) < new.distance(old):
            yield both.evidence_of(key, guess) - doubt, kind, what


def _roundness(own: Fit) -> float:
    """A factor that is just a hundred, a thousand or a million tells more than another."""
    miss = abs(own.level - round(own.level)) + own.noise + own.rounding / 2
    return log10(0.3 / miss) if abs(own.level) > 1.5 and miss < 0.3 else 0


def _has_changed_sign(both: Comparison, key: str) -> bool:
    """Whether all amounts changed sign. Small ones may be temperatures or daily changes."""
    old, new = ([value for value in each.values if value] for each in both.samples[key])
    if min(len(old), len(new)) < 4 or not (max(old) < 0 < min(new) or max(new) < 0 < min(old)):
        return False
    return abs(median(new)) > 50 and not both.may_drop_to_zero(key)


def _guesses(both: Comparison, key: str) -> Iterator[tuple[NumberSample, str, str]]:
    """What faults would make of the last values, each with its event and its message."""
    old, new = both.samples[key]
    for what, formula in _FORMULAS.items():
        values = [value and formula(value) for value in old.values]
        yield NumberSample(values, new.step), "values_rescaled", what
    last = both.aligned[key][0]
    totals = NumberSample.of(list(accumulate(value or 0 for value in last)))
    yield totals, "values_rescaled", "the values are running totals of the last ones"
    if both.rows_are_fixed:
        for order in ([*last[1:], last[0]], [last[-1], *last[:-1]], last[::-1]):
            yield NumberSample.of(order), "values_shifted", SHIFTED


def shuffled_column(both: Comparison) -> Iterator[Event]:
    """Columns whose values moved to other rows: sorted alone, or shifted against the labels."""
    for key in both.moved if both.rows_are_fixed else ():
        old, new = (values[:MOST_ROWS] for values in both.aligned[key])
        is_number = key in both.samples
        if _are_shuffled(both, key, old, new) if is_number else _have_slid(old, new):
            yield both.event("values_shifted", [key], SHIFTED)


def _have_slid(old: Sequence[Any], new: Sequence[Any]) -> bool:
    """Whether most values moved up or down by exactly one row."""
    slid = max(sum(map(eq, [*one[1:], one[0]], other)) for one, other in ((old, new), (new, old)))
    gain = slid - sum(map(eq, old, new))
    variety = len(set(old))
    return slid >= 0.75 * len(new) and gain * log10(variety) > (2 if variety == len(old) else 4)


def _are_shuffled(both: Comparison, key: str, old: Sequence[Any], new: Sequence[Any]) -> bool:
    if len(set(new).intersection(both.whole[key][0])) < max(3, 0.6 * len(set(new))):
        return False
    # Zeros are too common to count, and any other old value can have gone to one row only.
    moved = Counter(now for then, now in zip(old, new, strict=True) if now and now != then)
    known = Counter(filter(None, both.whole[key][0]))
    borrowed = (moved & known).total()
    if borrowed < max(3, 0.75 * moved.total(), 0.3 * len(new)):
        return False
    # Ranks reorder in normal use. They are told by having no gaps between their values.
    ordered = sorted(map(as_float, known))
    middle_half = ordered[len(ordered) * 3 // 4] - ordered[len(ordered) // 4]
    room = 2 * middle_half / both.samples[key][0].step / len(known)
    is_varied = len(known) >= 0.8 * known.total()
    has_no_new_value = moved <= known
    needed = evidence_needed(len(both.keys)) + (-1.5 if has_no_new_value else 1)
    return is_varied and room > 3 and borrowed * log10(room) > needed
