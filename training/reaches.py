"""For some cells of a labelled table, the runs that each might cover, with the true one first."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from gridwright.layout.model.features import Graph
from gridwright.layout.model.runs import Lattice, Runs, find_runs
from gridwright.layout.structure.grouping import members
from training.examples import CELL, COL, HEADER, LAST_COL, LAST_ROW, ROW, TABLE, TALL, UNKNOWN, WIDE

CHOICES = 12  # runs for each cell; one with fewer repeats some
_MOST_CELLS = 8
_AXES = (WIDE, COL, LAST_COL), (TALL, ROW, LAST_ROW)


def reaches(graph: Graph, labels: np.ndarray, rng: Generator) -> Iterator[Runs]:
    """Of one table of the page, across and down."""
    is_placed = labels[:, CELL] != UNKNOWN
    odds = is_placed * (0.003 + 0.05 * (labels[:, HEADER] == 1))
    is_asked = is_placed & ((labels[:, [WIDE, TALL]].T == 1) | (rng.random((2, len(odds))) < odds))
    if not is_asked.any():
        return
    number = rng.choice(labels[is_asked.any(axis=0), TABLE])
    tokens = np.flatnonzero(is_placed & (labels[:, TABLE] == number))
    (xs, cols), (ys, rows) = (_cuts(graph, labels, tokens, axis) for axis in (0, 1))
    if not (len(cols) and len(rows)) or (np.diff(xs) <= 0).any() or (np.diff(ys) <= 0).any():
        return
    places = np.array([xs.searchsorted(graph.centres[0]), ys.searchsorted(graph.centres[1])])
    for axis, ranks in enumerate((cols, rows)):
        asked = tokens[np.isin(labels[tokens, CELL], labels[tokens[is_asked[axis, tokens]], CELL])]
        if cells := [asked[own] for own in members(labels[asked, CELL])]:
            runs = find_runs(graph, Lattice(tokens, places, (xs, ys)), cells, axis)
            first, last = labels[[cell[0] for cell in cells]][:, _AXES[axis][1:]].T
            truth = ranks.searchsorted(first), ranks.searchsorted(last, "right") - 1
            yield from _sampled(runs, *truth, rng)


def _cuts(
    graph: Graph, labels: np.ndarray, tokens: np.ndarray, axis: int
) -> tuple[np.ndarray, np.ndarray]:
    """Between the columns or rows that have text of their own, and the numbers of those."""
    merged, first, _ = _AXES[axis]
    plain = tokens[labels[tokens, merged] == 0]
    plain = plain[np.lexsort((graph.centres[axis, plain], labels[plain, first]))]
    numbers, starts = np.unique(labels[plain, first], return_index=True)
    centres = graph.centres[axis, plain]
    return (centres[starts[1:] - 1] + centres[starts[1:]]) / 2, numbers


def _sampled(runs: Runs, firsts: np.ndarray, lasts: np.ndarray, rng: Generator) -> Iterator[Runs]:
    """Runs that are nearly right teach most."""
    errors = abs(runs.firsts - firsts[runs.cells]) + abs(runs.lasts - lasts[runs.cells])
    order = np.lexsort((errors * rng.uniform(0.15, 1, len(errors)), runs.cells))
    counts = np.bincount(runs.cells)
    starts = counts.cumsum() - counts
    cells = rng.permutation(np.flatnonzero((errors[order[starts]] == 0) & (counts > 1)))
    if len(cells := cells[:_MOST_CELLS, None]):
        ranks = np.where(
            np.arange(CHOICES), 1 + np.arange(-1, CHOICES - 1) % (counts[cells] - 1), 0
        )
        chosen = order[starts[cells] + ranks].ravel()
        used, ends = np.unique(runs.ends[chosen].ravel(), return_inverse=True)
        is_repeat = np.arange(CHOICES) >= counts[cells]
        yield runs._replace(
            witnesses=runs.witnesses[used],
            end_features=runs.end_features[used],
            cells=np.where(is_repeat, UNKNOWN, cells).ravel(),
            ends=ends.reshape(-1, 2),
            features=runs.features[chosen],
        )
