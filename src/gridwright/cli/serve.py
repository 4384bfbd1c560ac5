"""`gridwright serve`."""

import os
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from gridwright.cli.shared.flags import reading_keywords, store_flag
from gridwright.cli.shared.help import Command
from gridwright.cli.shared.messages import say
from gridwright.cli.shared.streams import source_of
from gridwright.core.content import url_scheme
from gridwright.core.extras import needs_extra
from gridwright.errors import OptionError
from gridwright.options import DEFAULTS, EXPORT_OPTIONS

_EXAMPLES = """
    gridwright serve                  # drop files on the page
    gridwright serve report.pdf
    gridwright serve invoices/        # a queue of the tables in doubt
    gridwright serve --store prices.db --no-open
    gridwright serve --token          # for the extension and other programs
"""
_NOT_HERE = """headers timeout retries browser browser_path variant wait_for wait_gone min_rows
    paginate next_selector scroll max_pages contract corrected"""
# These hold for every document that the server reads; the other flags are about FILE.
_FOR_ALL = """limits workers locale ocr_language ocr_model table_model vision_url vision_model
    vision_key_env"""


@click.command("serve", cls=Command, examples=_EXAMPLES)
@click.argument("file", required=False, metavar="[FILE|FOLDER]")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8737,
    metavar="N",
    help="Default: 8737; 0 takes any free one.",
)
@click.option("--no-open", is_flag=True, help="Do not open the page in a browser.")
@click.option("--allow-urls", is_flag=True, help="Fetch a dataset's documents that came from URLs.")
@store_flag
@click.option("--token", "print_token", is_flag=True, help="Print your token, and do not serve.")
@click.option("--new-token", is_flag=True, help="Replace your token first.")
@reading_keywords(without=_NOT_HERE.split() + EXPORT_OPTIONS)
def command(
    file: str | None,
    port: int,
    no_open: bool,
    allow_urls: bool,
    store: str,
    print_token: bool,
    new_token: bool,
    keywords: dict[str, Any],
) -> None:
    """See tables beside their source, and correct them.

    The page opens in your browser. It and its HTTP API answer only on this machine, and only with
    your token. Corrections are saved as you make them, in your own file or in --corrections.
    """
    with needs_extra("serve", "gridwright serve"):
        from gridwright.review.api.access import user_token
        from gridwright.review.server import Server
    from gridwright.corrections.store import default_path
    from gridwright.review.queue import ReviewQueue
    from gridwright.sources.local import load

    folder = Path(click.get_app_dir("gridwright"))
    token = user_token(folder, renew=new_token)
    if print_token:
        return click.echo(token)
    if url_scheme(file):
        raise OptionError("serve opens a file; save the page first, or use the browser extension")
    corrections = Path(keywords.pop("corrections", None) or default_path()).expanduser()
    for_all = {name: keywords.pop(name) for name in _FOR_ALL.split() if name in keywords}
    options = DEFAULTS.updated(**for_all)
    if options.updated(**keywords).template:  # a document may be read again from another folder
        keywords["template"] = os.path.abspath(os.path.expanduser(keywords["template"]))
    server = Server(port, lambda: user_token(folder), Path(store), corrections, options)
    documents, place = server.documents, ""
    if file and os.path.isdir(file):
        documents.queue = ReviewQueue(
            file, options, keywords, documents.store, allow_urls=allow_urls
        )
    elif file:
        content = load(source_of(file), options.limits)
        place = f"&document={documents.open(content, keywords).file.document}"
    say(f"gridwright is at {server.url}/#token={token}{place}")
    say("Press Ctrl+C to stop.")
    if not no_open:
        link = f"{server.url}/#ticket={server.keys.new_ticket()}{place}"
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()
    return None
