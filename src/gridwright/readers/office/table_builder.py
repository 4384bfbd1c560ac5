"""A table of a text document or a slide, gathered a cell at a time."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from gridwright.core.findings import Finding, counted
from gridwright.core.grid import PLAIN, Cells, Evidence
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.readers.nested_tables import NestedTable
from gridwright.readers.office.package import Element
from gridwright.readers.text_marks import take_marks

WIDEST_SPAN = 1000  # as in HTML; Word itself stops at 63 columns
NEW_CELL = "\0"  # parts a table's text, since XML cannot hold it
_BREAK = re.compile(r"\n|\d *\t\s*\d")  # figures on two tab stops are as far apart as on two lines


@dataclass(frozen=True)
class _LazyEvidence:
    """Few cells are ever asked about, so their markup is looked at only then."""

    cells: list[Element | None]
    unfolded: list[str]
    describe: Callable[[Element], Evidence]
    header_cells: int

    def __call__(self, index: int) -> Evidence:
        cell, is_multiline = self.cells[index], bool(_BREAK.search(self.unfolded[index].strip()))
        evidence = PLAIN if cell is None else self.describe(cell)
        return evidence._replace(header=index < self.header_cells, multiline=is_multiline)

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, (list(map(self, range(len(self.cells)))), "__getitem__")


class TableBuilder:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.texts: list[str] = []
        self.cells: list[Element | None] = []
        self.lengths: list[int] = []
        self.spans: dict[int, tuple[int, int]] = {}
        self.labels: dict[int, str] = {}
        self.inner: list[tuple[int | None, NestedTable]] = []
        self.hidden: list[int] = []  # the cells that have text which is not shown
        self.header_rows = 0
        self._ended = self._padding = 0

    def add(self, text: str, cell: Element | None, rowspan: int = 1, colspan: int = 1) -> int:
        index = len(self.texts)
        self.texts.append(text)
        self.cells.append(cell)
        if rowspan > 1 or colspan > 1:
            self.spans[index] = rowspan, min(colspan, WIDEST_SPAN)
        return index

    def add_plain(self, texts: Iterable[str], cells: Iterable[Element]) -> None:
        self.texts += texts
        self.cells += cells

    def pad(self, cells: int) -> None:
        if cells:
            self._padding += cells
            self.limits.check("filled_slots", self._padding)
            self.add_plain([""] * cells, [None] * cells)

    def grow_down(self, index: int) -> None:
        rowspan, colspan = self.spans.get(index, (1, 1))
        self.spans[index] = rowspan + 1, colspan

    def cover(self, index: int, text: str) -> None:
        """A merged cell lies over another, whose text is then not shown."""
        if text.strip() and text != self.texts[index]:
            self.hidden.append(index)

    def end_row(self, *, is_header: bool = False) -> None:
        """Only rows at the very top can be header rows."""
        if is_header and self.header_rows == len(self.lengths):
            self.header_rows += 1
        self.lengths.append(len(self.texts) - self._ended)
        self._ended = len(self.texts)

    def finish(
        self,
        describe: Callable[[Element], Evidence],
        locator: str,
        caption: str = "",
        notes: Iterable[str] = (),
    ) -> NestedTable:
        texts = [" ".join(text.split()) for text in self.texts]
        raised, struck = take_marks(texts)
        # A table whose every row repeats on each page says nothing about its header.
        head = self.lengths[: self.header_rows % max(len(self.lengths), 1)]
        head_cells = sum(head)
        cells = Cells(
            texts,
            self.lengths,
            self.spans,
            evidence=_LazyEvidence(self.cells, self.texts, describe, head_cells),
            scopes=dict.fromkeys(range(head_cells), "auto"),
            raised=raised,
            struck=struck,
            labels={index: label for index, label in self.labels.items() if not texts[index]},
        )
        grid = place(cells, self.limits)
        findings = []
        if hidden := tuple(map(grid.position, sorted(set(self.hidden)))):
            message = f"hidden text left out of {counted(len(hidden), 'cell')}"
            findings.append(Finding("hidden_content", "note", message, hidden))
        notes = tuple(dict.fromkeys(notes))
        table = FoundTable(grid, caption, notes=notes, locator=locator, findings=tuple(findings))
        return NestedTable(table, self.inner)
