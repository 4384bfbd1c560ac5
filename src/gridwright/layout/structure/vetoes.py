"""Where the page overrules the cuts and merged cells that the model asks for."""

from collections.abc import Sequence

import numpy as np

from gridwright.layout.arrays import Flags, Floats, Indices
from gridwright.layout.model import Links, Prediction
from gridwright.layout.model.neighbours import RIGHT
from gridwright.layout.model.network import IN_HEADER

_SPACE = 0.7  # text sizes: the widest space between words, a typewriter's, is less
_GUTTER = 1  # text sizes


def are_in_word_spaces(prediction: Prediction, links: Links, xs: Floats, is_plain: Flags) -> Flags:
    """The cuts through texts such as "19 Mar 2026", whose spaces line up in every row.

    Columns may be one space apart too, but then each has a heading.
    """
    graph, is_heading, count = prediction.graph, prediction.odds[:, IN_HEADER] > 0, len(xs) + 1
    columns, (ones, others, _) = xs.searchsorted(graph.centres[0]), links.among(is_plain)
    is_next = (graph.neighbours[RIGHT, ones] == others) & (columns[others] == columns[ones] + 1)
    ones, others = ones[is_next & ~is_heading[ones]], others[is_next & ~is_heading[ones]]
    is_space = graph.boxes[0, others] - graph.boxes[2, ones] < _SPACE * graph.tokens.sizes[ones]
    is_space &= graph.centres[0, others] < graph.ruled[2, ones]
    spaces, gaps = (np.bincount(columns[others[own]], None, count) for own in (is_space, ~is_space))
    runs_on = (spaces > 0) & (gaps == 0)  # from the column before
    texts, headed = np.cumsum(~runs_on), np.unique(columns[is_plain & is_heading])
    headings = np.bincount(texts[headed], minlength=count + 1)[texts]
    return np.asarray((runs_on & (headings < 2))[1:] & (len(headed) > 0))


def with_gutters(prediction: Prediction, xs: Floats, is_plain: Flags) -> Floats:
    """With a cut down each white strip within a column that has no heading.

    Debits and credits never share a row, so that without their headings little else parts them.
    """
    graph, count = prediction.graph, len(xs) + 1
    columns, plain = xs.searchsorted(graph.centres[0]), np.flatnonzero(is_plain)
    is_headed = (
        np.bincount(columns[is_plain & (prediction.odds[:, IN_HEADER] > 0)], None, count) > 0
    )
    lefts, slots = graph.boxes[0], graph.lines * count + columns
    rights = np.zeros(slots.max() + 1, lefts.dtype)
    np.maximum.at(rights, slots[plain], graph.boxes[2, plain])  # a "$" reaches to its figure
    ordered = plain[lefts[plain].argsort()]
    ends, after = np.maximum.accumulate(rights[slots[ordered]])[:-1], ordered[1:]
    is_gutter = lefts[after] - ends > _GUTTER * graph.tokens.sizes[after]
    is_gutter &= (columns[ordered[:-1]] == columns[after]) & ~is_headed[columns[after]]
    return np.sort(np.concatenate([xs, ((lefts[after] + ends) / 2)[is_gutter]]))


def may_cross_lines(
    prediction: Prediction, blocks: Indices, is_own: Flags, given: Sequence[float]
) -> Flags:
    """The user's column lines cut all but the labels of column groups and of sections.

    A section's label is alone on its line. One that is parted only at its spaces is several cells.
    """
    lines = prediction.graph.lines
    starts = np.unique(lines[is_own] * len(lines) + blocks[is_own]) // len(lines)
    is_alone = np.bincount(starts, minlength=lines[-1] + 1)[lines] == 1
    firsts, lasts = np.sort(given).searchsorted(prediction.graph.boxes[::2])
    is_whole = (np.bincount(blocks, firsts < lasts) > 0) | (np.bincount(blocks) == 1)
    return np.asarray((is_alone & is_whole[blocks]) | (prediction.odds[:, IN_HEADER] > 0))


def are_in_plain_rows(prediction: Prediction, tokens: Indices, is_tall: Flags) -> Flags:
    """Level with their row's own label, and between the same rules and shading.

    Nothing shows that such a value holds for the blank rows around it, even in their middle.
    """
    graph, is_plain = prediction.graph, np.zeros_like(is_tall)
    ordered = tokens[np.lexsort((graph.centres[0, tokens], graph.lines[tokens]))]
    labels = ordered[graph.lines[ordered].searchsorted(graph.lines[ordered])]
    bands = np.concatenate([graph.ruled[1::2], graph.shaded[1::2]])
    is_alike = (bands[:, ordered] == bands[:, labels]).all(axis=0)
    is_plain[ordered] = is_alike & (labels != ordered) & ~is_tall[labels]
    return np.asarray(is_plain & (prediction.odds[:, IN_HEADER] < 0))
