"""A column's unit: from its cells, then its header, then the words around the table."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from gridwright.core.items import FoundTable
from gridwright.interpret.rows.roles import Outline
from gridwright.interpret.types.raw_column import RawColumn
from gridwright.interpret.units import quantities
from gridwright.interpret.units.phrases import (
    StatedUnits,
    label_unit,
    speaks_of_figures,
    states_percentages,
    table_statement,
)
from gridwright.interpret.units.row_units import RowUnits, Size, largest
from gridwright.options import Options
from gridwright.text.kinds import kind_of
from gridwright.text.numbers import Notation
from gridwright.text.units import LIKE_A_SIGN, NO_UNIT, PERCENT, Unit, same_unit
from gridwright.text.wording import says_note

_PERIOD = r"(?i)(?:FY|[QH][1-4]) ?(?:\d\d){0,2}|.*\bended\b.*|(?:19|20)\d\d \S{1,6}"
_YEARS = r"(?:(?:1[89]|20)\d\d\n+)+"
# Statements print these in single rows among their amounts.
_ROW_MEASURES = frozenset(
    [*(Unit(measure=word) for word in "% x × pp bp bps pts days years".split()), Unit("p")]
)


class ColumnUnits(NamedTuple):
    unit: Unit
    by_row: Mapping[int, Unit] = {}
    stray: Unit | None = None  # cells with this unit do not fit the column


class _Header(NamedTuple):
    unit: Unit
    is_period: bool  # under a heading such as "2026", it is the rows that say what is measured


class UnitFinder:
    def __init__(
        self,
        columns: Sequence[RawColumn],
        outline: Outline,
        found: FoundTable,
        options: Options,
    ) -> None:
        self.columns, self.label_columns = columns, outline.label_columns
        self.found, self.rescale = found, options.rescale
        self.applies_scales = options.rescale or options.long  # to each value
        self.statement, self.is_inherited, self.is_twin = StatedUnits(), False, False
        if options.types or any(raw.numbers.forms for raw in columns):
            self.statement = _own_statement(columns[0], found)
            if not self.statement.unit.scale:
                self._inherit(found)
        self.rows = RowUnits(columns, outline, self.statement)

    def _inherit(self, found: FoundTable) -> None:
        twin = table_statement(found.above_twin)
        if twin.unit.scale and self.statement.unit.currency in ("", twin.unit.currency):
            self.statement, self.is_inherited, self.is_twin = twin, True, True
            return
        earlier = next((s for s in map(table_statement, found.lead_ins) if s.unit.scale), None)
        # A table that names a currency and no scale means what it says: "Prices in CHF".
        if earlier and not self.statement.unit.currency and self._may_be_in(earlier.unit, found):
            self.statement, self.is_inherited = earlier, True

    def _may_be_in(self, unit: Unit, found: FoundTable) -> bool:
        """Whether a table may hold rounded amounts, and not prices or counts."""
        about = f"{found.caption} {found.text_above} {self.columns[0].header}".lower()
        return (
            (bool(unit.currency) or self._shows_currency)
            and (self._amounts.places < 2 or self._amounts.whole > 2)
            and not re.search(quantities.NEVER_ROUNDED, about)
        )

    def of_column(self, raw: RawColumn, numbers: Notation) -> ColumnUnits | None:
        """None where the column mixes currencies or measures."""
        header = _header(raw.column.labels)
        written, stray = numbers.units, None
        odd_units = self._odd_units(raw, numbers, header) if len(written) > 1 else {}
        if odd_units:
            written = written.difference(odd_units.values())
        own = min(written, default=NO_UNIT)
        if len(written) > 1:
            marked = written - {NO_UNIT}
            if len(set(map(same_unit, marked))) > 1:
                return None
            own = min(marked)
            if NO_UNIT in written and not _may_be_left_out(raw, numbers, own):
                is_rare = 2 * len(_rows_in(raw, numbers, NO_UNIT)) > raw.count(numbers.forms)
                own, stray = (NO_UNIT, own) if is_rare else (own, NO_UNIT)
                if is_rare and raw.stored:  # a stored number is one in any format
                    odd_units |= _cell_units(raw, numbers.where(lambda f: f.unit != NO_UNIT))
                    stray = None
        unit = own if own.measure or own.scale else self._completed(raw, own, header)
        # Under the header "Price (€)", the row "Coffee (kg)" is in euros like the others.
        is_open = unit.scale or (unit.currency and not header.unit.currency)
        if unit == NO_UNIT and raw.index:
            is_open = header.is_period or (
                self.rows.are_in_sections and self._holds_amounts(raw, header)
            )
        if is_open and not unit.measure:
            odd_units = self.rows.among_amounts(raw, numbers, unit) | odd_units
        if (
            self.applies_scales
            and unit.scale
            and not own.scale
            and (rows := self.rows.unlike_amounts(raw, numbers, odd_units))
        ):
            why = f"though {raw.texts[rows[0]]!r} may be a price, a count or a rate"
            self._assume(raw, unit.scale, why, rows)
        return ColumnUnits(unit, odd_units, stray)

    def as_asked(self, raw: RawColumn, numbers: Notation) -> ColumnUnits:
        """In a column that has to be numbers, cells that disagree keep a unit each."""
        found = self.of_column(raw, numbers)
        if found and found.stray is None:
            return found
        return ColumnUnits(NO_UNIT, _cell_units(raw, numbers))

    def _completed(self, raw: RawColumn, own: Unit, header: _Header) -> Unit:
        """What the cells leave unsaid comes from the header, then from around the table."""
        stated, table = header.unit, self.statement.unit
        if stated == PERCENT and ".999" in raw.distinct:  # a winning "percentage" of .813
            return own
        currency = own.currency or stated.currency
        if stated.measure == "per share" or (stated.measure == "shares" and not currency):
            return self.statement.of_shares(stated, currency)
        if stated.is_per or (stated.measure and not currency):
            return stated._replace(currency=currency)
        if stated.scale or table == NO_UNIT:
            return Unit(currency, stated.scale)
        if table == PERCENT:
            return PERCENT if not currency and self._may_be_percentages(raw) else Unit(currency)
        if not (currency or self._holds_amounts(raw, header)):
            return NO_UNIT
        scale = 0 if re.search(quantities.PRICE, raw.title.lower()) else table.scale
        if scale and self.is_inherited:
            self._assume(raw, scale, "by the words above an earlier table")
        elif scale and not currency and self._may_not_be_money(raw, header):
            self._assume(raw, scale, "though it lacks the currency sign that other columns have")
        elif scale and self._named and not (header.is_period or raw.title in self._named):
            self._assume(raw, scale, f"though that is said only of {self._named[0]!r}")
        return Unit(currency or table.currency, scale)

    @cached_property
    def _named(self) -> list[str]:
        """The columns that the scale is stated for, as in "Market value in $000"."""
        found = self.found
        stating = [
            it.lower() for it in (found.caption, found.text_above) if table_statement(it).unit.scale
        ]
        titles = (it.title for it in self.columns[self.label_columns :] if it.title[:1].isalpha())
        return [
            it
            for it in titles
            if any(re.search(rf"\b{re.escape(it.lower())} in\b", text) for text in stating)
        ]

    def _assume(self, raw: RawColumn, scale: int, why: str, rows: Sequence[int] = ()) -> None:
        if self.applies_scales:
            message = f"is taken to be in {Unit(scale=scale)}, {why}"
            raw.report("assumed_scale", "doubt", message, rows)

    def _may_not_be_money(self, raw: RawColumn, header: _Header) -> bool:
        is_money = re.search(
            f"{quantities.MONEY}|{quantities.COST}|{quantities.SUM}", raw.header.lower()
        )
        has_sign = re.search(LIKE_A_SIGN, raw.distinct_lines)  # as in "$ —"
        return self._shows_currency and not (header.is_period or is_money or has_sign)

    def _holds_amounts(self, raw: RawColumn, header: _Header) -> bool:
        """The table's scale is not that of its years, ranks, rates and counts."""
        title = raw.title.lower()
        if raw.index < self.label_columns or re.search(quantities.COLUMN_WITHOUT_UNIT, title):
            return False
        if self._holds_rates(raw):
            return False
        if header.is_period or re.search(quantities.MONEY, title):
            return True
        is_beside_money = any(re.search(quantities.MONEY, s.title.lower()) for s in self.columns)
        is_in_money = is_beside_money or self.statement.unit.currency
        may_be_years = raw.index == 0 or len(raw.texts) > 1
        return not (
            (self.is_inherited and not (self.is_twin or self._shows_currency))
            or (may_be_years and re.fullmatch(_YEARS, raw.lines.lstrip() + "\n"))
            or (is_beside_money and re.fullmatch(quantities.THINGS, title))
            or (is_in_money and re.search(quantities.NOT_MONEY, title))
            or self._holds_fractions(raw)
        )

    def _may_be_percentages(self, raw: RawColumn) -> bool:
        is_count = re.search(
            rf"{quantities.COUNTS}|\b(?:n|base|rank|sample|age)\b", raw.header.lower()
        )
        return raw.index > 0 and largest(raw.numbers).whole < 4 and not is_count

    def _holds_rates(self, raw: RawColumn) -> bool:
        """Whether a column's figures are small, and its header names a rate."""
        title = raw.title.lower()
        return largest(raw.numbers).is_rate_among(self._amounts) and self.rows.names_rate(
            title, beside=[each.title for each in self.columns]
        )

    def _holds_fractions(self, raw: RawColumn) -> bool:
        """Whether a column has more places than the amounts, and is all below 1 or a ratio."""
        places, usual = largest(raw.numbers).places, self._amounts.places
        if all(digits[0] in "0.," for digits in raw.numbers.digits):
            return places > min(usual, 2)
        return places > usual and bool(re.search(quantities.MAYBE_RATIO, raw.title.lower()))

    @cached_property
    def _amounts(self) -> Size:
        """Of the table's largest figures, percentages and other measures aside."""
        amounts = (each.numbers.where(lambda form: not form.unit.measure) for each in self.columns)
        return max(map(largest, amounts), key=Size.rank)

    @property
    def _shows_currency(self) -> bool:
        return any(unit.currency for each in self.columns for unit in each.numbers.units)

    def _odd_units(self, raw: RawColumn, numbers: Notation, header: _Header) -> dict[int, Unit]:
        """In a statement, the cells that are percentages, multiples or pence among its amounts."""
        units = numbers.units & _ROW_MEASURES
        if not units or (
            numbers.units == {PERCENT, NO_UNIT} and self._are_percentages(raw, numbers)
        ):
            return {}
        cells = _cell_units(raw, numbers.where(lambda form: form.unit in units))
        if units != {PERCENT} and (
            units == numbers.units or 2 * len(cells) > raw.count(numbers.forms)
        ):
            return {}
        is_statement = self.statement.unit.scale or raw.roles or header.is_period
        return cells if is_statement or all(map(self.rows.is_of_percentages, cells)) else {}

    def _are_percentages(self, raw: RawColumn, numbers: Notation) -> bool:
        """Whether the cells without the sign are percentages too."""
        bare = numbers.where(lambda form: form.unit == NO_UNIT)
        has_thousands = any("," in shape for shape in bare.ambiguous)
        if has_thousands or not _may_be_left_out(raw, numbers, PERCENT):
            return False
        # The labels may set the two kinds apart: "Margin 45%", "Employees 340".
        is_ratio, signed = self.rows.is_labelled_as_ratio, _rows_in(raw, numbers, PERCENT)
        return not all(map(is_ratio, signed)) or any(map(is_ratio, raw.rows_with(bare.forms)))


def _own_statement(first: RawColumn, found: FoundTable) -> StatedUnits:
    """From the table's corner, title, first rows or caption, or the line above it."""
    corner = () if first.numbers.forms else first.column.path
    top_rows = [first.column.texts[row] for row in (0, 1) if row in first.roles]
    bracketed = [text for text in top_rows if text[:1] == "("]
    places = (*corner, first.body.title, *bracketed, found.caption, found.text_above)
    notes = (*found.notes, found.text_below if says_note(found.text_below) else "")
    places += tuple(filter(speaks_of_figures, notes))
    stated = [table_statement(place) for place in places if place]
    scaled = next((each for each in stated if each.unit.scale), StatedUnits())
    currency = next(filter(None, (each.unit.currency for each in (scaled, *stated))), "")
    if not (currency or scaled.unit.scale) and any(map(states_percentages, places)):
        return StatedUnits(PERCENT)
    return scaled._replace(unit=Unit(currency, scaled.unit.scale))


@lru_cache(maxsize=4096)
def _header(path: tuple[str, ...]) -> _Header:
    title = path[-1] if path else ""
    is_period = kind_of(title).is_temporal or re.fullmatch(_PERIOD, title)
    is_open = is_period and not re.search(quantities.PRICE, " ".join(path).lower())
    unit = _header_unit(path)
    if title.lower().endswith("shares") and not (unit.currency or unit.measure):
        unit = unit._replace(measure="shares")
    return _Header(unit, bool(is_open))


def _header_unit(path: tuple[str, ...]) -> Unit:
    """The nearest header to the values has the last word."""
    units = [label_unit(part) for part in reversed(path)]
    nearest = next((unit for unit in units if unit.measure), NO_UNIT)
    if nearest.measure not in ("", "shares"):
        return nearest
    currency = next((unit.currency for unit in units if unit.currency), "")
    scale = next((unit.scale for unit in units if unit.scale), 0)
    return nearest._replace(scale=scale) if nearest.measure else Unit(currency, scale)


def _may_be_left_out(raw: RawColumn, numbers: Notation, unit: Unit) -> bool:
    """Statements print `$` and `%` only in the first row and in totals; not so "million"."""
    if unit.scale or unit.currency:
        return not unit.scale and unit not in _ROW_MEASURES
    forms = numbers.forms
    first = next(shape for shape in raw.shapes if shape in forms)
    return unit in (forms[first].unit, _header(raw.column.labels).unit)


def _rows_in(raw: RawColumn, numbers: Notation, unit: Unit) -> list[int]:
    return raw.rows_with(numbers.shapes_where(lambda form: form.unit == unit))


def _cell_units(raw: RawColumn, numbers: Notation) -> dict[int, Unit]:
    forms, shapes = numbers.forms, raw.shapes
    return {row: forms[shapes[row]].unit for row in raw.rows_with(forms)}
