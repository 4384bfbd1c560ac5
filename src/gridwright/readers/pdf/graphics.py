"""A page's paths and images to rules, fills, drawings and pictures."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwright.core.grid import Box
from gridwright.core.limits import Limits
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.check_marks import CheckMark, find_check_marks
from gridwright.readers.pdf.geometry import (
    FARTHEST,
    Boxes,
    Flags,
    Indices,
    as_tuples,
    bounding_boxes,
    centres,
    concatenated,
    intersection,
    thickness,
)
from gridwright.readers.pdf.objects import IMAGE, PATH, PageObjects
from gridwright.readers.pdf.outlines import THICKEST_RULE, WHITE, Outlines

_RECTANGLE = 5  # segments
UNPAINTED = -1
_CROWDED = 20_000  # segments, on a page or in one path
_LARGEST_MARKER, _HIGHEST_SLASH = 12, 20  # points
_PAIRS_AT_ONCE = 200_000
_MOST_PAIRS = 50_000_000  # beyond this the shapes are a picture, and their colours do not matter

Colours = NDArray[np.int64]


class Picture(NamedTuple):
    box: Box
    dpi: float


class Graphics:
    """Places are those among the page's objects. Fills are in painting order."""

    def __init__(self, objects: PageObjects, limits: Limits) -> None:
        self.rule_boxes = self.fill_boxes = self.slashes = np.empty((4, 0))
        self.fill_places = self.fill_colours = self.picture_places = np.empty(0, np.intp)
        self.drawings: list[Box] = []
        self.pictures: list[Picture] = []
        self.check_marks: list[CheckMark] = []
        if len(images := np.flatnonzero(objects.kinds == IMAGE)):
            self._add_images(objects.take(images), images)
        if len(paths := np.flatnonzero(objects.kinds == PATH)):
            self._add_paths(objects.take(paths), paths, limits)

    def _add_images(self, images: PageObjects, places: Indices) -> None:
        """Some writers draw rules as stretched pixels."""
        whole = images.bounds()
        boxes = intersection(whole, images.clips)
        is_picture = thickness(boxes) > THICKEST_RULE
        pixels = pdfium_ffi.image_size(images.pointers[is_picture]).prod(0, float)
        dpi = 72 * np.sqrt(pixels / (whole[2:] - whole[:2])[:, is_picture].prod(0))
        self.pictures = as_tuples(Picture, _listed(boxes[:, is_picture]), dpi.tolist())
        self.picture_places = places[is_picture]
        self.rule_boxes = boxes[:, ~is_picture & (thickness(boxes) >= 0)]

    def _add_paths(self, paths: PageObjects, places: Indices, limits: Limits) -> None:
        sizes = pdfium_ffi.path_size(paths.pointers)
        if sizes.sum() > _CROWDED and (is_plot := _are_plotted(paths.bounds(), sizes)).any():
            plot = paths.take(np.flatnonzero(is_plot))
            self.drawings += _listed(
                bounding_boxes(intersection(plot.bounds(), plot.clips), np.arange(1))
            )
            paths, places, sizes = (
                paths.take(np.flatnonzero(~is_plot)),
                places[~is_plot],
                sizes[~is_plot],
            )
        limits.check("page_rules", sizes.sum())
        self.slashes = _as_level_lines(paths.take(np.flatnonzero(sizes == 2)).bounds())
        boxes, path, colours = self._rectangles(paths, sizes)
        is_rule, is_fill = _rules_and_fills(boxes, colours)
        self.fill_boxes, self.fill_colours = boxes[:, is_fill], colours[is_fill]
        self.fill_places = places[path[is_fill]]
        self.rule_boxes = np.concatenate([self.rule_boxes, boxes[:, is_rule]], axis=1)

    def _rectangles(self, paths: PageObjects, sizes: Indices) -> tuple[Boxes, Indices, Colours]:
        """Those that show, in painting order, with their paths and colours."""
        is_filled, is_stroked = pdfium_ffi.path_mode(paths.pointers) != 0
        fill = colours_of(pdfium_ffi.fill_colour, paths.pointers, is_filled)
        stroke = colours_of(pdfium_ffi.stroke_colour, paths.pointers, is_stroked)
        is_filled, is_stroked = fill != UNPAINTED, stroke != UNPAINTED
        is_plain = (
            is_filled & ~is_stroked & (sizes == _RECTANGLE)
        )  # the most common needs no points
        plain = np.flatnonzero(is_plain)
        parts = [(paths.take(plain).bounds(), plain, fill[plain])]
        if len(rest := np.flatnonzero((is_filled | is_stroked) & ~is_plain)):
            outlines = Outlines(paths.take(rest), sizes[rest])
            self.check_marks = find_check_marks(outlines, is_stroked[rest], fill[rest])
            for paint, colours in (outlines.filled, fill[rest]), (outlines.stroked, stroke[rest]):
                if (is_painted := colours != UNPAINTED).any():
                    boxes, path, drawn = paint(is_painted)
                    parts.append((boxes, rest[path], colours[path]))
                    self.drawings += _listed(drawn[:, (abs(drawn) < FARTHEST).all(axis=0)])
        boxes, path, colours = concatenated(parts)
        boxes, order = intersection(boxes, paths.clips[:, path]), path.argsort(kind="stable")
        order = order[thickness(boxes)[order] >= 0]
        return boxes[:, order], path[order], colours[order]


def _as_level_lines(lines: Boxes) -> Boxes:
    """Of single strokes, the short ones that slant, as one that strikes out a price does."""
    width, height = lines[2:] - lines[:2]
    lines = lines[:, (height > THICKEST_RULE) & (height < _HIGHEST_SLASH) & (width > height)]
    lines[1::2] = centres(lines)[1]
    return lines


def _listed(boxes: Boxes) -> list[Box]:
    return list(zip(*boxes.tolist(), strict=True))


def _are_plotted(boxes: Boxes, sizes: Indices) -> Flags:
    """A chart's longest lines and its markers: a small shape that recurs, and not along a rule."""
    width, height = (boxes[2:] - boxes[:2]).round(1)
    is_marker = (np.maximum(width, height) < _LARGEST_MARKER) & (
        _counts(width + 1j * height) > 1000
    )
    x, y = centres(boxes).round(3)
    return np.asarray((sizes > _CROWDED) | (is_marker & (np.maximum(_counts(x), _counts(y)) < 20)))


def _counts(values: NDArray[Any]) -> Indices:
    """How often each occurs."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[which]


def colours_of(
    getter: pdfium_ffi.PdfiumGetter, objects: pdfium_ffi.Pointers, is_painted: Flags
) -> Colours:
    """As they look on white paper."""
    colours = np.full(len(is_painted), UNPAINTED)
    if is_painted.any():
        *_, alpha = parts = getter(objects[is_painted])
        red, green, blue = 255 - (255 - parts[:3]) * alpha // 255
        colours[is_painted] = np.where(alpha, red << 16 | green << 8 | blue, UNPAINTED)
    return colours


def _rules_and_fills(boxes: Boxes, colours: Colours) -> tuple[Flags, Flags]:
    """A thin shape is a rule, unless it is part of the shading beside it or white on white."""
    is_fill = thickness(boxes) > THICKEST_RULE
    is_rule = ~is_fill & (colours != WHITE)
    fills, fill_colours = boxes[:, is_fill], colours[is_fill]
    if (fill_colours != WHITE).any():
        doubtful = np.flatnonzero(~is_fill & np.isin(colours, [*set(fill_colours.tolist()), WHITE]))
        if 0 < (pairs := len(doubtful) * len(fill_colours)) < _MOST_PAIRS:
            for part in np.array_split(doubtful, pairs // _PAIRS_AT_ONCE + 1):
                is_shaded, is_fill[part] = _contact(
                    boxes[:, part], colours[part], fills, fill_colours
                )
                is_rule[part] = (is_rule[part] | is_shaded) & ~is_fill[part]
    return is_rule, is_fill


def _contact(
    shapes: Boxes, colours: Colours, fills: Boxes, fill_colours: Colours
) -> tuple[Any, Any]:
    """Whether each shape touches shading, and whether it lies along a fill of its own colour."""
    left, top, right, bottom = shapes[:, :, None]
    across = np.minimum(right, fills[2]) - np.maximum(left, fills[0])
    down = np.minimum(bottom, fills[3]) - np.maximum(top, fills[1])
    least, is_shaded = np.minimum(across, down), fill_colours != WHITE
    is_along = np.maximum(across, down) > 0.8 * np.maximum(right - left, bottom - top)
    touches = least > -0.6
    blends = touches & is_along & (colours[:, None] == fill_colours) & (is_shaded | (least < 0.1))
    return (touches & is_shaded).any(axis=1), blends.any(axis=1)
