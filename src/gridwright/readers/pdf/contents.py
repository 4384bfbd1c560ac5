"""One loaded page to the words, rules and pictures that it shows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridwright.core.findings import Finding
from gridwright.layout.page import Page, Word
from gridwright.options import Options
from gridwright.readers.hidden import content_left_out
from gridwright.readers.pdf.characters import page_characters
from gridwright.readers.pdf.geometry import Indices
from gridwright.readers.pdf.graphics import Graphics
from gridwright.readers.pdf.hidden import are_painted_over
from gridwright.readers.pdf.objects import TEXT, page_objects
from gridwright.readers.pdf.words import characters_to_words

_MOST_OVERPAINTS = 5  # of paint over the same text


class PageContent:
    def __init__(
        self, page: Any, number: int, hidden: Indices, cells: Mapping[int, int], options: Options
    ) -> None:
        """`hidden` has the places of the objects in hidden layers."""
        self.unreadable = 0.0  # the share of characters whose font does not say what they are
        self._left_out: set[str] = set()
        self._cuts_word = False
        self._limits, self._cells = options.limits, cells
        self._objects = objects = page_objects(page, options.limits)
        if (objects.kinds[hidden] == TEXT).any():
            self._left_out.add("is in a hidden layer")
        with objects.switched_off(hidden):
            self._drawn = drawn = Graphics(objects, options.limits)
            words = self._words(page, _MOST_OVERPAINTS if options.visibility == "visible" else 0)
        width, height = page.get_size()
        self.page = Page(number, width, height, words, drawn.rules, drawn.fills, drawn.drawings)
        self.pictures = drawn.pictures

    def findings(self) -> list[Finding]:
        if not self._left_out:
            return []
        message = (
            f"page {self.page.number}: left out text that {' or '.join(sorted(self._left_out))}"
            f"{', in part of a word' * self._cuts_word}"
        )
        return [content_left_out(message, severity="doubt" if self._cuts_word else "note")]

    def _words(self, page: Any, overpaints: int) -> list[Word]:
        objects, words = self._objects, []
        with page_characters(page, self._limits) as characters:
            self.unreadable = characters.unreadable_share()
            if (
                overpaints
                and (gone := are_painted_over(characters, page, objects, self._drawn)).any()
            ):
                self._left_out.add("was painted over")
                goes_on = (np.diff(characters.positions) == 1) & (np.diff(characters.boxes[0]) >= 0)
                self._cuts_word |= bool((goes_on & np.diff(gone)).any())
                # PDFium skips a character that repeats an earlier one in its place, as part of a
                # new value often does. So the rest of the page is read again without the old text.
                places = objects.places_of(characters)
                with objects.switched_off(places[gone]):
                    words = self._words(page, overpaints - 1)
                characters = characters.take(np.flatnonzero(np.isin(places, places[gone]) & ~gone))
            return words + characters_to_words(characters, objects, self._cells, self._limits)
