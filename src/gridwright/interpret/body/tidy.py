"""Make real columns of grid columns: drop spacers, and join what only typesetting split."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import compress, count, pairwise, repeat
from operator import ne
from typing import NamedTuple

from gridwright.core.grid import Grid
from gridwright.core.packed import taken
from gridwright.interpret.body.grid_texts import GridTexts
from gridwright.interpret.headers.groups import heading_cells
from gridwright.interpret.headers.header_rows import TableHead
from gridwright.text.kinds import ends_like_value
from gridwright.text.units import LIKE_A_SIGN

_PREFIX = re.compile(rf"\(?{LIKE_A_SIGN} ?\(?|\(")
_BULLETS = frozenset("•·▪◦●■")
_CHECK_BOXES = frozenset("☐☑☒")
_SUFFIX = re.compile(r"\)? ?[%‰]?\)?")
_WORD_SUFFIX = re.compile(r"\)? ?(?:pts?|bps?|pp)\.?|\([a-z]\)|\[\w\]|[*†‡]+")


class TidyColumn(NamedTuple):
    """One column, or several that were joined."""

    cols: tuple[int, ...]
    texts: Sequence[str]
    cells: Sequence[int]
    heads: frozenset[int]  # the header cells over it that have text


def tidy_columns(
    shown: GridTexts, head: TableHead, rows: Sequence[int], *, tidy: bool
) -> list[TidyColumn]:
    grid, width, header = shown.grid, shown.width, head.header
    headings = frozenset().union(*map(shown.cells_with_text, header)).difference(head.corner)
    over = zip(*heading_cells(shown, header, rows), strict=True) if header else repeat((), width)
    columns = [
        TidyColumn((col,), texts, cells, headings.intersection(heads))
        for col, ((texts, cells), heads) in enumerate(zip(_columns(shown, rows), over, strict=True))
    ]
    if not tidy:
        return columns
    columns = _joined(_without_spacers(columns), grid)
    return _without_slivers(columns) if grid.spans else columns


def _columns(
    shown: GridTexts, rows: Sequence[int]
) -> Iterator[tuple[Sequence[str], Sequence[int]]]:
    """The texts and the cells of each grid column, in these rows."""
    owners, width = shown.grid.owners, shown.width
    for col in range(width):
        if rows and rows[-1] - rows[0] == len(rows) - 1:
            stretch = slice(rows[0] * width + col, (rows[-1] + 1) * width, width)
            yield shown.filled[stretch], owners[stretch]
        else:
            cells = array("q", map(shown.grid.column(col).__getitem__, rows))
            yield taken(shown.column(col), rows), cells


def _without_spacers(columns: list[TidyColumn]) -> list[TidyColumn]:
    """Keep the columns in which some text starts, and one for each heading that has no other."""
    keep = list(map(_starts_text, columns, [None, *columns]))
    if all(keep):
        return columns
    named = set().union(*(column.heads for column in compress(columns, keep)))
    for col, column in enumerate(columns):
        if not column.heads <= named:
            named |= column.heads
            keep[col] = True
    return list(compress(columns, keep))


def _starts_text(column: TidyColumn, left: TidyColumn | None) -> bool:
    if left is None:
        return any(column.texts)
    return any(compress(map(ne, column.cells, left.cells), column.texts))


def _without_slivers(columns: list[TidyColumn]) -> list[TidyColumn]:
    """Where the borders of rows miss each other, the column between has no cell of its own."""
    kept = columns[:1]
    for column, right in pairwise(columns[1:]):
        left = kept[-1]
        rows = compress(zip(column.cells, left.cells, right.cells, strict=True), column.texts)
        is_shared = any(column.texts) and all(cell in beside for cell, *beside in rows)
        if not (is_shared and column.heads <= left.heads | right.heads):
            kept.append(column)
    return kept + columns[1:][-1:]


def _joined(columns: list[TidyColumn], grid: Grid) -> list[TidyColumn]:
    joined = columns[:1]
    for column in columns[1:]:
        left = joined[-1]
        shares_heading = left.heads <= column.heads or left.heads >= column.heads
        if shares_heading and (both := _join(left, column, grid)):
            joined[-1] = both
        else:
            joined.append(column)
    return joined


def _join(left: TidyColumn, right: TidyColumn, grid: Grid) -> TidyColumn | None:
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
    return TidyColumn(left.cols + right.cols, texts, cells, left.heads | right.heads)


def _is_misplaced_heading(left: TidyColumn, right: TidyColumn, grid: Grid) -> bool:
    """A typeset heading over nothing, just left of values under no heading."""
    if right.heads or not left.cols[0] or any(left.texts):
        return False
    return not any(map(grid.scope, left.heads))


def _as_prefix(text: str, column: TidyColumn) -> str:
    """How a text is written before its neighbour on the right, if it belongs there."""
    if _PREFIX.fullmatch(text):
        return text
    return f"{text} " if not column.heads and (text in _BULLETS or text in _CHECK_BOXES) else ""


def _as_suffix(before: str, text: str, column: TidyColumn) -> str:
    """How a text is written after its neighbour on the left, if it belongs there."""
    if text in _CHECK_BOXES:
        return "" if column.heads else f" {text}"
    if not ends_like_value(before):
        return ""
    if _SUFFIX.fullmatch(text):
        return text
    # A currency sign follows its number only under that number's heading; else it leads the next.
    if _WORD_SUFFIX.fullmatch(text) or (column.heads and text != "$" and _PREFIX.fullmatch(text)):
        return text if text[0] == ")" else f" {text}"
    return ""
