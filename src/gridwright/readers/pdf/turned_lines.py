"""Slanted headings and vertical Chinese or Japanese. Each such line becomes one turned word."""

import re
from collections.abc import Sequence

import numpy as np

from gridwright.readers.pdf.characters import SLANTED
from gridwright.readers.pdf.geometry import (
    Flags,
    Floats,
    Indices,
    centres,
    intersection,
    pairs_within,
    thickness,
)
from gridwright.readers.pdf.words import PageWords
from gridwright.text.scripts import CJK

_WIDEST_PITCH = 1.13  # of vertical text, in text sizes; the rows of a table are further apart


def stand_up_slanted_headings(words: PageWords) -> None:
    """Three or more that differ and stand side by side head columns. Others are watermarks."""
    is_small = words.sizes < 2 * words.usual_size
    is_slanted = (words.turns == SLANTED) & words.is_shown & is_small & np.isfinite(words.angles)
    if not len(slanted := np.flatnonzero(is_slanted)):
        return
    lines = np.split(slanted, np.flatnonzero(~_continue_slant(words, slanted)) + 1)
    firsts = np.array([line[0] for line in lines])
    texts = [
        "".join(" " * words.has_space[n].item() + words.texts[n] for n in line) for line in lines
    ]
    boxes = np.array([_upright_box(words, line) for line in lines]).T
    feet, reach = boxes[3], 1.5 * words.sizes[firsts]
    line, other = pairs_within(feet - reach, feet + reach, feet)
    keys = np.array([hash(text.strip()) for text in texts])
    is_fellow = (abs(words.angles[firsts[line]] - words.angles[firsts[other]]) < 0.02) & (
        keys[line] != keys[other]
    )
    is_fellow &= abs(boxes[0, line] - boxes[0, other]) > reach[line] / 2
    for index in np.flatnonzero(np.bincount(line[is_fellow]) > 1).tolist():
        _merge(words, lines[index], texts[index].strip(), boxes[:, index], turns=1)


def _continue_slant(words: PageWords, slanted: Indices) -> Flags:
    """Whether each lies on the baseline of the one before, and right after it."""
    before, after = slanted[:-1], slanted[1:]
    radians, size = words.angles[before] * np.pi / 2, words.sizes[before]
    x, y = words.origins[:, after] - words.origins[:, before]
    along, aside = (
        x * np.cos(radians) - y * np.sin(radians),
        x * np.sin(radians) + y * np.cos(radians),
    )
    gaps = -thickness(intersection(words.glyph_boxes[:, before], words.glyph_boxes[:, after]))
    return np.asarray((abs(aside) < 0.3 * size) & (along > 0) & (gaps < size))


def _upright_box(words: PageWords, line: Indices) -> list[float]:
    """One text size wide, standing on the lower end of the line."""
    boxes, size = words.glyph_boxes[:, line], words.sizes[line[0]]
    rises = np.sin(words.angles[line[0]] * np.pi / 2) > 0
    x, y = words.origins[:, line[0]] if rises else (boxes[2, -1] - size / 2, boxes[3, -1])
    return [x - size / 2, min(boxes[1].min(), y - size), x + size / 2, y]


def join_vertical_text(words: PageWords) -> None:
    """Its glyphs are upright, and each follows right below the one before."""
    (x, y), sizes = centres(words.glyph_boxes), words.sizes[1:]
    step = np.diff(y) / sizes
    is_below = (abs(np.diff(x)) < 0.25 * sizes) & (step > 0.6) & (step < _WIDEST_PITCH)
    is_glyph = words.is_shown & (words.turns == 0)
    is_glyph &= words.glyph_boxes[2] - words.glyph_boxes[0] < 1.3 * words.sizes
    if not len(linked := np.flatnonzero(is_below & is_glyph[:-1] & is_glyph[1:])):
        return
    for links in np.split(linked, np.flatnonzero(np.diff(linked) > 1) + 1):
        line = np.append(links, links[-1] + 1)
        text = "".join(words.texts[index] for index in line)
        if 2 * len(re.findall(CJK, text)) > len(line):
            half, middle = words.sizes[line[0]] / 2, np.median(x[line])
            box = middle - half, y[line[0]] - half, middle + half, y[line[-1]] + half
            _merge(words, line, text, box, turns=3)


def _merge(
    words: PageWords, line: Indices, text: str, box: Sequence[float] | Floats, turns: int
) -> None:
    first = line[0]
    words.texts[first], words.boxes[:, first], words.turns[first] = text, box, turns
    words.is_glued[first] = words.is_shown[line[1:]] = False
