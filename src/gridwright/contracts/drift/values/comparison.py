"""New records beside the last accepted ones, row by row where their keys agree."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import log10
from operator import eq, ne
from typing import Any

from gridwright.contracts.contract import Contract, family
from gridwright.contracts.drift.events import Event, listed
from gridwright.contracts.drift.values.movement import (
    UNKNOWN_SCATTER,
    Fit,
    NumberSample,
    as_float,
    evidence_of_level,
    evidence_of_scatter,
    fit,
    step_of,
)
from gridwright.contracts.keyed_records import KeyedRecords, RowKey, paired
from gridwright.interpret.types.column import picked

SWAPPED = "values changed places"
SHIFTED = "values now stand in other rows than before"
MOMENTS = ("date", "datetime", "time")
MOST_ROWS = 1000  # that are searched for a fault of a whole column
_NEAR = 0.2  # the share by which a number may move and still be recognised
_NEARBY = 25  # columns
_SWINGS_KEPT = 20  # of each column
# "Previous close" is meant to hold what "Close" held the day before.
_LAG_LABEL = re.compile(
    r"\b(?:prev|prior|last\b|yesterday|today|tomorrow|ago\b|earlier|before|open|begin|old\b|lw\b"
    r"|vor(?:tag|woche|monat|jahr)|précéd|anterior|[tdwmy] ?[-+] ?\d|day ?\d)",
    re.I,
)
_MAY_DROP_TO_ZERO = re.compile(
    r"\b(?:rain|snow|precip|sun|solar|delay|queue|wait|new\b|free\b|ch(?:an)?g|diff)|[±Δ]|\+/",
    re.I,
)

Pair = tuple[Sequence[Any], Sequence[Any]]  # old values and new ones


def evidence_needed(tries: int) -> float:
    """The threshold rises with the number of tests, as in a Bonferroni correction."""
    return 3 + log10(max(tries, 1))


def nearby_pairs(keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    """All pairs of columns, but for those far apart in a very wide table."""
    keys = list(keys)
    return ((key, other) for n, key in enumerate(keys) for other in keys[n + 1 : n + _NEARBY])


class Comparison:
    """Columns go by their keys in the contract. For each, these hold the old and the new values:

    - `whole`, in all rows. The columns that differ there have `changed`.
    - `aligned`, in the rows that both sides have. The columns that differ there have `moved`.
    """

    def __init__(self, contract: Contract, old: KeyedRecords, new: KeyedRecords) -> None:
        self.contract, self.old, self.new = contract, old, new
        self.keys = [key for key in new.columns if key in old.columns]
        self.row_key = contract.row_key if set(contract.row_key) <= set(self.keys) else ()
        self.kinds = {key: _kind(old.columns[key].type, new.columns[key].type) for key in self.keys}
        self.labels = {column.key: column.label for column in contract.columns}
        self.old_rows, self.new_rows = paired(old, new, self.row_key)
        self.is_mostly_new = 2 * len(self.new_rows) < new.height
        self.whole: dict[str, Pair] = {
            key: (old.columns[key].values, new.columns[key].values) for key in self.keys
        }
        self.aligned: dict[str, Pair] = {
            key: (_picked(then, self.old_rows), _picked(now, self.new_rows))
            for key, (then, now) in self.whole.items()
        }
        self.moved = [key for key in self.keys if ne(*self.aligned[key])]
        self.changed = [key for key in self.keys if ne(*self.whole[key]) or key in self.moved]

    def of_kind(self, keys: Sequence[str], *kinds: str) -> list[str]:
        return [key for key in keys if self.kinds[key] in kinds]

    def rows_with(self, key: str, values: Collection[Any]) -> set[int]:
        """The new rows in which a column has one of these values."""
        return {row for row, value in enumerate(self.whole[key][1]) if value in values}

    @cached_property
    def words(self) -> dict[str, tuple[set[str], set[str]]]:
        """For each column of text that changed, the texts that it had and those that are fresh."""
        keys = self.of_kind(self.changed, "text")
        sides = {key: [set(filter(None, side)) for side in self.whole[key]] for key in keys}
        return {key: (old, new - old) for key, (old, new) in sides.items()}

    def difference(self, one: str, other: str, pairs: Iterable[RowKey]) -> float:
        """The evidence, in digits, that these pairs of old values from two columns differ."""
        ones, others = self.whole[one][0][:MOST_ROWS], self.whole[other][0][:MOST_ROWS]
        pairs = [(a, b) for a, b in islice(pairs, MOST_ROWS) if a != b]
        if not self.kinds[one] == self.kinds[other] == "number":
            return len(pairs) * log10(len({*ones, *others}))
        step = min(step_of(ones), step_of(others))
        return sum(log10(1 + 2 * abs(as_float(a) - as_float(b)) / step) for a, b in pairs)

    @cached_property
    def has_unique_keys(self) -> bool:
        """Whether paired rows are surely the same row."""
        columns = [self.new.columns[key].in_place() for key in self.row_key]
        keys = columns[0] if len(columns) == 1 else zip(*columns, strict=True)
        return len(set(keys)) == self.new.height

    @cached_property
    def samples(self) -> dict[str, tuple[NumberSample, NumberSample]]:
        """Samples of the old and new numbers. Rows that cannot be paired go by their rank."""
        keys = self.of_kind(self.changed if self.is_mostly_new else self.moved, "number")
        return {key: self._sampled(key) for key in keys if key not in self.row_key}

    def _sampled(self, key: str) -> tuple[NumberSample, NumberSample]:
        if self.is_mostly_new:
            (old, new), count = self.whole[key], min(self.old.height, self.new.height)
            return NumberSample.ranked(old, count), NumberSample.ranked(new, count)
        old, new = self.aligned[key]
        return NumberSample.of(old), NumberSample.of(new)

    @cached_property
    def moved_far(self) -> dict[str, Fit]:
        """The columns of numbers that moved much, each with its fit to its own old values."""
        samples = self.samples.items()
        return {key: self.fit(old, new) for key, (old, new) in samples if not new.is_near(old)}

    def fit(self, guess: NumberSample, new: NumberSample) -> Fit:
        found = fit(guess, new)
        if self.is_mostly_new:  # values that are paired by rank keep in step by their nature
            return found._replace(scatter=max(found.scatter, UNKNOWN_SCATTER))
        return found

    def evidence_of(self, key: str, guess: NumberSample) -> float:
        """The evidence that a column's new numbers come from a guess, not from its old ones."""
        old, new = self.samples[key]
        own, other = self.fit(old, new), self.fit(guess, new)
        level = evidence_of_level(other, own, self.usual_swing(key))
        return level if self.is_mostly_new else level + evidence_of_scatter(other, own, new)

    def swings(self) -> dict[str, Sequence[float]]:
        """How far each column moved as a whole in its last changes, with this one.

        That is a power of ten for numbers, and the share of the rows that changed for others.
        """
        latest = dict.fromkeys(self.samples, 0.0)
        latest |= {key: abs(own.level) for key, own in self.moved_far.items()}
        for key in (key for key in self.moved if key not in self.samples):
            latest[key] = sum(map(ne, *self.aligned[key])) / len(self.new_rows)
        swings = dict(self.old.swings)
        for key, swing in latest.items():
            swings[key] = [*swings.get(key, ()), round(swing, 2)][-_SWINGS_KEPT:]
        return swings

    def usual_swing(self, key: str) -> float:
        """A column's second largest recent move: the largest may be an accepted change of unit."""
        return sorted([0, 0, *self.old.swings.get(key, ())])[-2]

    def likeness(self) -> float:
        """The share of the values that are about what they were, in the steadier columns."""
        keys = [key for key in self.keys if key not in self.row_key] or self.keys
        keys = self.of_kind(keys, "number") or keys
        near = sorted(sum(map(is_near, *self.aligned[key])) for key in keys)[len(keys) // 2 :]
        return sum(near) / max(len(near) * min(self.old.height, self.new.height), 1)

    def resemblance(self) -> float:
        """Like `likeness`, over all cells, to rank rival tables. Equal values count double."""
        pairs = self.aligned.values()
        alike = sum(sum(map(is_near, *pair)) + sum(map(eq, *pair)) for pair in pairs) / 2
        return alike / max(len(pairs) * max(self.old.height, self.new.height), 1)

    def is_steady_except(self, *keys: str) -> bool:
        """Whether the other columns hardly changed, and these ones usually do not either."""
        has_others = len(self.keys) > len({*self.row_key, *keys})
        return has_others and max(map(self.usual_swing, keys)) < 0.3 and self.likeness() > 0.6

    def has_lag_label(self, *keys: str) -> bool:
        return any(_LAG_LABEL.search(self.labels[key]) for key in keys)

    def may_drop_to_zero(self, key: str) -> bool:
        """Whether all of a column may fall to nothing, or below, on an ordinary day."""
        return self.usual_swing(key) > 0.5 or bool(_MAY_DROP_TO_ZERO.search(self.labels[key]))

    @cached_property
    def rows_are_fixed(self) -> bool:
        """Whether values stay in their rows, and do not pass from "Today" to "Yesterday"."""
        if not self.has_unique_keys or self.is_mostly_new:
            return False
        names = self.new.columns[self.row_key[0]].texts[:5]
        return len(list(filter(_LAG_LABEL.search, names))) < 2

    def event(self, kind: str, keys: Sequence[str], what: str, rows: Sequence[int] = ()) -> Event:
        """`rows` are the new records at fault. If they are most, the whole columns are."""
        rows = rows if 2 * len(rows) < self.new.height else ()
        message = f"{listed([self.labels[key] for key in keys])}: {what}"
        if rows:
            names = self.new.row_names(self.row_key)
            message += f" in {listed(picked(names, rows))}"
        return Event(kind, message, tuple(keys), tuple(rows))


def _kind(old: str, new: str) -> str:
    """A column's type, if that has stayed. Whole numbers and fractions are one kind."""
    return family(old) if family(old) == family(new) else ""


def _picked(values: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    return values if rows == range(len(values)) else picked(values, rows)


def is_near(old: Any, new: Any) -> bool:
    try:
        return bool(old == new or abs(new - old) <= abs(float(old)) * _NEAR)
    except TypeError:  # not two numbers
        return False
