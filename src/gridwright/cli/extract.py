"""`gridwright extract`."""

from pathlib import Path
from typing import Any

import click

from gridwright.cli.shared.flags import reading_keywords, strict_flag, verbose_flag
from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import exit_if_needed, report
from gridwright.cli.shared.output import Output, emit, output_flags
from gridwright.cli.shared.results import options_of, read_items
from gridwright.errors import OptionError
from gridwright.writers.destination import choose_format, is_folder, refuse_settings
from gridwright.writers.registry import WITH_TEXT
from gridwright.writers.warn import FindingLog

_EXAMPLES = """
    gridwright extract page.html                     # draw the tables
    gridwright extract page.html -t 2 -o prices.csv
    gridwright extract report.pdf -o report.xlsx     # one sheet a table
    gridwright extract report.pdf -o tables/         # one CSV a table
    gridwright extract report.pdf -m revenue --to json
    gridwright extract report.pdf --with-text --to markdown
    gridwright extract report.pdf --to png -o seen/  # each grid over its page
    cat page.html | gridwright extract - --to jsonl
"""


@click.command("extract", cls=Command, examples=_EXAMPLES)
@click.argument("source")
@output_flags
@click.option("--with-text", is_flag=True, help="Give the paragraphs too, with tables in place.")
@strict_flag
@verbose_flag
@reading_keywords()
def command(
    source: str,
    output: Output,
    with_text: bool,
    strict: bool,
    verbose: bool,
    keywords: dict[str, Any],
) -> None:
    """Write a document's tables, or draw them.

    SOURCE is a path, a URL, or - for standard input. With no -o or --to, tables are drawn on a
    terminal and written as CSV to a pipe. Doubts go to standard error.
    """
    options = options_of(keywords | {"with_text": with_text})
    log = FindingLog()
    if output.target:
        refuse_settings(Path(output.target).expanduser(), options)
    if _wants_pictures(output):
        from gridwright.cli.shared.overlays import write_pictures

        write_pictures(source, options, output.target, log)
    else:
        output = _for_text(output) if with_text else output
        emit(log.of(read_items(source, options)), output)
    for _, number, finding in log.entries:
        report([finding], f"table {number}" if number else "", notes=verbose)
    exit_if_needed(log.findings, strict=strict)


def _wants_pictures(output: Output) -> bool:
    return (output.format or Path(output.target or "").suffix[1:]).lower() == "png"


def _for_text(output: Output) -> Output:
    if not output.format and (not output.target or is_folder(output.target)):
        return output._replace(format="markdown")
    if choose_format(output.target or "", output.format).name not in WITH_TEXT:
        raise OptionError(f"--with-text is written as one of {', '.join(WITH_TEXT)}")
    return output
