"""A table's numbers, a column at a time, with what the checks need to know of each."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from gridwright.interpret.body.columns import BodyColumn
from gridwright.interpret.types import Numbers, TypedColumn
from gridwright.interpret.view import View
from gridwright.text.field_names import YEAR_HEADER
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.markers import is_missing, means_zero
from gridwright.text.numbers import parse_number
from gridwright.text.wording import is_aside

Value = Any  # int or Decimal, which mix freely in arithmetic

_SAMPLE = 8
_HEAD = 60  # rows that show how a column is rounded, and whether it holds years
_FIRST_PARTS = (1024, 128, 16)
_LONGEST_MIXED = 2000  # rows; a longer column of digits that is not typed holds identifiers
_RATE = re.compile(
    r"[%‰]|[^\W\d]/\w|\w/[^\W\d]|\b(?:per|pct|percent\w*|rat(?:e|es|io)|avg|averages?|mean|median"
    r"|weighted|price|sd|std|yield|index|rank|min|max|maximum|minimum|life|(?<!-)term|typ|age"
    r"|density|growth|change|margin|taux|moyenne|prix|tasa|precio|promedio|durchschnitt\w*)\b"
    r"|(?:preis|quote)\b"
).search


class NumberColumn:
    """One column of numbers. `values` has 0 wherever `given` has None."""

    def __init__(self, view: View, number: int, given: Sequence[Value]) -> None:
        self.index = number  # among the body's columns
        self.column: BodyColumn = view.body.columns[number]
        self.typed: TypedColumn = view.typed[number]
        self.title = path[-1] if (path := self.column.path) else ""
        self.is_percent = self.typed.unit == "%"
        self.is_rate = self.is_percent or names_rate(self.title)  # so it may not add up
        first = view.body.grid_rows[0] if view.body.grid_rows else 0
        is_merged = any(view.grid.merged_until[col] > first for col in self.column.grid_cols)
        self.repeats = view.body.repeats(number) if is_merged else frozenset()
        self.given = given
        # A few rows settle most checks, so a long column's numbers are converted only on demand.
        self._digits = given if type(given) is Numbers and not self.repeats else None

    @cached_property
    def values(self) -> list[Value]:
        self._digits = None
        values = [value or 0 for value in self.given]
        for row in self.repeats:
            values[row] = 0
        return values

    @cached_property
    def floats(self) -> Any:
        """As a numpy array, for arithmetic on whole columns that need not be exact."""
        import numpy

        array = self.given.array if type(self.given) is Numbers and not self.repeats else None
        return numpy.asarray(self.values if array is None else array, float)

    def is_given(self, row: int) -> bool:
        return self.given[row] is not None if self._digits is None else row not in self._gaps

    @cached_property
    def _gaps(self) -> frozenset[int]:
        return frozenset(self.given.gaps if type(self.given) is Numbers else ())

    def stream(self) -> Iterable[Value]:
        """`values`, for one pass."""
        return self.values if self._digits is None else self._digits.stream()

    def at(self, row: int) -> Value:
        return self.values[row] if self._digits is None else self._digits.pick((row,))[0]

    def pick(self, rows: Sequence[int]) -> list[Value]:
        if self._digits is not None and 2 * len(rows) < len(self._digits):
            return self._digits.pick(rows)
        values = self.values
        return [values[row] for row in rows]

    def surely_exceeds(self, rows: Sequence[int], limit: Value) -> bool:
        """Whether the first of these rows already pass a limit, so the rest need not be read."""
        if self._digits is None or "-" in self._digits.digits:
            return False
        firsts = (rows[: len(rows) // part] for part in _FIRST_PARTS)
        return any(sum(self.pick(first)) > limit for first in firsts)

    @property
    def measure(self) -> str | int:
        """A key shared by columns that are rounded alike: the unit, or else the column's number."""
        return self.typed.unit or self.index

    def is_unknown(self, row: int) -> bool:
        """Whether a cell's 0 in `values` is not a real zero: "n/a", or a merged value's repeat."""
        if row in self.repeats or self.is_given(row):
            return row in self.repeats
        text = self.column.texts[row]
        return not (means_zero(text) or is_aside(text))

    def step(self, row: int) -> Value:
        """One unit in the last printed place."""
        if self.typed.type == "integer" or not self.is_given(row):
            return 1
        printed = _step(self.column.texts[row], self.typed.decimal_mark)
        return max(printed, self._rounded_to) if self.is_percent else printed

    @cached_property
    def finest_step(self) -> float:
        """Among the first rows. Whole numbers are exact."""
        finest = min(map(self.step, range(min(len(self.given), _HEAD))))
        return 0 if finest == 1 else float(finest)

    @cached_property
    def _rounded_to(self) -> Value:
        """A cell's format may print 33.3 as 33.30, in a column that was rounded to tenths."""
        values = list(filter(None, self.pick(range(min(len(self.given), _HEAD)))))
        places = max(
            (-int(Decimal(value).normalize().as_tuple().exponent) for value in values), default=0
        )
        return Decimal(1).scaleb(-max(places, 0)) if len(values) > 2 else 0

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
            if not _holds_years(view, number):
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


def _holds_years(view: View, number: int) -> bool:
    """Whether a column holds years, which are never added up."""
    column, roles = view.body.columns[number], view.outline.roles
    if view.typed[number].type != "integer" or view.typed[number].unit:
        return False
    rows = [row for row in range(min(len(roles), _HEAD)) if roles[row] == "data"]
    kinds = [kind_of(column.texts[row]) for row in rows if column.texts[row]]
    is_named = re.search(YEAR_HEADER, column.name.lower()) is not None
    return set(kinds) == {Kind.YEAR} and (is_named or number == 0 or len(kinds) > 3)


def _is_numeric(view: View, number: int) -> bool:
    """Whether a column typed as text mostly holds amounts, as one that mixes units does."""
    texts = view.body.columns[number].texts
    if len(texts) > _LONGEST_MIXED and view.options.types is None:
        return False
    sample = list(islice(filter(None, texts), _SAMPLE))
    numeric = sum(kind_of(text).is_amount for text in sample)
    return numeric > 1 and 2 * numeric > sum(not is_missing(text) for text in sample)
