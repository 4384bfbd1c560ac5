"""A table's tokens to its rows, columns, merged cells and header."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridwright.layout.arrays import Flags, Floats, Indices, median
from gridwright.layout.model import Links, Prediction
from gridwright.layout.model.network import (
    IN_HEADER,
    IS_TALL,
    IS_WIDE,
    SAME_CELL,
    SAME_COLUMN,
    SAME_ROW,
)
from gridwright.layout.structure.grouping import best_cuts, components, members
from gridwright.layout.structure.merges import Merge, place_merges

Lines = Sequence[float] | None  # boundaries that the user has given

_FAR = 2.5  # text sizes: headings this far apart are never one
_SHARING, _MERGING = (SAME_COLUMN, SAME_ROW), (IS_WIDE, IS_TALL)  # for x, and for y


class Structure(NamedTuple):
    """Its arrays have a row for x and one for y, and a column for each token of the page."""

    tokens: Indices
    links: Links
    cuts: tuple[Floats, Floats]  # between the centres of columns, and of rows
    firsts: Indices  # each token's first column and row
    lasts: Indices
    is_merged: Flags  # across, and down
    merges: list[Merge]
    header_rows: int

    @property
    def width(self) -> int:
        return len(self.cuts[0]) + 1

    @property
    def height(self) -> int:
        return len(self.cuts[1]) + 1


def find_structure(
    prediction: Prediction, links: Links, tokens: Indices, given: tuple[Lines, Lines] = (None, None)
) -> Structure:
    centres = prediction.graph.centres
    is_own = np.zeros(centres.shape[1], bool)
    is_own[tokens] = True
    left, _, right, _ = prediction.graph.boxes
    gaps = np.maximum(
        left[links.ones] - right[links.others], left[links.others] - right[links.ones]
    )
    is_near = gaps < _FAR * prediction.graph.tokens.sizes[links.ones]
    ones, others, _ = links.where((links.odds[:, SAME_CELL] > 0) & is_near)
    blocks = components(len(is_own), ones, others)
    is_merged = np.array(
        [is_own & (np.bincount(blocks, prediction.odds[:, kind])[blocks] > 0) for kind in _MERGING]
    )
    if given[0] is not None:
        is_merged[0] &= _may_cross_lines(prediction, blocks, is_own)
    for is_last_try in (False, True):
        xs, ys = (_cuts(prediction, links, is_own & ~is_merged[n], n, given[n]) for n in (0, 1))
        firsts = np.array([xs.searchsorted(centres[0]), ys.searchsorted(centres[1])])
        merged = np.flatnonzero(is_merged.any(axis=0))
        groups = [merged[own] for own in members(blocks[merged])]
        merges = place_merges(prediction, groups, is_own, is_merged, firsts, (xs, ys))
        crowded = [merge.tokens for merge in merges if not merge.has_room]
        if is_last_try or not crowded:
            break
        is_merged[:, np.concatenate(crowded)] = False  # so that they get a row or column
    lasts = firsts.copy()
    for merge in merges:
        firsts[:, merge.tokens], lasts[:, merge.tokens] = merge.first[:, None], merge.last[:, None]
    header_rows = _header_rows(prediction.odds[tokens, IN_HEADER], firsts[1, tokens], len(ys) + 1)
    return Structure(tokens, links, (xs, ys), firsts, lasts, is_merged, merges, header_rows)


def _cuts(prediction: Prediction, links: Links, is_plain: Flags, axis: int, given: Lines) -> Floats:
    graph, plain = prediction.graph, np.flatnonzero(is_plain)
    places: Floats = graph.centres[axis]
    if not len(plain):
        return places[:0]
    if given is not None:
        lines = np.unique(np.array(given, np.float32))
        return np.extract((places[plain].min() < lines) & (lines < places[plain].max()), lines)
    step = 0.1 * median(graph.tokens.sizes[plain])
    return best_cuts(places, plain, links.among(is_plain).asking(_SHARING[axis]), step)


def _may_cross_lines(prediction: Prediction, blocks: Indices, is_own: Flags) -> Flags:
    """The user's column lines cut all but the labels of column groups and of sections."""
    lines = prediction.graph.lines
    starts = np.unique(lines[is_own] * len(lines) + blocks[is_own]) // len(lines)
    is_alone = np.bincount(starts, minlength=lines[-1] + 1)[lines] == 1
    return np.asarray(is_alone | (prediction.odds[:, IN_HEADER] > 0))


def _header_rows(odds: Floats, rows: Indices, height: int) -> int:
    return int(np.concatenate([[0], np.bincount(rows, odds, height).cumsum()]).argmax())
