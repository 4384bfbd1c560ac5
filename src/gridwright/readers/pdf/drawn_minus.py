"""A minus that is drawn as a short line, to the sign of the figure after it."""

import re

import numpy as np

from gridwright.layout.page import DESCENT
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    boxes_holding,
    centres,
    intersection,
    thickness,
)
from gridwright.readers.pdf.words import PageWords

_LONGEST = 16  # points
# In text sizes
_LENGTHS, _THICKEST, _GAP = (0.22, 0.8), 0.15, 0.36
_WHERE = np.array([[-0.8], [-0.45], [0], [-0.15]])  # its centre, from the start of the baseline
_AROUND = np.array([[-0.3], [-0.1], [0.05], [0.1]])  # is blank, unlike at an axis or in a range
_FIGURE = re.compile(r"[$€£¥]?[.,]?\d")


def take_minus_signs(words: PageWords, rules: Boxes) -> Flags:
    """Put each before its word, and say which rules they were."""
    is_minus, (lengths, heights) = np.zeros(rules.shape[1], bool), rules[2:] - rules[:2]
    if not len(short := np.flatnonzero((lengths < _LONGEST) & (lengths > 3 * heights))):
        return is_minus
    starts = np.array([words.boxes[0], words.boxes[3] - DESCENT * words.sizes] * 2)
    near, among = boxes_holding(starts + _WHERE * words.sizes, centres(rules[:, short]))
    for word, rule in zip(near.tolist(), short[among].tolist(), strict=True):
        size, gap = words.sizes[word], words.boxes[0, word] - rules[2, rule]
        is_figure = not words.turns[word] and _FIGURE.match(words.texts[word])
        fits = _LENGTHS[0] < lengths[rule] / size < _LENGTHS[1] and heights[rule] < _THICKEST * size
        if is_figure and fits and gap < _GAP * size and _stands_free(rule, word, words, rules):
            words.texts[word], words.boxes[0, word] = f"−{words.texts[word]}", rules[0, rule]
            is_minus[rule] = True
    return is_minus


def _stands_free(rule: int, word: int, words: PageWords, rules: Boxes) -> bool:
    around = rules[:, [rule]] + _AROUND * words.sizes[word]
    # The border of its own cell may be near, but does not touch it.
    is_plumb = rules[3] - rules[1] > rules[2] - rules[0]
    reach = np.where(is_plumb, rules[:, [rule]], around)
    is_touched = thickness(intersection(reach, rules)) > -0.2
    follows = (thickness(intersection(around, words.boxes)) > 0) & (words.boxes[0] < around[0])
    return bool(is_touched.sum() == 1 and not follows.any())
