"""The unseen text that a scanner lays over its picture. It may lie askew, or be poorly read."""

import re
from functools import partial

import numpy as np

from gridwright.core.grid import Box
from gridwright.layout.page import Page
from gridwright.readers.pdf.geometry import Floats

_ANGLES = np.radians(np.arange(-120, 121) / 20)
_GARBLED_SHARE = 0.02  # of the words
_GARBLED_WORD = re.compile(
    r"[~\\^{}■�]|[a-z][A-Z][a-z][A-Z]|[a-zA-Z][0-9!;<>][a-z]|[^\w\s.*_)(-]{3}"
)
_GARBLED_FIGURE = re.compile(
    r"[$(-]?[\d,.]*(?:\d[,.]?[OolIS]+[,.]?\d|[Ol][,.]?\d\d|\d[,.]\d*[Oo])[\d,.]*[)%]?"
)
_PARTED_FIGURE = re.compile(r"\d \d{1,3}\. \d\d\b")  # after another, so no item of a list


def is_garbled(page: Page) -> bool:
    """Whether a figure has a letter or a space in it, or many words are no words."""
    texts = [word.text for word in page.words]
    garbled = sum(_GARBLED_WORD.search(text) is not None for text in texts)
    is_broken = any(map(_GARBLED_FIGURE.fullmatch, texts)) or _PARTED_FIGURE.search(" ".join(texts))
    return bool(is_broken) or garbled > max(1, _GARBLED_SHARE * len(texts))


def levelled(page: Page, area: Box | None) -> Page:
    """Turned so that its lines are level, about the middle of the area or the page."""
    words = [word for word in page.words if not word.turns]
    if len(words) < 8:
        return page
    left, top, right, bottom = area or (0, 0, page.width, page.height)
    middle = complex(left + right, top + bottom) / 2
    feet = np.array([complex(word.left, word.bottom) for word in words]) - middle
    size = float(np.median([word.size for word in words]))
    scores = np.array([_sharpness((feet * np.exp(-1j * angle)).imag / size) for angle in _ANGLES])
    if scores.max() < 1.1 * scores[len(_ANGLES) // 2]:
        return page
    turn = complex(np.exp(-1j * _ANGLES[scores.argmax()]))
    moved = []
    for word in page.words:
        foot = complex(word.left, word.bottom)
        shift = (foot - middle) * turn + middle - foot
        x, y = shift.real, shift.imag
        moved.append(
            word._replace(
                left=word.left + x, top=word.top + y, right=word.right + x, bottom=word.bottom + y
            )
        )
    return page._replace(words=moved, shown=partial(_turned, middle, 1 / turn))


def _sharpness(depths: Floats) -> float:
    """Rises as baselines gather into lines. They are in text sizes."""
    counts = np.bincount((10 * (depths - depths.min())).clip(0, 10_000).astype(int))
    return float(np.square(np.convolve(counts, (1, 2, 3, 2, 1))).sum())


def _turned(middle: complex, turn: complex, box: Box) -> Box:
    corners = [(complex(x, y) - middle) * turn + middle for x in box[::2] for y in box[1::2]]
    xs, ys = [corner.real for corner in corners], [corner.imag for corner in corners]
    return min(xs), min(ys), max(xs), max(ys)
