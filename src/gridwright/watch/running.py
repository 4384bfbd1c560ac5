"""Running watches. Each source is fetched and read first, so the store is locked only briefly."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from threading import Lock

from gridwright.errors import GridwrightError
from gridwright.sources.session import Session
from gridwright.sources.urls import origin
from gridwright.watch.ledger import CAME_BACK, Ledger
from gridwright.watch.model import Snapshot, Watch, now
from gridwright.watch.store import Store, digest_of, opened
from gridwright.watch.taking import UNREADABLE, Taken, take

_AT_ONCE = 8  # sources that are being fetched, or wait to be judged
_MOMENT = 0.1  # seconds
_VERDICT = ("events", "held_rows", "table", "locator", "fingerprint", "findings")


def run(path: Path, names: Sequence[str] | None) -> Iterator[Snapshot]:
    """Run these watches, or else all, in this order."""
    with opened(path) as store, closing(Session()) as session:
        with store.transaction("read"):
            watches = list(map(store.watch, store.names() if names is None else names))
            lasts = {watch.name: store.latest(watch.name, *CAME_BACK) for watch in watches}
        fetched = _each(watches, lambda watch: _take(watch, lasts[watch.name], session))
        while batch := list(_for_a_moment(fetched)):
            with store.transaction("write"):
                snapshots = [_enter(store, taken, lasts[taken.snapshot.watch]) for taken in batch]
            yield from snapshots


def _for_a_moment(fetched: Iterator[Taken]) -> Iterator[Taken]:
    """Those that come in quick succession share a transaction, whose end waits for the disk."""
    end = time.monotonic() + _MOMENT
    for taken in fetched:
        yield taken
        if time.monotonic() > end:
            return


def _each(watches: Sequence[Watch], fetch: Callable[[Watch], Taken]) -> Iterator[Taken]:
    """Different sites are asked at the same time, and each for one page at a time."""
    sites = list(map(_site, watches))
    turns = {site: Lock() for site in sites if site}
    if len(turns) < 2:
        yield from map(fetch, watches)
        return
    from concurrent.futures import ThreadPoolExecutor

    def in_turn(watch: Watch, turn: Lock) -> Taken:
        with turn:
            return fetch(watch)

    ahead: deque[Callable[[], Taken]] = deque()
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        for watch, site in zip(watches, sites, strict=True):
            later = site and threads.submit(in_turn, watch, turns[site]).result
            ahead.append(later or partial(fetch, watch))
            if len(ahead) == _AT_ONCE:
                yield ahead.popleft()()
        yield from (result() for result in ahead)


def _site(watch: Watch) -> tuple[str, str, int] | None:
    """None for a file, and for a rendered page: one browser at a time is enough."""
    return None if watch.options.get("browser") == "always" else origin(watch.source)


def _take(watch: Watch, last: Snapshot | None, session: Session) -> Taken:
    blank = Snapshot(watch.name, now(), url=watch.source, options=watch.options)
    try:
        taken = take(blank, watch.options, watch.contract, last, session)
        if taken.document and not (last and last.digest == taken.snapshot.digest):
            with suppress(*UNREADABLE):  # the verdict will say so
                taken.document.reading.results(taken.document.capture)
    except GridwrightError as error:
        return Taken(blank._replace(error=str(error)), {}, None)
    return taken


def _enter(store: Store, taken: Taken, last: Snapshot | None) -> Snapshot:
    ledger = Ledger(store, taken.snapshot.watch)
    if taken.snapshot.error:
        return store.save(taken.snapshot)
    latest = store.latest(ledger.name, *CAME_BACK) or ledger.good()
    good = latest if latest.status == "accepted" else ledger.good()
    standing = latest if latest.status in ("quarantined", "rejected") else good
    snapshot = store.with_parts(taken.snapshot, taken.parts)
    is_overtaken = last and latest.id != last.id and latest.taken > snapshot.taken
    if is_overtaken and latest.digest != snapshot.digest:
        return _repeat(store.save(snapshot._replace(status="superseded")), standing)
    for same in (each for each in (standing, good) if each.digest == snapshot.digest):
        if same.parts["contract"] == digest_of(store.contract_part(ledger.name)):
            return store.save(_repeat(snapshot, same))
    document = taken.document or ledger.document(snapshot)
    return ledger.enter(snapshot, document.verdict(ledger.contract, ledger.reference()))


def _repeat(snapshot: Snapshot, same: Snapshot) -> Snapshot:
    """The same content gets the same verdict: seeing it again never clears a quarantine."""
    verdict = {name: getattr(same, name) for name in _VERDICT}
    snapshot = snapshot._replace(**verdict, parts={**same.parts, **snapshot.parts})
    if same.status != "accepted":
        return snapshot._replace(status="quarantined")
    events = [event for event in same.events if event.stops and same.held_rows]
    return snapshot._replace(status="unchanged", rows=same.rows, events=events)
