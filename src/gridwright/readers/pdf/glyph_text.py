"""Glyph codes to the text that a reader would type."""

import re
import unicodedata
from functools import lru_cache

# PDFium marks a hyphen at the end of a line with one of these codes.
_HYPHENS = dict.fromkeys((0x02, 0xAD, 0xFFFE), "-")
# Symbol and Wingdings keep their glyphs in the private area. These are the ones that tables use.
_SYMBOLS = {
    0xF0B7: "•", 0xF0A7: "▪", 0xF0FC: "✓", 0xF0FB: "✗", 0xF0B1: "±", 0xF0B3: "≥", 0xF0A3: "≤",
    0xF0B4: "×", 0xF0B0: "°", 0xF02D: "−", 0xF0D8: "➢",
}  # fmt: skip
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_ACCENTS = dict(
    zip("´`¨ˆ˜¯˘˙˚ˇ", "\u0301\u0300\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030c", strict=True)
)
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS).replace('`', '')}])([^\\W\\d_])")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\uffff]")


@lru_cache(1024)
def normalize_glyphs(word: str) -> str:
    """Rejoin surrogate halves and loose accents, and take ligatures apart."""
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    word = _CONTROL.sub("\ufffd", word.translate(_HYPHENS | _SYMBOLS))
    word = _PRESENTATION_FORMS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), word)
    return _LOOSE_ACCENT.sub(_accented, word)


def _accented(pair: re.Match[str]) -> str:
    """TeX sets an accent, and then the letter under it."""
    letter = unicodedata.normalize("NFC", pair[2].replace("ı", "i") + _ACCENTS[pair[1]])
    return letter if len(letter) == 1 and pair[2] not in "sS" else pair[0]


def in_reading_order(word: str) -> str:
    """Of a right-to-left word that is given as it is seen. Figures in it keep their order."""
    return "".join(reversed(re.findall(r"[\dA-Za-z](?:[.,:/]?[\dA-Za-z])*|.", word, re.S)))
