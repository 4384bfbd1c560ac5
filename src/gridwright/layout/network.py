"""The small networks that weigh evidence where rules stall. `training/` makes their weights."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import chain
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_name("weights")


@cache
def layers(name: str) -> tuple[NDArray[np.float64], ...]:
    """A file has a column for each hidden unit: its weights, bias, weight out and bias out."""
    saved = np.load(WEIGHTS / f"{name}.npy").astype(float)
    return saved[:-3], saved[-3], saved[-2], saved[-1, :1]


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
