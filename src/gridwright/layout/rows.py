"""Blocks to rows."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from operator import attrgetter, itemgetter

from gridwright.layout.draft import Block, Draft
from gridwright.layout.text import phrases_to_lines

_INSET = 0.3  # of the text size: tight lines overlap, and their cores do not

Gap = tuple[float, float]


def find_rows(draft: Draft) -> None:
    cores = [_core(block) for block in draft.blocks]
    levels = sorted(set(cores))  # most blocks share theirs with the rest of their line
    ys = _needed(_boundaries(draft, _gaps(draft, cores), levels), levels)
    rows = {core: (bisect_right(ys, core[0]), bisect_left(ys, core[1])) for core in levels}
    for block, core in zip(draft.blocks, cores, strict=True):
        block.row, block.last_row = rows[core]
    _settle(draft, ys)


def use_rows(draft: Draft, given: Sequence[float]) -> None:
    """Take the user's boundaries: whatever lies between two of them is one row."""
    top, bottom = draft.lines[0].middle, draft.lines[-1].middle
    ys = sorted({y for y in given if top < y < bottom})
    draft.blocks = [piece for pieces in draft.pieces for piece in pieces]
    for block in draft.blocks:
        block.row = block.last_row = bisect_right(ys, block.head.middle)
    _settle(draft, ys)


def _core(block: Block) -> Gap:
    head = block.head
    height = head.bottom - head.top
    inset = _INSET * (height if height < head.size else head.size)
    top, bottom = head.top + inset, block.phrases[-1].bottom - inset
    return top, bottom if bottom > top else top + 1e-6


def _boundaries(draft: Draft, wanted: set[Gap], cores: list[Gap]) -> list[float]:
    """Serve the narrowest gaps first. A wider one that holds a boundary already needs no other."""
    lows: list[float] = []
    highs: list[float] = []
    strips = list(_clear_strips(draft, cores))
    gaps = sorted(wanted, key=lambda gap: (gap[1] - gap[0], gap))
    for number, (low, high) in enumerate(gaps + strips):
        index = bisect_left(highs, low)
        if index == len(lows) or lows[index] > high:
            lows.insert(index, low)
            highs.insert(index, high)
            continue
        meets_one = index + 1 == len(lows) or lows[index + 1] > high
        if number < len(gaps) and meets_one and not low <= (lows[index] + highs[index]) / 2 <= high:
            lows[index], highs[index] = max(low, lows[index]), min(high, highs[index])
    middles = sorted([(top + bottom) / 2 for top, bottom in cores])
    return [_place(draft, room, strips, middles) for room in zip(lows, highs, strict=True)]


def _place(draft: Draft, room: Gap, strips: list[Gap], middles: list[float]) -> float:
    """At a rule; through a label centred between the two rows; or else clear of all text."""
    low, high = room
    if edges := draft.ruling.across.between(low, high):
        return edges[0].at
    middle, reach = (low + high) / 2, _INSET * draft.size
    if bisect_left(middles, middle - reach) < bisect_right(middles, middle + reach):
        return middle
    first = bisect_left(strips, low, key=itemgetter(1))
    clear = [
        (max(low, top), min(high, bottom))
        for top, bottom in strips[first : first + 3]
        if top < high
    ]
    return sum(max(clear, key=lambda gap: gap[1] - gap[0], default=room)) / 2


def _needed(ys: list[float], cores: list[Gap]) -> list[float]:
    """Each row has a block that starts in it, and one that ends in it."""
    starts = {bisect_right(ys, top) for top, _ in cores}
    ends = {bisect_left(ys, bottom) for _, bottom in cores}
    return [y for row, y in enumerate(ys) if row in ends and row + 1 in starts]


def _gaps(draft: Draft, cores: list[Gap]) -> set[Gap]:
    """Each block wants a boundary between itself and the one above, at a rule if there is one."""
    bottoms = [inf] * draft.width  # of the last block in each column
    centres: dict[Gap, list[float]] = defaultdict(list)  # of the blocks under each gap
    for block, (top, bottom) in zip(draft.blocks, cores, strict=True):
        for col in block.cols if block.last_col > block.col else (block.col,):
            if bottoms[col] < top:
                centres[bottoms[col], top].append(block.head.centre)
            bottoms[col] = bottom
    gaps, reach = set(), 0.25 * draft.size
    for (low, high), unruled in centres.items():
        for at, start, end, _ in reversed(draft.ruling.across.between(low, high)):
            beside = [x for x in unruled if not start <= x <= end]
            if len(beside) < len(unruled):
                gaps.add((max(low, at - reach), min(high, at + reach)))
            unruled = beside
        if unruled:
            gaps.add((low, high))
    return gaps


def _clear_strips(draft: Draft, cores: list[Gap]) -> Iterator[Gap]:
    """So does a strip across the whole table, though no column has text on both sides of it."""
    reached = cores[0][1]
    for top, bottom in cores:
        if top - reached > 1.4 * _INSET * draft.size:
            yield reached, top
        if bottom > reached:
            reached = bottom


def _settle(draft: Draft, ys: list[float]) -> None:
    draft.ys, draft.height = ys, len(ys) + 1
    draft.blocks = _without_overlaps(draft)
    draft.rows = [[] for _ in range(draft.height)]
    for block in sorted(draft.blocks, key=attrgetter("col")):
        draft.rows[block.row].append(block)
    middles = [_middle(draft, row) for row in range(draft.height)]
    draft.dividers = [draft.ruling.across.between(low, high) for low, high in pairwise(middles)]


def _middle(draft: Draft, row: int) -> float:
    for block in draft.rows[row]:
        if block.row == block.last_row:
            return block.middle
    top = draft.ys[row - 1] if row else draft.lines[0].middle
    return (top + (draft.ys[row] if row < len(draft.ys) else draft.lines[-1].middle)) / 2


def _without_overlaps(draft: Draft) -> list[Block]:
    """No two blocks may claim one position: the earlier gives way, or takes the later in."""
    draft.owners = [[None] * draft.width for _ in range(draft.height)]
    owners, kept = draft.owners, []
    for block in draft.blocks:
        row, col = block.row, block.col
        if row == block.last_row and col == block.last_col and not owners[row][col]:
            owners[row][col] = block
            kept.append(block)
            continue
        rivals = dict.fromkeys(filter(None, (owners[r][c] for r in block.rows for c in block.cols)))
        if host := next((rival for rival in rivals if rival.row >= row), None):
            lines = phrases_to_lines(host.phrases + block.phrases)
            host.hold([phrase for line in lines for phrase in line.phrases])
            continue
        for rival in rivals:
            for line in owners[row : rival.last_row + 1]:
                line[rival.col : rival.last_col + 1] = [None] * len(rival.cols)
            rival.last_row = row - 1
        draft.claim(block)
        kept.append(block)
    return kept
