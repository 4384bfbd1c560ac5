"""Words to phrases: what plainly runs on stays together, and the model decides the rest."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gridwright.layout.arrays import Flags, Floats, count_near
from gridwright.layout.page import Word
from gridwright.layout.tokens.rules import are_crossed

SCRIPT_SIZE = 0.88  # a superscript is smaller than this
# Gaps, in units of the text size
_PHRASE_GAP = 0.5  # wider than any ordinary space
_SPACE = 0.15  # narrower than any
_ALIGNED = 0.04

_ENDS_FIGURE = re.compile(r"[\d%)]$|^[-–—]$").search
_STARTS_FIGURE = re.compile(r"[-–—−(]?(?:[$€£¥]|\.?\d|$)").match
_THOUSANDS = re.compile(r"\D{0,2}\d{1,3} \d{3}(?:[.,]\d+)?\D{0,2}")


class Phrase:
    """Words that run on along one line."""

    __slots__ = ("bold", "bottom", "has_scripts", "left", "right", "size", "text", "top", "words")

    def __init__(self, words: Sequence[Word]) -> None:
        self.words, first = words, words[0]
        self.text, self.left, self.top, self.right, self.bottom, self.size, self.bold = first[:7]
        self.has_scripts = False
        if len(words) > 1:
            self._gather(words)

    def _gather(self, words: Sequence[Word]) -> None:
        _, lefts, tops, rights, bottoms, sizes, bolds, *_ = zip(*words, strict=True)
        self.text += "".join([word.text if word.glued else " " + word.text for word in words[1:]])
        self.left, self.right, self.size = min(lefts), max(rights), max(sizes)
        self.bold = 2 * sum(bolds) > len(words)
        self.has_scripts = min(sizes) < SCRIPT_SIZE * self.size
        if self.turns:
            self.top, self.bottom = min(tops), max(bottoms)
        else:  # superscripts do not make a line taller
            main = sizes.index(self.size)
            self.top, self.bottom = tops[main], bottoms[main]

    def __repr__(self) -> str:
        return f"<{self.text!r} at {self.left:.0f}, {self.top:.0f}>"

    @property
    def is_plain(self) -> bool:
        """Whether its text needs no marks and no other order."""
        is_marked = self.has_scripts or any(word.struck or word.turns for word in self.words)
        return self.text.isascii() and not is_marked

    @property
    def turns(self) -> int:
        return self.words[0].turns

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def words_to_phrases(
    words: Sequence[Word], walls: Floats, lines: Sequence[float] = ()
) -> list[Phrase]:
    """Follow the words in content order. No phrase crosses one of the `walls` or given `lines`."""
    texts, *fields = zip(*words, strict=True)
    fields_by_name = dict(zip(Word._fields[1:], fields, strict=True))
    left, top, right, bottom, size, turns, cell = np.array(
        [*fields[:5], fields_by_name["turns"], fields_by_name["cell"]], np.float32
    )
    gaps = _gaps(left, top, right, bottom, size, turns)
    middle = (top + bottom)[1:] / 2
    is_break = (gaps > _PHRASE_GAP) | ((np.diff(cell) != 0) & (gaps > _SPACE))
    is_break |= (gaps > 0) & are_crossed(walls, right[:-1] - 0.1, left[1:] + 0.1, middle)
    is_space = ~is_break & (gaps > _SPACE) & (turns[1:] == 0)
    is_break |= is_space & _may_part_cells(texts, left, right, size, is_break, is_space)
    if lines:
        is_break |= np.diff(np.sort(lines).searchsorted((left + right) / 2)) != 0
    bounds = [0, *(np.flatnonzero(is_break) + 1).tolist(), len(words)]
    return [Phrase(words[start:stop]) for start, stop in pairwise(bounds)]


def _gaps(
    left: Floats, top: Floats, right: Floats, bottom: Floats, size: Floats, turns: Floats
) -> Floats:
    """From each word to the next, in text sizes; infinite where the next is on another line."""
    across = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    down = np.maximum(top[1:] - bottom[:-1], top[:-1] - bottom[1:])
    is_sideways = turns[1:] % 2 == 1
    along, shared = np.where(is_sideways, down, across), -np.where(is_sideways, across, down)
    small, large = np.minimum(size[1:], size[:-1]), np.maximum(size[1:], size[:-1])
    is_level = shared > np.where(small < SCRIPT_SIZE * large, 0.15, 0.55) * small
    runs_on = is_level & (turns[1:] == turns[:-1]) & (along > -large)
    return np.where(runs_on, along / np.maximum(large, 1e-6), np.inf)


def _may_part_cells(
    texts: Sequence[str], left: Floats, right: Floats, size: Floats, breaks: Flags, spaces: Flags
) -> Flags:
    """The spaces between two figures, and those at which other lines begin or end a phrase.

    Those within "1 350,00" are none, though they line up wherever such figures do.
    """
    is_candidate, is_within = np.zeros((2, len(spaces)), bool)
    is_figure = np.array([text[-1].isdigit() or text[0].isdigit() or text == "$" for text in texts])
    by_figure = spaces & (is_figure[1:] | is_figure[:-1])
    for place in np.flatnonzero(by_figure).tolist():
        before, after = texts[place : place + 2]
        if _ENDS_FIGURE(before) and _STARTS_FIGURE(after):
            (is_within if _THOUSANDS.fullmatch(f"{before} {after}") else is_candidate)[place] = True
    reach, starts, ends = _ALIGNED * size[1:], left[1:], right[:-1]
    is_edge = breaks | by_figure
    lined_up = np.maximum(
        count_near(starts, starts[is_edge], reach), count_near(ends, ends[is_edge], reach)
    )
    return np.asarray(is_candidate | ((lined_up - by_figure >= 2) & ~is_within))
