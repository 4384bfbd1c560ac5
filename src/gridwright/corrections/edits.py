"""Edits of a table's cells. Each gives a new table, and marks the cells that it changed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from gridwright.base_table import view_of, with_found
from gridwright.core.findings import Finding, Position, counted
from gridwright.core.grid import NO_CELL, PLAIN, Box, Cell, Evidence, Grid, RowGroup
from gridwright.core.placement import place_cells
from gridwright.errors import OptionError
from gridwright.layout.page import outline_of
from gridwright.table import Table


def set_text(table: Table, at: Position, text: str) -> Table:
    return set_texts(table, at, at, [[text]])


def set_texts(
    table: Table, first: Position, last: Position, texts: Sequence[Sequence[str]]
) -> Table:
    """As a spreadsheet pastes: rows of texts from the top left corner, or one text in all cells."""
    cells = _whole_cells(table.grid, first, last)
    if len(texts) == len(texts[0]) == 1:
        pairs = [(cell, texts[0][0]) for cell in cells]
    else:
        top, left = cells[0][:2]
        given = {(top + r, left + c): t for r, row in enumerate(texts) for c, t in enumerate(row)}
        pairs = [
            (cell, t) for at, t in given.items() if (cell := cell_at(table.grid, at))[:2] == at
        ]
        if len([text for _, text in pairs if text]) < len(list(filter(None, given.values()))):
            raise OptionError("a merged cell is in the way; split it first")
    spaced = ((cell, " ".join(text.split())) for cell, text in pairs)
    changed = [_rewritten(cell, text) for cell, text in spaced if text != cell.text]
    return with_cells(table, changed) if changed else table


def set_locale(table: Table, locale: str) -> Table:
    table = table.with_options(locale=locale)
    view_of(table).typed  # noqa: B018 - refuses a locale that is not known
    return table


def merge(table: Table, first: Position, last: Position) -> Table:
    """Make one cell of all between two corners. Their texts are joined in reading order."""
    cells = _whole_cells(table.grid, first, last)
    if len(cells) == 1:
        raise OptionError("choose two cells or more to merge")
    return with_cells(table, [merged(cells, " ".join(cell.text for cell in cells if cell.text))])


def split(table: Table, first: Position, last: Position) -> Table:
    """Undo the merges between two corners. A text stays in the first of its positions."""
    spanning = [c for c in _whole_cells(table.grid, first, last) if c.rowspan * c.colspan > 1]
    if not spanning:
        raise OptionError("choose a merged cell to split")
    return with_cells(table, [piece for cell in spanning for piece in _pieces(table.grid, cell)])


def set_header_rows(table: Table, count: int) -> Table:
    """The cells are marked too, so that a saved `cells` file reads back with this header."""
    before, table = view_of(table).body.header_rows, table.with_options(header_rows=count)
    grid, header = table.grid, view_of(table).body.header_rows
    marks = {
        index: grid.evidence(index)._replace(header=row in header, attrs=())
        for row in {*before, *header}
        for index in range(grid.row_starts[row], grid.row_starts[row + 1])
    }
    groups = [
        RowGroup("body", group.rows) if group.section == "head" else group
        for group in grid.source.groups
    ]
    source = grid.source._replace(
        evidence=_EditedEvidence.over(grid, marks), groups=groups, scopes=None, names_headers=False
    )
    return with_found(table, view_of(table).found._replace(grid=replace(grid, source=source)))


def merged(cells: Sequence[Cell], text: str) -> Cell:
    """One cell in the place of those that fill a block."""
    rows, cols = block_around(cells)
    first = _rewritten(cells[0], text)
    if [cell.text for cell in cells if cell.text] == [text]:  # its marks and value still hold
        speaker = next(cell for cell in cells if cell.text)
        first = first._replace(raised=speaker.raised, struck=speaker.struck, value=speaker.value)
    boxes = [cell.box for cell in cells if cell.box and cell.page == first.page]
    evidence = first.evidence._replace(box=outline_of(boxes) if boxes else None)
    return Cell(rows[0], cols[0], len(rows), len(cols), text, evidence, *first[6:])


def cell_at(grid: Grid, at: Position) -> Cell:
    row, col = at
    if not (0 <= row < grid.height and 0 <= col < grid.width):
        raise OptionError(f"({row}, {col}) is outside the {grid.height}×{grid.width} grid")
    return grid.cell_at(row, col) or Cell(row, col, 1, 1, "", section=grid.sections[row])


def _whole_cells(grid: Grid, first: Position, last: Position) -> list[Cell]:
    """The cells of the smallest block that holds both corners and cuts through no cell."""
    cells = [cell_at(grid, first), cell_at(grid, last)]
    block = None
    while block != (block := block_around(cells)):
        by_start = {cell[:2]: cell for cell in (cell_at(grid, at) for at in product(*block))}
        cells = [by_start[start] for start in sorted(by_start)]
    return cells


def _pieces(grid: Grid, cell: Cell) -> Iterable[Cell]:
    for row, col in _positions(cell):
        evidence = cell.evidence._replace(edited=True, box=_part_of_box(grid, cell, row, col))
        if (row, col) == cell[:2]:
            yield cell._replace(rowspan=1, colspan=1, evidence=evidence)
        else:
            source_row = grid.source.source_rows[row] if grid.source.source_rows else row
            yield Cell(row, col, 1, 1, "", evidence, section=cell.section, source_row=source_row)


def _part_of_box(grid: Grid, cell: Cell, row: int, col: int) -> Box | None:
    """Where one position of a merged cell lies, by the single cells of its row and column."""
    if not cell.box:
        return None
    left, _, right, _ = _single_box(grid, grid.column(col), cell.page, 1) or cell.box
    _, top, _, bottom = _single_box(grid, grid.row(row), cell.page, 0) or cell.box
    return left, top, right, bottom


def _single_box(grid: Grid, line: Sequence[int], page: int | None, axis: int) -> Box | None:
    single = (grid.evidence(i) for i in line if i != NO_CELL and grid.span(i)[axis] == 1)
    return next((seen.box for seen in single if seen.box and seen.page == page), None)


def block_around(cells: Iterable[Cell]) -> tuple[range, range]:
    """The rows and the columns of the smallest rectangle that holds these."""
    corners = ((it.row, it.col, it.row + it.rowspan, it.col + it.colspan) for it in cells)
    tops, lefts, bottoms, rights = zip(*corners, strict=True)
    return range(min(tops), max(bottoms)), range(min(lefts), max(rights))


def _positions(cell: Cell) -> Iterable[Position]:
    return product(*block_around([cell]))


def edited_positions(table: Table) -> tuple[Position, ...]:
    notes = (finding for finding in view_of(table).found.findings if finding.kind == "edited")
    return next((note.cells for note in notes), ())


def with_one_edit_note(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """It names all the cells that are edited, and counts them."""
    cells = tuple(sorted({at for it in findings if it.kind == "edited" for at in it.cells}))
    note = Finding("edited", "note", f"{counted(len(cells), 'cell')} edited", cells)
    return (*(it for it in findings if it.kind != "edited"), *([note] if cells else []))


def moved_findings(
    findings: Iterable[Finding], moved: Callable[[Position], Position | None]
) -> Iterable[Finding]:
    """Each with the new places of its cells. One whose cells are all gone goes too."""
    for finding in findings:
        cells = tuple(filter(None, map(moved, finding.cells)))
        if cells or not finding.cells:
            yield finding._replace(cells=cells)


def _rewritten(cell: Cell, text: str) -> Cell:
    evidence = cell.evidence._replace(edited=True, confidence=None)
    return cell._replace(text=text, evidence=evidence, raised=(), struck=(), label="", value=None)


def with_cells(table: Table, cells: Sequence[Cell]) -> Table:
    """Put cells in the place of those that they cover. The reader's doubts of these are settled."""
    found, grid = view_of(table).found, table.grid
    covered = {at for cell in cells for at in _positions(cell)}
    unsettled = moved_findings(found.findings, lambda at: None if at in covered else at)
    edited = Finding("edited", "note", "", tuple(cell[:2] for cell in cells))
    findings = with_one_edit_note([*unsettled, edited])
    old = [cell for at in covered if (cell := grid.cell_at(*at))]
    hidden = found.with_hidden and _in_step(found.with_hidden, old, cells)
    if {cell[:4] for cell in old} == {cell[:4] for cell in cells}:
        grid = _with_texts(grid, {grid.row(cell.row)[cell.col]: cell for cell in cells})
    else:
        kept = [cell for cell in grid.cells() if cell[:2] not in covered]
        grid = place_cells(_in_one_section(kept, cells), view_of(table).options.limits, grid.height)
    return with_found(table, found._replace(grid=grid, findings=findings, with_hidden=hidden))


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
        evidence=_EditedEvidence.over(grid, {index: it.evidence for index, it in cells.items()}),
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
        index: _rewritten(cell, text)
        for index, cell in enumerate(with_hidden.cells())
        if (text := by_source.get((cell.source_row, cell.source_cell), cell.text)) != cell.text
    }
    return _with_texts(with_hidden, changed)


@dataclass(frozen=True)
class _EditedEvidence:
    """The reader's evidence, but for some cells."""

    original: Callable[[int], Evidence] | None
    changed: Mapping[int, Evidence]

    @classmethod
    def over(cls, grid: Grid, changed: Mapping[int, Evidence]) -> "_EditedEvidence":
        below = grid.source.evidence
        if isinstance(below, _EditedEvidence):
            return cls(below.original, {**below.changed, **changed})
        return cls(below, changed)

    def __call__(self, index: int) -> Evidence:
        return self.changed.get(index) or (self.original(index) if self.original else PLAIN)
