"""Typed values as text, as JSON and as 64-bit numbers. None is rounded on its way."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, time
from decimal import Decimal
from functools import cache
from json.encoder import encode_basestring
from typing import Any, Literal, get_args

from gridwright.errors import OptionError
from gridwright.interpret.records.flat import FlatColumn
from gridwright.interpret.types import Numbers
from gridwright.interpret.types.column import with_misfits

Decimals = Literal["float", "exact"]

_LONGEST_EXPONENT = 40  # beyond it, zeros are not written out
_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_UNSAFE_IN_PAGES = r"[\x7f-\x9f\u2028\u2029\ud800-\udfff]"
_JOINT = "^"  # rare in tables, and no format escapes it
_SAFE_DIGITS = 15  # every decimal this short survives the way through a float
_LONG_INTEGER = "0" * 19  # with fewer digits, any fits


def plain(value: Any) -> str:
    """`1234.50`, `2026-03-04`, `true`; nothing for a missing value."""
    if isinstance(value, Decimal):
        return f"{value:f}" if abs(value.adjusted()) <= _LONGEST_EXPONENT else str(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else str(value)


def plain_column(flat: FlatColumn, missing: Any = "") -> Sequence[str]:
    """Each value as `plain` writes it. A misfit counts as missing."""
    kind, values = flat.column.type, flat.values
    if kind in ("integer", "decimal"):
        return plain_numbers(values, missing)
    if kind == "text" and all(values):
        return values
    write: Callable[[Any], str] = plain if kind in ("boolean", "datetime") else str
    if kind in ("boolean", "date"):  # of which there are few different ones
        write = cache(write)
    return [missing if value is None else write(value) for value in values]


def plain_numbers(numbers: Sequence[Any], missing: Any = "") -> list[str]:
    if isinstance(numbers, Numbers):
        texts = _digits(numbers).split("\n")
        for row in numbers.gaps:
            texts[row] = missing
        return texts
    texts = [missing if number is None else f"{number!s}" for number in numbers]
    if "E" in "".join(filter(None, texts)):
        return [missing if number is None else plain(number) for number in numbers]
    return texts


def number_lines(numbers: Sequence[Any], missing: str = "") -> str:
    """`plain_numbers` with a line for each, as a long column has them already."""
    if isinstance(numbers, Numbers) and not numbers.gaps:
        return _digits(numbers)
    return "\n".join(plain_numbers(numbers, missing))


def _digits(numbers: Numbers) -> str:
    return numbers.digits.replace("-0", "0") if numbers.kind is int else numbers.digits


def escape_each(texts: Sequence[str], escape: Callable[[str], str]) -> Sequence[str]:
    """Each text escaped, by one call for all of them where that can be undone."""
    joined = _JOINT.join(texts)
    safe = escape(joined)
    if safe == joined:
        return texts
    parts = safe.split(_JOINT)
    return parts if len(parts) == len(texts) else list(map(escape, texts))


def digits_as_zeros(text: str) -> str:
    """A number's shape: `1,204.5` is `0,000.0`."""
    return text.encode(errors="replace").translate(_ZEROS).decode()


def json_column(flat: FlatColumn) -> tuple[str, Sequence[str]]:
    """Each value's JSON, and the quotes that go around it if all are strings."""
    if flat.column.type in ("integer", "decimal", "boolean"):
        texts = plain_column(flat, "null")
    else:
        texts = escape_each(plain_column(flat), inside_string)
        if all(texts) or None not in flat.values:
            return '"', texts
        pairs = zip(flat.values, texts, strict=True)
        texts = ["null" if value is None else f'"{text}"' for value, text in pairs]
    return "", with_misfits(texts, {row: to_json(text) for row, text in flat.misfits.items()})


def to_json(value: Any) -> str:
    """Values, and lists and dicts of them, as JSON that is safe inside a `<script>`."""
    return page_safe(_encoded(value))


def page_safe(json: str) -> str:
    """Escape what could end a script or a comment. It can only stand inside JSON's strings."""
    json = json.replace("<", r"\u003c").replace(">", r"\u003e").replace("&", r"\u0026")
    if json.isascii() and "\x7f" not in json:
        return json
    return re.sub(_UNSAFE_IN_PAGES, lambda match: rf"\u{ord(match[0]):04x}", json)


def inside_string(text: str) -> str:
    """What stands between the quotes of a JSON string."""
    return page_safe(encode_basestring(text)[1:-1])


def _encoded(value: Any) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if value is None:
        return "null"
    if isinstance(value, int | float | Decimal) and Decimal(value).is_finite():
        return plain(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_encoded, value))}]"
    if isinstance(value, Mapping):
        pairs = (f"{_encoded(str(key))}: {_encoded(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    return _encoded(plain(value))


def check_decimals(decimals: str) -> None:
    if decimals not in get_args(Decimals):
        raise OptionError(f"decimals is float or exact, not {decimals!r}")


def fit_64_bits(integers: Sequence[int | None]) -> bool:
    if isinstance(integers, Numbers) and _LONG_INTEGER not in digits_as_zeros(integers.digits):
        return True
    return all(-(2**63) <= integer < 2**63 for integer in filter(None, integers))


def fit_floats(numbers: Sequence[Decimal | None]) -> bool:
    """Whether each would print as itself again."""
    shapes = digits_as_zeros(number_lines(numbers)).replace(".", "")
    if "E" not in shapes and "0" * (_SAFE_DIGITS + 1) not in shapes:
        return True
    return all(number is None or _prints_as(float(number), number) for number in numbers)


def _prints_as(near: float, number: Decimal) -> bool:
    """In its shortest form, or with the 17 digits that programs write: 2.1259999999999999."""
    return number in (Decimal(repr(near)), Decimal(f"{near:.17g}"))
