from rich.cells import cell_len

from gridwright.writers.formats.box_drawing import draw
from tests.support import table_of
from tests.writers.grids import sales


def test_merges_are_drawn():
    assert list(draw(sales(), 80)) == [
        "Table 1: Sales",
        "┌────────┬──────┬───────────────┐",
        "│ Region │ Shop │     2025      │",
        "│        │      ├──────────┬────┤",
        "│        │      │       Q3 │ Q4 │",
        "├────────┼──────┼──────────┼────┤",
        "│ North  │ Quay │ 1,200.50 │  7 │",
        "│        ├──────┼──────────┼────┤",
        "│        │ Mill │   -30.00 │ 9¹ │",
        "├────────┼──────┼──────────┼────┤",
        "│ South  │ Pier │    12.25 │ 40 │",
        "└────────┴──────┴──────────┴────┘",
    ]


def test_a_wide_table_fits_and_loses_nothing():
    names = [f"name{n}" for n in range(20)]
    lines = list(draw(table_of([names, ["日本語 " * 12] * 20]), 60))
    assert max(map(cell_len, lines)) <= 60
    assert all(f"{name} " in "".join(lines) for name in names)


def test_a_long_table_says_what_it_leaves_out():
    assert "1 more row" in list(draw(sales(), 80, most_rows=2))[-1]


def test_escape_sequences_are_spelled_out():
    table = table_of([["a\x9b", "b"], ["\x1b[2J", "\u202ex"]], caption="\x1b]0;x\x07")
    lines = list(draw(table, 80))
    assert all(line.isprintable() for line in lines)
    assert r"\x1b[2J" in lines[4]
