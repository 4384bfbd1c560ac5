"""One watch within one transaction: what it has accepted, what it holds, and new verdicts."""

import json

from gridwright.contracts import Contract
from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.compare import Verdict
from gridwright.contracts.file import from_toml
from gridwright.contracts.keyed_records import KeyedRecords
from gridwright.core.content import Content
from gridwright.pipeline import read_content
from gridwright.readers.detect import reader_name
from gridwright.watch.capture import CapturedDocument, page_part
from gridwright.watch.credentials import offline
from gridwright.watch.model import Snapshot, Status, WatchError
from gridwright.watch.store import Store
from gridwright.web.capture import Capture, CaptureReader

FETCHED: tuple[Status, ...] = ("accepted", "unchanged", "quarantined", "rejected")
_KEPT_CELLS = 1000  # of one finding


class StoredWatch:
    def __init__(self, store: Store, name: str) -> None:
        self.store, self.name, self.watch = store, name, store.watch(name)
        self._decoded: tuple[str, KeyedRecords] | None = None  # a run asks for the same ones twice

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

    def latest(self) -> Snapshot:
        """The newest snapshot whose fetch did not fail, whatever its verdict."""
        return self.store.latest(self.name, *FETCHED) or self.good()

    def held(self) -> list[Snapshot]:
        """What awaits a decision, oldest first. Good data that came later ends a quarantine."""
        good, passed = self.good(), self.store.latest(self.name, "accepted", "unchanged")
        partly = [good] if good.held_rows and not good.reviewed else []
        return partly + self.store.quarantined(self.name, passed.id if passed else 0)

    def versions(self) -> list[Snapshot]:
        """The accepted and the loaded snapshots, oldest first."""
        return self.store.by_time(self.name, "accepted", "loaded")

    def records(self, snapshot: Snapshot, part: str = "records") -> KeyedRecords:
        """`records` are those emitted, and `all-records` include those held."""
        if self._decoded is None or self._decoded[0] != snapshot.parts.get(part):
            records = KeyedRecords.from_dict(json.loads(self.store.part(snapshot, part)))
            self._decoded = snapshot.parts[part], records
        return self._decoded[1]

    def contract_of(self, snapshot: Snapshot) -> Contract:
        return from_toml(self.store.part(snapshot, "contract").decode())

    def reference(self) -> KeyedRecords | None:
        """The last records accepted whole, so that a held row still has one to compare with."""
        snapshot = self.store.latest(self.name, "accepted", whole=True)
        return self.records(snapshot) if snapshot else None

    def document(self, snapshot: Snapshot) -> CapturedDocument:
        pages = [
            Content(self.store.part(snapshot, page_part(index)), name, content_type)
            for index, (name, content_type) in enumerate(snapshot.pages)
        ]
        if not pages:
            raise WatchError(f"snapshot {snapshot.id} failed, and has nothing to read")
        capture = Capture(pages, findings=tuple(snapshot.visit_findings))
        return CapturedDocument(CaptureReader(read_content, offline(self.watch.options)), capture)

    def markup(self, snapshot: Snapshot) -> bytes:
        """The table's own markup. It is part of the stored page, and is not stored again."""
        from gridwright.readers.html import table_markup

        page = self.document(snapshot).capture.pages[0]
        if not snapshot.locator or reader_name(page) != "html":
            raise WatchError(f"snapshot {snapshot.id} has no table in HTML")
        return table_markup(page, snapshot.locator).encode()

    def enter(self, snapshot: Snapshot, verdict: Verdict, *, force: bool = False) -> Snapshot:
        """Store a verdict. By force, all records pass whatever the events say."""
        parts = {"contract": self.store.contract_part(self.name)}
        snapshot = snapshot._replace(status="quarantined", events=verdict.events)
        if verdict.table:
            snapshot = _with_table(snapshot, verdict.table)
            parts |= _evidence(verdict.table) if verdict.stops else {}
        if everything := verdict.records:
            parts["all-records"] = _encoded(everything.to_dict())
            if passing := everything if force else verdict.passing(self.contract):
                held = everything.height - passing.height
                parts["records"] = _encoded(passing.to_dict()) if held else parts["all-records"]
                changed = self._is_changed(snapshot, passing)
                snapshot = snapshot._replace(
                    status="accepted", rows=passing.height, held_rows=held, changed=changed
                )
        return self.store.save(self.store.with_parts(snapshot, parts))

    def _is_changed(self, snapshot: Snapshot, records: KeyedRecords) -> bool:
        before = self.store.latest(self.name, "accepted", before=snapshot.id)
        return before is None or not records.has_values_of(self.records(before))


def _with_table(snapshot: Snapshot, table: CandidateTable) -> Snapshot:
    findings = [finding._replace(cells=finding.cells[:_KEPT_CELLS]) for finding in table.findings]
    return snapshot._replace(
        table=table.number,
        locator=table.locator,
        fingerprint=table.fingerprint,
        findings=findings,
    )


def _evidence(table: CandidateTable) -> dict[str, bytes]:
    """The placed cells and the paths as this version read them, whatever a later one will."""
    from gridwright.writers.formats.cells import cells_file

    cells = cells_file(table.view.found).encode()
    return {"cells": cells, "paths": _encoded([c.path for c in table.body.columns])}


def _encoded(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()
