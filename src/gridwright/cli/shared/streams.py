"""Standard input and output: UTF-8 whatever the locale, and quiet when the pipe closes."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from gridwright.errors import SourceError, WriteError
from gridwright.sources.local import Source
from gridwright.writers.printable import printable, printable_lines
from gridwright.writers.values import to_json


class _Terminal(io.TextIOWrapper):
    def write(self, text: str) -> int:
        return super().write(printable_lines(text))


def source_of(argument: str) -> Source:
    """What a command's SOURCE stands for: `-` is standard input."""
    if os.path.isdir(argument):
        raise SourceError(f"{argument} is a folder, which `gridwright batch` or `combine` reads")
    if argument != "-":
        return argument
    if sys.stdin is None or sys.stdin.isatty():
        raise SourceError("`-` reads standard input, and nothing is piped to it")
    return sys.stdin.buffer


@contextmanager
def standard_output() -> Iterator[TextIO]:
    """Yield the stream for data. A closed pipe ends the block early, and is no error."""
    sys.stdout.flush()
    on_terminal = sys.stdout.isatty()
    out = (_Terminal if on_terminal else io.TextIOWrapper)(
        sys.stdout.buffer, "utf-8", "backslashreplace", newline="", line_buffering=on_terminal
    )
    try:
        yield out
        out.flush()
    except BrokenPipeError:
        _discard_output()
    except OSError as error:
        _discard_output()
        raise WriteError(f"cannot write the output: {error.strerror or error}") from error
    finally:
        out.detach()


def show(lines: Iterable[str | dict[str, Any]]) -> None:
    """Print each as it comes: a line made harmless, or an object as one line of JSON."""
    with standard_output() as out:
        out.writelines(f"{printable(it) if isinstance(it, str) else to_json(it)}\n" for it in lines)


def show_list(objects: Iterable[dict[str, Any]]) -> None:
    """Print a JSON list, with an object on each line."""
    text = ",\n".join(map(to_json, objects))
    with standard_output() as out:
        out.write(f"[\n{text}\n]\n")


def _discard_output() -> None:
    """What is still buffered would fail again, and loudly, when Python exits."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
