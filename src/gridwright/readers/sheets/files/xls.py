"""Compound files: XLS workbooks, and a clear word on the other things that they hold."""

from __future__ import annotations

import io
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import xlrd
from xlrd.compdoc import CompDoc, CompDocError

from gridwright.errors import FormatError
from gridwright.found import Item
from gridwright.options import Options
from gridwright.readers.office import protected
from gridwright.readers.office.runs import shown
from gridwright.readers.sheets.area import Area
from gridwright.readers.sheets.formats.codes import BUILT_IN
from gridwright.readers.sheets.sheet import (
    ERRORS,
    Entries,
    Kind,
    Sheet,
    Style,
    Tab,
    aligned,
    displayed,
    unfiltered,
)
from gridwright.readers.sheets.workbook import read_tabs

_OLD_FORMATS = {
    "worddocument": "an old binary Word file (.doc); save it as .docx",
    "powerpoint document": "an old binary PowerPoint file (.ppt); save it as .pptx",
}
_KINDS = {
    xlrd.XL_CELL_NUMBER: Kind.NUMBER,
    xlrd.XL_CELL_DATE: Kind.NUMBER,
    xlrd.XL_CELL_BOOLEAN: Kind.BOOLEAN,
}
_WHITE = (1, 9, 65)  # places in the palette
_SUPERSCRIPT = 1


def read_compound(data: bytes, name: str, options: Options) -> Iterator[Item]:
    try:
        _require_workbook(data, name)
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
        )
    except (xlrd.XLRDError, CompDocError, AssertionError, AttributeError, TypeError) as error:
        if "encrypted" in str(error):
            raise protected(name) from error
        raise ValueError(str(error)) from error
    styles = [_style(book, xf) for xf in book.xf_list] or [Style()]
    tabs = [
        Tab(sheet.name, bool(sheet.visibility), partial(_sheet, book, sheet, styles))
        for sheet in book.sheets()
    ]
    return read_tabs(tabs, options)


def _require_workbook(data: bytes, name: str) -> None:
    document = CompDoc(data, logfile=io.StringIO())
    streams = {document.dirlist[child].name.lower() for child in document.dirlist[0].children}
    if "encryptedpackage" in streams:
        raise protected(name)
    if not streams & {"workbook", "book"}:
        other = "a compound file that holds no workbook; save it as .xlsx, .docx or PDF"
        known = (what for stream, what in _OLD_FORMATS.items() if stream in streams)
        raise FormatError(f"{name} is {next(known, other)} and read that")
    _refuse_loops(document)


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


def _style(book: Any, xf: Any) -> Style:
    stored, font = book.format_map.get(xf.format_key), _font(book, xf.font_index)
    # Files spell out the built-in currency formats, and leave the others to the reader.
    is_own = xf.format_key not in BUILT_IN or xf.format_key in (5, 6, 7, 8, 41, 42, 43, 44)
    code = stored.format_str if stored and is_own else BUILT_IN.get(xf.format_key)
    colour, border = xf.background.pattern_colour_index, xf.border
    return Style(
        code or "General",
        font.weight >= 700,
        font.height / 20,
        str(colour) if xf.background.fill_pattern and colour not in _WHITE else "",
        any(getattr(border, f"{side}_line_style") for side in ("top", "left", "bottom", "right")),
        *aligned(xf.alignment.hor_align, xf.alignment.indent_level),
    )


def _font(book: Any, index: int) -> Any:
    return book.font_list[index] if index < len(book.font_list) else xlrd.formatting.Font()


def _sheet(book: Any, sheet: Any, styles: list[Style]) -> Sheet:
    hidden = [row for row, info in sheet.rowinfo_map.items() if info.hidden]
    return Sheet(
        displayed(Entries.of(list(_cells(book, sheet))), styles, bool(book.datemode)),
        styles,
        merges=[Area(top, left, bottom, right) for top, bottom, left, right in sheet.merged_cells],
        hidden_rows=unfiltered(hidden, _filters(book, sheet)),
        hidden_cols={
            col for col, info in sheet.colinfo_map.items() if info.hidden or not info.width
        },
    )


def _cells(book: Any, sheet: Any) -> Iterator[tuple[int, int, int, Kind, str, Any]]:
    for row in range(sheet.nrows):
        for col, (kind, value) in enumerate(
            zip(sheet.row_types(row), sheet.row_values(row), strict=True)
        ):
            if kind == xlrd.XL_CELL_EMPTY:
                continue
            style = sheet.cell_xf_index(row, col)
            if kind in _KINDS:
                yield row, col, style, _KINDS[kind], "", value
            elif kind == xlrd.XL_CELL_ERROR:
                yield row, col, style, Kind.ERROR, ERRORS.get(value, "#N/A"), 0
            else:
                runs = sheet.rich_text_runlist_map.get((row, col))
                yield row, col, style, Kind.TEXT, _rich(book, value, runs) if runs else value, 0


def _rich(book: Any, text: str, runs: list[tuple[int, int]]) -> str:
    return "".join(
        _shown(text[start:stop], _font(book, font))
        for (start, font), (stop, _) in pairwise([(0, 0), *runs, (len(text), 0)])
    )


def _shown(text: str, font: Any) -> str:
    is_raised = font.escapement == _SUPERSCRIPT
    return shown(text, font.name, is_raised=is_raised, is_struck=bool(font.struck_out))


def _filters(book: Any, sheet: Any) -> list[Area]:
    """The range that a sheet's filter is kept under, as a built-in name."""
    return [
        Area(reference.rowxlo, reference.colxlo, reference.rowxhi, reference.colxhi)
        for name in book.name_obj_list
        if name.name.endswith("_FilterDatabase") and name.scope == sheet.number
        if name.result and name.result.kind == xlrd.oREF
        for reference in name.result.value or ()
    ]
