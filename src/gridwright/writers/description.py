"""What a file says about a table besides its values: its source, its doubts and its units."""

from collections.abc import Collection
from itertools import groupby
from typing import Any

from gridwright.base_table import BaseTable, view_of
from gridwright.core.findings import doubts
from gridwright.interpret.records.flat import Column, Flat
from gridwright.writers.names import source_name

VERSION = 1
_SAMPLE_ROWS = 5


def describe(table: BaseTable, flat: Flat) -> dict[str, Any]:
    """For the metadata of typed files."""
    found = view_of(table).found
    return {
        "version": VERSION,
        "source": source_name(table.source),
        "table": table.number,
        "caption": table.caption,
        "pages": list(found.pages),
        "selector": found.locator,
        "doubts": [finding.message for finding in doubts(table.findings)],
        "columns": [
            describe_column(it.column) | {"row_units": dict(it.row_units)} for it in flat.columns
        ],
    }


def describe_column(column: Column) -> dict[str, Any]:
    return {"name": column.name, "path": column.path, "type": column.type, "unit": column.unit}


class UnitNotes:
    """What a table says of its units outside its cells, such as "in millions", as lines."""

    def __init__(self, typed: Flat, shown: Flat) -> None:
        self.columns: dict[str, list[str]] = {}  # the names of those that do not show each unit
        self.rows: dict[int, str] = {}  # a statement's per-share and percentage rows
        for flat, texts in zip(typed.columns, shown.columns, strict=True):
            name, unit = flat.column.name, flat.column.unit
            sample = name + "".join(texts.values[:_SAMPLE_ROWS])
            if unit and not all(word in sample for word in unit.split()):
                self.columns.setdefault(unit, []).append(name)
                self.rows |= flat.row_units
        self.numeric = sum(flat.column.type in ("integer", "decimal") for flat in typed.columns)

    def lines(self, rows: range, first_number: int = 1, columns: Collection[str] = ()) -> list[str]:
        """Of these columns, or of all."""
        lines = []
        for unit, names in self.columns.items():
            if shown := [name for name in names if not columns or name in columns]:
                is_all = len(names) == self.numeric
                lines.append(f"Unit: {unit}" if is_all else f"Unit of {', '.join(shown)}: {unit}")
        for own, run in groupby(rows if self.rows else (), self.rows.get):
            if own:
                numbers = [row + first_number for row in run]
                lines.append(f"Unit of {numbered('row', numbers[0], numbers[-1])}: {own}")
        return lines


def numbered(noun: str, first: int, last: int) -> str:
    return f"{noun} {first}" if first == last else f"{noun}s {first}–{last}"
