"""A column of dates or times, in one format or, with their years in full, in several."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from functools import cache
from typing import Any

from gridwright.core.coded import distinct, mapped
from gridwright.interpret.types.column import ColumnType, TypedColumn
from gridwright.interpret.types.conventions import Conventions
from gridwright.interpret.types.identifiers import names_identifiers
from gridwright.interpret.types.raw_column import RawColumn
from gridwright.text import locales
from gridwright.text.dates import Calendar, MomentForm, moment_form, reader
from gridwright.text.field_names import names_date
from gridwright.text.shapes import shaped

Forms = dict[str, MomentForm]

# Tried where the document does not say its language, or says it wrongly. They agree on every name
# that they share. Loading them all takes long, so a word must first look like a month.
_COMMON_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "id", "ro", "ru", "uk")
_DURATION = (
    r"(?i)\b(?:length|duration|elapsed|lap|pace|split|gap|score|result|ratio|verse|a?toi|mp"
    r"|min(?:ute)?s?|hours|runtime|possession|dauer|länge|ergebnis|durée|duración|durata)\b"
)
_TIME_OF_DAY = (
    r"(?i)\b(?:start|end|begin|open|clos|depart|arriv|kick|sun(?:rise|set)|uhr|abfahrt|ankunft"
    r"|heure|hora)"
)
_BIRTH = r"(?i)\b(?:born|birth\w*|dob|geb\w*|naissance|nacimiento|nascita)\b"
_LAST_SHORT_YEAR = 2049
_MONTHS = 12
_NO_END = 9999  # the year that databases give to what has not ended
_PATTERNS = {"dmy": ("%d", "%m"), "mdy": ("%m", "%d")}


def infer_dates(raw: RawColumn, conventions: Conventions) -> TypedColumn | None:
    """None where the column is not one of dates or times."""
    forms, calendar = _in_one_calendar(raw, conventions.language)
    if not (forms := _in_commonest_format(raw, forms)):
        return None
    model = max(forms.values(), key=lambda form: len(form.pattern))
    if not _is_plausible(raw, model, forms):
        return None
    order = _order(raw, conventions, _leading_pattern(forms))
    column = _column(raw, forms, order or "dmy", calendar, model.type)
    if not raw.tolerates(column.misfits, words=True):
        return None
    if order:
        _report_mixed_formats(raw, column, forms)
    return _if_settled(raw, column, forms, order)


def infer_compact_dates(raw: RawColumn, conventions: Conventions) -> TypedColumn | None:
    """20230522 is a date under a heading that says so."""
    if raw.numbers.forms.keys() != {"99999999"} or not names_date(raw.title):
        return None
    column = dates_by_pattern(raw, conventions, "%Y%m%d")
    days = set(column.values) - {None}
    is_plausible = all(1800 < day.year < 2200 or day.year == _NO_END for day in days)
    return column if is_plausible and raw.tolerates(column.misfits) else None


def dates_as_asked(
    raw: RawColumn, conventions: Conventions, kind: ColumnType
) -> TypedColumn | None:
    """None where two readings remain."""
    if kind == "date" and raw.numbers.forms.keys() == {"99999999"}:
        return dates_by_pattern(raw, conventions, "%Y%m%d")
    forms, calendar = _in_one_calendar(raw, conventions.language)
    forms = _of_type(forms, kind)
    order = _order(raw, conventions, _leading_pattern(forms))
    return _if_settled(raw, _column(raw, forms, order or "dmy", calendar, kind), forms, order)


def dates_by_pattern(raw: RawColumn, conventions: Conventions, pattern: str) -> TypedColumn:
    """By a `strptime` pattern. One that is a column's `format` reads all that the column held."""
    kind, order = _kind_and_order(pattern)
    forms, calendar = _in_one_calendar(raw, conventions.language)
    forms = {
        s: form for s, form in forms.items() if _reads(pattern, _in_order(form.pattern, order))
    }
    values = list(_column(raw, forms, order, calendar, kind).values)
    lines, read = raw.each_line(), cache(_by_pattern)
    for row in raw.unread(values):
        held = raw.stored[row] if raw.stored else None
        values[row] = _as_type(held, kind) or read(lines[row], pattern, kind)
    return TypedColumn(kind, values, raw.unread(values), format=pattern)


def _kind_and_order(pattern: str) -> tuple[ColumnType, str]:
    has_day, has_clock = re.search("%[dmbBYyjxc]", pattern), re.search("%[HIMSXc]", pattern)
    kind: ColumnType = "time" if not has_day else "datetime" if has_clock else "date"
    return kind, {"%d": "dmy", "%y": "ymd"}.get(pattern[:2], "mdy")


def _column(
    raw: RawColumn, forms: Forms, order: str, calendar: Calendar, kind: ColumnType
) -> TypedColumn:
    lines = raw.each_line()
    by_line = _by_line(distinct(lines), forms, order, calendar)
    if any(form.type != kind for form in forms.values()):
        by_line = {line: _as_type(value, kind) for line, value in by_line.items()}
    values = mapped(by_line.__getitem__, lines)
    misfits = {} if all(by_line.values()) else raw.unread(values)
    return TypedColumn(kind, values, misfits, format=_in_order(_leading_pattern(forms), order))


def _leading_pattern(forms: Forms) -> str:
    """Of several, the one whose order of day and month needs settling."""
    patterns = {form.pattern for form in forms.values()}
    return min(
        patterns, key=lambda pattern: ("%1" not in pattern, -len(pattern), pattern), default=""
    )


def _if_settled(
    raw: RawColumn, column: TypedColumn, forms: Forms, order: str | None
) -> TypedColumn | None:
    if order is None:
        _report_two_readings(raw, forms, column.format)
        return None
    if "%y" in column.format:
        last = _last_short_year(raw)
        message = f"has years of two digits, read as {last - 99} to {last}"
        raw.report("assumed_century", "note", message)
    return column


def _report_mixed_formats(raw: RawColumn, column: TypedColumn, forms: Forms) -> None:
    """A spreadsheet in another region turns 03/04 around, and leaves 25/04 as text."""
    if len({form.day.pattern for form in forms.values() if form.day}) < 2:
        return
    stored = [row for row, value in enumerate(raw.stored) if type(value) is date]
    is_turned = bool(stored) and all(raw.stored[row].day <= _MONTHS for row in stored)
    if is_turned and "%1" in _leading_pattern(forms):
        message = "has dates as text beside stored ones whose day and month may have been swapped"
        raw.report("mixed_dates", "doubt", message, stored)
    else:
        raw.report("mixed_dates", "note", "has dates in several formats, and all were read")


def _by_pattern(line: str, pattern: str, kind: ColumnType) -> date | time | None:
    try:
        value = datetime.strptime(line, pattern)
    except ValueError:
        return None
    return value.date() if kind == "date" else value.timetz() if kind == "time" else value


def _as_type(value: Any, kind: ColumnType) -> date | time | None:
    if kind == "datetime" and type(value) is date:
        return datetime.combine(value, time())
    return value if type(value).__name__ == kind else None


def _in_one_calendar(raw: RawColumn, language: str) -> tuple[Forms, Calendar]:
    forms = {shape: form for shape in raw.moments if (form := moment_form(shape))}
    words = _calendar_words(forms.values(), language)
    calendar = Calendar(words, _last_short_year(raw), language.startswith("th"))
    return {shape: form for shape, form in forms.items() if _has_known_words(form, words)}, calendar


def _last_short_year(raw: RawColumn) -> int:
    return date.today().year if re.search(_BIRTH, raw.header) else _LAST_SHORT_YEAR


def _calendar_words(forms: Iterable[MomentForm], language: str) -> Mapping[str, int]:
    """The month and weekday names of the one language that the column is written in."""
    days = [form.day for form in forms if form.day]
    names = {day.month_name for day in days} - {""}
    words = names | {day.weekday for day in days} - {""}
    if words <= locales.ENGLISH_WORDS.keys():
        return locales.ENGLISH_WORDS
    own = locales.calendar_words(language)
    known = max(locales.ENGLISH_WORDS, own, key=lambda known: len(words & known.keys()))
    unknown = names - known.keys()
    if len(unknown) * 4 <= len(names) or not all(re.match(locales.LIKE_A_MONTH, n) for n in names):
        return known
    others = map(locales.calendar_words, _COMMON_LANGUAGES)
    return next((other for other in others if words <= other.keys()), known)


def _has_known_words(form: MomentForm, words: Mapping[str, int]) -> bool:
    day = form.day
    return not day or (
        (not day.month_name or words.get(day.month_name, 0) > 0)
        and (not day.weekday or day.weekday in words)
    )


def _of_type(forms: Forms, asked: ColumnType) -> Forms:
    """A column that is said to hold dates may mix formats, but not times with and without zone."""
    wanted = (asked, "date") if asked == "datetime" else (asked,)
    forms = {shape: form for shape, form in forms.items() if form.type in wanted}
    zoned = {shape: form for shape, form in forms.items() if "%z" in form.pattern}
    return zoned or forms


def _in_commonest_format(raw: RawColumn, forms: Forms) -> Forms:
    patterns = {shape: form.pattern for shape, form in forms.items()}
    if len(set(patterns.values())) < 2:
        return forms
    counts = Counter(filter(None, map(patterns.get, raw.shapes)))
    best = max(counts, key=lambda pattern: sum(counts[p] for p in counts if _reads(pattern, p)))
    # Typed by hand, dates come in several formats. A year in full leaves no doubt that each is one.
    sorts = {("%Y" in pattern, "%M" in pattern, "%z" in pattern) for pattern in counts}
    are_alike = len(sorts) == 1 and "%Y" in best
    return forms if are_alike else {s: f for s, f in forms.items() if _reads(best, patterns[s])}


def _reads(pattern: str, written: str) -> bool:
    """Among local dates with times, a date alone is its midnight."""
    return pattern in (written, f"{written} %H:%M", f"{written} %I:%M %p")


def _is_plausible(raw: RawColumn, model: MomentForm, forms: Forms) -> bool:
    if raw.stored:
        return True
    if not model.day:
        return model.pattern != "%H:%M" or _are_times_of_day(raw, forms)
    return "%y" not in model.pattern or not names_identifiers(raw.title)


def _are_times_of_day(raw: RawColumn, forms: Forms) -> bool:
    """`3:45` is as often the length of a song, a lap or a score."""
    if re.search(_DURATION, raw.header) or re.search(r"^(?:2[5-9]|[3-9]\d):", raw.lines, re.M):
        return False
    return (
        all(shape[1] != ":" for shape in forms)
        or "Uhr" in raw.distinct_lines
        or re.search(_TIME_OF_DAY, raw.header) is not None
        or not re.search(r":\d[^05]|:\d\d:(?!00)", raw.lines)  # a timetable's round minutes
    )


def _order(raw: RawColumn, conventions: Conventions, pattern: str) -> str | None:
    if "%1" not in pattern:
        return "mdy"
    return conventions.date_order(raw, short_year="%y" in pattern)


def _in_order(pattern: str, order: str) -> str:
    if order == "ymd":
        return pattern.replace("%y", "%d").replace("%1", "%y").replace("%2", "%m")
    first, second = _PATTERNS[order]
    return pattern.replace("%1", first).replace("%2", second)


def _by_line(lines: set[str], forms: Forms, order: str, calendar: Calendar) -> dict[str, Any]:
    """The value of each line; None where it has no form, or no calendar or clock has it."""
    readers = {shape: reader(form, order, calendar) for shape, form in forms.items()}
    by_line: dict[str, Any] = dict.fromkeys(lines)
    for line, shape in zip(lines, shaped("\n".join(lines)).split("\n"), strict=False):
        if shape in readers:
            try:
                by_line[line] = readers[shape](line)
            except ValueError:
                continue
    return by_line


def _report_two_readings(raw: RawColumn, forms: Forms, pattern: str) -> None:
    rows = raw.rows_with(forms)[:1]
    message = (
        f"stays text: {raw.texts[rows[0]]!r} may have the day or the month first; locale= "
        "(--locale) settles it, as in en_GB or en_US, and so does a format in types=, such as "
        f"{pattern!r}"
    )
    raw.report("ambiguous_date", "doubt", message, rows)
