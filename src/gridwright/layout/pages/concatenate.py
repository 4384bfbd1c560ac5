"""The cells of a table's parts, put together as one grid."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from gridwright.core.findings import Finding
from gridwright.core.grid import Cell, Grid, Raised
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place_cells
from gridwright.layout.confidence import moved
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.wording import without_continued


def header_height(grid: Grid) -> int:
    rows = range(grid.height)
    return next((row for row in rows if not grid.evidence(grid.row(row)[0]).header), grid.height)


def _header_labels(grid: Grid) -> list[str]:
    texts = grid.texts[: grid.row_starts[header_height(grid)]]
    return ["".join(without_continued(text).split()).casefold() for text in texts if text]


def _headings(grid: Grid) -> list[str]:
    depth = header_height(grid)
    columns = (dict.fromkeys(grid.column(col)[:depth]) for col in range(grid.width))
    return [" ".join(filter(None, (grid.texts[index] for index in own))) for own in columns]


def _figure_shares(grid: Grid) -> list[float | None]:
    """For each column, the share of its last texts that are figures or dates."""
    start = max(header_height(grid), grid.height - 20)
    shares = []
    for col in range(grid.width):
        texts = [grid.texts[index] for index in grid.column(col)[start:] if grid.texts[index]]
        kinds = [kind for kind in map(kind_of, texts) if not kind.is_placeholder]
        shares.append(sum(kind != Kind.TEXT for kind in kinds) / len(kinds) if kinds else None)
    return shares


class Concatenation:
    def __init__(self, first: FoundTable) -> None:
        self.first = self.last = first
        self.width = first.grid.width
        self._labels = _header_labels(first.grid)
        self._parts = [first]
        self.pages = list(first.pages)
        self._findings = list(first.findings)
        self._rows: list[list[Cell]] = []  # filled once a second part turns up
        grid, depth = first.grid, header_height(first.grid)
        tall = (grid.position(index) for index, (rows, _) in grid.spans.items() if rows > 1)
        self._merged_columns = sorted({col for row, col in tall if row >= depth})

    @property
    def last_label(self) -> str:
        grid = self.last.grid
        return next((text for text in grid.texts[grid.row_starts[-2] :] if text), "")

    def is_header_of(self, grid: Grid) -> bool:
        is_same = bool(self._labels) and _header_labels(grid) == self._labels
        return is_same or bool(self._rest_in_header(grid))

    def _rest_in_header(self, grid: Grid) -> list[Cell]:
        """The last words of a row that the break split may have been read into the header."""
        own, depth = self.first.grid, header_height(grid)
        if not (self._labels and depth and grid.width == own.width):
            return []
        pairs = enumerate(zip(_headings(own), _headings(grid), strict=True))
        match [(col, new.removeprefix(f"{old} "), new) for col, (old, new) in pairs if old != new]:
            case [(col, rest, new)] if rest != new and rest[0].islower():
                seen = grid.evidence(grid.row(depth - 1)[col])._replace(header=False, bold=False)
                return [Cell(0, col, 1, 1, rest, seen)] if _figure_shares(own)[col] == 0 else []
        return []

    def suits(self, grid: Grid, columns: Sequence[int]) -> bool:
        """Whether a part with no header has its figures in the columns where this table has."""
        own = _figure_shares(self.first.grid)
        shares = zip(columns, _figure_shares(grid), strict=True)
        pairs = ((share, own[col]) for col, share in shares if columns.count(col) == 1)
        return all(a is None or b is None or abs(a - b) < 0.7 for a, b in pairs)

    def lends_labels_to(self, grid: Grid) -> bool:
        """Whether a part has as many rows as this table's last, but none of their labels."""
        own = self.last.grid
        if not grid.height == own.height > 3:
            return False
        labels, first = _figure_shares(own)[0], _figure_shares(grid)[0]
        return labels is not None and first is not None and first - labels > 0.7

    def note(self, finding: Finding) -> None:
        self.first = self.first._replace(findings=(*self.first.findings, finding))
        self._findings.append(finding)

    def add(self, part: FoundTable, columns: Sequence[int], has_header: bool) -> None:
        """`columns` says where each of the part's columns belongs."""
        skipped = header_height(part.grid) if has_header else 0
        rows = [_moved_row(row, columns) for row in rows_of(part.grid)[skipped:]]
        rest = self._rest_in_header(part.grid)
        self.add_rows([rest] * bool(rest) + rows[:1], part.pages[0])
        self._rows += rows[1:]
        self._carry_labels(len(self._rows) - len(rows))
        shift = len(self._rows) - part.grid.height
        if _is_only_short(part, skipped):
            part = part._replace(findings=(), confidence=None)
        for finding in part.findings:
            cells = tuple(
                (row + shift, columns[col]) for row, col in finding.cells if row >= skipped
            )
            self._findings.append(moved(finding, cells))
        self._parts.append(part._replace(grid=self.first.grid))  # its own grid is no longer needed
        self.last = part

    def add_rows(self, rows: list[list[Cell]], page: int) -> None:
        """Add the first rows of a page, which may hold the rest of a row that the break split."""
        self._rows = self._rows or rows_of(self.first.grid)
        if rows and page not in self.pages:
            self.pages.append(page)
        for row in rows:
            if self._is_remainder(row):
                self._complete_last_row(row)
            else:
                self._rows.append(row)

    def _carry_labels(self, start: int) -> None:
        """In a column of merged labels, the last one of a page holds for the blanks on the next."""
        for col in self._merged_columns:
            above = (
                (number, row, place)
                for number in reversed(range(start))
                for row in [self._rows[number]]
                for place, cell in enumerate(row)
                if cell.col == col
            )
            if not (last := next(above, None)):
                continue
            number, row, place = last
            label, stop = row[place], start
            if not label.text or label.colspan > 1 or number + label.rowspan != start:
                continue
            for below in self._rows[start:]:
                blank = next((cell for cell in below if cell.col == col), None)
                if not blank or blank.text or blank.colspan > 1 or len(below) < 2:
                    break
                below.remove(blank)
                stop += 1
            row[place] = label._replace(rowspan=stop - number)

    def _is_remainder(self, row: list[Cell]) -> bool:
        above = {cell.col: cell.text for cell in self._rows[-1] if cell.text}
        filled = [cell for cell in row if cell.text]
        shared = [cell for cell in filled if cell.col in above]
        if not shared or self._rows[-1][0].evidence.header or any(c.rowspan > 1 for c in row):
            return False
        if any(kind_of(above[cell.col]) != Kind.TEXT for cell in shared):
            return False
        recent = [{cell.col for cell in row if cell.text} for row in self._rows[-6:-1]]
        always = set.intersection(*recent) if recent else set()
        own = {cell.col for cell in filled}
        lacks_key = filled[0].col > 0 and bool(always - own)
        runs_on = all(not cell.text[0].isupper() for cell in shared)
        return (lacks_key and (runs_on or len(shared) == len(filled))) or (
            runs_on and bool(always - own or always - set(above))
        )

    def _complete_last_row(self, row: list[Cell]) -> None:
        cells = {cell.col: cell for cell in self._rows[-1]}
        covered = {
            col for cell in cells.values() for col in range(cell.col + 1, cell.col + cell.colspan)
        }
        for cell in filter(attrgetter("text"), row):
            col = max(c for c in cells if c <= cell.col) if cell.col in covered else cell.col
            cells[col] = _extended(cells[col], cell) if col in cells else cell._replace(colspan=1)
        self._rows[-1] = sorted(cells.values(), key=attrgetter("col"))

    def whole(self, limits: Limits) -> FoundTable:
        if len(self.pages) == 1:
            return self.first
        cells = (cell._replace(row=number) for number, row in enumerate(self._rows) for cell in row)
        parts = self._parts
        confidences = [part.confidence for part in parts if part.confidence is not None]
        return self.first._replace(
            grid=place_cells(cells, limits),
            caption=self.first.caption or self.last.caption,
            text_below=self.last.text_below,
            notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            pages=tuple(self.pages),
            findings=_gathered(self._findings),
            confidence=min(confidences, default=None),
            second_opinions=tuple(opinion for part in parts for opinion in part.second_opinions),
        )


def _is_only_short(part: FoundTable, header: int) -> bool:
    """A last row or two make a poor table alone, but the repeated header answers for them."""
    is_about_header = all(f.cells and max(f.cells)[0] < header for f in part.findings)
    return bool(part.findings) and is_about_header and part.grid.height - header < 3


def rows_of(grid: Grid) -> list[list[Cell]]:
    rows: list[list[Cell]] = [[] for _ in range(grid.height)]
    for cell in grid.cells():
        rows[cell.row].append(Cell(*cell[:8], struck=cell.struck))
    return rows


def _moved_row(row: list[Cell], columns: Sequence[int]) -> list[Cell]:
    """Cells that meet in one column become one."""
    cells: list[Cell] = []
    for cell in (_moved(cell, columns) for cell in row):
        if cells and cell.col < cells[-1].col + cells[-1].colspan:
            last = cells.pop()
            whole = _extended(last, cell) if cell.text else last
            cell = whole._replace(col=last.col, colspan=cell.col + cell.colspan - last.col)
        cells.append(cell)
    return cells


def _moved(cell: Cell, columns: Sequence[int]) -> Cell:
    col, last = columns[cell.col], columns[cell.col + cell.colspan - 1]
    evidence = cell.evidence._replace(header=False) if cell.evidence.header else cell.evidence
    return cell._replace(col=col, colspan=last - col + 1, evidence=evidence)


def _extended(cell: Cell, rest: Cell) -> Cell:
    if not cell.text:
        return rest._replace(colspan=cell.colspan)
    shift = len(cell.text) + 1
    raised = tuple(Raised(start + shift, stop + shift) for start, stop, _ in rest.raised)
    struck = tuple((start + shift, stop + shift) for start, stop in rest.struck)
    return cell._replace(
        text=f"{cell.text} {rest.text}",
        evidence=cell.evidence._replace(multiline=True),
        raised=cell.raised + raised,
        struck=cell.struck + struck,
    )


def _gathered(findings: list[Finding]) -> tuple[Finding, ...]:
    """One finding for what several pages say alike."""
    alike = groupby(sorted(findings, key=lambda f: f[:3]), lambda f: f[:3])
    return tuple(
        Finding(*key)._replace(cells=tuple(c for f in group for c in f.cells))
        for key, group in alike
    )
