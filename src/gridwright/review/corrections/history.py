"""One table under correction, with undo and redo."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from gridwright.base_table import view_of
from gridwright.core.content import Content
from gridwright.errors import OptionError
from gridwright.interpret.view import View
from gridwright.options import Options
from gridwright.review.corrections import reread
from gridwright.review.corrections.reread import Drawn
from gridwright.table import Table
from gridwright.templates.apply import template_of
from gridwright.templates.frames import TableFrame
from gridwright.templates.template import Template


class _Version(NamedTuple):
    table: Table
    drawn: Drawn
    is_left_out: bool = False


class History:
    def __init__(self, content: Content, table: Table, drawn: Drawn | None = None) -> None:
        self.content, self.original = content, table
        self._done = [_Version(table, drawn or Drawn(view_of(table).found))]
        self._undone: list[_Version] = []

    @classmethod
    def of_frame(
        cls, content: Content, frame: TableFrame, options: Options, number: int
    ) -> History:
        drawn = reread.draw(content, frame, options)
        history = cls(content, Table(drawn.found, options, number, content.name), drawn)
        history._done.insert(0, history._done[0]._replace(is_left_out=True))  # what undo goes to
        return history

    @property
    def table(self) -> Table:
        return self._done[-1].table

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
        self._go_to(self._done[-1]._replace(table=change(self.table, *arguments)))

    def redraw(self, page: int, **lines_or_area: Any) -> int:
        """Returns how many edits of cells have lost their place."""
        table, drawn, is_left_out = self._done[-1]
        drawn = reread.redraw(self.content, drawn, view_of(table).options, page, **lines_or_area)
        table, lost = reread.with_edits_of(table, drawn.found)
        self._go_to(_Version(table, drawn, is_left_out))
        return lost

    def leave_out(self) -> None:
        self._go_to(self._done[-1]._replace(is_left_out=True))

    def bring_back(self) -> None:
        self._go_to(self._done[-1]._replace(is_left_out=False))

    def undo(self) -> None:
        if not self.can_undo:
            raise OptionError("there is nothing to undo")
        self._undone.append(self._done.pop())

    def redo(self) -> None:
        if not self.can_redo:
            raise OptionError("there is nothing to redo")
        self._done.append(self._undone.pop())

    def template(self) -> Template:
        table, drawn, _ = self._done[-1]
        options = view_of(table).options.updated(header_rows=len(view_of(table).body.header_rows))
        return template_of(self.content, View(drawn.found, options), options)

    def _go_to(self, version: _Version) -> None:
        if version.table is not self.table or version.is_left_out != self.is_left_out:
            # The checks run first: where they refuse the new table, the old one stays.
            version.table.findings  # noqa: B018
            self._done.append(version)
            self._undone.clear()
