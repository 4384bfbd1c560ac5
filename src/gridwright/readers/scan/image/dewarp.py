"""Undo perspective, curl and creases: shift the page smoothly until its lines are straight.

Neighbouring strips of a page show the same lines and rules, offset by the local slope. A smooth
field of shifts is fitted to those offsets, once across the page and once down it.
"""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from gridwright.readers.scan.image.mesh import Mesh, corner_shares
from gridwright.readers.scan.image.morphology import (
    Array,
    closed,
    dilated,
    opened,
    pooled,
    weighted_median,
)

_STRIP_WIDTHS = (1.5, 2, 2, 3, 5)  # in letters, for each round: narrow strips follow steep slopes
_NODES = 30  # along the page's longer side
_STIFFNESS = 0.25
_LEVEL = 0.008  # a slope that is not worth undoing


class _Offsets(NamedTuple):
    """Lines that pass through each of `places` drop by `drops` on their way to the next strip."""

    places: Array
    drops: Array
    weights: Array
    strip: float


def dewarp(mesh: Mesh, strength: Array, size: float, is_photo: bool) -> Mesh:
    """`strength` is the ink of the picture that the mesh maps to."""
    flat = mesh.flatten(strength, 0)
    if not is_photo and _is_level(flat, size) and _is_level(_uprights(flat, size), size):
        return _unsheared(mesh, _offsets(_guides(flat, size, 0), size, 5))
    for letters in _STRIP_WIDTHS:
        for axis in (1, 0):
            bend = _bend(_guides(flat, size, axis), size, letters, axis)
            candidate = mesh._replace(bends=(*mesh.bends, bend))
            straighter = candidate.flatten(strength, 0)
            before, after = (_alignment(_guides(ink, size, axis)) for ink in (flat, straighter))
            if after > 1.03 * before:
                mesh, flat = candidate, straighter
    return mesh


def _unsheared(mesh: Mesh, uprights: _Offsets) -> Mesh:
    """A sheet feeder pulls the paper sideways, so that columns lean though the lines are level."""
    if len(uprights.drops) < 40:
        return mesh
    lean = weighted_median(uprights.drops, uprights.weights) / uprights.strip
    shear = np.array([[1, lean, -lean * mesh.height / 2], [0, 1, 0], [0, 0, 1]])
    return mesh._replace(matrix=mesh.matrix @ shear) if 0.25 < abs(lean) / _LEVEL < 3 else mesh


def _guides(flat: Array, size: float, axis: int) -> Array:
    """The ink that should lie in rows: as it is for shifts in y, and transposed for those in x."""
    return flat if axis else cv2.addWeighted(_uprights(flat, size), 1, _sides(flat, size), 0.5, 0)


def _bend(guides: Array, size: float, letters: float, axis: int) -> Array:
    shifts = _shifts(guides, size, letters)
    return np.dstack([0 * shifts, shifts] if axis else [shifts.T, 0 * shifts.T])


def _is_level(flat: Array, size: float) -> bool:
    offsets = _offsets(flat, size, 5)
    if len(offsets.drops) < 10:
        return True
    return weighted_median(np.abs(offsets.drops), offsets.weights) < _LEVEL * offsets.strip


def _uprights(flat: Array, size: float) -> Array:
    return cv2.transpose(opened(dilated(flat, 0.3 * size, 1), 1, 2.2 * size))


def _alignment(guides: Array) -> float:
    """Rises as ink gathers into rows."""
    profile = guides.sum(axis=1, dtype=np.float32)
    return float(np.square(profile[3:] - profile[:-3]).sum())


def _sides(flat: Array, size: float) -> Array:
    """Where phrases begin and end, which lines up down a column. Transposed, like the uprights."""
    text = closed(cv2.subtract(flat, opened(dilated(flat, 1, 3), 3 * size, 1)), 1.2 * size, 1)
    return cv2.transpose(cv2.subtract(dilated(text, 0.3 * size, 1), text))


def _offsets(flat: Array, size: float, letters: float) -> _Offsets:
    strip = max(1, min(round(letters * size), flat.shape[1] // 2))
    strips = pooled(flat, strip, 1).astype(np.float32)
    strips = cv2.blur(strips, (1, 3)) - cv2.blur(strips, (1, int(2 * size) | 1))
    reach, step = max(2, int(0.7 * size)), max(1, int(2 * size))
    left, right = strips[:, :-1], strips[:, 1:]

    def local(product: Array) -> Array:
        return cv2.blur(product, (1, 2 * step + 1))[step // 2 :: step]

    matches = np.stack([local(left * np.roll(right, -d, 0)) for d in range(-reach, reach + 1)])
    energy = np.sqrt(np.abs(local(left * left) * local(right * right)))
    best = matches.argmax(axis=0)
    likeness = matches.max(axis=0) / (energy + 15)
    row, col = np.nonzero((likeness > 0.55) & (best > 0) & (best < 2 * reach))
    before, peak, after = (matches[best[row, col] + side, row, col] for side in (-1, 0, 1))
    drops = best[row, col] - reach + (after - before) / (2 * (2 * peak - before - after) + 1e-6)
    places = np.c_[(col + 0.5) * strip, row * step + step // 2]
    return _Offsets(places, drops, np.minimum(likeness[row, col], 1) ** 4, strip)


def _shifts(flat: Array, size: float, letters: float) -> Array:
    """How far down each node of a grid has to look, for the lines across the page to be level."""
    shape = tuple(max(3, round(_NODES * side / max(flat.shape))) for side in flat.shape)
    places, drops, weights, strip = _offsets(flat, size, letters)
    extent, count = flat.shape[::-1], shape[0] * shape[1]
    start, start_shares = corner_shares(places / extent, shape)
    end, end_shares = corner_shares((places + np.array([strip, 0])) / extent, shape)
    nodes, shares = np.hstack([start, end]), np.hstack([-start_shares, end_shares])
    pairs = (nodes[:, :, None] * count + nodes[:, None, :]).ravel()
    smoothness = _smoothness(*shape) * (_STIFFNESS * letters / 2) ** 2
    trust, shifts = weights, np.zeros(count)
    for _ in range(3):  # least squares, with less trust each time in what does not fit
        weighted = shares * trust[:, None]
        normal = np.bincount(pairs, (weighted[:, :, None] * shares[:, None, :]).ravel(), count**2)
        target = np.bincount(nodes.ravel(), (weighted * drops[:, None]).ravel(), count)
        shifts = np.linalg.solve(normal.reshape(count, count) + smoothness, target)
        misses = (shifts[nodes] * shares).sum(axis=1) - drops
        trust = weights / (1 + (misses / (0.2 * size)) ** 2)
    return shifts.reshape(shape)


@lru_cache(2)
def _smoothness(rows: int, cols: int) -> Array:
    """The cost of bending the grid, and a slight one of stretching or moving it."""

    def cost(down: int, across: int) -> Array:
        a, b = np.diff(np.eye(rows), down, axis=0), np.diff(np.eye(cols), across, axis=0)
        return np.kron(a.T @ a, b.T @ b)

    bending = cost(2, 0) + 2 * cost(1, 1) + cost(0, 2)
    total: Array = bending + 0.01 * cost(1, 0) + 0.001 * cost(0, 1) + 1e-6 * cost(0, 0)
    return total
