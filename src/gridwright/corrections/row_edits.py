"""Edits that change which rows a table has. Each gives new tables."""

from collections.abc import Sequence

from gridwright.base_table import view_of, with_found
from gridwright.core.findings import Finding
from gridwright.core.grid import Cell, Grid
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place_cells
from gridwright.corrections.edits import cell_at, merge, moved_findings, with_one_edit_note
from gridwright.errors import OptionError
from gridwright.table import Table


def split_table(table: Table, row: int) -> tuple[Table, FoundTable]:
    """The rows above this one, and the table that starts with it."""
    if not 0 < row < table.grid.height:
        raise OptionError("choose the row that starts the second table")
    found, limits = view_of(table).found, view_of(table).options.limits
    lower = with_rows(found, range(row, table.grid.height), limits)
    # The caption names the first table, but a unit that it states may hold for both.
    lead_ins = (*lower.lead_ins, *filter(None, [table.caption]))
    upper = with_found(table, with_rows(found, range(row), limits))
    return upper, lower._replace(caption="", lead_ins=lead_ins)


def join_tables(table: Table, following: Table) -> Table:
    """The following table's rows go below, without its header if that is the same."""
    grid, header = table.grid, view_of(table).body.header_rows
    if following.grid.width != grid.width:
        raise OptionError(
            f"this table has {grid.width} columns and the next {following.grid.width}; "
            "correct their column lines first"
        )
    own = range(following.grid.height)
    head, rows = (
        [_texts(each, row) for row in at] for each, at in ((grid, header), (following.grid, own))
    )
    start = next((n + len(head) for n in own[:3] if head and rows[n : n + len(head)] == head), 0)
    # What stands above a repeated header, such as a title, is kept as a row.
    kept = [row for row in own if not start - len(head) <= row < start]
    upper, lower = view_of(table).found, view_of(following).found
    cells, findings = _moved_rows(lower, kept, grid.height)
    above = (it._replace(section="body") if it.section == "foot" else it for it in grid.cells())
    found = upper._replace(
        grid=place_cells([*above, *map(_in_body, cells)], view_of(table).options.limits),
        pages=tuple(sorted({*upper.pages, *lower.pages})),
        notes=(*upper.notes, *lower.notes),
        text_below=lower.text_below,
        findings=with_one_edit_note([*upper.findings, *findings]),
        with_hidden=None,
    )
    return with_found(table, found)


def _in_body(cell: Cell) -> Cell:
    return cell._replace(section="body", evidence=cell.evidence._replace(header=False, attrs=()))


def join_rows(table: Table, first: int, last: int) -> Table:
    """One row, in which each column's texts follow each other."""
    first, last = sorted((first, last))
    if first == last:
        raise OptionError("choose two rows or more to join")
    for col in range(table.grid.width):
        if cell_at(table.grid, (first, col))[:2] != cell_at(table.grid, (last, col))[:2]:
            table = merge(table, (first, col), (last, col))
    return _without_rows(table, range(first + 1, last + 1))


def make_title(table: Table, row: int) -> Table:
    caption = " ".join(filter(None, [view_of(table).found.caption, *_texts(table.grid, row)]))
    return _without_rows(with_found(table, view_of(table).found._replace(caption=caption)), [row])


def make_note(table: Table, row: int) -> Table:
    notes = (*table.notes, " ".join(filter(None, _texts(table.grid, row))))
    return _without_rows(with_found(table, view_of(table).found._replace(notes=notes)), [row])


def _texts(grid: Grid, row: int) -> list[str]:
    """Of the cells that start in a row."""
    cell_at(grid, (row, 0))  # refuses a row outside the grid
    return list(grid.texts[grid.row_starts[row] : grid.row_starts[row + 1]])


def _without_rows(table: Table, rows: Sequence[int]) -> Table:
    kept = [row for row in range(table.grid.height) if row not in rows]
    if not kept:
        raise OptionError("that is the table's only row; leave the table out instead")
    view = view_of(table)
    shorter = with_found(table, with_rows(view.found, kept, view.options.limits))
    if view.options.header_rows is None:
        return shorter
    return shorter.with_options(header_rows=len(set(view.body.header_rows) - set(rows)))


def with_rows(found: FoundTable, rows: Sequence[int], limits: Limits) -> FoundTable:
    cells, findings = _moved_rows(found, rows, 0)
    return found._replace(
        grid=place_cells(cells, limits, len(rows)),
        pages=tuple(sorted({cell.page for cell in cells if cell.page})) or found.pages,
        findings=with_one_edit_note(findings),
        with_hidden=None,
    )


def _moved_rows(
    found: FoundTable, rows: Sequence[int], top: int
) -> tuple[list[Cell], list[Finding]]:
    """The cells of these rows and the findings about them, with the first row at `top`."""
    places = {row: place for place, row in enumerate(rows, top)}
    cells = [
        cell._replace(row=own[0], rowspan=len(own))
        for cell in found.grid.cells()
        if (own := [places[r] for r in range(cell.row, cell.row + cell.rowspan) if r in places])
    ]
    findings = moved_findings(
        found.findings, lambda at: (places[at[0]], at[1]) if at[0] in places else None
    )
    return cells, list(findings)
