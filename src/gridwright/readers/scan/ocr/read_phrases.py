"""Read phrases: quickly, and again with more care where that leaves doubt."""

import re
import string
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gridwright.layout.page import Word
from gridwright.readers.scan.image.dirt import SMALL
from gridwright.readers.scan.image.morphology import Array, connected_components
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr import tesseract
from gridwright.readers.scan.ocr.punctuation import dash, with_missed_marks
from gridwright.readers.scan.ocr.recognizer import WIDE_SCRIPT, Character, LineImage, recognizer
from gridwright.readers.scan.ocr.words import (
    CAP_HEIGHT,
    FontMetrics,
    confidence,
    font_metrics,
    word_at,
    words_of,
)

QUICK, FULL = 0.66, 1.0  # zooms
_CERTAIN, _SURE, _UNSURE = 0.97, 0.85, 0.4
_FAINT = 0.3  # of a phrase's darkest ink
_LONGEST_DASH = 2.2  # in ems
_ASCII = string.ascii_letters + string.digits + "%$#&"
_IN_PIECES = re.compile('["“”%…‰ЫыЮю]')


class PhraseReader(NamedTuple):
    """For the phrases of one page."""

    model: str | None
    size: float
    zoom: float  # of the first reading
    language: str | None = None  # Tesseract's name for it
    is_alphabetic: bool = False  # known to have no Chinese or Japanese

    def words(self, phrases: Sequence[PhraseImage]) -> list[list[Word]]:
        """The words of each phrase."""
        readings = self._by_model(phrases)
        if self.language:
            asked = [
                i for i, p in enumerate(phrases) if not (p.sideways or is_sure_figure(readings[i]))
            ]
            others = tesseract.read_phrases([phrases[i] for i in asked], self.size, self.language)
            for index, other in zip(asked, others, strict=True):
                readings[index] = _likelier(readings[index], other)
        return readings

    def _by_model(self, phrases: Sequence[PhraseImage]) -> list[list[Word]]:
        plain = [
            _sideways_words(p, self) if p.sideways else _dash_or_dots(p, self.size) for p in phrases
        ]
        rest = [phrase for phrase, words in zip(phrases, plain, strict=True) if words is None]
        lines = [_padded_line(phrase, self.size, self._first_zoom(phrase)) for phrase in rest]
        readings = recognizer(self.model).read(lines, is_alphabetic=self.is_alphabetic)
        read = map(self._words, rest, readings)
        return [next(read) if words is None else words for words in plain]

    def characters(
        self, phrase: PhraseImage, zoom: float, margin: float = 0.2, expected: str = ""
    ) -> list[Character]:
        line = _padded_line(phrase, self.size, zoom, margin)
        return recognizer(self.model).read([line], expected, is_alphabetic=self.is_alphabetic)[0]

    def _first_zoom(self, phrase: PhraseImage) -> float:
        """Descenders make a line taller, so its letters narrower, until thin ones get lost."""
        ascent = CAP_HEIGHT * font_metrics(phrase.ink, "Ag", self.size).em
        return max(self.zoom, min(0.9, QUICK * phrase.height / ascent))

    def _words(self, phrase: PhraseImage, characters: list[Character]) -> list[Word]:
        if [c.text for c in characters] == ["S"]:  # a blurred dollar sign is the likelier
            characters = self.characters(phrase, FULL, expected="$")
        elif confidence(characters) < _CERTAIN and (bullet := _bullet(phrase, self.size)):
            characters = [Character(bullet, phrase.pieces.mean(), 1.0)]
        elif self._quality(phrase, characters) < _SURE:
            characters = self._read_closely(phrase, characters)
        if phrase.underlined is not None:
            characters = [c._replace(text=c.text.replace("_", " ")) for c in characters]
        words = words_of(phrase, characters, self.size)
        # A bar is what is left of a rule.
        return [word._replace(text=text) for word in words if (text := word.text.strip("|"))]

    def _read_closely(self, phrase: PhraseImage, first: list[Character]) -> list[Character]:
        expected = "*" if phrase.height < 0.75 * self.size else _ASCII * self.is_alphabetic
        closer = self.characters(phrase, self.zoom + 0.34, expected=expected)
        readings = [closer, first]
        if confidence(closer) < _SURE and any(c.text.isdigit() for c in closer):
            readings.append(self._behind_a_word(phrase))
        if characters := max(readings, key=lambda read: self._quality(phrase, read)):
            metrics = font_metrics(phrase.ink, "".join(c.text for c in characters), self.size)
            characters = with_missed_marks(characters, phrase, *metrics)
        if _unread_pieces(phrase, characters) > 1 or self._skips_letter(phrase, characters):
            return [c._replace(confidence=min(c.confidence, _UNSURE)) for c in characters]
        return characters

    def _behind_a_word(self, phrase: PhraseImage) -> list[Character]:
        """The recognizer may read £’000 upside down, as 000,3. A word shows which way is up."""
        line = _padded_line(phrase, self.size, FULL)
        height = len(line.picture)
        word = Image.new("L", (round(2.6 * height), height), 255)
        font, tone = ImageFont.load_default(0.8 * height), int(phrase.picture.min())
        ImageDraw.Draw(word).text((0.25 * height, 0.83 * height), "Taken", tone, font, "ls")
        both = LineImage(np.hstack([np.asarray(word), line.picture]), FULL, line.left - word.width)
        [characters] = recognizer(self.model).read([both], is_alphabetic=self.is_alphabetic)
        return [character for character in characters if character.x > line.left]

    def _quality(self, phrase: PhraseImage, characters: list[Character]) -> float:
        is_short = _unread_pieces(phrase, characters) > 0 or self._skips_letter(phrase, characters)
        return confidence(characters) - 0.5 * is_short

    def _skips_letter(self, phrase: PhraseImage, characters: list[Character]) -> bool:
        """The model passes over a letter that it does not know, and is sure of the others."""
        places = np.array([character.x for character in characters if character.text != " "])
        (left, right), reach = phrase.pieces.T[:, :, None], 0.2 * self.size
        is_read = ((left - reach < places) & (places < right + reach)).any(axis=1)
        heights = np.logical_or.reduceat(phrase.ink, phrase.pieces[:, 0], axis=1).sum(axis=0)
        is_letter = (heights > 0.7 * self.size) & (right - left > 0.4 * self.size)[:, 0]
        return bool((is_letter & ~is_read).any())


def is_sure_figure(words: list[Word]) -> bool:
    """The bundled model reads these better than Tesseract does, whatever the language."""
    return bool(words) and all(
        (word.confidence or 0) > _SURE
        and word.text.isascii()
        and not any(map(str.isalpha, word.text))
        for word in words
    )


def _likelier(own: list[Word], other: list[Word]) -> list[Word]:
    """Tesseract's reading, unless it is a poor one of what may be a Latin name or code."""
    least_own, least_other = (
        min((w.confidence or 0 for w in each), default=0) for each in (own, other)
    )
    is_latin = least_own > 0.95 and all(word.text.isascii() for word in own)
    return own if not other or (is_latin and least_other < 0.8) else other


def illegible(phrase: PhraseImage, size: float) -> Word:
    """Ink that is no character of the model's. Leaving it out would empty a cell in silence."""
    left, _, right, bottom = phrase.box
    return word_at("\ufffd", left, right, FontMetrics(bottom, size / CAP_HEIGHT), 0.0)


def _padded_line(phrase: PhraseImage, size: float, zoom: float, margin: float = 0.2) -> LineImage:
    """The phrase with as much white around it as the recognizer expects."""
    x, y, width, height = cv2.boundingRect(phrase.ink.view(np.uint8))
    # A minus sign may be too faint for the mask.
    tones = 255 - phrase.picture[y + height // 3 : y + height - height // 4].min(axis=0)
    if (start := int((tones > _FAINT * tones.max()).argmax())) < x - 0.15 * size:
        x, width = start, x + width - start
    above = round(margin * max(height, size) + max(0, size - height) / 2)
    beside = round(0.25 * max(height, size) + max(0, size - width) / 3)
    picture = phrase.picture if phrase.underlined is None else phrase.underlined
    padded = cv2.copyMakeBorder(
        picture, above, above, beside, beside, cv2.BORDER_CONSTANT, value=(255,)
    )
    return LineImage(
        padded[y : y + height + 2 * above, x : x + width + 2 * beside], zoom, x - beside
    )


def _unread_pieces(phrase: PhraseImage, characters: Sequence[Character]) -> int:
    """How many more pieces the ink falls into than these characters would."""
    text = "".join(character.text for character in characters).replace(" ", "")
    pieces = len(text) + len(_IN_PIECES.findall(text)) + 2 * len(WIDE_SCRIPT.findall(text))
    return len(phrase.pieces) - pieces


def _bullet(phrase: PhraseImage, size: float) -> str:
    """A solid square or disc. Read as a letter, it would make a list look like a table."""
    width, height = phrase.width, phrase.height
    filled = phrase.ink.sum() / (width * height)
    if filled < 0.76 or not (0.8 < width / height < 1.25 and SMALL < height / size < 1.2):
        return ""
    return "■" if filled > 0.9 else "●"


def _dash_or_dots(phrase: PhraseImage, size: float) -> list[Word] | None:
    """A lone dash or a few dots, which the recognizer would drop or take for a character."""
    if phrase.height > 0.36 * size or not _is_solid(phrase):
        return None
    left, top, right, bottom = phrase.box
    parts, em = connected_components(phrase.ink), size / CAP_HEIGHT
    if (parts.widths < 1.5 * parts.heights).all() and len(parts.areas) > 1:
        return [word_at("." * len(parts.areas), left, right, FontMetrics(bottom, em), 1.0)]
    if parts.widths.max() > _LONGEST_DASH * em:  # an underline, or what is left of a rule
        return []
    dashes = "".join(map(dash, parts.widths[np.argsort(parts.boxes[:, 0])] / em))
    return [word_at(dashes, left, right, FontMetrics((top + bottom) / 2 + 0.28 * em, em), 1.0)]


def _is_solid(phrase: PhraseImage) -> bool:
    """Unlike very small print."""
    filled: Array = phrase.ink.sum(axis=0)
    return bool(filled[filled > 0].mean() > 0.55 * phrase.height or phrase.height < 6)


def _sideways_words(phrase: PhraseImage, reader: PhraseReader) -> list[Word]:
    def reading(turns: int) -> list[Character]:
        picture, ink = (np.rot90(part, -turns).copy() for part in (phrase.picture, phrase.ink))
        return reader.characters(PhraseImage(0, 0, picture, ink), 0.8)

    readings = {turns: reading(turns) for turns in (1, 3)}
    turns = max(readings, key=lambda turns: sum(c.confidence**4 for c in readings[turns]))
    text = "".join(character.text for character in readings[turns]).strip()
    em, certainty = reader.size / CAP_HEIGHT, confidence(readings[turns])
    return [Word(text, *phrase.box, em, turns=turns, confidence=certainty)] if text else []
