"""Edits of a table's cells. Each gives a new table, and marks the cells that it changed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from gridwright.base_table import view_of, with_found
from gridwright.core.findings import Position
from gridwright.core.grid import NO_CELL, Box, Cell, Grid, RowGroup
from gridwright.corrections.replace_cells import CellRange, EditedEvidence, rewritten, with_cells
from gridwright.errors import OptionError
from gridwright.layout.page import outline_of
from gridwright.table import Table


def set_text(table: Table, at: Position, text: str) -> Table:
    return set_texts(table, at, at, [[text]])


def set_texts(
    table: Table, first: Position, last: Position, texts: Sequence[Sequence[str]]
) -> Table:
    """As a spreadsheet pastes: rows of texts from the top left corner, or one text in all cells."""
    cells = _whole_cells(table.grid, first, last)
    if len(texts) == len(texts[0]) == 1:
        pairs = [(cell, texts[0][0]) for cell in cells]
    else:
        top, left = cells[0][:2]
        given = {(top + r, left + c): t for r, row in enumerate(texts) for c, t in enumerate(row)}
        pairs = [
            (cell, t) for at, t in given.items() if (cell := cell_at(table.grid, at))[:2] == at
        ]
        if len([text for _, text in pairs if text]) < len(list(filter(None, given.values()))):
            raise OptionError("a merged cell is in the way; split it first")
    spaced = ((cell, " ".join(text.split())) for cell, text in pairs)
    changed = [rewritten(cell, text) for cell, text in spaced if text != cell.text]
    return with_cells(table, changed) if changed else table


def set_locale(table: Table, locale: str) -> Table:
    table = table.with_options(locale=locale)
    view_of(table).typed  # noqa: B018 - refuses a locale that is not known
    return table


def merge(table: Table, first: Position, last: Position) -> Table:
    """Make one cell of all between two corners. Their texts are joined in reading order."""
    cells = _whole_cells(table.grid, first, last)
    if len(cells) == 1:
        raise OptionError("choose two cells or more to merge")
    return with_cells(table, [merged(cells, " ".join(cell.text for cell in cells if cell.text))])


def split(table: Table, first: Position, last: Position) -> Table:
    """Undo the merges between two corners. A text stays in the first of its positions."""
    spanning = [c for c in _whole_cells(table.grid, first, last) if c.rowspan * c.colspan > 1]
    if not spanning:
        raise OptionError("choose a merged cell to split")
    return with_cells(table, [piece for cell in spanning for piece in _pieces(table.grid, cell)])


def set_header_rows(table: Table, count: int) -> Table:
    """The cells are marked too, so that a saved `cells` file reads back with this header."""
    before, table = view_of(table).body.header_rows, table.with_options(header_rows=count)
    grid, header = table.grid, view_of(table).body.header_rows
    marks = {
        index: grid.evidence(index)._replace(header=row in header, attrs=())
        for row in {*before, *header}
        for index in range(grid.row_starts[row], grid.row_starts[row + 1])
    }
    groups = [
        RowGroup("body", group.rows) if group.section == "head" else group
        for group in grid.source.groups
    ]
    source = grid.source._replace(
        evidence=EditedEvidence.over(grid, marks), groups=groups, scopes=None, names_headers=False
    )
    return with_found(table, view_of(table).found._replace(grid=replace(grid, source=source)))


def merged(cells: Sequence[Cell], text: str) -> Cell:
    """One cell in the place of those that fill a block."""
    top, left, bottom, right = CellRange.around(map(CellRange.of, cells))
    first = rewritten(cells[0], text)
    if [cell.text for cell in cells if cell.text] == [text]:  # its marks and value still hold
        speaker = next(cell for cell in cells if cell.text)
        first = first._replace(raised=speaker.raised, struck=speaker.struck, value=speaker.value)
    boxes = [cell.box for cell in cells if cell.box and cell.page == first.page]
    evidence = first.evidence._replace(box=outline_of(boxes) if boxes else None)
    return Cell(top, left, bottom - top, right - left, text, evidence, *first[6:])


def cell_at(grid: Grid, at: Position) -> Cell:
    row, col = at
    if not (0 <= row < grid.height and 0 <= col < grid.width):
        raise OptionError(f"({row}, {col}) is outside the {grid.height}×{grid.width} grid")
    return grid.cell_at(row, col) or Cell(row, col, 1, 1, "", section=grid.sections[row])


def _whole_cells(grid: Grid, first: Position, last: Position) -> list[Cell]:
    """The cells of the smallest block that holds both corners and cuts through no cell."""
    cells = [cell_at(grid, first), cell_at(grid, last)]
    block = None
    while block != (block := CellRange.around(map(CellRange.of, cells))):
        by_start = {cell[:2]: cell for cell in (cell_at(grid, at) for at in block.positions())}
        cells = [by_start[start] for start in sorted(by_start)]
    return cells


def _pieces(grid: Grid, cell: Cell) -> Iterable[Cell]:
    for row, col in CellRange.of(cell).positions():
        evidence = cell.evidence._replace(edited=True, box=_part_of_box(grid, cell, row, col))
        if (row, col) == cell[:2]:
            yield cell._replace(rowspan=1, colspan=1, evidence=evidence)
        else:
            source_row = grid.source.source_rows[row] if grid.source.source_rows else row
            yield Cell(row, col, 1, 1, "", evidence, section=cell.section, source_row=source_row)


def _part_of_box(grid: Grid, cell: Cell, row: int, col: int) -> Box | None:
    """Where one position of a merged cell lies, by the single cells of its row and column."""
    if not cell.box:
        return None
    left, _, right, _ = _single_box(grid, grid.column(col), cell.page, 1) or cell.box
    _, top, _, bottom = _single_box(grid, grid.row(row), cell.page, 0) or cell.box
    return left, top, right, bottom


def _single_box(grid: Grid, line: Sequence[int], page: int | None, axis: int) -> Box | None:
    single = (grid.evidence(i) for i in line if i != NO_CELL and grid.span(i)[axis] == 1)
    return next((seen.box for seen in single if seen.box and seen.page == page), None)
