"""Read documents into rows of the dataset, in a process that may be killed."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple

from gridwright import pipeline
from gridwright.batch import remote
from gridwright.batch.entries import Entry, InputFile
from gridwright.batch.job import Job
from gridwright.batch.output import rows, schema
from gridwright.core.content import Content, is_url, url_scheme
from gridwright.errors import GridwrightError, NoTableError
from gridwright.options import Options
from gridwright.sources.local import load
from gridwright.table import Document
from gridwright.version import __version__

TASK_SECONDS = 1.0  # long enough to make a task's overhead small, short enough to share out
LONGEST_START = 2 * TASK_SECONDS  # into a task, after which no document is begun


class Attempt(NamedTuple):
    """How far the reading of a document has come: what its entry says if the process dies."""

    document: InputFile
    started: float
    sha256: str | None = None
    size: int | None = None

    def entry(self, job: Job, **outcome: Any) -> Entry:
        return Entry(
            document_id=self.document.document_id,
            source=self.document.source,
            status="failed" if "error" in outcome else "done",
            sha256=self.sha256,
            size=self.size,
            seconds=round(time.monotonic() - self.started, 4),
            finished=datetime.now(UTC),
            options_hash=job.hash_for(self.sha256),
            stamp=self.document.stamp,
            version=__version__,
            **outcome,
        )


class TaskResult(NamedTuple):
    """What one task brings back."""

    entries: Sequence[Entry] = ()
    unchanged: Sequence[str] = ()  # the ids of documents whose content turned out to be known
    unread: Sequence[InputFile] = ()  # for another task
    tables: Sequence[dict[str, Any]] = ()
    packed: Mapping[str, Sequence[bytes]] = {}  # the cells and the values, as slices of Arrow
    files: Sequence[rows.File] = ()


Report = Callable[[Attempt], None]


def read_documents(job: Job, documents: Sequence[InputFile], report: Report) -> TaskResult:
    """As many as there is time for, and at least one."""
    builder, start = _ResultBuilder(job), time.monotonic()
    for count, document in enumerate(documents, 1):
        builder.add(_DocumentJob(document, report))
        if time.monotonic() - start > LONGEST_START:
            return builder.result(unread=documents[count:])
    return builder.result(unread=())


class _DocumentJob:
    def __init__(self, document: InputFile, report: Report) -> None:
        self.attempt = Attempt(document, time.monotonic())
        self.pages: int | None = None
        self._report = report
        self._hash = sha256()
        report(self.attempt)

    def tables(self, options: Options) -> Document | None:
        """None if the dataset has them already."""
        location = self.attempt.document.location
        options = replace(options, progress=self._count_pages)
        if is_url(location):
            from gridwright.web import read_url

            results = read_url(location, options, self._read_content)
        else:
            content = (remote.load if url_scheme(location) else load)(location, options.limits)
            results = self._read_content(content, options)
        if self.attempt.sha256 and self.attempt.sha256 == self.attempt.document.known_hash:
            return None
        return Document(pipeline.sharing_doubts(pipeline.under_contract(results, options)))

    def _read_content(self, content: Content, options: Options) -> Iterator[pipeline.Result]:
        """A web table may come in several pages, and its hash is of them all."""
        self._hash.update(content.data)
        size = (self.attempt.size or 0) + len(content.data)
        self.attempt = self.attempt._replace(sha256=self._hash.hexdigest(), size=size)
        self._report(self.attempt)
        return pipeline.read_content(content, options)

    def _count_pages(self, done: int, total: int) -> None:
        self.pages = done


class _ResultBuilder:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.unchanged: list[str] = []
        self.entries: list[Entry] = []
        self.tables: list[dict[str, Any]] = []
        self.files: list[rows.File] = []
        self.columns: dict[str, dict[str, list[Any]]] = {
            "cells": defaultdict(list),
            "values": defaultdict(list),
        }
        self.packed: dict[str, list[bytes]] = {name: [] for name in self.columns}

    def add(self, reading: _DocumentJob) -> None:
        document_id = reading.attempt.document.document_id
        try:
            if (document := reading.tables(self.job.options)) is None:
                self.unchanged.append(document_id)
                return
            if not len(document) and reading.attempt.document.had_tables:
                raise NoTableError("no table was found, though an earlier run found some")
            outcome = self._take(document, document_id)
        except GridwrightError as error:
            outcome = {"error_kind": type(error).__name__, "error": str(error)}
        self.entries.append(reading.attempt.entry(self.job, pages=reading.pages, **outcome))

    def _take(self, document: Document, document_id: str) -> dict[str, Any]:
        # All that can fail comes first, so that a failed document leaves no rows.
        if self.job.options.with_text:
            written = [rows.files(document.items, self.job)]
            of_tables = written * len(document)
        else:
            written = of_tables = [rows.files([it], self.job, f"-{it.number}") for it in document]
        self.tables += [
            rows.table_row(table, document_id, f"{document_id}/{own[0][0]}" if own else None)
            for table, own in zip(document, of_tables, strict=True)
        ]
        self.files += ((f"{document_id}/{name}", data) for own in written for name, data in own)
        for table in document:
            for columns in rows.cell_columns(table, document_id):
                self._extend("cells", columns)
            for columns in rows.value_columns(table, document_id):
                self._extend("values", columns)
        return {
            "tables": len(document),
            "needs_review": document.needs_review,
            "findings": tuple(document.findings),
        }

    def _extend(self, name: str, columns: schema.Columns) -> None:
        for column, values in columns.items():
            self.columns[name][column] += values
        if len(self.columns[name]["document_id"]) >= rows.SLICE:
            self._pack(name)

    def _pack(self, name: str) -> None:
        self.packed[name].append(schema.packed(schema.of_columns(name, self.columns[name])))
        self.columns[name].clear()

    def result(self, unread: Sequence[InputFile]) -> TaskResult:
        for name in self.columns:
            self._pack(name)
        return TaskResult(
            self.entries, self.unchanged, unread, self.tables, self.packed, self.files
        )
