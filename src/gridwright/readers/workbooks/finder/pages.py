"""A printed report that was saved as a sheet repeats its titles and its header on every page."""

from __future__ import annotations

from itertools import takewhile

from gridwright.readers.workbooks.canvas import Canvas
from gridwright.readers.workbooks.finder.rows import HEAD, SAMPLE, SheetRows, is_header
from gridwright.text.wording import says_continued, without_page_number


def join_pages(canvas: Canvas, parts: list[SheetRows]) -> list[SheetRows]:
    """Make one of tables that follow each other with the same header and no title of their own."""
    tables = parts[:1]
    for part in parts[1:]:
        if _goes_on(canvas, tables[-1], part):
            area = tables[-1].area
            right = max(area.right, part.area.right)
            tables[-1] = SheetRows(canvas, area._replace(bottom=part.area.bottom, right=right))
        else:
            tables.append(part)
    return tables


def _goes_on(canvas: Canvas, table: SheetRows, part: SheetRows) -> bool:
    top, left, bottom, _ = table.area
    if part.area.left != left or part.area.top < bottom:
        return False
    if not (header := _header(table)) or _header(part) != header or _is_closed(table):
        return False
    earlier = _texts(canvas, max(top - HEAD, 0), bottom)
    return all(
        text in earlier or says_continued(text) for text in _texts(canvas, bottom, part.area.top)
    )


def _header(part: SheetRows) -> list[tuple[int, str]]:
    """The first line, and those that go on naming columns under it."""
    first, *others = part.between(0, HEAD)
    under = takewhile(
        lambda line: len(line) > 1 and is_header(part, part.index_of(line.row)), others
    )
    lines = [] if first.number_columns else [first, *under]
    return [(cell.col, cell.text) for line in lines for cell in line.cells]


def _is_closed(table: SheetRows) -> bool:
    """By its only total. One of several may as well end a section."""
    *others, last = table.between(len(table) - SAMPLE, len(table))
    return last.is_total and not any(line.is_total for line in others)


def _texts(canvas: Canvas, top: int, bottom: int) -> set[str]:
    lines = SheetRows(canvas, canvas.whole.between_rows(top, bottom))
    return {without_page_number(line.text) for line in lines.between(0, SAMPLE)} - {""}
