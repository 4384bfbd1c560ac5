"""GriTS (Smock, Pesala and Abraham, 2023): the F-score of two grids' most similar substructures.

Rows and columns are aligned apart, as in the paper's factored heuristic, and the score is what
the two alignments together achieve: its lower bound.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from gridwright.core.limits import Limits
from gridwright.metrics.alignment import best_gains, best_pairs, extended
from gridwright.metrics.normalized import Floats, Matrix, Scorable, check_pair_limit, normalized

Entries = list[Any]  # texts or boxes
Similarity = Callable[[Entries, Entries], Floats]  # of each entry of one list with each of another
Pairs = tuple[list[int], list[int]]

_PAIRS_AT_ONCE = 50_000  # of entries; so many stay in the processor's cache
_STRETCH = 32  # matched entries that are compared at once, of which only the diagonal is needed


def grits_top(truth: Scorable, result: Scorable, *, limits: Limits | None = None) -> float:
    """From 0 to 1: how alike the rows, columns and merged cells are."""
    spans = normalized(truth).span_matrix(), normalized(result).span_matrix()
    return _grits(*spans, _overlaps, limits)


def grits_con(truth: Scorable, result: Scorable, *, limits: Limits | None = None) -> float:
    """From 0 to 1: how alike the texts at corresponding positions are."""
    texts = normalized(truth).text_matrix(), normalized(result).text_matrix()
    return _grits(*texts, _shared_characters, limits)


def grits_loc(truth: Scorable, result: Scorable, *, limits: Limits | None = None) -> float | None:
    """From 0 to 1: how well corresponding cells' boxes overlap. None unless both have boxes."""
    true, found = normalized(truth).box_matrix, normalized(result).box_matrix
    return None if true is None or found is None else _grits(true, found, _overlaps, limits)


def _grits(truth: Matrix, result: Matrix, similarity: Similarity, limits: Limits | None) -> float:
    sizes = len(truth.entries), len(result.entries)
    if truth == result or not any(sizes):
        return 1.0
    if not all(sizes):
        return 0.0
    check_pair_limit(*sizes, limits)
    rows, cols = _substructures(truth, result, similarity)
    true, found = _kept(truth, rows[0], cols[0]), _kept(result, rows[1], cols[1])
    stretches = (slice(at, at + _STRETCH) for at in range(0, len(true), _STRETCH))
    return 2 * sum(float(similarity(true[it], found[it]).trace()) for it in stretches) / sum(sizes)


def _kept(matrix: Matrix, rows: list[int], cols: list[int]) -> Entries:
    return [matrix.entries[row * matrix.width + col] for row in rows for col in cols]


def _substructures(truth: Matrix, result: Matrix, similarity: Similarity) -> tuple[Pairs, Pairs]:
    """The matched rows and the matched columns, from one pass over the truth's rows."""
    found, found_numbers = _distinct(result.entries)
    column_lines = np.zeros((truth.width, result.width, result.height + 1))
    step = truth.width * max(1, _PAIRS_AT_ONCE // (truth.width * len(result.entries)))

    def row_gains() -> Iterator[Floats]:
        nonlocal column_lines
        for at in range(0, len(truth.entries), step):
            true, true_numbers = _distinct(truth.entries[at : at + step])
            gains = similarity(true, found).take(found_numbers, 1).take(true_numbers, 0)
            gains = gains.reshape(-1, truth.width, result.height, result.width)
            column_lines = reduce(extended, gains.swapaxes(2, 3), column_lines)
            yield best_gains(gains.swapaxes(0, 1))

    rows = best_pairs(row_gains(), result.height)
    return rows, best_pairs([column_lines[..., -1]], result.width)


def _distinct(entries: Entries) -> tuple[Entries, NDArray[np.intp]]:
    """The different entries, and the number of each one's among them."""
    numbers: dict[Any, int] = {}
    own = np.array([numbers.setdefault(entry, len(numbers)) for entry in entries])
    return list(numbers), own


def _shared_characters(first: Entries, second: Entries) -> Floats:
    """Twice the longest common subsequence, over both lengths."""
    shared = cdist(first, second, scorer=LCSseq.similarity, dtype=np.float64)
    lengths = np.add.outer(list(map(len, first)), list(map(len, second)))
    shares: Floats = np.divide(2 * shared, lengths, out=np.ones(shared.shape), where=lengths > 0)
    return shares


def _overlaps(first: Entries, second: Entries) -> Floats:
    """Intersection over union. Two cells that both have no box agree."""
    one, other = np.array(first, float).T[:, :, None], np.array(second, float).T[:, None, :]
    shared = _area(np.maximum(one[:2], other[:2]), np.minimum(one[2:], other[2:]))
    union = _area(one[:2], one[2:]) + _area(other[:2], other[2:]) - shared
    overlap: Floats = np.divide(shared, union, out=np.ones_like(union), where=union > 0)
    return overlap


def _area(top_left: Floats, bottom_right: Floats) -> Floats:
    width, height = np.maximum(bottom_right - top_left, 0)
    area: Floats = width * height
    return area
