"""A table's data rows under a contract's keys."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from types import NoneType
from typing import Any, NamedTuple

from gridwright.interpret.types import TypedColumn
from gridwright.interpret.types.column import picked
from gridwright.text.markers import is_missing

RowKey = tuple[Any, ...]
Rows = Sequence[int]
NUMERIC = ("integer", "decimal")
FROM_TEXT: dict[str, Callable[[str], Any]] = {  # as `plain` writes each type
    "text": str,
    "boolean": "true".__eq__,
    "integer": int,
    "decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
}
_IN_JSON = ("text", "boolean", "integer")


def in_rows(column: TypedColumn, rows: Rows) -> TypedColumn:
    """`rows` are in order, so as many as the column has are all of them."""
    return column if len(rows) == len(column.values) else column.take(rows)


def text_column(texts: Sequence[str]) -> TypedColumn:
    return TypedColumn("text", [text or None for text in texts], texts=texts)


def is_blank(column: TypedColumn) -> bool:
    return not column.misfits and all(value is None for value in column.values)


def empty_cells(column: TypedColumn) -> int:
    """How many have no value. Text keeps its "n/a", which counts once it repeats."""
    if column.type == "text":
        counts = Counter(column.texts).items()
        return sum(n for text, n in counts if not text or (n > 1 and is_missing(text)))
    return gaps_in(column.values) - len(column.misfits)


def gaps_in(values: Sequence[Any]) -> int:
    # Comparing a Decimal with None is slow.
    return 0 if all(values) else list(map(type, values)).count(NoneType)


class KeyedRecords(NamedTuple):
    columns: Mapping[str, TypedColumn]  # by key
    body_rows: Rows  # the row of the source's body behind each record
    paths: Sequence[tuple[str, ...]] = ()  # sections, then the row's label; where it has sections
    swings: Mapping[str, Sequence[float]] = {}  # by key, how far each column has moved lately

    @property
    def height(self) -> int:
        return len(self.body_rows)

    def column(self, key: str) -> TypedColumn:
        """An empty one where there is none."""
        return self.columns[key] if key in self.columns else text_column([""] * self.height)

    def take(self, rows: Rows) -> KeyedRecords:
        if len(rows) == self.height:
            return self
        columns = {key: column.take(rows) for key, column in self.columns.items()}
        paths = picked(self.paths, rows) if self.paths else []
        return KeyedRecords(columns, picked(self.body_rows, rows), paths, self.swings)

    def rows(self, keys: Sequence[str]) -> list[RowKey]:
        """Each record's values in these columns, or its number if there are none."""
        if not keys or not set(keys) <= self.columns.keys():
            return [(row + 1,) for row in range(self.height)]
        return list(zip(*(self.columns[key].in_place() for key in keys), strict=True))

    def row_names(self, keys: Sequence[str]) -> list[str]:
        return [" / ".join(map(str, key)) for key in self.rows(keys)]

    def has_values_of(self, other: KeyedRecords, keys: Sequence[str] = ()) -> bool:
        """In these columns, or else in all."""
        return bool(keys or self.columns.keys() == other.columns.keys()) and all(
            self.columns[key].in_place() == other.columns[key].in_place()
            for key in keys or self.columns
        )

    def to_dict(self) -> dict[str, Any]:
        columns = {key: _stored(column) for key, column in self.columns.items()}
        is_whole_body = self.body_rows == range(self.height)
        rows = self.height if is_whole_body else self.body_rows
        return self._asdict() | {"columns": columns, "body_rows": rows}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> KeyedRecords:
        columns = {key: _restored(column) for key, column in data["columns"].items()}
        rows = range(data["body_rows"]) if isinstance(data["body_rows"], int) else data["body_rows"]
        return cls(columns, rows, list(map(tuple, data["paths"])), data["swings"])


def _stored(column: TypedColumn) -> dict[str, Any]:
    values, lines = column.values, "\n".join(column.texts)
    if column.type not in _IN_JSON:
        values = [None if value is None else str(value) for value in values]
    return {
        "type": column.type,
        "unit": column.unit,
        "format": column.format,
        "values": values,
        # One string is much quicker to store than many, and will do unless a text has two lines.
        "texts": lines if lines.count("\n") + 1 == len(values) else list(column.texts),
        "misfits": list(column.misfits.items()),
        "row_units": list(column.row_units.items()),
    }


def _restored(data: dict[str, Any]) -> TypedColumn:
    if data["type"] not in _IN_JSON:
        parse = FROM_TEXT[data["type"]]
        data["values"] = [text and parse(text) for text in data["values"]]
    if isinstance(data["texts"], str):
        data["texts"] = data["texts"].split("\n")
    data.update(misfits=dict(data["misfits"]), row_units=dict(data["row_units"]))
    return TypedColumn(**data)


def paired(old: KeyedRecords, new: KeyedRecords, row_key: Sequence[str]) -> tuple[Rows, Rows]:
    """The old and new rows of the keys that both have. Equal keys go by section, then by order."""
    if not row_key or not set(row_key) <= old.columns.keys() & new.columns.keys():
        return (range(min(old.height, new.height)),) * 2
    if old.has_values_of(new, row_key) and old.paths == new.paths:
        return range(old.height), range(new.height)
    by_section = bool(old.paths and new.paths) and len(set(old.rows(row_key))) < old.height
    known = {key: row for row, key in enumerate(_identities(old, row_key, by_section))}
    found = list(map(known.get, _identities(new, row_key, by_section)))
    new_rows = [row for row, then in enumerate(found) if then is not None]
    return picked(found, new_rows), new_rows


def _identities(records: KeyedRecords, row_key: Sequence[str], by_section: bool) -> Sequence[Any]:
    """Each row's key in any letter case, with a count added where it came before."""
    parts = [_caseless(records.columns[key].in_place()) for key in row_key]
    parts += [records.paths] * by_section
    keys = list(zip(*parts, strict=True)) if parts[1:] else parts[0]
    if len(set(keys)) == len(keys):
        return keys
    seen: Counter[Any] = Counter()
    numbered = []
    for key in keys:
        numbered.append((key, seen[key]) if seen[key] else key)
        seen[key] += 1
    return numbered


def _caseless(values: Sequence[Any]) -> Sequence[Any]:
    return [value.casefold() if isinstance(value, str) else value for value in values]
