"""The words of a cell, joined into its text."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from gridwright.core.grid import Raised, Stretch
from gridwright.layout.page import Word
from gridwright.layout.tokens.phrases import SCRIPT_SIZE
from gridwright.text.scripts import (
    RIGHT_TO_LEFT,
    flip_direction,
    is_unspaced,
    with_brackets_facing_in,
)

_SPACE = 0.1  # a space is wider than this, in text sizes
_OPEN_GROUP = re.compile(r"\d,\d{0,2}$")
_GROUPED = re.compile(r"\D{0,3}\d{1,3}(?:,\d{3})+(?:\.\d+)?\)?")


class WordRun(Protocol):
    """Words that run on along one line, such as a phrase."""

    @property
    def words(self) -> Sequence[Word]: ...


class CellText(NamedTuple):
    text: str
    raised: tuple[Raised, ...]
    struck: tuple[Stretch, ...]


def written(phrases: Sequence[WordRun]) -> CellText:
    """The text of phrases that are given line by line, and from left to right."""
    text = ""
    raised: list[Raised] = []
    struck: list[Stretch] = []
    for words in _in_reading_order([phrase.words for phrase in phrases]):
        line = _joined(words)
        if text and not _runs_on(text, line):
            text += " "
        if _is_right_to_left(line):
            line = _read_from_right(words)
        else:
            raised += [Raised(*span) for span in _spans(words, _are_raised(words), len(text))]
            struck += _spans(words, [word.struck for word in words], len(text))
        text += line
    return CellText(text, tuple(raised), tuple(struck))


def is_broken_figure(start: str, rest: str) -> bool:
    """Whether a line break fell inside a group of thousands, as it does in too narrow a cell."""
    return bool(
        _OPEN_GROUP.search(start) and rest[0].isdigit() and _GROUPED.fullmatch(start + rest)
    )


def _joined(words: Sequence[Word]) -> str:
    return "".join([word.text if word.glued else " " + word.text for word in words]).lstrip(" ")


def _is_right_to_left(text: str) -> bool:
    return not text.isascii() and RIGHT_TO_LEFT.search(text) is not None


def _in_reading_order(runs: list[Sequence[Word]]) -> list[Sequence[Word]]:
    if any(run[0].turns % 2 for run in runs):
        words = [word for run in runs for word in run]
        turns = {word.turns for word in words if len(word.text) > 1 or word.turns}
        return _turned_lines(words, *turns) if len(turns) == 1 else runs
    if len(runs) < 2 or not any(_is_right_to_left(word.text) for run in runs for word in run):
        return runs
    lines = [list(runs[0])]
    for before, run in pairwise(runs):
        if abs(run[0].bottom - before[0].bottom) > run[0].size / 2:
            lines.append([])
        lines[-1] += run
    return list(lines)


def _turned_lines(words: list[Word], turns: int) -> list[Sequence[Word]]:
    """Lines that run upward follow each other from the left, and downward ones from the right."""
    way = 1 if turns == 1 else -1
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: way * (word.left + word.right)):
        if not lines or abs(word.left - lines[-1][0].left) > 0.6 * max(
            word.size, lines[-1][0].size
        ):
            lines.append([])
        lines[-1].append(word)
    return [sorted(line, key=lambda word: -way * word.top) for line in lines]


def _runs_on(text: str, following: str) -> bool:
    """A line may break after a hyphen, in a long figure, and anywhere in Chinese or Japanese."""
    if "," in text[-3:] and is_broken_figure(text, following):
        return True
    if text[-1] in "-/" and text[-2:-1].isalnum():
        return not following.startswith(("and ", "or ", "und ", "oder "))
    return is_unspaced(text[-1]) and is_unspaced(following[0])


def _read_from_right(words: Sequence[Word]) -> str:
    """Each word is in reading order already, but only its place tells where it is in the line."""
    if len(words) == 1 or words[0].turns:
        return with_brackets_facing_in(_joined(words[::-1]))
    words = sorted(words, key=lambda word: word.left)
    spaces = [" " * (b.left - a.right > _SPACE * a.size or not b.glued) for a, b in pairwise(words)]
    seen = [flip_direction(w.text) if _is_right_to_left(w.text) else w.text for w in words]
    line = "".join(space + text for space, text in zip(["", *spaces], seen, strict=True))
    return with_brackets_facing_in(flip_direction(line))


def _are_raised(words: Sequence[Word]) -> list[bool]:
    if len(words) == 1:
        return [False]
    main = max(words, key=lambda word: word.size)
    small, high = SCRIPT_SIZE * main.size, main.bottom - 0.25 * main.size
    return [word.size < small and word.bottom < high and not word.turns for word in words]


def _spans(words: Sequence[Word], are_chosen: list[bool], offset: int) -> list[Stretch]:
    """Where the chosen words stand in the text, if the first word begins at this offset."""
    spans: list[Stretch] = []
    for index, word in enumerate(words if any(are_chosen) else ()):
        start = offset + (index > 0 and not word.glued)
        if are_chosen[index]:
            goes_on = bool(spans) and spans[-1][1] == offset
            spans.append((spans.pop()[0] if goes_on else start, start + len(word.text)))
        offset = start + len(word.text)
    return spans
