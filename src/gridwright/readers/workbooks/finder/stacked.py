"""Tables that stand one above another. A blank row alone parts nothing: a new table begins with
a header of its own, or in other columns."""

from __future__ import annotations

from itertools import accumulate, pairwise
from math import isclose

import numpy as np

from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.finder.headerless import has_other_columns
from gridwright.readers.workbooks.finder.rows import HEAD, SheetRows, body_under, is_header
from gridwright.readers.workbooks.finder.side_by_side import split_sideways
from gridwright.text.field_names import names_series_property
from gridwright.text.headers import contrast, reads_as_header, stands_out
from gridwright.text.rows import TextRow

_FIELDS = 6  # lines after a blank row within which a header is looked for


def split_stacked(lines: SheetRows) -> list[Area]:
    """The parts of an area from top to bottom, or none if it is one."""
    starts = [0]
    for index in _changes(lines) if len(lines) > 1 else ():
        if _begins_table(lines, starts[-1], index) and _has_body(lines, starts[-1], index):
            starts.append(_top_of_block(lines, starts[-1], index))
    return lines.split_at(starts[1:]) if starts[1:] else []


def _changes(lines: SheetRows) -> list[int]:
    """The lines that are worth a closer look, so that a long table costs almost nothing."""
    canvas, place, counts = lines.canvas, lines.area.slices, lines.counts
    filled, steps = canvas.filled[place], np.arange(lines.area.right - lines.area.left, dtype="i4")
    numbers = canvas.numeric[place].sum(axis=1, dtype="i4")[lines.used]
    emphasised = (canvas.emphasised[place] & filled).sum(axis=1, dtype="i4")[lines.used]
    emphasised = emphasised > 0.7 * counts
    worded = (numbers[1:] == 0) & (numbers[:-1] > 0)
    keyed = canvas.numeric[lines.rows, lines.area.left]
    worded |= keyed[:-1] & ~keyed[1:]
    last = (filled * steps).max(axis=1)[lines.used]
    first = steps[-1] - (filled * steps[::-1]).max(axis=1)[lines.used]
    follows_gap = lines.rows[1:] - lines.rows[:-1] > 1
    is_near_gap = np.convolve(follows_gap, np.ones(_FIELDS, bool))[: len(follows_gap)]
    changed = (
        follows_gap
        | (is_near_gap & (counts[1:] > counts[:-1]))
        | (counts[:-1] == 1)
        | (worded & (np.count_nonzero(worded) <= HEAD))  # many such lines are data
        | (emphasised[1:] & (numbers[1:] == 0) & (counts[1:] > counts[:-1]))
        | (emphasised[1:] & (~emphasised[:-1] | (numbers[:-1] > numbers[1:])))
        | (first[1:] > last[:-1])
    )
    indexes: list[int] = ((changed & (counts[1:] > 1)).nonzero()[0] + 1).tolist()
    return indexes


def _has_body(lines: SheetRows, start: int, index: int) -> bool:
    """Whether the lines so far are more than titles and the upper rows of a header."""
    line, above = lines[index], lines.several(max(start, index - HEAD), index)
    if any(other.number_columns for other in above) or index - start > HEAD:
        return True
    stub = lines.first_col(index, index + HEAD)
    above = [other for other in above if not _is_upper(other, line, stub)]
    if above and lines.gap_before(index) and line.is_emphasised > above[-1].is_emphasised:
        return True
    plain = [other for other in above[1:] if not other.is_emphasised]
    return len(plain) > 1 or (bool(plain) and above[0].is_emphasised)


def _is_upper(line: TextRow, header: TextRow, stub: int) -> bool:
    """Whether a line might name groups of the columns that a header beneath it names."""
    is_set_alike = line.is_emphasised == header.is_emphasised or line.last.is_merged_across
    return (
        line.first.col > stub
        and line.first.col >= header.first.col
        and is_set_alike
        and not line.number_columns
    )


def _begins_table(lines: SheetRows, start: int, index: int) -> bool:
    line = lines[index]
    are_properties = (names_series_property(lines[at].first.text) for at in (index - 1, index))
    if all(are_properties) and not lines.gap_before(index):
        return False  # a release's block of metadata
    if (
        _repeats_header(lines, start, index)
        or _repeats_key(lines, start, index)
        or _is_under_lone_heading(lines, start, index)
    ):
        return True
    if (
        not is_header(lines, index)
        or _is_units(line)
        or not _covers(line, body := body_under(lines, index))
    ):
        signs = _moves_aside, _is_header_of_numbers, _lies_under_two, has_other_columns
        return any(sign(lines, start, index) for sign in signs)
    head = lines.several(start, min(index, start + HEAD))
    if not lines.gap_before(_top_of_block(lines, start, index)) and len(lines[index - 1]) > 1:
        is_repeated = any(other.text == line.text for other in head)
        follows_total = lines[index - 1].is_total and contrast(line, body) > 0
        return not is_repeated and (follows_total or _restarts(line, body, head))
    if not stands_out(line, body):
        return _is_plain_header(lines, start, index)
    is_lesser = any(other.is_shaded for other in head[:1]) and not line.is_shaded
    is_parent = is_lesser and line.columns <= head[0].columns and len(lines[index - 1]) > 1
    return contrast(line, body) > 0 or not is_parent


def _repeats_header(lines: SheetRows, start: int, index: int) -> bool:
    """Whether a line repeats the table's first row after a blank row, and so starts another."""
    line = lines[index]
    if line.number_columns or line.is_fields:
        return False
    above = lines.several(start, min(index, start + HEAD))
    if len(above) < 2 or above[0].text != line.text:
        return False
    if not lines.gap_before(_top_of_block(lines, start, index)):
        return False
    names = {cell.text for cell in line.cells}
    return all(cell.text not in names for other in above[1:] for cell in other.cells)


def _repeats_key(lines: SheetRows, start: int, index: int) -> bool:
    """Whether the heading of a first column of numbers or dates comes again, beside other names."""
    line, head = lines[index], next(lines.iter_several(start, index + 1))
    if line.number_columns or line.first[:5] != head.first._replace(bottom=line.first.bottom)[:5]:
        return False
    around = lines.between(index - 1, index + 2)[::2]
    return line.text != head.text and [each.first.is_word for each in around] == [False, False]


def _is_under_lone_heading(lines: SheetRows, start: int, index: int) -> bool:
    """Whether a line starts a new table whose only heading is over its column of numbers."""
    line, heading = lines[index], lines[index - 1]
    if len(heading) > 1 or line.number_columns != heading.columns or lines.gap_before(index):
        return False
    if heading.first.sort == "number" or line.first.col >= heading.first.col or index < start + 3:
        return False
    if len(lines[index - 2]) == 1 and not lines.gap_before(index - 1):  # under a title
        return lines.gap_before(index - 2) > 0
    is_as_first = any(each.columns == heading.columns for each in lines.between(start, start + 2))
    return is_as_first and lines.gap_before(index - 1) > 0


def _is_header_of_numbers(lines: SheetRows, start: int, index: int) -> bool:
    """Whether a line of numbers, such as sizes over prices, is styled like the previous header."""
    line, following = lines[index], lines.between(index + 1, index + 2)
    if not (line.is_emphasised and following) or line.is_total or following[0].is_emphasised:
        return False
    is_parted = lines.gap_before(index - (len(lines[index - 1]) == 1)) or lines.gap_before(index)
    is_over_all = following[0].number_columns <= line.columns and not lines.gap_before(index + 1)
    if not (is_parted and is_over_all and (line.is_shaded or _is_scale(lines, index))):
        return False
    head = lines.several(start, min(index, start + HEAD))
    if not (head and line.last.looks_like(head[0].last)):
        return False
    if line.is_shaded:
        return bool(head[0].number_columns) or line.columns != head[0].columns
    formats = set().union(*map(_number_formats, head))
    return bool(head[0].number_columns) or not _number_formats(line) <= formats


def _is_scale(lines: SheetRows, index: int) -> bool:
    """Whether a line's numbers rise, and are not the sums of those beneath."""
    numbers, *beneath = map(lines.numbers, lines.between(index, index + HEAD))
    if len(numbers) < 3 or any(left >= right for left, right in pairwise(numbers.values())):
        return False
    col, last = max(numbers.items())
    return not any(isclose(last, part) for part in accumulate(row.get(col, 0) for row in beneath))


def _number_formats(line: TextRow) -> set[tuple[int, str]]:
    return {(cell.col, cell.number_format) for cell in line.cells if cell.sort == "number"}


def _restarts(line: TextRow, body: list[TextRow], above: list[TextRow]) -> bool:
    """Whether a line is clearly a new header, though no blank row comes before it."""
    if len(line) < max(map(len, body)) - 1:
        return False
    if stands_out(line, body):
        is_as_first = any(each.is_emphasised and each.last.looks_like(line.last) for each in above)
        return contrast(line, body) > 0 or is_as_first
    is_plain = not any(other.is_emphasised for other in above)
    if not (is_plain and contrast(line, body)):
        return False
    labels_restart = any(other.first.text == body[0].first.text for other in above[:3])
    is_other_width = len({len(other) for other in body} | {len(line)}) == 1 and all(
        len(other) != len(line) for other in above
    )
    is_over_all = contrast(line, body) >= max(len(body[0].number_columns), 2)
    is_shown = len(above) > 2 and is_over_all and (labels_restart or is_other_width)
    return is_shown or reads_as_header(line, body)


def _is_plain_header(lines: SheetRows, start: int, index: int) -> bool:
    """Whether a line with no header style is a header, and not data such as `Ann | pending`."""
    line = lines[index]
    above = lines.several(max(start, index - HEAD), index)
    if _is_worded_row(line, lines.several(start, min(index, start + HEAD))):
        return False
    body = body_under(lines, index)
    if contrast(line, body) > 1 or reads_as_header(line, body) or lines.gap_before(index) > 1:
        return True
    words = {cell.text for cell in line.cells[1:]}
    is_other_shape = not line.columns <= set().union(*(other.columns for other in above))
    is_titled = len(lines[index - 1]) == 1 and lines.gap_before(index - 1) > 0
    is_named = not lines.canvas.sheet.is_plain_text and all(word[0].isupper() for word in words)
    return is_other_shape or is_titled or is_named


def _is_worded_row(line: TextRow, table: list[TextRow]) -> bool:
    """Whether its words stand where the table so far mixes words with its numbers anyway."""
    first = next((at for at, row in enumerate(table) if row.number_columns), None)
    if first is None or line.last.end != table[0].last.end:
        return False
    numbers = set().union(*(row.number_columns for row in table))
    worded = {cell.col for row in table[first:] for cell in row.cells if cell.sort == "word"}
    return bool(numbers & line.columns) and numbers & line.columns <= worded


def _covers(line: TextRow, body: list[TextRow]) -> bool:
    """Whether a line has cells over most of the columns beneath, as a section label does not."""
    numbers = set().union(*(other.number_columns for other in body))
    if numbers and len(numbers & line.columns) >= 0.7 * len(numbers):
        return True
    return len(line.columns) >= 0.7 * max(map(len, body))


def _is_units(line: TextRow) -> bool:
    """Whether a line repeats one unit, as `| % | % | %` does in the middle of a table."""
    return len(line) > 2 and len({cell.text for cell in line.cells[1:]}) == 1


def _moves_aside(lines: SheetRows, start: int, index: int) -> bool:
    """Whether the next lines stand in columns that the table so far does not use."""
    line = lines[index]
    if line.columns & lines[index - 1].columns or line.is_total:
        return False
    following = lines.several(index, index + 3)
    above = [*lines.between(start, min(start + HEAD, index)), *lines.between(index - 3, index)]
    left, right = min(other.first.col for other in above), max(other.last.end for other in above)
    return len(following) > 1 and all(
        other.first.col >= right or other.last.end <= left for other in following
    )


def _lies_under_two(lines: SheetRows, start: int, index: int) -> bool:
    """Whether the next lines run across the blank column between two small tables above."""
    following = lines.several(index, index + 2)
    if not lines.gap_before(index) or index - start > 2 * HEAD or len(following) < 2:
        return False
    used = set().union(*(line.columns for line in lines.several(start, index)))
    inner = set(range(min(used, default=0), max(used, default=0))) - used
    if not inner & following[0].columns & following[1].columns:
        return False
    above = lines.area.between_rows(lines[start].row, lines[index].row)
    return bool(split_sideways(SheetRows(lines.canvas, above)))


def _top_of_block(lines: SheetRows, start: int, index: int) -> int:
    """The first line of the titles and upper header rows above a header."""
    top, header = index, lines[index]
    stub = lines.first_col(index, index + HEAD)
    while top > start + 1:
        line, gap = lines[top - 1], lines.gap_before(top)
        is_over = line.last.is_merged_across or (len(line) > 1 and line.last.sort == "word")
        is_close = not gap and len(line) > 1 and line.first.col > stub and not line.number_columns
        is_group = (_is_upper(line, header, stub) or is_close) and is_over
        if not ((is_group and gap < 2) or (not gap and _may_head(line, header))):
            break
        top -= 1
    return top


def _may_head(line: TextRow, header: TextRow) -> bool:
    is_pair = len(line) == 2 and line.first.col == header.first.col and not line.number_columns
    if (line.is_fields or is_pair) and 1 < len(line) < len(header):
        return not line.is_total
    is_sparse = len(line) == 1 or (len(line) < len(header) and line.is_emphasised)
    return is_sparse and not line.number_columns and not line.is_note
