"""One loaded page to the words, rules and pictures that it shows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridwright.core.findings import Finding
from gridwright.layout.page import Fill, Page, Rule, Word
from gridwright.options import Options
from gridwright.readers.hidden import content_left_out
from gridwright.readers.pdf.characters import Characters, page_characters
from gridwright.readers.pdf.check_marks import CheckMark, with_check_marks
from gridwright.readers.pdf.drawn_minus import take_minus_signs
from gridwright.readers.pdf.geometry import Indices, as_tuples
from gridwright.readers.pdf.glyph_text import with_minus_signs
from gridwright.readers.pdf.graphics import Graphics
from gridwright.readers.pdf.objects import TEXT, page_objects
from gridwright.readers.pdf.right_to_left import in_visual_order
from gridwright.readers.pdf.turned_lines import join_vertical_text, stand_up_slanted_headings
from gridwright.readers.pdf.unseen import TextRuns, are_unseen, are_watermarks
from gridwright.readers.pdf.word_breaks import find_strikes, find_word_breaks
from gridwright.readers.pdf.words import PageWords

_MOST_OVERPAINTS = 5  # of the same spot


class PageContent:
    def __init__(
        self,
        page: Any,
        number: int,
        hidden: Indices,
        cells: Mapping[int, int],
        check_boxes: list[CheckMark],
        options: Options,
    ) -> None:
        """`hidden` has the places of the objects in hidden layers."""
        self.unreadable = 0.0  # the share of characters whose font does not say what they are
        self.has_text_layer = False  # which stands for the print in a picture
        self._left_out: set[str] = set()
        self._doubt = ""
        self._limits, self._cells = options.limits, cells
        self._keeps_all = options.visibility == "all"
        self._objects = objects = page_objects(page, options.limits)
        if (objects.kinds[hidden] == TEXT).any():
            self._left_out.add("is in a hidden layer")
        with objects.switched_off(hidden):
            self._drawn = drawn = Graphics(objects, options.limits)
            words = self._read(page, 0 if self._keeps_all else _MOST_OVERPAINTS)
        rules = as_tuples(Rule, *drawn.rule_boxes.tolist())
        fills = as_tuples(Fill, *drawn.fill_boxes.tolist(), drawn.fill_colours.tolist())
        width, height = page.get_size()
        plain = Page(number, width, height, words, rules, fills, drawn.drawings)
        self.page = with_check_marks(plain, drawn.check_marks, check_boxes)
        self.pictures = drawn.pictures

    def findings(self) -> list[Finding]:
        if not self._left_out:
            return []
        message = (
            f"page {self.page.number}: left out text that {' or '.join(sorted(self._left_out))}"
            f"{self._doubt}"
        )
        return [content_left_out(message, severity="doubt" if self._doubt else "note")]

    def _read(self, page: Any, overpaints: int) -> list[Word]:
        objects, drawn = self._objects, self._drawn
        with page_characters(page, objects, self._limits) as characters:
            self.unreadable = characters.unreadable_share()
            characters = in_visual_order(with_minus_signs(characters))
            if not len(characters.codes):
                return []
            runs = TextRuns(characters, objects, drawn)
            self.has_text_layer = runs.are_text_layer(drawn)
            if not overpaints:
                return self._words(characters, runs)
            gone, is_replaced = are_unseen(characters, runs, page, objects, drawn)
            if not gone.any():
                return self._words(characters, runs)
            self._left_out.add("is covered or does not show")
            owners = characters.owners
            goes_on = (np.diff(characters.positions) == 1) & (np.diff(owners) == 0)
            if is_replaced:
                self._doubt = ", under a picture that may show other text"
            elif (goes_on & np.diff(gone)).any():
                self._doubt = ", in part of a word"
            # PDFium skips a character that repeats an earlier one in its place, as part of a
            # new value often does. So the rest of the page is read again without the old text.
            with objects.switched_off(owners[gone]):
                words = self._read(page, overpaints - 1)
            if len(rest := np.flatnonzero(np.isin(owners, owners[gone]) & ~gone)):
                characters = characters.take(rest)
                words += self._words(characters, TextRuns(characters, objects, drawn))
            return words

    def _words(self, characters: Characters, runs: TextRuns) -> list[Word]:
        is_struck, is_strike = find_strikes(characters, self._drawn.rule_boxes)
        self._drawn.rule_boxes = self._drawn.rule_boxes[:, ~is_strike]
        if self._drawn.slashes.size:
            is_slashed, is_slash = find_strikes(characters, self._drawn.slashes)
            is_struck |= is_slashed & (is_slash.mean() > 0.5)  # or else they are a drawing's lines
        breaks = find_word_breaks(characters, self._drawn.rule_boxes, is_struck)
        self._limits.check("page_words", len(breaks.starts))
        words = PageWords(characters, breaks, self._objects)
        is_minus = take_minus_signs(words, self._drawn.rule_boxes)
        # Where two cells touch, their edge is as certain as a rule.
        seams = words.boxes[:, breaks.is_cut & words.is_shown][[0, 1, 0, 3]]
        self._drawn.rule_boxes = np.hstack([self._drawn.rule_boxes[:, ~is_minus], seams])
        if not self._keeps_all and (is_watermark := are_watermarks(words, runs)).any():
            self._left_out.add("is a watermark or a stamp")
            words.is_shown &= ~is_watermark
        stand_up_slanted_headings(words)
        join_vertical_text(words)
        return words.as_words(is_struck, runs.colours[runs.of(words)].clip(0), self._cells)
