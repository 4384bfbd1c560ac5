"""One table out of its parts on several pages."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Literal

from gridwright.base_table import view_of, with_found
from gridwright.core.content import Content
from gridwright.core.findings import Finding, doubts
from gridwright.core.grid import Cell
from gridwright.core.placement import place_cells
from gridwright.options import Options
from gridwright.table import Result, Table

ReadContent = Callable[[Content, Options], Iterator[Result]]


def tables_in(results: Sequence[Result]) -> list[Table]:
    return [result for result in results if isinstance(result, Table)]


def joined(
    first: Sequence[Result], later: Sequence[Sequence[Result]]
) -> tuple[list[Result], list[Finding]]:
    """The first page's results, each table followed by its later rows; and doubts about that."""
    chains = [_PagedTable(table) for table in tables_in(first)]
    findings = []
    for number, results in enumerate(later, 2):
        parts = list(map(_PagePart, tables_in(results)))
        outcomes = {chain.extend(parts) for chain in chains}
        findings += doubts(result for result in results if isinstance(result, Finding))
        if "absent" in outcomes and "longer" not in outcomes:
            message = f"page {number} does not continue the table of page 1, and was left out"
            findings.append(Finding("page_mismatch", "doubt", message))
    wholes = (chain.whole() for chain in chains)
    return [next(wholes) if isinstance(item, Table) else item for item in first], findings


class _PagePart:
    """A table's rows on one page."""

    def __init__(self, table: Table) -> None:
        self.table = table
        grid = table.grid
        self.start = max(view_of(table).body.header_rows, default=-1) + 1
        self.end = grid.height - grid.sections[self.start :].count("foot")
        self.rows = self._texts(self.start, self.end) if view_of(table).body.grid_rows else []
        self.foot = self._texts(self.end, grid.height)

    def _texts(self, start: int, stop: int) -> list[Sequence[str]]:
        texts, starts = self.table.grid.texts, self.table.grid.row_starts
        return [texts[starts[row] : starts[row + 1]] for row in range(start, stop)]

    def continues(self, first: "_PagePart") -> bool:
        if self.table.grid.width != first.table.grid.width:
            return False
        if self.start and _paths(self.table) == _paths(first.table):
            return True
        if not view_of(self.table).body.grid_rows:  # a header alone reads otherwise
            texts = list(self.table.grid.texts)
            return texts == list(first.table.grid.texts[: len(texts)])
        return not self.start and self.table.selector == first.table.selector


def _paths(table: Table) -> list[tuple[str, ...]]:
    return [column.path for column in view_of(table).body.columns]


class _PagedTable:
    def __init__(self, table: Table) -> None:
        self.table, self.parts = table, [_PagePart(table)]

    def extend(self, others: list[_PagePart]) -> Literal["absent", "same", "longer"]:
        """Take this table's part out of those of a page."""
        last = self.parts[-1]
        fitting = [part for part in others if part.continues(self.parts[0])]
        if not fitting:
            return "absent"
        part = max(fitting, key=lambda part: part.table.caption == last.table.caption)
        others.remove(part)
        if part.rows in ([], last.rows):
            return "same"
        if part.rows[: len(last.rows)] == last.rows:  # "load more" keeps the rows that were there
            self.parts.pop()
        self.parts.append(part)
        return "longer"

    def whole(self) -> Table:
        first, last = self.parts[0].table, self.parts[-1].table
        if len(self.parts) == 1:
            return (
                self.table if first is self.table else with_found(self.table, view_of(first).found)
            )
        findings = (
            finding._replace(cells=())
            for part in self.parts
            for finding in view_of(part.table).found.findings
        )
        found = view_of(first).found._replace(
            grid=place_cells(self._cells(), view_of(first).options.limits),
            text_below=view_of(last).found.text_below,
            findings=tuple(dict.fromkeys(findings)),
            with_hidden=None,
        )
        return with_found(self.table, found)

    def _cells(self) -> Iterator[Cell]:
        """The header once, all rows, and a footer that every page repeats once."""
        height = 0
        for part, following in zip(self.parts, [*self.parts[1:], None], strict=True):
            start = part.start if height else 0
            stop = part.end if following and following.foot == part.foot else part.table.grid.height
            for row, cells in groupby(part.table.grid.cells(), attrgetter("row")):
                if start <= row < stop:
                    yield from (cell._replace(row=row - start + height) for cell in cells)
            height += stop - start
