import datetime
from struct import pack

import pytest

import gridwright
from gridwright.core.grid import Raised
from gridwright.errors import FormatError
from tests.readers.office.files import relations, unzipped, zipped
from tests.support import shape


def varying(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varying(number >> 7)


def record(kind, *fields):
    body = b"".join(fields)
    return varying(kind) + varying(len(body)) + body


def string(text):
    return pack("<I", len(text)) + text.encode("utf-16-le")


def row(number, *cells, hidden=False):
    """Each cell is its record's type, its style and its value."""
    records = (
        record(kind, pack("<II", col, xf), value) for col, (kind, xf, value) in enumerate(cells)
    )
    return record(0, pack("<IIHBBB4x", number, 0, 300, 0, hidden << 4, 0)) + b"".join(records)


def workbook():
    fonts = [
        record(43, pack("<4H13x", 220, 0, *font), string("Arial"))
        for font in ((400, 0), (700, 0), (400, 1))
    ]
    xfs = [record(47, pack("<5H6x", 0, *xf, 0, 0)) for xf in ((0, 0), (0, 1), (164, 0), (14, 0))]
    styles = [record(44, pack("<H", 164), string("0.0%")), *fonts, record(45, bytes(68))]
    styles += [record(46, bytes(51)), xfs[1], record(617, pack("<I", 4)), *xfs]
    head = [(6, 1, string(name)) for name in ("Site", "Share", "Opened", "Open")]
    hundredths, serial = pack("<i", -250 << 2 | 3), pack("<d", 44198)[4:]
    sheet = [
        row(0, *head),
        row(1, (7, 0, bytes(4)), (5, 2, pack("<d", 0.07549)), (2, 3, serial), (4, 0, b"\1")),
        row(2, (1, 0, b""), (2, 0, hundredths), (11, 0, b"\x07"), (10, 0, b"\0")),
        row(3, (6, 0, string("Old")), hidden=True),
        record(176, pack("<4I", 1, 2, 0, 0)),
        record(130),
    ]
    tab = record(156, pack("<II", 0, 1), string("r1"), string("Sites"))
    parts = ("worksheet", "sheet.bin"), ("styles", "styles.bin"), ("sharedStrings", "strings.bin")
    return zipped(
        {
            "xl/workbook.bin": record(153, pack("<II", 1, 0), string("")) + tab,
            "xl/_rels/workbook.bin.rels": relations(*parts),
            "xl/sheet.bin": b"".join(sheet),
            "xl/styles.bin": b"".join(styles),
            "xl/strings.bin": record(19, b"\1", string("Yarda"), pack("<IHH", 1, 4, 2)),
        }
    )


def test_a_sheet_that_is_cut_off_anywhere_is_refused():
    parts = unzipped(workbook())
    for size in range(len(parts["xl/sheet.bin"])):
        with pytest.raises(FormatError, match="truncated or damaged"):
            gridwright.read(zipped(parts | {"xl/sheet.bin": parts["xl/sheet.bin"][:size]}))


def test_values_formats_merges_and_hidden_rows():
    document = gridwright.read(workbook())
    (table,) = document
    assert table.selector == "Sites!A1:D3"
    assert list(table.grid.texts[5:]) == ["7.5%", "1/3/2025", "TRUE", "-2.5", "#DIV/0!", "FALSE"]
    assert (shape(table)[4], table.cells[4].raised) == ((1, 0, 2, 1, "Yarda"), (Raised(4, 5),))
    assert table.cells[6].value == datetime.date(2025, 1, 3)
    assert [cell.evidence.bold for cell in table.cells[3:5]] == [True, False]
    assert "1 hidden row" in document.findings[0].message
