"""Running watches. Each source is fetched and read first, so the store is locked only briefly."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from threading import Lock

from gridwright.errors import GridwrightError
from gridwright.sources.session import Session
from gridwright.sources.urls import host
from gridwright.watch.capture import UNREADABLE, Fetched, capture_snapshot
from gridwright.watch.model import Snapshot, Watch, now
from gridwright.watch.store import Store, digest_of, opened
from gridwright.watch.stored_watch import FETCHED, StoredWatch

_AT_ONCE = 8  # sources that are being fetched, or wait to be judged
_BATCH_SECONDS = 0.1
_VERDICT_FIELDS = ("events", "held_rows", "table", "locator", "fingerprint", "findings")


def run_watches(path: Path, names: Sequence[str] | None) -> Iterator[Snapshot]:
    """Run these watches, or else all, in this order."""
    with opened(path) as store, closing(Session()) as session:
        with store.transaction("read"):
            watches = list(map(store.watch, store.names() if names is None else names))
            lasts = {watch.name: store.latest(watch.name, *FETCHED) for watch in watches}
        results = _fetch_all(watches, lambda watch: _fetch(watch, lasts[watch.name], session))
        while batch := list(_next_batch(results)):
            with store.transaction("write"):
                snapshots = [
                    _enter(store, fetched, lasts[fetched.snapshot.watch]) for fetched in batch
                ]
            yield from snapshots


def _next_batch(results: Iterator[Fetched]) -> Iterator[Fetched]:
    """Those that come in quick succession share a transaction, whose end waits for the disk."""
    end = time.monotonic() + _BATCH_SECONDS
    for fetched in results:
        yield fetched
        if time.monotonic() > end:
            return


def _fetch_all(watches: Sequence[Watch], fetch: Callable[[Watch], Fetched]) -> Iterator[Fetched]:
    """Hosts are asked at the same time, each for one page at a time. Files count as one host."""
    hosts, browser = {host(watch.source): Lock() for watch in watches}, Lock()
    if len(hosts) < 2:
        yield from map(fetch, watches)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    def in_turn(watch: Watch) -> Fetched:
        is_rendered = watch.options.get("browser") == "always"
        with hosts[host(watch.source)], browser if is_rendered else nullcontext():
            return fetch(watch)

    pending: deque[Future[Fetched]] = deque()
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        for watch in watches:
            pending.append(threads.submit(in_turn, watch))
            if len(pending) == _AT_ONCE:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


def _fetch(watch: Watch, last: Snapshot | None, session: Session) -> Fetched:
    blank = Snapshot(watch.name, now(), url=watch.source, options=watch.options)
    try:
        fetched = capture_snapshot(blank, watch.options, watch.contract, last, session)
        if fetched.document and not (last and last.digest == fetched.snapshot.digest):
            # Read it now, outside the store's lock. The document keeps the result.
            with suppress(*UNREADABLE):  # the verdict will say so
                fetched.document.reading.results(fetched.document.capture)
    except GridwrightError as error:
        return Fetched(blank._replace(error=str(error)), {}, None)
    return fetched


def _enter(store: Store, fetched: Fetched, last: Snapshot | None) -> Snapshot:
    """Judge and store a snapshot. `last` was the latest when its fetch began."""
    stored = StoredWatch(store, fetched.snapshot.watch)
    if fetched.snapshot.error:
        return store.save(fetched.snapshot)
    good, latest = stored.good(), stored.latest()
    standing = latest if latest.status in ("quarantined", "rejected") else good
    snapshot = store.with_parts(fetched.snapshot, fetched.parts)
    is_overtaken = last and latest.id != last.id and latest.taken > snapshot.taken
    if is_overtaken and latest.digest != snapshot.digest:
        return _repeat(store.save(snapshot._replace(status="superseded")), standing)
    for same in (each for each in (standing, good) if each.digest == snapshot.digest):
        if same.parts["contract"] == digest_of(store.contract_part(stored.name)):
            return store.save(_repeat(snapshot, same))
    document = fetched.document or stored.document(snapshot)
    return stored.enter(snapshot, document.verdict(stored.contract, stored.reference()))


def _repeat(snapshot: Snapshot, same: Snapshot) -> Snapshot:
    """The same content gets the same verdict: seeing it again never clears a quarantine."""
    verdict = {name: getattr(same, name) for name in _VERDICT_FIELDS}
    snapshot = snapshot._replace(**verdict, parts={**same.parts, **snapshot.parts})
    if same.status != "accepted":
        return snapshot._replace(status="quarantined")
    events = [event for event in same.events if event.stops and same.held_rows]
    return snapshot._replace(status="unchanged", rows=same.rows, events=events)
