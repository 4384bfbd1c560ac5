"""Tables as banks, brokers, election offices and statistical offices export them."""

import io
from datetime import date

import pytest
import xlsxwriter

import gridwright
from tests.checks.sketch import doubts, kinds, sketch
from tests.interpret.types.columns import from_sheet

pytestmark = pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")


def export(text, **options):
    lines = (line.strip().replace("|", ",") for line in text.strip().splitlines())
    [table] = gridwright.read("\n".join(lines).encode(), **options)
    return table


ACCOUNTS = """Account|Date|Amount|Balance
    Cash|2024-01-13|1000.00|1500.00\nCash|2024-01-14|-20.15|1479.85
    Cash|2024-01-15|-30.00|1449.85\nCash|2024-01-18|-800.00|649.85
    Savings|2024-01-02|1.21|5001.21\nSavings|2024-01-20|100.00|5101.21
    Savings|2024-01-22|50.00|5151.21"""
ONE_DAY = """Date|Text|Amount|Balance
    2024-01-13|Pay|1000.00|1500.00\n2024-01-14|Bakery|-5.00|1474.85
    2024-01-14|Shop|-20.15|1479.85\n2024-01-15|Shop|-30.00|1444.85
    2024-01-18|Rent|-800.00|644.85\n2024-01-17|Fuel|-44.00|600.85
    2024-01-20|Fuel|-40.00|560.85\n2024-01-21|Fuel|-41.00|519.85"""
TRADES = """Date|Type|Quantity|Price|Amount
    2023-01-03|Buy|3|120.50|-361.50\n2023-01-14|Buy|10|12.10|-121.00
    2023-02-03|Dividend|3|0.23|0.59\n2023-02-20|Sell|4|13.00|52.00
    2023-03-03|Buy|7|31.20|-218.40"""


@pytest.mark.parametrize(
    ("text", "right", "wrong", "kind"),
    [
        (ACCOUNTS, "|100.00", "|700.00", "balance"),
        (ONE_DAY, "-800.00", "-300.00", "balance"),
        (TRADES, "218.40", "278.40", "line_amount"),
    ],
    ids=["two accounts", "a day's entries in any order", "a dividend among trades"],
)
def test_only_a_wrong_figure_is_flagged(text, right, wrong, kind):
    assert doubts(export(text)) == []
    assert kind in kinds(export(text.replace(right, wrong)))


def test_a_row_that_is_there_twice_is_no_change_of_order():
    twice = ONE_DAY.replace("2024-01-20", "2024-01-17|Fuel|-44.00|600.85\n2024-01-20")
    assert "balance" in kinds(export(twice))


@pytest.mark.parametrize(
    ("odd", "severity"),
    [("572/720", "note"), ("-5 to 17", "note"), ("5 plus tax", "note"), ("1O5", "doubt")],
)
def test_only_what_may_be_a_mistyped_number_is_a_doubt(odd, severity):
    rows = [f"Ward {n}|{n * 7}|{n * n}" for n in range(1, 12)]
    table = export("\n".join(["Ward|Votes|Seats", *rows, f"Last|{odd}|3"]))
    assert [(each.kind, each.severity) for each in table.findings] == [("wrong_type", severity)]


WARDS = """Ward|Voters|Dunn|Ortiz
    North|||\nPolls|500|60|58\nPost|500|41|39\nLate|500|0|0
    South|||\nPolls|410|70|44\nPost|410|23|39\nLate|410|1|1
    East|||\nPolls|220|35|17\nPost|220|12|19\nLate|||
    Total|||\nPolls|1130|165|119\nPost|1130|76|97\nLate|1130|1|1"""


def test_groups_of_the_same_labels_and_their_closing_group():
    table = export(WARDS)
    assert table.row_roles == ["section", *["data"] * 3] * 3 + ["section", *["total"] * 3]
    assert table.row_paths[11] == ("East", "Late")
    assert doubts(table) == []


def test_two_questions_side_by_side_add_to_twice_a_hundred():
    rows = [f"W{n}|{50 + n}%|{50 - n}%||" for n in range(1, 9)]
    assert doubts(export("\n".join(["Ward|Yes|No|For|Against", *rows, "X|70%|30%|9%|91%"]))) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("||2023|||2024|\nArea|M|F|X|M|F|X\nA|1|2|9|4|5|8\nB|3|2|7|1|1|6", "2023 / M|2024 / X"),
        ("Sum of Cost|Year||\nTeam|Old|New|Lost\nA|15|17|2\nB|21|28|4", "Old|Lost"),
    ],
    ids=["labels over the middle", "pivot table"],
)
def test_first_and_last_heading(text, names):
    columns = export(text).columns
    assert f"{columns[1].name}|{columns[-1].name}" == names


def test_a_row_that_numbers_the_columns_is_no_part_of_their_names():
    table = export("Area|Men|Women\n1|2|3\nNorth|15|17\nSouth|21|28", header_rows=2)
    assert [column.name for column in table.columns] == ["Area", "Men", "Women"]


def test_an_outer_label_typed_once_holds_for_the_rows_below():
    table = export("Office|Name|Votes\nMayor|Dunn|15\n|Ortiz|21\nClerk|Lee|9\n|Shah|30")
    assert table.row_paths[3] == ("Clerk", "Shah")


def test_dots_that_indent_a_label_are_no_part_of_it():
    table = export("State|People\n.Alabama|51\n.Alaska|7\n.Arizona|74")
    assert table.rows()[1] == ["Alaska", "7"]


def test_days_in_several_formats():
    table = export("Day|Cost\n2026-03-04|5\n14 March 2026|7")
    assert table.records()[1]["Day"] == date(2026, 3, 14)
    assert [each.kind for each in table.findings] == ["mixed_dates"]


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("Shares (%)\nTeam|Home|Away\nA|15|17\nB|21|28", "%"),
        ("Team|Home|Away\nA|15|17\nB|21|28\n\nNote: all figures are in thousands", "thousands"),
        ("Team|Euro area|Away\nA|15|17\nB|21|28", None),
        ("Team|Pct 12|Away\nA|15|17\nB|21|28", None),
        ("Team|Section 162(m)|Away\nA|15|17\nB|21|28", None),
    ],
)
def test_units(text, unit):
    assert export(text).columns[1].unit == unit


def test_running_text_may_state_the_scale_of_all_tables():
    page = b"""<p>All amounts in this report are in thousands of dollars.
    <p>A<p>B<p>C<p>D<p>E<h2>Sales</h2><table><tr><th><th>2026<tr><td>Home<td>$ 120</table>"""
    [table] = gridwright.read(page, rescale=True)
    assert table.records()[0]["2026"] == 120_000


@pytest.mark.parametrize(
    "label", ["T2 2024", "2e trimestre 2024", "2024年第2季度", "abril de 2024"]
)
def test_periods_in_other_languages(label):
    [record] = sketch(f"Period|Sales\n{label}|5", long=True, periods=True).records()
    assert record["period_start"] == date(2024, 4, 1)


@pytest.mark.parametrize(
    ("text", "start", "end", "doubted"),
    [
        ("Period|Sales\nQ1 2024|5\nQ2 2024|6", "2024-01-01", "2024-03-31", False),
        ("Year|Sales\n2006–07|5\n2007–08|6", "2006-01-01", "2007-12-31", True),
        ("Year ended 30 June|Sales\n2006–07|5\n2007–08|6", "2006-07-01", "2007-06-30", False),
        ("|Three months ended June 30, 2023\nSales|5\nCosts|6", "2023-04-01", "2023-06-30", False),
        ("Year|Jan|Feb\n2023|5|6\n2024|7|8", "2023-01-01", "2023-01-31", False),
    ],
)
def test_the_start_and_end_of_a_period(text, start, end, doubted):
    table = sketch(text, long=True)
    first = table.records()[0]
    assert (str(first["period_start"]), str(first["period_end"])) == (start, end)
    assert kinds(table) == ["assumed_period"] * doubted


def test_a_row_of_units_describes_the_columns_of_any_table():
    table = export("Plant|Output|Height\nUnit|kg|m\nNorth|15|17\nSouth|21|28")
    assert [column.unit for column in table.columns] == [None, "kg", "m"]
    assert len(table.records()) == 2


def test_a_row_that_tells_two_series_apart_stays_in_their_names():
    table = export(
        "|Sales|Sales\nSeries Type|Trend|Original\nFrequency|Month|Month\n"
        "2024-01-01|5|6\n2024-02-01|7|8"
    )
    assert "Trend" in table.columns[1].name
    assert table.columns[1].metadata == {"Frequency": "Month"}


def test_a_total_that_is_reported_is_no_record_wherever_it_stands():
    table = export("Region,Sales\nNorth,100\nSouth,200\nTotal,450\nAbroad,50")
    assert (table.row_roles[2], kinds(table)) == ("total", ["column_total"])


def test_a_word_over_numbers_that_was_not_taken_for_a_header_is_a_doubt():
    table = export("Name,Qty,1359.5\nA,1,2.5\nB,2,3.5\nC,4,1.5")
    assert kinds(table) == ["numbers_as_text"]


def test_a_row_of_times_leaves_its_columns_numbers():
    table = export(",North,South\nPeak,6100,7020\nShort,20,410\nEnergy,131,170\nAt,20:10,15:45")
    assert [record["North"] for record in table.records()] == [6100, 20, 131, "20:10"]
    assert doubts(table) == []


def test_a_remark_that_figures_are_unaudited_is_no_wrong_value():
    table = sketch("|2025|2024\nAssets|(Unaudited)|\nCash|120|95\nStock|41|77\nPlant|871|640")
    assert (table.records()[-1]["2025"], doubts(table)) == (871, [])


def test_a_change_in_percent_below_years_takes_no_scale():
    years = "".join(f"{year}|{2000 + year % 7 * 31}\n" for year in range(2001, 2020))
    text = f"Visits (thousands)\nYear|Visits\n{years}% change on 2018|3"
    *_, last_year, change = export(text, rescale=True).records()
    assert (last_year["Visits"], change["Visits"]) == (2_093_000, 3)


def test_sections_over_the_values_state_their_units():
    across = "<tr><td><td colspan=2>"
    rows = "<tr><td>Women<td>{}<td>{}<tr><td>Age:<td><td><tr><td>Young<td>{}<td>{}"
    page = (
        "<table><tr><th><th>North<th>South<tr><td>Sites<td>7<td>9"
        f"{across}Estimate ('000){rows.format(12.1, 9.3, 4.4, 3.1)}"
        f"{across}Proportion (%){rows.format(47.5, 48.4, 17.2, 16.3)}</table>"
    )
    [table] = gridwright.read(page.encode(), long=True, rescale=True)
    north = [(str(r["value"]), r["unit"]) for r in table.records() if r["column"] == "North"]
    assert north == [("7", None), ("12100", None), ("4400", None), ("47.5", "%"), ("17.2", "%")]


def test_small_counts_that_are_given_as_ranges_or_withheld_leave_a_column_numbers():
    table = export("Area|Cases\nA|12\nB|1 to 4\nC|40\nD|np\nE|1 to 4\nF|9\nG|31")
    assert [r["Cases"] for r in table.records()] == [12, "1 to 4", 40, None, "1 to 4", 9, 31]
    assert {finding.kind for finding in table.findings} == {"withheld", "wrong_type"}
    assert not table.needs_review


def test_a_count_under_a_few_dated_records_is_a_note():
    table = export("Date|Amount\n2024-03-01|1.50\n2024-03-02|2.50\n2024-03-03|3.50\n3 records|")
    assert (table.columns[0].type, table.notes) == ("date", ("3 records",))


def test_a_plural_in_brackets_is_no_unit():
    table = export("Run|Time(s)|Player(s)\nA|12|2\nB|14|3")
    assert [column.unit for column in table.columns] == [None, "s", None]


def test_times_in_two_formats_are_read_with_a_note():
    table = export("Id|Time\nA|18.01.2025 15:18:55\nB|2025-01-01 10:12:27\nC|2024-12-06 09:00:00")
    assert [record["Time"].day for record in table.records()] == [18, 1, 6]
    assert [(each.kind, each.severity) for each in table.findings] == [("mixed_dates", "note")]


def test_times_with_and_without_a_zone_are_not_mixed():
    table = export("Id|Time\nA|2025-01-18 15:18:55Z\nB|2025-01-01 10:12:27")
    assert table.columns[1].type == "text"


@pytest.mark.parametrize(("fraction", "expected"), [(".25", ["numbers_as_text"]), ("", [])])
def test_codes_among_the_fractions_of_an_export_are_a_doubt(fraction, expected):
    text = f"Item|Value\nA|41{fraction}\nB|17{fraction}\nC|33{fraction}\nD|KX2290\nE|KX8120"
    assert kinds(export(text)) == expected


def test_a_remark_among_a_few_stored_numbers_leaves_them_numbers():
    marks, saved = [7, "10 - or 9?", 9, 4], io.BytesIO()
    with xlsxwriter.Workbook(saved) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["Pupil", "Ann", "Ben", "Cy", "Di"])
        sheet.write_column(0, 1, ["Mark", *marks])
    [table] = gridwright.read(saved.getvalue())
    assert [record["Mark"] for record in table.records()] == marks


def test_labels_of_groups_over_spacers_are_a_doubt():
    text = """||Mayor||||Sheriff|
        Ward|Ames||Bell|Cole|Dunn||Eads
        North|120||95|31|140||88
        South|77||104|12|61||130"""
    assert kinds(export(text)) == ["loose_heading"]


def test_a_row_of_units_under_a_marked_header_describes_its_columns():
    page = (
        "<table><tr><th>Site<th>Depth<th>Flow<tr><td>Unit<td>m<td>km/h"
        "<tr><td>Weir<td>1.5<td>4<tr><td>Ford<td>0.4<td>7</table>"
    )
    [table] = gridwright.read(page.encode())
    assert ([column.unit for column in table.columns], len(table.rows())) == (
        [None, "m", "km/h"],
        2,
    )


def test_a_row_that_is_priced_by_the_tonne_takes_no_scale():
    text = "(in $ millions)\nItem|2025|2024\nSales|5200|4900\nCost ($/t)|312|298"
    table = export(text, rescale=True)
    assert [record["2025"] for record in table.records()] == [5_200_000_000, 312]
    assert table.row_units[1] == "$/t"


def test_shares_are_percentages_under_a_line_that_says_so_and_their_base_is_not():
    table = export("Answers (percent)\nGroup|Yes|No|Base\nYoung|41.5|58.5|310\nOld|63.0|37.0|288")
    assert [column.unit for column in table.columns] == [None, "%", "%", None]


def test_dates_as_text_beside_stored_ones_that_may_be_turned_are_a_doubt():
    cells = [("04/03/2024", date(2024, 3, 4)), ("25/04/2024", "25/04/2024")]
    findings = from_sheet([*cells, ("26/04/2024", "26/04/2024")]).findings
    assert [(each.kind, each.severity) for each in findings] == [("mixed_dates", "doubt")]


def test_a_group_label_typed_over_each_column_leaves_the_header_open():
    text = """Precinct|Voters|Cast|Mayor|Mayor
        Candidate|||Ames|Bell
        North|1091|144|80|64
        South|1044|536|230|306"""
    assert [column.name for column in export(text).columns][3:] == ["Mayor / Ames", "Mayor / Bell"]
