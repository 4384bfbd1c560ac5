"""The order in which a page is read: columns and sidebars one after the other, each downward."""

from collections.abc import Iterator, Sequence

import numpy as np

from gridwright.layout.arrays import Flags, Floats, Indices, median
from gridwright.layout.lines import Line, phrases_to_lines
from gridwright.layout.model.features import Graph
from gridwright.layout.model.neighbours import RIGHT
from gridwright.layout.structure.grouping import members
from gridwright.layout.tokens.phrases import Phrase
from gridwright.text.kinds import Kind

_PROSE = 8  # text sizes: a line of a column of text is wider than this
_ADDRESS, _FAR = 3, 6  # the same for a block of short lines, and its distance from the next
_FACING = 2  # so many lines side by side make two columns


def reading_order(
    graph: Graph, phrases: Sequence[Phrase], tables: Sequence[Indices]
) -> list[Line | int]:
    """The lines outside the tables, and the place of each table in `tables` where it is read."""
    boxes, owners = graph.boxes.copy(), np.full(len(phrases), -1)
    for number, tokens in enumerate(tables):
        own = boxes[:, tokens]
        boxes[:, tokens] = np.concatenate([own[:2].min(axis=1), own[2:].max(axis=1)])[:, None]
        owners[tokens] = number
    facing = _facing(graph, phrases, boxes, owners >= 0)
    flow: list[Line | int] = []
    for zone in _zones(np.arange(len(phrases)), boxes, facing):
        lines = phrases_to_lines([phrases[n] for n in zone[owners[zone] < 0].tolist()])
        tops: dict[Line | int, float] = {line: line.middle for line in lines}
        tops |= {n: boxes[1, tables[n][0]] for n in set(owners[zone].tolist()) - {-1}}
        flow += sorted(tops, key=tops.__getitem__)
    return flow


def _facing(graph: Graph, phrases: Sequence[Phrase], boxes: Floats, in_table: Flags) -> Indices:
    """For each token, the one to its right if the two are lines of different blocks, or else -1."""
    beside, sizes = graph.neighbours[RIGHT], graph.tokens.sizes
    widths, gaps = (boxes[2] - boxes[0]) / sizes, (boxes[0, beside] - boxes[2]) / sizes
    narrower = np.minimum(widths, widths[beside])
    # Short lines, as an address has, must not look like a label and its value.
    looks = np.array([(p.bold, p.text[0] == ":", p.text[-1] == ":") for p in phrases]).T
    is_bold, opens_with_colon, ends_with_colon = looks & ~in_table
    is_field = (ends_with_colon | opens_with_colon[beside]) & ~in_table[beside]
    is_field &= ~ends_with_colon[beside]  # as two blocks' headings may
    is_alike = (is_bold == is_bold[beside]) & (graph.tokens.kinds[beside] == Kind.TEXT)
    is_far = is_alike & ~is_field & (gaps > _FAR) & (narrower > _ADDRESS)
    is_facing = is_far | ((narrower > _PROSE) & (gaps > 0.7))
    return np.where(is_facing & (beside >= 0), beside, -1)


def _zones(tokens: Indices, boxes: Floats, facing: Indices) -> Iterator[Indices]:
    """Part the tokens at their gutter, in the bands between those that cross it."""
    lefts = tokens[np.isin(facing[tokens], tokens)]
    if len(lefts) < _FACING:
        yield tokens
        return
    edge = median(boxes[0, facing[lefts]])
    lefts = lefts[(boxes[2, lefts] < edge) & (edge <= boxes[0, facing[lefts]])]
    gutter = (boxes[2, lefts].max() + edge) / 2
    left, top, right, bottom = boxes[:, tokens]
    middles, crosses = (top + bottom) / 2, (left < gutter) & (gutter < right)
    limits = np.sort(np.concatenate([top[crosses], bottom[crosses]]))
    bands = limits.searchsorted(middles)
    is_parted = np.bincount(bands[tokens.searchsorted(lefts)], minlength=len(limits) + 1) >= _FACING
    runs = np.concatenate([[0], np.cumsum(is_parted[1:] | is_parted[:-1])])
    for own in members(2 * runs[bands] + (is_parted[bands] & (left > gutter))):
        if len(own) < len(tokens):
            yield from _zones(tokens[own], boxes, facing)
        else:
            yield tokens
