"""Texts with a place, whatever the format, cut so that each is a label or a value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gridwright.core.items import LooseText, slot_extent
from gridwright.text.field_labels import holds, is_usual_label, standard_name
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.wording import BULLET, ends_open, is_caption, says_note

_COLON = re.compile(r"\s*(?:(?<!\d):(?!//|\\)|:(?=\s|$)|：)\s*")
_SEPARATOR = re.compile(r"\s[|•·–—/-]\s|[;,]\s")
_LEAD = re.compile(rf"(?:{BULLET}|[*–-])\s*|\d{{1,2}}(?:\.\d{{1,2}})+\.?\s+|\(?[a-z\d]\)\s+")
_LEADERS = re.compile(r"\s*(?:\. ?){3,}\s*|\s*[_…]{2,}\s*")
_NO_LABEL = re.compile(
    r"(?i)\b(?:follow(?:s|ing)|below|includ\w+|e\.g|i\.e|examples?|is|are|was|were|we|you|please|see"
    r"|folgt|folgende\w*|wir|sie|bitte|suivante?s?|siguientes?)\b|[.!?] \w+ |[\"“;=]"
    r"|^(?:section|chapter|part|step|item|abschnitt)\s+[\dIVX]"
)
_MOST_WORDS, _LONGEST_LABEL, _LONGEST_TEXT = 7, 60, 400


class Snippet(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    origin: LooseText
    tables_before: int
    is_label: bool = False  # by its colon, or by the value that runs on after it

    @property
    def size(self) -> float:
        return max(self.bottom - self.top, 1e-3)

    def part(self, start: int, stop: int, *, is_label: bool = False) -> "Snippet":
        pitch = (self.right - self.left) / len(self.text)
        left, right = self.left + start * pitch, self.left + stop * pitch
        text = self.text[start:stop].strip()
        return self._replace(text=text, left=left, right=right, is_label=is_label)


def laid_out(text: LooseText, tables_before: int, last: Snippet | None) -> Iterator[Snippet]:
    """A paragraph that has no place is set a line below the `last` piece, or a table below it."""
    if text.extent:
        yield Snippet(text.text, *text.extent, text, tables_before)
        return
    top = int(last.bottom) + 1 + 9 * (tables_before - last.tables_before) if last else 0
    for row, line in enumerate(text.text.split("\n"), top):
        for col, cell in enumerate(filter(None, map(str.strip, line.split("\t")))):
            yield Snippet(cell, *slot_extent(row, col, row + 1, col + 1), text, tables_before)


def may_be_label(text: str) -> bool:
    if is_usual_label(text):
        return True
    if not 1 < len(text) <= _LONGEST_LABEL or text.count(" ") >= _MOST_WORDS:
        return False
    is_words = kind_of(text) is not Kind.BLANK and 2 * sum(map(str.isalpha, text)) > len(text)
    is_whole = text.count("(") == text.count(")") and not (text[0].islower() and text[1].islower())
    is_other = _NO_LABEL.search(text) or says_note(f"{text}:") or is_caption(text)
    return is_words and is_whole and not is_other and not (ends_open(text) and text.count(" ") > 2)


def fits(name: str | None, text: str) -> bool:
    """Whether a text can be the value of a field with that standard name."""
    kind, has_digit = kind_of(text), any(map(str.isdigit, text))
    match holds(name):
        case "identifier":
            words = [word for word in text.split() if word.isalpha() and not word.isupper()]
            is_other = kind in (Kind.DATE, Kind.PERIOD) and re.search(r"[^\d-]", text)
            return has_digit and len(text) < 45 and not (words or is_other or _is_money(text))
        case "date":
            return kind is Kind.DATE or (has_digit and len(text) < 25 and bool(_DAY(text)))
        case "amount":
            return kind in (Kind.NUMBER, Kind.YEAR) and "%" not in text
    return has_digit if name == "period" else len(text) < 12 and not has_digit


_is_money = re.compile(r"[$€£]|^[\d.,]+[.,]\d\d$").search
_DAY = re.compile(r"\d\d?(?:\.|st|nd|rd|th|er| de)?[ -][^\W\d]{3,}.* ?\d{2}$|^\d{8}$").match


def cut(piece: Snippet) -> Iterator[Snippet]:
    """`Date: 3 May Ref: A12` into four, and `Invoice no. 4471` into two."""
    if len(piece.text) > _LONGEST_TEXT:
        yield piece
        return
    text = _LEADERS.sub(lambda dots: ": " if dots.start() else "", piece.text)
    piece = piece._replace(text=re.sub(r":\s*:", ":", text))
    start = after = 0
    for colon in _COLON.finditer(piece.text):
        at = _label_start(piece.text[after : colon.start()], is_first=not after)
        if at is not None:
            if after + at > start and not _LEAD.fullmatch(piece.text[start : after + at]):
                yield _value(piece, start, after + at)
            yield piece.part(after + at, colon.start(), is_label=True)
            start = colon.end()
        after = colon.end()
    if not start and (label := _known_opening(piece.text)):
        yield piece.part(0, start := len(label), is_label=True)
    if piece.text[start:].strip():
        yield piece.part(start, len(piece.text)) if start else piece


def _value(piece: Snippet, start: int, stop: int) -> Snippet:
    return piece.part(start, start + len(piece.text[start:stop].rstrip(" |•·–—/-;,")))


def _label_start(text: str, *, is_first: bool) -> int | None:
    """Where the label begins in the text before a colon, which may open with another's value."""
    lead = found.end() if (found := _LEAD.match(text)) else 0
    parted = [found.end() for found in _SEPARATOR.finditer(text)][-1:]
    words = [found.end() for found in re.finditer(r"\S\s+", text)][-4:]
    if is_first:
        if may_be_label(text[lead:]):
            return lead
        return next((at for at in parted if is_usual_label(text[at:])), None)
    after_digits = [found.end() for found in re.finditer(r"\d\S*\s+", text)][-1:]
    likely = [at for at in words if standard_name(text[at:])] + parted + after_digits
    likely += [at for at in words[::-1] if is_usual_label(text[at:])]
    return next((at for at in likely if may_be_label(text[at:])), None)


def _known_opening(text: str) -> str:
    """A standard label that a fitting value follows with no colon."""
    ends = [found.start() for found in re.finditer(r"\s|(?<=[#.°])(?=\d)", text[:50])][:6]
    for end in reversed(ends if len(text) < 80 else ()):
        label, rest = text[:end], text[end:].strip()
        if (
            not re.search(r"\d[^%]*$", label)
            and (name := standard_name(label))
            and fits(name, rest)
        ):
            return label
    return ""
