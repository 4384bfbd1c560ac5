"""Put a page's words into a grid that something else has found, such as a model."""

from collections.abc import Sequence

import numpy as np

from gridwright.core.grid import Cell
from gridwright.core.items import FoundTable
from gridwright.core.placement import place_cells
from gridwright.layout.cell_text import written
from gridwright.layout.lines import in_reading_order
from gridwright.layout.page import Page, Word
from gridwright.layout.structure.cells import least_confidence
from gridwright.layout.tokens.phrases import words_to_phrases
from gridwright.layout.tokens.typed_rules import without_typed_rules
from gridwright.options import Options


def fill_grid(page: Page, slots: Sequence[Cell], options: Options) -> FoundTable:
    """Each word inside the grid goes to the nearest slot. A slot's box is in its evidence."""
    boxes = np.array([slot.box for slot in slots], dtype=float)
    near, far = boxes[:, :2], boxes[:, 2:]
    low, high = near.min(axis=0), far.max(axis=0)
    held: list[list[Word]] = [[] for _ in slots]
    for word in without_typed_rules(page.words)[0]:
        centre = np.array([word.left + word.right, word.top + word.bottom]) / 2
        if (low <= centre).all() and (centre <= high).all():
            distances = np.maximum(np.maximum(near - centre, centre - far), 0).sum(axis=1)
            held[int(distances.argmin())].append(word)
    cells = (_filled(slot, words, page) for slot, words in zip(slots, held, strict=True))
    return FoundTable(place_cells(cells, options.limits), pages=(page.number,))


def _filled(slot: Cell, words: list[Word], page: Page) -> Cell:
    evidence = slot.evidence._replace(page=page.number, box=slot.box and page.as_shown(slot.box))
    if not words:
        return slot._replace(evidence=evidence)
    phrases = in_reading_order(words_to_phrases(words, np.empty((4, 0), np.float32)))
    text, raised, struck = written(phrases)
    evidence = evidence._replace(
        bold=phrases[0].bold,
        multiline=phrases[-1].middle > phrases[0].bottom,
        confidence=least_confidence(phrases),
    )
    return slot._replace(text=text, raised=raised, struck=struck, evidence=evidence)
