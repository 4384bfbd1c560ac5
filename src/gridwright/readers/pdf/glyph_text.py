"""Glyph codes to the text that a reader would type."""

import re
import unicodedata
from functools import lru_cache

import numpy as np

from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.characters import Characters, code_table, quarter_turns
from gridwright.readers.pdf.geometry import transform_boxes
from gridwright.text.symbol_fonts import SYMBOL_FONTS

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
_IS_MEANINGLESS = code_table(
    0, 1, *range(3, 32), *range(0x7F, 0xA0), *range(0xE000, 0xF900), 0xFFFD
)
_IS_FLAT = code_table(*map(ord, "-‐‑‒–—―−\xad_~∼←→↔"))
_IS_DIGIT = code_table(*b"0123456789")
_PICTURE_FONT = re.compile(r"(W(?:ing|eb)dings)[-_ ]?([23])?", re.I)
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


@lru_cache(256)
def signs_of(font_name: str) -> dict[int, str]:
    """For `str.translate`: what a picture font shows in place of the letters that it claims."""
    found = _PICTURE_FONT.search(font_name)
    return SYMBOL_FONTS.get(" ".join(filter(None, found.groups())).title(), {}) if found else {}


def with_minus_signs(characters: Characters) -> Characters:
    """A font for signs often maps its minus to no character, or to a wrong one. Its shape tells."""
    codes = characters.codes.copy()
    is_suspect = _IS_MEANINGLESS.take(codes, mode="clip")
    leads_figure = (np.diff(characters.owners) != 0) & _IS_DIGIT.take(codes[1:], mode="clip")
    leads_figure &= np.diff(characters.indices, prepend=-2)[:-1] > 1
    is_suspect[:-1] |= leads_figure & ~_IS_FLAT.take(codes[:-1], mode="clip")
    if not len(suspects := np.flatnonzero(is_suspect)):
        return characters
    asked = characters.take(suspects)
    inked = pdfium_ffi.char_ink_box(asked.text_page, asked.indices)[[0, 2, 1, 3]]
    left, top, right, bottom = transform_boxes(inked, asked.to_page)
    if (is_bar := bottom - top < 0.22 * (right - left)).any():
        raised = (asked.origins()[1] - (top + bottom) / 2) / (right - left)
        is_bar &= (raised > 0.15) & (raised < 0.9)
        codes[suspects[is_bar & (quarter_turns(asked.sizes_and_angles()[1]) == 0)]] = ord("−")
    characters = characters._replace(codes=codes)
    return characters if codes.all() else characters.take(np.flatnonzero(codes))
