"""A long column with few different items, as those and a number for each row.

What is asked of each row is then asked once of each item, and numpy does the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import compress, count
from typing import Any, TypeVar

from gridwright.core.packed import LikeList

_T = TypeVar("_T")

_LONGEST = 32  # bytes; longer texts are not compared
_MASKS = [256**size - 1 for size in range(9)]
_GOLDEN = 0x9E3779B97F4A7C15  # Fibonacci hashing


class Coded(LikeList[_T]):
    def __init__(self, items: list[_T], codes: Any) -> None:
        self.items = items  # an item may stand more than once, or for no row
        self.codes = codes  # an array: each row's place among the items

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, index: Any) -> Any:
        codes = self.codes[index]
        return Coded(self.items, codes) if type(index) is slice else self.items[codes]

    def __iter__(self) -> Iterator[_T]:
        return map(self.items.__getitem__, memoryview(self.codes))


def coded(whole: str, separator: str) -> Coded[str]:
    """`whole.split(separator)`, without a `str` for each repeat."""
    import numpy

    data = f"{whole}{separator}".encode(errors="surrogatepass")
    letters = numpy.frombuffer(data, numpy.uint8)
    stops = (letters == ord(separator)).nonzero()[0] + 1
    sizes = numpy.diff(stops, prepend=0)
    twins = _twins(data, stops - sizes, sizes)
    is_kept = twins == numpy.arange(len(twins))
    kept = letters[is_kept.repeat(sizes)][:-1].tobytes().decode(errors="surrogatepass")
    return Coded(kept.split(separator), (is_kept.cumsum(dtype=numpy.int32) - 1).take(twins))


def _twins(data: bytes, starts: Any, sizes: Any) -> Any:
    """For each text, the last one with its hash if the two are equal, or else itself."""
    import numpy

    rows, masks = numpy.arange(len(starts)), numpy.array(_MASKS, numpy.uint64)
    width = min((int(sizes.max()) + 7) // 8 * 8, _LONGEST)
    heads = numpy.ndarray(len(data), f"S{width}", data + bytes(width), strides=(1,))[starts]
    words = [
        word & masks.take(sizes - 8 * at, mode="clip")  # without what follows the text
        for at, word in enumerate(heads.view("<u8").reshape(len(rows), -1).T)
    ]
    hashes, bits = sizes.astype(numpy.uint64), len(rows).bit_length()
    for word in words:
        hashes = (hashes + word) * numpy.uint64(_GOLDEN)
    slots, table = (hashes >> (64 - bits)).view(numpy.int64), numpy.empty(2**bits, rows.dtype)
    table[slots] = rows
    twins = table.take(slots)
    is_same = (sizes == sizes.take(twins)) & (sizes <= width)
    for word in words:
        is_same &= word == word.take(twins)
    return numpy.where(is_same, twins, rows)


def distinct(column: Sequence[_T]) -> set[_T]:
    return set(column.items if type(column) is Coded else column)


def mapped(change: Callable[[Any], _T], column: Sequence[Any]) -> Sequence[_T]:
    if type(column) is Coded:
        return Coded(list(map(change, column.items)), column.codes)
    return list(map(change, column))


def rows_holding(column: Sequence[_T], items: Collection[_T]) -> list[int]:
    return list(compress(count(), mapped(set(items).__contains__, column))) if items else []
