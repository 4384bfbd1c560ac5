"""Points, boxes and PDF's affine transformations, as arrays with a column for each item."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridwright.layout.arrays import expand_groups

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Points = Floats  # the rows are x and y
Boxes = Floats  # left, top, right and bottom
Matrices = Floats  # a, b, c, d, e and f; one column serves for all items

_MOST_PAIRS = 3_000_000

_Tuple = TypeVar("_Tuple", bound=tuple[Any, ...])

FARTHEST = 1e9  # points; only a damaged file has a page or a shape beyond


def display_matrix(page: Any) -> Matrices:
    """From PDF's space to points from the top left of the page as a viewer shows it."""
    left, bottom, right, top = page.get_bbox()
    matrix = {
        0: (1, 0, 0, -1, -left, top),
        90: (0, 1, 1, 0, -bottom, -left),
        180: (-1, 0, 0, 1, right, -bottom),
        270: (0, -1, -1, 0, top, right),
    }[page.get_rotation()]
    return np.array(matrix, float)[:, None]


def transform_vectors(vectors: Points, by: Matrices) -> Points:
    return by[:2] * vectors[:1] + by[2:4] * vectors[1:]


def transform_points(points: Points, by: Matrices) -> Points:
    return transform_vectors(points, by) + by[4:]


def transform_boxes(boxes: Boxes, by: Matrices) -> Boxes:
    """Exact for quarter turns."""
    return boxes_between(transform_points(boxes[:2], by), transform_points(boxes[2:], by))


def compose(inner: Matrices, outer: Matrices) -> Matrices:
    linear = transform_vectors(inner[:2], outer), transform_vectors(inner[2:4], outer)
    return np.concatenate([*linear, transform_points(inner[4:], outer)])


def boxes_between(one: Points, other: Points) -> Boxes:
    return np.concatenate([np.minimum(one, other), np.maximum(one, other)])


def bounding_boxes(items: Points | Boxes, starts: Indices) -> Boxes:
    """A box around each run of items."""
    near, far = (
        np.minimum.reduceat(items[:2], starts, 1),
        np.maximum.reduceat(items[-2:], starts, 1),
    )
    return np.concatenate([near, far])


def intersection(a: Boxes, b: Boxes) -> Boxes:
    """The overlap, which is inside out where there is none."""
    return np.concatenate([np.maximum(a[:2], b[:2]), np.minimum(a[2:], b[2:])])


def thickness(boxes: Boxes) -> Floats:
    """The shorter side, which is negative for a box that is inside out."""
    return np.asarray(np.minimum(*(boxes[2:] - boxes[:2])))


def concatenated(parts: Iterable[Iterable[Any]]) -> list[NDArray[Any]]:
    """Each part has the same fields. Their items are put one after the other."""
    return [np.concatenate(field, -1) for field in zip(*parts, strict=True)]


def as_tuples(kind: type[_Tuple], *fields: Iterable[Any]) -> list[_Tuple]:
    """Named tuples from their fields, at a third of the cost of calling the class."""
    return list(map(tuple.__new__, repeat(kind), zip(*fields, strict=False)))


def centres(boxes: Boxes) -> Points:
    return (boxes[:2] + boxes[2:]) / 2


def run_starts(values: NDArray[Any]) -> Indices:
    """Where each run of equal values begins."""
    is_start = np.ones(len(values), bool)
    is_start[1:] = values[1:] != values[:-1]
    return np.flatnonzero(is_start)


def pairs_within(lows: Floats, highs: Floats, values: Floats) -> tuple[Indices, Indices]:
    """Each range, with each of the values in it. None if they are so many that it is a picture."""
    if not (len(lows) and len(values)):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    order = values.argsort(kind="stable")
    firsts, stops = values[order].searchsorted([lows, highs])
    counts = np.maximum(stops - firsts, 0)
    ranges, place = expand_groups(counts * (counts.sum() < _MOST_PAIRS))
    return ranges, order[firsts[ranges] + place]


def boxes_holding(boxes: Boxes, points: Points) -> tuple[Indices, Indices]:
    """Each box, with each of the points in it."""
    box, point = pairs_within(boxes[1], boxes[3], points[1])
    is_inside = (boxes[0][box] < points[0][point]) & (points[0][point] < boxes[2][box])
    return box[is_inside], point[is_inside]


def flags_at(chosen: Indices, count: int) -> Flags:
    flags = np.zeros(count, bool)
    flags[chosen] = True
    return flags
