"""A CSV file's fields, column by column. Blank rows are only counted."""

from collections.abc import Iterable, Sequence
from itertools import compress, islice, zip_longest

import numpy as np

from gridwright.core.limits import Limits
from gridwright.core.packed import BLOCK, SEPARATOR, PackedTexts
from gridwright.readers.workbooks.sheet import Array


class Fields:
    columns: list[PackedTexts]  # trimmed, and empty past the end of a short row
    filled: Array  # which of them hold text, by row and column
    numbers: Array  # each row's own in the file, from 0
    lengths: Array  # how many fields each row has
    indents: dict[tuple[int, int], int]  # the spaces before a row's first text, by its position

    def __init__(self, rows: Iterable[list[str]], limits: Limits) -> None:
        self._blocks: list[list[str]] = []  # each a list of columns
        self._filled: list[Array] = []
        self.indents = {}
        lengths, used, rest = [np.zeros(0, np.int32)], [np.zeros(0, bool)], iter(rows)
        height = width = written = 0
        while block := list(islice(rest, BLOCK)):
            lengths.append(np.fromiter(map(len, block), np.int32, len(block)))
            width, written = max(width, int(lengths[-1].max())), written + int(lengths[-1].sum())
            # The file's size bounds the fields that it spells out, but not their padding.
            limits.check("grid_slots", (height + len(block) - block.count([])) * width - written)
            used.append(self._add(block, height))
            height += len(self._filled[-1])
        self.numbers = np.concatenate(used).nonzero()[0]
        self.lengths = np.concatenate(lengths)[self.numbers]
        self._gather(height, width)

    def _add(self, block: list[list[str]], top: int) -> Array:
        """Pack a block's rows, and return which of them hold text."""
        written = list(zip_longest(*block, fillvalue=""))
        columns = [list(map(str.strip, column)) for column in written]
        filled = np.ones((len(block), len(columns)), bool)
        for col, texts in enumerate(columns):
            if not all(texts):
                filled[:, col] = np.fromiter(map(bool, texts), bool, len(texts))
        is_used: Array = filled.any(axis=1)
        if not is_used.all():
            used = is_used.tolist()
            columns = [list(compress(texts, used)) for texts in columns]
        self._filled.append(filled[is_used])
        self._blocks.append(list(map(SEPARATOR.join, columns)))
        if is_used.any():
            first = int(filled.any(axis=0).argmax())
            self._note_indents(list(compress(written[first], is_used.tolist())), top, first)
        return is_used

    def _note_indents(self, texts: Sequence[str], top: int, col: int) -> None:
        if f"{SEPARATOR} " in SEPARATOR + SEPARATOR.join(texts):
            for row, text in enumerate(texts, top):
                if text[:1] == " " and text.strip():
                    self.indents[row, col] = len(text) - len(text.lstrip())

    def _gather(self, height: int, width: int) -> None:
        parts = [part for part in zip(self._blocks, self._filled, strict=True) if len(part[1])]
        sizes = [len(filled) for _, filled in parts]
        self.filled, top = np.zeros((height, width), bool, order="F"), 0
        for block, filled in parts:
            self.filled[top : top + len(filled), : len(block)] = filled
            block += [SEPARATOR * (len(filled) - 1)] * (width - len(block))
            top += len(filled)
        columns = zip(*(block for block, _ in parts), strict=True)
        self.columns = [PackedTexts(blocks, sizes) for blocks in columns]
        del self._blocks, self._filled
