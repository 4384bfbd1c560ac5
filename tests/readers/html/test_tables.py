import json
from pathlib import Path

import pytest
from hypothesis import given

import gridwright
from gridwright.base_table import view_of
from gridwright.core.content import Content
from gridwright.core.items import Paragraph
from gridwright.errors import LimitError, OptionError
from gridwright.readers.html import table_markup
from tests.strategies import as_markup, loose_rows
from tests.support import read_html, shape

CASES = Path(__file__).parents[2] / "cases" / "html.jsonl"


def small(word, attributes=""):
    return f"<table {attributes}><tr><td>{word}<td>1</table>"


def first_words(document):
    return [table.cells[0].text for table in document]


@pytest.mark.parametrize(
    "case", list(map(json.loads, CASES.read_bytes().splitlines())), ids=lambda case: case["name"]
)
def test_case(case):
    table = read_html(case["html"])[0]
    assert [column.name for column in table.columns] == case["columns"]
    assert table.rows() == case["rows"]


@given(loose_rows())
def test_no_text_is_lost(rows):
    texts = {text for row in rows for text, _, _ in row}
    for table in read_html(as_markup(rows)):
        exported = repr([table.caption, table.columns, table.rows()])
        texts = {text for text in texts if text not in exported}
    assert not texts


@pytest.mark.parametrize("odd", ["<td>x", "<td colspan=1>x", "<th>x", "<td><time>x", "<td> x\n"])
def test_one_odd_cell_far_down_a_plain_table_changes_nothing(odd):
    table = read_html("<table>" + "<tr><td>a<td>b c" * 300 + f"<tr><tr>{odd}<td>y</table>")[0]
    assert shape(table)[-3:] == [(299, 1, 1, 1, "b c"), (301, 0, 1, 1, "x"), (301, 1, 1, 1, "y")]


def test_groups_are_drawn_head_first_and_foot_last():
    table = read_html(
        "<table><tfoot><tr><td>foot<tbody><tr><td>body<thead><tr><th>head<tfoot><tr><td>more</table>"
    )[0]
    assert [(c.text, c.section, c.source_row) for c in table.cells] == [
        ("head", "head", 2),
        ("body", "body", 1),
        ("more", "body", 3),
        ("foot", "foot", 0),
    ]


@pytest.mark.parametrize(
    ("value", "colspan", "rowspan"),
    [
        ("2", 2, 2),
        (" +2px", 2, 2),
        ("2.9", 2, 2),
        ("0002", 2, 2),
        ("x", 1, 1),
        ("", 1, 1),
        ("-2", 1, 1),
        ("٢", 1, 1),
        ("0", 1, 3),
        ("-0", 1, 3),
        ("9" * 5000, 1000, 3),
    ],
    ids=lambda value: str(value)[:8],
)
def test_spans_are_parsed_by_the_standard(value, colspan, rowspan):
    markup = f'<table><tr><td colspan="{value}" rowspan="{value}">a<td>b<tr><td>c<tr><td>d</table>'
    assert shape(read_html(markup)[0])[0] == (0, 0, rowspan, colspan, "a")


def test_hidden_rows_and_cells_take_no_place_and_keep_their_numbers():
    table = read_html(
        '<table><tr hidden><td>x<tr><td style="display:none">y<td rowspan=2>a<td>b'
        "<tr hidden><td>z<tr><td>c<tbody hidden><tr><td>w</table>"
    )[0]
    assert [(c.row, c.col, c.text, c.source_row, c.source_cell) for c in table.cells] == [
        (0, 0, "a", 1, 1),
        (0, 1, "b", 1, 2),
        (1, 1, "c", 3, 0),
    ]


def test_hidden_tables_are_passed_over_and_counted():
    page = (
        f"<style>.tab {{display: none}}</style><div class=tab>{small('styled')}</div>"
        f"{small('own', 'hidden')}<div style='display:none'>{small('wrapped')}</div>"
        f"<!-- {small('commented')} --><script><!-- write('<table>') --></script>"
    )
    document = read_html(page)
    assert first_words(document) == ["styled"]
    assert document.findings[0].message.startswith("3 hidden tables")
    assert not document.needs_review
    everything = read_html(page, visibility="all")
    assert first_words(everything) == ["styled", "own", "wrapped", "commented"]


def test_a_nested_table_knows_its_cell():
    page = f"<table id=o><tr><td>kit<td>has {small('in')}{small('no', 'hidden')}</table>"
    outer, inner = read_html(page)
    assert shape(outer) == [(0, 0, 1, 1, "kit"), (0, 1, 1, 1, "has [1×2 table]")]
    assert (inner.parent, outer.parent) == (("#o", 0, 1), None)
    assert read_html(page, nested="text")[0].cells[1].text == "has in 1"


def test_a_frame_gives_only_its_contents():
    document = read_html(f"<table id=frame><tr><td>{small('a')}<td>&nbsp;<td>{small('b')}</table>")
    assert first_words(document) == ["a", "b"]
    assert document[0].parent is None


def test_an_aria_grid_is_a_table():
    table = read_html(
        """<div role=grid aria-label=Stock><div role=rowgroup>
        <div role=row><b role=columnheader aria-rowspan=2>Item</b>
          <b role=columnheader aria-colspan=2>Count</b></div>
        <div role=row><b role=columnheader>In</b><b role=columnheader>Out</b></div></div>
        <div role=row hidden><i role=gridcell>no</i></div>
        <div role=row><i role=rowheader>Nails</i><p><i role=gridcell>4</i><i role=cell>5</i></div>
        </div>"""
    )[0]
    assert table.caption == "Stock"
    assert table.records() == [{"Item": "Nails", "Count / In": 4, "Count / Out": 5}]


@pytest.mark.parametrize(
    "start", ["<p role=row hidden>", "<p role=row class=off>", "<div hidden><p role=row>"]
)
def test_a_hidden_row_of_an_aria_grid_is_told(start):
    cells = "<i role=cell>{}</i><i role=cell>{}</i>".format
    shown = f"<p role=row>{cells('Nails', 4)}<p role=row>{cells('Pins', 6)}</p>"
    rows = shown + start + cells("Old", 9)
    page = f"<style>.off {{display: none}}</style><div role=table>{rows}"
    (table,) = read_html(page)
    assert (len(table.rows()), [it.kind for it in table.findings]) == (2, ["hidden_content"])
    assert read_html(page, visibility="all")[0].rows()[-1] == ["Old", "9"]


def test_a_table_in_a_closed_dialog_is_hidden():
    page = f"<dialog>{small('closed')}</dialog><dialog open>{small('open')}</dialog>"
    document = read_html(page)
    assert (first_words(document), document.findings[0].kind) == (["open"], "hidden_tables")
    assert first_words(read_html(page, visibility="all")) == ["closed", "open"]


def test_a_skipped_column_index_leaves_a_gap():
    def row(role, **cells):
        inside = (f"<i role={role} aria-colindex={at[1]}>{text}</i>" for at, text in cells.items())
        return f"<div role=row>{''.join(inside)}</div>"

    rows = row("columnheader", c1="A", c2="B", c3="C") + row("cell", c3=5, c1="x")
    assert read_html(f"<div role=table>{rows}</div>")[0].rows() == [["x", "", "5"]]


def test_a_table_element_with_a_role_is_one_table():
    assert first_words(read_html(small("a", "role=grid"))) == ["a"]


def test_a_widget_of_several_tables_and_frozen_columns_is_one_grid():
    def part(*rows):
        return (
            "<table role=none>"
            + "".join(f"<tr role=row aria-rowindex={r}" for r in rows)
            + "</table>"
        )

    frozen, free = part("1><th>Item", "2><td>Nails"), part("1><th>Count", "2><td>4")
    (table,) = read_html(f"<div role=grid>{frozen}{free}</div>")
    assert table.records() == [{"Item": "Nails", "Count": 4}]


def test_a_table_has_its_surroundings():
    page = f"""<html lang=de><h1>Old</h1><h2>Sales<sup><a href=#n>1</a></sup> [edit]</h2>
        <h3 hidden>No</h3>        <div><p>In millions</p><script>x</script></div>
        <figure>{small("a")}<figcaption>By <i>site</i></figcaption></figure>{small("b")}"""
    first, second = read_html(page)
    assert (first.heading, first.caption, view_of(first).found.language) == (
        "Sales",
        "By site",
        "de",
    )
    assert view_of(first).found.text_above.endswith("In millions")
    assert view_of(second).found.text_above == "By site"


def test_each_selector_finds_its_own_table_again():
    page = (
        f"<div id=twice>{small('a')}</div><div id=twice>{small('b')}{small('c', 'id=1st')}</div>"
        f"<o:p>{small('d')}</o:p><table id=e><tr><td>e<td>{small('f')}{small('g')}</table>"
    )
    for table in read_html(page):
        assert first_words(read_html(page, select=table.selector)) == [table.cells[0].text]
        assert f"<td>{table.cells[0].text}" in table_markup(Content(page.encode()), table.selector)


def test_a_selector_may_name_what_is_around_tables():
    page = f"{small('a')}<main>{small('b')}</main><table id=frame><tr><td>{small('c')}</table>"
    assert first_words(read_html(page, select="main, #frame")) == ["b", "c"]
    with pytest.raises(OptionError, match="not a CSS selector"):
        read_html(page, select="main >>")


def test_paragraphs_and_tables_come_in_order():
    page = f"<h2>Title</h2><p>One<br>line<p hidden>no</p>{small('a')}after<script>x</script>"
    title, line, table, after = read_html(page, with_text=True).items
    assert [title, line, after] == [
        Paragraph("Title", 2),
        Paragraph("One line"),
        Paragraph("after"),
    ]
    assert table.cells[0].text == "a"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_undeclared_encodings(encoding):
    assert first_words(gridwright.read(small("Größe é").encode(encoding))) == ["Größe é"]


@pytest.mark.parametrize(
    ("page", "limit"),
    [
        ("<div>" * 200_000 + small("a") + "</div>" * 200_000, "nesting_depth"),
        ("<div>" * 6_000 + small("a"), "nesting_depth"),
        ("<table><tr><td>a" * 200, "table_depth"),
    ],
    ids=["balanced", "open", "tables"],
)
def test_deep_nesting_is_refused(page, limit):
    with pytest.raises(LimitError, match=limit):
        read_html(page)


def test_omitted_end_tags_are_not_deep_nesting():
    assert len(read_html("<table>" + "<tr><td>a<td><p>1<br>" * 10_000)[0].rows()) == 10_000


def test_a_second_foot_is_drawn_before_the_first():
    (table,) = read_html("<table><tfoot><td>first<tfoot><td>second</table>")
    assert [(c.text, c.section, c.source_row) for c in table.cells] == [
        ("second", "body", 1),
        ("first", "foot", 0),
    ]
