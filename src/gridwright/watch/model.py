"""Watches and their snapshots."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from gridwright.contracts import Contract, Event
from gridwright.core.findings import Finding
from gridwright.errors import GridwrightError
from gridwright.version import __version__

# A run gives one of the first four. A `superseded` one was overtaken by a run that began later.
# A `loaded` one is a past version, which no run is compared with.
Status = Literal[
    "accepted", "unchanged", "quarantined", "failed", "rejected", "superseded", "loaded"
]


class WatchError(GridwrightError):
    """The store cannot be used, or has no such watch or snapshot."""


class Watch(NamedTuple):
    name: str
    source: str  # with ${VARIABLE} in the place of each credential
    options: Mapping[str, Any]
    contract: Contract
    latest: "Snapshot | None" = None  # `Watches.list` fills in these two
    held: int = 0


class Snapshot(NamedTuple):
    watch: str
    taken: str  # ISO 8601, in UTC
    status: Status = "failed"
    id: int = 0
    events: Sequence[Event] = ()
    error: str = ""  # why it failed
    rows: int = 0  # records emitted
    held_rows: int = 0
    changed: bool = False  # whether those records differ from the ones before
    reviewed: str = ""  # when it was accepted or rejected by hand
    # The request and the response
    url: str = ""
    final_url: str = ""
    http_status: int | None = None
    headers: Mapping[str, str] = {}
    viewport: Sequence[int] | None = None  # the browser's, where it was rendered
    pages: Sequence[Sequence[Any]] = ()  # the name and the content type of each
    visit_findings: Sequence[Finding] = ()
    digest: str = ""  # of all that was read
    parts: Mapping[str, str] = {}  # by name, the SHA-256 of what is stored with it
    # The reading
    options: Mapping[str, Any] = {}
    version: str = __version__
    table: int | None = None  # its number in the document
    locator: str = ""  # finds it in the stored page
    fingerprint: str = ""
    findings: Sequence[Finding] = ()

    @property
    def needs_review(self) -> bool:
        return self.status == "quarantined" or self.held_rows > 0

    def summary(self) -> dict[str, Any]:
        """The line of `watch run --json`."""
        fields = ("type", "action", "message", "columns")
        events = [
            {name: getattr(event, name) for name in fields} | {"rows": [r + 1 for r in event.rows]}
            for event in self.events
        ]
        line = {"name": self.watch, "status": self.status, "events": events, "snapshot": self.id}
        counts = {"rows": self.rows, "held_rows": self.held_rows, "changed": self.changed}
        return line | {"taken": self.taken} | counts | ({"error": self.error} if self.error else {})


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
