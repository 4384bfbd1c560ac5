"""The kinds of array that the stages hand on."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

_CHUNK = 256


def chunks(count: int) -> Iterator[slice]:
    """To compare items with others a chunk at a time, so that memory stays in bounds."""
    return (slice(start, start + _CHUNK) for start in range(0, count, _CHUNK))


def expand_groups(sizes: NDArray[Any]) -> tuple[Indices, Indices]:
    """For groups of these sizes: the group of each member, and its place in that group."""
    groups = np.arange(len(sizes)).repeat(sizes)
    return groups, np.arange(len(groups)) - (sizes.cumsum() - sizes)[groups]


def count_near(places: Floats, among: Floats, reach: float | Floats) -> Indices:
    """For each place, how many of the others lie within reach."""
    ordered = np.sort(among)
    return ordered.searchsorted(places + reach) - ordered.searchsorted(places - reach)


def median(values: Floats) -> float:
    return float(np.sort(values)[len(values) // 2])


def chance(odds: Floats) -> Floats:
    """From log odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))
