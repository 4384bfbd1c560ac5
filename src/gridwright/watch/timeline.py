"""A watch's past as one table: the records of every version, or only the rows that changed."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from gridwright.contracts import Contract, ContractColumn
from gridwright.contracts.keyed_records import NUMERIC, KeyedRecords, is_blank, paired
from gridwright.contracts.labels import unused
from gridwright.core.findings import Finding
from gridwright.interpret.types import ColumnType, TypedColumn
from gridwright.watch.model import Snapshot
from gridwright.watch.stored_watch import StoredWatch

_VERSION: dict[str, ColumnType] = {"snapshot": "integer", "taken": "datetime"}
_CHANGE: dict[str, ColumnType] = _VERSION | {"change": "text", "changed_columns": "text"}

Timeline = tuple[Contract, KeyedRecords, list[Finding]]


class _Rows(NamedTuple):
    """Some records of one snapshot."""

    contract: Contract
    records: KeyedRecords
    leading: Sequence[tuple[Any, ...]]  # for each, the values of the columns that we add


def all_versions(stored: StoredWatch) -> Timeline:
    parts = []
    for snapshot in stored.versions():
        records = stored.records(snapshot)
        leading = [_stamp(snapshot)] * records.height
        parts.append(_Rows(stored.contract_of(snapshot), records, leading))
    return _stacked(stored.contract, _VERSION, parts)


def changed_rows(stored: StoredWatch, old: Snapshot | None, new: Snapshot | None) -> Timeline:
    """Each version after `old` and up to `new`, beside the one before. The first is all added."""
    versions = [each for each in stored.versions() if not new or each.taken <= new.taken]
    parts = [
        rows
        for before, after in zip([None, *versions], versions, strict=False)
        if not old or after.taken > old.taken
        for rows in _changes(stored, before, after)
    ]
    return _stacked(stored.contract, _CHANGE, parts)


def _stamp(snapshot: Snapshot) -> tuple[int, datetime]:
    return snapshot.id, datetime.fromisoformat(snapshot.taken)


def _changes(stored: StoredWatch, before: Snapshot | None, after: Snapshot) -> Iterator[_Rows]:
    contract, stamp = stored.contract_of(after), _stamp(after)
    old = stored.records(before) if before else KeyedRecords({}, ())
    new = stored.records(after)
    partners = dict(zip(*paired(old, new, contract.row_key)[::-1], strict=True))
    columns = [
        (column.name, _values(old, column.key), _values(new, column.key))
        for column in contract.columns
    ]
    news: dict[int, tuple[Any, ...]] = {}
    for row in range(new.height):
        if row not in partners:
            news[row] = (*stamp, "added", None)
        elif names := [name for name, then, now in columns if then[partners[row]] != now[row]]:
            news[row] = (*stamp, "changed", ", ".join(names))
    yield _Rows(contract, new.take(list(news)), list(news.values()))
    # A row that is only held back is not removed.
    kept = set(paired(old, stored.records(after, "all-records"), contract.row_key)[0])
    if before and (gone := [row for row in range(old.height) if row not in kept]):
        leading = [(*stamp, "removed", None)] * len(gone)
        yield _Rows(stored.contract_of(before), old.take(gone), leading)


def _column(records: KeyedRecords, key: str) -> TypedColumn:
    if key in records.columns:
        return records.columns[key]
    return TypedColumn("text", [None] * records.height, texts=[""] * records.height)


def _values(records: KeyedRecords, key: str) -> Sequence[Any]:
    return _column(records, key).in_place()


def _stacked(
    contract: Contract, added: Mapping[str, ColumnType], parts: Sequence[_Rows]
) -> Timeline:
    """Our own columns, then the contract's, then those that only earlier contracts had."""
    columns = {column.key: column for column in contract.columns}
    for column in (column for part in reversed(parts) for column in part.contract.columns):
        if column.key not in columns:
            name = unused(column.name, (other.name for other in columns.values()))
            columns[column.key] = column._replace(name=name)
    typed = {
        key: _joined(column, [_column(part.records, key) for part in parts])
        for key, column in columns.items()
    }
    taken = {*columns, *(column.name for column in columns.values())}
    own = [unused(name, taken) for name in added]
    leading = [row for part in parts for row in part.leading]
    for place, (name, kind) in enumerate(zip(own, added.values(), strict=True)):
        values = [row[place] for row in leading]
        typed[name] = TypedColumn(kind, values, texts=[str(value or "") for value in values])
    stacked = contract._replace(
        columns=(*(ContractColumn(name, name) for name in own), *columns.values()),
        row_key=(*own, *contract.row_key),
    )
    return stacked, KeyedRecords(typed, range(len(leading))), list(_doubts(columns, parts))


def _doubts(columns: Mapping[str, ContractColumn], parts: Sequence[_Rows]) -> Iterator[Finding]:
    for key, column in columns.items():
        own = (_column(part.records, key) for part in parts)
        units = dict.fromkeys(each.unit or "no unit" for each in own if not is_blank(each))
        if len(units) > 1:
            message = f"{column.name!r} is in {', and then in '.join(units)}"
            yield Finding("unit_changed", "doubt", message)


def _joined(column: ContractColumn, parts: Sequence[TypedColumn]) -> TypedColumn:
    """One column after another. Where the type changed it is text, and each row keeps its unit."""
    texts = [text for part in parts for text in part.texts]
    kinds = {part.type for part in parts if not is_blank(part)}
    if kinds == set(NUMERIC):
        kinds = {"decimal"}
    if len(kinds) != 1:
        return TypedColumn("text", [text or None for text in texts], texts=texts)
    (kind,) = kinds
    values: list[Any] = []
    misfits: dict[int, str] = {}
    units: dict[int, str] = {}
    for part in parts:
        misfits |= {len(values) + row: text for row, text in part.misfits.items()}
        if (part.unit or "") != column.unit and not is_blank(part):
            units |= {len(values) + row: part.unit or "" for row in range(len(part.values))}
        units |= {len(values) + row: unit for row, unit in part.row_units.items()}
        is_widened = (part.type, kind) == ("integer", "decimal")
        values += (Decimal(it) if is_widened and it is not None else it for it in part.values)
    return TypedColumn(kind, values, misfits, column.unit or None, units, texts=texts)
