"""Give the text outside a sheet's tables to the table that it belongs to."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gridwright.core.grid import Grid
from gridwright.core.items import FoundTable, LooseText, Paragraph, slot_extent
from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.canvas import Canvas
from gridwright.readers.workbooks.finder.rows import SheetRows
from gridwright.text.rows import TextCell, TextRow
from gridwright.text.wording import is_page_of_pages, is_table_caption

_CAPTION_LINES = 4
_CAPTION_LENGTH = 250
_NO_TITLE = re.compile(r"\(.*\)|[\W\d]*|(?:back|return) to .{1,20}", re.I)


class TextAround(NamedTuple):
    above: list[TextRow]
    below: list[TextRow]  # and beside

    @property
    def titles(self) -> list[TextRow]:
        return list(filter(_is_title, self.above))[-_CAPTION_LINES:]

    @property
    def caption(self) -> str:
        return " – ".join(line.text for line in self.titles)

    def paragraphs(self, page: int | None = None) -> Iterator[Paragraph]:
        titles = set(self.titles)
        return (Paragraph(line.text, page=page) for line in self.above if line not in titles)

    def table(self, grid: Grid, locator: str) -> FoundTable:
        return FoundTable(
            grid,
            caption=self.caption,
            text_above="\n".join(line.text for line in self.above),
            text_below=self.below[0].text if self.below else "",
            notes=tuple(line.text for line in self.below),
            locator=locator,
        )


def _is_title(line: TextRow) -> bool:
    is_field = line.is_fields and (len(line) > 1 or not line.is_emphasised)
    is_field = is_field and not is_table_caption(line.text)
    is_pair = len(line) > 1 and (line.last.sort != "word" or not line.last.is_emphasised)
    is_text = len(line.text) > _CAPTION_LENGTH or _NO_TITLE.fullmatch(line.text)
    is_aside = is_field or is_text or is_page_of_pages(line.text)
    return not (is_aside or (is_pair and len(line.first.text) < 20))


def surroundings(canvas: Canvas, tables: Sequence[Area]) -> list[TextAround]:
    if not tables:
        return []
    around = [TextAround([], []) for _ in tables]
    bounds = np.array(tables).T
    for run in _runs(SheetRows(canvas, canvas.whole)):
        is_notes = run[0].is_note
        for line in run:
            owned: dict[int, list[TextCell]] = {}
            for group in _groups(line):
                owner = _owner(bounds, line.row, group[0], run, is_notes=is_notes)
                owned.setdefault(owner, []).extend(group)
            for owner, cells in owned.items():
                around[owner][line.row >= tables[owner].top].append(TextRow(line.row, cells))
    return around


def paragraphs(canvas: Canvas, page: int | None = None) -> Iterator[Paragraph]:
    """The text of a sheet that has no table."""
    lines = SheetRows(canvas, canvas.whole)
    return (Paragraph(line.text, page=page) for line in lines.between(0, len(lines)))


def loose_text(
    canvas: Canvas, lines: Sequence[TextRow] | None = None, page: int | None = None
) -> Iterator[LooseText]:
    """Of these lines, or of a sheet that has no table."""
    every = SheetRows(canvas, canvas.whole)
    for line in every.between(0, len(every)) if lines is None else lines:
        for cell in line.cells:
            extent = slot_extent(line.row, cell.col, line.row + 1, cell.end)
            stored = canvas.sheet.entries.values[canvas.entry[line.row, cell.col]]
            yield LooseText(cell.text, page, extent, None, cell.is_emphasised, stored)


def _runs(lines: SheetRows) -> Iterator[list[TextRow]]:
    """Lines with no blank row between them. A bold line after plain ones begins a new run."""
    run: list[TextRow] = []
    for index, line in enumerate(lines.between(0, len(lines))):
        if run and (lines.gap_before(index) or line.is_emphasised > run[-1].is_emphasised):
            yield run
            run = []
        run.append(line)
    if run:
        yield run


def _groups(line: TextRow) -> Iterator[list[TextCell]]:
    """A line's cells, in groups of those that touch."""
    group = [line.first]
    for cell in line.cells[1:]:
        if cell.col > group[-1].end:
            yield group
            group = []
        group.append(cell)
    yield group


def _owner(
    bounds: np.ndarray, row: int, cell: TextCell, run: list[TextRow], *, is_notes: bool
) -> int:
    """The nearest table. Titles go rather with the table below, and notes with the one above."""
    top, left, bottom, right = bounds
    aside = np.maximum(0, np.maximum(left - cell.end + 1, cell.col - right + 1))
    is_title = run[0].is_emphasised and not is_notes
    to_next = np.maximum(top - run[-1].row - 1, 0) + (20 if is_notes else 0)
    from_last = np.maximum(run[0].row - bottom, 0) + (20 if is_title else 0.5)
    away = np.where(row < top, to_next, np.where(row >= bottom, from_last, 2))
    return int(np.argmin(away + 3 * aside))
