"""Examples for the network that says how likely a table is right."""

from gridwright import Cell, Limits
from gridwright.core.placement import place_cells
from gridwright.layout.cells import draft_to_grid
from gridwright.layout.doubt import evidence, find_signs
from gridwright.layout.view import View
from gridwright.metrics import score
from gridwright.options import DEFAULTS

RIGHT_FROM = 0.9  # TEDS


def doubt_examples(printed):
    for page, tables in printed:
        view = View(page, 0, DEFAULTS)
        found = [draft_to_grid(each.draft, page, Limits()) for each in view.accepted]
        truths = [_grid(cells) for cells in tables]
        report = score(
            truths, [_grid(cell[:5] for cell in grid.cells()) for grid in found], ignore_spaces=True
        )
        right = {each.result_table for each in report.tables if each.scores.teds >= RIGHT_FROM}
        for number, each in enumerate(view.accepted, 1):
            signs = find_signs(each.draft, each.odds, view.lines_next_to(each))
            yield evidence(each.draft, signs), number in right


def _grid(cells):
    """In one case, since the variations change it."""
    return place_cells((Cell(*cell[:4], cell[4].casefold()) for cell in cells), Limits())
