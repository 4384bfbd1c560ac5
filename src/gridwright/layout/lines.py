"""Phrases to lines of text."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import attrgetter

from gridwright.layout.cell_text import written
from gridwright.layout.tokens.phrases import SCRIPT_SIZE, Phrase
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.units import LIKE_A_SIGN

# In units of the text size
_SAME_LINE = 0.4  # between the middles of two phrases
_COLUMN_GAP = 0.75  # wider than a space in any font
_TOUCHING = 0.1

_is_prefix = re.compile(rf"\(?{LIKE_A_SIGN}\(?|\(").fullmatch
_is_suffix = re.compile(r"\)?%\)?|\)").fullmatch


class Line:
    """Phrases side by side, from left to right, with a wide gap between each and the next."""

    __slots__ = ("_text", "bottom", "left", "phrases", "right", "size", "tokens", "top")

    def __init__(self, tokens: list[Phrase]) -> None:
        self.tokens = sorted(tokens, key=attrgetter("left"))
        self.phrases = _with_spaces_closed(self.tokens) if len(tokens) > 1 else tokens
        main = max(self.phrases, key=attrgetter("size"))
        self.size, self.top, self.bottom, self._text = main.size, main.top, main.bottom, ""
        self.left, self.right = self.phrases[0].left, self.phrases[-1].right

    def __repr__(self) -> str:
        return f"<Line {' | '.join(phrase.text for phrase in self.phrases)!r}>"

    @property
    def text(self) -> str:
        self._text = self._text or written(self.phrases)[0]
        return self._text

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def bold(self) -> bool:
        return all(phrase.bold for phrase in self.phrases)

    @property
    def amounts(self) -> int:
        """How many stand after its label."""
        return sum(kind_of(phrase.text).is_amount for phrase in self.phrases[1:])


def phrases_to_lines(phrases: Iterable[Phrase]) -> list[Line]:
    rows: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=attrgetter("middle")):
        if rows and _is_level(rows[-1], phrase):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [Line(row) for row in rows]


def _is_level(row: list[Phrase], phrase: Phrase) -> bool:
    anchor = row[0] if row[0].size >= SCRIPT_SIZE * row[-1].size else row[-1]
    small, large = sorted((anchor.size, phrase.size))
    reach = _SAME_LINE * min(large, 1.6 * small) if small >= SCRIPT_SIZE * large else 0.6 * large
    return phrase.middle - anchor.middle < min(reach, small) and not (anchor.turns or phrase.turns)


def _with_spaces_closed(phrases: list[Phrase]) -> list[Phrase]:
    """A sign belongs to its figure however far from it it stands."""
    runs = [list(phrases[0].words)]
    for before, phrase in pairwise(phrases):
        gap = (phrase.left - before.right) / max(before.size, phrase.size)
        is_signed = gap > 0.4 and bool(
            (_is_prefix(before.text) and kind_of(phrase.text) != Kind.TEXT)
            or (_is_suffix(phrase.text) and kind_of(before.text) != Kind.TEXT)
        )
        if gap < _COLUMN_GAP or is_signed:
            first, *rest = phrase.words
            runs[-1] += [first._replace(glued=is_signed or -0.3 < gap < _TOUCHING), *rest]
        else:
            runs.append(list(phrase.words))
    return phrases if len(runs) == len(phrases) else list(map(Phrase, runs))


def in_reading_order(phrases: Sequence[Phrase]) -> Sequence[Phrase]:
    """Those of one cell, line by line."""
    if len(phrases) == 1:
        return phrases
    return [phrase for line in phrases_to_lines(phrases) for phrase in line.phrases]


def blank_between(above: Line, below: Line) -> float:
    """The white space between two lines, in units of the text size."""
    return (below.top - above.bottom) / min(above.size, below.size)
