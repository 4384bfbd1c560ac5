"""`gridwright score`: results measured against the truth."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gridwright.cli.shared.flags import reading_keywords
from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import progress, say
from gridwright.cli.shared.streams import show
from gridwright.core.findings import counted
from gridwright.errors import FormatError, LimitError
from gridwright.options import DEFAULTS, NAMES, Options
from gridwright.pipeline import read_content
from gridwright.readers.detect import reader_name
from gridwright.sources.local import load
from gridwright.table import Document

if TYPE_CHECKING:
    from gridwright.metrics import Report, Scores

_HEADINGS = "TEDS", "TEDS-Struct", "GriTS-Top", "GriTS-Con", "GriTS-Loc", "exact"
_EXAMPLES = """gridwright score truth.html result.cells.json
gridwright score truth/ results/ --worst 20
gridwright score truth/ pdfs/ --json"""


@click.command("score", cls=Command, examples=_EXAMPLES)
@click.argument("truth")
@click.argument("result")
@click.option(
    "--worst",
    type=click.IntRange(0),
    default=10,
    metavar="N",
    help="List the N worst tables. Default: 10.",
)
@click.option("--ignore-spaces", is_flag=True, help="Compare texts without their white space.")
@click.option("--json", "as_json", is_flag=True, help="Write every table's scores as JSON.")
@reading_keywords(without=NAMES - {"limits", "join_pages", "password"})
def command(
    truth: str,
    result: str,
    worst: int,
    ignore_spaces: bool,
    as_json: bool,
    keywords: dict[str, Any],
) -> None:
    """Measure extracted tables against the truth, by TEDS and GriTS.

    TRUTH and RESULT are two files, or two folders whose files are paired by name. The truth is
    HTML or `cells`. So is a result, or it is a document, which gridwright then reads.
    """
    from gridwright.metrics import Report

    report = sum(_reports(truth, result, DEFAULTS.updated(**keywords), ignore_spaces), Report())
    if as_json:
        show(json.dumps(report.to_dict(worst), indent=2).splitlines())
    else:
        show(_lines(report, worst))


def _reports(truth: str, result: str, options: Options, ignore_spaces: bool) -> Iterator[Report]:
    from gridwright.metrics import paired_files, score

    pairs, limits = paired_files(truth, result), options.limits
    with progress("document") as tell:
        for done, (name, true_path, found_path) in enumerate(pairs, 1):
            if true_path is None:
                say(f"{name}: no truth, so it is left out")
                continue
            true = _read(true_path, DEFAULTS.updated(limits=limits))
            found = _found(name, found_path, options, among_many=Path(result).is_dir())
            try:
                yield score(true, found, name=name, ignore_spaces=ignore_spaces, limits=limits)
            except LimitError as error:
                raise LimitError(f"{name}: {error}") from error
            tell(done, len(pairs))


def _read(path: Path, options: Options) -> Document:
    content = load(path, options.limits)
    if reader_name(content) == "text.json_records":  # which would be scored as a table
        raise FormatError(f"{path} is JSON, but not in the cells format")
    return Document(read_content(content, options))


def _found(name: str, path: Path | None, options: Options, *, among_many: bool) -> Document:
    try:
        if path:
            return _read(path, options)
        reason = "no result"
    except FormatError as error:
        if not among_many:
            raise
        reason = str(error)
    say(f"{name}: {reason}, so its tables count as missed")
    return Document([])


def _lines(report: Report, worst: int) -> Iterator[str]:
    true_tables = counted(len(report.tables), "true table")
    yield f"{true_tables}, {len(report.missed)} missed, {len(report.spurious)} spurious"
    if mean := report.mean:
        yield from ("", "  ".join(f"{heading:>5}" for heading in _HEADINGS))
        yield f"{_figures(mean)}  mean"
    for table in report.worst(worst):
        found = f"result's table {table.result_table}" if table.result_table else "missed"
        yield f"{_figures(table.scores)}  {table.document}, table {table.table} ({found})"
    for name, number in report.spurious[:worst]:
        yield f"spurious: {name}, result's table {number}"


def _figures(scores: Scores) -> str:
    figures = ("-" if value is None else f"{value:.3f}" for value in scores)
    return "  ".join(f.rjust(max(5, len(h))) for f, h in zip(figures, _HEADINGS, strict=True))
