"""A cell's text as values use it: without struck text and footnote marks, but with exponents."""

import re
from collections.abc import Sequence

from gridwright.core.grid import SUPERSCRIPTS, Grid, Raised
from gridwright.core.packed import PackedRows

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
_ONE_MARK = (
    r"(?:\[[^\]]*\]|\(\w{1,4}(?:, ?\w{1,4})*\)|[*∗†‡§¶#‖]+|(?:\d{1,3}|[a-zA-Z]{1,2})\b[)/]?)"
)
_MARK = re.compile(rf"(?>{_ONE_MARK}[,;:– ]*)+|,")
_BRACKETED = re.compile(r"[\[(*∗†‡§]")
_SIGNED = re.compile(r"[-−–+]\d+|\d?[-−–+]")
_POWER_BASE = re.compile(r"(?<![\d.,])(?:10|2)$|[×x·] ?10$")
_UNIT = re.compile(r"(?<![^\W\d_])(?:[kcmdnµμ]?m|ft|in|mi|yd|s|км|м|[rRxχησ]|[Cc]hi)$")
_VARIABLE = re.compile(r"(?:^|[\s\d(=+−-])[exyz]$")
_PRICE = re.compile(r"[$€£] ?[\d,]+$")
_ELEMENT = re.compile(r"[A-Z][a-z]?\b")
_ORDINAL = re.compile(r"st|nd|rd|th|er|re|ère|ème|nde?|es|ST|ND|RD|TH|TM|SM|me|lle")
_CONTEXT = 16  # characters on each side that decide what a raised stretch is


def display_texts(grid: Grid) -> Sequence[str]:
    """Each cell's text as values and names use it. Where rows were padded, NO_CELL gives ""."""
    source = grid.source
    if isinstance(source.texts, PackedRows) and _is_plain(grid):
        return source.texts.changed(_has_invisible, _visible)
    texts = list(source.texts) if isinstance(grid.owners, range) else [*source.texts, ""]
    for index, struck in source.struck.items():
        texts[index] = _without_struck(texts[index], struck)
    for index, raised in source.raised.items():
        texts[index] = without_marks(texts[index], raised)
    if _has_invisible("".join(texts)):
        texts = list(map(_visible, texts))
    for index, label in source.labels.items():
        texts[index] = texts[index] or label
    return tuple(texts)  # which the garbage collector goes through once, and not every time


def _is_plain(grid: Grid) -> bool:
    source = grid.source
    return isinstance(grid.owners, range) and not (source.raised or source.labels or source.struck)


def _without_struck(text: str, struck: Sequence[tuple[int, int]]) -> str:
    """An old price gives way to the new. It is made invisible, so raised text keeps its place."""
    standing = text
    for start, stop in struck:
        stop += standing[stop : stop + 1] == " "
        standing = standing[:start] + "\u2060" * (stop - start) + standing[stop:]
    return standing if any(map(str.isalnum, standing)) else text


def with_struck(grid: Grid, cell: int, shown: str) -> str:
    """A cell's text with what is struck out in it, where it has any."""
    if cell not in grid.source.struck:
        return shown
    return _visible(without_marks(grid.texts[cell], grid.source.raised.get(cell, ())))


def _has_invisible(text: str) -> bool:
    return not text.isascii() and any(map(text.__contains__, _INVISIBLE))


def _visible(text: str) -> str:
    return re.sub(f"[{_INVISIBLE}]", "", text).strip()


def without_marks(text: str, raised: Sequence[Raised]) -> str:
    parts: list[str] = []
    done = 0
    for stretch in raised:
        parts += text[done : stretch.start], _written(text, stretch)
        done = stretch.stop
    return ("".join(parts) + text[done:]).replace("  ", " ").strip()


def is_mark(text: str, stretch: Raised) -> bool:
    """Whether a raised stretch of the text points to a note."""
    return not _written(text, stretch)


def _written(text: str, stretch: Raised) -> str:
    """How a raised stretch is written on the line; nothing for a footnote mark."""
    start, stop, is_reference = stretch
    run = text[start:stop]
    if _BRACKETED.match(run) and (is_reference or _MARK.fullmatch(run)):
        return ""
    before, after = text[max(start - _CONTEXT, 0) : start], text[stop : stop + _CONTEXT]
    if is_reference and len(run) < 12:
        return ""
    if _is_exponent(before, run, after):
        return run.translate(SUPERSCRIPTS)
    if _VARIABLE.search(before) and run.isalnum():
        return run.translate(SUPERSCRIPTS) if run.isdecimal() or run == "n" else f"^{run}"
    if _is_word_ending(before, run, after):
        return run
    if _MARK.fullmatch(run) and after[:1] not in ("/", "⁄"):
        return " " if before[-1:].isdigit() and after[:1].isdigit() else ""
    if _POWER_BASE.search(before) and run[0] not in ".,":
        return f"^{run}"
    return f" {run}" if before[-1:].isalnum() and run[0].isalnum() else run


def _is_exponent(before: str, run: str, after: str) -> bool:
    if _SIGNED.fullmatch(run):
        return bool(before)
    if not (run.isdecimal() or run == "n"):
        return False
    if _POWER_BASE.search(before):
        return after[:1] not in ("/", "⁄") and (run != "1" or before.endswith("10"))
    if not before.strip():
        return len(run) > 1 and _ELEMENT.match(after) is not None  # an isotope
    # Raised cents are no exponent, but dropping them would change the price.
    return bool(run in "23" and _UNIT.search(before)) or bool(run[1:] and _PRICE.search(before))


def _is_word_ending(before: str, run: str, after: str) -> bool:
    """1st, 2e étage, XIXe, No."""
    if not before[-1:].isalnum():
        return False
    if run in ("e", "o", "a"):
        in_phrase = before[-1].isdigit() and after[:1] == " " and after[1:2].isalpha()
        return in_phrase or re.search(r"\b(?:[IVXL]+|[Nn])$", before) is not None
    return _ORDINAL.fullmatch(run) is not None
