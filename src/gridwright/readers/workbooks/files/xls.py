"""Compound files: XLS workbooks, and a clear word on the other things that they hold.

xlrd reads what the sheets share. It would take most of the time over their cells, so those are
read in `xls_cells`.
"""

from __future__ import annotations

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

import xlrd
from xlrd.compdoc import CompDoc, CompDocError

from gridwright.core.items import Item
from gridwright.errors import FormatError
from gridwright.options import Options
from gridwright.readers.office import protected
from gridwright.readers.workbooks.apply_format import displayed
from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.files.records import Font
from gridwright.readers.workbooks.files.xls_cells import Texts, Worksheet, with_whole_characters
from gridwright.readers.workbooks.number_formats.codes import BUILT_IN
from gridwright.readers.workbooks.sheet import Sheet, Style, Tab, aligned, unfiltered
from gridwright.readers.workbooks.workbook import read_tabs

_OLD_FORMATS = {
    "worddocument": "an old binary Word file (.doc); save it as .docx",
    "powerpoint document": "an old binary PowerPoint file (.ppt); save it as .pptx",
}
_WHITE = (1, 9, 65)  # places in the palette
_EXCEL_95 = 50  # the oldest version of the format that is kept in a compound file


def read_compound(data: bytes, name: str, options: Options) -> Iterator[Item]:
    try:
        stream = with_whole_characters(_workbook_stream(data, name))
        book = xlrd.open_workbook(
            file_contents=stream, logfile=io.StringIO(), formatting_info=True, on_demand=True
        )
    except (xlrd.XLRDError, CompDocError, AssertionError, AttributeError, TypeError) as error:
        if "encrypted" in str(error):
            raise protected(name) from error
        raise ValueError(str(error)) from error
    if book.biff_version < _EXCEL_95:
        raise FormatError(f"{name} is older than Excel 95; save it as .xlsx and read that")
    texts = Texts(book)
    styles = [_style(book, xf, texts.fonts[xf.font_index]) for xf in book.xf_list] or [Style()]
    load = partial(_sheet, book, texts, styles)
    listed = enumerate(zip(book.sheet_names(), book._sheet_visibility, strict=True))
    tabs = [Tab(title, bool(hidden), partial(load, number)) for number, (title, hidden) in listed]
    return read_tabs(tabs, options)


def _workbook_stream(data: bytes, name: str) -> bytes:
    document = CompDoc(data, logfile=io.StringIO())
    streams = {document.dirlist[child].name.lower() for child in document.dirlist[0].children}
    if "encryptedpackage" in streams:
        raise protected(name)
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
    code = stored.format_str if stored and is_own else BUILT_IN.get(xf.format_key)
    colour, border = xf.background.pattern_colour_index, xf.border
    return Style(
        code or "General",
        font.is_bold,
        font.size,
        str(colour) if xf.background.fill_pattern and colour not in _WHITE else "",
        any(getattr(border, f"{side}_line_style") for side in ("top", "left", "bottom", "right")),
        *aligned(xf.alignment.hor_align, xf.alignment.indent_level),
        font.name,
    )


def _sheet(book: Any, texts: Texts, styles: list[Style], number: int) -> Sheet:
    start = book._sh_abs_posn[number]
    stop = min((other for other in book._sh_abs_posn if other > start), default=len(book.mem))
    sheet = Worksheet(book.mem[start:stop], texts)
    filters = _filters(book, number) if sheet.is_filtered() else []
    return Sheet(
        displayed(sheet.entries(), styles, bool(book.datemode)),
        styles,
        merges=sheet.merges(),
        hidden_rows=unfiltered(sheet.hidden_rows(), filters),
        hidden_cols=sheet.hidden_cols(),
    )


def _filters(book: Any, number: int) -> list[Area]:
    """The range that a sheet's filter is kept under, as a built-in name."""
    return [
        Area(reference.rowxlo, reference.colxlo, reference.rowxhi, reference.colxhi)
        for name in book.name_obj_list
        if name.name.endswith("_FilterDatabase") and name.scope == number
        if name.result and name.result.kind == xlrd.oREF
        for reference in name.result.value or ()
    ]
