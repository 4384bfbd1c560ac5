"""Morphology and connected components, in the terms that the other steps use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from gridwright.readers.profiles import runs

Array = NDArray[Any]


class Blobs(NamedTuple):
    """The connected parts of a mask. Blob `i` has the label `i + 1`, and 0 is the background."""

    labels: Array
    boxes: Array  # left, top, right, bottom; the last two are exclusive
    areas: Array

    @property
    def widths(self) -> Array:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @property
    def heights(self) -> Array:
        return self.boxes[:, 3] - self.boxes[:, 1]

    def mask(self, chosen: Array) -> Array:
        mask = self.labels > 0
        inked = np.flatnonzero(mask)
        mask.put(inked, chosen[self.labels.take(inked) - 1])
        return mask


@contextmanager
def one_thread() -> Iterator[None]:
    """OpenCV's other threads would mostly spin. Pages run in parallel under `workers`."""
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)


def connected_components(mask: Array) -> Blobs:
    # Labelling visits every pixel, so one blank row stands for many.
    is_inked = _bytes(mask).max(axis=1) > 0
    rows = np.flatnonzero(is_inked | np.r_[True, is_inked[:-1]])
    dense = cv2.copyMakeBorder(_bytes(mask[rows]), 0, 0, 0, 1, cv2.BORDER_CONSTANT, value=(0,))
    labels = np.zeros(mask.shape, np.int32)
    labels[rows] = cv2.connectedComponents(dense, connectivity=8)[1][:, :-1]
    # Measured from the ends of each run of pixels, as OpenCV's own statistics are slow.
    starts, stops = runs(dense.view(bool).ravel()).T
    places, lefts = np.divmod(starts, dense.shape[1])
    ys = rows[places]
    owners = labels[ys, lefts] - 1
    areas = np.bincount(owners, stops - starts).astype(int)
    boxes = np.tile([*mask.shape[::-1], 0, 0], (len(areas), 1))
    for side, edges in enumerate((lefts, ys, lefts + stops - starts, ys + 1)):
        (np.minimum if side < 2 else np.maximum).at(boxes[:, side], owners, edges)
    return Blobs(labels, boxes, areas)


def at_centres(image: Array, boxes: Array) -> Array:
    values: Array = image[(boxes[:, 1] + boxes[:, 3]) // 2, (boxes[:, 0] + boxes[:, 2]) // 2]
    return values


def centres_within(boxes: Array, area: Sequence[float]) -> Array:
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    inside: Array = ((centres >= area[:2]) & (centres <= area[2:])).all(axis=1)
    return inside


def painted(shape: tuple[int, ...], boxes: Array) -> Array:
    mask = np.zeros(shape, np.uint8)
    for left, top, right, bottom in np.maximum(boxes, 0).astype(int).tolist():
        mask[top:bottom, left:right] = 1
    return mask


def weighted_median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(totals, totals[-1] / 2)]])


def resized(image: Array, width: float, height: float) -> Array:
    size = max(1, round(width)), max(1, round(height))
    shrinks = size[0] <= image.shape[1] and size[1] <= image.shape[0]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def pooled(image: Array, across: int, down: int) -> Array:
    """The mean of each whole block of this many pixels, which is much quicker than resizing."""
    height, width = max(1, len(image) // down), max(1, image.shape[1] // across)
    return resized(image[: height * down, : width * across], width, height)


def at_least(image: Array, tone: int) -> Array:
    return cv2.max(image, np.full_like(image, tone))  # ten times as quick as numpy


def scaled(image: Array, factor: float) -> Array:
    return resized(image, image.shape[1] * factor, image.shape[0] * factor)


def dilated(image: Array, width: float, height: float) -> Array:
    return _morphed(image, cv2.MORPH_DILATE, width, height)


def eroded(image: Array, width: float, height: float) -> Array:
    return _morphed(image, cv2.MORPH_ERODE, width, height)


def closed(image: Array, width: float, height: float) -> Array:
    """With gaps smaller than this filled."""
    return _morphed(image, cv2.MORPH_CLOSE, width, height)


def opened(image: Array, width: float, height: float) -> Array:
    """Without whatever is smaller than this."""
    return _morphed(image, cv2.MORPH_OPEN, width, height)


def _morphed(image: Array, operation: int, width: float, height: float) -> Array:
    kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    return cv2.morphologyEx(_bytes(image), operation, kernel).view(image.dtype)


def _bytes(image: Array) -> Array:
    return np.ascontiguousarray(image).view(np.uint8)
