"""Rows and columns that a sheet hides still count in its totals."""

from collections.abc import Sequence

from gridwright.core.findings import Finding, Position
from gridwright.core.grid import Grid
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View


class WithHidden:
    """The view of a table with all that it hides, and the way back to what it shows."""

    def __init__(self, shown: View, grid: Grid) -> None:
        self.shown = shown
        options = shown.options.updated(names=None, types=None)  # these count visible columns
        self.view = View(shown.found._replace(grid=grid, with_hidden=None), options)
        places = {source: row for row, source in enumerate(_source_rows(shown.grid))}
        self.rows = [places.get(source) for source in _source_rows(grid)]

    def roles(self, roles: Sequence[Role]) -> list[Role]:
        by_row = dict(zip(map(self.rows.__getitem__, self.view.body.grid_rows), roles, strict=True))
        own = zip(self.shown.body.grid_rows, self.shown.outline.roles, strict=True)
        return [by_row.get(row, role) for row, role in own]

    def finding(self, finding: Finding) -> Finding:
        cells = tuple(filter(None, map(self._position, finding.cells)))
        return finding._replace(message=f"counting hidden cells, {finding.message}", cells=cells)

    def _position(self, position: Position) -> Position | None:
        row, cell = self.rows[position[0]], self.view.grid.cell_at(*position)
        if row is None or cell is None:
            return None
        grid = self.shown.grid
        starting = map(grid.cell, range(grid.row_starts[row], grid.row_starts[row + 1]))
        return next((c[:2] for c in starting if c.source_cell == cell.source_cell), None)


def _source_rows(grid: Grid) -> Sequence[int]:
    return grid.source.source_rows or range(grid.height)
