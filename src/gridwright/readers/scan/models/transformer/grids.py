"""The structure model's rows, columns and spans to a grid of the page's own words."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from gridwright.core.grid import Box, Cell, Evidence
from gridwright.core.items import FoundTable
from gridwright.layout import fill_grid
from gridwright.layout.page import outline_of
from gridwright.options import Options
from gridwright.readers.scan.image.morphology import Array, centres_within
from gridwright.readers.scan.models.page_image import PageImage
from gridwright.readers.scan.models.transformer.models import (
    DETECTION,
    STRUCTURE,
    Detections,
    detect,
)

_TABLE, _COLUMN, _ROW, _HEADER, _SECTION, _SPAN = range(6)
_SURE_OF_TABLE = 0.9
_SLACK = 0.015 * np.array([-1, -1, 1, 1])  # the model's outline often cuts the outermost text
_MOST_CUT, _MOST_EMPTY = 0.03, 0.6  # shares of the words, and of the cells


def find_areas(image: PageImage, options: Options) -> list[Box]:
    tables = detect(image.picture, DETECTION, options.table_model).boxes_of(_TABLE, _SURE_OF_TABLE)
    return [tuple(box) for box in _on_page(tables + _SLACK, image.area).tolist()]


def model_grid(image: PageImage, area: Box, options: Options) -> FoundTable | None:
    """None where the model's grid is implausible."""
    words = image.words_in(area)
    if len(words) < 4:
        return None
    boxes = np.array([word[1:5] for word in words])
    extent = np.array(outline_of(word[1:5] for word in words))
    margin = float(np.median([word.size for word in words])) * np.array([-0.5, -0.5, 0.5, 0.5])
    picture, seen = image.crop(tuple((extent + margin).tolist()))
    objects = detect(picture, STRUCTURE, options.table_model)
    objects = objects._replace(boxes=_on_page(objects.boxes, seen))
    xs = _boundaries(objects.boxes_of(_COLUMN)[:, 0::2], boxes[:, 0::2])
    ys = _boundaries(objects.boxes_of(_ROW)[:, 1::2], boxes[:, 1::2])
    if min(len(xs), len(ys)) < 3:
        return None
    slots = list(_slots(objects, xs, ys))
    found = fill_grid(image.page._replace(words=words), slots, options)
    is_plausible = found.grid.texts.count("") <= _MOST_EMPTY * len(slots)
    return found if is_plausible and _share_cut(slots, boxes) <= _MOST_CUT else None


def _on_page(shares: Array, area: Box) -> Array:
    boxes: Array = np.tile(area[:2], 2) + shares * np.tile(np.subtract(area[2:], area[:2]), 2)
    return boxes


def _boundaries(bands: Array, words: Array) -> Array:
    """Between the bands that hold words, each in the clearest place near where the model has it."""
    middles = words.mean(axis=1)
    kept: list[Array] = []
    for band in bands:
        overlaps = (min(band[1], other[1]) - max(band[0], other[0]) for other in kept)
        is_new = all(overlap < 0.5 * (band[1] - band[0]) for overlap in overlaps)
        if is_new and ((band[0] < middles) & (middles < band[1])).any():
            kept.append(band)
    kept.sort(key=np.sum)
    cuts = []
    for before, after in pairwise(kept):
        reach = 0.3 * min(before[1] - before[0], after[1] - after[0])
        tried = (before[1] + after[0]) / 2 + reach * np.array(
            sorted(np.linspace(-1, 1, 21), key=abs)
        )
        crossed = ((words[:, :1] < tried) & (tried < words[:, 1:])).sum(axis=0)
        cuts.append(tried[crossed.argmin()])
    return np.array([words.min(), *sorted(cuts), words.max()])


def _slots(objects: Detections, xs: Array, ys: Array) -> Iterator[Cell]:
    positions = np.array(list(product(range(len(ys) - 1), range(len(xs) - 1))))
    rows, cols = positions.T
    boxes = np.c_[xs[cols], ys[rows], xs[cols + 1], ys[rows + 1]]
    header_end = max(objects.boxes_of(_HEADER)[:1, 3], default=-np.inf)
    spans = [centres_within(boxes, span) for span in objects.boxes_of(_SPAN)]
    is_free = np.ones(len(positions), bool)
    for covered in (*map(np.flatnonzero, spans), *np.arange(len(positions))[:, None]):
        if len(covered) and is_free[covered].all():
            is_free[covered] = False
            first, last = covered[[0, -1]]
            box = (*boxes[first, :2].tolist(), *boxes[last, 2:].tolist())
            seen = Evidence(header=bool(boxes[first, 1::2].mean() < header_end), box=box)
            extent = positions[last] - positions[first] + 1
            yield Cell(*positions[first].tolist(), *extent.tolist(), "", seen)  # type: ignore[call-arg]


def _share_cut(slots: list[Cell], words: Array) -> float:
    """The share of the words that no one cell holds most of."""
    cells = np.array([slot.box for slot in slots])[:, None]
    shared = np.minimum(cells[..., 2:], words[:, 2:]) - np.maximum(cells[..., :2], words[:, :2])
    held = (np.maximum(shared, 0) / (words[:, 2:] - words[:, :2] + 1e-6)).prod(axis=2).max(axis=0)
    return float((held < 0.65).mean())
