"""What the cell elements of an OpenDocument spreadsheet say, before they have their places."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from functools import cache, partial

import numpy as np

from gridwright.readers.office.package import Element
from gridwright.readers.opendocument.text import OFFICE, TABLE, TEXT, OdfStyles
from gridwright.readers.workbooks.files.xml_scan import XmlScan
from gridwright.readers.workbooks.number_formats import plain_values
from gridwright.readers.workbooks.sheet import Array, CellType, RichText, folded

_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
NAMESPACES = [name.strip("{}") for name in (OFFICE, TABLE, TEXT, _CALC)]
_TYPE, _CALC_TYPE, _FORMULA = OFFICE + "value-type", _CALC + "value-type", TABLE + "formula"
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+")
_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")


def counts(xml: XmlScan, tags: Array, name: str) -> Array:
    """How many rows or columns each element spans or stands for."""
    places = xml.attribute(tags, f"{TABLE}number-{name}")
    return np.maximum(xml.counts(places), 1, dtype=np.int64)


class CellElements:
    def __init__(self, xml: XmlScan, styles: OdfStyles, looks: Mapping[str | None, int]) -> None:
        cells = xml.elements(TABLE + "table-cell", TABLE + "covered-table-cell")
        self._xml, self.tags = xml, cells.first
        self._places = cache(lambda name: xml.attribute(cells.first, name))
        self.copies = counts(xml, self.tags, "columns-repeated")
        self.spans = np.array([counts(xml, self.tags, f"{n}-spanned") for n in ("rows", "columns")])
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
