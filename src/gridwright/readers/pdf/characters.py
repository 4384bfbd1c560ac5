"""A page's characters: their codes and boxes, and the size and direction of their text."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwright.core.limits import Limits
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.geometry import (
    Boxes,
    Flags,
    Floats,
    Indices,
    Matrices,
    Points,
    display_matrix,
    flags_at,
    transform_boxes,
    transform_points,
    transform_vectors,
)
from gridwright.readers.pdf.objects import PageObjects

SLANTED = -1  # in place of a number of quarter turns

_SLANT = 0.1  # quarter turns: text that is less far off counts as level or plumb
_LONGEST_WORD = 20  # on average; bounds the characters that are read before the words are counted
_FARTHEST, _LARGEST = 1e7, 1e5  # points
_SAMPLE = 40  # characters that are asked whether their font maps them to letters

Codes = NDArray[np.uint32]


def code_table(*codes: int) -> Flags:
    """For `take(codes, mode="clip")`, which tells whether each is one of these."""
    return flags_at(np.array(codes), 0x10001)


_IS_BLANK = code_table(9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF)


class Characters(NamedTuple):
    """Without the spaces and line breaks."""

    text_page: Any
    to_page: Matrices
    indices: Indices  # by which PDFium knows them
    positions: Indices  # these rise by one to the next character, or by more over a space
    lines: Indices  # these rise where PDFium takes a line to end
    codes: Codes
    boxes: Boxes  # as wide as the glyph's advance or its ink, and as high as its font
    owners: Indices  # the place of the text object that draws each

    def take(self, chosen: Indices) -> "Characters":
        fields: Iterable[Any] = self[2:]
        return Characters(self.text_page, self.to_page, *(f.take(chosen, -1) for f in fields))

    def origins(self) -> Points:
        return transform_points(pdfium_ffi.char_origin(self.text_page, self.indices), self.to_page)

    def sizes_and_angles(self) -> tuple[Floats, Floats]:
        """Their size on the page, and the way that they run in quarter turns, anticlockwise."""
        a, b, c, d, *_ = matrices = pdfium_ffi.char_matrix(self.text_page, self.indices)
        x, y = transform_vectors(matrices[:2], self.to_page)
        scales = abs(a * d - b * c) / np.hypot(a, b)
        sizes = pdfium_ffi.char_font_size(self.text_page, self.indices) * scales
        angles = np.arctan2(-y, x) / (np.pi / 2) + 2 * (sizes < 0)
        angles[~np.isfinite(scales)], sizes = np.nan, abs(sizes)
        is_odd = ~((sizes >= 1) & (sizes < _LARGEST))
        if is_odd.any():  # a Type 3 font may keep its scale in its glyphs
            _, top, _, bottom = pdfium_ffi.char_box(self.text_page, self.indices[is_odd])
            sizes[is_odd] = np.fmin(np.fmax(abs(top - bottom), 1), _LARGEST)
        return sizes, angles

    def unreadable_share(self) -> float:
        """Of those whose font does not say what its glyphs mean."""
        sample = self.indices[:: len(self.indices) // _SAMPLE + 1]
        return int(pdfium_ffi.char_is_unmapped(self.text_page, sample).sum()) / max(len(sample), 1)


def quarter_turns(angles: Floats) -> Indices:
    turns = angles.round()
    return np.where(abs(angles - turns) < _SLANT, turns % 4, SLANTED).astype(np.intp)


@contextmanager
def page_characters(page: Any, objects: PageObjects, limits: Limits) -> Iterator[Characters]:
    with closing(page.get_textpage()) as loaded:
        text_page, count = pdfium_ffi.pointer(pdfium_ffi.address(loaded.raw)), loaded.count_chars()
        limits.check("page_words", count / _LONGEST_WORD)
        codes, to_page = _codes(text_page, count), display_matrix(page)
        inked = np.flatnonzero(~_IS_BLANK.take(codes, mode="clip"))
        boxes = pdfium_ffi.char_box(text_page, inked)
        boxes[~(abs(boxes) < _FARTHEST)] = 0
        lines = ((codes == ord("\r")) | (codes == ord("\n"))).cumsum()[inked]
        owners = objects.places_of(pdfium_ffi.char_object(text_page, inked))
        boxes = transform_boxes(boxes, to_page)
        yield Characters(
            text_page, to_page, inked, inked - lines, lines, codes[inked], boxes, owners
        )


def _codes(text_page: Any, count: int) -> Codes:
    """One for each index. The bulk call is quicker, but may skip some or give two for one."""
    units = np.zeros(2 * count + 1, np.uint16)
    written = pdfium_ffi.page_text.once(text_page, 0, count, pdfium_ffi.pointer(units.ctypes.data))
    has_surrogates = ((units >= 0xD800) & (units < 0xE000)).any()
    if written == count + 1 and not has_surrogates:
        return units[:count].astype(np.uint32)
    codes = pdfium_ffi.char_code(text_page, np.arange(count))
    return np.where(codes > 0x10FFFF, 0xFFFD, codes)
