"""A table's numbers, a column at a time, with what the checks need to know of each."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import compress, count, islice
from operator import eq
from typing import Any

from gridwright.core.grid import NO_CELL
from gridwright.interpret.body.columns import BodyColumn
from gridwright.interpret.types import Numbers, TypedColumn
from gridwright.interpret.view import View
from gridwright.text.kinds import kind_of
from gridwright.text.markers import is_missing, means_zero
from gridwright.text.numbers import parse_number

Value = Any  # int or Decimal, which mix freely in arithmetic

_NONE: frozenset[int] = frozenset()
_SAMPLE = 8
_FIRST_PART = 16
_LONGEST_MIXED = 2000  # rows; a longer column of digits that is not typed holds identifiers
_RATE = re.compile(
    r"[%‰]|\w/\w|\b(?:per|pct|percent\w*|rat(?:e|es|io)|avg|averages?|mean|median|weighted|price"
    r"|sd|std|yield|index|rank|min|max|maximum|minimum|life|term|age|density|growth|change|margin"
    r"|taux|moyenne|prix|tasa|precio|promedio|durchschnitt\w*)\b|(?:preis|quote)\b"
).search


class NumberColumn:
    """One column of numbers. `values` has 0 wherever `given` has None."""

    def __init__(self, view: View, number: int, given: Sequence[Value]) -> None:
        self.number = number  # among the body's columns
        self.column: BodyColumn = view.body.columns[number]
        self.typed: TypedColumn = view.typed[number]
        self.title = path[-1] if (path := self.column.path) else ""
        self.is_percent = self.typed.unit == "%"
        self.is_rate = self.is_percent or names_rate(self.title)  # so it may not add up
        self.repeats = _repeats(view, number) if view.grid.spans else _NONE
        self.given = given
        # A few rows clear most long columns, whose numbers then need not all be made.
        self._digits = given if type(given) is Numbers and not self.repeats else None

    @cached_property
    def values(self) -> list[Value]:
        self._digits = None
        values = [value or 0 for value in self.given]
        for row in self.repeats:
            values[row] = 0
        return values

    def at(self, row: int) -> Value:
        return self.values[row] if self._digits is None else self._digits.pick((row,))[0]

    def pick(self, rows: Sequence[int]) -> list[Value]:
        if self._digits is not None and 2 * len(rows) < len(self._digits):
            return self._digits.pick(rows)
        values = self.values
        return [values[row] for row in rows]

    def surely_exceeds(self, rows: Sequence[int], limit: Value) -> bool:
        """Whether their sum is sure to pass a limit, as a long column's first rows may show."""
        if self._digits is None or "-" in self._digits.digits:
            return False
        return bool(sum(self.pick(rows[: len(rows) // _FIRST_PART])) > limit)

    @property
    def measure(self) -> str | int:
        """The same for columns that are rounded alike."""
        return self.typed.unit or self.number

    def is_unknown(self, row: int) -> bool:
        """Whether a cell may stand for another amount than its 0 in `values`."""
        return row in self.repeats or (
            self.given[row] is None and not means_zero(self.column.texts[row])
        )

    def step(self, row: int) -> Value:
        """One unit in the last printed place."""
        if self.typed.type == "integer" or self.given[row] is None:
            return 1
        return _step(self.column.texts[row], self.typed.decimal_mark)

    def sign(self, row: int) -> str:
        """The unit printed in a cell of a column that mixes them."""
        if self.typed.type != "text":
            return ""
        number = parse_number(self.column.texts[row], self.typed.decimal_mark)
        return number.unit if number else ""


@lru_cache(maxsize=1024)
def names_rate(label: str) -> bool:
    return _RATE(label.lower()) is not None


@lru_cache(maxsize=1024)
def _step(text: str, decimal_mark: str) -> Value:
    number = parse_number(text, decimal_mark)
    return Decimal(1).scaleb(-number.places) if number and number.places else 1


def number_columns(view: View) -> list[NumberColumn]:
    figures = []
    for number, typed in enumerate(view.typed):
        if typed.type in ("integer", "decimal"):
            figures.append(NumberColumn(view, number, typed.unscaled))
        elif (
            typed.type == "text"
            and number >= view.outline.label_columns
            and _is_numeric(view, number)
        ):
            texts = view.body.columns[number].texts
            parsed = (parse_number(text, typed.decimal_mark) for text in texts)
            figures.append(NumberColumn(view, number, [found and found.value for found in parsed]))
    return figures


def _is_numeric(view: View, number: int) -> bool:
    """Amounts stay text where a column mixes units, has too many misfits, or the user says so."""
    texts = view.body.columns[number].texts
    if len(texts) > _LONGEST_MIXED and view.options.types is None:
        return False
    sample = list(islice(filter(None, texts), _SAMPLE))
    numeric = sum(kind_of(text).is_amount for text in sample)
    return numeric > 1 and 2 * numeric > sum(not is_missing(text) for text in sample)


def _repeats(view: View, number: int) -> frozenset[int]:
    """The rows in which a merged value stands again, after its place above or to the left."""
    columns = view.body.columns
    cells, texts = columns[number].cells, columns[number].texts
    left = columns[number - 1].cells if number else ()
    rows = [
        *compress(count(1), map(eq, cells, cells[1:])),
        *compress(count(), map(eq, cells, left)),
    ]
    return frozenset([row for row in rows if texts[row] and cells[row] != NO_CELL])
