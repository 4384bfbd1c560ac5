import pytest

from gridwright import ReviewWarning
from tests.support import read_html

TABLE = "<table><tr><th>{}<th>2026<tr><td>Cash<td>$1,204<tr><td>Stock<td>311</table>"
FOR_ALL = "<p>(In thousands, unless otherwise stated)</p>"


def last_unit(*parts):
    markup = "".join(part.format("") for part in parts)
    return read_html(markup)[-1].columns[-1].unit


@pytest.mark.parametrize(
    ("above", "between", "unit"),
    [
        ("The following tables show details (in millions):", "Inventories", "$ millions"),
        ("The following tables show details (in millions):", "Annual Report | 7", "$ millions"),
        ("The following tables show details (in millions):", "Fees were as follows:", "$"),
        ("The following tables show details (in millions):", "(in thousands)", "$ thousands"),
        ("The following table shows details (in millions):", "Inventories", "$"),
        ("(In thousands, unless otherwise stated)", "Fees were as follows:", "$ thousands"),
        ("(In thousands, unless otherwise stated)", "Fees in dollars", "$"),
        ("Dates are fiscal, unless otherwise stated.", "Inventories", "$"),
    ],
)
def test_words_above_an_earlier_table(above, between, unit):
    assert last_unit(f"<p>{above}</p>", TABLE, f"<p>{between}</p>", TABLE) == unit


def test_an_introduction_ends_the_reach_of_an_earlier_one():
    first = "<p>The following tables show details (in millions):</p>"
    assert last_unit(first, TABLE, "<p>Fees were:</p>", TABLE, "<h3>Other</h3>", TABLE) == "$"


def test_the_following_tables_are_those_with_a_like_header():
    pay = "<table><tr><th>Name<th>Bonus<tr><td>Ann<td>$85,000<tr><td>Bo<td>$64,000</table>"
    first = "<p>The following tables show details (in millions):</p>"
    assert last_unit(first, TABLE, "<h2>Pay</h2>", pay) == "$"


@pytest.mark.parametrize("above", ["(In millions)", "Key figures (in millions, except as noted)"])
def test_words_of_one_table_are_not_the_next_one_s(above):
    assert last_unit(f"<p>{above}</p>", TABLE, "<h3>Other</h3>", TABLE) == "$"


def test_a_like_table_with_no_word_between_goes_on_from_the_one_before():
    other = "<table><tr><th>Name<th>Fee<tr><td>Ann<td>$850<tr><td>Bo<td>$640</table>"
    assert last_unit("<p>(In millions)</p>", TABLE, TABLE, TABLE) == "$ millions"
    assert last_unit("<p>(In millions)</p>", TABLE, other) == "$"


@pytest.mark.parametrize(
    ("between", "cells", "unit"),
    [
        ("Our stores by region:", ("41", "33"), None),
        ("Dividends were:", ("$0.25", "$0.27"), "$"),
        ("Assumptions were:", ("$12.40", "31%"), "$"),
        ("Fees paid to directors were:", ("$85,000", "$64,000"), "$"),
    ],
)
def test_a_standing_scale_is_not_that_of_figures_given_in_full(between, cells, unit):
    table = TABLE.replace("$1,204", cells[0]).replace("311", cells[1])
    assert last_unit(FOR_ALL, TABLE, f"<p>{between}</p>", table) == unit


def test_a_standing_scale_is_not_that_of_prices_and_plain_counts():
    prices = TABLE.format("Average price")
    counts = "<table><tr><th>Site<th>Desks<tr><td>Leeds<td>120<tr><td>Pune<td>45</table>"
    assert last_unit(FOR_ALL, TABLE, "<h3>Cars</h3>", prices) == "$"
    assert last_unit(FOR_ALL, TABLE, "<h3>Sites</h3>", counts) is None


def test_it_holds_when_only_the_later_table_is_chosen():
    markup = f"{FOR_ALL}{TABLE}<h3>More</h3>{TABLE}".format("", "")
    [table] = read_html(markup, tables=[2], rescale=True)
    with pytest.warns(ReviewWarning, match="taken to be in thousands"):
        assert table.records()[0]["2026"] == 1_204_000
    assert not table.with_options(rescale=False).findings
