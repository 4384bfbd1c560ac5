"""Which documents a dataset has, in a temporary database, so that memory does not grow."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from gridwright.batch.entries import Entry
from gridwright.sources.urls import without_fingerprints

# The same content at a URL that differs only in its secrets is one document with a renewed token.
_SAME = """document_id = new.document_id
    OR (source = new.source AND sha256 = new.sha256 AND new.status = 'done')"""
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    CREATE TABLE known (
        document_id TEXT PRIMARY KEY, status, sha256, stamp, options_hash, tables, needs_review,
        is_partial, source, part
    ) WITHOUT ROWID;
    CREATE INDEX known_content ON known (source, sha256);
    CREATE TABLE seen (document_id TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE outdated (part, document_id, tables);
    CREATE TRIGGER superseding BEFORE INSERT ON known BEGIN
        INSERT INTO outdated SELECT part, document_id, tables FROM known WHERE {_SAME};
        DELETE FROM known WHERE {_SAME};
    END;
"""


class IndexRow(NamedTuple):
    """What a rerun needs of a row of the manifest."""

    document_id: str
    status: str
    sha256: str | None
    stamp: str | None
    options_hash: str
    tables: int
    needs_review: bool
    is_partial: bool
    source: str


class ManifestIndex:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # SQLite spills it to a file, and removes that
        self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def enter(self, part: int, entries: Iterable[Entry]) -> None:
        """Parts come in order, and a document's last entry outdates the one before."""
        statement = "INSERT INTO known VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        rows = map(attrgetter(*IndexRow._fields), entries)
        values = ((*row, without_fingerprints(ascii(source)), part) for *row, source in rows)
        self._database.executemany(statement, values)

    def get(self, document_id: str) -> IndexRow | None:
        query = "SELECT * FROM known WHERE document_id = ?"
        row = self._database.execute(query, (document_id,)).fetchone()
        return IndexRow(*row[:-1]) if row else None

    def mark_seen(self, document_id: str) -> bool:
        """False if it was seen before in this run, as inputs may overlap."""
        statement = "INSERT OR IGNORE INTO seen VALUES (?)"
        return self._database.execute(statement, (document_id,)).rowcount == 1

    def take_outdated(self) -> Iterator[tuple[int, dict[str, int]]]:
        """For each part, its documents that a later one has again, with their count of tables."""
        rows = self._database.execute("SELECT * FROM outdated ORDER BY part")
        for part, own in groupby(rows, key=itemgetter(0)):
            yield part, {document_id: tables for _, document_id, tables in own}
        self._database.execute("DELETE FROM outdated")
