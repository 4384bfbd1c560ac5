import subprocess
import sys

import pytest

import gridwright
from gridwright.errors import OptionError
from tests.interpret.types.columns import kinds, shown, typed
from tests.support import read_html, table_of


@pytest.mark.parametrize("cells", ["Yes|no|n/a", "ja|nein|", "Y|N|—", "✓|✗|", "Oui*|Non|"])
def test_booleans(cells):
    assert typed(cells.split("|")).values == [True, False, None]


@pytest.mark.parametrize("cells", ["NO|NO", "N|N", "yes|maybe", "yes|false", "SI|NO|DE"])
def test_words_that_only_look_like_booleans(cells):
    assert typed(cells.split("|")).type == "text"


def test_a_section_label_stands_once():
    [table] = read_html(
        "<table><tr><th>Rank<th>Name<th>Points<tr><td colspan=3>2024<tr><td>1<td>Ada<td>50"
        "<tr><td colspan=3>Juniors<tr><td>2<td>Bo<td>31</table>"
    )
    assert [list(record.values()) for record in table.records()] == [
        ["2024", None, None],
        [1, "Ada", 50],
        ["Juniors", None, None],
        [2, "Bo", 31],
    ]
    assert not table.needs_review


def test_a_total_label_does_not_spoil_the_column_it_reaches_into():
    [table] = read_html(
        "<table><tr><th>Item<th>Count<th>Price<tr><td>Tea<td>2<td>5<tr><td>Jam<td>1<td>7"
        "<tr><td colspan=2>Total<td>12</table>"
    )
    assert table.records()[2] == {"Item": "Total", "Count": None, "Price": 12}


def test_text_throughout():
    table = table_of([["A", "B"], ["1,200", "yes"], ["—", ""]], types="text")
    assert table.records() == [{"A": "1,200", "B": "yes"}, {"A": "—", "B": None}]


@pytest.mark.parametrize(
    ("asked", "cells", "values", "misfits"),
    [
        ("text", "1|2", ["1", "2"], {}),
        ("integer", "00501|2.0|2.5|x", ["501", "2", None, None], {2: "2.5", 3: "x"}),
        ("decimal", "1|<2", ["1", None], {1: "<2"}),
        ("1.234,5", "1.234|2.5", ["1234", None], {1: "2.5"}),
        ("boolean", "1|0|Yes|2", ["True", "False", "True", None], {3: "2"}),
        ("date", "2026-03-04|25/04/2026|soon", ["2026-03-04", "2026-04-25", None], {2: "soon"}),
        ("datetime", "2026-03-04", ["2026-03-04 00:00:00"], {}),
        ("time", "3:47|x", ["03:47:00", None], {1: "x"}),
        ("%Y%m%d", "20260304|—|1", ["2026-03-04", None, None], {2: "1"}),
    ],
)
def test_a_type_that_is_asked_for(asked, cells, values, misfits):
    column = typed(cells.split("|"), types={"Value": asked})
    assert (shown(column), column.misfits) == (values, misfits)
    assert kinds(column) == [("wrong_type", "doubt")] * bool(misfits)


def test_mixed_currencies_that_are_made_numbers_keep_their_units():
    column = typed(["$5", "€6"], types={2: "decimal"})
    assert (column.values, column.unit, column.row_units) == ([5, 6], None, {0: "$", 1: "€"})


@pytest.mark.parametrize("key", ["2025", 2025, "2", 2])
def test_a_column_is_named_or_numbered(key):
    assert typed(["1"], "2025", types={key: "text"}).type == "text"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"types": {"Valeu": "text"}}, "did you mean 'Value'"),
        ({"types": {9: "text"}}, "2 columns"),
        ({"types": {2: "float"}}, "one of text, integer"),
        ({"types": {2: "%Q"}}, "one of text, integer"),
        ({"types": "integer"}, "dict"),
        ({"locale": "klingon"}, "unknown locale"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(OptionError, match=message):
        typed(["1"], **options)


def test_a_table_without_rows():
    for asked in ("integer", "date", "boolean", "%Y", "text"):
        assert table_of([["A", "B"]], types={1: asked}).records() == []


def test_common_tables_load_no_heavy_library():
    page = "<html lang=en><table><tr><th>A<th>B<tr><td>1,200<td>4 May 2026<tr><td>7<td>5 May 2026"
    script = (
        f"import gridwright, sys; gridwright.read({page.encode()})[0].records();"
        "print({'babel', 'numpy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("start", "price"), [("<td colspan=3>", None), ("<td><td><td>", "VAT 20%")]
)
def test_the_labels_below_an_invoice_leave_its_columns_typed(start, price):
    [table] = read_html(
        "<table><tr><th>Item<th>Qty<th>Price<th>Amount"
        "<tr><td>Pens<td>2<td>10.00<td>20.00<tr><td>Ink<td>3<td>5.00<td>15.00"
        f"<tr>{start}Subtotal<td>35.00<tr>{start}VAT 20%<td>7.00<tr>{start}Total<td>42.00</table>"
    )
    assert [column.type for column in table.columns] == ["text", "integer", "decimal", "decimal"]
    verified = "2 totals add up", "2 amounts are quantity times price"
    assert (table.records()[3]["Price"], table.verified) == (price, verified)


def test_a_totals_label_does_not_untype_a_short_column():
    table = table_of([["Day", "Goals"], ["2024-01-01", "5"], ["2024-01-02", "6"], ["Total", "11"]])
    assert (table.columns[0].type, table.records()[2]["Day"]) == ("date", "Total")
    assert not table.needs_review


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("☒|☐|☒", [True, False, True]),
        ("☑|☒", [True, False]),
        ("✓|", [True, None]),
        ("☐|☐", [False, False]),
        ("✔|×", [True, False]),
    ],
)
def test_check_marks(cells, values):
    column = typed(cells.split("|"))
    assert column.values == typed(cells.split("|"), types={2: column.format}).values == values


def test_si_and_no_are_booleans_where_the_language_says_so():
    assert typed(["SI", "NO"], "Pagado", language="es").values == [True, False]
    assert typed(["SI", "NO"], "País", language="es").type == typed(["SI", "NO"]).type == "text"


@pytest.mark.parametrize(
    ("cells", "kind", "findings"),
    [
        ("12|Closed|30|TBC|7", "integer", [("wrong_type", "note")]),
        ("0.2|<0.001|0.04", "decimal", [("wrong_type", "note")]),
        ("12|On request|30|7", "integer", [("wrong_type", "note")]),
        ("2024-03-01|pending|2024-03-05", "date", [("wrong_type", "note")]),
        ("Exempt|12|30|7|" + "5|" * 16 + "Exempt", "integer", [("wrong_type", "note")]),
        ("Amount|12|30|7", "text", [("numbers_as_text", "note")]),
        ("12|Steel|30|Blue|7|Round", "text", []),
        ("12|45 (3%)|30|7", "text", [("numbers_as_text", "doubt")]),
    ],
)
def test_words_among_values(cells, kind, findings):
    column = typed(cells.split("|"))
    assert (column.type, kinds(column)) == (kind, findings)


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("Buchungsdatum", "20230522|20231231", "date"),
        ("end_dt", "20230522|99991231", "date"),
        ("Invoice", "20230522|20231231", "integer"),
        ("Date", "20231522|20239931", "integer"),
    ],
)
def test_eight_digits_are_a_date_under_a_heading_of_dates(header, cells, kind):
    assert typed(cells.split("|"), header).type == kind


def test_yes_and_no_among_other_answers_are_text():
    assert typed(["Yes", "No"] * 10 + ["Only on Sundays"]).type == "text"


@pytest.mark.parametrize("mark", ".,")
def test_three_places_between_semicolons_are_a_doubt(mark):
    [table] = gridwright.read(f"Item;Weight\nA;1{mark}234\nB;2{mark}375\nC;4{mark}125".encode())
    assert [finding.kind for finding in table.findings if finding.needs_review] == [
        "ambiguous_number"
    ]


def test_a_struck_figure_gives_way_to_the_one_that_stands():
    [table] = read_html(
        "<table><tr><th>Item<th>Price<tr><td>A<td><s>900</s> 950<tr><td>B<td>$12<sup>a</sup>"
        " <del>$15</del><tr><td>C<td><s>70</s></table>"
    )
    assert [record["Price"] for record in table.records()] == [950, 12, 70]
    assert [finding.kind for finding in table.findings] == ["struck_text"]
