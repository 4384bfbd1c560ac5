"""Headings whose upright letters stand one under the other. Each is read as one turned line."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gridwright.layout.page import Rule, Word, outline_of
from gridwright.readers.scan.image.morphology import Array
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr.read_phrases import FULL, PhraseReader
from gridwright.readers.scan.ocr.words import CAP_HEIGHT, confidence

_FEWEST_LINES = 4
_WIDEST_SPACE = 7.5  # in letters, from the middle of one to that of the next


def find_stacks(
    words: Mapping[int, list[Word]], boxes: Array, rules: Sequence[Rule], size: float
) -> Iterator[list[int]]:
    """The indexes of each one's phrases, from the top. A column of one-letter values is none, as
    it has words beside it or rules between its letters.
    """
    texts = {index: "".join(word.text for word in own) for index, own in words.items() if own}
    indexes = np.array(list(texts), int)
    x, y = (boxes[indexes, :2] + boxes[indexes, 2:]).T / 2
    is_single = np.array([len(text) < 3 for text in texts.values()], bool)
    is_single &= boxes[indexes, 2] - boxes[indexes, 0] < 1.5 * size
    level = np.sort(y[~is_single])
    is_single &= np.searchsorted(level, y - 0.6 * size) == np.searchsorted(level, y + 0.6 * size)
    left, top, right, _ = np.reshape(rules, (-1, 4)).T
    singles = np.flatnonzero(is_single)[np.argsort(x[is_single])]
    stacks = []
    for column in np.split(singles, np.flatnonzero(np.diff(x[singles]) > 0.5 * size) + 1):
        if len(column := column[np.argsort(y[column])]) > 1:
            is_across = (left < x[column[0]]) & (x[column[0]] < right) & (right - left > 2 * size)
            is_ruled = np.diff(np.searchsorted(np.sort(top[is_across]), y[column])) > 0
            is_end = is_ruled | (np.diff(y[column]) > _WIDEST_SPACE * size)
            stacks += [
                indexes[part].tolist() for part in np.split(column, np.flatnonzero(is_end) + 1)
            ]
    lettered = [
        s for s in stacks if len(s) > 1 and 2 * sum(texts[i].isalpha() for i in s) >= len(s)
    ]
    if sum(len(stack) >= _FEWEST_LINES for stack in lettered) > 1:
        yield from lettered


def read_stack(letters: Sequence[PhraseImage], reader: PhraseReader) -> Word | None:
    """They are set side by side, since a letter alone may as well be a digit or a capital."""
    boxes, size = np.array([letter.box for letter in letters]), reader.size
    middles = boxes[:, 1::2].mean(axis=1)
    steps = np.diff(middles).clip(size)
    steps /= np.median(steps[steps < 1.5 * steps.min()])
    lines = np.append(0, steps.round().clip(1).cumsum())
    pitch = (middles[-1] - middles[0]) / lines[-1]
    tops = (boxes[:, 1] - pitch * lines).round().astype(int)
    tops, margin = tops - tops.min(), round(size / 2)
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    advances = widths + round(0.15 * size) + np.append(steps > 1.5, False) * round(0.7 * size)
    shape = (tops + heights).max() + 2 * margin, advances.sum() + 2 * margin
    picture, ink = np.full(shape, 255, np.uint8), np.zeros(shape, bool)
    for letter, x, y in zip(
        letters, advances.cumsum() - advances + margin, tops + margin, strict=True
    ):
        left, top = letter.box[0] - letter.left, letter.box[1] - letter.top
        source = np.s_[top : top + letter.height, left : left + letter.width]
        target = np.s_[y : y + letter.height, x : x + letter.width]
        picture[target], ink[target] = letter.picture[source], letter.ink[source]
    characters = reader.characters(PhraseImage(0, 0, picture, ink), FULL)
    if not (text := "".join(character.text for character in characters).strip()):
        return None
    box = outline_of(letter.box for letter in letters)
    return Word(text, *box, size / CAP_HEIGHT, turns=1, confidence=confidence(characters))
