"""Read documents, in a process that may be killed."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, NamedTuple

from gridwright.batch import remote
from gridwright.batch.entries import Entry, InputFile
from gridwright.batch.job import Collector, Job
from gridwright.core.content import Content, is_url, url_scheme
from gridwright.errors import GridwrightError, NoTableError
from gridwright.options import Options
from gridwright.pipeline import read_content, read_source
from gridwright.table import Document, Result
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
    collected: Any = None  # the result of the job's collector


Report = Callable[[Attempt], None]


def read_documents(job: Job, documents: Sequence[InputFile], report: Report) -> TaskResult:
    """As many as there is time for, and at least one."""
    collector, start = job.collector(), time.monotonic()
    entries, unchanged, count = [], [], 0
    while count < len(documents) and not (count and time.monotonic() - start > LONGEST_START):
        if entry := _DocumentJob(documents[count], report).entry(job, collector):
            entries.append(entry)
        else:
            unchanged.append(documents[count].document_id)
        count += 1
    return TaskResult(entries, unchanged, documents[count:], collector.result())


class _DocumentJob:
    def __init__(self, document: InputFile, report: Report) -> None:
        self.attempt = Attempt(document, time.monotonic())
        self.pages: int | None = None
        self._report = report
        self._hash = sha256()
        report(self.attempt)

    def entry(self, job: Job, collector: Collector) -> Entry | None:
        """None if the dataset has the document already."""
        try:
            if (document := self._read(job.options)) is None:
                return None
            if not len(document) and self.attempt.document.had_tables:
                raise NoTableError("no table was found, though an earlier run found some")
            collector.add(document, self.attempt.document.document_id)
        except GridwrightError as error:
            kind = type(error).__name__
            return self.attempt.entry(job, pages=self.pages, error_kind=kind, error=str(error))
        return self.attempt.entry(
            job,
            pages=self.pages,
            tables=len(document),
            needs_review=document.needs_review,
            findings=tuple(document.findings),
        )

    def _read(self, options: Options) -> Document | None:
        location = self.attempt.document.location
        options = replace(options, progress=self._count_pages)
        is_stored = url_scheme(location) and not is_url(location)
        source = remote.load(location, options.limits) if is_stored else location
        results = read_source(source, options, self._read_content)
        if self.attempt.sha256 and self.attempt.sha256 == self.attempt.document.known_hash:
            return None
        return Document(results)

    def _read_content(self, content: Content, options: Options) -> Iterator[Result]:
        """A web table may come in several pages, and its hash is of them all."""
        self._hash.update(content.data)
        size = (self.attempt.size or 0) + len(content.data)
        self.attempt = self.attempt._replace(sha256=self._hash.hexdigest(), size=size)
        self._report(self.attempt)
        return read_content(content, options)

    def _count_pages(self, done: int, total: int) -> None:
        self.pages = done
