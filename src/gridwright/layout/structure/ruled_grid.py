"""A fully ruled grid is read by its rules."""

import numpy as np

from gridwright.layout.arrays import Floats, Indices, median
from gridwright.layout.model.features import Graph
from gridwright.layout.model.network import SAME_CELL
from gridwright.layout.structure.table import Structure
from gridwright.text.kinds import Kind

# Rules that box groups of rows, or columns alone, make far fewer boxes than there are cells.
_FULLY_RULED = 0.85
_SURE = -4  # log odds


def by_its_rules(graph: Graph, table: Structure) -> Structure:
    """The table with a cell for each closed box; or as it is, if they are not its cells."""
    tokens = table.tokens
    if not graph.is_boxed[tokens].all():
        return table
    reach = 0.5 * median(graph.tokens.sizes[tokens])
    xs, ys = (_distinct(graph.ruled[axis, tokens], reach) for axis in (0, 1))
    spans = np.array(
        [
            (xs, ys)[side % 2].searchsorted(edges + (reach if side < 2 else -reach), "right") - 1
            for side, edges in enumerate(graph.ruled[:, tokens])
        ]
    )
    boxes, cells = np.unique(spans, axis=1), np.unique(table.firsts[:, tokens], axis=1)
    if boxes.shape[1] < _FULLY_RULED * cells.shape[1] or not _are_apart(boxes, len(xs), len(ys)):
        return table
    if _hold_several_cells(graph, table):
        return table
    firsts, lasts = table.firsts.copy(), table.lasts.copy()
    firsts[:, tokens], lasts[:, tokens] = spans[:2], spans[2:]
    in_body = tokens[table.firsts[1, tokens] >= table.header_rows]
    return table._replace(
        cuts=(xs[1:], ys[1:]),
        firsts=firsts,
        lasts=lasts,
        is_merged=lasts > firsts,
        merges=[],
        header_rows=int(firsts[1, in_body].min(initial=len(ys))),
    )


def _hold_several_cells(graph: Graph, table: Structure) -> bool:
    """Records may share a box: two figures, or texts that the model is sure to keep apart."""
    ones, others, odds = table.links.asking(SAME_CELL)
    in_one_box = (graph.ruled[:, ones] == graph.ruled[:, others]).all(axis=0)
    is_apart = (table.firsts[:, ones] != table.firsts[:, others]).any(axis=0)
    is_figure = graph.tokens.kinds == Kind.NUMBER
    is_sure = (odds < _SURE) | (is_figure[ones] & is_figure[others])
    return bool((in_one_box & is_apart & is_sure).any())


def _distinct(places: Floats, reach: float) -> Floats:
    ordered = np.sort(places)
    return np.asarray(ordered[np.diff(ordered, prepend=np.float32("-inf")) > reach])


def _are_apart(boxes: Indices, width: int, height: int) -> bool:
    covered = np.zeros((width, height), int)
    for col, row, last_col, last_row in boxes.T.tolist():
        covered[col : last_col + 1, row : last_row + 1] += 1
    return bool(covered.max() == 1 and (boxes[2:] >= boxes[:2]).all())
