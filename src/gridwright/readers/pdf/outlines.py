"""The outlines of paths, to the rectangles that they paint and the drawings that they make."""

from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from gridwright.layout.arrays import expand_groups
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Indices,
    bounding_boxes,
    boxes_between,
    thickness,
    transform_points,
)
from gridwright.readers.pdf.objects import PageObjects

THICKEST_RULE = 3.2  # points
WHITE = 0xFFFFFF
_STRAIGHT = 0.6  # points that a line may stray from level or plumb
_NARROWEST_PANEL = 200  # points
_NOWHERE = np.array([[np.inf], [np.inf], [-np.inf], [-np.inf]])
_UP_AND_DOWN = np.array([[0], [-0.5], [0], [0.5]])  # how a line's width widens its box
_SIDEWAYS = np.array([[-0.5], [0], [0.5], [0]])


class Painted(NamedTuple):
    boxes: Boxes  # of the rectangles
    paths: Indices  # that each rectangle is from
    drawings: Boxes


class Outlines:
    """The points of paths. Each ends a step from the one before, unless it starts an outline."""

    def __init__(self, paths: PageObjects, sizes: NDArray[Any]) -> None:
        self._paths, self._to_page = paths, paths.own_to_page()
        self.path, place = expand_groups(sizes)
        segments = pdfium_ffi.pointers(pdfium_ffi.path_segment(paths.pointers[self.path], place))
        self.points = transform_points(
            pdfium_ffi.segment_point(segments), self._to_page.take(self.path, 1)
        )
        kinds = pdfium_ffi.segment_type(segments)
        self.is_step = (kinds != pdfium.FPDF_SEGMENT_MOVETO) & (place > 0)
        self.is_line = self.is_step & (kinds != pdfium.FPDF_SEGMENT_BEZIERTO)
        self._starts = np.flatnonzero(~self.is_step)
        self._boxes = bounding_boxes(self.points, self._starts)
        before = np.arange(-1, len(place) - 1)
        before[self._starts] = np.append(self._starts[1:], len(place))[: len(self._starts)] - 1
        self.before = self.points.take(before, 1)  # an outline's last point is before its first

    def _sums(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, self._starts, dtype=float)

    def filled(self, is_filled: Flags) -> Painted:
        boxes, paths = self._boxes, self.path[self._starts]
        (x, y), (last_x, last_y) = self.points, self.before
        area = abs(self._sums(last_x * y - x * last_y)) / 2
        is_full = area > 0.95 * (boxes[2:] - boxes[:2]).prod(0)  # its corners may be round
        is_rectangle = is_full | (thickness(boxes) <= THICKEST_RULE)
        plain, drawn = is_filled[paths] & is_rectangle, is_filled[paths] & ~is_rectangle
        return Painted(boxes[:, plain], paths[plain], boxes[:, drawn])

    def stroked(self, is_stroked: Flags) -> Painted:
        steps = boxes_between(self.before, self.points)
        across, down = steps[2:] - steps[:2]
        is_level = self.is_line & (down <= _STRAIGHT) & (across > down)
        is_square = is_level | (self.is_line & (across <= _STRAIGHT))
        is_bent = self.is_step & ~is_square
        is_drawing = is_stroked[self.path[self._starts]] & (
            4 * self._sums(is_bent) > np.diff(self._starts, append=len(is_bent))
        )
        is_drawing &= ~self._is_panel(self._sums((across + down) * is_square))
        bends = bounding_boxes(np.where(is_bent, steps, _NOWHERE), self._starts)
        widths = pdfium_ffi.stroke_width(self._paths.pointers)[0] * np.hypot(*self._to_page[:2])
        lines = steps + widths[self.path] * np.where(is_level, _UP_AND_DOWN, _SIDEWAYS)
        is_rule = is_square & is_stroked[self.path]
        return Painted(lines[:, is_rule], self.path[is_rule], bends[:, is_drawing])

    def _is_panel(self, straight_length: NDArray[Any]) -> Flags:
        """A wide box with round corners may hold a table. A small one is a node of a diagram."""
        width, height = self._boxes[2:] - self._boxes[:2]
        return np.asarray((width > _NARROWEST_PANEL) & (straight_length > 1.5 * (width + height)))
