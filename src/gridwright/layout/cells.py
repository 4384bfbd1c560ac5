"""A draft to a grid whose cells know their page, box and looks."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gridwright.core.grid import Align, Box, Cells, Evidence, Grid
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.layout import tolerances as tol
from gridwright.layout.cell_text import written
from gridwright.layout.draft import Block, Draft
from gridwright.layout.page import Page
from gridwright.layout.text import Phrase

# last row, last col, bold, left, confidence, multiline
_Facts = tuple[int, int, bool, float, float | None, bool]


@dataclass(frozen=True)
class _Witness:
    """Makes a cell's evidence when it is asked for. It keeps none of the page's words alive."""

    slots: Sequence[int]  # where each cell starts, counted row by row
    facts: dict[int, _Facts]  # of the cells that have text
    xs: list[float]
    ys: list[float]
    aligns: list[Align]  # of each column
    own_aligns: dict[int, Align]  # of cells that span columns
    lefts: list[float]  # where each column's text begins
    size: float
    header_rows: int
    page: int
    shown: Callable[[Box], Box] | None

    def __call__(self, index: int) -> Evidence:
        row, col = divmod(self.slots[index], len(self.aligns))
        facts = self.facts.get(index) or (row, col, False, self.lefts[col], None, False)
        last_row, last_col, bold, left, confidence, multiline = facts
        box = self.xs[col], self.ys[row], self.xs[last_col + 1], self.ys[last_row + 1]
        align = self.own_aligns[index] if last_col > col else self.aligns[col]
        indent = (left - self.lefts[col]) / self.size if align == "left" else 0.0
        return Evidence(
            header=row < self.header_rows,
            bold=bold,
            align=align,
            indent=round(indent, 1) if indent > 0.3 else 0.0,
            page=self.page,
            box=self.shown(box) if self.shown else box,
            confidence=confidence,
            multiline=multiline,
        )


def draft_to_grid(draft: Draft, page: Page, limits: Limits) -> Grid:
    """Every position has a cell, also the empty ones. Their boxes tile the table."""
    texts: list[str] = []
    facts: dict[int, _Facts] = {}
    slots, lengths, spans, raised, own_aligns = array("q"), [], {}, {}, {}
    is_scan = draft.is_scan
    for row, owners in enumerate(draft.owners):
        before = len(texts)
        for col, block in enumerate(owners):
            if block and (block.row < row or block.col < col):
                continue
            index = len(texts)
            slots.append(row * draft.width + col)
            texts.append(block.head.text if block else "")
            if not block:
                continue
            head, is_wrapped = block.head, len(block.phrases) > 1
            if is_wrapped or head.has_scripts or head.turns or not head.text.isascii():
                texts[index], raised[index], _ = written(block.phrases)
            if block.last_row > row or block.last_col > col:
                spans[index] = len(block.rows), len(block.cols)
                own_aligns[index] = _own_alignment(draft, block)
            score = least_confidence(block.phrases) if is_scan else None
            facts[index] = block.last_row, block.last_col, head.bold, head.left, score, is_wrapped
        lengths.append(len(texts) - before)
    left, top, right, bottom = draft.box
    xs, ys = [left, *draft.xs, right], [top, *draft.ys, bottom]
    columns = _column_alignments(draft), own_aligns, [left for left, _ in draft.extents]
    witness = _Witness(
        slots, facts, xs, ys, *columns, draft.size, draft.header_rows, page.number, page.shown
    )
    raised = {index: marks for index, marks in raised.items() if marks}
    return place(Cells(texts, lengths, spans, evidence=witness, raised=raised), limits)


def least_confidence(phrases: list[Phrase]) -> float | None:
    if phrases[0].words[0].confidence is None:
        return None
    return min(w.confidence for p in phrases for w in p.words if w.confidence is not None)


def _column_alignments(draft: Draft) -> list[Align]:
    first, stop = draft.header_rows, draft.header_rows + 16
    return [
        _alignment(
            [b.head for b in blocks if first <= b.row < stop and b.col == b.last_col], draft.size
        )
        for blocks in draft.columns
    ]


def _alignment(phrases: list[Phrase], size: float) -> Align:
    """The side on which a column's texts take the fewest different places."""
    if not phrases:
        return ""
    step = 2 * tol.ALIGNED * size
    lefts = len({phrase.left // step for phrase in phrases})
    rights = len({phrase.right // step for phrase in phrases})
    if rights == 1 and phrases[-1].is_value:
        return "right"
    centres = len({phrase.centre // step for phrase in phrases})
    if not (phrases[-1].is_value and rights <= lefts):
        is_indented = lefts <= 1 + len(phrases) / 3 < centres + 1 and rights > 1
        if is_indented or (lefts <= rights and lefts <= centres):
            return "left"
    return "right" if rights <= centres else "center"


def _own_alignment(draft: Draft, block: Block) -> Align:
    left, right = draft.extents[block.col][0], draft.extents[block.last_col][1]
    offsets: dict[Align, float] = {
        "left": abs(block.left - left),
        "right": abs(block.right - right),
        "center": abs(block.centre - (left + right) / 2),
    }
    return min(offsets, key=offsets.__getitem__)
