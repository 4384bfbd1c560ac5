"""OpenDocument spreadsheets. They store each cell's displayed text beside its value."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from gridwright.found import Item
from gridwright.limits import Limits
from gridwright.options import Options
from gridwright.readers.office.odf_text import (
    ALIGNMENTS,
    CELLS,
    OFFICE,
    PARAGRAPHS,
    TABLE,
    Styles,
    is_bold,
    points,
    repeats,
    spans_of,
)
from gridwright.readers.office.package import Element, Package, is_true
from gridwright.readers.sheets.area import LAST_COL, LAST_ROW, Area
from gridwright.readers.sheets.sheet import Entries, Kind, Sheet, Style, Tab
from gridwright.readers.sheets.workbook import read_tabs

_ROW, _SHEET = TABLE + "table-row", TABLE + "table"
_TYPE, _VALUE = OFFICE + "value-type", OFFICE + "value"
_FORMULA, _STYLE = TABLE + "formula", TABLE + "style-name"
_EXTENTS = {TABLE + f"number-{n}" for n in ("columns-repeated", "columns-spanned", "rows-spanned")}
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+")
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")
_BLANKS_KEPT = 30  # of a run of blank cells that differ only in their place
_TEXT_SIZE = 10  # points


def read(package: Package, part: str, options: Options) -> Iterator[Item]:
    tabs: list[Tab] = []
    looks = sheet = None
    for element in package.stream(part, _ROW, _SHEET):
        owner = element if element.tag == _SHEET else next(element.iterancestors(_SHEET), None)
        holder = None if owner is None else owner.getparent()
        if owner is None or holder is None or holder.tag != OFFICE + "spreadsheet":
            continue  # the cache of a link or a chart
        root = element.getroottree().getroot()
        looks = looks or _Looks(Styles(package, root, keep_hidden=True))
        sheet = sheet or _SheetReader(owner, looks, options.limits)
        if element is owner:
            is_hidden = looks.styles.properties(owner.get(_STYLE)).get("display")
            tabs.append(Tab(owner.get(TABLE + "name", ""), is_hidden == "false", sheet.finish))
            sheet = None
        else:
            sheet.add_row(element)
        element.clear()
    return read_tabs(tabs, options)


class _Looks(dict[str | None, int]):
    """Numbers for the cell styles, by their names."""

    def __init__(self, styles: Styles) -> None:
        self.styles, self.listed = styles, [Style()]
        self[None] = 0

    def __missing__(self, name: str) -> int:
        own = self.styles.properties(name)
        fill = own.get("background-color", "")
        style = Style(
            bold=is_bold(own),
            size=points(own.get("font-size")),
            fill="" if fill in ("transparent", "#ffffff") else fill,
            ruled=any(key.startswith("border") and value != "none" for key, value in own.items()),
            align=ALIGNMENTS.get(own.get("text-align", ""), ""),  # type: ignore[arg-type]
            indent=points(own.get("margin-left")) / _TEXT_SIZE,
        )
        self[name] = len(self.listed)
        self.listed.append(style._replace(size=style.size or _TEXT_SIZE))
        return self[name]


class _SheetReader:
    def __init__(self, table: Element, looks: _Looks, limits: Limits) -> None:
        self.looks, self.limits = looks, limits
        self.cells: list[tuple[int, int, int, Kind, str, Any]] = []
        self.merges: list[Area] = []
        self.hidden_rows: set[int] = set()
        self.hidden_cols: set[int] = set()
        self.column_styles: list[str | None] = []
        self.row = self.repeated = 0
        for column in table.iter(TABLE + "table-column"):
            start = len(self.column_styles)
            stop = min(start + repeats(column, "columns"), LAST_COL)
            self.column_styles += [column.get(TABLE + "default-cell-style-name")] * (stop - start)
            if column.get(TABLE + "visibility") == "collapse":
                self.hidden_cols.update(range(start, stop))

    def finish(self) -> Sheet:
        entries = Entries.of(self.cells)
        return Sheet(entries, self.looks.listed, self.merges, self.hidden_rows, self.hidden_cols)

    def add_row(self, row: Element) -> None:
        top, copies = self.row, repeats(row, "rows")
        self.row = min(top + copies, LAST_ROW)
        cells = list(self._cells(row, top))
        if not any(cell[4] for cell in cells):
            copies, cells = min(copies, _BLANKS_KEPT), []
        elif copies > 1:
            self._spend(copies * len(cells))
        self.cells += cells
        self.cells += ((top + copy, *cell[1:]) for copy in range(1, copies) for cell in cells)
        if row.get(TABLE + "visibility") == "collapse":  # and not "filter"
            self.hidden_rows.update(range(top, top + copies))

    def _spend(self, cells: int) -> None:
        self.repeated += cells
        self.limits.check("filled_slots", self.repeated)

    def _cells(self, row: Element, top: int) -> Iterator[tuple[int, int, int, Kind, str, Any]]:
        col = 0
        for cell in row.iterchildren(CELLS):
            given = dict(cell.items())
            content = _content(given, self._text(cell).rstrip())
            if _EXTENTS.isdisjoint(given):  # nearly all
                yield top, col, self._look(given, col), *content
                col += 1
                continue
            copies = repeats(cell, "columns")
            if (spans := spans_of(cell)) != (1, 1):
                self.merges.append(Area(top, col, min(top + spans[0], LAST_ROW), col + spans[1]))
            if content[1] and copies > 1:
                self._spend(copies)
            for at in range(col, col + (copies if content[1] else min(copies, _BLANKS_KEPT))):
                yield top, at, self._look(given, at), *content
            col += copies

    def _text(self, cell: Element) -> str:
        if len(cell) == 1 and not len(only := cell[0]) and only.tag == PARAGRAPHS[0]:
            return only.text or ""
        return self.looks.styles.text(cell)

    def _look(self, given: dict[str, str], col: int) -> int:
        inherited = self.column_styles[col] if col < len(self.column_styles) else None
        return self.looks[given.get(_STYLE, inherited)]


def _content(given: dict[str, str], text: str) -> tuple[Kind, str, Any]:
    sort, formula = given.get(_TYPE), given.get(_FORMULA)
    if given.get(_CALC_TYPE) == "error" or (formula and _ERROR.fullmatch(text)):
        return Kind.ERROR, text, None
    if sort in ("float", "percentage", "currency") and (stored := given.get(_VALUE)):
        number = float(stored)
        is_whole = number.is_integer() and abs(number) < 2**53
        return Kind.NUMBER, text or stored, int(number) if is_whole else number
    if sort == "date" and (stored := given.get(OFFICE + "date-value")):
        return Kind.DATE, text or stored, _moment(stored, text)
    if sort == "time" and (stored := given.get(OFFICE + "time-value")):
        return Kind.DATE, text or stored, _time(stored)
    if sort == "boolean":
        truth = is_true(given.get(OFFICE + "boolean-value", "").lower())
        return Kind.BOOLEAN, text or str(truth).upper(), truth
    if formula and not sort and not text and _CALC_TYPE not in given:
        return Kind.UNCOMPUTED, formula[max(formula.find("="), 0) :], None
    return Kind.TEXT, text or given.get(OFFICE + "string-value", ""), None


def _moment(stored: str, text: str) -> Any:
    if not re.match(r"(?!0000)\d{4}-", stored):
        return None  # a year that Python has no date for
    moment = datetime.fromisoformat(stored)
    return moment if ":" in text or moment.time() != datetime.min.time() else moment.date()


def _time(stored: str) -> Any:
    """A time of day; a longer or a negative time has only its text."""
    if not (parts := _DURATION.fullmatch(stored)) or int(parts[1]) > 23:
        return None
    hours, minutes, seconds = map(float, parts.groups())
    return (datetime.min + timedelta(hours=hours, minutes=minutes, seconds=seconds)).time()
