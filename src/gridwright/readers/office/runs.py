"""What a run of text shows, where its characters alone would say something else."""

from collections.abc import Iterable
from typing import NamedTuple

from gridwright.core.grid import Align
from gridwright.readers.office.package import Element, local_name
from gridwright.readers.text_marks import (
    DOWN,
    END,
    LEVEL,
    STRIKE,
    mark_raised,
    needs_brackets,
    with_subscripts,
)
from gridwright.text.symbol_fonts import SYMBOL_FONTS

ALIGNMENTS: dict[str, Align] = {
    **dict.fromkeys(("left", "start", "l"), "left"),
    **dict.fromkeys(("center", "ctr"), "center"),
    **dict.fromkeys(("right", "end", "r"), "right"),
}
# Around struck text. The line breaks keep 900 and 950 from being read as 900 950.
_OPENING, _CLOSING = f"\n{STRIKE}", f"{END}\n"


def displayed_text(
    text: str,
    font: str = "",
    *,
    is_raised: bool = False,
    is_struck: bool = False,
    is_lowered: bool = False,
) -> str:
    """An m in the Symbol font is μ, and an old price that is struck out stays clear of the new."""
    if font in SYMBOL_FONTS:
        text = text.translate(SYMBOL_FONTS[font])
    if is_raised and text.strip():
        text = mark_raised(text)
    elif is_lowered:
        text = DOWN + text + LEVEL
    return _OPENING + text + _CLOSING if is_struck else text


class RunEffects(NamedTuple):
    """What makes a run show something other than its characters."""

    font: str = ""
    is_raised: bool = False
    is_struck: bool = False
    is_hidden: bool = False
    is_lowered: bool = False

    def show(self, text: str) -> str:
        if self.is_hidden:
            return ""
        return displayed_text(
            text,
            self.font,
            is_raised=self.is_raised,
            is_struck=self.is_struck,
            is_lowered=self.is_lowered,
        )


def joined(runs: Iterable[str]) -> str:
    """Editors part runs anywhere, so two that are struck out need no gap between them."""
    text = with_subscripts("".join(runs))
    return text.replace(_CLOSING + _OPENING, "") if STRIKE in text else text


def equation(part: Element) -> str:
    """On one line, so that a half is not 12."""
    name = local_name(part)
    if name == "t":
        return part.text or ""
    if name == "d":
        opening, closing = _sign(part, "begChr", "("), _sign(part, "endChr", ")")
        inside = map(equation, part.iterfind("{*}e"))
        return opening + _sign(part, "sepChr", "|").join(inside) + closing
    is_matrix = name in ("m", "mr", "eqArr")
    text = (" " if is_matrix else "").join(filter(None, map(equation, part)))
    if name == "nary":
        return _sign(part, "chr", "∫") + text
    if name == "e" and local_name(part.getparent()) == "rad":
        return f"√{_grouped(text)}"
    if name in ("num", "den"):
        return f" {_grouped(text)}/" if name == "num" else _grouped(text)
    return displayed_text(text, is_raised=name in ("sup", "deg"), is_lowered=name == "sub")


def _sign(part: Element, name: str, usual: str) -> str:
    settings = part.iterfind(f"*/{{*}}{name}")
    return next((str(value) for each in settings for value in each.values()), usual)


def _grouped(text: str) -> str:
    return f"({text.strip()})" if needs_brackets(text) else text
