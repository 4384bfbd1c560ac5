from itertools import combinations

import numpy as np
import pytest

from gridwright.layout.model import Links
from gridwright.layout.structure.grouping import best_cuts, components


@pytest.mark.parametrize("seed", range(30))
def test_no_other_cuts_keep_more_of_the_odds(seed):
    rng = np.random.default_rng(seed)
    places = rng.integers(0, 7, 12).astype(np.float32)
    links = Links(*rng.integers(0, 12, (2, 25)), rng.normal(0, 4, 25))

    def worth(cuts):
        sides = np.searchsorted(cuts, places)
        return links.odds[sides[links.ones] == sides[links.others]].sum() - 0.5 * len(cuts)

    best = max(worth(cuts) for n in range(7) for cuts in combinations(np.arange(6) + 0.5, n))
    assert worth(best_cuts(places, np.arange(12), links, 0.1)) == pytest.approx(best)


def test_components_are_named_by_their_first_token():
    ones, others = np.array([[5, 1, 3, 6], [3, 4, 0, 5]])
    assert components(8, ones, others).tolist() == [0, 1, 2, 0, 1, 0, 0, 7]


def test_thousands_of_rows_are_each_cut_off():
    tokens = np.arange(6000)
    links = Links(tokens[:-1], tokens[1:], np.where(tokens[1:] % 2, 5.0, -5.0))
    cuts = best_cuts(tokens.astype(np.float32), tokens, links, 0.1)
    assert cuts.tolist() == np.arange(1.5, 5999, 2).tolist()
