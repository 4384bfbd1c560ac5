"""Numbers without their sign: fixed, scientific, fractions and General."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import dropwhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridwright.readers.workbooks.number_formats.byte_matrix import (
    NOTHING,
    Letters,
    digits,
    joined,
    sign_where,
    spelled,
)
from gridwright.readers.workbooks.number_formats.codes import Section, Token

Tokens = Sequence[Token]
Numbers = NDArray[np.float64]
Wholes = NDArray[Any]  # of Python's own integers where they are very large
Pieces = list[Letters | str]

_PADDING = {"0": ord("0"), "?": ord(" "), "#": NOTHING}
# In binary, 2.675 is a little less than that. A spreadsheet shows 2.68 all the same.
_PAST_HALF = 1 + 2**-51
_FEW_DIGITS = [Token("digit", "0"), Token(".", "."), *[Token("digit", "#")] * 4]


def number_texts(section: Section, numbers: Numbers) -> list[str]:
    if section.has("general"):
        return _general_texts(section.tokens, numbers)
    tokens, power = _scaled(section.tokens)
    if _slash(tokens):
        return _fractions(tokens, _decimal(numbers, power))
    if section.has("exponent"):
        return joined(_scientific(tokens, _decimal(numbers, power)), len(numbers))
    power += _places(_split(tokens, ".")[1])
    if abs(power) < 23 and numbers.max() < 10.0 ** (14 - power):
        rounded = (numbers * 10.0**power * _PAST_HALF + 0.5).astype(np.int64)
    else:
        rounded = np.array(list(map(_rounded, _decimal(numbers, power))), object)
    return joined(_fixed(tokens, rounded), len(numbers))


def _general_texts(tokens: Tokens, numbers: Numbers) -> list[str]:
    """Up to 15 digits. Most numbers have few, and are written as a code of #s writes them."""
    scaled = np.rint(np.minimum(numbers, 1e9) * 1e4)
    texts = joined(_fixed(_FEW_DIGITS, scaled.astype(np.int64)), len(numbers))
    longer = (scaled / 1e4 != numbers).nonzero()[0]
    for index, number in zip(longer.tolist(), numbers[longer].tolist(), strict=True):
        text = f"{number:.15G}"
        texts[index] = f"{Decimal(text):f}" if 1e-9 <= number < 1e-4 else text
    before, after = _split(tokens, "general")
    if before or after[1:]:
        return [f"{_joined(before)}{text}{_joined(after[1:])}".strip() for text in texts]
    return texts


def _joined(tokens: Tokens) -> str:
    return "".join(token.text for token in tokens)


def _scaled(tokens: Tokens) -> tuple[list[Token], int]:
    """The power of ten that percent signs and trailing commas ask for. Other commas group."""
    kept: list[Token] = []
    power = 2 * sum(token.kind == "%" for token in tokens)
    for index, token in enumerate(tokens):
        following = next(dropwhile(lambda later: later.kind == ",", tokens[index:]), token)
        if token.kind != ",":
            kept.append(token)
        elif not kept or kept[-1].kind not in ("digit", ",", "."):
            kept.append(Token("literal", ","))
        elif following.kind == "digit":
            kept.append(token)
        else:
            power -= 3
    return kept, power


def _places(tokens: Tokens) -> int:
    return sum(token.kind == "digit" for token in tokens)


def _split(tokens: Tokens, kind: str) -> tuple[Tokens, Tokens]:
    """The tokens before the first of a kind, and those from it on."""
    at = next((index for index, token in enumerate(tokens) if token.kind == kind), len(tokens))
    return tokens[:at], tokens[at:]


def _decimal(numbers: Numbers, power: int) -> list[Decimal]:
    return [Decimal(f"{number:.15g}").scaleb(power) for number in numbers.tolist()]


def _rounded(number: Decimal) -> int:
    return int(number.to_integral_value(ROUND_HALF_UP))


def _fixed(tokens: Tokens, rounded: Wholes) -> Pieces:
    """The numbers count in units of the last place."""
    if not _places(tokens):
        return [_joined(tokens)]
    before, after = _split(tokens, ".")
    if not after:
        return _whole(before, rounded)
    unit = 10 ** _places(after)
    rounded = rounded.astype(object) if unit > 10**18 else rounded
    whole = rounded // unit
    return [*_whole(before, whole), *_decimals(after[1:], rounded - whole * unit)]


def _padding(tokens: Tokens) -> bytes:
    return bytes(_PADDING[token.text] for token in tokens if token.kind == "digit")


def _whole(tokens: Tokens, numbers: Wholes) -> Pieces:
    """Fill the places from the right; the first takes all the digits that are left."""
    letters, places = digits(numbers, _padding(tokens)), _places(tokens)
    if not places:
        return [_joined(tokens), letters]
    is_grouped = any(token.kind == "," for token in tokens)
    pieces: Pieces = []
    left = len(letters)
    for token in tokens:
        if token.kind == "digit":
            places -= 1
            while left > places:
                pieces.append(letters[-left][None])
                left -= 1
                if is_grouped and left and left % 3 == 0:
                    pieces.append(sign_where(",", letters[-left - 1][None]))
        elif token.kind != ",":
            pieces.append(token.text)
    return pieces


def _decimals(tokens: Tokens, numbers: Wholes) -> Pieces:
    """With the point, if any digit follows it."""
    padding = np.frombuffer(_padding(tokens), np.uint8)[:, None]
    letters = digits(numbers, b"0" * len(padding))
    if (padding != ord("0")).any():
        are_needed = np.logical_or.accumulate(letters[::-1] != ord("0"))[::-1]
        letters = np.where(are_needed, letters, padding)
    rows = iter(letters[:, None])
    shown = (next(rows) if t.kind == "digit" else t.text for t in tokens if t.kind != ",")
    return [sign_where(".", letters), *shown]


def _scientific(tokens: Tokens, numbers: list[Decimal]) -> Pieces:
    mantissa, (mark, *rest) = _split(tokens, "exponent")
    before, after = map(_places, _split(mantissa, "."))
    pairs = [_normalised(number, max(before, 1), after) for number in numbers]
    rounded, exponents = np.array(pairs, object).T
    signs = spelled((mark.text[1].strip("-"), "-"), (exponents < 0).astype(int))
    return [*_fixed(mantissa, rounded), mark.text[0], signs, *_whole(rest, abs(exponents))]


def _normalised(number: Decimal, step: int, decimals: int) -> tuple[int, int]:
    """The mantissa in units of its last place, and an exponent that is a multiple of the step."""
    exponent = number.adjusted() // step * step if number else 0
    if _rounded(number.scaleb(decimals - exponent)) >= 10 ** (step + decimals):
        exponent += step
    return _rounded(number.scaleb(decimals - exponent)), exponent


def _slash(tokens: Tokens) -> int:
    """Where the bar of a fraction stands, or 0."""
    for index in range(1, len(tokens) - 1):
        if tokens[index].kind == "/" and tokens[index - 1].kind == "digit":
            return index if re.fullmatch(r"[0-9#?]", tokens[index + 1].text) else 0
    return 0


def _fractions(tokens: Tokens, numbers: list[Decimal]) -> list[str]:
    start = slash = _slash(tokens)
    while start and tokens[start - 1].kind == "digit":
        start -= 1
    before, below = tokens[:start], _joined(tokens[slash + 1 :])
    suffix = below.lstrip("0123456789#?")
    ratios = [_ratio(number, below.removesuffix(suffix)) for number in numbers]
    if not _places(before):
        return [f"{_joined(before)}{above}/{under}{suffix}".strip() for above, under in ratios]
    wholes = np.array([above // under for above, under in ratios], object)
    parts = [f" {above % under}/{under}" if above % under else "" for above, under in ratios]
    zero = "" if ("digit", "0") in before else "0"
    rest = [
        (part or zero * (not whole)) + suffix for part, whole in zip(parts, wholes, strict=True)
    ]
    return joined([*_whole(before, wholes), spelled(rest, np.arange(len(rest)))], len(rest))


def _ratio(number: Decimal, denominator: str) -> tuple[int, int]:
    if denominator.isdigit() and int(denominator):
        return _rounded(number * int(denominator)), int(denominator)
    return Fraction(number).limit_denominator(10 ** len(denominator) - 1).as_integer_ratio()
