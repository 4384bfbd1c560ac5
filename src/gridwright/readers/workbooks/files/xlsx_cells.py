"""The cells of an XLSX worksheet, and the strings that they share."""

import re
from datetime import datetime, timedelta
from string import ascii_uppercase, digits

import numpy as np

from gridwright.readers.office.package import Element, local_name
from gridwright.readers.workbooks.area import LAST_ROW, Area
from gridwright.readers.workbooks.files.xlsx_styles import read_font
from gridwright.readers.workbooks.files.xml_scan import XmlScan
from gridwright.readers.workbooks.sheet import (
    Array,
    CellType,
    Entries,
    RichText,
    filled_in,
    objects,
)

_NAMESPACES = (
    "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    "http://purl.oclc.org/ooxml/spreadsheetml/main",
)
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
# A type is known by its first letter, but a formula's "str" is given one of its own.
_NUMBER, _SHARED, _BOOLEAN, _ERROR, _DATE, _RESULT = b"nsbedr"
_KINDS: Array = np.full(256, CellType.TEXT, np.uint8)
_KINDS[[0, _BOOLEAN, _ERROR]] = CellType.EMPTY, CellType.BOOLEAN, CellType.ERROR
_KINDS[[_NUMBER, _DATE]] = CellType.NUMBER


def shared_strings(data: bytes) -> Array:
    return _strings(XmlScan(data, _NAMESPACES), "si")


def _strings(xml: XmlScan, name: str) -> Array:
    return _unescaped(xml.strings(xml.elements(name), "t", _rich))


def _rich(item: Element) -> str:
    """Without its phonetic guide."""
    texts = [text for text in item.iter("{*}t") if local_name(text.getparent()) != "rPh"]
    runs = [(text.text or "", text.getparent().find("{*}rPr")) for text in texts]
    lead = runs.pop(0)[0] if runs and runs[0][1] is None else ""
    shown = (text if font is None else read_font(font).show(text) for text, font in runs)
    return RichText(lead, *shown)


def _unescaped(texts: Array) -> Array:
    """What XML has no character for is written as _x000D_, in the units of UTF-16."""
    if "_x" in "".join(texts.tolist()):
        for index, text in enumerate(texts.tolist()):
            if "_x" in text:
                texts[index] = _ESCAPES.sub(_characters, text)
    return texts


def _characters(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub("[_x]", "", escapes[0])).decode("utf-16-be", "replace")


class Worksheet:
    def __init__(self, data: bytes) -> None:
        self.xml = xml = XmlScan(data, _NAMESPACES)
        rows = xml.elements("row")
        self.root = xml.tree_without(rows)  # everything but the cells
        self._rows, self._end = rows.first, rows.last.max(initial=0)
        self._cells = self._tags("c")
        firsts = self._cells.searchsorted(self._rows)
        sizes = self._cells.searchsorted(rows.last) - firsts
        if sizes.sum() != len(self._cells):
            raise ValueError("a cell stands outside the rows")
        self._place_cells(firsts[sizes > 0], sizes)

    def _tags(self, name: str) -> Array:
        """Extensions after the last row have tags of the same names."""
        tags = self.xml.tags(name)
        return tags[: tags.searchsorted(self._end)]

    def _place_cells(self, firsts: Array, sizes: Array) -> None:
        """A cell is where its name says. One with no name follows the one before it in its row."""
        rows, cols = self._named_places()
        numbers = np.zeros(len(sizes), np.int32)
        numbers[sizes > 0] = rows[firsts]
        if len(unnamed := (numbers == 0).nonzero()[0]):
            numbers[unnamed] = self.xml.counts(self.xml.attribute(self._rows[unnamed], "r"))
        self._row_numbers = filled_in(numbers)
        cols[firsts] = np.maximum(cols[firsts], 1)
        rows = np.where(rows, rows, self._row_numbers.repeat(sizes))
        self._places = rows - 1, filled_in(cols) - 1

    def _named_places(self) -> tuple[Array, Array]:
        """The row and the column in each cell's name, counted from 1; or 0."""
        xml, names = self.xml, self.xml.attribute(self._cells, "r")
        cols, ends = xml.leading(names, ascii_uppercase.encode())
        rows = xml.leading(ends, digits.encode())[0]
        if (odd := ((rows == 0) | (cols == 0)) & (names > 0)).any():  # such as b2 or $B$2
            written = xml.texts(*xml.values(names[odd]))
            areas = [Area.parse(name) or Area(0, 0, 0, 0) for name in written]
            rows[odd] = [area.bottom % LAST_ROW for area in areas]  # a lone letter gives no row
            cols[odd] = [area.right if area.right == area.left + 1 else 0 for area in areas]
        return rows, cols

    def hidden_rows(self) -> Array:
        xml = self.xml
        truth = xml.at(xml.attribute(self._rows, "hidden"))
        heights = xml.attribute(self._rows, "ht")
        is_hidden = (truth == ord("1")) | (truth == ord("t"))
        if len(low := (xml.at(heights) == ord("0")).nonzero()[0]):
            is_hidden[low] |= xml.numbers(*xml.values(heights[low])) == 0
        return self._row_numbers[is_hidden] - 1

    def entries(self, strings: Array, *, is_stale: bool, from_1904: bool) -> Entries:
        xml, size = self.xml, len(self._cells)
        styles, types = xml.counts(xml.attribute(self._cells, "s")), self._types()
        kinds, texts, numbers = np.zeros(size, np.uint8), objects(size, ""), np.zeros(size)
        entries = Entries(*self._places, styles, kinds, texts, numbers)
        self._read_values(entries, types, strings, from_1904)
        if len(inline := self._children("is")[1]):
            has_no_value, own = kinds[inline] == CellType.EMPTY.value, _strings(xml, "is")
            chosen = has_no_value | own.astype(bool)
            kinds[inline[chosen]], texts[inline[chosen]] = CellType.TEXT, own[chosen]
        self._mark_uncomputed(entries, types, is_stale)
        return entries

    def _types(self) -> Array:
        places = self.xml.attribute(self._cells, "t")
        types = np.where(places, self.xml.at(places), np.uint8(_NUMBER))
        types[(types == _SHARED) & (self.xml.at(places + 1) == ord("t"))] = _RESULT
        return types

    def _children(self, name: str) -> tuple[Array, Array]:
        """Tags within cells, and the cells that they stand in."""
        tags = self._tags(name)
        return tags, self._cells.searchsorted(tags) - 1

    def _read_values(self, entries: Entries, types: Array, strings: Array, from_1904: bool) -> None:
        xml, (tags, cells) = self.xml, self._children("v")
        starts, stops = xml.contents(tags, "v")
        types = types.take(cells) * (starts < stops)
        kinds = _KINDS.take(types)

        chosen = (types == _SHARED).nonzero()[0]
        indexes = xml.numbers(starts[chosen], stops[chosen])
        if not ((indexes >= 0) & (indexes < len(strings))).all():
            raise ValueError("a cell refers to a text that is missing")
        entries.texts[cells[chosen]] = strings.take(indexes.astype(int))

        chosen = ((types == _NUMBER) | (types == _BOOLEAN)).nonzero()[0]
        entries.values[cells[chosen]] = xml.numbers(starts[chosen], stops[chosen])

        if len(chosen := (types == _DATE).nonzero()[0]):
            moments = xml.texts(starts[chosen], stops[chosen])
            entries.values[cells[chosen]] = [iso_serial(moment, from_1904) for moment in moments]

        kinds[~np.isfinite(entries.values.take(cells))] = CellType.TEXT
        is_text = ((kinds == CellType.TEXT.value) & (types != _SHARED)) | (types == _ERROR)
        texts = np.array(xml.texts(starts[is_text], stops[is_text]), object)
        entries.texts[cells[is_text]], entries.kinds[cells] = _unescaped(texts), kinds

    def _mark_uncomputed(self, entries: Entries, types: Array, is_stale: bool) -> None:
        tags, cells = self._children("f")
        if not len(tags):
            return
        kinds = entries.kinds[cells]
        chosen = (kinds == CellType.EMPTY) & (types[cells] != _RESULT)
        # Libraries that cannot calculate store 0 for every formula, and ask for a recalculation.
        is_zero = (kinds == CellType.NUMBER) & (entries.values[cells] == 0)
        if is_stale and (is_zero | (kinds == CellType.EMPTY) | (entries.texts[cells] == "0")).all():
            chosen[:] = True
        formulas = self.xml.texts(*self.xml.contents(tags[chosen], "f"))
        entries.kinds[cells[chosen]] = CellType.UNCOMPUTED
        entries.texts[cells[chosen]] = [f"={formula or '…'}" for formula in formulas]


def iso_serial(moment: str, from_1904: bool) -> float:
    """NaN for what has none, such as a day before 1900, so that its text stands."""
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
    if moment[2:3] == ":" or moment[0] == "T":
        moment = f"{epoch.date()}T{moment.lstrip('T')}"
    try:
        days = (datetime.fromisoformat(moment).replace(tzinfo=None) - epoch) / timedelta(days=1)
    except ValueError:
        return np.nan
    is_early = not from_1904 and 1 <= days < 61  # before a 29 February 1900, which never was
    return days - is_early if days >= 0 else np.nan
