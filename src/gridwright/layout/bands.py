"""The stretches of a table between its wide rules, and whether each is one row or several."""

from collections import Counter
from itertools import pairwise

from gridwright.layout.draft import Draft
from gridwright.layout.pairs import Pair
from gridwright.layout.wording import DATE


class Bands:
    def __init__(self, draft: Draft, pairs: list[Pair]) -> None:
        self.of_line = _edges_above(draft)
        self.last = self.of_line[-1]
        # For each band, how many lines and how many figures each column has in it
        self.lines = [[0] * draft.width for _ in range(self.last + 1)]
        figures = [[0] * draft.width for _ in range(self.last + 1)]
        self.heights = [0] * (self.last + 1)
        for number, band in enumerate(self.of_line):
            self.heights[band] += 1
            for piece in draft.pieces[number]:
                self.lines[band][piece.col] += 1
                figures[band][piece.col] += piece.head.kind >= DATE
        self.fewest_lines = [min(filter(None, counts)) for counts in self.lines]
        self.fewest_figures = [min(filter(None, counts), default=0) for counts in figures]
        self.one_row_share = self.fewest_lines.count(1) / len(self.lines)
        self._are_boxes = draft.walled_share > 0.5 and self.last > 0
        if self._are_boxes:
            self._fresh_lines = _fresh_lines(draft, pairs)
            whole = (pair.above for pair in pairs if is_written_as_one(draft, pair))
            self._flowing = {(self.of_line[piece.line], piece.col) for piece in whole}

    def is_boxed(self, pair: Pair) -> bool:
        """Both are in one box of a fully ruled table, and nothing shows it to hold several rows."""
        above, below = pair.lines
        band = self.of_line[above]
        if not self._are_boxes or band != self.of_line[below] or below in self._fresh_lines:
            return False
        if (band, pair.above.col) in self._flowing:
            return True
        is_one_row = self.fewest_lines[band] == 1 and self.fewest_figures[band] < 2
        return is_one_row and self.last > 1 and self.one_row_share > 0.6


def is_written_as_one(draft: Draft, pair: Pair) -> bool:
    """A scan's order says nothing."""
    if not pair.is_one_run or draft.is_scan:
        return False
    return 0.7 < pair.below.head.size / pair.above.head.size < 1.4


def _edges_above(draft: Draft) -> list[int]:
    half = (draft.extents[-1][1] - draft.extents[0][0]) / 2
    counts = [0]
    for above, below in pairwise(draft.lines):
        length = 0.0
        for edge in draft.ruling.across.between(above.middle, below.middle):
            length += edge.end - edge.start
        counts.append(counts[-1] + (length > half))
    return counts


def _fresh_lines(draft: Draft, pairs: list[Pair]) -> set[int]:
    """Lines that open a row inside a box: by content order, or after a blank in each column."""
    is_ordered = not draft.is_scan and any(pair.is_one_run for pair in pairs)
    fresh = {pair.below.line for pair in pairs if is_ordered and not pair.follows}
    spaced = [pair.below for pair in pairs if pair.pitch > 1.9]
    counts = Counter(piece.line for piece in spaced)
    return fresh | {piece.line for piece in spaced if piece.col == 0 and counts[piece.line] > 1}
