"""Which of a table's first rows are its title, and which its header."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from gridwright.interpret.body.columns import Origin
from gridwright.interpret.body.grid_texts import GridTexts
from gridwright.interpret.headers.inference import DEEPEST, LeadingRows
from gridwright.interpret.headers.metadata import split_metadata
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.periods import YEAR
from gridwright.text.wording import is_aside

_SAMPLE = 12  # rows that show what a column holds
_LONG_TITLE = 30  # characters
_PIVOT = r"(?:Sum|Count|Average) of |(?:Summe|Anzahl) von |Somme de |Suma de "  # its corner


class TableHead(NamedTuple):
    titles: Sequence[int]
    header: Sequence[int]
    origin: Origin
    depth: int  # how many of the rows they take together
    metadata: Sequence[int] = ()  # rows that describe the columns
    corner: Sequence[int] = ()  # cells of the header rows that are titles


def find_head(shown: GridTexts, rows: Sequence[int], header_rows: int | None) -> TableHead:
    """`rows` are the grid rows that have content. A given count starts after the title."""
    if header_rows == 0 or not rows:
        return TableHead((), (), "none", 0)
    titles = rows[: _title_depth(shown, rows)]
    rest = rows[len(titles) :]
    origin: Origin
    depth, origin = (header_rows, "given") if header_rows else _header_depth(shown, rest)
    if not depth:
        # Over no header, only a line that spans the table is a title; a short one is a label.
        titles = list(takewhile(partial(_is_spanning, shown), titles))
        if titles and _is_first_section(shown, rows[len(titles) - 1 :][: 3 * _SAMPLE]):
            titles.pop()
        return TableHead(titles, (), "none", len(titles))
    if header_rows:
        return TableHead(titles, rest[:depth], origin, len(titles) + len(rest[:depth]))
    header, metadata = split_metadata(shown, rest, depth)
    asides = _asides(shown, header, () if metadata else rest[depth : depth + 2])
    header = [row for row in header if row not in asides]
    depth = len(titles) + len(asides) + len(header) + len(metadata)
    corner = _corner_titles(shown, header) if origin == "inferred" else []
    return TableHead([*titles, *asides], header, origin, depth, metadata, corner)


def _corner_titles(shown: GridTexts, header: Sequence[int]) -> list[int]:
    """Texts at the top left of a header: long and dated, or well above the column's own heading."""
    texts = [shown.row(row)[0] for row in header]
    if len(texts) > 3 and texts[0] and texts[-1] and "" in texts:
        return list(dict.fromkeys(shown.grid.row(row)[0] for row in header[: texts.index("")]))
    is_dated = len(texts) > 1 and len(texts[0]) > _LONG_TITLE and re.search(YEAR, texts[0])
    return [shown.grid.row(header[0])[0]] if is_dated else []


def _header_depth(shown: GridTexts, rows: Sequence[int]) -> tuple[int, Origin]:
    if _is_lone_heading(shown, rows[0]) and any(_is_lone_heading(shown, r) for r in rows[2:50]):
        return 0, "none"  # the first of a form's sections
    depth = _marked_depth(shown, rows)
    if not depth:
        return LeadingRows(shown, rows).depth(), "inferred"
    if depth < len(rows) and (
        _leaves_groups_open(shown, rows[depth - 1]) or _may_be_units(shown.row(rows[depth]))
    ):
        depth = LeadingRows(shown, rows).depth(depth)
    return depth, "markup"


def _is_lone_heading(shown: GridTexts, row: int) -> bool:
    line = shown.row(row)
    return bool(
        line[0] and line[1:] and not any(line[1:]) and shown.grid.scope(shown.grid.row(row)[0])
    )


def _may_be_units(line: Sequence[str]) -> bool:
    return not line[0] and all(len(text) < 12 and not text[:1].isdigit() for text in line)


def _title_depth(shown: GridTexts, rows: Sequence[int]) -> int:
    depth = 0
    while depth < min(len(rows) - 1, DEEPEST) and _is_title(shown, rows[depth : depth + _SAMPLE]):
        depth += 1
    return depth


def _is_title(shown: GridTexts, rows: Sequence[int]) -> bool:
    """Whether the first row is one text from the left edge, over rows that have several."""
    grid, (row, *below) = shown.grid, rows
    cells = shown.cells_with_text(row)
    if re.match(_PIVOT, shown.row(row)[0]) and len(cells) < min(
        len(shown.cells_with_text(below[0])), 4
    ):
        return not shown.row(row)[-1] and all(
            kind_of(shown.texts[cell]) is Kind.TEXT for cell in cells
        )
    if len(cells) != 1 or grid.span(cells[0])[0] > 1:
        return False
    left = grid.position(cells[0])[1]
    if left and any(any(shown.row(other)[:left]) for other in below):
        return False
    if grid.scope(cells[0]) and not _is_spanning(shown, row):
        # A lone heading names its column, unless a whole header follows.
        return _is_marked(shown, below[0], is_first=True) and bool(shown.row(below[0])[left])
    return any(len(shown.cells_with_text(other)) > 1 for other in below)


def _is_first_section(shown: GridTexts, rows: Sequence[int]) -> bool:
    """Whether a line that spans the table is set just as a later one is, over rows of its own."""
    first, *later = (
        shown.grid.evidence(cells[0])[:4]
        for row in rows[:-1] or rows
        if len(cells := shown.cells_with_text(row)) == 1 and _is_spanning(shown, row)
    )
    return first in later


def _is_spanning(shown: GridTexts, row: int) -> bool:
    return sum(map(bool, shown.row(row))) > max(shown.width * 0.8, 1)


def _asides(shown: GridTexts, header: Sequence[int], below: Sequence[int]) -> list[int]:
    """Lines such as "(In millions)" in the header or just under it: they speak of the table."""
    rows = [*(header if header[1:] else ()), *below[:-1]]
    lone = [(row, cells[0]) for row in rows if len(cells := shown.cells_with_text(row)) == 1]
    return [
        row
        for row, cell in lone
        if is_aside(shown.texts[cell])
        and (row in below or shown.grid.span(cell)[1] > shown.width / 2)
    ]


def _marked_depth(shown: GridTexts, rows: Sequence[int]) -> int:
    """The rows of the head, and the leading rows of header cells."""
    grid = shown.grid
    depth = 0
    while depth < len(rows) and grid.sections[rows[depth]] == "head":
        depth += 1
    if depth > DEEPEST or (depth == len(rows) and depth > 2):
        depth = 0  # a head that was never closed, or a table whose every row is set to repeat
    elif depth and not _leaves_groups_open(shown, rows[depth - 1]):
        return depth
    while depth < len(rows) and _is_marked(shown, rows[depth], is_first=not depth):
        depth += 1
        if depth > DEEPEST:
            return 1
    return 1 if depth == len(rows) > 2 else depth


def _is_marked(shown: GridTexts, row: int, *, is_first: bool) -> bool:
    grid = shown.grid
    cells = shown.cells_with_text(row)
    scopes = list(map(grid.scope, cells))
    heading = scopes.count("auto") + scopes.count("col")
    if len(cells) == 1 and grid.position(cells[0]) == (row, 0):
        return is_first and bool(heading)
    if is_first or "col" in scopes:
        return heading > len(cells) / 2 and bool(scopes[-1] or heading > 2)
    # A row of totals is often set in header cells too.
    is_data = any(kind_of(shown.texts[cell]).is_amount for cell in cells)
    return heading >= max(len(cells) - (not scopes[0]), 1) and not is_data


def _leaves_groups_open(shown: GridTexts, row: int) -> bool:
    """Whether a row has merged cells that a further header row could divide."""
    grid = shown.grid
    if not grid.spans:
        return False
    for cell in shown.cells_with_text(row):
        rowspan, colspan = grid.span(cell)
        if colspan > 1 or grid.position(cell)[0] + rowspan > row + 1:
            return True
    return False
