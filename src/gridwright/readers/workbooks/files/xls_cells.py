"""The records of an XLS worksheet ([MS-XLS]), from Excel 95 on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cached_property
from struct import iter_unpack, pack_into, unpack_from
from typing import Any

import numpy as np
from xlrd.biffh import unpack_string_update_pos, unpack_unicode_update_pos

from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.files.records import (
    Font,
    Fonts,
    Records,
    cells,
    numbers_at,
    rk_numbers,
)
from gridwright.readers.workbooks.sheet import Array, Entries, Kind, ranges

_EXCEL_97 = 80  # the version from which text is Unicode
# The head of a CONTINUE record between the halves of a character such as an emoji.
_PARTED_PAIR = re.compile(rb"<\0(?<=[\xd8-\xdb]<\0)..\x01.[\xdc-\xdf]", re.S)
_Group = tuple[Records, Kind, Callable[[Records], Any]]  # cells, and how to read what they hold


class _Record(IntEnum):
    FORMULA = 0x006
    END = 0x00A
    CONTINUE = 0x03C
    COLUMNS = 0x07D
    FILTER_MODE = 0x09B
    FILTER = 0x09E
    RKS = 0x0BD
    BLANKS = 0x0BE
    RICH = 0x0D6
    MERGES = 0x0E5
    SHARED = 0x0FD
    BLANK = 0x201
    NUMBER = 0x203
    LABEL = 0x204
    BOOLEAN_OR_ERROR = 0x205
    RESULT = 0x207
    ROW = 0x208
    RK = 0x27E
    OLD_FORMULA = 0x406
    BEGIN = 0x809


class Texts:
    """A workbook's strings, in its version's encoding and with its fonts."""

    def __init__(self, book: Any) -> None:
        self.book, self.is_unicode = book, book.biff_version >= _EXCEL_97
        self.fonts = Fonts(
            (number, Font(f.name, f.height / 20, f.weight, f.escapement, bool(f.struck_out)))
            for number, f in enumerate(book.font_list)
        )

    @cached_property
    def shared(self) -> Array:
        strings = np.array(self.book._sharedstrings, object)
        for index, runs in self.book._rich_text_runlist_map.items():
            strings[index] = self.fonts.rich(strings[index], runs)
        return strings

    def plain(self, body: bytes, at: int) -> tuple[str, int]:
        """The text, and where it ends."""
        if self.is_unicode:
            return unpack_unicode_update_pos(body, at)  # type: ignore[no-any-return]
        return unpack_string_update_pos(body, at, self.book.encoding, 2)  # type: ignore[no-any-return]

    def rich(self, body: bytes, at: int) -> str:
        text, end = self.plain(body, at)
        layout, size = ("<HH", 2) if self.is_unicode else ("<BB", 1)
        stop = end + size + 2 * size * unpack_from(layout[:2], body, end)[0]
        return self.fonts.rich(text, iter_unpack(layout, body[end + size : stop]))

    def continued(self, first: bytes, *others: bytes) -> str:
        """A long text goes on in further records, each of which says how wide its letters are."""
        if not (others and self.is_unicode):
            return self.plain(b"".join([first, *others]), 0)[0]
        parts = first[2:], *others
        return "".join(part[1:].decode("utf-16-le" if part[0] & 1 else "latin-1") for part in parts)


class Worksheet:
    def __init__(self, data: bytes, texts: Texts) -> None:
        self._records, self._texts = _own(_records(data)), texts

    def is_filtered(self) -> bool:
        return bool(len(self._records.where(_Record.FILTER_MODE, _Record.FILTER)))

    def hidden_rows(self) -> Array:
        rows = self._records.of(_Record.ROW)
        return rows.field(0, "u2")[rows.field(12, "u1") & 0x20 > 0]

    def hidden_cols(self) -> set[int]:
        columns = (unpack_from("<3H2xB", body) for body in self._records.bodies(_Record.COLUMNS))
        return {
            col
            for first, last, width, flags in columns
            if flags & 1 or not width
            for col in range(first, min(last, 255) + 1)
        }

    def merges(self) -> list[Area]:
        return [
            Area(top, left, bottom + 1, right + 1)
            for body in self._records.bodies(_Record.MERGES)
            for top, bottom, left, right in iter_unpack("<4H", body[2:])
        ]

    def entries(self) -> Entries:
        singles = (
            cells(_places(own), kind, contents(own))
            for own, kind, contents in (*self._values(), *self._results())
            if len(own.types)
        )
        return Entries.joined([*self._runs(), *singles])

    def _runs(self) -> Iterator[Entries]:
        """Blanks and short numbers, of which one record may hold several."""
        records = self._records
        yield cells(_one_by_one(records.of(_Record.BLANK, _Record.BLANKS), 2)[0], Kind.EMPTY, "")
        places, starts = _one_by_one(records.of(_Record.RK, _Record.RKS), 6)
        yield cells(places, Kind.NUMBER, rk_numbers(numbers_at(records.data, starts + 2, "i4")))

    def _values(self) -> Iterator[_Group]:
        of, texts = self._records.of, self._texts
        yield of(_Record.NUMBER), Kind.NUMBER, lambda own: own.field(6, "f8")
        yield of(_Record.SHARED), Kind.TEXT, lambda own: texts.shared[own.field(6, "u4")]
        yield of(_Record.LABEL), Kind.TEXT, lambda own: [texts.plain(b, 6)[0] for b in own.bodies()]
        yield of(_Record.RICH), Kind.TEXT, lambda own: [texts.rich(b, 6) for b in own.bodies()]
        is_error = (either := of(_Record.BOOLEAN_OR_ERROR)).field(7, "u1") > 0
        yield either.only(~is_error), Kind.BOOLEAN, lambda own: own.field(6, "u1")
        yield either.only(is_error), Kind.ERROR, lambda own: own.field(6, "u1")

    def _results(self) -> Iterator[_Group]:
        """A formula's result is a number, or in the bits of a NaN says what else it is."""
        formulas = self._records.of(_Record.FORMULA, _Record.OLD_FORMULA)
        is_number, sorts = formulas.field(12, "u2") != 0xFFFF, formulas.field(6, "u1")
        text, boolean, error, empty = (formulas.only(~is_number & (sorts == n)) for n in range(4))
        yield formulas.only(is_number), Kind.NUMBER, lambda own: own.field(6, "f8")
        yield text, Kind.TEXT, self._result_texts
        yield boolean, Kind.BOOLEAN, lambda own: own.field(8, "u1")
        yield error, Kind.ERROR, lambda own: own.field(8, "u1")
        yield empty, Kind.EMPTY, lambda own: ""

    def _result_texts(self, formulas: Records) -> list[str]:
        """Each stands in the next record of its kind."""
        records, texts = self._records, []
        results = records.where(_Record.RESULT)
        for at in results[records.starts[results].searchsorted(formulas.starts)].tolist():
            stop = at + 1
            while records.types[stop] == _Record.CONTINUE:
                stop += 1
            bodies = (records.data[records.starts[i] : records.stops[i]] for i in range(at, stop))
            texts.append(self._texts.continued(*bodies))
        return texts


def _records(data: bytes) -> Records:
    heads, at, end = [], 0, len(data) - 3
    while at < end:
        heads.append(at)
        at += data[at + 2] + 256 * data[at + 3] + 4
    bounds = np.array([*heads, min(at, len(data))])
    return Records(data, numbers_at(data, bounds[:-1], "u2"), bounds[:-1] + 4, bounds[1:])


def with_whole_characters(stream: bytes) -> bytes:
    """Records are decoded one by one, so a first half at the end of one moves into the next."""
    if not (parted := [found.start() for found in _PARTED_PAIR.finditer(stream)]):
        return stream
    data, heads = bytearray(stream), _records(stream).starts - 4
    for index in np.isin(heads, parted).nonzero()[0][::-1]:
        before, at = heads[index - 1 : index + 1].tolist()
        for head, growth in (before, -2), (at, 2):
            pack_into("<H", data, head + 2, unpack_from("<H", data, head + 2)[0] + growth)
        data[at - 2 : at + 5] = data[at : at + 5] + data[at - 2 : at]
    return bytes(data)


def _own(records: Records) -> Records:
    """Up to the sheet's end, and without the charts in it, which have cells of their own."""
    steps = (records.types == _Record.BEGIN.value) * 1 - (records.types == _Record.END.value)
    depths = steps.cumsum()
    if not len(depths) or not depths[0] or depths.all():
        raise ValueError("a sheet has no beginning or no end")
    end = int((depths == 0).argmax())
    return records.only(np.append((depths[:end] == 1).nonzero()[0], end))


def _places(records: Records) -> list[Array]:
    """Rows, columns and styles."""
    return [records.field(offset, "u2") for offset in (0, 2, 4)]


def _one_by_one(records: Records, size: int) -> tuple[list[Array], Array]:
    """The places and starts of cells of one size. A record of several ends with its last column."""
    counts = np.maximum((records.stops - records.starts - 6) // size, 1)
    steps = ranges(np.zeros_like(counts), counts)
    rows, cols, _ = (np.repeat(each, counts) for each in _places(records))
    starts = np.repeat(records.starts + 4, counts) + steps * size
    return [rows, cols + steps, numbers_at(records.data, starts, "u2")], starts
