import pickle
import re

import pytest

import gridwright
from gridwright.base_table import view_of
from gridwright.core.grid import Raised
from gridwright.errors import FormatError, LimitError
from tests.readers.office.files import (
    RELATIONS,
    STRICT,
    TRANSITIONAL,
    docx,
    edited,
    equation,
    relations,
    unzipped,
    zipped,
)
from tests.support import shape

RESTART, CONTINUE = '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
BOX = "<w:txbxContent><w:p/></w:txbxContent>"
FORMER_TABS = "<w:pPrChange><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr></w:pPrChange>"
EMOJI = (
    '<mc:Choice xmlns:w16se="urn:x"><w16se:symEx w16se:char="2705"/></mc:Choice>'
    "<mc:Fallback><w:t>✅</w:t></mc:Fallback>"
)


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, style=""):
    content = content if content.startswith("<") else run(content)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{content}</w:p>'


def running_on(content):
    """A paragraph whose end is deleted."""
    return paragraph(content).replace("</w:pPr>", "<w:rPr><w:del/></w:rPr></w:pPr>", 1)


def cell(content, properties=""):
    content = content if content.startswith(("<w:p>", "<w:tbl>")) else paragraph(content)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def row(*cells, properties=""):
    cells = (each if each.startswith(("<w:tc>", "<w:sdt>")) else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def control(content):
    return f"<w:sdt><w:sdtPr/><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def span(columns):
    return f'<w:gridSpan w:val="{columns}"/>'


def field(code, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>IF </w:instrText></w:r>{code}{separate}{run(result)}{end}"


def only(body, **parts):
    (found,) = gridwright.read(docx(body, **parts))
    return found


def text_of(content):
    return only(table(row(cell(content), "x"))).cells[0].text


SMALL = table(row("Item", "Cost"), row("Paint", "4"))


@pytest.mark.parametrize("edition", [TRANSITIONAL, STRICT])
@pytest.mark.parametrize("continued", [CONTINUE, '<w:vMerge w:val="continue"/>'])
def test_merges(edition, continued):
    body = table(
        row(cell("a", span(2) + RESTART), "b"),
        row(cell("", span(2) + continued), cell("c", RESTART)),
        row("d", "e", cell("", continued)),
    )
    assert shape(only(body, edition=edition)) == [
        (0, 0, 2, 2, "a"),
        (0, 2, 1, 1, "b"),
        (1, 2, 2, 1, "c"),
        (2, 0, 1, 1, "d"),
        (2, 1, 1, 1, "e"),
    ]


def test_the_old_horizontal_merge():
    body = table(
        row(cell("a", '<w:hMerge w:val="restart"/>'), cell("", "<w:hMerge/>")), row("b", "c")
    )
    assert shape(only(body))[0] == (0, 0, 1, 2, "a")


def test_a_continuation_with_nothing_to_continue_is_a_cell():
    found = only(table(row("a", "b"), row(cell("c", CONTINUE), "d")))
    assert list(found.grid.texts) == ["a", "b", "c", "d"]


def test_rows_that_start_late_or_end_early():
    found = only(
        table(
            row("a", cell("b", RESTART), properties='<w:gridAfter w:val="1"/>'),
            row(cell("", CONTINUE), "c", properties='<w:gridBefore w:val="1"/>'),
        )
    )
    assert [each for each in shape(found) if each[4]] == [
        (0, 0, 1, 1, "a"),
        (0, 1, 2, 1, "b"),
        (1, 2, 1, 1, "c"),
    ]
    assert not found.grid.findings


def test_content_controls_around_everything():
    body = control(table(control(row(control(cell(control(run("a")))), "b")), row("c", "d")))
    assert list(only(body).grid.texts) == ["a", "b", "c", "d"]


def test_tracked_changes_are_accepted():
    changed = (
        f"<w:del><w:r><w:delText>10</w:delText></w:r></w:del><w:ins>{run('12')}</w:ins>"
        f"<w:moveFrom>{run('old')}</w:moveFrom>"
    )
    former = f"<w:tcPrChange><w:tcPr>{span(2)}</w:tcPr></w:tcPrChange>"
    body = table(
        row(cell("a", former), changed),
        row("gone", "gone", properties="<w:del/>"),
        row("wide", cell("", "<w:cellDel/>")),
    )
    assert shape(only(body)) == [(0, 0, 1, 1, "a"), (0, 1, 1, 1, "12"), (1, 0, 1, 2, "wide")]


def test_a_deleted_column():
    body = table(*(row(cell("old", "<w:cellDel/>"), text, "x") for text in "ab"))
    assert list(only(body).grid.texts) == ["a", "x", "b", "x"]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (paragraph("one") + paragraph("two"), "one two"),
        (run("1,2") + run("") + run("00"), "1,200"),
        (
            "<w:r><w:t>a</w:t><w:br/><w:t>b</w:t><w:tab/><w:noBreakHyphen/><w:t>5</w:t></w:r>",
            "a b -5",
        ),
        (field("", "42"), "42"),
        (field(field("", "inner"), "outer"), "outer"),
        (f'<w:fldSimple w:instr="=SUM(ABOVE)">{run("7")}</w:fldSimple>', "7"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B1"/><w:t>3</w:t></w:r>', "±3"),
        (f"<w:r><mc:AlternateContent>{EMOJI}</mc:AlternateContent></w:r>", "✅"),
        (running_on("12") + paragraph("3"), "123"),
        (running_on(run("12") + f"<w:r>{BOX}</w:r>") + paragraph("3"), "123"),
        (running_on("12") + f"<w:p><w:pPr><w:rPr/>{FORMER_TABS}</w:pPr>{run('3')}</w:p>", "123"),
        (paragraph("<w:del><w:bookmarkEnd/></w:del>" + run("12")) + paragraph("3"), "12 3"),
    ],
)
def test_text(content, text):
    assert text_of(content) == text


def in_font(text, font):
    return run(text, f'<w:rFonts w:ascii="{font}" w:hAnsi="{font}"/>')


def check_box(states):
    box = f"<w:ffData><w:checkBox>{states}</w:checkBox></w:ffData>"
    return (
        f'<w:r><w:fldChar w:fldCharType="begin">{box}</w:fldChar></w:r>'
        '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (run("5 ") + in_font("m", "Symbol") + run("g"), "5 μg"),
        (in_font("\uf0b1\uf035", "Symbol"), "±5"),
        (in_font("ü", "Wingdings"), "✓"),
        (run("1", "<w:strike/>") + run("20", "<w:strike/>") + run("95"), "120 95"),
        (run("1", '<w:strike w:val="0"/>') + run("20"), "120"),
        (check_box('<w:default w:val="0"/><w:checked/>'), "☒"),
        (check_box('<w:default w:val="1"/><w:checked w:val="0"/>'), "☐"),
        (equation("2<f><num>1</num><den>2</den></f>"), "2 1/2"),
        (equation("<f><num>a+b</num><den>2</den></f>"), "(a+b)/2"),
        (equation("<rad><deg/><e>2</e></rad>"), "√2"),
        (equation("<d><e>1+r</e></d>"), "(1+r)"),
        (equation("<m><mPr/><mr><e>1</e><e>2</e></mr><mr><e>3</e></mr></m>"), "1 2 3"),
        (equation("x").replace("t>", "w:t>"), "x"),
    ],
)
def test_what_is_shown_and_not_what_is_stored(content, text):
    assert text_of(content) == text


@pytest.mark.parametrize(
    ("content", "raised"),
    [
        (equation("<sSup><e>10</e><sup>3</sup></sSup>"), (Raised(2, 3, False),)),
        (run("10") + run("3", '<w:position w:val="6"/><w:sz w:val="12"/>'), (Raised(2, 3, False),)),
        (run("10") + run("3", '<w:position w:val="6"/>'), None),
    ],
)
def test_other_ways_to_raise_text(content, raised):
    grid = only(table(row(paragraph(content)), row("x"))).grid
    assert (grid.texts[0], grid.source.raised.get(0)) == ("103", raised)


def test_rows_that_miss_each_other_by_a_hair_share_their_columns():
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in (3000, 8, 1500))
    rows = row(cell("Item", span(2)), "Qty"), row("Tape", cell("4", span(2)))
    assert only(table(f"<w:tblGrid>{columns}</w:tblGrid>", *rows)).records() == [
        {"Item": "Tape", "Qty": 4}
    ]


def test_hidden_text_follows_the_visibility_policy():
    file = docx(table(row(run("5") + run("0", "<w:vanish/>"), run("7", '<w:vanish w:val="0"/>'))))
    (found,) = gridwright.read(file)
    assert list(found.grid.texts) == ["5", "7"]
    assert "hidden_content" in [finding.kind for finding in found.findings]
    assert gridwright.read(file, visibility="all")[0].cells[0].text == "50"


def test_footnotes_and_raised_text():
    reference = '<w:r><w:footnoteReference w:id="7"/></w:r>'
    square = run("m") + run("2", '<w:vertAlign w:val="superscript"/>')
    notes = f'<w:footnote w:id="7">{paragraph("Estimated")}</w:footnote>'
    found = only(table(row("Site", square), row("Yard", run("120") + reference)), footnotes=notes)
    assert found.cells[1].raised == (Raised(1, 2),)
    assert found.cells[3].raised == (Raised(3, 4, is_reference=True),)
    assert (found.rows(), found.notes) == ([["Yard", "120"]], ("1 Estimated",))


def test_automatic_numbers_label_empty_cells():
    numbered = '<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:p>'
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
        '<w:lvlText w:val="%1."/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    found = only(table(row(cell(numbered), "a"), row(cell(numbered), "b")), numbering=numbering)
    assert [each.label for each in found.cells] == ["1.", "", "2.", ""]


def test_a_text_box_is_read_once_and_headers_last():
    box = f"<w:txbxContent>{SMALL}</w:txbxContent>"
    choices = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    body = paragraph(f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>")
    file = docx(body, header=table(row("Ref", "A1")), footer=table(row("Page", "1")))
    assert [each.cells[0].text for each in gridwright.read(file)] == ["Item", "Ref", "Page"]


def test_nested_tables():
    file = docx(table(row("Room", "Costs"), row("Hall", cell(SMALL + "<w:p/>"))))
    outer, inner = gridwright.read(file)
    assert outer.cells[3].text == "[2×2 table]"
    assert (inner.parent, inner.selector) == (("table 1", 1, 1), "table 2")
    assert gridwright.read(file, nested="text")[0].cells[3].text == "Item Cost Paint 4"
    with pytest.raises(LimitError, match="table_depth"):
        gridwright.read(file, limits={"table_depth": 1})


def test_evidence_survives_pickling():
    body = table(row("Item", "Cost", properties="<w:tblHeader/>"), row(run("Sum", "<w:b/>"), "4"))
    grid = pickle.loads(pickle.dumps(only(body).grid))
    assert [(each.evidence.header, each.evidence.bold) for each in grid.cells()] == [
        (True, False),
        (True, False),
        (False, True),
        (False, False),
    ]


def test_caption_heading_notes_and_language():
    styles = (
        '<w:docDefaults><w:rPrDefault><w:rPr><w:lang w:val="de-DE"/></w:rPr></w:rPrDefault>'
        '</w:docDefaults><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
    )
    before = paragraph("Costs", "berschrift1") + paragraph("Repairs", "Caption")
    found = only(before + SMALL + paragraph("Source: ledger") + paragraph("Next."), styles=styles)
    assert (found.heading, found.caption, found.notes) == ("Costs", "Repairs", ("Source: ledger",))
    assert (view_of(found).found.language, found.page) == ("de-DE", None)


@pytest.mark.parametrize("order", ["{0}{2}{1}{2}", "{2}{0}{2}{1}"])
def test_captions_above_or_below(order):
    body = order.format(paragraph("Table 1: In"), paragraph("Table 2: Out"), SMALL)
    assert [each.caption for each in gridwright.read(docx(body))] == ["Table 1: In", "Table 2: Out"]


def test_text_comes_in_order():
    file = docx(paragraph("Costs", "Heading2") + SMALL + paragraph("After"))
    heading, found, after = gridwright.read(file, with_text=True).items
    assert (heading[:2], found.number, after[:2]) == (("Costs", 2), 1, ("After", 0))


def test_an_embedded_document_is_reported():
    document = gridwright.read(docx("<w:altChunk/>"))
    assert [finding.kind for finding in document.findings] == ["embedded_file"]


def test_numbers_on_two_lines_are_not_one_number():
    found = only(table(row("Item", "Cost"), row("Paint", cell(paragraph("12") + paragraph("345")))))
    assert [each.evidence.multiline for each in found.cells[2:]] == [False, True]


SPELLINGS = {
    "another prefix": lambda xml: xml.replace("w:", "ns0:").replace("xmlns:w", "xmlns:ns0"),
    "a prefix that changes": lambda xml: xml.replace(
        "<w:t>4</w:t>", f'<t xmlns="{TRANSITIONAL.format("wordprocessingml", "main")}">4</t>'
    ),
    "indented": lambda xml: re.sub("(?<=>)(?=<)", "\r\n  ", xml),
    "end tags for all": lambda xml: re.sub(r"<([\w:]+)([^>]*)/>", r"<\1\2></\1>", xml),
    "attributes on their own lines": lambda xml: re.sub(r" (?=\w+:\w+=)", "\n\t", xml),
    "single quotes": lambda xml: xml.replace('"', "'"),
    "a comment": lambda xml: xml.replace("<w:tr>", "<!-- <w:tr><w:tc> --><w:tr>"),
    "CDATA": lambda xml: xml.replace("R&amp;D &lt;5", "<![CDATA[R&D <5]]>"),
    "character references": lambda xml: xml.replace("&amp;", "&#x26;"),
    "UTF-16": lambda xml: xml.encode("utf-16"),
    "Latin-1": lambda xml: f'<?xml version="1.0" encoding="ISO-8859-1"?>{xml}'.encode("latin-1"),
    "a namespace on properties": lambda xml: re.sub(r"<w:\w+Pr\b", r'\g<0> xmlns:x="x"', xml),
    "> in an attribute": lambda xml: xml.replace("<w:del/>", '<w:del w:author="A > B"/>'),
    "a space in each tag": lambda xml: re.sub("/?>", r" \g<0>", xml),
    "a bookmark before properties": lambda xml: re.sub("<w:t[cr]>", r"\g<0><w:bookmarkEnd/>", xml),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_spelling_of_the_xml_makes_no_difference(spelling):
    hidden = '<w:rStyle w:val="R&amp;D"/>'
    body = table(
        row(cell("Café", span(2))),
        row("gone", "gone", properties="<w:del/>").replace("<w:trPr>", "<w:tblPrEx/><w:trPr>"),
        row("R&amp;D &lt;5", running_on("4") + paragraph(run("2") + run("0", hidden))),
    )
    styles = '<w:style w:styleId="R&amp;D"><w:rPr><w:vanish/></w:rPr></w:style>'
    file = edited(docx(body, styles=styles), "word/document.xml", SPELLINGS[spelling])
    (found,) = gridwright.read(edited(file, "word/styles.xml", SPELLINGS[spelling]))
    assert shape(found) == [(0, 0, 1, 2, "Café"), (1, 0, 1, 1, "R&D <5"), (1, 1, 1, 1, "42")]


def test_other_prefixes_for_embedded_files_and_emoji():
    names = {
        "urn:schemas-microsoft-com:office:office": 'OLEObject ProgID="Excel.Sheet.12"',
        "http://schemas.microsoft.com/office/word/2015/wordml/symex": 'symEx x:char="2705"',
    }
    content = "".join(f'<w:r><x:{tag} xmlns:x="{name}"/></w:r>' for name, tag in names.items())
    document = gridwright.read(docx(table(row(content, "x"))))
    assert (document[0].cells[0].text, document.findings[0].kind) == ("✅", "embedded_file")


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: xml.replace("Paint", "a <5"),
        lambda xml: xml.replace("</w:r></w:p>", "</w:p></w:r>", 1),
        lambda xml: xml.replace("<w:tc>", '<w:tc w:a="1" w:a="2">', 1),
        lambda xml: xml.replace("</w:tbl>", ""),
        lambda xml: xml[: xml.index("<w:tbl>")],
        lambda xml: xml.replace("Paint", "R&copy"),
        lambda xml: xml.replace("Paint", "a\0b"),
        lambda xml: xml.replace("<w:tbl>", ""),
        lambda xml: xml.replace("</w:tr><w:tr>", "</w:tr>"),
        lambda xml: xml.replace("</w:tc><w:tc>", "</w:tc>"),
        lambda xml: xml.replace("</w:rPr>", "", 1),
        lambda xml: xml.replace("</w:r></w:p>", "</w:p>", 1),
    ],
)
def test_broken_xml_is_refused(change):
    with pytest.raises(FormatError, match="damaged"):
        gridwright.read(edited(docx(SMALL), "word/document.xml", change))


def test_former_properties_do_not_count():
    former = "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>"
    assert text_of(run("12", former) + "<w:del/>" + run("3")) == "123"


def test_former_properties_of_a_style_do_not_count():
    former = "<w:rPr><w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange></w:rPr>"
    styles = f'<w:style w:styleId="own">{former}</w:style>'
    assert only(table(row(paragraph("12", "own"), "x")), styles=styles).cells[0].text == "12"


def test_a_deleted_note_does_not_swallow_the_next():
    note = '<w:footnote w:id="{}">{}</w:footnote>'.format
    notes = note(6, running_on("")) + note(7, paragraph("Estimated"))
    body = table(row("Yard", run("120") + '<w:r><w:footnoteReference w:id="7"/></w:r>'))
    assert only(body, footnotes=notes).notes == ("1 Estimated",)


def test_a_list_that_starts_again_at_its_own_number():
    item = '<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:p>'
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
        '<w:lvlText w:val="%1"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="5"/></w:lvlOverride></w:num>'
    )
    assert only(table(row(cell(item), "a")), numbering=numbering).cells[0].label == "5"


def test_a_long_table_loses_nothing():
    found = only(table(*(row(f"Item {n}", str(n)) for n in range(500))))
    assert list(found.grid.texts[1::2]) == list(map(str, range(500)))


@pytest.mark.parametrize(
    ("properties", "text"), [("<w:vanish/>", ""), ('<w:rFonts w:ascii="Symbol"/>', "μ")]
)
def test_a_paragraph_style_applies_to_its_runs(properties, text):
    styles = f'<w:style w:styleId="own"><w:rPr>{properties}</w:rPr></w:style>'
    assert only(table(row(paragraph("m", "own"), "x")), styles=styles).cells[0].text == text


def test_raised_text_outside_tables_stays_apart_from_figures():
    def raised(text):
        return run(text, '<w:vertAlign w:val="superscript"/>')

    caption = paragraph(
        run("Table 1: Costs in 2024") + '<w:r><w:footnoteReference w:id="7"/></w:r>'
    )
    notes = f'<w:footnote w:id="7">{paragraph("Estimated")}</w:footnote>'
    body = caption + SMALL + paragraph(raised("a") + run(" Per 10") + raised("3") + run(" tins"))
    document = gridwright.read(docx(body, footnotes=notes), with_text=True)
    assert document[0].caption == "Table 1: Costs in 2024¹"
    assert document[0].notes == ("a Per 10³ tins",)
    assert document.items[-1].text == "1 Estimated"


def test_a_wide_cell_without_a_span():
    def sized(*cells):
        return row(*(cell(text, f'<w:tcW w:w="{width}" w:type="dxa"/>') for text, width in cells))

    body = table(
        sized(("Item", 4000), ("Qty", 1000), ("Cost", 2000)),
        sized(("Total", 5001), ("9", 2000)),
        sized(("Paid", 4000), ("yes", 1000)),
    )
    assert shape(only(body))[3:] == [
        (1, 0, 1, 2, "Total"),
        (1, 2, 1, 1, "9"),
        (2, 0, 1, 1, "Paid"),
        (2, 1, 1, 1, "yes"),
    ]


@pytest.mark.parametrize("first", [run("900", "<w:strike/>"), run("900") + "<w:r><w:tab/></w:r>"])
def test_figures_that_stand_apart_are_not_one_number(first):
    changed = first + run("950")
    found = only(table(row("Site", "Area"), row("Yard", "1\xa0200"), row("Shed", changed)))
    assert found.records()[1]["Area"] != 900950


def test_a_drop_down_gives_its_choice():
    entries = '<w:result w:val="1"/><w:listEntry w:val="No"/><w:listEntry w:val="Yes"/>'
    assert text_of(check_box(entries).replace("checkBox", "ddList")) == "Yes"


@pytest.mark.parametrize("part", ["document", "header"])
def test_a_link_is_looked_up_in_its_own_part(part):
    link = f'<w:hyperlink xmlns:r="{RELATIONS}" r:id="r2">{run("Plan")}</w:hyperlink>'
    body = table(row("Yard", link))
    parts = unzipped(docx("", header=body) if part == "header" else docx(body, header=""))
    for name in ("document", "header"):
        listing = relations(("header", "header.xml"), ("hyperlink", f"https://example.org/{name}"))
        parts[f"word/_rels/{name}.xml.rels"] = listing.replace('"r2"', '"r2" TargetMode="External"')
    cells = gridwright.read(zipped(parts))[0].cells
    assert [each.links for each in cells] == [(), (f"https://example.org/{part}",)]


def test_a_deleted_item_takes_no_number():
    item = '<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr>{}</w:pPr></w:p>'.format
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
        '<w:lvlText w:val="(%1)"/><w:numFmt w:val="lowerRoman"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    body = item("<w:rPr><w:del/></w:rPr>") + item("") + table(row(cell(item("")), "a"))
    assert only(body, numbering=numbering).cells[0].label == "(ii)"


def test_a_text_box_in_a_cell_follows_the_table():
    box = f"<w:r><w:txbxContent>{paragraph('Draft')}{SMALL}</w:txbxContent></w:r>"
    file = docx(table(row(run("12") + box + run("0"), "x")))
    outer, label, boxed = gridwright.read(file, with_text=True).items
    assert (outer.cells[0].text, label.text, boxed.parent) == ("120", "Draft", None)


def test_the_text_of_a_table_that_only_frames_another_is_kept():
    file = docx(table(row(cell(paragraph("Before") + SMALL + paragraph("After")))))
    before, inner, after = gridwright.read(file, with_text=True).items
    assert (before.text, inner.rows(), after.text) == ("Before", [["Paint", "4"]], "After")
