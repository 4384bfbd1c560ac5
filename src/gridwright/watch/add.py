"""Adding a watch: its first snapshot gives the contract."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from gridwright.contracts import Contract
from gridwright.contracts.apply import drift_error
from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.compare import Verdict, examine
from gridwright.contracts.contract import Hold
from gridwright.contracts.file import validated
from gridwright.contracts.infer import draft
from gridwright.core.findings import doubts
from gridwright.errors import NoTableError
from gridwright.pipeline import read_content
from gridwright.sources.session import Session
from gridwright.watch.capture import CapturedDocument, capture_snapshot
from gridwright.watch.credentials import FIRST_TIME_ONLY, storable
from gridwright.watch.model import Snapshot, Watch, WatchError, now
from gridwright.watch.store import Store, transaction
from gridwright.watch.stored_watch import StoredWatch
from gridwright.web.capture import CaptureReader


def add_watch(
    path: Path,
    name: str,
    source: Any,
    keywords: Mapping[str, Any],
    contract: Contract | None,
    hold: Hold | None,
) -> Snapshot:
    if not name or not name.isprintable():
        raise WatchError(f"a watch needs a name of printable characters, not {name!r}")
    place, options = storable(source, keywords)
    picks = {option: keywords[option] for option in FIRST_TIME_ONLY if option in keywords}
    if path.exists():
        with transaction(path, "create") as store:
            _check_unused(store, name)
    blank = Snapshot(name, now(), url=place, options=options)
    with closing(Session()) as session:
        snapshot, parts, document = capture_snapshot(
            blank, options | picks, contract, None, session
        )
    assert document is not None
    contract, verdict = _baseline(document, contract)
    contract = validated(contract._replace(hold=hold or contract.hold))
    if snapshot.viewport:  # a later page may look whole before its scripts have run
        options["browser"] = "always"
    with transaction(path, "create") as store:
        _check_unused(store, name)
        store.save_watch(Watch(name, place, options, contract))
        return StoredWatch(store, name).enter(store.with_parts(snapshot, parts), verdict)


def _check_unused(store: Store, name: str) -> None:
    if name in store.names():
        raise WatchError(f"there is a watch {name!r} already; `watch remove` deletes it")


def _baseline(document: CapturedDocument, contract: Contract | None) -> tuple[Contract, Verdict]:
    if contract:
        verdict = document.verdict(contract, None)
        if verdict.passing(contract) is None:
            raise drift_error(verdict)
        return contract, verdict
    table = _main_table(document)
    contract = draft(table, _unpicked(document).tables())
    return contract, examine(contract, table)._replace(events=())


def _main_table(document: CapturedDocument) -> CandidateTable:
    """The largest of those that the options leave."""
    tables = [table for table in document.tables() if table.body.columns]
    if not tables:
        reasons = (finding.message for finding in doubts(document.capture.findings))
        name = document.capture.pages[0].name
        raise NoTableError("; ".join([f"{name} has no table to watch", *reasons]))
    return max(tables, key=lambda table: len(table.body.grid_rows) * len(table.body.columns))


def _unpicked(document: CapturedDocument) -> CapturedDocument:
    """With all the tables that later runs will see, for the contract to know its lookalikes."""
    options = document.reading.options
    everything = options.updated(**dict.fromkeys(FIRST_TIME_ONLY))
    if everything == options:
        return document
    return document._replace(reading=CaptureReader(read_content, everything))
