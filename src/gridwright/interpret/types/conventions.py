"""Which mark is the decimal one, and whether the day comes first.

Evidence comes from the column, then the table, then the document's language. `locale` overrides.
"""

import re
from collections.abc import Iterable, Sequence, Set
from functools import cached_property

from gridwright.core.items import FoundTable
from gridwright.errors import OptionError
from gridwright.interpret.types import stored
from gridwright.interpret.types.identifiers import are_identifiers
from gridwright.interpret.types.raw_column import MISFIT_SHARE, RawColumn
from gridwright.text import locales

_DAY_AND_MONTH = r"(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(?=\d\d(?:\d\d)?\b)"
# To speak for another column, a date must not be a sort code, a version or a score.
_CERTAIN_DATE = r"(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(?=\d{4}\b|(?<=/)\d\d\b)"
_ORDER_IN_HEADER = r"(?i)\b(?:(dd|tt|jj)[-/.]mm|mm[-/.]dd)[-/.](?:yy|jj|aa)"
_LONG_GROUP = ",[09]{4}"  # "13,5000" among "13,500" has a digit too many
_COORDINATE = r"(?i)\b(?:lat|lon|lng|(?:lat|long)itud\w*|(?:breiten|längen)grad)\b"
_PADDED, _UNROUND_HUNDREDS = r"(?m)\.\d\d0$", r"(?m)^\d(?!00)\d\d$"
_MONTHS, _DAYS = 12, 31


class Conventions:
    def __init__(self, columns: Sequence[RawColumn], found: FoundTable, locale: str | None) -> None:
        if locale is not None and not (isinstance(locale, str) and locales.locale_of(locale)):
            raise OptionError(f"unknown locale {locale!r}; give one such as en_US, en_GB or de")
        self.columns, self.found, self.locale = columns, found, locale or ""
        self.language = locale or found.language

    def decimal_mark(self, raw: RawColumn) -> str | None:
        """None where two readings remain."""
        is_stored = raw.stored and raw.numbers.separators
        if is_stored and (mark := stored.decimal_mark_of(raw.texts, raw.stored)):
            return mark
        if self.locale and (symbols := locales.number_symbols(self.locale)):
            return symbols[0]
        own = _shown_mark(raw)
        ambiguous = raw.numbers.ambiguous
        if not ambiguous:
            return own or self.loose_decimal_mark(raw)
        if own and not _is_outnumbered(raw, own, ambiguous):
            return own
        if not own and (implied := _implied_mark(raw, ambiguous)):
            return implied
        if self._other_marks(raw) or self._symbols:
            return self._outside_mark(raw, ambiguous) or own
        if own:
            return self._on_thin_evidence(raw) if own == "," else "."
        return self._without_evidence(raw, ambiguous)

    def _without_evidence(self, raw: RawColumn, ambiguous: Set[str]) -> str | None:
        """1,234 is a thousand and 1.234 a fraction, with a doubt where the other is as likely."""
        delimiter, has_points = self.found.delimiter, "." in raw.numbers.separators
        if delimiter == "," or not (has_points or delimiter == ";"):
            return "."
        if any(map(_is_continental, ambiguous)):  # a sum of money, or the price of a litre of fuel
            return None
        has_hundreds = has_points and re.search(_UNROUND_HUNDREDS, raw.lines)
        if not (has_hundreds or delimiter == ";"):
            return "."
        # Whoever writes the fraction 1.200 would write 853.000 beside it.
        mark = "," if has_hundreds and re.search(_PADDED, raw.lines) else "."
        rows = raw.rows_with(ambiguous)
        reading = "a fraction" if mark in raw.shapes[rows[0]] else "thousands"
        message = (
            f"has cells like {raw.texts[rows[0]]!r}, read as {reading} on thin evidence; "
            "locale= (--locale) settles it, as in en or de"
        )
        raw.report("ambiguous_number", "doubt", message, rows)
        return mark

    def _on_thin_evidence(self, raw: RawColumn) -> str:
        telling = _shapes_showing(raw, ",")
        if all(re.search(_LONG_GROUP, shape) for shape in telling):
            return "."
        rows = raw.rows_with(telling)
        message = (
            f"was read with a decimal comma only because of cells like {raw.texts[rows[0]]!r}; "
            "locale= (--locale) settles it"
        )
        raw.report("ambiguous_number", "doubt", message, rows)
        return ","

    def _outside_mark(self, raw: RawColumn, ambiguous: Set[str]) -> str | None:
        marks = self._other_marks(raw)
        if len(marks) == 1:
            return marks.pop()
        if not self._symbols:
            return None
        mark, group = self._symbols
        # French writes neither a fraction nor a thousand as 1.234.
        is_foreign = mark == "," and group != "." and any("." in shape for shape in ambiguous)
        return None if is_foreign else mark

    def _other_marks(self, raw: RawColumn) -> set[str]:
        return {mark for mark, shown_in in self._table_marks.items() if shown_in != [raw]}

    @cached_property
    def _table_marks(self) -> dict[str, list[RawColumn]]:
        marks: dict[str, list[RawColumn]] = {}
        for raw in self.columns:
            mark = _shown_mark(raw)
            if mark and not are_identifiers(raw):
                marks.setdefault(mark, []).append(raw)
        return marks

    @property
    def _table_mark(self) -> str | None:
        return next(iter(self._table_marks)) if len(self._table_marks) == 1 else None

    @property
    def _symbols(self) -> tuple[str, str] | None:
        return locales.number_symbols(self.language)

    def loose_decimal_mark(self, raw: RawColumn) -> str:
        """For the single numbers in a column whose type does not depend on it."""
        if ".9" not in raw.distinct_lines and ",9" not in raw.distinct_lines:
            return "."
        symbols = locales.number_symbols(self.locale)
        return symbols[0] if symbols else self._table_mark or "."

    def date_order(self, raw: RawColumn, *, short_year: bool) -> str | None:
        """`dmy`, `mdy` or, with a year of two digits, `ymd`; None where two readings remain."""
        usual = locales.date_order(self.locale)
        if usual and (usual != "ymd" or short_year):
            return usual
        if short_year and self._usual_order == "ymd":
            return "ymd"
        pairs = _pairs(raw.lines)
        if order := _stated_order(raw.header):
            return order
        if short_year and _may_start_with_year(raw, pairs):
            return self._usual_order
        if order := _shown_order(pairs):
            return order
        order = self.known_order or ("dmy" if all(a == b for a, b in pairs) else None)
        return None if order == "ymd" else order

    @property
    def known_order(self) -> str | None:
        """Without a look at any one column."""
        # No country that writes a decimal comma puts the month first.
        by_mark = "dmy" if self._table_mark == "," else None
        return self._table_order or self._usual_order or by_mark

    @cached_property
    def _table_order(self) -> str | None:
        around = "\n".join([self.found.caption, self.found.text_above])
        texts = [around, *(raw.lines for raw in self.columns if _may_have_dates(raw))]
        orders = set(map(order_shown_in, texts)) - {None}
        return orders.pop() if len(orders) == 1 else _stated_order(around)

    @property
    def _usual_order(self) -> str | None:
        # English is written both ways, so it takes a country to tell.
        return None if self.language.lower() == "en" else locales.date_order(self.language)


def _shapes_showing(raw: RawColumn, mark: str) -> Set[str]:
    return raw.numbers.shapes_where(lambda form: form.marks == mark)


def _shown_mark(raw: RawColumn) -> str | None:
    """The mark that most of a column's telling cells need."""
    if len(marks := raw.numbers.marks) < 2:
        return next(iter(marks), None)
    return max(".,", key=lambda mark: raw.count(_shapes_showing(raw, mark)))


def _implied_mark(raw: RawColumn, ambiguous: Set[str]) -> str | None:
    """Where digits such as 1,234 leave it open, what they stand for may tell."""
    separator = raw.numbers.separators
    if len(separator) > 1:
        return None
    if re.search(_COORDINATE, raw.header):
        return separator
    is_grouping = any(map(_is_large_money, ambiguous)) or _totals_whole_numbers(raw, ambiguous)
    return ".,".replace(separator, "") if is_grouping else None


def _is_continental(shape: str) -> bool:
    return "." in shape and shape.endswith("€")


def _is_large_money(shape: str) -> bool:
    """After $ and £, a comma groups thousands. Only small prices have three decimal places."""
    return ("," in shape and shape[0] in "$£") or (_is_continental(shape) and "99." in shape)


def _totals_whole_numbers(raw: RawColumn, ambiguous: Set[str]) -> bool:
    """A total of 1.178 below 268 and 233 is no fraction."""
    totals = (raw.shapes[row] for row, role in raw.roles.items() if role == "total")
    return "999" in raw.distinct and not ambiguous.isdisjoint(totals)


def _is_outnumbered(raw: RawColumn, mark: str, ambiguous: Set[str]) -> bool:
    """One "3,45" among twenty like "1,234" may be a slip, and must not turn them all around."""
    if not any(mark in shape for shape in ambiguous):
        return False
    shown = raw.count(_shapes_showing(raw, mark))
    return shown * MISFIT_SHARE <= shown + raw.count(ambiguous)


def _may_start_with_year(raw: RawColumn, pairs: set[tuple[int, int]]) -> bool:
    """26-03-04, 26-03-05 and 26-03-09 are days of one year as likely as one day in three years."""
    if len({first for first, _ in pairs}) > 1 or all(first <= _MONTHS for first, _ in pairs):
        return False
    return len(set(re.findall(r"\d[-/.]\d\d?[-/.]([0-2]\d|3[01])\b", raw.lines))) > 2


def _may_have_dates(raw: RawColumn) -> bool:
    return re.search(_CERTAIN_DATE, raw.distinct_lines) is not None


def _pairs(text: str, date: str = _DAY_AND_MONTH) -> set[tuple[int, int]]:
    """The first two numbers of the dates in a text."""
    pairs = {(int(first), int(second)) for first, _, second in set(re.findall(date, text))}
    return {pair for pair in pairs if min(pair) > 0 and max(pair) <= _DAYS}


def order_shown_in(text: str) -> str | None:
    return _shown_order(_pairs(text, _CERTAIN_DATE))


def _shown_order(pairs: Iterable[tuple[int, int]]) -> str | None:
    lead = sum((first > _MONTHS) - (second > _MONTHS) for first, second in pairs)
    return "dmy" if lead > 0 else "mdy" if lead < 0 else None


def _stated_order(text: str) -> str | None:
    stated = re.search(_ORDER_IN_HEADER, text)
    return stated and ("dmy" if stated[1] else "mdy")
