"""Words that hold the place of text which has not been recognized.

Prose is most of the text on most pages, and recognizing takes most of the time. So the layout
engine first sees prose as placeholders, and a phrase is read once they turn up in a result.
"""

import re

import numpy as np

from gridwright.layout.page import Word
from gridwright.readers.profiles import runs
from gridwright.readers.scan.image.morphology import Array, closed
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr.read_phrases import PhraseReader
from gridwright.readers.scan.ocr.recognizer import Character
from gridwright.readers.scan.ocr.words import words_of

_LETTER = "\ua76f"  # lower-case, and long out of use
_FIRST_TAG = 0xF0000  # a private character names the phrase
_TAG = re.compile("[\U000f0000-\U0010ffff]")
# In letters.
_OPENING = 6
_PROSE, _WIDEST_SPACE, _BULLET = 20, 1.6, 1.5


def placeholders(
    phrase: PhraseImage, index: int, size: float, reader: PhraseReader | None = None
) -> list[Word]:
    """With a reader, the opening words are real."""
    inked = runs(closed(phrase.ink.max(axis=0, keepdims=True), 0.35 * size, 1)[0])
    characters: list[Character] = []
    if reader and (count := int(np.searchsorted(inked[:-1, 1], _OPENING * size))):
        opening = reader.characters(phrase.between(0, inked[count, 0]), 0.8)
        characters, inked = [*opening, Character(" ", 0, 1)], inked[count:]
    for left, right in inked:
        text = _LETTER * max(1, round((right - left) / (0.7 * size)) - 1) + chr(_FIRST_TAG + index)
        places = np.linspace(left, right, 2 * len(text) + 1)[1::2]
        characters += map(Character, text + " ", [*places, right], [1.0] * (len(text) + 1))
    return words_of(phrase, characters, size)


def phrases_named(text: str) -> set[int]:
    return {ord(tag) - _FIRST_TAG for tag in _TAG.findall(text)}


def is_prose(boxes: Array, vertical_rules: Array, size: float) -> Array:
    """Which phrases belong to a long line with no rules around, and at most a bullet beside it."""
    prose = np.zeros(len(boxes), bool)
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    order = np.argsort(middles)
    for line in np.split(order, np.flatnonzero(np.diff(middles[order]) > 0.45 * size) + 1):
        line = line[np.argsort(boxes[line, 0])]
        if len(line) and boxes[line[0], 2] - boxes[line[0], 0] < _BULLET * size:
            line = line[1:]
        if len(line):
            gaps = boxes[line[1:], 0] - np.maximum.accumulate(boxes[line[:-1], 2])
            parts = np.split(line, np.flatnonzero(gaps > _WIDEST_SPACE * size) + 1)
            is_long = all(np.ptp(boxes[part, 0::2]) > _PROSE * size for part in parts)
            crossed = (
                (vertical_rules[:, 1] < middles[line[0]])
                & (middles[line[0]] < vertical_rules[:, 3])
            ).sum()
            prose[line] = is_long and crossed < 3
    return prose
