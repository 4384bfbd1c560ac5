"""`gridwright check`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from gridwright.cli.shared.flags import reading_keywords, verbose_flag
from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import NEEDS_REVIEW, describe
from gridwright.cli.shared.results import no_table_error, options_of, read_whole
from gridwright.cli.shared.streams import show
from gridwright.core.findings import counted, doubts
from gridwright.options import LIST_KINDS
from gridwright.sources.local import name_of
from gridwright.table import Document, Table

_EXAMPLES = """\
gridwright check statement.pdf
gridwright check report.html --json
gridwright check invoice.xlsx --rules my_rules.py"""


@click.command("check", cls=Command, examples=_EXAMPLES)
@click.argument("source")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON, with all notes.")
@verbose_flag
@click.option(
    "--rules",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Run this Python file, and apply its check_* functions to each table.",
)
@reading_keywords(without=("checks",))
def command(
    source: str, as_json: bool, verbose: bool, rules: Path | None, keywords: dict[str, Any]
) -> None:
    """Check each table by its own arithmetic and shape.

    Line items and transactions are also checked against the total or the balances that their
    document states. Exits with 3 if a table or the document needs review.
    """
    if rules:
        from gridwright.checks.user_rules import load_rules

        keywords["rules"] = load_rules(rules)
    options = options_of(keywords)
    document = read_whole(source, options)
    if any(table.kind in LIST_KINDS for table in document):
        _ = document.fields  # which these are then checked against
    if not document and not document.needs_review:
        raise no_table_error(source, options, document.findings)
    if as_json:
        show(json.dumps(_report(source, document), indent=2).splitlines())
    else:
        show(_lines(document, notes=verbose))
    if document.needs_review:
        raise SystemExit(NEEDS_REVIEW)


def _lines(document: Document, *, notes: bool) -> Iterator[str]:
    for finding in document.findings if notes else doubts(document.findings):
        yield f"document: {describe(finding)}"
    for table in document:
        yield "; ".join([f"{_name(table)}: {_state(table)}", *table.verified])
        for finding in table.findings if notes else doubts(table.findings):
            yield f"  {describe(finding)}"
    failed = sum(table.needs_review for table in document)
    verified = sum(bool(table.verified) and not table.needs_review for table in document)
    yield f"{counted(len(document), 'table')}: {verified:,} verified, {failed:,} to review"


def _state(table: Table) -> str:
    if table.needs_review:
        return "NEEDS REVIEW"
    return "ok" if table.verified else "nothing to verify"


def _name(table: Table) -> str:
    page = f", page {table.page}" if table.page else ""
    return f"table {table.number}{page}" + (f' "{table.caption[:60]}"' if table.caption else "")


def _report(source: str, document: Document) -> dict[str, Any]:
    tables = [
        {
            "number": table.number,
            "page": table.page,
            "caption": table.caption,
            "needs_review": table.needs_review,
            "verified": table.verified,
            "findings": [finding._asdict() for finding in table.findings],
        }
        for table in document
    ]
    return {
        "source": name_of(source),
        "needs_review": document.needs_review,
        "findings": [finding._asdict() for finding in document.findings],
        "tables": tables,
    }
