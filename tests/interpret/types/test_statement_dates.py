import io
from datetime import date

import pytest

import gridwright
from tests.readers.pdf.drawing import draw_rows, pdf_of

FAR = "<p>Jo Hart<p>4 Mill Road<p>Leeds<p>Your entries"  # beyond the lines above the table


def statement(top, days, header="Date<th>Details<th>Amount"):
    rows = (f"<tr><td>{day}<td>Shop {n}<td>4{n}.50" for n, day in enumerate(days.split(";")))
    return f"<p>{top}{FAR}<table><tr><th>{header}{''.join(rows)}</table>".encode()


def dates(table):
    return ";".join(str(record["Date"] or "") for record in table.records())


@pytest.mark.parametrize(
    ("top", "days", "read"),
    [
        ("1 Dec 2024 to 31 Jan 2025", "28 Dec;;3 Jan", "2024-12-28;;2025-01-03"),
        ("Dec 15 - Jan 14, 2025", "Dec 20;Jan 3", "2024-12-20;2025-01-03"),
        ("Auszug vom 05.01.2025", "02.01.;28.12.", "2025-01-02;2024-12-28"),
        ("Relevé du 01/03/2025 au 31/03/2025", "03.03;12.03", "2025-03-03;2025-03-12"),
        ("March 1, 2025 through March 31, 2025", "03/03;03/07", "2025-03-03;2025-03-07"),
        ("05/03/2025 to 04/04/2025", "12 Mar;2 Apr", "2025-03-12;2025-04-02"),
        ("1 Jan 2025 to 31 Dec 2025", "2 Jan;30 Dec", "2025-01-02;2025-12-30"),
        ("March 2024", "29 Feb;2 Mar", "2024-02-29;2024-03-02"),
        ("Statement for March 2026", "01/03/2026;07/03/2026", "2026-03-01;2026-03-07"),
        ("Printed 25/08/2026", "01/03/2026;07/03/2026", "2026-03-01;2026-03-07"),
    ],
)
@pytest.mark.parametrize("types", [None, {"Date": "date"}])
def test_the_document_gives_the_year_or_the_order(top, days, read, types):
    table = gridwright.read(statement(top, days), types=types)[0]
    assert dates(table) == read
    assert [finding.kind for finding in table.findings] == ["completed_dates"]


@pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")
@pytest.mark.parametrize(
    ("top", "days"),
    [
        ("Sort code 20-03-11", "12 Mar;14 Mar"),
        ("Opened 20 March 2011. Printed 31 March 2025", "12 Mar;14 Mar"),
        ("Printed 31 October 2025", "12 Mar;14 Mar"),
        ("1 Jan 2023 to 31 Dec 2025", "2 Jan;20 Oct"),
        ("As of 31 March 2024", "Jan-24;Feb-24;Mar-24"),
        ("Statement date 07/01/2026", "01/01/2026;02/01/2026;07/01/2026"),
        ("January 1, 2026 to July 1, 2026", "01/01/2026;02/01/2026;07/01/2026"),
    ],
)
def test_dates_that_it_does_not_settle_stay_text(top, days):
    assert dates(gridwright.read(statement(top, days))[0]) == days


def test_only_a_statements_dates_lie_in_its_period():
    birthdays = statement("31 March 2025", "12 Mar;14 Mar", "Date<th>Place<th>Height")
    assert dates(gridwright.read(birthdays)[0]) == "12 Mar;14 Mar"


def test_the_period_may_be_on_a_page_that_is_not_read_and_is_kept_with_the_cells():
    rows = [["Date", "Details", "Amount"], *([f"{n} Mar", "Shop", "4.50"] for n in (3, 4, 9))]
    data = pdf_of(
        lambda canvas: canvas.drawString(100, 700, "Period 1 March 2025 to 31 March 2025"),
        lambda canvas: draw_rows(canvas, rows),
    )
    gridwright.write(
        gridwright.read(data, pages=2, area=(90, 180, 320, 260)), cells := io.BytesIO(), "cells"
    )
    assert dates(gridwright.read(cells.getvalue())[0]) == "2025-03-03;2025-03-04;2025-03-09"


@pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")
@pytest.mark.parametrize(
    ("top", "days"),
    [("March 2025", [date(2025, 3, day) for day in (1, 4, 4)]), ("", ["1 Mar", "4 Mar", "4 Mar"])],
)
def test_combined_entries_have_the_day_that_is_printed_once(top, days):
    rows = (
        "Date|Details|Paid out|Balance;1 Mar|Balance brought forward||500.00;|Water|50.00|450.00;"
        "4 Mar|Grocer|42.10|407.90;|Fuel|7.90|400.00"
    )
    page = f"<p>{top}<table><tr><td>" + rows.replace("|", "<td>").replace(";", "<tr><td>")
    table = gridwright.combine([f"{page}</table>".encode()], kind="transactions")
    assert [record["date"] for record in table.records()] == days


@pytest.mark.parametrize("year", ["", " 2025"])
def test_the_first_entry_has_the_day_of_the_balance_brought_forward(year):
    rows = [
        ["Date", "Details", "Paid out", "Balance"],
        [f"1 Mar{year}", "Brought forward", "", "500.00"],
        ["", "Water", "50.00", "450.00"],
        [f"4 Mar{year}", "Grocer", "42.10", "407.90"],
        ["", "Fuel", "7.90", "400.00"],
    ]

    def draw(canvas):
        canvas.drawString(100, 700, "Statement for March 2025")
        draw_rows(canvas, rows)
        canvas.grid(range(97, 418, 80), range(612, 531, -16))

    table = gridwright.combine(pdf_of(draw), kind="transactions")
    assert [record["date"] for record in table.records()] == [date(2025, 3, n) for n in (1, 4, 4)]
