"""Where a table ends, and the notes and other blocks beneath it begin."""

from __future__ import annotations

import re
from bisect import bisect
from itertools import pairwise

from gridwright.readers.workbooks.finder.rows import HEAD, SAMPLE, SheetRows
from gridwright.text.kinds import is_numeral
from gridwright.text.rows import TextCell, TextRow
from gridwright.text.wording import may_be_note, says_note

_RULE = re.compile(r"[-=_*]{5,}.*")


def last_line(lines: SheetRows, anchor: int) -> int:
    """The table's last line, leaving out notes and unrelated blocks beneath it."""
    last, gaps = len(lines) - 1, lines.after_gaps().tolist()
    while last > anchor:
        start = gaps[before - 1] if (before := bisect(gaps, last)) else 0
        is_apart = start > anchor + 1 and lines.gap_before(start)
        if is_apart and not _goes_on(lines, anchor, start, last):
            last = start - 1
        elif closing := _closing_line(lines, anchor, last):
            last = closing - 1
        elif _is_footer(lines, anchor, last):
            last -= 1
        else:
            break
    return last


def _closing_line(lines: SheetRows, anchor: int, last: int) -> int:
    """The line of dashes, or of a word like "Legend:", that begins the notes; 0 for none."""
    full = lines.counts[anchor : last + 1].max()
    for index in range(last, max(anchor + 1, last - HEAD), -1):
        if 2 * lines.counts[index] > full or (line := lines[index]).is_total:
            break
        is_key = line.text[-1] in ":：" and says_note(line.text)
        if len(line) == 1 and (is_key or _RULE.fullmatch(line.text)):
            return index
    return 0


def _goes_on(lines: SheetRows, anchor: int, start: int, last: int) -> bool:
    """Whether the lines from `start`, which follow a blank row, are more of the table above."""
    table = lines.several(anchor, min(start, anchor + SAMPLE))
    block = lines.between(start, min(last + 1, start + SAMPLE))
    if not table or _counts_on(block[0], lines[start - 1]) or _is_ruled_through(lines, start):
        return True
    is_as_wide = len(block) > 1 and block[1].columns == table[-1].columns
    if is_as_wide and lines.is_section_label(start, lines.index_of(table[0].row)):
        return True
    is_closed = lines[start - 1].is_total and not any(line.number_columns for line in block)
    if not is_closed and _has_rows_of(table, block, lines.gap_before(start)):
        return True
    if lines.canvas.sheet.is_plain_text and not is_closed and _are_sparse_records(table, block):
        return True
    return _is_more_labels(lines, start, block)


def _has_rows_of(table: list[TextRow], block: list[TextRow], gap: int) -> bool:
    numbers = set().union(*(line.number_columns for line in table))
    columns = set().union(*(line.columns for line in table))
    full = sorted(map(len, table))[len(table) // 2]
    is_wordy = 2 * sum(line.is_note for line in table) > len(table)  # its own rows look like notes
    rows = [line for line in block if (is_wordy or not line.is_note) and line.columns & columns]
    is_titled = len(block[0]) == 1 and len(rows) > 2
    is_jotting = len(block) == 1 and len(block[0]) == 2 and not block[0].is_emphasised
    is_set_apart = gap > 1 and (is_titled or is_jotting)
    for line in rows:
        shared = line.number_columns & (numbers or columns)  # so far there may be only a header
        is_full = len(line) > 1 and len(line.columns & columns) >= 0.6 * full
        if line.is_total and (shared or line.last.col >= max(columns)):
            return True
        if is_set_apart and numbers and len(line) < full:
            continue
        if is_full and (shared or not numbers or _is_data_without_numbers(line, numbers)):
            return True
        if shared and (len(line) == 1 or not numbers or max(shared) >= max(numbers) - 1):
            return True
    values = [line for line in rows if line.number_columns]
    return gap == 1 and bool(values) and all(_is_set_as(line, table) for line in values[:5])


def _are_sparse_records(table: list[TextRow], block: list[TextRow]) -> bool:
    """Whether a block's rows are records with missing values, formatted like the table's own."""
    rows = [line for line in block if line.first.col == table[0].first.col and len(line) > 1]
    return len(rows) == len(block) and all(
        _is_set_as(row, table[1:]) and not row.is_note for row in rows
    )


def _is_set_as(line: TextRow, table: list[TextRow]) -> bool:
    """Whether each of a line's cells has the format of some cell above it."""
    above = {(cell.col, cell.sort, cell.number_format) for row in table for cell in row.cells}
    is_alike = all((cell.col, cell.sort, cell.number_format) in above for cell in line.cells)
    return is_alike and not line.is_fields


def _is_data_without_numbers(line: TextRow, numbers: set[int]) -> bool:
    """Whether a line has no words in the table's number columns, and so may be a record."""
    texts = (cell.text for cell in line.cells if cell.sort == "word" and cell.col in numbers)
    return all(map(is_numeral, texts)) and not line.is_fields


def _counts_on(line: TextRow, above: TextRow) -> bool:
    """Whether a line continues the numbering of the row above, and so is no numbered note."""
    first, before = line.first.text[:9], above.first.text[:9]
    if not (first.isdecimal() and before.isdecimal() and line.first.col == above.first.col):
        return False
    return int(first) == int(before) + 1 and not above.is_note


def _is_ruled_through(lines: SheetRows, start: int) -> bool:
    """Whether the table's borders run on through the blank rows to this line, as in a form."""
    canvas, area = lines.canvas, lines.area
    rows = slice(lines[start - 1].row, lines[start].row + 1)
    return (
        bool((canvas.ruled[rows, area.slices[1]].mean(axis=1) > 0.6).all())
        and not lines[start].is_note
    )


def _is_more_labels(lines: SheetRows, start: int, block: list[TextRow]) -> bool:
    """Whether a block is an unfilled section of a form: labels within the table's borders."""
    rows = [line.row for line in block[:3]]
    drawn = lines.canvas.drawn[rows, lines.area.slices[1]]
    is_labels = all(not line.is_note and not line.first.is_prose for line in block[:3])
    is_framed = drawn.mean() > 0.7 and block[-1].first.is_ruled
    return is_labels and is_framed and len(block) > 1 and lines.gap_before(start) < 3


def _is_footer(lines: SheetRows, anchor: int, index: int) -> bool:
    """Whether a last line, close under the table, is a note and not a row without values."""
    line, above = lines[index], lines[index - 1]
    if len(line) > 1 and (not line.is_note or line.last.sort == "number"):
        return False
    body = lines.several(anchor, anchor + SAMPLE)
    if len(line) > 1:
        return max(map(len, body)) > len(line) and not _is_keyed_row(line, body)
    cell, rows = line.first, (*body[1:], *lines.several(max(index - 5, anchor + 1), index))
    peers = [other for row in rows for other in row.cells if other.col == cell.col]
    if cell.sort != "word":
        return cell.sort == "filler" and cell.col == body[0].first.col
    if above.is_total and above.is_emphasised:
        return True
    if not may_be_note(cell.text) and _is_last_record(lines, anchor, index):
        return False
    if cell.col == body[0].first.col and " " in cell.text and _are_all_values(peers):
        return True
    is_word = cell.text.isalpha() and index == len(lines) - 1  # `Notes`, with none to follow
    if any(_traits(cell)) and not is_word and _traits(cell) not in map(_traits, peers):
        return True
    is_ruled = lines.canvas.ruled[line.row, lines.area.slices[1]].all()
    if not cell.is_merged_across and (is_ruled or (len(body) == 1 and not body[0].number_columns)):
        return False  # within the borders, or all that stands under a header
    is_alike = any(cell.looks_like(other) and cell.end == other.end for other in peers)
    longest = max((len(other.text) for other in peers), default=0)
    is_short = cell.is_ruled or len(cell.text) <= max(
        40 if lines.canvas.sheet.is_plain_text else 25, 1.3 * longest
    )
    return (len(above) == 1 and above.is_note) or not (is_alike and is_short)


def _is_last_record(lines: SheetRows, anchor: int, index: int) -> bool:
    """Whether a last line of one text is part of the data, however long the text is."""
    cell = lines[index].first
    if lines.gap_before(index):
        return False
    if cell.col > lines.first_col(anchor, anchor + SAMPLE):  # the rest of a description
        recent = lines.between(max(anchor, index - SAMPLE), index)
        return any(
            len(line) == 1 < len(below) and line.first.is_set_as(cell)
            for line, below in pairwise(recent)
        )
    # A file that begins with its header is an export, and people add no remarks to those.
    labels = [line.first for line in lines.several(anchor + 1, anchor + SAMPLE)]
    is_export = lines.canvas.sheet.is_plain_text and lines[anchor].row == 0
    return is_export and 2 * sum(" " in label.text for label in labels if label.is_word) > len(
        labels
    )


def _are_all_values(cells: list[TextCell]) -> bool:
    return len(cells) > 2 and all(cell.sort in ("number", "period") for cell in cells)


def _traits(cell: TextCell) -> tuple[str, bool, bool]:
    """What makes text look like a note, unless the table's own cells are like that."""
    return (
        cell.text[0] if may_be_note(cell.text) else "",
        cell.is_prose,
        ": " in cell.text or "：" in cell.text,
    )


def _is_keyed_row(line: TextRow, body: list[TextRow]) -> bool:
    """Whether a key and a sentence are a record, because the table has other such rows."""
    return any(
        other.col == line.last.col and other.text.count(" ") > 3
        for row in body[1:]
        for other in row.cells
        if row.first.col == line.first.col and row.first.sort == line.first.sort
    )
