"""The output: four folders of Parquet files, written a numbered part at a time.

A part counts once its manifest is there, which is written last. A document that is read again goes
into a new part, and is then taken out of its old one, again with the manifest last. So after a kill
at any moment, the manifests alone say what is left over.
"""

import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from arro3.core import RecordBatchReader, Table

from gridwright.batch.entries import Entry
from gridwright.batch.output import schema
from gridwright.batch.output.folders import LOCK, Folder, folder_at
from gridwright.batch.output.index import ManifestIndex
from gridwright.batch.output.rows import Rows
from gridwright.batch.workers.read_documents import TaskResult
from gridwright.core.findings import Finding
from gridwright.errors import SourceError, WriteError
from gridwright.sources.urls import public

FORMAT, VERSION = "gridwright.batch", 1
Row = dict[str, Any]

_MARKER = "dataset.json"
_FILES = "files"
_PART = re.compile(r"part-(\d+)(?:\.parquet)?")
_DRAFT = re.compile(r"\.[0-9a-f]{12}\.part")
_MOST_BYTES = 16_000_000  # of files and packed cells and values, in one part
_MOST_ROWS = 20_000  # of the manifest and the tables


@contextmanager
def open_dataset(location: str) -> Iterator["Dataset"]:
    folder = _our_folder(location)
    with folder.locked(), closing(ManifestIndex()) as index:
        folder.write(_MARKER, json.dumps({"format": FORMAT, "version": VERSION}).encode())
        yield Dataset(folder, index)


def rows_of(root: str | Path, name: str) -> Iterator[Row]:
    """Those of one of a dataset's folders, without changing anything in it."""
    folder = _our_folder(str(root))
    for part in sorted(_parts(folder)):
        yield from schema.as_rows(_read(folder, name, part))


def documents_of(root: str) -> Iterator[tuple[Row, list[tuple[Row, list[Row]]]]]:
    """Each row of the manifest with its tables, and each of those with its values.

    All three are written in one order.
    """
    tables, values = rows_of(root, "tables"), rows_of(root, "values")
    for entry in rows_of(root, "manifest"):
        own = [
            (table, list(islice(values, table["records"] * len(table["columns"]))))
            for table in islice(tables, entry["tables"])
        ]
        owners = [row["document_id"] for table, rows in own for row in (table, *rows)]
        count = entry["tables"] + sum(it["records"] * len(it["columns"]) for it, _ in own)
        if owners != [entry["document_id"]] * count:
            raise unfinished(root)
        yield entry, own


def unfinished(root: str) -> SourceError:
    return SourceError(f"the batch in {public(root)} has not ended; let it, or run it again")


def _entry_of(row: Row) -> Entry:
    return Entry(**row)._replace(findings=findings_of(row))


def findings_of(row: Row) -> tuple[Finding, ...]:
    return tuple(
        Finding(**it | {"cells": tuple((at["row"], at["col"]) for at in it["cells"])})
        for it in row["findings"]
    )


def _parts(folder: Folder) -> set[int]:
    return {int(it[1]) for it in map(_PART.fullmatch, folder.names("manifest")) if it}


def _read(folder: Folder, name: str, part: int) -> RecordBatchReader:
    data = folder.read(file := _part_name(name, part))
    if not data[4:].endswith(b"PAR1"):  # as after a copy that was cut short; arro3 would panic
        raise WriteError(f"the dataset's {file} is damaged; restore it, or use a new folder")
    return schema.from_parquet(data)


def _our_folder(location: str) -> Folder:
    """Leftovers are removed from the folder, so it must hold nothing of anyone else's."""
    folder, location = folder_at(location), public(location)
    names = [name for name in folder.names("") if name != LOCK and name[0] != "."]
    if not names:
        return folder
    try:
        marker = json.loads(folder.read(_MARKER)) if _MARKER in names else {}
        is_ours, is_newer = marker["format"] == FORMAT, marker["version"] > VERSION
    except (ValueError, KeyError, TypeError):
        is_ours = is_newer = False
    if not is_ours:
        raise WriteError(f"{location} has other files in it; give a new or empty folder")
    if is_newer:
        raise WriteError(f"{location} was written by a newer gridwright; upgrade to continue it")
    return folder


def _part_name(folder: str, part: int) -> str:
    return f"{folder}/part-{part:06}" + ("" if folder == _FILES else ".parquet")


def _part_fraction(result: TaskResult) -> float:
    rows = result.collected or Rows([], {}, [])
    size = sum(map(len, chain(*rows.packed.values(), (data for _, data in rows.files))))
    return size / _MOST_BYTES + (len(result.entries) + len(rows.tables)) / _MOST_ROWS


class Dataset:
    def __init__(self, folder: Folder, index: ManifestIndex) -> None:
        self._folder, self.index = folder, index
        parts = _parts(folder)
        for part in sorted(parts):
            index.enter(part, map(_entry_of, schema.as_rows(_read(folder, "manifest", part))))
        self._remove_unfinished(parts)
        self.remove_outdated()
        self._part = max(parts, default=0)
        self._waiting: list[TaskResult] = []
        self._fullness = 0.0

    def add(self, result: TaskResult) -> None:
        """In one step, since Ctrl-C may come between any two."""
        if entries := list(filter(self._replaces_earlier, result.entries)):
            self._waiting.append(result._replace(entries=entries))
            self._fullness += _part_fraction(result)
        if self._fullness >= 1:
            self.commit()

    def _replaces_earlier(self, entry: Entry) -> bool:
        """A failure never costs the tables of an earlier reading."""
        earlier = self.index.get(entry.document_id) if entry.status == "failed" else None
        return not (earlier and earlier.status == "done")

    def commit(self) -> None:
        results, self._waiting, self._fullness = self._waiting, [], 0
        if not results:
            return
        self._part += 1
        self._write_tables(self._part, [it.collected for it in results if it.collected])
        entries = [entry for result in results for entry in result.entries]
        manifest = schema.of_rows("manifest", [entry._asdict() for entry in entries])
        self._write("manifest", self._part, manifest)
        self.index.enter(self._part, entries)

    def _write_tables(self, part: int, results: list[Rows]) -> None:
        files = _part_name(_FILES, part)
        self._folder.write_many({f"{files}/{k}": data for it in results for k, data in it.files})
        for name in ("cells", "values"):
            pieces = (piece for result in results for piece in result.packed[name])
            self._write(name, part, schema.unpacked(name, pieces))
        rows = (row for result in results for row in result.tables)
        placed = [row | {"file": row["file"] and f"{files}/{row['file']}"} for row in rows]
        self._write("tables", part, schema.of_rows("tables", placed))

    def remove_outdated(self) -> None:
        for part, table_counts in self.index.take_outdated():
            manifest = schema.without_documents(
                _read(self._folder, "manifest", part), set(table_counts)
            )
            if not manifest.num_rows:
                for name in ("manifest", "tables", "values", "cells", _FILES):
                    self._folder.remove(_part_name(name, part))
                continue
            self._remove_tables(part, {name for name, count in table_counts.items() if count})
            self._remove_files(part, set(table_counts))
            self._write("manifest", part, manifest)

    def _remove_tables(self, part: int, document_ids: set[str]) -> None:
        for name in ("cells", "values", "tables") if document_ids else ():
            rest = schema.without_documents(_read(self._folder, name, part), document_ids)
            self._write(name, part, rest)

    def _remove_files(self, part: int, document_ids: set[str]) -> None:
        files = _part_name(_FILES, part)
        for document_id in document_ids.intersection(self._folder.names(files)):
            self._folder.remove(f"{files}/{document_id}")

    def _remove_unfinished(self, parts: set[int]) -> None:
        for folder in (*schema.SCHEMAS, _FILES):
            for name in self._folder.names(folder):
                part = _PART.fullmatch(name)
                if (part and int(part[1]) not in parts) or _DRAFT.fullmatch(name):
                    self._folder.remove(f"{folder}/{name}")

    def _write(self, name: str, part: int, rows: RecordBatchReader | Table) -> None:
        self._folder.write(_part_name(name, part), schema.to_parquet(rows))
