"""A document's tables against a contract: the records, and every way in which they drifted."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.contract import Contract
from gridwright.contracts.drift.events import ALWAYS_QUARANTINED, Event
from gridwright.contracts.drift.headers import HeaderChanges
from gridwright.contracts.drift.notation import (
    gap_events,
    in_contract_type,
    notation_events,
    noted_unit_events,
    with_contract_formats,
)
from gridwright.contracts.drift.shape import finding_events, width_events
from gridwright.contracts.drift.values import value_events
from gridwright.contracts.drift.values.comparison import Comparison
from gridwright.contracts.find_table import locate
from gridwright.contracts.keyed_records import KeyedRecords, in_rows, text_column
from gridwright.contracts.matching import Sources, by_label

_MARKED_CELLS = 1000  # of one event


class Verdict(NamedTuple):
    events: Sequence[Event]
    table: CandidateTable | None = None
    records: KeyedRecords | None = None  # all of them, whether or not they pass

    @property
    def stops(self) -> bool:
        return any(event.stops for event in self.events)

    def passing(self, contract: Contract) -> KeyedRecords | None:
        """The records that may be emitted: all, none, or those that no event blames."""
        stopping = [event for event in self.events if event.stops]
        if not stopping or self.records is None:
            return self.records
        if contract.hold != "rows" or not all(event.rows for event in stopping):
            return None
        held = {row for event in stopping for row in event.rows}
        good = [row for row in range(self.records.height) if row not in held]
        return self.records.take(good) if len(good) > len(held) else None


def judge(
    contract: Contract, tables: Sequence[CandidateTable], last: KeyedRecords | None = None
) -> Verdict:
    """`last` are the last accepted records. Without them, only the contract is compared."""

    def compare(table: CandidateTable) -> Comparison:
        assert last is not None
        records = _records(contract, table, by_label(contract, table.paths), last)
        return Comparison(contract, last, records)

    table, found = locate(contract, tables, compare if last else None)
    events = [_with_action(contract, event) for event in found]
    if table is None or any(event.type in ALWAYS_QUARANTINED for event in found):
        return Verdict(events, table)
    verdict = judge_table(contract, table, last)
    return verdict._replace(events=[*events, *verdict.events])


def judge_table(
    contract: Contract, table: CandidateTable, last: KeyedRecords | None = None
) -> Verdict:
    """The verdict on one table, which is taken to be the contract's."""
    header = HeaderChanges(contract, table)
    sources = header.sources
    table = with_contract_formats(contract, table, sources)
    records = _records(contract, table, sources, last)
    events = [
        *header.events(),
        *width_events(contract, table, records, len(header.added)),
        *finding_events(contract, table, records, header.added),
        *noted_unit_events(contract, table),
        *_column_events(contract, table, sources, records, last),
    ]
    if not records.height and not (last and not last.height):
        events.append(Event("row_count_collapsed", "the table has no data rows"))
    elif last:
        shared = records._replace(columns={key: records.columns[key] for key in sources})
        both = Comparison(contract, last, shared)
        events += value_events(both)
        records = records._replace(swings=both.swings())
    marked = (_with_cells(event, table, sources, records) for event in events)
    return Verdict([_with_action(contract, event) for event in marked], table, records)


def _with_action(contract: Contract, event: Event) -> Event:
    return event._replace(action=contract.action(event.type))


def _records(
    contract: Contract, table: CandidateTable, sources: Sources, last: KeyedRecords | None
) -> KeyedRecords:
    height, outline = len(table.body.grid_rows), table.view.outline
    absent = text_column([""] * height)
    columns = {
        column.key: table.typed[sources[column.key]] if column.key in sources else absent
        for column in contract.columns
    }
    paths = list(outline.paths) if "section" in outline.roles else []
    everything, rows = KeyedRecords(columns, range(height), paths), table.data_rows
    if last and contract.row_key and len(rows) < height:
        # A record whose values went missing looks like a heading, and one may equal a sum.
        keys = _in_contract_types(contract, everything).rows(contract.row_key)
        lost = set(last.rows(contract.row_key)) - {keys[row] for row in rows}
        rows = sorted({*rows, *(row for row, key in enumerate(keys) if key in lost and any(key))})
    return _in_contract_types(contract, everything.take(rows))


def _in_contract_types(contract: Contract, records: KeyedRecords) -> KeyedRecords:
    columns = {
        each.key: in_contract_type(each, records.columns[each.key]) for each in contract.columns
    }
    return records._replace(columns=columns)


def _column_events(
    contract: Contract,
    table: CandidateTable,
    sources: Sources,
    records: KeyedRecords,
    last: KeyedRecords | None,
) -> Iterator[Event]:
    had_misfits = not {"wrong_type", "label_among_values"}.isdisjoint(contract.known_findings)
    for column in (column for column in contract.columns if column.key in sources):
        as_read = in_rows(table.typed[sources[column.key]], records.body_rows)
        before = last.columns.get(column.key) if last else None
        yield from notation_events(column, as_read)
        yield from gap_events(column, records.columns[column.key], before, had_misfits=had_misfits)


def _with_cells(
    event: Event, table: CandidateTable, sources: Sources, records: KeyedRecords
) -> Event:
    """Mark the values that an event blames, or else the headers of its columns."""
    numbers = [sources[key] for key in event.columns if key in sources]
    if event.cells or not numbers:
        return event
    if not event.rows:
        return event._replace(cells=table.header_positions(numbers))
    rows = (records.body_rows[row] for row in event.rows[:_MARKED_CELLS])
    return event._replace(cells=tuple(table.view.position(row, n) for row in rows for n in numbers))
