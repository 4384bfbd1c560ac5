"""Rows that no longer line up with the header, and doubts that the table did not have before."""

from collections.abc import Iterator, Sequence

from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.contract import Contract
from gridwright.contracts.drift.events import Event
from gridwright.contracts.keyed_records import KeyedRecords
from gridwright.core.findings import Finding, counted, doubts

_OWN_EVENTS = {"overlap": "cells_overlap", "dangling_headers": "dangling_headers"}
_LOST_DATA = ("row_count", "shifted_row")  # checks that speak of the reading, not of the figures


def width_events(
    contract: Contract, table: CandidateTable, records: KeyedRecords, added: int
) -> Iterator[Event]:
    body_rows = records.body_rows
    # Rows that always ended early need not have a cell for a new column either.
    allowed = {*contract.row_widths, *(width - added for width in contract.row_widths if width < 0)}
    odd = {row: by for row, by in table.odd_widths(body_rows).items() if by not in allowed}
    merged = [] if contract.merged_values else table.merged_rows(body_rows)
    faults = {
        "fewer cells than the header": [row for row in odd if odd[row] < 0],
        "more cells than the header": [row for row in odd if odd[row] > 0],
        "one value across several columns": merged,
    }
    for fault, rows in faults.items():
        if rows:
            cells = tuple((table.body.grid_rows[body_rows[row]], 0) for row in rows)
            message = f"{counted(len(rows), 'row')} with {fault}"
            yield Event("data_row_width_changed", message, (), tuple(rows), cells)


def finding_events(
    contract: Contract, table: CandidateTable, records: KeyedRecords, added: Sequence[int]
) -> Iterator[Event]:
    ignored = {col for number in added for col in table.body.columns[number].grid_cols}
    for finding in table.findings:
        kind = _event_type(finding, table)
        if not kind or finding.kind in contract.known_findings:
            continue
        is_in_new_columns = finding.cells and {col for _, col in finding.cells} <= ignored
        if finding.kind in _OWN_EVENTS or not is_in_new_columns:
            yield Event(kind, finding.message, (), _blamed(finding, table, records), finding.cells)


def _event_type(finding: Finding, table: CandidateTable) -> str | None:
    if finding.kind in _OWN_EVENTS:
        return _OWN_EVENTS[finding.kind]
    if not finding.needs_review or finding.kind == "wrong_type":  # counted column by column
        return None
    is_arithmetic = finding in table.report.findings and finding.kind not in _LOST_DATA
    return "check_failed" if is_arithmetic else "doubt_raised"


def known_finding_kinds(table: CandidateTable) -> set[str]:
    """The kinds of finding that a contract for this table takes as its traits."""
    kinds = {finding.kind for finding in doubts(table.findings)}
    kinds |= {finding.kind for finding in table.findings} & {*_OWN_EVENTS, "label_among_values"}
    return kinds - {"page_unread", "still_loading"}  # mishaps of one visit


def _blamed(finding: Finding, table: CandidateTable, records: KeyedRecords) -> tuple[int, ...]:
    """The records that hold a finding's cells, if none lies elsewhere."""
    by_grid_row = {table.body.grid_rows[row]: n for n, row in enumerate(records.body_rows)}
    rows = {row for row, _ in finding.cells}
    return tuple(sorted(by_grid_row[row] for row in rows)) if rows <= by_grid_row.keys() else ()
