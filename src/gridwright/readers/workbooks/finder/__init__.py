"""Find the tables of a sheet: take those that the file defines, and cut the rest apart, across and
down, until each part is one table or only text."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter

from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.canvas import Canvas
from gridwright.readers.workbooks.finder.letterheads import (
    is_letterhead,
    split_letterhead,
    split_settings,
)
from gridwright.readers.workbooks.finder.pages import join_pages
from gridwright.readers.workbooks.finder.rows import HEAD, SAMPLE, SheetRows, is_header
from gridwright.readers.workbooks.finder.side_by_side import (
    split_margin,
    split_repeats,
    split_side_box,
    split_sideways,
    split_touching,
)
from gridwright.readers.workbooks.finder.stacked import split_stacked
from gridwright.readers.workbooks.finder.titles import split_edges
from gridwright.readers.workbooks.sheet import Defined
from gridwright.text.rows import TextRow
from gridwright.text.wording import may_be_note

# The ways to part an area. The first that finds something is taken.
_SPLITS = (
    split_settings,
    split_stacked,
    split_sideways,
    split_letterhead,
    split_edges,
    split_margin,
    split_repeats,
    split_side_box,
    split_touching,
)


def find_tables(canvas: Canvas) -> list[Defined]:
    """In reading order. Afterwards `canvas.filled` holds only what stands outside the tables."""
    tables = _defined(canvas)
    parts = list(_parts(canvas))
    found = sorted(filter(_is_table, parts), key=attrgetter("area"))
    tops = [table.area.top for table in tables] + [part.area.top for part in found]
    if found and found[0].area.bottom <= max(tops) and is_letterhead(found[0]):
        del found[0]
    if not tables:
        found = join_pages(canvas, found) or _lesser_tables(parts)
    for part in found:
        is_only_header = len(part) == 1 and all(each.sort == "word" for each in part[0].cells)
        tables.append(Defined(part.area, int(is_only_header)))
    for table in tables:
        canvas.take_out(table.area)
    return sorted(tables)


def _defined(canvas: Canvas) -> list[Defined]:
    """The tables that the file defines with a header. Those without are mostly sections of one."""
    tables = []
    for area, header_rows in canvas.sheet.defined:
        located = canvas.locate(area)
        if header_rows and (shown := located.trimmed(canvas.filled)):
            canvas.take_out(shown)
            tables.append(Defined(shown, int(canvas.rows[shown.top] == area.top)))
    return [_grown(canvas, *table) for table in tables]


def _grown(canvas: Canvas, area: Area, header_rows: int) -> Defined:
    """Extend a defined table by the rows, columns and group headings typed next to it."""
    top, left, bottom, right = area
    filled = canvas.filled
    while (
        right < canvas.whole.right and filled[top, right] and filled[top + 1 : bottom, right].any()
    ):
        right += 1
    while left and filled[top + 1 : bottom, left - 1].sum() > (bottom - top) / 2:
        left -= 1
    while bottom < canvas.whole.bottom and filled[bottom, left:right].sum() > 1:
        bottom += 1
    for line in SheetRows(canvas, Area(bottom, left, bottom + 2, right)).between(0, 1):
        bottom = line.row + 1 if line.is_total else bottom
    for line in SheetRows(canvas, Area(max(top - 1, 0), left, top, right)).between(0, 1):
        if line.last.col > left and line.last.is_merged_across and not line.is_fields:
            top, header_rows = top - 1, header_rows and header_rows + 1
    canvas.take_out(Area(top, left, bottom, right))
    return Defined(Area(top, left, bottom, right), header_rows)


def _parts(canvas: Canvas) -> Iterator[SheetRows]:
    pending = [canvas.whole]
    while pending:
        if area := pending.pop().trimmed(canvas.filled):
            lines = SheetRows(canvas, area)
            if lines.counts.max() == 1:
                trimmed = filter(None, (part.trimmed(canvas.filled) for part in _split_text(lines)))
                yield from (SheetRows(canvas, part) for part in trimmed)
            elif parts := _split(lines):
                pending += parts
            else:
                yield lines


def _split(lines: SheetRows) -> list[Area]:
    return next(filter(None, (split(lines) for split in _SPLITS)), [])


def _split_text(lines: SheetRows) -> list[Area]:
    """Split a single column into lists and the titles and sentences around them."""
    breaks = [index for index in lines.after_gaps().tolist() if _is_break(lines, index)]
    return [part for part in lines.split_at(breaks) if part.bottom - part.top > 1]


def _is_break(lines: SheetRows, index: int) -> bool:
    line, above = lines[index].first, lines[index - 1].first
    is_other = line.col != above.col or line.is_emphasised
    return is_other or above.is_prose or line.is_prose


def _is_table(lines: SheetRows) -> bool:
    if lines.counts.max() == 1:
        return len(lines) > 2 and _is_list(lines) and _is_headed_list(lines.between(0, SAMPLE))
    is_headed = any(is_header(lines, at) for at in range(min(len(lines), 3)) if len(lines[at]) > 1)
    rows = lines.several(0, HEAD if is_headed and (lines.counts[:HEAD] > 1).sum() > 4 else SAMPLE)
    if len(rows) < 2:
        return bool(rows) and len(lines) > 2 and len(rows[0]) > 2 and rows[0].is_emphasised
    if _are_details(rows) or _most(["_____" in line.text for line in rows]):  # to sign on
        return False
    if is_headed:
        return True
    is_signed = len(rows) < 4 and may_be_note(rows[0].first.text) and not rows[0].number_columns
    if is_signed or _most([line.is_note for line in rows]):
        return False
    # Labels with their values, such as who prepared the sheet and when, are text around a table.
    if _most([bool(line.number_columns) for line in rows]):
        return len(rows) > 2 or min(map(len, rows)) > 2
    if _most([line.is_fields for line in rows]):
        return False
    return len(rows) > 4 or min(map(len, rows)) > 2


def _are_details(rows: list[TextRow]) -> bool:
    """Whether these are a few labels with mixed values (a name, a date), and so no table."""
    are_pairs = len(rows) < 5 and all(len(row) == 2 and row.first.sort == "word" for row in rows)
    is_alike = all(row.last.looks_like(rows[0].last) for row in rows)
    sorts = {row.last.sort for row in rows[1:]} - {"filler"}
    return are_pairs and is_alike and "word" in sorts and len(sorts) > 1


def _most(verdicts: list[bool]) -> bool:
    return sum(verdicts) > len(verdicts) / 2


def _is_list(lines: SheetRows) -> bool:
    cells = [line.first for line in lines.between(0, SAMPLE)]
    is_short = _most([cell.text.count(" ") < 5 for cell in cells])
    is_prose = sum(cell.is_prose for cell in cells) > len(cells) / 3
    return is_short and not is_prose and len({cell.col for cell in cells}) == 1


def _is_headed_list(lines: list[TextRow]) -> bool:
    head, *items = (line.first for line in lines)
    if all(item.sort != "word" for item in items):
        return head.sort == "word"
    is_set_off = head.is_emphasised and not any(item.looks_like(head) for item in items)
    fewest = 3 if head.look.fill and all(item.sort == "word" for item in items) else 4
    is_text = any(line.is_note or line.is_fields for line in lines)
    return is_set_off and len(items) >= fewest and not is_text


def _lesser_tables(parts: list[SheetRows]) -> list[SheetRows]:
    """The fallback for a sheet with no clear table: a single row, a list or a form."""
    blocks = [part for part in parts if part.counts.max() > 1 and not _is_one_field(part)]
    return blocks or [part for part in parts if _is_list(part) and _is_long_enough(part)]


def _is_one_field(lines: SheetRows) -> bool:
    """Whether this is one long label and its value, such as a link in a sheet of prose."""
    return len(lines) == 1 and len(lines[0]) == 2 and lines[0].first.text.count(" ") > 3


def _is_long_enough(lines: SheetRows) -> bool:
    """Two or three lines of words are more likely a cover note than a list."""
    is_meant = lines.canvas.sheet.is_plain_text or lines[len(lines) - 1].first.sort != "word"
    return len(lines) > (1 if is_meant else 3)
