"""How many rows the header has."""

import re
from itertools import chain

from gridwright.layout import tolerances as tol
from gridwright.layout.draft import Block, Draft
from gridwright.layout.wording import FIGURE

_DEEPEST = 6  # rows
_AMOUNT = re.compile(r"\d[.,]\d{3}[.,]\d\d$|[$€£]\s?[\d,]+\.\d\d$")  # no column is labelled so


def find_header(draft: Draft) -> None:
    draft.header_rows = depth = _depth(draft)
    draft.body = list(chain.from_iterable(draft.rows[depth:]))
    if depth > 1:  # labels over other labels are not part of a column
        draft.measure_columns([b for b in draft.blocks if b.last_row >= depth - 1])
    draft.has_marked_header = _is_marked(draft)


def _is_marked(draft: Draft) -> bool:
    depth = draft.header_rows
    if not 0 < depth < draft.height:
        return False
    if _is_set_apart(draft, depth - 1):
        return True
    labels, first = draft.rows[depth - 1], draft.rows[depth]
    return len(labels) > 2 and not is_data(labels) and is_data(first)


def is_data(row: list[Block]) -> bool:
    """Whether a row, or a line, has figures after its label. `(1)` numbers a column."""
    later = values = 0
    has_figure = False
    for block in row:
        if block.col > 0 and len(block.phrases) == 1:
            head = block.head
            later, values = later + 1, values + head.is_value
            if head.kind == FIGURE and not (head.text[0] == "(" and len(head.text) < 4):
                has_figure = True
    return has_figure and 3 * values >= later - 2 * (row[0].col == 0)


def _is_section(row: list[Block]) -> bool:
    return len(row) == 1 and row[0].col == 0


def _is_underlined(draft: Draft, row: int) -> bool:
    """Whether a rule, or a change of shading, runs under all of a row's data columns."""
    if row >= len(draft.dividers) or not draft.dividers[row]:
        return False
    covered = {col for edge in draft.dividers[row] for col in draft.columns_under(edge)}
    return bool(covered) and len(covered - {0}) >= 0.85 * (draft.width - 1)


def _is_bold(row: list[Block]) -> bool:
    return 2 * len([block for block in row if block.head.bold]) > len(row)


def _is_set_apart(draft: Draft, row: int) -> bool:
    following = [n for n in range(row + 1, min(row + 5, draft.height)) if len(draft.rows[n]) > 1]
    if _is_bold(draft.rows[row]) and following and not _is_bold(draft.rows[following[0]]):
        return True
    return _is_underlined(draft, row) and any(
        n + 1 < draft.height and not _is_underlined(draft, n) for n in following
    )


def _depth(draft: Draft) -> int:
    rows = draft.rows
    if len(rows) < 2 or not rows[0] or _is_headless(draft):
        return 0
    if _is_section(rows[0]) and not rows[0][0].is_wide and is_data(rows[1]):
        return int(_is_underlined(draft, 0) and rows[0][0].head.text[0] == "(")
    depth = 1
    while depth < min(_DEEPEST, len(rows) - 1) and _belongs(draft, depth):
        depth += 1
    return depth


def _is_headless(draft: Draft) -> bool:
    """Whether it opens with a record, or with the rest of one from the page before."""
    row = draft.rows[0]
    if is_data(row):
        has_amounts = sum(
            bool(_AMOUNT.search(block.head.text)) for block in row
        ) > 1 and not _is_bold(row)
        return has_amounts or (row[0].col == 0 and not _is_set_apart(draft, 0))
    if row[0].col == 0 or len(row) >= draft.width - 1:
        return False
    is_flush = all(abs(b.left - draft.extents[b.col][0]) < tol.ALIGNED * draft.size for b in row)
    runs_on = all(
        b.head.text[0].islower() and b.head.text[:2].isalpha() and not b.is_wide for b in row
    )
    return is_flush and runs_on


def _belongs(draft: Draft, number: int) -> bool:
    """Whether a row is more of the header that the rows above it begin."""
    row = draft.rows[number]
    if not row or _is_section(row):
        return not row
    named = {b.col for above in draft.rows[:number] for b in above if b.col == b.last_col}
    fresh = len([b for b in row if b.col and (b.col not in named or not named.issuperset(b.cols))])
    has_label, is_ruled_off = row[0].col == 0, _is_underlined(draft, number - 1)
    if is_data(row):
        return _are_numbered_columns(draft, number, named, fresh)
    if 2 * len(named) < draft.width - 1 and not (has_label and row[0].head.is_wordy):
        return True
    if len(row) == 1 and is_ruled_off and len(named) > 1:
        return False  # a centred section label
    if fresh and (not is_ruled_off or 3 * fresh >= len(row) or not has_label):
        return True
    if is_ruled_off:
        return not has_label and len(row) > 1 and _is_set_apart(draft, number)
    return _looks_like_header(draft, number)


def _are_numbered_columns(draft: Draft, number: int, named: set[int], fresh: int) -> bool:
    """Whether a row of figures names the columns that a label above it spans."""
    row = draft.rows[number]
    if 3 * fresh < len(row) or len(named - {0}) > fresh + 1:
        return False
    if row[0].col > 0:
        return True
    is_closed = _is_underlined(draft, number) or not _is_underlined(draft, number - 1)
    return (_is_set_apart(draft, number) or 0 not in named) and (is_closed or _is_bold(row))


def _looks_like_header(draft: Draft, number: int) -> bool:
    """For a row that names no new column: it is above the first rule, bold, or a row of units."""
    row, has_label = draft.rows[number], draft.rows[number][0].col == 0
    for last in range(number, min(number + 3, draft.height)):
        if is_data(draft.rows[last]) or _is_section(draft.rows[last]):
            break
        if _is_underlined(draft, last):
            return not (_is_bold(draft.rows[0]) and not _is_bold(row) and has_label)
    is_units = not has_label and all(block.head.text[0] in "([" for block in row)
    return is_units or (_is_bold(row) and _is_set_apart(draft, number))
