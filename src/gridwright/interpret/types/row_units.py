"""The rows of a statement that are not in their column's unit: per share, counts, ratios."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from gridwright.interpret.roles import Outline
from gridwright.interpret.types.notation import Notation
from gridwright.interpret.types.sample import Sample
from gridwright.interpret.types.statements import Statement, label_unit
from gridwright.vocabulary.values import NO_UNIT, PERCENT, Unit

_STAFF = "employees|headcount|mitarbeiter|beschäftigte|effectif|empleados|従業員数|员工人数"
_HOW_MANY = "number of|no. of|anzahl|nombre de|número de"
COUNTS = f"{_STAFF}|{_HOW_MANY}"
_PER_THING = r"\bper (?:unit|rsu|option|capita|head|person|employee|ton(?:ne)?|barrel|car|user)\b"
PRICE = rf"\bprices?\b|\bunit cost\b|{_PER_THING}"
# "Purchase price" is an amount like any other.
_ROW_OF_PRICES = rf"\b(?:average|share|stock|exercise|closing)\b.* price(?: \(.*)?$|{_PER_THING}"
_ROW_WITHOUT_UNIT = (
    rf"(?:(?:total|average|full-time) )*(?:(?:{_HOW_MANY}) .*|{_STAFF})"
    r"(?:(?: at| as of| am| ?[(（]).*)?"
    r"|days (?:sales|payables?|inventory|in|of) .*|.* ratio"
)
RATIO = (
    r"%|\b(?:percent\w*|margins?|rates?|ratios?|growth|yield|return|change|increase|decrease"
    r"|share of|marge|quote|taux)\b"
)
_QUOTIENT = (
    r"(?:\b(?:margin|rate|ratio|growth|yield|multiple|coverage|leverage)|quote|marge|rendite)"
    r"(?: \(.*)?$|^(?:return on|taux|marge) |\b(?:debt|loan|price)[- ]?(?:/|to\b)"
)
# A label without any of these states no unit, and most labels have none.
_HINTS = (
    *"share|%|percent|eps|dilutive|denominator|(|（|price| per |days | ratio".split("|"),
    *"aktie|par action|acción|ação|azione|aandeel|aksje|株当|每股|주당|акцию".split("|"),
    *COUNTS.split("|"),
)
_CENTS = re.compile(r"[.,][09]{2}$|^[09]{1,2}[.,][09]{4}$").search
_FRACTION = re.compile(r"[.,][09]{1,2}$").search


class Size(NamedTuple):
    """How long a figure is before its decimal mark, and after."""

    whole: int
    places: int

    def rank(self) -> tuple[int, int]:
        return self.whole, -self.places


class RowUnits:
    def __init__(self, samples: Sequence[Sample], outline: Outline, statement: Statement) -> None:
        self.samples, self.outline, self.statement = samples, outline, statement
        self._is_of_percentages: dict[int, bool] = {}  # by row; every column asks

    def among_amounts(self, sample: Sample, numbers: Notation, unit: Unit) -> dict[int, Unit]:
        """The rows whose label, section or decimal places say that they are something else."""
        by_row = self._finer_rows(sample, numbers, unit) if unit.scale else {}
        for row, (stated, is_inherited) in self._stated_by_row.items():
            if not (form := numbers.forms.get(sample.shapes[row])):
                continue
            if stated.measure == "per share":
                # Under "Earnings per share" stands also the net income that is divided.
                if not is_inherited or _CENTS(form.digits):
                    by_row[row] = self.statement.of_shares(stated, unit.currency)
            elif stated.measure == "price":
                if not is_inherited:
                    by_row[row] = Unit(stated.currency or unit.currency)
            elif form.unit.currency and (stated.measure or not stated.scale):
                continue
            elif stated.measure == "shares":
                by_row[row] = self.statement.of_shares(stated, unit.currency)
            else:
                by_row[row] = stated._replace(currency=stated.currency or form.unit.currency)
        return by_row

    def _finer_rows(self, sample: Sample, numbers: Notation, unit: Unit) -> dict[int, Unit]:
        """Rows with more decimal places than the amounts, if some words bear the difference out."""
        if not (shapes := _finer_shapes(numbers)):
            return {}
        rows, exception = sample.rows_with(shapes), self.statement.exception
        by_row = {row: own for row in rows if (own := self._of_fraction(row, unit)) is not None}
        if exception is not None and len(rows) * 2 < sample.count(numbers.forms):
            if not exception.measure:  # "except ratios"
                return dict.fromkeys(rows, exception) | by_row
            in_cents = [row for row in rows if _CENTS(numbers.forms[sample.shapes[row]].digits)]
            return dict.fromkeys(in_cents, exception._replace(currency=unit.currency)) | by_row
        return by_row

    def _of_fraction(self, row: int, unit: Unit) -> Unit | None:
        label = self.samples[max(self.outline.label_columns - 1, 0)].column.texts[row]
        if (stated := label_unit(label)).measure or stated.scale:
            return None
        if stated.currency or re.search(PRICE, label.lower()):
            return Unit(stated.currency or unit.currency)
        return NO_UNIT if re.search(_QUOTIENT, label.lower()) else None

    @cached_property
    def _stated_by_row(self) -> dict[int, tuple[Unit, bool]]:
        """What the nearest label on each row's path states, and whether it is a section's."""
        columns = self.samples[: self.outline.label_columns]
        hinting = {
            label.rstrip(":： ") for each in columns for label in _hinting(each.column.texts)
        }
        units = {label: unit for label in hinting if (unit := _row_unit(label)) is not None}
        stated: dict[int, tuple[Unit, bool]] = {}
        for row in range(len(self.outline.roles) if units else 0):
            path = self._path(row)
            if nearest := next((label for label in reversed(path) if label in units), None):
                stated[row] = units[nearest], nearest != path[-1]
            elif row - 1 in stated and path[-1].lower() == "diluted":  # the sum of a section
                stated[row] = stated[row - 1][0], True
        return stated

    def is_labelled_as_ratio(self, row: int) -> bool:
        return re.search(RATIO, " ".join(self._path(row)).lower()) is not None

    def is_of_percentages(self, row: int) -> bool:
        if row not in self._is_of_percentages:
            forms = (each.numbers.forms.get(each.shapes[row]) for each in self.samples)
            units = [form.unit for form in forms if form]
            is_throughout = len(units) > 1 and set(units) == {PERCENT}
            self._is_of_percentages[row] = is_throughout or self.is_labelled_as_ratio(row)
        return self._is_of_percentages[row]

    def _path(self, row: int) -> Sequence[str]:
        return self.outline.paths[row] or [self.samples[0].column.texts[row]]


@lru_cache(maxsize=2048)
def _finer_shapes(numbers: Notation) -> frozenset[str]:
    """The shapes with more decimal places than the column's largest figures have."""
    usual = largest(numbers).places
    return numbers.shapes_where(lambda form: _size(form.digits).places > usual)


@lru_cache(maxsize=2048)
def largest(numbers: Notation) -> Size:
    return max(map(_size, numbers.digits), key=Size.rank, default=Size(0, 0))


def _size(digits: str) -> Size:
    fraction = digits[0] in "0.," or _FRACTION(digits) or _CENTS(digits)
    whole = re.sub(r"[.,][09]+$", "", digits) if fraction else digits
    return Size(len(whole), max(len(digits) - len(whole) - 1, 0))


def _hinting(labels: Sequence[str]) -> set[str]:
    joined = "\n".join(labels).lower()
    hints = [hint for hint in _HINTS if hint in joined]
    return {label for hint in hints for label in labels if hint in label.lower()}


@lru_cache(maxsize=4096)
def _row_unit(label: str) -> Unit | None:
    unit, lowered = label_unit(label), label.lower()
    if unit.measure or unit.scale:
        return unit
    if re.search(_ROW_OF_PRICES, lowered):
        return unit._replace(measure="price")
    return NO_UNIT if re.fullmatch(_ROW_WITHOUT_UNIT, lowered) else None
