"""The recognizer hardly tells dashes apart, quotes, or some capitals. Their ink does."""

import re
from bisect import bisect
from collections.abc import Sequence

import cv2
import numpy as np

from gridwright.core.grid import Box
from gridwright.readers.scan.image.morphology import Array, connected_components, dilated
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr.recognizer import Character

SAME_IN_CAPITALS = frozenset("cosuvwxz")
_EN_DASH, _EM_DASH = 0.42, 0.72  # the least length of each, in ems
_EN_PITCH = 0.85  # and of an en dash among letters, in their mean width
_FULL_HEIGHT = re.compile(r"[A-Za-z\d%$() ]")
_CURLED = {"'": "’", '"': "”"}
_MISSED = 0.6  # the confidence of a mark that was not recognized, which is a doubt in a figure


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
            is_code = texts.count("-") > 1 and (before + after).strip("-").isalnum()
            is_code = (is_code and not is_sign) or "-" in (before, after)
            is_long = length * em > least and not is_code
            is_long |= letter.text != "-" and not 0 < length < 0.36
            long = "−" if is_sign and after else dash(max(length, _EN_DASH))
            letters[index] = letter._replace(text=long if is_long else "-")
        elif letter.text == "一" and all(map(str.isascii, (before, after))) and before + after:
            letters[index] = letter._replace(text="—")
        elif letter.text in _CURLED and _is_curled(phrase, letter.x, baseline, em):
            letters[index] = letter._replace(text=_CURLED[letter.text])
        elif letter.text in ".·" and before.isalpha() and after.isalpha():
            if _is_short_hyphen(phrase, letter.x, baseline, em):
                letters[index] = letter._replace(text="-")
        elif letter.text == "…" and "." in (before, after):
            letters[index] = letter._replace(text=".")
        elif letter.text in SAME_IN_CAPITALS and before.isupper() and after.isupper():
            left, top, right, _ = _piece_at(phrase, letter.x)
            is_tall = baseline - top > 0.65 * em and right - left < em  # and touches no capital
            if is_tall and before + letter.text != "Mc":
                letters[index] = letter._replace(text=letter.text.upper())
    return letters


def with_missed_marks(
    characters: list[Character], phrase: PhraseImage, baseline: float, em: float
) -> list[Character]:
    """A decimal point or a dash that the ink has and the recognizer passed over."""
    slight = {
        (left + right) / 2: ((right - left) / em, (foot - head) / em, (baseline - foot) / em)
        for left, right, head, foot in np.hstack([phrase.pieces, phrase.piece_rows]).tolist()
        if foot - head < 0.25 * em
    }
    for character in characters:  # each sign that was read takes the piece nearest to it
        nearest = min(slight, key=lambda x: abs(x - character.x), default=np.inf)
        if not _FULL_HEIGHT.match(character.text) and abs(nearest - character.x) < 0.6 * em:
            del slight[nearest]
    characters = list(characters)
    for x, (width, height, rise) in slight.items():
        place = bisect(characters, x, key=lambda character: character.x)
        around = "".join(c.text for c in characters[max(0, place - 1) : place + 1])
        if rise < 0.12 and 0.08 < width < 0.25 and around[1:] and around.isdigit():
            characters.insert(place, Character(".", x, _MISSED))
        elif 0.12 < rise < 0.4 and width > max(0.2, 1.6 * height) and not around.islower():
            characters.insert(place, Character("-", x, _MISSED))
    return characters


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


def _is_short_hyphen(phrase: PhraseImage, x: float, baseline: float, em: float) -> bool:
    """That of a line printer is little longer than a dot."""
    left, top, right, bottom = _piece_at(phrase, x)
    return bool(0.12 < (baseline - bottom) / em < 0.42 and right - left > 1.25 * (bottom - top))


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


def _piece_at(phrase: PhraseImage, x: float) -> Box:
    """The piece nearest to x."""
    lefts, rights = phrase.pieces.T
    index = np.maximum(lefts - x, x - rights).argmin()
    top, bottom = phrase.piece_rows[index]
    return lefts[index], top, rights[index], bottom
