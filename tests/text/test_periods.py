from datetime import date

import pytest

from gridwright.text.periods import parse_period
from gridwright.text.shapes import as_lines
from tests.checks.sketch import kinds, sketch


@pytest.mark.parametrize(
    ("texts", "start", "end"),
    [
        ("2024|CY2024|2024年", "2024-01-01", "2024-12-31"),
        ("2024M02|2024-02|02/2024|Feb 2024|Feb-24|2024 FEB|2024年2月", "2024-02-01", "2024-02-29"),
        ("Q2 2024|2024Q2|2024-Q2|2Q24|Q2'24|Second quarter 2024", "2024-04-01", "2024-06-30"),
        ("H2 2024|2024S2|Jul–Dec 2024", "2024-07-01", "2024-12-31"),
        ("Nov-Jan 2024", "2023-11-01", "2024-01-31"),
        ("2020-W53", "2020-12-28", "2021-01-03"),
        ("2010–2015|2010-15|2010 to 2015", "2010-01-01", "2015-12-31"),
        ("Three months ended June 30, 2023|Quarter to 30 June 2023", "2023-04-01", "2023-06-30"),
        ("For the year ended 31 March 2024|Year ending March 2024", "2023-04-01", "2024-03-31"),
        ("13 weeks ended July 29, 2023", "2023-04-30", "2023-07-29"),
        ("As of June 30, 2023", "2023-06-30", "2023-06-30"),
    ],
)
def test_periods(texts, start, end):
    expected = date.fromisoformat(start), date.fromisoformat(end), False
    assert {parse_period(as_lines([text])) for text in texts.split("|")} == {expected}


@pytest.mark.parametrize(
    "text", ["2024M13", "Q5 2024", "2024-W60", "2024-1999", "Mark-24", "H3 24"]
)
def test_no_period(text):
    assert parse_period(text) is None


def spans(table):
    return [" ".join(row[-2:]) for row in table.rows()]


def test_a_heading_of_two_rows_is_one_period():
    text = "|Three months ended June 30,|Three months ended June 30,\n|2023|2022\nSales|12|15"
    table = sketch(text, header_rows=2, long=True)
    assert spans(table) == ["2023-04-01 2023-06-30", "2022-04-01 2022-06-30"]


@pytest.mark.parametrize("caption", ["Years ended 30 June", "By financial year (July to June)"])
def test_fiscal_years_end_where_the_table_says(caption):
    table = sketch("Year|Tons\n2006–07|5\nQ1 FY08|7", caption=caption, long=True)
    assert spans(table) == ["2006-07-01 2007-06-30", "2007-07-01 2007-09-30"]
    assert not table.needs_review


def test_a_fiscal_year_of_unknown_end_is_a_doubt():
    table = sketch("Year|Tons\n2006–07|5\n2007–08|7", long=True)
    assert (spans(table)[0], kinds(table)) == ("2006-01-01 2007-12-31", ["assumed_period"])
    assert not table.with_options(long=False).needs_review


def test_among_months_no_label_is_a_fiscal_year():
    assert (
        spans(sketch("Month|Tons\n2011-11|5\n2011-12|7", long=True))[1] == "2011-12-01 2011-12-31"
    )


def test_a_year_in_the_first_label_holds_for_the_months_below():
    table = sketch("Month|Tons\n2023 Nov|5\nDec|7\n2024 Jan|6\nFeb|9", long=True)
    assert [span[:7] for span in spans(table)] == ["2023-11", "2023-12", "2024-01", "2024-02"]


def test_plain_years_get_their_dates_when_asked():
    table = sketch("Month|2023|2024\nJan|5|7", long=True)
    assert len(table.columns) == 4
    assert spans(table.with_options(periods=True))[1] == "2024-01-01 2024-01-31"
    assert len(sketch("Month|Tons\n2024M01|5", long=True, periods=False).columns) == 4
