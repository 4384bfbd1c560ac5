"""The flags that mirror the keywords of `gridwright.write`."""

from collections.abc import Iterable
from functools import partial, wraps
from typing import Any, NamedTuple

import click

from gridwright.cli.shared.flags import writing_keywords
from gridwright.cli.shared.help import Callback, Flag
from gridwright.cli.shared.messages import report, say
from gridwright.cli.shared.streams import standard_output
from gridwright.core.findings import counted
from gridwright.options import Settings
from gridwright.writers.destination import export, is_folder
from gridwright.writers.items import Item
from gridwright.writers.registry import FORMATS


class Output(NamedTuple):
    """Where and how the user wants tables written."""

    target: str | None  # None for standard output
    format: str | None
    settings: Settings


def output_flags(function: Callback) -> Callback:
    """Add `-o`, `--to` and the writers' settings, and pass `output`: an `Output`."""
    flag = partial(click.option, cls=Flag, section="Output")
    where = "A file, whose ending gives the format, or a folder for one file a table."

    @flag("-o", "--output", "target", metavar="PATH", help=where)
    @flag("--to", metavar="FORMAT", help=f"One of {', '.join(FORMATS)}; for extract, also png.")
    @writing_keywords
    @wraps(function)
    def run(
        *args: Any, target: str | None, to: str | None, settings: dict[str, Any], **params: Any
    ) -> Any:
        output = Output(None if target == "-" else target, to, Settings().updated(**settings))
        return function(*args, **params, output=output)

    return run


def emit(items: Iterable[Item], output: Output) -> None:
    """Write to the file, the folder or standard output, and say what had to be changed."""
    if output.target:
        written = export(items, output.target, output.format, output.settings)
        if is_folder(output.target):
            say(f"wrote {counted(len(written.paths), 'file')} to {output.target}")
        report(written.findings, notes=True)
        return
    with standard_output() as out:
        format = output.format or ("text" if out.isatty() else "csv")
        written = export(items, out, format, output.settings)
        out.flush()
        report(written.findings, notes=True)
