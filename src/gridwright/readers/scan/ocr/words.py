"""Turn a phrase's characters into words with boxes, sizes and confidence."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

import numpy as np

from gridwright.layout.page import ASCENT, DESCENT, Word
from gridwright.readers.scan.image.morphology import Array
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr.lookalikes import in_context
from gridwright.readers.scan.ocr.punctuation import as_printed
from gridwright.readers.scan.ocr.recognizer import WIDE_SCRIPT, Character

CAP_HEIGHT, _X_HEIGHT = 0.72, 0.52  # in ems
_TALL = re.compile(r"[^acegmnopqrsuvwxyz\W]|[($%/]")
_ON_BASELINE = re.compile(r"[^gjpqyQJ\W]+")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_SUPERSCRIPTS, "0123456789")
_RAISED_SIZE, _RAISED_BY = 0.65, 0.35  # in ems
_FIGURE_SPACE = 0.18  # in ems


class FontMetrics(NamedTuple):
    """How a phrase is set, in the pixels of its picture."""

    baseline: float
    em: float


def confidence(characters: Sequence[Character]) -> float:
    return min((c.confidence for c in characters if c.text != " "), default=0.0)


def word_at(text: str, left: float, right: float, metrics: FontMetrics, certainty: float) -> Word:
    baseline, em = metrics
    top, bottom = baseline - ASCENT * em, baseline + DESCENT * em
    return Word(text, float(left), top, float(right), bottom, em, confidence=certainty)


def words_of(phrase: PhraseImage, characters: Sequence[Character], size: float) -> list[Word]:
    """Divide the characters at the gaps in the ink that are spaces, and around superscripts."""
    letters = [character for character in in_context(characters) if character.text.strip()]
    if not letters:
        return []
    metrics = font_metrics(phrase.ink, "".join(c.text for c in letters), size)
    letters = as_printed(letters, phrase, *metrics)
    inked, raised = phrase.pieces, raised_runs(phrase, metrics)
    spaces = _spaces(characters, inked, metrics.em)
    breaks = [(0, 0, inked[0, 0]), *spaces, (len(letters), inked[-1, 1], 0)]
    on_page = metrics._replace(baseline=phrase.top + metrics.baseline)
    return [
        word._replace(left=word.left + phrase.left, right=word.right + phrase.left)
        for (start, _, left), (stop, right, _) in pairwise(breaks)
        for word in _parts(letters[start:stop], left, max(right, left + 1), raised, on_page)
    ]


def _parts(
    letters: list[Character], left: float, right: float, raised: Array, metrics: FontMetrics
) -> Iterator[Word]:
    """A footnote's number read as one more digit would change a value, so it is its own word."""
    baseline, em = metrics
    is_raised = [_is_raised(letter, raised, em) for letter in letters]
    edges = [
        left - _bearing(letters[0]) * em,
        *((before.x + after.x) / 2 for before, after in pairwise(letters)),
        right + _bearing(letters[-1]) * em,
    ]
    start = 0
    for is_high, run in groupby(is_raised):
        stop = start + len(list(run))
        own = FontMetrics(baseline - _RAISED_BY * em, _RAISED_SIZE * em) if is_high else metrics
        text = "".join(c.text for c in letters[start:stop]).translate(_LOWERED)
        word = word_at(text, edges[start], edges[stop], own, confidence(letters[start:stop]))
        yield word._replace(glued=start > 0)
        start = stop


def _is_raised(letter: Character, raised: Array, em: float) -> bool:
    is_plain = letter.text.isascii() and (letter.text.isalnum() or letter.text in "+-,")
    is_high = any(left - 0.1 * em < letter.x < right + 0.2 * em for left, right in raised)
    return letter.text in _SUPERSCRIPTS or (is_plain and is_high)


def raised_runs(phrase: PhraseImage, metrics: FontMetrics) -> Array:
    """The stretches of a phrase whose glyphs stand well above its baseline."""
    (baseline, em), (head, foot) = metrics, phrase.piece_rows.T
    is_high = (foot < baseline - 0.2 * em) & (head < baseline - 0.62 * em)
    tallest = (foot - head)[~is_high].max(initial=0)
    is_smaller = foot - head < 0.85 * tallest + 0.15 * em * (tallest < 0.6 * em)
    high: Array = phrase.pieces[is_high & is_smaller & (foot - head > 0.27 * em)]
    return high


def _bearing(letter: Character) -> float:
    """The white that a letter keeps beside its ink, in ems. Boxes in a PDF include it."""
    return 0.11 if letter.text == "1" else 0.05


class _Gap(NamedTuple):
    """The widest blank between two letters."""

    pair: str
    left: int
    right: int
    spare: float  # in ems, beyond the letters' bearings
    has_space: bool  # as the recognizer read it


def _spaces(characters: Sequence[Character], inked: Array, em: float) -> list[tuple[int, int, int]]:
    """For each space, the count of letters before it, and its left and right."""
    gaps = list(_gaps(characters, inked, em))
    usual = median(gap.spare for gap in gaps) if len(gaps) > 3 else np.inf
    spaces = []
    for count, (pair, left, right, spare, has_space) in enumerate(gaps, 1):
        # The recognizer runs figures together, but the digits of one are evenly spaced.
        parts_figures = pair.isdigit() and pair != "11" and spare > max(usual, 0) + _FIGURE_SPACE
        if has_space or parts_figures or right - left > _widest_gap(pair) * em:
            slack = max(0, int((0.2 - spare) * em) + 2) // 2
            spaces.append((count, left - slack, right + slack))
    return spaces


def _gaps(characters: Sequence[Character], inked: Array, em: float) -> Iterator[_Gap]:
    blanks = list(zip(inked[:-1, 1].tolist(), inked[1:, 0].tolist(), strict=True))
    middles = [(left + right) / 2 for left, right in blanks]
    places = [index for index, character in enumerate(characters) if character.text.strip()]
    for first, second in pairwise(places):
        before, after = characters[first], characters[second]
        between = blanks[bisect(middles, before.x) : bisect(middles, after.x)]
        middle = int(before.x + after.x) // 2
        left, right = max(between, key=lambda gap: gap[1] - gap[0], default=(middle, middle))
        spare = (right - left) / em - _bearing(before) - _bearing(after)
        yield _Gap(before.text + after.text, left, right, spare, second - first > 1)


def _widest_gap(pair: str) -> float:
    """That is still no space, in ems."""
    if pair[0] in ")%" and (pair[-1].isalnum() or pair[-1] == "("):
        return 0.25
    return 0.62 if "1" in pair or not pair.isalnum() or WIDE_SCRIPT.search(pair) else 0.4


def font_metrics(ink: Array, text: str, size: float) -> FontMetrics:
    top, bottom = (np.flatnonzero(ink.any(axis=1))[[0, -1]] + (0, 1)).tolist()
    if WIDE_SCRIPT.search(text):
        return FontMetrics(top + 0.87 * (bottom - top), (bottom - top) / 0.92)
    if not any(map(str.isalnum, text)):
        return FontMetrics((top + bottom + size) / 2, size / CAP_HEIGHT)
    inked = ink[:, ink.any(axis=0)]
    baseline = bottom
    if not _ON_BASELINE.fullmatch(text):
        feet = np.convolve(np.bincount(len(ink) - inked[::-1].argmax(axis=0)), (2, 3, 2), "same")
        lowest = int(top + 0.65 * (bottom - top))
        baseline = lowest + int(feet[lowest:].argmax())
    return FontMetrics(
        baseline, max(1, baseline - top) / (CAP_HEIGHT if _TALL.search(text) else _X_HEIGHT)
    )
