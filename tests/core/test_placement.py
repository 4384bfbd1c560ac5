import pickle

import pytest
from hypothesis import given

from gridwright.core.grid import Cell, Cells
from gridwright.core.limits import Limits
from gridwright.core.placement import place, place_cells
from gridwright.errors import LimitError
from tests.strategies import as_markup, loose_rows
from tests.support import read_html


def placed(rows, limits=None):
    cells = [cell for row in rows for cell in row]
    spans = {i: cell[1:] for i, cell in enumerate(cells) if cell[1:] != (1, 1)}
    source = Cells([cell[0] for cell in cells], [len(row) for row in rows], spans)
    return place(source, limits or Limits())


def slot_by_slot(rows):
    """The HTML standard's table model, as plainly as it can be written."""
    taken, cells = set(), []
    for row, line in enumerate(rows):
        col = 0
        for text, rowspan, colspan in line:
            while (row, col) in taken:
                col += 1
            height = min(rowspan, len(rows) - row)
            taken |= {(row + r, col + c) for r in range(height) for c in range(colspan)}
            cells.append((row, col, height, colspan, text))
            col += colspan
    return cells, taken


@given(loose_rows())
def test_placement_follows_the_table_model(rows):
    grid = placed(rows)
    expected, taken = slot_by_slot(rows)
    assert [cell[:5] for cell in grid.cells()] == expected
    for row in range(grid.height):
        for col in range(grid.width):
            cell = grid.cell_at(row, col)
            assert (cell is not None) == ((row, col) in taken)
            if cell:
                assert 0 <= row - cell.row < cell.rowspan
                assert 0 <= col - cell.col < cell.colspan


@given(loose_rows())
def test_placed_cells_stay_where_they_are(rows):
    grid = placed(rows)
    again = place_cells(grid.cells(), Limits(), grid.height)
    assert list(again.cells()) == list(grid.cells())


def test_gaps_between_positioned_cells_become_empty_cells():
    grid = place_cells([Cell(1, 2, 1, 1, "b"), Cell(0, 0, 2, 1, "a")], Limits())
    assert [cell[:5] for cell in grid.cells()] == [
        (0, 0, 2, 1, "a"),
        (1, 1, 1, 1, ""),
        (1, 2, 1, 1, "b"),
    ]


def test_overlapping_cells_are_both_kept_and_named():
    grid = placed([[("a", 1, 1), ("tall", 2, 1)], [("wide", 1, 2)]])
    assert [cell.text for cell in grid.cells()] == ["a", "tall", "wide"]
    assert [(f.kind, f.severity, f.cells) for f in grid.findings] == [
        ("overlap", "doubt", ((1, 0), (1, 1)))
    ]


def test_short_rows_and_long_spans_are_noted():
    grid = placed([[("a", 9, 1), ("b", 1, 1), ("c", 1, 1)], [("d", 1, 1)]])
    assert {f.kind: f.cells for f in grid.findings} == {
        "short_row": ((1, 2),),
        "span_clipped": ((0, 0),),
    }


@pytest.mark.parametrize(
    ("rows", "limit"),
    [
        ([[("x", 65534, 1000)] * 50, *[[]] * 20_000], "filled_slots"),
        ([[("x", 1, 1000)] * 20_000], "filled_slots"),
        ([[("x", 1, 1)] * 20_000, *[[("y", 1, 1)]] * 20_000], "grid_slots"),
        ([[("x" * 1_000_000, 1, 1000)]], "repeated_text"),
    ],
)
def test_a_small_input_cannot_claim_a_huge_grid(rows, limit):
    with pytest.raises(LimitError, match=f"--limit {limit}="):
        placed(rows)


def test_a_table_survives_pickling():
    table = read_html(as_markup([[("a", 1, 2)], [("b", 1, 1), ("c", 1, 1)]]))[0]
    assert pickle.loads(pickle.dumps(table)).cells == table.cells
