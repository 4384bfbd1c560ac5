"""A column's unit, and the rows that have their own."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from gridwright.found import FoundTable
from gridwright.interpret.body import Body
from gridwright.interpret.kinds import Kind, kind_of
from gridwright.interpret.roles import Outline
from gridwright.interpret.types.notation import Notation
from gridwright.interpret.types.sample import Sample
from gridwright.interpret.types.statements import Statement, label_unit, table_statement
from gridwright.interpret.types.vocabulary import NO_UNIT, PERCENT, Unit, same_unit

_STAFF = ("employees", "headcount", "mitarbeiter", "beschäftigte", "effectif", "empleados")
_HOW_MANY = ("number of", "no. of", "anzahl", "nombre de", "número de")
_NOT_AN_AMOUNT = re.compile(
    r"^(?:(?:fiscal )?years?|rank|notes?|no|nr|id|#|page|age|qty|quantity|jahr|année|año)\.?$"
    rf"|\b(?:{'|'.join(_STAFF + _HOW_MANY)}|ratio|count|useful life|founded)\b",
    re.IGNORECASE,
)
_ROW_OF_COUNTS = re.compile(
    rf"(?:(?:total|average|full-time) )*(?:(?:{'|'.join(_HOW_MANY)}) .*|{'|'.join(_STAFF)})"
    r"(?: (?:at|as of|am|\().*)?",
    re.IGNORECASE,
)
# Beside a column of revenue these are counted. Beside "Online" they are where it is earned.
_THINGS = re.compile(r"(?:stores|shops|branches|outlets|offices|sites|countries|staff)$", re.I)
_MONEY = re.compile(r"\b(?:revenues?|sales|turnover|income|profit|assets|umsatz)\b", re.I)
_PERIOD = re.compile(r"(?:FY|[QH][1-4]) ?(?:\d\d){0,2}|.*\bended\b.*", re.IGNORECASE)
_PRICE = re.compile(
    r"\bprices?\b|\bper (?:unit|rsu|option|capita|head|person|employee|ton(?:ne)?|barrel)\b", re.I
)
_RATIO = re.compile(
    r"%|\b(?:percent\w*|margins?|rates?|ratios?|growth|yield|return|change|increase|decrease"
    r"|share of|marge|quote|taux)\b",
    re.IGNORECASE,
)
# A label without any of these states no unit, and most labels have none.
_HINTS = (
    *("share", "%", "percent", "eps", "dilutive", "denominator", "("),
    *(*_STAFF, *_HOW_MANY),
    *("aktie", "par action", "acción", "ação", "azione"),
)
_CENTS = re.compile(r"[.,][09]{2}$|^[09]{1,2}[.,][09]{4}$")
_FRACTION = re.compile(r"[.,][09]{1,2}$")
_YEARS = re.compile(r"(?:(?:1[89]|20)\d\d\n+)+")


class ColumnUnits(NamedTuple):
    unit: Unit
    by_row: Mapping[int, Unit] = {}
    stray: Unit | None = None  # cells with this unit do not fit the column


class Units:
    def __init__(
        self, samples: Sequence[Sample], outline: Outline, found: FoundTable, rescale: bool
    ) -> None:
        self.samples, self.outline, self.found, self.rescale = samples, outline, found, rescale
        self._is_percentage: dict[int, bool] = {}  # by row; every column asks

    @property
    def _body(self) -> Body:
        return self.samples[0].body

    def of_column(self, sample: Sample, numbers: Notation) -> ColumnUnits | None:
        """None where the column mixes currencies or measures."""
        written, stray = numbers.units, None
        percent_rows = self._percentage_rows(sample, numbers) if len(written) > 1 else []
        if percent_rows:
            written = written - {PERCENT}
        own = min(written, default=NO_UNIT)
        if len(written) > 1:
            marked = written - {NO_UNIT}
            if len(set(map(same_unit, marked))) > 1:
                return None
            own = min(marked)
            if NO_UNIT in written and not _may_be_left_out(sample, numbers, own):
                is_rare = 2 * len(_rows_in(sample, numbers, NO_UNIT)) > sample.count(numbers.forms)
                own, stray = (NO_UNIT, own) if is_rare else (own, NO_UNIT)
        unit = own if own.measure or own.scale else self._completed(sample, own)
        by_row = {} if unit.measure else self._labelled_rows(sample, numbers, unit)
        return ColumnUnits(unit, by_row | dict.fromkeys(percent_rows, PERCENT), stray)

    def as_asked(self, sample: Sample, numbers: Notation) -> ColumnUnits:
        """In a column that has to be numbers, cells that disagree keep a unit each."""
        found, forms = self.of_column(sample, numbers), numbers.forms
        if found and found.stray is None:
            return found
        rows = sample.rows_with(forms)
        return ColumnUnits(NO_UNIT, {row: forms[sample.shapes[row]].unit for row in rows})

    def _completed(self, sample: Sample, own: Unit) -> Unit:
        """What the cells leave unsaid comes from the header, then from around the table."""
        stated = _header_unit(sample.column.path)
        if stated == PERCENT and ".999" in sample.kinds:  # a winning "percentage" of .813
            return own
        currency = own.currency or stated.currency
        if not currency and not stated.measure and sample.title.lower().endswith("shares"):
            stated = stated._replace(measure="shares")
        if stated.measure == "per share" or (stated.measure == "shares" and not currency):
            return self._of_shares(stated, currency)
        if stated.measure and not currency:
            return stated
        table = self._statement.unit
        if stated.scale or table == NO_UNIT or not (currency or self._holds_amounts(sample)):
            return Unit(currency, stated.scale)
        return Unit(currency or table.currency, 0 if _PRICE.search(sample.title) else table.scale)

    def _of_shares(self, stated: Unit, currency: str) -> Unit:
        table, share_scale, _ = self._statement
        if stated.measure == "per share":
            return stated._replace(currency=stated.currency or currency or table.currency)
        if share_scale is None:
            share_scale = 0 if table.currency else table.scale
        return stated._replace(scale=stated.scale or share_scale)

    def _holds_amounts(self, sample: Sample) -> bool:
        """The table's scale is not that of its years, ranks and counts."""
        names_amounts = _is_period(sample.column.path) or _MONEY.search(sample.title)
        may_be_years = not names_amounts and (sample.number == 0 or len(sample.texts) > 1)
        return not (
            sample.number < self.outline.label_columns
            or _NOT_AN_AMOUNT.search(sample.title)
            or (may_be_years and _YEARS.fullmatch(sample.lines.lstrip() + "\n"))
            or (_THINGS.match(sample.title) and any(_MONEY.search(s.title) for s in self.samples))
        )

    @cached_property
    def _statement(self) -> Statement:
        found, first = self.found, self.samples[0]
        corner = () if first.numbers.forms else first.column.path
        top_rows = [self._body.columns[0].texts[row] for row in (0, 1) if row in first.roles]
        bracketed = [text for text in top_rows if text[:1] == "("]
        places = (*corner, self._body.title, *bracketed, found.caption, found.text_above)
        statements = [table_statement(text) for text in places if text]
        if all(each.unit == NO_UNIT for each in statements):
            return Statement()
        scaled = next((each for each in statements if each.unit.scale), Statement())
        currencies = (each.unit.currency for each in (scaled, *statements))
        currency = next(filter(None, currencies), "")
        return scaled._replace(unit=Unit(currency, scaled.unit.scale))

    def _percentage_rows(self, sample: Sample, numbers: Notation) -> list[int]:
        """In a statement, the rows of percentages among its amounts."""
        if PERCENT not in numbers.units:
            return []
        rows = _rows_in(sample, numbers, PERCENT)
        if numbers.units == {PERCENT, NO_UNIT} and self._are_all_percentages(sample, numbers, rows):
            return []
        is_statement = self._statement.unit.scale or sample.roles or _is_period(sample.column.path)
        return rows if is_statement or all(map(self._is_percentage_row, rows)) else []

    def _are_all_percentages(self, sample: Sample, numbers: Notation, signed: list[int]) -> bool:
        """Whether the cells without the sign are percentages too."""
        if _header_unit(sample.column.path) == PERCENT:
            return True
        bare = numbers.where(lambda form: form.unit == NO_UNIT)
        has_thousands = any("," in shape for shape in bare.ambiguous)
        if has_thousands or not _may_be_left_out(sample, numbers, PERCENT):
            return False
        # The labels may set the two kinds apart: "Margin 45%", "Employees 340".
        is_ratio = self._is_labelled_as_ratio
        return not all(map(is_ratio, signed)) or any(map(is_ratio, sample.rows_with(bare.forms)))

    def _is_labelled_as_ratio(self, row: int) -> bool:
        return any(map(_RATIO.search, self._path(row)))

    def _is_percentage_row(self, row: int) -> bool:
        if row not in self._is_percentage:
            forms = filter(
                None, (each.numbers.forms.get(each.shapes[row]) for each in self.samples)
            )
            units = [form.unit for form in forms]
            is_throughout = len(units) > 1 and set(units) == {PERCENT}
            self._is_percentage[row] = is_throughout or self._is_labelled_as_ratio(row)
        return self._is_percentage[row]

    def _path(self, row: int) -> Sequence[str]:
        return self.outline.paths[row] or [self._body.columns[0].texts[row]]

    def _labelled_rows(self, sample: Sample, numbers: Notation, unit: Unit) -> dict[int, Unit]:
        """Among amounts, the rows whose label or section says that they are something else."""
        # Under the header "Price (€)", the row "Coffee (kg)" is in euros like the others.
        is_open = unit.scale or (unit.currency and not _header_unit(sample.column.path).currency)
        if not (is_open or (unit == NO_UNIT and _is_period(sample.column.path))):
            return {}
        by_row = self._excepted_rows(sample, numbers, unit)
        for row, (stated, is_inherited) in self._stated_by_row.items():
            if not (form := numbers.forms.get(sample.shapes[row])):
                continue
            if form.unit.currency and stated.measure != "per share" and not _is_scale(stated):
                continue
            # Under "Earnings per share" stands also the net income that is divided.
            if is_inherited and stated.measure == "per share" and not _CENTS.search(form.digits):
                continue
            if stated.measure in ("per share", "shares"):
                by_row[row] = self._of_shares(stated, unit.currency)
            else:
                currency = stated.currency or form.unit.currency
                by_row[row] = stated._replace(currency=currency)
        return by_row

    def _excepted_rows(self, sample: Sample, numbers: Notation, unit: Unit) -> dict[int, Unit]:
        """After "except per share data" or "except ratios", fractions among whole amounts."""
        exception = self._statement.exception
        if exception is None or not unit.scale:
            return {}
        has_fraction = _CENTS.search if exception.measure else _FRACTION.search
        rows = sample.rows_with(numbers.shapes_where(lambda form: has_fraction(form.digits)))
        own = exception._replace(currency=unit.currency) if exception.measure else exception
        return dict.fromkeys(rows, own) if len(rows) * 2 < sample.count(numbers.forms) else {}

    @cached_property
    def _stated_by_row(self) -> dict[int, tuple[Unit, bool]]:
        """What the nearest label on each row's path states, and whether it is a section's."""
        columns = self._body.columns[: self.outline.label_columns]
        labels = [text for column in columns if _has_hint(column.texts) for text in column.texts]
        hinting = {label.rstrip(":： ") for label in set(labels) if _has_hint([label])}
        units = {label: unit for label in hinting if (unit := _row_unit(label)) is not None}
        stated: dict[int, tuple[Unit, bool]] = {}
        for row in range(len(self._body.grid_rows) if units else 0):
            path = self._path(row)
            if nearest := next((label for label in reversed(path) if label in units), None):
                stated[row] = units[nearest], nearest != path[-1]
            elif row - 1 in stated and path[-1].lower() == "diluted":  # the sum of a section
                stated[row] = stated[row - 1][0], True
        return stated


@lru_cache(maxsize=4096)
def _is_period(path: tuple[str, ...]) -> bool:
    """Under a heading such as "2026", it is the rows that say what is measured."""
    is_period = path and (
        kind_of(path[-1]) in (Kind.YEAR, Kind.DATE) or _PERIOD.fullmatch(path[-1])
    )
    return bool(is_period) and not any(map(_PRICE.search, path))


def _is_scale(unit: Unit) -> bool:
    return bool(unit.scale) and not unit.measure


def _row_unit(label: str) -> Unit | None:
    unit = label_unit(label)
    if unit.measure or unit.scale:
        return unit
    return NO_UNIT if _ROW_OF_COUNTS.fullmatch(label) else None


def _has_hint(labels: Sequence[str]) -> bool:
    return any(map("\n".join(labels).lower().__contains__, _HINTS))


@lru_cache(maxsize=4096)
def _header_unit(path: tuple[str, ...]) -> Unit:
    """The nearest header to the values has the last word."""
    units = [label_unit(part) for part in reversed(path)]
    nearest = next((unit for unit in units if unit.measure), NO_UNIT)
    if nearest.measure not in ("", "shares"):
        return nearest
    currency = next((unit.currency for unit in units if unit.currency), "")
    scale = next((unit.scale for unit in units if unit.scale), 0)
    return nearest._replace(scale=scale) if nearest.measure else Unit(currency, scale)


def _may_be_left_out(sample: Sample, numbers: Notation, unit: Unit) -> bool:
    """Statements print `$` and `%` only in the first row and in totals; not so "million"."""
    if unit.scale or unit.currency:
        return not unit.scale
    forms = numbers.forms
    first = next(shape for shape in sample.shapes if shape in forms)
    return (
        forms[first].unit == unit
        or _header_unit(sample.column.path) == unit
        or all(form.unit == unit or form.digits == "0" for form in forms.values())
    )


def _rows_in(sample: Sample, numbers: Notation, unit: Unit) -> list[int]:
    return sample.rows_with(numbers.shapes_where(lambda form: form.unit == unit))
