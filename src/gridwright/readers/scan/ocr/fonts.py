"""Make measured words look typeset: a few font sizes, shared baselines, bold, reading order."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gridwright.layout.page import ASCENT, Word
from gridwright.readers.scan.image.morphology import Array, weighted_median
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr.punctuation import SAME_IN_CAPITALS, dash

_SAME_SIZE = 0.17  # as a log ratio
_SAME_BASELINE = 0.3  # in ems
_SPACE = 0.33  # in ems: the most that a font has
_BOLDER = 0.115  # strokes, than those of the page's regular type


def normalize_fonts(
    phrases: Sequence[tuple[PhraseImage, list[Word]]], unevenness: float, folds: Array
) -> list[Word]:
    """`unevenness` is 1 for a scan, and more where letters are measured less well."""
    read = [(phrase, words) for phrase, words in phrases if words]
    if not read:
        return []
    mains = [max(words, key=lambda word: word.size) for _, words in read]
    lengths = np.array([sum(len(word.text) for word in words) for _, words in read])
    sizes = _font_sizes(np.array([word.size for word in mains]), lengths, unevenness)
    usual = weighted_median(sizes, lengths)
    for index, (phrase, words) in enumerate(read):
        if len(words) == 1 and (text := _told_by_size(words[0], usual)):
            read[index], sizes[index] = (phrase, [words[0]._replace(text=text)]), usual
    baselines = _shared(np.array(list(map(_baseline, mains))), sizes, lengths)
    weights = np.array([phrase.stroke_width for phrase, _ in read]) / sizes**0.25
    # Some digits are heavier than others, which shows in a short text.
    bolder = _BOLDER * np.maximum(unevenness, 1 + 2 / lengths)
    is_bold = weights > (1 + bolder) * np.quantile(weights, 0.4)
    settings = list(zip(baselines.tolist(), sizes.tolist(), is_bold.tolist(), strict=True))
    lefts = np.array([word.left for word in mains])
    slack = _spare_space([words for _, words in read]) / 2
    return [
        _reset(_widened(word, slack), mains[index], *settings[index])
        for index in np.lexsort((lefts, baselines, np.searchsorted(folds, lefts)))
        for word in read[index][1]
    ]


def _spare_space(phrases: list[list[Word]]) -> float:
    """How much wider than in print the usual space is, as in handwriting or typewriting."""
    spaces = [
        after.left - before.right - _SPACE * before.size
        for words in phrases
        for before, after in pairwise(words)
        if _is_lettered(before) and _is_lettered(after)
    ]
    spare = float(np.median(spaces)) if len(spaces) >= 8 else 0.0
    return max(0.0, spare)


def _is_lettered(word: Word) -> bool:
    return len(word.text) > 1 and word.text[:2].isalpha()


def _widened(word: Word, slack: float) -> Word:
    if word.turns or not _is_lettered(word):
        return word
    return word._replace(left=word.left - slack, right=word.right + slack)


def _baseline(word: Word) -> float:
    return word.top + ASCENT * word.size


def _told_by_size(word: Word, usual: float) -> str:
    """Only their size tells dashes apart, and the case of some letters. Empty for other text."""
    text, ratio = word.text, word.size / usual
    if text in ("-", "–", "—") and ratio < 1:
        return dash((word.right - word.left) / usual)
    if len(text) > 4 or not SAME_IN_CAPITALS.issuperset(text.lower()):
        return ""
    if text == "S" and 1.13 < ratio < 1.35:
        return "$"
    if text.isupper():
        return text.lower() if 0.5 < ratio < 0.8 else ""
    return text.upper() if text[0].islower() and (1.2 < ratio < 1.6 or not text.islower()) else ""


def _reset(word: Word, main: Word, baseline: float, size: float, bold: bool) -> Word:
    """The word, once the main word of its phrase has this baseline and size."""
    if word.turns:
        return word
    if word.size != main.size:
        baseline, size = baseline + _baseline(word) - _baseline(main), size * word.size / main.size
    top = baseline - ASCENT * size
    return word._replace(top=top, bottom=top + size, size=size, bold=bold)


def _font_sizes(measured: Array, lengths: Array, unevenness: float) -> Array:
    """Each size moves to the commonest near it. The shorter the text, the less sure its measure."""
    logs, sizes = np.log(measured), np.zeros(len(measured))
    slack = _SAME_SIZE * np.maximum(np.where(lengths < 4, 2.3, 1), unevenness)
    weights = np.minimum(lengths, 8)
    while (open_ := sizes == 0).any():
        common = weighted_median(logs[open_], weights[open_])
        sizes[open_ & (np.abs(logs - common) <= slack)] = np.exp(common)
    return sizes


def _shared(baselines: Array, sizes: Array, lengths: Array) -> Array:
    shared = baselines.copy()
    is_open = np.ones(len(baselines), bool)
    for index in np.argsort(-lengths, kind="stable"):
        if is_open[index]:
            line = is_open & (np.abs(baselines - baselines[index]) <= _SAME_BASELINE * sizes)
            shared[line] = np.median(baselines[line])
            is_open &= ~line
    return shared
