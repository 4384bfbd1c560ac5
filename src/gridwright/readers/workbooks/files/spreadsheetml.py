"""Excel 2003 XML ("XML Spreadsheet"), which many web applications export as .xls."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from gridwright.core.content import Content
from gridwright.core.items import Item
from gridwright.options import Options
from gridwright.readers.office.package import (
    Element,
    is_true,
    local_name,
    parse_count,
    parse_xml,
    refusing_damage,
)
from gridwright.readers.office.runs import displayed_text, joined
from gridwright.readers.workbooks.apply_format import displayed
from gridwright.readers.workbooks.area import LAST_COL, Area
from gridwright.readers.workbooks.files.xlsx_cells import iso_serial
from gridwright.readers.workbooks.number_formats.codes import BUILT_IN
from gridwright.readers.workbooks.sheet import CellType, Entries, Font, Sheet, Style, Tab
from gridwright.readers.workbooks.workbook import read_tabs

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_LAST_ROW = 1_048_576
_ALIGNMENTS = {"Left": 1, "Center": 2, "Right": 3, "CenterAcrossSelection": 6}  # as in `Style.of`
_NAMED_FORMATS = {
    **{"General Number": "General", "Fixed": BUILT_IN[2], "Standard": BUILT_IN[4]},
    **{"Currency": BUILT_IN[7], "Euro Currency": "[$€] #,##0.00", "Percent": BUILT_IN[10]},
    **{"Scientific": BUILT_IN[11], "General Date": BUILT_IN[22], "Long Date": "[$-F800]d"},
    **{"Medium Date": BUILT_IN[15], "Short Date": BUILT_IN[14], "Long Time": BUILT_IN[19]},
    **{"Medium Time": BUILT_IN[18], "Short Time": BUILT_IN[20], "Yes/No": '"Yes";"Yes";"No"'},
    **{"True/False": '"True";"True";"False"', "On/Off": '"On";"On";"Off"'},
}
_Cell = tuple[int, int, int, CellType, str, float]  # as the fields of `Entries`


def read(content: Content, options: Options) -> Iterator[Item]:
    with refusing_damage(content.name):
        root = parse_xml(content.data.removeprefix(b"\xef\xbb\xbf"))
        styles = _StyleTable(root)
        tabs = [
            Tab(_get(sheet, "Name"), _is_hidden(sheet), partial(_sheet, sheet, styles))
            for sheet in root.iterchildren(_SS + "Worksheet")
        ]
        yield from read_tabs(tabs, options)


class _StyleTable:
    def __init__(self, root: Element) -> None:
        self.listed = [Style(), Style("yyyy-mm-dd"), Style("yyyy-mm-dd hh:mm:ss")]
        self.numbers: dict[str, int] = {}
        settings: dict[str, dict[str, str]] = {}
        for style in root.iterfind(f"{_SS}Styles/{_SS}Style"):
            own = {
                f"{local_name(part)}.{name.rpartition('}')[2]}": text
                for part in style.iterdescendants()
                for name, text in part.items()
            }
            name = _get(style, "ID")
            settings[name] = settings.get(_get(style, "Parent") or "Default", {}) | own
            self.numbers[name] = len(self.listed)
            self.listed.append(_style(settings[name]))

    def for_moment(self, number: int, serial: float) -> int:
        """A date that is given no format would be shown as its serial number."""
        return number if self.listed[number].code != "General" else 1 + bool(serial % 1)


def _style(own: dict[str, str]) -> Style:
    code, fill = own.get("NumberFormat.Format", "General"), own.get("Interior.Color", "")
    alignment = _ALIGNMENTS.get(own.get("Alignment.Horizontal", ""), 0)
    size, is_bold = float(own.get("Font.Size", 0)), is_true(own.get("Font.Bold"))
    font = Font(own.get("Font.FontName", ""), size, is_bold)
    look = "" if fill.upper() == "#FFFFFF" else fill, own.get("Border.LineStyle", "None") != "None"
    level = parse_count(own.get("Alignment.Indent"), 0)
    return Style.of(_NAMED_FORMATS.get(code, code), font, *look, alignment, level)


def _sheet(sheet: Element, styles: _StyleTable) -> Sheet:
    columns = {
        col: column
        for start, column in _numbered(sheet.iterfind(f"*/{_SS}Column"), "Span")
        for col in range(start, min(start + _extra(column, "Span") + 1, LAST_COL))
    }
    cells, merges, hidden_rows = list[_Cell](), list[Area](), set[int]()
    for row, line in _numbered(sheet.iterfind(f"*/{_SS}Row"), "Span"):
        if is_true(_get(line, "Hidden")):
            hidden_rows.add(row)
        for col, cell in _numbered(line.iterchildren(_SS + "Cell"), "MergeAcross"):
            holders = (each for each in (cell, line, columns.get(col)) if each is not None)
            name = next(filter(None, (_get(each, "StyleID") for each in holders)), "Default")
            cells.append((row, col, *_contents(cell, styles.numbers.get(name, 0), styles)))
            if any(more := (_extra(cell, "MergeDown"), _extra(cell, "MergeAcross"))):
                merges.append(Area(row, col, row + more[0] + 1, col + more[1] + 1))
    if not cells:
        return Sheet.blank()
    types = np.int32, np.int32, np.int32, np.uint8, object, float
    entries = Entries(*map(np.array, zip(*cells, strict=True), types))
    is_filtered = sheet.find("{*}WorksheetOptions/{*}FilterOn") is not None
    return Sheet(
        displayed(entries, styles.listed, from_1904=False),
        styles.listed,
        merges,
        () if is_filtered else hidden_rows,
        {col for col, column in columns.items() if is_true(_get(column, "Hidden"))},
    )


def _numbered(elements: Iterator[Element], span: str) -> Iterator[tuple[int, Element]]:
    """From 0. Each follows the one before, unless it gives its own index."""
    following = 0
    for element in elements:
        number = (parse_count(_get(element, "Index"), 0) or following + 1) - 1
        if number >= _LAST_ROW:
            raise ValueError("a cell lies outside its sheet")
        yield number, element
        following = number + 1 + _extra(element, span)


def _contents(cell: Element, style: int, styles: _StyleTable) -> tuple[int, CellType, str, float]:
    if (data := next(cell.iterchildren(_SS + "Data"), None)) is None:
        formula = _get(cell, "Formula")
        return style, CellType.UNCOMPUTED if formula else CellType.EMPTY, formula, 0.0
    text, kind = joined(_runs(data)), _get(data, "Type")
    number = _stored(text.strip(), kind) if text.strip() else math.nan
    if not math.isfinite(number):
        return style, CellType.ERROR if kind == "Error" else CellType.TEXT, text, 0.0
    style = styles.for_moment(style, number) if kind == "DateTime" else style
    return style, CellType.BOOLEAN if kind == "Boolean" else CellType.NUMBER, "", number


def _stored(text: str, kind: str) -> float:
    """NaN where the text stands for itself. A time of day is written on 31 December 1899."""
    if kind == "DateTime":
        return iso_serial(text, from_1904=False)
    try:
        return float(text) if kind in ("Number", "Boolean") else math.nan
    except ValueError:
        return math.nan


def _runs(element: Element, within: frozenset[str] = frozenset()) -> Iterator[str]:
    """Rich text is written in HTML."""
    show = partial(
        displayed_text,
        is_raised="Sup" in within,
        is_struck="S" in within,
        is_lowered="Sub" in within,
    )
    yield show(element.text) if element.text else ""
    for child in element:
        yield from _runs(child, within | {local_name(child)})
        yield show(child.tail) if child.tail else ""


def _is_hidden(sheet: Element) -> bool:
    return "Hidden" in sheet.findtext("{*}WorksheetOptions/{*}Visible", "")


def _get(element: Element, name: str) -> str:
    """Exporters often leave out the prefix."""
    return str(element.get(_SS + name) or element.get(name, ""))


def _extra(element: Element, name: str) -> int:
    return min(parse_count(_get(element, name), 0), _LAST_ROW)
