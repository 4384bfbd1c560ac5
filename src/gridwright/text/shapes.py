"""A text's shape: `$1,204.50` is `$9,999.99`.

A column of any length has few shapes, so each is parsed once and the cells are converted in bulk.
A column travels as one string with a line for each cell.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gridwright.core.coded import coded
from gridwright.core.packed import joined

LONGEST = 80  # no typed value is longer

_BLOCK = 4096  # characters
_ASCII = bytes(range(128))
_LEADING_ZERO = re.compile(rb"0(?<![0-9.,\xff]0)")
_ZERO = b"\xff"  # not a byte of UTF-8
_TO_SHAPE = bytes.maketrans(b"0123456789" + _ZERO, b"9999999999" + b"0")
_PLAIN = {
    **dict.fromkeys("−–—―‐‑‒﹣－⁃➖˗△", "-"),
    **dict.fromkeys("’ʼ′٬", "'"),
    **dict.fromkeys("\u200b\u200e\u200f\u061c\u2060\ufeff\ufe0f", ""),
    "٫": ".",
    "٪": "%",
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
_LOWER = str.maketrans(_RAISED, "0123456789+-")
_RAISED_CENTS = rf"(?m)([$€£] ?[0-9,]+)([{_RAISED}]{{2}})$"
_POWER_OF_TEN = rf" ?[×x·⋅*] ?10(?:([{_RAISED}]+)|\^([-+]?[0-9]+))"


def as_lines(texts: Sequence[str]) -> str:
    """One line for each text, with digits, signs and spaces in their ASCII forms."""
    lines = joined(texts, "\n", "\v")  # a space would make one number of "12" above "345"
    return lines if lines.isascii() else _in_ascii_forms(lines)


def shaped(lines: str) -> str:
    """The lines with their digits as 9, but for a zero that starts a number."""
    marked = lines.encode("utf-8", "replace")
    if len(marked) > _BLOCK:  # each match of the pattern is slow, and dates have many
        for usual in set(re.findall(rb"[-/:\n]0", marked[:_BLOCK])):
            marked = marked.replace(usual, usual[:1] + _ZERO)
    return _LEADING_ZERO.sub(_ZERO, marked).translate(_TO_SHAPE).decode()


def split_lines(lines: str) -> Sequence[str]:
    return lines.split("\n") if len(lines) < 16 * _BLOCK else coded(lines, "\n")


def rows_matching(pattern: str, lines: str) -> Iterator[int]:
    """The number of the line of each match."""
    row = done = 0
    for match in re.finditer(pattern, lines):
        row, done = row + lines.count("\n", done, match.start()), match.start()
        yield row


def words_in(text: str, words: Sequence[str]) -> list[str]:
    """Those that stand in a text. In a long one, the lack of a letter shows far sooner."""
    if len(text) > _BLOCK:
        letters = set(filter(text.__contains__, set("".join(words))))
        words = list(filter(letters.issuperset, words))
    return list(filter(text.__contains__, words))


def _in_ascii_forms(lines: str) -> str:
    others = set(lines.encode("utf-8", "replace").translate(None, _ASCII).decode())
    for char in others:
        if (plain := _ascii_form(char)) != char:
            lines = lines.replace(char, plain)
    if "^" in lines or not others.isdisjoint(_RAISED):
        lines = _with_cents_lowered(re.sub(_POWER_OF_TEN, _as_exponent, lines))
    return lines


def _with_cents_lowered(lines: str) -> str:
    """$19⁹⁹, where some of the raised pairs are unlike the number of a footnote."""
    if all(cents[0] in "¹²³" for _, cents in re.findall(_RAISED_CENTS, lines)):
        return lines
    return re.sub(_RAISED_CENTS, lambda price: f"{price[1]}.{price[2].translate(_LOWER)}", lines)


@lru_cache(maxsize=8192)
def _ascii_form(char: str) -> str:
    if char.isdecimal():
        return str(int(char))
    if unicodedata.category(char) == "Zs":
        return " "
    if unicodedata.east_asian_width(char) == "F":
        return unicodedata.normalize("NFKC", char)
    return _PLAIN.get(char, char)


def _as_exponent(power: re.Match[str]) -> str:
    digits = (power[1] or power[2]).translate(_LOWER)
    return f"e{digits}" if digits[0] in "+-" else f"e+{digits}"
