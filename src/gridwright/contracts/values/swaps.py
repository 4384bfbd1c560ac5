"""Columns that hold each other's values, under headers that did not change."""

import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import compress, count
from math import log10
from operator import ne
from typing import Any

from gridwright.contracts.events import Event
from gridwright.contracts.values.comparison import (
    MOMENTS,
    SAMPLE,
    SWAPPED,
    Comparison,
    bar,
    nearby_pairs,
)
from gridwright.contracts.values.movement import Figures, lead, level_lead

_CLOSE = 0.02  # columns within a twentieth of each other may move as one
_LOWER = re.compile(r"\b(?:min(?:imum)?|low(?:est)?|net|bid)\b", re.I)
_UPPER = re.compile(r"\b(?:max(?:imum)?|high(?:est)?|gross|ask)\b", re.I)
_WORDS, _DIGITS = re.compile(r"[^\W\d]+(?: [^\W\d]+)*"), re.compile(r"\d+")


def exchanged(both: Comparison) -> Iterator[Event]:
    """Exactly each other's last values, in nearly all rows in which the two changed."""
    for place, key in enumerate(both.moved):
        old, new = both.aligned[key]
        first = next(compress(count(), map(ne, old, new)))
        for other in both.moved[place + 1 :]:
            others_old, others_new = both.aligned[other]
            if new[first] == others_old[first] and old[first] == others_new[first]:
                yield from _exchange(both, key, other)


def _exchange(both: Comparison, one: str, other: str) -> Iterator[Event]:
    old, new = (
        list(zip(*side, strict=True))
        for side in zip(both.aligned[one], both.aligned[other], strict=True)
    )
    rows = zip(both.new_rows, old, new, strict=True)
    crossed = {row: then for row, then, now in rows if then != now == then[::-1]}
    if len(crossed) < 0.8 * sum(map(ne, old, new)):
        return
    if 2 * len(crossed) <= len(old):
        needed = bar(len(both.moved) * len(old))
    else:  # where nothing else moved at all, chance has had few tries
        needed = 1.5 if len(both.moved) == 2 <= len(old) else bar(len(both.moved))
    if 2 * both.difference(one, other, crossed.values()) > needed:
        yield both.event("values_swapped", [one, other], SWAPPED, list(crossed))


def numbers_crossed(both: Comparison) -> Iterator[Event]:
    """Columns that are much nearer to another's last numbers, which that one has given up."""
    sources = {key: max(_sources(both, key), default=(0.0, key)) for key in both.figures}
    swapped: dict[str, None] = {}
    for key, (evidence, source) in sources.items():
        echo, onward = sources[source]
        if (weaker := min(evidence, echo)) <= 0:
            continue
        away = abs(both.fit(*both.figures[key]).level)
        is_mutual = onward == key and both.new.height > 2
        if away < 0.3 and not is_mutual and both.lags(key, source):
            continue
        joint = 1.5 * weaker if away < _CLOSE else min(evidence + echo, 2 * weaker + 1)
        if joint > bar(len(sources) ** 2 // 2) + (both.new.height == 1):
            swapped |= dict.fromkeys((key, source))
    if swapped:
        yield both.event("values_swapped", list(swapped), SWAPPED)


def _sources(both: Comparison, key: str) -> Iterator[tuple[float, str]]:
    """The columns whose last numbers this one may have taken, with the evidence."""
    old, new = both.figures[key]
    distances = {source: new.distance(guess) for source, (guess, _) in both.figures.items()}
    for source in nsmallest(4, distances, distances.__getitem__):
        guess = both.figures[source][0]
        places = (guess.step == new.step) - (old.step == new.step)  # numbers bring theirs along
        if places > 0 or distances[source] < distances[key]:
            own, other, habit = both.fit(old, new), both.fit(guess, new), both.habit(key)
            form = places * min(both.new.height, 4) / 2
            if both.is_mostly_new:
                yield form + level_lead(other, own, habit), source
            else:
                yield form + lead(other, own, new, habit), source


def ratio_inverted(both: Comparison) -> Iterator[Event]:
    """Columns that keep in step, as a buying and a selling rate do, however far both move."""
    for one, other in nearby_pairs(() if both.is_mostly_new else both.figures):
        if _evidence_of_inversion([*both.figures[one], *both.figures[other]]) > 2.7:
            yield both.event("values_swapped", [one, other], SWAPPED)


def _evidence_of_inversion(figures: Sequence[Figures]) -> float:
    moved = missed = rows = 0.0
    for old, new, others_old, others_new in zip(*(each.values for each in figures), strict=True):
        if (least := min(old, new, others_old, others_new)) > 0 and old != others_old:
            before, after = log10(old / others_old), log10(new / others_new)
            if before * after >= 0:
                return 0
            rows += 1
            moved += abs(after - before)
            missed += abs(after + before) + max(each.step for each in figures) / least / 4
    return rows and min(rows, 10) * log10(moved / missed / 3)


def order_reversed(both: Comparison) -> Iterator[Event]:
    """A minimum that now exceeds its maximum, or an end that comes before its start."""
    for one, other in _ordered_pairs(both):
        if set(map(_order, both.whole[one], both.whole[other])) == {-1, 1}:
            yield both.event("values_swapped", [one, other], "their order is reversed in every row")


def _ordered_pairs(both: Comparison) -> Iterator[tuple[str, str]]:
    has_rows = min(both.old.height, both.new.height) > 2
    for kind in MOMENTS if has_rows else ():
        yield from nearby_pairs(both.of_kind(both.changed, kind))
    for upper in both.figures:
        rest, is_upper = _UPPER.subn("", both.labels[upper])
        if is_upper and (has_rows or len(rest) < 5):  # not "High income"
            yield from ((k, upper) for k in both.figures if _LOWER.sub("", both.labels[k]) == rest)


def _order(ones: Sequence[Any], others: Sequence[Any]) -> int:
    """-1 or 1 where one column is never above or never below the other, and seldom equal."""
    pairs = [pair for pair in zip(ones[:SAMPLE], others, strict=False) if None not in pair]
    try:
        below, above = sum(a < b for a, b in pairs), sum(a > b for a, b in pairs)
    except TypeError:  # only one has a time zone
        return 0
    is_ordered = not min(below, above) and 2 * (below + above) > len(pairs)
    return (1 if above else -1) if is_ordered else 0


def words_crossed(both: Comparison) -> Iterator[Event]:
    """Texts that only another column had. This needs no key, which may be one of the two."""
    keys = [key for key, (_, fresh) in both.words.items() if fresh]
    forms = {key: list(map(_forms, both.whole[key])) for key in (keys if keys[1:] else ())}
    for one, other in nearby_pairs(keys):
        if _have_crossed(*forms[one], *forms[other]):
            yield both.event("values_swapped", [one, other], SWAPPED)
        else:
            yield from _crossings(both, one, other)


def _crossings(both: Comparison, one: str, other: str) -> Iterator[Event]:
    (known, fresh), (others_known, others_fresh) = both.words[one], both.words[other]
    taken, given = fresh & others_known, others_fresh & known
    if not (taken or given) or 10 * len(known & others_known) > len(known) or both.lags(one, other):
        return
    rows, back = both.rows_with(one, taken), both.rows_with(other, given)
    # Home and away teams come from one pool, so some cross by chance while others stay.
    stayed = both.rows_with(one, known) | both.rows_with(other, others_known)
    if max(len(rows), len(back)) >= max(0.6 * both.new.height, 2, 5 * len(stayed)):
        yield both.event("values_swapped", [one, other], SWAPPED)
    elif len(rows & back) > len(rows ^ back) and _were_one_row(both, one, other, rows & back):
        yield both.event("values_swapped", [one, other], SWAPPED, sorted(rows & back))


def _have_crossed(old: set[str], new: set[str], others_old: set[str], others_new: set[str]) -> bool:
    """As when a column of names has codes such as "B12", and that of the codes has names."""
    have_left = old.isdisjoint(new) and others_old.isdisjoint(others_new)
    return have_left and bool(new & others_old) and bool(others_new & old)


def _forms(texts: Sequence[str | None]) -> set[str]:
    return {_DIGITS.sub("9", _WORDS.sub("a", text)) for text in texts[:20] if text}


def _were_one_row(both: Comparison, one: str, other: str, rows: set[int]) -> bool:
    """Whether most of these rows hold, crosswise, two texts that one row had before."""
    before, now = set(both.old.rows([other, one])), both.new.rows([one, other])
    return 2 * sum(now[row] in before for row in rows) > len(rows)
