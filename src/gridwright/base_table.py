"""A table without its `to_…` methods, which is what writers take, and the ways into it.

The functions at the end are for this package alone, and so are no attributes for users to find.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

from gridwright.core.findings import (
    Finding,
    Position,
    doubts,
    summary,
    unread_parts,
    warn_of_doubts,
)
from gridwright.core.grid import Cell, Grid
from gridwright.core.items import FoundTable, Parent
from gridwright.interpret.records.flat import Column, Flat
from gridwright.interpret.records.select import columns_named, flatten
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View
from gridwright.keywords import ReadOptions
from gridwright.options import DEFAULTS, EXPORT_OPTIONS, Fill, Options, TableKind

if TYPE_CHECKING:
    from gridwright.checks import CheckReport


class BaseTable:
    """One table. Everything beyond its grid is computed on first use."""

    _inputs: Container[str] = ()  # the real paths of the files that it was combined from

    def __init__(
        self, found: FoundTable, options: Options = DEFAULTS, number: int = 1, source: str = ""
    ) -> None:
        self._view = View(found, options)
        self.number = number
        self.source = source
        self._logins: list[str] = []  # with which it was fetched, and which `source` leaves out
        self._document_doubts: list[Finding] = []  # which grow until its document has been read
        self._stated: CheckReport | None = None  # against the fields, once they are found

    def __repr__(self) -> str:
        caption = f" {self.caption!r}" if self.caption else ""
        return f"<Table {self.number}{caption}: {self.grid.height}×{self.grid.width} grid>"

    def with_options(self, **options: Unpack[ReadOptions]) -> Self:
        """The same grid, interpreted with other options."""
        view, changed = self._view, self._view.options.updated(**options)
        if options.keys() - {*EXPORT_OPTIONS, "periods", "rules"}:
            return self._like(View(view.found, changed))
        return self._like(view.for_export(changed), self._stated)

    def _like(self, view: View, stated: CheckReport | None = None) -> Self:
        """Of the same document, and without what was computed from the old view."""
        table = copy(self)
        table._view, table._stated = view, stated
        for name in vars(self):
            if isinstance(getattr(BaseTable, name, None), cached_property):
                delattr(table, name)
        return table

    @property
    def grid(self) -> Grid:
        return self._view.grid

    @cached_property
    def cells(self) -> list[Cell]:
        """Each cell once, in reading order, as the source has it."""
        return list(self.grid.cells())

    def cell_at(self, row: int, col: int) -> Cell | None:
        """The cell that covers a position of the grid; None where a short row was padded."""
        return self.grid.cell_at(row, col)

    @property
    def page(self) -> int | None:
        return self.pages[0] if self.pages else None

    @property
    def pages(self) -> tuple[int, ...]:
        return self._view.found.pages

    @property
    def caption(self) -> str:
        return self._view.caption

    @property
    def heading(self) -> str:
        return self._view.found.heading

    @property
    def kind(self) -> TableKind | None:
        return self._view.kind

    @property
    def notes(self) -> tuple[str, ...]:
        return self._view.found.notes

    @property
    def member(self) -> str:
        """The file that holds the table, within an archive or among a mail's attachments."""
        return self._view.found.member

    @property
    def selector(self) -> str:
        """What finds the table again: a CSS selector in HTML, a range in a workbook."""
        return self._view.found.locator

    @property
    def parent(self) -> Parent | None:
        return self._view.found.parent

    @property
    def confidence(self) -> float | None:
        """How likely a grid found by geometry is right; None where the source has structure."""
        confidence = self._view.found.confidence
        if confidence is not None and doubts(self._report.findings):
            return min(confidence, 0.5)  # the fault is ours or the document's, and we cannot tell
        return confidence

    @cached_property
    def _typed(self) -> Flat:
        return flat_of(self, typed=True)

    @property
    def columns(self) -> list[Column]:
        return [flat.column for flat in self._typed.columns]

    def rows(self, fill: Fill = "repeat") -> list[list[str]]:
        """The body as text. A merged value is repeated, or stands once with `fill="blank"`."""
        return list(map(list, flat_of(self, typed=False, fill=fill, struck=True).rows()))

    def records(self) -> list[dict[str, Any]]:
        """The body as typed values by column name."""
        self._warn_of_doubts()
        return list(self._typed.records())

    @cached_property
    def row_roles(self) -> list[Role]:
        return list(map(self._report.roles.__getitem__, self._typed.body_rows))

    @cached_property
    def row_paths(self) -> list[tuple[str, ...]]:
        paths = self._view.outline.with_roles(self._report.roles).paths
        return list(map(paths.__getitem__, self._typed.body_rows))

    def position(self, row: int, column: str | int) -> Position:
        """Where a value of `records()` stands in the grid, as a finding names it."""
        number = next(columns_named([column], self._view.body))
        return self._view.position(self._typed.body_rows[row], number)

    @property
    def row_units(self) -> list[str | None]:
        """For each row, its own unit where that is not its columns', as in a per-share row."""
        own = {row: unit for flat in self._typed.columns for row, unit in flat.row_units.items()}
        return [own.get(row) for row in range(len(self._typed.body_rows))]

    @cached_property
    def _report(self) -> CheckReport:
        from gridwright.checks import run_checks

        return run_checks(self._view)

    @cached_property
    def _own_findings(self) -> list[Finding]:
        findings = [*self._view.findings, *self._report.findings]
        findings += self._stated.findings if self._stated else ()
        if rules := self._view.options.rules:
            from gridwright.checks.user_rules import run_rules

            findings += run_rules(rules, self.with_options(rules=()))
        return self._view.found.with_approvals(findings)

    @property
    def findings(self) -> list[Finding]:
        if not (unread := unread_parts(self._document_doubts)):
            return self._own_findings
        message = f"rows may be missing, as the document was not read whole: {summary(unread)}"
        return [*self._own_findings, Finding("incomplete_document", "doubt", message)]

    @property
    def verified(self) -> tuple[str, ...]:
        """What the checks found to be right, such as "14 totals add up".

        Nothing where the layout is in doubt: figures may add up under the wrong labels.
        """
        is_unsure = any(finding.kind.startswith("uncertain_") for finding in doubts(self.findings))
        stated = self._stated.verified if self._stated else ()
        return () if is_unsure else self._report.verified + stated

    @property
    def needs_review(self) -> bool:
        return bool(doubts(self.findings))

    def _warn_of_doubts(self) -> None:
        own = doubts(self._own_findings)
        number = self.number if own else None
        warn_of_doubts(self.source, number, [*own, *self._document_doubts], stacklevel=3)


_Table = TypeVar("_Table", bound=BaseTable)


def view_of(table: BaseTable) -> View:
    return table._view


def own_findings(table: BaseTable) -> list[Finding]:
    return table._own_findings


def document_doubts(table: BaseTable) -> list[Finding]:
    return table._document_doubts


def inputs_of(table: BaseTable) -> Container[str]:
    return table._inputs


def logins_of(table: BaseTable) -> list[str]:
    return table._logins


def link_to_document(table: BaseTable, its_doubts: list[Finding], logins: list[str]) -> None:
    table._document_doubts, table._logins = its_doubts, logins


def roles_of(table: BaseTable) -> Sequence[Role]:
    """Of all body rows."""
    return table._report.roles


def add_report(table: BaseTable, stated: CheckReport) -> None:
    table._stated = stated
    vars(table).pop("_own_findings", None)


def flat_of(table: BaseTable, *, typed: bool, fill: Fill = "repeat", struck: bool = False) -> Flat:
    """The chosen rows and columns, a column at a time."""
    return flatten(table._view, lambda: table._report.roles, typed=typed, fill=fill, struck=struck)


def with_found(table: _Table, found: FoundTable) -> _Table:
    """Another reading of a table, under the same options and number."""
    return table._like(View(found, table._view.options))
