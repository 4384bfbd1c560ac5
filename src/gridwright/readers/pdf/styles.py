"""The size, weight and direction of text."""

import re
from ctypes import c_size_t, create_string_buffer
from typing import Any

import numpy as np

from gridwright.readers.pdf import pdfium_ffi
from gridwright.readers.pdf.characters import Characters
from gridwright.readers.pdf.geometry import Flags, Floats, Indices, transform_vectors

SLANTED = -1  # in place of a number of quarter turns

_BOLD = re.compile(
    rb"bold|black|heavy|demi|medi(?!um)|cmb|sfbx|sfsx|ssbx|bx\d|[-.]bd?\b|T[BZ]$", re.I
)
_FORCE_BOLD = 1 << 18
_SLANT = 0.1  # quarter turns: text further off than this is a watermark or a chart's label
_LARGEST = 1e5  # points


def sizes_and_turns(characters: Characters) -> tuple[Floats, Indices]:
    """Their size on the page, and the way that they run."""
    text, indices = characters.text_page, characters.indices
    a, b, c, d, *_ = matrices = pdfium_ffi.char_matrix(text, indices)
    across, down = transform_vectors(matrices[:2], characters.to_page)
    length, quarters = np.hypot(a, b), np.arctan2(-down, across) / (np.pi / 2)
    sizes = pdfium_ffi.char_font_size(text, indices) * (abs(a * d - b * c) / length)
    is_square = (abs(quarters - quarters.round()) < _SLANT) & (length > 0) & (length < 1e9)
    turns = np.where(is_square, (quarters.round() + 2 * (sizes < 0)) % 4, SLANTED)
    sizes = abs(sizes)
    is_odd = ~((sizes >= 1) & (sizes < _LARGEST))
    if is_odd.any():  # a Type 3 font may keep its scale in its glyphs
        _, top, _, bottom = pdfium_ffi.char_box(text, indices[is_odd])
        sizes[is_odd] = np.fmin(np.fmax(abs(top - bottom), 1), _LARGEST)
    return sizes, turns.astype(np.intp)


def are_bold(text_objects: pdfium_ffi.Pointers) -> Flags:
    fonts = pdfium_ffi.text_font(text_objects).tolist()
    bold = {font: _is_bold(pdfium_ffi.pointer(font)) for font in set(fonts)}
    return np.fromiter(map(bold.__getitem__, fonts), bool, len(fonts))


def _is_bold(font: Any) -> bool:
    name = create_string_buffer(256)
    pdfium_ffi.font_name.once(font, name, c_size_t(len(name)))
    is_named_bold = _BOLD.search(name.value.rpartition(b"+")[2])
    return bool(is_named_bold or max(pdfium_ffi.font_flags.once(font), 0) & _FORCE_BOLD)
