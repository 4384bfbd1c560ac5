"""Single rows that went wrong, while the others stayed near to where they were."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, count
from math import log10
from operator import ne
from typing import Any, NamedTuple

from gridwright.contracts.drift.events import Event
from gridwright.contracts.drift.values.comparison import (
    SHIFTED,
    SWAPPED,
    Comparison,
    evidence_needed,
)
from gridwright.contracts.drift.values.movement import as_float, digits

_STEADY = 0.1  # the share by which the calmer rows of a steady column move, at most


class _Jump(NamedTuple):
    """A value that moved much further than its column's others."""

    row: int  # among the new records
    key: str
    old: Any
    new: Any
    step: float
    usual: float  # the share by which those others move

    def evidence_of(self, guess: Any) -> float:
        """The evidence that the new value comes from a guess, and not from the old value."""
        new, guess = as_float(self.new), as_float(guess)
        miss, near = abs(new - guess), self.usual * abs(guess)
        if not new or miss > 4 * near + abs(new) / 100 + self.step / 2:
            return 0
        return log10((abs(new - as_float(self.old)) + self.step) / (max(miss, near) + self.step))

    @property
    def is_by_power_of_ten(self) -> bool:
        old, new = abs(as_float(self.old)), abs(as_float(self.new))
        power = log10(new / old) if min(old, new) > 10 * self.step else 0
        return abs(power) > 1.9 and abs(power - round(power)) < 0.06


def single_jumps(both: Comparison) -> Iterator[Event]:
    rows: dict[int, list[_Jump]] = defaultdict(list)
    for key in both.samples if both.has_unique_keys and not both.is_mostly_new else ():
        jumps = _jumps(both, key)
        yield from _rescaled(both, key, jumps)
        for jump in jumps:
            rows[jump.row].append(jump)
    yield from _moved_sideways(both, [jumps for jumps in rows.values() if jumps[1:]])


def _jumps(both: Comparison, key: str) -> list[_Jump]:
    old, new = both.samples[key]
    pairs = zip(old.values, new.values, strict=True)
    moves = sorted(abs(now / then - 1) for then, now in pairs if then and now)
    if not moves or (usual := 1.5 * moves[int(0.3 * len(moves) + 0.4)]) > _STEADY:
        return []
    # Where most values stand still, any move is a jump. Decimals and floats do not mix, hence int.
    times = int(1 / max(4.5 * usual, _STEADY)) if usual else 10**9
    return [
        _Jump(row, key, then, now, new.step, usual)
        for row, then, now in zip(both.new_rows, *both.aligned[key], strict=True)
        if not (then and now and times * abs(now - then) < abs(then)) and then != now
    ]


def _rescaled(both: Comparison, key: str, jumps: Sequence[_Jump]) -> Iterator[Event]:
    were_negative = (jump for jump in jumps if as_float(jump.old) < 0)
    unsigned = [jump.row for jump in were_negative if jump.evidence_of(-jump.old) > 0.8]
    if unsigned[1:] and min(filter(None, both.whole[key][1])) > 0:
        yield both.event("values_rescaled", [key], "the minus sign is gone", unsigned)
    scaled = [jump.row for jump in jumps if jump.is_by_power_of_ten]
    others = len(both.new_rows) - len(scaled)
    if scaled and others > 1 and len(jumps) - len(scaled) <= others / 3:
        yield both.event("values_rescaled", [key], "the value moved by a power of ten", scaled)


def _moved_sideways(both: Comparison, rows: Sequence[Sequence[_Jump]]) -> Iterator[Event]:
    """Rows in which two values changed places, or all moved on as when a cell is lost."""
    found: dict[tuple[bool, tuple[str, ...]], list[int]] = defaultdict(list)
    for jumps in rows:
        if _have_taken(jumps, [*jumps[1:], jumps[0]]) or _have_taken(jumps, [jumps[-1], *jumps]):
            is_swap = len(jumps) == 2 and None not in (jumps[0].new, jumps[1].new)
            found[is_swap, tuple(jump.key for jump in jumps)].append(jumps[0].row)
    if 4 * sum(map(len, found.values())) < len(rows):  # among many jumps, some meet by chance
        return
    for (is_swap, keys), blamed in found.items():
        if both.has_lag_label(*keys):
            continue
        if is_swap:
            yield both.event("values_swapped", keys, SWAPPED, blamed)
        else:
            yield both.event("values_shifted", keys, "values moved one column", blamed)


def _have_taken(jumps: Sequence[_Jump], sources: Sequence[_Jump]) -> bool:
    """Whether the cells that jumped now hold the old values of `sources`."""
    signs = [jump.evidence_of(source.old) for jump, source in zip(jumps, sources, strict=False)]
    signs += [1] * any(jump.new is None for jump in jumps)  # the gap that the lost cell leaves
    return sum(sign > 0.5 for sign in signs) >= max(2, len(jumps) - 1) and sum(signs) > 2


def exchanged_rows(both: Comparison) -> Iterator[Event]:
    """Rows that hold exactly the figures that another had."""
    keys = [key for key in both.samples if not both.has_lag_label(key)]
    if not (keys[1:] and both.rows_are_fixed):
        return
    olds, news = zip(*(both.aligned[key] for key in keys), strict=True)
    old, new = (list(map(hash, zip(*columns, strict=True))) for columns in (olds, news))
    given_up = set(compress(old, map(ne, old, new)))
    takers = [n for n in compress(count(), map(given_up.__contains__, new)) if new[n] != old[n]]
    # Short numbers meet by chance, but not in most rows and several columns at once.
    if len(takers) < 0.75 * len(new) or len({new[n] for n in takers}) * len(keys) < 12:
        needed = evidence_needed(len(new) ** 2) + 1
        takers = [n for n in takers if digits([column[n] for column in news]) > needed]
    if takers:
        yield both.event("values_shifted", keys, SHIFTED, [both.new_rows[n] for n in takers])
