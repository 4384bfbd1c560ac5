"""Columns that are too long to hold."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import Any


class Spooled(Sequence[Any]):
    """A long column, of which one part is in memory at a time."""

    def __init__(self, starts: Sequence[int], load: Callable[[int], Sequence[Any]]) -> None:
        self._starts = starts  # the first row of each part, and then the number of rows
        self._load = lru_cache(maxsize=1)(load)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(map(self._load, range(len(self._starts) - 1)))

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self))[index]
        if isinstance(rows, int):
            part = bisect_right(self._starts, rows) - 1
            return self._load(part)[rows - self._starts[part]]
        if rows.step != 1 or not rows:
            return [self[row] for row in rows]
        values: list[Any] = []
        for part in range(
            bisect_right(self._starts, rows[0]) - 1, bisect_right(self._starts, rows[-1])
        ):
            start = self._starts[part]
            values += self._load(part)[max(rows.start - start, 0) : rows.stop - start]
        return values

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Repeated(Sequence[Any]):
    """One value in every row."""

    def __init__(self, value: Any, size: int) -> None:
        self._value, self._size = value, size

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Any]:
        return repeat(self._value, self._size)

    def __getitem__(self, index: Any) -> Any:
        rows = range(self._size)[index]
        return self._value if isinstance(rows, int) else [self._value] * len(rows)
