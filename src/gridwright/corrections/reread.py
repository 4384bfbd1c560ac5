"""Read a table again under an area or lines that the user has changed, and keep their edits."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from gridwright import readers
from gridwright.base_table import with_found
from gridwright.core.content import Content
from gridwright.core.findings import Finding, counted
from gridwright.core.grid import Box, Cell
from gridwright.core.items import FoundTable
from gridwright.corrections.edits import block_around, edited_positions, merged, split, with_cells
from gridwright.corrections.row_edits import with_rows
from gridwright.errors import NoTableError, OptionError
from gridwright.layout.page import holds_centre, outline_of
from gridwright.options import Options
from gridwright.table import Table
from gridwright.templates.frames import Lines, TableFrame, frames_of, joined, read_frame

_SAME_PLACE = 0.6  # the share of their common outline that two boxes of one cell have in common
_EDGE = 4  # points or pixels from an area's edge, within which a line is that edge


class Drawn(NamedTuple):
    """A table as it was read, before any edit of its cells, and what the user has drawn for it."""

    found: FoundTable
    column_lines: Lines | None = None  # for all its pages
    frames: Mapping[int, TableFrame] = {}  # by page: areas and row lines


def draw(content: Content, frame: TableFrame, options: Options) -> Drawn:
    """A table that the reader did not find."""
    return Drawn(_needed(content, frame, options), None, {frame.page: frame})


def redraw(
    content: Content,
    drawn: Drawn,
    options: Options,
    page: int,
    *,
    area: Box | None = None,
    column_lines: Lines | None = None,
    row_lines: Lines | None = None,
) -> Drawn:
    """Column lines hold on every page. Row lines stay where a new area covers the old one."""
    old = drawn.found
    seen = frames_of(old.grid.cells())
    if not seen or (page not in seen and not area):
        raise OptionError(f"the table has no lines on page {page}")
    frames = {number: TableFrame(number, frame.area) for number, frame in seen.items()}
    frames |= drawn.frames
    frames[page] = TableFrame(page, area) if area else frames[page]
    before = drawn.frames.get(page)
    if area and row_lines is None and before and before.row_lines is not None:
        row_lines = _carried_over(before, _needed(content, frames[page], options))
    if row_lines is not None:
        frames[page] = frames[page]._replace(row_lines=row_lines)
    lines = drawn.column_lines if column_lines is None else column_lines
    if lines is None and len(frames) > 1:
        lines = seen.get(page, seen[min(seen)]).column_lines
    parts = _parts(old, options) if column_lines is None and len(frames) > 1 else {}
    for number in frames.keys() - parts.keys() | {page}:
        parts[number] = _needed(content, frames[number]._replace(column_lines=lines), options)
    new = joined([parts[number] for number in sorted(parts)], lines or (), options.limits)
    if len(old.pages) > 1 and not area and _lost_characters(old, new):
        new = _with_split_rows(content, old, new, lines if column_lines else None, options)
    new = old._replace(grid=new.grid, pages=new.pages, findings=new.findings, confidence=None)
    return Drawn(new, lines, frames)


def _carried_over(before: TableFrame, found: FoundTable) -> Lines:
    """The user's row lines, and the reader's where the new area reaches past the old one."""
    (_, top, _, bottom), frame = before.area, frames_of(found.grid.cells())[before.page]
    own = [y for y in before.row_lines or () if frame.area[1] < y < frame.area[3]]
    beyond = [y for y in frame.row_lines or () if not top + _EDGE < y < bottom - _EDGE]
    return sorted(own + beyond)


def _needed(content: Content, frame: TableFrame, options: Options) -> FoundTable:
    if found := read_frame(content, frame, options):
        return found
    raise NoTableError(f"there is no text in that area of page {frame.page}")


def _parts(found: FoundTable, options: Options) -> dict[int, FoundTable]:
    """A joined table, cut at its page breaks."""
    by_page: dict[int, list[int]] = {}
    for row, cells in groupby(found.grid.cells(), attrgetter("row")):
        page = min((cell.page for cell in cells if cell.page), default=found.pages[0])
        by_page.setdefault(page, []).append(row)
    return {
        page: with_rows(found, rows, options.limits)._replace(pages=(page,))
        for page, rows in by_page.items()
    }


def _with_split_rows(
    content: Content, old: FoundTable, new: FoundTable, lines: Lines | None, options: Options
) -> FoundTable:
    """The rest of a row that a page break split lies in no cell's box, so in no page's area.

    New column lines can be read without areas, which leaves the joining to the reader.
    """
    if lines:
        unframed = replace(options, progress=None).updated(pages=old.pages, column_lines=lines)
        for item in readers.read(content, unframed):
            if isinstance(item, FoundTable) and characters(item) == characters(old):
                return item
    message = (
        f"{counted(_lost_characters(old, new), 'character')} lay outside the areas and went "
        "missing; check the rows at page breaks, and widen the area there"
    )
    return new._replace(findings=(*new.findings, Finding("text_left_out", "doubt", message)))


def _lost_characters(old: FoundTable, new: FoundTable) -> int:
    return (characters(old) - characters(new)).total()


def characters(found: FoundTable) -> Counter[str]:
    return Counter(filter(str.isalnum, "".join(found.grid.texts)))


def with_edits_of(old: Table, found: FoundTable) -> tuple[Table, int]:
    """The new reading with each edit that still has its place, and how many have none."""
    unmarked = tuple(finding for finding in found.findings if finding.kind != "edited")
    new = with_found(old, found._replace(findings=unmarked))
    edited = [cell for at in edited_positions(old) if (cell := old.cell_at(*at))]
    for cell in [cell for cell in new.cells if cell.rowspan * cell.colspan > 1 and edited]:
        if sum(_is_part_of(edit, cell) for edit in edited) > 1:  # the user had split it
            new = split(new, cell[:2], cell[:2])
    kept = [cell for edit in edited if (cell := _in_place_of(edit, new))]
    return with_cells(new, kept) if kept else new, len(edited) - len(kept)


def _is_part_of(edit: Cell, cell: Cell) -> bool:
    return bool(
        edit.page == cell.page and edit.box and cell.box and holds_centre(cell.box, edit.box)
    )


def _in_place_of(edit: Cell, table: Table) -> Cell | None:
    if not edit.box:
        return None
    on_page = (cell for cell in table.cells if cell.page == edit.page)
    inside = [cell for cell in on_page if cell.box and holds_centre(edit.box, cell.box)]
    boxes = [cell.box for cell in inside if cell.box]
    if not boxes or _likeness(outline_of(boxes), edit.box) < _SAME_PLACE:
        return None
    rows, cols = block_around(inside)
    is_block = len(rows) * len(cols) == sum(c.rowspan * c.colspan for c in inside)
    return merged(inside, edit.text) if is_block else None


def _likeness(one: Box, other: Box) -> float:
    xs, ys = sorted([*one[::2], *other[::2]]), sorted([*one[1::2], *other[1::2]])
    return (xs[2] - xs[1]) * (ys[2] - ys[1]) / ((xs[3] - xs[0]) * (ys[3] - ys[0]))
