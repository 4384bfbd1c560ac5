"""The best order-keeping match between two sequences, which both TEDS and GriTS are built on.

A line holds the best gain of the items taken so far from the first sequence against each prefix of
the second, the empty one included. Leading axes are separate problems, solved at once.
"""

from collections.abc import Iterable
from functools import reduce
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from gridwright.metrics.normalized import Floats

_MATCH, _SKIP_FIRST, _SKIP_SECOND = range(3)


def extended(line: Floats, gains: Floats) -> Floats:
    """The line after one more item, which gains so much with each item of the second sequence."""
    after = line.copy()
    np.maximum(line[..., 1:], line[..., :-1] + gains, out=after[..., 1:])
    return np.maximum.accumulate(after, axis=-1, out=after)


def best_gains(gains: Floats) -> Floats:
    """For gains by first item, problem and second item: the best total of each problem."""
    line = np.zeros((*gains.shape[1:-1], gains.shape[-1] + 1))
    return reduce(extended, gains, line)[..., -1]


def best_pairs(blocks: Iterable[Floats], length: int) -> tuple[list[int], list[int]]:
    """The matched indexes of both sequences, from the gains of some first items at a time.

    Ties go as in the GriTS authors' implementation.
    """
    lines, moves = np.zeros((1, length + 1)), list[NDArray[np.int8]]()
    for gains in blocks:
        lines = np.array(list(accumulate(gains, extended, initial=lines[-1])))
        before, after = lines[:-1], lines[1:, 1:]
        skip = np.where(after == before[:, 1:], _SKIP_FIRST, _SKIP_SECOND)
        moves.extend(np.where(after == before[:, :-1] + gains, _MATCH, skip).astype(np.int8))
    firsts, seconds = [], []
    first, second = len(moves) - 1, length - 1
    while first >= 0 and second >= 0:
        move = int(moves[first][second])
        if move == _MATCH:
            firsts.append(first)
            seconds.append(second)
        first, second = first - (move != _SKIP_SECOND), second - (move != _SKIP_FIRST)
    return firsts[::-1], seconds[::-1]
