"""How the records of two snapshots differ, row by row."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gridwright.contracts import Contract
from gridwright.contracts.keyed_records import KeyedRecords, paired
from gridwright.watch.model import Snapshot
from gridwright.watch.stored_watch import StoredWatch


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
