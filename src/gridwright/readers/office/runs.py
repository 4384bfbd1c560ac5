"""What a run of text shows, where its characters alone would say something else."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from gridwright.core.grid import Align
from gridwright.readers.office.package import Element, local_name
from gridwright.readers.superscripts import marked


def _signs(codes: Iterable[int], signs: str) -> dict[int, str]:
    return dict(zip(codes, signs, strict=True))


# The letters of the Symbol font, and those signs of it and of the picture fonts that tables use.
_SYMBOL = (
    _signs(range(0x41, 0x5B), "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ")
    | _signs(range(0x61, 0x7B), "αβχδεφγηιϕκλμνοπθρστυϖωξψζ")
    | _signs(b"\x2d\xa2\xa3\xa5\xac\xad\xae\xaf", "−′≤∞←↑→↓")
    | _signs(b"\xb0\xb1\xb3\xb4\xb7\xb8\xb9\xbb\xd6", "°±≥×•÷≠≈√")
    | {code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]"}
)
_SIGNS = {
    "Symbol": _SYMBOL,
    "Wingdings": _signs(b"JKLlnoqx\xa7\xa8\xfb\xfc\xfd\xfe", "☺😐☹●■☐☐☒▪☐✗✓☒☑")
    | _signs(b"\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea", "←→↑↓←→↑↓"),
    "Wingdings 2": _signs(b"OPQRST\xa3", "✗✓☒☑☒☒☐"),
    "Wingdings 3": _signs(b"pq", "▲▼"),
    "Webdings": _signs(b"ar56", "✓✗▲▼"),
    "Marlett": _signs(b"ar56", "✓✗▲▼"),
}
_PRIVATE = 0xF000  # files also keep such a font's codes from here on
SYMBOL_FONTS = {
    font: signs | {_PRIVATE + code: sign for code, sign in signs.items()}
    for font, signs in _SIGNS.items()
}
ALIGNMENTS: dict[str, Align] = {
    **dict.fromkeys(("left", "start", "l"), "left"),
    **dict.fromkeys(("center", "ctr"), "center"),
    **dict.fromkeys(("right", "end", "r"), "right"),
}
_GAP = "\n\r"  # never in a text; as a line break, it keeps 900 and 950 from being 900 950


def shown(text: str, font: str = "", *, is_raised: bool = False, is_struck: bool = False) -> str:
    """An m in the Symbol font is μ, and an old price that is struck out stays clear of the new."""
    if font in SYMBOL_FONTS:
        text = text.translate(SYMBOL_FONTS[font])
    if is_raised and text.strip():
        text = marked(text)
    return _GAP + text + _GAP if is_struck else text


class Effects(NamedTuple):
    """What makes a run show something other than its characters."""

    font: str = ""
    is_raised: bool = False
    is_struck: bool = False
    is_hidden: bool = False

    def show(self, text: str) -> str:
        if self.is_hidden:
            return ""
        return shown(text, self.font, is_raised=self.is_raised, is_struck=self.is_struck)


def joined(runs: Iterable[str]) -> str:
    """Editors part runs anywhere, so two that are struck out need no gap between them."""
    text = "".join(runs)
    return text.replace(_GAP * 2, "") if _GAP in text else text


def equation(part: Element) -> str:
    """On one line, so that a half is not 12."""
    name = local_name(part)
    if name == "t":
        return part.text or ""
    if name == "d":
        opening, closing = _sign(part, "begChr", "("), _sign(part, "endChr", ")")
        inside = map(equation, part.iterfind("{*}e"))
        return opening + _sign(part, "sepChr", "|").join(inside) + closing
    text = "".join(map(equation, part))
    if name == "nary":
        return _sign(part, "chr", "∫") + text
    if name == "e" and local_name(part.getparent()) == "rad":
        return f"√{_grouped(text)}"
    if name in ("num", "den"):
        return f" {_grouped(text)}/" if name == "num" else _grouped(text)
    return shown(text, is_raised=name in ("sup", "deg"))


def _sign(part: Element, name: str, usual: str) -> str:
    settings = part.iterfind(f"*/{{*}}{name}")
    return next((str(value) for each in settings for value in each.values()), usual)


def _grouped(text: str) -> str:
    return text if text.replace(".", "").isalnum() else f"({text.strip()})"
