"""One watch within one transaction: what it has accepted, what it holds, and new verdicts."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from gridwright.content import Content
from gridwright.contracts import Contract, ContractError, Event
from gridwright.contracts.candidate import Candidate, candidates
from gridwright.contracts.drafting import fingerprint
from gridwright.contracts.file import from_toml
from gridwright.contracts.judging import Verdict, judge
from gridwright.contracts.records import Records
from gridwright.findings import Finding
from gridwright.pipeline import read_content
from gridwright.readers.detect import reader_name
from gridwright.table import Table
from gridwright.watch.model import Snapshot, Status, WatchError
from gridwright.watch.settings import offline
from gridwright.watch.store import Store
from gridwright.watch.taking import UNREADABLE, page_part
from gridwright.web.capture import Capture
from gridwright.web.reading import Reading

CAME_BACK: tuple[Status, ...] = ("accepted", "unchanged", "quarantined", "rejected")
_KEPT_CELLS = 1000  # of one finding


class Document(NamedTuple):
    """What was captured, and the means to read it."""

    reading: Reading
    capture: Capture

    def tables(self) -> list[Candidate]:
        results = self.reading.results(self.capture)
        views = [(item.view, item.number) for item in results if isinstance(item, Table)]
        return candidates(views, [item for item in results if isinstance(item, Finding)])

    def verdict(self, contract: Contract, last: Records | None) -> Verdict:
        try:
            verdict = judge(contract, self.tables(), last)
        except (*UNREADABLE, ContractError) as error:
            return Verdict([Event("table_missing", str(error))])
        if verdict.table is None and self.capture.findings:
            reasons = [Event("doubt_raised", finding.message) for finding in self.capture.findings]
            return Verdict([*verdict.events, *reasons])
        return verdict


class Ledger:
    def __init__(self, store: Store, name: str) -> None:
        self.store, self.name, self.watch = store, name, store.watch(name)
        self._decoded: tuple[bytes, Records] | None = None  # a run asks for the same ones twice

    @property
    def contract(self) -> Contract:
        return self.watch.contract

    def adopt(self, contract: Contract) -> None:
        self.watch = self.watch._replace(contract=contract)
        self.store.save_watch(self.watch)

    def good(self) -> Snapshot:
        """The last accepted snapshot, whose records are exported."""
        if snapshot := self.store.latest(self.name, "accepted"):
            return snapshot
        raise WatchError(f"the watch {self.name!r} has no accepted snapshot")

    def held(self) -> list[Snapshot]:
        """What awaits a decision, oldest first. Good data that came later ends a quarantine."""
        good, passed = self.good(), self.store.latest(self.name, "accepted", "unchanged")
        partly = [good] if good.held_rows and not good.reviewed else []
        return partly + self.store.quarantined(self.name, passed.id if passed else 0)

    def records(self, snapshot: Snapshot, part: str = "records") -> Records:
        """`records` are those emitted, and `all-records` include those held."""
        data = self.store.part(snapshot, part)
        if self._decoded is None or self._decoded[0] != data:
            self._decoded = data, Records.from_dict(json.loads(data))
        return self._decoded[1]

    def contract_of(self, snapshot: Snapshot) -> Contract:
        return from_toml(self.store.part(snapshot, "contract").decode())

    def reference(self, before: int = 0) -> Records | None:
        """What new values are compared with. A held row must not pass for want of an older one."""
        snapshot = self.store.latest_whole(self.name, before)
        return self.records(snapshot) if snapshot else None

    def document(self, snapshot: Snapshot) -> Document:
        pages = [
            Content(self.store.part(snapshot, page_part(index)), name, content_type)
            for index, (name, content_type) in enumerate(snapshot.pages)
        ]
        if not pages:
            raise WatchError(f"snapshot {snapshot.id} failed, and has nothing to read")
        capture = Capture(pages, findings=tuple(snapshot.visit_findings))
        return Document(Reading(read_content, offline(self.watch.options)), capture)

    def markup(self, snapshot: Snapshot) -> bytes:
        """The table's own markup. It is part of the stored page, and is not stored again."""
        from gridwright.readers.html import table_markup

        page = self.document(snapshot).capture.pages[0]
        if not snapshot.locator or reader_name(page) != "html":
            raise WatchError(f"snapshot {snapshot.id} has no table in HTML")
        return table_markup(page, snapshot.locator).encode()

    def enter(self, snapshot: Snapshot, verdict: Verdict, *, force: bool = False) -> Snapshot:
        """Store a verdict. By force, all records pass whatever the events say."""
        passing = verdict.records if force else verdict.passing(self.contract)
        parts = {"contract": self.store.contract_text(self.name).encode()}
        snapshot = snapshot._replace(status="quarantined", events=verdict.events)
        if verdict.table:
            snapshot = _with_table(snapshot, verdict.table)
            parts |= _evidence(verdict.table) if verdict.stops else {}
        if verdict.records is not None:
            parts["all-records"] = _encoded(verdict.records.to_dict())
        if passing is not None and verdict.records is not None:
            held = verdict.records.height - passing.height
            parts["records"] = _encoded(passing.to_dict()) if held else parts["all-records"]
            changed = self._differs(snapshot, passing)
            snapshot = snapshot._replace(
                status="accepted", rows=passing.height, held_rows=held, changed=changed
            )
        return self.store.save(snapshot, parts)

    def _differs(self, snapshot: Snapshot, records: Records) -> bool:
        before = self.store.latest(self.name, "accepted", before=snapshot.id)
        return before is None or not records.has_values_of(self.records(before))


def _with_table(snapshot: Snapshot, table: Candidate) -> Snapshot:
    findings = [finding._replace(cells=finding.cells[:_KEPT_CELLS]) for finding in table.findings]
    return snapshot._replace(
        table=table.number,
        locator=table.view.found.locator,
        fingerprint=fingerprint(table),
        findings=findings,
    )


def _evidence(table: Candidate) -> dict[str, bytes]:
    """The placed cells and the paths as this version read them, whatever a later one will."""
    from gridwright.writers.cells import cells_file

    cells = cells_file(table.view.found).encode()
    return {"cells": cells, "paths": _encoded([c.path for c in table.body.columns])}


def _encoded(data: dict[str, Any] | Sequence[Any]) -> bytes:
    return json.dumps(data, separators=(",", ":"), check_circular=False).encode()
