"""Tell ink from paper, whatever the lighting, the shading and the colour of the text.

`size` is everywhere the height of a typical letter in pixels, about 0.6 em.
"""

from typing import NamedTuple

import cv2
import numpy as np

from gridwright.layout.page import Fill
from gridwright.readers.scan.image.morphology import (
    Array,
    at_least,
    closed,
    connected_components,
    dilated,
    eroded,
    opened,
    pooled,
)

_SAME_TONE = 22  # grey levels within which a fill counts as one colour
_FAINTEST_TEXT = 28
_STROKE_EDGE = 0.38  # of the darkest ink nearby


class InkLayers(NamedTuple):
    strength: Array  # 0 on paper or shading, up to 255 on a stroke
    ground: Array  # the page without its strokes


def is_photo(grey: Array) -> bool:
    """A scan or a screenshot has one even tone over much of it; a photo's light varies."""
    small = cv2.medianBlur(_thinned(grey, max(1, max(grey.shape) // 500)), 5)
    counts = np.bincount(small.ravel(), minlength=256)
    return bool(np.convolve(counts, np.ones(7)).max() < 0.35 * small.size)


def has_pictures(grey: Array) -> bool:
    """Whether much of a page is neither paper nor even shading, once its print is taken out."""
    step = -(-max(grey.shape) // 700)
    small = pooled(grey, step, step)
    ground = closed(small, 7, 7)
    is_uneven = dilated(ground, 9, 9) - eroded(ground, 9, 9) > 8
    is_picture = is_uneven & (ground < np.percentile(ground, 90) - 25)
    return bool(opened(closed(is_picture, 5, 5), 25, 25).mean() > 0.02)


def dark_borders(grey: Array) -> Array:
    """The solid black that reaches the picture's edge, as a scanner's lid or a copier leaves it."""
    step = -(-max(grey.shape) // 300)
    patches = connected_components(opened(pooled(grey, step, step) < 90, 3, 3))
    is_at_edge = (np.abs(patches.boxes - (0, 0, *patches.labels.shape[::-1])) < 8).any(axis=1)
    return patches.mask(is_at_edge & (np.maximum(patches.widths, patches.heights) > 60))


def separate_ink(grey: Array, size: float) -> InkLayers:
    reach = 1.1 * size
    ground = closed(grey, reach, reach)
    darkest = max(30, int(np.percentile(_thinned(ground, 9), 90)) // 2)  # or grain becomes ink
    strength = cv2.divide(ground - grey, at_least(ground, darkest), scale=255)
    if (reverse := _light_on_dark(grey, size)) is not None:
        floor = opened(grey, reach, reach)
        light = cv2.divide(grey - floor, at_least(255 - floor, 60), scale=255)
        fill = closed(floor, 0.5 * size, 0.5 * size)
        dark_rules = cv2.divide(fill - floor, at_least(fill, 90), scale=255)
        light = np.where(light < 20, np.maximum(light, dark_rules), light)
        # Along its edge, a fill looks like ink of either kind.
        strength *= ~dilated(reverse, 0.45 * size, 0.45 * size)
        strength = np.where(eroded(reverse, 0.4 * size, 0.4 * size), light, strength)
        ground = np.where(reverse, fill, ground)
    grain = np.full_like(strength, np.median(_thinned(strength, 5)))
    return InkLayers(cv2.subtract(strength, grain), ground)


def strokes(strength: Array, size: float) -> Array:
    """Where the ink is. The threshold is local, so that pale text survives beside bold."""
    edge = cv2.convertScaleAbs(dilated(strength, size, size), alpha=_STROKE_EDGE)
    mask: Array = strength > at_least(edge, _FAINTEST_TEXT + noise(strength))
    return mask


def noise(strength: Array) -> int:
    """How far the paper's own grain reaches, where no print is near."""
    return min(30, 4 * int(np.percentile(dilated(_thinned(strength, 5), 3, 3), 20)))


def find_fills(ground: Array, size: float) -> list[Fill]:
    step = max(1, int(size / 5))
    tones = cv2.medianBlur(_thinned(ground, step), 3)
    is_even = dilated(tones, 3, 3) - eroded(tones, 3, 3) < 7
    patches = connected_components(is_even & (tones < np.percentile(tones, 90) - 7))
    is_large = (patches.widths * step > 2 * size) & (patches.heights * step > 1.1 * size)
    is_fill = is_large & (patches.areas > 0.8 * patches.widths * patches.heights)
    fills = []
    for left, top, right, bottom in patches.boxes[is_fill].tolist():
        colour = 0x010101 * (int(np.median(tones[top:bottom, left:right])) & ~7)  # rounded grey
        box = step * (left - 1), step * (top - 1), step * (right + 1), step * (bottom + 1)
        fills.append(Fill(*box, colour))
    return fills


def _thinned(image: Array, step: int) -> Array:
    return np.ascontiguousarray(image[::step, ::step])


def _light_on_dark(grey: Array, size: float) -> Array | None:
    """The fills that carry light text: there, the commonest tone is also the darkest."""
    step = max(1, int(size / 7))
    small, unit = pooled(grey, step, step), size / step
    usual = cv2.medianBlur(np.ascontiguousarray(small[::2, ::6]), int(0.9 * unit) | 1)
    usual = usual.repeat(6, axis=1).repeat(2, axis=0)[: len(small), : small.shape[1]]
    above = cv2.subtract(closed(small, 1.5 * unit, unit), usual)
    below = cv2.absdiff(usual, opened(small, 1.5 * unit, unit))
    seeds = opened((above > 45) & (below <= above // 5), 1.5 * unit, 0.5 * unit)
    region = np.zeros(small.shape, bool)
    for _ in range(6):  # one fill colour at a time
        if not seeds.any():
            break
        tone = np.int16(np.quantile(usual[seeds], 0.5, method="lower"))
        is_tone = seeds & (np.abs(usual - tone) < _SAME_TONE)
        region |= _fills_around(is_tone, np.abs(small - tone) < _SAME_TONE, unit)
        seeds &= ~is_tone
    if not region.any():
        return None
    return cv2.resize(region.view(np.uint8), grey.shape[::-1], interpolation=cv2.INTER_LINEAR) > 0


def _fills_around(seeds: Array, has_tone: Array, unit: float) -> Array:
    patches = connected_components(has_tone)
    # A fill has stretches with no letter in them, which heavy dark type has not.
    solid = opened(has_tone, 3 * unit, 0.2 * unit) | opened(has_tone, unit, unit)
    numbers = np.arange(1, len(patches.areas) + 1)
    is_fill = np.isin(numbers, patches.labels[dilated(seeds, unit, unit)])
    is_fill &= (
        np.bincount(patches.labels[solid], minlength=len(numbers) + 1)[1:] > patches.areas / 3
    )
    filled = closed(patches.mask(is_fill), 1.3 * unit, 1.3 * unit)
    return opened(filled, 2 * unit, 1.2 * unit)
