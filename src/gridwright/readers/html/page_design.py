"""What a page's design puts among its data: layout tables, and labels for narrow screens."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborNode

from gridwright.core.grid import Grid
from gridwright.text.kinds import kind_of

_LARGEST_LAYOUT = 12  # cells with text
_MOST_IN_A_LINE = 3  # more than these in one row or column are a list, unless they are a menu
_WIDGET = re.compile(r"<(?:a|img|input|button|form)[ >]")
_WRAPPERS = 3  # elements within one another, of which a cell's label may be the innermost
_MONTH_LENGTHS = range(28, 32)


def _is_presentation(table: LexborNode) -> bool:
    return (table.attrs.get("role") or "").strip().lower() in ("presentation", "none")


def is_layout(table: LexborNode, grid: Grid, markup: str, holders: Collection[int]) -> bool:
    """Whether it only arranges a page or a widget. `holders` are the cells with tables in them.

    Mails mark their receipts as presentation too, so anything like records is kept.
    """
    if _is_month(grid):
        return True
    if grid.source.scopes or sum(map(bool, grid.texts)) > _LARGEST_LAYOUT:
        return False
    filled = [at for at, text in enumerate(grid.texts) if text and at not in holders]
    if any(kind_of(grid.texts[at]).is_amount for at in filled):
        return False
    by_row = Counter(grid.position(at)[0] for at in (*filled, *holders))
    if sum(count > 1 for count in by_row.values()) > 1:
        return False
    if _is_presentation(table):
        return True
    is_menu = grid.height == 1 and all(grid.evidence(at).links for at in filled)
    is_line = (holders or 1 in (grid.height, grid.width)) and len(filled) <= _MOST_IN_A_LINE
    is_form = max(by_row.values(), default=0) < 2 and markup.count("<input") >= grid.height - 1 > 0
    return (is_menu or is_line or is_form or len(filled) < 2) and _WIDGET.search(markup) is not None


def _is_month(grid: Grid) -> bool:
    """A date picker: seven columns of days that follow one another, and nothing else."""
    if grid.width != 7 or not 5 <= grid.height <= 9:
        return False
    texts = [text for text in grid.texts if text]
    first = next((at for at, text in enumerate(texts) if text == "1"), len(texts))
    days = texts[first:]
    return len(days) >= _MONTH_LENGTHS[0] and any(
        days == [str(day % length + 1) for day in range(len(days))] for length in _MONTH_LENGTHS
    )


def hide_cell_labels(table: LexborNode, grid: Grid) -> bool:
    """On a phone each row is a card, whose cells repeat their headers. The style sheet that hides
    those on a desktop is seldom in the page. Returns whether there were any."""
    if grid.height < 2:
        return False
    pairs = zip(_texts(grid, 0), _texts(grid, min(2, grid.height - 1)), strict=True)
    labels = {_bare(head) for head, text in pairs if head and text.lower().startswith(head.lower())}
    if len(labels) < 2:
        return False
    labels = set(map(_bare, _texts(grid, 0))) - {""}
    cells = (cell for row in table.css("tr")[1:] for cell in row.iter())
    found = [
        (_bare(first.text()), first)
        for cell in cells
        for first in islice(_first_elements(cell), _WRAPPERS)
    ]
    found = [(text, element) for text, element in found if text in labels]
    if len({text for text, _ in found}) < 2:
        return False
    for _, element in found:
        element.attrs["hidden"] = "hidden"
    return True


def _texts(grid: Grid, row: int) -> Sequence[str]:
    return [grid.texts[cell] if cell >= 0 else "" for cell in grid.row(row)]


def _bare(label: str) -> str:
    return " ".join(label.split()).rstrip(": ").lower()


def _first_elements(node: LexborNode) -> Iterator[LexborNode]:
    """The one that it begins with, unless text comes before it, and so on inward."""
    parts = (it for it in node.iter(include_text=True) if it.is_element_node or it.is_text_node)
    first = next((it for it in parts if it.is_element_node or it.text().strip()), None)
    if first is not None and first.is_element_node:
        yield first
        yield from _first_elements(first)
