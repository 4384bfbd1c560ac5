"""What a source says: each merged cell once, with its position, spans, text and evidence.

A cell is known by its index in reading order. Texts are one flat list and everything rare is
sparse, so a large plain table costs little more than its strings.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from gridwright.core.findings import Finding, Position

Section = Literal["head", "body", "foot"]
Align = Literal["", "left", "center", "right"]
Box = tuple[float, float, float, float]  # left, top, right, bottom, from the page's top left
Stretch = tuple[int, int]  # where a part of a text starts and stops

SUPERSCRIPTS = str.maketrans("0123456789+-−–n(), ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻ⁿ⁽⁾, ")
NO_CELL = -1  # the owner of a position that only padding fills
_NOTHING: Mapping[Any, Any] = {}


def outline_of(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


class Raised(NamedTuple):
    """A stretch of a cell's text that stands above the line."""

    start: int
    stop: int
    is_reference: bool = False  # the source itself says that it points to a note


class Evidence(NamedTuple):
    """What the source shows of a cell besides its text. Cells may share one."""

    tag: str = ""
    attrs: tuple[tuple[str, str], ...] = ()
    header: bool = False  # marked as a header: a th, a repeated header row, a defined table's
    bold: bool = False
    align: Align = ""
    indent: float = 0.0  # in units of the text size
    multiline: bool = False  # its text stood on several lines, which `text` joins by spaces
    links: tuple[str, ...] = ()
    page: int | None = None
    box: Box | None = None  # in points for PDF, in the original's pixels for an image
    confidence: float | None = None  # of OCR, from 0 to 1
    edited: bool = False
    fill: str = ""  # names a spreadsheet cell's background, where it has one

    @property
    def scope(self) -> str:
        """What the cell heads: "col", "row", "auto" where the source does not say, or ""."""
        stated = dict(self.attrs).get("scope", "").lower()[:3]
        return stated if stated in ("col", "row") else "auto" if self.header else ""


PLAIN = Evidence()


class Cell(NamedTuple):
    row: int
    col: int
    rowspan: int
    colspan: int
    text: str
    evidence: Evidence = PLAIN
    raised: tuple[Raised, ...] = ()
    label: str = ""  # alt text or accessible label, for a cell that shows no text
    value: Any = None  # what a spreadsheet stores behind the text
    section: Section = "body"
    source_row: int | None = None  # 0-based, in the source's own order and numbering
    source_cell: int | None = None
    struck: tuple[Stretch, ...] = ()  # the parts of the text that a line is drawn through

    @property
    def tag(self) -> str:
        return self.evidence.tag

    @property
    def attrs(self) -> dict[str, str]:
        return dict(self.evidence.attrs)

    @property
    def data(self) -> dict[str, str]:
        """The `data-*` attributes, without their prefix."""
        return {name[5:]: value for name, value in self.evidence.attrs if name[:5] == "data-"}

    @property
    def links(self) -> tuple[str, ...]:
        return self.evidence.links

    @property
    def page(self) -> int | None:
        return self.evidence.page

    @property
    def box(self) -> Box | None:
        return self.evidence.box

    @property
    def confidence(self) -> float | None:
        return self.evidence.confidence


class RowGroup(NamedTuple):
    section: Section
    rows: int


class Cells(NamedTuple):
    """A table's cells in reading order, before they have positions: what a reader gathers.

    Sequences run over all cells, and mappings are keyed by the index in `texts`.
    """

    texts: Sequence[str]
    row_lengths: Sequence[int]  # how many cells start in each row
    spans: Mapping[int, tuple[int, int]] = _NOTHING  # rowspan (0: to its group's end), colspan
    groups: Sequence[RowGroup] = ()  # one body, if empty
    evidence: Callable[[int], Evidence] | None = None  # asked on demand; must pickle
    raised: Mapping[int, tuple[Raised, ...]] = _NOTHING
    struck: Mapping[int, tuple[Stretch, ...]] = _NOTHING
    labels: Mapping[int, str] = _NOTHING
    values: Sequence[Any] | None = None
    source_rows: Sequence[int] | None = None  # for each row, where it is not the row's own number
    source_cols: Sequence[int] | None = None  # for each column of a sheet
    source_cells: Sequence[int] | None = None  # for each cell, where hidden ones were left out
    scopes: Mapping[int, str] | None = None  # each `Evidence.scope`, where that is known at once
    names_headers: bool = False  # some cell has a `headers` attribute


@dataclass(frozen=True, eq=False)
class Grid:
    """Placed cells. Make one with `place` or `place_cells`."""

    source: Cells
    height: int
    width: int
    owners: Sequence[int]  # row by row, the cell that covers each position
    slots: Sequence[int]  # for each cell, its first position as row * width + col
    spans: Mapping[int, tuple[int, int]]  # as placed, for merged cells only
    findings: tuple[Finding, ...] = ()

    @property
    def texts(self) -> Sequence[str]:
        return self.source.texts

    @property
    def filled_slots(self) -> int:
        """How many positions spans and padding add to its cells."""
        return self.height * self.width - len(self.texts)

    def row(self, row: int) -> Sequence[int]:
        """The cell that covers each position of a row, or NO_CELL."""
        return self.owners[row * self.width : (row + 1) * self.width]

    def column(self, col: int) -> Sequence[int]:
        return self.owners[col :: self.width]

    def position(self, index: int) -> Position:
        return divmod(self.slots[index], self.width)

    def span(self, index: int) -> tuple[int, int]:
        return self.spans.get(index, (1, 1))

    def evidence(self, index: int) -> Evidence:
        describe = self.source.evidence
        return describe(index) if describe and index != NO_CELL else PLAIN

    def scope(self, index: int) -> str:
        scopes = self.source.scopes
        return self.evidence(index).scope if scopes is None else scopes.get(index, "")

    @cached_property
    def sections(self) -> list[Section]:
        """The section of each row."""
        sections: list[Section] = []
        for section, rows in self.source.groups or [RowGroup("body", self.height)]:
            sections += [section] * rows
        return sections

    @cached_property
    def merged_until(self) -> list[int]:
        """For each column, the row from which on no merged cell covers it."""
        ends = [0] * self.width
        for cell, (rowspan, colspan) in self.spans.items():
            row, left = self.position(cell)
            for col in range(left, left + colspan):
                ends[col] = max(ends[col], row + rowspan)
        return ends

    @cached_property
    def row_starts(self) -> list[int]:
        """The index of the first cell that starts in each row, and then the number of cells."""
        return [0, *accumulate(self.source.row_lengths)]

    def cell(self, index: int) -> Cell:
        source = self.source
        row, col = self.position(index)
        return Cell(
            row,
            col,
            *self.span(index),
            source.texts[index],
            self.evidence(index),
            source.raised.get(index, ()),
            source.labels.get(index, ""),
            source.values[index] if source.values else None,
            self.sections[row],
            source.source_rows[row] if source.source_rows else row,
            self._source_cell(index, row, col),
            source.struck.get(index, ()),
        )

    def _source_cell(self, index: int, row: int, col: int) -> int:
        if self.source.source_cells:
            return self.source.source_cells[index]
        if self.source.source_cols:
            return self.source.source_cols[col]
        return index - self.row_starts[row]

    def cells(self) -> Iterator[Cell]:
        return map(self.cell, range(len(self.texts)))

    def cell_at(self, row: int, col: int) -> Cell | None:
        """The cell that covers a position; None where the row was padded."""
        if not (0 <= row < self.height and 0 <= col < self.width):
            raise IndexError(f"({row}, {col}) is outside the {self.height}×{self.width} grid")
        owner = self.owners[row * self.width + col]
        return None if owner == NO_CELL else self.cell(owner)
