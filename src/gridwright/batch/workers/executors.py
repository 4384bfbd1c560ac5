"""Where tasks run: threads that each watch one process, here or in a Dask cluster's workers."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from typing import Any, NamedTuple

from gridwright.batch.entries import InputFile
from gridwright.batch.job import Job
from gridwright.batch.workers.isolation import BatchError, end_run, read_isolated
from gridwright.batch.workers.read_documents import Attempt, TaskResult
from gridwright.core.cpus import cores
from gridwright.core.extras import needs_extra
from gridwright.sources.urls import public

_RECOUNT = 5  # seconds between counts of a cluster's workers


class Workers(NamedTuple):
    executor: Executor
    run: str
    threads: Callable[[], int]
    lost_worker_errors: tuple[
        type[BaseException], ...
    ] = ()  # raised where a task's workers keep dying

    def start(self, job: Job, documents: Sequence[InputFile]) -> Future[TaskResult]:
        return self.executor.submit(read_isolated, self.run, job, documents)

    def result(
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


@contextmanager
def local_workers(count: int | None) -> Iterator[Workers]:
    run, threads = os.urandom(8).hex(), count or cores()
    with ThreadPoolExecutor(threads) as executor:
        try:
            yield Workers(executor, run, lambda: threads)
        finally:
            end_run(run)


@contextmanager
def dask_workers(scheduler: Any) -> Iterator[Workers]:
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
