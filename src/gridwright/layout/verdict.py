"""Whether a draft is a table: the signs for it, less those of being something else."""

from itertools import pairwise
from typing import NamedTuple

from gridwright.layout import lookalikes
from gridwright.layout.draft import Draft
from gridwright.layout.header import is_data
from gridwright.layout.page import Page
from gridwright.layout.text import Phrase
from gridwright.layout.wording import DATE, FIGURE, NIL

NEAR_MISS = -1.0  # a region with better odds than this is reported, though it is not read
NO_TABLE = -9.0
_ONE_COLUMN = 2.0  # the odds for a stack of closed boxes


class _Marks(NamedTuple):
    """The plainest marks of a table, and whether it has each."""

    grid: bool
    frame: bool  # or the file tags it as a table
    header: bool
    caption: bool
    figures: bool


def table_odds(draft: Draft, page: Page, *, is_framed: bool, has_caption: bool) -> float:
    """The log odds that it is a table."""
    if all(block.head.turns for block in draft.blocks):
        return NO_TABLE  # until the page is turned
    if draft.width == 1:
        return _ONE_COLUMN if draft.height > 2 and _is_closed_grid(draft) else NO_TABLE
    rows = len([owners for owners in draft.owners if len({*owners, None}) > 2])  # of several cells
    cols = len([blocks for blocks in draft.columns if len(blocks) > 1])
    is_blank_form = rows == 1 and draft.height > 2 and len(draft.rows[0]) > 1 and _is_ruled(draft)
    if not cols or (rows < 2 and not is_blank_form):
        return NO_TABLE
    corner = draft.lines[0].phrases[0].text
    marks = _Marks(
        grid=_is_closed_grid(draft),
        frame=is_framed or all(block.head.words[0].cell for block in draft.blocks),
        header=draft.has_marked_header and not lookalikes.is_numbering(corner),
        caption=has_caption,
        figures=_has_figures(draft),
    )
    odds = -2.6 + min(rows - 2, 4) + 0.8 * min(cols - 2, 3)
    odds += 6 if marks.grid else 4 if marks.frame else _order(draft, rows)
    odds += 3 * marks.caption + 2 * marks.header + 2 * marks.figures
    return odds - _disorder(draft, marks) - _other_things(draft, page, marks)


def _disorder(draft: Draft, marks: _Marks) -> float:
    """What empty positions, poor alignment and illegible words take from the odds."""
    may_be_sparse = marks.header or marks.caption or _is_ruled(draft)
    return (
        (6 if may_be_sparse else 14) * max(0, 0.65 - draft.filled_share)
        + 8 * max(0, 0.8 - _alignment(draft))
        + 20 * max(0, 0.8 - _legibility(draft))
    )


def _other_things(draft: Draft, page: Page, marks: _Marks) -> float:
    """What looking like something else takes from the odds. The fewer its marks, the more."""
    against = 12 * lookalikes.chart_likeness(draft, page)
    if not (marks.caption or (marks.frame and marks.header)):
        against += 7 * (
            not marks.grid and (lookalikes.is_list(draft) or lookalikes.are_parallel(draft))
        )
        against += 7 * (lookalikes.is_formulas(draft) or lookalikes.is_code(draft))
        against += 9 * (lookalikes.is_contents(draft) or lookalikes.is_index(draft, page))
    elif not (marks.frame or marks.header):  # the caption may be a neighbour's
        against += 5 * (
            lookalikes.is_list(draft) or lookalikes.is_formulas(draft) or lookalikes.is_code(draft)
        )
    if not (marks.frame or marks.header or marks.caption or marks.figures or _is_keyed(draft)):
        against += 3 * lookalikes.is_prose(draft) + 3.5 * lookalikes.is_by_column(draft)
        against += (draft.width == 2) + 2 * (draft.filled_share < 0.8)
    return against


def _order(draft: Draft, rows: int) -> float:
    """What speaks for a table with no frame: a total under a rule, or else tidy rows."""
    if rows > 3 and draft.filled_share > 0.8 and is_data(draft.rows[-1]) and draft.dividers[-1]:
        return 2
    return 1.2 * (_is_tidy(draft) or _is_keyed(draft))


def _has_figures(draft: Draft) -> bool:
    kinds = [block.head.kind for block in draft.blocks if block.col > 0]
    nils = kinds.count(NIL)
    values = kinds.count(FIGURE) + kinds.count(DATE)
    return (values + nils > 0.3 * len(kinds) and values > 0) or nils > max(4, 0.5 * len(kinds))


def _is_ruled(draft: Draft) -> bool:
    return sum(any(e.drawn for e in edges) for edges in draft.dividers) >= 0.8 * len(draft.dividers)


def _is_closed_grid(draft: Draft) -> bool:
    """Whether rules part its rows and columns, and close it on both sides."""
    return all(draft.column_walls) and all(map(draft.walls_at, draft.box[::2])) and _is_ruled(draft)


def _is_tidy(draft: Draft) -> bool:
    """Three or more full rows of short cells, each exactly under the one above."""
    if draft.height < 3 or draft.filled_share < 1 or lookalikes.is_by_column(draft):
        return False
    is_short = all(len(b.phrases) == 1 and not (b.is_wide or b.head.is_wordy) for b in draft.blocks)
    is_worded = all(any(map(str.isalnum, block.head.text)) for block in draft.blocks)
    return is_short and is_worded and _alignment(draft) == 1


def _is_keyed(draft: Draft) -> bool:
    """Short labels that all differ, each with its text beside it, as in a glossary or a form."""
    keys = [row[0].head for row in draft.rows if len(row) > 1 and row[0].col == 0]
    if draft.width > 2 or len(keys) < max(3, 0.7 * draft.height):
        return False
    names = {key.text.rstrip("0123456789") for key in keys}  # `Step 1` and `Step 2` are one name
    return (
        len(names) == len(keys)
        and any(len(name) > 2 for name in names)
        and _alignment(draft) > 0.85
        and all(map(_is_name, keys))
        and not lookalikes.is_by_column(draft)
    )


def _is_name(key: Phrase) -> bool:
    """It is no item's number, no citation's key, and no line from the middle of a paragraph."""
    start = key.text.partition(" ")[0]
    return not (
        start[0] == "[" or lookalikes.is_numbering(start) or (key.is_wordy and start.islower())
    )


def _alignment(draft: Draft) -> float:
    """The share of cells that line up with the one above."""
    aligned, count, reach = 1, 1.0, 0.3 * draft.size
    for blocks in draft.columns:
        body = [block for block in blocks if block.row >= draft.header_rows]
        heads = [block.head for block in body if block.col == block.last_col]
        count += (len(body) - len(heads)) / 2  # a wide cell counts a little against
        for a, b in pairwise(heads[:30]):
            count += 1
            aligned += (a.is_value and b.is_value and a.overlaps(b)) or a.is_aligned(b, reach)
    return aligned / count


def _legibility(draft: Draft) -> float:
    if not draft.is_scan:
        return 1
    return sum(block.head.words[0].confidence or 0 for block in draft.blocks) / len(draft.blocks)
