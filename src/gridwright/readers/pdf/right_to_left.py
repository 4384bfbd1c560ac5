"""Arabic and Hebrew. PDFium reorders some of their letters and not others, so places decide."""

import re

import numpy as np

from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.characters import Characters, code_table
from gridwright.readers.pdf.geometry import (
    Flags,
    Indices,
    centres,
    run_starts,
    thickness,
    transform_boxes,
)
from gridwright.text.scripts import RIGHT_TO_LEFT

_IS_LETTER = code_table(
    *(c for c in (*range(0x800), *range(0xFB00, 0xFF00)) if RIGHT_TO_LEFT.match(chr(c)))
)
_IS_VOWEL_MARK = code_table(*range(0x591, 0x5BE), 0x5BF, 0x5C1, 0x5C2, *range(0x64B, 0x660), 0x670)
_LIGATURES = re.compile("ل[اأإآ]|ا?لله")  # in reading order


def in_visual_order(characters: Characters) -> Characters:
    """With the characters of each line that has such letters as they stand, from the left."""
    is_letter = _IS_LETTER.take(characters.codes, mode="clip")
    if not is_letter.any():
        return characters
    # A glyph whose text is stated apart, as most Arabic ones are, has only the box of its ink.
    letters, boxes = np.flatnonzero(is_letter), characters.boxes.copy()
    bearings = boxes[0, letters] - characters.take(letters).origins()[0]
    boxes[0, letters] -= np.where(bearings < 0.3 * (boxes[3] - boxes[1]).max(), bearings.clip(0), 0)
    order, steps = np.arange(len(is_letter)), np.diff(characters.positions, prepend=0)
    for line in np.split(order.copy(), run_starts(characters.lines)[1:]):
        if is_letter[line].any():
            own_order, has_space = _sorted_line(characters.take(line))
            order[line], steps[line] = line[own_order], 1 + has_space
    return characters._replace(boxes=boxes).take(order)._replace(positions=steps.cumsum())


def _sorted_line(line: Characters) -> tuple[Indices, Flags]:
    """The order of its characters, and whether a space then comes before each."""
    angle = np.nan_to_num(line.take(np.arange(1)).sizes_and_angles()[1][0]) * np.pi / 2
    direction = np.array([np.cos(angle), -np.sin(angle)])
    along = direction @ centres(line.boxes)
    is_mark = _IS_VOWEL_MARK.take(line.codes, mode="clip")
    if is_mark.any() and not is_mark.all():  # a mark is read after its letter
        letters = along[~is_mark]
        along[is_mark] = letters[abs(along[is_mark, None] - letters).argmin(axis=1)] - 1e-3
    order = along.argsort(kind="stable")
    for glyph in np.split(order, run_starts(along[order])[1:]):
        if len(glyph) > 1 and _LIGATURES.fullmatch("".join(map(chr, line.codes[glyph]))):
            glyph[:] = glyph[::-1].copy()
    blanks = np.setdiff1d(
        np.arange(max(line.indices[0] - 1, 0), line.indices[-1] + 2), line.indices
    )
    boxes = transform_boxes(pdfium_ffi.char_box(line.text_page, blanks), line.to_page)
    spaces = np.sort(direction @ centres(boxes[:, thickness(boxes) > 0]))
    return order, np.diff(spaces.searchsorted(along[order]), prepend=-1) > 0
