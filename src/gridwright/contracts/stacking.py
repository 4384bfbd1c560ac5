"""The records of several tables as one, with their columns matched by key."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from gridwright.contracts.contract import Contract, ContractColumn
from gridwright.contracts.keyed_records import NUMERIC, KeyedRecords, is_blank, text_column
from gridwright.contracts.labels import unused
from gridwright.core.findings import Finding
from gridwright.interpret.types import TypedColumn

Stacked = tuple[Contract, KeyedRecords, list[Finding]]


class Piece(NamedTuple):
    contract: Contract
    records: KeyedRecords
    leading: Sequence[tuple[Any, ...]]  # for each record, its values in the added columns


def stacked(contract: Contract, added: Mapping[str, Any], parts: Sequence[Piece]) -> Stacked:
    """The added columns, by name and type, then the contract's, then those that only parts have."""
    columns = {column.key: column for column in contract.columns}
    for column in (column for part in parts for column in part.contract.columns):
        if column.key not in columns:
            name = unused(column.name, (other.name for other in columns.values()))
            columns[column.key] = column._replace(name=name)
    typed = {
        key: _joined(column, [part.records.column(key) for part in parts])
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


def _doubts(columns: Mapping[str, ContractColumn], parts: Sequence[Piece]) -> Iterator[Finding]:
    for key, column in columns.items():
        own = (part.records.column(key) for part in parts)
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
        return text_column(texts)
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
