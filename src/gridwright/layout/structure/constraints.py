"""What is certain, laid over the model's odds: drawn walls, signs, and a tagged file's cells."""

from collections.abc import Sequence

import numpy as np

from gridwright.layout.arrays import Flags, Indices
from gridwright.layout.model import Links
from gridwright.layout.model.features import Graph
from gridwright.layout.model.neighbours import LEFT, RIGHT
from gridwright.layout.model.network import SAME_CELL, SAME_COLUMN, SAME_ROW, SAME_TABLE
from gridwright.layout.structure.grouping import members
from gridwright.layout.tokens.phrases import Phrase
from gridwright.text.kinds import Kind

# In log odds
CERTAIN = 12
_ONE_CELL = 40  # enough to outvote the other links between two lines
_TWO_TAGS = 4  # little, since files often tag each line of a heading as a row


class Constraints:
    """Those of one page."""

    def __init__(self, graph: Graph, phrases: Sequence[Phrase]) -> None:
        self._graph = graph
        self._signs, self._cells = _leading_signs(graph, phrases), _tagged_cells(graph, phrases)
        self._closes = np.array([phrase.text in (")", ")%") for phrase in phrases])

    def over(self, links: Links) -> Links:
        graph, (ones, others, odds) = self._graph, links
        odds, is_level = odds.copy(), graph.lines[ones] == graph.lines[others]
        for one, other in ((ones, others), (others, ones)):
            if (is_signed := is_level & self._signs[one]).any():
                signs = np.where(graph.neighbours[RIGHT, one] == other, CERTAIN, -CERTAIN)
                odds[is_signed, SAME_COLUMN] = odds[is_signed, SAME_CELL] = signs[is_signed]
            is_closed = self._closes[one] & (graph.neighbours[LEFT, one] == other)
            odds[is_closed, SAME_COLUMN:] = _ONE_CELL
            if graph.is_boxed.any():
                odds[_are_broken_figures(graph, one, other), SAME_COLUMN:] = _ONE_CELL
                odds[is_level & _are_in_grids_apart(graph, one, other), SAME_TABLE] = -CERTAIN
        is_walled_off = are_walled_off(graph, ones, others, 0)
        is_ruled_off = (
            ~is_walled_off & are_walled_off(graph, ones, others, 1) & graph.is_boxed[others]
        )
        for is_parted, question in (
            (is_level & is_walled_off, SAME_COLUMN),
            (~is_level & is_ruled_off, SAME_ROW),
        ):
            odds[is_parted, question] = odds[is_parted, SAME_CELL] = -CERTAIN
        if (cells := self._cells).any():
            is_tagged, x = (cells[ones] > 0) & (cells[others] > 0), graph.centres[0, others]
            odds[is_tagged & (cells[ones] == cells[others]), SAME_COLUMN:] += _ONE_CELL
            is_stacked = (graph.boxes[0, ones] < x) & (x < graph.boxes[2, ones]) & ~is_level
            odds[is_tagged & (cells[ones] != cells[others]) & is_stacked, SAME_ROW:] -= _TWO_TAGS
        return Links(ones, others, odds)


def are_walled_off(graph: Graph, ones: Indices, others: Indices, axis: int) -> Flags:
    """Beyond a vertical rule, or beyond the top or bottom of a closed box.

    Any other horizontal rule may be an underline.
    """
    place, (low, high) = graph.centres[axis, others], graph.ruled[axis::2, ones]
    return np.asarray(((place < low) | (place > high)) & (graph.is_boxed[ones] | (axis == 0)))


def _are_in_grids_apart(graph: Graph, lefts: Indices, rights: Indices) -> Flags:
    """In closed boxes whose rules end, with a gap between the two."""
    ends, starts = (
        np.maximum(*graph.rule_ends[1:4:2])[lefts],
        np.minimum(*graph.rule_ends[:4:2])[rights],
    )
    is_apart = starts - ends > graph.tokens.sizes[lefts]
    return np.asarray(is_apart & graph.is_boxed[lefts] & graph.is_boxed[rights])


def _are_broken_figures(graph: Graph, uppers: Indices, lowers: Indices) -> Flags:
    """One that fills its closed box from wall to wall, and a short rest on the next line."""
    tokens, has_digits = graph.tokens, graph.tokens.kinds >= Kind.YEAR
    widths, rooms = graph.boxes[2] - graph.boxes[0], graph.ruled[2] - graph.ruled[0]
    is_full = graph.is_boxed & has_digits & (rooms - widths < 1.6 * tokens.sizes)
    is_rest = has_digits[lowers] & (widths[lowers] < 0.6 * widths[uppers])
    is_next = (tokens.order[lowers] == tokens.order[uppers] + 1) & (lowers > uppers)
    is_broken: Flags = is_full[uppers] & is_rest & is_next
    boxes = graph.ruled[:, uppers[is_broken]], graph.ruled[:, lowers[is_broken]]
    is_broken[is_broken] = np.equal(*boxes).all(axis=0)
    return is_broken


def _leading_signs(graph: Graph, phrases: Sequence[Phrase]) -> Flags:
    """The lone dollar signs of each line on which one stands between a label and a figure."""
    before, after = graph.neighbours[[LEFT, RIGHT]]
    is_sign = np.array([phrase.text == "$" for phrase in phrases]) & (after >= 0)
    if not is_sign.any():
        return np.asarray(is_sign)
    is_value = graph.tokens.kinds > Kind.TEXT
    opens = is_sign & ((before < 0) | ~is_value[before]) & is_value[after]
    return np.asarray(is_sign & np.isin(graph.lines, graph.lines[opens]))


def _tagged_cells(graph: Graph, phrases: Sequence[Phrase]) -> Indices:
    """Of each token, or 0. A cell with a wide gap in it is none: columns were set within it."""
    cells = np.array([phrase.words[0].cell for phrase in phrases])
    if not cells.any():
        return cells
    with_columns = []
    for own in members(cells * len(cells) + graph.lines):
        if len(own) > 1:
            lefts, rights = np.sort(graph.boxes[::2, own])
            if (lefts[1:] - rights[:-1]).max() > 2 * graph.tokens.sizes[own[0]]:
                with_columns.append(cells[own[0]])
    return np.where(np.isin(cells, with_columns), 0, cells)
