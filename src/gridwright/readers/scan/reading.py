"""Read a phrase: quickly, and again with more care where that leaves doubt."""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from gridwright.layout.page import Word
from gridwright.readers.scan.phrases import Phrase
from gridwright.readers.scan.pixels import Array, blobs_of, runs
from gridwright.readers.scan.punctuation import dash
from gridwright.readers.scan.recognition import Character, Recogniser
from gridwright.readers.scan.words import (
    CAP_HEIGHT,
    WIDE_SCRIPT,
    Type,
    confidence,
    raised_runs,
    type_of,
    word_at,
    words_of,
)

QUICK, FULL = 0.66, 1.0  # zooms
_SURE, _UNSURE = 0.85, 0.4
_FAINT = 0.3  # of a phrase's darkest ink
_IN_PIECES = re.compile('["“”%…‰ЫыЮю]')


def read_phrase(phrase: Phrase, size: float, recogniser: Recogniser, zoom: float) -> list[Word]:
    _, top, _, bottom = phrase.box
    if phrase.sideways:
        return _sideways_words(phrase, size, recogniser)
    if bottom - top <= 0.36 * size and _is_solid(phrase):
        return [_plain_mark(phrase, size)]
    characters = read_characters(phrase, size, recogniser, _evened(zoom, phrase, size))
    if [c.text for c in characters] == ["S"]:  # a blurred dollar sign is the likelier
        characters = read_characters(phrase, size, recogniser, FULL, expected="$")
    elif _merit(phrase, characters) < _SURE:
        expected = "*" if bottom - top < 0.75 * size else ""
        closer = read_characters(phrase, size, recogniser, zoom + 0.34, expected=expected)
        characters = max(closer, characters, key=lambda read: _merit(phrase, read))
        characters = _with_last_mark(phrase, characters, size, recogniser)
        if _unread_pieces(phrase, characters) > 1:  # letters that the model does not know
            characters = [c._replace(confidence=min(c.confidence, _UNSURE)) for c in characters]
    if _is_dagger(phrase, characters):
        characters = [characters[0]._replace(text=_dagger(phrase.ink))]
    words = words_of(phrase, characters, size)
    return [word._replace(text=text) for word in words if (text := word.text.strip("|"))]  # a rule


def _evened(zoom: float, phrase: Phrase, size: float) -> float:
    """Descenders make a line taller, so its letters narrower, until thin ones get lost."""
    _, top, _, bottom = phrase.box
    ascent = CAP_HEIGHT * type_of(phrase.ink, "Ag", size).em
    return max(zoom, min(0.9, QUICK * (bottom - top) / ascent))


def _is_dagger(phrase: Phrase, characters: Sequence[Character]) -> bool:
    """The recogniser takes one for a Chinese character, which would be as wide as it is tall."""
    left, top, right, bottom = phrase.box
    is_lone = len(characters) == 1 and WIDE_SCRIPT.match(characters[0].text) is not None
    rows = phrase.ink.sum(axis=1)
    is_stem = np.median(rows[rows > 0]) < 0.45 * (right - left)
    return bool(is_lone and is_stem and right - left < 0.66 * (bottom - top))


def _dagger(ink: Array) -> str:
    rows = ink.sum(axis=1)
    return "‡" if len(runs(rows > 0.7 * rows.max())) > 1 else "†"


def read_characters(
    phrase: Phrase,
    size: float,
    recogniser: Recogniser,
    zoom: float,
    margin: float = 0.2,
    expected: str = "",
) -> list[Character]:
    picture, left = _framed(phrase, size, margin)
    return [c._replace(x=c.x + left) for c in recogniser.read(picture, zoom, expected)]


def illegible(phrase: Phrase, size: float) -> Word:
    """Ink that is no character of the model's. Leaving it out would empty a cell in silence."""
    left, _, right, bottom = phrase.box
    return word_at("\ufffd", left, right, Type(bottom, size / CAP_HEIGHT), 0.0)


def _framed(phrase: Phrase, size: float, margin: float) -> tuple[Array, int]:
    """The phrase as the recogniser expects a line, and where the frame's left edge lies."""
    x, y, width, height = cv2.boundingRect(phrase.ink.view(np.uint8))
    # A minus sign may be too faint for the mask.
    tones = phrase.picture[y + height // 3 : y + height - height // 4].min(axis=0)
    if (start := int((255 - tones > _FAINT * (255 - tones.min())).argmax())) < x - 0.15 * size:
        x, width = start, x + width - start
    above = round(margin * max(height, size) + max(0, size - height) / 2)
    beside = round(0.25 * max(height, size) + max(0, size - width) / 3)
    padded = cv2.copyMakeBorder(
        phrase.picture, above, above, beside, beside, cv2.BORDER_CONSTANT, value=(255,)
    )
    return padded[y : y + height + 2 * above, x : x + width + 2 * beside], x - beside


def _merit(phrase: Phrase, characters: Sequence[Character]) -> float:
    return confidence(characters) - 0.5 * (_unread_pieces(phrase, characters) > 0)


def _unread_pieces(phrase: Phrase, characters: Sequence[Character]) -> int:
    """How many more pieces the ink falls into than these characters would."""
    text = "".join(character.text for character in characters).replace(" ", "")
    pieces = len(text) + len(_IN_PIECES.findall(text)) + 2 * len(WIDE_SCRIPT.findall(text))
    return len(phrase.pieces) - pieces


def _with_last_mark(
    phrase: Phrase, characters: list[Character], size: float, recogniser: Recogniser
) -> list[Character]:
    """The recogniser often passes over a footnote's mark, and reads it well on its own."""
    if not characters:
        return characters
    setting = type_of(phrase.ink, "".join(c.text for c in characters), size)
    for left, right in raised_runs(phrase.ink, setting)[-1:].tolist():
        if left > characters[-1].x + 0.15 * setting.em:
            mark = phrase.between(left, right)
            read = read_characters(mark, 0.6 * size, recogniser, FULL)[:1]
            characters = characters + [c._replace(x=(left + right) / 2) for c in read]
    return characters


def _is_solid(phrase: Phrase) -> bool:
    """Unlike very small print."""
    _, top, _, bottom = phrase.box
    filled = phrase.ink.sum(axis=0)
    return bool(filled[filled > 0].mean() > 0.55 * (bottom - top) or bottom - top < 6)


def _plain_mark(phrase: Phrase, size: float) -> Word:
    """A lone dash or a few dots, which the recogniser would drop or take for a character."""
    left, top, right, bottom = phrase.box
    parts, em = blobs_of(phrase.ink), size / CAP_HEIGHT
    if (parts.widths < 1.5 * parts.heights).all() and len(parts.areas) > 1:
        return word_at("." * len(parts.areas), left, right, Type(bottom, em), 1.0)
    dashes = "".join(map(dash, parts.widths[np.argsort(parts.boxes[:, 0])] / em))
    return word_at(dashes, left, right, Type((top + bottom) / 2 + 0.28 * em, em), 1.0)


def _sideways_words(phrase: Phrase, size: float, recogniser: Recogniser) -> list[Word]:
    def reading(turns: int) -> list[Character]:
        picture, ink = (np.rot90(part, -turns).copy() for part in (phrase.picture, phrase.ink))
        return read_characters(Phrase(0, 0, picture, ink), size, recogniser, 0.8)

    readings = {turns: reading(turns) for turns in (1, 3)}
    turns = max(readings, key=lambda turns: sum(c.confidence**4 for c in readings[turns]))
    text = "".join(character.text for character in readings[turns]).strip()
    sureness = confidence(readings[turns])
    return [Word(text, *phrase.box, size / CAP_HEIGHT, False, turns, sureness)] if text else []
