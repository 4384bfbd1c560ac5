"""What belongs to the paper and not to a table: a notebook's ruling, a margin, a fold, dirt."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gridwright.layout.page import Rule, Word
from gridwright.readers.scan.image.morphology import Array

_LEAST_LINES = 6  # that run on outside a table
_UPRIGHT, _LONG, _OVERHANG = 6, 15, 20  # in letters


class RuleBoxes(NamedTuple):
    horizontal: Array
    vertical: Array
    folds: Array  # the x of each line that parts two pages, or two columns of text


def without_paper_lines(horizontal: Array, vertical: Array, size: float) -> RuleBoxes:
    """A line that runs far past a table's uprights is cut back to the rules it meets, if any."""
    horizontal = _without_ruling(horizontal, vertical, size)
    near, far = horizontal[:, None, :2] - size / 2, horizontal[:, None, 2:] + size / 2
    meets = ((near < vertical[:, 2:]) & (vertical[:, :2] < far)).min(axis=2)
    lengths = vertical[:, 3] - vertical[:, 1]
    uprights = np.sort(lengths[meets.any(axis=0) & (lengths > _UPRIGHT * size)])
    usual = uprights[-3] if len(uprights) > 2 else np.inf
    overhangs = lengths > usual + _OVERHANG * size
    ends_on = meets & (np.abs(horizontal[:, 1, None, None] - vertical[:, 1::2]) < size / 2).any(
        axis=2
    )
    overhangs &= ~ends_on.any(axis=0) | (meets.sum(axis=0) > 2)  # as a rule after the labels does
    is_fold, vertical = overhangs & (meets.sum(axis=0) < 3), vertical.copy()
    for index in np.flatnonzero(overhangs & ~is_fold):
        ys = horizontal[meets[:, index], 1]
        vertical[index, 1::2] = np.clip(vertical[index, 1::2], ys.min(), ys.max())
    return RuleBoxes(horizontal, vertical[~is_fold], np.sort(vertical[is_fold, 0]))


def _without_ruling(horizontal: Array, vertical: Array, size: float) -> Array:
    """Where lines go on at the same pitch beyond a table's uprights, keep those within them."""
    ys = horizontal[:, 1::2].mean(axis=1)
    left, top, _, bottom = vertical.T
    is_gridded = ((top - size < ys[:, None]) & (ys[:, None] < bottom + size)).sum(axis=1) > 3
    is_long = horizontal[:, 2] - horizontal[:, 0] > _LONG * size
    inner, outer = (_pitches(ys[is_long & flags], size) for flags in (is_gridded, ~is_gridded))
    if len(inner) < 2 or (np.abs(outer / np.median(inner) - 1) < 0.12).sum() < _LEAST_LINES:
        return horizontal
    within: Array = horizontal[is_gridded & (horizontal[:, 2] > left.min())]
    within[:, 0] = np.maximum(within[:, 0], left.min())
    return within


def _pitches(ys: Array, size: float) -> Array:
    steps = np.diff(np.sort(ys))
    return steps[steps > size]


def border_noise(phrases: Mapping[int, list[Word]], is_on_border: Array) -> set[int]:
    """What a black border's specks were read as. A dark band with text on it reads clearly."""
    own = {index: words for index, words in phrases.items() if words and is_on_border[index]}
    clear = {
        index
        for index, words in own.items()
        if any(
            (word.confidence or 0) > 0.9 and sum(map(str.isalnum, word.text)) > 1 for word in words
        )
    }
    return own.keys() - clear if len(clear) < 0.3 * len(own) else set()


def margin_noise(phrases: Mapping[int, list[Word]], rules: Sequence[Rule], size: float) -> set[int]:
    """Short, unclear marks to either side of all clear text and rules, such as punch holes."""
    texts = {index: "".join(word.text for word in words) for index, words in phrases.items()}
    sure = {
        i: min(word.confidence or 0 for word in phrases[i]) for i, text in texts.items() if text
    }
    clear = [index for index in sure if sure[index] > 0.8 and len(texts[index]) > 3]
    if sum(any(map(str.isalpha, texts[index])) for index in clear) < 10:
        return set()
    left = np.quantile([phrases[i][0].left for i in clear], 0.1)  # a few have such a mark in them
    right = max(phrases[i][-1].right for i in clear)
    for rule in rules:
        if rule.right - rule.left > _LONG * size:
            left, right = min(left, rule.left), max(right, rule.right - size)
    dirt = set()
    for side in (
        [index for index in sure if phrases[index][-1].right < left],
        [index for index in sure if phrases[index][0].left > right + size],
    ):
        if sum(
            sure[index] > 0.8 and texts[index].strip(".()").isalnum() for index in side
        ) < 0.5 * len(side):
            dirt |= {index for index in side if len(texts[index]) < 4}
    return dirt
