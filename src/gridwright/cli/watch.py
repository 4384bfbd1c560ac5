"""`gridwright watch`: snapshots of tables that change, and quarantine for those that drift."""

from __future__ import annotations

import os
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gridwright.cli.shared import watch_text as text
from gridwright.cli.shared.flags import TEXT, reading_keywords, store_flag
from gridwright.cli.shared.help import Callback, Command, Decorator
from gridwright.cli.shared.messages import NEEDS_REVIEW, report, say
from gridwright.cli.shared.output import Output, emit, output_flags
from gridwright.cli.shared.streams import show, standard_output
from gridwright.core.files import replacing
from gridwright.core.findings import counted
from gridwright.errors import DriftError, GridwrightError, OptionError, WriteError
from gridwright.options import EXPORT_OPTIONS

if TYPE_CHECKING:
    from gridwright.contracts.contract import Hold
    from gridwright.table import Table
    from gridwright.watch import Watches

_name = click.argument("name", type=TEXT)
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
_keys = click.option("--keys", is_flag=True, help="Name the columns by their keys, as 2025.actual.")
_snapshot = click.option("--snapshot", type=int, metavar="ID", help="A number from `history`.")


@click.group("watch")
def command() -> None:
    """Watch tables that change, and hold back those whose meaning drifts."""


def _command(name: str, examples: str) -> Decorator:
    """A subcommand that takes `--store`, and is given its `watches`."""

    def decorate(function: Callback) -> Callback:
        @command.command(name, cls=Command, examples=examples)
        @store_flag
        @wraps(function)
        def run(store: str, **params: Any) -> None:
            from gridwright.watch import Watches

            function(Watches(store), **params)

        return run

    return decorate


def _check_target(watches: Watches, target: str | None) -> None:
    """Neither the store nor a watched file is ever an output."""
    path = Path(target or "").expanduser()
    if not path.is_file():
        return
    for kept in (watches.path, *(Path(watch.source) for watch in watches.list())):
        if os.path.isfile(kept) and path.samefile(kept):
            raise WriteError(f"{target} is the store or a watched file; write to another file")


@_command(
    "add",
    """gridwright watch add output https://example.org/output
    gridwright watch add rates rates.xlsx --sheet Daily
    gridwright watch add orders https://example.org/orders -H 'Cookie: ${SHOP_COOKIE}'""",
)
@_name
@click.argument("source")
@click.option(
    "--hold",
    type=click.Choice(["snapshot", "rows"]),
    help="What drift in single rows holds back. Default: 'snapshot'.",
)
@_json
@reading_keywords(without=[*EXPORT_OPTIONS, "corrected", "corrections"])
def add(
    watches: Watches,
    name: str,
    source: str,
    hold: Hold | None,
    as_json: bool,
    keywords: dict[str, Any],
) -> None:
    """Take the first snapshot of a URL or a file, as the baseline.

    The largest table is watched, unless --tables, --match or --select picks another.
    """
    snapshot = watches.add(name, source, hold=hold, **keywords)
    report(snapshot.findings, name)
    show([snapshot.summary()] if as_json else text.baseline(snapshot, watches.contract(name)))


@_command(
    "run",
    """gridwright watch run
    gridwright watch run output --json
    gridwright watch run --command ./on-change.sh""",
)
@click.argument("name", type=TEXT, required=False)
@click.option(
    "--webhook",
    metavar="URL",
    envvar="GRIDWRIGHT_WEBHOOK",
    help="Post each change and each new quarantine here, as JSON. Or set GRIDWRIGHT_WEBHOOK.",
)
@click.option("--command", metavar="TEXT", help="Run this for each, with the JSON as its input.")
@_json
def run(watches: Watches, name: str | None, as_json: bool, **hooks: str | None) -> None:
    """Take a snapshot for one watch, or for all, and judge it.

    Exits 3 if a snapshot or a row is quarantined, or else 1 if a fetch, the webhook or the command
    failed.
    """
    code = 0
    for snapshot in [watches.run(name)] if name else watches.run_all():
        show([snapshot.summary()] if as_json else text.outcome(snapshot))
        code = max(code, NEEDS_REVIEW * snapshot.needs_review, snapshot.status == "failed")
        try:
            if any(hooks.values()):
                watches.notify(snapshot, **hooks)
        except GridwrightError as error:
            say(f"{snapshot.watch}: {error}")
            code = max(code, 1)
    raise SystemExit(int(code))


@_command(
    "export",
    """gridwright watch export output --to json
    gridwright watch export output --keys -o output.parquet""",
)
@_name
@_keys
@click.option("--long", is_flag=True, help="One row for each value.")
@_snapshot
@output_flags
def export(
    watches: Watches, name: str, keys: bool, long: bool, snapshot: int | None, output: Output
) -> None:
    """Write the last accepted records.

    Columns have the contract's names. Values are typed in CSV and TSV too, so that they do not
    follow the source's spelling; --as-displayed gives that.
    """
    _write(watches, name, watches.export(name, snapshot, keys=keys, long=long), output)
    for line in () if snapshot else text.staleness(watches.history(name, 1)[0]):
        say(line)


def _write(watches: Watches, name: str, table: Table, output: Output) -> None:
    _check_target(watches, output.target)
    if output.settings.typed is None:
        output = output._replace(settings=output.settings.updated(typed=True))
    emit([table], output)
    report(table.findings, name)


@_command("series", "gridwright watch series output -o output.parquet")
@_name
@_keys
@output_flags
def series(watches: Watches, name: str, keys: bool, output: Output) -> None:
    """Write the records of every accepted snapshot as one table, each with its time."""
    _write(watches, name, watches.series(name, keys=keys), output)


@_command(
    "changes",
    """gridwright watch changes output -o changes.csv
    gridwright watch changes output 41 --to jsonl   # all since snapshot 41""",
)
@_name
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@_keys
@output_flags
def changes(
    watches: Watches, name: str, old: int | None, new: int | None, keys: bool, output: Output
) -> None:
    """Write the rows that were added, changed or removed after snapshot OLD, up to NEW."""
    _write(watches, name, watches.changes(name, old, new, keys=keys), output)


@_command(
    "load",
    """gridwright watch load output archive/output-*.xlsx
    gridwright watch load output old.html --taken 2024-06-30""",
)
@_name
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--taken", metavar="DATE", help="Its date and time. Default: the one in its name.")
@click.option("--force", is_flag=True, help="Load it although it breaks the contract.")
def load(
    watches: Watches, name: str, sources: tuple[str, ...], taken: str | None, force: bool
) -> None:
    """Add past versions to a watch's history, under their own dates.

    Exits 3 if one breaks the contract. It is left out, and the others are loaded.
    """
    from gridwright.sources.urls import public
    from gridwright.watch.add import date_of

    if taken and sources[1:]:
        raise OptionError("--taken is the date of one SOURCE")
    code = 0
    for moment, source in sorted((date_of(source, taken), source) for source in sources):
        try:
            show(text.history([watches.load(name, source, moment, force=force)]))
        except DriftError as error:
            say(f"{public(source)}: {error}")
            code = NEEDS_REVIEW
    raise SystemExit(code)


@_command("list", "gridwright watch list")
@_json
def list_watches(watches: Watches, as_json: bool) -> None:
    """Show each watch, its latest run and what it holds."""
    listed = watches.list()
    show(map(text.watch_json, listed) if as_json else text.watches(listed))


@_command("history", "gridwright watch history output --last 5")
@_name
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the newest N.")
@_json
def history(watches: Watches, name: str, last: int | None, as_json: bool) -> None:
    """Show a watch's snapshots, newest first."""
    show(text.history(watches.history(name, last), as_json))


@_command("diff", "gridwright watch diff output\ngridwright watch diff output 3 8")
@_name
@click.argument("old", type=int, required=False)
@click.argument("new", type=int, required=False)
@_json
def diff(watches: Watches, name: str, old: int | None, new: int | None, as_json: bool) -> None:
    """Compare the rows of two snapshots by key.

    By default the newest records, held or not, are compared with the accepted ones before them.
    """
    found = watches.diff(name, old, new)
    show([text.diff_json(found)] if as_json else text.diff(found))


@_command("review", "gridwright watch review output")
@_name
@_snapshot
@_json
def review(watches: Watches, name: str, snapshot: int | None, as_json: bool) -> None:
    """Show why a snapshot is held, beside the last good one."""
    found = watches.review(name, snapshot)
    show([text.review_json(found)] if as_json else text.review(found))


@_command(
    "accept",
    """gridwright watch accept output
    gridwright watch accept output --alias '2025.actual=2025 / Outturn'""",
)
@_name
@_snapshot
@click.option(
    "--alias",
    "aliases",
    type=TEXT,
    multiple=True,
    metavar="KEY=LABEL",
    help="This column was only renamed: keep its key and its name.",
)
@click.option("--table", type=int, metavar="N", help="Watch this table of it from now on.")
@_json
def accept(
    watches: Watches,
    name: str,
    snapshot: int | None,
    aliases: tuple[str, ...],
    table: int | None,
    as_json: bool,
) -> None:
    """Accept the snapshot that `review` shows.

    The contract is made to fit it, and the other held snapshots are judged again, offline.
    """
    if not all("=" in alias for alias in aliases):
        raise OptionError("--alias takes KEY=LABEL, as in '2025.actual=2025 / Outturn'")
    labels = dict(alias.split("=", 1) for alias in aliases)
    before = watches.contract(name)
    replayed = watches.accept(name, snapshot, aliases=labels, table=table)
    show(text.history(replayed, as_json))
    for line in text.column_changes(before, watches.contract(name)):
        say(f"{name}: {line}")


@_command("reject", "gridwright watch reject output")
@_name
@_snapshot
@_json
def reject(watches: Watches, name: str, snapshot: int | None, as_json: bool) -> None:
    """Mark the held snapshots as bad. The contract and the last good data stay."""
    show(text.history(watches.reject(name, snapshot), as_json))


@_command("explain", "gridwright watch explain output Copper 2025.actual")
@_name
@click.argument("row", type=TEXT)
@click.argument("column", type=TEXT)
@_snapshot
@_json
def explain(
    watches: Watches, name: str, row: str, column: str, snapshot: int | None, as_json: bool
) -> None:
    """Say which source cell gave a value, and why.

    ROW is the row's key, or its number from 1. COLUMN is a key or a name.
    """
    found = watches.explain(name, row, column, snapshot)
    show([text.explanation_json(found)] if as_json else text.explanation(found))


@_command(
    "contract",
    """gridwright watch contract output -o output.toml
    gridwright watch contract output --set output.toml""",
)
@_name
@click.option("-o", "--output", "target", metavar="FILE", help="Write it to this file.")
@click.option("--set", "edited", metavar="FILE", help="Take this one, and replay what is held.")
def contract(watches: Watches, name: str, target: str | None, edited: str | None) -> None:
    """Print a watch's contract, or replace it with an edited one."""
    from gridwright.contracts.file import to_toml

    _check_target(watches, target)
    if edited:
        show(text.history(watches.set_contract(name, edited)))
    if target:
        with replacing(target) as path:
            path.write_text(to_toml(watches.contract(name)), "utf-8")
    elif not edited:
        with standard_output() as out:
            out.write(to_toml(watches.contract(name)))


@_command(
    "stored",
    """gridwright watch stored output body -o page.html
    gridwright watch stored output cells --snapshot 4 -o held.json""",
)
@_name
@click.argument("part")
@_snapshot
@click.option("-o", "--output", "target", required=True, metavar="FILE", help="The file to write.")
def stored(watches: Watches, name: str, part: str, snapshot: int | None, target: str) -> None:
    """Save a part of the latest snapshot.

    PART is body, page-1, markup, cells, paths or contract.
    """
    _check_target(watches, target)
    with replacing(target) as path:
        path.write_bytes(watches.stored(name, part, snapshot))


@_command("prune", "gridwright watch prune --keep 100\ngridwright watch prune output --days 90")
@click.argument("name", type=TEXT, required=False)
@click.option("--keep", type=click.IntRange(0), metavar="N", help="Keep each watch's newest N.")
@click.option("--days", type=click.FloatRange(0), metavar="N", help="Keep the last N days.")
def prune(watches: Watches, name: str | None, keep: int | None, days: float | None) -> None:
    """Delete old snapshots. The last accepted one, the latest and those held always stay."""
    say(f"deleted {counted(watches.prune(name, keep=keep, days=days), 'snapshot')}")


@_command("remove", "gridwright watch remove output")
@_name
def remove(watches: Watches, name: str) -> None:
    """Delete a watch and all its snapshots."""
    watches.remove(name)
