"""Whether exact numbers fit a machine's 64 bits. Those that do not are never squeezed in."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, get_args

from gridwright.errors import OptionError
from gridwright.interpret.types import Numbers
from gridwright.writers.values import digits_as_zeros, plain_numbers

Decimals = Literal["float", "exact"]

_SAFE_DIGITS = 15  # every decimal this short survives the way through a float
_LONG_INTEGER = "0" * 19  # with fewer digits, any fits


def check_decimals(decimals: str) -> None:
    if decimals not in get_args(Decimals):
        raise OptionError(f"decimals is float or exact, not {decimals!r}")


def fit_64_bits(integers: Sequence[int | None]) -> bool:
    if isinstance(integers, Numbers) and _LONG_INTEGER not in digits_as_zeros(integers.digits):
        return True
    return all(-(2**63) <= integer < 2**63 for integer in filter(None, integers))


def as_floats(numbers: Sequence[Decimal | None]) -> list[float] | None:
    """With NaN for a missing value; None if some number would not print as itself again."""
    texts = plain_numbers(numbers, "nan")
    floats = list(map(float, texts))
    if max(map(len, texts), default=0) <= _SAFE_DIGITS and "E" not in "".join(texts):
        return floats
    pairs = zip(numbers, floats, strict=True)
    return floats if all(n is None or _prints_as(near, n) for n, near in pairs) else None


def _prints_as(near: float, number: Decimal) -> bool:
    """In its shortest form, or with the 17 digits that programs write: 2.1259999999999999."""
    return number in (Decimal(repr(near)), Decimal(f"{near:.17g}"))
