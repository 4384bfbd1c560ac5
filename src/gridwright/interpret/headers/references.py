"""The `headers` attribute, by which a cell names its own header cells."""

from collections import Counter
from collections.abc import Sequence

from gridwright.core.findings import Finding, counted
from gridwright.core.grid import Grid

_SAMPLE = 5  # cells of a column that vote on its headers


class References:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        attributes = [dict(grid.evidence(cell).attrs) for cell in range(len(grid.texts))]
        ids = {
            own["id"]: cell for cell, own in reversed(list(enumerate(attributes))) if "id" in own
        }
        self.named: dict[int, tuple[int, ...]] = {}
        self.dangling: list[int] = []
        for cell, own in enumerate(attributes):
            names = own.get("headers", "").split()
            if not all(name in ids for name in names):
                self.dangling.append(cell)
            elif names:
                self.named[cell] = tuple(sorted({ids[name] for name in names} - {cell}))

    def header_depth(self, rows: Sequence[int]) -> int:
        """How many leading rows hold only cells that the rows below name."""
        position = self.grid.position
        heading = {
            position(header)[0]
            for cell, headers in self.named.items()
            for header in headers
            if position(header)[0] < position(cell)[0] and position(header)[1]
        }
        return next((n for n, row in enumerate(rows) if row not in heading), 0)

    def column_headers(self, cells: Sequence[int], header_rows: Sequence[int]) -> list[int]:
        """The header cells, from the top, that most of a column's cells name."""
        votes = Counter(self._in_rows(cell, header_rows) for cell in cells[:_SAMPLE])
        del votes[()]
        return list(max(votes, key=votes.__getitem__, default=()))

    def _in_rows(self, cell: int, rows: Sequence[int]) -> tuple[int, ...]:
        named = set(self.named.get(cell, ()))
        named.update(*(self.named.get(header, ()) for header in list(named)))
        return tuple(header for header in sorted(named) if self.grid.position(header)[0] in rows)

    def findings(self) -> tuple[Finding, ...]:
        if not self.dangling:
            return ()
        message = (
            f"the headers attribute of {counted(len(self.dangling), 'cell')} names an id that "
            "the table lacks; their headers were taken from their position"
        )
        cells = tuple(map(self.grid.position, self.dangling))
        return (Finding("dangling_headers", "note", message, cells),)
