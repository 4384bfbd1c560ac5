"""Snapshots that no run takes: a watch's first, which gives the contract, and past versions."""

import os
import re
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from gridwright.contracts import Contract
from gridwright.contracts.apply import drift_error
from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.compare import Verdict, judge_table
from gridwright.contracts.contract import Hold
from gridwright.contracts.file import validated
from gridwright.contracts.infer import infer_contract
from gridwright.core.findings import doubts
from gridwright.errors import NoTableError, OptionError
from gridwright.pipeline import read_content
from gridwright.sources.session import Session
from gridwright.sources.urls import origin, public
from gridwright.watch.capture import CapturedDocument, capture_snapshot
from gridwright.watch.credentials import FIRST_TIME_ONLY, storable
from gridwright.watch.model import Snapshot, Watch, WatchError, now
from gridwright.watch.store import Store, transaction
from gridwright.watch.stored_watch import StoredWatch
from gridwright.web.capture import CaptureReader

_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)"
    r"(?:[-_T ]?(\d\d)[-_:.]?(\d\d)(?:[-_:.]?(\d\d))?)?(?!\d)"
)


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
    snapshot, parts, document = _captured(blank, options | picks, contract)
    contract, verdict = _baseline(document, contract)
    contract = validated(contract._replace(hold=hold or contract.hold))
    if snapshot.viewport:  # a later page may look whole before its scripts have run
        options["browser"] = "always"
    with transaction(path, "create") as store:
        _check_unused(store, name)
        store.save_watch(Watch(name, place, options, contract))
        return StoredWatch(store, name).enter(store.with_parts(snapshot, parts), verdict)


def _captured(
    blank: Snapshot, options: Mapping[str, Any], contract: Contract | None
) -> tuple[Snapshot, Mapping[str, bytes], CapturedDocument]:
    with closing(Session()) as session:
        snapshot, parts, document = capture_snapshot(blank, options, contract, None, session)
    assert document is not None
    return snapshot, parts, document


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
    contract = infer_contract(table, _unpicked(document).tables())
    return contract, judge_table(contract, table)._replace(events=())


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


def date_of(source: str | os.PathLike[str], given: date | str | None) -> str:
    """The given date, or else the last one in the source's name. Without a zone it is in UTC."""
    for parts in () if given else reversed(_DATE.findall(os.fspath(source))):
        with suppress(ValueError):
            given = given or datetime(*map(int, filter(None, parts)))  # type: ignore[arg-type]
    if not given:
        raise OptionError(f"{public(str(source))} has no date in its name; give it with --taken")
    try:
        moment = datetime.fromisoformat(str(given))
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise OptionError(f"expected a date such as 2026-03-31, not {given!r}") from None
    return moment.isoformat(timespec="microseconds")


def load_version(
    path: Path, name: str, source: str | os.PathLike[str], taken: str, *, force: bool
) -> Snapshot:
    """It never becomes the current one."""
    with transaction(path, "read") as store:
        stored = StoredWatch(store, name)
        watch, current = stored.watch, stored.good()
    if taken >= current.taken:
        raise WatchError(f"{taken[:19]} is not before the current snapshot, {current.taken[:19]}")
    place, _ = storable(source, {})
    is_same_site = origin(place) == origin(watch.source)
    options = watch.options if is_same_site else {**watch.options, "headers": {}}
    blank = Snapshot(name, taken, url=place, options=options, reviewed=now() if force else "")
    snapshot, parts, document = _captured(blank, options, watch.contract)
    with transaction(path, "write") as store:
        stored = StoredWatch(store, name)
        versions = stored.versions()
        earlier = [each for each in versions if each.taken < taken][-1:]
        verdict = document.verdict(stored.contract, next(map(stored.records, earlier), None))
        if verdict.records is None or (verdict.stops and not force):
            raise drift_error(verdict)
        # A date that is loaded again is replaced.
        number = max(
            (s.id for s in versions if (s.status, s.taken) == ("loaded", taken)), default=0
        )
        snapshot = store.with_parts(snapshot._replace(id=number), parts)
        entered = stored.enter(snapshot, verdict, force=True)
        return store.save(entered._replace(status="loaded", changed=False))
