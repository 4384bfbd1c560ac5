"""A workbook with one sheet for each table: real merges, real numbers and dates.

What a sheet would change stays text. What is known about a table goes in comments, where it is not
taken for data.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Context, Decimal
from functools import cache, lru_cache
from itertools import chain
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from gridwright.base_table import BaseTable, flat_of, view_of
from gridwright.core.findings import Finding, Position, doubts
from gridwright.core.grid import NO_CELL, Grid
from gridwright.errors import WriteError
from gridwright.interpret.records.flat import FlatColumn
from gridwright.interpret.types.column import with_misfits
from gridwright.options import Settings
from gridwright.writers.description import UnitNotes
from gridwright.writers.names import LONGEST_SHEET_NAME, UniqueNames, sheet_name, shortened
from gridwright.writers.tidy_table import TidyTable, covered
from gridwright.writers.values import digits_as_zeros, escape_each, plain, plain_column

# Excel's limits.
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384
_LONGEST_TEXT = 32_767  # UTF-16 units, so an emoji counts twice
_MOST_NUMBER_FORMATS = 200
_EXCEL, _TOO_LONG, _LARGEST_EXPONENT = Context(prec=15, traps=[]), 10**15, 307
_FIRST_DAY = datetime(1900, 3, 1)  # before it, spreadsheets disagree or have no dates
_LAST_SECOND = datetime.max.replace(microsecond=0)  # a fraction more is shown as ###

_WIDEST = 60  # characters of a column
_FROZEN_ROWS = 5  # a taller header would fill the window
_MOST_LISTED = 10  # doubts in the first comment; each is also on its own cell
_MOST_PLACES = 8
_TIME_FORMATS = {"date": "yyyy-mm-dd", "datetime": "yyyy-mm-dd hh:mm:ss", "time": "hh:mm:ss"}
_NUMBER = re.compile(r"(\D*)(\d(?:.*\d)?)(\D*)", re.DOTALL)
_GROUPED = re.compile(r"\d\D\d{3}(?:\D|$)")
# A workbook spells a control character as _x001B_. XlsxWriter keeps text of that look from being
# taken for one, except where it runs into the next.
_MISREAD = re.compile(r"_x[0-9A-Fa-f]{4}(?:[\0-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_)")


def write(tables: Iterable[BaseTable], out: BinaryIO, settings: Settings) -> None:
    book = Workbook(out, {"in_memory": True, "use_zip64": True})
    formats, unique = _CellFormats(book), UniqueNames(LONGEST_SHEET_NAME)
    for table in tables:
        title = table.caption or view_of(table).found.heading
        sheet = book.add_worksheet(unique(sheet_name(title, f"Table {table.number}")))
        _SheetWriter(table, sheet, formats, typed=bool(settings.typed)).write()
    book.close()


class _CellFormats:
    """Each of a workbook's cell formats, made once."""

    def __init__(self, book: Workbook) -> None:
        self.of = cache(lambda **properties: book.add_format(properties))
        self.for_number, self._codes = cache(self._for_number), set(_TIME_FORMATS.values())

    def _for_number(self, code: str) -> Any:
        """General, once the workbook has as many as Excel holds."""
        if code and len(self._codes) < _MOST_NUMBER_FORMATS:
            self._codes.add(code)
        return self.of(num_format=code) if code in self._codes else None


class _SheetWriter:
    def __init__(self, table: BaseTable, sheet: Any, formats: _CellFormats, *, typed: bool) -> None:
        self.table, self.sheet, self.formats = table, sheet, formats
        self.tidy = TidyTable(table, marks=False)
        self.grid, self.top = self.tidy.grid(), self.tidy.header_rows
        self.flat = flat_of(table, typed=True) if typed else self.tidy.flat

    def write(self) -> None:
        _refuse_unwritable(self.grid, self.table.number)
        under_merges = self._merge()
        for col in range(self.grid.width):
            self.sheet.set_column(col, col, self._width(col))
            self._write_column(col, chain(self._header(col), self._body(col)), under_merges)
        if 0 < self.top <= _FROZEN_ROWS:
            self.sheet.freeze_panes(self.top, 0)
        if doubts(self.table.findings):
            self.sheet.set_tab_color("red")
        for at, lines in self._comments().items():
            self._write_comment(at, list(dict.fromkeys(lines)))

    def _merge(self) -> set[Position]:
        """Merge the cells, and return the positions that they cover."""
        hidden = set()
        for index, (rowspan, colspan) in self.grid.spans.items():
            row, col = self.grid.position(index)
            self.sheet.merge_range(row, col, row + rowspan - 1, col + colspan - 1, "")
            hidden.update(covered((row, col), (rowspan, colspan)))
        return hidden

    def _width(self, col: int) -> int:
        """A number or a date that has too little room is shown as ###."""
        spans, texts, cells = self.grid.spans, self.grid.texts, self.grid.column(col)
        lengths = [len(texts[cell]) for cell in cells if cell not in spans or spans[cell][1] == 1]
        code = _TIME_FORMATS.get(self.flat.columns[col].column.type, "")
        return min(max(5, len(code), *lengths) + 4, _WIDEST)

    def _header(self, col: int) -> list[tuple[str, Any]]:
        format = self.formats.of(bold=True, align="center", valign="vcenter", text_wrap=True)
        return [(self.grid.texts[cell], format) for cell in self.grid.column(col)[: self.top]]

    def _body(self, col: int) -> Iterable[tuple[Any, Any]]:
        """A misfit keeps its text, and so do words that run across typed columns."""
        column, texts = self.flat.columns[col], self.tidy.flat.columns[col].values
        if column.column.type == "text":
            return zip(texts, self._label_formats(col), strict=True)
        values = list(column.values)
        for row in (*column.misfits, *self.tidy.worded_rows):
            if values[row] is None:
                values[row] = texts[row]
        return zip(values, map(self.formats.for_number, _format_codes(column, texts)), strict=True)

    def _label_formats(self, col: int) -> Iterator[Any]:
        """A label of several rows stands at their top, and a statement's labels are indented."""
        cells = self.grid.column(col)[self.top :]
        for cell, indent in zip(cells, self.tidy.indents, strict=True):
            if indent and col == 0:
                yield self.formats.of(align="left", indent=indent)
            else:
                yield self.formats.of(valign="top") if self.grid.span(cell)[0] > 1 else None

    def _write_column(
        self, col: int, cells: Iterable[tuple[Any, Any]], skip: set[Position]
    ) -> None:
        """Never by `write`, which takes text for a formula or a link."""
        for row, (value, format) in enumerate(cells):
            if value is None or (skip and (row, col) in skip):
                continue
            if isinstance(value, str):
                if value:
                    self.sheet.write_string(row, col, value, format)
            elif (kind := type(value)) is bool:
                self.sheet.write_boolean(row, col, value)
            elif (kind is int or kind is Decimal) and _keeps_number(value):
                self.sheet.write_number(row, col, value, format)
            elif isinstance(value, date | time) and _keeps_moment(value):
                self.sheet.write_datetime(row, col, value, format)
            else:
                self.sheet.write_string(row, col, plain(value))

    def _comments(self) -> dict[Position, list[str]]:
        table, tidy, open_doubts = self.table, self.tidy, doubts(self.table.findings)
        about = [
            tidy.caption,
            *UnitNotes(self.flat, tidy.flat).lines(range(tidy.height), self.top + 1),
            *view_of(table).found.notes,
            *map(_warning, open_doubts[:_MOST_LISTED]),
            *(f"Checked: {confirmed}" for confirmed in table.verified),
        ]
        lines = [line for line in about if line not in ("", self.sheet.name)]
        comments = {(0, 0): lines} if lines else {}
        for (row, col), doubt in _placed(open_doubts, tidy):
            comments.setdefault((self.top + row, col), []).append(_warning(doubt))
        return comments

    def _write_comment(self, at: Position, lines: list[str]) -> None:
        rows = min(2 + sum(1 + len(line) // 60 for line in lines), 20)
        text = shortened("\n".join(lines), _LONGEST_TEXT)
        self.sheet.write_comment(*at, text, {"width": 384, "height": 20 * rows, "font_size": 9})


def _refuse_unwritable(grid: Grid, number: int) -> None:
    """XlsxWriter would cut off or change it."""
    long = (text for text in grid.texts if len(text) > _LONGEST_TEXT // 2)
    if grid.height > _MOST_ROWS or grid.width > _MOST_COLUMNS:
        what = f"{grid.height:,} rows and {grid.width:,} columns"
    elif any(len(text.encode("utf-16-le")) > 2 * _LONGEST_TEXT for text in long):
        what = f"a cell of more than {_LONGEST_TEXT:,} characters"
    elif misread := _MISREAD.search("\n".join(grid.texts)):
        what = f"the text {misread[0]!r}"
    else:
        return
    raise WriteError(f"table {number} has {what}, which no sheet holds; write it as CSV or JSON")


def _keeps_number(number: int | Decimal) -> bool:
    """Excel keeps 15 digits. With a 16th, an amount would lose its cents."""
    if isinstance(number, int):
        return abs(number) < _TOO_LONG
    return _EXCEL.plus(number) == number and abs(number.adjusted()) <= _LARGEST_EXPONENT


def _keeps_moment(value: date | time) -> bool:
    if isinstance(value, time):
        return not value.tzinfo
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    return not moment.tzinfo and _FIRST_DAY <= moment <= _LAST_SECOND


def _format_codes(column: FlatColumn, shown: Sequence[str]) -> Iterable[str]:
    """For each value, the format that shows it as the source did."""
    kind = column.column.type
    if kind not in ("integer", "decimal"):
        return [_TIME_FORMATS.get(kind, "")] * len(shown)
    units = with_misfits([column.column.unit or ""] * len(shown), column.row_units)
    digits = escape_each(plain_column(column), digits_as_zeros)
    return map(_number_format, escape_each(shown, digits_as_zeros), digits, units)


@lru_cache(maxsize=1024)
def _number_format(shown: str, digits: str, unit: str) -> str:
    """Grouped or not, with its places and its sign or unit; nothing for General.

    `shown` is the shape of the cell's text, such as 0,000.00, and `digits` that of its value.
    """
    parts = _NUMBER.fullmatch(shown)
    if not parts or "e" in (parts[2] + digits).lower():
        return ""
    before, number, after = parts.groups()
    places = len(digits.partition(".")[2])
    last_group = re.split(r"\D", number)
    if last_group[1:] and 0 < len(last_group[-1]) < min(places, 3):
        places = len(last_group[-1])  # a workbook's value has more places than it shows
    if places > _MOST_PLACES:
        return ""
    whole = number[: -places - 1] if places else number
    code = ("#,##0" if _GROUPED.search(whole) else "0") + ("." + "0" * places if places else "")
    code = _literal(before, unit) + code + _literal(after, unit)
    return f"{code};({code})" if "(" in before else code


def _literal(affix: str, unit: str) -> str:
    affix = re.sub(r'[-+−–()"\\]', "", affix)
    return f'"{affix}"' if affix.strip() in unit.split() and affix.isprintable() else ""


def _warning(doubt: Finding) -> str:
    return f"Needs review: {doubt.message}"


def _placed(findings: list[Finding], tidy: TidyTable) -> Iterator[tuple[Position, Finding]]:
    """Each finding with the value of the body that it names first, if that is written."""
    named = [(_first_cell(finding, tidy.source), finding) for finding in findings]
    wanted = {cell for cell, _ in named} - {NO_CELL}
    places: dict[int, Position] = {}
    for col, cells in enumerate(tidy.cells if wanted else ()):
        for row, cell in enumerate(cells):
            if cell in wanted:
                places.setdefault(cell, (row, col))
    return ((places[cell], finding) for cell, finding in named if cell in places)


def _first_cell(finding: Finding, grid: Grid) -> int:
    row, col = finding.cells[0] if finding.cells else (-1, -1)
    is_inside = 0 <= row < grid.height and 0 <= col < grid.width
    return grid.owners[row * grid.width + col] if is_inside else NO_CELL
