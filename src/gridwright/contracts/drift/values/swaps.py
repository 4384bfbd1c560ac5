"""Columns that hold each other's values, under headers that did not change."""

import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import compress, count
from math import log10
from operator import ne

from gridwright.contracts.drift.events import Event
from gridwright.contracts.drift.values.comparison import (
    SWAPPED,
    Comparison,
    evidence_needed,
    nearby_pairs,
)
from gridwright.contracts.drift.values.movement import NumberSample

# Powers of ten by which a column moved as a whole.
_CLOSE = 0.02  # below it, two columns may have moved as one
_LAG = 0.6  # below it, "Previous" may just have taken over from "Latest"
_WORDS, _DIGITS = re.compile(r"[^\W\d]+(?: [^\W\d]+)*"), re.compile(r"\d+")


def exact_swaps(both: Comparison) -> Iterator[Event]:
    """Pairs of columns that hold exactly each other's old values, in most rows that changed."""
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
    if 2 * len(crossed) <= len(old):  # any of the rows might have crossed by chance
        needed = evidence_needed(len(both.moved) * len(old))
    else:  # where nothing else moved at all, chance has had few tries
        needed = 1.5 if len(both.moved) == 2 <= len(old) else evidence_needed(len(both.moved))
    if 2 * both.difference(one, other, crossed.values()) > needed:
        yield both.event("values_swapped", [one, other], SWAPPED, list(crossed))


def swapped_numbers(both: Comparison) -> Iterator[Event]:
    """Columns that are much nearer to the old numbers of another, which has also moved."""
    sources = {key: max(_sources(both, key), default=(0.0, key)) for key in both.samples}
    swapped: dict[str, None] = {}
    for key, (evidence, source) in sources.items():
        sources_evidence, _ = sources[source]
        if (weaker := min(evidence, sources_evidence)) <= 0:
            continue
        away = abs(both.fit(*both.samples[key]).level)
        if away < _LAG and both.has_lag_label(key, source):
            continue
        joint = 1.5 * weaker if away < _CLOSE else min(evidence + sources_evidence, 2 * weaker + 1)
        if joint > evidence_needed(len(sources) ** 2 // 2) + (both.new.height == 1):
            swapped |= dict.fromkeys((key, source))
    if swapped:
        yield both.event("values_swapped", list(swapped), SWAPPED)


def _sources(both: Comparison, key: str) -> Iterator[tuple[float, str]]:
    """The columns whose last numbers this one may have taken, with the evidence."""
    old, new = both.samples[key]
    distances = {source: new.distance(guess) for source, (guess, _) in both.samples.items()}
    for source in nsmallest(4, distances, distances.__getitem__):
        guess = both.samples[source][0]
        places = (guess.step == new.step) - (old.step == new.step)  # decimal places move too
        if places > 0 or distances[source] < distances[key]:
            yield both.evidence_of(key, guess) + places * min(both.new.height, 4) / 2, source


def inverted_ratio(both: Comparison) -> Iterator[Event]:
    """Pairs whose ratio turned upside down, as when buying and selling rates are swapped."""
    for one, other in nearby_pairs(() if both.is_mostly_new else both.samples):
        evidence = _evidence_of_inversion([*both.samples[one], *both.samples[other]])
        if evidence > 2.7 and not both.has_lag_label(one, other):
            yield both.event("values_swapped", [one, other], SWAPPED)


def _evidence_of_inversion(samples: Sequence[NumberSample]) -> float:
    moved = missed = rows = 0.0
    for old, new, others_old, others_new in zip(*(each.values for each in samples), strict=True):
        if (least := min(old, new, others_old, others_new)) > 0 and old != others_old:
            before, after = log10(old / others_old), log10(new / others_new)
            if before * after >= 0:
                return 0
            rows += 1
            moved += abs(after - before)
            missed += abs(after + before) + max(each.step for each in samples) / least / 4
    return rows and min(rows, 10) * log10(moved / missed / 3)


def swapped_texts(both: Comparison) -> Iterator[Event]:
    """Pairs of columns that took each other's texts. Needs no row key, which may be one of them."""
    keys = [key for key, (_, fresh) in both.words.items() if fresh]
    forms = {key: list(map(_forms, both.whole[key])) for key in keys}
    for one, other in nearby_pairs(keys):
        if _have_swapped_forms(forms[one], forms[other]):
            yield both.event("values_swapped", [one, other], SWAPPED)
        elif not both.has_lag_label(one, other):
            yield from _taken_texts(both, one, other)


def _taken_texts(both: Comparison, one: str, other: str) -> Iterator[Event]:
    (known, fresh), (others_known, others_fresh) = both.words[one], both.words[other]
    taken, given = fresh & others_known, others_fresh & known
    if not (taken or given) or 10 * len(known & others_known) > len(known):
        return
    rows, back = both.rows_with(one, taken), both.rows_with(other, given)
    # Home and away teams come from one pool, so some cross by chance while others stay.
    stayed = both.rows_with(one, known) | both.rows_with(other, others_known)
    if max(len(rows), len(back)) >= max(0.6 * both.new.height, 2, 5 * len(stayed)):
        yield both.event("values_swapped", [one, other], SWAPPED)
    elif len(rows & back) > len(rows ^ back) and _were_one_row(both, one, other, rows & back):
        yield both.event("values_swapped", [one, other], SWAPPED, sorted(rows & back))


def _have_swapped_forms(one: Sequence[set[str]], other: Sequence[set[str]]) -> bool:
    """As when a column of names has codes such as "B12", and that of the codes has names."""
    (old, new), (others_old, others_new) = one, other
    have_left = old.isdisjoint(new) and others_old.isdisjoint(others_new)
    return have_left and bool(new & others_old) and bool(others_new & old)


def _forms(texts: Sequence[str | None]) -> set[str]:
    """The form of "Gate 12" is "a 9"."""
    return {_DIGITS.sub("9", _WORDS.sub("a", text)) for text in texts[:20] if text}


def _were_one_row(both: Comparison, one: str, other: str, rows: set[int]) -> bool:
    """Whether most of these rows hold, crosswise, two texts that one row had before."""
    before, now = set(both.old.rows([other, one])), both.new.rows([one, other])
    return 2 * sum(now[row] in before for row in rows) > len(rows)
