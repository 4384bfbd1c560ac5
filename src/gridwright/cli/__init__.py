"""The `gridwright` command. Each of its commands is the `command` of the module of that name."""

import os
from importlib import import_module
from typing import Any

import click

from gridwright.cli.shared.messages import NEEDS_REVIEW, say
from gridwright.core.content import url_scheme
from gridwright.errors import DriftError, GridwrightError, OptionError
from gridwright.version import __version__

_COMMANDS = "list extract fields check combine batch score serve corrections watch mcp".split()
_HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
_EXIT_CODES = {OptionError: 2, DriftError: NEEDS_REVIEW}


class _Commands(click.Group):
    """Loads only the command that runs, and turns every error of ours into one line."""

    def main(self, *args: Any, **settings: Any) -> Any:
        # On Windows click would put a secret in the place of ${NAME}, and files in that of `*`.
        settings.setdefault("windows_expand_args", False)
        return super().main(*args, **settings)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            command: click.Command = import_module(f"{__name__}.{cmd_name}").command
            return command
        if ctx.resilient_parsing:
            return None
        if url_scheme(cmd_name) or os.path.isfile(cmd_name):
            ctx.fail("A command comes before the document, as in: gridwright extract SOURCE")
        known = ", ".join(_COMMANDS)
        raise click.UsageError(f"No such command {cmd_name!r}; the commands are {known}.", ctx)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GridwrightError as error:
            say(f"error: {error}")
            ctx.exit(_EXIT_CODES.get(type(error), 1))


@click.group("gridwright", cls=_Commands, context_settings=_HELP)
@click.version_option(__version__, message="%(prog)s %(version)s")
def main() -> None:
    """Get tables out of web pages, PDFs, Office files and scans, with their shape intact.

    \b
      gridwright list report.pdf
      gridwright extract report.pdf -o tables.xlsx

    Exit codes: 0 done, 1 could not read or no table, 2 usage, 3 needs review.
    """
