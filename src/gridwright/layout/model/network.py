"""A residual network in which each token gathers from its neighbours and from its line.

It is written once, on a few operations, which training replaces with PyTorch's.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gridwright.layout.arrays import Floats, Indices
from gridwright.layout.model.features import Graph
from gridwright.layout.model.runs import Runs

WEIGHTS = Path(__file__).with_name("weights.npz")
STEPS = (1, 1, 2, 4, 1, 8, 2, 1)  # how far away each layer's neighbours are

# The outputs are log odds. For a token: it is in a table, in a header, a title or a note; its
# cell reaches over several columns or several rows.
IN_TABLE, IN_HEADER, IN_TITLE, IN_NOTE, IS_WIDE, IS_TALL = range(6)
# For a pair of tokens: they share a table, a column, a row or a cell.
SAME_TABLE, SAME_COLUMN, SAME_ROW, SAME_CELL = range(4)


class Inputs(NamedTuple):
    features: Any  # of each token and its neighbours
    embeddings: Any
    neighbours: Any  # a column for each direction; -1 for none
    lines: Any

    @classmethod
    def of(cls, graph: Graph, neighbour_features: Floats) -> "Inputs":
        around = neighbour_features.reshape(len(graph.lines), -1)
        features = np.concatenate([graph.token_features(), around], axis=1)
        return cls(features, graph.tokens.embeddings, graph.neighbours.T, graph.lines)


class Network:
    def __init__(self, weights: Mapping[str, Any]) -> None:
        self.weights = weights

    def encode(self, inputs: Inputs) -> Any:
        """Each token's state."""
        words = self.gather(self.weights["embeddings"], inputs.embeddings)
        state = self.perceptron("input", self.join([inputs.features, words]))
        hops = _hops(inputs.neighbours)
        for layer, steps in enumerate(STEPS):
            own = self.normalized(state)
            told = self.linear(f"{layer}.tell", own)
            heard = self.gather(self.padded(told), hops[steps]), self.line_means(told, inputs.lines)
            state = state + self.perceptron(f"{layer}", self.join([own, *heard]))
        return self.normalized(state)

    def token_odds(self, states: Any) -> Any:
        return self.perceptron("token", states)

    def pair_odds(self, states: Any, ones: Indices, others: Indices, features: Any) -> Any:
        one = self.gather(self.linear("pair.one", states), ones[:, None])
        other = self.gather(self.linear("pair.other", states), others[:, None])
        return self.perceptron("pair", self.relu(one + other + self.linear("pair.seen", features)))

    def run_odds(self, states: Any, runs: Runs) -> Any:
        """Among the runs of one cell, only the differences count."""
        told = self.gather(self.padded(self.linear("end.tell", states)), runs.witnesses)
        ends = self.perceptron("end", self.join([told, runs.end_features]))
        return self.perceptron("run", self.join([self.gather(ends, runs.ends), runs.features]))

    def perceptron(self, name: str, rows: Any) -> Any:
        return self.linear(f"{name}.out", self.relu(self.linear(f"{name}.in", rows)))

    def linear(self, name: str, rows: Any) -> Any:
        result = rows @ self.weights[name]
        result += self.weights[f"{name}.bias"]
        return result

    def relu(self, rows: Any) -> Any:
        return np.maximum(rows, np.zeros(rows.shape[1], rows.dtype), out=rows)

    def normalized(self, rows: Any) -> Any:
        return rows / np.sqrt(np.vecdot(rows, rows) / rows.shape[1] + 1e-6)[:, None]

    def join(self, parts: list[Any]) -> Any:
        return np.concatenate(parts, axis=1)

    def padded(self, rows: Any) -> Any:
        """With a row of zeros, for the index -1."""
        return np.concatenate([rows, np.zeros_like(rows[:1])])

    def gather(self, rows: Any, indices: Indices) -> Any:
        return rows.take(indices.ravel(), axis=0).reshape(-1, indices.shape[1] * rows.shape[1])

    def line_means(self, rows: Any, lines: Indices) -> Any:
        counts = np.bincount(lines)
        sums = np.add.reduceat(rows, counts.cumsum() - counts)
        return (sums / counts[:, None].astype(np.float32))[lines]


def _hops(neighbours: Indices) -> dict[int, Indices]:
    """The tokens that lie 1, 2, 4 and 8 steps away in each direction."""
    hops, directions = {1: neighbours}, np.arange(6)
    for steps in (1, 2, 4):
        hops[2 * steps] = np.where(hops[steps] < 0, -1, hops[steps][hops[steps], directions])
    return hops


@cache
def shipped_network() -> Network:
    with np.load(WEIGHTS) as stored:
        return Network({name: stored[name].astype(np.float32) for name in stored})
