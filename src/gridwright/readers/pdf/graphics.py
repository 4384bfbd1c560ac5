"""A page's paths and images to rules, fills, drawings and pictures."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwright.core.grid import Box
from gridwright.core.limits import Limits
from gridwright.layout.page import Fill, Rule
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Indices,
    as_tuples,
    concatenated,
    intersection,
    thickness,
)
from gridwright.readers.pdf.objects import IMAGE, PATH, PageObjects
from gridwright.readers.pdf.outlines import THICKEST_RULE, Outlines

_RECTANGLE = 5  # segments
_WHITE, _UNPAINTED = 0xFFFFFF, -1
_PAIRS_AT_ONCE = 200_000
_MOST_PAIRS = 50_000_000  # beyond this the shapes are a picture, and their colours do not matter

Colours = NDArray[np.int64]


class Picture(NamedTuple):
    box: Box
    dpi: float


class Graphics:
    def __init__(self, objects: PageObjects, limits: Limits) -> None:
        self.rules: list[Rule] = []
        self.fills: list[Fill] = []
        self.drawings: list[Box] = []
        self.pictures: list[Picture] = []
        self.fill_boxes = np.empty((4, 0))
        self.fill_places = np.empty(0, np.intp)  # of their paths among the objects
        if len(images := np.flatnonzero(objects.kinds == IMAGE)):
            self._add_images(objects.take(images))
        if len(paths := np.flatnonzero(objects.kinds == PATH)):
            self._add_paths(objects.take(paths), paths, limits)

    def _add_images(self, images: PageObjects) -> None:
        """Some writers draw rules as stretched pixels."""
        whole = images.bounds()
        boxes = intersection(whole, images.clips)
        is_picture = thickness(boxes) > THICKEST_RULE
        pixels = pdfium_ffi.image_size(images.pointers[is_picture]).prod(0, float)
        dpi = 72 * np.sqrt(pixels / (whole[2:] - whole[:2])[:, is_picture].prod(0))
        self.pictures = as_tuples(Picture, _listed(boxes[:, is_picture]), dpi.tolist())
        self.rules += as_tuples(Rule, *boxes[:, ~is_picture & (thickness(boxes) >= 0)].tolist())

    def _add_paths(self, paths: PageObjects, places: Indices, limits: Limits) -> None:
        boxes, path, colours, self.drawings = _rectangles(paths, limits)
        is_rule, is_fill = _rules_and_fills(boxes, colours)
        self.fill_boxes, self.fill_places = boxes[:, is_fill], places[path[is_fill]]
        self.fills = as_tuples(Fill, *self.fill_boxes.tolist(), colours[is_fill].tolist())
        self.rules += as_tuples(Rule, *boxes[:, is_rule].tolist())


def _listed(boxes: Boxes) -> list[Box]:
    return list(zip(*boxes.tolist(), strict=True))


def _rectangles(paths: PageObjects, limits: Limits) -> tuple[Boxes, Indices, Colours, list[Box]]:
    """Those that show, in painting order, with their paths and colours; and what else is drawn."""
    sizes = pdfium_ffi.path_size(paths.pointers)
    limits.check("page_rules", sizes.sum())
    is_filled, is_stroked = pdfium_ffi.path_mode(paths.pointers) != 0
    fill = _colours(pdfium_ffi.fill_colour, paths, is_filled)
    stroke = _colours(pdfium_ffi.stroke_colour, paths, is_stroked)
    is_filled, is_stroked = fill != _UNPAINTED, stroke != _UNPAINTED
    is_plain = is_filled & ~is_stroked & (sizes == _RECTANGLE)  # the most common needs no points
    plain = np.flatnonzero(is_plain)
    parts = [(paths.take(plain).bounds(), plain, fill[plain])]
    drawings = []
    if len(rest := np.flatnonzero((is_filled | is_stroked) & ~is_plain)):
        outlines = Outlines(paths.take(rest), sizes[rest])
        for paint, colours in (outlines.filled, fill[rest]), (outlines.stroked, stroke[rest]):
            if (is_painted := colours != _UNPAINTED).any():
                boxes, path, drawn = paint(is_painted)
                parts.append((boxes, rest[path], colours[path]))
                drawings += _listed(drawn)
    boxes, path, colours = concatenated(parts)
    boxes, order = intersection(boxes, paths.clips[:, path]), path.argsort(kind="stable")
    order = order[thickness(boxes)[order] >= 0]
    return boxes[:, order], path[order], colours[order], drawings


def _colours(getter: pdfium_ffi.PdfiumGetter, paths: PageObjects, is_painted: Flags) -> Colours:
    """As they look on white paper."""
    colours = np.full(len(is_painted), _UNPAINTED)
    if is_painted.any():
        *_, alpha = parts = getter(paths.pointers[is_painted])
        red, green, blue = 255 - (255 - parts[:3]) * alpha // 255
        colours[is_painted] = np.where(alpha, red << 16 | green << 8 | blue, _UNPAINTED)
    return colours


def _rules_and_fills(boxes: Boxes, colours: Colours) -> tuple[Flags, Flags]:
    """A thin shape is a rule, unless it is part of the shading beside it or white on white."""
    is_fill = thickness(boxes) > THICKEST_RULE
    is_rule = ~is_fill & (colours != _WHITE)
    fills, fill_colours = boxes[:, is_fill], colours[is_fill]
    if (fill_colours != _WHITE).any():
        doubtful = np.flatnonzero(
            ~is_fill & np.isin(colours, [*set(fill_colours.tolist()), _WHITE])
        )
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
    least, is_shaded = np.minimum(across, down), fill_colours != _WHITE
    is_along = np.maximum(across, down) > 0.8 * np.maximum(right - left, bottom - top)
    touches = least > -0.6
    blends = touches & is_along & (colours[:, None] == fill_colours) & (is_shaded | (least < 0.1))
    return (touches & is_shaded).any(axis=1), blends.any(axis=1)
