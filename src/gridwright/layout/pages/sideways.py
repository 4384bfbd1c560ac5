"""A table too wide for its paper goes on with the same row labels and other columns."""

from gridwright.core.grid import Cell, Grid
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place_cells
from gridwright.layout.confidence import moved
from gridwright.layout.pages.concatenate import header_height, rows_of

_FEWEST_ROWS = 3


def continues_sideways(left: Grid, right: Grid) -> bool:
    return _label_columns(left, right) > 0


def _label_columns(left: Grid, right: Grid) -> int:
    """How many of the first columns the two have in common, if all others have new headings."""
    if not (header_height(left) and header_height(right)):
        return 0
    first = _column(left, 0)
    if first != _column(right, 0) or len(set(first[1])) < _FEWEST_ROWS:
        return 0
    ones, others = ([_column(grid, col) for col in range(grid.width)] for grid in (left, right))
    shared = next((n for n, (a, b) in enumerate(zip(ones, others, strict=False)) if a != b), 0)
    return shared if dict(ones).keys().isdisjoint(dict(others[shared:])) else 0


def _column(grid: Grid, col: int) -> tuple[str, list[str]]:
    """Its heading, and its other texts."""
    texts, depth = [grid.texts[index] for index in grid.column(col)], header_height(grid)
    return "".join(dict.fromkeys(texts[:depth])), texts[depth:]


def side_by_side(left: FoundTable, right: FoundTable, limits: Limits) -> FoundTable | None:
    """None unless they have the same labels in the same order."""
    if not (shared := _label_columns(left.grid, right.grid)):
        return None
    depth = max(header_height(left.grid), header_height(right.grid))
    cells, findings = [], []
    for part, first, shift in ((left, 0, 0), (right, shared, left.grid.width - shared)):
        drop = depth - header_height(part.grid)
        own = (cell for row in rows_of(part.grid) for cell in row if cell.col >= first)
        cells += [_moved(cell, shift, drop) for cell in own]
        for finding in part.findings:
            places = ((row + drop, col + shift * (col >= first)) for row, col in finding.cells)
            findings.append(moved(finding, tuple(places)))
    return left._replace(
        grid=place_cells(sorted(cells, key=lambda cell: cell[:2]), limits),
        notes=tuple(dict.fromkeys(left.notes + right.notes)),
        text_below=right.text_below,
        pages=left.pages + right.pages,
        findings=tuple(findings),
        confidence=min(left.confidence or 0, right.confidence or 0),
        second_opinions=left.second_opinions + right.second_opinions,
    )


def _moved(cell: Cell, shift: int, drop: int) -> Cell:
    """The lower of two headers grows at its top."""
    cell = cell._replace(col=cell.col + shift)
    return (
        cell._replace(row=cell.row + drop)
        if cell.row
        else cell._replace(rowspan=cell.rowspan + drop)
    )
