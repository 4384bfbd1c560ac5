"""What stands next to each token: other tokens, and rules."""

import numpy as np

from gridwright.layout.arrays import Floats, Indices, chunks
from gridwright.layout.tokens import Tokens

# Above and below are the nearest tokens that overlap it; earlier and later, the nearest on the
# lines before and after its own.
LEFT, RIGHT, ABOVE, BELOW, EARLIER, LATER = range(6)
FAR = np.float32(1e5)
_WINDOW = 256  # tokens before and after a chunk, among which its neighbours are sought


def number_lines(tokens: Tokens) -> Indices:
    """The line of each token, counted from the top."""
    is_step = np.diff(tokens.centres[1]) > 0.3 * np.minimum(tokens.sizes[1:], tokens.sizes[:-1])
    return np.concatenate([[0], np.cumsum(is_step)])


def find_neighbours(tokens: Tokens) -> Indices:
    """A row for each of the six directions. A token with no neighbour there has -1."""
    left, top, right, bottom = tokens.boxes.T.copy()
    x, y = tokens.centres.copy()
    found = np.empty((6, len(x)), np.intp)
    for own in chunks(len(x)):
        near = slice(max(own.start - _WINDOW, 0), own.stop + _WINDOW)
        dx, dy = x[near] - x[own, None], y[near] - y[own, None]
        across = np.maximum(left[near] - right[own, None], left[own, None] - right[near])
        down = np.maximum(top[near] - bottom[own, None], top[own, None] - bottom[near])
        is_level = down < -0.3 * np.minimum(tokens.sizes[near], tokens.sizes[own, None])
        wide, high = np.abs(dx), np.abs(dy)
        beside = _unless(is_level, across + 4 * high)
        stacked = _unless((across < 0) & ~is_level, down + 0.002 * wide)
        other_line = _unless(~is_level, down + 0.004 * (across + wide / 4))
        for first, distances, side in (
            (LEFT, beside, dx),
            (ABOVE, stacked, dy),
            (EARLIER, other_line, dy),
        ):
            found[first, own] = _nearest(_unless(side < 0, distances), near.start)
            found[first + 1, own] = _nearest(_unless(side > 0, distances), near.start)
    return found


def _unless(is_eligible: np.ndarray, distances: Floats) -> Floats:
    return np.asarray(distances + 2 * FAR * ~is_eligible)


def _nearest(distances: Floats, offset: int = 0) -> Indices:
    nearest = distances.argmin(axis=1)
    return np.where(distances[np.arange(len(nearest)), nearest] < FAR, nearest + offset, -1)


def nearest_edges(edges: Floats, across: Floats, along: Floats) -> Floats:
    """The edge before each point and the edge after it, as (at, start, end).

    `across` is where the points stand between the edges, and `along` where they stand on them.
    """
    found = np.empty((2, 3, len(across)), np.float32)
    found[0], found[1] = [[-FAR], [FAR], [-FAR]], [[FAR], [FAR], [-FAR]]
    at, start, end, _ = edges
    for own in chunks(len(across) if len(at) else 0):
        offsets = at - across[own, None]
        distances = _unless((start <= along[own, None]) & (along[own, None] <= end), abs(offsets))
        for side, is_on_side in enumerate((offsets < 0, offsets >= 0)):
            nearest = _nearest(_unless(is_on_side, distances))
            np.copyto(found[side, :, own], edges[:3, nearest], where=nearest >= 0)
    return found
