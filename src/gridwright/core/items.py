"""What readers yield, in source order: tables with their surroundings, paragraphs and findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from gridwright.core.findings import Finding, Position
from gridwright.core.grid import Box, Grid


class Parent(NamedTuple):
    """The cell that holds a nested table."""

    locator: str
    row: int
    col: int


class FoundTable(NamedTuple):
    grid: Grid
    caption: str = ""
    heading: str = ""  # the nearest one above, a slide's title or a sheet's name
    text_above: str = ""  # the last line or two before the table, which may state its units
    text_below: str = ""  # the line after it, which may state its row count
    notes: tuple[str, ...] = ()  # footnotes and source lines that belong to it
    language: str = ""  # the document's, as a BCP 47 tag
    pages: tuple[int, ...] = ()  # 1-based pages, slides or sheets
    locator: str = ""  # finds it again: a CSS selector, "Sheet1!B3:F20"
    parent: Parent | None = None
    findings: tuple[Finding, ...] = ()  # the reader's; placement's are on the grid
    confidence: float | None = None  # that a grid found by geometry is right, from 0 to 1
    # Rows and columns that the visibility policy left out still count in totals, so the checks
    # run on this grid, which has them. Its cells share `source_row` and `source_cell` with `grid`.
    with_hidden: Grid | None = None
    # Other readings, tried in order while cells are in doubt. Each is given those cells, and the
    # pipeline keeps whichever reading leaves fewer doubts.
    second_opinions: tuple[Callable[[FoundTable, Sequence[Position]], FoundTable | None], ...] = ()
    lead_ins: tuple[str, ...] = ()  # words above earlier tables that speak for this one too
    member: str = ""  # the file that holds it, within an archive or a mail
    delimiter: str = ""  # of a CSV file, which hints at its decimal mark
    above_twin: str = ""  # the words above an earlier table of its page with the same header
    dates_stated: str = ""  # in full, a line each, near a statement whose own dates lack something
    # The kind and the cells of each doubt that the user has looked at and approved.
    approved: frozenset[tuple[str, tuple[Position, ...]]] = frozenset()

    def with_approvals(self, findings: list[Finding]) -> list[Finding]:
        """The doubts that were approved become notes."""
        if not self.approved:
            return findings
        return [
            it._replace(severity="note") if (it.kind, it.cells) in self.approved else it
            for it in findings
        ]


class Paragraph(NamedTuple):
    """Text outside tables. Readers yield it only under the `with_text` option."""

    text: str
    heading_level: int = 0  # 0 for body text
    page: int | None = None
    source: str = ""  # the document's path or URL, which the pipeline fills in
    sheet: str = ""  # its name, in a workbook


class LooseText(NamedTuple):
    """Text outside tables as it is laid out. Readers yield it only under `with_fields`."""

    text: str  # without an extent, it is laid out by its own line breaks and tabs
    page: int | None = None
    extent: Box | None = None  # on the upright page, or see `slot_extent`
    box: Box | None = None  # on the page as it is shown
    bold: bool = False
    value: Any = None  # what a spreadsheet stores behind the text
    member: str = ""
    in_table: bool = False  # it is also in a cell of the last table
    label: str = ""  # where the source states it, as JSON does


Item = FoundTable | Paragraph | LooseText | Finding


def slot_extent(row: int, col: int, bottom: int, end: int) -> Box:
    """The extent of a cell, on a page whose lines are 1 high and whose columns are 10 wide."""
    return 10 * col, row, 10 * end - 2, bottom


def found_tables(items: Iterable[Item]) -> list[FoundTable]:
    return [item for item in items if isinstance(item, FoundTable)]


def is_near_miss(item: Item) -> bool:
    return isinstance(item, Finding) and item.kind == "near_miss"
