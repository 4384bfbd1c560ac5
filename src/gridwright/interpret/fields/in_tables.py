"""Fields that were read as a table, or as its closing rows."""

from collections.abc import Iterator

from gridwright.core.fields import Field
from gridwright.core.grid import Cell, Grid
from gridwright.core.items import LooseText, slot_extent
from gridwright.interpret.fields.pairs import field_of, pair_up
from gridwright.interpret.fields.pieces import Snippet, cut, fits
from gridwright.interpret.view import View
from gridwright.text.field_labels import holds, is_usual_label, standard_name
from gridwright.text.kinds import Kind, kind_of

_MOST_ROWS = 60  # of a form
_ENDS = 10  # rows at each end of a list, which may state its totals and balances


def table_fields(view: View, number: int) -> list[Field]:
    grid = view.grid
    if view.kind in ("line_items", "transactions"):
        return list(_stated_amounts(view, number))
    if view.kind or grid.height > _MOST_ROWS:
        return []
    rows = [_pieces(view, row, number) for row in range(grid.height)]
    return pair_up(piece for row in rows for piece in row) if _is_form(rows) else []


def _cells(grid: Grid, row: int) -> list[Cell]:
    return [cell for cell in map(grid.cell, range(*grid.row_starts[row : row + 2])) if cell.text]


def _pieces(view: View, row: int, number: int) -> list[Snippet]:
    pieces = []
    for cell in _cells(view.grid, row):
        extent = slot_extent(row, cell.col, row + 1, cell.col + cell.colspan)
        page = cell.page or next(iter(view.found.pages), None)
        is_bold = cell.evidence.bold or cell.tag == "th"
        origin = LooseText(cell.text, page, extent, cell.box, is_bold, cell.value)
        pieces.append(Snippet(cell.text, *extent, origin, number))
    return pieces


def _is_form(rows: list[list[Snippet]]) -> bool:
    """Whether a good share of the cells are labels, and not because they head a list."""
    rows = [[part for piece in row for part in cut(piece)] for row in rows if row]
    marks = [[piece.is_label or is_usual_label(piece.text) for piece in row] for row in rows]
    cells = sum(map(len, rows))
    if len(rows) <= 2:
        is_named = any(piece.is_label or standard_name(piece.text) for row in rows for piece in row)
        return is_named and 4 * sum(map(sum, marks)) >= cells
    return 5 * sum(map(sum, marks[1:])) >= cells - len(rows[0])


def _stated_amounts(view: View, number: int) -> Iterator[Field]:
    """Rows such as "Subtotal", "VAT 20%" and "Opening balance"."""
    height, header = view.grid.height, view.body.header_rows
    for row in sorted({*range(min(_ENDS, height)), *range(max(height - _ENDS, 0), height)}):
        pieces = [part for piece in _pieces(view, row, number) for part in cut(piece)]
        amounts = [piece for piece in pieces if fits("total", piece.text)]
        words = [piece for piece in pieces if kind_of(piece.text) is Kind.TEXT]
        if row in header or not amounts or not words or len(words) > 2:
            continue
        for label in words:
            name = standard_name(label.text) or ""
            is_wanted = name.endswith("balance") == (view.kind == "transactions")
            if holds(name) == "amount" and is_wanted and label.left < amounts[-1].left:
                yield field_of(label.text, amounts[-1:], label)
