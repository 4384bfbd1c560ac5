"""The findings of a run, each with the rows of the result that it is about."""

from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence

from gridwright.core.findings import Finding, Severity

Place = tuple[int, str | None]  # a record, and the key of its column; None for the whole row

_SOURCES_NAMED = 3


class RunReport:
    def __init__(self, source_of: Callable[[int], str]) -> None:
        self.starts = array("q", [0])  # the first row of each part, and then the number of rows
        self.source_of = source_of
        self._entries: list[tuple[Finding, Sequence[int], Sequence[str | None]]] = []

    @property
    def parts(self) -> int:
        return len(self.starts) - 1

    def add(
        self,
        kind: str,
        severity: Severity,
        message: str,
        rows: Iterable[int] = (),
        key: str | None = None,
    ) -> None:
        self.add_finding(Finding(kind, severity, message), ((row, key) for row in rows))

    def add_finding(self, finding: Finding, places: Iterable[Place]) -> None:
        rows, keys = array("q"), []
        for row, key in places:
            rows.append(row)
            keys.append(key)
        self._entries.append((finding, rows, keys))

    def rows(self, parts: Iterable[int]) -> Iterator[int]:
        return (row for part in parts for row in range(self.starts[part], self.starts[part + 1]))

    def part_of(self, row: int) -> int:
        return bisect_right(self.starts, row) - 1

    def sources(self, parts: Sequence[int]) -> str:
        names = list(dict.fromkeys(map(self.source_of, parts)))
        more = f" and {len(names) - _SOURCES_NAMED:,} more" if names[_SOURCES_NAMED:] else ""
        return ", ".join(names[:_SOURCES_NAMED]) + more

    def findings(self, keys: Sequence[str]) -> list[Finding]:
        """With their cells in a grid of these columns, under one row of headings."""
        columns: dict[str | None, int] = {key: number for number, key in enumerate(keys)}
        return [
            finding._replace(
                cells=tuple(
                    (row + 1, columns.get(key, 0)) for row, key in zip(*places, strict=True)
                )
            )
            for finding, *places in self._entries
        ]
