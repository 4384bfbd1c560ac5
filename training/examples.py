"""A labelled page as tokens, each with its table, its cell and its role."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from gridwright.core.content import Content
from gridwright.layout.model.neighbours import number_lines
from gridwright.layout.page import Page, turned_box
from gridwright.layout.tokens import TokenPage, Tokens, tokenize
from gridwright.options import DEFAULTS
from gridwright.readers.pdf.document import Pdf
from training.sources import Labelled, PageTruth

# The columns of `labels`. Tables are numbered from 1, and 0 is outside them.
TABLE, HEADER, TITLE, NOTE, WIDE, TALL, CELL, ROW, LAST_ROW, COL, LAST_COL = range(11)
UNKNOWN = -1


class Example(NamedTuple):
    page: TokenPage
    labels: np.ndarray  # a row for each token
    publisher: str = ""

    def take(self, chosen: np.ndarray) -> "Example":
        page = self.page._replace(tokens=self.page.tokens.take(chosen))
        return self._replace(page=page, labels=self.labels[chosen])


def pages_of(document: Labelled) -> Iterator[tuple[Page, PageTruth]]:
    with closing(Pdf(Content(document.path.read_bytes()), DEFAULTS)) as pdf:
        for number, truth in document.pages.items():
            yield pdf.read(number).page, truth


def example_of(page: Page, truth: PageTruth) -> Example | None:
    turns = page.directions()[0][0]
    if not (tokenized := tokenize(page.turned(turns))):
        return None
    tokens = tokenized[1].tokens

    def upright(boxes: list) -> np.ndarray:
        turned = [turned_box(box, turns, page.width, page.height) for box in boxes if box]
        return np.array(turned, np.float32).reshape(-1, 4)

    tables = truth.tables
    labels = np.full((len(tokens.sizes), 11), UNKNOWN, np.int16)
    labels[:, TABLE] = 0
    if truth.has_titles:
        labels[:, TITLE] = _are_within(tokens, upright([t.get("title_box") for t in tables]))
    if truth.has_notes:
        notes = [box for table in tables for box in table.get("note_boxes", [])]
        labels[:, NOTE] = _are_within(tokens, upright(notes))
    for number, table in enumerate(tables, 1):
        _label_table(labels, tokens, number, table, upright(table["boxes"]))
    is_outside = _are_within(tokens, upright(truth.outside)) & (labels[:, CELL] == UNKNOWN)
    labels[is_outside, TABLE] = 0
    is_open = _are_within(tokens, upright(truth.ignored))
    if truth.is_partial:
        is_open |= _may_be_rows(tokens)
    labels[is_open & (labels[:, TABLE] == 0)] = UNKNOWN
    return Example(tokenized[1], labels)


def _are_within(tokens: Tokens, boxes: np.ndarray) -> np.ndarray:
    centres = tokens.centres.T[:, None]
    return ((boxes[:, :2] <= centres) & (centres <= boxes[:, 2:])).all(axis=2).any(axis=1)


def _may_be_rows(tokens: Tokens) -> np.ndarray:
    """Lines with a wide gap, and those next to them, where not every table is labelled."""
    lines = number_lines(tokens)
    order = np.lexsort((tokens.boxes[:, 0], lines))
    gaps = tokens.boxes[order[1:], 0] - tokens.boxes[order[:-1], 2]
    is_wide = (np.diff(lines[order]) == 0) & (gaps > 3 * tokens.sizes[order[1:]])
    return np.isin(lines, lines[order[1:]][is_wide])


def _label_table(
    labels: np.ndarray, tokens: Tokens, number: int, table: dict, boxes: np.ndarray
) -> None:
    cells = np.array([c[:4] for c, box in zip(table["cells"], table["boxes"], strict=True) if box])
    slack = 0.3 * np.median(tokens.sizes)
    outline = np.concatenate([boxes[:, :2].min(axis=0) - slack, boxes[:, 2:].max(axis=0) + slack])
    inside = np.flatnonzero(_are_within(tokens, outline[None]))
    own = tokens.boxes[inside, None]
    shared = np.minimum(own[..., 2:], boxes[:, 2:]) - np.maximum(own[..., :2], boxes[:, :2])
    shares = (shared + 1).clip(0) / (own[..., 2:] - own[..., :2] + 1)
    shares = shares[..., 0] * np.minimum(1, 2.5 * shares[..., 1] + 0.5 * (shares[..., 1] > 0))
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    best = (shares.round(1) - 1e-7 * areas).argmax(axis=1)  # of two that hold it, the smaller
    is_placed = shares[np.arange(len(best)), best] > 0.6
    labels[inside, TABLE], labels[inside, TITLE], labels[inside, NOTE] = number, 0, 0
    inside, best = inside[is_placed], best[is_placed]
    row, col, rowspan, colspan = cells[best].T
    labels[inside, CELL:] = np.transpose([best, row, row + rowspan - 1, col, col + colspan - 1])
    labels[inside, TALL] = rowspan > 1
    labels[inside, WIDE] = (colspan > 1) | _overflows(cells, boxes)[best]
    if "header_rows" in table:
        labels[inside, HEADER] = row < table["header_rows"]


def _overflows(cells: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The cells that are given one column, and whose text reaches well into another."""
    row, col, _, colspan = cells.T
    is_alone = np.bincount(row)[row] == 1
    centres = (boxes[:, 0] + boxes[:, 2]) / 2
    lefts, rights = (np.where(is_alone, boxes[:, side], centres) for side in (0, 2))
    overflows = np.zeros(len(cells), bool)
    for other in np.unique(col[~is_alone & (colspan == 1)]):
        left, _, right, _ = np.median(boxes[~is_alone & (colspan == 1) & (col == other)], axis=0)
        overflows |= ((col < other) & (rights > left)) | ((col > other) & (lefts < right))
    return overflows
