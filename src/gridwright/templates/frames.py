"""Where a table stands on its pages, and reading a page under such a frame."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from gridwright.core.content import Content
from gridwright.core.grid import Box, Cell, Grid
from gridwright.core.items import FoundTable, Item
from gridwright.core.limits import Limits
from gridwright.layout import LaidOut
from gridwright.layout.page import outline_of
from gridwright.layout.pages.concatenate import Concatenation
from gridwright.options import Options
from gridwright.readers import reader_named
from gridwright.readers.detect import reader_name

Lines = Sequence[float]

FAR_DOWN = 1e6  # past the foot of any page


class TableFrame(NamedTuple):
    """Its fields are those options of a read. Lines that are None are left to the reader."""

    page: int
    area: Box
    column_lines: Lines | None = None
    row_lines: Lines | None = None


def frames_of(cells: Iterable[Cell]) -> dict[int, TableFrame]:
    """By page, the frame that cells were read with. Cells without boxes have none."""
    by_page: defaultdict[int, list[tuple[Cell, Box]]] = defaultdict(list)
    for cell in cells:
        if cell.page and cell.box:
            by_page[cell.page].append((cell, cell.box))
    return {page: _frame(page, boxed) for page, boxed in by_page.items()}


def _frame(page: int, boxed: list[tuple[Cell, Box]]) -> TableFrame:
    columns = [(cell.col, box) for cell, box in boxed if cell.colspan == 1]
    rows = [(cell.row, box) for cell, box in boxed if cell.rowspan == 1]
    across, down = (rows, columns) if is_sideways(cell for cell, _ in boxed) else (columns, rows)
    area = outline_of(box for _, box in boxed)
    return TableFrame(page, area, _inner_edges(across, 0), _inner_edges(down, 1))


def is_sideways(cells: Iterable[Cell]) -> bool:
    """Whether the cells of the first column stand side by side on their page."""
    first = islice((c.box for c in cells if c.box and (c.col, c.colspan) == (0, 1)), 2)
    return any(abs(a[0] - b[0]) > abs(a[1] - b[1]) for a, b in pairwise(first))


def _inner_edges(numbered: list[tuple[int, Box]], side: int) -> list[float]:
    edges = defaultdict(list)
    for number, box in numbered:
        edges[number].append(box[side])
    return sorted(round(float(median(alike)), 2) for alike in edges.values())[1:]


def lay_out_frame(content: Content, frame: TableFrame, options: Options) -> LaidOut:
    """A page with the one table in a frame, or none where the frame has no text."""
    options = replace(options, with_text=False).updated(
        area=frame.area, column_lines=frame.column_lines, row_lines=frame.row_lines
    )
    page: LaidOut = reader_named(reader_name(content)).lay_out_page(content, frame.page, options)
    return page._replace(items=list(map(_as_certain, page.items)))


def _as_certain(item: Item) -> Item:
    """Whoever drew the frame has said that it is a table."""
    if not isinstance(item, FoundTable):
        return item
    return item._replace(findings=tuple(f for f in item.findings if f.kind != "uncertain_table"))


def read_frame(content: Content, frame: TableFrame, options: Options) -> FoundTable | None:
    return first_table(lay_out_frame(content, frame, options).items)


def first_table(items: Iterable[Item]) -> FoundTable | None:
    return next((item for item in items if isinstance(item, FoundTable)), None)


def first_column(grid: Grid, lines: Lines) -> int:
    """Which of the columns between the lines is a grid's first: it lacks outer empty ones."""
    rights = [box[2] for index in set(grid.column(0)) if (box := grid.evidence(index).box)]
    if not rights or grid.width > len(lines):
        return 0
    return min(bisect(sorted(lines), min(rights) - 1), len(lines) + 1 - grid.width)


def joined(parts: Sequence[FoundTable], lines: Lines, limits: Limits) -> FoundTable:
    """The parts of one table, which were read with the same column lines and have one header."""
    whole = Concatenation(parts[0])
    origin = first_column(parts[0].grid, lines)
    for part in parts[1:]:
        start = max(first_column(part.grid, lines) - origin, 0)
        whole.add(part, range(start, start + part.grid.width), False)
    return whole.whole(limits)


def page_count(content: Content, options: Options) -> int:
    """Of a PDF or an image; 0 for a document that has no pages to draw on."""
    name = reader_name(content)
    return reader_named(name).page_count(content, options) if name in ("pdf", "scan") else 0
