"""From a workbook's sheets to tables and findings."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from gridwright.core.findings import Finding, counted
from gridwright.core.grid import Grid
from gridwright.core.items import FoundTable, Item, Paragraph
from gridwright.errors import OptionError, suggestion
from gridwright.options import Options
from gridwright.readers.hidden import content_left_out, tables_passed_over
from gridwright.readers.workbooks.apply_format import hidden_numbers, reveal
from gridwright.readers.workbooks.area import Area, cell_name
from gridwright.readers.workbooks.canvas import Canvas
from gridwright.readers.workbooks.finder import find_tables
from gridwright.readers.workbooks.finder.surroundings import (
    TextAround,
    loose_text,
    paragraphs,
    surroundings,
)
from gridwright.readers.workbooks.sheet import Array, CellType, Defined, Sheet, Tab
from gridwright.readers.workbooks.to_grid import area_to_grid
from gridwright.text.rows import TextRow


def read_tabs(tabs: Sequence[Tab], options: Options) -> Iterator[Item]:
    name, area = requested(options)
    wanted = _named(tabs, name)
    skipped = []
    for number, tab in enumerate(tabs, 1):
        if tab not in wanted or not options.wants_page(number):
            continue
        if tab.hidden and options.visibility == "visible" and name is None:
            skipped.append(tab.name)
        else:
            sheet = tab.load()
            if len(hidden := hidden_numbers(sheet.entries)) and options.visibility == "all":
                reveal(sheet.entries, hidden)
            elif len(hidden):
                what = f"{counted(len(hidden), 'number')} of sheet {tab.name!r}"
                yield content_left_out(f"{what} left out, hidden by a number format")
            for item in SheetTables(sheet, options, tab.name, number).items(area):
                yield item._replace(sheet=tab.name) if isinstance(item, Paragraph) else item
    if skipped:
        names = ", ".join(map(repr, skipped))
        yield tables_passed_over(f"{counted(len(skipped), 'hidden sheet')} ({names})")


def requested(options: Options) -> tuple[str | None, Area | None]:
    """The sheet and the range that the user names, in two options or as Sheet1!B3:F20."""
    if options.cell_range is None:
        return options.sheet, None
    sheet, _, cells = str(options.cell_range).rpartition("!")
    if (area := Area.parse(cells)) is None:
        raise OptionError(f"cell_range is written like B3:F20, not {options.cell_range!r}")
    if sheet.startswith("'"):
        sheet = sheet[1:-1].replace("''", "'")
    return sheet or options.sheet, area


def _named(tabs: Sequence[Tab], name: str | None) -> Sequence[Tab]:
    if name is None:
        return tabs
    wanted = str(name).strip().casefold()
    if found := [tab for tab in tabs if tab.name.strip().casefold() == wanted]:
        return found
    names = [tab.name for tab in tabs]
    hint = suggestion(str(name), names) or f"; the sheets are {', '.join(map(repr, names))}"
    raise OptionError(f"there is no sheet named {name!r}{hint}")


class SheetTables:
    def __init__(self, sheet: Sheet, options: Options, name: str, page: int) -> None:
        self.sheet, self.options, self.name, self.page = sheet, options, name, page
        self.canvas = Canvas(sheet, options.limits, with_hidden=options.visibility == "all")

    def items(self, chosen: Area | None = None) -> Iterator[Item]:
        canvas, with_text = self.canvas, self.options.with_text
        if chosen:
            if area := canvas.locate(chosen).trimmed(canvas.filled):
                yield self._table(Defined(area, 0), TextAround([], []))
            return
        tables = find_tables(canvas)
        arounds = surroundings(canvas, [table.area for table in tables])
        for table, around in zip(tables, arounds, strict=True):
            yield from around.paragraphs(self.page) if with_text else ()
            yield from self._loose_text(around.above)
            yield self._table(table, around)
            yield from self._loose_text(around.below)
        yield from () if tables else self._loose_text(None)
        yield from paragraphs(canvas, self.page) if with_text and not tables else ()
        yield from self._left_out()

    def _loose_text(self, lines: list[TextRow] | None) -> Iterator[Item]:
        return loose_text(self.canvas, lines, self.page) if self.options.with_fields else iter(())

    def _table(self, table: Defined, around: TextAround) -> FoundTable:
        grid, findings = area_to_grid(self.canvas, *table, self.options.limits)
        area = self.canvas.on_sheet(table.area)
        rows, cols = self._hidden
        hidden = _described(_within(rows, *area[::2]), _within(cols, *area[1::2]))
        if hidden:
            findings.append(Finding("hidden_content", "note", f"{hidden} left out"))
        return around.table(grid, self._prefix + area.name)._replace(
            heading=self.name,
            pages=(self.page,),
            findings=tuple(findings),
            with_hidden=self._with_hidden(area, table.header_rows) if hidden else None,
        )

    @property
    def _prefix(self) -> str:
        if not self.name or self.name.isidentifier():
            return self.name and f"{self.name}!"
        return "'{}'!".format(self.name.replace("'", "''"))

    @cached_property
    def _hidden(self) -> tuple[Array, Array]:
        """The rows and the columns that hold text and are left out."""
        sheet = self.sheet
        if self.options.visibility == "all":
            return np.zeros(0), np.zeros(0)
        return (
            _used(sheet.entries.rows, sheet.hidden_rows, sheet.entries.texts),
            _used(sheet.entries.cols, sheet.hidden_cols, sheet.entries.texts),
        )

    @cached_property
    def _full_canvas(self) -> Canvas:
        return Canvas(self.sheet, self.options.limits, with_hidden=True)

    def _with_hidden(self, area: Area, header_rows: int) -> Grid:
        full = self._full_canvas
        return area_to_grid(full, full.locate(area), header_rows, self.options.limits)[0]

    def _left_out(self) -> Iterator[Finding]:
        canvas, where = self.canvas, f" of sheet {self.name!r}" if self.name else ""
        if hidden := _described(*map(len, self._hidden)):
            yield Finding("hidden_content", "note", f"{hidden}{where} left out")
        if canvas.concealed:
            message = f"{counted(canvas.concealed, 'cell')} under merged cells{where} left out"
            yield Finding("hidden_content", "note", message)
        if len(loose := np.argwhere(canvas.filled & (canvas.kinds == CellType.NUMBER.value))):
            first = cell_name(canvas.rows[loose[0, 0]], canvas.cols[loose[0, 1]])
            message = f"{counted(len(loose), 'number')} outside the tables{where}, first at {first}"
            yield Finding("outside_tables", "note", message)


def _used(lines: Array, hidden: Collection[int], texts: Array) -> Array:
    if not hidden:
        return lines[:0]
    chosen = np.isin(lines, list(hidden))
    return np.unique(lines[chosen][texts[chosen].astype(bool)])


def _within(lines: Array, start: int, stop: int) -> int:
    return int(lines.searchsorted(stop) - lines.searchsorted(start))


def _described(rows: int, cols: int) -> str:
    counts = (rows, "hidden row"), (cols, "hidden column")
    return " and ".join(counted(number, noun) for number, noun in counts if number)
