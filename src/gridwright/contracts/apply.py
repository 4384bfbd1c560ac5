"""Records as a table again, under the contract's names, for every writer to take."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from gridwright.contracts.candidate import CandidateTable
from gridwright.contracts.compare import Verdict, judge
from gridwright.contracts.contract import Contract, ContractColumn
from gridwright.contracts.drift.events import Event
from gridwright.contracts.file import load
from gridwright.contracts.keyed_records import KeyedRecords
from gridwright.contracts.labels import label_of
from gridwright.core.findings import Finding, counted, doubts
from gridwright.core.grid import PLAIN, Cells, Evidence, Grid, RowGroup
from gridwright.core.items import FoundTable
from gridwright.core.spooled import Repeated
from gridwright.errors import DriftError
from gridwright.interpret.body.columns import Body, BodyColumn
from gridwright.interpret.rows.roles import Outline
from gridwright.interpret.types import TypedColumn
from gridwright.interpret.view import View
from gridwright.options import Options


def drift_error(verdict: Verdict) -> DriftError:
    first, *others = (event for event in verdict.events if event.stops)
    more = f" (and {counted(len(others), 'more event')})" if others else ""
    message = f"the table breaks the contract: {first.type}: {first.message}{more}"
    return DriftError(message, verdict.events)


def apply_contract(
    path: str | os.PathLike[str], tables: Sequence[CandidateTable], options: Options
) -> tuple[View, int]:
    """The contract's table among these, as it is to be emitted, and its number."""
    contract = load(path)
    verdict = judge(contract, tables)
    records = verdict.passing(contract)
    if records is None or verdict.table is None:
        raise drift_error(verdict)
    findings = export_findings(verdict.events, verdict.table.findings)
    view = records_view(
        contract, records, options, findings, verdict.table.view.row_pages(records.body_rows)
    )
    return view, verdict.table.number


def export_findings(events: Sequence[Event], findings: Sequence[Finding]) -> list[Finding]:
    """What the user of the records should know. The source's positions mean nothing there."""
    own = [finding._replace(cells=()) for finding in doubts(findings)]
    return own + [
        Finding(event.type, "doubt", f"held back: {event.message}")
        if event.stops
        else Finding(event.type, "note", event.message)
        for event in events
    ]


def records_view(
    contract: Contract,
    records: KeyedRecords,
    options: Options,
    findings: Sequence[Finding] = (),
    row_pages: Sequence[int | None] = (),
) -> View:
    """A view whose stages are given and not inferred, so that it says just what was accepted."""
    columns = [(column, records.columns[column.key]) for column in contract.columns]
    grid = _grid(columns, records.height, row_pages)
    pages = tuple(filter(None, dict.fromkeys(row_pages)))
    found = FoundTable(
        grid, contract.caption, contract.heading, pages=pages, findings=tuple(findings)
    )
    view = View(found, replace(options, checks=False, contract=None, names=None))
    view.body = Body(
        [_body_column(grid, number, *column) for number, column in enumerate(columns)],
        range(1, grid.height),
        header_rows=(0,),
    )
    view.is_given = True
    view.typed = [typed for _, typed in columns]
    view.outline = _outline(contract, records)
    return view


def _grid(
    columns: Sequence[tuple[ContractColumn, TypedColumn]], height: int, pages: Sequence[int | None]
) -> Grid:
    width = len(columns)
    texts = _RowByRow([column.name for column, _ in columns], [own.texts for _, own in columns])
    groups = [RowGroup("head", 1), RowGroup("body", height)]
    cells = Cells(
        texts, Repeated(width, height + 1), groups=groups, evidence=partial(_evidence, width, pages)
    )
    return Grid(cells, height + 1, width, range(len(texts)), range(len(texts)), {})


class _RowByRow(Sequence[str]):
    """A header and the columns under it, which may be too long to copy."""

    def __init__(self, names: Sequence[str], columns: Sequence[Sequence[str]]) -> None:
        self.names, self.columns = names, columns

    def __len__(self) -> int:
        return len(self.names) + sum(map(len, self.columns))

    def __iter__(self) -> Iterator[str]:
        return chain(self.names, chain.from_iterable(zip(*self.columns, strict=True)))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[cell] for cell in range(len(self))[index]]
        row, col = divmod(index if index >= 0 else index + len(self), len(self.names))
        return self.columns[col][row - 1] if row else self.names[col]


def _evidence(width: int, pages: Sequence[int | None], cell: int) -> Evidence:
    if cell < width:
        return Evidence(header=True)
    return Evidence(page=pages[cell // width - 1]) if pages else PLAIN


def _body_column(grid: Grid, number: int, column: ContractColumn, typed: TypedColumn) -> BodyColumn:
    path = column.path if label_of(column.path) == column.name else (column.name,)
    return BodyColumn(column.name, path, "given", (number,), typed.texts, grid.column(number)[1:])


def _outline(contract: Contract, records: KeyedRecords) -> Outline:
    keys = [column.key for column in contract.columns]
    labels = next((n for n, key in enumerate(keys) if key not in contract.row_key), len(keys))
    paths = list(zip(*(records.columns[key].texts for key in keys[:labels]), strict=True))
    unlabelled = Repeated((), records.height)
    return Outline(Repeated("data", records.height), labels, records.paths or paths or unlabelled)
