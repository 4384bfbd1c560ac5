"""A page to zones that are each read from top to bottom: columns, sidebars, tables side by side.

This module finds the strips of white space. `sides.py` says which of them are gutters.
"""

from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import compress, pairwise
from math import inf
from operator import itemgetter, ne, not_
from typing import NamedTuple

from gridwright.core.grid import Box
from gridwright.layout.ruling import Edge, Ruling
from gridwright.layout.sides import Side, are_independent, are_whole
from gridwright.layout.text import (
    FIRST,
    MIDDLE,
    Line,
    Phrase,
    box_around,
    phrases_to_lines,
    usual_size,
)

_MOST_CANDIDATES = 14
_DEEPEST = 6
_TALL = 25  # text sizes: a strip this long is more than the space between two cells of a row


class Zone(NamedTuple):
    lines: list[Line]
    ruling: Ruling


class _Strip(NamedTuple):
    """White space with text on both sides."""

    height: float  # of the part that both sides reach
    x: float
    top: float
    bottom: float
    left: list[Phrase]  # beside that part
    right: list[Phrase]
    ends: list[Box]  # what crosses it, close above or below its text


def lines_to_zones(lines: list[Line], ruling: Ruling, depth: int = 0) -> Iterator[Zone]:
    """In reading order."""
    phrases = sorted([p for line in lines for p in line.phrases], key=FIRST)
    gutter = _tallest_gutter(phrases, ruling) if depth < _DEEPEST and len(phrases) > 5 else None
    if gutter is None:
        yield Zone(lines, ruling)
        return
    _, x, top, bottom = gutter[:4]
    above, below = (-inf, -inf, inf, top), (-inf, bottom, inf, inf)
    for box in above, (-inf, top, x, bottom), (x, top, inf, bottom), below:
        left, upper, right, lower = box
        if inside := [p for p in phrases if upper <= p.middle < lower and left <= p.left < right]:
            yield from lines_to_zones(phrases_to_lines(inside), ruling.within(*box), depth + 1)


def _tallest_gutter(phrases: list[Phrase], ruling: Ruling) -> _Strip | None:
    size = usual_size(phrases)
    rules = [edge for edge in ruling.across.all if edge.end - edge.start > 4 * size]
    by_height = sorted(phrases, key=MIDDLE)
    middles, lefts = [p.middle for p in by_height], [p.left for p in by_height]
    blanks = {}  # by the text on either side, so that each is looked at once
    for x in _candidates(phrases, rules, size):
        for above, below in _blanks(x, phrases, rules, size):
            start, stop = bisect(middles, above[3]), bisect_left(middles, below[1])
            count = bisect_left(sorted(lefts[start:stop]), x)  # of those on its left
            if 1 < count < stop - start - 1:
                blanks[start, stop, count] = x, above, below, by_height[start:stop]
    strips = filter(None, (_strip(*blank, size) for blank in blanks.values()))
    tallest_first = sorted(strips, key=itemgetter(0), reverse=True)
    return next((strip for strip in tallest_first if _is_gutter(strip, ruling, size)), None)


def _candidates(phrases: list[Phrase], rules: list[Edge], size: float) -> list[float]:
    """Places just outside the edges that paragraphs and rules share."""
    wordy = [phrase for phrase in phrases if phrase.is_wordy]
    starts = [phrase.left for phrase in wordy] + [edge.start for edge in rules]
    ends = [phrase.right for phrase in wordy] + [edge.end for edge in rules]
    step = size / 4
    votes = Counter([round(x / step) - 2 for x in starts] + [round(x / step) + 2 for x in ends])
    shared = [place * step for place, count in votes.most_common() if count > 1]
    lefts, rights = [p.left for p in phrases], [p.right for p in phrases]
    low, high = min(rights), max(lefts)
    xs = [x for x in _restarts(phrases, rules, size) + shared if low < x < high][:_MOST_CANDIDATES]
    if len(xs) < 2:
        return xs
    edges = sorted(lefts + rights + starts + ends)
    return list(
        {(bisect(edges, x - size / 8), bisect(edges, x + size / 8)): x for x in xs}.values()
    )


def _restarts(phrases: list[Phrase], rules: list[Edge], size: float) -> list[float]:
    """Places left of where the content order leaps furthest back up the page."""
    steps, far = enumerate(pairwise(phrases), 1), 4 * size
    leaps = [(b.top - a.top, n) for n, (a, b) in steps if a.top - b.top > far and b.left > a.right]
    xs = []
    for _, n in sorted(leaps)[:3]:
        left = min(p.left for p in phrases[n : n + 30] if p.left > phrases[n - 1].right)
        xs.append(min([left, *(e.start for e in rules if left - size < e.start < left)]) - size / 2)
    return xs


def _blanks(
    x: float, phrases: list[Phrase], rules: list[Edge], size: float
) -> list[tuple[Box, Box]]:
    """What is above and what is below each long stretch in which nothing crosses `x`."""
    low, high, long = x - size / 8, x + size / 8, 3.5 * size
    crossing = [
        (p.left, p.top, p.right, p.bottom) for p in phrases if p.left < high and low < p.right
    ]
    crossing += [(start, at, end, at) for at, start, end, _ in rules if start < x < end]
    ordered = [(x, -inf, x, -inf), *sorted(crossing, key=itemgetter(1)), (x, inf, x, inf)]
    return [(above, below) for above, below in pairwise(ordered) if below[1] - above[3] > long]


def _strip(x: float, above: Box, below: Box, beside: list[Phrase], size: float) -> _Strip | None:
    beside.sort(key=FIRST)
    top, bottom = above[3], below[1]
    is_left = [p.left < x for p in beside]
    left, right = list(compress(beside, is_left)), list(compress(beside, map(not_, is_left)))
    if reach := _around_columns(beside, is_left, size):
        top, bottom = reach
        left, right = _between(top, bottom, left), _between(top, bottom, right)
    (_, top_1, _, bottom_1), (_, top_2, _, bottom_2) = box_around(left), box_around(right)
    upper, lower = max(top_1, top_2) - size, min(bottom_1, bottom_2) + size
    if min(top_1, top_2) <= upper or lower <= max(bottom_1, bottom_2):
        left, right = _between(upper, lower, left), _between(upper, lower, right)
    if len(left) < 2 or len(right) < 2:
        return None
    ends = [above] * (min(top_1, top_2) - above[3] < 1.5 * size)
    ends += [below] * (below[1] - max(bottom_1, bottom_2) < 1.5 * size)
    return _Strip(lower - upper, x, top, bottom, left, right, ends)


def _between(top: float, bottom: float, phrases: list[Phrase]) -> list[Phrase]:
    return [phrase for phrase in phrases if top < phrase.middle < bottom]


def _around_columns(
    beside: list[Phrase], is_left: list[bool], size: float
) -> tuple[float, float] | None:
    """The reach of two long columns, without a table above or below that runs across them."""
    turns = list(compress(range(1, len(beside)), map(ne, is_left, is_left[1:])))
    bounds = [0, *turns, len(beside)]
    runs = zip(bounds, turns, bounds[2:], strict=False)  # two at a time
    long = [(a, b, c) for a, b, c in runs if b - a > 5 and c - b > 5]
    if len(turns) < 2 or not long:
        return None
    start, turn, stop = max(long, key=lambda run: min(run[1] - run[0], run[2] - run[1]))
    boxes = box_around(beside[start:turn]), box_around(beside[turn:stop])
    if min(box[3] - box[1] for box in boxes) < 12 * size:
        return None
    _, upper, _, lower = box_around(beside[start:stop])
    above = max((p.bottom for p in beside if p.middle < upper), default=upper - 3 * size)
    below = min((p.top for p in beside if p.middle > lower), default=lower + 3 * size)
    return (above + upper) / 2, (below + lower) / 2


def _is_gutter(strip: _Strip, ruling: Ruling, size: float) -> bool:
    _, top, _, bottom = box_around(strip.left + strip.right)
    near = ruling.across.between(
        max(strip.top, top - 2 * size), min(strip.bottom, bottom + 2 * size)
    )
    left = Side(strip.left, [edge for edge in near if edge.end < strip.x])
    right = Side(strip.right, [edge for edge in near if edge.start > strip.x])
    if not are_independent(left, right):
        return False
    is_hemmed_in = any(_is_table_edge(end, left, right) for end in strip.ends)
    return strip.height >= _TALL * size or are_whole(left, right, is_hemmed_in)


def _is_table_edge(end: Box, left: Side, right: Side) -> bool:
    """Whether a strip ends at a rule, or at just a longer line of one side."""
    return end[1] == end[3] or end[0] > left.box[2] or end[2] < right.box[0]
