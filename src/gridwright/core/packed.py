"""Long runs of texts without a `str` for each, which would take ten times the memory of the file.

A column is kept as blocks of joined texts, and a block is split when it is read.
"""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import Any

SEPARATOR = "\0"  # no packed text may hold it
BLOCK = 512  # texts in a block: few enough to split for the sake of one


class PackedTexts(Sequence[str]):
    """One column."""

    def __init__(self, blocks: Sequence[str], sizes: Sequence[int]) -> None:
        self.blocks, self.sizes = blocks, sizes
        self._starts = [0, *accumulate(sizes)]
        self._open: tuple[int, list[str]] = 0, []  # the block that was split last, and its start

    @classmethod
    def of(cls, texts: Iterable[str]) -> PackedTexts:
        blocks, sizes, rest = [], [], iter(texts)
        while block := list(islice(rest, BLOCK)):
            blocks.append(SEPARATOR.join(block))
            sizes.append(len(block))
        return cls(blocks, sizes)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.split(SEPARATOR) for block in self.blocks)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            rows = range(len(self))[index]
            return self._between(rows) if rows.step == 1 else [self[row] for row in rows]
        start, texts = self._open
        if not 0 <= index - start < len(texts):
            index = range(len(self))[index]
            number = bisect(self._starts, index) - 1
            start, texts = self._open = self._starts[number], self.blocks[number].split(SEPARATOR)
        return texts[index - start]

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and any(self._blocks_with(text))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def count(self, text: Any) -> int:
        return sum(texts.count(text) for texts in self._blocks_with(text))

    def _blocks_with(self, text: str) -> Iterator[list[str]]:
        whole = f"{SEPARATOR}{text}{SEPARATOR}"
        having = (block for block in self.blocks if whole in f"{SEPARATOR}{block}{SEPARATOR}")
        return (block.split(SEPARATOR) for block in having)

    def _between(self, rows: range) -> PackedTexts:
        """It shares all its blocks but the first and the last."""
        blocks, sizes = [], []
        for number in range(bisect(self._starts, rows.start) - 1, len(self.blocks)) if rows else ():
            block, start, size = self.blocks[number], self._starts[number], self.sizes[number]
            if start >= rows.stop:
                break
            if start < rows.start or start + size > rows.stop:
                texts = block.split(SEPARATOR)[max(rows.start - start, 0) : rows.stop - start]
                block, size = SEPARATOR.join(texts), len(texts)
            blocks.append(block)
            sizes.append(size)
        return PackedTexts(blocks, sizes)


class PackedRows(Sequence[str]):
    """Columns of one length, read row by row as a grid's texts are."""

    def __init__(self, columns: Sequence[PackedTexts]) -> None:
        self.columns, self.width = columns, len(columns)
        self._indexes = range(self.width * len(columns[0]))

    def __len__(self) -> int:
        return len(self._indexes)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(zip(*self.columns, strict=True))

    def __getitem__(self, index: Any) -> Any:
        chosen = self._indexes[index]
        if isinstance(chosen, int):
            return self.columns[chosen % self.width][chosen // self.width]
        row, col = divmod(chosen.start, self.width)
        if chosen.step == self.width and len(chosen) > BLOCK:
            return self.columns[col][row : row + len(chosen)]
        return tuple([self.columns[each % self.width][each // self.width] for each in chosen])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def changed(
        self, is_affected: Callable[[str], Any], change: Callable[[str], str]
    ) -> PackedRows:
        """With each text changed, in the columns that have an affected block."""
        return PackedRows(
            [
                PackedTexts.of(map(change, each)) if any(map(is_affected, each.blocks)) else each
                for each in self.columns
            ]
        )


def joined(texts: Sequence[str], separator: str, inner: str) -> str:
    """A column as one string, in which `inner` stands for a separator within a text."""
    if isinstance(texts, PackedTexts):
        return SEPARATOR.join(texts.blocks).replace(separator, inner).replace(SEPARATOR, separator)
    whole = separator.join(texts)
    if whole.count(separator) >= len(texts):
        return separator.join([text.replace(separator, inner) for text in texts])
    return whole


def stretches(texts: Sequence[str]) -> Iterable[str]:
    """All of a grid's characters in a few long strings and in no order, to search for one."""
    if isinstance(texts, PackedRows):
        return chain.from_iterable(column.blocks for column in texts.columns)
    return ["".join(texts)]


def taken(texts: Sequence[str], rows: Iterable[int]) -> Sequence[str]:
    """Some of a column's texts, packed if it is."""
    chosen = map(texts.__getitem__, rows)
    return PackedTexts.of(chosen) if isinstance(texts, PackedTexts) else tuple(chosen)
