"""The Python face of `gridwright watch`: one method for each command."""

from __future__ import annotations

import builtins
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, get_args

from gridwright.contracts import Contract
from gridwright.contracts.apply import export_findings, records_view
from gridwright.contracts.contract import Hold
from gridwright.contracts.file import load
from gridwright.errors import OptionError
from gridwright.options import DEFAULTS
from gridwright.table import Table
from gridwright.watch import add as adding
from gridwright.watch import review as reviewing
from gridwright.watch import run as running
from gridwright.watch.diff import Diff, difference
from gridwright.watch.explain import Explanation, explain
from gridwright.watch.ledger import Ledger
from gridwright.watch.model import Snapshot, Status, Watch, WatchError
from gridwright.watch.review import Review
from gridwright.watch.store import Mode, opened, transaction

PathLike = str | os.PathLike[str]
Snapshots = builtins.list[Snapshot]


class Watches:
    """The watches in one store. Each call is a transaction, so threads may share it."""

    def __init__(self, store: PathLike) -> None:
        self.path = Path(store).expanduser().absolute()

    @contextmanager
    def _ledger(self, name: str, mode: Mode = "read") -> Iterator[Ledger]:
        with transaction(self.path, mode) as store:
            yield Ledger(store, name)

    def add(
        self,
        name: str,
        source: PathLike,
        *,
        contract: Contract | PathLike | None = None,
        hold: Hold | None = None,
        **options: Any,
    ) -> Snapshot:
        """Take the first snapshot of a URL or a file. Options are those of `gridwright.read`.

        With `hold="rows"`, good rows pass where the events blame only others.
        """
        given = _loaded(contract) if contract else None
        return adding.add(self.path, name, source, options, given, hold)

    def run(self, name: str) -> Snapshot:
        """Take a snapshot and judge it. A failed fetch is a status, not an exception."""
        (snapshot,) = running.run(self.path, [name])
        return snapshot

    def run_all(self) -> Iterator[Snapshot]:
        """Run each watch as you iterate, by name. Several sites are fetched from at once."""
        return running.run(self.path, None)

    def list(self) -> builtins.list[Watch]:
        """Each watch, with its latest snapshot and the number that are held."""
        with transaction(self.path, "read") as store:
            return [
                ledger.watch._replace(
                    latest=store.latest(ledger.name, *get_args(Status)), held=len(ledger.held())
                )
                for ledger in (Ledger(store, name) for name in store.names())
            ]

    def history(self, name: str, limit: int | None = None) -> Snapshots:
        """Newest first."""
        with self._ledger(name) as ledger:
            return ledger.store.history(name, limit)

    def export(
        self, name: str, snapshot: int | None = None, *, keys: bool = False, **options: Any
    ) -> Table:
        """The last accepted records, under the contract's names or its keys."""
        with self._ledger(name) as ledger:
            chosen = _given_or_good(ledger, snapshot)
            if chosen.status not in ("accepted", "unchanged"):
                raise WatchError(f"snapshot {chosen.id} is {chosen.status}, and emits nothing")
            contract, records = ledger.contract_of(chosen), ledger.records(chosen)
            limits = ledger.watch.options.get("limits")
        if keys:
            columns = tuple(column._replace(name=column.key) for column in contract.columns)
            contract = contract._replace(columns=columns)
        events = [event for event in chosen.events if chosen.held_rows or not chosen.reviewed]
        settings = DEFAULTS.updated(**{"limits": limits} | options)
        view = records_view(contract, records, settings, export_findings(events, chosen.findings))
        return Table.of_view(view, source=chosen.url)

    def diff(self, name: str, old: int | None = None, new: int | None = None) -> Diff:
        """By default the newest records, held or not, beside the accepted ones before them."""
        with self._ledger(name) as ledger:
            store = ledger.store
            held = [each for each in ledger.held() if "all-records" in each.parts]
            after = store.snapshot(name, new) if new else (held or [ledger.good()])[-1]
            before = store.latest(name, "accepted", before=after.id) or after
            return difference(ledger, store.snapshot(name, old) if old else before, after)

    def review(self, name: str, snapshot: int | None = None) -> Review:
        """By default the newest held snapshot that has the table."""
        with self._ledger(name) as ledger:
            return reviewing.review(ledger, snapshot)

    def accept(
        self,
        name: str,
        snapshot: int | None = None,
        *,
        aliases: Mapping[str, str] | None = None,
        table: int | None = None,
    ) -> Snapshots:
        """Make the contract fit the snapshot that `review` shows, and replay the others held.

        `aliases` gives, by key or name, the new label of each column that was only renamed.
        """
        with self._ledger(name, "write") as ledger:
            return reviewing.accept(ledger, snapshot, aliases or {}, table)

    def reject(self, name: str, snapshot: int | None = None) -> Snapshots:
        """By default all that are held. They stay in the history."""
        with self._ledger(name, "write") as ledger:
            return reviewing.reject(ledger, snapshot)

    def explain(
        self, name: str, row: str | int, column: str, snapshot: int | None = None
    ) -> Explanation:
        with self._ledger(name) as ledger:
            return explain(ledger, _given_or_good(ledger, snapshot), row, column)

    def contract(self, name: str) -> Contract:
        with self._ledger(name) as ledger:
            return ledger.contract

    def set_contract(self, name: str, contract: Contract | PathLike) -> Snapshots:
        """Replace the contract, and replay the held snapshots under it."""
        with self._ledger(name, "write") as ledger:
            return reviewing.adopt(ledger, _loaded(contract))

    def stored(self, name: str, part: str, snapshot: int | None = None) -> bytes:
        """What a snapshot keeps: `body`, `page-1`, `markup`, `cells`, `paths` and so on."""
        with self._ledger(name) as ledger:
            chosen = ledger.store.snapshot(name, snapshot) if snapshot else ledger.latest()
            return ledger.markup(chosen) if part == "markup" else ledger.store.part(chosen, part)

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
                ledgers = [Ledger(store, each) for each in ([name] if name else store.names())]
                count = sum(store.prune(w.name, keep or 0, edge, _in_use(w)) for w in ledgers)
                store.drop_unused_blobs()
            store.compact()
        return count

    def remove(self, name: str) -> None:
        """Delete a watch and all its snapshots."""
        with self._ledger(name, "write") as ledger:
            ledger.store.remove_watch(name)


def _loaded(contract: Contract | PathLike) -> Contract:
    return contract if isinstance(contract, Contract) else load(contract)


def _given_or_good(ledger: Ledger, number: int | None) -> Snapshot:
    return ledger.store.snapshot(ledger.name, number) if number else ledger.good()


def _in_use(ledger: Ledger) -> list[int]:
    """The snapshots that exports, reviews and the next run need."""
    whole = ledger.store.latest(ledger.name, "accepted", whole=True)
    unchanged = ledger.store.latest(ledger.name, "unchanged")
    snapshots = [ledger.good(), ledger.latest(), whole, unchanged, *ledger.held()]
    return [snapshot.id for snapshot in snapshots if snapshot]
