"""`gridwright combine`."""

import os
import sys
from collections.abc import Sequence
from typing import Any

import click

from gridwright.cli.shared.flags import TEXT, names, reading_keywords, strict_flag, verbose_flag
from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import exit_if_needed, progress, report, say
from gridwright.cli.shared.output import Output, emit, output_flags
from gridwright.cli.shared.streams import source_of
from gridwright.core.cpus import cores
from gridwright.core.findings import counted, doubts
from gridwright.writers.destination import choose_format

_EXAMPLES = """
    gridwright combine invoices/ --kind line_items -o items.xlsx
    gridwright combine listing.pdf -o listing.csv         # its like tables as one
    gridwright combine "2026/*" --accept --save-contract sales.toml -o sales.parquet
    gridwright combine 2027/ --schema sales.toml -o sales.parquet
    gridwright combine out/ --columns Date,Item,Amount    # from a batch's dataset
"""
_HEAD_START = 1.0  # seconds; a job that is done by then is not worth starting workers for
_DOUBTS_SHOWN = 20


@click.command("combine", cls=Command, examples=_EXAMPLES)
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--schema", metavar="FILE", help="A contract, which has the columns to give.")
@click.option("--columns", multiple=True, type=TEXT, metavar="A,B", help="Or just their names.")
@click.option(
    "--fields", multiple=True, type=TEXT, metavar="A,B", help="Fields to put beside each row."
)
@click.option("--accept", is_flag=True, help="Join the columns that are proposed to be one.")
@click.option("--save-contract", metavar="FILE", help="Save the columns, with the proposals.")
@click.option("--doubt-column", is_flag=True, help="Add a column with each row's doubts.")
@click.option("--scheduler", metavar="ADDRESS", help="Read on this Dask cluster.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="For a document.")
@click.option("--memory-limit", type=int, metavar="MB", help="For a document.")
@output_flags
@strict_flag
@verbose_flag
@reading_keywords()
def command(
    inputs: Sequence[str],
    schema: str | None,
    columns: Sequence[str],
    fields: Sequence[str],
    output: Output,
    strict: bool,
    verbose: bool,
    keywords: dict[str, Any],
    **flags: Any,
) -> None:
    """Stack the like tables of many documents into one table.

    INPUT is a file, a folder, a glob, a URL or a batch's dataset. Each row has its source and
    page. What is left out or only guessed at goes to standard error. A document that cannot be
    read makes the exit code 1, after the rest is written.
    """
    if schema and columns:
        raise click.UsageError("Give --schema or --columns, not both.")
    from gridwright.combine.run import Request, run

    choose_format(output.target or sys.stdout, output.format)  # refused now, and not after the run
    is_names = schema and "," in schema and not os.path.exists(schema)
    request = Request(
        schema=names([schema]) if schema and is_names else schema or names(columns) or None,
        fields=names(fields),
        output=output.target,
        head_start=0 if "workers" in keywords else _HEAD_START,
        **flags,
    )
    with progress("document") as show:
        workers = {} if request.scheduler else {"workers": cores()}
        table = run(
            [source_of(it) if it == "-" else it for it in inputs],
            request,
            {**workers, **keywords, "progress": show},
        )
    emit([table], output)
    findings = table.findings
    # What is missing from the result comes first: no row of it shows that.
    worst = sorted(doubts(findings), key=lambda finding: bool(finding.cells))
    shown = findings if verbose else worst[:_DOUBTS_SHOWN]
    report(shown, notes=True)
    if output.target or len(shown) < len(findings):
        more = {"doubt": len(worst) - len(doubts(shown)), "note": len(findings) - len(shown)}
        hint = next((f"; -v shows {counted(n, 'more ' + it)}" for it, n in more.items() if n), "")
        tables, documents = table.tables_stacked, table.documents_stacked
        rows = counted(table.grid.height - 1, "row")
        say(f"{rows} from {counted(tables, 'table')} in {counted(documents, 'document')}{hint}")
    if any(finding.kind == "unread_document" for finding in findings):
        sys.exit(1)
    exit_if_needed(findings, strict=strict)
