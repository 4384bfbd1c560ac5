from datetime import date

import pytest
from babel.dates import format_date

from gridwright.base_table import view_of
from tests.interpret.types.columns import kinds, shown, typed
from tests.support import table_of

AMBIGUOUS = ["03/04/2026", "05/06/2026"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("2026-03-04|2026-12-31", "2026-03-04|2026-12-31"),
        ("2026/3/4|2026/12/31", "2026-03-04|2026-12-31"),
        ("3/4/2026|12/31/2026", "2026-03-04|2026-12-31"),
        ("4.3.2026|31.12.2026", "2026-03-04|2026-12-31"),
        ("04.03.26|31.12.99", "2026-03-04|1999-12-31"),
        ("01/01/2026|02/02/2026", "2026-01-01|2026-02-02"),
        ("March 4th, 2026|Sept. 30, 2026|DEC 1 2026", "2026-03-04|2026-09-30|2026-12-01"),
        ("Wed, Mar 4, 2026|Thursday, December 31, 2026", "2026-03-04|2026-12-31"),
        ("04-Mar-26|31-DEC-26", "2026-03-04|2026-12-31"),
        ("2026年3月4日|2026年12月31日", "2026-03-04|2026-12-31"),
        ("4. März 2026|31. Dez. 2026", "2026-03-04|2026-12-31"),
        ("1er août 2026|4 mars 2026[1]", "2026-08-01|2026-03-04"),
        (
            "2026-03-04 09:05|2026-03-04T21:05:07.5",
            "2026-03-04 09:05:00|2026-03-04 21:05:07.500000",
        ),
        (
            "2026-03-04T09:05Z|2026-03-04 09:05 -0130",
            "2026-03-04 09:05:00+00:00|2026-03-04 09:05:00-01:30",
        ),
        ("3/14/2026 12:05 AM|3/4/2026, 1:05 p.m.", "2026-03-14 00:05:00|2026-03-04 13:05:00"),
        ("4 March 2026 at 14:30", "2026-03-04 14:30:00"),
        ("09:07|14:31:05", "09:07:00|14:31:05"),
        ("9:30|14:15", "09:30:00|14:15:00"),
        ("9 am|12:30pm", "09:00:00|12:30:00"),
    ],
)
def test_moments(cells, values):
    column = typed(cells.split("|"))
    assert shown(column) == values.split("|")
    assert type(column.values[0]).__name__ == column.type
    assert not any(finding.needs_review for finding in column.findings)
    again = typed(cells.split("|"), types={"Value": column.format})
    assert (again.values, again.format) == (column.values, column.format)


@pytest.mark.parametrize(
    "cells",
    [
        *(
            "March 2026|May 2026",
            "4 March|5 May",
            "03/04|25/04",
            "2019–20|2020–21",
            "10-2-4|3-13-0",
        ),
        *("3:47|4:12", "34:10|12:05", "2:03:59|2:10:31", "2:1|0:3", "31/02/2026|30/02/2026"),
        *("Before 4 March 2026|After 5 May 2026", "12 goals 2014|3 games 2015", "1.10.12|2.3.15"),
        *("2026-03-04|4.3.26", "25/04/2026|04/25/2026", "26-03-04|26-03-05|26-03-09"),
    ],
)
def test_stays_text(cells):
    assert typed(cells.split("|")).values == cells.split("|")


def test_a_duration_is_no_time_of_day():
    assert typed(["12:30", "14:05"], "Length").type == "text"
    assert typed(["7:02", "7:48"], "Departure").type == "time"


@pytest.mark.parametrize(
    "language",
    ["de", "fr", "es", "it", "pt", "nl", "pl", "cs", "hr", "ru", "fi", "hu", "tr", "el", "ko"],
)
@pytest.mark.parametrize("style", ["medium", "long"])
def test_what_a_language_writes_is_read_back(language, style):
    days = [date(2026, month, month + 1) for month in range(1, 13)]
    assert (
        typed([format_date(day, style, language) for day in days], language=language).values == days
    )


def test_two_readings_leave_text_and_name_the_option():
    for language in ("", "en", "ja"):
        column = typed(AMBIGUOUS, language=language)
        assert (column.values, kinds(column)) == (AMBIGUOUS, [("ambiguous_date", "doubt")])
        assert "locale=" in column.findings[0].message


@pytest.mark.parametrize(
    ("evidence", "month"),
    [
        ({"language": "en-US"}, 3),
        ({"language": "fr"}, 4),
        ({"language": "en-US", "locale": "en_GB"}, 4),
        ({"header": "Date (MM/DD/YYYY)", "language": "de"}, 3),
        ({"caption": "From 01/04/2026 to 30/06/2026", "language": "en-US"}, 4),
        ({"types": {"Value": "%d/%m/%Y"}}, 4),
    ],
)
def test_what_settles_the_order(evidence, month):
    column = typed(AMBIGUOUS, **evidence)
    assert (column.values[0].month, column.findings) == (month, ())


@pytest.mark.parametrize("other", ["25/04/2026", "1.200,50"])
def test_another_column_settles_the_order(other):
    assert view_of(table_of([["A", "B"], ["03/04/2026", other]])).typed[0].values == [
        date(2026, 4, 3)
    ]


def test_a_short_year_may_come_first():
    column = typed(["26/03/04", "25/12/31"], language="ja")
    assert (shown(column), column.format) == (["2026-03-04", "2025-12-31"], "%y/%m/%d")
    assert kinds(column) == [("assumed_century", "note")]


@pytest.mark.parametrize("stray", ["04/25/2026", "31/02/2026", "26-04-25"])
def test_one_format_holds_for_the_whole_column(stray):
    column = typed([*(f"{day}/04/2026" for day in range(10, 22)), stray])
    assert (column.misfits, kinds(column)) == ({12: stray}, [("wrong_type", "doubt")])


def test_a_sort_code_says_nothing_of_the_order():
    table = table_of([["Paid", "To"], ["03/04/2026", "08-20-01"]], text_above="Account 08-20-01")
    assert view_of(table).typed[0].type == "text"


def test_nobody_was_born_in_the_future():
    assert shown(typed(["12/25/48", "01/02/05"], "Born")) == ["1948-12-25", "2005-01-02"]
    assert shown(typed(["12/25/48"], "Matures")) == ["2048-12-25"]


def test_thai_years_are_buddhist():
    column = typed(["29/2/2567", "25/3/2024"], language="th")
    assert shown(column) == ["2024-02-29", "2024-03-25"]


def test_a_date_among_datetimes_is_its_midnight():
    cells = ["2024-01-01", "2024-01-03", "2024-01-02 10:00"]
    column = typed(cells)
    assert shown(column) == ["2024-01-01 00:00:00", "2024-01-03 00:00:00", "2024-01-02 10:00:00"]
    assert typed(cells, types={2: column.format}).values == column.values
