"""The cells of an XLSX worksheet, and the strings that they share."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

import numpy as np

from gridwright.readers.office.package import Element, is_true, local_name
from gridwright.readers.office.runs import joined, shown
from gridwright.readers.sheets.area import Area
from gridwright.readers.sheets.files.markup import Markup
from gridwright.readers.sheets.sheet import Array, Entries, Kind, Runs, filled_in, objects

_ESCAPED = re.compile(r"_x([0-9A-Ca-cE-Fe-f][0-9A-Fa-f]{3})_")
# A type is known by its first letter, but a formula's "str" is given one of its own.
_NUMBER, _SHARED, _BOOLEAN, _ERROR, _DATE, _RESULT = b"nsbedr"
_KINDS: Array = np.full(256, Kind.TEXT, np.uint8)
_KINDS[[0, _BOOLEAN, _ERROR]] = Kind.EMPTY, Kind.BOOLEAN, Kind.ERROR
_KINDS[[_NUMBER, _DATE]] = Kind.NUMBER


def shared_strings(data: bytes) -> Array:
    xml = Markup(data)
    return _strings(xml, _prefix(xml, b"si"), "si")


def _prefix(xml: Markup, name: bytes) -> str:
    found = re.search(rb"<([\w.-]+:)?%b[\s/>]" % name, xml.data)
    return (found[1] or b"").decode() if found else ""


def _strings(xml: Markup, prefix: str, name: str) -> Array:
    return _unescaped(xml.strings(xml.elements(prefix + name), prefix + "t", _rich))


def _rich(item: Element) -> str:
    """Without its phonetic guide."""
    texts = [text for text in item.iter("{*}t") if local_name(text.getparent()) != "rPh"]
    runs = [(text.text or "", text.getparent().find("{*}rPr")) for text in texts]
    lead = runs.pop(0)[0] if runs and runs[0][1] is None else ""
    return Runs(lead, joined(text if font is None else _shown(text, font) for text, font in runs))


def _shown(text: str, settings: Element) -> str:
    font = {local_name(setting): setting.get("val", "1") for setting in settings}
    is_raised, is_struck = font.get("vertAlign") == "superscript", is_true(font.get("strike"))
    return shown(text, font.get("rFont", ""), is_raised=is_raised, is_struck=is_struck)


def _unescaped(texts: Array) -> Array:
    """What XML has no character for is written as _x000D_."""
    if "_x" in "".join(texts.tolist()):
        for index, text in enumerate(texts.tolist()):
            if "_x" in text:
                texts[index] = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), text)
    return texts


class Worksheet:
    def __init__(self, data: bytes) -> None:
        self.xml = xml = Markup(data)
        self._prefix = _prefix(xml, b"sheetData")
        rows = xml.elements(self._prefix + "row")
        self.root = xml.tree_without(rows)  # everything but the cells
        self._rows, self._end = rows.first, rows.last.max(initial=0)
        self._cells = self._tags("c")
        self._names = xml.attribute(self._cells, "r")
        self._firsts = self._cells.searchsorted(self._rows)  # the first cell of each row
        self._sizes = self._cells.searchsorted(rows.last) - self._firsts
        if self._sizes.sum() != len(self._cells):
            raise ValueError("a cell stands outside the rows")
        self._row_numbers = self._numbered_rows()

    def _tags(self, name: str) -> Array:
        """Extensions after the last row have tags of the same names."""
        tags = self.xml.tags(self._prefix + name)
        return tags[: tags.searchsorted(self._end)]

    def _numbered_rows(self) -> Array:
        numbers = self.xml.counts(self.xml.attribute(self._rows, "r"))
        if (unnumbered := (numbers == 0) & (self._sizes > 0)).any():
            numbers[unnumbered] = self._parsed(self._names[self._firsts[unnumbered]], "bottom")
        return filled_in(numbers) - 1

    def _cols(self) -> Array:
        cols = self.xml.counts(self._names, "A", 26)
        if not cols.all():  # a name is missing, or is such as b2 or $B$2
            cols[cols == 0] = self._parsed(self._names[cols == 0], "right")
            firsts = self._firsts[self._sizes > 0]
            cols[firsts] = np.maximum(cols[firsts], 1)
        return filled_in(cols) - 1

    def _parsed(self, names: Array, edge: str) -> Array:
        """The row or the column in each cell's name, counted from 1; or 0."""
        areas = map(Area.parse, self.xml.texts(*self.xml.values(names[names > 0])))
        numbers = np.zeros(len(names), np.int32)
        numbers[names > 0] = [getattr(area, edge, 0) for area in areas]
        return numbers

    def hidden_rows(self) -> Array:
        truth = self.xml.at(self.xml.attribute(self._rows, "hidden"))
        is_flat = self.xml.spell(self.xml.attribute(self._rows, "ht"), '0"')
        return self._row_numbers[(truth == ord("1")) | (truth == ord("t")) | is_flat]

    def entries(self, strings: Array, *, is_stale: bool, from_1904: bool) -> Entries:
        xml, size = self.xml, len(self._cells)
        styles, types = xml.counts(xml.attribute(self._cells, "s")), self._types()
        kinds, texts, numbers = np.zeros(size, np.uint8), objects(size, ""), np.zeros(size)
        rows = self._row_numbers.repeat(self._sizes)
        entries = Entries(rows, self._cols(), styles, kinds, texts, numbers)
        self._read_values(entries, types, strings, from_1904)
        if len(inline := self._children("is")[1]):
            kinds[inline], texts[inline] = Kind.TEXT, _strings(xml, self._prefix, "is")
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
        starts, stops = xml.contents(tags, self._prefix + "v")
        types = types.take(cells) * (starts < stops)
        kinds = _KINDS.take(types)

        chosen = (types == _SHARED).nonzero()[0]
        indexes = xml.numbers(starts[chosen], stops[chosen])
        if not ((indexes >= 0) & (indexes < len(strings))).all():
            raise ValueError("a cell refers to a text that is missing")
        entries.texts[cells[chosen]] = strings.take(indexes.astype(int))

        chosen = ((types == _NUMBER) | (types == _BOOLEAN)).nonzero()[0]
        entries.values[cells[chosen]] = numbers = xml.numbers(starts[chosen], stops[chosen])
        kinds[chosen[~np.isfinite(numbers)]] = Kind.TEXT

        if len(chosen := (types == _DATE).nonzero()[0]):
            moments = xml.texts(starts[chosen], stops[chosen])
            entries.values[cells[chosen]] = [_serial(moment, from_1904) for moment in moments]

        is_text = ((kinds == Kind.TEXT.value) & (types != _SHARED)) | (types == _ERROR)
        texts = np.array(xml.texts(starts[is_text], stops[is_text]), object)
        entries.texts[cells[is_text]], entries.kinds[cells] = _unescaped(texts), kinds

    def _mark_uncomputed(self, entries: Entries, types: Array, is_stale: bool) -> None:
        tags, cells = self._children("f")
        if not len(tags):
            return
        kinds = entries.kinds[cells]
        chosen = (kinds == Kind.EMPTY) & (types[cells] != _RESULT)
        # Libraries that cannot calculate store 0 for every formula, and ask for a recalculation.
        is_zero = (kinds == Kind.NUMBER) & (entries.values[cells] == 0)
        if is_stale and (is_zero | (kinds == Kind.EMPTY) | (entries.texts[cells] == "0")).all():
            chosen[:] = True
        formulas = self.xml.texts(*self.xml.contents(tags[chosen], self._prefix + "f"))
        entries.kinds[cells[chosen]] = Kind.UNCOMPUTED
        entries.texts[cells[chosen]] = [f"={formula or '…'}" for formula in formulas]


def _serial(moment: str, from_1904: bool) -> float:
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
    if moment[2:3] == ":" or moment[0] == "T":
        moment = f"{epoch.date()}T{moment.lstrip('T')}"
    return (datetime.fromisoformat(moment).replace(tzinfo=None) - epoch) / timedelta(days=1)
