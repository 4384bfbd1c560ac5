"""Phrases and lines: the units of text that the stages work on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf
from operator import attrgetter, ne

from gridwright.core.grid import Box
from gridwright.layout import tolerances as tol
from gridwright.layout.cell_text import written
from gridwright.layout.page import Word
from gridwright.layout.wording import (
    NIL,
    NOTE,
    TEXT,
    is_caption,
    is_unspaced,
    kind_of,
)

LEFT, MIDDLE, FIRST = attrgetter("left"), attrgetter("middle"), attrgetter("first")


class Phrase:
    """Words that run on along one line. `first` and `last` are their places in content order."""

    __slots__ = (
        "bold", "bottom", "centre", "first", "has_scripts", "is_value", "is_wordy", "kind", "last",
        "left", "middle", "right", "size", "text", "top", "turns", "width", "words",
    )  # fmt: skip

    def __init__(self, words: Sequence[Word], first: int, last: int) -> None:
        self.words, self.first, self.last = words, first, last
        (
            self.text, self.left, self.top, self.right, self.bottom, self.size, self.bold,
            self.turns, _, _, _, _,
        ) = words[0]  # fmt: skip
        self.has_scripts = False
        self.kind = kind_of(self._gather(words) if len(words) > 1 else self.text)
        self.centre, self.middle = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        self.width = self.right - self.left
        self.is_value = self.kind >= NIL
        self.is_wordy = (  # long enough to be a line of a paragraph
            self.width > 9 * self.size
            and self.kind == TEXT
            and (self.text.count(" ") >= 3 or is_unspaced(self.text))
        )

    def _gather(self, words: Sequence[Word]) -> str:
        """Take in all the words, and return their text without superscripts."""
        parts: list[str] = []
        bolds, smallest = 0, self.size
        for text, left, top, right, bottom, size, bold, _, _, glued, _, _ in words:
            parts.append(text if glued or not parts else " " + text)
            if bold:
                bolds += 1
            if left < self.left:
                self.left = left
            if right > self.right:
                self.right = right
            if size > self.size:  # superscripts do not make a line taller
                self.size, self.top, self.bottom = size, top, bottom
            elif size < smallest:
                smallest = size
        if self.turns:
            _, self.top, _, self.bottom = box_around(words)
        self.text, self.bold = "".join(parts), 2 * bolds > len(words)
        small = tol.SCRIPT_SIZE * self.size
        self.has_scripts = smallest < small
        if not self.has_scripts:
            return self.text
        return "".join([part for n, part in enumerate(parts) if words[n].size >= small]).lstrip(" ")

    def __repr__(self) -> str:
        return f"<{self.text!r} at {self.left:.0f}, {self.top:.0f}>"

    def is_aligned(self, other: Phrase, reach: float) -> bool:
        """Whether the two share their left edge, their right edge or their centre."""
        return (
            -reach < self.left - other.left < reach
            or -reach < self.right - other.right < reach
            or -reach < self.centre - other.centre < reach
        )

    def overlaps(self, other: Phrase) -> bool:
        return self.left < other.right and other.left < self.right


def joined(before: Phrase, after: Phrase, *, is_glued: bool = False) -> Phrase:
    word, *rest = after.words
    words = [*before.words, word._replace(glued=True) if is_glued else word, *rest]
    first, last = min(before.first, after.first), max(before.last, after.last)
    whole = Phrase(words, first, last)
    if whole.turns:
        whole.middle = before.middle
    return whole


class Line:
    """Phrases side by side, from left to right."""

    __slots__ = (
        "_text", "bottom", "gaps", "is_split", "left", "middle", "phrases", "right", "size", "top",
        "values",
    )  # fmt: skip

    def __init__(self, phrases: list[Phrase]) -> None:
        self.is_split = len(phrases) > 1
        self.phrases = sorted(phrases, key=LEFT) if self.is_split else phrases
        main = self.phrases[0]
        self.left, self.right = main.left, main.right
        self.gaps: list[tuple[float, float]] = []
        self.values = 0  # how many figures stand after the line's label
        for phrase in self.phrases[1:]:
            if phrase.is_value:
                self.values += 1
            if phrase.size > main.size:
                main = phrase
            if phrase.left > self.right:
                self.gaps.append((self.right, phrase.left))
            if phrase.right > self.right:
                self.right = phrase.right
        self.size, self.middle, self._text = main.size, main.middle, ""
        self.top, self.bottom = self.middle - self.size / 2, self.middle + self.size / 2
        if self.is_split and self.phrases[-1].turns:
            _, self.top, _, self.bottom = box_around(phrases)

    def __repr__(self) -> str:
        return f"<Line {' | '.join(phrase.text for phrase in self.phrases)!r}>"

    @property
    def text(self) -> str:
        self._text = self._text or written(self.phrases)[0]
        return self._text

    @property
    def bold(self) -> bool:
        return self.phrases[0].bold and all(phrase.bold for phrase in self.phrases)

    @property
    def is_note(self) -> bool:
        """A row may begin with a note's mark too, but has figures, or the mark as a cell."""
        if self.values or (len(self.phrases) > 2 and len(self.phrases[0].text) < 4):
            return False
        return bool(NOTE.match(self.text))

    @property
    def is_caption_or_note(self) -> bool:
        return is_caption(self.text) or self.is_note

    def crosses(self, row: Line) -> bool:
        """Whether it runs from one of the row's columns into the next."""
        return any(p.left < low and high < p.right for low, high in row.gaps for p in self.phrases)


def phrases_to_lines(phrases: Iterable[Phrase]) -> list[Line]:
    rows: list[list[Phrase]] = []
    row: list[Phrase] = []
    for phrase in sorted(phrases, key=MIDDLE):
        if row and (phrase.middle == row[-1].middle or _is_level(row, phrase)):
            row.append(phrase)
        else:
            row = [phrase]
            rows.append(row)
    return [Line(row) for row in rows]


def _is_level(row: list[Phrase], phrase: Phrase) -> bool:
    anchor = row[0] if row[0].size >= tol.SCRIPT_SIZE * row[-1].size else row[-1]
    small, large = (anchor, phrase) if anchor.size < phrase.size else (phrase, anchor)
    step = (phrase.middle - anchor.middle) / tol.SAME_LINE
    return step < large.size and step < 1.6 * small.size


def box_around(parts: Iterable[Phrase | Line | Word]) -> Box:
    left, top, right, bottom = inf, inf, -inf, -inf
    for part in parts:
        if part.left < left:
            left = part.left
        if part.top < top:
            top = part.top
        if part.right > right:
            right = part.right
        if part.bottom > bottom:
            bottom = part.bottom
    return left, top, right, bottom


def usual_size(parts: Sequence[Phrase] | Sequence[Line] | Sequence[Word]) -> float:
    sizes = sorted([part.size for part in parts])
    return (sizes[len(sizes) // 2] + sizes[(len(sizes) - 1) // 2]) / 2


def blank_between(above: Line, below: Line) -> float:
    """The white space between two lines, in units of the text size."""
    return (below.top - above.bottom) / (above.size if above.size < below.size else below.size)


def with_neighbours(lines: Sequence[Line]) -> list[Line]:
    """Each line with the phrases beside it that stand half a line higher or lower.

    Cells that are centred on their row's height have no baseline in common.
    """
    widened = list(lines)
    for index, (above, below) in enumerate(pairwise(lines)):
        if below.top < above.bottom - 0.18 * above.size:
            widened[index] = _beside(widened[index], below)
            widened[index + 1] = _beside(below, above)
    return widened


def _beside(line: Line, other: Line) -> Line:
    added = [p for p in other.phrases if not any(map(p.overlaps, line.phrases))]
    if not added or other.size < tol.SCRIPT_SIZE * line.size:
        return line
    widened = Line(line.phrases + added)
    widened.top, widened.middle, widened.bottom = line.top, line.middle, line.bottom
    return widened


def are_interleaved(above: Line, below: Line) -> bool:
    """Whether the file writes a cell of the upper line on into the lower, before the next cell."""
    if blank_between(above, below) > tol.CLOSE_LINES:
        return False
    ends = {phrase.last + 1: phrase for phrase in above.phrases if not phrase.is_value}
    pairs = ((ends[phrase.first], phrase) for phrase in below.phrases if phrase.first in ends)
    return any(
        over.overlaps(under) and (over is not above.phrases[-1] or under is not below.phrases[0])
        for over, under in pairs
    )


def switches(groups: dict[int, int]) -> int:
    """How often the content order changes group, given the group of each place in it."""
    ordered = [groups[place] for place in sorted(groups)]
    return sum(map(ne, ordered, ordered[1:]))
