"""The readings of a run, in a temporary database, so that memory does not grow with them."""

import os
import pickle
import sqlite3
import weakref
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from gridwright.batch.entries import InputFile
from gridwright.combine.parts import ColumnTexts, Reading
from gridwright.errors import WriteError

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -500;
    CREATE TABLE inputs (number INTEGER PRIMARY KEY, id UNIQUE, location, source, first, reading);
    CREATE INDEX sources ON inputs (source);
    CREATE TABLE columns (handle INTEGER PRIMARY KEY, texts);
    CREATE TABLE seen (digest PRIMARY KEY, source) WITHOUT ROWID;
"""


class Spool:
    def __init__(self, output: str | None = None) -> None:
        self._output = output and InputFile(output).document_id
        # SQLite spills it to a file, and removes that.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(_SCHEMA)
        weakref.finalize(self, self._database.close)
        self._count = 0

    def add_input(self, source: str) -> int:
        self._write("INSERT INTO inputs (source) VALUES (?)", [(os.fsencode(source),)])
        return int(self._one("SELECT max(number) FROM inputs"))

    def add_file(self, file: InputFile, source: str) -> None:
        """One that several inputs name is read once."""
        row = file.document_id, os.fsencode(file.location), os.fsencode(source)
        self._write("INSERT OR IGNORE INTO inputs (id, location, source) VALUES (?, ?, ?)", [row])

    def files(self) -> Iterator[InputFile]:
        rows = self._database.execute("SELECT location FROM inputs WHERE location NOT NULL")
        return (InputFile(os.fsdecode(location)) for (location,) in rows)

    def files_waiting(self) -> int:
        return int(self._one("SELECT count(location) FROM inputs"))

    def number_of(self, document_id: str) -> int:
        return int(self._one("SELECT number FROM inputs WHERE id = ?", document_id))

    def add_reading(self, number: int, reading: Reading) -> None:
        is_output = reading.error and self._output and number == self._number_of_output
        if is_output or self._is_earlier_result(reading):
            reading = Reading(is_passed_over=True)
            self._write("UPDATE inputs SET id = NULL WHERE number = ?", [(number,)])
        row = self.add_columns(reading.data), pickle.dumps(reading._replace(data=())), number
        self._write("UPDATE inputs SET first = ?, reading = ? WHERE number = ?", [row])

    @property
    def _number_of_output(self) -> int | None:
        return self._one("SELECT number FROM inputs WHERE id = ?", self._output)  # type: ignore[no-any-return]

    def _is_earlier_result(self, reading: Reading) -> bool:
        """A run that writes into the folder that it reads must not double its rows next time."""
        columns = reading.parts[0].columns if len(reading.parts) == 1 else ()
        if [column.path for column in columns[:2]] != [("source",), ("page",)]:
            return False
        sources = set(ColumnTexts(*pickle.loads(reading.data[columns[0].place])).plain)
        query = "SELECT 1 FROM inputs WHERE source = ?"
        return any(self._one(query, os.fsencode(source)) for source in sources)

    def __contains__(self, path: object) -> bool:
        """Whether this file is one of the inputs."""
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
        return ColumnTexts(*pickle.loads(self._one(query, handle)))

    def earlier(self, digest: str, source: str) -> str | None:
        """The source that had this digest before, if any did."""
        if twin := self._one("SELECT source FROM seen WHERE digest = ?", digest):
            return os.fsdecode(twin)
        self._write("INSERT INTO seen VALUES (?, ?)", [(digest, os.fsencode(source))])
        return None

    def _one(self, query: str, *values: object) -> Any:
        return (self._database.execute(query, values).fetchone() or [None])[0]

    def _write(self, statement: str, rows: Sequence[tuple[Any, ...]]) -> None:
        try:
            self._database.executemany(statement, rows)
        except sqlite3.Error as error:
            raise WriteError(f"cannot keep the rows in a temporary file: {error}") from error


class Spooled(Sequence[Any]):
    """A long column, of which one part is in memory at a time."""

    def __init__(self, starts: Sequence[int], load: Callable[[int], Sequence[Any]]) -> None:
        self._starts = starts  # the first row of each part, and then the number of rows
        self._load = lru_cache(maxsize=1)(load)

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(map(self._load, range(len(self._starts) - 1)))

    def __getitem__(self, index: Any) -> Any:
        rows = range(len(self))[index]
        if isinstance(rows, int):
            part = bisect_right(self._starts, rows) - 1
            return self._load(part)[rows - self._starts[part]]
        if rows.step != 1 or not rows:
            return [self[row] for row in rows]
        values: list[Any] = []
        for part in range(
            bisect_right(self._starts, rows[0]) - 1, bisect_right(self._starts, rows[-1])
        ):
            start = self._starts[part]
            values += self._load(part)[max(rows.start - start, 0) : rows.stop - start]
        return values

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)
