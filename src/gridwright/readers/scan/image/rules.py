"""Find a page's rules, and take them out of its ink."""

from typing import NamedTuple

import cv2
import numpy as np

from gridwright.layout.page import Rule
from gridwright.readers.scan.image.binarize import noise
from gridwright.readers.scan.image.morphology import (
    Array,
    Blobs,
    at_least,
    closed,
    connected_components,
    dilated,
    opened,
    pooled,
)
from gridwright.readers.scan.image.paper import without_paper_lines

# Lengths, in letters. A rule shorter than `_FREE` has to end on other rules, or it is a letter.
_SHORTEST_HORIZONTAL, _SHORTEST_VERTICAL, _FREE, _SHORTEST_DOTTED = 2.2, 1.3, 3.6, 7
_LONGER_THAN_WORDS = 20
_THIN, _THICKEST = 0.45, 0.8
_FAINTEST = 12
_HALO = 4  # pixels beside a rule that its blur reaches


class FoundRules(NamedTuple):
    horizontal: Array  # boxes
    vertical: Array
    folds: Array  # the x of each
    dotted: Array  # horizontal: rules, or leaders
    mask: Array  # of what was taken out of the ink
    horizontal_ink: Array  # what was taken out with the horizontal rules

    def with_dotted(self, horizontal: Array, vertical: Array) -> "FoundRules":
        return self._replace(
            dotted=np.vstack([self.dotted, horizontal]),
            vertical=np.vstack([self.vertical, vertical]),
        )

    def rules(self, texts: Array) -> list[Rule]:
        """Dots that stand on a line of these boxes of text are leaders."""
        dotted = [box for box in self.dotted if not _leads(box, texts)]
        return [Rule(*box.tolist()) for box in (*self.horizontal, *self.vertical, *dotted)]


def _leads(dots: Array, texts: Array) -> bool:
    left, top, right, bottom = texts.T
    y, heights = (dots[1] + dots[3]) / 2, bottom - top
    is_near = (right > dots[0] - 3 * heights) & (left < dots[2] + 3 * heights)
    return bool((is_near & (top < y) & (y < bottom + 0.05 * heights)).any())


class _RuleCandidates(NamedTuple):
    """Candidates that run along the rows of a picture, or of its transpose."""

    blobs: Blobs
    unbroken: Array  # the ink that goes on for a rule's length
    boxes: Array
    is_clear: Array

    def erase(self, chosen: Array, strength: Array, mask: Array) -> None:
        for index in np.flatnonzero(chosen):
            left, top, right, bottom = self.blobs.boxes[index]
            window = np.s_[max(0, top - _HALO) : bottom + _HALO, max(0, left - 2) : right + 2]
            own = self.blobs.labels[window] == index + 1
            halo = self.unbroken[window] * dilated(own, 3, 2 * _HALO)
            mask[window] |= dilated(own, 3, 3)
            # What is much darker than the rule is a letter that touches it.
            rest = cv2.subtract(strength[window], halo)
            strength[window] = rest * (~mask[window] | (rest > 0.35 * halo.max()))


def extract_rules(
    strength: Array, size: float, wobble: float, text: Array | None, *, has_joined_script: bool
) -> FoundRules:
    """Erases them from `strength`. A rule may stray `wobble` pixels from the straight.

    In a joined script, such as Arabic or Devanagari, a line as long as a word is a part of it.
    """
    faintest = _FAINTEST + noise(strength) // 2
    horizontal = _lines(strength, size, _SHORTEST_HORIZONTAL * size, wobble, faintest)
    vertical = _lines(cv2.transpose(strength), size, _SHORTEST_VERTICAL * size, wobble, faintest)
    if text is not None:  # blurred words can be as even as a rule
        inside = np.bincount(horizontal.blobs.labels[text], minlength=len(horizontal.boxes) + 1)[1:]
        horizontal.is_clear[
            (inside > 0.5 * horizontal.blobs.areas) & (horizontal.blobs.widths < 12 * size)
        ] = False
    is_even = _are_even(horizontal, strength, size) & (not has_joined_script)
    is_long = horizontal.is_clear & (horizontal.blobs.widths > np.where(is_even, _FREE, 12) * size)
    keep_vertical = vertical.is_clear & (vertical.blobs.widths > _FREE * size)
    keep_vertical |= _ends_on(vertical, horizontal.boxes[is_long], size)
    keep_vertical |= _continues(vertical, keep_vertical, size)
    keep_vertical |= _crosses(vertical, horizontal.boxes[is_long], size)
    keep_horizontal = is_long | _ends_on(horizontal, vertical.boxes[keep_vertical], size)
    keep_horizontal |= _underlines(horizontal, strength, size) & is_even
    mask, before = np.zeros(strength.shape, bool), strength.copy()
    horizontal.erase(keep_horizontal, strength, mask)
    erased = before - strength
    vertical.erase(keep_vertical, strength.T, mask.T)
    dotted = np.empty((0, 4), int) if has_joined_script else _dotted(strength, size, wobble)
    for box in dotted:
        _erase_dots(strength, box, size)
    gap = size * (1.5 if wobble else 0.4)
    level = _joined_pieces(horizontal.boxes[keep_horizontal], size, gap)
    upright = _joined_pieces(vertical.boxes[keep_vertical], size, gap)[:, [1, 0, 3, 2]]
    return FoundRules(*without_paper_lines(level, upright, size), dotted, mask, erased)


def _lines(
    strength: Array, size: float, shortest: float, wobble: float, faintest: int
) -> _RuleCandidates:
    unbroken = opened(dilated(strength, 1, 1 + 2 * wobble), shortest, 1)
    ridge = cv2.subtract(unbroken, opened(unbroken, 1, _THICKEST * size + 2 * wobble))
    edge = cv2.convertScaleAbs(dilated(ridge, 1, 0.4 * size), alpha=0.35)
    lines = connected_components(ridge > at_least(edge, faintest))
    thicknesses = np.maximum(lines.areas / lines.widths - 2 * wobble, 1)
    is_clear = lines.widths >= shortest
    boxes = lines.boxes.astype(float)
    for index in np.flatnonzero(is_clear).tolist():
        is_clear[index] = _is_rule(strength, unbroken, lines, index, size, thicknesses[index])
        # A rule that sags has a tall box. It lies where most of it is.
        left, top, right, bottom = lines.boxes[index]
        middle = (
            top + 0.5 + np.median((lines.labels[top:bottom, left:right] == index + 1).nonzero()[0])
        )
        boxes[index, 1::2] = middle + thicknesses[index] * np.array([-0.5, 0.5])
    return _RuleCandidates(lines, unbroken, boxes, is_clear)


def _is_rule(
    strength: Array, unbroken: Array, lines: Blobs, index: int, size: float, thickness: float
) -> bool:
    """A rule is even and has paper along it. Letters that run together have neither."""
    left, top, right, bottom = lines.boxes[index]
    window = np.s_[top:bottom, left:right]
    own = lines.labels[window] == index + 1
    level, peak = (int((ink[window] * own).max(axis=0).sum()) for ink in (unbroken, strength))
    if level < 0.35 * peak:
        return False
    if right - left > _LONGER_THAN_WORDS * size and level > 0.7 * peak:
        return True
    first, last = own.argmax(axis=0), len(own) - 1 - own[::-1].argmax(axis=0)
    rows = np.clip([top + first - 2, top + last + 2], 0, len(strength) - 1)
    is_inked = strength[rows, np.arange(left, right)] > 0.6 * level / (right - left)
    clearer, fuller = np.sort(is_inked.mean(axis=1))
    is_solid = strength[window][own].mean() > 0.6 * peak / (right - left)
    is_solid &= level <= peak and right - left > _FREE * thickness
    if level > 0.8 * peak and (thickness < _THIN * size or is_solid):
        return bool(clearer < 0.3 and fuller < 0.55)
    return bool(thickness < _THIN * size and fuller < 0.25)


def _are_even(lines: _RuleCandidates, strength: Array, size: float) -> Array:
    """Which lines have as much ink all along. Letters that run together have stems and gaps."""
    is_even, reach = lines.is_clear.copy(), round(0.12 * size)
    for index in np.flatnonzero(is_even):
        left, top, right, bottom = lines.blobs.boxes[index]
        amounts = strength[max(0, top - reach) : bottom + reach, left:right].sum(axis=0)
        low, high = np.percentile(amounts, (15, 75))
        is_even[index] = high < 1.35 * low
    return is_even


def _dotted(strength: Array, size: float, wobble: float) -> Array:
    """Squeezed from the sides, a row of dots or dashes is a faint rule with nothing beside it."""
    squeeze = max(1, round(0.8 * size))
    squeezed = pooled(strength, squeeze, 1)
    lines = _lines(squeezed, size, _SHORTEST_DOTTED / 0.8, wobble, 6 + noise(squeezed))
    boxes = lines.boxes[lines.is_clear]
    boxes[:, 0::2] *= squeeze
    return boxes[[_is_thin(strength, box, size) for box in boxes]]


def _erase_dots(strength: Array, box: Array, size: float) -> None:
    """A leader may seem to run on through a figure, whose point has to stay."""
    left, top, right, bottom = (box + np.array([-size / 2, -1, size / 2, 2])).clip(0).astype(int)
    above = strength[max(0, int(top - 0.3 * size)) : top].max(axis=0, initial=0, keepdims=True)
    strength[top:bottom, left:right] *= closed(above > 100, 2 * size, 1)[:, left:right]


def _is_thin(strength: Array, box: Array, size: float) -> bool:
    left, top, right, bottom = box.astype(int)
    beside = [max(0, int(top - 0.2 * size)), min(len(strength) - 1, int(bottom + 0.2 * size))]
    is_bare = (
        strength[beside, left:right].mean() < 0.3 * strength[top : bottom + 1, left:right].mean()
    )
    return bool(is_bare and bottom - top < 0.35 * size)


def _ends_on(lines: _RuleCandidates, crossing: Array, size: float) -> Array:
    """Which lines run from one of the crossing rules to another."""
    left, top, right, bottom = lines.boxes[lines.is_clear].T[:, :, None]
    start, near, stop, far = (crossing + size * np.array([-0.3, -0.2, 0.3, 0.2])).T
    is_level = (start < bottom) & (top < stop)
    ends = lines.is_clear.copy()
    for end in (left, right):
        ends[lines.is_clear] &= (is_level & (near <= end) & (end <= far)).any(axis=1)
    return ends


def _crosses(lines: _RuleCandidates, crossing: Array, size: float) -> Array:
    """Which lines run through one of the crossing rules, further than a descender would."""
    left, top, right, bottom = lines.boxes[lines.is_clear].T[:, :, None]
    start, near, stop, far = crossing.T
    crosses = lines.is_clear.copy()
    through = (start < top) & (bottom < stop) & (left < near - size) & (right > far + size)
    crosses[lines.is_clear] = through.any(axis=1)
    return crosses


def _underlines(lines: _RuleCandidates, strength: Array, size: float) -> Array:
    """Which lines have letters standing on them."""
    underlines = lines.is_clear & (lines.blobs.heights < 0.25 * size)
    for index in np.flatnonzero(underlines):
        left, top, right, bottom = lines.blobs.boxes[index]
        above = strength[max(0, int(top - 0.8 * size)) : max(1, top - 2), left:right].max(axis=0)
        underlines[index] = (above > 0.5 * strength[top:bottom, left:right].max()).mean() > 0.5
    return underlines


def _continues(lines: _RuleCandidates, kept: Array, size: float) -> Array:
    """Which short lines are in line with a rule, as the piece in a table's header often is."""
    left, top, right, bottom = lines.boxes.T
    is_tall = lines.is_clear & (right - left > 1.75 * size)
    apart = np.maximum(left[is_tall, None] - right[kept], left[kept] - right[is_tall, None])
    aside = np.abs((top + bottom)[is_tall, None] - (top + bottom)[kept]) / 2
    is_tall[is_tall] = ((aside < 0.12 * size) & (apart < 1.2 * size)).any(axis=1)
    continues: Array = is_tall
    return continues


def _joined_pieces(boxes: Array, size: float, gap: float) -> Array:
    """Join the pieces of rules that print or light has broken."""
    boxes = boxes[np.argsort(boxes[:, 0])]
    middles, is_kept = boxes[:, 1::2].mean(axis=1), np.ones(len(boxes), bool)
    for index, (left, _, right, _) in enumerate(boxes):
        meets = is_kept & (np.abs(boxes[:, 2] - left) < gap)
        meets[index:] = False
        for before in np.flatnonzero(meets & (np.abs(middles - middles[index]) < 0.3 * size))[:1]:
            boxes[before, 2], is_kept[index] = max(right, boxes[before, 2]), False
    return boxes[is_kept]
