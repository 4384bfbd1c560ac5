"""A table's data rows under a contract's keys."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from types import NoneType
from typing import Any, NamedTuple

from gridwright.interpret.flat import renumbered, with_misfits
from gridwright.interpret.types import ColumnType, TypedColumn, is_missing

RowKey = tuple[Any, ...]
Rows = Sequence[int]
NUMERIC = ("integer", "decimal")
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
}


class Series(NamedTuple):
    """One column of the records."""

    type: ColumnType
    values: Sequence[Any]  # None where missing or a misfit
    texts: Sequence[str]  # as shown
    misfits: Mapping[int, str] = {}
    unit: str = ""
    row_units: Mapping[int, str] = {}
    format: str = ""

    @classmethod
    def of(cls, typed: TypedColumn, texts: Sequence[str]) -> Series:
        unit = typed.unit or ""
        return cls(
            typed.type, typed.values, texts, typed.misfits, unit, typed.row_units, typed.format
        )

    def take(self, rows: Sequence[int]) -> Series:
        if len(rows) == len(self.values):
            return self
        return self._replace(
            values=[self.values[row] for row in rows],
            texts=[self.texts[row] for row in rows],
            misfits=renumbered(self.misfits, rows),
            row_units=renumbered(self.row_units, rows),
        )

    def in_place(self) -> Sequence[Any]:
        return with_misfits(self.values, self.misfits)

    @property
    def empty(self) -> int:
        """How many cells have no value. Text keeps its "n/a", which counts once it repeats."""
        if self.type == "text":
            counts = Counter(self.texts).items()
            return sum(n for text, n in counts if not text or (n > 1 and is_missing(text)))
        return gaps_in(self.values) - len(self.misfits)

    @property
    def is_empty(self) -> bool:
        return not self.misfits and all(value is None for value in self.values)


def gaps_in(values: Sequence[Any]) -> int:
    return list(map(type, values)).count(NoneType)  # comparing a Decimal with None is slow


class Records(NamedTuple):
    columns: Mapping[str, Series]  # by key
    body_rows: Sequence[int]  # the row of the source's body behind each record
    paths: Sequence[tuple[str, ...]] = ()  # sections, then the row's label; where it has sections
    swings: Mapping[str, Sequence[float]] = {}  # by key, how far each column has moved lately

    @property
    def height(self) -> int:
        return len(self.body_rows)

    def take(self, rows: Sequence[int]) -> Records:
        columns = {key: series.take(rows) for key, series in self.columns.items()}
        paths = [self.paths[row] for row in rows] if self.paths else ()
        return Records(columns, [self.body_rows[row] for row in rows], paths, self.swings)

    def rows(self, keys: Sequence[str]) -> list[RowKey]:
        """Each record's values in these columns, or its number if there are none."""
        if not keys or not set(keys) <= self.columns.keys():
            return [(row + 1,) for row in range(self.height)]
        return list(zip(*(self.columns[key].in_place() for key in keys), strict=True))

    def has_values_of(self, other: Records) -> bool:
        return self.columns.keys() == other.columns.keys() and all(
            list(series.in_place()) == list(other.columns[key].in_place())
            for key, series in self.columns.items()
        )

    def to_dict(self) -> dict[str, Any]:
        columns = {key: _stored(series) for key, series in self.columns.items()}
        return {
            "columns": columns,
            "body_rows": list(self.body_rows),
            "paths": self.paths,
            "swings": self.swings,
        }

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Records:
        columns = {key: _restored(series) for key, series in data["columns"].items()}
        return cls(columns, data["body_rows"], list(map(tuple, data["paths"])), data["swings"])


def _stored(series: Series) -> dict[str, Any]:
    values = series.values
    if series.type in _FROM_TEXT:
        values = [None if value is None else str(value) for value in values]
    sparse = {name: list(getattr(series, name).items()) for name in ("misfits", "row_units")}
    return series._asdict() | sparse | {"values": list(values), "texts": list(series.texts)}


def _restored(data: dict[str, Any]) -> Series:
    series = Series(**data)._replace(
        misfits=dict(data["misfits"]), row_units=dict(data["row_units"])
    )
    if parse := _FROM_TEXT.get(series.type):
        return series._replace(values=[text and parse(text) for text in series.values])
    return series


def paired(old: Records, new: Records, row_key: Sequence[str]) -> tuple[Rows, Rows]:
    """The old and new rows of the keys that both have. Equal keys go by section, then by order."""
    if not set(row_key) <= old.columns.keys() & new.columns.keys():
        row_key = ()
    old_keys, new_keys = old.rows(row_key), new.rows(row_key)
    if old.paths and new.paths and len(set(old_keys)) < old.height:
        old_keys, new_keys = (
            list(zip(old_keys, old.paths, strict=True)),
            list(zip(new_keys, new.paths, strict=True)),
        )
    if old_keys == new_keys:
        return range(old.height), range(new.height)
    old_keys, new_keys = (list(map(_caseless, keys)) for keys in (old_keys, new_keys))
    known = {key: row for row, key in enumerate(_numbered(old_keys))}
    pairs = [(known[key], row) for row, key in enumerate(_numbered(new_keys)) if key in known]
    return [row for row, _ in pairs], [row for _, row in pairs]


def _caseless(key: RowKey) -> RowKey:
    return tuple(part.casefold() if isinstance(part, str) else part for part in key)


def _numbered(keys: list[RowKey]) -> list[RowKey]:
    """The keys, with a count added to those that came before."""
    if len(set(keys)) == len(keys):
        return keys
    seen: Counter[RowKey] = Counter()
    numbered = []
    for key in keys:
        numbered.append((*key, seen[key]) if seen[key] else key)
        seen[key] += 1
    return numbered
