from decimal import Decimal

import pytest

import gridwright
from gridwright.errors import OptionError
from tests.interpret.test_headers import table

ROWS = [
    "<th rowspan=2>Item|<th colspan=2>2025",
    "<th>Q3|<th>Q4",
    "<th colspan=3>Metals",
    "<a href=/tin>Tin</a>|<td data-sort=4 data-id=x>4|1.5",
    "Zinc|<td colspan=2>6",
    "Total|10|7.5",
]


def test_fill_blank_gives_a_merged_value_once():
    assert table(*ROWS).rows(fill="blank")[::2] == [["Metals", "", ""], ["Zinc", "6", ""]]
    tall = table("<th>a|<th>b", "<td rowspan=2>x|1", "2")
    assert tall.rows(fill="blank") == [["x", "1"], ["", "2"]]


@pytest.mark.parametrize(
    ("options", "row"),
    [
        ({"keep": ["2025 / Q4", "Item"]}, ["1.5", "Tin"]),
        ({"keep": "2025"}, ["4", "1.5"]),
        ({"keep": [1, "3"]}, ["Tin", "1.5"]),
        ({"drop": "2025 / Q3"}, ["Tin", "1.5"]),
        ({"links": True}, ["Tin", "/tin", "4", "1.5"]),
        ({"data_attributes": "sort"}, ["Tin", "4", "4", "1.5"]),
        ({"data_attributes": "*", "keep": 2}, ["4", "4", "x"]),
        ({"role_column": True, "keep": 1}, ["Tin", "data"]),
    ],
)
def test_columns_are_chosen_and_added(options, row):
    assert table(*ROWS, **options).rows()[1] == row


def test_an_unknown_column_is_an_error_with_a_hint():
    with pytest.raises(OptionError, match="did you mean 'Item'"):
        table(*ROWS, keep="item").rows()


def test_rows_are_chosen():
    assert [row[0] for row in table(*ROWS, data_only=True).rows()] == ["Tin", "Zinc"]
    limited = table(*ROWS, max_rows=2)
    assert (len(limited.records()), limited.row_roles) == (2, ["section", "data"])


def test_long_format():
    assert table(*ROWS, long=True, data_only=True).records()[:2] == [
        {"row": "Metals / Tin", "column": "2025 / Q3", "value": Decimal(4), "unit": None},
        {"row": "Metals / Tin", "column": "2025 / Q4", "value": Decimal("1.5"), "unit": None},
    ]


@pytest.mark.parametrize("first", ["Peru", "01"])
def test_all_words_ahead_of_the_figures_name_a_long_row(first):
    data = f"Place,Sex,Count\n{first},Female,10\n{first[::-1]},Male,15\n".encode()
    records = gridwright.read(data, long=True)[0].records()
    assert records[0] == {"row": f"{first} / Female", "column": "Count", "value": 10, "unit": None}


def test_a_row_of_percentages_under_years_is_not_rescaled():
    years = "".join(f"<tr><td>{2010 + n}<td>2,{n}00" for n in range(6))
    rows = f"<tr><th>Year<th>Visits{years}<tr><td>% change on a year earlier<td>5"
    page = f"<table><caption>Visits, in thousands</caption>{rows}</table>".encode()
    values = [record["Visits"] for record in gridwright.read(page, rescale=True)[0].records()]
    assert values[-2:] == [2_500_000, 5]


def test_long_format_keeps_values_of_other_types():
    mixed = table("<th>Item|<th>Tons|<th>State", "Tin|4|sold", "Zinc|5|kept", long=True)
    assert [record["value"] for record in mixed.records()] == [4, "sold", 5, "kept"]


def test_earnings_per_share_of_three_places_are_not_rescaled():
    rows = "<tr><th><th>2021<tr><td>Net sales<td>$12,861<tr><td>Net income<td>$939"
    rows += "<tr><td>Basic earnings per share:<td><tr><td>Continuing operations<td>$0.604"
    page = f"<table><caption>Income, $ in millions</caption>{rows}</table>".encode()
    values = [record["2021"] for record in gridwright.read(page, rescale=True)[0].records()]
    assert values[1:] == [939_000_000, None, Decimal("0.604")]
