"""One run: feed the workers from the listing, and the dataset from the workers."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import chain, islice
from typing import Any, Unpack

from gridwright.batch.entries import Entry, InputFile, Summary
from gridwright.batch.inputs import listing
from gridwright.batch.job import Job, plan
from gridwright.batch.output.dataset import Dataset, open_dataset
from gridwright.batch.output.index import IndexRow
from gridwright.batch.workers.executors import Workers, dask_workers, local_workers
from gridwright.batch.workers.read_documents import TASK_SECONDS, TaskResult
from gridwright.core.content import url_scheme
from gridwright.errors import OptionError, SourceError
from gridwright.keywords import CommonOptions, WriteSettings
from gridwright.options import FilePath

Location = str | os.PathLike[str]

_TASKS_PER_WORKER = 2  # one running and one waiting
_MOST_PER_TASK = 256  # documents
_TICK = 0.25  # seconds between reports of progress
_COMMIT_SECONDS = 60  # the most work that a kill can cost


class BatchOptions(CommonOptions, WriteSettings, total=False):
    """`delimiter` is that of reading."""

    contract: FilePath | None
    output_delimiter: str | None


def run_batch(
    inputs: Location | Iterable[Location],
    out: Location,
    *,
    listed: Iterable[Location] = (),
    workers: int | None = None,
    scheduler: Any = None,
    to: str | None = None,
    time_limit: float = 1800,
    memory_limit: int = 4000,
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
    if workers is not None and (scheduler is not None or workers < 1):
        raise OptionError("workers is a whole number from 1, and only for runs with no scheduler")
    job = plan(options, to, time_limit, memory_limit)
    given = list(_locations(inputs))
    listing.check_inputs(given)
    out = os.fspath(out)
    out = out.rstrip("/") if url_scheme(out) else listing.resolved(out)
    unlisted: list[SourceError] = []
    documents = chain(_found(given, out, unlisted), map(listing.single_file, _locations(listed)))
    pool = local_workers(workers) if scheduler is None else dask_workers(scheduler)
    with pool as started, open_dataset(out) as dataset:
        run = _BatchRun(job, started, dataset, progress, on_failure)
        run.read(run.unfinished(documents, retry_failed))
    if unlisted:
        raise unlisted[0]
    return run.summary


def _found(inputs: list[str], out: str, unlisted: list[SourceError]) -> Iterator[InputFile]:
    """An input that cannot be listed must not hold up those after it."""
    for given in inputs:
        try:
            yield from listing.documents_in(given, out)
        except SourceError as error:
            unlisted.append(error)


def _locations(given: Location | Iterable[Location]) -> Iterator[str]:
    return (os.fspath(it) for it in ([given] if isinstance(given, str | os.PathLike) else given))


class _BatchRun:
    def __init__(
        self,
        job: Job,
        workers: Workers,
        dataset: Dataset,
        progress: Callable[[Summary], None] | None,
        on_failure: Callable[[Entry], None] | None,
    ) -> None:
        self.job, self.workers, self.dataset = job, workers, dataset
        self.progress, self.on_failure = progress, on_failure
        self.summary = Summary()
        self.tasks: dict[Future[TaskResult], Sequence[InputFile]] = {}
        self.returned: deque[InputFile] = deque()
        self.task_size = 1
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

    def read(self, documents: Iterator[InputFile]) -> None:
        try:
            while self._submit_tasks(documents):
                for task in wait(self.tasks, _TICK, FIRST_COMPLETED).done:
                    self._collect(self.workers.result(task, self.job, self.tasks.pop(task)))
                self._tick()
        finally:
            self.dataset.commit()
            self.dataset.remove_outdated()
        self.summary.seconds = time.monotonic() - self.start

    def _submit_tasks(self, documents: Iterator[InputFile]) -> bool:
        """Whether any work is left."""
        while len(self.tasks) < _TASKS_PER_WORKER * self.workers.threads():
            share = [self.returned.popleft() for _ in range(len(self.returned))[: self.task_size]]
            if not (share := share or list(islice(documents, self.task_size))):
                break
            self.tasks[self.workers.start(self.job, share)] = share
        return bool(self.tasks)

    def _collect(self, result: TaskResult) -> None:
        self.dataset.add(result)
        self.returned += result.unread
        self.task_size = _task_size(result, self.task_size)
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
        if (now := time.monotonic()) - self.last_tick < _TICK:
            return
        self.last_tick, self.summary.seconds = now, now - self.start
        if self.summary.seconds > self.next_commit:
            self.dataset.commit()
            self.next_commit = self.summary.seconds + min(self.summary.seconds, _COMMIT_SECONDS)
        if self.progress:
            self.progress(self.summary)


def _task_size(result: TaskResult, last: int) -> int:
    """About a second's worth of documents like the last ones. It grows slowly and drops at once."""
    count = len(result.entries) + len(result.unchanged)
    seconds = sum(entry.seconds for entry in result.entries)
    fitting = int(count * TASK_SECONDS / max(seconds, 1e-6))
    return max(1, min(fitting, 2 * last, _MOST_PER_TASK))
