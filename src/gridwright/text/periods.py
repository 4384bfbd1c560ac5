"""How periods are written: years, halves, quarters, months and weeks."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from gridwright.text.locales import LIKE_A_MONTH, MONTHS

YEAR = r"(?:19|20)\d\d"
_DAY = timedelta(days=1)
_LAST_SHORT_YEAR = 49  # is 2049, and 50 is 1950
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen".split()
_COUNTS = {word: number for number, word in enumerate(_NUMBERS, 1)}
_COUNTS |= {"twenty-six": 26, "thirty-nine": 39, "fifty-two": 52, "fifty-three": 53}
_MONTHS_IN = {"month": 1, "quarter": 3, "half year": 6, "half-year": 6, "year": 12}
_MONTHS_IN |= {"q": 3, "t": 3, "k": 3, "季": 3, "四": 3, "분": 3, "h": 6, "s": 6, "m": 1}
_ROMAN = {word: n for n, word in enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1)}
_QUARTER = "quarter|qtr|quartal|trimestre|kwartaal|kvartal|kwartał|квартал|季度|四半期"
_MONTH_WORD = "month|monat|mois|mes|mês|mese|maand|månad|måned|miesiąc|месяц|月|月份"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}


class Period(NamedTuple):
    start: date
    end: date  # its last day
    # A fiscal year or its part, such as 2006-07 or Q1 FY24. The text does not say in which month
    # that year begins, so `start` and `end` are those of the calendar years that it names.
    is_fiscal: bool = False

    def in_year_ending(self, month: int) -> "Period":
        """Once it is known that fiscal years end with this month."""
        if not self.is_fiscal:
            return self
        if self.start.year < self.end.year:
            return months_from(self.end.year, month - 11, 12)
        count = self.end.month - self.start.month + 1
        return months_from(self.start.year, self.start.month + month - 12, count)


def months_from(year: int, month: int, count: int) -> Period:
    """`month` may lie outside 1 to 12: month 0 is the December before."""
    start, stop = (divmod(12 * year + month - 1 + n, 12) for n in (0, count))
    return Period(date(start[0], start[1] + 1, 1), date(stop[0], stop[1] + 1, 1) - _DAY)


def _year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (2000 if year <= _LAST_SHORT_YEAR else 1900)


def _whole_year(match: re.Match[str]) -> Period:
    return months_from(_year(match["year"]), 1, 12)._replace(is_fiscal="f" in match[0][0])


def _span_of_years(match: re.Match[str]) -> Period:
    first, digits = int(match["year"]), match["last"]
    last = int(digits) if len(digits) == 4 else first + (int(digits) - first) % 100
    if not 0 < last - first <= (99 if len(digits) == 4 else 30):
        raise ValueError(match[0])
    return months_from(first, 1, 12 * (last - first + 1))._replace(is_fiscal=last == first + 1)


def _part_of_year(match: re.Match[str]) -> Period:
    parts = match.groupdict()
    length = _MONTHS_IN[(parts.get("part") or "m")[0]]
    number = _ORDINALS.get(match["number"]) or int(match["number"])
    if not 1 <= number <= 12 // length:
        raise ValueError(match[0])
    period = months_from(_year(match["year"]), (number - 1) * length + 1, length)
    return period._replace(is_fiscal=bool(parts.get("fiscal")))


def _named_months(match: re.Match[str]) -> Period:
    """The year of "Nov-Jan 2024" is that of its last month."""
    last = MONTHS[match["month"]]
    count = (last - MONTHS[match.groupdict().get("first") or match["month"]]) % 12 + 1
    return months_from(_year(match["year"]), last - count + 1, count)


def _week(match: re.Match[str]) -> Period:
    monday = date.fromisocalendar(int(match["year"]), int(match["number"]), 1)
    return Period(monday, monday + 6 * _DAY)


def _ended(match: re.Match[str]) -> Period:
    year, month = int(match["year"]), MONTHS[match["month"]]
    day = match["day"] or match["day_after"]
    end = date(year, month, int(day)) if day else months_from(year, month, 1).end
    count = _COUNTS.get(match["count"]) or int(match["count"] or 1)
    if not match["length"]:
        return Period(end, end)
    if match["length"] == "week":
        return Period(end - (7 * count - 1) * _DAY, end)
    after = end + _DAY
    first = months_from(after.year, after.month - count * _MONTHS_IN[match["length"]], 1)
    return Period(first.start.replace(day=min(after.day, first.end.day)), end)


_NAMES = "|".join(MONTHS)
_Y, _ANY_Y = rf"(?P<year>{YEAR})", rf"'?(?P<year>{YEAR}|\d\d)"
_MONTH = rf"(?P<month>{_NAMES})\.?"
_OF_YEAR = rf"[-/ ,]{{0,2}}(?P<fiscal>fy ?)?{_ANY_Y}"
_NTH_PART = (
    rf"(?P<number>[1-4]|{'|'.join(_ORDINALS)})(?:st|nd|rd|th|\.?[º°]?|er?|ème) (?P<part>quarter|qtr"
    r"|quartal|trimestre|kwartaal|kvartal|kwartał|half|halbjahr|halvår|semestre)"
)
_ENDED = (
    rf"(?:(?:for )?(?:the )?(?:(?P<count>{'|'.join(_COUNTS)}|\d\d?)[- ])?(?:fiscal |financial )?"
    r"(?P<length>week|month|quarter|half[- ]year|year)s? (?:period )?(?:ended|ending|to)(?: on)?"
    rf"|as (?:of|at)|at) (?:(?P<day>\d\d?)(?:st|nd|rd|th)? )?{_MONTH}(?: (?P<day_after>\d\d?))?"
    rf",? ?{_Y}"
)
_FORMS: list[tuple[str, Callable[[re.Match[str]], Period]]] = [
    (rf"{_Y}年?", _whole_year),
    (rf"(?:[fc]y|(?:fiscal|financial|calendar)(?: year)? ) ?{_ANY_Y}", _whole_year),
    (rf"{_Y}-(?P<number>\d\d)", _part_of_year),
    (rf"(?:fy ?)?{_Y} ?(?:[-/]|to) ?(?P<last>{YEAR}|\d\d)", _span_of_years),
    (rf"{_Y}[- ]?(?P<part>[qtkhsm])(?P<number>\d\d?)", _part_of_year),
    (rf"{_Y} ?[/年년] ?(?P<number>\d\d?) ?[月월]?", _part_of_year),
    (rf"(?P<number>\d\d?)[-/]{_Y}", _part_of_year),
    (rf"(?P<part>[qh])(?P<number>[1-4])(?!\d\d\d$){_OF_YEAR}", _part_of_year),
    (rf"(?P<number>[1-4])(?P<part>[qht]){_OF_YEAR}", _part_of_year),
    (rf"(?P<part>[ts])(?P<number>[1-4])[-/ ]{_Y}", _part_of_year),
    (rf"{_NTH_PART}(?: of| de)?,? {_Y}", _part_of_year),
    (rf"{_Y},? {_NTH_PART}", _part_of_year),
    (rf"{_Y}[年년] ?第?(?P<number>[1-4])(?P<part>季度|四半期|분기)", _part_of_year),
    (rf"(?:(?P<first>{_NAMES})\.? ?(?:-|to) ?)?{_MONTH},?(?:[-/ ]| de )?{_Y}", _named_months),
    (rf"{_MONTH}(?:-| ?')(?P<year>\d\d)", _named_months),
    (rf"{_Y}[-/ ]{_MONTH}", _named_months),
    (rf"{_Y}[- ]?w(?P<number>\d\d?)", _week),
    (_ENDED, _ended),
]
_PART_OF_YEAR = (
    rf"(?:(?:{LIKE_A_MONTH})[^\W\d]{{0,7}}\.?(?: ?[-–] ?(?:{_NAMES}))?"
    r"|[qht][1-4]|[1-4][qht]|i{1,3}|iv"
    r"|m\d\d|\d\d?[月월]|"
    rf"{_NTH_PART})"
    r"(?: ?\(?[pre*]\)?)?"
)
_YEAR_END = (
    rf"\b(?:years?|fy)\b.{{0,30}}?(?:\bend(?:ed|ing|s)?(?: on| in)?|\bto|(?:{_NAMES}) ?[-–])"
    rf" ?(?:\d\d?(?:st|th)? )?{_MONTH}\b"
)
_LIKE_A_PERIOD = re.compile(rf"{YEAR}|^(?:[fc]y|[qh][1-4]|[1-4][qht]|[^\W\d]{{3,9}}\.?(?:-| ?'))")


@lru_cache(maxsize=4096)
def parse_period(line: str, *, prefer_months: bool = False) -> Period | None:
    """Of a text as `as_lines` gives it. With `prefer_months`, 2006-07 is July 2006."""
    line = line.lower()
    if not _LIKE_A_PERIOD.search(line):
        return None
    periods = []
    for pattern, read in _FORMS:
        if match := re.fullmatch(pattern, line):
            try:
                periods.append(read(match))
            except ValueError:
                continue
    fiscal = [period for period in periods if period.is_fiscal and not prefer_months]
    return min(fiscal or periods, key=lambda period: period.end - period.start, default=None)


def is_part_of_year(text: str) -> bool:
    """Whether a text names a month, a quarter or a half, and not its year."""
    return re.fullmatch(_PART_OF_YEAR, text.lower()) is not None


def numbered_part(heading: str, text: str) -> str:
    """Such as "Q3" for a 3 or a III under "Quarter", "M03" under "Month", and else nothing."""
    number = _ROMAN.get(text.lower()) or (int(text) if text.isdecimal() and len(text) < 3 else 0)
    if 0 < number <= 4 and re.fullmatch(_QUARTER, heading.lower()):
        return f"Q{number}"
    return (
        f"M{number:02}" if 0 < number <= 12 and re.fullmatch(_MONTH_WORD, heading.lower()) else ""
    )


def fiscal_year_end(text: str) -> int | None:
    """The month of "years ended 30 June", or the last of "financial year, April to March"."""
    stated = re.search(_YEAR_END, text.lower())
    return MONTHS[stated["month"]] if stated else None
