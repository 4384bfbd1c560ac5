"""The one function that threads here and Dask's workers run, and the readers that it borrows."""

import threading
from collections.abc import Sequence

from gridwright.batch.entries import Listed
from gridwright.batch.job import Job
from gridwright.batch.workers.isolation import Death, Reader
from gridwright.batch.workers.read_documents import Parcel
from gridwright.errors import GridwrightError


class BatchError(GridwrightError):
    """The run as a whole cannot go on. What it has finished is kept."""


class _Readers:
    """Those of one run in this process: at most one for each thread that works for it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Reader] = []
        self._busy: set[Reader] = set()
        self._is_closed = False

    def read(self, job: Job, documents: Sequence[Listed], *, fresh: bool) -> Parcel | Death:
        reader = self._borrow(fresh)
        try:
            return reader.read(job, documents)
        finally:
            self._give_back(reader)

    def _borrow(self, fresh: bool) -> Reader:
        with self._lock:
            if self._is_closed:
                raise BatchError("the run has ended")
            if fresh and self._idle:
                self._idle.pop().close()
            reader = self._idle.pop() if self._idle and not fresh else Reader()
            self._busy.add(reader)
            return reader

    def _give_back(self, reader: Reader) -> None:
        with self._lock:
            self._busy.remove(reader)
            if reader.is_alive and not self._is_closed:
                self._idle.append(reader)
            else:
                reader.close()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for reader in self._busy:
                reader.kill()
            while self._idle:
                self._idle.pop().close()


_by_run: dict[str, _Readers] = {}


def read_isolated(run: str, job: Job, documents: Sequence[Listed]) -> Parcel:
    """Read documents. One that takes its process down fails, and the others come back unread."""
    readers = _by_run.setdefault(run, _Readers())
    outcome = readers.read(job, documents, fresh=False)
    if isinstance(outcome, Parcel):
        return outcome
    suspect = outcome.attempt.document if outcome.attempt else documents[0]
    if outcome.kind != "timeout":  # the cause may be a kill, or what earlier documents left
        outcome = readers.read(job, [suspect], fresh=True)
    parcel = outcome if isinstance(outcome, Parcel) else _failure(job, outcome)
    return parcel._replace(unread=[document for document in documents if document != suspect])


def _failure(job: Job, death: Death) -> Parcel:
    if death.attempt is None:
        raise BatchError(f"cannot start a worker: {death.reason}")
    return Parcel([death.attempt.entry(job, error_kind=death.kind, error=death.reason)])


def end_run(run: str) -> None:
    """Stop the run's processes. Its entry stays, so that a task that comes late starts none."""
    _by_run.setdefault(run, _Readers()).close()
