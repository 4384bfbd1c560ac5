"""A long table in pieces that each make sense alone, for retrieval."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TextIO

from gridwright.base_table import BaseTable, flat_of, view_of
from gridwright.core.findings import Finding, counted, doubts
from gridwright.options import Markup, Settings
from gridwright.writers.description import UnitNotes, numbered
from gridwright.writers.formats import html, markdown
from gridwright.writers.names import source_name
from gridwright.writers.tidy_table import TidyTable
from gridwright.writers.values import to_json


class Chunk(str):
    """Markdown or HTML text that also knows where it is from."""

    source: str
    table: int  # the table's number in its document
    caption: str
    section: tuple[str, ...]  # what the first row stands under
    pages: tuple[int, ...]
    rows: range  # positions in `table.rows()`

    @property
    def text(self) -> str:
        return str(self)


def write(tables: Iterable[BaseTable], out: TextIO, settings: Settings) -> list[Finding]:
    return write_under_headings(((table, ()) for table in tables), out, settings)


def write_under_headings(
    tables: Iterable[tuple[BaseTable, Sequence[str]]], out: TextIO, settings: Settings
) -> list[Finding]:
    """JSON Lines, one chunk a line. Each table comes with the document's headings over it."""
    too_large = 0
    for table, headings in tables:
        needs_review = bool(doubts(table.findings))
        for chunk in split(table, settings.chunk_size, len, settings.chunk_markup, headings):
            rows = [chunk.rows.start + 1, chunk.rows.stop] if chunk.rows else []
            fields = {"text": chunk.text, **vars(chunk), "rows": rows, "needs_review": needs_review}
            out.write(to_json(fields) + "\n")
            too_large += len(chunk) > settings.chunk_size
    message = (
        f"{counted(too_large, 'chunk')} had to be longer than {settings.chunk_size:,} characters, "
        "to hold the header and one whole row"
    )
    return [Finding("large_chunk", "note", message)] if too_large else []


def split(
    table: BaseTable,
    max_size: int,
    measure: Callable[[str], int],
    markup: Markup,
    headings: Sequence[str] = (),
) -> Iterator[Chunk]:
    chunker = _Chunker(table, headings, markup, lambda text: measure(text) <= max_size)
    rows = range(1)
    start, height = 0, chunker.tidy.height
    while start < height:
        rows = chunker.rows_from(start, guess=len(rows))
        yield chunker.chunk(rows)
        start = rows.stop
    if not height and chunker.tidy.width:
        yield chunker.chunk(range(0))


def preface(lines: Iterable[str], markup: Markup) -> str:
    """The lines that say where a piece is from."""
    if markup == "html":
        return "".join(f"<p>{html.escape(line)}</p>\n" for line in lines)
    return "".join(f"{markdown.escape(line)}\n" for line in lines)


def source_line(source: str, table: str, pages: Sequence[int], rows: str = "") -> list[str]:
    """No line where nothing is known."""
    parts = [
        source_name(source),
        table,
        numbered("page", pages[0], pages[-1]) if pages else "",
        rows,
    ]
    return [f"Source: {', '.join(filter(None, parts))}"] if any(parts) else []


def _most(fits: Callable[[int], bool], guess: int, limit: int) -> int:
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


class _Chunker:
    def __init__(
        self, table: BaseTable, headings: Sequence[str], markup: Markup, fits: Callable[[str], bool]
    ) -> None:
        self.table, self.headings, self.markup, self.fits = table, tuple(headings), markup, fits
        self.tidy = TidyTable(table)
        self.units = UnitNotes(flat_of(table, typed=True), self.tidy.flat)
        self.flat, self.outline = self.tidy.flat, view_of(table).outline

    def rows_from(self, start: int, guess: int) -> range:
        def fits(count: int) -> bool:
            return self.fits(self._text(range(start, start + count)))

        left = self.tidy.height - start
        count = whole = _most(fits, guess, left)
        while 0 < count < left and self._role(start + count - 1) == "section":
            count -= 1  # a section's label belongs with its rows
        return range(start, start + (count if 0 < count < whole and fits(count) else whole))

    def chunk(self, rows: range) -> Chunk:
        chunk = Chunk(self._text(rows))
        chunk.source, chunk.table = self.table.source, self.table.number
        chunk.caption, chunk.section = self._title, self._section(rows)
        chunk.pages, chunk.rows = self._pages(rows), rows
        return chunk

    def _text(self, rows: range) -> str:
        lines = [*self._place(rows), *self.units.lines(rows)]
        if section := self._section(rows):
            lines.append(f"Section: {' › '.join(section)}")
        about = preface(lines, self.markup)
        if self.markup == "html":
            table = html.tidy_html(self.tidy, self.tidy.grid(rows), self._title, styled=False)
            return about + "".join(table)
        body = "".join(self._pipe_rows[rows.start : rows.stop])
        return f"{markdown.title(self._title)}{about}\n{self._pipe_header}{body}"

    @cached_property
    def _pipe_header(self) -> str:
        return markdown.pipe_header(markdown.escape_all(self.flat.names))

    @cached_property
    def _pipe_rows(self) -> list[str]:
        """With merged values repeated, so that each row stands alone, but a label given once."""
        columns = [markdown.escape_all(column.values) for column in self.flat.columns]
        lines = list(map(markdown.pipe_row, zip(*columns, strict=True)))
        for row in () if view_of(self.table).options.long else self.tidy.worded_rows:
            texts = [column[row] for column in columns]
            once = (text if texts.index(text) == col else "" for col, text in enumerate(texts))
            lines[row] = markdown.pipe_row(once)
        return lines

    @cached_property
    def _title(self) -> str:
        return self.tidy.caption or view_of(self.table).found.heading

    def _place(self, rows: range) -> list[str]:
        which = f"{numbered('row', rows.start + 1, rows.stop)} of {self.tidy.height}" * bool(rows)
        return source_line(
            self.table.source, f"table {self.table.number}", self._pages(rows), which
        )

    def _pages(self, rows: range) -> tuple[int, ...]:
        pages = view_of(self.table).found.pages
        if len(pages) < 2 or not rows:
            return pages
        first, last = self._page(rows[0]) or pages[0], self._page(rows[-1]) or pages[-1]
        return tuple(page for page in pages if first <= page <= last)

    def _page(self, row: int) -> int | None:
        grid, view = view_of(self.table).grid, view_of(self.table)
        cells = grid.row(view.body.grid_rows[self.flat.body_rows[row]])
        return max((grid.evidence(cell).page or 0 for cell in cells), default=None)

    def _role(self, row: int) -> str:
        return self.outline.roles[self.flat.body_rows[row]]

    def _section(self, rows: range) -> tuple[str, ...]:
        """The headings and the first row's path, less the labels that the row itself shows."""
        if not rows:
            return self.headings
        row = self.flat.body_rows[rows.start]
        own = {column.texts[row].rstrip(":： ") for column in view_of(self.table).body.columns}
        return self.headings + tuple(part for part in self.outline.paths[row] if part not in own)
