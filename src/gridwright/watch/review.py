"""Deciding about held snapshots. All of it works offline, from the stored pages."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from gridwright.contracts import Contract, ContractError
from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.compare import judge_table
from gridwright.contracts.drift.notation import with_contract_formats
from gridwright.contracts.file import validated
from gridwright.contracts.find_table import with_known_depth
from gridwright.contracts.infer import revise_contract
from gridwright.contracts.matching import by_label
from gridwright.core.findings import Position
from gridwright.table import Table, table_of_view
from gridwright.watch.capture import CapturedDocument
from gridwright.watch.changes import Diff, difference
from gridwright.watch.model import Snapshot, WatchError, now
from gridwright.watch.stored_watch import StoredWatch

_RELABELLED = ("header_label_changed", "header_path_changed")


class Review(NamedTuple):
    """A snapshot beside the last good one. Both tables are as their sources have them."""

    snapshot: Snapshot  # its events are the reasons
    table: Table | None  # None where the page no longer had it
    good: Snapshot
    good_table: Table | None
    marks: Mapping[Position, Sequence[str]]  # for cells of `table`, the events that blame them
    good_marks: Mapping[Position, Sequence[str]]  # the same for the headers of `good_table`
    diff: Diff | None  # of the records, where the columns could be paired
    held: Sequence[Snapshot]  # all that await a decision
    # The aliases that would keep the names of the columns whose labels have changed.
    renames: Mapping[str, str] = {}
    is_pending: bool = False  # whether it awaits a decision: it is held, or brought a new column


def review_snapshot(stored: StoredWatch, number: int | None) -> Review:
    snapshot = _chosen(stored, number)
    good = stored.store.latest(stored.name, "accepted", before=snapshot.id) or stored.good()
    table, before = (source_table(stored, each) for each in (snapshot, good))
    marks: dict[Position, list[str]] = {}
    good_marks: dict[Position, list[str]] = {}
    sources = by_label(stored.contract_of(good), before.paths) if before else {}
    for event in snapshot.events:
        numbers = [sources[key] for key in event.columns if key in sources]
        for cell in event.cells:
            marks.setdefault(cell, []).append(event.type)
        for cell in before.header_positions(numbers) if before else ():
            good_marks.setdefault(cell, []).append(event.type)
    diff = difference(stored, good, snapshot) if "all-records" in snapshot.parts else None
    shown, good_shown = _as_table(table, snapshot), _as_table(before, good)
    renames = _renames(stored.contract, snapshot, table) if table else {}
    state = stored.held(), renames, is_pending(stored, snapshot)
    return Review(snapshot, shown, good, good_shown, marks, good_marks, diff, *state)


def _renames(contract: Contract, snapshot: Snapshot, table: CandidateTable) -> dict[str, str]:
    """Only those that can be accepted: the new label must be no other column's."""
    labels = {
        event.columns[0]: column.name
        for event in snapshot.events
        if event.type in _RELABELLED and len(event.columns) == 1 and event.cells
        for column in table.body.columns
        if max(event.cells)[1] in column.grid_cols
    }
    renames: dict[str, str] = {}
    for key, label in labels.items():
        with suppress(ContractError):
            if key in by_label(
                validated(contract.with_aliases(renames | {key: label})), table.paths
            ):
                renames[key] = label
    return renames


def is_pending(stored: StoredWatch, snapshot: Snapshot) -> bool:
    has_news = snapshot.id == stored.good().id and bool(snapshot.events) and not snapshot.reviewed
    return has_news or any(each.id == snapshot.id for each in stored.held())


def _as_table(table: CandidateTable | None, snapshot: Snapshot) -> Table | None:
    return table_of_view(table.view, table.number, snapshot.url) if table else None


def source_table(stored: StoredWatch, snapshot: Snapshot) -> CandidateTable | None:
    if snapshot.table is None:
        return None
    table = _own_table(stored.document(snapshot), snapshot)
    return with_known_depth(stored.contract_of(snapshot), table)


def _own_table(document: CapturedDocument, snapshot: Snapshot) -> CandidateTable:
    """By its locator first, since the version that stored it may have numbered tables otherwise."""
    tables = document.tables() + document.layout_tables()
    located = [table for table in tables if table.locator == snapshot.locator]
    return located[0] if len(located) == 1 else _numbered(tables, snapshot.table)


def _numbered(tables: Sequence[CandidateTable], number: int | None) -> CandidateTable:
    for table in tables:
        if table.number == number:
            return table
    raise WatchError(f"the snapshot has no table {number}")


def _chosen(stored: StoredWatch, number: int | None) -> Snapshot:
    """By default the newest that is held, or else the last good one if it brought news."""
    if number is not None:
        return stored.store.snapshot(stored.name, number)
    held, good = stored.held(), stored.good()
    if held:
        return ([snapshot for snapshot in held if snapshot.table] or held)[-1]
    if is_pending(stored, good):
        return good
    raise WatchError(f"the watch {stored.name!r} has nothing to review")


def accept_snapshot(
    stored: StoredWatch, number: int | None, aliases: Mapping[str, str], table_number: int | None
) -> list[Snapshot]:
    chosen, held = _chosen(stored, number), stored.held()
    if chosen.id < stored.good().id or chosen.status in ("unchanged", "superseded", "loaded"):
        raise WatchError(
            f"snapshot {chosen.id} is not held: snapshot {stored.good().id} is the current one"
        )
    document = stored.document(chosen)
    if not (table_number or chosen.table):
        raise WatchError(
            f"snapshot {chosen.id} does not have the table; reject it, or name another of its "
            "tables with --table"
        )
    tables = document.tables()
    contract = validated(stored.contract.with_aliases(aliases))
    table = _numbered(tables, table_number) if table_number else _own_table(document, chosen)
    table = with_known_depth(contract, table)
    sources = by_label(contract, table.paths)
    for key in (contract.column(name).key for name in aliases):
        if key not in sources:
            raise WatchError(f"no column of the snapshot has the label given as the alias of {key}")
    table = with_contract_formats(contract, table, sources)
    if any(event.type == "rows_replaced" for event in chosen.events):  # a list that turns over
        contract = contract._replace(actions={"rows_replaced": "accept", **contract.actions})
    stored.adopt(revise_contract(contract, table, tables))
    verdict = judge_table(stored.contract, table, stored.reference())._replace(events=chosen.events)
    chosen = stored.enter(chosen._replace(reviewed=now()), verdict, force=True)
    others = _replay(stored, [snapshot for snapshot in held if snapshot.id != chosen.id])
    return sorted([chosen, *others], key=lambda snapshot: snapshot.id)


def replace_contract(stored: StoredWatch, contract: Contract) -> list[Snapshot]:
    """Take an edited contract. The last good records follow it if they keep it."""
    held, good = stored.held(), stored.good()
    stored.adopt(validated(contract))
    if not good.held_rows:
        document = stored.document(good)
        verdict = document.verdict(contract, stored.records(good))
        if not verdict.stops:
            stored.enter(good, verdict._replace(events=good.events), force=True)
    return _replay(stored, held)


def _replay(stored: StoredWatch, held: Sequence[Snapshot]) -> list[Snapshot]:
    """Judge snapshots anew, each against the newest records that were accepted."""
    replayed: list[Snapshot] = []
    for _, alike in groupby(held, attrgetter("digest")):
        snapshots = list(alike)
        verdict = stored.document(snapshots[0]).verdict(stored.contract, stored.reference())
        passes = verdict.passing(stored.contract) is not None
        # The rows that a snapshot has emitted already stay.
        replayed += (
            stored.enter(each, verdict) for each in snapshots if passes or not each.held_rows
        )
    return replayed


def reject_snapshots(stored: StoredWatch, numbers: Collection[int]) -> list[Snapshot]:
    """These, or else all that are held."""
    held = [snapshot for snapshot in stored.held() if not numbers or snapshot.id in numbers]
    for number in set(numbers) - {snapshot.id for snapshot in held}:
        raise WatchError(f"snapshot {number} is not held")
    if not held:
        raise WatchError("no snapshot is held")
    # The rows that a snapshot has emitted already stay.
    decided = (each._replace(status="accepted" if each.held_rows else "rejected") for each in held)
    return [stored.store.save(snapshot._replace(reviewed=now())) for snapshot in decided]
