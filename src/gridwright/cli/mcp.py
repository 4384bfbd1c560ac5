"""`gridwright mcp`."""

from pathlib import Path
from typing import Any

import click

from gridwright.cli.shared.flags import reading_keywords
from gridwright.cli.shared.help import Command
from gridwright.core.extras import needs_extra
from gridwright.options import DEFAULTS, NAMES

_EXAMPLES = """
    gridwright mcp ~/reports
    gridwright mcp invoices/ statements/ --locale de
"""
# No headers: they would go to whichever site the agent names.
_FOR_EVERY_DOCUMENT = {"limits", "locale", "password", "ocr_model", "timeout", "browser"}


@click.command("mcp", cls=Command, examples=_EXAMPLES)
@click.argument(
    "folders",
    metavar="FOLDER...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option(
    "--allow-urls", is_flag=True, help="Also fetch the http(s) URLs that the agent names."
)
@click.option(
    "--time-limit",
    type=click.FloatRange(0, min_open=True),
    default=300,
    metavar="SECONDS",
    help="For one call. Default: 300.",
)
@click.option(
    "--memory-limit",
    type=click.IntRange(1),
    default=4000,
    metavar="MB",
    help="For one document. Default: 4000.",
)
@reading_keywords(without=NAMES - _FOR_EVERY_DOCUMENT)
def command(
    folders: tuple[Path, ...],
    allow_urls: bool,
    time_limit: float,
    memory_limit: int,
    keywords: dict[str, Any],
) -> None:
    """Let an agent read the tables in some folders.

    A Model Context Protocol server on standard input and output, which the agent's program starts.
    It reads nothing outside the folders, and writes nothing.
    """
    with needs_extra("mcp", "gridwright mcp"):
        from gridwright.integrations.mcp.access import AllowedSources
        from gridwright.integrations.mcp.server import ProcessLimits, make_server
        from gridwright.integrations.mcp.tools import Tools

    DEFAULTS.updated(**keywords)  # a wrong flag is refused at the start
    tools = Tools(AllowedSources(folders, urls=allow_urls), keywords)
    make_server(tools, ProcessLimits(time_limit, memory_limit)).run("stdio")
