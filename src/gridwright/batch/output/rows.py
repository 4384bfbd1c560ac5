"""A table as rows of the dataset, and as a file."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product, repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from gridwright.base_table import flat_of, view_of
from gridwright.batch.output import schema
from gridwright.batch.output.schema import Columns
from gridwright.core.items import Paragraph
from gridwright.interpret.types.column import picked, with_misfits
from gridwright.options import Settings
from gridwright.table import Document, Table
from gridwright.writers.destination import export
from gridwright.writers.names import source_stem
from gridwright.writers.registry import FORMATS
from gridwright.writers.values import plain_column

File = tuple[str, bytes]  # its name and content

_SLICE = 100_000  # rows of the dataset that are Python objects at one time


class Rows(NamedTuple):
    """Those of one task."""

    tables: list[dict[str, Any]]
    packed: dict[str, list[bytes]]  # the cells and the values, as slices of Arrow
    files: list[File]


class RowCollector:
    def __init__(self, format: str | None, settings: Settings, with_text: bool) -> None:
        self.format, self.settings, self.with_text = format, settings, with_text
        self.rows = Rows([], {"cells": [], "values": []}, [])
        self.columns: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))

    def add(self, document: Document, document_id: str) -> None:
        # All that can fail comes first, so that a failed document leaves no rows.
        if self.with_text:
            written = [self._files(document.items)]
            of_tables = written * len(document)
        else:
            written = of_tables = [self._files([it], f"-{it.number}") for it in document]
        self.rows.files.extend((f"{document_id}/{k}", data) for own in written for k, data in own)
        for table, own in zip(document, of_tables, strict=True):
            file = f"{document_id}/{own[0][0]}" if own else None
            self.rows.tables.append(_table_row(table, document_id, file))
            self._extend("cells", _cell_columns(table, document_id))
            self._extend("values", _value_columns(table, document_id))

    def result(self) -> Rows:
        for name in self.rows.packed:
            self._pack(name)
        return self.rows

    def _extend(self, name: str, slices: Iterator[Columns]) -> None:
        for columns in slices:
            for column, values in columns.items():
                self.columns[name][column] += values
            if len(self.columns[name]["document_id"]) >= _SLICE:
                self._pack(name)

    def _pack(self, name: str) -> None:
        table = schema.of_columns(name, self.columns.pop(name, {}))
        self.rows.packed[name].append(schema.packed(table))

    def _files(self, items: Sequence[Table | Paragraph], ending: str = "") -> list[File]:
        """As `extract` writes them to a folder. The main one comes first."""
        if not (self.format and items):
            return []
        if self.format == "csvw":  # which has its metadata beside it
            with TemporaryDirectory() as folder:
                export(items, folder, self.format, self.settings)
                return [(it.name, it.read_bytes()) for it in sorted(Path(folder).glob("[!.]*"))]
        settings = self.settings.updated(bom=self.settings.bom is not False)
        export(items, file := io.BytesIO(), self.format, settings)
        name = source_stem(items[0].source) + ending + FORMATS[self.format].suffixes[0]
        return [(name, file.getvalue())]


def _table_row(table: Table, document_id: str, file: str | None) -> dict[str, Any]:
    return {
        "document_id": document_id,
        "table_number": table.number,
        "source": table.source,
        "caption": table.caption,
        "heading": table.heading,
        "selector": table.selector,
        "pages": table.pages,
        "height": table.grid.height,
        "width": table.grid.width,
        "records": len(table.row_roles),
        "columns": [(it.name, it.path, it.type, it.unit) for it in table.columns],
        "notes": table.notes,
        "confidence": table.confidence,
        "needs_review": table.needs_review,
        "findings": table.findings,
        "verified": table.verified,
        "file": file,
        "kind": table.kind,
    }


def _slices(count: int) -> Iterator[range]:
    return (range(start, min(start + _SLICE, count)) for start in range(0, count, _SLICE))


def _cell_columns(table: Table, document_id: str) -> Iterator[Columns]:
    grid, header_rows = table.grid, set(view_of(table).body.header_rows)
    texts = iter(grid.texts)
    for cells in _slices(len(grid.texts)):
        slots = grid.slots[cells.start : cells.stop]
        rows = [slot // grid.width for slot in slots]
        rowspans, colspans = zip(*map(grid.spans.get, cells, repeat((1, 1))), strict=True)
        yield {
            "document_id": [document_id] * len(cells),
            "table_number": [table.number] * len(cells),
            "row": rows,
            "col": [slot % grid.width for slot in slots],
            "rowspan": rowspans,
            "colspan": colspans,
            "text": list(islice(texts, len(cells))),
            "raised": list(map(grid.source.raised.get, cells, repeat(()))),
            "is_header": list(map(header_rows.__contains__, rows)),
            "page": _pages(table, cells),
        }


def _pages(table: Table, cells: range) -> list[int | None]:
    if len(table.pages) < 2:
        return [table.page] * len(cells)
    return [table.grid.evidence(cell).page for cell in cells]


def _value_columns(table: Table, document_id: str) -> Iterator[Columns]:
    """The records in long form, so that tables of every shape fit one schema."""
    paths = list(map(view_of(table).options.separator.join, table.row_paths))
    view, typed = view_of(table), flat_of(table, typed=True)
    rows, pages = picked(view.body.grid_rows, typed.body_rows), view.row_pages(typed.body_rows)
    for whole, records in product(typed.columns, _slices(len(paths))):
        flat, part, count = whole.take(records), slice(records.start, records.stop), len(records)
        texts: Sequence[Any] = plain_column(flat, None)
        is_numeric = flat.column.type in ("integer", "decimal")
        yield {
            "document_id": [document_id] * count,
            "table_number": [table.number] * count,
            "record": records,
            "role": table.row_roles[part],
            "row_path": paths[part],
            "column_name": [flat.column.name] * count,
            "value": with_misfits(texts, flat.misfits),
            # By way of text, a number too large for a float becomes infinite instead of raising.
            "number": [text and float(text) for text in texts] if is_numeric else [None] * count,
            "unit": list(map(flat.row_units.get, range(count), repeat(flat.column.unit))),
            "row": rows[part],
            "page": pages[part],
        }
