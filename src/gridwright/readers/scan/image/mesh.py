"""The map from the straightened page back to the picture that it came from."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from gridwright.readers.scan.image.morphology import Array


class Mesh(NamedTuple):
    """Straightened points are first shifted by each bend, last to first, and then turned."""

    width: int
    height: int
    matrix: Array  # 2×3
    bends: tuple[Array, ...] = ()  # x and y shifts at the nodes of an even grid over the page

    @property
    def unit(self) -> float:
        """One straightened pixel, in the source's unit."""
        return float(abs(np.linalg.det(self.matrix[:, :2])) ** 0.5)

    def to_source(self, points: Array) -> Array:
        for bend in reversed(self.bends):
            points = points + self._shifts(bend, points)
        moved: Array = points @ self.matrix[:, :2].T + self.matrix[:, 2]
        return moved

    def from_source(self, points: Array) -> Array:
        inverse = np.linalg.inv(self.matrix[:, :2]).T
        guess: Array = (points - self.matrix[:, 2]) @ inverse
        for _ in range(12 if self.bends else 0):
            guess += (points - self.to_source(guess)) @ inverse
        return guess

    def source_boxes(self, boxes: Array) -> Array:
        """The upright box around each straightened one."""
        corners = self.to_source(boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 2))
        corners = corners.reshape(-1, 4, 2)
        return np.hstack([corners.min(axis=1), corners.max(axis=1)])

    def flatten(self, image: Array, border: int | None = None) -> Array:
        """The straightened picture. Outside the source it has this tone, or that of the edge."""
        mode = cv2.BORDER_REPLICATE if border is None else cv2.BORDER_CONSTANT
        shape, outside = (self.width, self.height), (border or 0,) * 3
        if not self.bends:
            # OpenCV counts from the first pixel's centre, and boxes from its corner.
            matrix = np.c_[self.matrix[:, :2], self.to_source(np.array([[0.5, 0.5]]))[0] - 0.5]
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return cv2.warpAffine(image, matrix, shape, None, flags, mode, outside)
        xs, ys = ((np.arange(side // 12 + 1) + 0.5) * side / (side // 12 + 1) for side in shape)
        coarse = self.to_source(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2)) - 0.5
        field = cv2.resize(coarse.reshape(len(ys), len(xs), 2).astype(np.float32), shape)
        return cv2.remap(image, field, None, cv2.INTER_LINEAR, None, mode, outside)

    def _shifts(self, bend: Array, points: Array) -> Array:
        nodes, shares = corner_shares(points / (self.width, self.height), bend.shape[:2])
        shifts: Array = (bend.reshape(-1, 2)[nodes] * shares[:, :, None]).sum(axis=1)
        return shifts


def turned(outline: Array, angle: float, scale: float, margin: float) -> Mesh:
    """The mesh that holds these points and levels lines at this angle, clockwise in radians."""
    cos, sin = np.cos(angle), np.sin(angle)
    linear = np.array([[cos, -sin], [sin, cos]]) / scale
    points = outline @ np.linalg.inv(linear).T
    corner = points.min(axis=0) - round(margin)
    width, height = np.rint(points.max(axis=0) + round(margin) - corner).astype(int).tolist()
    return Mesh(width, height, np.c_[linear, linear @ corner])


def corner_shares(places: Array, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """For places from 0 to 1, the four grid nodes around each and their bilinear weights."""
    rows, cols = shape
    exact = np.clip(places, 0, 1 - 1e-9) * (cols - 1, rows - 1)
    (col, row), (x, y) = exact.astype(int).T, (exact % 1).T
    nodes = (row * cols + col)[:, None] + np.array([0, 1, cols, cols + 1])
    return nodes, np.stack([(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y], axis=1)
