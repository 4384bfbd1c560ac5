"""What a workbook stores behind its texts."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache, partial
from itertools import compress, count, product, repeat
from operator import add, ne
from typing import Any

from gridwright.core.grid import NO_CELL, Grid
from gridwright.interpret.body.columns import BodyColumn
from gridwright.text.numbers import Number, number_form, parse_number

# A number shown as "555-0100" or "(212) 555-0100" is an identifier; one shown as "1 1/2" is not.
_IN_PARTS = r"[09][-)][^/]*[09]|[09] [09][^/]*$"
# A format may show a number as it is or as a percentage, or else in thousands and so on.
_SHIFTS = ((0, 2), (-3, -6, -9))
_KEPT_DIGITS = 15

Shift = Callable[[int], int]  # by row, the power of ten that a cell's unit stands for: 2 for "%"


def values_of(column: BodyColumn, grid: Grid) -> list[Any]:
    """One for each row, or nothing where the source stores only text."""
    values, cells = grid.source.values or (), column.cells
    if isinstance(cells, range):
        stored = list(values[cells.start : cells.stop : cells.step])
    else:
        stored = [None if cell == NO_CELL else values[cell] for cell in cells]
    return [] if {str, type(None)}.issuperset(map(type, stored)) else stored


def is_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def spelled_out(texts: Sequence[str], stored: Sequence[Any]) -> Sequence[str]:
    """The texts, with stored dates, times and booleans in a form that needs no guessing."""
    kinds = set(map(type, stored))
    if kinds.isdisjoint((bool, date, datetime, time)):
        return texts
    with_time = datetime in kinds
    return list(map(cache(partial(_unmistakable, with_time=with_time)), texts, stored))


def oddly_shown(shapes: Collection[str], stored: Sequence[Any]) -> list[str]:
    """The shapes that may be a stored number in a format that only a spreadsheet knows."""
    if {int, float}.isdisjoint(map(type, stored)):
        return []
    return [s for s in shapes if s and not number_form(s) and not re.search(_IN_PARTS, s)]


def with_plain_numbers(lines: str, rows: Sequence[int], stored: Sequence[Any]) -> str:
    each = lines.split("\n")
    for row in rows:
        if is_number(stored[row]):
            each[row] = _digits(stored[row])
    return "\n".join(each)


def _unmistakable(text: str, value: object, with_time: bool) -> str:
    if not text:
        return ""
    if type(value) is date and with_time:
        return f"{value}T00:00:00"
    if isinstance(value, date | time):
        return value.isoformat()
    return str(value) if isinstance(value, bool) else text


def _digits(value: float) -> str:
    # Spreadsheets keep 15 digits; beyond them lies the noise of binary arithmetic.
    if type(value) is int or (value.is_integer() and abs(value) < 2**63):
        return str(int(value))
    digits = f"{value:.15g}"
    return f"{Decimal(digits):f}" if "e" in digits else digits


def _rounds_to(value: float, shift: int, shown: Number) -> bool:
    shifted = Decimal(_digits(value)).scaleb(shift)
    return abs(abs(shifted) - abs(Decimal(shown.value))) * 2 <= Decimal(1).scaleb(-shown.places)


def decimal_mark_of(texts: Sequence[str], stored: Sequence[Any]) -> str | None:
    """The mark under which a text says what is stored behind it."""
    for text, value in zip(texts, stored, strict=True):
        if is_number(value) and ("." in text or "," in text):
            for shifts, mark in product(_SHIFTS, ".,"):
                shown = parse_number(text, mark)
                if shown and any(_rounds_to(value, shift, shown) for shift in shifts):
                    return mark
    return None


def at_stored_precision(
    lines: str, floats: Iterable[float], stored: Sequence[Any], shift_of: Shift
) -> str:
    """The digits as shown, and all that are stored where the format rounded some away."""
    first = next(compress(count(), map(is_number, stored)), None)
    if usual := 0 if first is None or "e" in lines.lower() else shift_of(first):
        floats = map(float, map(add, lines.split("\n"), repeat(f"e{-usual}")))
    unlike = [row for row in compress(count(), map(ne, floats, stored)) if is_number(stored[row])]
    digits = lines.split("\n") if unlike else [lines]
    for row in unlike:
        digits[row] = _in_full(digits[row], stored[row], shift_of(row))
    return "\n".join(digits)


def _in_full(digits: str, value: float, shift: int) -> str:
    shown = float(digits)
    shifted = value * 10**shift if shift >= 0 else value / 10**-shift
    # A format can also print "%" as mere text, after a number that it leaves as it is.
    nearer = shifted if abs(shifted - shown) <= abs(value - shown) else value
    exact = f"{nearer:.15g}" if "e" in digits.lower() and type(nearer) is float else _digits(nearer)
    return exact if float(exact) != shown or len(exact) > _KEPT_DIGITS else digits
