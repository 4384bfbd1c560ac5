"""Put edited cells into a table, and keep the record of which they are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from gridwright.base_table import view_of, with_found
from gridwright.core.findings import Finding, Position, counted
from gridwright.core.grid import PLAIN, Cell, Evidence, Grid
from gridwright.core.placement import place_cells
from gridwright.table import Table


class CellRange(NamedTuple):
    """A rectangle of positions; `bottom` and `right` are past its end."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, cell: Cell) -> "CellRange":
        return cls(cell.row, cell.col, cell.row + cell.rowspan, cell.col + cell.colspan)

    @classmethod
    def around(cls, blocks: Iterable["CellRange"]) -> "CellRange":
        tops, lefts, bottoms, rights = zip(*blocks, strict=True)
        return cls(min(tops), min(lefts), max(bottoms), max(rights))

    def positions(self) -> Iterable[Position]:
        return product(range(self.top, self.bottom), range(self.left, self.right))


def edited_positions(table: Table) -> tuple[Position, ...]:
    notes = (finding for finding in view_of(table).found.findings if finding.kind == "edited")
    return next((note.cells for note in notes), ())


def edited_note(cells: Sequence[Position]) -> Finding:
    return Finding("edited", "note", f"{counted(len(cells), 'cell')} edited", tuple(cells))


def rewritten(cell: Cell, text: str) -> Cell:
    evidence = cell.evidence._replace(edited=True, confidence=None)
    return cell._replace(text=text, evidence=evidence, raised=(), struck=(), label="", value=None)


def with_cells(table: Table, cells: Sequence[Cell]) -> Table:
    """Put cells in the place of those that they cover. The reader's doubts of these are settled."""
    found, grid = view_of(table).found, table.grid
    covered = {at for cell in cells for at in CellRange.of(cell).positions()}
    edited = sorted({*(set(edited_positions(table)) - covered), *(cell[:2] for cell in cells)})
    findings = (*_unsettled(found.findings, covered), edited_note(edited))
    old = [cell for at in covered if (cell := grid.cell_at(*at))]
    hidden = found.with_hidden and _in_step(found.with_hidden, old, cells)
    if {cell[:4] for cell in old} == {cell[:4] for cell in cells}:
        grid = _with_texts(grid, {grid.row(cell.row)[cell.col]: cell for cell in cells})
    else:
        kept = [cell for cell in grid.cells() if cell[:2] not in covered]
        grid = place_cells(_in_one_section(kept, cells), view_of(table).options.limits, grid.height)
    return with_found(table, found._replace(grid=grid, findings=findings, with_hidden=hidden))


def _unsettled(findings: Iterable[Finding], covered: set[Position]) -> Iterable[Finding]:
    for finding in findings:
        cells = tuple(at for at in finding.cells if at not in covered)
        if finding.kind != "edited" and (cells or not finding.cells):
            yield finding._replace(cells=cells)


def _in_one_section(kept: list[Cell], cells: Sequence[Cell]) -> Iterable[Cell]:
    """Placing cuts a cell at the end of its section, so the rows that it spans join that one."""
    spanned = {c.row + down: c.section for c in cells for down in range(c.rowspan)}
    for cell in sorted([*kept, *cells], key=lambda cell: cell[:2]):
        if section := spanned.get(cell.row):
            spanned |= dict.fromkeys(range(cell.row, cell.row + cell.rowspan), section)
            cell = cell._replace(section=section)
        yield cell


def _with_texts(grid: Grid, cells: Mapping[int, Cell]) -> Grid:
    """Other content in the same positions, at the cost of copying a list."""
    source = grid.source
    texts, values = list(source.texts), list(source.values or ())
    for index, cell in cells.items():
        texts[index] = cell.text
        if values:
            values[index] = cell.value
    source = source._replace(
        texts=texts,
        values=values or None,
        evidence=EditedEvidence.over(grid, {index: cell.evidence for index, cell in cells.items()}),
        raised={index: raised for index, raised in source.raised.items() if index not in cells},
        struck={index: struck for index, struck in source.struck.items() if index not in cells},
        labels={index: label for index, label in source.labels.items() if index not in cells},
    )
    return replace(grid, source=source)


def _in_step(with_hidden: Grid, old: Iterable[Cell], new: Iterable[Cell]) -> Grid:
    """The checks run on the grid that has the hidden cells too, so it takes the new texts."""
    texts = {cell[:2]: cell.text for cell in new}
    by_source = {(cell.source_row, cell.source_cell): texts.get(cell[:2], "") for cell in old}
    changed = {
        index: rewritten(cell, text)
        for index, cell in enumerate(with_hidden.cells())
        if (text := by_source.get((cell.source_row, cell.source_cell), cell.text)) != cell.text
    }
    return _with_texts(with_hidden, changed)


@dataclass(frozen=True)
class EditedEvidence:
    """The reader's evidence, but for some cells."""

    original: Callable[[int], Evidence] | None
    changed: Mapping[int, Evidence]

    @classmethod
    def over(cls, grid: Grid, changed: Mapping[int, Evidence]) -> "EditedEvidence":
        below = grid.source.evidence
        if isinstance(below, EditedEvidence):
            return cls(below.original, {**below.changed, **changed})
        return cls(below, changed)

    def __call__(self, index: int) -> Evidence:
        return self.changed.get(index) or (self.original(index) if self.original else PLAIN)
