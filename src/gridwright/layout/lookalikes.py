"""What else has columns: charts, lists, formulas, code, contents, indexes, prose side by side."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from gridwright.layout.draft import Draft, column_switches
from gridwright.layout.page import Page, holds_centre
from gridwright.layout.wording import BULLET, FIGURE, LIST_MARKER, TEXT

_ITEM_NUMBER = re.compile(r"\d{1,3}:?")
_EQUATION_NUMBER = re.compile(r"\(\d+(?:\.\d+)?[a-z]?\)")
_PAGES = re.compile(r"\d{1,3}(?:[,–] ?\d{1,3})*,?")
_COMMENT = re.compile(r"(?:#|//|/\*) ?[A-Za-z].* ")
_PROMPT = re.compile(r"(?:\$|>+) [A-Za-z]")
_RELATION = re.compile("[=≤≥≈∈⇒∑∫]")


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed)


def chart_likeness(draft: Draft, page: Page) -> float:
    """From 0 to 1, by its axes and bars, and the shapes that are drawn over it."""
    filled = draft.filled_share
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


def is_numbering(text: str) -> bool:
    return bool(_ITEM_NUMBER.fullmatch(text) or LIST_MARKER.fullmatch(text))


def is_list(draft: Draft) -> bool:
    """Bulleted or numbered items, references or lines of code."""
    if not draft.ruling.across.all and all(BULLET.match(b.head.text) for b in draft.blocks):
        return True
    marks, items = draft.columns[0], [block for block in draft.blocks if block.col > 0]
    others = sum(not is_numbering(mark.head.text) for mark in marks)
    is_numbered = others <= (1 if len(marks) > 8 else 0)
    return is_numbered and len(items) < 1.5 * len(marks) and not any(b.head.is_value for b in items)


def is_formulas(draft: Draft) -> bool:
    last, worded = draft.columns[-1], [b for b in draft.blocks if b.head.kind == TEXT]
    related = {block.row for block in worded if _RELATION.search(block.head.text)}
    if not draft.walls.all and len([b for b in worded if b.phrases[-1].text[-1] in "=+"]) > 1:
        return True  # what follows the sign is a fraction, or is lined up under the one above
    is_numbered = bool(last) and all(_EQUATION_NUMBER.fullmatch(block.head.text) for block in last)
    return len(related) > (0.3 if is_numbered else 0.7) * draft.height


def is_code(draft: Draft) -> bool:
    """Commands after prompts or beside comments, or a few lines that end as statements do."""
    prompts = [line for line in draft.lines if _PROMPT.match(line.text)]
    if len(prompts) > max(1, 0.3 * len(draft.lines)):
        return True
    last = draft.columns[-1]
    if 2 * sum(bool(_COMMENT.match(block.head.text)) for block in last) > len(last):
        return True
    has_ends = any(block.phrases[-1].text[-1] in "{};" for block in last)
    return has_ends and draft.height < 4 and not draft.ruling.across.all


def is_contents(draft: Draft) -> bool:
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


def is_index(draft: Draft, page: Page) -> bool:
    """Entries that mostly begin with one letter, each led by dots to its page numbers."""
    if draft.width != 2 or not all(_PAGES.fullmatch(b.head.text) for b in draft.columns[1]):
        return False
    initials = [block.head.text[0].lower() for block in draft.columns[0]]
    if 2 * sum(a == b for a, b in pairwise(initials)) < len(initials):
        return False
    dots = (w for w in page.words if w.text[-1] == "." and holds_centre(draft.box, w[1:5]))
    return sum(word.text.count(".") for word in dots) > 3 * draft.height


def is_prose(draft: Draft) -> bool:
    """Paragraphs side by side, or a narrow one whose spaces are stretched."""
    blocks = draft.blocks
    is_stretched = (
        any(b.is_wide for b in blocks) and _mean(b.head.text[0].islower() for b in blocks) > 0.5
    )
    return is_stretched or _mean(block.head.is_wordy for block in blocks) > 0.7


def are_parallel(draft: Draft) -> bool:
    """Blocks with the same prompts side by side, as where two parties sign."""
    prompts = ({block.head.words[0].text for block in row} for row in draft.rows if len(row) > 1)
    return sum(len(words) == 1 and words.pop()[-1] == ":" for words in prompts) > draft.height / 2


def is_by_column(draft: Draft) -> bool:
    """Two blocks of text side by side, such as addresses, are written one after the other."""
    return column_switches(draft.blocks) <= draft.width + 1 and draft.height > 2
