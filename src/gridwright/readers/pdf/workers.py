"""The pages of one large PDF, spread over processes."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context

from gridwright.core.content import Content
from gridwright.options import Options
from gridwright.readers.paged import Outcome, attempt
from gridwright.readers.pdf.document import Pdf
from gridwright.readers.pdf.pages import read_page

_PAGES_PER_TASK = 10

_opened: tuple[Pdf, Options]  # in a worker


def read_in_processes(
    content: Content, numbers: Sequence[int], workers: int, options: Options
) -> Iterator[Outcome]:
    """In order, and only a few tasks ahead of the caller."""
    plain = replace(options, progress=None, rules=())  # functions may not pickle
    # Forking would copy PDFium's lock in whatever state another thread holds it.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _open, (content, plain))
    waiting: deque[Future[list[Outcome]]] = deque()
    try:
        for start in range(0, len(numbers), _PAGES_PER_TASK):
            waiting.append(pool.submit(_read, numbers[start : start + _PAGES_PER_TASK]))
            if len(waiting) > 2 * workers:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _open(content: Content, options: Options) -> None:
    global _opened
    _opened = Pdf(content, options), options


def _read(numbers: Sequence[int]) -> list[Outcome]:
    pdf, options = _opened
    return [attempt(partial(read_page, pdf, options=options), number) for number in numbers]
