"""How dates and times are written."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache, partial
from typing import Literal, NamedTuple, cast

from gridwright.text.locales import ENGLISH_WORDS, LIKE_A_MONTH

MomentType = Literal["date", "datetime", "time"]

_BUDDHIST_YEARS = range(2400, 2700)
_BUDDHIST_LEAD = 543


class Calendar(NamedTuple):
    months: Mapping[str, int]  # by name; 0 for the names of weekdays
    last_short_year: int  # with 2049, 49 is 2049 and 50 is 1950
    may_be_buddhist: bool

    def year(self, digits: str) -> int:
        year = int(digits)
        if len(digits) <= 2:
            return self.last_short_year - (self.last_short_year - year) % 100
        return year - _BUDDHIST_LEAD if self.may_be_buddhist and year in _BUDDHIST_YEARS else year


class DayForm(NamedTuple):
    pattern: str  # for strptime, but with %1 and %2 where either may be the day
    year: slice
    first: slice  # the month, where the order is known; empty where it has a name
    second: slice
    month_name: str = ""
    weekday: str = ""


class ClockForm(NamedTuple):
    pattern: str
    hour: slice
    minute: slice
    second: slice
    fraction: slice
    zone: slice
    half: str  # "a", "p" or ""


class MomentForm(NamedTuple):
    day: DayForm | None
    clock: ClockForm | None
    type: MomentType
    pattern: str  # shapes of one pattern are one format: seconds, weekdays and short names may vary
    is_iso: bool


_CLOCK = r"""(?ix)
    (?: ^ | (?<=\d)T | ,?\s+(?:(?:at|um|à|a\ las|-)\s+)? )
    (?P<hour>\d\d?) (?: :(?P<minute>\d\d) (?: :(?P<second>\d\d) (?:[.,](?P<fraction>\d{1,6}))? )? )?
    (?: \s?(?P<half>[ap])\.?\ ?m\.? | \ Uhr | (?(minute)|(?!)) )
    (?: \s?(?P<zone> Z | UTC | GMT | (?<=[\dm\s])[+-]\d\d:?\d\d ) )? $"""
_LIKE_A_CLOCK = r"[09](?::|\s?[apuAPU])"
_WORD = r"[^\W\d_][^\s\d.,/()-]{1,14}"
_WEEKDAY = rf"(?:(?P<weekday>{_WORD}(?:-feira)?)\.?,?\s+(?:den\s)?)?"
_NAME = rf"(?!(?:st|nd|rd|th)\b)(?P<name>{_WORD})\.?"
_DAY = r"(?P<second>\d\d?)(?:st|nd|rd|th|er|ˢᵗ|ⁿᵈ|ʳᵈ|ᵗʰ|ᵉʳ|[º°.])?"
_YEAR = r"(?P<year>[1-9]\d{3})"
_DAYS = [
    (pattern, f"(?i){_WEEKDAY}{expression}")
    for pattern, expression in (
        ("%Y{0}%m{0}%d", rf"{_YEAR}(?P<sep>[-/.]) ?(?P<first>\d\d?)(?P=sep) ?(?P<second>\d\d?)\.?"),
        ("%1{0}%2{0}%Y", rf"(?P<first>\d\d?)(?P<sep>[-/.]) ?(?P<second>\d\d?)(?P=sep) ?{_YEAR}\.?"),
        ("%1/%2/%y", r"(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<year>\d\d)"),
        # Shorter ones are versions and scores.
        ("%1{0}%2{0}%y", r"(?P<first>\d\d)(?P<sep>[-.])(?P<second>\d\d)(?P=sep)(?P<year>\d\d)"),
        ("%Y年%m月%d日", rf"{_YEAR} ?[年년] ?(?P<first>\d\d?) ?[月월] ?(?P<second>\d\d?) ?[日일]"),
        ("%d %B %Y", rf"{_DAY}[-/\s]?(?:de |of )?{_NAME},?[-/\s]?(?:del? )?{_YEAR}(?: ?[гrр])?\.?"),
        ("%B %d, %Y", rf"{_NAME}[-/\s]?{_DAY}(?:\s?,\s?|[-/\s]){_YEAR}"),
        ("%Y %B %d", rf"{_YEAR}\.?[-/\s]{_NAME}[-/\s]{_DAY}"),
        ("%d %B %y", rf"(?P<second>\d\d?)(?P<sep>[-/ ]?){_NAME}(?P=sep)'?(?P<year>\d\d)"),
    )
]
_LIKE_A_DAY = r"\D{0,42}\d{1,4}(?:\D{1,24}\d{1,4}){1,2}\D{0,3}"  # far quicker than trying each
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?"


@lru_cache(maxsize=8192)
def moment_form(shape: str) -> MomentForm | None:
    found = re.search(_CLOCK, shape) if re.search(_LIKE_A_CLOCK, shape) else None
    written_day = shape[: found.start()] if found else shape
    day = _day_form(written_day) if re.fullmatch(_LIKE_A_DAY, written_day) else None
    if not day and (written_day or not found):
        return None
    clock = found and _clock_form(found)
    kind: MomentType = "time" if not day else "datetime" if clock else "date"
    pattern = " ".join(part.pattern for part in (day, clock) if part)
    return MomentForm(day, clock, kind, pattern, bool(re.fullmatch(_ISO, shape)))


def is_date_shape(shape: str) -> bool:
    """Whether a shape may be a date or a time, in a language that is not known."""
    if not (form := moment_form(shape)):
        return False
    if not form.day:
        return True
    name, weekday = form.day.month_name, form.day.weekday
    if not name:
        return not weekday or weekday in ENGLISH_WORDS or bool(re.match(r"\w+\.?,|\w\w\.? ", shape))
    # Any word between a day and a year will do, but "Room 12, 2020" is no date.
    return form.day.pattern == "%d %B %Y" or re.match(LIKE_A_MONTH, name) is not None


def _day_form(shape: str) -> DayForm | None:
    for pattern, expression in _DAYS:
        if match := re.fullmatch(expression, shape):
            parts = match.groupdict("")
            year, first, second = (_place(match, name) for name in ("year", "first", "second"))
            name, weekday = parts.get("name", "").casefold(), parts["weekday"].casefold()
            return DayForm(pattern.format(parts.get("sep")), year, first, second, name, weekday)
    return None


def _clock_form(match: re.Match[str]) -> ClockForm:
    half = (match["half"] or "").lower()
    pattern = ("%I:%M %p" if half else "%H:%M") + ("%z" if match["zone"] else "")
    names = ("hour", "minute", "second", "fraction", "zone")
    hour, minute, second, fraction, zone = (_place(match, name) for name in names)
    return ClockForm(pattern, hour, minute, second, fraction, zone, half)


def _place(match: re.Match[str], group: str) -> slice:
    return slice(*match.span(group)) if group in match.re.groupindex else slice(0)


def reader(form: MomentForm, order: str, calendar: Calendar) -> Callable[[str], date | time]:
    """What reads the lines of a form. It raises ValueError where no calendar or clock has one."""
    day, clock = form.day, form.clock
    if form.is_iso and not calendar.may_be_buddhist:
        return datetime.fromisoformat if clock else date.fromisoformat
    if not day:
        return partial(_time, cast(ClockForm, clock))
    read_date = partial(_date, day, order if "%1" in day.pattern else "mdy", calendar)
    if not clock:
        return read_date
    return lambda line: datetime.combine(read_date(line), _time(clock, line))


def _date(form: DayForm, order: str, calendar: Calendar, line: str) -> date:
    year, month, day = line[form.year], line[form.first], line[form.second]
    if order == "dmy":
        day, month = month, day
    elif order == "ymd":
        year, month, day = month, day, year
    number = calendar.months[form.month_name] if form.month_name else int(month)
    return date(calendar.year(year), number, int(day))


def _time(form: ClockForm, line: str) -> time:
    hour = int(line[form.hour])
    if form.half:
        if not 1 <= hour <= 12:
            raise ValueError(line)
        hour = hour % 12 + (12 if form.half == "p" else 0)
    minute, second = int(line[form.minute] or 0), int(line[form.second] or 0)
    return time(
        hour, minute, second, int(line[form.fraction].ljust(6, "0")), _zone(line[form.zone])
    )


@lru_cache(maxsize=128)
def _zone(text: str) -> timezone | None:
    if not text or text.isalpha():
        return UTC if text else None
    offset = timedelta(hours=int(text[1:3]), minutes=int(text[-2:]))
    return timezone(-offset if text[0] == "-" else offset)
