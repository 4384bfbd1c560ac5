"""A draft's merged cells, kept only where the style lets a reader see them."""

from collections.abc import Iterator
from itertools import takewhile

from generator.draft import LEFT, UP, Draft
from generator.model import Cell
from generator.styles import Style


def drafted_cells(draft: Draft, style: Style) -> Iterator[Cell]:
    """A cell that is merged both ways has LEFT along its first row, and UP in all the others."""
    for row, (_, texts) in enumerate(draft.rows):
        for col, text in enumerate(texts):
            if text not in (LEFT, UP):
                below = (draft.rows[later].texts[col] for later in range(row + 1, len(draft.rows)))
                rowspan = 1 + len(list(takewhile(UP.__eq__, below)))
                colspan = 1 + len(list(takewhile(LEFT.__eq__, texts[col + 1 :])))
                yield Cell(row, col, text, style.type, rowspan, colspan)


def visible_cells(draft: Draft, style: Style) -> list[Cell]:
    cells = []
    for cell in drafted_cells(draft, style):
        home = _home(cell, draft, style)
        cells += _taken_apart(cell, home) if home else [cell]
    return sorted(cells, key=lambda cell: (cell.row, cell.col))


def _home(cell: Cell, draft: Draft, style: Style) -> tuple[int, int] | None:
    """Where the text goes if the page cannot show the merge; None if it can."""
    role, first = draft.rows[cell.row].role, (cell.row, cell.col)
    if cell.rowspan > 1 and role == "head":
        boxed = style.between_rows or (style.between_columns and style.under_spanner)
        shown = boxed or style.head_valign == "middle"
        return None if shown else (cell.row + cell.rowspan - 1, cell.col)
    if cell.rowspan > 1:
        is_apart = style.between_groups or style.group_gap or style.centres_labels
        parted = is_apart and is_label(cell, draft)
        beside_all = style.valign == "middle" or "\n" in cell.text
        return None if style.between_rows or (parted and beside_all) else first
    if role == "data" and cell.colspan > 1 and cell.colspan % 2 and not style.between_columns:
        return cell.row, cell.col + cell.colspan // 2  # centred, it seems to be the middle one's
    return None


def is_label(cell: Cell, draft: Draft) -> bool:
    """Whether a merged cell names a group of rows, which rules can then set apart."""
    return cell.col == 0 or set(draft.columns[: cell.col + 1]) == {"t"}


def _taken_apart(cell: Cell, home: tuple[int, int]) -> list[Cell]:
    return [
        Cell(row, col, cell.text if (row, col) == home else "", cell.type)
        for row in range(cell.row, cell.row + cell.rowspan)
        for col in range(cell.col, cell.col + cell.colspan)
    ]
