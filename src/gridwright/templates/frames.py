"""Where a table stands on its pages, and reading a page under such a frame."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from gridwright import readers
from gridwright.core.content import Content
from gridwright.core.grid import Box, Cell, Grid
from gridwright.core.items import FoundTable, Item
from gridwright.core.limits import Limits
from gridwright.layout.page import outline_of
from gridwright.layout.pages.concatenate import Concatenation
from gridwright.options import Options
from gridwright.readers.detect import reader_name
from gridwright.writers.overlay import page_picture

Lines = Sequence[float]

FAR_DOWN = 1e6  # past the foot of any page
_THUMBNAIL_DPI = 9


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


def read_items(content: Content, frame: TableFrame, options: Options) -> list[Item]:
    framed = replace(options, join_pages=False, with_text=False, progress=None).updated(
        pages=frame.page,
        area=frame.area,
        column_lines=frame.column_lines,
        row_lines=frame.row_lines,
    )
    return list(readers.read(content, framed))


def read_frame(content: Content, frame: TableFrame, options: Options) -> FoundTable | None:
    """The table in a frame; None where there is no text."""
    found = first_table(read_items(content, frame, options))
    if found is None:
        return None
    # Whoever drew the frame has said that it is a table.
    return found._replace(findings=tuple(f for f in found.findings if f.kind != "uncertain_table"))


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
    reader = reader_name(content)
    if reader == "pdf":
        from gridwright.readers import pdf

        return pdf.page_count(content, options)
    if reader == "scan":
        from gridwright.readers.scan.image import files

        return files.page_count(content)
    return 0


def page_height(content: Content, page: int, options: Options) -> float:
    picture, scale = page_picture(content, page, options, _THUMBNAIL_DPI)
    return picture.height / scale
