"""How numbers are written: groupings, decimal marks, signs and units."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from gridwright.text.markers import without_marks
from gridwright.text.shapes import LONGEST, as_lines, shaped
from gridwright.text.units import (
    DOUBTFUL_CURRENCIES,
    MEASURES,
    NO_UNIT,
    PERCENT,
    PLURALS,
    SCALE_LETTERS,
    SCALE_WORDS,
    SPACED_MEASURES,
    Unit,
    is_currency,
)

# The `format` of a column of numbers, by its decimal mark. Groups, signs and places come and go
# with the data, so they are no part of it.
NUMBER_FORMATS = {".": "1,234.5", ",": "1.234,5"}


class Number(NamedTuple):
    value: int | Decimal
    unit: str  # the cell's own, or ""
    places: int  # decimal places as printed


class NumberForm(NamedTuple):
    """What a shape says of the numbers that have it."""

    digits: str  # the shape without its signs and unit
    start: int  # of the digits
    exponent: str  # its shape, after the digits
    marks: str  # the decimal marks under which it is a number: ".", "," or both
    sign: str  # "", "+", "-", "()", "CR" or "DR"
    unit: Unit
    is_regular: bool  # `literals` alone reads it

    def has_fraction(self, decimal_mark: str) -> bool:
        return decimal_mark in self.digits or bool(self.exponent)

    def literal(self, line: str, decimal_mark: str) -> str:
        stop = self.start + len(self.digits)
        sign = "-" if self.sign in ("-", "()", "DR") else ""
        digits = literals(line[self.start : stop], decimal_mark)
        return sign + digits + line[stop : stop + len(self.exponent)]


class Notation:
    """What the shapes of a column's numbers say together. Many columns have the same shapes."""

    def __init__(self, shapes: frozenset[str]) -> None:
        self.forms = forms = {shape: form for shape in shapes if (form := number_form(shape))}
        self.digits = {form.digits for form in forms.values()}
        self.signs = {form.sign for form in forms.values()}
        self.units = {form.unit for form in forms.values()}
        self.marks = {form.marks for form in forms.values()} - {".,"}  # that some shape needs
        self.separators = _separators("".join(self.digits))
        self.has_exponent = any(form.exponent for form in forms.values())
        # As JSON writes numbers, once they are without separators: no 007, .5 or 1e3.
        starts = {digits[:2] for digits in self.digits}
        self.is_plain = not self.has_exponent and starts.isdisjoint(("00", "09", ".9", ",9"))
        self.irregular = self.shapes_where(lambda form: not form.is_regular)
        # Like `1,234`: a number under either decimal mark, and not the same one.
        self.ambiguous = self.shapes_where(lambda f: f.marks == ".," and _separators(f.digits))

    def shapes_where(self, test: Callable[[NumberForm], object]) -> frozenset[str]:
        return frozenset([shape for shape, form in self.forms.items() if test(form)])

    def where(self, test: Callable[[NumberForm], object]) -> "Notation":
        return notation_of(self.shapes_where(test))

    def under(self, decimal_mark: str) -> "Notation":
        """Of the shapes that are numbers with this decimal mark."""
        if self.marks <= {decimal_mark}:
            return self
        return self.where(lambda form: decimal_mark in form.marks)


def _separators(digits: str) -> str:
    return "." * ("." in digits) + "," * ("," in digits)


notation_of = lru_cache(maxsize=2048)(Notation)

_PARTS = re.compile(
    r"""(?P<before>[^09]{0,12}?)
    (?P<digits>(?:(?<![^\W\d])[.,])?[09](?:[09.,' ]*[09])?)
    (?P<exponent>[eE][-+]?[09]{1,3})?
    (?:[.,]--?)?  # whole francs or euros: no minus
    (?P<after>[^09]{0,24})""",
    re.VERBOSE,
)
_IN_TEXT = r"(?:(?<![\w)])[-(][^\w\s(]?)?[.,]?\d+(?: \d{3}(?!\d)|[.,']\d+)*(?:-(?!\S))?"
_AFFIX = r"([^-+()#]*)"
_SIGNS = re.compile(rf"{_AFFIX}([-+(]?){_AFFIX}#{_AFFIX}([-)]?){_AFFIX}")
# Bank statements mark the side of an amount: credit or debit, overdrawn, Haben or Soll.
_SIDES = {"CR": "CR", "Cr": "CR", "DR": "DR", "Dr": "DR", "OD": "DR"}
_SIDES_AFTER_CENTS = _SIDES | {" H": "CR", " S": "DR", "+": "+"}
_SCALED = re.compile(r"([^\W\d円元]*)\.?\s*(.*)", re.DOTALL)


def _grammar(decimal_mark: str, group: str) -> re.Pattern[str]:
    point, group = re.escape(decimal_mark), re.escape(group)
    return re.compile(
        rf"""(?: [09]*
            | 9[09]{{0,2}} ([{group}'\ ]) [09]{{3}} (?:\1[09]{{3}})*
            | 9[09]? (?:,[09]{{2}})+ ,[09]{{3}} (?!,)  # Indian
            | 9[09]{{0,3}} (?:,[09]{{4}}){{2,}} (?!,)  # East Asian
        ) (?: {point} (?:[09]{{3}}\ )* [09]+ )?""",
        re.VERBOSE,
    )


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_LITERAL = {
    mark: (
        bytes.maketrans(f"({mark}".encode(), b"-."),
        bytes(set(range(256)) - set(f"0123456789\n-({mark}".encode())),
    )
    for mark in ".,"
}


def literals(lines: str, decimal_mark: str) -> str:
    """Each line of a regular form as `int` and `Decimal` take it."""
    table, unwanted = _TO_LITERAL[decimal_mark]
    return lines.encode("utf-8", "replace").translate(table, unwanted).decode()


def parse_number(text: str, decimal_mark: str = ".") -> Number | None:
    """One cell as a number, for cells that their column's type leaves as text."""
    line = without_marks(as_lines([text]))
    form = number_form(shaped(line)) if len(line) <= LONGEST else None
    if form is None or decimal_mark not in form.marks:
        return None
    literal = form.literal(line, decimal_mark)
    if not form.has_fraction(decimal_mark):
        return Number(int(literal), str(form.unit), 0)
    value = Decimal(literal)
    return Number(value, str(form.unit), -int(value.as_tuple().exponent))


def find_numbers(text: str) -> list[str]:
    """The numbers in running text, each with its sign and separators, but without spaces."""
    line = as_lines([unicodedata.normalize("NFKC", text)])
    found = re.findall(_IN_TEXT, re.sub(r"(?<![\w)] )(?<![\w)])([-(]) (?=\d)", r"\1", line))
    return [re.sub(r"[^-(\d.,]", "", number) for number in found]


@lru_cache(maxsize=8192)
def number_form(shape: str) -> NumberForm | None:
    if len(shape) > LONGEST or not (parts := _PARTS.fullmatch(shape)):
        return None
    before, digits, exponent, after = parts.groups("")
    marks = _decimal_marks(digits, exponent)
    affixes = _affixes(before, after, digits)
    if not marks or not affixes:
        return None
    sign, unit = affixes
    rest = shape[len(before) + len(digits) :]
    is_regular = sign != "DR" and not re.search("[.,]", before) and not re.search("[-.,09]", rest)
    return NumberForm(digits, len(before), exponent, marks, sign, unit, is_regular)


def _decimal_marks(digits: str, exponent: str) -> str:
    if not exponent:
        marks = "".join(mark for mark in ".," if _GRAMMARS[mark].fullmatch(digits))
        return marks.replace(",", "") if digits.count(",") > 1 else marks
    if mantissa := re.fullmatch(r"[09]{1,3}([.,])[09]+", digits):
        return mantissa[1]
    # "12E3" is a code as often as a number.
    return ".," if digits.isdigit() and exponent[1] in "+-" else ""


def _affixes(before: str, after: str, digits: str) -> tuple[str, Unit] | None:
    after, side = _without_side(after, digits)
    if not (signs := _SIGNS.fullmatch(f"{before}#{after}")):
        return None
    first, opening, second, third, closing, fourth = signs.groups()
    sign = opening + closing + side
    if sign not in ("", "+", "-", "()", "CR", "DR"):
        return None
    if closing == "-" and digits == "9999":  # "1990–" is a period that has not ended
        return None
    unit = _unit((first + second).strip(), third + fourth, digits)
    return None if unit is None else (sign, unit)


def _without_side(after: str, digits: str) -> tuple[str, str]:
    sides = _SIDES_AFTER_CENTS if digits[-3:-2] in (".", ",") else _SIDES
    bare = after.removesuffix(".")
    for ending, side in sides.items():
        if bare.endswith(ending):
            return bare.removesuffix(ending), side
    return after, ""


def _unit(prefix: str, suffix: str, digits: str) -> Unit | None:
    amount, slash, per = suffix.partition("/")
    if (
        slash
        and per.strip().isalpha()
        and (unit := _unit(prefix, amount.rstrip(), digits))
        and unit.currency
    ):
        return unit._replace(measure=f"/{per.strip()}")
    word = suffix.strip()
    is_spaced = word != suffix
    word = PLURALS.get(word, word)
    if not prefix:
        if not word:
            return NO_UNIT
        if word in MEASURES or (is_spaced and word in SPACED_MEASURES):
            return Unit(measure=word)
    if prefix == "%" and not word:  # Turkish
        return PERCENT
    letters, rest = _SCALED.fullmatch(word).groups()  # type: ignore[union-attr]
    scale = SCALE_WORDS.get(letters.lower(), 0)
    if not scale and (prefix or rest):
        scale = SCALE_LETTERS.get(letters.lower(), 0)
    if not scale:
        rest = word
    currency = (prefix or rest).removesuffix(".")
    if (prefix and rest) or not (_is_currency(currency, digits) if currency else scale):
        return None
    return Unit(currency, scale)


def _is_currency(word: str, digits: str) -> bool:
    if word == "p":  # pence, but 1080p is a picture
        return "." in digits
    if word in DOUBTFUL_CURRENCIES:
        return re.search("[., ][09]{2}", digits) is not None
    return is_currency(word)
