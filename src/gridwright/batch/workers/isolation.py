"""A process that reads documents under a watch on its time and memory.

It is a plain subprocess: Dask's workers may not start `multiprocessing` children, and those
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

from gridwright.batch.entries import Listed
from gridwright.batch.job import Job
from gridwright.batch.workers.process import GRACE, send
from gridwright.batch.workers.read_documents import Attempt, Parcel

_PROGRAM = sys.executable, "-P", "-m", "gridwright.batch.workers.process"
# The cores are taken by the other documents.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}
_GLANCE = 0.05  # seconds between looks at the clock and the memory
_LAST_WORDS = 2000  # bytes


class Death(NamedTuple):
    kind: str  # timeout, memory or crash
    reason: str
    attempt: Attempt | None = None  # None if it had not begun a document


class Reader:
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
        self._verdict: Death | None = None

    def read(self, job: Job, documents: Sequence[Listed]) -> Parcel | Death:
        self._attempt = None
        try:
            with self._watching(job):
                send(self._requests, (job, documents))
                while not isinstance(reply := pickle.load(self._replies), Parcel):
                    self._note(reply)
        except (EOFError, OSError, pickle.UnpicklingError):
            return (self._verdict or self._post_mortem())._replace(attempt=self._attempt)
        return reply

    @property
    def is_alive(self) -> bool:
        return self._verdict is None and self._process.poll() is None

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
            while not ended.wait(_GLANCE):
                if verdict := self._excess(job):
                    self._verdict = verdict
                    self.kill()
                    return

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            watcher.join()

    def _excess(self, job: Job) -> Death | None:
        if (attempt := self._attempt) is None:
            return None
        if time.monotonic() - attempt.started > job.time_limit:
            return Death("timeout", _past("time", f"{job.time_limit:g} s"))
        with suppress(psutil.Error):
            if self._watched and self._watched.memory_info().rss > job.memory_limit * 1e6:
                return Death("memory", _past("memory", f"{job.memory_limit:,} MB"))
        return None

    def _post_mortem(self) -> Death:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE)
        self.kill()
        if (code := self._process.wait()) < 0:
            return Death("crash", f"the reader was ended by a signal: {signal.strsignal(-code)}")
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LAST_WORDS))
        last_line = self._log.read().decode("utf-8", "replace").strip().rpartition("\n")[2]
        kind = "memory" if "MemoryError" in last_line else "crash"
        return Death(kind, f"the reader ended with code {code}: {last_line}".rstrip(": "))

    def kill(self) -> None:
        """With all that it started, such as a browser."""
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
