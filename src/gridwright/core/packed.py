"""Long runs of texts without a `str` for each, which would take ten times the memory of the file.

A column is one string, and a text is cut from it when it is asked for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import Any, TypeVar

_T = TypeVar("_T")

SEPARATOR = "\0"  # no text of a file may hold it
BLOCK = 512  # texts that are strings at one time, and that are too few to be worth packing


class LikeList(Sequence[_T]):
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)


class PackedTexts(LikeList[str]):
    """One column, of one text or more."""

    def __init__(self, whole: str, separator: str = SEPARATOR) -> None:
        self._whole, self.separator = whole, separator

    @classmethod
    def of(cls, texts: Iterable[str]) -> PackedTexts:
        return cls(SEPARATOR.join(map(SEPARATOR.join, in_blocks(texts))))

    @cached_property
    def bounds(self) -> Any:
        """The place of the separator before each text, and of one after the last."""
        import numpy

        whole = f"{self.separator}{self._whole}{self.separator}"
        letters = numpy.frombuffer(whole.encode("latin-1", "replace"), numpy.uint8)
        bounds = (letters == ord(self.separator)).nonzero()[0]
        return bounds.astype(numpy.int32) if len(whole) < 2**31 else bounds

    @property
    def filled(self) -> Any:
        """An array that says which texts are not empty."""
        return self.bounds[1:] - self.bounds[:-1] > 1

    def joined(self, start: int = 0, stop: int = -1) -> str:
        return self._whole[self.bounds.item(start) : self.bounds.item(stop) - 1]

    def _blocks(self) -> Iterator[str]:
        size = len(self)
        return (self.joined(row, min(row + BLOCK, size)) for row in range(0, size, BLOCK))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(block.split(self.separator) for block in self._blocks())

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self.bounds) - 1)[index]
        if isinstance(rows, int):
            return self.joined(rows, rows + 1)
        if rows.step != 1 or not rows:
            return [self.joined(row, row + 1) for row in rows]
        if len(rows) <= BLOCK:
            return self.joined(rows.start, rows.stop).split(self.separator)
        part = PackedTexts(self._whole, self.separator)
        part.bounds = self.bounds[rows.start : rows.stop + 1]
        return part

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and self.count(text) > 0

    def count(self, text: Any) -> int:
        if not text:
            return len(self) - int(self.filled.sum())
        having = (block for block in self._blocks() if text in block)
        return sum(block.split(self.separator).count(text) for block in having)


class PackedRows(LikeList[str]):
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
        if chosen.step == self.width:
            return self.columns[col][row : row + len(chosen)]
        return tuple([self.columns[each % self.width][each // self.width] for each in chosen])

    def changed(
        self, is_affected: Callable[[str], Any], change: Callable[[str], str]
    ) -> PackedRows:
        """With each text changed, in the columns that are affected."""
        return PackedRows(
            [PackedTexts.of(map(change, c)) if is_affected(c.joined()) else c for c in self.columns]
        )


def in_blocks(items: Iterable[Any], size: int = BLOCK) -> Iterator[list[Any]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def joined(texts: Sequence[str], separator: str, inner: str) -> str:
    """A column as one string, in which `inner` stands for a separator within a text."""
    if isinstance(texts, PackedTexts):
        return texts.joined().replace(separator, inner).replace(SEPARATOR, separator)
    whole = separator.join(texts)
    if whole.count(separator) >= len(texts):
        return separator.join([text.replace(separator, inner) for text in texts])
    return whole


def has_any(texts: Sequence[str], test: Callable[[str], Any]) -> bool:
    """Whether a test for some character holds for a grid's texts, given many of them as one."""
    if isinstance(texts, PackedRows):
        return any(test(column.joined()) for column in texts.columns)
    return bool(test("".join(texts)))


def taken(items: Sequence[Any], indexes: Sequence[int]) -> Sequence[Any]:
    """Some of a column's items, packed if it is."""
    if len(indexes) < 2:
        return tuple(map(items.__getitem__, indexes))
    if isinstance(items, PackedTexts):
        return PackedTexts.of(taken(list(items), indexes))
    chosen: Sequence[Any] = itemgetter(*indexes)(items)
    return chosen
