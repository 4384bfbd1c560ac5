"""Telling a webhook or a command that a table has changed, or is held."""

import subprocess
from contextlib import closing
from typing import Any

from gridwright.core.findings import counted
from gridwright.errors import GridwrightError
from gridwright.options import DEFAULTS
from gridwright.sources.session import Session
from gridwright.sources.urls import host
from gridwright.watch.changes import difference
from gridwright.watch.model import Snapshot, WatchError
from gridwright.watch.stored_watch import FETCHED, StoredWatch

_COMMAND_SECONDS = 600


def news(stored: StoredWatch, snapshot: Snapshot) -> dict[str, Any] | None:
    """What there is to tell. A quarantine is told once for each reason, not on every run."""
    before = stored.store.latest(stored.name, *FETCHED, before=snapshot.id)
    if snapshot.needs_review and not (before and _reasons(before) == _reasons(snapshot)):
        reason = next((event.message for event in snapshot.events if event.stops), "")
        return snapshot.summary() | {"text": f"{snapshot.watch} is held: {reason}"}
    good = stored.store.latest(stored.name, "accepted", before=snapshot.id)
    if not (snapshot.changed and good):
        return None
    found = difference(stored, good, snapshot)
    added, removed, changed = len(found.added), len(found.removed), len(found.changed)
    text = (
        f"{snapshot.watch} has changed: {counted(added, 'row')} added, {removed:,} removed, "
        f"{counted(changed, 'value')} changed"
    )
    counts = {"added_rows": added, "removed_rows": removed, "changed_values": changed}
    return snapshot.summary() | {"text": text, "previous": good.id} | counts


def _reasons(snapshot: Snapshot) -> set[tuple[str, tuple[str, ...]]]:
    held = snapshot.events if snapshot.needs_review or snapshot.status == "rejected" else ()
    return {(event.type, event.columns) for event in held if event.stops}


def post(url: str, body: bytes) -> None:
    """No message shows more than the host: the path of a webhook is often its secret."""
    from gridwright.sources.http import Fetcher

    if not host(url):
        raise WatchError("the webhook is not a valid http(s) URL")
    with closing(Session()) as session:
        fetcher = Fetcher(url, DEFAULTS.updated(retries=2), session, obey_robots=False)
        try:
            status = fetcher.post_json(body).status
        except GridwrightError:
            raise WatchError(f"the webhook at {host(url)} cannot be reached") from None
    if not 200 <= status < 300:
        raise WatchError(f"the webhook at {host(url)} answered HTTP {status}")


def call(command: str, body: bytes) -> None:
    """A page's text reaches the command on its standard input, never through the shell."""
    try:
        done = subprocess.run(command, shell=True, input=body, stdout=2, timeout=_COMMAND_SECONDS)
    except subprocess.TimeoutExpired:
        raise WatchError(f"the command did not end within {_COMMAND_SECONDS} s") from None
    if done.returncode:
        raise WatchError(f"the command ended with code {done.returncode}")
