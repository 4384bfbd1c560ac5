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
from gridwright.layout.model.runs import Lattice
from gridwright.layout.structure.grouping import best_cuts, components, members
from gridwright.layout.structure.merges import Merge, place_merges
from gridwright.layout.structure.vetoes import (
    are_in_plain_rows,
    are_in_word_spaces,
    may_cross_lines,
    with_gutters,
)

Lines = Sequence[float] | None  # boundaries that the user has given

_FAR = 2.5  # text sizes: headings this far apart are never one
MAY_BE_MERGED = -3  # log odds above which the model is asked how far a cell reaches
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
    joins = _joins(prediction, links)
    blocks = components(len(is_own), joins.ones, joins.others)
    may_cross = is_own
    if given[0] is not None:
        may_cross = may_cross_lines(prediction, blocks, is_own, given[0])
        sides = np.sort(given[0]).searchsorted(centres[0])
        joins = joins.where(may_cross[joins.ones] | (sides[joins.ones] == sides[joins.others]))
        blocks = components(len(is_own), joins.ones, joins.others)
    counts = np.bincount(blocks)[blocks]
    odds = np.array([np.bincount(blocks, prediction.odds[:, k])[blocks] for k in _MERGING]) / counts
    is_merged, is_asked = is_own & (odds > 0), is_own & (odds > MAY_BE_MERGED)
    is_asked[0] &= may_cross
    is_asked[1] &= (counts > 1) | ~are_in_plain_rows(prediction, tokens, is_merged[1])
    for is_last_try in (False, True):
        is_merged &= is_asked
        xs, ys = (_cuts(prediction, links, is_own & ~is_merged[n], n, given[n]) for n in (0, 1))
        if given[0] is None:
            xs = xs[~are_in_word_spaces(prediction, links, xs, is_own & ~is_merged[0])]
            xs = with_gutters(prediction, xs, is_own & ~is_merged[0])
        firsts = np.array([xs.searchsorted(centres[0]), ys.searchsorted(centres[1])])
        asked = np.flatnonzero(is_asked.any(axis=0))
        groups = [asked[own] for own in members(blocks[asked])]
        lattice = Lattice(tokens, firsts, (xs, ys))
        merges = place_merges(prediction, lattice, groups, is_asked, is_merged[0] | is_merged[1])
        crowded = [merge.tokens for merge in merges if not merge.has_room]
        if is_last_try or not crowded:
            break
        is_asked[:, np.concatenate(crowded)] = False  # so that they get a row or column
    lasts = firsts.copy()
    for merge in merges:
        firsts[:, merge.tokens], lasts[:, merge.tokens] = merge.first[:, None], merge.last[:, None]
    is_merged |= firsts < lasts
    header_rows = _header_rows(prediction.odds[tokens, IN_HEADER], firsts[1, tokens], len(ys) + 1)
    return Structure(tokens, links, (xs, ys), firsts, lasts, is_merged, merges, header_rows)


def _joins(prediction: Prediction, links: Links) -> Links:
    """The links within cells."""
    (ones, others, odds), (left, _, right, _) = links, prediction.graph.boxes
    gaps = np.maximum(left[ones] - right[others], left[others] - right[ones])
    is_near = gaps < _FAR * prediction.graph.tokens.sizes[ones]
    return links.where((odds[:, SAME_CELL] > 0) & is_near)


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


def _header_rows(odds: Floats, rows: Indices, height: int) -> int:
    return int(np.concatenate([[0], np.bincount(rows, odds, height).cumsum()]).argmax())
