"""The words of a cell, joined into its text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING

from gridwright.core.grid import Raised
from gridwright.layout import tolerances as tol
from gridwright.layout.page import Word
from gridwright.layout.wording import RIGHT_TO_LEFT, is_broken_figure, is_unspaced

if TYPE_CHECKING:
    from gridwright.layout.text import Phrase

LEFT = attrgetter("left")


def written(phrases: Sequence[Phrase]) -> tuple[str, tuple[Raised, ...]]:
    """The text of phrases that are read one after another, and the raised stretches in it."""
    text = ""
    raised: list[Raised] = []
    for phrase in phrases:
        if text and not _runs_on(text, phrase.text):
            text += " "
        if not phrase.text.isascii() and RIGHT_TO_LEFT.search(phrase.text):
            text += _right_to_left(phrase.words)
            continue
        if phrase.has_scripts:
            raised += _raised(phrase, len(text))
        text += phrase.text
    return text, tuple(raised)


def _runs_on(text: str, following: str) -> bool:
    """A line may break after a hyphen, in a long figure, and anywhere in Chinese or Japanese."""
    if "," in text[-3:] and is_broken_figure(text, following):
        return True
    if text[-1] in "-/" and text[-2:-1].isalnum():
        return not following.startswith(("and ", "or ", "und ", "oder "))
    return not following.isascii() and is_unspaced(text[-1]) and is_unspaced(following[0])


def _right_to_left(words: Sequence[Word]) -> str:
    """Read from the right, except within runs of left-to-right words."""
    from_right = sorted(words, key=LEFT, reverse=True)
    spaces = [" " * (a.left - b.right > 0.19 * a.size) for a, b in pairwise(from_right)]
    runs = groupby(from_right, lambda w: not RIGHT_TO_LEFT.search(w.text) and w.text[0].isalpha())
    ordered = [word for is_latin, run in runs for word in list(run)[:: -1 if is_latin else 1]]
    return "".join(space + word.text for space, word in zip(["", *spaces], ordered, strict=True))


def _raised(phrase: Phrase, offset: int) -> list[Raised]:
    raised: list[Raised] = []
    small, high = tol.SCRIPT_SIZE * phrase.size, phrase.bottom - 0.25 * phrase.size
    for index, word in enumerate(phrase.words):
        start = offset + (index > 0 and not word.glued)
        if word.size < small and word.bottom < high and not word.turns:
            if raised and raised[-1].stop == offset:
                raised[-1] = Raised(raised[-1].start, start + len(word.text))
            else:
                raised.append(Raised(start, start + len(word.text)))
        offset = start + len(word.text)
    return raised
