"""A table as a contract sees it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

from gridwright.checks import CheckReport, run_checks
from gridwright.contracts.contract import ANY, Spans, fingerprint
from gridwright.contracts.keyed_records import Rows, in_rows, is_blank
from gridwright.contracts.labels import path_identity
from gridwright.core.findings import Finding, Position
from gridwright.core.grid import NO_CELL
from gridwright.interpret.types import TypedColumn
from gridwright.interpret.units.phrases import table_statement
from gridwright.interpret.view import View
from gridwright.text.units import NO_UNIT, Unit


class CandidateTable:
    def __init__(self, view: View, number: int = 1, context: Sequence[Finding] = ()) -> None:
        self.view, self.number = view, number
        self.context = context  # the findings of its document
        self.grid, self.body = view.grid, view.body

    def reread(self, **options: Any) -> CandidateTable:
        view = View(self.view.found, replace(self.view.options, **options))
        return CandidateTable(view, self.number, self.context)

    @property
    def locator(self) -> str:
        return self.view.found.locator

    @property
    def title(self) -> str:
        return self.view.caption or self.view.found.heading

    @cached_property
    def paths(self) -> list[tuple[str, ...]]:
        return [column.path for column in self.body.columns]

    @cached_property
    def identities(self) -> list[str]:
        return list(map(path_identity, self.paths))

    @cached_property
    def report(self) -> CheckReport:
        return run_checks(self.view)

    @property
    def findings(self) -> list[Finding]:
        own = [*self.view.findings, *self.report.findings]
        return [*self.context, *self.view.found.with_approvals(own)]

    @cached_property
    def data_rows(self) -> Rows:
        roles = self.report.roles
        if roles.count("data") == len(roles):
            return range(len(roles))
        return [row for row, role in enumerate(roles) if role == "data"]

    @cached_property
    def typed(self) -> list[TypedColumn]:
        """The columns in all rows of the body, with their values as lists."""
        return [column._replace(values=list(column.values)) for column in self.view.typed]

    @cached_property
    def data(self) -> list[TypedColumn]:
        """The columns in the rows of data."""
        return [in_rows(column, self.data_rows) for column in self.typed]

    @property
    def fingerprint(self) -> str:
        columns = [
            (label, ANY, "", spans) if is_blank(own) else (label, own.type, own.unit or "", spans)
            for label, own, spans in zip(self.identities, self.data, self.spans, strict=True)
        ]
        return fingerprint(len(self.body.header_rows), *columns)

    @cached_property
    def noted_unit(self) -> Unit:
        """What notes below the table state, as in "Figures in thousands of euros"."""
        found, roles = self.view.found, self.view.outline.roles
        rows = [row for row, role in enumerate(roles) if role == "note"] if "note" in roles else []
        notes = [found.text_below, *found.notes, *(self.body.columns[0].texts[row] for row in rows)]
        units = [NO_UNIT, *(table_statement(note).unit for note in notes if note)]
        return Unit(max(unit.currency for unit in units), max(unit.scale for unit in units))

    def _header_cells(self, column: int) -> list[int]:
        col = self.body.columns[column].grid_cols[0]
        cells = (self.grid.owners[row * self.grid.width + col] for row in self.body.header_rows)
        return [cell for cell, _ in groupby(cells) if cell != NO_CELL]

    def header_positions(self, columns: Sequence[int]) -> tuple[Position, ...]:
        cells = (cell for column in columns for cell in self._header_cells(column)[-1:])
        return tuple(map(self.grid.position, cells))

    @cached_property
    def spans(self) -> list[Spans]:
        """For each column, those of the header cells above it."""
        cells = map(self._header_cells, range(len(self.body.columns)))
        return [tuple(map(self.grid.span, own)) for own in cells]

    def odd_widths(self, rows: Rows) -> dict[int, int]:
        """By place among these body rows, how many positions one has beyond the header's.

        Sheets and pages place cells by position, so a short row there is only an empty end.
        """
        grid, body = self.grid, self.body
        if self.view.found.pages or NO_CELL not in grid.column(grid.width - 1):
            return {}
        header = max(map(self._extent, body.header_rows or body.grid_rows[:1]), default=0)
        widths = (self._beyond(body.grid_rows[row], header) for row in rows)
        return {place: width for place, width in enumerate(widths) if width}

    def _extent(self, grid_row: int) -> int:
        cells = self.grid.row(grid_row)
        return len(cells) - cells.count(NO_CELL)

    def _beyond(self, grid_row: int, header: int) -> int:
        beyond = self._extent(grid_row) - header
        overflow = (cell for cell in self.grid.row(grid_row)[header:] if cell != NO_CELL)
        return beyond if beyond < 0 or any(self.grid.texts[cell] for cell in overflow) else 0

    def merged_rows(self, rows: Rows) -> list[int]:
        """Which of these body rows, by their place in the list, have a text in several columns."""
        grid, columns = self.grid, self.body.columns
        wide = {
            cell for cell, (_, colspan) in grid.spans.items() if colspan > 1 and grid.texts[cell]
        }
        merged = {
            row
            for left, right in pairwise(columns if wide else ())
            if not wide.isdisjoint(left.cells)
            for row, cell in enumerate(left.cells)
            if cell in wide and cell == right.cells[row]
        }
        return [place for place, row in enumerate(rows) if row in merged] if merged else []
