"""A picture as a page of words and rules. Text is recognized only when it is asked for."""

from collections.abc import Iterable

import numpy as np

from gridwright.layout.page import Fill, Page, Rule, Word
from gridwright.options import Options
from gridwright.readers.scan.image.binarize import find_fills, separate_ink
from gridwright.readers.scan.image.components import find_components
from gridwright.readers.scan.image.coordinates import PageFrame, ShownBoxes
from gridwright.readers.scan.image.deskew import Deskewed, page_around
from gridwright.readers.scan.image.dirt import SMALL, are_dirt, are_unseen
from gridwright.readers.scan.image.halftone import without_halftone
from gridwright.readers.scan.image.morphology import at_centres, dilated
from gridwright.readers.scan.image.paper import border_noise, margin_noise
from gridwright.readers.scan.image.phrases import find_phrases
from gridwright.readers.scan.image.rules import extract_rules
from gridwright.readers.scan.ocr.fonts import normalize_fonts
from gridwright.readers.scan.ocr.lookalikes import find_blots, spelled_alike
from gridwright.readers.scan.ocr.placeholders import placeholders
from gridwright.readers.scan.ocr.read_phrases import FULL, QUICK, PhraseReader, illegible
from gridwright.readers.scan.ocr.stacked_letters import find_stacks, read_stack


class ScannedPage:
    """Its own boxes are in the straightened picture's pixels."""

    def __init__(self, deskewed: Deskewed, frame: PageFrame, options: Options) -> None:
        self.grey, self.size, _, text, is_photo, borders = deskewed
        self.frame, self.places = frame, ShownBoxes(frame)
        # Small or blurred print, which was enlarged, needs all of the recognizer's resolution.
        is_coarse = deskewed.mesh.unit**2 < 0.5
        zoom = FULL if is_coarse or is_photo else QUICK
        self.reader = PhraseReader(options.ocr_model, self.size, zoom, options.ocr_language)
        self.unevenness = 3 if deskewed.mesh.bends or is_photo else 1 + 0.5 * is_coarse
        strength, ground = separate_ink(self.grey, self.size)
        strength = without_halftone(strength, self.size)
        if text is not None:
            strength *= page_around(text, self.size)
        wobble, is_joined = bool(deskewed.mesh.bends), bool(options.ocr_language)
        ruling = extract_rules(strength, self.size, wobble, text, has_joined_script=is_joined)
        marks = find_components(strength, ruling.mask, self.size)
        ruling = ruling.with_dotted(*marks.dotted)
        self.drawings = marks.drawings(self.size).tolist()
        self.phrases = find_phrases(strength, marks, ruling, self.size, options.limits)
        self.boxes = np.array([phrase.box for phrase in self.phrases]).reshape(-1, 4)
        self.rules = ruling.rules(self.boxes)
        self.vertical_rules, self.folds = ruling.vertical, ruling.folds
        self.fills = [] if is_photo else find_fills(ground, self.size)
        self._is_on_border = np.zeros(len(self.boxes), bool)
        if borders is not None and len(self.boxes):
            fringe = dilated(borders, 7 * self.size, 7 * self.size)
            self._is_on_border = at_centres(fringe, self.boxes)
        self._is_unseen = are_unseen(self.boxes, text, self.size)
        self._is_dirt = are_dirt(self.phrases, self.boxes, self.rules, self._is_unseen, self.size)
        self.words: dict[int, list[Word]] = {}  # of the phrases that were read
        self._placeholders: dict[int, list[Word]] = {}

    def read(self, indexes: Iterable[int]) -> None:
        new = sorted(set(indexes) - self.words.keys())
        self.words |= {index: [] for index in new}
        new = [index for index in new if not self._is_dirt[index]]
        self._read_with(self.reader, new)
        self._read_with(self.reader._replace(is_alphabetic=True), find_blots(self.words))
        new_words = {index: self.words[index] for index in new}
        for stack in find_stacks(new_words, self.boxes, self.rules, self.size):
            if word := read_stack([self.phrases[index] for index in stack], self.reader):
                self.words |= {index: [] for index in stack} | {stack[0]: [word]}

    def _read_with(self, reader: PhraseReader, indexes: list[int]) -> None:
        readings = reader.words([self.phrases[index] for index in indexes])
        for index, words in zip(indexes, readings, strict=True):
            self.words[index] = self._legible_words(index, words)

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
        words = spelled_alike(normalize_fonts(kept, self.unevenness, self.folds))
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

    def _legible_words(self, index: int, words: list[Word]) -> list[Word]:
        """What is small, or unseen by the detector, has to read well to count."""
        phrase, is_unseen = self.phrases[index], self._is_unseen[index]
        text = "".join(word.text for word in words)
        is_clear = all((word.confidence or 0) > 0.75 for word in words)
        if phrase.height < SMALL * self.size:
            is_long = phrase.width > self.size and not is_unseen
            return words if is_clear or is_long or "*" in text else []
        if is_unseen:
            return words if text.isalnum() and (is_clear or text.isascii()) else []
        return words or [illegible(phrase, self.size)]


def _levelled(word: Word, frame: PageFrame) -> Word:
    left, top, right, bottom = frame.levelled(word[1:5])
    return word._replace(
        left=left, top=top, right=right, bottom=bottom, size=word.size * frame.unit
    )
