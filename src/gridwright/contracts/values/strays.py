"""Single rows that went wrong, while the others stayed near to where they were."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, count
from math import log10
from operator import ne
from typing import Any, NamedTuple

from gridwright.contracts.events import Event
from gridwright.contracts.values.comparison import SHIFTED, SWAPPED, Comparison, bar
from gridwright.contracts.values.movement import as_float, digits

_STEADY = 0.1  # the share by which the calmer rows of a steady column move, at most


class _Leap(NamedTuple):
    """A value that moved much further than its column's others."""

    row: int  # among the new records
    key: str
    old: Any
    new: Any
    step: float
    usual: float  # the share by which those others move

    def evidence_of(self, guess: Any) -> float:
        """That the new value comes from this one, and not from its own last."""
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


def leapt(both: Comparison) -> Iterator[Event]:
    rows: dict[int, list[_Leap]] = defaultdict(list)
    for key in both.figures if both.is_by_key and not both.is_mostly_new else ():
        leaps = _leaps(both, key)
        yield from _rescaled(both, key, leaps)
        for leap in leaps:
            rows[leap.row].append(leap)
    yield from _moved_sideways(both, [leaps for leaps in rows.values() if leaps[1:]])


def _leaps(both: Comparison, key: str) -> list[_Leap]:
    old, new = both.figures[key]
    pairs = zip(old.values, new.values, strict=True)
    moves = sorted(abs(now / then - 1) for then, now in pairs if then and now)
    if not moves or (usual := 1.5 * moves[int(0.3 * len(moves) + 0.4)]) > _STEADY:
        return []
    # Where most values stand still, any move is a leap. Decimals and floats do not mix, hence int.
    times = int(1 / max(4.5 * usual, _STEADY)) if usual else 10**9
    return [
        _Leap(row, key, then, now, new.step, usual)
        for row, then, now in zip(both.new_rows, *both.aligned[key], strict=True)
        if not (then and now and times * abs(now - then) < abs(then)) and then != now
    ]


def _rescaled(both: Comparison, key: str, leaps: Sequence[_Leap]) -> Iterator[Event]:
    were_negative = (leap for leap in leaps if as_float(leap.old) < 0)
    unsigned = [leap.row for leap in were_negative if leap.evidence_of(-leap.old) > 0.8]
    if unsigned[1:] and min(filter(None, both.whole[key][1])) > 0:
        yield both.event("values_rescaled", [key], "the minus sign is gone", unsigned)
    jumps = [leap.row for leap in leaps if leap.is_by_power_of_ten]
    others = len(both.new_rows) - len(jumps)
    if jumps and others > 1 and len(leaps) - len(jumps) <= others / 3:
        yield both.event("values_rescaled", [key], "the value moved by a power of ten", jumps)


def _moved_sideways(both: Comparison, rows: Sequence[Sequence[_Leap]]) -> Iterator[Event]:
    """Rows in which two values changed places, or all moved on as when a cell is lost."""
    found: dict[tuple[bool, tuple[str, ...]], list[int]] = defaultdict(list)
    for leaps in rows:
        if _have_taken(leaps, [*leaps[1:], leaps[0]]) or _have_taken(leaps, [leaps[-1], *leaps]):
            is_swap = len(leaps) == 2 and None not in (leaps[0].new, leaps[1].new)
            found[is_swap, tuple(leap.key for leap in leaps)].append(leaps[0].row)
    if 4 * sum(map(len, found.values())) < len(rows):  # among many leaps, some meet by chance
        return
    for (is_swap, keys), blamed in found.items():
        if is_swap and not both.lags(*keys):
            yield both.event("values_swapped", keys, SWAPPED, blamed)
        elif not both.lags(*keys):
            yield both.event("values_shifted", keys, "values moved one column", blamed)


def _have_taken(leaps: Sequence[_Leap], sources: Sequence[_Leap]) -> bool:
    signs = [leap.evidence_of(source.old) for leap, source in zip(leaps, sources, strict=False)]
    signs += [1] * any(leap.new is None for leap in leaps)  # the gap that the lost cell leaves
    return sum(sign > 0.5 for sign in signs) >= max(2, len(leaps) - 1) and sum(signs) > 2


def rows_exchanged(both: Comparison) -> Iterator[Event]:
    """Rows that hold exactly the figures that another had."""
    keys = list(both.figures)
    if not (keys[1:] and both.rows_are_fixed):
        return
    olds, news = zip(*(both.aligned[key] for key in keys), strict=True)
    old, new = (list(map(hash, zip(*columns, strict=True))) for columns in (olds, news))
    given_up = set(compress(old, map(ne, old, new)))
    takers = [n for n in compress(count(), map(given_up.__contains__, new)) if new[n] != old[n]]
    # Short numbers meet by chance, but not in most rows and several columns at once.
    if len(takers) < 0.75 * len(new) or len({new[n] for n in takers}) * len(keys) < 12:
        needed = bar(len(new) ** 2) + 1
        takers = [n for n in takers if digits([column[n] for column in news]) > needed]
    if takers:
        yield both.event("values_shifted", keys, SHIFTED, [both.new_rows[n] for n in takers])
