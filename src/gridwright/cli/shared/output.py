"""The flags that mirror the keywords of `gridwright.write`."""

from collections.abc import Iterable
from functools import wraps
from typing import Any, NamedTuple, get_args

import click

from gridwright.cli.shared.help import Callback, Flag, with_flags
from gridwright.cli.shared.messages import report, say
from gridwright.cli.shared.streams import standard_output
from gridwright.core.findings import counted
from gridwright.interpret.records.flat import Fill
from gridwright.writers.destination import export, is_folder
from gridwright.writers.registry import FORMATS
from gridwright.writers.settings import Markup, Settings, Style
from gridwright.writers.writable import Item

strict_flag = click.option("--strict", is_flag=True, help="Exit 3 if anything needs review.")
verbose_flag = click.option(
    "-v", "--verbose", is_flag=True, help="Tell of what was handled, not only of doubts."
)


class Output(NamedTuple):
    """Where and how the user wants tables written."""

    target: str | None  # None for standard output
    format: str | None
    settings: Settings


def output_flags(function: Callback) -> Callback:
    """Add `-o`, `--to` and the writers' settings, and pass `output`: an `Output`."""

    @wraps(function)
    def run(*args: Any, target: str | None, to: str | None, **params: Any) -> Any:
        given = {name: params.pop(name) for name in Settings._fields}
        settings = Settings.of(**{name: it for name, it in given.items() if it is not None})
        output = Output(None if target == "-" else target, to, settings)
        return function(*args, **params, output=output)

    target = "A file, whose ending gives the format, or a folder for one file a table."
    formats = f"One of {', '.join(FORMATS)}; for extract, also png."
    where = [
        _flag("-o --output target", target, metavar="PATH"),
        _flag("--to", formats, metavar="FORMAT"),
    ]
    return with_flags(settings_flags(run), where)


def settings_flags(function: Callback) -> Callback:
    """Add the writers' settings. Each is passed by its name, and is None where it is not given."""
    typed = "Typed values, or the text as shown. Default: as displayed in CSV and TSV, else typed."
    flags = [
        _flag("--typed/--as-displayed", typed),
        _flag("--fill", "A merged value is repeated, or stands once.", type=_one_of(Fill)),
        _flag("--style", "Of HTML and Markdown.", type=_one_of(Style)),
        _flag("--guard/--no-guard", "Keep spreadsheets from running CSV text. Default: on."),
        _flag("--bom/--no-bom", "Start CSV with a byte order mark. Default: in files."),
        _flag(
            "--chunk-size", "The most characters in a chunk. Default: 2000.", type=int, metavar="N"
        ),
        _flag("--chunk-markup", "What chunks are written in.", type=_one_of(Markup)),
    ]
    return with_flags(function, flags)


def _flag(spellings: str, text: str, **settings: Any) -> Flag:
    return Flag(spellings.split(), section="Output", help=text, default=None, **settings)


def _one_of(literal: Any) -> click.Choice[str]:
    return click.Choice(get_args(literal), case_sensitive=False)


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
