"""Long columns keep their numbers as digits. They must say what short ones do."""

import random
from decimal import Decimal

import pandas
import pytest

import gridwright
from gridwright.base_table import view_of
from gridwright.interpret.types import Numbers
from tests.interpret.types.columns import from_sheet, labelled, shown, typed
from tests.support import read_html, table_of

COLUMNS = {
    "whole": ["1,204", "(37)", "—", "0", "", "$5"],
    "places vary": ["0.1", "12", "-3.25", "n/a", "1,000.005", "0.00"],
    "comma": ["1.204,50", "0,07", "3,10-", "12,00"],
    "widest float": ["99,999,999,999.999", "0.0000000000001"],
    "past a float": ["1,234,567,890,123,456.78", "0.5"],
    "widest integer": ["999,999,999,999,999,999", "-9,223,372,036,854,775,808"],
    "past 64 bits": ["9,223,372,036,854,775,808", "1"],
    "bare fractions": [".5", "0.25"],
    "exponents": ["1.5e3", "2.0e-7"],
}


@pytest.mark.parametrize("cells", COLUMNS.values(), ids=COLUMNS)
def test_length_changes_neither_values_nor_frames(cells):
    short, long = labelled(cells), labelled(cells * 40)
    assert shown(view_of(long).typed[1]) == shown(view_of(short).typed[1]) * 40
    expected = pandas.concat([short.to_pandas()["Value"]] * 40, ignore_index=True)
    pandas.testing.assert_series_equal(long.to_pandas()["Value"], expected, check_exact=True)


def test_a_frame_has_the_nearest_float_to_each_decimal():
    rng = random.Random(0)
    cells = [
        f"{rng.uniform(-1, 1) * 10 ** rng.randrange(8):.{rng.randrange(7)}f}" for _ in range(900)
    ]
    assert labelled(cells).to_pandas()["Value"].tolist() == list(map(float, cells))


def test_picked_numbers_are_those_of_the_whole_column():
    values = typed([f"{row}.5" if row % 7 else "-" for row in range(101)]).values
    assert isinstance(values, Numbers)
    for rows in [0], [100], [100, 0, 1], [49, 50, 51], range(101):
        assert values.pick(rows) == [values[row] or 0 for row in rows]


def test_stored_precision_is_kept():
    column = from_sheet([("33%", 1 / 3), ("50%", 0.5), ("n/a", None)] * 30)
    assert list(column.values) == [Decimal("33.3333333333333"), 50, None] * 30


@pytest.mark.parametrize("slip", [0, 40_000])
def test_an_unlabelled_total_of_a_long_table_is_checked(slip):
    rng = random.Random(1)
    rows = [[f"Shop {n}", rng.randrange(10**5), rng.randrange(10**5)] for n in range(2000)]
    rows.append(["Kaikki", sum(row[1] for row in rows), sum(row[2] for row in rows) + slip])
    table = table_of([["Shop", "Sales", "Costs"], *([str(cell) for cell in row] for row in rows)])
    assert table.row_roles[-1] == "total"
    assert table.needs_review == bool(slip)


def test_a_closing_group_of_a_long_table_totals_the_others_by_label():
    rng = random.Random(2)
    shops = [[rng.randrange(10**5) for _ in range(2)] for _ in range(200)]
    groups = {f"Shop {n}": figures for n, figures in enumerate(shops)}
    groups["Group"] = list(map(sum, zip(*shops, strict=True)))
    rows = "".join(
        f"<tr><td rowspan=2>{name}<td>Sales<td>{sales}<tr><td>Costs<td>{costs}"
        for name, (sales, costs) in groups.items()
    )
    [table] = read_html(f"<table><tr><th>Shop<th>Line<th>Amount{rows}</table>")
    assert table.verified == ("2 totals add up",)


def test_a_total_is_found_where_later_rows_take_back_what_earlier_ones_added():
    rng = random.Random(3)
    amounts = [rng.randrange(10**5) * (1 if n < 300 else -1) for n in range(600)]
    rows = [[f"Entry {n}", str(amount), str(3 * amount + n)] for n, amount in enumerate(amounts)]
    sums = [str(sum(int(row[column]) for row in rows)) for column in (1, 2)]
    table = table_of([["Entry", "Euros", "Crowns"], *rows, ["Kaikki", *sums]])
    assert table.verified == ("2 totals add up",)


def test_row_totals_are_checked_where_only_the_middle_rows_have_figures():
    rng = random.Random(4)
    parts = [[rng.randrange(10**5) * (300 < n < 1700) for _ in range(3)] for n in range(2000)]
    rows = [
        [f"Day {n}", *map(str, [*row, sum(row) + 900 * (n == 999)])] for n, row in enumerate(parts)
    ]
    [finding] = table_of([["Day", "Food", "Drink", "Rooms", "Total"], *rows]).findings
    assert (finding.kind, finding.cells[0]) == ("row_total", (1000, 4))


def test_packed_columns_are_typed_as_short_ones_are():
    lines = ["Ann Lee,2024-03-01,-0.50,007,yes", ",2023-11-09,1204.25,120,no", "Bo,,,5,"]
    short, long = (
        gridwright.read("\n".join(["Name,Day,Sum,Code,Paid", *lines * times]).encode())[0]
        for times in (2, 8000)
    )
    assert long.columns == short.columns
    assert long.records()[-6:] == short.records()
    pandas.testing.assert_frame_equal(long.to_pandas()[:6], short.to_pandas())
