"""Whether a draft is a table, and not a list, a chart, a formula, code or prose in columns."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from gridwright.layout.draft import Draft, column_switches
from gridwright.layout.header import is_data
from gridwright.layout.page import Page, holds_centre
from gridwright.layout.text import Phrase
from gridwright.layout.wording import BULLET, DATE, FIGURE, LIST_MARKER, NIL, TEXT

NEAR_MISS = -1.0  # a region with better odds than this is reported, though it is not read
NO_TABLE = -9.0
_ONE_COLUMN = 2.0  # the odds for a stack of closed boxes

_ITEM_NUMBER = re.compile(r"\d{1,3}:?")
_EQUATION_NUMBER = re.compile(r"\(\d+(?:\.\d+)?[a-z]?\)")
_PAGES = re.compile(r"\d{1,3}(?:[,–] ?\d{1,3})*,?")
_COMMENT = re.compile(r"(?:#|//|/\*) ?[A-Za-z].* ")
_PROMPT = re.compile(r"(?:\$|>+) [A-Za-z]")
_RELATION = re.compile("[=≤≥≈∈⇒∑∫]")


def table_odds(draft: Draft, page: Page, *, is_framed: bool, has_caption: bool) -> float:
    """The log odds that it is a table: the signs for, less the signs of being something else."""
    rows = len([owners for owners in draft.owners if len({*owners, None}) > 2])
    cols = len([blocks for blocks in draft.columns if len(blocks) > 1])
    if all(block.head.turns for block in draft.blocks):
        return NO_TABLE  # until the page is turned
    if draft.width == 1:
        return _ONE_COLUMN if draft.height > 2 and _is_closed_grid(draft) else NO_TABLE
    if rows < (1 if draft.height > 2 and _is_ruled(draft) and draft.rows[0][1:] else 2) or cols < 1:
        return NO_TABLE
    filled = 1 - sum([owners.count(None) for owners in draft.owners]) / (draft.width * draft.height)
    figures = _has_figures(draft)
    has_header = draft.has_marked_header and not _is_numbering(draft.lines[0].phrases[0].text)
    odds = -2.6 + min(rows - 2, 4) + 0.8 * min(cols - 2, 3) + 2 * figures
    is_framed = is_framed or all(block.head.words[0].cell for block in draft.blocks)
    is_grid = _is_closed_grid(draft)
    odds += 6 if is_grid else 4 if is_framed else _order(draft, rows, filled)
    odds += 3 * has_caption + 2 * has_header
    odds -= (6 if has_header or has_caption or _is_ruled(draft) else 14) * max(0, 0.65 - filled)
    odds -= 8 * max(0, 0.8 - _alignment(draft)) + 12 * _chartness(draft, page, filled)
    odds -= 20 * max(0, 0.8 - _legibility(draft))
    if not (is_framed and has_header) and not has_caption:
        odds -= (
            7 * (not is_grid and (_is_list(draft) or _are_parallel(draft)))
            + 7 * (_is_formulas(draft) or _is_code(draft))
            + 8 * (_is_contents(draft) or _is_index(draft, page))
        )
    elif not (is_framed or has_header):  # the caption may be a neighbour's
        odds -= 5 * (_is_list(draft) or _is_formulas(draft) or _is_code(draft))
    if not (is_framed or has_header or has_caption or figures or _is_keyed(draft)):
        odds -= (
            (draft.width == 2)
            + 3 * _is_prose(draft)
            + 3.5 * _is_by_column(draft)
            + 2 * (filled < 0.8)
        )
    return odds


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed)


def _order(draft: Draft, rows: int, filled: float) -> float:
    """What speaks for a table with no frame: a total under a rule, or else tidy rows."""
    if rows > 3 and filled > 0.8 and is_data(draft.rows[-1]) and draft.dividers[-1]:
        return 2
    return 1.2 * (_is_tidy(draft, filled) or _is_keyed(draft))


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


def _is_tidy(draft: Draft, filled: float) -> bool:
    """Three or more full rows of short cells, each exactly under the one above."""
    if draft.height < 3 or filled < 1 or _is_by_column(draft):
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
        and not _is_by_column(draft)
    )


def _is_name(key: Phrase) -> bool:
    """It is no item's number, no citation's key, and no line from the middle of a paragraph."""
    start = key.text.partition(" ")[0]
    return not (start[0] == "[" or _is_numbering(start) or (key.is_wordy and start.islower()))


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
    return _mean(b.head.words[0].confidence or 0 for b in draft.blocks) if draft.is_scan else 1


def _chartness(draft: Draft, page: Page, filled: float) -> float:
    if filled < 0.9 and (_has_axis(draft) or _has_bars(draft, page)):
        return 1
    left, top, right, bottom = draft.box
    shapes = [
        (min(right, x1) - max(left, x0), min(bottom, y1) - max(top, y0))
        for x0, y0, x1, y1 in page.drawings
        if y0 < bottom and top < y1 and x0 < right and left < x1 and x0 < x1 and y0 < y1
    ]
    if not shapes:
        return 0
    large = [width * height for width, height in shapes if max(width, height) > 2.5 * draft.size]
    # Small shapes are arrowheads, or else icons that leave an orderly table's cells looking empty.
    is_orderly = draft.has_marked_header and not any(block.is_wide for block in draft.body)
    is_diagram = filled < 0.7 and (len(large) > 2 or (len(shapes) > 3 and not is_orderly))
    return max(min(1, 3 * sum(large) / ((right - left) * (bottom - top))), 0.7 * is_diagram)


def _has_axis(draft: Draft) -> bool:
    """Figures that fall by even steps, at even distances, with rules that point at them."""
    ticks = [block.head for block in draft.columns[0] if block.head.kind == FIGURE]
    values = [re.sub(r"[^\d.]", "", tick.text).rstrip(".") for tick in ticks]
    if len(ticks) < 3 or not all(value.replace(".", "", 1).isdecimal() for value in values):
        return False
    tick_rows = [row for row in draft.rows if row and row[0].head in ticks]
    if draft.width > 2 and _mean(map(len, tick_rows)) > max(2, 0.7 * draft.width):
        return False  # years that count down, each with its row of values
    steps = {round(float(a) - float(b), 6) for a, b in pairwise(values)}
    reach = 0.3 * draft.size
    pointed = sum(
        bool(draft.ruling.across.between(t.middle - reach, t.middle + reach)) for t in ticks
    )
    return (
        len(steps) == 1
        and steps.pop() > 0
        and (2 * pointed > len(ticks) or len(ticks) < draft.height - 1)
    )


def _has_bars(draft: Draft, page: Page) -> bool:
    """Fills that stand on one line, and have different heights."""
    left, top, right, bottom = draft.box
    heights: dict[int, set[int]] = defaultdict(set)
    for fill in page.fills:
        if (
            left < fill.left < right
            and top - draft.size < fill.top < bottom
            and fill.colour != 0xFFFFFF
        ):
            heights[round(fill.bottom)].add(round((fill.bottom - fill.top) / draft.size * 2))
    return any(len(found) > 3 for found in heights.values())


def _is_numbering(text: str) -> bool:
    return bool(_ITEM_NUMBER.fullmatch(text) or LIST_MARKER.fullmatch(text))


def _is_list(draft: Draft) -> bool:
    """Bulleted or numbered items, references or lines of code."""
    if not draft.ruling.across.all and all(BULLET.match(b.head.text) for b in draft.blocks):
        return True
    marks, items = draft.columns[0], [block for block in draft.blocks if block.col > 0]
    is_numbered = sum(not _is_numbering(mark.head.text) for mark in marks) <= (len(marks) > 8)
    return is_numbered and len(items) < 1.5 * len(marks) and not any(b.head.is_value for b in items)


def _is_formulas(draft: Draft) -> bool:
    last, worded = draft.columns[-1], [b for b in draft.blocks if b.head.kind == TEXT]
    related = {block.row for block in worded if _RELATION.search(block.head.text)}
    if not draft.walls.all and len([b for b in worded if b.phrases[-1].text[-1] in "=+"]) > 1:
        return True  # what follows the sign is a fraction, or is lined up under the one above
    is_numbered = bool(last) and all(_EQUATION_NUMBER.fullmatch(block.head.text) for block in last)
    return len(related) > (0.3 if is_numbered else 0.7) * draft.height


def _is_code(draft: Draft) -> bool:
    """Commands after prompts or beside comments, or a few lines that end as statements do."""
    prompts = [line for line in draft.lines if _PROMPT.match(line.text)]
    if len(prompts) > max(1, 0.3 * len(draft.lines)):
        return True
    last = draft.columns[-1]
    if 2 * sum(bool(_COMMENT.match(block.head.text)) for block in last) > len(last):
        return True
    has_ends = any(block.phrases[-1].text[-1] in "{};" for block in last)
    return has_ends and draft.height < 4 and not draft.ruling.across.all


def _is_contents(draft: Draft) -> bool:
    """Titles, each with a page number that is no lower than the last."""
    numbers = [b.head.text for b in draft.body if b.col == draft.width - 1]
    pages = [int(text) for text in numbers if text.isdecimal() and len(text) < 4]
    if len(pages) <= max(4, 0.8 * len(numbers)):
        return False
    inner = (b for b in draft.body if 0 < b.col < draft.width - 1 and b is not draft.rows[b.row][0])
    has_figures = any(block.head.is_value for block in inner)
    is_rising = all(a <= b for a, b in pairwise(pages))
    top = draft.lines[0]
    has_header = draft.has_marked_header and not _ITEM_NUMBER.fullmatch(top.phrases[-1].text)
    is_unlabelled = not has_header or "page" in top.text.lower()
    return is_rising and not has_figures and is_unlabelled


def _is_index(draft: Draft, page: Page) -> bool:
    """Entries that mostly begin with one letter, each led by dots to its page numbers."""
    if draft.width != 2 or not all(_PAGES.fullmatch(b.head.text) for b in draft.columns[1]):
        return False
    initials = [block.head.text[0].lower() for block in draft.columns[0]]
    if 2 * sum(a == b for a, b in pairwise(initials)) < len(initials):
        return False
    dots = (w for w in page.words if w.text[-1] == "." and holds_centre(draft.box, w[1:5]))
    return sum(word.text.count(".") for word in dots) > 3 * draft.height


def _is_prose(draft: Draft) -> bool:
    """Paragraphs side by side, or a narrow one whose spaces are stretched."""
    blocks = draft.blocks
    is_stretched = (
        any(b.is_wide for b in blocks) and _mean(b.head.text[0].islower() for b in blocks) > 0.5
    )
    return is_stretched or _mean(block.head.is_wordy for block in blocks) > 0.7


def _are_parallel(draft: Draft) -> bool:
    """Blocks with the same prompts side by side, as where two parties sign."""
    prompts = ({block.head.words[0].text for block in row} for row in draft.rows if len(row) > 1)
    return sum(len(words) == 1 and words.pop()[-1] == ":" for words in prompts) > draft.height / 2


def _is_by_column(draft: Draft) -> bool:
    """Two blocks of text side by side, such as addresses, are written one after the other."""
    return column_switches(draft.blocks) <= draft.width + 1 and draft.height > 2
