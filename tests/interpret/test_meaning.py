"""Small files, each after a fault on a real one."""

from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

import gridwright
from tests.checks.sketch import doubts, kinds

CASES = Path(__file__).parents[1] / "cases" / "meaning"
pytestmark = pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")


def read(name, number=1, **options):
    return gridwright.read(CASES / name, **options)[number - 1]


def column(table, name):
    return [record[name] for record in table.records()]


def notes(table):
    return [finding.kind for finding in table.findings if not finding.needs_review]


@pytest.mark.parametrize("name", ["total_row_as_data.csv", "total_row_as_data_zh.csv"])
def test_a_total_that_does_not_add_up_is_still_no_record(name):
    table = read(name, data_only=True)
    assert len(table.records()) == 4
    assert {(each.kind, each.severity) for each in doubts(table)} == {("column_total", "error")}


@pytest.mark.parametrize(
    "name",
    [
        "rounded_percent_false_alarm.xlsx",
        "subtotal_fee_false_alarm.csv",
        "lone_percent_false_alarm.xlsx",
    ],
)
def test_right_figures_raise_no_finding(name):
    assert read(name).findings == []


def test_a_sheets_scale_holds_for_its_later_tables_with_a_doubt():
    table = read("scale_first_table_only.xlsx", 2, rescale=True)
    assert column(table, "Total")[0] == 95100
    assert set(kinds(table)) == {"assumed_scale"}


def test_rows_under_a_heading_of_percentages_are_not_rescaled():
    table = read("percent_rows_rescaled.xlsx", rescale=True, data_only=True)
    assert column(table, "Total") == [1317000, 1291000, 1269000, Decimal("-1.7"), Decimal("1.4")]
    assert table.row_units[-2:] == ["%", "%"]


def test_a_scale_in_a_cell_of_its_own_and_a_year_typed_once():
    table = read("scale_lost.xlsx", rescale=True)
    assert list(table.records()[1].values()) == [2023, "Feb", 1736000, 153000]
    assert table.rows(fill="blank")[1][0] == ""
    assert read("scale_lost.xlsx", long=True).records()[2] == {
        "row": "2023 / Feb",
        "column": "Adults",
        "value": 1736,
        "unit": "thousands",
        "period_start": date(2023, 2, 1),
        "period_end": date(2023, 2, 28),
    }


def test_a_dividend_below_the_earnings_per_share_is_per_share():
    table = read("dividend.html", rescale=True)
    assert column(table, "2026") == [5_200_000_000, 1_200_000_000, Decimal("1.57"), 2]
    assert not table.needs_review


def test_rescaling_reaches_text(tmp_path):
    table = read("dividend.html", rescale=True)
    gridwright.write(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1:4:2] == [
        "Revenue,5200000000,4900000000",
        "Earnings per share,$ 1.57,$ 1.44",
    ]
    assert table.with_options(long=True).rows()[0] == ["Revenue", "2026", "5200000000", "$"]
    printed = table.with_options(long=True, rescale=False)
    assert printed.rows()[0] == ["Revenue", "2026", "$ 5,200", "$ millions"]


@pytest.mark.parametrize(
    ("name", "units"),
    [("unit_per_lost.csv", [None, "$/bbl", "$/kg"]), ("false_currency_unit.csv", [None] * 3)],
)
def test_units(name, units):
    assert [each.unit for each in read(name).columns] == units


def test_a_point_between_commas_is_a_decimal_point():
    table = read("three_decimals.csv")
    assert column(table, "Weight (kg)") == [Decimal("1.250"), 120, Decimal("2.375"), 450]
    assert not table.needs_review


def test_country_codes_are_no_booleans():
    assert column(read("country_no.csv"), "Country") == ["NO", "SI", "NO"]


@pytest.mark.parametrize("name", ["stacked.html", "stacked.pdf"])
def test_stacked_figures_read_back_as_two(name, tmp_path):
    gridwright.write(read(name), tmp_path / "out.csv")
    [table] = gridwright.read(tmp_path / "out.csv")
    assert column(table, "Price")[1].split() == ["900", "950"]
    assert kinds(table) == kinds(read(name)) == ["numbers_as_text"]


def test_a_status_is_kept_beside_the_numbers():
    table = read("status_word_makes_text.html")
    assert column(table, "Spaces") == [120, "Closed", 340, 85, 210]
    frame = table.to_pandas()
    assert (frame["Spaces"].dtype, frame["Spaces (text)"][1]) == ("Int64", "Closed")
    assert notes(table)
    assert not table.needs_review


def test_mixed_decimal_marks_are_a_doubt_that_names_them():
    [finding] = doubts(read("mixed_decimal_silent_text.csv"))
    assert "'1.25' and '100,00' have different decimal marks" in finding.message


def test_compact_dates():
    assert column(read("compact_dates.csv"), "TradeDate")[2] == date(2024, 2, 29)


def test_months_of_a_statistical_release():
    record = read("year_month.csv", long=True).records()[1]
    assert (record["row"], record["period_end"]) == ("2024M02", date(2024, 2, 29))


def test_floats_of_seventeen_digits_are_floats():
    output = read("float_csv_object_dtype.csv").to_pandas()["Output"]
    assert (output.dtype, output[1]) == ("Float64", -2.126)


def test_withheld_values_are_noted():
    table = read("suppressed_star.html")
    [finding] = table.findings
    assert (finding.kind, finding.cells) == ("withheld", ((3, 2), (5, 2)))


def test_dot_leaders_are_no_part_of_a_label():
    table = read("outline_labels.xlsx", data_only=True)
    assert column(table, "Period") == ["November", "December", "January", "February"]
    assert table.with_options(long=True).records()[-1]["period_start"] == date(2024, 2, 1)


def test_labels_that_only_a_narrow_screen_shows_are_no_part_of_a_value():
    assert read("responsive_labels.html").records()[0] == {
        "Garage": "North",
        "Spaces": 120,
        "Free": 31,
    }
