"""The small networks that weigh evidence where rules stall. `training/` makes their weights."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import chain
from math import exp

import numpy as np
from numpy.typing import NDArray


@cache
def layers(name: str) -> list[NDArray[np.float64]]:
    with (
        (files(__package__) / "weights" / f"{name}.npz").open("rb") as file,
        np.load(file) as saved,
    ):
        return [saved[key].astype(float) for key in ("inner", "inner_bias", "outer", "outer_bias")]


def log_odds(name: str, evidence: Sequence[Sequence[float]] | NDArray[np.float64]) -> list[float]:
    """One verdict for each row of evidence, from one hidden layer."""
    if not len(evidence):
        return []
    inner, inner_bias, outer, outer_bias = layers(name)
    seen = np.fromiter(chain.from_iterable(evidence), float).reshape(len(evidence), -1)
    hidden = np.maximum(seen.dot(inner) + inner_bias, 0)
    # Rounded, so that the last bits of another machine's arithmetic change no decision.
    return [round(odds * 1e4) / 1e4 for odds in (hidden.dot(outer) + outer_bias).tolist()]


def chance(odds: float) -> float:
    return 1 / (1 + exp(min(-odds, 30)))
