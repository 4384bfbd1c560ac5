import pytest

import gridwright
from gridwright.errors import FormatError
from tests.readers.office.files import (
    STRICT,
    TRANSITIONAL,
    equation,
    pptx,
    relations,
    unzipped,
    zipped,
)
from tests.support import shape


def cell(text, attributes=""):
    return f"<a:tc {attributes}><a:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></a:txBody></a:tc>"


def frame(*rows, settings="", attributes=""):
    rows = "".join(f"<a:tr>{''.join(row)}</a:tr>" for row in rows)
    return (
        f"<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr {attributes}/></p:nvGraphicFramePr>"
        f"<a:graphic><a:tbl><a:tblPr {settings}/>{rows}</a:tbl></a:graphic></p:graphicFrame>"
    )


def title(text):
    return (
        '<p:sp><p:nvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr>'
        f"<p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
    )


ROWS = [cell("Item"), cell("Cost")], [cell("Paint"), cell("4")]


@pytest.mark.parametrize("edition", [TRANSITIONAL, STRICT])
def test_merges(edition):
    table = frame(
        [cell("a", 'rowSpan="2" gridSpan="2"'), cell("", 'rowSpan="2" hMerge="1"'), cell("b")],
        [
            cell("", 'gridSpan="2" vMerge="1"'),
            cell("left over", 'hMerge="1" vMerge="1"'),
            cell("c"),
        ],
    )
    (found,) = gridwright.read(pptx(table, edition=edition))
    assert shape(found) == [(0, 0, 2, 2, "a"), (0, 2, 1, 1, "b"), (1, 2, 1, 1, "c")]
    assert "hidden_content" in [finding.kind for finding in found.findings]


def test_slides_come_in_their_order_with_their_titles():
    file = pptx(
        frame(*ROWS) + title("One"), "", f"<p:grpSp>{frame(*ROWS)}</p:grpSp>{title('Three')}"
    )
    assert [(each.page, each.heading) for each in gridwright.read(file)] == [
        (1, "One"),
        (3, "Three"),
    ]
    assert [each.page for each in gridwright.read(file, pages="2-")] == [3]
    assert gridwright.read(file, with_text=True).items[0][:3] == ("One", 1, 1)


@pytest.mark.parametrize(("size", "heading"), [(2800, "Costs"), (1200, "")])
def test_a_large_line_at_the_top_is_the_title(size, heading):
    box = f'<p:sp><a:p><a:r><a:rPr sz="{size}"/><a:t>Costs</a:t></a:r></a:p></p:sp>'
    assert gridwright.read(pptx(box + frame(*ROWS)))[0].heading == heading


def test_the_header_flag_is_evidence():
    (found,) = gridwright.read(pptx(frame(*ROWS, settings='firstRow="1"')))
    assert [each.evidence.header for each in found.cells] == [True, True, False, False]


def test_a_header_flag_that_no_style_shows_is_no_evidence():
    style = "<a:tableStyleId>{5940675A-B579-460E-94D1-54222C63F5DA}</a:tableStyleId>"
    table = frame(*ROWS, settings='firstRow="1"').replace('"1"/>', f'"1">{style}</a:tblPr>')
    assert not gridwright.read(pptx(table))[0].cells[0].evidence.header


def test_a_hidden_shape():
    file = pptx(frame(*ROWS, attributes='hidden="1"'))
    document = gridwright.read(file)
    assert (len(document), document.findings[0].kind) == (0, "hidden_tables")
    assert len(gridwright.read(file, visibility="all")) == 1


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('<a:r><a:rPr><a:latin typeface="Symbol"/></a:rPr><a:t>m</a:t></a:r>', "5μ"),
        ('<a:r><a:rPr><a:sym typeface="Symbol"/></a:rPr><a:t>m</a:t></a:r>', "5m"),
        ('<a:r><a:rPr><a:sym typeface="Symbol"/></a:rPr><a:t>\uf06d</a:t></a:r>', "5μ"),
        ('<a:r><a:rPr strike="sngStrike"/><a:t>7</a:t></a:r>', "5 7"),
        (equation("<f><num>1</num><den>2</den></f>"), "5 1/2"),
    ],
)
def test_what_is_shown_and_not_what_is_stored(content, text):
    last = cell("5").replace("</a:p>", f"{content}</a:p>")
    (table,) = gridwright.read(pptx(frame(ROWS[0], [cell("Paint"), last])))
    assert table.grid.texts[-1] == text


def test_a_link_and_a_damaged_list_of_links():
    linked = cell("Plan").replace("<a:t>", '<a:rPr><a:hlinkClick r:id="r1"/></a:rPr><a:t>')
    parts, name = unzipped(pptx(frame(*ROWS, [linked]))), "ppt/slides/_rels/slide99.xml.rels"
    listing = relations(("hyperlink", "https://example.org/"))
    listing = listing.replace('"r1"', '"r1" TargetMode="External"')
    (found,) = gridwright.read(zipped(parts | {name: listing}))
    assert found.cells[-1].links == ("https://example.org/",)
    with pytest.raises(FormatError, match="damaged"):
        gridwright.read(zipped(parts | {name: listing[:-9]}))
