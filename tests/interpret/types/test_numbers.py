from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from gridwright.base_table import view_of
from gridwright.text.markers import is_missing
from gridwright.text.numbers import Number, parse_number
from tests.interpret.types.columns import kinds, labelled, shown, typed
from tests.support import read_html, table_of


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        ("1,234|987|0", "1234|987|0", None),
        ("1.234|2.500", "1.234|2.500", None),
        ("1.234|12.345.678", "1234|12345678", None),
        ("1,234|0,125", "1.234|0.125", None),
        ("1,234|-0,125", "1.234|-0.125", None),
        ("53,2|1,250", "53.2|1.250", None),
        ("12,34,567.50|1,00,000", "1234567.50|100000", None),
        ("1,2345,6789|12", "123456789|12", None),
        ("1\u00a0234|2\u2009000\u2009000", "1234|2000000", None),
        ("0.123 456|1.5", "0.123456|1.5", None),
        ("١٢٬٣٤٥٫٥|٧", "12345.5|7", None),
        ("１，２００|－５|१२", "1200|-5|12", None),
        ("−1|–2|‑3|- 4|\u200e-5|6.50-", "-1|-2|-3|-4|-5|-6.50", None),
        (".500|-.25", "0.500|-0.25", None),
        ("$1,200|(300)|$(5)|($6)|-$7|$-8|$ (9)", "1200|-300|-5|-6|-7|-8|-9", "$"),
        ("1.200,50 €|-3,00 €|12,- €", "1200.50|-3.00|12", "€"),
        ("EUR 5|€6|7 EUR", "5|6|7", "EUR"),
        ("Rs. 1,200|Rs.50.5", "1200|50.5", "Rs"),
        ("Fr. 12.–|Fr. 1'200.50", "12|1200.50", "Fr"),
        ("R$ 1.200,50|R$ 3,00", "1200.50|3.00", "R$"),
        ("1,200円|300円", "1200|300", "円"),
        ("(3)%|(4.5%)|6 %|7", "-3|-4.5|6|7", "%"),
        ("%12,5|%3", "12.5|3", "%"),
        ("12 km|3.5 km", "12|3.5", "km"),
        ("$1.2 million|$30 million", "1.2|30", "$ millions"),
        ("£5m|£6.5m", "5|6.5", "£ millions"),
        ("1,200.00 CR|50.00 DR|0.00", "1200.00|-50.00|0.00", None),
        ("1.200,00 H|50,00 S", "1200.00|-50.00", None),
        ("1.200,00+|50,00-", "1200.00|-50.00", None),
        ("△1,200|300", "-1200|300", None),
        ("1 year|3 years", "1|3", "years"),
        ("1.5e3|2e-2|1.2 × 10⁻³|3×10⁵", "1.5E+3|0.02|0.0012|3E+5", None),
        ("12*|5†|88[3]|1,204 (a)|7[note 2]|*9|3**[b]", "12|5|88|1204|7|9|3", None),
        (
            "123,456,789,012,345,678,901,234,567,890.12|1",
            "123456789012345678901234567890.12|1",
            None,
        ),
        ("2500000000000|3100000000000", "2500000000000|3100000000000", None),
    ],
)
def test_numbers(cells, values, unit):
    column = typed(cells.split("|"))
    assert (shown(column), column.unit) == (values.split("|"), unit)
    assert column.type == ("decimal" if "." in values else "integer")
    assert not any(finding.needs_review for finding in column.findings)


@pytest.mark.parametrize(
    "cells",
    [
        *(
            "00501|10001",
            "4111111111111111|12",
            "2125550100|3105550199",
            "123456789012|98765432109",
            "+4930123456|+3312345678",
        ),
        *("555-0100|555-0199", "(212) 555-0100|(310) 555-0199", "3.9|3.10|3.11", "1.2.3|1.10.0"),
        *("10.0.0.1|192.168.100.200", "12E3|45E10", "12³|5²", "1990s|2000s", "12A|14B", "1st|2nd"),
        *(
            "1990–|2004–",
            "(2019)|(2021)",
            "(1)|(2)|(3)",
            "45 (3)|12 (1)",
            "5+|10+",
            "~5|≈6",
            "1/2|3/4",
        ),
        *(
            "PHP 7|PHP 8",
            "5 km|3 kg",
            "$5|€6",
            "$5|6%",
            "$1.2 million|$3 billion",
            "500|1.2 million",
        ),
        *("12\n345|6\n789", "1,23,4|5,6,7", "12.00 CR|5.00", "NA|—", "1 2|3 4"),
    ],
)
def test_stays_text(cells):
    column = typed(cells.split("|"))
    assert (column.type, column.values) == ("text", cells.split("|"))
    assert not any(finding.needs_review for finding in column.findings)


@pytest.mark.parametrize("header", ["ZIP", "Postal code", "Phone number", "Version", "Account No."])
def test_a_header_can_say_that_digits_are_names(header):
    assert typed(["10001", "94105"], header).type == "text"


def test_a_header_can_say_that_long_digits_are_amounts():
    assert (
        typed(["21433224697123"], "GDP").type == typed(["2125550100"], "Debt ($)").type == "integer"
    )


def test_amounts_under_such_a_header_are_still_numbers():
    assert typed(["10,001", "94,105"], "Mobile").values == [10001, 94105]


def test_one_identifier_or_other_currency_keeps_a_long_column_text():
    assert typed([*map(str, range(10001, 10040)), "00501"]).type == "text"
    assert kinds(typed([*["$5"] * 40, "€5"])) == [("mixed_units", "note")]


@pytest.mark.parametrize(
    "marker", ["—", "--", "n/a", "N.A.", "NA", "NM", "null", "..", "$ —", "—%", ""]
)
def test_missing_markers(marker):
    column = typed(["1", marker, "3"])
    assert (column.values, column.findings) == ([1, None, 3], ())
    assert is_missing(marker)


def test_footnote_marks_are_kept_aside():
    column = typed(["12*", "5", "88[3]"])
    assert column.findings[0].cells == ((1, 1), (3, 1))
    assert column.findings[0].cells == ((1, 1), (3, 1))


@pytest.mark.parametrize("stray", ["1O4", "12³", "1.234,5", "[5]", "7%"])
def test_one_cell_in_ten_may_not_fit_and_keeps_its_text(stray):
    table = labelled([*(f"{n}.5" for n in (3, 17, 41, 8, 95, 23, 62, 11, 77)), stray])
    column = view_of(table).typed[1]
    assert (column.type, column.values[9], column.misfits) == ("decimal", None, {9: stray})
    assert (kinds(column), column.findings[0].cells) == ([("wrong_type", "doubt")], ((10, 1),))
    with pytest.warns(UserWarning, match="needs review"):
        assert table.records()[9]["Value"] == stray


def test_more_than_one_in_ten_makes_text():
    assert typed([*"12345678", "x1"]).type == "text"
    assert typed([*"12", "x1", *[""] * 30]).type == "text"


def test_two_decimal_marks_in_a_column_are_a_doubt():
    column = typed(["1,234.5", "1.234,5"])
    assert (column.type, kinds(column)) == ("text", [("ambiguous_number", "doubt")])


def test_standard_errors_do_not_become_negative():
    rows = [["Term", "Model"], ["Age", "0.52"], ["", "(0.04)"], ["Income", "-1.10"], ["", "(0.30)"]]
    assert view_of(table_of(rows)).typed[1].type == "text"


class TestEvidence:
    def test_the_table_speaks_before_the_language(self):
        table = table_of([["A", "B"], ["1.234", "0,5"], ["2.000", "1,5"]], language="en")
        assert view_of(table).typed[0].values == [1234, 2000]

    def test_identifiers_are_no_evidence(self):
        table = table_of([["Version", "B"], ["3.1", "1.234"], ["3.2", "2.000"]], language="de")
        assert view_of(table).typed[1].values == [1234, 2000]

    @pytest.mark.parametrize(
        ("language", "text", "value"),
        [
            *(("de", "1.234", "1234"), ("de-CH", "1.234", "1.234"), ("fr_FR", "1,234", "1.234")),
            *(
                ("en-IN", "1,234", "1234"),
                ("xx-nonsense", "1,234", "1234"),
                ("!", "1.234", "1.234"),
            ),
        ],
    )
    def test_language(self, language, text, value):
        column = typed([text], language=language)
        assert (shown(column), column.findings) == ([value], ())

    def test_the_column_speaks_before_the_language(self):
        assert shown(typed(["1.234", "2.5"], language="de")) == ["1.234", "2.5"]

    def test_locale_overrides_the_table(self):
        table = table_of([["A", "B"], ["1.234", "0.5"]], language="en", locale="de_DE.UTF-8")
        assert [column.values for column in view_of(table).typed] == [[1234], ["0.5"]]

    def test_a_table_of_two_minds_leaves_text(self):
        column = view_of(table_of([["A", "B", "C"], ["1,234", "0,5", "0.5"]])).typed[0]
        assert (column.values, kinds(column)) == (["1,234"], [("ambiguous_number", "doubt")])
        assert "locale" in column.findings[0].message

    def test_one_slip_does_not_turn_a_column_around(self):
        thousands = ["1,234"] * 19
        assert typed([*thousands, "3,45"], language="en").misfits == {19: "3,45"}
        assert typed([*thousands, "13,5000"]).values[0] == 1234
        assert kinds(typed([*thousands, "3,45"])) == [("ambiguous_number", "doubt")]


def test_parse_number():
    assert parse_number("$(1,234.50)*") == Number(Decimal("-1234.50"), "$", 2)
    assert parse_number("1.234 %", ",") == Number(1234, "%", 0)
    assert [parse_number(text) for text in ("", "—", "1,2", "1\n2", "9" * 5000)] == [None] * 5


@pytest.mark.parametrize("locale", ["en", "de", "fr", "nl", "en_IN", "sv", "pt_BR", "ru", "he"])
@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.decimals(-(10**12), 10**12, places=2), min_size=1, max_size=8))
def test_what_a_locale_writes_is_read_back(locale, numbers):
    cells = [format_currency(n, "EUR", locale=locale, format_type="accounting") for n in numbers]
    assert typed(cells).values == numbers


PIECES = [
    "1",
    "0",
    "234",
    ",",
    ".",
    " ",
    "-",
    "(",
    ")",
    "$",
    "%",
    "e",
    "*",
    "\n",
    "/",
    ":",
    "May",
    "²",
]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=1, max_size=4),
    st.sampled_from([None, "integer", "decimal", "date", "datetime", "time", "boolean"]),
)
def test_no_cell_is_lost_and_bulk_agrees_with_single(cells, asked):
    table = labelled(cells, types=asked and {"Name": "text", 2: asked}, tidy=False, header_rows=1)
    column = view_of(table).typed[1]
    for row, (text, value) in enumerate(
        zip(view_of(table).body.columns[1].texts, column.values, strict=True)
    ):
        if value is None:
            assert column.misfits.get(row) == text or not any(map(str.isdigit, text))
        elif column.type in ("integer", "decimal"):
            assert value == parse_number(text, column.decimal_mark).value


@pytest.mark.parametrize(
    "cells", ["255.255.255.128|255.255.255.192", "1.1|1.2|1.10", "$19¹²|$5¹⁴", "▲100|▲20"]
)
def test_what_only_looks_like_a_number_stays_text(cells):
    assert typed(cells.split("|")).type == "text"


@pytest.mark.parametrize(
    ("cells", "header", "language", "values"),
    [
        ("$1,500|$2,250", "Price", "fr", "1500|2250"),
        ("1.234 €|12.500 €", "Price", "", "1234|12500"),
        ("1,759 €|1,659 €", "Diesel", "fr", "1.759|1.659"),
        ("$3.459|$3.299", "Diesel", "", "3.459|3.299"),
        ("52.520|48.137", "Lat", "de", "52.520|48.137"),
        ("1.255.255.128|1.300.000.000", "Sum", "", "1255255128|1300000000"),
        ("▲100|20", "Change", "ja", "-100|20"),
        ("$19⁹⁹|$5²⁵", "Price", "", "19.99|5.25"),
    ],
)
def test_what_the_figures_stand_for_is_evidence(cells, header, language, values):
    assert shown(typed(cells.split("|"), header, language=language)) == values.split("|")


def test_small_sums_in_euros_have_two_readings():
    column = typed(["1.234 €", "2.500 €"])
    assert (column.type, kinds(column)) == ("text", [("ambiguous_number", "doubt")])


def test_a_total_of_whole_numbers_is_no_fraction():
    table = table_of([["Land", "Calls"], ["A", "868"], ["B", "310"], ["Total", "1.178"]])
    assert (table.records()[2]["Calls"], table.verified) == (1178, ("1 total adds up",))


@pytest.mark.parametrize(("joint", "value"), [("<br>", "12\n345"), (" ", 12345)])
def test_a_line_break_is_no_group_separator(joint, value):
    [table] = read_html(f"<table><tr><th>Load<tr><td>12{joint}345<tr><td>98<tr><td>77</table>")
    assert table.records()[0] == {"Load": value}


def test_noughts_after_a_point_beside_whole_hundreds_show_thousands():
    assert shown(typed(["12.345", "1.200", "853"])) == ["12345", "1200", "853"]
    assert shown(typed(["100", "99.950", "97.125"])) == ["100", "99.950", "97.125"]


def test_the_numbers_of_notes_in_brackets_are_not_negative():
    assert typed(["(4)", "(12)"], "Notes").type == "text"
