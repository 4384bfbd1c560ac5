"""Turn a picture into an upright, level page whose letters have a workable size."""

from typing import NamedTuple

import cv2
import numpy as np

from gridwright.readers.scan import onnx_sessions
from gridwright.readers.scan.image.binarize import (
    dark_borders,
    has_pictures,
    is_photo,
    separate_ink,
    strokes,
)
from gridwright.readers.scan.image.dewarp import dewarp
from gridwright.readers.scan.image.mesh import Mesh, turned
from gridwright.readers.scan.image.morphology import (
    Array,
    Blobs,
    at_centres,
    at_least,
    closed,
    connected_components,
    dilated,
    opened,
    resized,
    scaled,
    weighted_median,
)
from gridwright.readers.scan.ocr.recognizer import LineImage, Recognizer

_SMALLEST, _ENLARGED, _LARGEST = 13, 18, 30  # letter heights, in pixels
_SURVEY_PIXELS, _SURVEYED = 5_000_000, 9  # for a first look, and the least letter height in it
_MOST_PIXELS = 60_000_000
_MOST_SIDE = 30_000  # OpenCV warps nothing larger than 32,767


class Deskewed(NamedTuple):
    grey: Array
    size: float  # the height of a typical letter
    mesh: Mesh  # back to the picture
    text: Array | None  # where the detector sees text, in a photo or among pictures
    is_photo: bool
    borders: Array | None  # where a black border is, if there is one


class _TextRun(NamedTuple):
    """Letters that follow each other closely: a word, or several."""

    centre: tuple[float, float]
    length: float
    height: float
    angle: float


def deskew(grey: Array, recognizer: Recognizer) -> Deskewed | None:
    """None for a picture with nothing like letters in it."""
    most = min(1.0, _MOST_SIDE / max(grey.shape))
    zoom = min(most, (_SURVEY_PIXELS / grey.size) ** 0.5)
    survey = scaled(grey, zoom)
    photo = is_photo(survey)
    text = onnx_sessions.text_mask(survey) if photo or has_pictures(survey) else None
    if not (size := _letter_size(survey, text)):
        return None
    if size < _SURVEYED and zoom < most:  # a large sheet of small print
        closer = min(most / zoom, 1.5 * _SURVEYED / size, 3)
        zoom, size, survey = zoom * closer, size * closer, scaled(grey, zoom * closer)
        text = None if text is None else resized(text.view(np.uint8), *survey.shape[::-1]) > 0
    strength = separate_ink(survey, size).strength
    if text is not None:
        strength *= page_around(text, size)
    marks = connected_components(strokes(strength, size))
    if not len(marks.areas):
        return None
    angle, size = _direction(strength, marks, size, text, recognizer)
    scale = _working_scale(size / zoom, grey.shape) / zoom
    outline, margin = (_printed_part(marks, size), 1) if text is None else (_hull(text), 8)
    mesh = turned(outline, angle, scale, margin * size * scale)
    if text is not None:  # the edges of pictures need not be upright
        strength *= dilated(text, 8 * size, 4 * size)
    size *= scale
    mesh = dewarp(mesh, strength, size, photo)
    if text is not None:
        text = mesh.flatten(text.view(np.uint8) * 255, 0) > 127
    dark, borders = dark_borders(survey), None
    if 0 < dark.mean() < 0.5:
        borders = mesh.flatten(resized(dark.view(np.uint8), *survey.shape[::-1]), 0) > 0
    mesh = mesh._replace(matrix=mesh.matrix / zoom)
    return Deskewed(
        _flattened(grey, mesh, min(1.0, scale * zoom)), size, mesh, text, photo, borders
    )


def _flattened(grey: Array, mesh: Mesh, shrink: float) -> Array:
    """Warping only samples, so a large picture is first averaged down."""
    small = scaled(grey, shrink)
    factors = np.divide(small.shape, grey.shape)[::-1, None]
    paper = int(np.quantile(small[::4, ::4], 0.6))
    return mesh._replace(matrix=mesh.matrix * factors).flatten(small, paper)


def _working_scale(size: float, shape: tuple[int, ...]) -> float:
    wanted = _ENLARGED / size if size < _SMALLEST else min(1.0, _LARGEST / size)
    most: float = min(
        (_MOST_PIXELS / (shape[0] * shape[1])) ** 0.5, _MOST_SIDE / np.hypot(shape[0], shape[1])
    )
    return min(wanted, most)


def _printed_part(marks: Blobs, size: float) -> Array:
    """The corners of a scan without its blank margins, which would only take time."""
    height, width = marks.labels.shape
    boxes = marks.boxes[marks.areas >= min(size / 2, marks.areas.max())]
    room = round(4 * size)
    left, top = np.maximum(boxes[:, :2].min(axis=0) - room, 0)
    right, bottom = np.minimum(boxes[:, 2:].max(axis=0) + room, (width, height))
    return np.array([(x, y) for x in (left, right) for y in (top, bottom)])


def _hull(text: Array) -> Array:
    outlines, _ = cv2.findContours(text.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.convexHull(np.vstack(outlines)).reshape(-1, 2)


def page_around(text: Array, size: float) -> Array:
    hull = np.zeros(text.shape, np.uint8)
    cv2.fillConvexPoly(hull, _hull(text), (1,))
    return dilated(hull, 6 * size, 6 * size)


def _letter_size(grey: Array, text: Array | None) -> float:
    """A first guess that holds at any angle, and whether letters touch or not."""
    size = max(12.0, min(grey.shape) / 60)
    if text is None and np.median(grey[::4, ::4]) < 100:
        grey = 255 - grey
    ground = closed(grey, 2 * size, 2 * size)
    marks = connected_components(
        strokes(cv2.divide(ground - grey, at_least(ground, 30), scale=255), size)
    )
    short, long = np.sort([marks.widths, marks.heights], axis=0)
    is_letter = (short >= 3) & (long >= 5) & (long < 12 * short) & (marks.areas > short * long / 6)
    is_letter &= short < min(grey.shape) / 2
    if text is not None:
        is_letter &= at_centres(text, marks.boxes)
    if not is_letter.any():
        return 0.0
    sizes = np.where(long < 1.8 * short, long, short)[is_letter]
    return weighted_median(sizes, np.minimum(long[is_letter], 3 * sizes))


def _direction(
    strength: Array, marks: Blobs, size: float, text: Array | None, recognizer: Recognizer
) -> tuple[float, float]:
    """The angle at which the text reads, and the height of its letters."""
    is_letter = np.maximum(marks.widths, marks.heights) < 12 * size
    is_letter &= np.minimum(marks.widths, marks.heights) >= max(2, 0.2 * size)
    if text is not None:
        is_letter &= at_centres(dilated(text, size / 2, size / 2), marks.boxes)
    ink = marks.mask(is_letter)
    words, least = _runs(ink, size), 0.0
    # Korean, Chinese and thin letters fall into parts, which were then taken for the letters.
    covered = sum(word.length * word.height for word in words) / max(1, int(ink.sum()))
    are_stems = covered < 0.7 and abs(np.sin(_main_angle(words))) > 0.7
    if are_stems or covered < 0.3:
        larger = _runs(ink, 2 * size)
        words = larger if are_stems or len(larger) > len(words) else words
        least = 0.75 * float(np.median([word.height for word in words] or 0))
    angle = _main_angle(words)
    along = [word for word in words if abs(np.sin(word.angle - angle)) < 0.25]
    if along and _is_upside_down([_picture(w, angle, strength) for w in along[:8]], recognizer):
        angle += np.pi
    heights = marks.heights if abs(np.cos(angle)) > 0.7 else marks.widths
    is_letter &= (heights > 0.5 * size) & (heights < 2.5 * size)
    if is_letter.any():
        size = max(least, float(np.percentile(heights[is_letter], 60)))
    return _refined(angle, ink, size), size


def _runs(ink: Array, size: float) -> list[_TextRun]:
    """The longest first."""
    mask, found = opened(closed(ink, 0.45 * size, 0.45 * size), 2, 2), []
    for outline in cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (length, height), degrees = cv2.minAreaRect(outline)
        if height > length:
            length, height, degrees = height, length, degrees + 90
        if 0.5 * size < height < 3 * size and length > 1.8 * max(height, size):
            found.append(_TextRun((x, y), length, height + 1, np.radians(degrees)))
    return sorted(found, key=lambda run: -run.length / run.height)


def _main_angle(words: list[_TextRun]) -> float:
    if len(words) < 3:
        return 0.0
    angles, lengths = np.array([(word.angle, word.length) for word in words]).T
    tried = np.radians(np.arange(-45, 135, 3))
    support = (np.abs(np.sin(angles - tried[:, None])) < 0.15) @ lengths
    # Column heads are often set sideways, so the page has to be clearly so.
    rough = tried[(support * np.where(np.abs(tried) < 0.8, 1.5, 1)).argmax()]
    apart = (angles - rough + np.pi / 2) % np.pi - np.pi / 2
    near = np.abs(apart) < 0.3
    return float(rough + weighted_median(apart[near], lengths[near] ** 2))


def _picture(word: _TextRun, angle: float, strength: Array) -> Array:
    own = angle + (word.angle - angle + np.pi / 2) % np.pi - np.pi / 2
    width, height = int(min(word.length, 7 * word.height) + word.height / 2), int(1.4 * word.height)
    linear = np.array([[np.cos(own), -np.sin(own)], [np.sin(own), np.cos(own)]])
    mesh = Mesh(width, height, np.c_[linear, word.centre - linear @ (width / 2, height / 2)])
    crop = mesh.flatten(strength, 0)
    return 255 - cv2.convertScaleAbs(crop, alpha=255 / max(1, crop.max()))


def _is_upside_down(lines: list[Array], recognizer: Recognizer) -> bool:
    """The small classifier settles most pages. A page is turned only if it reads better so."""
    if onnx_sessions.upside_down_probability(lines) < 0.2:
        return False

    def legibility(pictures: list[Array]) -> float:
        readings = recognizer.read([LineImage(picture, 0.8) for picture in pictures])
        sure = [character.confidence**4 for reading in readings for character in reading]
        return sum(sure) * sum(sure) / max(1, len(sure))

    upright = legibility(lines)
    letters = sum(line.shape[1] / line.shape[0] for line in lines)
    turned_over = legibility([line[::-1, ::-1] for line in lines])
    return turned_over > max(1.1 * upright, 0.7 * letters)


def _refined(angle: float, letters: Array, size: float) -> float:
    """The angle nearby at which letters gather into the sharpest rows. Borders would mislead."""
    inked = np.flatnonzero(letters)
    if not len(inked):
        return angle
    ys, xs = np.divmod(inked[:: 1 + len(inked) // 40_000], letters.shape[1])

    def sharpness(candidate: float) -> float:
        depths = ys * np.cos(candidate) - xs * np.sin(candidate)
        profile = np.bincount((4 * (depths - depths.min())).astype(int)).astype(np.float32)
        smooth = cv2.GaussianBlur(profile[None], (0, 1), 4)[0]
        return float(np.square(np.diff(smooth, prepend=0, append=0)).sum())

    for step in (0.2, 0.02):
        angle = max(angle + np.radians(step) * np.arange(-12, 13), key=sharpness)
    square = round(angle / (np.pi / 2)) * np.pi / 2
    is_square = abs(angle - square) * max(letters.shape) < max(1.5, 0.1 * size)
    return float(square if is_square else angle)
