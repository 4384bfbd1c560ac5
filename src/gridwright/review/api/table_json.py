"""Tables as the API gives them: a summary of each, and a window of its rows."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import chain

from gridwright.base_table import view_of
from gridwright.core.findings import Finding
from gridwright.core.grid import NO_CELL, Box, Cell, Grid
from gridwright.corrections.field_edits import CorrectedField
from gridwright.corrections.history import History
from gridwright.corrections.store import OpenFile
from gridwright.layout.page import outline_of
from gridwright.review.api.routing import Json
from gridwright.table import Table
from gridwright.templates.frames import frames_of
from gridwright.writers.description import describe_column
from gridwright.writers.names import source_name
from gridwright.writers.values import plain

_WINDOW_CELLS = 3000
_FEWEST_ROWS, _MOST_ROWS = 20, 200  # in a window
_MOST_HEADER_ROWS = 12
_MOST_NAMED_CELLS = 2000  # of one finding
_ADVICE = (
    re.compile(
        r"; to read it as one, pass --pages (?P<page>\d+) --(?P<option>area) (?P<area>\S+)$"
    ),
    re.compile(r"; [^;]*?(?P<option>locale|visibility|encoding|ocr_language)(?:=| option)[^;]*$"),
)
_SEEN = "header", "bold", "align", "indent", "page", "edited"  # evidence, sent where it is set


def findings(found: Iterable[Finding]) -> list[Json]:
    """Errors first, and notes last."""
    ordered = sorted(found, key=lambda finding: ("error", "doubt", "note").index(finding.severity))
    return [_with_remedy(it._asdict() | {"cells": it.cells[:_MOST_NAMED_CELLS]}) for it in ordered]


def _with_remedy(finding: Json) -> Json:
    """Where a message advises an option, the page offers a control in the place of those words."""
    for advice in _ADVICE:
        if found := advice.search(finding["message"]):
            return finding | {
                "remedy": {"problem": found.string[: found.start()], **found.groupdict()}
            }
    return finding


def heading(file: OpenFile) -> Json:
    name = source_name(file.name)
    return {"id": file.document, "name": name, "page_count": file.page_count, "shown": file.shown}


def summary(table: Table) -> Json:
    return {
        "number": table.number,
        "caption": table.caption,
        "heading": table.heading,
        "kind": table.kind,
        "pages": table.pages,
        "selector": table.selector,
        "height": table.grid.height,
        "width": table.grid.width,
        "rows": len(table.row_roles),
        "columns": list(map(describe_column, table.columns)),
        "needs_review": table.needs_review,
        "findings": findings(table.findings),
        "verified": table.verified,
    }


def under_review(history: History) -> Json:
    state = {"corrected": history.can_undo, "left_out": history.is_left_out}
    return summary(history.table) | state | {"areas": _end_areas(history.table.grid)}


def detail(history: History, row: int = 0, page: int = 0) -> Json:
    """With the window that has this row, or the start of this page."""
    grid = history.table.grid
    rows = rows_around(grid, _first_row_on(grid, page) if page else row)
    frame = _frame(grid, rows.start)
    source = None if frame else _as_in_source(history.original, rows)
    state = {"can_redo": history.can_redo, "revision": history.state, "frame": frame}
    return under_review(history) | window(history.table, rows) | state | {"source": source}


def field(corrected: CorrectedField) -> Json:
    key, own, read = corrected
    shown = {"key": key, "value": plain(own.value), "box": own.box and _rounded(own.box)}
    return own._asdict() | shown | {"read": read and read[:2]}


def window(table: Table, rows: range) -> Json:
    """Some rows of the grid under its header, with what was concluded about them."""
    body = view_of(table).body
    own = range(*(bisect_left(body.grid_rows, row) for row in (rows.start, rows.stop)))
    return {
        "start": rows.start,
        "stop": rows.stop,
        "header_rows": list(body.header_rows),
        "grid": _under_header(table, rows),
        "records": _records(table, own),
    }


def _as_in_source(table: Table, rows: range) -> Json:
    """For a document that has no pages to draw: the grid with the text around it."""
    found = view_of(table).found
    around = ("heading", "text_above", "caption", "notes", "text_below")
    return {name: getattr(found, name) for name in around} | {"grid": _under_header(table, rows)}


def _under_header(table: Table, window: range) -> Json:
    grid = table.grid
    rows = sorted({*view_of(table).body.header_rows[:_MOST_HEADER_ROWS], *window})
    indexes = sorted(set(chain.from_iterable(map(grid.row, rows))) - {NO_CELL})
    cells = [_cell(grid.cell(index)) for index in indexes]
    return {"height": grid.height, "width": grid.width, "rows": rows, "cells": cells}


def _cell(cell: Cell) -> Json:
    row, col, rowspan, colspan, text, seen = cell[:6]
    described: Json = {"row": row, "col": col, "rowspan": rowspan, "colspan": colspan, "text": text}
    for name in _SEEN:
        if value := getattr(seen, name):
            described[name] = value
    if seen.box:
        described["box"] = _rounded(seen.box)
    if cell.raised:
        described["raised"] = [stretch[:2] for stretch in cell.raised]
    if cell.label:
        described["label"] = cell.label
    return described


def _rounded(box: Box) -> list[float]:
    return [round(float(edge), 2) for edge in box]


def _records(table: Table, own: range) -> Json:
    """Every column and row, whatever the options leave out of an export."""
    view = view_of(table)
    columns = list(zip(view.body.columns, view.typed, strict=True))
    is_whole = len(table.row_roles) == len(view.body.grid_rows) and not view.options.long
    roles = table.row_roles if is_whole else view.outline.roles
    return {
        "columns": [
            {"name": source.name, "type": typed.type, "unit": typed.unit, "cols": source.grid_cols}
            for source, typed in columns
        ],
        "rows": [
            {
                "row": view.body.grid_rows[row],
                "role": roles[row],
                "values": [t.misfits.get(row) or plain(t.values[row]) for _, t in columns],
                "cells": [view.position(row, number) for number in range(len(columns))],
            }
            for row in own
        ],
    }


def rows_around(grid: Grid, row: int) -> range:
    """The window that has a row. On a drawn page, that is the rows of the page."""
    row = min(row, max(grid.height - 1, 0))
    start, stop = 0, grid.height
    if page := grid.height and _page_of(grid, row):
        start, stop = (_first_row_on(grid, number) for number in (page, page + 1))
    size = min(max(_WINDOW_CELLS // max(grid.width, 1), _FEWEST_ROWS), _MOST_ROWS)
    start += max(row - start, 0) // size * size
    return range(start, min(start + size, stop))


def _first_row_on(grid: Grid, page: int) -> int:
    return bisect_right(range(grid.height), page - 1, key=lambda row: _page_of(grid, row))


def _page_of(grid: Grid, row: int) -> int:
    pages = (seen.page or 0 for seen in map(grid.evidence, grid.row(row)) if seen.box)
    return min(pages, default=0)


def _cells_on(grid: Grid, page: int) -> range:
    return range(*(grid.row_starts[_first_row_on(grid, number)] for number in (page, page + 1)))


def _frame(grid: Grid, row: int) -> Json | None:
    """The area and the lines on the page that has a row."""
    if not grid.height or not (page := _page_of(grid, row)):
        return None
    found = frames_of(map(grid.cell, _cells_on(grid, page))).get(page)
    return found and found._asdict() | {"area": _rounded(found.area)}


def _end_areas(grid: Grid) -> dict[int, list[float]]:
    """Its areas on its first and last page, which are the only ones that other tables can share."""
    pages = {_page_of(grid, 0), _page_of(grid, grid.height - 1)} if grid.height else set()
    areas = {}
    for page in filter(None, pages):
        seen = map(grid.evidence, _cells_on(grid, page))
        if boxes := [each.box for each in seen if each.box and each.page == page]:
            areas[page] = _rounded(outline_of(boxes))
    return areas
