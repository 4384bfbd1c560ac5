"""Where tasks run: threads that each watch one process, here or in a Dask cluster's workers."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from gridwright.batch.entries import InputFile
from gridwright.batch.job import Job
from gridwright.batch.workers.isolation import BatchError, end_run, read_isolated
from gridwright.batch.workers.read_documents import TASK_SECONDS, Attempt, TaskResult
from gridwright.core.cpus import cores
from gridwright.core.extras import needs_extra
from gridwright.errors import OptionError
from gridwright.sources.urls import public

TICK = 0.25  # the most seconds between two results
_RECOUNT = 5  # seconds between counts of a cluster's workers
_TASKS_PER_WORKER = 2  # one running and one waiting
_MOST_PER_TASK = 256  # documents


class Workers(NamedTuple):
    executor: Executor
    run: str
    threads: Callable[[], int]
    lost_worker_errors: tuple[type[BaseException], ...] = ()  # where a task's workers keep dying

    def read(self, job: Job, documents: Iterator[InputFile]) -> Iterator[TaskResult]:
        """The tasks' results as they come, and an empty one where none has come for a while."""
        tasks: dict[Future[TaskResult], Sequence[InputFile]] = {}
        returned: deque[InputFile] = deque()
        size = 1
        while True:
            while len(tasks) < _TASKS_PER_WORKER * self.threads():
                share = [returned.popleft() for _ in range(len(returned))[:size]]
                if not (share := share or list(islice(documents, size))):
                    break
                tasks[self.executor.submit(read_isolated, self.run, job, share)] = share
            if not tasks:
                return
            for task in wait(tasks, TICK, FIRST_COMPLETED).done:
                yield (result := self._result(task, job, tasks.pop(task)))
                returned += result.unread
                size = _task_size(result, size)
            yield TaskResult()

    def _result(
        self, task: Future[TaskResult], job: Job, documents: Sequence[InputFile]
    ) -> TaskResult:
        try:
            return task.result()
        except self.lost_worker_errors:
            if len(documents) > 1:
                return TaskResult(unread=documents)
            attempt, reason = Attempt(documents[0], time.monotonic()), "its Dask workers kept dying"
            return TaskResult([attempt.entry(job, error_kind="crash", error=reason)])
        except (CancelledError, OSError, ImportError, RuntimeError) as error:
            cause = " ".join(str(error).split()) or "the scheduler is gone"
            raise BatchError(f"the workers cannot go on: {cause}") from error


def _task_size(result: TaskResult, last: int) -> int:
    """About a second's worth of documents like the last ones. It grows slowly and drops at once."""
    count = len(result.entries) + len(result.unchanged)
    seconds = sum(entry.seconds for entry in result.entries)
    fitting = int(count * TASK_SECONDS / max(seconds, 1e-6))
    return max(1, min(fitting, 2 * last, _MOST_PER_TASK))


def workers_for(count: int | None, scheduler: Any) -> AbstractContextManager[Workers]:
    if count is not None and (scheduler is not None or count < 1):
        raise OptionError("workers is a whole number from 1, and only for runs with no scheduler")
    return _local_workers(count) if scheduler is None else _dask_workers(scheduler)


@contextmanager
def _local_workers(count: int | None) -> Iterator[Workers]:
    run, threads = os.urandom(8).hex(), count or cores()
    with ThreadPoolExecutor(threads) as executor:
        try:
            yield Workers(executor, run, lambda: threads)
        finally:
            end_run(run)


@contextmanager
def _dask_workers(scheduler: Any) -> Iterator[Workers]:
    """`scheduler` is an address, or a `Client` that stays open."""
    with needs_extra("cluster", "a run on Dask"):
        from distributed import Client, KilledWorker

    with ExitStack() as stack:
        client: Any = scheduler
        if not isinstance(scheduler, Client):
            client = stack.enter_context(_connected(Client, scheduler))
        run, executor = os.urandom(8).hex(), client.get_executor(pure=False)
        try:
            yield Workers(executor, run, _thread_counter(client), (KilledWorker,))
        finally:
            if client.status == "running":
                with suppress(OSError):
                    executor.shutdown(wait=False)
                    client.run(end_run, run, on_error="ignore")


def _connected(client_class: Any, address: str) -> Any:
    try:
        return client_class(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BatchError(public(f"cannot reach the scheduler {address}: {error}")) from error


def _thread_counter(client: Any) -> Callable[[], int]:
    """A cluster may grow while it works, and may have no worker yet."""

    @lru_cache(maxsize=1)
    def count(period: float) -> int:
        with suppress(OSError):
            return max(1, sum(client.nthreads().values())) if client.status == "running" else 1
        return 1

    return lambda: count(time.monotonic() // _RECOUNT)
