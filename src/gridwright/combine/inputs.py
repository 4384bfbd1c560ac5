"""Each input as a reading in the spool, read in this process or in a batch's workers."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import chain, islice
from typing import Any, NamedTuple

from gridwright import pipeline
from gridwright.base_table import document_doubts
from gridwright.batch.entries import InputFile
from gridwright.batch.inputs import listing
from gridwright.batch.job import Job, check_rules
from gridwright.batch.workers.read_documents import TaskResult, read_documents
from gridwright.combine.parts import Reading, Wanted, reading_of
from gridwright.combine.spool import Spool
from gridwright.core.content import url_scheme
from gridwright.errors import GridwrightError
from gridwright.sources.local import Source, each_source, load
from gridwright.table import Document, Table

Input = Source | Table | Document


class Where(NamedTuple):
    """Where files are read. One file's pages are shared out by the `workers` option instead."""

    workers: int | None = None
    scheduler: Any = None
    is_isolated: bool = False  # in workers even if there is one, so that limits hold
    head_start: float = 0.0  # seconds of reading in this process, which spare a short job the rest


def add_inputs(given: Any, wanted: Wanted, job: Job, spool: Spool, skipped: set[str]) -> None:
    """List the files, and take what is in memory already."""
    inputs: Iterable[Any] = [given] if isinstance(given, Table | Document) else each_source(given)
    for number, item in enumerate(inputs, 1):
        if isinstance(item, str | os.PathLike):
            for file, name in _files(os.fspath(item)):
                if file.location not in skipped:
                    spool.add_file(file, name)
        else:
            reading = _in_memory(item, wanted, job)
            spool.add_reading(spool.add_input(reading.source or f"input {number}"), reading)


def _files(given: str) -> Iterator[tuple[InputFile, str]]:
    """In the order of their names, each of which starts as it was given."""
    listing.check_inputs([given])
    is_file = os.path.isfile(os.path.expanduser(given))
    is_relative = not (url_scheme(given) or os.path.isabs(os.path.expanduser(given)))
    for location in sorted((it.location for it in listing.documents_in(given, "")), key=_in_order):
        file = InputFile(location)
        yield file, given if is_file else os.path.relpath(location) if is_relative else file.source


def _in_order(name: str) -> str:
    """2.pdf comes before 10.pdf."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name.casefold()) + f"\0{name}"


def _in_memory(item: Any, wanted: Wanted, job: Job) -> Reading:
    if isinstance(item, Table):
        item = Document([item, *document_doubts(item)])
    if isinstance(item, Document):
        return reading_of(item, wanted)._replace(source=item[0].source if item else "")
    content = load(item, job.options.limits)
    try:
        results = pipeline.under_contract(pipeline.read_content(content, job.options), job.options)
        reading = reading_of(Document(results), wanted)
    except GridwrightError as error:
        reading = Reading(error=str(error))
    return reading._replace(source=content.name, sha256=sha256(content.data).hexdigest())


def read_files(job: Job, spool: Spool, where: Where) -> None:
    progress, total = job.options.progress, spool.files_waiting()
    job = job._replace(options=job.options.updated(progress=None))
    entries = (
        (entry, result.collected)
        for result in _results(job, spool.files(), where)
        for entry in result.entries
    )
    for done, (entry, readings) in enumerate(entries, 1):
        reading = Reading(error=entry.error) if entry.error else readings[entry.document_id]
        spool.add_reading(spool.number_of(entry.document_id), reading._replace(sha256=entry.sha256))
        if progress:
            progress(done, total)


def _results(job: Job, files: Iterator[InputFile], where: Where) -> Iterator[TaskResult]:
    end = time.monotonic() + where.head_start
    ahead = list(islice(files, 2))
    while ahead and not (where.is_isolated or where.scheduler):
        if ahead[1:] and (where.workers or 1) > 1 and time.monotonic() >= end:
            break
        yield read_documents(job, ahead[:1], lambda attempt: None)
        ahead = [*ahead[1:], *islice(files, 1)]
    if ahead:
        from gridwright.batch.workers.executors import workers_for

        job = job._replace(options=job.options.updated(workers=1))
        check_rules(job.options)
        with workers_for(where.workers, where.scheduler) as workers:
            yield from workers.read(job, chain(ahead, files))
