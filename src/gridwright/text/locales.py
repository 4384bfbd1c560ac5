"""What a language says of numbers and dates. Babel is loaded only when a column needs it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

# How the names of months begin, in the common languages
LIKE_A_MONTH = (
    "[ji]an|ene|gen|f[eé][bv]|m[aä][aryijg]|mrt|mei|a[pbv]r|[ji]u[nli]|giu|lug|a[uo][gû]|ag[ou]"
    "|se[pt]|o[ckut]t|no[vi]|d[eéi][czs]|[а-яі]"
)
_ENGLISH = {"en": "mdy", "en-us": "mdy", "en-gb": "dmy"}  # too common to load Babel for


@lru_cache(maxsize=256)
def locale_of(tag: str) -> Locale | None:
    """The nearest known locale to a tag such as `de-CH`, `pt_BR.UTF-8` or `fr`."""
    from babel import Locale, UnknownLocaleError

    parts = re.findall("[A-Za-z0-9]+", re.split("[.@,;]", tag)[0])[:3]
    while parts:
        try:
            return Locale.parse("_".join(parts))
        except (ValueError, UnknownLocaleError):
            parts.pop()
    return None


@lru_cache(maxsize=256)
def number_symbols(tag: str) -> tuple[str, str] | None:
    """The decimal mark and the group separator."""
    if tag.lower() in _ENGLISH:
        return ".", ","
    if not tag or not (locale := locale_of(tag)):
        return None
    symbols = locale.number_symbols["latn"]
    return ("," if symbols["decimal"] == "," else "."), symbols["group"]


@lru_cache(maxsize=256)
def date_order(tag: str) -> str | None:
    """`dmy`, `mdy` or `ymd`."""
    if tag.lower() in _ENGLISH:
        return _ENGLISH[tag.lower()]
    if not tag or not (locale := locale_of(tag)):
        return None
    pattern = locale.date_formats["short"].pattern.lower()
    order = "".join(sorted("dmy", key=pattern.find))
    return order if order in ("dmy", "mdy", "ymd") else None


@lru_cache(maxsize=256)
def calendar_words(tag: str) -> dict[str, int]:
    """The number of each month by its names, and 0 for the names of weekdays."""
    if tag.lower() in _ENGLISH:
        return ENGLISH_WORDS
    if not tag or not (locale := locale_of(tag)):
        return {}
    words: dict[str, int] = {}
    for names, is_month in ((locale.days, False), (locale.months, True)):
        for context in ("stand-alone", "format"):
            for width in ("abbreviated", "wide"):
                for number, name in names[context][width].items():
                    word = re.sub(r"^(?:de |d’)|\.$", "", name.casefold())
                    words[word] = number if is_month else 0
    return _with_short_forms(words)


def _with_short_forms(words: dict[str, int]) -> dict[str, int]:
    """Add the first three letters of a month, where they tell it from the others."""
    short: dict[str, set[int]] = {}
    for word, number in words.items():
        if number:
            short.setdefault(word[:3], set()).add(number)
    return words | {start: months.pop() for start, months in short.items() if len(months) == 1}


_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
ENGLISH_WORDS = {
    **{name[:length]: 0 for name in _WEEKDAYS.split() for length in (3, 4, 5, 9)},
    **{name[:length]: n for n, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)},
}
# Headings are tried for these all the time, so they do not wait for Babel.
MONTHS = {name: number for name, number in ENGLISH_WORDS.items() if number} | {
    name: number
    for number, names in enumerate(
        (
            "januar jänner janvier janv enero ene gennaio janeiro januari",
            "februar février févr febrero febbraio fevereiro fev februari",
            "märz mär mrz mars marzo março maart mrt marts",
            "avril avr abril abr aprile",
            "mai mayo maggio maio mei maj",
            "juni juin junio giugno junho",
            "juli juillet juil julio luglio julho",
            "août agosto ago augustus augusti",
            "septembre septiembre settembre setembro",
            "oktober okt octobre octubre ottobre outubro",
            "novembre noviembre novembro",
            "dezember dez décembre déc diciembre dic dicembre dezembro desember",
        ),
        1,
    )
    for name in names.split()
}
