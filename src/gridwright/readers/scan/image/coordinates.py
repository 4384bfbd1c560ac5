"""The layout engine's coordinates, between a straightened picture and the page as it is shown."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridwright.core.grid import Box, Grid
from gridwright.layout.page import Page, outline_of
from gridwright.options import Options
from gridwright.readers.scan.image.mesh import Mesh
from gridwright.readers.scan.image.morphology import Array


class PageFrame(NamedTuple):
    """Straightened, but in the unit of the page as it is shown.

    So pages of one document can be compared, and a page that lay level keeps its coordinates.
    """

    mesh: Mesh  # from straightened pixels to the page as it is shown
    unit: float  # one straightened pixel
    origin: tuple[float, float]  # of the straightened picture
    extent: tuple[float, float]

    @classmethod
    def of(cls, mesh: Mesh, pixels: tuple[int, int], box: Box) -> PageFrame:
        """For a picture with this many pixels, that covers this box."""
        corner, extent = np.array(box[:2]), np.subtract(box[2:], box[:2])
        matrix = mesh.matrix * (extent / pixels)[:, None]
        middle = np.linalg.solve(matrix[:, :2], extent / 2 - matrix[:, 2])  # straightened
        matrix[:, 2] += corner
        unit = mesh._replace(matrix=matrix).unit
        if abs(matrix[0, 1]) > abs(matrix[0, 0]):
            corner, extent = corner[::-1], extent[::-1]
        x, y = (corner + extent / 2 - unit * middle).tolist()
        width, height = (corner + extent).tolist()
        return cls(mesh._replace(matrix=matrix), unit, (x, y), (width, height))

    @property
    def is_sideways(self) -> bool:
        return bool(abs(self.mesh.matrix[0, 1]) > abs(self.mesh.matrix[0, 0]))

    def levelled(self, pixels: Sequence[float]) -> Box:
        (left, top, right, bottom), (x, y), unit = pixels, self.origin, self.unit
        return x + left * unit, y + top * unit, x + right * unit, y + bottom * unit

    def pixels(self, box: Box) -> Box:
        (left, top, right, bottom), (x, y), unit = box, self.origin, self.unit
        return (left - x) / unit, (top - y) / unit, (right - x) / unit, (bottom - y) / unit

    def shown(self, box: Box) -> Box:
        left, top, right, bottom = self.mesh.source_boxes(np.array([self.pixels(box)]))[0].tolist()
        return left, top, right, bottom

    def from_shown(self, points: Sequence[tuple[float, float]]) -> Array:
        return self.mesh.from_source(np.reshape(points, (-1, 2))) * self.unit + self.origin


class ShownBoxes:
    """Gives the place of a frame's box on the page as it is shown, and remembers it."""

    def __init__(self, frame: PageFrame) -> None:
        self.frame = frame
        self.known: dict[Box, Box] = {}

    def __call__(self, box: Box) -> Box:
        if box not in self.known:
            self.known[box] = self.frame.shown(box)
        return self.known[box]


def outline(grid: Grid, page: Page) -> Box:
    """In the page's own coordinates, which its cells' boxes have left if it was straightened."""
    shown = [box for index in range(len(grid.texts)) if (box := grid.evidence(index).box)]
    known = page.shown.known if isinstance(page.shown, ShownBoxes) else {}
    origins = {place: box for box, place in known.items()}
    return outline_of(origins.get(place, place) for place in shown)


def levelled_options(options: Options, frame: PageFrame) -> Options:
    """The user gives places on the page as it is shown."""
    left, top, right, bottom = options.area or frame.shown((0, 0, *frame.extent))
    x, y = (left + right) / 2, (top + bottom) / 2
    sides = frame.from_shown([(left, y), (x, top), (right, y), (x, bottom)])
    across, down = (1, 0) if frame.is_sideways else (0, 1)
    lines = {
        across: sorted(frame.from_shown([(at, y) for at in options.column_lines or ()])[:, across]),
        down: sorted(frame.from_shown([(x, at) for at in options.row_lines or ()])[:, down]),
    }
    return options.updated(
        area=options.area and (*sides.min(axis=0).tolist(), *sides.max(axis=0).tolist()),
        column_lines=lines[0] or None,
        row_lines=lines[1] or None,
    )
