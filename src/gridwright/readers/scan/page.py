"""A picture as a page of words and rules. Text is recognized only when it is asked for."""

from collections.abc import Iterable

import numpy as np

from gridwright.layout.page import Fill, Page, Rule, Word
from gridwright.options import Options
from gridwright.readers.scan.image.binarize import find_fills, separate_ink
from gridwright.readers.scan.image.components import find_components
from gridwright.readers.scan.image.coordinates import PageFrame, ShownBoxes
from gridwright.readers.scan.image.deskew import Deskewed, page_around
from gridwright.readers.scan.image.morphology import at_centres, dilated
from gridwright.readers.scan.image.paper import border_noise, margin_noise
from gridwright.readers.scan.image.phrases import PhraseImage, find_phrases
from gridwright.readers.scan.image.rules import extract_rules
from gridwright.readers.scan.ocr.fonts import normalize_fonts
from gridwright.readers.scan.ocr.placeholders import placeholders
from gridwright.readers.scan.ocr.read_phrases import FULL, QUICK, PhraseReader, illegible
from gridwright.readers.scan.ocr.stacked_letters import find_stacks, read_stack

_SMALL = 0.62  # in letters


class ScannedPage:
    """Its own boxes are in the straightened picture's pixels."""

    def __init__(self, deskewed: Deskewed, frame: PageFrame, options: Options) -> None:
        self.grey, self.size, _, text, is_photo, borders = deskewed
        self.frame, self.places = frame, ShownBoxes(frame)
        # Small or blurred print, which was enlarged, needs all of the recognizer's resolution.
        is_coarse = abs(np.linalg.det(deskewed.mesh.matrix[:, :2])) < 0.5
        self.reader = PhraseReader(
            options.ocr_model,
            self.size,
            FULL if is_coarse or is_photo else QUICK,
            options.ocr_language,
        )
        self.unevenness = 3 if deskewed.mesh.bends or is_photo else 1 + 0.5 * is_coarse
        strength, ground = separate_ink(self.grey, self.size)
        if text is not None:
            strength *= page_around(text, self.size)
        ruling = extract_rules(
            strength,
            self.size,
            1 if deskewed.mesh.bends else 0,
            text,
            has_joined_script=bool(options.ocr_language),
        )
        marks = find_components(strength, ruling.mask, self.size)
        ruling = ruling.with_dotted(*marks.dotted)
        self.drawings = marks.drawings(self.size).tolist()
        self.phrases = find_phrases(strength, marks, ruling.vertical, self.size, options.limits)
        self.boxes = np.array([phrase.box for phrase in self.phrases]).reshape(-1, 4)
        self.rules, self.vertical_rules, self.folds = (
            ruling.rules(self.boxes),
            ruling.vertical,
            ruling.folds,
        )
        self._is_on_border = np.zeros(len(self.boxes), bool)
        if borders is not None and len(self.boxes):
            self._is_on_border = at_centres(
                dilated(borders, 7 * self.size, 7 * self.size), self.boxes
            )
        self.fills = [] if is_photo else find_fills(ground, self.size)
        self.detected = None if text is None else dilated(text, 3, self.size / 2)
        darkest = [phrase.picture.min() for phrase in self.phrases if phrase.width > 3 * self.size]
        self.darkness = max(1.0, 255 - float(np.median(darkest or 0)))  # of ordinary print
        self.words: dict[int, list[Word]] = {}  # of the phrases that were read
        self._placeholders: dict[int, list[Word]] = {}

    def read(self, indexes: Iterable[int]) -> None:
        new = sorted(set(indexes) - self.words.keys())
        self.words |= {index: [] for index in new}
        new = [index for index in new if not self._is_dirt(self.phrases[index])]
        readings = self.reader.words([self.phrases[index] for index in new])
        for index, words in zip(new, readings, strict=True):
            self.words[index] = self._legible_words(self.phrases[index], words)
        for stack in find_stacks(
            {index: self.words[index] for index in new}, self.boxes, self.rules, self.size
        ):
            if word := read_stack([self.phrases[index] for index in stack], self.reader):
                self.words |= {index: [] for index in stack} | {stack[0]: [word]}

    def read_openings(self, indexes: Iterable[int]) -> None:
        """Read only how these phrases begin, which tells a caption or a note."""
        for index in indexes:
            if index not in self.words:
                phrase = self.phrases[index]
                self._placeholders[index] = placeholders(phrase, index, self.size, self.reader)

    def page(self, number: int) -> Page:
        """In the frame's units. Phrases that were not read have placeholders for their words."""
        for index in set(range(len(self.phrases))) - self.words.keys() - self._placeholders.keys():
            self._placeholders[index] = placeholders(self.phrases[index], index, self.size)
        known = self._placeholders | self.words
        noise = margin_noise(known, self.rules, self.size) | border_noise(known, self._is_on_border)
        kept = [(self.phrases[index], known[index]) for index in sorted(known.keys() - noise)]
        words = normalize_fonts(kept, self.unevenness, self.folds)
        level = self.frame.levelled
        return Page(
            number,
            *self.frame.extent,
            [_levelled(word, self.frame) for word in words],
            [Rule(*level(rule)) for rule in self.rules],
            [Fill(*level(fill[:4]), fill.colour) for fill in self.fills],
            drawings=list(map(level, self.drawings)),
            shown=self.places,
        )

    def _is_undetected(self, phrase: PhraseImage) -> bool:
        """The detector passes over dirt in a photo, and also over some lone digits and dashes."""
        left, top, right, bottom = phrase.box
        return self.detected is not None and self.detected[top:bottom, left:right].mean() < 0.2

    def _is_dirt(self, phrase: PhraseImage) -> bool:
        darkness = (255 - int(phrase.picture.min())) / self.darkness
        is_small = phrase.height < _SMALL * self.size
        if self._is_undetected(phrase):
            return darkness < 0.45 or (is_small and phrase.width < 1.6 * phrase.height)
        # A smudge, or what JPEG leaves beside a rule.
        return darkness < (0.35 if is_small else 0.17) and phrase.width < 2 * self.size

    def _legible_words(self, phrase: PhraseImage, words: list[Word]) -> list[Word]:
        """What is small, or unseen by the detector, has to read well to count."""
        text, is_undetected = "".join(word.text for word in words), self._is_undetected(phrase)
        is_clear = all((word.confidence or 0) > 0.75 for word in words)
        if phrase.height < _SMALL * self.size:
            is_long = phrase.width > self.size and not is_undetected
            return words if is_clear or is_long or "*" in text else []
        if is_undetected:
            return words if text.isalnum() and (is_clear or text.isascii()) else []
        return words or [illegible(phrase, self.size)]


def _levelled(word: Word, frame: PageFrame) -> Word:
    left, top, right, bottom = frame.levelled(word[1:5])
    return word._replace(
        left=left, top=top, right=right, bottom=bottom, size=word.size * frame.unit
    )
