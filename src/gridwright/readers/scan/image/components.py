"""The connected marks of a page's ink, and which of them are text."""

from typing import NamedTuple

import numpy as np

from gridwright.readers.profiles import runs
from gridwright.readers.scan.image.binarize import strokes
from gridwright.readers.scan.image.morphology import (
    Array,
    Blobs,
    at_centres,
    closed,
    connected_components,
    dilated,
    painted,
)

# In letters.
MARK = 0.55  # anything lower is punctuation
_TALLEST = 6
_SPECK = 0.008  # in square letters
_FEWEST_DOTS = 8
_ALL_AROUND = np.array([-1, -1, 1, 1])


class Components(NamedTuple):
    blobs: Blobs
    is_text: Array
    is_faint: Array  # too slight to go by, but perhaps a point
    stacks: Array  # for each, the number of the sideways phrase that it is in, or 0
    dotted: tuple[Array, Array]  # the boxes of horizontal and of vertical lines of dots or dashes

    def drawings(self, size: float) -> Array:
        """The boxes of curves, slanted lines and other shapes that are too large for letters."""
        sides = np.sort([self.blobs.widths, self.blobs.heights], axis=0)
        boxes: Array = self.blobs.boxes[(sides[0] > 2 * size) & (sides[1] > 3.5 * size)]
        return boxes


def find_components(strength: Array, rules: Array, size: float) -> Components:
    """`strength` is the ink without its rules, and `rules` the mask of where they were."""
    mask = strokes(strength, size)
    marks = connected_components(mask)
    if _part_lines(marks, mask, size):
        marks = connected_components(mask)
    is_speck, is_dirt = marks.areas < _SPECK * size**2, _is_dirt(marks, size)
    is_text = (marks.heights < _TALLEST * size) & ~(
        is_speck | is_dirt | _is_residue(marks, rules, size)
    )
    (horizontal, in_horizontal), (vertical, in_vertical) = (
        _dotted_lines(marks, size, axis) for axis in (0, 1)
    )
    is_text &= ~_in_leaders(marks, is_text, size) & ~in_horizontal & ~in_vertical
    is_dirt |= in_horizontal | in_vertical
    return Components(
        marks, is_text, is_speck & ~is_dirt, _stacks(marks, is_text, size), (horizontal, vertical)
    )


def middle_bands(boxes: Array, share: float) -> Array:
    """The band that reaches this share of each box's height above and below its centre."""
    centres, reach = (boxes[:, 1] + boxes[:, 3]) // 2, share * (boxes[:, 3] - boxes[:, 1])
    return np.column_stack([boxes[:, 0], centres - reach, boxes[:, 2], centres + reach + 1])


def _part_lines(marks: Blobs, mask: Array, size: float) -> bool:
    """Where a descender touches the line below, cut the mask between the lines."""
    is_letter = (marks.heights > MARK * size) & (marks.heights < 1.55 * size)
    is_tall = (marks.heights >= 1.55 * size) & (marks.heights < 2 * _TALLEST * size)
    middles = painted(mask.shape, middle_bands(marks.boxes[is_letter], 0.15))
    reach = int(4 * size)
    for index in np.flatnonzero(is_tall):
        left, top, right, bottom = marks.boxes[index]
        lines = runs(middles[top:bottom, max(0, left - reach) : right + reach].max(axis=1) > 0)
        own = marks.labels[top:bottom, left:right] == index + 1
        widths = own.sum(axis=1)
        for start, stop in zip(lines[:-1, 1], lines[1:, 0], strict=True):
            if stop - start > 0.6 * size:
                off_centre = np.abs(np.linspace(-1, 1, stop - start))
                row = start + (widths[start:stop] + 3 * off_centre).argmin()
                mask[top + row, left:right] &= ~own[row]
    return bool(is_tall.any())


def _is_residue(marks: Blobs, rules: Array, size: float) -> Array:
    """What taking out a rule leaves along it."""
    beside = np.bincount(marks.labels[dilated(rules, 5, 5)], minlength=len(marks.areas) + 1)
    is_letter = (abs(marks.heights / size - 1.1) < 0.4) & (abs(marks.widths / size - 0.7) < 0.4)
    is_sliver = (beside[1:] > 0.7 * marks.areas) & ~is_letter
    is_line = (marks.heights > 2.2 * size) & (marks.widths < 0.3 * size)
    is_residue: Array = is_sliver | is_line
    return is_residue


def _is_dirt(marks: Blobs, size: float) -> Array:
    """On a speckled page, a dot counts only where a point or an accent could stand."""
    shape, boxes = marks.labels.shape, marks.boxes
    is_dot = np.maximum(marks.widths, marks.heights) < 0.36 * size
    letters = boxes[(marks.heights > MARK * size) & (marks.heights < _TALLEST * size)]
    is_stray = is_dot & (at_centres(painted(shape, letters + size * _ALL_AROUND), boxes) == 0)
    rows = np.unique(boxes[is_stray, 1] // max(1, int(size / 2)))  # leaders keep to a few
    if len(rows) < 0.6 * shape[0] / (size / 2):
        return np.zeros(len(boxes), bool)
    feet = letters[:, [0, 3, 2, 3]] + size * np.array([-0.5, -0.55, 0.5, 0.2])
    heads = letters[:, [0, 1, 2, 1]] + size * np.array([0, -0.4, 0, 0])
    is_placed = at_centres(painted(shape, np.vstack([feet, heads, letters])), boxes) > 0
    speck = min(np.median(marks.areas[is_stray]), 0.015 * size**2)
    is_large = marks.areas > speck
    is_flat = (marks.widths > 1.3 * marks.heights) & (marks.areas > 2 * speck)
    is_dirt: Array = is_dot & ~is_flat & ~(is_placed & is_large)
    return is_dirt


def _dotted_lines(marks: Blobs, size: float, axis: int) -> tuple[Array, Array]:
    """The boxes of even rows of dots or dashes along an axis, and which marks they take."""
    lengths, breadths = (marks.heights, marks.widths) if axis else (marks.widths, marks.heights)
    dots = np.flatnonzero((breadths < 0.3 * size) & (lengths < 0.75 * size))
    lines, is_taken = [], np.zeros(len(lengths), bool)
    along, aside = (marks.boxes[dots][:, side::2].mean(axis=1) for side in (axis, 1 - axis))
    order = np.argsort(aside)
    counts = np.diff(
        np.searchsorted(aside[order], aside[:, None] + np.array([-0.15, 0.15]) * size)
    )[:, 0]
    for seed in np.argsort(-counts)[: np.count_nonzero(counts >= _FEWEST_DOTS)]:
        if counts[seed] < 0:
            continue
        distances = np.abs(aside - aside[seed])
        own = np.flatnonzero(distances <= 0.2 * size)
        own, counts[own] = own[np.argsort(along[own])], -1
        for chain in np.split(own, np.flatnonzero(np.diff(along[own]) > 1.3 * size) + 1):
            if _is_dotted_line(along[chain], along[distances < 0.6 * size], size):
                boxes, is_taken[dots[chain]] = marks.boxes[dots[chain]], True
                box = np.median(boxes, axis=0)
                box[axis::2] = boxes[:, axis].min(), boxes[:, axis + 2].max()
                lines.append(box)
    return np.reshape(lines, (-1, 4)), is_taken


def _is_dotted_line(places: Array, nearby: Array, size: float) -> bool:
    """Unlike a halftone, it has few dots beside it, and unlike a column's colons it keeps step."""
    if len(places) < _FEWEST_DOTS or places[-1] - places[0] < 3 * size:
        return False
    steps = np.diff(places)
    is_even = (np.abs(steps / max(np.median(steps), 1) - 1) < 0.3).mean() > 0.7
    return bool(
        is_even and ((places[0] <= nearby) & (nearby <= places[-1])).sum() < 1.5 * len(places)
    )


def _in_leaders(marks: Blobs, is_text: Array, size: float) -> Array:
    shape = marks.labels.shape
    is_dot = is_text & (marks.heights < 0.4 * size)
    letters = marks.boxes[is_text & ~is_dot]
    lettering = painted(shape, letters - np.array([0, 0.4 * size, 0, 0]))
    # Thin letters fall into pieces as small as dots, but those stand one over the other.
    under = marks.boxes[is_dot][:, [0, 3, 2, 3]] + np.array([0, 0, 0, 0.7 * size])
    is_dot &= at_centres(lettering | painted(shape, under), marks.boxes) == 0
    reach = np.where(marks.widths < 0.4 * size, 1.25, 0.3)[is_dot, None] * size
    links = painted(shape, middle_bands(marks.boxes[is_dot], 0.3) + reach * np.array([-1, 0, 1, 0]))
    chains = connected_components(links > lettering)
    numbers = at_centres(chains.labels, marks.boxes) * is_dot
    # A few hyphens are a part of a code, as in a timetable's "M-----S".
    shares = np.where(marks.widths > 1.4 * marks.heights, 1 / 9, 1 / 5)
    is_chain = np.bincount(numbers, shares, len(chains.areas) + 1)[1:] > 0.99
    in_chain: Array = np.concatenate([[False], is_chain])[numbers]
    return in_chain


def _stacks(marks: Blobs, is_text: Array, size: float) -> Array:
    is_narrow = is_text & (marks.widths < 1.7 * size)
    is_seed = _in_sideways_word(marks, is_narrow, size)
    if not is_seed.any():
        return np.zeros(len(is_text), int)
    # A sideways line goes on through its shorter words, as long as nothing stands beside them.
    pieces = connected_components(closed(marks.mask(is_text), 0.35 * size, 1))
    upright = pieces.mask(pieces.widths > 1.9 * size)
    is_free = is_narrow & ~at_centres(closed(upright, size, size), marks.boxes)
    lines = connected_components(
        closed(painted(upright.shape, marks.boxes[is_free]), 1, 0.8 * size)
    )
    numbers = at_centres(lines.labels, marks.boxes) * is_free
    found = np.unique(numbers[is_seed & is_free])
    # So is a short word that stands on one level with several such lines.
    feet = lines.boxes[:, 3]
    is_fellow = (np.abs(feet[:, None] - feet[found - 1]) < 0.5 * size).sum(axis=1) >= 3
    is_fellow &= (lines.heights > 1.8 * size) & (lines.widths < 1.7 * size)
    return np.where(np.isin(numbers, [*found, *np.flatnonzero(is_fellow) + 1]), numbers, 0)


def _in_sideways_word(marks: Blobs, is_narrow: Array, size: float) -> Array:
    words = connected_components(
        closed(painted(marks.labels.shape, marks.boxes[is_narrow]), 1, 0.4 * size)
    )
    numbers = at_centres(words.labels, marks.boxes) * is_narrow
    is_lying = (marks.heights < np.minimum(1.1 * marks.widths, 1.05 * size)) | (
        marks.heights > 2 * size
    )
    is_lying &= marks.widths > MARK * size
    is_sideways = np.zeros(len(is_narrow), bool)
    for index in np.flatnonzero((words.heights > 3 * size) & (words.widths < 1.9 * size)):
        own = numbers == index + 1
        heights = marks.heights[own & is_lying]
        if heights.sum() > 0.35 * words.heights[index]:
            # Short numbers in tightly set rows stack up too, but are all one letter high.
            is_sideways[own] = (np.abs(heights / size - 1) > 0.1).any()
    return is_sideways
