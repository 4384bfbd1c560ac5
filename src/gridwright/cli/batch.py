"""`gridwright batch`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from gridwright.cli.shared.flags import reading_keywords, strict_flag, writing_keywords
from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import NEEDS_REVIEW, clear_progress, say
from gridwright.core.findings import counted
from gridwright.sources.urls import public

if TYPE_CHECKING:
    from gridwright.batch import Entry, Summary

_EXAMPLES = """
    gridwright batch reports/ -o out
    gridwright batch "reports/**/*.pdf" -o out --to csv   # also one CSV a table
    gridwright batch reports/ -o out --with-text --to chunks --chunk-size 1500
    gridwright batch --list paths.txt -o out --contract prices.toml
    gridwright batch s3://filings/2026/ -o out --scheduler tcp://head:8786
"""
_FAILURES_SHOWN = 20
_LOG_SECONDS = 30  # between lines of progress, where they go to a file


@click.command("batch", cls=Command, examples=_EXAMPLES)
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@click.option("-o", "--output", "out", required=True, metavar="OUT", help="The dataset's folder.")
@click.option(
    "--list",
    "lists",
    type=click.File("rb"),
    multiple=True,
    metavar="FILE",
    help="A file with a document's path or URL on each line; - is standard input.",
)
@click.option("--to", metavar="FORMAT", help="Also write each table to a file, as `extract` does.")
@click.option("--with-text", is_flag=True, help="One file a document, with its paragraphs too.")
@click.option("--workers", type=int, metavar="N", help="Processes. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="For a document. Default: 1800.")
@click.option("--memory-limit", type=int, metavar="MB", help="For a document. Default: 4000.")
@click.option("--no-retry", is_flag=True, help="Leave what failed in an earlier run as failed.")
@strict_flag
@writing_keywords
@reading_keywords(without=("workers",))
def command(
    inputs: Sequence[str],
    out: str,
    lists: Sequence[BinaryIO],
    no_retry: bool,
    strict: bool,
    keywords: dict[str, Any],
    settings: dict[str, Any],
    **flags: Any,
) -> None:
    """Read many documents into one Parquet dataset.

    INPUT is a file, a folder, a glob, or a URL such as s3://bucket/folder. A document that cannot
    be read fails alone, with its reason in the manifest, and makes the exit code 1. The same
    command goes on where a run stopped.
    """
    if not inputs and not lists:
        raise click.UsageError("Give an INPUT or a --list.")
    import logging

    from gridwright.batch import run_batch
    from gridwright.batch.run import WRITING_KEYWORDS

    logging.disable(logging.ERROR)  # Dask logs a page of traceback for what we say in a line
    click.get_current_context().call_on_close(lambda: logging.disable(logging.NOTSET))
    display = _Display()
    keywords |= {WRITING_KEYWORDS[name]: value for name, value in settings.items()}
    keywords |= {name: value for name, value in flags.items() if value is not None}
    try:
        summary = run_batch(
            inputs,
            out,
            listed=_lines(lists),
            retry_failed=not no_retry,
            progress=display.progress,
            on_failure=display.failure,
            **keywords,
        )
    except KeyboardInterrupt:
        say("stopped; the same command goes on from here")
        sys.exit(130)
    say(_state(summary))
    if summary.failed or summary.needing_review:
        folder = public(out.rstrip("/"))
        say(f"the reasons are in {folder}/manifest and {folder}/tables")
    if summary.failed:
        say("a document that failed keeps the rows of its last good reading, if it had one")
    is_unsure = summary.partial or (strict and summary.needing_review)
    sys.exit(1 if summary.failed else NEEDS_REVIEW if is_unsure else 0)


def _lines(lists: Sequence[BinaryIO]) -> Iterator[str]:
    for file in lists:
        for line in file:
            # Windows editors add the mark, and "Copy as path" the quotes.
            if location := os.fsdecode(line).lstrip("\ufeff").strip().strip('"'):
                yield location


class _Display:
    def __init__(self) -> None:
        self.failures = 0
        self.last_line = 0.0

    def progress(self, summary: Summary) -> None:
        if sys.stderr.isatty():
            clear_progress()
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            click.echo(f"{_state(summary)[: width - 1]}\r", err=True, nl=False)
        elif summary.seconds - self.last_line > _LOG_SECONDS:
            self.last_line = summary.seconds
            say(_state(summary))

    def failure(self, entry: Entry) -> None:
        self.failures += 1
        if self.failures <= _FAILURES_SHOWN:
            error = str(entry.error)
            say(f"failed: {error}" if entry.source in error else f"failed: {entry.source}: {error}")
        elif self.failures == _FAILURES_SHOWN + 1:
            say("further failures are only counted")


def _state(summary: Summary) -> str:
    counts = {"done": summary.done, "skipped": summary.skipped, "failed": summary.failed}
    outcomes = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
    review = f"; {summary.needing_review:,} to review" if summary.needing_review else ""
    return (
        f"{counted(summary.documents, 'document')} in {timedelta(seconds=round(summary.seconds))}"
        f" ({summary.rate:,.1f}/s): {outcomes or 'none done'}; "
        f"{counted(summary.tables, 'table')}{review}"
    )
