"""One run: feed the workers from the listing, and the dataset from the workers."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import Any, Unpack

from gridwright.batch import listing
from gridwright.batch.entries import Entry, InputFile, Summary
from gridwright.batch.job import MEMORY_LIMIT, TIME_LIMIT, Job, check_rules, checked, options_hash
from gridwright.batch.output.dataset import Dataset, open_dataset
from gridwright.batch.output.index import IndexRow
from gridwright.batch.output.rows import RowCollector
from gridwright.batch.workers.executors import TICK, workers_for
from gridwright.batch.workers.read_documents import TaskResult
from gridwright.core.content import url_scheme
from gridwright.errors import OptionError, SourceError
from gridwright.keywords import CommonOptions, WriteSettings
from gridwright.options import DEFAULTS, NAMES, FilePath, Settings
from gridwright.writers.registry import WITH_TEXT, format_named

_COMMIT_SECONDS = 60  # the most work that a kill can cost
# A write setting that has the name of a read option is given as `output_delimiter`.
WRITING_KEYWORDS = {n: f"output_{n}" if n in NAMES else n for n in Settings.declarations()}


class BatchOptions(CommonOptions, WriteSettings, total=False):
    """`delimiter` is that of reading."""

    contract: FilePath | None
    output_delimiter: str | None


def run_batch(
    inputs: FilePath | Iterable[FilePath],
    out: FilePath,
    *,
    listed: Iterable[FilePath] = (),
    workers: int | None = None,
    scheduler: Any = None,
    to: str | None = None,
    time_limit: float = TIME_LIMIT,
    memory_limit: int = MEMORY_LIMIT,
    retry_failed: bool = True,
    progress: Callable[[Summary], None] | None = None,
    on_failure: Callable[[Entry], None] | None = None,
    **options: Unpack[BatchOptions],
) -> Summary:
    """Read documents into the dataset at `out`, except for those that it has already.

    `inputs` are files, folders, globs or URLs. `listed` may be any number of documents, each taken
    as it is. The limits are for one document, in seconds and megabytes. The other keywords are
    those of `read`, and with `to` also those of `write`.
    """
    job = _job(options, to, time_limit, memory_limit)
    pool = workers_for(workers, scheduler)
    given = list(_locations(inputs))
    listing.check_inputs(given)
    out = os.fspath(out)
    out = out.rstrip("/") if url_scheme(out) else listing.resolved(out)
    unlisted: list[SourceError] = []
    documents = chain(_found(given, out, unlisted), map(listing.single_file, _locations(listed)))
    with pool as started, open_dataset(out) as dataset:
        run = _BatchRun(job, dataset, progress, on_failure)
        run.write(started.read(job, run.unfinished(documents, retry_failed)))
    if unlisted:
        raise unlisted[0]
    return run.summary


def _job(keywords: Mapping[str, Any], to: str | None, time_limit: float, memory_limit: int) -> Job:
    names = {keyword: name for name, keyword in WRITING_KEYWORDS.items()}
    settings = Settings().updated(**{names[k]: v for k, v in keywords.items() if k in names})
    options = DEFAULTS.updated(**{k: v for k, v in keywords.items() if k not in names})
    format = to and format_named(to).name
    if options.with_text and format not in WITH_TEXT:
        raise OptionError(f"with the text, pass --to or to= with one of {', '.join(WITH_TEXT)}")
    collector = partial(RowCollector, format, settings, options.with_text)
    job = checked(Job(options, collector, time_limit, memory_limit))
    check_rules(options)
    return job._replace(options_hash=options_hash(job.options, format, settings))


def _found(inputs: list[str], out: str, unlisted: list[SourceError]) -> Iterator[InputFile]:
    """An input that cannot be listed must not hold up those after it."""
    for given in inputs:
        try:
            yield from listing.documents_in(given, out)
        except SourceError as error:
            unlisted.append(error)


def _locations(given: FilePath | Iterable[FilePath]) -> Iterator[str]:
    return (os.fspath(it) for it in ([given] if isinstance(given, str | os.PathLike) else given))


class _BatchRun:
    def __init__(
        self,
        job: Job,
        dataset: Dataset,
        progress: Callable[[Summary], None] | None,
        on_failure: Callable[[Entry], None] | None,
    ) -> None:
        self.job, self.dataset = job, dataset
        self.progress, self.on_failure = progress, on_failure
        self.summary = Summary()
        self.start = self.last_tick = time.monotonic()
        self.next_commit = 1.0  # seconds into the run

    def unfinished(self, documents: Iterable[InputFile], retry_failed: bool) -> Iterator[InputFile]:
        for listed in documents:
            self._tick()
            if not self.dataset.index.mark_seen(document_id := listed.document_id):
                continue
            known = self.dataset.index.get(document_id)
            document = listed._replace(had_tables=bool(known and known.tables))
            if not known or known.options_hash != self.job.hash_for(known.sha256):
                yield document
                continue
            is_untouched = document.stamp is not None and document.stamp == known.stamp
            if known.status == "done" and is_untouched:
                self._skip(known)
            elif known.status == "done":
                yield document._replace(known_hash=known.sha256)
            elif not retry_failed and document.stamp == known.stamp:
                self.summary.failed += 1
            else:
                yield document

    def write(self, results: Iterator[TaskResult]) -> None:
        try:
            for result in results:
                self._collect(result)
                self._tick()
        finally:
            self.dataset.commit()
            self.dataset.remove_outdated()
        self.summary.seconds = time.monotonic() - self.start

    def _collect(self, result: TaskResult) -> None:
        self.dataset.add(result)
        for known in filter(None, map(self.dataset.index.get, result.unchanged)):
            self._skip(known)
        for entry in result.entries:
            self.summary.count(entry)
            if entry.error and self.on_failure:
                self.on_failure(entry)

    def _skip(self, known: IndexRow) -> None:
        self.summary.skipped += 1
        self.summary.needing_review += known.needs_review
        self.summary.partial += known.is_partial

    def _tick(self) -> None:
        if (now := time.monotonic()) - self.last_tick < TICK:
            return
        self.last_tick, self.summary.seconds = now, now - self.start
        if self.summary.seconds > self.next_commit:
            self.dataset.commit()
            self.next_commit = self.summary.seconds + min(self.summary.seconds, _COMMIT_SECONDS)
        if self.progress:
            self.progress(self.summary)
