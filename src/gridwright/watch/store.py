"""The SQLite file. A run costs a few indexed look-ups, however many snapshots there are."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from gridwright.contracts import Event
from gridwright.contracts.file import from_toml, to_toml
from gridwright.core.files import WATCH_STORE_ID
from gridwright.core.findings import Finding
from gridwright.errors import suggestion
from gridwright.watch.model import Snapshot, Status, Watch, WatchError

VERSION = 2
_WAIT_FOR_LOCK = 600  # seconds
_LAST = 2**62
_SCHEMA = f"""
PRAGMA application_id = {WATCH_STORE_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE watches (name TEXT PRIMARY KEY, source TEXT, options TEXT, contract TEXT);
CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    watch TEXT, taken TEXT, status TEXT, held_rows INTEGER, details TEXT
);
CREATE INDEX snapshots_by_status ON snapshots (watch, status, id);
CREATE TABLE blobs (sha256 TEXT UNIQUE, zlib BLOB)
"""
_OWN_COLUMNS = ("id", "watch", "taken", "status", "held_rows")

Mode = Literal["read", "write", "create"]


@contextmanager
def opened(path: Path, *, may_create: bool = False) -> Iterator["Store"]:
    if not (may_create or path.exists()):
        raise WatchError(f"there is no store at {path}; `watch add` makes one")
    try:
        if not path.exists():
            path.touch(0o600)  # pages behind a login are for their owner alone
        with closing(sqlite3.connect(path, timeout=_WAIT_FOR_LOCK, isolation_level=None)) as db:
            yield Store(db, path)
    except (sqlite3.Error, zlib.error, OSError) as error:
        raise WatchError(f"cannot use the store {path}: {error}") from error


@contextmanager
def transaction(path: Path, mode: Mode) -> Iterator["Store"]:
    with opened(path, may_create=mode == "create") as store, store.transaction(mode):
        yield store


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Store:
    def __init__(self, db: sqlite3.Connection, path: Path) -> None:
        self._db, self._path = db, path

    @contextmanager
    def transaction(self, mode: Mode) -> Iterator[None]:
        """All that the block writes is kept, or none of it. Writers wait for each other."""
        with self._db:
            self._db.execute("BEGIN" if mode == "read" else "BEGIN IMMEDIATE")
            self._check_format(may_create=mode == "create")
            yield

    def _check_format(self, *, may_create: bool) -> None:
        if self._value("PRAGMA application_id") == WATCH_STORE_ID:
            if (version := self._value("PRAGMA user_version")) != VERSION:
                advice = "upgrade gridwright" if version > VERSION else "start a new store"
                raise WatchError(
                    f"the store {self._path} has format version {version}, and this gridwright "
                    f"reads version {VERSION}; {advice}"
                )
        elif self._value("SELECT 1 FROM sqlite_master"):
            raise WatchError(f"{self._path} is another program's database, not a store of watches")
        elif not may_create:
            raise WatchError(f"the store {self._path} is empty; `watch add` fills it")
        else:
            for statement in _SCHEMA.split(";"):
                self._db.execute(statement)

    def _value(self, query: str, *values: Any) -> Any:
        return (self._db.execute(query, values).fetchone() or [None])[0]

    def names(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT name FROM watches ORDER BY name")]

    def watch(self, name: str) -> Watch:
        query = "SELECT source, options, contract FROM watches WHERE name = ?"
        for source, options, contract in self._db.execute(query, (name,)):
            return Watch(name, json.loads(source), json.loads(options), from_toml(contract))
        raise WatchError(f"there is no watch {name!r}{suggestion(name, self.names())}")

    def contract_part(self, name: str) -> bytes:
        """A watch's contract, as a snapshot keeps it."""
        return str(self._value("SELECT contract FROM watches WHERE name = ?", name)).encode()

    def save_watch(self, watch: Watch) -> None:
        source = json.dumps(watch.source)  # a file's name need not be valid text
        row = (watch.name, source, json.dumps(watch.options), to_toml(watch.contract))
        self._db.execute("REPLACE INTO watches VALUES (?, ?, ?, ?)", row)

    def remove_watch(self, name: str) -> None:
        self._db.execute("DELETE FROM watches WHERE name = ?", (name,))
        self._db.execute("DELETE FROM snapshots WHERE watch = ?", (name,))
        self.drop_unused_blobs()

    def snapshot(self, name: str, number: int) -> Snapshot:
        for snapshot in self._select("watch = ? AND id = ?", name, min(number, _LAST)):
            return snapshot
        raise WatchError(f"the watch {name!r} has no snapshot {number}")

    def latest(
        self, name: str, *statuses: Status, before: int = 0, whole: bool = False
    ) -> Snapshot | None:
        """The newest snapshot with one of these statuses. A whole one holds no rows back."""
        among = ", ".join("?" * len(statuses))
        where = f"watch = ? AND id < ? AND held_rows < ? AND status IN ({among})"
        values = (name, before or _LAST, 1 if whole else _LAST, *statuses)
        return next(iter(self._select(f"{where} ORDER BY id DESC LIMIT 1", *values)), None)

    def quarantined(self, name: str, after: int) -> list[Snapshot]:
        where = "watch = ? AND status = 'quarantined' AND id > ?"
        return self._select(f"{where} ORDER BY id", name, after)

    def history(self, name: str, limit: int | None) -> list[Snapshot]:
        """The runs, newest first, and then the loaded versions."""
        where = "watch = ? AND status != 'loaded' ORDER BY id DESC LIMIT ?"
        runs = self._select(where, name, -1 if limit is None else limit)
        return runs if len(runs) == limit else [*runs, *self.by_time(name, "loaded")[::-1]][:limit]

    def by_time(self, name: str, *statuses: Status) -> list[Snapshot]:
        among = ", ".join("?" * len(statuses))
        return self._select(f"watch = ? AND status IN ({among}) ORDER BY taken", name, *statuses)

    def _select(self, where: str, *values: Any) -> list[Snapshot]:
        rows = self._db.execute(f"SELECT * FROM snapshots WHERE {where}", values)
        return list(map(_restored, rows))

    def save(self, snapshot: Snapshot) -> Snapshot:
        """Add a snapshot, or update one that has an id."""
        details = snapshot._asdict() | {"events": [event._asdict() for event in snapshot.events]}
        number, *own = map(details.pop, _OWN_COLUMNS)
        row = (number or None, *own, json.dumps(details))
        saved = self._db.execute("REPLACE INTO snapshots VALUES (?, ?, ?, ?, ?, ?)", row)
        return snapshot._replace(id=saved.lastrowid or 0)

    def with_parts(self, snapshot: Snapshot, parts: Mapping[str, bytes]) -> Snapshot:
        """Store these parts, for a snapshot that is still to be saved."""
        digests = {data: digest_of(data) for data in set(parts.values())}
        for data, digest in digests.items():
            if not self._value("SELECT 1 FROM blobs WHERE sha256 = ?", digest):
                packed = zlib.compress(data, level=1)
                self._db.execute("INSERT INTO blobs VALUES (?, ?)", (digest, packed))
        added = {name: digests[data] for name, data in parts.items()}
        return snapshot._replace(parts={**snapshot.parts, **added})

    def part(self, snapshot: Snapshot, name: str) -> bytes:
        if data := self._value("SELECT zlib FROM blobs WHERE sha256 = ?", snapshot.parts.get(name)):
            return zlib.decompress(data)
        has = ", ".join(snapshot.parts) or "nothing stored"
        raise WatchError(f"snapshot {snapshot.id} has no {name}; it has {has}")

    def prune(self, name: str, keep: int, taken_before: str, spared: Sequence[int]) -> int:
        """Delete old snapshots, but for the newest `keep` and those spared. Gives how many."""
        return self._db.execute(
            "DELETE FROM snapshots WHERE watch = ?1 AND taken < ?2 "
            "AND id NOT IN (SELECT value FROM json_each(?3)) "
            "AND id NOT IN "
            "(SELECT id FROM snapshots WHERE watch = ?1 ORDER BY taken DESC LIMIT ?4)",
            (name, taken_before, json.dumps(list(spared)), keep),
        ).rowcount

    def drop_unused_blobs(self) -> None:
        used = "SELECT value FROM snapshots, json_each(details, '$.parts')"
        self._db.execute(f"DELETE FROM blobs WHERE sha256 NOT IN ({used})")

    def compact(self) -> None:
        self._db.execute("VACUUM")


@lru_cache(maxsize=4)  # a run asks for the last snapshot in several ways
def _restored(row: tuple[Any, ...]) -> Snapshot:
    details = json.loads(row[-1])
    details["events"] = list(map(Event.from_dict, details["events"]))
    for name in ("findings", "visit_findings"):
        details[name] = [_finding(*fields) for fields in details[name]]
    return Snapshot(**dict(zip(_OWN_COLUMNS, row, strict=False)), **details)


def _finding(kind: str, severity: Any, message: str, cells: list[list[int]]) -> Finding:
    return Finding(kind, severity, message, tuple((row, col) for row, col in cells))
