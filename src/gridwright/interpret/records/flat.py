"""A table as it is exported: the chosen rows and columns, as text or typed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gridwright.core.spooled import Spooled
from gridwright.interpret.body.columns import Origin
from gridwright.interpret.types.column import ColumnType, picked, renumbered, with_misfits

_BATCH = 2000  # rows


class Column(NamedTuple):
    name: str
    path: tuple[str, ...]
    type: ColumnType = "text"
    unit: str | None = None
    origin: Origin = "none"  # what the path was taken from
    format: str = ""  # how the source writes the values
    metadata: Mapping[str, str] = {}  # what rows such as "Unit" and "Series ID" say of it


class FlatColumn(NamedTuple):
    column: Column
    values: Sequence[Any]  # None for a misfit
    misfits: Mapping[int, str] = {}  # by row, the text that does not fit the column's type
    row_units: Mapping[int, str] = {}  # by row, where a row's unit is not the column's

    def in_place(self) -> Sequence[Any]:
        """The values, with each misfit's text where it stood."""
        return with_misfits(self.values, self.misfits)

    def take(self, rows: Sequence[int]) -> "FlatColumn":
        return FlatColumn(
            self.column,
            picked(self.values, rows),
            renumbered(self.misfits, rows),
            renumbered(self.row_units, rows),
        )


class Flat(NamedTuple):
    columns: Sequence[FlatColumn]
    body_rows: Sequence[int]  # the body row behind each row
    gather: bool = False  # records hold the columns of one path as a list

    @property
    def names(self) -> list[str]:
        return [flat.column.name for flat in self.columns]

    def take(self, rows: Sequence[int]) -> "Flat":
        columns = [column.take(rows) for column in self.columns]
        return Flat(columns, picked(self.body_rows, rows), self.gather)

    def batches(self) -> Iterator["Flat"]:
        """Itself, or some rows at a time if its columns are too long to hold."""
        height = len(self.body_rows)
        if height <= _BATCH or not any(isinstance(it.values, Spooled) for it in self.columns):
            return iter([self])
        return (self.take(range(height)[at : at + _BATCH]) for at in range(0, height, _BATCH))

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(flat.in_place() for flat in self.columns), strict=True)

    def records(self) -> Iterator[dict[str, Any]]:
        names = self.names
        if not self.gather:
            return (dict(zip(names, row, strict=True)) for row in self.rows())
        alike: dict[object, list[int]] = {}
        for number, flat in enumerate(self.columns):
            alike.setdefault(flat.column.path or number, []).append(number)
        return (
            {names[n[0]]: [row[i] for i in n] if n[1:] else row[n[0]] for n in alike.values()}
            for row in self.rows()
        )

    def with_companions(self) -> "Flat":
        """For stores with one type to a column: misfits move to a text column beside their own."""
        if not any(flat.misfits for flat in self.columns):
            return self
        taken = set(self.names)
        columns = []
        for column, values, misfits, row_units in self.columns:
            columns.append(FlatColumn(column, values, {}, row_units))
            if misfits:
                name = fresh_name(f"{column.name} (text)", taken)
                texts = [misfits.get(row) for row in range(len(values))]
                columns.append(FlatColumn(Column(name, (*column.path, "(text)")), texts))
        return self._replace(columns=columns)


def fresh_name(name: str, taken: set[str]) -> str:
    """A name for an added column that no other has. It counts as taken from now on."""
    while name in taken:
        name += "_"
    taken.add(name)
    return name
