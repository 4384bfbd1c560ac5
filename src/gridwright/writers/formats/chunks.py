"""A table in pieces that each make sense alone, for retrieval."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from gridwright.base_table import BaseTable, flat_of, view_of
from gridwright.options import Markup
from gridwright.writers.description import UnitNotes, numbered
from gridwright.writers.formats import html, markdown
from gridwright.writers.names import source_name
from gridwright.writers.tidy_table import TidyTable

_SHEET_RANGE = re.compile(r"(.*!)([A-Z]+)\d+:([A-Z]+)\d+")
_ROWS_IN_A_GROUP = 4  # a group of columns leaves room for so many, or its header would fill it
_LEAST_TABLE = {
    "markdown": "\n| name |\n| --- |\n| value |\n",
    "html": "<table> <thead> <tr><th>name</th></tr> </thead> <tbody> <tr><td>value</td></tr>",
}
_SAMPLE = 50  # rows that show how long a usual one is


class Chunk(str):
    """Markdown or HTML text that also knows where it is from."""

    source: str
    table: int | None  # the table's number in its document; None for prose
    caption: str
    section: tuple[str, ...]  # what the first row stands under
    pages: tuple[int, ...]
    selector: str  # in a workbook the range of its own rows, elsewhere its table's selector
    rows: range  # positions in `table.rows()`
    columns: tuple[str, ...]
    needs_review: bool

    @property
    def text(self) -> str:
        return str(self)


class ChunkSize(NamedTuple):
    most: int
    measure: Callable[[str], int] = len

    def fits(self, text: str) -> bool:
        return self.measure(text) <= self.most

    def clipped(self, text: str, share: float) -> str:
        """Words about a chunk's values, cut so that they leave room for those."""
        if self.measure(text) <= self.most * share:
            return text
        length = longest(lambda n: self.measure(text[:n]) < self.most * share, 1, len(text))
        return f"{text[:length].rstrip()}…"


def preface(lines: Iterable[str], markup: Markup) -> str:
    """The lines that say where a piece is from."""
    if markup == "html":
        return "".join(f"<p>{html.escape(line)}</p>\n" for line in lines)
    return "".join(f"{markdown.escape(line)}\n" for line in lines)


def source_line(source: str, *places: str) -> list[str]:
    """No line where nothing is known."""
    parts = list(filter(None, [source_name(source), *places]))
    return [f"Source: {', '.join(parts)}"] if parts else []


def page_range(pages: Sequence[int]) -> str:
    return numbered("page", pages[0], pages[-1]) if pages else ""


def longest(fits: Callable[[int], bool], guess: int, limit: int) -> int:
    """The largest count that fits, from 1 to `limit`. Tokens do not add up, so each is measured."""
    good, bad, count, step = 1, limit + 1, guess, 1
    while good + 1 < bad:
        if not good < count < bad:
            count = (good + bad) // 2 if bad <= limit else min(good + 1, limit)
        if fits(count):
            good, count = count, min(count + step, limit)
        else:
            bad, count = count, count - step
        step *= 2
    return good


def split(
    table: BaseTable, size: ChunkSize, markup: Markup, headings: Sequence[str] = ()
) -> Iterator[Chunk]:
    """Between rows, and between groups of columns where a row is too long."""
    writer = _ChunkWriter(table, size, markup, headings)
    return map(writer.chunk, _Splitter(writer).parts())


class _Part(NamedTuple):
    rows: range
    columns: Sequence[int]
    is_brief: bool = False  # whether a long title, section or column name is cut short
    is_bare: bool = False  # only its one value, which leaves no room for a header


class _Splitter:
    """Decides which rows and columns go together."""

    def __init__(self, writer: "_ChunkWriter") -> None:
        self.writer, self.tidy = writer, writer.tidy
        view = self.tidy.view
        names = {column.name for column in view.body.columns[: view.outline.label_columns]}
        names = {"row"} if view.options.long else names
        self.labels = [col for col, name in enumerate(self.tidy.flat.names) if name in names]

    def parts(self) -> Iterator[_Part]:
        if not self.tidy.width:
            return
        usual = _Part(self._usual_row(), range(self.tidy.width))
        if self._fits(usual) or not self.writer.has_room:
            groups = [usual]
        else:
            top = min(usual.rows.start, max(self.tidy.height - _ROWS_IN_A_GROUP, 0))
            several = range(self.tidy.height)[top : top + _ROWS_IN_A_GROUP]
            groups = self._groups(usual._replace(rows=several), self._repeated_labels(several))
        for group in groups:
            yield from self._by_rows(group) if self.tidy.height else self._by_cells(group)

    def _fits(self, part: _Part) -> bool:
        return self.writer.size.fits(self.writer.text(part))

    def _usual_row(self) -> range:
        def length(row: int) -> int:
            return sum(len(column.values[row]) for column in self.tidy.flat.columns)

        sample = sorted(range(0, self.tidy.height, self.tidy.height // _SAMPLE + 1), key=length)
        return range(row := sample[len(sample) // 2], row + 1) if sample else range(0)

    def _repeated_labels(self, rows: range) -> list[int]:
        """As many of the leading ones as take no more than half a chunk."""
        size, labels = self.writer.size, list(self.labels)
        while labels and size.measure(self.writer.table_text(_Part(rows, labels))) > size.most / 2:
            labels.pop()
        return labels

    def _groups(self, part: _Part, labels: Sequence[int]) -> list[_Part]:
        """Each with the labels, and as many of the other columns as fit."""
        left = [col for col in part.columns if col not in labels]

        def group(count: int) -> _Part:
            return _Part(part.rows, sorted([*labels, *left[:count]]), is_brief=True)

        groups, count = list[_Part](), 1
        while left or not groups:
            count = longest(lambda n: self._fits(group(n)), count, len(left))
            groups.append(group(count))
            del left[:count]
        return groups

    def _by_rows(self, group: _Part) -> Iterator[_Part]:
        start, count = 0, 1
        while start < self.tidy.height:
            count = self._row_count(group, start, guess=count)
            part = group._replace(rows=range(start, start + count))
            yield from [part] if count > 1 else self._by_cells(part)
            start += count

    def _row_count(self, group: _Part, start: int, guess: int) -> int:
        def fits(count: int) -> bool:
            return self._fits(group._replace(rows=range(start, start + count)))

        left = self.tidy.height - start
        count = most = longest(fits, guess, left)
        while 0 < count < left and self.writer.role(start + count - 1) == "section":
            count -= 1  # a section's label belongs with its rows
        return count if 0 < count < most and fits(count) else most

    def _by_cells(self, row: _Part) -> Iterator[_Part]:
        """One row, cut where it is longer than the others. What a value needs comes first."""
        if self._fits(row) or not self.writer.has_room:
            yield row
            return
        labels = [col for col in self._repeated_labels(row.rows) if col in row.columns]
        has_labels = False
        for group in self._groups(row, labels):
            if self._fits(group):
                has_labels = True
                yield group
            else:
                yield from (
                    self._alone(row.rows, col) for col in group.columns if col not in labels
                )
        if not has_labels:
            yield from (self._alone(row.rows, col) for col in labels)

    def _alone(self, rows: range, col: int) -> _Part:
        headed = _Part(rows, [col], is_brief=True)
        bare = headed._replace(is_bare=True)
        return bare if not self._fits(headed) and self._fits(bare) else headed


class _ChunkWriter:
    """Gives a part its text, with all that it needs to be understood alone."""

    def __init__(
        self, table: BaseTable, size: ChunkSize, markup: Markup, headings: Sequence[str]
    ) -> None:
        self.table, self.size, self.markup, self.headings = table, size, markup, tuple(headings)
        self.view, self.tidy = view_of(table), TidyTable(table)
        self.flat, self.names = self.tidy.flat, self.tidy.flat.names
        self.units = UnitNotes(flat_of(table, typed=True), self.flat)
        self.title = self.tidy.caption or self.view.found.heading
        self.needs_review = table.needs_review
        self.worded_rows = set(() if self.view.options.long else self.tidy.worded_rows)
        self.clipped = cache(lambda text: size.clipped(text, 1 / 5))

    def chunk(self, part: _Part) -> Chunk:
        chunk = Chunk(self.text(part))
        chunk.source, chunk.table = self.table.source, self.table.number
        chunk.caption, chunk.section = self.title, self._section(part.rows)
        chunk.pages = self._pages(part.rows)
        chunk.selector = self._sheet_range(part.rows) or self.table.selector
        chunk.rows, chunk.columns = part.rows, tuple(self.names[col] for col in part.columns)
        chunk.needs_review = self.needs_review
        return chunk

    def text(self, part: _Part) -> str:
        if part.is_bare:
            (col,), escape = part.columns, html.escape if self.markup == "html" else markdown.escape
            return escape(
                self.flat.columns[col].values[part.rows[0]] if part.rows else self.names[col]
            )
        units = self.units.lines(part.rows, columns=[self.names[col] for col in part.columns])
        section = " › ".join(self._section(part.rows))
        lines = [
            *self._place(part),
            *units,
            *[f"Section: {self._brief(section, part)}"] * bool(section),
        ]
        about = preface(lines, self.markup)
        if self.markup == "html":
            return about + self.table_text(part)
        return f"{markdown.title(self._brief(self.title, part))}{about}\n{self.table_text(part)}"

    def table_text(self, part: _Part) -> str:
        if self.markup == "html":
            return self._html_table(part)
        names = markdown.escape_all([self._brief(self.names[col], part) for col in part.columns])
        rows = (self._pipe_row(row, part.columns) for row in part.rows)
        return markdown.pipe_header(names) + "".join(rows)

    @cached_property
    def has_room(self) -> bool:
        """At a size that no table fits, cutting rows would gain nothing."""
        place = preface(self._place(_Part(range(self.tidy.height)[:1], [0])), self.markup)
        return self.size.fits(place + _LEAST_TABLE[self.markup])

    def _brief(self, text: str, part: _Part) -> str:
        return self.clipped(text) if part.is_brief else text

    def _html_table(self, part: _Part) -> str:
        grid = self.tidy.grid(part.rows, part.columns)
        header = grid.texts[: grid.row_starts[self.tidy.header_rows]]
        if (brief := [self._brief(text, part) for text in header]) != header:
            raised = {n: marks for n, marks in grid.source.raised.items() if n >= len(header)}
            cells = grid.source._replace(texts=[*brief, *grid.texts[len(header) :]], raised=raised)
            grid = replace(grid, source=cells)
        title = self._brief(self.title, part)
        return "".join(html.tidy_html(self.tidy, grid, title, styled=False, columns=part.columns))

    def _pipe_row(self, row: int, columns: Sequence[int]) -> str:
        """With merged values repeated, so that each row stands alone, but a label given once."""
        texts = [self._escaped[col][row] for col in columns]
        if row in self.worded_rows:
            texts = [text if texts.index(text) == at else "" for at, text in enumerate(texts)]
        return markdown.pipe_row(texts)

    @cached_property
    def _escaped(self) -> list[list[str]]:
        return [markdown.escape_all(column.values) for column in self.flat.columns]

    def _place(self, part: _Part) -> list[str]:
        rows, count, width = part.rows, len(part.columns), self.tidy.width
        return source_line(
            self.table.source,
            self.view.found.member,
            f"table {self.table.number}",
            self._sheet_range(rows) or page_range(self._pages(rows)),
            f"{numbered('row', rows.start + 1, rows.stop)} of {self.tidy.height}" * bool(rows),
            f"{count} of {width} columns" * (count < width),
        )

    def _grid_row(self, row: int) -> int:
        return self.view.body.grid_rows[self.flat.body_rows[row]]

    def _sheet_range(self, rows: range) -> str:
        if not (whole := _SHEET_RANGE.fullmatch(self.table.selector)):
            return ""
        if not rows:
            return whole[0]
        in_sheet = self.view.grid.source.source_rows or range(self.view.grid.height)
        first, last = (in_sheet[self._grid_row(row)] + 1 for row in (rows[0], rows[-1]))
        return f"{whole[1]}{whole[2]}{first}:{whole[3]}{last}"

    def _pages(self, rows: range) -> tuple[int, ...]:
        pages = self.table.pages
        if len(pages) < 2 or not rows:
            return pages
        first, last = self.view.row_pages([self.flat.body_rows[row] for row in (rows[0], rows[-1])])
        return tuple(page for page in pages if (first or 0) <= page <= (last or 0))

    def role(self, row: int) -> str:
        return self.view.outline.roles[self.flat.body_rows[row]]

    def _section(self, rows: range) -> tuple[str, ...]:
        """The headings and the first row's path, less the labels that the row itself shows."""
        if not rows:
            return self.headings
        row = self.flat.body_rows[rows.start]
        own = {column.texts[row].rstrip(":： ") for column in self.view.body.columns}
        return self.headings + tuple(
            part for part in self.view.outline.paths[row] if part not in own
        )
