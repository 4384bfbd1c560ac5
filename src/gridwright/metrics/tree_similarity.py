"""TEDS (Zhong, ShafieiBavani and Jimeno Yepes, 2020), exact, on trees of rows and cells.

An edit script's cost is the number of nodes in both trees less the gain of the nodes that it
matches, a pair gaining 2 less the cost of renaming. Two rows are either matched, and their cells
only with each other, or their cells are free to match across row ends. So the distance is one
alignment of the two cell sequences, with a short cut from the starts of two rows to their ends.
"""

from itertools import chain

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from gridwright.core.limits import Limits
from gridwright.metrics.alignment import best_gains, extended
from gridwright.metrics.normalized import Floats, Leaf, Scorable, check_pair_limit, normalized

Rows = list[list[Leaf]]
_EMPTY_ROW: list[Leaf] = [("", 0, 0)]  # a row with no cells is a leaf, and can be renamed to a cell


def teds(truth: Scorable, result: Scorable, *, limits: Limits | None = None) -> float:
    """From 0 to 1: how little editing turns the result's rows, spans and text into the truth's."""
    return _similarity(normalized(truth).rows, normalized(result).rows, limits)


def teds_struct(truth: Scorable, result: Scorable, *, limits: Limits | None = None) -> float:
    """TEDS without the text."""
    return _similarity(_shape(truth), _shape(result), limits)


def _shape(table: Scorable) -> Rows:
    return [[("", *cell[1:]) for cell in row] for row in normalized(table).rows]


def _similarity(first: Rows, second: Rows, limits: Limits | None) -> float:
    most_nodes = max(_nodes(first), _nodes(second), 1)
    for _ in "start", "end":  # equal rows at either end match each other at no cost
        same = _shared_start(first, second)
        first, second = first[same:][::-1], second[same:][::-1]
    shorter, longer = sorted((first, second), key=_nodes)
    check_pair_limit(_nodes(shorter), _nodes(longer), limits)
    distance = _nodes(first) + _nodes(second) - (_best_gain(shorter, longer) if shorter else 0)
    return max(0.0, 1 - distance / most_nodes)


def _nodes(rows: Rows) -> int:
    return len(rows) + sum(map(len, rows))


def _shared_start(first: Rows, second: Rows) -> int:
    differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _best_gain(first: Rows, second: Rows) -> float:
    leaves = _Leaves(second)
    line = np.zeros(leaves.count + 1)
    for row in first:
        gains = leaves.gains(row or _EMPTY_ROW)
        as_rows = line[leaves.starts] + 2 + (best_gains(leaves.by_row(gains)) if row else 0)
        for cell in gains:
            line = extended(line, cell)
        line[leaves.ends] = np.maximum(line[leaves.ends], as_rows)
        line = np.maximum.accumulate(line)
    return float(line[-1])


class _Leaves:
    """One tree's leaves, ready to be compared with a row of the other at a time."""

    def __init__(self, rows: Rows) -> None:
        cells = list(chain.from_iterable(row or _EMPTY_ROW for row in rows))
        self.count = len(cells)
        self.texts = list(dict.fromkeys(cell[0] for cell in cells))
        numbers = {text: number for number, text in enumerate(self.texts)}
        self.text_numbers = np.array([numbers[cell[0]] for cell in cells])
        self.spans = _span_keys(cells)
        lengths = np.array([len(row) for row in rows])
        self.ends = np.cumsum(np.maximum(lengths, 1))
        self.starts = self.ends - np.maximum(lengths, 1)
        places = np.arange(lengths.max())
        self.is_cell = places < lengths[:, None]
        self.cell_at = np.where(self.is_cell, self.starts[:, None] + places, 0)

    def gains(self, row: list[Leaf]) -> Floats:
        """Of each cell of the row with each leaf. Other spans cost a whole rename."""
        texts = [cell[0] for cell in row]
        costs = cdist(texts, self.texts, scorer=Levenshtein.normalized_distance, dtype=np.float64)
        alike = _span_keys(row)[:, None] == self.spans
        return np.where(alike, 2 - costs[:, self.text_numbers], 1.0)

    def by_row(self, gains: Floats) -> Floats:
        return gains[:, self.cell_at] * self.is_cell


def _span_keys(cells: list[Leaf]) -> NDArray[np.int64]:
    return np.array([rowspan << 32 | colspan for _, rowspan, colspan in cells], np.int64)
