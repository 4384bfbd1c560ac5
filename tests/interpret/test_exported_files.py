"""Small files as programs and offices export them, read from end to end."""

from datetime import date

import pytest

import gridwright


def read(*lines, **options):
    return gridwright.read("\n".join(lines).encode(), delimiter="|", **options)


def column(table, name):
    return [record[name] for record in table.records()]


def doubts(table):
    return {finding.kind for finding in table.findings if finding.needs_review}


@pytest.mark.parametrize(
    ("last", "role", "found"),
    [
        ("|55|14900", "total", {"column_total"}),
        ("|48|12730", "total", set()),
        ("|9|900", "data", set()),
    ],
)
def test_a_last_row_without_a_label(last, role, found):
    (table,) = read("Team|Staff|Cost", "Desk|12|3400", "Yard|5|1210", "Works|31|8120", last)
    assert (table.row_roles[-1], doubts(table)) == (role, found)


def test_the_totals_of_a_pivot_table_name_their_groups():
    north = "North|Quay|12", "North|Mill|13", "North Total||35"
    south = "South|Dock|21", "South|Lane|7", "South Total||28"
    (table,) = read("Region|Shop|Sales", *north, *south, "Grand Total||63")
    assert table.row_roles == [*["data", "data", "subtotal"] * 2, "total"]
    assert doubts(table) == {"column_total"}


@pytest.mark.parametrize("labels", [("Netto", "VAT 23%", "Do zapłaty"), ("小計", "消費税", "合計")])
def test_the_closing_lines_of_an_invoice(labels):
    closing = map("||{}|{}".format, labels, ("100,00", "23,00", "123,00"))
    (table,) = read("Item|Qty|Price|Amount", "Wire|5|12,00|60,00", "Plug|4|10,00|40,00", *closing)
    assert table.row_roles[2:] == ["subtotal", "adjustment", "total"]


def test_a_header_right_under_a_total_begins_a_table():
    income = "Income|EUR", "Fees|1200", "Grants|5000", "Total|6200"
    document = read(*income, "Expenses|EUR", "Rent|2400", "Travel|310", "Total|2710")
    assert [table.columns[0].name for table in document] == ["Income", "Expenses"]


def test_a_code_that_is_also_a_field_name_leaves_the_header():
    assert column(read("iso|gdp", "NO|480", "NO|490", "SI|60")[0], "gdp") == [480, 490, 60]


@pytest.mark.parametrize("label", ["Effectifs", "Antal anställda", "Dipendenti", "Aantal winkels"])
def test_a_count_takes_no_scale(label):
    (table,) = read("(in millions)", "|2024", "Revenue|812.4", f"{label}|2,310", rescale=True)
    assert (column(table, "2024"), doubts(table)) == ([812_400_000, 2310], set())


def test_an_area_and_an_age_take_no_scale():
    lines = "County|Population|Area (km2)|Median age", "Ash|412.5|1200|41", "Elm|98.1|2210|45"
    (table,) = read("Population (thousands)", *lines, rescale=True)
    assert list(table.records()[0].values()) == ["Ash", 412_500, 1200, 41]


@pytest.mark.parametrize(
    ("words", "numbers"), [(["DNF", "DNS", "DSQ"], 4), (["Flooded", "Away", "Broken"], 12)]
)
def test_several_words_among_numbers(words, numbers):
    values = [*range(31, 31 + numbers), *words]
    (table,) = read("Runner|Time", *(f"Runner {n}|{value}" for n, value in enumerate(values)))
    assert column(table, "Time") == values


@pytest.mark.parametrize("leader", [" ______", "·····"])
def test_other_leaders(leader):
    (table,) = read("Trade|Wage", f"Mining{leader}|31", f"Arts{leader}|19")
    assert column(table, "Trade") == ["Mining", "Arts"]


@pytest.mark.parametrize(
    ("lines", "months"),
    [
        (["Year|Quarter|Sales", "2023|3|50.2", "|4|51.0"], [7, 10]),
        (["Year|Part|Sales", "2023|III|50.2", "|IV|51.0"], [7, 10]),
        (["Year|Month|Sales", "2023|Jan.|50.2", "|Feb. r|51.0", "|Mar. p|52.0"], [1, 2, 3]),
        (["year|month|sales", "2023|3|50.2", "2023|11|51.0"], [3, 11]),
        (["Year|Month|Sales", "2023|III|50.2", "|IV|51.0", "|V|52.0"], [3, 4, 5]),
        (["Year|I|II|III|IV", "2023|1.1|1.2|1.3|1.4"], [1, 4, 7, 10]),
    ],
)
def test_months_and_quarters_by_their_numbers(lines, months):
    (table,) = read(*lines, long=True)
    assert column(table, "period_start") == [date(2023, month, 1) for month in months]


def test_the_metadata_of_a_single_series():
    above = "Title|Prices", "CDID|X1AB", "Source dataset ID|MM99", "PreUnit|", "Unit|Index"
    (table,) = read(
        *above, "Release date|17-01-2025", "Important notes|", "2022|121.7", "2023|130.5"
    )
    assert (table.columns[1].name, table.columns[1].metadata["CDID"]) == ("Prices", "X1AB")


def test_the_closing_lines_of_an_invoice_are_known_by_their_place():
    closing = "||Goods|7.00", "||P&P|2.00", "||You pay|9.00"
    (table,) = read("Item|Qty|Price|Amount", "Pen|2|1.50|3.00", "Ink|1|4.00|4.00", *closing)
    assert table.row_roles[2:] == ["adjustment", "adjustment", "total"]
    assert (table.columns[2].type, doubts(table)) == ("decimal", set())


@pytest.mark.parametrize(
    "lines",
    [
        ["ann@example.org|Ann|Leeds", "bo@example.org|Bo|York", "cy@example.org|Cy|Hull"],
        ["Vorname|Eva", "Nachname|Roth", "Ort|Köln", "Telefon|0221 4711"],
    ],
)
def test_a_first_record_of_words_is_no_header(lines):
    assert read(*lines)[0].rows() == [line.split("|") for line in lines]


@pytest.mark.parametrize(
    ("label", "value", "found"),
    [
        ("Subscribers", 412, set()),
        ("EBIT", 412_000, set()),
        ("Seats", 412_000, {"assumed_scale"}),
    ],
)
def test_a_key_figure_that_names_no_money_is_a_doubt(label, value, found):
    (table,) = read("(in thousands)", "|2024", "Revenue|8,120", f"{label}|412", rescale=True)
    assert (column(table, "2024")[1], doubts(table)) == (value, found)


def test_a_scale_that_is_stated_for_one_column():
    lines = "Fund|NAV|Market value|Share of total", "Alpha|10.25|123|41.0", "Beta|20.82|177|59.0"
    (table,) = read("(Market value in $000)", *lines, rescale=True)
    (doubt,) = (it for it in table.findings if it.needs_review)
    assert (column(table, "Share of total"), doubt.message[:12]) == ([41, 59], "column 'NAV'")


def test_metadata_rows_end_at_the_first_date():
    above = "Series|North|South", "Unit:|Percent|Percent", "Multiplier:|1|1", "Currency:|NA|NA"
    (table,) = read(*above, "Time Period|RIFN|RIFS", "2024-01-02|5.3|4.0", "2024-01-03|5.2|4.1")
    assert [each.type for each in table.columns] == ["date", "decimal", "decimal"]


def test_a_metadata_row_gives_a_scale():
    above = "Series|North|South", "Scalar factor|thousands|thousands", "Vector|v201|v202"
    (table,) = read(*above, "2024-01|20.5|7.1", "2024-02|20.4|7.2", rescale=True)
    assert column(table, "North") == [20_500, 20_400]


def test_two_labels_over_the_first_of_their_columns():
    lines = "Details,,Values,", "Day,Shop,Takings,Refunds", "Monday,Ely,120,4", "Friday,Rye,310,9"
    (table,) = gridwright.read("\n".join(lines).encode())
    assert [column.name for column in table.columns][2:] == ["Values / Takings", "Values / Refunds"]
