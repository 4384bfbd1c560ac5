"""Serial numbers as dates, times of day and elapsed times, in both date systems."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwright.readers.workbooks.number_formats.byte_matrix import Letters, digits, joined, spelled
from gridwright.readers.workbooks.number_formats.codes import Section, Token

Serials = NDArray[np.float64]

_DAY = 86_400_000  # milliseconds
_UNITS = {"h": 3_600_000, "m": 60_000, "s": 1000}
_LAST_SERIAL = 2_957_000  # before the year 10000 in both systems
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_JAPANESE_ERAS = {"明治": "1868-01-01", "大正": "1912-07-30", "昭和": "1926-12-25"}
_JAPANESE_ERAS |= {"平成": "1989-01-08", "令和": "2019-05-01"}
_ERA_LETTERS = "MTSHR"
_ERA_STARTS = np.array(list(_JAPANESE_ERAS.values()), "M8[D]")
_BUDDHIST_YEARS, _TAIWANESE_YEARS = 543, -1911  # more than the Gregorian year
# By their Windows identifiers: the calendars that change `y`, and the languages that change `e`.
_CALENDARS = {3: "japanese", 4: "taiwanese", 7: "buddhist"}
_ERA_LANGUAGES = {0x411: "japanese", 0x404: "taiwanese"}
_LONGEST_DURATION = 366  # days; a larger number under h:mm is a date, not a sum of hours


def is_date_serial(numbers: Serials) -> NDArray[np.bool_]:
    return (numbers >= 0) & (numbers < _LAST_SERIAL)


def date_values(section: Section, serials: Serials, from_1904: bool) -> NDArray[Any]:
    """A stored day or time of day is kept, even where the format hides it."""
    if section.is_elapsed:
        return np.full(len(serials), None)  # a length of time is no date, so its text stands
    fields = {token.text[0] for token in _fields(section) if token.kind == "date"}
    moments = _moments(np.rint(serials * _DAY).astype(np.int64), from_1904)
    values = moments.astype(object)
    if not fields & set("ymdea"):
        is_time = serials < _LONGEST_DURATION
        values[is_time] = [moment.time() for moment in values[is_time]]
    elif not fields & set("hns"):
        days = moments.astype("M8[D]")
        values[days == moments] = days[days == moments].astype(object)
    return values


def date_texts(section: Section, serials: Serials, from_1904: bool) -> list[str]:
    tokens = list(_fields(section))
    decimals = max((len(token.text) for token in tokens if token.kind == "decimals"), default=0)
    step = 10 ** max(3 - decimals, 0)
    elapsed = np.floor(abs(serials) * _DAY / step + 0.5).astype(np.int64) * step
    clock = _Clock(elapsed, from_1904, section)
    signs = spelled(("", "-"), (serials < 0).astype(int))
    return joined([signs, *map(clock.letters, tokens)], len(serials))


def _moments(elapsed: NDArray[np.int64], from_1904: bool) -> NDArray[np.datetime64]:
    if from_1904:
        return np.datetime64("1904-01-01", "ms") + elapsed * np.timedelta64(1, "ms")
    # The 1900 system counts a 29 February 1900, which never was.
    early = (elapsed >= _DAY) & (elapsed < 60 * _DAY)
    return np.datetime64("1899-12-30", "ms") + (elapsed + early * _DAY) * np.timedelta64(1, "ms")


def _fields(section: Section) -> Iterator[Token]:
    """The tokens, with minutes renamed from m to n, and the zeros after seconds as one."""
    tokens = list(section.tokens)
    timed = [i for i, token in enumerate(tokens) if token.kind in ("date", "elapsed")]
    letters = ["", *(tokens[i].text[0].lower() for i in timed), ""]
    for place, index in enumerate(timed):
        kind, text = tokens[index].kind, tokens[index].text.lower()
        by_clock = letters[place] == "h" or letters[place + 2] == "s"
        is_minute = kind == "date" and text in ("m", "mm") and by_clock
        tokens[index] = Token(kind, "n" * len(text) if is_minute else text)
    zeros = 0
    for token in [*tokens, Token("literal", "")]:
        if token == ("digit", "0"):
            zeros += 1
            continue
        if zeros:
            yield Token("decimals", "0" * zeros)
        zeros = 0
        yield token


class _Clock:
    """Each field of many moments at once."""

    def __init__(self, elapsed: NDArray[np.int64], from_1904: bool, section: Section) -> None:
        self.elapsed, self.section = elapsed, section
        self.days = _moments(elapsed, from_1904).astype("M8[D]")
        self.months = self.days.astype("M8[M]")

    def letters(self, token: Token) -> Letters | str:
        kind, text = token
        if kind == "date":
            return self._field(text[0], len(text))
        if kind == "era":
            return self._era(len(text)) if text[0] in "gG" else self._year("buddhist", len(text))
        if kind == "elapsed":
            return _padded(self.elapsed // _UNITS[text[0]], len(text))
        if kind == "decimals":
            return _padded(self.elapsed % 1000, 3)[: len(text)]
        if kind == "noon":
            halves = text.upper() if len(text) > 3 else text
            return spelled(halves.split("/"), self.elapsed % _DAY * 2 // _DAY)
        return text

    def _field(self, letter: str, width: int) -> Letters:
        months = self.months.astype(np.int64)
        if letter == "y":
            return self._year(_CALENDARS.get(self.section.calendar, ""), width)
        if letter == "e":
            calendar = self._era_calendar
            return self._year(calendar, width if calendar else 4)
        if letter == "m" and width > 2:
            return spelled(_names(self.section.language, "months", width), months % 12)
        if letter in "da" and width > 2:
            weekdays = (self.days.astype(np.int64) + 3) % 7
            return spelled(_names(self.section.language, "days", min(width, 4)), weekdays)
        hours = self.elapsed // _UNITS["h"] % 24
        numbers = {
            "m": months % 12 + 1,
            "d": (self.days - self.months).astype(np.int64) + 1,
            "h": (hours - 1) % 12 + 1 if self.section.has("noon") else hours,
            "n": self.elapsed // _UNITS["m"] % 60,
            "s": self.elapsed // _UNITS["s"] % 60,
        }
        return _padded(numbers[letter], min(width, 2))

    @property
    def _era_calendar(self) -> str:
        names_era = any(kind == "era" and text[0] in "gG" for kind, text in self.section.tokens)
        return _ERA_LANGUAGES.get(self.section.language, "japanese" if names_era else "")

    @property
    def _japanese_eras(self) -> NDArray[np.intp]:
        return _ERA_STARTS.searchsorted(self.days, "right") - 1

    def _year(self, calendar: str, width: int) -> Letters:
        years = self.days.astype("M8[Y]").astype(np.int64) + 1970
        if calendar == "japanese":
            first_years = _ERA_STARTS.astype("M8[Y]").astype(np.int64) + 1970
            return _padded(years - first_years[self._japanese_eras] + 1, 1 + (width == 2))
        if calendar == "taiwanese":
            return _padded(np.maximum(years + _TAIWANESE_YEARS, 0), 1)
        years += _BUDDHIST_YEARS if calendar == "buddhist" else 0
        return _padded(years % 100, 2) if width < 3 else _padded(years, 4)

    def _era(self, width: int) -> Letters | str:
        if self._era_calendar == "taiwanese":
            return "中華民國" if width > 2 else "民國"
        names = [name[: width - 1] for name in _JAPANESE_ERAS] if width > 1 else list(_ERA_LETTERS)
        return spelled(names, self._japanese_eras)


def _padded(numbers: NDArray[np.int64], width: int) -> Letters:
    return digits(numbers, b"0" * width)


@cache
def _names(language: int, unit: str, width: int) -> list[str]:
    """Months or weekdays: short for three letters, initials for five, otherwise in full."""
    from locale import windows_locale

    names = [name[: 3 if width == 3 else None] for name in (_MONTHS, _WEEKDAYS)[unit == "days"]]
    if (region := windows_locale.get(language, "en").partition("_")[0]) != "en":
        from babel import Locale, localedata

        if localedata.exists(region):
            known = getattr(Locale(region), unit)["format"]["abbreviated" if width == 3 else "wide"]
            names = [known[number] for number in sorted(known)]
    return [name[0] if width == 5 else name for name in names]
