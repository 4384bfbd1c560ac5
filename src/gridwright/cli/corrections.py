"""`gridwright corrections`: list and delete what the review page has saved."""

from datetime import datetime

import click

from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import say
from gridwright.cli.shared.streams import show
from gridwright.core.findings import counted
from gridwright.errors import OptionError
from gridwright.options import DEFAULTS

_EXAMPLES = """
    gridwright corrections
    gridwright corrections --delete report.pdf
    gridwright extract report.pdf --corrected   # apply them
"""


@click.command("corrections", cls=Command, examples=_EXAMPLES)
@click.option(
    "--delete",
    "to_delete",
    multiple=True,
    metavar="DOCUMENT",
    help="Delete a document's corrections: give its id or its name, as listed.",
)
@click.option("--corrections", metavar="FILE", help="Another file of corrections than your own.")
def command(to_delete: tuple[str, ...], corrections: str | None) -> None:
    """List the documents that have saved corrections."""
    from gridwright.corrections.store import store_for

    store = store_for(DEFAULTS.updated(corrections=corrections))
    files = store.corrected_files()
    for given in to_delete:
        meant = [file for file in files if given in (file.name, file.document[:12], file.document)]
        if len(meant) != 1:
            count = counted(len(meant), "document")
            raise OptionError(f"{given!r} names {count} with corrections; give an id from the list")
        store.delete_corrections(meant[0].document)
        say(f"deleted the corrections of {meant[0].name or given}")
    for key, name, steps, changed in () if to_delete else files:
        when = f"{datetime.fromtimestamp(changed):%Y-%m-%d %H:%M}"
        show([f"{key[:12]}  {when}  {counted(steps, 'step'):>10}  {name}"])
