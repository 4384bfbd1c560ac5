"""The stages of interpretation, each computed on first use."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

from gridwright.core.findings import Finding, Position
from gridwright.core.items import FoundTable
from gridwright.interpret.body.build import find_body
from gridwright.interpret.body.cleaning import cleaned
from gridwright.interpret.body.columns import Body
from gridwright.interpret.headers.doubts import header_doubts
from gridwright.interpret.records.periods import period_findings
from gridwright.interpret.rows.roles import Outline, outline
from gridwright.interpret.types import TypedColumn
from gridwright.options import Options, TableKind


class View:
    """All of a table's rows and columns, before any option narrows them."""

    is_given = False  # its stages were set, as by a contract, and would be inferred otherwise

    def __init__(self, found: FoundTable, options: Options) -> None:
        self.found, self.grid, self.options = found, found.grid, options

    def for_export(self, options: Options) -> "View":
        """Under options that only shape an export."""
        view = copy(self) if self.is_given else View(self.found, options)
        view.options = options
        return view

    @property
    def caption(self) -> str:
        return self.found.caption or self.body.title

    @cached_property
    def body(self) -> Body:
        return cleaned(find_body(self.found, self.options), self.grid, tidy=self.options.tidy)

    @cached_property
    def outline(self) -> Outline:
        return outline(self.body, self.grid)

    @cached_property
    def typed(self) -> list[TypedColumn]:
        from gridwright.interpret.types.infer import type_columns

        return type_columns(self.body, self.outline, self.found, self.options)

    @property
    def dated_columns(self) -> list[int]:
        return [n for n, typed in enumerate(self.typed) if typed.type in ("date", "datetime")]

    @cached_property
    def kind(self) -> TableKind | None:
        from gridwright.interpret.table_kinds import table_kind

        return table_kind(self)

    @property
    def findings(self) -> list[Finding]:
        typing = [finding for column in self.typed for finding in column.findings]
        structure = [*self.body.findings, *header_doubts(self.body, self.grid)]
        typing += period_findings(self.body, self.outline, self.found, self.options)
        return [*self.found.findings, *self.grid.findings, *structure, *typing]

    def row_pages(self, rows: Sequence[int]) -> list[int | None]:
        """The page of each of these body rows."""
        pages, grid = self.found.pages, self.grid
        if not pages[1:]:
            return [pages[0] if pages else None] * len(rows)
        cells = (max(grid.row(self.body.grid_rows[row])) for row in rows)  # the last to begin
        return [grid.evidence(cell).page or pages[0] for cell in cells]

    def position(self, row: int, column: int) -> Position:
        """Where a value of the body stands in the grid."""
        return self.body.position(self.grid, row, column)
