"""The stretches of a table between its wide rules, and whether each is one row or several."""

from collections import Counter
from itertools import pairwise

from gridwright.layout.draft import Draft
from gridwright.layout.pairs import Pair
from gridwright.layout.wording import DATE

_BLANK_LINE = 1.9  # text sizes from one baseline to the next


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
        self._single_rows = self._written_as_rows(draft, pairs) if self.last > 1 else set()
        self._are_boxes = draft.walled_share > 0.5 and self.last > 0
        if self._are_boxes:
            self._fresh_lines = _fresh_lines(draft, pairs)
            whole = (pair.above for pair in pairs if is_written_as_one(draft, pair))
            self._flowing = {(self.of_line[piece.line], piece.col) for piece in whole}

    def _written_as_rows(self, draft: Draft, pairs: list[Pair]) -> set[int]:
        """The bands that the file writes cell by cell, with a column that has no blank line."""
        bands = {self.of_line[p.above.line] for p in pairs if is_written_as_one(draft, p)}
        spaced = set()
        for pair in pairs if bands else ():
            band = self.of_line[pair.above.line]
            if band == self.of_line[pair.below.line]:
                if not pair.follows or (pair.are_figures and not pair.is_broken_figure):
                    bands.discard(band)
                elif pair.pitch > _BLANK_LINE:
                    spaced.add((band, pair.above.col))
        return {
            band
            for band in bands
            if any(
                count and (band, col) not in spaced for col, count in enumerate(self.lines[band])
            )
            and band < self.last + is_closed(draft)
        }

    def is_one_cell(self, pair: Pair) -> bool:
        """Both are in a band that the rules and the file's order show to be a single row."""
        band = self.of_line[pair.above.line]
        return band in self._single_rows and band == self.of_line[pair.below.line]

    def is_boxed(self, pair: Pair) -> bool:
        """Both are in one box of a fully ruled table, and nothing shows it to hold several rows."""
        above, below = pair.lines
        band = self.of_line[above]
        if not self._are_boxes or band != self.of_line[below] or below in self._fresh_lines:
            return False
        if (band, pair.above.col) in self._flowing:
            return True
        is_one_row = self.fewest_lines[band] == 1 and self.fewest_figures[band] < 2
        has_rows = self.last > 1 or self.heights[0] > 4  # and not only a header and a body
        return is_one_row and has_rows and self.one_row_share > 0.6


def is_written_as_one(draft: Draft, pair: Pair) -> bool:
    """A scan's order says nothing."""
    if not pair.is_one_run or draft.is_scan:
        return False
    return 0.7 < pair.below.head.size / pair.above.head.size < 1.4


def is_closed(draft: Draft) -> bool:
    last = draft.lines[-1]
    return bool(draft.ruling.across.between(last.middle, last.bottom + 2 * draft.size))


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
    spaced = [pair.below for pair in pairs if pair.pitch > _BLANK_LINE]
    counts = Counter(piece.line for piece in spaced)
    return fresh | {piece.line for piece in spaced if piece.col == 0 and counts[piece.line] > 1}
