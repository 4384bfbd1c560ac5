"""The rows of a statement that are not in their column's unit: per share, counts, ratios."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from gridwright.core.packed import joined
from gridwright.interpret.rows.roles import Outline
from gridwright.interpret.types.raw_column import RawColumn
from gridwright.interpret.units import quantities
from gridwright.interpret.units.phrases import StatedUnits, label_unit
from gridwright.text.numbers import Notation
from gridwright.text.shapes import rows_matching, words_in
from gridwright.text.units import NO_UNIT, PERCENT, Unit

# A label without any of these states no unit, and most labels have none.
_HINTS = (
    *"share|%|percent|eps|dilutive|denominator|(|（|price| per |days | ratio| count".split("|"),
    *"aktie|par action|acción|ação|azione|aandeel|aksje|株当|每股|주당|акцию".split("|"),
    *quantities.COUNTS.split("|"),
)
_LONGEST = 150  # rows of a list of key figures
_CENTS = re.compile(r"[.,][09]{2}$|^0[.,][09]{3}$|^[09]{1,2}[.,][09]{4}$").search  # of shapes
_FRACTION = re.compile(r"[.,][09]{1,2}$").search


class Size(NamedTuple):
    """How long a figure is before its decimal mark, and after."""

    whole: int
    places: int

    def rank(self) -> tuple[int, int]:
        return self.whole, -self.places

    def is_rate_among(self, amounts: "Size") -> bool:
        """Whether it is below a hundred, and they are not."""
        return self.whole <= 2 < amounts.whole


class RowUnits:
    def __init__(
        self, columns: Sequence[RawColumn], outline: Outline, statement: StatedUnits
    ) -> None:
        self.columns, self.outline, self.statement = columns, outline, statement
        self._label_texts = columns[max(outline.label_columns - 1, 0)].column.texts  # innermost
        self._is_of_percentages: dict[int, bool] = {}  # by row; every column asks

    def among_amounts(self, raw: RawColumn, numbers: Notation, unit: Unit) -> dict[int, Unit]:
        """The rows whose label, section or decimal places say that they are something else."""
        by_row: dict[int, Unit] = {}
        if unit.scale:
            by_row = dict.fromkeys(self._key_figures(raw, numbers), NO_UNIT)
            by_row |= self._finer_rows(raw, numbers, unit)
        for row, (stated, is_inherited) in self._stated_by_row.items():
            if not (form := numbers.forms.get(raw.shapes[row])):
                continue
            if stated.measure == "per share":
                # Under "Earnings per share" stands also the net income that is divided.
                if not is_inherited or _CENTS(form.digits):
                    by_row[row] = self.statement.of_shares(stated, unit.currency)
            elif stated.is_per:
                if not is_inherited:
                    by_row[row] = stated._replace(currency=stated.currency or form.unit.currency)
            elif stated.measure == "price":
                if not is_inherited:
                    by_row[row] = Unit(stated.currency or unit.currency)
            elif (form.unit.currency and (stated.measure or not stated.scale)) or self._is_pay(row):
                continue
            elif stated.measure == "shares":
                by_row[row] = self.statement.of_shares(stated, unit.currency)
            else:
                by_row[row] = stated._replace(currency=stated.currency or form.unit.currency)
        for row in self._small_rows_after_per_share(raw, numbers, by_row) if unit.scale else ():
            if re.search(quantities.ALSO_PER_SHARE, self._labels[row]):
                by_row[row] = Unit(unit.currency, measure="per share")
        return by_row

    def unlike_amounts(
        self, raw: RawColumn, numbers: Notation, known: Mapping[int, Unit]
    ) -> list[int]:
        """The rows that look like no amount of their column, and whose label does not say."""
        finer = [row for row in raw.rows_with(_finer_shapes(numbers)) if row not in known]
        figures = raw.count(numbers.forms)
        are_usual = 4 * len(finer) > figures or 2 * len(finer) > figures - len(known)
        if raw.stored or are_usual or largest(numbers).whole < 3:
            finer = []
        unnamed = (
            row for row in self._unnamed if row not in known and raw.shapes[row] in numbers.forms
        )
        return sorted({*finer, *unnamed, *self._small_rows_after_per_share(raw, numbers, known)})

    @cached_property
    def _unnamed(self) -> list[int]:
        """Among key figures, which open with revenue and have no sums: those that name no money."""
        labels, roles = self._labels, self.outline.roles
        is_open = re.fullmatch(r"(?:net |total )?(?:revenues?|sales|turnover)", labels[0])
        if not is_open or self.outline.claims.keys() - {0} or "section" in roles:
            return []
        money = "|".join([quantities.MONEY, quantities.COST, quantities.SUM, quantities.FINANCIAL])
        rows = range(min(len(labels), _LONGEST))
        return [row for row in rows if not re.search(money, " ".join(self._path(row)).lower())]

    def _small_rows_after_per_share(
        self, raw: RawColumn, numbers: Notation, known: Mapping[int, Unit]
    ) -> list[int]:
        rows = []
        for start in [row for row in known if known[row].measure == "per share"]:
            for row in range(start + 1, len(raw.texts)):
                form = numbers.forms.get(raw.shapes[row])
                if (
                    row in known
                    or not form
                    or not _size(form.digits).is_rate_among(largest(numbers))
                ):
                    break
                rows.append(row)
        return rows

    def _key_figures(self, raw: RawColumn, numbers: Notation) -> Iterator[int]:
        """Rows such as "Stores" and "Tax rate", where their figures bear the label out."""

        def sizes(rows: list[int]) -> Iterator[tuple[int, Size]]:
            for row in rows:
                if (form := numbers.forms.get(raw.shapes[row])) and form.unit == NO_UNIT:
                    yield row, _size(form.digits)

        yield from (row for row, size in sizes(self._things) if not size.places)
        yield from (row for row, size in sizes(self._rates) if size.is_rate_among(largest(numbers)))

    @cached_property
    def _things(self) -> list[int]:
        """Rows such as "Stores" are counts where they follow the amounts and are no part of one."""
        rows = self._rows_named(rf"(?:total )?{quantities.THINGS}(?: at .*| open| \(.*)?")
        if not rows or re.search(quantities.CHANNEL, "\n".join(self._labels[rows[0] - 1 :])):
            return []
        return [
            row
            for row in rows
            if re.search(quantities.MONEY, "\n".join(self._labels[:row]))
            and not re.search(quantities.MONEY, " ".join(self._path(row)).lower())
            and not self._is_addend(row, "revenue|sales")
        ]

    @cached_property
    def _rates(self) -> list[int]:
        rows = self._rows_named(f".*{quantities.RATE}")
        return [row for row in rows if self.names_rate(self._labels[row], [self._labels[row - 1]])]

    def names_rate(self, label: str, beside: Sequence[str]) -> bool:
        """A margin is an amount beside the costs, and where percentages have their sign."""
        if not re.search(f"{quantities.RATE}$", label):
            return False
        has_signs = any(PERCENT in each.numbers.units for each in self.columns)
        is_amount = has_signs or re.search(r"\bcosts?\b|cogs|kosten", " ".join(beside).lower())
        return not ("marg" in label and is_amount)

    def _is_pay(self, row: int) -> bool:
        """Among costs that add up, "Employees" is what they are paid."""
        is_staff = re.fullmatch(quantities.STAFF, self._labels[row]) is not None
        return is_staff and self._is_addend(row, quantities.COST)

    @cached_property
    def _labels(self) -> list[str]:
        return list(map(str.lower, self._label_texts))

    def _rows_named(self, pattern: str) -> list[int]:
        is_named = re.compile(pattern).fullmatch
        return [row for row, label in enumerate(self._labels[:_LONGEST]) if is_named(label)]

    def _is_addend(self, row: int, subject: str) -> bool:
        """Whether the next total below a row is a plain one, or one of this subject."""
        claims = self.outline.claims
        if not (total := next((r for r in range(row + 1, row + _LONGEST) if r in claims), 0)):
            return False
        return claims[total] != "named" or re.search(subject, self._labels[total]) is not None

    def _finer_rows(self, raw: RawColumn, numbers: Notation, unit: Unit) -> dict[int, Unit]:
        """Rows with more decimal places than the amounts, if some words bear the difference out."""
        if not (shapes := _finer_shapes(numbers)):
            return {}
        rows, exception = raw.rows_with(shapes), self.statement.exception
        by_row = {row: own for row in rows if (own := self._of_fraction(row, unit)) is not None}
        if exception is not None and len(rows) * 2 < raw.count(numbers.forms):
            if not exception.measure:  # "except ratios"
                return dict.fromkeys(rows, exception) | by_row
            in_cents = [row for row in rows if _CENTS(numbers.forms[raw.shapes[row]].digits)]
            return dict.fromkeys(in_cents, exception._replace(currency=unit.currency)) | by_row
        return by_row

    def _of_fraction(self, row: int, unit: Unit) -> Unit | None:
        label = self._label_texts[row]
        if (stated := label_unit(label)).measure or stated.scale:
            return None
        if stated.currency or re.search(quantities.PRICE, label.lower()):
            return Unit(stated.currency or unit.currency)
        return NO_UNIT if re.search(quantities.QUOTIENT, label.lower()) else None

    @cached_property
    def _stated_by_row(self) -> dict[int, tuple[Unit, bool]]:
        """What the nearest label on each row's path states, and whether it is a section's."""
        columns = [each.column.texts for each in self.columns[: self.outline.label_columns or 1]]
        hinting = {
            label.rstrip(":： ")
            for texts in (*columns, self._sections)
            for label in _hinting(texts)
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

    @cached_property
    def _sections(self) -> list[str]:
        lone, roles = self.outline.lone, self.outline.roles
        return [self.columns[lone[r]].column.texts[r] for r in lone if roles[r] == "section"]

    @cached_property
    def are_in_sections(self) -> bool:
        """Whether sections state the units, as "Estimate ('000)" and "Proportion (%)" do."""
        return any(unit.scale or unit == PERCENT for unit in map(label_unit, self._sections))

    def is_labelled_as_ratio(self, row: int) -> bool:
        return re.search(quantities.MAYBE_RATIO, " ".join(self._path(row)).lower()) is not None

    def is_of_percentages(self, row: int) -> bool:
        if row not in self._is_of_percentages:
            forms = (
                each.numbers.forms.get(each.shapes[row])
                for each in self.columns
                if each.numbers.forms
            )
            units = [form.unit for form in forms if form]
            is_throughout = len(units) > 1 and set(units) == {PERCENT}
            self._is_of_percentages[row] = is_throughout or self.is_labelled_as_ratio(row)
        return self._is_of_percentages[row]

    def _path(self, row: int) -> Sequence[str]:
        path, first = self.outline.paths[row], self.columns[0].column.texts[row].rstrip(":： ")
        return path if path and self.outline.label_columns else (*path, first)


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
    lines = joined(labels, "\n", " ").lower()
    hints = "|".join(map(re.escape, words_in(lines, _HINTS)))
    return {labels[row] for row in rows_matching(hints, lines)} if hints else set()


@lru_cache(maxsize=4096)
def _row_unit(label: str) -> Unit | None:
    unit, lowered = label_unit(label), label.lower()
    if unit.measure or unit.scale:
        return unit
    if re.search(quantities.ROW_OF_PRICES, lowered):
        return unit._replace(measure="price")
    return NO_UNIT if re.fullmatch(quantities.ROW_WITHOUT_UNIT, lowered) else None
