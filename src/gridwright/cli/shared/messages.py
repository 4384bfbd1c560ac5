"""Everything for people goes to stderr, a line at a time, with a document's text made harmless."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click

from gridwright.core.findings import Finding, doubts, unread_parts
from gridwright.writers.printable import printable

NEEDS_REVIEW = 3  # the exit code
_CELLS_SHOWN = 4
_PATIENCE = 1.0  # seconds before progress is worth showing
_CLEAR_LINE = "\r\x1b[K"


def say(message: str) -> None:
    clear_progress()
    click.echo(printable(message), err=True)


def clear_progress() -> None:
    if sys.stderr.isatty():
        click.echo(_CLEAR_LINE, err=True, nl=False)


def describe(finding: Finding) -> str:
    """A finding with its first cells, numbered from 1. Not yet `printable`."""
    cells = [f"R{row + 1}C{col + 1}" for row, col in finding.cells[:_CELLS_SHOWN]]
    if more := len(finding.cells) - len(cells):
        cells.append(f"{more:,} more")
    return f"{finding.severity}: {finding.message}" + (f" [{', '.join(cells)}]" if cells else "")


def exit_if_needed(findings: Sequence[Finding], *, strict: bool) -> None:
    """A document that was not read whole never passes, and with `strict` no doubt does."""
    if unread_parts(findings) or (strict and doubts(findings)):
        sys.exit(NEEDS_REVIEW)


def report(findings: Iterable[Finding], about: str = "", *, notes: bool = False) -> None:
    """Print doubts and errors, and notes if asked. `about` is what they belong to: "table 2"."""
    for finding in findings:
        if notes or finding.needs_review:
            say(f"{about}: {describe(finding)}" if about else describe(finding))


@contextmanager
def progress(noun: str = "page") -> Iterator[Callable[[int, int], None]]:
    """A callback for `Options.progress` that keeps one line up to date, on a terminal only."""
    start = time.monotonic()

    def show(done: int, total: int) -> None:
        if time.monotonic() - start > _PATIENCE and sys.stderr.isatty():
            click.echo(f"{_CLEAR_LINE}{noun} {done:,} of {total:,}\r", err=True, nl=False)

    try:
        yield show
    finally:
        clear_progress()
