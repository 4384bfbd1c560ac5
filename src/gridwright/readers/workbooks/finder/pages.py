"""A printed report that was saved as a sheet repeats its titles and its header on every page."""

from __future__ import annotations

from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.canvas import Canvas
from gridwright.readers.workbooks.finder.rows import HEAD, SheetRows, is_header
from gridwright.text.wording import without_page_number


def join_pages(canvas: Canvas, parts: list[SheetRows]) -> list[SheetRows]:
    """Make one of tables that follow each other with the same header and no title of their own."""
    runs: list[list[SheetRows]] = []
    for part in parts:
        if runs and _goes_on(canvas, runs[-1][0], runs[-1][-1], part):
            runs[-1].append(part)
        else:
            runs.append([part])
    return [
        SheetRows(canvas, first.area._replace(bottom=rest[-1].area.bottom)) if rest else first
        for first, *rest in runs
    ]


def _goes_on(canvas: Canvas, first: SheetRows, last: SheetRows, part: SheetRows) -> bool:
    area, start, end = part.area, first.area.top, last.area.bottom
    if (area.left, area.right) != (first.area.left, first.area.right) or area.top < end:
        return False
    if last[len(last) - 1].is_total or not (header := _header(first)) or _header(part) != header:
        return False
    between = _texts(canvas, canvas.whole.between_rows(end, area.top))
    return between <= _texts(canvas, canvas.whole.between_rows(max(start - HEAD, 0), start))


def _header(part: SheetRows) -> list[str]:
    depth = next((at for at in range(min(len(part), HEAD)) if not is_header(part, at)), 0)
    return [line.text for line in part.between(0, depth)]


def _texts(canvas: Canvas, area: Area) -> set[str]:
    lines = SheetRows(canvas, area)
    return {without_page_number(line.text) for line in lines.between(0, HEAD + 1)} - {""}
