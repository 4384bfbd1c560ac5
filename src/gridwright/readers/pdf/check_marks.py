"""Check boxes, radio buttons, and ticks and crosses drawn as shapes, to the words ☐, ☒, ✓ and ✗."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridwright.core.grid import Box
from gridwright.layout.page import Page, Word, holds_centre
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Floats,
    Indices,
    Points,
    as_tuples,
    bounding_boxes,
    boxes_holding,
    centres,
    flags_at,
    intersection,
    run_starts,
    thickness,
)
from gridwright.readers.pdf.outlines import WHITE, Outlines

_SMALLEST, _LARGEST = 3.5, 22  # points
_MOST_MARKS = 1500  # on a page; more are a chart's
_STRAY = 0.23  # from the strokes of a sign, as a share of its box
# Each stroke's start and end, in a box from 0 to 1.
_TICK = np.array([[0, 0.5, 0.36, 1], [0.36, 1, 1, 0]])
_CROSS = np.array([[0, 0, 1, 1], [0, 1, 1, 0]])
_FRAMES = "☐", "○"
_TYPED_TICKS = frozenset("xX✓✔✗✘×")

_Shape = TypeVar("_Shape", bound=Sequence[float])


class CheckMark(NamedTuple):
    text: str
    box: Box
    fill: int = WHITE


def find_check_marks(outlines: Outlines, is_stroked: Flags, fills: Indices) -> list[CheckMark]:
    """The small paths that have the shape of one. A cross may be two paths."""
    starts = run_starts(outlines.path)
    if not len(starts):
        return []
    boxes = bounding_boxes(outlines.points, starts)
    short, long = np.sort(boxes[2:] - boxes[:2], axis=0)
    is_small = (long > _SMALLEST) & (long < _LARGEST) & (long < 1.8 * short)
    if not 0 < is_small.sum() < 10 * _MOST_MARKS:
        return []
    lengths = np.diff(starts, append=len(outlines.path))
    own = is_small.repeat(lengths)
    boxes, lengths = boxes[:, is_small], lengths[is_small]
    corner, extent = (part.repeat(lengths, 1) for part in (boxes[:2], boxes[2:] - boxes[:2]))
    ends = (outlines.points[:, own] - corner) / extent
    befores = np.where(outlines.is_step[own], (outlines.before[:, own] - corner) / extent, ends)
    texts = _shapes(befores, ends, outlines.is_line[own], lengths)
    paths = outlines.path[starts][is_small]
    is_frame = is_stroked[paths] & (long < 1.15 * short)[is_small]
    texts[np.isin(texts, _FRAMES) & ~is_frame] = ""
    is_pair = (texts[:-1] == "/") & (texts[1:] == "/") & (abs(np.diff(boxes)).max(axis=0) < 1)
    texts[:-1][is_pair] = "✗"
    found = np.flatnonzero((texts != "") & (texts != "/"))
    places, colours = map(tuple, boxes[:, found].T.tolist()), fills[paths[found]] & WHITE
    return as_tuples(CheckMark, texts[found].tolist(), places, colours.tolist())


def _shapes(befores: Points, ends: Points, is_line: Flags, lengths: Indices) -> NDArray[np.str_]:
    """The sign of each path, "/" for a diagonal, or "". Its steps are in a box from 0 to 1."""
    starts, middles = lengths.cumsum() - lengths, (befores + ends) / 2

    def follows(strokes: Floats) -> Flags:
        strays = np.maximum(_distances(ends, strokes), _distances(middles, strokes))
        return np.asarray(np.maximum.reduceat(strays, starts) < _STRAY)

    def reaches(x: float, y: float) -> Flags:
        return np.asarray(np.minimum.reduceat(np.hypot(ends[0] - x, ends[1] - y), starts) < 0.3)

    corners = np.sum([reaches(x, y) for x in (0, 1) for y in (0, 1)], axis=0)
    is_along_edge = is_line & (abs(middles - 0.5).max(axis=0) > 0.48)
    edges = np.add.reduceat(abs(ends - befores).max(axis=0) * is_along_edge, starts)
    is_round = ~is_line & (abs(np.hypot(*(ends - 0.5)) - 0.53) < 0.06)  # control points too
    signs = {
        "✓": follows(_TICK) & reaches(0, 0.5),
        "✗": follows(_CROSS) & (corners == 4),
        "/": follows(_CROSS) & (lengths == 2),
        "☐": (corners == 4) & (edges > 2.2) & (edges < 4.1),
        "○": np.logical_and.reduceat(is_round, starts) & (lengths > 12),
    }
    return np.select(list(signs.values()), list(signs), "")


def _distances(points: Points, strokes: Floats) -> Floats:
    """To the nearest stroke."""
    start, step = strokes[:, :2, None], (strokes[:, 2:] - strokes[:, :2])[:, :, None]
    share = ((points - start) * step).sum(axis=1) / (step * step).sum(axis=1)
    offsets = points - start - share.clip(0, 1)[:, None] * step
    return np.asarray(np.hypot(offsets[:, 0], offsets[:, 1]).min(axis=0))


def with_check_marks(page: Page, drawn: list[CheckMark], fields: list[CheckMark]) -> Page:
    """Each mark becomes a word, in place of whatever draws it."""
    if not page.words or not 0 < len(drawn) + len(fields) < _MOST_MARKS:
        return page
    boxes = np.array([word[1:5] for word in page.words]).T
    drawn = [m for m in drawn if not any(holds_centre(field.box, m.box) for field in fields)]
    drawn = [_with_fill(mark, page) for mark in drawn if _stands_alone(mark, page, boxes)]
    rings, others = ([m for m in drawn if (m.text == "○") == is_ring] for is_ring in (True, False))
    marks = fields + _in_columns(_check_boxes(others, page) + _radio_buttons(rings, page))
    if not marks:
        return page
    areas = np.array([mark.box for mark in marks]).T + np.array([[-1.5], [-1.5], [1.5], [1.5]])
    is_kept = ~flags_at(boxes_holding(areas, centres(boxes))[1], len(page.words))
    placed = [(float(index), page.words[index]) for index in np.flatnonzero(is_kept).tolist()]
    placed += [_as_word(mark, page.words, boxes) for mark in marks]
    return page._replace(
        words=[word for _, word in sorted(placed, key=lambda entry: (entry[0], entry[1].left))],
        rules=_outside(areas, page.rules),
        fills=_outside(areas, page.fills),
        drawings=_outside(areas, page.drawings),
    )


def _stands_alone(mark: CheckMark, page: Page, words: Boxes) -> bool:
    """Whether it is on a line of text, and is no chart's marker or small cell."""
    left, top, right, bottom = mark.box
    size = bottom - top
    is_level = abs(centres(words)[1] - (top + bottom) / 2) < 0.7 * (words[3] - words[1])
    covered = np.flatnonzero(is_level & (words[0] < right - 1) & (words[2] > left + 1))
    if not is_level.any() or any(page.words[n].text not in _TYPED_TICKS for n in covered.tolist()):
        return False
    charts = (box for box in page.drawings if box[2] - box[0] > 3 * size)
    return mark.text == "☐" or not any(holds_centre(box, mark.box) for box in charts)


def _with_fill(mark: CheckMark, page: Page) -> CheckMark:
    """That of a box may be a rectangle of its own."""
    widest = mark.box[2] - mark.box[0] + 2
    fills = (f for f in page.fills if f.colour != WHITE and f.right - f.left < widest)
    own = (fill.colour for fill in fills if holds_centre(mark.box, fill[:4]))
    return mark._replace(fill=next(own, mark.fill)) if mark.text == "☐" else mark


def _check_boxes(marks: list[CheckMark], page: Page) -> list[CheckMark]:
    filled = [mark for mark in marks if mark.text == "☐" and mark.fill != WHITE]
    found = _ticked([mark for mark in marks if mark not in filled], page)
    plain = [mark for mark in filled if not any(holds_centre(mark.box, it.box) for it in found)]
    return found + _chosen(plain, [mark for mark in found if mark.text == "☐"])


def _radio_buttons(rings: list[CheckMark], page: Page) -> list[CheckMark]:
    """Rings that are all alike are bullets, and those with more than a dot in them are icons."""
    if not rings:
        return []
    boxes, shapes = np.array([ring.box for ring in rings]).T, np.reshape(page.drawings, (-1, 4)).T
    ring, shape = boxes_holding(boxes, centres(shapes))
    margins = (shapes[:, shape] - boxes[:, ring]) * np.array([[1], [1], [-1], [-1]])
    if (np.ptp(margins, axis=0) > 1).any():
        return []
    dotted, dots = ring[margins[0] > 0.7], ring[margins[0] < -0.7]
    states: dict[bool, list[CheckMark]] = {True: [], False: []}
    for index, mark in enumerate(rings):
        if index not in dots:
            states[index in dotted or mark.fill != WHITE].append(mark._replace(text="☐"))
    chosen = _chosen(states[True], states[False])
    return chosen + _as_large(states[False], chosen)


def _chosen(filled: list[CheckMark], empty: list[CheckMark]) -> list[CheckMark]:
    """Filled marks are a chart's colour keys, unless they have one colour and others are empty."""
    alike = _as_large(filled, empty)
    return [m._replace(text="☒") for m in alike] if len({m.fill for m in alike}) == 1 else []


def _as_large(marks: list[CheckMark], others: list[CheckMark]) -> list[CheckMark]:
    widths = {round(other.box[2] - other.box[0], 1) for other in others}
    return [m for m in marks if any(abs(m.box[2] - m.box[0] - width) < 0.5 for width in widths)]


def _ticked(marks: list[CheckMark], page: Page) -> list[CheckMark]:
    """A box with a tick or any other drawing in it is one mark. Boxes that touch are a grid."""
    squares = [mark for mark in marks if mark.text == "☐"]
    ticks = [mark for mark in marks if mark.text != "☐"]
    if not squares:
        return ticks
    boxes = np.array([square.box for square in squares]).T
    signs = [*(tick.box for tick in ticks), *(w[1:5] for w in page.words if w.text in _TYPED_TICKS)]
    shapes = np.reshape([*signs, *page.drawings], (-1, 4)).T
    square, inside = boxes_holding(boxes, centres(shapes))
    is_own = abs(shapes[:, inside] - boxes[:, square]).max(axis=0) < 1  # its round corners
    is_sign = (inside < len(signs)) | (~is_own & (thickness(shapes)[inside] < _LARGEST))
    ticked = square[is_sign]
    touches = thickness(intersection(boxes[:, :, None], boxes[:, None])) > -0.5
    alone = np.flatnonzero(touches.sum(axis=1) == 1)
    found = [CheckMark("☒" if index in ticked else "☐", squares[index].box) for index in alone]
    return found + [tick for index, tick in enumerate(ticks) if index not in inside]


def _in_columns(marks: list[CheckMark]) -> list[CheckMark]:
    """Those that stand over or under another."""
    x = np.array([mark.box[0] + mark.box[2] for mark in marks]) / 2
    counts = (abs(x[:, None] - x) < 3).sum(axis=1)
    return [mark for mark, count in zip(marks, counts, strict=True) if count > 1]


def _as_word(mark: CheckMark, words: Sequence[Word], boxes: Boxes) -> tuple[float, Word]:
    """Set like the nearest word on its line, with its place in the order of the words."""
    left, top, right, bottom = mark.box
    (x, y), middle = centres(boxes), (top + bottom) / 2
    nearest = int((abs(x - left) + 100 * np.maximum(abs(y - middle) - 3, 0)).argmin())
    size = words[nearest].size
    if abs(y[nearest] - middle) < 0.4 * size:
        middle = float(y[nearest])
    word = Word(mark.text, left, middle - size / 2, right, middle + size / 2, size)
    return nearest + (0.4 if x[nearest] < left else -0.4), word


def _outside(areas: Boxes, shapes: Sequence[_Shape]) -> list[_Shape]:
    boxes = np.reshape([shape[:4] for shape in shapes], (-1, 4)).T
    area, shape = boxes_holding(areas, boxes[:2])
    is_inside = flags_at(shape[(boxes[2:, shape] < areas[2:, area]).all(axis=0)], len(shapes))
    return [shapes[index] for index in np.flatnonzero(~is_inside).tolist()]
