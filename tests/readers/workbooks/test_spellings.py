"""The same workbook, in the other ways that XML and the formats allow it to be written."""

import datetime
import re

import pytest
from lxml import etree

import gridwright
from gridwright.errors import FormatError
from tests.readers.office.files import edited, odf, unzipped, zipped
from tests.readers.workbooks.books import draw, drawn, written

SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0"


def costs(book, sheet):
    draw(book, sheet, "#Item|#Cost|<\n^|#Net|#Share\nR&D <é> s=1|4.5|5%\nOld|1|1%\nTape||10%")
    sheet.write_rich_string(5, 0, "Glue", book.add_format({"italic": True}), " stick")
    sheet.write_formula(5, 1, '=IF(B3>1,B3,"a = b")', None, 4.5)
    sheet.set_row(3, options={"hidden": True})


XLSX = written(costs)
ODS = odf(
    "spreadsheet",
    """<table:table table:name="Costs"><table:table-header-rows><table:table-row>
    <table:table-cell><text:p>Item</text:p></table:table-cell>
    <table:table-cell table:number-columns-spanned="2"><text:p>Cost</text:p></table:table-cell>
    <table:covered-table-cell/></table:table-row></table:table-header-rows>
    <table:table-row table:number-rows-repeated="2">
    <table:table-cell><text:p>R&amp;D <text:span>é</text:span></text:p></table:table-cell>
    <table:table-cell table:formula="of:=IF([.A1]&gt;1;2; 4.5)" office:value-type="float"
    office:value="4.5" table:number-columns-repeated="2"><text:p>4.50</text:p></table:table-cell>
    </table:table-row><table:table-row table:visibility="collapse">
    <table:table-cell><text:p>Old</text:p></table:table-cell></table:table-row><table:table-row>
    <table:table-cell><text:p>Tape</text:p></table:table-cell><table:table-cell/>
    <table:table-cell office:value-type="float" office:value="2"/></table:table-row></table:table>
    """.replace(">\n    ", ">"),
)


def contents(file):
    (table,) = gridwright.read(file)
    return [(cell.row, cell.col, cell.colspan, cell.text, cell.value) for cell in table.cells]


def respelled(file, respell):
    parts = unzipped(file)
    names = parts.keys() & {SHEET, STRINGS, "content.xml"}
    return zipped(parts | {name: respell(parts[name].decode()) for name in names})


def bare(xml):
    return re.sub(r"<\?xml.*?\?>\s*", "", xml)


def declared(xml, encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>{bare(xml)}'.encode(encoding)


def reordered(xml):
    root = etree.fromstring(xml.encode())
    for element in root.iter():
        attributes = element.items()[::-1]
        element.attrib.clear()
        element.attrib.update(attributes)
    return etree.tostring(root)


def prefixed(xml):
    return re.sub(r"<(/?)(?=\w+[ />])", r"<\1x:", xml)


SPELLINGS = {
    "prefixes": lambda xml: re.sub(r"\b(table|text)(?=[:=])(?!:1)", r"my\1", prefixed(xml)).replace(
        "xmlns=", "xmlns:x="
    ),
    "two prefixes": lambda xml: re.sub(
        r"<(row|si|table:table-row)\b(.*?)</\1>",
        lambda row: prefixed(row[0].replace("table:", "x:")).replace(
            ">", f' xmlns:x="{TABLE if ":" in row[1] else MAIN}">', 1
        ),
        xml,
        count=1,
        flags=re.S,
    ),
    "namespaces declared late": lambda xml: (
        xml.replace(f'xmlns:table="{TABLE}"', "")
        .replace("<table:table ", f'<table:table xmlns:table="{TABLE}" ')
        .replace("<c ", f'<c xmlns="{MAIN}" ')
    ),
    "strict": lambda xml: xml.replace(MAIN, "http://purl.oclc.org/ooxml/spreadsheetml/main"),
    "attributes in another order": reordered,
    "single quotes": lambda xml: re.sub(r"<[^>]*>", lambda tag: tag[0].replace('"', "'"), xml),
    "spaces around equals": lambda xml: re.sub(r' ([\w:-]+)="', r'\r\n\t\1 = "', xml),
    "spaces at the ends of tags": lambda xml: re.sub(r"(?<![?/])(/?>)", r"\n \1", xml),
    "indented": lambda xml: re.sub("><(?!/text:p)", ">\r\n  <", xml),
    "no empty tags": lambda xml: re.sub(r"<([\w:-]+)([^<>]*)/>", r"<\1\2></\1>", xml),
    "comments": lambda xml: re.sub("(?<=[4T])(?=[.a]\\w+<)", "<!-- <c r='A1'/> -->", xml),
    "instructions": lambda xml: re.sub("(?<=[4T])(?=[.a]\\w+<)", "<?a b?>", xml),
    "CDATA": lambda xml: re.sub(r">([\w.]+)<", r"><![CDATA[\1]]><", xml),
    "references in text": lambda xml: re.sub(r"(?<=>)\w", lambda c: f"&#x{ord(c[0]):X};", xml),
    "references in attributes": lambda xml: re.sub(
        r'(?<==")\w', lambda c: f"&#{ord(c[0])};", bare(xml)
    ),
    "a bare greater-than sign": lambda xml: xml.replace("&gt;", ">"),
    "no declaration": bare,
    "byte order mark": lambda xml: "\ufeff" + xml,
    "UTF-16": lambda xml: declared(xml, "UTF-16"),
    "UTF-16, big end first": lambda xml: declared(xml, "UTF-16BE"),
    "Latin-1": lambda xml: declared(xml, "ISO-8859-1"),
    "a sheet that names no namespace": lambda xml: xml.replace(f' xmlns="{MAIN}"', ""),
    "rows with no numbers": lambda xml: re.sub(r'<row r="\d+"', "<row", xml),
    "cells with no names": lambda xml: re.sub(r'<c r="(A\d|[BC][1-4])"', "<c", xml),
    "names in small letters": lambda xml: re.sub(r'r="[A-C]', lambda name: name[0].lower(), xml),
    "names with dollars": lambda xml: re.sub(r' r="([A-C])(\d)"', r' r="$\1$\2"', xml),
    "rows counted from 0": lambda xml: re.sub(
        r'(?<=<row r=")\d', lambda number: str(int(number[0]) - 1), xml
    ),
    "spaces around numbers": lambda xml: re.sub(r'(<v>| s="|repeated=")([\d.]+)', r"\1 \2 ", xml),
    "true for 1": lambda xml: xml.replace('hidden="1"', 'hidden="true"'),
    "a height of 0.0": lambda xml: xml.replace('hidden="1"', 'ht="0.0" customHeight="1"'),
    "empty inline strings": lambda xml: xml.replace("</v>", "</v><is/>"),
    "phonetic guides": lambda xml: xml.replace(
        "</si>", '<rPh sb="0" eb="1"><t>ア</t></rPh><phoneticPr fontId="1"/></si>'
    ),
    "extensions": lambda xml: xml.replace(
        "</worksheet>",
        '<extLst><ext uri="a"><y:c xmlns:y="b"><y:row>1</y:row><y:f>A1</y:f></y:c><f>A2</f>'
        "</ext></extLst></worksheet>",
    ),
}


def test_the_plain_spelling():
    assert gridwright.read(XLSX)[0].rows() == [
        ["R&D <é> s=1", "4.5", "5.0%"],
        ["Tape", "", "10.0%"],
        ["Glue stick", "4.5", ""],
    ]
    assert gridwright.read(ODS)[0].rows() == [*[["R&D é", "4.50", "4.50"]] * 2, ["Tape", "", "2"]]


@pytest.mark.parametrize("file", [XLSX, ODS], ids=["xlsx", "ods"])
@pytest.mark.parametrize("name", SPELLINGS)
def test_any_spelling(name, file):
    assert contents(respelled(file, SPELLINGS[name])) == contents(file)


@pytest.mark.parametrize(
    ("file", "part"), [(XLSX, SHEET), (XLSX, STRINGS), (ODS, "content.xml")], ids=list("abc")
)
def test_a_part_that_is_cut_off_anywhere_is_refused(file, part):
    parts = unzipped(file)
    for size in range(0, len(parts[part]), 7):
        with pytest.raises(FormatError, match="truncated or damaged"):
            gridwright.read(zipped(parts | {part: parts[part][:size]}))


@pytest.mark.parametrize("lost", ["</row>", "<v>", "</v>", "</c>", "<sheetData>"])
def test_a_sheet_that_has_lost_a_tag_is_refused(lost):
    assert lost.encode() in unzipped(XLSX)[SHEET]
    with pytest.raises(FormatError, match="truncated or damaged"):
        gridwright.read(edited(XLSX, SHEET, lambda xml: xml.replace(lost, "", 1)))


@pytest.mark.parametrize(
    ("cell", "text", "value"),
    [
        (
            't="inlineStr"><is><t>A &amp;lt; B_x000A_C_x005F_x0041_</t></is>',
            "A &lt; B C_x0041_",
            None,
        ),
        (
            't="inlineStr"><is><r><t>A</t></r><r><t xml:space="preserve"> B</t></r></is>',
            "A B",
            None,
        ),
        ('t="inlineStr"><v>A</v>', "A", None),
        ('t="str"><f t="shared" si="0"/><v>_xD83D__xDE00_</v>', "😀", None),
        ('t="str"><v>007</v>', "007", None),
        ('t="b"><v>true</v>', "TRUE", True),
        ("><v>1.5E+3</v>", "1500", 1500),
        ("><v>n/a</v>", "n/a", None),
        ('s="2" t="d"><v>2025-03-04T00:00:00Z</v>', "2025-03-04", datetime.date(2025, 3, 4)),
        ('s="2" t="d"><v>1900-01-15</v>', "1900-01-15", datetime.date(1900, 1, 15)),
        ('s="2" t="d"><v>1850-03-04</v>', "1850-03-04", None),
        ('t="d"><v>PT36H</v>', "PT36H", None),
    ],
)
def test_a_cell(cell, text, value):
    plain = drawn("Item|Day\nx|2025-01-01")
    file = edited(plain, SHEET, lambda xml: re.sub('(?<=<c r="B2").*(?=</c>)', f" {cell}", xml))
    assert contents(file)[-1][3:] == (text, value)
