"""Compound files: XLS workbooks, and a clear word on the other things that they hold."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, chain, takewhile
from struct import pack_into, unpack_from
from typing import Any

import numpy as np
import xlrd
from xlrd.compdoc import CompDoc, CompDocError

from gridwright.core.items import Item
from gridwright.errors import FormatError
from gridwright.options import Options
from gridwright.readers.office.encryption import EncryptedError
from gridwright.readers.workbooks.apply_format import displayed
from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.files.binary import Fonts, binary_font, cells
from gridwright.readers.workbooks.number_formats.codes import BUILT_IN
from gridwright.readers.workbooks.sheet import (
    CellType,
    Entries,
    Font,
    Sheet,
    Style,
    Tab,
    unfiltered,
)
from gridwright.readers.workbooks.workbook import read_tabs

_OLD_FORMATS = {
    "worddocument": "an old binary Word file (.doc); save it as .docx",
    "powerpoint document": "an old binary PowerPoint file (.ppt); save it as .pptx",
    "__properties_version1.0": "an Outlook message (.msg); save it as .eml",
}
_WHITE = (1, 9, 65)  # places in the palette
_EXCEL_95 = 50  # the oldest version of the format that is kept in a compound file
_KINDS = {
    xlrd.XL_CELL_BLANK: CellType.EMPTY,
    xlrd.XL_CELL_TEXT: CellType.TEXT,
    xlrd.XL_CELL_NUMBER: CellType.NUMBER,
    xlrd.XL_CELL_DATE: CellType.NUMBER,
    xlrd.XL_CELL_BOOLEAN: CellType.BOOLEAN,
    xlrd.XL_CELL_ERROR: CellType.ERROR,
}
# Types of record ([MS-XLS] 2.3).
_END, _NAME, _CONTINUE, _FILTER_MODE, _FILTER, _STRING = 0x0A, 0x18, 0x3C, 0x9B, 0x9E, 0x207
_UNUSED = {0x1C, 0x5D, 0x15F, 0x1B0, 0x1B1, 0x1B6, 0x1B8, 0x800}  # comments, shapes, links and such
_MACRO = 8  # a flag of a defined name
_FILTER_RANGE = re.compile(rb"\0?(?:\x0d|_FilterDatabase|_xlnm\._FilterDatabase)\x3b")
# The head of a CONTINUE record between the halves of a character such as an emoji.
_PARTED_PAIR = re.compile(rb"<\0(?<=[\xd8-\xdb]<\0)..\x01.[\xdc-\xdf]", re.S)


def read_compound(data: bytes, name: str, options: Options) -> Iterator[Item]:
    with _xlrd_errors(name):
        tabs = _tabs(_workbook_stream(data, name), name)
    return read_tabs(tabs, options)


@contextmanager
def _xlrd_errors(name: str = "") -> Iterator[None]:
    try:
        yield
    except (xlrd.XLRDError, CompDocError, AssertionError, AttributeError, TypeError) as error:
        if "encrypted" in str(error):
            raise EncryptedError(f"{name} is password-protected") from error
        raise ValueError(str(error)) from error


def _tabs(stream: bytes, name: str) -> list[Tab]:
    book = xlrd.open_workbook(
        file_contents=_mended(stream),
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
    )
    if book.biff_version < _EXCEL_95:
        raise FormatError(f"{name} is older than Excel 95; save it as .xlsx and read that")
    fonts = Fonts(
        (number, binary_font(f.name, f.height, f.weight, f.escapement, f.struck_out))
        for number, f in enumerate(book.font_list)
    )
    styles = [_style(book, xf, fonts[xf.font_index]) for xf in book.xf_list] or [Style()]
    load = partial(_sheet, book, fonts, styles)
    listed = enumerate(zip(book.sheet_names(), book._sheet_visibility, strict=True))
    return [Tab(title, bool(hidden), partial(load, number)) for number, (title, hidden) in listed]


def _workbook_stream(data: bytes, name: str) -> bytes:
    document = CompDoc(data, logfile=io.StringIO())
    streams = {document.dirlist[child].name.lower() for child in document.dirlist[0].children}
    if "encryptedpackage" in streams:
        raise EncryptedError(f"{name} is password-protected")
    if not streams & {"workbook", "book"}:
        other = "a compound file that holds no workbook; save it as .xlsx, .docx or PDF"
        known = (what for stream, what in _OLD_FORMATS.items() if stream in streams)
        raise FormatError(f"{name} is {next(known, other)} and read that")
    _refuse_loops(document)
    stream: bytes = document.get_named_stream("Workbook") or document.get_named_stream("Book")
    if not stream or stream[0] != 9:  # xlrd would take anything else for another kind of file
        raise ValueError("its workbook has no beginning")
    return stream


def _refuse_loops(document: Any) -> None:
    """xlrd would follow a small stream's chain of sectors round and round."""
    for entry in document.dirlist:
        is_small = entry.tot_size < document.min_size_std_stream
        if is_small and entry.name.lower() in ("workbook", "book"):
            sector, seen = entry.first_SID, set()
            while sector >= 0:
                if sector in seen:
                    raise ValueError("its sectors form a loop")
                seen.add(sector)
                sector = document.SSAT[sector]


def _style(book: Any, xf: Any, font: Font) -> Style:
    stored = book.format_map.get(xf.format_key)
    # Files spell out the built-in currency formats, and leave the others to the reader.
    is_own = xf.format_key not in BUILT_IN or xf.format_key in (5, 6, 7, 8, 41, 42, 43, 44)
    code = stored.format_str if stored and is_own else BUILT_IN.get(xf.format_key, "")
    colour, border = xf.background.pattern_colour_index, xf.border
    fill = str(colour) if xf.background.fill_pattern and colour not in _WHITE else ""
    ruled = any(
        getattr(border, f"{side}_line_style") for side in ("top", "left", "bottom", "right")
    )
    return Style.of(code, font, fill, ruled, xf.alignment.hor_align, xf.alignment.indent_level)


def _records(data: bytes, at: int = 0) -> Iterator[tuple[int, int, int]]:
    """Each record's type, and where it starts and ends."""
    while at + 4 <= len(data):
        kind, size = unpack_from("<HH", data, at)
        yield kind, at, (at := at + 4 + size)


def _mended(stream: bytes) -> bytes:
    """Without the things in a sound file that stop xlrd."""
    data, before = bytearray(stream), 0
    for kind, at, end in _records(stream):
        if kind == _NAME and not _FILTER_RANGE.match(stream, at + 18):
            data[at + 4] |= _MACRO  # it evaluates every other name, and fails on many
        elif kind in _UNUSED:
            data[at : at + 2] = b"\xff\xff"
        elif kind == _STRING and stream[at + 6 : at + 7] == b"\x01":  # it counts an emoji once
            emoji = sum(0xD8 <= high <= 0xDB for high in stream[at + 8 : end : 2])
            pack_into("<H", data, at + 4, unpack_from("<H", data, at + 4)[0] - emoji)
        elif kind == _CONTINUE and _PARTED_PAIR.match(stream, at):  # it decodes each record alone
            for head, growth in (before, -2), (at, 2):
                pack_into("<H", data, head + 2, unpack_from("<H", data, head + 2)[0] + growth)
            data[at - 2 : at + 5] = data[at : at + 5] + data[at - 2 : at]
            at -= 2
        before = at
    return bytes(data)


def _sheet(book: Any, fonts: Fonts, styles: list[Style], number: int) -> Sheet:
    with _xlrd_errors():
        sheet = book.sheet_by_index(number)
    book.unload_sheet(number)
    hidden = np.array([row for row, info in sheet.rowinfo_map.items() if info.hidden], int)
    filters = _filters(book, number) if len(hidden) and _is_filtered(book, number) else []
    return Sheet(
        displayed(Entries.joined(_cells(sheet, fonts)), styles, bool(book.datemode)),
        styles,
        merges=[Area(top, left, bottom, right) for top, bottom, left, right in sheet.merged_cells],
        hidden_rows=unfiltered(hidden, filters),
        hidden_cols={
            col for col, info in sheet.colinfo_map.items() if info.hidden or not info.width
        },
    )


def _cells(sheet: Any, fonts: Fonts) -> Iterator[Entries]:
    for (row, col), runs in sheet.rich_text_runlist_map.items():
        if runs:
            sheet._cell_values[row][col] = fonts.rich(sheet.cell_value(row, col), runs)
    starts = np.fromiter(accumulate(map(sheet.row_len, range(sheet.nrows)), initial=0), int)
    types = np.frombuffer(b"".join(sheet._cell_types), np.uint8)
    formats = np.frombuffer(b"".join(sheet._cell_xf_indexes), np.int16)
    values = np.fromiter(chain.from_iterable(sheet._cell_values), object)
    for cell_type, kind in _KINDS.items():
        chosen = (types == cell_type).nonzero()[0]
        rows = starts.searchsorted(chosen, "right") - 1
        contents = values[chosen].astype(int) if kind == CellType.ERROR else values[chosen]
        yield cells([rows, chosen - starts[rows], formats[chosen]], kind, contents)


def _is_filtered(book: Any, number: int) -> bool:
    """xlrd passes over the records that say so."""
    kinds = (kind for kind, *_ in _records(book.mem, book._sh_abs_posn[number]))
    return not {_FILTER_MODE, _FILTER}.isdisjoint(takewhile(_END.__ne__, kinds))


def _filters(book: Any, number: int) -> list[Area]:
    """The range that a sheet's filter is kept under, as a built-in name."""
    return [
        Area(reference.rowxlo, reference.colxlo, reference.rowxhi, reference.colxhi)
        for name in book.name_obj_list
        if name.name.endswith("_FilterDatabase") and name.scope == number
        if name.result and name.result.kind == xlrd.oREF
        for reference in name.result.value or ()
    ]
