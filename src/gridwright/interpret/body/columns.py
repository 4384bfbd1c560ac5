"""The tidy text view of a grid: named columns over body rows."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from gridwright.core.findings import Finding
from gridwright.text.field_names import names_unit_row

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
        """The path and, in brackets, the unit that the metadata gives."""
        sign = self.metadata.get("PreUnit", "")  # the "£" of "£m"
        units = (
            f"({sign}{text})" for label, text in self.metadata.items() if names_unit_row(label)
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
