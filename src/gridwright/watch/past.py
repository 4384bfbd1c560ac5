"""Loading a past version of a table under its own date. It never becomes the current one."""

import os
import re
from contextlib import closing, suppress
from datetime import UTC, date, datetime
from pathlib import Path

from gridwright.contracts.apply import drift_error
from gridwright.errors import OptionError
from gridwright.sources.session import Session
from gridwright.sources.urls import origin, public
from gridwright.watch.capture import capture_snapshot
from gridwright.watch.credentials import storable
from gridwright.watch.model import Snapshot, WatchError, now
from gridwright.watch.store import transaction
from gridwright.watch.stored_watch import StoredWatch

_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)"
    r"(?:[-_T ]?(\d\d)[-_:.]?(\d\d)(?:[-_:.]?(\d\d))?)?(?!\d)"
)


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
    with transaction(path, "read") as store:
        stored = StoredWatch(store, name)
        watch, current = stored.watch, stored.good()
    if taken >= current.taken:
        raise WatchError(f"{taken[:19]} is not before the current snapshot, {current.taken[:19]}")
    place, _ = storable(source, {})
    is_same_site = origin(place) == origin(watch.source)
    options = watch.options if is_same_site else {**watch.options, "headers": {}}
    blank = Snapshot(name, taken, url=place, options=options, reviewed=now() if force else "")
    with closing(Session()) as session:
        snapshot, parts, document = capture_snapshot(blank, options, watch.contract, None, session)
    assert document is not None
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
