"""Fields that were read as a table, or as its closing rows."""

from collections.abc import Iterator

from gridwright.core.fields import Field
from gridwright.core.items import LooseText, slot_extent
from gridwright.interpret.fields.pairs import pair_up
from gridwright.interpret.fields.plausible import Pair
from gridwright.interpret.fields.snippets import Snippet, cut
from gridwright.interpret.view import View
from gridwright.options import LIST_KINDS
from gridwright.text.field_labels import fits, holds, is_usual_label, may_be_label, standard_name
from gridwright.text.kinds import Kind, kind_of

_MOST_ROWS, _MOST_COLUMNS = 60, 12  # of a form
_ENDS = 10  # rows at each end of a list, which may state its totals and balances


def table_fields(view: View, number: int) -> list[Field]:
    if view.kind in LIST_KINDS:
        return list(_stated_amounts(view, number))
    return pair_up(form_cells(view, number))


def form_cells(view: View, number: int) -> list[Snippet]:
    """A table's cells, if it is a form: many are labels, and not because they head a list."""
    grid = view.grid
    if grid.height > _MOST_ROWS or grid.width > _MOST_COLUMNS:
        return []
    rows = list(filter(None, (_row(view, row, number) for row in range(grid.height))))
    is_form = rows and _is_form(rows) and not view.kind
    return [cell for row in rows for cell in row] if is_form else []


def _is_form(rows: list[list[Snippet]]) -> bool:
    marks = [[_is_marked(cell) for cell in row] for row in rows]
    cells = sum(map(len, rows))
    if len(rows) <= 2:
        is_named = any(":" in cell.text or standard_name(cell.text) for row in rows for cell in row)
        return is_named and 4 * sum(map(sum, marks)) >= cells
    names = {standard_name(row[0].text) for row in rows if len(row) == 2}
    if names >= {"opening_balance", "closing_balance"}:
        return True  # an account's summary
    if max(map(len, rows)) == 2 and not (len(marks[0]) == 2 and all(marks[0])):
        # A list of properties has values of many sorts.
        are_labels = all(may_be_label(row[0].text.rstrip(": ")) for row in rows if row[1:])
        sorts = {kind_of(row[1].text) for row in rows if row[1:]}
        if are_labels and Kind.TEXT in sorts and any(row[0] for row in marks):
            return True
    return 5 * sum(map(sum, marks[1:])) >= cells - len(rows[0])


def _is_marked(cell: Snippet) -> bool:
    return is_usual_label(cell.text) or cell.text[0] == ":" or any(it.is_label for it in cut(cell))


def _row(view: View, row: int, number: int) -> list[Snippet]:
    snippets = []
    for cell in map(view.grid.cell, range(*view.grid.row_starts[row : row + 2])):
        extent = slot_extent(row, cell.col, row + 1, cell.col + cell.colspan)
        page = cell.page or next(iter(view.found.pages), None)
        is_bold = cell.evidence.bold or cell.tag == "th"
        origin = LooseText(cell.text, page, extent, cell.box, is_bold, cell.value)
        snippets += [Snippet(cell.text, *extent, origin, number)] if cell.text.strip() else []
    return snippets


def _stated_amounts(view: View, number: int) -> Iterator[Field]:
    """The rows of line items and transactions such as "Subtotal" and "Opening balance"."""
    rows = view.body.grid_rows
    for row in dict.fromkeys([*rows[:_ENDS], *rows[-_ENDS:]]):
        snippets = [part for cell in _row(view, row, number) for part in cut(cell)]
        amounts = [snippet for snippet in snippets if fits("total", snippet.text)]
        for label in snippets if amounts else ():
            name = standard_name(label.text) or ""
            is_wanted = name.endswith("balance") == (view.kind == "transactions")
            if holds(name) == "amount" and is_wanted and label.left < amounts[-1].left:
                yield Pair([label], amounts[-1:]).as_field()
