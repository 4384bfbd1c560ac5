"""SQLite: tables are added to a database, in one transaction."""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from gridwright.base_table import BaseTable
from gridwright.core.files import replacing
from gridwright.errors import WriteError
from gridwright.interpret.records.flat import Flat, FlatColumn
from gridwright.options import Settings
from gridwright.writers.description import describe
from gridwright.writers.identity import table_keys
from gridwright.writers.items import flat_for
from gridwright.writers.names import UniqueNames, source_stem
from gridwright.writers.values import fit_64_bits, fit_floats, plain_column

CATALOGUE = "gridwright_tables"


def write(tables: Iterable[BaseTable], path: Path, settings: Settings) -> None:
    try:
        if path.exists():
            _add(tables, path, settings)
        else:
            with replacing(path) as draft:
                _add(tables, draft, settings)
    except sqlite3.Error as error:
        raise WriteError(f"cannot write {path}: {error}") from error


def _add(tables: Iterable[BaseTable], path: Path, settings: Settings) -> None:
    with closing(sqlite3.connect(path, isolation_level=None)) as database, database:
        database.execute("BEGIN IMMEDIATE")
        names = _Names(database)
        entries = []
        for table in tables:
            flat = flat_for(table, settings).with_companions()
            if flat.columns:
                name = names.for_table(table, keys := table_keys(table))
                _create(database, name, flat)
                entries.append((name, " ".join(keys) or None, json.dumps(describe(table, flat))))
        database.execute(
            f"CREATE TABLE IF NOT EXISTS {CATALOGUE} "
            "(name TEXT PRIMARY KEY, origin TEXT, description TEXT)"
        )
        database.executemany(f"INSERT OR REPLACE INTO {CATALOGUE} VALUES (?, ?, ?)", entries)


class _Names:
    """A table replaces only its own earlier copy."""

    def __init__(self, database: sqlite3.Connection) -> None:
        present = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        self.unique = UniqueNames()
        for name in present:
            self.unique(name)
        self.earlier: dict[str, str] = {}  # by key
        self.replaced: set[str] = set()
        if CATALOGUE in present:
            rows = database.execute(f"SELECT origin, name FROM {CATALOGUE} WHERE origin NOT NULL")
            self.earlier = {key: name for origin, name in rows for key in origin.split()}

    def for_table(self, table: BaseTable, keys: list[str]) -> str:
        for name in map(self.earlier.get, keys):
            if name and name not in self.replaced:
                self.replaced.add(name)
                return name
        stem = re.sub(r"[-.]", "_", source_stem(table.source))
        # Names that start so would need quoting, or are reserved.
        prefix = "t_" if re.match(r"\d|sqlite(?:_|$)", stem, re.IGNORECASE) else ""
        return self.unique(f"{prefix}{stem}_{table.number}")


def _create(database: sqlite3.Connection, name: str, flat: Flat) -> None:
    unique = UniqueNames()  # SQLite tells no "Total" from "total"
    in_batches = ([_kind(column) for column in batch.columns] for batch in flat.batches())
    kinds = ["TEXT" if "TEXT" in own else own[0] for own in zip(*in_batches, strict=True)]
    names = [_quoted(unique(each.replace("\0", "\ufffd"))) for each in flat.names]
    columns = ", ".join(f"{each} {kind}" for each, kind in zip(names, kinds, strict=True))
    database.execute(f"DROP TABLE IF EXISTS {_quoted(name)}")
    database.execute(f"CREATE TABLE {_quoted(name)} ({columns})")
    insert = f"INSERT INTO {_quoted(name)} VALUES ({','.join('?' * len(names))})"
    for batch in flat.batches():
        database.executemany(insert, zip(*map(_values, batch.columns, kinds), strict=True))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _kind(flat: FlatColumn) -> str:
    """Numbers that 64 bits do not hold are kept as text, digit for digit."""
    kind, values = flat.column.type, flat.values
    if kind == "boolean" or (kind == "integer" and fit_64_bits(values)):
        return kind.upper()
    return "REAL" if kind == "decimal" and fit_floats(values) else "TEXT"


def _values(flat: FlatColumn, kind: str) -> Sequence[Any]:
    if kind == "REAL":
        return list(map(float, plain_column(flat, "nan")))  # it stores NaN as NULL
    return plain_column(flat, None) if kind == "TEXT" else flat.values
