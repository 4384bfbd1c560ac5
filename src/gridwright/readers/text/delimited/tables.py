"""The tables of a CSV file, with their titles and notes.

The finder sees a sheet of the rows around which something changes, so the long even stretches
between them cost it nothing. The grids are then cut from the whole file.
"""

from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from gridwright.core.findings import Finding, counted
from gridwright.core.grid import Cells, Evidence, Grid
from gridwright.core.items import FoundTable, Item
from gridwright.core.packed import BLOCK, PackedRows
from gridwright.core.placement import place
from gridwright.options import Options
from gridwright.readers.text.delimited.fields import Fields
from gridwright.readers.workbooks.area import EVERYTHING, Area
from gridwright.readers.workbooks.canvas import Canvas
from gridwright.readers.workbooks.finder import find_tables
from gridwright.readers.workbooks.finder.rows import SAMPLE
from gridwright.readers.workbooks.finder.surroundings import (
    TextAround,
    loose_text,
    paragraphs,
    surroundings,
)
from gridwright.readers.workbooks.sheet import Array, CellType, Entries, Sheet
from gridwright.readers.workbooks.to_grid import SPACE
from gridwright.readers.workbooks.workbook import requested

_REACH = SAMPLE + 10  # rows that the finder sees on each side of a change
_RARE = 200  # changes of one sort; more are the file's own pattern
_MOST_NAMED = 1000  # cells in one finding


def find_items(fields: Fields, options: Options, *, or_everything: bool) -> Iterator[Item]:
    """With `or_everything`, a file in which no table is found is one, as a column of sentences."""
    if not fields.columns:
        return
    if chosen := requested(options)[1]:
        yield from _chosen(fields, chosen, options)
        return
    canvas, found, areas = _search(fields, options)
    if not found and or_everything:
        yield from _chosen(fields, EVERYTHING, options)
    elif not found and options.with_text:
        yield from paragraphs(canvas)
        yield from loose_text(canvas) if options.with_fields else ()
    arounds = surroundings(canvas, [area for area, _ in found])
    for (_, header_rows), area, around in zip(found, areas, arounds, strict=True):
        yield from around.paragraphs() if options.with_text else ()
        yield from loose_text(canvas, around.above) if options.with_fields else ()
        yield _table(fields, area, header_rows, around, options)
        yield from loose_text(canvas, around.below) if options.with_fields else ()


def _search(fields: Fields, options: Options) -> tuple[Canvas, list[tuple[Area, int]], list[Area]]:
    """The tables on the finder's canvas, and their areas among the fields."""
    is_seen = _near_changes(fields)
    while True:
        rows = is_seen.nonzero()[0]
        sheet, numbers = _sheet(fields, rows)
        canvas = Canvas(sheet, options.limits, with_hidden=True)
        found = find_tables(canvas)
        areas, outside = [], fields.filled.copy("F")
        for top, left, bottom, right in (canvas.on_sheet(area) for area, _ in found):
            first, last = rows[numbers.searchsorted((top, bottom)) - (0, 1)].tolist()
            areas.append(Area(first, left, last + 1, right))
            outside[areas[-1].slices] = False
        # Text outside the tables is kept as their notes, so none of it may stay unseen.
        if not (is_missed := outside.any(axis=1) & ~is_seen).any():
            return canvas, list(found), areas
        is_seen |= is_missed


def _near_changes(fields: Fields) -> Array:
    """Which rows are near a gap, a lone text, a change of length, or a column's start or end."""
    filled, height = fields.filled, len(fields.numbers)
    gaps = (np.diff(fields.numbers) > 1).nonzero()[0]
    lone = (filled.sum(axis=1, dtype=np.int32) == 1).nonzero()[0]
    changes = [filled.argmax(axis=0), height - 1 - filled[::-1].argmax(axis=0)]
    changes += [rows for rows in (lone, np.diff(fields.lengths).nonzero()[0]) if len(rows) < _RARE]
    if len(gaps) < max(height / 3, _RARE):  # else the file is double spaced
        changes.append(gaps)
    is_near = np.zeros(height, bool)
    for row in set(np.concatenate(changes).tolist()):
        is_near[max(row - _REACH, 0) : row + _REACH] = True
    return is_near


def _sheet(fields: Fields, rows: Array) -> tuple[Sheet, Array]:
    """A sheet of these rows, each under the blank ones that it follows, and their numbers on it."""
    numbers = np.diff(fields.numbers, prepend=-1)[rows].cumsum() - 1
    cols, seen = fields.filled[rows].T.nonzero()
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1)
    parts = (column[run[0] : run[-1] + 1] for column in fields.columns for run in runs)
    texts = np.array([text for part in parts for text in part if text], object)
    styles, kinds = np.zeros(len(texts), np.int32), np.full(len(texts), CellType.TEXT, np.uint8)
    entries = Entries(numbers[seen], cols, styles, kinds, texts, np.full(len(texts), None))
    return Sheet(entries, is_plain_text=True), numbers


def _chosen(fields: Fields, chosen: Area, options: Options) -> Iterator[FoundTable]:
    top, bottom = fields.numbers.searchsorted((chosen.top, chosen.bottom)).tolist()
    if area := chosen.between_rows(top, bottom).trimmed(fields.filled):
        yield _table(fields, area, 0, TextAround([], []), options)


@dataclass(frozen=True)
class _TextEvidence:
    indents: Mapping[int, float]
    header_cells: int

    def __call__(self, index: int) -> Evidence:
        return Evidence(header=index < self.header_cells, indent=self.indents.get(index, 0.0))


def _table(
    fields: Fields, area: Area, header_rows: int, around: TextAround, options: Options
) -> FoundTable:
    (rows, cols), width = area.slices, area.right - area.left
    numbers = fields.numbers[rows]
    indents = {
        (row - area.top) * width: spaces * SPACE
        for (row, col), spaces in fields.indents.items()
        if col == area.left and area.top <= row < area.bottom
    }
    texts = PackedRows([column[rows] for column in fields.columns[cols]])
    cells = Cells(
        texts if len(numbers) > BLOCK else tuple(texts),
        [width] * len(numbers),
        evidence=_TextEvidence(indents, header_rows * width) if indents or header_rows else None,
        source_rows=array("q", numbers.astype("q").tobytes()),
        source_cols=range(area.left, area.right),
    )
    grid = place(cells, options.limits._replace(grid_slots=len(cells.texts)))  # checked in Fields
    lengths = np.clip(fields.lengths[rows] - area.left, 0, width)
    grid = replace(grid, findings=tuple(_ragged(grid, lengths)))
    return around.table(grid, area.between_rows(int(numbers[0]), int(numbers[-1]) + 1).name)


def _ragged(grid: Grid, lengths: Array) -> Iterator[Finding]:
    """Rows that are longer or shorter than the header."""
    if lengths.min() == grid.width:
        return
    header = int(lengths[0])
    # One name too few, as R writes: nothing says whether the first column lacks it or the last.
    lacks_name = header > 1 and all(grid.texts[:header]) and (lengths[1:] == header + 1).all()
    if (lengths == header).sum() < 2 and not lacks_name:  # a title, or the upper row of a header
        header = max(header, int(np.bincount(lengths).argmax()))
    if len(long := (lengths > header).nonzero()[0]):
        message = (
            f"{counted(len(long), 'row')} with more fields than the header; a separator in an "
            "unquoted value, or a missing name, may have put values under the wrong column"
        )
        cells = tuple((row, header) for row in long[:_MOST_NAMED].tolist())
        yield Finding("long_row", "doubt", message, cells)
    if len(short := (lengths < header).nonzero()[0]):
        cells = tuple((row, int(lengths[row])) for row in short[:_MOST_NAMED].tolist())
        message = f"{counted(len(short), 'short row')} padded on the right"
        yield Finding("short_row", "note", message, cells)
