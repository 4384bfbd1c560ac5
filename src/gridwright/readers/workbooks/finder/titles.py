"""Part a table from the titles above it and the notes below."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy as np

from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.finder.footers import last_line
from gridwright.readers.workbooks.finder.rows import SAMPLE, SheetRows, body_under, is_header
from gridwright.text.headers import contrast
from gridwright.text.rows import TextCell, TextRow

_ASIDE = re.compile(
    r"\(.*\)|(?:all )?(?:amounts|figures|values) .*|units?\W.*|in \w+s\b.*|page \d.*"
    r"|\W*(?:[A-Z]{3}\W*)?(?:thousands?|millions?|billions?|['’]?000s?)\W*",
    re.I,
)


def split_edges(lines: SheetRows) -> list[Area]:
    """What stands above the table, the table and what stands below; none if it is all table."""
    area, anchor = lines.area, _anchor(lines)
    first, last = _first_line(lines, anchor), last_line(lines, anchor)
    if first == 0 and last == len(lines) - 1:
        return []
    top, bottom = lines[first].row, lines[last].row + 1
    bounds = (area.top, top), (top, bottom), (bottom, area.bottom)
    return [area.between_rows(*rows) for rows in bounds]


def _anchor(lines: SheetRows) -> int:
    """The first line that is as full as the table's rows are: its main header, or its data."""
    indexes = np.flatnonzero(lines.counts > 1)[:SAMPLE]
    usual = np.sort(lines.counts[indexes])[len(indexes) * 3 // 4]
    for index in indexes.tolist():
        line = lines[index]
        if len(line) >= 0.6 * usual and not _is_form(lines, index) and not _is_banner(lines, index):
            return int(index)
    return int(indexes[0])


def _is_form(lines: SheetRows, index: int) -> bool:
    """Whether a line holds labels and their values, and is not a header with colons in it."""
    line, below = lines[index], lines.several(index + 1, index + 4)
    is_over_data = bool(below) and all(other.columns <= line.columns for other in below)
    if line.number_columns or not is_over_data or lines.gap_before(index + 1):
        return line.is_fields
    return line.is_fields and (below[0].is_fields or is_header(lines, index + 1))


def _is_banner(lines: SheetRows, index: int) -> bool:
    """A title with a date or a name beside it, or a label and its value, above the real header."""
    line = lines[index]
    following = [at for at in range(index + 1, min(index + 6, len(lines))) if len(lines[at]) > 1]
    header = next((lines[at] for at in following if is_header(lines, at)), None)
    if header and _overhangs(line, header):
        return True
    if header is None or len(header) < len(line):
        return False
    is_plain = not any(cell.is_emphasised for cell in line.cells)
    is_named = contrast(header, body_under(lines, lines.index_of(header.row))) > 0
    is_outshone = is_plain and header.is_emphasised and is_named
    if is_outshone or len(line) > 3:
        return is_outshone
    has_gap = header.row > line.row + 1
    is_dated = has_gap and line.last.sort == "period" and is_named
    return is_dated or (len(header) > len(line) and (has_gap or not line.is_emphasised))


def _overhangs(line: TextRow, header: TextRow) -> bool:
    """Whether a line with a date or a number runs from a header's left edge past its right."""
    has_values = line.last.sort == "period" or bool(line.number_columns)
    return has_values and line.first.col <= header.first.col and line.last.col >= header.last.end


def _first_line(lines: SheetRows, anchor: int) -> int:
    """The table's first line: go up from the anchor while the lines belong to the header."""
    if not anchor:
        return 0
    first, stub = anchor, lines.first_col(anchor, anchor + SAMPLE)
    is_headed = is_header(lines, anchor)
    for index in range(anchor - 1, -1, -1):
        line = lines[index]
        if _belongs(lines, index, first, stub, is_headed=is_headed):
            first = index
            is_headed = is_headed or (len(line) > 1 and is_header(lines, index))
        elif is_headed or len(line) > 1:
            break  # until there is a header, a lone line may be a section's label under it
    return first - (not is_headed and _is_first_section(lines, first))


def _is_first_section(lines: SheetRows, first: int) -> bool:
    """Whether the line above a headerless table is styled like its later section labels."""
    if not first or len(lines[first - 1]) > 1 or lines.gap_before(first):
        return False
    label = lines[first - 1].first
    return any(
        len(line) == 1 and line.first.is_set_as(label)
        for line, below in pairwise(lines.between(first, first + SAMPLE))
        if len(below) > 1 and below.row == line.row + 1
    )


def _belongs(lines: SheetRows, index: int, first: int, stub: int, *, is_headed: bool) -> bool:
    line, below = lines[index], lines[first]
    gap = lines.gap_before(index + 1)
    if any(cell.bottom > below.row and cell.end <= below.last.end for cell in line.cells):
        return True  # merged down into the header
    if not gap and _tops_headings(line, below):
        return True
    are_groups = len(line) > 1 and line.first.col > stub
    if gap > (1 if is_headed else 2) or (_is_larger(line.first, below) and not are_groups):
        return False
    if len(line) == 1:
        return line.first.col > stub and _heads_columns(line.first, below, gap, is_headed=is_headed)
    if line.is_fields or (is_headed and _overhangs(line, below)):
        return False
    if are_groups:
        is_alike = line.last.looks_like(below.last)
        return not gap or not is_headed or line.first.is_merged_across or len(line) > 2 or is_alike
    return _is_upper_header(line, below, gap) if is_headed else not gap or is_header(lines, index)


def _tops_headings(line: TextRow, below: TextRow) -> bool:
    """Whether a title shares its row with the first line of a tall heading, far to its right."""
    is_apart = len(line) == len(below) == 2 and line.last.col > line.first.end + 2
    are_words = line.last.is_word and below.last.is_word and not (line.is_fields or below.is_fields)
    return is_apart and are_words and line.last.col == below.last.col and " " not in line.last.text


def _is_larger(cell: TextCell, below: TextRow) -> bool:
    """Whether a cell is in much larger type, and so a title, unless it spans a group of columns."""
    is_over_all = cell.end >= below.last.end and cell.col <= below.first.end
    is_group = cell.is_merged_across and cell.col > below.first.col and not is_over_all
    return not is_group and cell.look.size >= max(other.look.size for other in below.cells) + 3


def _heads_columns(cell: TextCell, below: TextRow, gap: int, *, is_headed: bool) -> bool:
    """Whether a lone cell names the columns beneath it, and is not an indented title."""
    under = [other for other in below.cells if other.col < cell.end and other.end > cell.col]
    is_short = len(cell.text) <= 25
    if ": " in cell.text or cell.text.endswith(":") or _ASIDE.fullmatch(cell.text):
        return not is_headed and is_short and bool(under)
    if cell.is_merged_across and len(under) > 1:
        return not (cell.is_prose or gap or below.number_columns)
    if not is_headed:
        return is_short and any(other.sort != "word" for other in under)
    return is_short and not gap and any(map(cell.looks_like, under or below.cells))


def _is_upper_header(line: TextRow, header: TextRow, gap: int) -> bool:
    """Whether a line with a cell over the row labels is an upper header row, and not a title."""
    groups = line.cells[1:]
    if not gap and len(groups) > 1 and all(c.is_word and c.col in header.columns for c in groups):
        is_spread = all(after.col > before.col + 1 for before, after in pairwise(line.cells))
        if is_spread and line.last.is_emphasised >= header.is_emphasised:
            return True  # labels of groups, whatever stands in the corner
    is_packed = line.last.end - line.first.col == len(line)  # typed from the left, cell by cell
    if is_packed and line.last.end < header.last.col and " " in line.first.text and len(line) > 2:
        return False
    if len(line) >= 0.6 * len(header) and len(line) > 2:
        if gap:
            return line.is_emphasised and header.is_emphasised
        return line.is_emphasised >= header.is_emphasised or not is_packed
    is_dated = len(line) == 2 and line.last.sort == "period" and not line.is_emphasised
    if gap or line.number_columns or len(line.first.text) > 30 or is_dated:
        return False
    if is_packed and len(line) == 2:
        return line.is_emphasised and line.last.looks_like(header.last)
    return line.last.is_emphasised == header.is_emphasised or line.last.is_merged_across
