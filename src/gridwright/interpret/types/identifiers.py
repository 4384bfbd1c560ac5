"""Digits that name something instead of counting it."""

import re
from functools import lru_cache
from itertools import pairwise

from gridwright.core.coded import distinct
from gridwright.interpret.types.raw_column import RawColumn
from gridwright.text.numbers import Notation, NumberForm
from gridwright.text.units import NO_UNIT

_IDENTIFYING_HEADER = re.compile(
    r"""(?: ^ (?: zip | postcode | plz | cep | isbn | issn | ean | upc | gtin | sku | cusip | cik
                | exhibit | iban | ssn | ein | fips | naics | pin | ip | tel | mobile | cell | ver
                | section | clause )
              (?: [- ]?\d+ | \ (?:code|number|no|address) )?
          | \b (?: zip\ ?code | postal\ ?code | code\ postal | c[óo]digo\ postal | postleitzahl
                 | (?:tele)?phone (?:\ (?:number|no))? | fax | telefone? | téléphone | teléfono
                 | (?:dial(?:l?ing)?|calling|area)\ code | ticker
                 | version | versión | barcode | sort\ code | kontonummer
                 | (?:account|acct|card|serial|routing|tracking|part)\.?\ (?:number|no|\#) )
        ) [.: ]* $""",
    re.IGNORECASE | re.VERBOSE,
)
_AMOUNT_HEADER = (
    r"(?i)[$€£¥]|\b(?:amount|total|balance|revenue|sales|gdp|population|volume|size|bytes|usd"
    r"|eur)\b"
)
_ADDRESS = r"(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.|$)){4}(?<!\.)"
_NOTES = ("note", "nota", "anhang", "anm")
_ALWAYS_A_NAME = 16  # digits without a separator: more than a spreadsheet or a float keeps
_OFTEN_A_NAME = 10  # phone numbers, article numbers, accounts


def are_identifiers(raw: RawColumn) -> bool:
    numbers = raw.numbers
    # A "Mobile" or "Phone" column may as well hold sales.
    if names_identifiers(raw.title) and _are_bare(numbers) and "," not in numbers.separators:
        return True
    if any(map(_is_identifier, numbers.forms.values())):
        return True
    if not _are_bare(numbers):
        return False
    shapes = numbers.forms.keys()
    if all(shape.isdigit() and len(shape) >= _OFTEN_A_NAME for shape in shapes):
        return _are_unlike_amounts(raw)
    if min(shapes).count(".") == 3:
        return _are_addresses(raw)
    if {"9.9", "9.99"} <= shapes <= {"9", "0.9", "0.99", "9.9", "9.99"}:
        return _are_versions(raw)
    return numbers.signs == {"()"} and _are_bracketed_names(raw)


def _are_bare(numbers: Notation) -> bool:
    return numbers.units == {NO_UNIT} and "-" not in numbers.signs


@lru_cache(maxsize=1024)
def names_identifiers(title: str) -> bool:
    return _IDENTIFYING_HEADER.search(title[-60:].replace("_", " ")) is not None


@lru_cache(maxsize=4096)
def _is_identifier(form: NumberForm) -> bool:
    digits = form.digits
    if form.unit != NO_UNIT:
        return False
    is_phone = form.sign == "+" and len(digits) >= _OFTEN_A_NAME and not set(digits) & set(".,")
    return (
        bool(re.match("0[09]", digits))
        or is_phone
        or (digits.isdigit() and len(digits) >= _ALWAYS_A_NAME)
    )


def _are_unlike_amounts(raw: RawColumn) -> bool:
    """Amounts of ten digits are mostly rounded, or named as amounts."""
    if re.search(_AMOUNT_HEADER, raw.header):
        return False
    return f"{raw.lines}\n".count("000\n") * 2 < raw.count(raw.numbers.forms)


def _are_addresses(raw: RawColumn) -> bool:
    """255.255.255.128 is grouped like a German amount."""
    lines = raw.each_line()
    return all(re.fullmatch(_ADDRESS, lines[row]) for row in raw.rows_with(raw.numbers.forms))


def _are_versions(raw: RawColumn) -> bool:
    """3.10 next to 3.9, or after 3.1 and 3.2."""
    lines = [] if raw.stored else raw.each_line()
    tenths = {line for line in distinct(lines) if line.endswith(".10")}
    neighbours = {*pairwise(lines), *pairwise(reversed(lines))} if tenths else set()
    return any(
        (f"{tenth[:-2]}9", tenth) in neighbours or (tenth[:-1], f"{tenth[:-2]}2") in neighbours
        for tenth in tenths
    )


def _are_bracketed_names(raw: RawColumn) -> bool:
    """The (1), (2) of a list of notes, and the (2019) of a year, are not negative."""
    if raw.stored:
        return False
    digits = raw.numbers.digits
    if digits == {"9999"}:
        return not re.search(r"\((?!1[5-9]|20)\d", raw.lines)
    is_list = raw.index == 0 or "(1)\n(2)\n(3)" in raw.lines
    return digits <= {"9", "99"} and (is_list or raw.title.lower().startswith(_NOTES))
