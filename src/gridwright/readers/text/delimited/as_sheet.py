"""Rows of fields as a sheet, in which tables are told from their titles and notes."""

from itertools import chain

import numpy as np

from gridwright.core.findings import Finding, counted
from gridwright.core.items import FoundTable, Item
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.options import Options
from gridwright.readers.text.delimited.fields import Rows
from gridwright.readers.workbooks.area import EVERYTHING
from gridwright.readers.workbooks.sheet import Array, Entries, Kind, Sheet
from gridwright.readers.workbooks.workbook import SheetTables, requested


def sheet_items(rows: Rows, options: Options, *, or_everything: bool) -> list[Item]:
    """With `or_everything`, a file in which no table is found is one, as a column of sentences."""
    lengths = np.fromiter(map(len, rows), np.int32, len(rows))
    tables = SheetTables(Sheet(_entries(rows, lengths), is_plain_text=True), options)
    area = requested(options)[1]
    items = list(tables.items(area))
    if or_everything and not any(isinstance(item, FoundTable) for item in items):
        items = list(tables.items(area or EVERYTHING))
    return [
        _as_written(item, lengths, options.limits) if isinstance(item, FoundTable) else item
        for item in items
    ]


def _entries(rows: Rows, lengths: Array) -> Entries:
    texts = np.array(list(chain.from_iterable(rows)), object)
    numbers = np.repeat(np.arange(len(rows), dtype=np.int32), lengths)
    cols = (
        np.arange(len(texts), dtype=np.int32) - (lengths.cumsum(dtype=np.int32) - lengths)[numbers]
    )
    kinds = np.full(len(texts), Kind.TEXT, np.uint8)
    return Entries(numbers, cols, np.zeros_like(cols), kinds, texts, np.full(len(texts), None))


def _as_written(table: FoundTable, lengths: Array, limits: Limits) -> FoundTable:
    """Rows that are shorter or longer than the header, which a sheet cannot show."""
    grid, source = table.grid, table.grid.source
    first = (source.source_cols or [0])[0]
    fields = np.clip(lengths[list(source.source_rows or ())] - first, 0, grid.width)
    header = int(fields[0])
    # One name too few, as R writes: nothing says whether the first column lacks it or the last.
    lacks_name = header > 1 and all(grid.texts[:header]) and (fields[1:] == header + 1).all()
    if (fields == header).sum() < 2 and not lacks_name:  # a title, or the upper row of a header
        header = max(header, int(np.bincount(fields).argmax()))
    findings = table.findings
    if long := tuple((row, header) for row in np.flatnonzero(fields > header).tolist()):
        message = (
            f"{counted(len(long), 'row')} with more fields than the header; a separator in an "
            "unquoted value, or a missing name, may have put values under the wrong column"
        )
        findings += (Finding("long_row", "doubt", message, long),)
    if (fields < header).any():
        texts = np.array(source.texts, object)[(np.arange(grid.width) < fields[:, None]).ravel()]
        cells = source._replace(texts=texts.tolist(), row_lengths=fields.tolist(), evidence=None)
        grid = place(cells, limits)
    return table._replace(grid=grid, findings=findings)
