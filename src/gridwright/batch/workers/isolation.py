"""Worker processes that read documents under limits on their time and memory.

Each is a plain subprocess: Dask's workers may not start `multiprocessing` children, and those
would run the caller's script again.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from typing import IO, NamedTuple, cast

import psutil

from gridwright.batch.entries import InputFile
from gridwright.batch.job import Job
from gridwright.batch.workers.child import GRACE, send
from gridwright.batch.workers.read_documents import Attempt, TaskResult
from gridwright.errors import GridwrightError

_PROGRAM = sys.executable, "-P", "-m", "gridwright.batch.workers.child"
# The cores are taken by the other documents.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
_POLL_SECONDS = 0.05  # seconds between looks at the clock and the memory
_LOG_TAIL = 2000  # bytes


class ProcessFailure(NamedTuple):
    kind: str  # timeout, memory or crash
    reason: str
    attempt: Attempt | None = None  # None if it had not begun a document


class WorkerProcess:
    """One process, kept warm from task to task."""

    def __init__(self) -> None:
        self._log = TemporaryFile()  # noqa: SIM115 - open for as long as the process lives
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        self._process = subprocess.Popen(
            _PROGRAM,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=_ONE_THREAD | dict(os.environ) | {"PYTHONPATH": path},
            start_new_session=True,  # Ctrl-C is for the run to handle
        )
        self._requests = cast("IO[bytes]", self._process.stdin)
        self._replies = cast("IO[bytes]", self._process.stdout)
        self._watched: psutil.Process | None = None
        self._attempt: Attempt | None = None
        self._exceeded: ProcessFailure | None = None

    def read(self, job: Job, documents: Sequence[InputFile]) -> TaskResult | ProcessFailure:
        self._attempt = None
        try:
            with self._watching(job):
                send(self._requests, (job, documents))
                while not isinstance(reply := pickle.load(self._replies), TaskResult):
                    self._note(reply)
        except (EOFError, OSError, pickle.UnpicklingError):
            return (self._exceeded or self._exit_cause())._replace(attempt=self._attempt)
        return reply

    @property
    def is_alive(self) -> bool:
        return self._exceeded is None and self._process.poll() is None

    def _note(self, reply: Attempt | int) -> None:
        if isinstance(reply, int):  # on Windows, not that of the launcher that we started
            with suppress(psutil.Error):
                self._watched = psutil.Process(reply)
        elif self._attempt and self._attempt.document == reply.document:
            self._attempt = reply._replace(started=self._attempt.started)
        else:  # two processes need not share a clock
            self._attempt = reply._replace(started=time.monotonic())

    @contextmanager
    def _watching(self, job: Job) -> Iterator[None]:
        ended = threading.Event()

        def watch() -> None:
            while not ended.wait(_POLL_SECONDS):
                if exceeded := self._exceeded_limit(job):
                    self._exceeded = exceeded
                    self.kill()
                    return

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            watcher.join()

    def _exceeded_limit(self, job: Job) -> ProcessFailure | None:
        if (attempt := self._attempt) is None:
            return None
        if time.monotonic() - attempt.started > job.time_limit:
            return ProcessFailure("timeout", _past("time", f"{job.time_limit:g} s"))
        with suppress(psutil.Error):
            if self._watched and self._watched.memory_info().rss > job.memory_limit * 1e6:
                return ProcessFailure("memory", _past("memory", f"{job.memory_limit:,} MB"))
        return None

    def _exit_cause(self) -> ProcessFailure:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE)
        self.kill()
        if (code := self._process.wait()) < 0:
            return ProcessFailure(
                "crash", f"the reader was ended by a signal: {signal.strsignal(-code)}"
            )
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LOG_TAIL))
        last_line = self._log.read().decode("utf-8", "replace").strip().rpartition("\n")[2]
        kind = "memory" if "MemoryError" in last_line else "crash"
        return ProcessFailure(kind, f"the reader ended with code {code}: {last_line}".rstrip(": "))

    def kill(self) -> None:
        """Also kills all that it started, such as a browser."""
        if self._process.poll() is None:
            with suppress(psutil.Error):
                for process in psutil.Process(self._process.pid).children(recursive=True):
                    process.kill()
            self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for file in (self._requests, self._replies, self._log):
            with suppress(OSError):
                file.close()


def _past(what: str, limit: str) -> str:
    return (
        f"the document passed the {what} limit of {limit}; "
        f"to raise it, pass --{what}-limit or {what}_limit="
    )


class BatchError(GridwrightError):
    """The run as a whole cannot go on. What it has finished is kept."""


class _ProcessPool:
    """The worker processes of one run: at most one for each thread that works for it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[WorkerProcess] = []
        self._busy: set[WorkerProcess] = set()
        self._is_closed = False

    def read(
        self, job: Job, documents: Sequence[InputFile], *, fresh: bool
    ) -> TaskResult | ProcessFailure:
        process = self._borrow(fresh)
        try:
            return process.read(job, documents)
        finally:
            self._give_back(process)

    def _borrow(self, fresh: bool) -> WorkerProcess:
        with self._lock:
            if self._is_closed:
                raise BatchError("the run has ended")
            if fresh and self._idle:
                self._idle.pop().close()
            process = self._idle.pop() if self._idle and not fresh else WorkerProcess()
            self._busy.add(process)
            return process

    def _give_back(self, process: WorkerProcess) -> None:
        with self._lock:
            self._busy.remove(process)
            if process.is_alive and not self._is_closed:
                self._idle.append(process)
            else:
                process.close()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._busy:
                process.kill()
            while self._idle:
                self._idle.pop().close()


_by_run: dict[str, _ProcessPool] = {}


def read_isolated(run: str, job: Job, documents: Sequence[InputFile]) -> TaskResult:
    """What each task runs. A document that kills its process fails alone."""
    pool = _by_run.setdefault(run, _ProcessPool())
    outcome = pool.read(job, documents, fresh=False)
    if isinstance(outcome, TaskResult):
        return outcome
    suspect = outcome.attempt.document if outcome.attempt else documents[0]
    if outcome.kind != "timeout":  # the cause may be a kill, or what earlier documents left
        outcome = pool.read(job, [suspect], fresh=True)
    result = outcome if isinstance(outcome, TaskResult) else _failed_result(job, outcome)
    return result._replace(unread=[document for document in documents if document != suspect])


def _failed_result(job: Job, failure: ProcessFailure) -> TaskResult:
    if failure.attempt is None:
        raise BatchError(f"cannot start a worker: {failure.reason}")
    return TaskResult([failure.attempt.entry(job, error_kind=failure.kind, error=failure.reason)])


def end_run(run: str) -> None:
    """Stop the run's processes. Its entry stays, so that a task that comes late starts none."""
    _by_run.setdefault(run, _ProcessPool()).close()
