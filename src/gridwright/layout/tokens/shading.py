"""The colour behind the text, and where it changes."""

from collections.abc import Sequence
from itertools import compress
from math import inf

import numpy as np

from gridwright.layout.arrays import Floats, chunks
from gridwright.layout.page import Fill

WHITE = 0xFFFFFF
_MOST_FILLS = 4000  # more than this is a picture made of rectangles

Piece = tuple[float, float, float]  # of an edge: at, start, end


class Shading:
    def __init__(self, fills: Sequence[Fill], size: float) -> None:
        strips = _strips(fills, size)
        is_plain = len(strips) > _MOST_FILLS or all(strip[4] == WHITE for strip in strips)
        self._strips, self._size = [] if is_plain else strips, size
        paper = [-inf, -inf, inf, inf, WHITE]
        self._from_top = np.array([*reversed(self._strips), paper], np.float32).T.copy()

    def colours_at(self, xs: Floats, ys: Floats) -> Floats:
        left, top, right, bottom, colour = self._from_top
        colours = np.empty_like(xs)
        for chunk in chunks(len(xs)):
            x, y = xs[chunk, None], ys[chunk, None]
            covers = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
            colours[chunk] = colour[covers.argmax(axis=1)]
        return colours

    def sides(self) -> tuple[list[Piece], list[Piece]]:
        """The horizontal and the vertical sides of fills at which the colour that shows changes."""
        horizontal: list[Piece] = []
        vertical: list[Piece] = []
        xs: list[float] = []  # a probe on either side of each of a strip's four sides
        ys: list[float] = []
        step = 0.07 * self._size
        for left, top, right, bottom, _ in self._strips:
            x, y = (left + right) / 2, (top + bottom) / 2
            xs += x, x, x, x, left - step, left + step, right - step, right + step
            ys += top - step, top + step, bottom - step, bottom + step, y, y, y, y
            horizontal += (top, left, right), (bottom, left, right)
            vertical += (left, top, bottom), (right, top, bottom)
        colours = self.colours_at(*np.array([xs, ys], np.float32)).reshape(-1, 2, 2, 2)
        changes = colours[..., 0] != colours[..., 1]
        return (
            list(compress(horizontal, changes[:, 0].ravel().tolist())),
            list(compress(vertical, changes[:, 1].ravel().tolist())),
        )


def _strips(fills: Sequence[Fill], size: float) -> list[list[float]]:
    """The fills, with the cells of one row that are shaded alike as one."""
    strips: list[list[float]] = []
    last, near = [inf] * 5, 0.06 * size
    for left, top, right, bottom, colour in fills:
        is_next = colour == last[4] and -near < left - last[2] < near
        if is_next and -near < top - last[1] < near and -near < bottom - last[3] < near:
            last[2] = right
        else:
            last = [left, top, right, bottom, colour]
            strips.append(last)
    return strips
