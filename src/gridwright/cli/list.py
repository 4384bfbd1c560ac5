"""`gridwright list`."""

from collections.abc import Iterator
from typing import Any

import click

from gridwright.base_table import BaseTable, flat_of, view_of
from gridwright.cli.shared.flags import reading_keywords, strict_flag
from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import exit_if_needed, report
from gridwright.cli.shared.results import options_of, read_items
from gridwright.cli.shared.streams import show, show_list
from gridwright.core.findings import counted, doubts
from gridwright.interpret.titles import Titles
from gridwright.writers.items import only_tables
from gridwright.writers.warn import FindingLog

_EXAMPLES = """
    gridwright list report.pdf
    gridwright list page.html --visibility all   # hidden tables too
    gridwright list 10-k.pdf --kind balance_sheet
    gridwright list book.xlsx --json
"""
_LINE = 120  # characters


@click.command("list", cls=Command, examples=_EXAMPLES)
@click.argument("source")
@click.option("--json", "as_json", is_flag=True, help="A list of objects, for programs.")
@strict_flag
@reading_keywords()
def command(source: str, as_json: bool, strict: bool, keywords: dict[str, Any]) -> None:
    """Show what tables a document has.

    SOURCE is a path, a URL, or - for standard input. The numbers are those that --tables takes.
    """
    options = options_of(keywords)
    log, titles = FindingLog(), Titles()
    tables = only_tables(log.of(read_items(source, options)))
    summaries = (_summary(table, titles.of(view_of(table))) for table in tables)
    if as_json:
        show_list(summaries)
    else:
        show(line for summary in summaries for line in _lines(summary))
    report((finding for _, table, finding in log.entries if table is None), notes=True)
    exit_if_needed(log.findings, strict=strict)


def _summary(table: BaseTable, title: str) -> dict[str, Any]:
    flat = flat_of(table, typed=False)
    return {
        "number": table.number,
        "title": title,
        "kind": table.kind,
        "pages": table.pages,
        "rows": len(flat.body_rows),
        "columns": flat.names,
        "merged_cells": len(table.grid.spans),
        "caption": table.caption,
        "heading": table.heading,
        "member": table.member,
        "selector": table.selector,
        "parent": table.parent and table.parent._asdict(),
        "needs_review": table.needs_review,
        "doubts": [finding.message for finding in doubts(table.findings)],
    }


def _lines(table: dict[str, Any]) -> Iterator[str]:
    size = f"{counted(table['rows'], 'row')} × {counted(len(table['columns']), 'column')}"
    facts = [table["kind"], size, _pages(table["pages"]), table["parent"] and "nested"]
    title, about = table["title"], ", ".join(filter(None, facts))
    yield f"{table['number']:>3}  " + (f"{title} ({about})" if title else about)
    names = f"     {' | '.join(table['columns'])}"
    yield names if len(names) <= _LINE else names[: _LINE - 1] + "…"
    if place := ", ".join(filter(None, [table["member"], table["selector"]])):
        yield f"     at {place}"
    for message in table["doubts"][:1]:
        yield f"     needs review: {message}"


def _pages(pages: tuple[int, ...]) -> str:
    return f"pages {pages[0]}–{pages[-1]}" if pages[1:] else f"page {pages[0]}" if pages else ""
