"""Letterheads, title blocks and details such as an account's name and number. They have rows and
columns, yet are the text above a table."""

from __future__ import annotations

from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.finder.rows import SAMPLE, SheetRows
from gridwright.text.headers import contrast, reads_as_header, stands_out
from gridwright.text.rows import TextRow, is_year
from gridwright.text.wording import is_page_of_pages

_TALLEST = 8  # lines
_MOST_SETTINGS = 40


def split_letterhead(lines: SheetRows) -> list[Area]:
    """Split at the first blank row, if the block above it is a letterhead."""
    end = next((at for at in range(1, min(len(lines), _TALLEST)) if lines.gap_before(at)), 0)
    if not 0 < len(block := lines.several(0, end)) <= 3:
        return []
    is_paged = _has_page_number(lines.between(0, end))
    if not (is_paged or (block[0].is_fields and len(lines[end]) == 1)):
        return []
    below = lines.several(end, end + SAMPLE)
    is_like_rest = _has_page_number(below) if is_paged else _starts(below) <= _starts(block)
    return [] if is_like_rest or len(below) <= len(block) else lines.split_at([end])


def split_settings(lines: SheetRows) -> list[Area]:
    """Split off the settings that instruments write right above a series of readings."""
    if lines.counts[:2].max() > 2:
        return []
    near = range(min(len(lines), _MOST_SETTINGS))
    first = next((at for at in near if lines[at].first.sort != "word"), 0)
    top, readings = lines.between(0, first + 1), lines.between(first, first + 4)
    if (
        first < 3
        or len(readings) < 4
        or any(len(row.number_columns) < len(row) for row in readings)
    ):
        return []
    is_headed = len(top[first - 1]) == len(top[first]) and not top[first - 1].number_columns
    settings = top[: first - is_headed]
    has_digits = any(
        map(str.isdigit, "".join(line.last.text for line in settings if len(line) > 1))
    )
    is_list = len(lines) > 2 * first or lines.canvas.sheet.is_plain_text
    is_metadata = is_year(top[first].first.text) or any(line.is_total for line in settings)
    if is_metadata or not (has_digits and is_list) or max(map(len, settings)) > 2:
        return []
    return lines.split_at([len(settings)])


def is_letterhead(lines: SheetRows) -> bool:
    """Whether a sheet's first block, which a table follows, is only text above that table."""
    if lines.canvas.sheet.is_plain_text and _are_settings(lines):
        return True
    if len(lines) > _TALLEST or len(rows := lines.several(0, _TALLEST)) < 2:
        return False
    if sum(len(line.number_columns) > 1 for line in rows) > 1:
        return False
    head, *body = rows
    is_title = head.first.look.size >= body[0].first.look.size + 3
    is_styled = stands_out(head, body) and not is_title and _starts(body) <= head.columns
    is_grid = len(body) > 1 and len(head) > 2 and len(_starts(body) - head.columns) < 2
    if is_styled or is_grid or contrast(head, body) > 1:
        return False
    is_word = [line.last.sort == "word" for line in rows]
    is_mixed = sum(is_word) >= len(rows) / 2 and len(set(is_word[len(rows) > 2 :])) > 1
    return is_mixed or (is_title and any(line.is_fields for line in body))


def _are_settings(lines: SheetRows) -> bool:
    """Labels with values of several sorts, as an account's number, dates and balance are."""
    if len(lines) > _MOST_SETTINGS or lines.counts.max() > 2:
        return False
    pairs = lines.several(0, _MOST_SETTINGS)
    are_labelled = all(line.first.is_word for line in pairs)
    is_mixed = len({line.last.sort for line in pairs[1:]}) > 1 or pairs[0].is_fields
    return are_labelled and is_mixed and not reads_as_header(pairs[0], pairs[1:])


def _starts(lines: list[TextRow]) -> set[int]:
    return {cell.col for line in lines for cell in line.cells}


def _has_page_number(lines: list[TextRow]) -> bool:
    """Whether these lines are a title block (uneven columns) with a "Page 1 of 3" in it."""
    is_block = len({frozenset(line.columns) for line in lines}) > 1
    return is_block and any(is_page_of_pages(line.last.text) for line in lines)
