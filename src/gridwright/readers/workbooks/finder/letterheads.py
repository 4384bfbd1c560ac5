"""Letterheads, title blocks and details such as an account's name and number. They have rows and
columns, yet are the text above a table."""

from __future__ import annotations

import re

from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.finder.rows import SAMPLE, SheetRows
from gridwright.text.headers import contrast, stands_out
from gridwright.text.rows import TextRow

_TALLEST = 8  # lines
_PAGE = re.compile(r"(?:page|sheet) \d+ ?(?:of|/) ?\d+", re.I)


def split_letterhead(lines: SheetRows) -> list[Area]:
    """The block above the first blank row and the rest, where the two have other columns."""
    end = next((at for at in range(1, min(len(lines), _TALLEST)) if lines.gap_before(at)), 0)
    if not 0 < len(block := lines.several(0, end)) <= 3:
        return []
    is_paged = _has_page_number(lines.between(0, end))
    if not (is_paged or (block[0].is_fields and len(lines[end]) == 1)):
        return []
    below = lines.several(end, end + SAMPLE)
    is_like_rest = _has_page_number(below) if is_paged else _starts(below) <= _starts(block)
    return [] if is_like_rest or len(below) <= len(block) else lines.split_at([end])


def is_letterhead(lines: SheetRows) -> bool:
    """For the first block of a sheet, when a table follows it."""
    if len(lines) > _TALLEST or len(rows := lines.several(0, _TALLEST)) < 2:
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


def _starts(lines: list[TextRow]) -> set[int]:
    return {cell.col for line in lines for cell in line.cells}


def _has_page_number(lines: list[TextRow]) -> bool:
    """In a title block, whose lines differ in their columns as a table's rows do not."""
    is_block = len({frozenset(line.columns) for line in lines}) > 1
    return is_block and any(_PAGE.fullmatch(line.last.text) for line in lines)
