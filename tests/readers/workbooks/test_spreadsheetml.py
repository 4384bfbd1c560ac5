from datetime import time
from decimal import Decimal

import pytest

import gridwright
from gridwright.errors import FormatError
from tests.readers.saved import xml_cell as cell
from tests.readers.saved import xml_spreadsheet
from tests.support import shape

STYLES = (
    '<Style ss:ID="b"><Font ss:Bold="1"/></Style>'
    '<Style ss:ID="p" ss:Parent="b"><NumberFormat ss:Format="Percent"/></Style>'
    '<Style ss:ID="t"><NumberFormat ss:Format="Short Time"/></Style>'
)


def read(*rows, before="", **options):
    rows = (row if row.startswith("<Row") else f"<Row>{row}</Row>" for row in rows)
    return gridwright.read(xml_spreadsheet(before + "".join(rows), STYLES), **options)


def test_merges_and_indexes():
    (table,) = read(
        cell("Site", attributes='ss:MergeDown="1"') + cell("Q", attributes='ss:MergeAcross="1"'),
        cell("A", attributes='ss:Index="2"') + cell("B"),
        cell("Yard") + cell("7", "Number", 'ss:Index="3"'),
    )
    assert shape(table)[:3] == [(0, 0, 2, 1, "Site"), (0, 1, 1, 2, "Q"), (1, 1, 1, 1, "A")]
    assert table.rows() == [["Yard", "", "7"]]


def test_formats_and_kinds_of_value():
    (table,) = read(
        "".join(map(cell, ["Share", "Opens", "Open", "Area"])),
        cell("0.07549", "Number", 'ss:StyleID="p"')
        + cell("1899-12-31T08:30:00.000", "DateTime", 'ss:StyleID="t"')
        + cell("1", "Boolean")
        + cell('m<Sup xmlns="http://www.w3.org/TR/REC-html40">2</Sup>'),
        cell_range="A1:D2",
        header_rows=1,
    )
    assert table.rows() == [["7.55%", "8:30", "TRUE", "m²"]]
    assert list(table.records()[0].values())[:3] == [Decimal("7.549"), time(8, 30), True]
    assert table.cells[4].evidence.bold


def test_hidden_rows_and_columns_are_left_out():
    line = "".join(map(cell, "abc"))
    rows = line, f'<Row ss:Hidden="1">{line}</Row>', line, line
    (table,) = read(*rows, before='<Column ss:Index="2" ss:Hidden="1"/>')
    assert list(table.grid.texts) == ["a", "c"] * 3
    assert table.findings[0].kind == "hidden_content"


def test_a_file_that_is_cut_off_is_refused():
    with pytest.raises(FormatError, match="truncated or damaged"):
        gridwright.read(xml_spreadsheet(f"<Row>{cell('a')}</Row>")[:-20])
