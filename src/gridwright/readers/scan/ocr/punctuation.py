"""The recognizer hardly tells dashes apart, quotes, or some capitals. Their ink does."""

from collections.abc import Sequence

import cv2
import numpy as np

from gridwright.readers.scan.image.morphology import Array, connected_components, dilated
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr.recognizer import Character

SAME_IN_CAPITALS = frozenset("cosuvwxz")
_EN_DASH, _EM_DASH = 0.42, 0.72  # the least length of each, in ems
_EN_PITCH = 0.85  # and of an en dash among letters, in their mean width


def dash(ems: float) -> str:
    return "-" if ems < _EN_DASH else "–" if ems < _EM_DASH else "—"


def as_printed(
    letters: Sequence[Character], phrase: PhraseImage, baseline: float, em: float
) -> list[Character]:
    letters, ink = list(letters), phrase.ink
    pitch = np.ptp(np.flatnonzero(ink.any(axis=0))) / len(letters)
    texts = ["", *(letter.text for letter in letters), ""]
    for index, letter in enumerate(letters):
        before, after = texts[index], texts[index + 2]
        if letter.text in "-–—−" and len(letters) > 1:
            length = _dash_length(ink, letter.x, baseline, em)
            is_sign = before in "([=<>≤≥" and (after.isdigit() or after in ".,$€£")
            least = max(pitch, 0.5 * em) if is_sign else max(_EN_PITCH * pitch, 0.39 * em)
            is_long = letter.text != "-" or length * em > least
            long = "−" if is_sign and after else dash(max(length, _EN_DASH))
            letters[index] = letter._replace(text=long if is_long else "-")
        elif letter.text == "'" and _is_curled(phrase, letter.x, baseline, em):
            letters[index] = letter._replace(text="’")
        elif letter.text == "…" and "." in (before, after):
            letters[index] = letter._replace(text=".")
        elif letter.text in SAME_IN_CAPITALS and before.isupper() and after.isupper():
            is_tall = _is_tall(ink, letter.x, baseline, em)
            letters[index] = letter._replace(text=letter.text.upper()) if is_tall else letter
    return letters


def _dash_length(ink: Array, x: float, baseline: float, em: float) -> float:
    """Of the thin, raised stroke nearest to x; or 0."""
    marks = connected_components(ink)
    is_near = np.maximum(marks.boxes[:, 0] - x, x - marks.boxes[:, 2]) < 0.25 * em
    is_raised = (marks.boxes[:, 3] < baseline - 0.08 * em) & (marks.heights < 0.26 * em)
    if (is_near & is_raised).any():
        return float(marks.widths[is_near & is_raised].max()) / em
    # It touches a neighbour, so it is the stretch that has no ink higher or lower.
    top, bottom = ink.argmax(axis=0), len(ink) - ink[::-1].argmax(axis=0)
    is_dash = ink.any(axis=0) & (top > baseline - 0.5 * em) & (bottom < baseline - 0.08 * em)
    strokes = connected_components((is_dash & (bottom - top < 0.26 * em))[None])
    distances = np.maximum(strokes.boxes[:, 0] - x, x - strokes.boxes[:, 2])
    return float(strokes.widths[distances < 0.25 * em].max(initial=0)) / em


def _is_curled(phrase: PhraseImage, x: float, baseline: float, em: float) -> bool:
    """By the lean of its grey tones, which is far steadier than that of so few pixels."""
    marks = connected_components(phrase.ink)
    left, top, right, bottom = marks.boxes.T
    is_quote = (bottom < baseline - 0.3 * em) & (bottom - top > 0.18 * em)
    for index in np.flatnonzero(is_quote & (np.abs((left + right) / 2 - x) < 0.35 * em))[:1]:
        own = marks.labels == index + 1
        tones = (255.0 - phrase.picture) * (dilated(own, 3, 3) > dilated(phrase.ink > own, 3, 3))
        moments = cv2.moments(np.maximum(tones - 0.15 * tones.max(), 0))
        return bool(abs(moments["mu11"]) > 0.035 * moments["mu02"])
    return False


def _is_tall(ink: Array, x: float, baseline: float, em: float) -> bool:
    rows = ink[:, max(0, int(x - 0.1 * em)) : int(x + 0.1 * em) + 1].any(axis=1)
    return bool(rows.any() and baseline - rows.argmax() > 0.65 * em)
