"""XLSB workbooks: the parts of XLSX, as binary records ([MS-XLSB])."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property, partial
from struct import iter_unpack, unpack_from
from typing import NamedTuple

import numpy as np

from gridwright.core.items import Item
from gridwright.options import Options
from gridwright.readers.office.package import Package
from gridwright.readers.workbooks.apply_format import displayed
from gridwright.readers.workbooks.area import LAST_COL, Area
from gridwright.readers.workbooks.files.binary import Fonts, binary_font, cells
from gridwright.readers.workbooks.number_formats.codes import BUILT_IN
from gridwright.readers.workbooks.sheet import (
    Array,
    CellType,
    Defined,
    Entries,
    Font,
    Sheet,
    Style,
    Tab,
    filled_in,
    unfiltered,
)
from gridwright.readers.workbooks.workbook import read_tabs


class _RecordType(IntEnum):
    SHARED_STRING = 19
    EXTENSION = 35
    EXTENSION_END = 36
    FONT = 43
    FORMAT = 44
    FILL = 45
    BORDER = 46
    XF = 47
    COLUMNS = 60
    SHEET_END = 130
    WORKBOOK_SETTINGS = 153
    SHEET = 156
    FILTER = 161
    FILTER_COLUMN = 163
    MERGE = 176
    TABLE = 343
    CELL_XFS = 617


# Cell records. Those of formulas, from 8 on, begin as those of values do.
_ROW, _BLANK, _RK, _SHARED, _RICH = 0, 1, 2, 7, 62
_ERROR, _BOOLEAN, _REAL, _STRING = (3, 11), (4, 10), (5, 9), (6, 8)
_SHORT = 11  # records 12 to 18 are 1 to 7 without their column, which is the next one
_WHITE = b"\xff\xff\xff"


class _Records(NamedTuple):
    """They are read a field of many records at a time."""

    data: bytes
    types: Array
    starts: Array  # of their bodies
    stops: Array

    def only(self, chosen: Array | slice) -> _Records:
        return _Records(self.data, self.types[chosen], self.starts[chosen], self.stops[chosen])

    def where(self, *types: int) -> Array:
        return np.logical_or.reduce([self.types == int(each) for each in types]).nonzero()[0]

    def of(self, *types: int) -> _Records:
        return self.only(self.where(*types))

    def field(self, offset: int | Array, layout: str) -> Array:
        """The number at an offset in each record."""
        places = self.starts + offset
        if (places + np.dtype(layout).itemsize > self.stops).any():
            raise ValueError("a record is too short")
        size = max(len(self.data) - np.dtype(layout).itemsize + 1, 0)
        return np.ndarray(size, f"<{layout}", self.data, strides=(1,))[places]

    def bodies(self, *types: int) -> list[bytes]:
        chosen = self.of(*types) if types else self
        bounds = map(slice, chosen.starts.tolist(), chosen.stops.tolist())
        return list(map(self.data.__getitem__, bounds))


def _rk_numbers(bits: Array) -> Array:
    """A whole number or the upper bits of a double, either of which may be in hundredths."""
    doubles = ((bits & ~3).astype(np.int64) << 32).view(float)
    numbers = np.where(bits & 2, bits >> 2, doubles)
    return np.divide(numbers, 100, out=numbers, where=((bits & 1) > 0) & np.isfinite(numbers))


def read(package: Package, part: str, options: Options) -> Iterator[Item]:
    return read_tabs(_XlsbWorkbook(package, part).tabs(), options)


class _XlsbWorkbook:
    def __init__(self, package: Package, part: str) -> None:
        self.package, self.part = package, part
        self.records = _records(package.read(part))
        settings = self.records.bodies(_RecordType.WORKBOOK_SETTINGS)
        self.from_1904 = any(body[0] & 1 for body in settings)

    def tabs(self) -> list[Tab]:
        relations, tabs = self.package.relations(self.part), []
        for body in self.records.bodies(_RecordType.SHEET):
            identifier, end = _string(body, 8)
            relation = relations.get(identifier)
            is_cells = relation and relation.kind == "worksheet"
            load = partial(self._sheet, relation.target) if relation and is_cells else Sheet.blank
            tabs.append(Tab(_string(body, end)[0], body[0] != 0, load))
        return tabs

    def _related(self, part: str, kind: str) -> _Records:
        return _records(b"".join(map(self.package.read, self.package.related(part, kind))))

    @cached_property
    def _formatting(self) -> _Records:
        return self._related(self.part, "styles")

    @cached_property
    def _fonts(self) -> Fonts:
        return Fonts(enumerate(map(_font, self._formatting.bodies(_RecordType.FONT))))

    @cached_property
    def _styles(self) -> list[Style]:
        if not len((records := self._formatting).types):
            return [Style()]
        codes = BUILT_IN | {
            unpack_from("<H", body)[0]: _string(body, 2)[0]
            for body in records.bodies(_RecordType.FORMAT)
        }
        fills = [
            body[4:12].hex() if body[0] and body[8:11] != _WHITE else ""
            for body in records.bodies(_RecordType.FILL)
        ]
        borders = [any(body[1:41:10]) for body in records.bodies(_RecordType.BORDER)]
        of_cells = records.only(slice((records.types == _RecordType.CELL_XFS).argmax(), None))
        styles = []
        for body in of_cells.bodies(_RecordType.XF):
            code, number, fill, border, indent, flags = unpack_from("<2x4HxBB", body)
            look = self._fonts[number], fills[fill], borders[border], flags & 7, indent
            styles.append(Style.of(codes.get(code, ""), *look))
        return styles or [Style()]

    @cached_property
    def _strings(self) -> Array:
        bodies = self._related(self.part, "sharedStrings").bodies(_RecordType.SHARED_STRING)
        return np.array([self._rich(body, 0) for body in bodies], object)

    def _rich(self, body: bytes, at: int) -> str:
        text, end = _string(body, at + 1)
        if not body[at] & 1:
            return text
        size = 4 * unpack_from("<I", body, end)[0]
        return self._fonts.rich(text, iter_unpack("<HH", body[end + 4 : end + 4 + size]))

    def _sheet(self, part: str) -> Sheet:
        records, tables = _records(self.package.read(part)), self._related(part, "table")
        if _RecordType.SHEET_END not in records.types:
            raise ValueError("a sheet has no end")
        rows = records.of(_ROW)
        hidden = rows.field(0, "u4")[rows.field(11, "u1") & 0x10 > 0]
        return Sheet(
            displayed(Entries.joined(self._cells(records)), self._styles, self.from_1904),
            self._styles,
            merges=list(map(_area, records.bodies(_RecordType.MERGE))),
            hidden_rows=unfiltered(hidden, [*_filters(records), *_filters(tables)]),
            hidden_cols=_hidden_cols(records),
            defined=[Defined(_area(body), body[24]) for body in tables.bodies(_RecordType.TABLE)],
        )

    def _cells(self, records: _Records) -> Iterator[Entries]:
        listed, places = _placed(records)
        for types, kind, contents in (
            ([_BLANK], CellType.EMPTY, lambda own: ""),
            ([_RK], CellType.NUMBER, lambda own: _rk_numbers(own.field(8, "i4"))),
            (_REAL, CellType.NUMBER, lambda own: own.field(8, "f8")),
            (_BOOLEAN, CellType.BOOLEAN, lambda own: own.field(8, "u1")),
            (_ERROR, CellType.ERROR, lambda own: own.field(8, "u1")),
            ([_SHARED], CellType.TEXT, lambda own: self._strings[own.field(8, "u4")]),
            (_STRING, CellType.TEXT, lambda own: [_string(body, 8)[0] for body in own.bodies()]),
            ([_RICH], CellType.TEXT, lambda own: [self._rich(body, 8) for body in own.bodies()]),
        ):
            chosen = listed.where(*types)
            yield cells([each[chosen] for each in places], kind, contents(listed.only(chosen)))


def _placed(records: _Records) -> tuple[_Records, list[Array]]:
    """The records of cells, all in their long form, and their rows, columns and styles."""
    listed = records.only((records.types <= _SHORT + _SHARED) | (records.types == _RICH))
    is_row, is_short = listed.types == _ROW, (listed.types > _SHORT) & (listed.types != _RICH)
    # A row's record counts as a cell before the first, so that short ones can follow it.
    given = np.where(is_row, 1, (listed.field(0, "u4") % LAST_COL + 2) * ~is_short)
    rows = listed.only(is_row).field(0, "u4")[is_row.cumsum()[~is_row] - 1] & 0xFFFFFFF
    types, starts = listed.types - _SHORT * is_short, listed.starts - 4 * is_short
    listed = listed._replace(types=types, starts=starts).only(~is_row)
    return listed, [rows, filled_in(given)[~is_row] - 2, listed.field(4, "u4") & 0xFFFFFF]


def _records(data: bytes) -> _Records:
    """A record's type and its size each take seven bits from a byte, until one is under 128."""
    heads, longer, at, end = [], {}, 0, len(data)
    while at < end:
        heads.append(at)
        size = data[at + 1]
        if data[at] < 128 > size:
            at += size + 2
        else:
            kind, at = _varying(data, at)
            size, at = _varying(data, at)
            longer[len(heads) - 1] = kind, at
            at += size
    if at > end:
        raise ValueError("a record is cut off")
    bounds = np.array([*heads, end])
    types, starts = np.frombuffer(data, np.uint8)[bounds[:-1]].astype(np.int32), bounds[:-1] + 2
    if longer:
        types[list(longer)], starts[list(longer)] = zip(*longer.values(), strict=True)
    # The records inside an extension block have numbers of their own, which may be a cell's.
    depths = ((types == _RecordType.EXTENSION) * 1 - (types == _RecordType.EXTENSION_END)).cumsum()
    return _Records(data, types, starts, bounds[1:]).only(depths <= 0)


def _varying(data: bytes, at: int) -> tuple[int, int]:
    number = 0
    for place, byte in enumerate(data[at : at + 4]):
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return number, at + place + 1
    raise ValueError("a record has no end")


def _string(body: bytes, at: int) -> tuple[str, int]:
    """The text, and where it ends. A length of -1 is for no text at all."""
    end = at + 4 + 2 * max(unpack_from("<i", body, at)[0], 0)
    return body[at + 4 : end].decode("utf-16-le", "replace"), end


def _font(body: bytes) -> Font:
    height, flags, weight, script = unpack_from("<4H", body)
    return binary_font(_string(body, 21)[0], height, weight, script, flags & 8)


def _area(body: bytes) -> Area:
    top, bottom, left, right = unpack_from("<4I", body)
    return Area(top, left, bottom + 1, right + 1)


def _filters(records: _Records) -> list[Area]:
    types = records.types
    is_set = (types[:-1] == _RecordType.FILTER) & (types[1:] == _RecordType.FILTER_COLUMN)
    return list(map(_area, records.only(is_set.nonzero()[0]).bodies()))


def _hidden_cols(records: _Records) -> set[int]:
    columns = (unpack_from("<II8xH", body) for body in records.bodies(_RecordType.COLUMNS))
    return {
        col
        for first, last, flags in columns
        if flags & 1
        for col in range(first, min(last + 1, LAST_COL))
    }
