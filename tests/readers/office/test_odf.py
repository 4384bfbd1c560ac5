import datetime
from decimal import Decimal

import pytest

import gridwright
from gridwright.errors import LimitError
from tests.readers.office.files import ODF, odf, unzipped, zipped
from tests.support import shape

COVERED = "<table:covered-table-cell/>"


def cell(text, attributes=""):
    content = text if text.startswith("<") or not text else f"<text:p>{text}</text:p>"
    return f"<table:table-cell {attributes}>{content}</table:table-cell>"


def number(text, value, sort="float"):
    return cell(text, f'office:value-type="{sort}" office:value="{value}"')


def row(*cells, attributes=""):
    cells = (each if each.startswith("<table:") else cell(each) for each in cells)
    return f"<table:table-row {attributes}>{''.join(cells)}</table:table-row>"


def table(*rows):
    return f'<table:table table:name="Data">{"".join(rows)}</table:table>'


def repeated(times, way="rows"):
    return f'table:number-{way}-repeated="{times}"'


SMALL = table(row("Item", "Cost"), row("Paint", "4"))


@pytest.mark.parametrize("kind", ["text", "spreadsheet"])
def test_merges_and_repeats(kind):
    body = table(
        row(
            cell("Item", 'table:number-rows-spanned="2"'),
            cell("Cost", 'table:number-columns-spanned="2"'),
            COVERED,
        ),
        row(COVERED, "Old", "New"),
        row("Paint", cell("4", repeated(2, "columns")), attributes=repeated(2)),
    )
    (found,) = gridwright.read(odf(kind, body))
    assert shape(found)[:2] == [(0, 0, 2, 1, "Item"), (0, 1, 1, 2, "Cost")]
    assert found.rows() == [["Paint", "4", "4"]] * 2


@pytest.mark.parametrize("kind", ["text", "spreadsheet"])
def test_repeats_are_limited(kind):
    body = table(row(cell("x", repeated(1000, "columns")), attributes=repeated(1_000_000)))
    with pytest.raises(LimitError):
        gridwright.read(odf(kind, body))


def test_a_text_with_notes_comments_and_a_nested_table():
    note = (
        "<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>Net</text:p></text:note-body></text:note>"
    )
    comment = "<office:annotation><text:p>Check</text:p></office:annotation>"
    header = f"<table:table-header-rows>{row('Room', f'Cost{note}')}</table:table-header-rows>"
    body = "<text:h>Works</text:h>" + table(header, row(f"Main<text:s/>hall{comment}", cell(SMALL)))
    outer, inner = gridwright.read(odf("text", body))
    assert list(outer.grid.texts) == ["Room", "Cost1", "Main hall", "[2×2 table]"]
    assert (outer.heading, outer.notes, outer.cells[0].evidence.header) == (
        "Works",
        ("1 Net",),
        True,
    )
    assert inner.parent == ("table 1", 1, 1)


def test_a_presentation():
    title = '<draw:frame presentation:class="title"><text:p>Works</text:p></draw:frame>'
    group = f"<draw:g><draw:frame>{SMALL}</draw:frame></draw:g>"
    body = f"<draw:page/><draw:page>{group}{title}</draw:page>"
    (found,) = gridwright.read(odf("presentation", body))
    assert (found.page, found.heading, found.rows()) == (2, "Works", [["Paint", "4"]])


def test_stored_values_stand_beside_the_text():
    day = cell("02.01.25", 'office:value-type="date" office:date-value="2025-01-02"')
    body = table(row("Day", "Rate"), row(day, number("7,5%", 0.07549, "percentage")))
    (found,) = gridwright.read(odf("spreadsheet", body))
    assert found.rows() == [["02.01.25", "7,5%"]]
    assert [each.value for each in found.cells[2:]] == [datetime.date(2025, 1, 2), 0.07549]
    assert found.records()[0]["Rate"] in (Decimal("0.07549"), Decimal("7.549"))


def test_filtered_rows_stay_and_a_million_empty_ones_cost_nothing():
    body = table(
        row("Item", "Cost"),
        row("Paint", number("4", 4), attributes='table:visibility="filter"'),
        row("Tape", number("2", 2), attributes='table:visibility="collapse"'),
        row("Glue", cell("", 'table:formula="of:=[.B2]"')),
        row(cell("", repeated(16384, "columns")), attributes=repeated(1_048_000)),
    )
    (found,) = gridwright.read(odf("spreadsheet", body))
    assert found.rows() == [["Paint", "4"], ["Glue", "=[.B2]"]]
    assert {"hidden_content", "uncomputed_formula"} <= {each.kind for each in found.findings}


def test_struck_text_and_the_symbol_font():
    style = '<style:style style:name="{}"><style:text-properties style:{}/></style:style>'.format
    styles = style("a", 'text-line-through-style="solid"') + style("b", 'font-name="Symbol"')
    text = '<text:span text:style-name="{}">{}</text:span>'.format
    content = f"<table:table-cell><text:p>{text('a', 12)}9 {text('b', 'm')}g</text:p>"
    row = f"<table:table-row>{content}</table:table-cell></table:table-row>"
    (found,) = gridwright.read(odf("text", f"<table:table>{row * 2}</table:table>", styles))
    assert found.grid.texts[0] == "12 9 μg"


def test_a_font_set_for_a_whole_paragraph():
    style = '<style:style style:name="a"><style:text-properties style:font-name="Wingdings"/>'
    body = table(row("Done", cell('<text:p text:style-name="a">ü</text:p>')))
    assert gridwright.read(odf("text", body, style + "</style:style>"))[0].grid.texts[1] == "✓"


def test_an_embedded_workbook_is_reported():
    manifest = '<entry media-type="application/vnd.oasis.opendocument.spreadsheet"/>'
    document = gridwright.read(
        zipped(unzipped(odf("text", "")) | {"META-INF/manifest.xml": manifest})
    )
    assert [finding.kind for finding in document.findings] == ["embedded_file"]


def test_a_slide_is_read_from_the_top_down():
    svg = 'xmlns:svg="urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0"'
    frame = f'<draw:frame {svg} svg:y="{{}}">{{}}</draw:frame>'.format
    shapes = frame("9cm", "<text:p>Source: ledger</text:p>") + frame("1in", SMALL)
    (found,) = gridwright.read(odf("presentation", f"<draw:page>{shapes}</draw:page>"))
    assert found.notes == ("Source: ledger",)


def test_raised_and_hidden_text_and_the_notes_of_paragraphs():
    style = '<style:style style:name="{}"><style:text-properties {}/></style:style>'.format
    styles = style("a", 'style:text-position="super 58%"') + style("b", 'text:display="none"')
    span = '<text:span text:style-name="{}">{}</text:span>'.format
    note = (
        "<text:note><text:note-citation>1</text:note-citation>"
        "<text:note-body><text:p>Net</text:p></text:note-body></text:note>"
    )
    body = f"<text:p>10{span('a', 3)}{span('b', 'old')}<text:tab/>tins{note}</text:p>"
    items = gridwright.read(odf("text", body, styles), with_text=True).items
    assert [each.text for each in items] == ["10³ tins¹", "1 Net"]


def test_what_is_hidden_is_told():
    style = '<style:style style:name="a"><style:text-properties text:display="none"/></style:style>'
    price = cell('<text:p>4<text:span text:style-name="a">5</text:span></text:p>')
    hidden = f'<text:section text:display="none">{SMALL}</text:section>'
    file = odf("text", table(row("Item", "Cost"), row("Paint", price)) + hidden, style)
    document = gridwright.read(file)
    assert [(it.kind, it.cells) for it in document[0].findings] == [("hidden_content", ((1, 1),))]
    assert (len(document), [it.kind for it in document.findings]) == (1, ["hidden_tables"])
    everything = gridwright.read(file, visibility="all")
    assert (len(everything), everything.findings, everything[0].findings) == (2, [], [])


def test_a_field_in_the_page_header():
    header = "<style:header><text:p>Invoice number: A-17</text:p></style:header>"
    master = f"<office:master-styles><style:master-page>{header}</style:master-page>"
    styles = (
        f"<office:document-styles {ODF}>{master}</office:master-styles></office:document-styles>"
    )
    file = zipped(unzipped(odf("text", SMALL)) | {"styles.xml": styles})
    assert gridwright.read(file).fields.get("invoice_number").text == "A-17"


def test_a_field_of_hidden_text():
    field = '<text:hidden-text text:condition="1" text:is-hidden="true">5</text:hidden-text>'
    body = table(row("Item", "Cost"), row("Paint", cell(f"<text:p>4{field}</text:p>")))
    (found,) = gridwright.read(odf("text", body))
    assert (found.rows(), found.findings[0].kind) == ([["Paint", "4"]], "hidden_content")


@pytest.mark.parametrize(("under", "cells"), [("Glue", [((1, 1),)]), ("Paint", []), ("", [])])
def test_text_under_a_merged_cell_is_told(under, cells):
    covered = f"<table:covered-table-cell><text:p>{under}</text:p></table:covered-table-cell>"
    merged = cell("Paint", 'table:number-rows-spanned="2"')
    body = table(row("Shop", "Item", "Cost"), row("Quay", merged, "4"), row("Mill", covered, "5"))
    (found,) = gridwright.read(odf("text", body))
    assert found.rows()[1] == ["Mill", "Paint", "5"]
    assert [it.cells for it in found.findings if it.kind == "hidden_content"] == cells
