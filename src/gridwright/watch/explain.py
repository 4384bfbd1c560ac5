"""Which source cell gave a value, and why."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gridwright.contracts import Contract, ContractColumn
from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.drift.events import listed
from gridwright.contracts.drift.headers import HeaderChanges
from gridwright.contracts.keyed_records import KeyedRecords
from gridwright.contracts.labels import label_of, path_identity
from gridwright.core.grid import NO_CELL, Cell
from gridwright.interpret.types import TypedColumn
from gridwright.watch.model import Snapshot, WatchError
from gridwright.watch.review import source_table
from gridwright.watch.stored_watch import StoredWatch

_ORIGINS = {
    "given": "the header_rows or names option",
    "headers": "the cells' `headers` attributes",
    "scope": "the `scope` of the header cells",
    "markup": "the cells that the source marks as headers",
    "inferred": "the rows that read as a header",
    "none": "its position, as it has no header",
}


class Explanation(NamedTuple):
    value: Any
    snapshot: Snapshot
    cell: Cell | None  # None where the row or the table has no such cell
    reasons: Sequence[str]


def explain(stored: StoredWatch, snapshot: Snapshot, row: str | int, name: str) -> Explanation:
    contract = stored.contract_of(snapshot)
    records = stored.records(snapshot, "records" if snapshot.held_rows else "all-records")
    column, index = contract.column(name), _row_index(contract, records, row)
    typed, table = records.columns[column.key], source_table(stored, snapshot)
    number = HeaderChanges(contract, table).sources.get(column.key) if table else None
    if table is None or number is None:
        return Explanation(None, snapshot, None, [f"the table has no column {column.label!r}"])
    owner = table.body.columns[number].cells[records.body_rows[index]]
    cell = None if owner == NO_CELL else table.grid.cell(owner)
    reasons = [
        _of_table(table),
        _of_column(column, table, number),
        *_of_cell(cell, table),
        _of_value(typed, index),
    ]
    return Explanation(typed.in_place()[index], snapshot, cell, reasons)


def _row_index(contract: Contract, records: KeyedRecords, row: str | int) -> int:
    """A row is named by its key, as in "Copper" or "2025 / Q3", or by its number from 1."""
    shown = zip(*(records.columns[key].texts for key in contract.row_key), strict=True)
    typed = records.row_names(contract.row_key)
    for keys in (typed, list(map(label_of, shown))) if isinstance(row, str) else ():
        if row in keys:
            return keys.index(str(row))
    if str(row).isdecimal() and 1 <= int(row) <= records.height:
        return int(row) - 1
    raise WatchError(f"there is no row {row!r}; the rows are {listed(typed)}")


def _of_table(table: CandidateTable) -> str:
    place = f" at {table.view.found.locator}" if table.view.found.locator else ""
    title = f" ({table.title!r})" if table.title else ""
    return f"table {table.number}{title}{place} is the one that fits the contract"


def _of_column(column: ContractColumn, table: CandidateTable, number: int) -> str:
    source = table.body.columns[number]
    if path_identity(source.path) == path_identity(column.path):
        link = "the contract's path for"
    else:
        link = "an alias of" if column.aliases else "in the place of"
    header = f"column {number + 1} has the path {label_of(source.path)!r}"
    return f"{header}, from {_ORIGINS[source.origin]}; that is {link} {column.key}"


def _of_cell(cell: Cell | None, table: CandidateTable) -> Iterator[str]:
    if cell is None:
        yield "the row ends before this column"
        return
    page = f" on page {cell.page}" if cell.page else ""
    yield f"the cell at row {cell.row + 1}, column {cell.col + 1}{page} says {cell.text!r}"
    if cell.source_row is not None and cell.source_cell is not None:
        yield f"in the source it is cell {cell.source_cell + 1} of row {cell.source_row + 1}"
    if (cell.rowspan, cell.colspan) != (1, 1):
        yield f"it is merged over {cell.rowspan}×{cell.colspan} positions, and stands in each"
    yield from (found.message for found in table.findings if cell[:2] in found.cells)


def _of_value(typed: TypedColumn, row: int) -> str:
    if row in typed.misfits:
        return f"it does not fit the column's type, {typed.type}, and is kept as text"
    if typed.values[row] is None:
        return "it is empty, or a mark for a missing value"
    written = f", written as {typed.format}" if typed.format else ""
    unit = typed.row_units.get(row, typed.unit)
    return f"the column holds {typed.type} values{written}" + (f", in {unit}" if unit else "")
