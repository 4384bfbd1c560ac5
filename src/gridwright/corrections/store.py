"""The user's file of corrections, and of the documents that are open on the review page.

A document is known by the SHA-256 of its content. Its corrections are a list of steps that only
grows, undo among them, and each corrected table is kept as it was read.
"""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from gridwright.core.content import Content
from gridwright.core.files import CORRECTION_STORE_ID
from gridwright.errors import GridwrightError
from gridwright.options import Options

VERSION = 1
_SCHEMA = f"""
PRAGMA application_id = {CORRECTION_STORE_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE steps (
    document TEXT, position INTEGER, name TEXT, made REAL, step BLOB,
    PRIMARY KEY (document, position)
);
CREATE TABLE originals (document TEXT, key TEXT, cells BLOB, PRIMARY KEY (document, key));
CREATE TABLE open (document TEXT PRIMARY KEY, details TEXT, shown INTEGER, used REAL);
CREATE TABLE contents (document TEXT PRIMARY KEY, data BLOB)
"""

Step = dict[str, Any]


class StoreError(GridwrightError):
    """The file of corrections cannot be used."""


class StaleError(GridwrightError):
    """What an action was meant for has changed since it was shown."""


class Saved(NamedTuple):
    steps: list[Step]
    originals: dict[str, str]  # by a table's key, as a `cells` file


class CorrectedFile(NamedTuple):
    document: str
    name: str
    steps: int
    changed: float  # seconds since 1970


class OpenFile(NamedTuple):
    document: str
    name: str
    content_type: str | None
    page_count: int
    keywords: Mapping[str, Any]  # how it is read; never its password
    shown: int | None = None  # the number of the table that was last on show


def document_key(content: Content) -> str:
    return sha256(content.data).hexdigest()


def default_path() -> Path:
    import click

    named = os.environ.get("GRIDWRIGHT_CORRECTIONS")
    return Path(named or Path(click.get_app_dir("gridwright"), "corrections.db")).expanduser()


def store_for(options: Options) -> "CorrectionStore":
    """A file that is named must be there, while the user's own may be still to come."""
    path = Path(options.corrections).expanduser() if options.corrections else default_path()
    if options.corrections and not path.is_file():
        raise StoreError(f"cannot read the corrections {path}: there is no such file")
    return CorrectionStore(path)


class CorrectionStore:
    """Each call is a transaction, which is on the disk when it returns."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def saved(self, document: str) -> Saved:
        steps = self._rows("SELECT step FROM steps WHERE document = ? ORDER BY position", document)
        originals = self._rows("SELECT key, cells FROM originals WHERE document = ?", document)
        try:
            return Saved(
                [_unpacked(it) for (it,) in steps], {k: _unpacked(v) for k, v in originals}
            )
        except (zlib.error, ValueError) as error:
            raise StoreError(f"the corrections in {self.path} are damaged") from error

    def add_step(
        self, document: str, name: str, position: int, step: Step, originals: Mapping[str, str]
    ) -> None:
        with self._writing() as db:
            query = "SELECT count(*) FROM steps WHERE document = ?"
            if db.execute(query, (document,)).fetchone() != (position,):
                raise StaleError("the document's corrections were changed by another program")
            row = (document, position, json.dumps(name), time.time(), _packed(step))
            db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", row)
            rows = [(document, key, _packed(cells)) for key, cells in originals.items()]
            db.executemany("INSERT INTO originals VALUES (?, ?, ?)", rows)

    def corrected_files(self) -> list[CorrectedFile]:
        """The latest first."""
        query = "SELECT document, name, count(*), max(made) FROM steps GROUP BY 1 ORDER BY 4 DESC"
        return [
            CorrectedFile(key, json.loads(name), *rest) for key, name, *rest in self._rows(query)
        ]

    def delete_corrections(self, document: str) -> None:
        self._delete(document, "steps", "originals")

    def open_files(self) -> list[OpenFile]:
        """The one that was used last comes first."""
        rows = self._rows("SELECT document, details, shown FROM open ORDER BY used DESC")
        return [OpenFile(key, shown=shown, **json.loads(details)) for key, details, shown in rows]

    def keep_open(self, file: OpenFile, data: bytes) -> None:
        details = {k: v for k, v in file._asdict().items() if k not in ("document", "shown")}
        with self._writing() as db:
            row = (file.document, json.dumps(details), file.shown, time.time())
            db.execute("REPLACE INTO open VALUES (?, ?, ?, ?)", row)
            db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (file.document, data))

    def note_shown(self, document: str, table: int) -> None:
        with self._writing() as db:
            statement = "UPDATE open SET shown = ?, used = ? WHERE document = ?"
            db.execute(statement, (table, time.time(), document))

    def content(self, file: OpenFile) -> Content:
        ((data,),) = self._rows("SELECT data FROM contents WHERE document = ?", file.document)
        return Content(data, file.name, file.content_type)

    def close(self, document: str) -> None:
        self._delete(document, "open", "contents")

    def _delete(self, document: str, *tables: str) -> None:
        with self._writing() as db:
            db.execute("PRAGMA secure_delete = ON")
            for table in tables:
                db.execute(f"DELETE FROM {table} WHERE document = ?", (document,))

    def _rows(self, query: str, *values: Any) -> list[Any]:
        if not self.path.exists():
            return []
        with self._connected() as db:
            return db.execute(query, values).fetchall() if self._is_ready(db) else []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._connected() as db, db:
            db.execute("PRAGMA auto_vacuum = FULL")  # a closed document gives its room back
            db.execute("BEGIN IMMEDIATE")
            for statement in () if self._is_ready(db) else _SCHEMA.split(";"):
                db.execute(statement)
            yield db

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
                self.path.touch(0o600)
            with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as db:
                yield db
        except (sqlite3.Error, OSError, OverflowError) as error:
            raise StoreError(f"cannot use the corrections in {self.path}: {error}") from error

    def _is_ready(self, db: sqlite3.Connection) -> bool:
        """False for a new file."""
        count = "SELECT count(*) FROM sqlite_master"
        query = f"SELECT * FROM pragma_application_id, pragma_user_version, ({count})"
        application, version, tables = db.execute(query).fetchone()
        if tables and application != CORRECTION_STORE_ID:
            raise StoreError(f"{self.path} is another database, not a file of corrections")
        if version > VERSION:
            raise StoreError(f"{self.path} has format version {version}; upgrade gridwright")
        return bool(tables)


def _packed(value: Any) -> bytes:
    return zlib.compress(json.dumps(value, default=lambda number: number.item()).encode(), 1)


def _unpacked(data: bytes) -> Any:
    return json.loads(zlib.decompress(data))
