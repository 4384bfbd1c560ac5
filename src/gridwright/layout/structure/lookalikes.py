"""Text that is no table, however neatly it is set: labelled details, and lists."""

from collections.abc import Sequence

import numpy as np

from gridwright.layout.arrays import Indices
from gridwright.layout.model.features import Graph
from gridwright.layout.structure.table import Structure
from gridwright.layout.tokens.phrases import Phrase
from gridwright.text.kinds import Kind
from gridwright.text.wording import is_bullet, is_list_marker


def without_details(graph: Graph, phrases: Sequence[Phrase], tokens: Indices) -> Indices:
    """Those such as "Site: Well 3" are no header either, where lines of them open a table."""
    is_field = np.array([": " in phrases[token].text for token in tokens.tolist()])
    if is_field.mean() > 0.6:
        return tokens[:0]
    _, lines = np.unique(graph.lines[tokens], return_inverse=True)
    fields = np.bincount(lines, is_field)
    leading = np.argmin((fields > 1) & (2 * fields >= np.bincount(lines)))
    return tokens[lines >= leading] if leading > 1 else tokens


def is_list(graph: Graph, phrases: Sequence[Phrase], table: Structure) -> bool:
    """Bulleted texts, or a column of markers and one of words, in no closed boxes."""
    tokens = table.tokens
    if graph.is_boxed[tokens].any():
        return False
    if all(is_bullet(phrases[token].text[0]) for token in tokens):
        return True
    is_first = table.firsts[0, tokens] == 0
    return (
        table.width == 2
        and all(is_list_marker(phrases[token].text) for token in tokens[is_first])
        and bool((graph.tokens.kinds[tokens[~is_first]] == Kind.TEXT).mean() > 0.5)
    )
