"""XLSB workbooks: the parts of XLSX, as binary records ([MS-XLSB])."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property, partial
from itertools import pairwise
from struct import iter_unpack, pack, unpack, unpack_from
from typing import Any

from gridwright.found import Item
from gridwright.options import Options
from gridwright.readers.office.package import Package
from gridwright.readers.office.runs import shown
from gridwright.readers.sheets.area import LAST_COL, Area
from gridwright.readers.sheets.formats.codes import BUILT_IN
from gridwright.readers.sheets.sheet import (
    ERRORS,
    Defined,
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


class _Record(IntEnum):
    SHARED_STRING = 19
    FONT = 43
    FORMAT = 44
    FILL = 45
    BORDER = 46
    XF = 47
    COLUMNS = 60
    RICH_CELL = 62
    WORKBOOK_SETTINGS = 153
    SHEET = 156
    FILTER = 161
    FILTER_COLUMN = 163
    MERGE = 176
    TABLE = 343
    CELL_XFS = 617


# Cell records. Those of formulas, from 8 on, begin as those of values do.
_ROW, _BLANK, _RK, _SHARED = 0, 1, 2, 7
_ERROR, _BOOLEAN, _REAL, _STRING = (3, 11), (4, 10), (5, 9), (6, 8)
_SHORT = range(12, 19)  # records 1 to 7 without their column, which is the next one
_WHITE = b"\xff\xff\xff"


def read(package: Package, part: str, options: Options) -> Iterator[Item]:
    return read_tabs(_Workbook(package, part).tabs(), options)


class _Workbook:
    def __init__(self, package: Package, part: str) -> None:
        self.package, self.part = package, part
        self.records = list(_records(package.read(part)))
        settings = _bodies(self.records, _Record.WORKBOOK_SETTINGS)
        self.from_1904 = any(body[0] & 1 for body in settings)

    def tabs(self) -> list[Tab]:
        relations, tabs = self.package.relations(self.part), []
        for body in _bodies(self.records, _Record.SHEET):
            identifier, end = _string(body, 8)
            relation = relations.get(identifier)
            is_cells = relation and relation.kind == "worksheet"
            load = partial(self._sheet, relation.target) if relation and is_cells else Sheet.blank
            tabs.append(Tab(_string(body, end)[0], body[0] != 0, load))
        return tabs

    def _related(self, part: str, kind: str) -> list[tuple[int, bytes]]:
        parts = self.package.related(part, kind)
        return [record for each in parts for record in _records(self.package.read(each))]

    @cached_property
    def _formatting(self) -> list[tuple[int, bytes]]:
        return self._related(self.part, "styles")

    @cached_property
    def _fonts(self) -> list[tuple[int, int, int, int]]:
        """Height, flags, weight and script."""
        return [unpack_from("<4H", body) for body in _bodies(self._formatting, _Record.FONT)]

    @cached_property
    def _styles(self) -> list[Style]:
        records = self._formatting
        codes = BUILT_IN | {
            unpack_from("<H", body)[0]: _string(body, 2)[0]
            for body in _bodies(records, _Record.FORMAT)
        }
        fills = [
            body[4:12].hex() if body[0] and body[8:11] != _WHITE else ""
            for body in _bodies(records, _Record.FILL)
        ]
        borders = [any(body[1:41:10]) for body in _bodies(records, _Record.BORDER)]
        start = next((at for at, (kind, _) in enumerate(records) if kind == _Record.CELL_XFS), 0)
        styles = []
        for body in _bodies(records[start:], _Record.XF):
            code, font, fill, border, indent, flags = unpack_from("<2x4HxBB", body)
            height, _, weight, _ = self._fonts[font]
            look = weight >= 700, height / 20, fills[fill], borders[border]
            styles.append(Style(codes.get(code, "General"), *look, *aligned(flags & 7, indent)))
        return styles or [Style()]

    @cached_property
    def _strings(self) -> list[str]:
        records = self._related(self.part, "sharedStrings")
        return [self._rich(body, 0) for body in _bodies(records, _Record.SHARED_STRING)]

    def _rich(self, body: bytes, at: int) -> str:
        text, end = _string(body, at + 1)
        if not body[at] & 1:
            return text
        runs = iter_unpack("<HH", body[end + 4 : end + 4 + 4 * unpack_from("<I", body, end)[0]])
        return "".join(
            shown(text[start:stop], is_raised=self._fonts[font][3] == 1)
            for (start, font), (stop, _) in pairwise([(0, 0), *runs, (len(text), 0)])
        )

    def _sheet(self, part: str) -> Sheet:
        cells, hidden, others = [], [], []
        row = col = 0
        for kind, body in _records(self.package.read(part)):
            if kind in _SHORT:
                kind, body = kind - 11, pack("<I", col + 1) + body
            if kind == _ROW:
                row, col = unpack_from("<I", body)[0], -1
                hidden += [row] if body[11] & 0x10 else []
            elif kind < 12 or kind == _Record.RICH_CELL:
                col, style = unpack_from("<II", body)
                cells.append((row, col, style & 0xFFFFFF, *self._content(kind, body)))
            else:
                others.append((kind, body))
        tables = self._related(part, "table")
        return Sheet(
            displayed(Entries.of(cells), self._styles, self.from_1904),
            self._styles,
            merges=list(map(_area, _bodies(others, _Record.MERGE))),
            hidden_rows=unfiltered(hidden, _filters([*others, *tables])),
            hidden_cols=_hidden_cols(others),
            defined=[Defined(_area(body), body[24]) for body in _bodies(tables, _Record.TABLE)],
        )

    def _content(self, kind: int, body: bytes) -> tuple[Kind, str, Any]:
        if kind == _RK:
            return Kind.NUMBER, "", _rk(unpack_from("<i", body, 8)[0])
        if kind in _REAL:
            return Kind.NUMBER, "", unpack_from("<d", body, 8)[0]
        if kind == _SHARED:
            return Kind.TEXT, self._strings[unpack_from("<I", body, 8)[0]], 0
        if kind == _BLANK:
            return Kind.EMPTY, "", 0
        if kind in _BOOLEAN:
            return Kind.BOOLEAN, "", body[8]
        if kind in _ERROR:
            return Kind.ERROR, ERRORS.get(body[8], "#N/A"), 0
        return Kind.TEXT, _string(body, 8)[0] if kind in _STRING else self._rich(body, 8), 0


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """A record's type and its size each take seven bits from a byte, until one is under 128."""
    at = 0
    while at < len(data):
        kind, size = data[at], data[at + 1]
        at += 2
        if (kind | size) & 0x80:
            kind, at = _varying(data, at - 2)
            size, at = _varying(data, at)
        yield kind, data[at : at + size]
        at += size


def _varying(data: bytes, at: int) -> tuple[int, int]:
    number = 0
    for place, byte in enumerate(data[at : at + 4]):
        number |= (byte & 0x7F) << 7 * place
        if byte < 0x80:
            return number, at + place + 1
    raise ValueError("a record has no end")


def _bodies(records: list[tuple[int, bytes]], wanted: _Record) -> list[bytes]:
    return [body for kind, body in records if kind == wanted]


def _string(body: bytes, at: int) -> tuple[str, int]:
    """The text, and where it ends. A length of -1 is for no text at all."""
    end = at + 4 + 2 * max(unpack_from("<i", body, at)[0], 0)
    return body[at + 4 : end].decode("utf-16-le", "replace"), end


def _rk(bits: int) -> float:
    """A whole number or the upper bits of a double, either of which may be in hundredths."""
    number = bits >> 2 if bits & 2 else unpack("<d", pack("<4xi", bits & ~3))[0]
    return number / 100 if bits & 1 else number


def _area(body: bytes) -> Area:
    top, bottom, left, right = unpack_from("<4I", body)
    return Area(top, left, bottom + 1, right + 1)


def _filters(records: list[tuple[int, bytes]]) -> list[Area]:
    return [
        _area(body)
        for (kind, body), (following, _) in pairwise(records)
        if kind == _Record.FILTER and following == _Record.FILTER_COLUMN
    ]


def _hidden_cols(records: list[tuple[int, bytes]]) -> set[int]:
    columns = (unpack_from("<II8xH", body) for body in _bodies(records, _Record.COLUMNS))
    return {
        col
        for first, last, flags in columns
        if flags & 1
        for col in range(first, min(last + 1, LAST_COL))
    }
