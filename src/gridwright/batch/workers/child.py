"""The process that reads: tasks come in on standard input, and replies go out on standard output.

An unexpected exception ends it, and the last line of its traceback is the document's error.
"""

import faulthandler
import os
import pickle
from functools import partial
from typing import IO

from gridwright.batch.workers.read_documents import LONGEST_START, read_documents

GRACE = 10  # seconds past the limit, after which a process that nobody watches ends itself
_IDLE = 600  # seconds; Dask's workers are not told when a run is killed
_LONGEST_WAIT = 1e6  # seconds; what every system's timers can hold


def send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    reply = partial(send, os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # what a library prints must not end up among the replies
    reply(os.getpid())
    requests = open(0, "rb")  # noqa: SIM115 - open for as long as the process lives
    while requests.peek(1):
        job, documents = pickle.load(requests)
        _end_in(LONGEST_START + job.time_limit + GRACE)
        reply(read_documents(job, documents, reply))
        _end_in(_IDLE)


def _end_in(seconds: float) -> None:
    """Also while a native library holds on to the interpreter."""
    faulthandler.dump_traceback_later(min(seconds, _LONGEST_WAIT), exit=True)


if __name__ == "__main__":
    serve()
