"""Examples as the network's inputs, and the answers that it should give."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gridwright.layout.model.features import Graph
from gridwright.layout.model.network import Inputs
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

_REACH_PAIRS = 8  # for each merged cell's token, to learn how far it reaches
_MOST_REACHING = 24


class Batch(NamedTuple):
    inputs: Inputs
    ones: np.ndarray
    others: np.ndarray
    pair_features: np.ndarray
    token_answers: np.ndarray  # 1, 0 or UNKNOWN
    pair_answers: np.ndarray
    weights: np.ndarray  # of each token, so that a crowded page does not drown the others


def batch_of(example: Example, rng: Generator) -> Batch:
    graph, labels = Graph(example.page), example.labels
    around = graph.neighbour_features()
    # Pairs far from any table teach nothing, and so do most of those within a long one.
    is_asked = (graph.neighbours.T >= 0) & (rng.random((len(labels), 6)) < 0.6)
    ones, directions = np.nonzero(is_asked & (labels[:, TABLE] != UNKNOWN)[:, None])
    far_ones, far_others = _reach_pairs(example, rng)
    features = np.concatenate([around[ones, directions], graph.pair_features(far_ones, far_others)])
    others = np.concatenate([graph.neighbours[directions, ones], far_others])
    ones = np.concatenate([ones, far_ones])
    token_answers = np.minimum(labels[:, TABLE : TALL + 1], 1)
    weights = np.full(len(labels), min(2, (150 / len(labels)) ** 0.5), np.float32)
    # Headings and merged cells are few, and a table is wrong if one of them is.
    weights *= 1 + 1.5 * (labels[:, [HEADER, WIDE, TALL]] == 1).any(axis=1)
    answers = _pair_answers(labels[ones], labels[others])
    return Batch(Inputs.of(graph, around), ones, others, features, token_answers, answers, weights)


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


def _reach_pairs(example: Example, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Tokens that may be merged, each with tokens of the columns or rows around it."""
    labels, tokens = example.labels, example.page.tokens
    (x, y), is_placed = tokens.centres, labels[:, CELL] != UNKNOWN
    ones, others = [], []
    for merged, (across, down) in ((WIDE, (25, 2)), (TALL, (8, 6))):
        odds = 0.01 + 0.1 * (labels[:, HEADER] == 1) + (labels[:, merged] == 1)
        own = rng.permutation(np.flatnonzero(is_placed & (rng.random(len(x)) < odds)))
        own = own[:_MOST_REACHING, None]
        distances = (abs(x - x[own]) / across + abs(y - y[own]) / down) / tokens.sizes[own]
        distances -= rng.gumbel(size=distances.shape)
        is_eligible = (labels[:, TABLE] == labels[own, TABLE]) & (labels[:, merged] == 0)
        nearest = np.where(is_eligible, distances, np.inf).argsort(axis=1)[:, :_REACH_PAIRS]
        is_kept = np.take_along_axis(is_eligible, nearest, axis=1)
        ones.append(np.broadcast_to(own, nearest.shape)[is_kept])
        others.append(nearest[is_kept])
    return np.concatenate(ones), np.concatenate(others)


def concatenated(batches: list[Batch]) -> Batch:
    shifted, tokens, lines = [], 0, 0
    for batch in batches:
        inputs = batch.inputs
        neighbours = np.where(inputs.neighbours < 0, -1, inputs.neighbours + tokens)
        inputs = inputs._replace(neighbours=neighbours, lines=inputs.lines + lines)
        shifted.append((*inputs, batch.ones + tokens, batch.others + tokens, *batch[3:]))
        tokens, lines = tokens + len(inputs.lines), inputs.lines[-1] + 1
    fields = [np.concatenate(parts) for parts in zip(*shifted, strict=True)]
    return Batch(Inputs(*fields[:4]), *fields[4:])


def padded(batch: Batch) -> Batch:
    """To one of a few sizes, since PyTorch compiles its kernels anew for each."""

    def pad(rows: np.ndarray, multiple: int, filler: int = 0) -> np.ndarray:
        more = np.full((-len(rows) % multiple, *rows.shape[1:]), filler, rows.dtype)
        return np.concatenate([rows, more])

    *seen, lines = batch.inputs
    return Batch(
        Inputs(*(pad(part, 128) for part in seen), pad(lines, 128, lines[-1] + 1)),
        *(pad(part, 1024) for part in (batch.ones, batch.others, batch.pair_features)),
        pad(batch.token_answers, 128, UNKNOWN),
        pad(batch.pair_answers, 1024, UNKNOWN),
        pad(batch.weights, 128),
    )
