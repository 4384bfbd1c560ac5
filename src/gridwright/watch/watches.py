"""The Python API of `gridwright watch`: one method for each command."""

from __future__ import annotations

import builtins
import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any, Unpack

from gridwright.base_table import logins_of
from gridwright.contracts import Contract
from gridwright.contracts.apply import export_findings, records_view
from gridwright.contracts.contract import Hold
from gridwright.contracts.file import load
from gridwright.contracts.keyed_records import KeyedRecords
from gridwright.core.findings import Finding
from gridwright.errors import OptionError
from gridwright.keywords import CommonOptions, ReadOptions
from gridwright.options import DEFAULTS, FilePath
from gridwright.sources.urls import logins, public
from gridwright.table import Table, table_of_view
from gridwright.watch.add import add_watch, date_of, load_version
from gridwright.watch.changes import Diff, all_versions, changed_rows, difference
from gridwright.watch.explain import Explanation, explain
from gridwright.watch.model import Snapshot, Watch, WatchError
from gridwright.watch.notify import call, news, post
from gridwright.watch.review import (
    Review,
    accept_snapshot,
    is_pending,
    reject_snapshots,
    replace_contract,
    review_snapshot,
)
from gridwright.watch.run import run_watches
from gridwright.watch.store import Mode, opened, transaction
from gridwright.watch.stored_watch import StoredWatch

Snapshots = builtins.list[Snapshot]


class Watches:
    """The watches in one store. Each call is a transaction, so threads may share it."""

    def __init__(self, store: FilePath) -> None:
        self.path = Path(store).expanduser().absolute()

    @contextmanager
    def _stored(self, name: str, mode: Mode = "read") -> Iterator[StoredWatch]:
        with transaction(self.path, mode) as store:
            yield StoredWatch(store, name)

    def add(
        self,
        name: str,
        source: FilePath,
        *,
        contract: Contract | FilePath | None = None,
        hold: Hold | None = None,
        **options: Unpack[CommonOptions],
    ) -> Snapshot:
        """Take the first snapshot of a URL or a file. Options are those of `gridwright.read`.

        With `hold="rows"`, good rows pass where the events blame only others.
        """
        given = _loaded(contract) if contract else None
        return add_watch(self.path, name, source, options, given, hold)

    def run(self, name: str) -> Snapshot:
        """Take a snapshot and judge it. A failed fetch is a status, not an exception."""
        (snapshot,) = run_watches(self.path, [name])
        return snapshot

    def run_all(self) -> Iterator[Snapshot]:
        """Run each watch as you iterate, by name. Several sites are fetched from at once."""
        return run_watches(self.path, None)

    def list(self) -> builtins.list[Watch]:
        """Each watch, with its latest snapshot and the number that are held."""
        with transaction(self.path, "read") as store:
            return [
                stored.watch._replace(
                    latest=store.history(stored.name, 1)[0], held=len(stored.held())
                )
                for stored in (StoredWatch(store, name) for name in store.names())
            ]

    def history(self, name: str, limit: int | None = None) -> Snapshots:
        """Newest first."""
        with self._stored(name) as stored:
            return stored.store.history(name, limit)

    def export(
        self,
        name: str,
        snapshot: int | None = None,
        *,
        keys: bool = False,
        **options: Unpack[ReadOptions],
    ) -> Table:
        """The last accepted records, under the contract's names or its keys."""
        with self._stored(name) as stored:
            chosen = _given_or_good(stored, snapshot)
            if chosen.status not in ("accepted", "unchanged", "loaded"):
                raise WatchError(f"snapshot {chosen.id} is {chosen.status}, and emits nothing")
            contract, records = stored.contract_of(chosen), stored.records(chosen)
        events = [event for event in chosen.events if chosen.held_rows or not chosen.reviewed]
        findings = export_findings(events, chosen.findings)
        return _table(stored.watch, contract, records, findings, keys, options, chosen.url)

    def series(self, name: str, *, keys: bool = False, **options: Unpack[ReadOptions]) -> Table:
        """The records of every accepted or loaded snapshot, with its number and its time."""
        with self._stored(name) as stored:
            return _table(stored.watch, *all_versions(stored), keys, options)

    def changes(
        self,
        name: str,
        old: int | None = None,
        new: int | None = None,
        *,
        keys: bool = False,
        **options: Unpack[ReadOptions],
    ) -> Table:
        """The records that each snapshot after `old`, up to `new`, added, changed or removed."""
        with self._stored(name) as stored:
            after, until = (stored.store.snapshot(name, n) if n else None for n in (old, new))
            return _table(stored.watch, *changed_rows(stored, after, until), keys, options)

    def load(
        self, name: str, source: FilePath, taken: date | str | None = None, *, force: bool = False
    ) -> Snapshot:
        """Add a past version, of the date `taken` or of that in its name.

        One that breaks the contract raises `DriftError`, unless it is loaded by force.
        """
        return load_version(self.path, name, source, date_of(source, taken), force=force)

    def notify(
        self, snapshot: Snapshot, *, webhook: str | None = None, command: str | None = None
    ) -> bool:
        """If a run brought a change or a new quarantine, send that as JSON. Says whether it did."""
        with self._stored(snapshot.watch) as stored:
            message = news(stored, snapshot)
        body = json.dumps(message).encode()
        with ExitStack() as both:  # a failure of one does not hold up the other
            if message and command:
                both.callback(call, command, body)
            if message and webhook:
                both.callback(post, webhook, body)
        return message is not None

    def diff(self, name: str, old: int | None = None, new: int | None = None) -> Diff:
        """By default the newest records, held or not, beside the accepted ones before them."""
        with self._stored(name) as stored:
            store = stored.store
            held = [each for each in stored.held() if "all-records" in each.parts]
            after = store.snapshot(name, new) if new else (held or [stored.good()])[-1]
            before = store.latest(name, "accepted", before=after.id) or after
            return difference(stored, store.snapshot(name, old) if old else before, after)

    def review(self, name: str, snapshot: int | None = None) -> Review:
        """By default the newest held snapshot that has the table."""
        with self._stored(name) as stored:
            return review_snapshot(stored, snapshot)

    def accept(
        self,
        name: str,
        snapshot: int | None = None,
        *,
        aliases: Mapping[str, str] | None = None,
        table: int | None = None,
        only_pending: bool = False,
    ) -> Snapshots:
        """Make the contract fit the snapshot that `review` shows, and replay the others held.

        `aliases` gives, by key or name, the new label of each column that was only renamed.
        With `only_pending`, a snapshot that has been decided meanwhile is refused.
        """
        with self._stored(name, "write") as stored:
            if only_pending and not is_pending(stored, _given_or_good(stored, snapshot)):
                raise WatchError(f"snapshot {snapshot} no longer awaits a decision")
            return accept_snapshot(stored, snapshot, aliases or {}, table)

    def reject(self, name: str, snapshot: int | Collection[int] | None = None) -> Snapshots:
        """By default all that are held. They stay in the history."""
        with self._stored(name, "write") as stored:
            return reject_snapshots(
                stored, [snapshot] if isinstance(snapshot, int) else snapshot or ()
            )

    def explain(
        self, name: str, row: str | int, column: str, snapshot: int | None = None
    ) -> Explanation:
        with self._stored(name) as stored:
            return explain(stored, _given_or_good(stored, snapshot), row, column)

    def contract(self, name: str) -> Contract:
        with self._stored(name) as stored:
            return stored.contract

    def set_contract(self, name: str, contract: Contract | FilePath) -> Snapshots:
        """Replace the contract, and replay the held snapshots under it."""
        with self._stored(name, "write") as stored:
            return replace_contract(stored, _loaded(contract))

    def stored(self, name: str, part: str, snapshot: int | None = None) -> bytes:
        """What a snapshot keeps: `body`, `page-1`, `markup`, `cells`, `paths` and so on."""
        with self._stored(name) as stored:
            chosen = stored.store.snapshot(name, snapshot) if snapshot else stored.latest()
            return stored.markup(chosen) if part == "markup" else stored.store.part(chosen, part)

    def prune(
        self, name: str | None = None, *, keep: int | None = None, days: float | None = None
    ) -> int:
        """Delete all but the newest `keep` and those of the last `days`; say how many went.

        The last accepted snapshot, the latest and those held are always kept.
        """
        if (keep is None and days is None) or min(keep or 0, days or 0) < 0:
            raise OptionError("say what to keep: a number of snapshots, of days, or both")
        edge = (datetime.now(UTC) - timedelta(days=min(days or 0, 100_000))).isoformat()
        with opened(self.path) as store:
            with store.transaction("write"):
                watches = [StoredWatch(store, each) for each in ([name] if name else store.names())]
                count = sum(store.prune(w.name, keep or 0, edge, _in_use(w)) for w in watches)
                store.drop_unused_blobs()
            store.compact()
        return count

    def remove(self, name: str) -> None:
        """Delete a watch and all its snapshots."""
        with self._stored(name, "write") as stored:
            stored.store.remove_watch(name)


def _table(
    watch: Watch,
    contract: Contract,
    records: KeyedRecords,
    findings: Sequence[Finding],
    keys: bool,
    options: Mapping[str, Any],
    source: str = "",
) -> Table:
    if keys:
        columns = tuple(column._replace(name=column.key) for column in contract.columns)
        contract = contract._replace(columns=columns)
    settings = DEFAULTS.updated(**{"limits": watch.options.get("limits")} | dict(options))
    view = records_view(contract, records, settings, findings)
    table = table_of_view(view, source=public(source or watch.source))
    # A watch knows its logins and headers by their variables, which outlast a renewed token.
    headers = watch.options.get("headers") or {}
    logins_of(table).extend([*logins(watch.source), *sorted(map(": ".join, headers.items()))])
    return table


def _loaded(contract: Contract | FilePath) -> Contract:
    return contract if isinstance(contract, Contract) else load(contract)


def _given_or_good(stored: StoredWatch, number: int | None) -> Snapshot:
    return stored.store.snapshot(stored.name, number) if number else stored.good()


def _in_use(stored: StoredWatch) -> list[int]:
    """The snapshots that exports, reviews and the next run need."""
    whole = stored.store.latest(stored.name, "accepted", whole=True)
    unchanged = stored.store.latest(stored.name, "unchanged")
    snapshots = [stored.good(), stored.latest(), whole, unchanged, *stored.held()]
    return [snapshot.id for snapshot in snapshots if snapshot]
