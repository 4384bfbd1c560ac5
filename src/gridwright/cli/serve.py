"""`gridwright serve`."""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from gridwright.cli.shared.flags import reading_keywords
from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import say
from gridwright.cli.shared.store import store_flag
from gridwright.cli.shared.streams import source_of
from gridwright.core.content import url_scheme
from gridwright.core.extras import needs_extra
from gridwright.errors import OptionError
from gridwright.options import DEFAULTS

_EXAMPLES = """
    gridwright serve                  # drop files on the page
    gridwright serve report.pdf
    gridwright serve --store prices.db --no-open
    gridwright serve --token          # for the extension and other programs
"""
_NOT_HERE = """headers timeout retries browser browser_path variant wait_for wait_gone min_rows
    paginate next_selector scroll max_pages contract keep drop max_rows data_only long role_column
    links data_attributes"""
# These hold for every document that the server reads; the other flags are about FILE.
_FOR_ALL = "limits workers locale ocr_model table_model vision_url vision_model vision_key_env"


@click.command("serve", cls=Command, examples=_EXAMPLES)
@click.argument("file", required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8737,
    metavar="N",
    help="Default: 8737; 0 takes any free one.",
)
@click.option("--no-open", is_flag=True, help="Do not open the page in a browser.")
@store_flag
@click.option("--token", "print_token", is_flag=True, help="Print your token, and do not serve.")
@click.option("--new-token", is_flag=True, help="Replace your token first.")
@reading_keywords(without=_NOT_HERE.split())
def command(
    file: str | None,
    port: int,
    no_open: bool,
    store: str,
    print_token: bool,
    new_token: bool,
    keywords: dict[str, Any],
) -> None:
    """See tables beside their source, and correct them.

    The page opens in your browser. It and its HTTP API answer only on this machine, and only with
    your token.
    """
    with needs_extra("serve", "gridwright serve"):
        from gridwright.review.api.access import user_token
        from gridwright.review.server import Server
    from gridwright.sources.local import load

    folder = Path(click.get_app_dir("gridwright"))
    token = user_token(folder, renew=new_token)
    if print_token:
        return click.echo(token)
    if url_scheme(file):
        raise OptionError("serve opens a file; save the page first, or use the browser extension")
    options = DEFAULTS.updated(**keywords)
    content = load(source_of(file), options.limits) if file else None
    for_all = {name: value for name, value in keywords.items() if name in _FOR_ALL.split()}
    server = Server(port, lambda: user_token(folder), Path(store), DEFAULTS.updated(**for_all))
    place = f"&document={server.documents.open(content, options).id}" if content else ""
    say(f"gridwright is at {server.url}/#token={token}{place}")
    say("Press Ctrl+C to stop.")
    if not no_open:
        link = f"{server.url}/#ticket={server.keys.new_ticket()}{place}"
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
    return None
