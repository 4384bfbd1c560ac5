"""`gridwright fields`."""

from typing import Any

import click

from gridwright.cli.shared.flags import reading_keywords, strict_flag
from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import exit_if_needed, report, say
from gridwright.cli.shared.results import options_of, read_whole
from gridwright.cli.shared.streams import show, show_list
from gridwright.core.fields import Field
from gridwright.core.findings import Finding

_EXAMPLES = """
    gridwright fields invoice.pdf
    gridwright fields statement.xlsx --json
"""


@click.command("fields", cls=Command, examples=_EXAMPLES)
@click.argument("source")
@click.option("--json", "as_json", is_flag=True, help="A list of objects, with typed values.")
@strict_flag
@reading_keywords()
def command(source: str, as_json: bool, strict: bool, keywords: dict[str, Any]) -> None:
    """Show the labelled values around a document's tables.

    Each line has a label, its text and, in brackets, its standard name and its page. Where the
    tables do not add up to the stated total or balance, that goes to standard error.
    """
    document = read_whole(source, options_of(keywords | {"with_fields": True}))
    if as_json:
        show_list(field._asdict() for field in document.fields)
    else:
        show(map(_line, document.fields))
    if not document.fields:
        say("no field found")
    unsure = (f"{field.label} {field.doubt}" for field in document.fields if field.doubt)
    findings = [*document.findings, *(Finding("uncertain_field", "doubt", it) for it in unsure)]
    findings += (it for table in document for it in table.findings if it.kind.startswith("stated_"))
    report(dict.fromkeys(findings))
    exit_if_needed(findings, strict=strict)


def _line(field: Field) -> str:
    page = f"page {field.page}" if field.page else ""
    facts = ", ".join(filter(None, [field.name, field.member, page]))
    return f"{field.label}: {field.text}" + f"  [{facts}]" * bool(facts)
