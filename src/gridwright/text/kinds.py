"""What kind of value a text is, by the grammar that typing parses it with.

This judges one text alone. Typing sees the whole column, and may still keep `00123` as text.
"""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

from gridwright.text.dates import is_date_shape
from gridwright.text.markers import is_missing_shape, is_status, without_marks
from gridwright.text.numbers import number_form
from gridwright.text.periods import YEAR, parse_period
from gridwright.text.shapes import LONGEST, as_lines, shaped
from gridwright.text.units import LIKE_A_SIGN


class Kind(IntEnum):
    BLANK = 0  # also a lone currency sign or bracket
    TEXT = 1
    MISSING = 2  # says that there is no value: a dash, "n/a", "..", "[c]"
    STATUS = 3  # stands where a value would: "Closed", "TBC", a check mark
    YEAR = 4  # "2024", "2024E"; without its letter it is a number too
    PERIOD = 5  # "2006-07", "Q1 2024", "March 2024", "Year ended 30 June 2023"
    DATE = 6  # or a time, or both
    NUMBER = 7  # what `parse_number` reads: "(1,204.50)", "SEK 12", "1.2bn", "5 kg"
    FIGURES = 8  # amounts that are not one number: "<5", "12 ± 3", "45 (3.2%)"
    DIGITS = 9  # other digits and punctuation, as often a label: "10-19", "65+", "3/4"

    @property
    def is_amount(self) -> bool:
        return self is Kind.NUMBER or self is Kind.FIGURES

    @property
    def is_temporal(self) -> bool:
        return Kind.YEAR <= self <= Kind.DATE

    @property
    def is_placeholder(self) -> bool:
        return self is Kind.MISSING or self is Kind.STATUS

    @property
    def has_digits(self) -> bool:
        return self >= Kind.YEAR


_has_digit = re.compile(r"\d").search
_is_blank = re.compile(rf"(?:{LIKE_A_SIGN}|[()\s])*").fullmatch
_is_year = re.compile(rf"{YEAR}(?: ?[A-Zefpr]| ?\(\w\))?").fullmatch
_FIGURE = rf"[-+(<>≤≥~≈± ]*+{LIKE_A_SIGN}?[-( ]*+[.,]?\d[\d.,' ]*+(?:[%‰)*†!↑↓ ]|{LIKE_A_SIGN})*+"
_are_figures = re.compile(
    rf"{_FIGURE}[kKMB]?(?:(?:[±\v]|\+/-){_FIGURE})*(?:[(\[][-+±\d.,;% ]+[)\]])?\**"
).fullmatch
_are_digits = re.compile(r"\W{0,3}\d[\d\W]*").fullmatch
_value_ending = re.compile(r"[\d)%—–-]$|N/?[AM]$").search
_LONGEST_WORDS = 24  # characters of a marker or a status


@lru_cache(maxsize=8192)
def kind_of(text: str) -> Kind:
    if not _has_digit(text):
        return _kind_of_words(text) if len(text) <= _LONGEST_WORDS else Kind.TEXT
    if len(text) > LONGEST:
        return Kind.TEXT
    line = without_marks(as_lines([text]))
    if _is_year(line):
        return Kind.YEAR
    kind = _kind_of_shape(shaped(line))
    return Kind.PERIOD if kind not in (Kind.NUMBER, Kind.DATE) and parse_period(line) else kind


def start_like_numbers(texts: Iterable[str]) -> list[bool]:
    """A rough test, for all the cells of a large file: a digit comes first, after any sign."""
    return [text.lstrip("-+($€£¥")[:1].isdigit() for text in texts]


def ends_like_value(text: str) -> bool:
    """For a value that typesetting split across cells, and that may not parse alone: "(12.5"."""
    return _value_ending(text) is not None


def is_numeral(text: str) -> bool:
    """Whether a text has digits and punctuation alone, whatever they make."""
    return _are_digits(text) is not None


def is_duration(text: str) -> bool:
    """Such a number, "3 months" or "10 years", heads a column as often as it fills one."""
    return re.fullmatch(r"\d+ (?:day|week|month|year|yr)s?", text) is not None


def _kind_of_words(text: str) -> Kind:
    if _is_blank(text):
        return Kind.BLANK
    line = as_lines([text])
    if is_missing_shape(line):
        return Kind.MISSING
    return Kind.STATUS if is_status(line) else Kind.TEXT


@lru_cache(maxsize=8192)
def _kind_of_shape(shape: str) -> Kind:
    if number_form(shape):
        return Kind.NUMBER
    if is_date_shape(shape):
        return Kind.DATE
    if _are_figures(shape):
        return Kind.FIGURES
    if is_status(shape):
        return Kind.STATUS
    return Kind.DIGITS if is_numeral(shape) else Kind.TEXT
