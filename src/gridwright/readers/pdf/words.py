"""A page's characters to words with their box, size, weight and direction."""

from collections.abc import Mapping
from itertools import compress, repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from gridwright.layout.page import ASCENT, DESCENT, Word
from gridwright.layout.wording import RIGHT_TO_LEFT
from gridwright.limits import Limits
from gridwright.readers.pdf import calls
from gridwright.readers.pdf.covers import Covers
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Floats,
    Indices,
    Matrices,
    around,
    as_tuples,
    moved_boxes,
    moved_points,
)
from gridwright.readers.pdf.objects import Objects
from gridwright.readers.pdf.spelling import in_reading_order, spelled
from gridwright.readers.pdf.styles import SLANTED, are_bold, sizes_and_turns

_IS_INKED = np.ones(0x10000, bool)
_IS_INKED[[0, 9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF]] = False
_WORD_GAP = 0.14  # of the line's height: a wider gap parts two words, even with no space in it
_LONGEST_WORD = 20  # on average; bounds the characters that are read before the words are counted
_SAMPLE = 40  # words that are asked whether their font maps them to letters


class PageText:
    """The page's characters, in runs that are words."""

    def __init__(self, text_page: Any, to_page: Matrices, limits: Limits) -> None:
        self._page, self._to_page = calls.pointer(calls.address(text_page)), to_page
        count = max(pdfium.FPDFText_CountChars(text_page), 0)
        limits.check("page_words", count / _LONGEST_WORD)
        self._codes = self._read_codes(count)
        self._inked = np.flatnonzero(_IS_INKED.take(self._codes, mode="clip"))
        boxes = calls.char_box(self._page, self._inked)
        boxes[~(abs(boxes) < 1e7)] = 0
        self._boxes = moved_boxes(boxes, to_page)
        self._starts, self._is_glued = _word_starts(self._boxes, self._inked)
        limits.check("page_words", len(self._starts))
        self._firsts = self._inked[self._starts]

    def _read_codes(self, count: int) -> NDArray[np.uint32]:
        """One code for each character index. The bulk call is quicker, but may skip some."""
        units = np.zeros(2 * count + 1, np.uint16)
        written = calls.page_text.once(self._page, 0, count, calls.pointer(units.ctypes.data))
        if written == count + 1 and not (units[:count] >> 11 == 0xD800 >> 11).any():
            return units[:count].astype(np.uint32)
        codes = calls.char_code(self._page, np.arange(count))
        return np.where(codes > 0x10FFFF, 0xFFFD, codes)

    def unreadable_share(self) -> float:
        """Of words whose font does not say what its glyphs mean."""
        sample = self._firsts[:: len(self._firsts) // _SAMPLE + 1]
        return int(calls.char_is_unmapped(self._page, sample).sum()) / max(len(sample), 1)

    def words(self, objects: Objects, covers: Covers, cells: Mapping[int, int]) -> list[Word]:
        """Those that show. `cells` has the table cell of each piece of marked content."""
        if not len(self._firsts):
            return []
        addresses = calls.char_object(self._page, self._firsts)
        is_first = np.concatenate([[True], addresses[1:] != addresses[:-1]])  # of its text object
        which = is_first.cumsum() - 1
        layers = objects.places_of(addresses[is_first])
        owners = objects.take(layers)
        sizes, turns = sizes_and_turns(self._page, self._firsts[is_first], self._to_page)
        sizes, turns, is_bold = sizes[which], turns[which], are_bold(owners.pointers)[which]
        texts, boxes = self._texts(), self._word_boxes(sizes, turns)
        is_shown = _are_within(boxes, owners.clips.take(which, 1)) & (turns != SLANTED)
        is_shown &= ~covers.hide(boxes, layers[which])
        first, again = _doubles(texts, boxes, sizes, np.flatnonzero(is_shown))
        is_bold[first], is_shown[again] = True, False
        words = as_tuples(
            Word,
            texts,
            *boxes.tolist(),
            *(field.tolist() for field in (sizes, is_bold, turns)),
            repeat(None),
            self._is_glued.tolist(),
            map(cells.get, calls.object_mark(owners.pointers)[which].tolist(), repeat(0))
            if cells
            else repeat(0),
        )
        return list(compress(words, is_shown.tolist()))

    def _texts(self) -> list[str]:
        codes, starts, lefts = self._codes[self._inked], self._starts, self._boxes[0]
        ends = np.append(starts[1:], len(codes))
        spaced = np.full(len(codes) + len(starts), ord(" "), "<u4")
        spaced[np.arange(len(codes)) + np.arange(len(starts)).repeat(ends - starts)] = codes
        texts = spaced[:-1].tobytes().decode("utf-32-le", "surrogatepass").split(" ")
        is_plain = np.logical_and.reduceat((codes > 32) & (codes < 127), starts)
        # PDFium puts most right-to-left words in reading order, but not those given glyph by glyph.
        runs_rightward = lefts[ends - 1] > lefts[starts]
        for index in np.flatnonzero(~is_plain).tolist():
            if RIGHT_TO_LEFT.match(texts[index]) and runs_rightward[index]:
                texts[index] = in_reading_order(texts[index])
            texts[index] = spelled(texts[index])
        return texts

    def _word_boxes(self, sizes: Floats, turns: Indices) -> Boxes:
        """Fonts' own heights vary widely, so that of a word comes from its baseline and size."""
        boxes = around(self._boxes, self._starts)
        x, y = moved_points(calls.char_origin(self._page, self._firsts), self._to_page)
        up, down = ASCENT * sizes, DESCENT * sizes
        np.copyto(boxes[1::2], (y - up, y + down), where=turns == 0)
        if turns.any():
            np.copyto(boxes[::2], (x - up, x + down), where=turns == 1)
            np.copyto(boxes[::2], (x - down, x + up), where=turns == 3)
        return boxes


def _word_starts(boxes: Boxes, indices: Indices) -> tuple[Indices, Flags]:
    """The characters that start words, and whether each is glued to the one before."""
    before, after = boxes[:, :-1], boxes[:, 1:]
    gap_x, gap_y = np.maximum(after[:2] - before[2:], before[:2] - after[2:])
    width, height = after[2:] - after[:2]
    moved_left, moved_top, moved_right, moved_bottom = abs(after - before)
    is_beside = (gap_x < _WORD_GAP * height) & (gap_y < 0)
    runs_across = is_beside & (moved_bottom < 0.13 * height) & (moved_top < 0.25 * height)
    runs_down = (gap_y < _WORD_GAP * width) & (np.minimum(moved_left, moved_right) < 0.002 * width)
    runs_down &= moved_top + moved_bottom > 2 * np.maximum(moved_left, moved_right)
    runs_down &= ~(is_beside & (gap_y < -0.3 * height))
    is_next = indices[1:] == indices[:-1] + 1  # with no space between
    is_start, is_glued = np.ones(len(indices), bool), np.zeros(len(indices), bool)
    is_start[1:], is_glued[1:] = ~(is_next & (runs_across | runs_down)), is_next & is_beside
    return np.flatnonzero(is_start), is_glued[is_start]


def _are_within(boxes: Boxes, clips: Boxes) -> Flags:
    middle = (boxes[1] + boxes[3]) / 2
    is_level = (clips[1] < middle) & (middle < clips[3])
    return np.asarray(is_level & (boxes[2] > clips[0]) & (boxes[0] < clips[2]))


def _doubles(
    texts: list[str], boxes: Boxes, sizes: Floats, among: Indices
) -> tuple[Indices, Indices]:
    """Words that are printed twice, slightly apart, to look bold: the first and second of each."""
    keys = np.fromiter(map(hash, texts), np.int64, len(texts))
    order = among[keys[among].argsort(kind="stable")]
    first, again = order[:-1], order[1:]
    apart = np.maximum(*abs(boxes[:2].take(again, 1) - boxes[:2].take(first, 1)))
    is_double = (keys[first] == keys[again]) & (apart < 0.12 * sizes[again])
    return first[is_double], again[is_double]
