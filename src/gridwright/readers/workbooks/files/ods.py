"""OpenDocument spreadsheets. They store each cell's displayed text beside its value."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from gridwright.core.items import Item
from gridwright.core.limits import Limits
from gridwright.options import Options
from gridwright.readers.office.package import Element, Package, parse_count
from gridwright.readers.office.runs import ALIGNMENTS
from gridwright.readers.opendocument.text import OFFICE, TABLE, TEXT, OdfStyles, is_bold, points
from gridwright.readers.workbooks.apply_format import translate_symbols
from gridwright.readers.workbooks.area import LAST_COL, LAST_ROW, Area
from gridwright.readers.workbooks.canvas import positions
from gridwright.readers.workbooks.files.xml_scan import XmlScan
from gridwright.readers.workbooks.number_formats import plain_values
from gridwright.readers.workbooks.sheet import (
    Array,
    CellType,
    Entries,
    RichText,
    Sheet,
    Style,
    Tab,
    folded,
    ranges,
)
from gridwright.readers.workbooks.workbook import read_tabs

_BLANKS_KEPT = 30  # of a run of blank cells that differ only in their place
_TEXT_SIZE = 10  # points
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_NAMESPACES = [name.strip("{}") for name in (OFFICE, TABLE, TEXT, _CALC)]
_TYPE, _CALC_TYPE, _FORMULA = OFFICE + "value-type", _CALC + "value-type", TABLE + "formula"
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+")
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")


def read(package: Package, part: str, options: Options) -> Iterator[Item]:
    return read_tabs(_OdsWorkbook(package, part, options.limits).tabs(), options)


class _StyleNumbers(dict[str | None, int]):
    """Numbers for the cell styles, by their names."""

    def __init__(self, styles: OdfStyles) -> None:
        self.styles, self.listed = styles, [Style()]
        self[None] = 0

    def __missing__(self, name: str) -> int:
        own = self.styles.properties(name)
        fill = own.get("background-color", "")
        style = Style(
            bold=is_bold(own),
            size=points(own.get("font-size")) or _TEXT_SIZE,
            fill="" if fill in ("transparent", "#ffffff") else fill,
            ruled=any(key.startswith("border") and value != "none" for key, value in own.items()),
            align=ALIGNMENTS.get(own.get("text-align", ""), ""),
            indent=points(own.get("margin-left")) / _TEXT_SIZE,
            font=re.sub(r"(?<! )\d$", "", own.get("font-name", "")),  # Symbol1 is Symbol too
        )
        self[name] = len(self.listed)
        self.listed.append(style)
        return self[name]


class _Placed(NamedTuple):
    """A sheet's cell elements, and the area that each one fills by being repeated."""

    cells: Array
    tops: Array
    lefts: Array
    heights: Array
    widths: Array


class _OdsWorkbook:
    """All the sheets are in one part. Rows and cells are numbered through the whole of it."""

    def __init__(self, package: Package, part: str, limits: Limits) -> None:
        xml = XmlScan(package.read(part), _NAMESPACES)
        rows = xml.elements(TABLE + "table-row")
        self.root, self.limits = xml.tree_without(rows), limits
        self.looks = _StyleNumbers(OdfStyles(package, self.root, keep_hidden=True))
        self.cells = _CellElements(xml, self.looks.styles, self.looks)
        self.row_copies = _counts(xml, rows.first, "rows-repeated")
        visibility = xml.attribute(rows.first, TABLE + "visibility")
        self.is_collapsed = xml.spell(visibility, b"collapse")  # and not "filter"
        self.first_cells, self.last_cells = map(self.cells.tags.searchsorted, rows)

    def tabs(self) -> list[Tab]:
        properties = self.looks.styles.properties
        return [
            Tab(
                table.get(TABLE + "name", ""),
                properties(table.get(TABLE + "style-name")).get("display") == "false",
                partial(self._sheet, table),
            )
            for table in self.root.iterfind(f"*/{OFFICE}spreadsheet/{TABLE}table")
        ]

    def _sheet(self, table: Element) -> Sheet:
        runs = [(int(run.get("start")), int(run.get("stop"))) for run in _own(table, "run")]
        starts, stops = np.array(runs, int).reshape(-1, 2).T
        rows = ranges(starts, stops - starts)
        heights = self.row_copies[rows]
        tops = np.minimum(heights.cumsum() - heights, LAST_ROW // 2)
        placed = self._placed(rows, tops)
        column_looks, hidden_cols = self._columns(table)
        entries = self._entries(placed, column_looks)
        translate_symbols(entries, self.looks.listed)
        hidden_rows = set()
        if (is_hidden := self.is_collapsed[rows]).any():
            has_text = np.isin(tops, entries.rows[entries.kinds > 0])
            heights = np.where(has_text, heights, np.minimum(heights, _BLANKS_KEPT))
            hidden_rows = set(ranges(tops[is_hidden], heights[is_hidden]).tolist())
        return Sheet(entries, self.looks.listed, self._merges(placed), hidden_rows, hidden_cols)

    def _placed(self, rows: Array, tops: Array) -> _Placed:
        sizes = self.last_cells[rows] - self.first_cells[rows]
        cells = ranges(self.first_cells[rows], sizes)
        widths = self.cells.copies[cells]
        before = np.append(0, widths.cumsum())
        lefts = np.minimum(before[:-1] - before[sizes.cumsum() - sizes].repeat(sizes), LAST_COL)
        return _Placed(
            cells, tops.repeat(sizes), lefts, self.row_copies[rows].repeat(sizes), widths
        )

    def _merges(self, placed: _Placed) -> list[Area]:
        spans = self.cells.spans[:, placed.cells]
        is_merged = (spans > 1).any(axis=0)
        corners = np.array([placed.tops[is_merged], placed.lefts[is_merged]])
        return list(map(Area, *corners.tolist(), *(corners + spans[:, is_merged]).tolist()))

    def _columns(self, table: Element) -> tuple[Array, set[int]]:
        """The style that each column gives its cells, and the hidden columns."""
        looks, hidden, start = np.zeros(LAST_COL + 1, np.int32), set[int](), 0
        for column in _own(table, TABLE + "table-column"):
            stop = min(start + parse_count(column.get(TABLE + "number-columns-repeated")), LAST_COL)
            looks[start:stop] = self.looks[column.get(TABLE + "default-cell-style-name")]
            if column.get(TABLE + "visibility") == "collapse":
                hidden.update(range(start, stop))
            start = stop
        return looks, hidden

    def _entries(self, placed: _Placed, column_looks: Array) -> Entries:
        """With repeated cells written out. Blank ones count only for their borders or shading."""
        own, (cells, tops, lefts, heights, widths) = self.cells, placed
        is_filled = own.kinds[cells] > 0
        bottoms, rights = _ends(tops, heights, is_filled), _ends(lefts, widths, is_filled)
        is_drawn = np.array([style.ruled or bool(style.fill) for style in self.looks.listed])
        is_drawn[0] = is_drawn[column_looks].any()  # a cell with no style has its column's
        bottoms = np.where(is_filled | is_drawn[own.looks[cells]], bottoms, tops)
        sizes = (bottoms - tops) * (rights - lefts).astype(float)
        self.limits.check("filled_slots", np.maximum(sizes - 1, 0).sum())
        copies, (rows, cols) = positions(np.array([tops, lefts, bottoms, rights]).T)
        cells = cells[copies]
        looks = np.where(own.looks[cells], own.looks[cells], column_looks.take(cols, mode="clip"))
        return Entries(rows, cols, looks, own.kinds[cells], own.texts[cells], own.values[cells])


def _ends(starts: Array, copies: Array, is_filled: Array) -> Array:
    """Blank cells are repeated only a little way, and not past the last text."""
    last = (starts + copies).max(initial=0, where=is_filled)
    blank = np.clip(last, starts, starts + np.minimum(copies, _BLANKS_KEPT))
    return np.where(is_filled, starts + copies, blank)


def _own(table: Element, tag: str) -> Iterator[Element]:
    """Without those of a table that is drawn on the sheet."""
    return (each for each in table.iter(tag) if next(each.iterancestors(table.tag)) is table)


def _counts(xml: XmlScan, tags: Array, name: str) -> Array:
    """How many rows or columns each element spans or stands for."""
    places = xml.attribute(tags, f"{TABLE}number-{name}")
    return np.maximum(xml.counts(places), 1, dtype=np.int64)


class _CellElements:
    """What they say, before they have their places."""

    def __init__(self, xml: XmlScan, styles: OdfStyles, looks: Mapping[str | None, int]) -> None:
        cells = xml.elements(TABLE + "table-cell", TABLE + "covered-table-cell")
        self._xml, self.tags = xml, cells.first
        self._places = cache(lambda name: xml.attribute(cells.first, name))
        self.copies = _counts(xml, self.tags, "columns-repeated")
        self.spans = np.array(
            [_counts(xml, self.tags, f"{n}-spanned") for n in ("rows", "columns")]
        )
        self.looks = np.zeros(len(self.tags), np.int32)
        styled, names = self._given(TABLE + "style-name")
        self.looks[styled] = np.fromiter(map(looks.__getitem__, names), np.int32, len(names))
        self.texts = xml.strings(cells, TEXT + "p", partial(_text, styles))
        self._show_stored_values()
        self.kinds = self.texts.astype(bool) * np.uint8(CellType.TEXT)
        self.values = np.empty(len(self.tags), object)
        self._read_values()
        self._mark_faults(is_bare=cells.last - cells.first < 2)

    def _given(self, name: str, wanted: Array | bool = True) -> tuple[Array, list[str]]:
        """Which of the wanted cells have an attribute, and its values."""
        if not np.any(wanted):
            return self.tags[:0], []
        chosen = (wanted & (self._places(name) > 0)).nonzero()[0]
        return chosen, self._xml.texts(*self._xml.values(self._places(name)[chosen]))

    def _show_stored_values(self) -> None:
        """Some programs write no text beside them."""
        lacks_text = (self._places(_TYPE) > 0) & ~self.texts.astype(bool)
        for prefix in "string-", "", "date-", "time-", "boolean-":
            chosen, stored = self._given(f"{OFFICE}{prefix}value", lacks_text)
            self.texts[chosen] = list(map(str.upper, stored)) if prefix == "boolean-" else stored

    def _read_values(self) -> None:
        xml, places = self._xml, self._places(OFFICE + "value")
        types = xml.at(self._places(_TYPE))  # by their first letters
        is_number = (types == ord("f")) | (types == ord("p")) | (types == ord("c"))
        chosen = (is_number & (places > 0)).nonzero()[0]
        is_finite = np.isfinite(numbers := xml.numbers(*xml.values(places[chosen])))
        self._store(chosen[is_finite], CellType.NUMBER, plain_values(numbers[is_finite]))
        chosen, stored = self._given(OFFICE + "date-value", types == ord("d"))
        shows_time = [":" in text for text in self.texts[chosen].tolist()]
        self._store(chosen, CellType.DATE, list(map(cache(_moment), stored, shows_time)))
        chosen, stored = self._given(OFFICE + "time-value", types == ord("t"))
        self._store(chosen, CellType.DATE, list(map(cache(_time), stored)))
        chosen, stored = self._given(OFFICE + "boolean-value", types == ord("b"))
        self._store(chosen, CellType.BOOLEAN, [truth.lower() in ("true", "1") for truth in stored])

    def _store(self, chosen: Array, kind: CellType, values: Array | Sequence[object]) -> None:
        texts = np.fromiter(folded(self.texts[chosen].tolist()), object)
        self.texts[chosen], self.values[chosen] = texts, values
        self.kinds[chosen] = texts.astype(bool) * np.uint8(kind)

    def _mark_faults(self, is_bare: Array) -> None:
        """A formula whose result is "" has no type either, but it has an empty paragraph."""
        has_formula, own_types = self._places(_FORMULA) > 0, self._places(_CALC_TYPE)
        is_error = self._xml.at(own_types) == ord("e")
        results = self.texts[has_formula].tolist()
        is_error[has_formula] |= np.fromiter(map(_ERROR.fullmatch, results), bool, len(results))
        self.kinds[is_error & (self.kinds > 0)], self.values[is_error] = CellType.ERROR, None
        is_untyped = (self._places(_TYPE) == 0) & (own_types == 0)
        chosen, formulas = self._given(_FORMULA, is_untyped & is_bare)
        self.kinds[chosen] = CellType.UNCOMPUTED
        self.texts[chosen] = [formula[max(formula.find("="), 0) :] or "=…" for formula in formulas]


def _text(styles: OdfStyles, cell: Element) -> str:
    text = styles.text(cell).rstrip()
    if cell.find(f"*/{TEXT}span") is None:
        return text
    lead = cell.findtext(TEXT + "p", "")
    return RichText(lead, text[len(lead) :]) if text.startswith(lead) else RichText("", text)


def _moment(stored: str, shows_time: bool) -> date | None:
    if not re.match(r"(?!0000)\d{4}-", stored):
        return None  # a year that Python has no date for
    moment = datetime.fromisoformat(stored)
    return moment if shows_time or moment.time() != datetime.min.time() else moment.date()


def _time(stored: str) -> time | None:
    """A time of day; a longer or a negative time has only its text."""
    if not (parts := _DURATION.fullmatch(stored)) or int(parts[1]) > 23:
        return None
    hours, minutes, seconds = map(float, parts.groups())
    return (datetime.min + timedelta(hours=hours, minutes=minutes, seconds=seconds)).time()
