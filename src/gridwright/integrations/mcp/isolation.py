"""A call in another process, so that a document that hangs or crashes costs the server nothing."""

import os
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import anyio
import anyio.to_process
import psutil

from gridwright.errors import LimitError

_T = TypeVar("_T")
_POLL_SECONDS = 0.05


class ProcessLimits(NamedTuple):
    seconds: float
    megabytes: int

    async def run(self, function: Callable[..., _T], *arguments: Any) -> _T:
        """The process is kept for the next call, unless this one ends it."""
        try:
            with anyio.fail_after(self.seconds):
                return await anyio.to_process.run_sync(
                    _within_memory, self.megabytes, function, *arguments, cancellable=True
                )
        except TimeoutError:
            raise LimitError(
                f"reading took more than {self.seconds:g} s; the server's --time-limit raises that"
            ) from None
        except anyio.BrokenWorkerProcess:
            raise LimitError(
                f"the reader crashed, or needed more than {self.megabytes:,} MB; "
                "the server's --memory-limit raises that"
            ) from None


def _within_memory(megabytes: int, function: Callable[..., _T], *arguments: Any) -> _T:
    _watch_memory(megabytes)
    return function(*arguments)


@cache
def _watch_memory(megabytes: int) -> None:
    def watch() -> None:
        process = psutil.Process()
        while process.memory_info().rss <= megabytes * 1e6:
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
