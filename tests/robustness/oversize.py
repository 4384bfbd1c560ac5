"""Small files that stand for huge work, each with the limit that is to refuse it."""

import io
import json
import struct
import zipfile
import zlib

from xlsxwriter.utility import xl_rowcol_to_cell

from tests.readers.office.files import docx, unzipped, zipped
from tests.robustness import documents
from tests.robustness.documents import open_document, pdf_file

DEEP = 20_000
_SHEET = "xl/worksheets/sheet1.xml"
_WORD_CELL = "<w:tc><w:p><w:r><w:t>x</w:t></w:r></w:p></w:tc>"


def _sheet(data, after=""):
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    sheet = f'<worksheet xmlns="{main}"><sheetData>{data}</sheetData>{after}</worksheet>'
    return zipped(unzipped(documents.xlsx(documents.sales(1))) | {_SHEET: sheet})


def _inflating(name, start, filler, megabytes, others=()):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for other, data in dict(others).items():
            if other != name:
                archive.writestr(other, data)
        with archive.open(name, "w") as part:
            part.write(start)
            for _ in range(megabytes):
                part.write(filler * (1_000_000 // len(filler)))
    return file.getvalue()


def _understated(data):
    """The archive claims that its one part is small."""
    size = data.rindex(b"PK\x01\x02") + 24
    return data[:size] + struct.pack("<I", 1000) + data[size + 4 :]


def _entities():
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    return f'<!DOCTYPE x [<!ENTITY e0 "ha">{levels}]>'


def _with_entities(data, name, old):
    parts = unzipped(data)
    body = parts[name].decode().rpartition("?>")[2]
    return zipped(parts | {name: _entities() + body.replace(old, "&e9;")})


def _png(width, height):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + head
        + chunk(b"IDAT", zlib.compress(bytes(999)))
        + chunk(b"IEND", b"")
    )


def _open_repeats(kind):
    cell = '<table:table-cell table:number-columns-repeated="16384"><text:p>x</text:p>'
    row = f'<table:table-row table:number-rows-repeated="1048576">{cell}</table:table-cell>'
    return open_document(kind, f"{row}</table:table-row>")


def _open_cell(attributes, text):
    cell = f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"
    return f"<table:table-row>{cell * 2}</table:table-row>" * 2


def _cells(**fields):
    cell = {"row": 0, "col": 0, "rowspan": 10**5, "colspan": 10**5, "text": "x"}
    table = {"height": 10**5, "width": 10**5, "cells": [cell]} | fields
    return json.dumps({"format": "gridwright.cells", "version": 1, "tables": [table]}).encode()


def _endless_workbook():
    """A compound file in which the first short sector of the workbook leads to itself."""

    def entry(name, kind, child, first):
        head = name.encode("utf-16-le").ljust(64, b"\0")
        return head + struct.pack(
            "<HBB3i36xiI4x", 2 * len(name) + 2, kind, 1, -1, -1, child, first, 512
        )

    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(16)
    head += struct.pack("<5H10x9i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, 2, 1, -2, 0, 0)
    chains, short_chains = struct.pack("<4i", -3, -2, -2, -2), struct.pack("<i", 0)
    names = (entry("Root Entry", 5, 1, 3) + entry("Workbook", 2, -1, 0)).ljust(512, b"\0")
    return b"".join(it.ljust(512, b"\xff") for it in (head, chains, names, short_chains, b""))


def _number(place):
    return f'<c r="{place}"><v>1</v></c>'


def _drawing(piece, count, end=b""):
    return pdf_file([b"0 0 m " + b"".join(piece % (n % 590, n % 839) for n in range(count)) + end])


# What must be refused, with the limit that the message names; FormatError where none would help.
REFUSED = {
    "html spans": (
        "filled_slots|grid_slots",
        lambda: b"<table>" + b"<tr><td rowspan=65534 colspan=1000>x" * 3000,
    ),
    "html wide spans": (
        "filled_slots|grid_slots",
        lambda: b"<table>" + (b"<tr>" + b"<td colspan=1000>x" * 100) * 500,
    ),
    "html padding": (
        "filled_slots|grid_slots",
        lambda: b"<table><tr>" + b"<td>x" * 5000 + b"<tr><td>x" * 5000,
    ),
    "html repeated text": (
        "repeated_text",
        lambda: b"<table><tr><td colspan=1000 rowspan=0>" + b"x" * 100_000 + b"<tr><td>x" * 999,
    ),
    "html many tables of spans": (
        "filled_slots|grid_slots",
        lambda: (b"<table><tr><td colspan=1000 rowspan=0>x" + b"<tr>" * 999 + b"</table>") * 200,
    ),
    "html nested elements": (
        "nesting_depth",
        lambda: b"<table><tr><td>" + b"<div>" * DEEP + b"x" + b"</div>" * DEEP,
    ),
    "html nested bold": ("nesting_depth", lambda: b"<table><tr><td>" + b"<b><i>" * DEEP * 5),
    "html nested tables": ("nesting_depth|table_depth", lambda: b"<table><tr><td>x" * DEEP),
    "csv padding": ("filled_slots|grid_slots", lambda: b"a," * 20_000 + b"\n" + b"a,b\n" * 20_000),
    "json nesting": ("nesting_depth|FormatError", lambda: b"[" * DEEP + b"]" * DEEP),
    "json sparse keys": (
        "filled_slots|grid_slots",
        lambda: json.dumps([{"id": n, "a": 1, f"k{n}": n} for n in range(20_000)]).encode(),
    ),
    "cells spans": ("filled_slots|grid_slots", _cells),
    "docx nested tables": (
        "nesting_depth|table_depth|FormatError",
        lambda: docx("<w:tbl><w:tr><w:tc>" * DEEP + "</w:tc></w:tr></w:tbl>" * DEEP),
    ),
    "docx expansion": (
        "archive_ratio",
        lambda: _inflating("word/document.xml", b"<a>", b" ", 300),
    ),
    "docx understated expansion": (
        "archive_ratio|FormatError",
        lambda: _understated(_inflating("word/document.xml", b"<a>", b" ", 300)),
    ),
    "docx entries": (
        "archive_entries",
        lambda: zipped({"word/document.xml": "<a/>"} | dict.fromkeys(map(str, range(60_000)), "")),
    ),
    "docx entities": (
        "FormatError",
        lambda: _with_entities(documents.docx(documents.sales(1)), "word/document.xml", "Total"),
    ),
    "xlsx entities": (
        "FormatError",
        lambda: _with_entities(documents.xlsx(documents.sales(1)), "xl/sharedStrings.xml", "Total"),
    ),
    "ods entities": (
        "FormatError",
        lambda: _with_entities(documents.ods(documents.sales(1)), "content.xml", "Total"),
    ),
    "xlsx expansion": (
        "archive_ratio",
        lambda: _inflating(_SHEET, b"<a>", b"<row/>", 300, unzipped(_sheet(""))),
    ),
    "xlsx diagonal": (
        "filled_slots|grid_slots",
        lambda: _sheet(
            "".join(
                f'<row r="{n + 1}">{_number(xl_rowcol_to_cell(n, n))}</row>' for n in range(16_000)
            )
        ),
    ),
    "xls endless chain": ("FormatError", _endless_workbook),
    "ods repeats": ("filled_slots|grid_slots", lambda: _open_repeats("spreadsheet")),
    "odt repeats": ("filled_slots|grid_slots", lambda: _open_repeats("text")),
    "png pixels": ("pixels", lambda: _png(60_000, 60_000)),
    "pdf paths": ("page_rules", lambda: _drawing(b"%d %d m 9 9 l S ", 500_000)),
    "pdf words": ("page_words", lambda: _drawing(b"BT /F 1 Tf %d %d Td (a b c) Tj ET ", 60_000)),
}
# What may be read as well as refused, as long as that is quick.
TAMED = {
    "pdf path segments": lambda: _drawing(b"%d %d l ", 1_000_000, b"S"),
    "docx spans": lambda: docx(
        '<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2000000000"/></w:tcPr><w:p/></w:tc>'
        f"{_WORD_CELL}</w:tr></w:tbl>"
    ),
    "xlsx far corner": lambda: _sheet(
        f'<row r="1">{_number("A1")}</row><row r="1048576">{_number("XFD1048576")}</row>'
    ),
    "xlsx merged sheet": lambda: _sheet(
        f'<row r="1">{_number("A1")}</row>',
        '<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>',
    ),
    "ods spans": lambda: open_document(
        "spreadsheet",
        _open_cell('table:number-rows-spanned="999999" table:number-columns-spanned="9999"', "x"),
    ),
    "odt spaces": lambda: open_document("text", _open_cell("", 'a<text:s text:c="2000000000"/>b')),
    "html entities": lambda: f"{_entities()}<table><tr><td>&e9;<td>1".encode(),
    "html long number": lambda: b"<table><tr><th>a<th>b" + (b"<tr><td>x<td>" + b"1" * 300_000) * 3,
    "html long signs": lambda: b"<table><tr><th>a<th>b" + (b"<tr><td>x<td>" + b"( 1," * 50_000) * 3,
    "html long header": lambda: (
        b"<table><tr><th>a<th>" + b"(in $ " * 50_000 + b"<tr><td>x<td>1" * 3
    ),
    "html attributes": lambda: (
        b"<table><tr><td %b>x<td>1" % b" ".join(b"a%d" % n for n in range(DEEP))
    ),
    "pdf huge page": lambda: pdf_file(
        [b"900000 0 0 900000 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI"], (900_000, 900_000)
    ),
    "pdf lattice": lambda: pdf_file(
        [
            b"".join(b"0 %d m 14000 %d l %d 0 m %d 14000 l " % ((n * 7,) * 4) for n in range(2000))
            + b"S "
            + b"".join(b"BT /F 4 Tf %d %d Td (1) Tj ET " % ((n * 7 + 2,) * 2) for n in range(2000))
        ],
        (14_000, 14_000),
    ),
}
