"""Examples as the network's inputs, and the answers that it should give."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridwright.layout.model.features import Graph
from gridwright.layout.model.network import Inputs
from gridwright.layout.model.runs import Runs
from training.examples import (
    CELL,
    COL,
    HEADER,
    LAST_COL,
    LAST_ROW,
    ROW,
    TABLE,
    TALL,
    UNKNOWN,
    WIDE,
    Example,
)
from training.reaches import CHOICES, reaches


class Batch(NamedTuple):
    inputs: Inputs
    ones: np.ndarray
    others: np.ndarray
    pair_features: np.ndarray
    token_answers: np.ndarray  # 1, 0 or UNKNOWN
    pair_answers: np.ndarray
    weights: np.ndarray  # of each token, so that a crowded page does not drown the others
    runs: list[Runs]


def batch_of(example: Example, rng: Generator) -> Batch:
    graph, labels = Graph(example.page), example.labels
    around = graph.neighbour_features()
    # Pairs far from any table teach nothing, and so do most of those within a long one.
    is_asked = (graph.neighbours.T >= 0) & (rng.random((len(labels), 6)) < 0.6)
    ones, directions = np.nonzero(is_asked & (labels[:, TABLE] != UNKNOWN)[:, None])
    features, others = around[ones, directions], graph.neighbours[directions, ones]
    token_answers = np.minimum(labels[:, TABLE : TALL + 1], 1)
    weights = np.full(len(labels), min(2, (150 / len(labels)) ** 0.5), np.float32)
    # Headings and merged cells are few, and a table is wrong if one of them is.
    weights *= 1 + 1.5 * (labels[:, [HEADER, WIDE, TALL]] == 1).any(axis=1)
    answers = _pair_answers(labels[ones], labels[others])
    inputs, runs = Inputs.of(graph, around), list(reaches(graph, labels, rng))
    return Batch(inputs, ones, others, features, token_answers, answers, weights, runs)


def _pair_answers(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    same_table = (one[:, TABLE] == other[:, TABLE]) & (one[:, TABLE] > 0)
    answers = np.transpose(
        [
            same_table,
            (one[:, COL] <= other[:, LAST_COL]) & (other[:, COL] <= one[:, LAST_COL]),
            (one[:, ROW] <= other[:, LAST_ROW]) & (other[:, ROW] <= one[:, LAST_ROW]),
            one[:, CELL] == other[:, CELL],
        ]
    ).astype(np.int8)
    answers[~same_table | (one[:, CELL] == UNKNOWN) | (other[:, CELL] == UNKNOWN), 1:] = UNKNOWN
    answers[other[:, TABLE] == UNKNOWN] = UNKNOWN
    return answers


def concatenated(batches: list[Batch]) -> Batch:
    shifted, runs, tokens, lines = [], [], 0, 0
    for batch in batches:
        inputs = batch.inputs
        neighbours = np.where(inputs.neighbours < 0, -1, inputs.neighbours + tokens)
        inputs = inputs._replace(neighbours=neighbours, lines=inputs.lines + lines)
        shifted.append((*inputs, batch.ones + tokens, batch.others + tokens, *batch[3:-1]))
        runs += [
            r._replace(witnesses=r.witnesses + tokens * (r.witnesses >= 0)) for r in batch.runs
        ]
        tokens, lines = tokens + len(inputs.lines), inputs.lines[-1] + 1
    fields = [np.concatenate(parts) for parts in zip(*shifted, strict=True)]
    return Batch(Inputs(*fields[:4]), *fields[4:], runs)


def _pad(rows: np.ndarray, multiple: int, filler: int = 0) -> np.ndarray:
    more = np.full((-len(rows) % multiple, *rows.shape[1:]), filler, rows.dtype)
    return np.concatenate([rows, more])


def padded(batch: Batch) -> Batch:
    """To one of a few sizes, since PyTorch compiles its kernels anew for each."""
    *seen, lines = batch.inputs
    return Batch(
        Inputs(*(_pad(part, 128) for part in seen), _pad(lines, 128, lines[-1] + 1)),
        *(_pad(part, 1024) for part in (batch.ones, batch.others, batch.pair_features)),
        _pad(batch.token_answers, 128, UNKNOWN),
        _pad(batch.pair_answers, 1024, UNKNOWN),
        _pad(batch.weights, 128),
        [_padded_runs(batch.runs)] if batch.runs else [],
    )


def _padded_runs(parts: list[Runs]) -> Runs:
    """As one."""
    offsets = np.cumsum([0, *(len(runs.witnesses) for runs in parts[:-1])])
    parts = [runs._replace(ends=runs.ends + n) for runs, n in zip(parts, offsets, strict=True)]
    runs = Runs._make(map(np.concatenate, zip(*parts, strict=True)))
    return runs._replace(
        witnesses=_pad(runs.witnesses, 128),
        end_features=_pad(runs.end_features, 128),
        cells=_pad(runs.cells, 32 * CHOICES, UNKNOWN),
        ends=_pad(runs.ends, 32 * CHOICES),
        features=_pad(runs.features, 32 * CHOICES),
    )
