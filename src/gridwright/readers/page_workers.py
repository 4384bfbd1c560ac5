"""The pages of one document, spread over processes."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, TypeVar

_T = TypeVar("_T")

_read_page: Callable[[int], Any]  # in a worker


def read_in_processes(
    open_file: Callable[[], Callable[[int], _T]], tasks: Sequence[list[int]], workers: int
) -> Iterator[_T]:
    """In order, and only a few tasks ahead of the caller. A task is some pages' numbers."""
    # Forking would copy PDFium's lock in whatever state another thread holds it.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _open, (open_file,))
    waiting: deque[Future[list[_T]]] = deque()
    try:
        for task in tasks:
            waiting.append(pool.submit(_read, task))
            if len(waiting) > 2 * workers:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _open(open_file: Callable[[], Callable[[int], Any]]) -> None:
    global _read_page
    _read_page = open_file()


def _read(numbers: list[int]) -> list[Any]:
    return list(map(_read_page, numbers))
