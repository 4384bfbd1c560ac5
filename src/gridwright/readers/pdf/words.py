"""Characters to words with their box, size, weight and direction."""

import re
from collections.abc import Mapping
from ctypes import c_size_t, create_string_buffer
from itertools import repeat
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from gridwright.layout.page import ASCENT, DESCENT, Word
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.characters import SLANTED, Characters, quarter_turns
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Floats,
    Indices,
    as_tuples,
    bounding_boxes,
    flags_at,
    run_starts,
)
from gridwright.readers.pdf.glyph_text import normalize_glyphs, signs_of
from gridwright.readers.pdf.objects import PageObjects
from gridwright.readers.pdf.word_breaks import WordBreaks
from gridwright.text.scripts import RIGHT_TO_LEFT, flip_direction, with_brackets_facing_in

_CELL_GAP = 0.6  # in text sizes: what is left between two cells that touched
_BOLD = re.compile(
    r"bold|black|heavy|demi|medi(?!um)|cmb|sfbx|sfsx|ssbx|bx\d|[-.]bd?\b|T[BZ]$", re.I
)
_FORCE_BOLD = 1 << 18


class _Font(NamedTuple):
    number: int  # from its name, since a file may hold one font several times
    is_bold: bool
    signs: dict[int, str]


class PageWords:
    """As arrays with an item for each word. Those that are not `is_shown` will be left out."""

    def __init__(self, characters: Characters, breaks: WordBreaks, objects: PageObjects) -> None:
        self.starts, self.is_glued = breaks.starts, breaks.is_glued
        firsts = characters.take(self.starts)
        # The words of one text object share its style, so each object is asked once.
        samples = run_starts(firsts.owners)
        self._sample = flags_at(samples, len(self.starts)).cumsum() - 1
        self.owners, self._objects = firsts.owners, objects.pointers[firsts.owners[samples]]
        styled = firsts.take(samples)
        self.sizes, self.angles = (each[self._sample] for each in styled.sizes_and_angles())
        self.usual_size = float(np.sort(self.sizes)[len(self.sizes) // 2])
        self.turns = quarter_turns(self.angles)
        # They share its baseline too, if that is exactly level or plumb.
        is_square = (self.angles == self.angles.round()).all()
        self.origins = styled.origins()[:, self._sample] if is_square else firsts.origins()
        self.has_space = firsts.positions - characters.positions[self.starts - 1] != 1
        self.texts = _texts(characters, self.starts)
        self._apply_fonts()
        self.glyph_boxes = bounding_boxes(characters.boxes, self.starts)
        self.boxes = self._on_baselines()
        clips = objects.clips.take(self.owners, 1)
        self.is_shown = _are_within(self.boxes, clips)
        self._keep_to_cells(breaks.is_cut, clips)
        first, again = _overprints(self.texts, self.boxes, self.sizes, self.is_shown)
        self.is_bold[first], self.is_shown[again] = True, False

    def as_words(self, is_struck: Flags, inks: Indices, cells: Mapping[int, int]) -> list[Word]:
        """`is_struck` is of the characters, and `cells` has the table cell of each content id."""
        in_cell = np.zeros(len(self.starts), int)
        if cells:
            ids = pdfium_ffi.content_id(self._objects).tolist()
            in_cell = np.fromiter(map(cells.get, ids, repeat(0)), int)[self._sample]
        is_kept = self.is_shown & (self.turns != SLANTED)
        self.is_glued[1:] &= is_kept[:-1]
        kept = np.flatnonzero(is_kept)
        fields = (
            self.sizes,
            self.is_bold,
            self.turns,
            self.is_glued,
            in_cell,
            is_struck[self.starts],
            self._fonts,
            inks,
        )
        sizes, bold, turns, *rest = (field[kept].tolist() for field in fields)
        texts, boxes = map(self.texts.__getitem__, kept.tolist()), self.boxes[:, kept].tolist()
        return as_tuples(Word, texts, *boxes, sizes, bold, turns, repeat(None), *rest)

    def _apply_fonts(self) -> None:
        addresses, font = np.unique(pdfium_ffi.text_font(self._objects), return_inverse=True)
        fonts, font = list(map(_font, pdfium_ffi.pointers(addresses))), font[self._sample]
        self._fonts = np.array([each.number for each in fonts])[font]
        self.is_bold = np.array([each.is_bold for each in fonts])[font]
        for index in np.flatnonzero(np.array([bool(each.signs) for each in fonts])[font]).tolist():
            text = self.texts[index]  # a bullet may be glued to its text
            self.texts[index] = text[0].translate(fonts[font[index]].signs) + text[1:]

    def _on_baselines(self) -> Boxes:
        """Fonts' own heights vary widely, so that of a word comes from its baseline and size."""
        (x, y), boxes, turns = self.origins, self.glyph_boxes.copy(), self.turns
        up, down = ASCENT * self.sizes, DESCENT * self.sizes
        np.copyto(boxes[1::2], (y - up, y + down), where=turns == 0)
        if turns.any():
            np.copyto(boxes[::2], (x - up, x + down), where=turns == 1)
            np.copyto(boxes[::2], (x - down, x + up), where=turns == 3)
        return boxes

    def _keep_to_cells(self, is_cut: Flags, clips: Boxes) -> None:
        """A word that runs out of its clip or into the next cell stays whole, in a shorter box."""
        left, _, right, bottom = self.boxes
        gap, is_level = _CELL_GAP * self.sizes, self.turns == 0
        limit = np.where(right > clips[2] + gap / 3, clips[2] - gap / 2, np.inf)
        runs_under = (left[:-1] + gap[1:] < left[1:]) & (left[1:] + gap[1:] < right[:-1])
        runs_under &= (abs(np.diff(bottom)) < gap[1:] / 4) & self.is_shown[1:]
        limit[:-1] = np.where(
            is_cut[1:] | runs_under, np.minimum(limit[:-1], left[1:] - gap[1:]), limit[:-1]
        )
        np.copyto(right, np.maximum(limit, left + gap / 3), where=is_level & (limit < right))


def _font(font: Any) -> _Font:
    buffer = create_string_buffer(256)
    pdfium_ffi.font_name.once(font, buffer, c_size_t(len(buffer)))
    name = buffer.value.decode("latin-1").rpartition("+")[2]
    is_bold = _BOLD.search(name) or max(pdfium_ffi.font_flags.once(font), 0) & _FORCE_BOLD
    return _Font(crc32(name.encode()) >> 8, bool(is_bold), signs_of(name))


def _texts(characters: Characters, starts: Indices) -> list[str]:
    codes = characters.codes
    spaced = np.full(len(codes) + len(starts), ord(" "), "<u4")
    spaced[np.arange(len(codes)) + flags_at(starts[1:], len(codes)).cumsum()] = codes
    texts = spaced[:-1].tobytes().decode("utf-32-le", "surrogatepass").split(" ")
    if codes.max() > 0x58F and RIGHT_TO_LEFT.search("".join(texts)):
        # Beside such letters, PDFium mirrors the brackets of any text.
        texts = [it if RIGHT_TO_LEFT.search(it) else with_brackets_facing_in(it) for it in texts]
    is_ascii = np.logical_and.reduceat((codes > 32) & (codes < 127), starts)
    for index in np.flatnonzero(~is_ascii).tolist():
        if RIGHT_TO_LEFT.search(text := texts[index]):
            text = flip_direction(text.encode(errors="replace").decode())
        texts[index] = normalize_glyphs(text) or "\ufffd"
    return texts


def _are_within(boxes: Boxes, clips: Boxes) -> Flags:
    middle = (boxes[1] + boxes[3]) / 2
    is_level = (clips[1] < middle) & (middle < clips[3])
    return np.asarray(is_level & (boxes[2] > clips[0]) & (boxes[0] < clips[2]))


def _overprints(
    texts: list[str], boxes: Boxes, sizes: Floats, is_shown: Flags
) -> tuple[Indices, Indices]:
    """Words that are printed twice, slightly apart, to look bold: the first and second of each."""
    keys, among = np.fromiter(map(hash, texts), np.int64, len(texts)), np.flatnonzero(is_shown)
    along = boxes[0] + np.e * boxes[1]  # a slant at which a table's equal values do not line up
    order = among[np.lexsort((along[among], keys[among]))]
    first, again = np.minimum(order[:-1], order[1:]), np.maximum(order[:-1], order[1:])
    apart = np.maximum(*abs(boxes[:2].take(again, 1) - boxes[:2].take(first, 1)))
    is_double = (keys[first] == keys[again]) & (apart < 0.12 * sizes[again])
    return first[is_double], again[is_double]
