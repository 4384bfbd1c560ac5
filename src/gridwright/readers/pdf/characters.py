"""A page's characters, with their codes and boxes."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridwright.core.limits import Limits
from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.geometry import (
    Boxes,
    Indices,
    Matrices,
    Points,
    display_matrix,
    transform_boxes,
    transform_points,
)

_IS_INKED = np.ones(0x10000, bool)
_IS_INKED[[0, 9, 10, 13, 32, 0xA0, *range(0x2000, 0x200C), 0x202F, 0x3000, 0xFEFF]] = False
_LONGEST_WORD = 20  # on average; bounds the characters that are read before the words are counted
_FARTHEST = 1e7  # points
_SAMPLE = 40  # characters that are asked whether their font maps them to letters


class Characters(NamedTuple):
    """Without the spaces and line breaks."""

    text_page: Any
    to_page: Matrices
    indices: Indices  # by which PDFium knows them
    positions: Indices  # the same, but not counting line breaks
    codes: NDArray[np.uint32]
    boxes: Boxes

    def take(self, chosen: Indices) -> "Characters":
        fields: Iterable[Any] = self[2:]
        return Characters(self.text_page, self.to_page, *(f.take(chosen, -1) for f in fields))

    def origins(self) -> Points:
        return transform_points(pdfium_ffi.char_origin(self.text_page, self.indices), self.to_page)

    def unreadable_share(self) -> float:
        """Of those whose font does not say what its glyphs mean."""
        sample = self.indices[:: len(self.indices) // _SAMPLE + 1]
        return int(pdfium_ffi.char_is_unmapped(self.text_page, sample).sum()) / max(len(sample), 1)


@contextmanager
def page_characters(page: Any, limits: Limits) -> Iterator[Characters]:
    with closing(page.get_textpage()) as loaded:
        text_page, count = pdfium_ffi.pointer(pdfium_ffi.address(loaded.raw)), loaded.count_chars()
        limits.check("page_words", count / _LONGEST_WORD)
        codes, to_page = _codes(text_page, count), display_matrix(page)
        inked = np.flatnonzero(_IS_INKED.take(codes, mode="clip"))
        boxes = pdfium_ffi.char_box(text_page, inked)
        boxes[~(abs(boxes) < _FARTHEST)] = 0
        positions = inked - ((codes == ord("\r")) | (codes == ord("\n"))).cumsum()[inked]
        yield Characters(
            text_page, to_page, inked, positions, codes[inked], transform_boxes(boxes, to_page)
        )


def _codes(text_page: Any, count: int) -> NDArray[np.uint32]:
    """One for each index. The bulk call is quicker, but may skip some or give two for one."""
    units = np.zeros(2 * count + 1, np.uint16)
    written = pdfium_ffi.page_text.once(text_page, 0, count, pdfium_ffi.pointer(units.ctypes.data))
    has_surrogates = ((units >= 0xD800) & (units < 0xE000)).any()
    if written == count + 1 and not has_surrogates:
        return units[:count].astype(np.uint32)
    codes = pdfium_ffi.char_code(text_page, np.arange(count))
    return np.where(codes > 0x10FFFF, 0xFFFD, codes)
