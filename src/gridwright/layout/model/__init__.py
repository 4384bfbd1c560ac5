"""The learned model: each token's role on the page, and how pairs of tokens belong together."""

from typing import NamedTuple

import numpy as np

from gridwright.layout.arrays import Flags, Floats, Indices
from gridwright.layout.model.features import Graph
from gridwright.layout.model.neighbours import find_neighbours
from gridwright.layout.model.network import Inputs, shipped_network
from gridwright.layout.model.runs import Runs
from gridwright.layout.tokens import TokenPage


class Links(NamedTuple):
    """Pairs of tokens, with a row of log odds for each."""

    ones: Indices
    others: Indices
    odds: Floats

    def where(self, chosen: Flags) -> "Links":
        return Links(self.ones[chosen], self.others[chosen], self.odds[chosen])

    def among(self, tokens: Flags) -> "Links":
        return self.where(tokens[self.ones] & tokens[self.others])

    def asking(self, question: int) -> "Links":
        """With the odds of one question alone."""
        return self._replace(odds=self.odds[:, question])


class Prediction:
    """What the model makes of a page: `odds` for each token, and `links` between neighbours."""

    def __init__(self, page: TokenPage) -> None:
        self.graph = graph = Graph(page)
        self._network = network = shipped_network()
        around = graph.neighbour_features()
        self._states = network.encode(Inputs.of(graph, around))
        self.odds: Floats = network.token_odds(self._states)
        ones, directions = np.nonzero(graph.neighbours.T >= 0)
        others = graph.neighbours[directions, ones]
        odds = network.pair_odds(self._states, ones, others, around[ones, directions])
        self.links = Links(ones, others, odds)

    def weigh(self, runs: Runs) -> Floats:
        odds: Floats = self._network.run_odds(self._states, runs)[:, 0]
        return odds

    def _ask(self, ones: Indices, others: Indices) -> Floats:
        """The odds for any pairs of tokens."""
        features = self.graph.pair_features(ones, others)
        odds: Floats = self._network.pair_odds(self._states, ones, others, features)
        return odds

    def links_among(self, tokens: Indices) -> Links:
        """As if these tokens stood alone: text beside a table may be nearer than its next line."""
        graph, is_own = self.graph, np.zeros(len(self.odds), bool)
        is_own[tokens] = True
        known, neighbours = self.links.among(is_own), graph.neighbours[:, tokens]
        is_lost = (neighbours >= 0) & ~is_own[neighbours]
        if not is_lost.any():
            return known
        nearest = find_neighbours(graph.tokens.take(tokens))
        directions, places = np.nonzero(is_lost & (nearest >= 0))
        ones, others = tokens[places], tokens[nearest[directions, places]]
        odds = self._ask(ones, others) if len(ones) else known.odds[:0]
        return Links(
            np.concatenate([known.ones, ones]),
            np.concatenate([known.others, others]),
            np.concatenate([known.odds, odds]),
        )
