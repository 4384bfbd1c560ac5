"""Each input as a reading in the spool, read in this process or in a batch's workers."""

import os
import time
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import chain, islice
from typing import Any, NamedTuple

from gridwright import pipeline
from gridwright.base_table import document_doubts
from gridwright.batch import listing
from gridwright.batch.entries import InputFile
from gridwright.batch.job import Job, check_rules
from gridwright.batch.workers.read_documents import TaskResult, read_documents
from gridwright.combine.parts import ColumnTexts, Reading, Wanted
from gridwright.combine.reading import reading_of
from gridwright.combine.spool import Spool, in_order
from gridwright.core.content import url_scheme
from gridwright.core.extras import needs_extra
from gridwright.errors import GridwrightError, OptionError
from gridwright.options import Options
from gridwright.sources.local import Source, each_source, load
from gridwright.table import Document, Table

Input = Source | Table | Document

_INTERPRETING = ("Headers, rows and columns", "Types and checks")  # sections of the options


class Where(NamedTuple):
    """Where files are read. One file's pages are shared out by the `workers` option instead."""

    workers: int | None = None
    scheduler: Any = None
    is_isolated: bool = False  # in workers even if there is one, so that limits hold
    head_start: float = 0.0  # seconds of reading in this process, which spare a short job the rest


class InputReader:
    def __init__(self, wanted: Wanted, job: Job, contracts: set[str], output: str | None) -> None:
        """The contracts and the output may lie in a folder that is read."""
        self.wanted, self.job, self.options, self.spool = wanted, job, job.options, Spool()
        self.contracts, self.output = contracts, output and listing.resolved(output)

    def add(self, given: Any) -> None:
        """List the files, and take what needs no reading."""
        inputs: Iterable[Any] = (
            [given] if isinstance(given, Table | Document) else each_source(given)
        )
        for number, item in enumerate(inputs, 1):
            if isinstance(item, str | os.PathLike):
                self._add_place(os.fspath(item))
            else:
                reading = self._in_memory(item)
                self.spool.add_input(reading.source or f"input {number}", str(number))
                self.spool.add_reading(str(number), reading)

    def _add_place(self, given: str) -> None:
        """Its files in the order of their names, each of which starts as it was given."""
        root = given.rstrip("/") if url_scheme(given) else listing.resolved(given)
        if os.path.isfile(root):
            if root not in self.contracts:
                self.spool.add_input(given, InputFile(root).document_id, root)
            return
        listing.check_inputs([given])
        self.spool.start_listing(file.location for file in listing.documents_in(given, ""))
        marks = (os.path.join(root, "dataset.json"), os.path.join(root, "manifest", "part-"))
        if all(any(it.startswith(mark) for it in self.spool.listing()) for mark in marks):
            self._add_dataset(root)
            return
        is_relative = not (url_scheme(given) or os.path.isabs(os.path.expanduser(given)))
        for location in (it for it in self.spool.listing() if it not in self.contracts):
            file = InputFile(location)
            name = os.path.relpath(location) if is_relative else file.source
            self.spool.add_input(name, file.document_id, location)

    def _add_dataset(self, root: str) -> None:
        """A document that has corrections is read again, since they apply to its pages."""
        with needs_extra("batch", "combining a batch's dataset"):
            from gridwright.batch.output.dataset import rows_of, unfinished
            from gridwright.combine.dataset import stored_documents

        for name in self._interpreting().keys() - {"long", "periods", "role_column", "data_only"}:
            raise OptionError(f"a dataset has its values already; give {name} to the batch")
        entries = [
            (it["source"], it["document_id"], it["sha256"]) for it in rows_of(root, "manifest")
        ]
        if len({document_id for _, document_id, _ in entries}) < len(entries):
            raise unfinished(root)
        for source, document_id, digest in sorted(entries, key=lambda it: (in_order(it[0]), it)):
            if digest in self.job.corrected:
                self.spool.add_input(source, InputFile(source).document_id, source)
            else:
                self.spool.add_input(source, document_id)
        for entry, document in stored_documents(root, self.options):
            reading = reading_of(document, self.wanted)
            reading = reading._replace(sha256=entry["sha256"], error=entry["error"])
            self.spool.add_reading(entry["document_id"], reading)

    def _interpreting(self) -> dict[str, Any]:
        """The options that were given, of those that apply to a table once it is found."""
        given, declared = self.options.changed().items(), Options.declarations()
        return {name: value for name, value in given if declared[name].section in _INTERPRETING}

    def _in_memory(self, item: Any) -> Reading:
        if isinstance(item, Table | Document):
            return self._of_tables(item)
        content = load(item, self.options.limits)
        try:
            results = pipeline.read_content(content, self.options)
            reading = reading_of(
                Document(pipeline.under_contract(results, self.options)), self.wanted
            )
        except GridwrightError as error:
            reading = Reading(error=str(error))
        return reading._replace(source=content.name, sha256=sha256(content.data).hexdigest())

    def _of_tables(self, given: Table | Document) -> Reading:
        document = Document([given, *document_doubts(given)]) if isinstance(given, Table) else given
        tables = [table for table in document if pipeline.is_chosen(table, self.options)]
        if options := self._interpreting():
            tables = [table.with_options(**options) for table in tables]
        chosen = Document([*tables, *document.findings], lambda: document.fields)
        return reading_of(chosen, self.wanted)._replace(
            source=document[0].source if document else ""
        )

    def read(self, where: Where) -> None:
        progress, total = self.options.progress, self.spool.files_waiting()
        job = self.job._replace(options=self.options.updated(progress=None))
        results = _results(job, self.spool.files(), where)
        entries = ((entry, result.collected) for result in results for entry in result.entries)
        for done, (entry, readings) in enumerate(entries, 1):
            reading = Reading(error=entry.error) if entry.error else readings[entry.document_id]
            if (entry.error and entry.source == self.output) or self._is_earlier_result(reading):
                reading = Reading(is_own_result=True)
            self.spool.add_reading(entry.document_id, reading._replace(sha256=entry.sha256))
            if progress:
                progress(done, total)

    def _is_earlier_result(self, reading: Reading) -> bool:
        """A run that writes into the folder that it reads must not double its rows next time."""
        columns = reading.parts[0].columns if len(reading.parts) == 1 else ()
        if [column.path for column in columns[:2]] != [("source",), ("page",)]:
            return False
        sources = ColumnTexts.unpacked(reading.data[columns[0].place]).plain
        return any(map(self.spool.has_source, set(sources)))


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
