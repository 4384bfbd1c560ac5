"""Made-up files, each after a fault on a real one: a record lost, or two tables read as one."""

from pathlib import Path

import pytest

import gridwright

UNNAMED = ["column_1", "column_2"]
PRICES = ["Item", "Unit", "Price"]
# For each table, its column names and how many records it has.
EXPECTED = {
    "blank_line_splits.csv": [(["order", "amount", "shipped"], 5)],
    "first_row_into_header.html": [(["Zone", "Garage", "Free", "Trend", "Updated"], 5)],
    "first_row_into_header.xlsx": [(["Shift", "Friday", "Saturday"], 4), (UNNAMED, 5)],
    "headerless_units.csv": [([*UNNAMED, "column_3"], 4)],
    "key_row_above_header.xlsx": [(["Date", "Spot price of widgets (dollars each)"], 60)],
    "last_line_into_notes.csv": [(["Date", "Value date", "Description", "Out", "In"], 6)],
    "last_row_dropped.csv": [(["task", "owner", "hours"], 31)],
    "price_list_halves.xlsx": [(PRICES, 6), (PRICES, 8)],
    "series_metadata_rows.xlsx": [(["column_1", "Sales ; North ;", "Sales ; South ;"], 60)],
    "side_box_joined.xlsx": [
        (["Room", "Item", "Count", "Price", "Total", "Comment"], 6),
        (UNNAMED, 3),
    ],
    "stacked_tables_merged.xlsx": [
        (["column_1", "North", "South", "West", "Total"], 4),
        (["Area", "Index", "< 0.95", "0.95 - 1.05", "> 1.05"], 1),
    ],
    "two_small_tables_merged.xlsx": [(["column_1", "Roof"], 3), (["column_1", "Fence"], 3)],
}


def read(name):
    return gridwright.read(Path(__file__).parents[2] / "cases" / "meaning" / name)


@pytest.mark.parametrize("name", EXPECTED)
def test_tables_headers_and_records(name):
    found = [([column.name for column in table.columns], len(table.rows())) for table in read(name)]
    assert found == EXPECTED[name]


def test_titles_in_the_corner_of_a_tall_header():
    (table,) = read("title_in_header.xlsx")
    first, *_, last = (column.name for column in table.columns)
    assert (first, last) == ("Date", "Cyclically Adjusted Price Earnings Ratio P/E10 or CAPE")
    assert table.caption == "Market data used in my book, 2000, 2005, updated A. N. Author"
    assert len(table.rows()) == 190
