"""One table under correction, with undo and redo."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

from gridwright.base_table import view_of, with_found
from gridwright.core.content import Content
from gridwright.core.findings import Position
from gridwright.corrections import reread, row_edits
from gridwright.corrections.originals import table_key
from gridwright.corrections.reread import Drawn
from gridwright.errors import OptionError
from gridwright.interpret.view import View
from gridwright.table import Table
from gridwright.templates.apply import template_of
from gridwright.templates.template import Template


class _Version(NamedTuple):
    table: Table
    drawn: Drawn
    is_left_out: bool = False
    partner: History | None = None  # the other table of a split or a join, which is undone with it


class History:
    def __init__(self, content: Content, table: Table, drawn: Drawn | None = None) -> None:
        self.content, self.original = content, table
        self.revision = 0  # counts its changes, undo and redo among them
        self._done = [_Version(table, drawn or Drawn(view_of(table).found))]
        self._undone: list[_Version] = []

    @classmethod
    def added(
        cls, content: Content, table: Table, drawn: Drawn | None, partner: History | None = None
    ) -> History:
        """A table that the reader did not find. Undoing that leaves it out."""
        history = cls(content, table, drawn)
        first = history._done[0]
        history._done = [first._replace(is_left_out=True), first._replace(partner=partner)]
        return history

    @property
    def table(self) -> Table:
        return self._done[-1].table

    @cached_property
    def _reading(self) -> str:
        return table_key(view_of(self.original).found)

    @property
    def state(self) -> str:
        """Differs after each change, and where the table was read otherwise."""
        return f"{self._reading}.{self.revision}"

    @property
    def drawn(self) -> Drawn:
        return self._done[-1].drawn

    @property
    def can_undo(self) -> bool:
        return len(self._done) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def is_left_out(self) -> bool:
        """Whether the user has said that this is none of the document's tables."""
        return self._done[-1].is_left_out

    def edit(self, change: Callable[..., Table], *arguments: Any) -> None:
        """Apply one of the functions of `edits`."""
        if (table := change(self.table, *arguments)) is not self.table:
            self._go_to(table, self.drawn)

    def edit_rows(self, change: Callable[..., Table], *arguments: Any) -> None:
        """Apply one of `row_edits`. New lines start from its result."""
        self._go_to(change(self.table, *arguments))

    def split_table(self, row: int, number: int) -> History:
        upper, lower = row_edits.split_table(self.table, row)
        options = view_of(self.original).options.updated(locale=view_of(upper).options.locale)
        table = Table(lower, options, number, self.content.name)
        other = History.added(self.content, table, None, self)
        self._go_to(upper, partner=other)
        return other

    def join_table(self, other: History) -> None:
        self._go_to(row_edits.join_tables(self.table, other.table), partner=other)
        other._add(other._done[-1]._replace(is_left_out=True, partner=self))

    def take(self, drawn: Drawn) -> int:
        """Go on from another reading. Returns how many edits of cells have lost their place."""
        table, lost = reread.with_edits_of(self.table, drawn.found)
        self._go_to(table, drawn)
        return lost

    def approve(self, doubts: Iterable[tuple[str, tuple[Position, ...]]]) -> None:
        found = view_of(self.table).found
        found = found._replace(approved=found.approved.union(doubts))
        self._add(_Version(with_found(self.table, found), self.drawn, self.is_left_out))

    def mark(self, *, is_left_out: bool) -> None:
        self._add(_Version(self.table, self.drawn, is_left_out))

    def undo(self) -> None:
        if not self.can_undo:
            raise OptionError("there is nothing to undo")
        for history in self._together(lambda history: history._done):
            history._undone.append(history._done.pop())
            history.revision += 1

    def redo(self) -> None:
        if not self.can_redo:
            raise OptionError("there is nothing to redo")
        for history in self._together(lambda history: history._undone):
            history._done.append(history._undone.pop())
            history.revision += 1

    def _together(self, stack: Callable[[History], list[_Version]]) -> list[History]:
        partner = stack(self)[-1].partner
        if partner and not (stack(partner) and stack(partner)[-1].partner is self):
            raise OptionError(f"table {partner.table.number} has changed since; undo that first")
        return [self, partner] if partner else [self]

    def template(self) -> Template:
        view = view_of(self.table)
        options = view.options.updated(header_rows=len(view.body.header_rows))
        return template_of(self.content, View(self.drawn.found, options), options)

    def _go_to(
        self, table: Table, drawn: Drawn | None = None, partner: History | None = None
    ) -> None:
        found = view_of(table).found
        if found.approved:  # that was of the table as it stood
            table = with_found(table, found := found._replace(approved=frozenset()))
        self._add(_Version(table, drawn or Drawn(found), self.is_left_out, partner))

    def _add(self, version: _Version) -> None:
        self._done.append(version)
        self._undone.clear()
        self.revision += 1
