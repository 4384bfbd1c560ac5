"""Make real columns of grid columns: drop spacers, and join what only typesetting split."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import compress, count, pairwise, repeat
from operator import ne
from typing import NamedTuple

from gridwright.core.grid import Grid
from gridwright.core.packed import taken
from gridwright.interpret.body.slots import Slots
from gridwright.text.units import LIKE_A_SIGN

_PREFIX = re.compile(rf"\(?{LIKE_A_SIGN} ?\(?|\(")
_BULLETS = frozenset("•·▪◦●■")
_CHECK_BOXES = frozenset("☐☑☒")
_SUFFIX = re.compile(r"\)? ?[%‰]?\)?")
_WORD_SUFFIX = re.compile(r"\)? ?(?:pts?|bps?|pp)\.?|\([a-z]\)|\[\w\]|[*†‡]+")
_ENDS_VALUE = re.compile(r"[\d)%—–-]$|N/?[AM]$")


class Strip(NamedTuple):
    """One column, or several that were joined."""

    cols: tuple[int, ...]
    texts: Sequence[str]
    cells: Sequence[int]
    heads: frozenset[int]  # the header cells over it that have text


def strips_of(
    slots: Slots, header: Sequence[int], rows: Sequence[int], *, tidy: bool
) -> list[Strip]:
    grid, width = slots.grid, slots.width
    speaking = frozenset().union(*map(slots.speaking, header))
    over = zip(*_header_lines(slots, header), strict=True) if header else repeat((), width)
    strips = [
        Strip((col,), texts, cells, speaking.intersection(heads))
        for col, ((texts, cells), heads) in enumerate(zip(_columns(slots, rows), over, strict=True))
    ]
    if not tidy:
        return strips
    strips = _joined(_without_spacers(strips), grid)
    return _without_slivers(strips) if grid.spans else strips


def _header_lines(slots: Slots, header: Sequence[int]) -> list[Sequence[int]]:
    upper = [_spread(slots, row, below) for row, below in pairwise(header)]
    return [*upper, slots.grid.row(header[-1])]


def _spread(slots: Slots, row: int, below: int) -> Sequence[int]:
    """A group's label typed over its first column stands over all, if the groups are alike."""
    owners, lower = list(slots.grid.row(row)), slots.row(below)
    starts = [col for col in compress(range(slots.width), slots.row(row)) if lower[col]]
    size = starts[1] - starts[0] if starts[1:] else 0
    groups = {tuple(lower[col : col + size]) for col in starts}
    if size > 1 and len(groups) == 1 and all(b - a >= size for a, b in pairwise(starts)):
        for col in starts:
            owners[col : col + size] = [owners[col]] * size
    return owners


def _columns(slots: Slots, rows: Sequence[int]) -> Iterator[tuple[Sequence[str], Sequence[int]]]:
    """The texts and the cells of each grid column, in these rows."""
    owners, width = slots.grid.owners, slots.width
    for col in range(width):
        if rows and rows[-1] - rows[0] == len(rows) - 1:
            stretch = slice(rows[0] * width + col, (rows[-1] + 1) * width, width)
            yield slots.filled[stretch], owners[stretch]
        else:
            cells = array("q", map(slots.grid.column(col).__getitem__, rows))
            yield taken(slots.column(col), rows), cells


def _without_spacers(strips: list[Strip]) -> list[Strip]:
    """Keep the columns in which some text starts, and one for each heading that has no other."""
    keep = list(map(_starts_text, strips, [None, *strips]))
    if all(keep):
        return strips
    named = set().union(*(strip.heads for strip in compress(strips, keep)))
    for col, strip in enumerate(strips):
        if not strip.heads <= named:
            named |= strip.heads
            keep[col] = True
    return list(compress(strips, keep))


def _starts_text(strip: Strip, left: Strip | None) -> bool:
    if left is None:
        return any(strip.texts)
    return any(compress(map(ne, strip.cells, left.cells), strip.texts))


def _without_slivers(strips: list[Strip]) -> list[Strip]:
    """Where the borders of rows miss each other, the column between has no cell of its own."""
    kept = strips[:1]
    for strip, right in pairwise(strips[1:]):
        left = kept[-1]
        rows = compress(zip(strip.cells, left.cells, right.cells, strict=True), strip.texts)
        is_shared = any(strip.texts) and all(cell in beside for cell, *beside in rows)
        if not (is_shared and strip.heads <= left.heads | right.heads):
            kept.append(strip)
    return kept + strips[1:][-1:]


def _joined(strips: list[Strip], grid: Grid) -> list[Strip]:
    columns = strips[:1]
    for strip in strips[1:]:
        left = columns[-1]
        shares_heading = left.heads <= strip.heads or left.heads >= strip.heads
        if shares_heading and (both := _join(left, strip, grid)):
            columns[-1] = both
        else:
            columns.append(strip)
    return columns


def _join(left: Strip, right: Strip, grid: Grid) -> Strip | None:
    """One column of two, if no row has a value in both and something says that they are one."""
    changes: dict[int, tuple[str, int]] = {}
    is_one = bool(left.heads) and left.heads == right.heads
    for row in compress(count(), right.texts):
        before, text, cell = left.texts[row], right.texts[row], right.cells[row]
        if not before:
            changes[row] = text, cell
        elif left.cells[row] == cell:
            is_section_label = grid.span(cell)[1] >= max(grid.width - 1, 3)
            is_one = is_one or not is_section_label
        elif prefix := _as_prefix(before, left):
            changes[row], is_one = (prefix + text, cell), True
        elif right.heads <= left.heads and (suffix := _as_suffix(before, text, right)):
            changes[row], is_one = (before + suffix, left.cells[row]), True
        else:
            return None
    if not is_one and not _is_misplaced_heading(left, right, grid):
        return None
    texts, cells = list(left.texts), list(left.cells)
    for row, change in changes.items():
        texts[row], cells[row] = change
    return Strip(left.cols + right.cols, texts, cells, left.heads | right.heads)


def _is_misplaced_heading(left: Strip, right: Strip, grid: Grid) -> bool:
    """A typeset heading over nothing, just left of values under no heading."""
    if right.heads or not left.cols[0] or any(left.texts):
        return False
    return not any(map(grid.scope, left.heads))


def _as_prefix(text: str, strip: Strip) -> str:
    """How a text is written before its neighbour on the right, if it belongs there."""
    if _PREFIX.fullmatch(text):
        return text
    return f"{text} " if not strip.heads and (text in _BULLETS or text in _CHECK_BOXES) else ""


def _as_suffix(before: str, text: str, strip: Strip) -> str:
    """How a text is written after its neighbour on the left, if it belongs there."""
    if text in _CHECK_BOXES:
        return "" if strip.heads else f" {text}"
    if not _ENDS_VALUE.search(before):
        return ""
    if _SUFFIX.fullmatch(text):
        return text
    # A currency sign follows its number only under that number's heading; else it leads the next.
    if _WORD_SUFFIX.fullmatch(text) or (strip.heads and text != "$" and _PREFIX.fullmatch(text)):
        return text if text[0] == ")" else f" {text}"
    return ""
