"""The readings of a run, in a temporary database, so that memory does not grow with them."""

import os
import pickle
import re
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gridwright.batch.entries import InputFile
from gridwright.combine.parts import ColumnTexts, Reading
from gridwright.errors import WriteError

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -500;
    CREATE TABLE inputs (number INTEGER PRIMARY KEY, id UNIQUE, location, source, first, reading);
    CREATE INDEX sources ON inputs (source);
    CREATE TABLE listing (key, location, PRIMARY KEY (key, location)) WITHOUT ROWID;
    CREATE TABLE columns (handle INTEGER PRIMARY KEY, texts);
    CREATE TABLE seen (digest PRIMARY KEY, source) WITHOUT ROWID;
"""


def in_order(name: str) -> str:
    """2.pdf comes before 10.pdf."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold())


class Spool:
    def __init__(self) -> None:
        # SQLite spills it to a file, and removes that.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(_SCHEMA)
        weakref.finalize(self, self._database.close)
        self._count = 0

    def start_listing(self, locations: Iterable[str]) -> None:
        self._database.execute("DELETE FROM listing")
        rows = ((os.fsencode(in_order(it)), os.fsencode(it)) for it in locations)
        self._write("INSERT OR IGNORE INTO listing VALUES (?, ?)", rows)

    def listing(self) -> Iterator[str]:
        """The files of one input, by name."""
        rows = self._database.execute("SELECT location FROM listing ORDER BY key, location")
        return (os.fsdecode(location) for (location,) in rows)

    def add_input(self, source: str, document_id: str | None, location: str | None = None) -> None:
        """One with a location waits to be read. One that an earlier input names is not added."""
        row = document_id, location and os.fsencode(location), os.fsencode(source)
        self._write("INSERT OR IGNORE INTO inputs (id, location, source) VALUES (?, ?, ?)", [row])

    def files(self) -> Iterator[InputFile]:
        rows = self._database.execute("SELECT location FROM inputs WHERE location NOT NULL")
        return (InputFile(os.fsdecode(location)) for (location,) in rows)

    def files_waiting(self) -> int:
        return int(self._one("SELECT count(location) FROM inputs"))

    def has_source(self, source: str) -> bool:
        return bool(self._one("SELECT 1 FROM inputs WHERE source = ?", os.fsencode(source)))

    def add_reading(self, document_id: str, reading: Reading) -> None:
        first, rest = self.add_columns(reading.data), pickle.dumps(reading._replace(data=()))
        row = first, rest, None if reading.is_own_result else document_id, document_id
        self._write("UPDATE inputs SET first = ?, reading = ?, id = ? WHERE id = ?", [row])

    def __contains__(self, path: object) -> bool:
        """Whether this file is one of the inputs, and not an earlier result."""
        return bool(
            self._one("SELECT 1 FROM inputs WHERE id = ?", InputFile(str(path)).document_id)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, ()  # a pickled table takes its values along, and forgets its inputs

    def add_columns(self, data: Sequence[bytes]) -> int:
        """The handle of the first. The others' follow it."""
        first, self._count = self._count + 1, self._count + len(data)
        self._write("INSERT INTO columns VALUES (?, ?)", list(enumerate(data, first)))
        return first

    def readings(self) -> Iterator[tuple[int, Reading]]:
        """In the order of the inputs, each with the handle of its first column."""
        query = "SELECT first, source, reading FROM inputs ORDER BY number"
        for first, source, reading in self._database.execute(query):
            yield first, pickle.loads(reading)._replace(source=os.fsdecode(source))

    def column(self, handle: int) -> ColumnTexts:
        query = "SELECT texts FROM columns WHERE handle = ?"
        return ColumnTexts.unpacked(self._one(query, handle))

    def earlier(self, digest: str, source: str) -> str | None:
        """The source that had this digest before, if any did."""
        if twin := self._one("SELECT source FROM seen WHERE digest = ?", digest):
            return os.fsdecode(twin)
        self._write("INSERT INTO seen VALUES (?, ?)", [(digest, os.fsencode(source))])
        return None

    def _one(self, query: str, *values: object) -> Any:
        return (self._database.execute(query, values).fetchone() or [None])[0]

    def _write(self, statement: str, rows: Iterable[tuple[Any, ...]]) -> None:
        try:
            self._database.executemany(statement, rows)
        except sqlite3.Error as error:
            raise WriteError(f"cannot keep the rows in a temporary file: {error}") from error
