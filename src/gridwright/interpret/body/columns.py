"""The tidy text view of a grid: named columns over body rows."""

from collections.abc import Mapping, Sequence
from itertools import chain, compress, count
from operator import eq
from typing import Literal, NamedTuple

from gridwright.core.findings import Finding, Position
from gridwright.core.grid import NO_CELL, Grid
from gridwright.text.field_names import names_unit_row
from gridwright.text.units import SCALE_WORDS

Origin = Literal["given", "headers", "scope", "markup", "inferred", "none"]


class BodyColumn(NamedTuple):
    name: str  # unique within the table
    path: tuple[str, ...]  # empty where the header is blank
    origin: Origin  # what the path was taken from
    grid_cols: tuple[int, ...]  # the grid columns that were joined into this one
    texts: Sequence[str]  # one for each body row: merged values repeated, footnote marks left out
    cells: Sequence[int]  # the grid cell behind each text, or NO_CELL; merged cells repeat
    metadata: Mapping[str, str] = {}  # what rows such as "Unit" and "Series ID" say of it

    @property
    def labels(self) -> tuple[str, ...]:
        """The path and, in brackets, the unit and the scale that the metadata gives."""
        sign = self.metadata.get("PreUnit", "")  # the "£" of "£m"
        units = (
            f"({sign}{text})"
            for label, text in self.metadata.items()
            if names_unit_row(label) or text.lower() in SCALE_WORDS
        )
        return (*self.path, *units)


class Carried(NamedTuple):
    """A "carried forward" or "brought forward" row: no record, but part of the balance."""

    before: int  # the body row that follows it
    texts: Sequence[str]  # by body column
    grid_row: int


class Body(NamedTuple):
    columns: Sequence[BodyColumn]
    grid_rows: Sequence[int]  # the grid row of each body row
    header_rows: Sequence[int] = ()  # grid rows
    label_columns: int = 0  # how many leading columns the source marks as row headers
    title: str = ""  # the text of title rows above the header
    findings: tuple[Finding, ...] = ()
    carried: Sequence[Carried] = ()

    def position(self, grid: Grid, row: int, number: int) -> Position:
        """Where a value stands in the grid."""
        column = self.columns[number]
        if (cell := column.cells[row]) != NO_CELL:
            return grid.position(cell)
        return self.grid_rows[row], column.grid_cols[0]

    def repeats(self, number: int) -> frozenset[int]:
        """The rows in which a column only continues a cell from above or from the left."""
        column = self.columns[number]
        left = self.columns[number - 1].cells if number else ()
        rows = chain(
            compress(count(1), map(eq, column.cells, column.cells[1:])),
            compress(count(), map(eq, column.cells, left)),
        )
        return frozenset(filter(column.texts.__getitem__, rows))
