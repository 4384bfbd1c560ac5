"""How a watch's records changed: between two snapshots, and as one table of its whole past."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from gridwright.contracts import Contract
from gridwright.contracts.keyed_records import KeyedRecords, paired
from gridwright.contracts.stacking import Piece, Stacked, stacked
from gridwright.interpret.types import ColumnType
from gridwright.watch.model import Snapshot
from gridwright.watch.stored_watch import StoredWatch

_VERSION: dict[str, ColumnType] = {"snapshot": "integer", "taken": "datetime"}
_CHANGE: dict[str, ColumnType] = _VERSION | {"change": "text", "changed_columns": "text"}


class Change(NamedTuple):
    row: tuple[Any, ...]  # its key, or its number where the contract has no key
    column: str
    old: Any
    new: Any


class Diff(NamedTuple):
    old: int  # snapshots
    new: int
    added: Sequence[dict[str, Any]]
    removed: Sequence[dict[str, Any]]
    changed: Sequence[Change]


def difference(stored: StoredWatch, before: Snapshot, after: Snapshot) -> Diff:
    contract = stored.contract_of(after)
    old, new = (stored.records(snapshot, "all-records") for snapshot in (before, after))
    old_rows, new_rows = paired(old, new, contract.row_key)
    keys = new.rows(contract.row_key)
    columns = [
        (column.name, old.columns[column.key].in_place(), new.columns[column.key].in_place())
        for column in contract.columns
        if column.key in old.columns
    ]
    changed = [
        Change(keys[now], name, then_values[then], now_values[now])
        for then, now in zip(old_rows, new_rows, strict=True)
        for name, then_values, now_values in columns
        if then_values[then] != now_values[now]
    ]
    added = _others(contract, new, set(new_rows))
    removed = _others(stored.contract_of(before), old, set(old_rows))
    return Diff(before.id, after.id, added, removed, changed)


def _others(
    contract: Contract, records: KeyedRecords, paired_rows: set[int]
) -> list[dict[str, Any]]:
    names = [column.name for column in contract.columns]
    rows = enumerate(records.rows([column.key for column in contract.columns]))
    return [dict(zip(names, values, strict=True)) for row, values in rows if row not in paired_rows]


def all_versions(stored: StoredWatch) -> Stacked:
    parts = []
    for snapshot in stored.versions():
        records = stored.records(snapshot)
        leading = [_stamp(snapshot)] * records.height
        parts.append(Piece(stored.contract_of(snapshot), records, leading))
    return stacked(stored.contract, _VERSION, parts)


def changed_rows(stored: StoredWatch, old: Snapshot | None, new: Snapshot | None) -> Stacked:
    """Each version after `old` and up to `new`, beside the one before. The first is all added."""
    versions = [each for each in stored.versions() if not new or each.taken <= new.taken]
    parts = [
        rows
        for before, after in zip([None, *versions], versions, strict=False)
        if not old or after.taken > old.taken
        for rows in _changes(stored, before, after)
    ]
    return stacked(stored.contract, _CHANGE, parts)


def _stamp(snapshot: Snapshot) -> tuple[int, datetime]:
    return snapshot.id, datetime.fromisoformat(snapshot.taken)


def _changes(stored: StoredWatch, before: Snapshot | None, after: Snapshot) -> Iterator[Piece]:
    contract, stamp = stored.contract_of(after), _stamp(after)
    old = stored.records(before) if before else KeyedRecords({}, ())
    new = stored.records(after)
    partners = dict(zip(*paired(old, new, contract.row_key)[::-1], strict=True))
    columns = [
        (column.name, old.column(column.key).in_place(), new.column(column.key).in_place())
        for column in contract.columns
    ]
    news: dict[int, tuple[Any, ...]] = {}
    for row in range(new.height):
        if row not in partners:
            news[row] = (*stamp, "added", None)
        elif names := [name for name, then, now in columns if then[partners[row]] != now[row]]:
            news[row] = (*stamp, "changed", ", ".join(names))
    yield Piece(contract, new.take(list(news)), list(news.values()))
    # A row that is only held back is not removed.
    kept = set(paired(old, stored.records(after, "all-records"), contract.row_key)[0])
    if before and (gone := [row for row in range(old.height) if row not in kept]):
        leading = [(*stamp, "removed", None)] * len(gone)
        yield Piece(stored.contract_of(before), old.take(gone), leading)
