"""A CSV file's fields, column by column. Blank rows are only counted."""

from collections.abc import Iterable
from itertools import compress, zip_longest

import numpy as np

from gridwright.core.limits import Limits
from gridwright.core.packed import SEPARATOR, PackedTexts, in_blocks
from gridwright.readers.workbooks.sheet import Array

_ROWS = 128  # at a time, so that their fields stay in the processor's cache
# Every character beyond Latin-1 is encoded as "?".
_MAY_BE_SPACE = np.array([chr(code).isspace() or chr(code) == "?" for code in range(256)])


class Fields:
    columns: list[PackedTexts]  # trimmed, and empty past the end of a short row
    filled: Array  # which of them hold text, by row and column
    numbers: Array  # each row's own in the file, from 0
    lengths: Array  # how many fields each row has
    indents: dict[tuple[int, int], int]  # the spaces before a row's first text, by its position

    def __init__(self, rows: Iterable[list[str]], limits: Limits) -> None:
        written, lengths = _columns(rows, limits)
        self.columns = columns = list(map(_trimmed, written))
        filled = np.array([column.filled for column in columns], bool, ndmin=2).T
        is_used: Array = filled.any(axis=1)
        self.numbers = lengths.nonzero()[0][is_used]
        self.lengths, self.filled, self.indents = lengths[self.numbers], filled, {}
        if not is_used.all():
            self.filled, used = np.asfortranarray(filled[is_used]), is_used.tolist()
            self.columns = [PackedTexts.of(compress(c, used)) for c in columns if is_used.any()]
        is_open = is_used.copy()  # no text has come yet
        for col, (texts, trimmed) in enumerate(zip(written, columns, strict=True)):
            if texts is not trimmed and (is_first := is_open & filled[:, col]).any():
                firsts = compress(texts, is_first.tolist())
                for row, text in zip(is_first[is_used].nonzero()[0].tolist(), firsts, strict=True):
                    if text[0] == " ":
                        self.indents[row, col] = len(text) - len(text.lstrip())
            is_open &= ~filled[:, col]


def _columns(rows: Iterable[list[str]], limits: Limits) -> tuple[list[PackedTexts], Array]:
    """The columns of the rows that have fields, and how many each row has."""
    blocks, lengths = [], list[int]()
    height = width = count = 0
    for block in in_blocks(rows, _ROWS):
        lengths += (own := list(map(len, block)))
        size = len(own) - own.count(0)
        height, width, count = height + size, max(width, *own), count + sum(own)
        # The file's size bounds the fields that it spells out, but not their padding.
        limits.check("grid_slots", height * width - count)
        if size:
            columns = zip_longest(*filter(None, block), fillvalue="")
            blocks.append((size, list(map(SEPARATOR.join, columns))))
    padded = (texts + [SEPARATOR * (size - 1)] * (width - len(texts)) for size, texts in blocks)
    wholes = map(SEPARATOR.join, zip(*padded, strict=True))
    return list(map(PackedTexts, wholes)), np.array(lengths, np.int32)


def _trimmed(column: PackedTexts) -> PackedTexts:
    """Few columns need it, which their texts' first and last characters show."""
    letters = np.frombuffer(f"\0{column.joined()}\0".encode("latin-1", "replace"), np.uint8)
    ends = letters.take(np.concatenate([column.bounds[:-1] + 1, column.bounds[1:] - 1]))
    return PackedTexts.of(map(str.strip, column)) if _MAY_BE_SPACE.take(ends).any() else column
