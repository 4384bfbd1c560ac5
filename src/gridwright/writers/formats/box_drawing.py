"""Tables drawn with box characters, merges and all, to fit a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from shutil import get_terminal_size
from typing import TextIO

from rich.cells import cell_len, chop_cells

from gridwright.base_table import BaseTable, view_of
from gridwright.core.findings import counted
from gridwright.core.grid import SUPERSCRIPTS, Grid
from gridwright.core.packed import taken
from gridwright.options import Settings
from gridwright.writers.printable import printable
from gridwright.writers.tidy_table import TidyTable, separate_figures, text_runs
from gridwright.writers.values import escape_each

_SCREEN_ROWS = 500  # a terminal forgets the top of anything much longer
_FILE_WIDTH = 160
_NARROWEST = 16  # a column is not squeezed below this to fit
_BETWEEN = 3  # " │ "
_JUNCTIONS = " ───│┘└┴│┐┌┬│┤├┼"  # by the arms: left 1, right 2, up 4, down 8
_RAISED = SUPERSCRIPTS | str.maketrans("abcdefghijklmoprstuvwxyz", "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐᵒᵖʳˢᵗᵘᵛʷˣʸᶻ")


def write(tables: Iterable[BaseTable], out: TextIO, settings: Settings) -> None:
    on_screen = out.isatty()
    width = get_terminal_size().columns if on_screen else _FILE_WIDTH
    for index, table in enumerate(tables):
        out.write("\n" if index else "")
        lines = draw(table, width, _SCREEN_ROWS if on_screen else None)
        out.writelines(f"{line}\n" for line in lines)


def draw(table: BaseTable, width: int, most_rows: int | None = None) -> Iterator[str]:
    """A table that is too wide goes on below itself, under its first column again."""
    tidy = TidyTable(table)
    rows = range(tidy.height)[:most_rows]
    yield printable(_title(table, tidy.caption))
    if tidy.width and (rows or tidy.header_rows):
        whole = _Drawing(tidy, rows, range(tidy.width))
        for band in _bands(whole.widths, width):
            box = whole if len(band) == tidy.width else _Drawing(tidy, rows, band)
            yield from box.lines(width)
    if len(rows) < tidy.height:
        yield f"… and {counted(tidy.height - len(rows), 'more row')}; -o or --to gives them all"
    yield from map(printable, view_of(table).found.notes)


def _title(table: BaseTable, caption: str) -> str:
    found = view_of(table).found
    page = f", page {found.pages[0]}" if found.pages else ""
    name = caption or found.heading
    return f"Table {table.number}{page}" + (f": {name}" if name else "")


def _texts(grid: Grid) -> list[str]:
    texts = list(escape_each(grid.texts, separate_figures))
    for index in grid.source.raised:
        parts = (text.translate(_RAISED) if up else text for text, up in text_runs(grid, index))
        texts[index] = "".join(parts)
    return list(escape_each([" ".join(text.split()) for text in texts], printable))


def _width(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)  # which is slow


def _total(widths: Sequence[int]) -> int:
    return sum(widths) + _BETWEEN * len(widths) + 1


def _bands(widths: list[int], room: int) -> Iterator[list[int]]:
    band: list[int] = []
    for col in range(len(widths)):
        if len(band) > 1 and _total([min(widths[c], _NARROWEST) for c in [*band, col]]) > room:
            yield band
            band = [0]
        band.append(col)
    if band:
        yield band


def _inner(widths: Sequence[int]) -> int:
    return sum(widths) + _BETWEEN * (len(widths) - 1)


def _wrapped(text: str, width: int) -> list[str]:
    if _width(text) <= width:
        return [text]
    lines: list[str] = []
    for word in re.findall(r"^ *[^ ]+|[^ ]+", text):
        if lines and _width(lines[-1]) + 1 + _width(word) <= width:
            lines[-1] += " " + word
        else:
            lines += chop_cells(word, width)
    return lines


class _Drawing:
    def __init__(self, tidy: TidyTable, rows: range, columns: Sequence[int]) -> None:
        self.grid = grid = tidy.grid(rows, columns)
        self.top = tidy.header_rows
        self.numeric = [tidy.numeric[col] for col in columns]
        self.texts = _texts(grid)
        for index, indent in zip(grid.column(0)[self.top :], tidy.indents, strict=False):
            if indent and self.texts[index]:
                self.texts[index] = "  " * indent + self.texts[index].lstrip()
        sizes = list(map(_width, self.texts))
        for index, (_, colspan) in grid.spans.items():
            sizes[index] *= colspan == 1  # a cell of several columns sets no width
        # One wide character has to fit.
        self.widths = [max([2, *taken(sizes, grid.column(col))]) for col in range(grid.width)]

    def lines(self, room: int) -> Iterator[str]:
        self._fit(room)
        merged = self._merged_rows()
        for row in range(self.grid.height):
            cells = list(dict.fromkeys(self.grid.row(row)))
            if row <= self.top or row - 1 in merged or row in merged:
                yield self._rule(row)
                # Rows with no rule between them are laid out alike.
                widths, shares = zip(*(self._place(index, row) for index in cells), strict=True)
            first = self.grid.row_starts[row]  # a cell from above has had its text
            texts = [self.texts[index] if index >= first else "" for index in cells]
            for line in zip_longest(*map(_wrapped, texts, widths), fillvalue=""):
                yield f"│ {' │ '.join(map(_padded, line, widths, shares))} │"
        yield self._rule(self.grid.height)

    def _fit(self, room: int) -> None:
        """Narrow the widest columns until all fit; give any room that is left to merged cells."""
        self.widths = widths = [min(width, max(room, 2)) for width in self.widths]
        while _total(widths) > room and max(widths) > 2:
            widths[widths.index(max(widths))] -= 1
        for index, (_, colspan) in self.grid.spans.items():
            start = self.grid.position(index)[1]
            lacking = _width(self.texts[index]) - _inner(widths[start : start + colspan])
            for step in range(min(lacking, room - _total(widths))):
                widths[start + step % colspan] += 1

    def _merged_rows(self) -> set[int]:
        starts = ((self.grid.position(i)[0], span[0]) for i, span in self.grid.spans.items())
        return {row for start, rowspan in starts for row in range(start, start + rowspan)}

    def _owners(self, row: int) -> list[int | None]:
        """A row's cells, with nothing to either side, and nothing above or below the table."""
        inside = 0 <= row < self.grid.height
        return [None, *(self.grid.row(row) if inside else [None] * self.grid.width), None]

    def _rule(self, row: int) -> str:
        above, below, line = self._owners(row - 1), self._owners(row), ""
        for col, width in enumerate([*self.widths, -2]):
            left, right = above[col] != below[col], above[col + 1] != below[col + 1]
            up, down = above[col] != above[col + 1], below[col] != below[col + 1]
            line += _JUNCTIONS[left + 2 * right + 4 * up + 8 * down] + " ─"[right] * (width + 2)
        return line

    def _place(self, index: int, row: int) -> tuple[int, float]:
        """A cell's width, and the share of its spare room that goes before the text."""
        col, colspan = self.grid.position(index)[1], self.grid.span(index)[1]
        share = (0.5 if row < self.top else 0) if colspan > 1 else self.numeric[col]
        return _inner(self.widths[col : col + colspan]), share


def _padded(text: str, width: int, share_before: float) -> str:
    spare = width - _width(text)
    return (" " * int(spare * share_before) + text).ljust(len(text) + spare)
