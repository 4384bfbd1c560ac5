"""A table's structure to a grid whose cells know their text, page, box and looks."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gridwright.core.grid import Align, Box, Cells, Evidence, Grid
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.layout.cell_text import written
from gridwright.layout.lines import in_reading_order
from gridwright.layout.page import Page
from gridwright.layout.structure.boundaries import Boundaries
from gridwright.layout.structure.table import Structure
from gridwright.layout.tokens.phrases import Phrase
from gridwright.text.kinds import Kind, kind_of

_Span = tuple[int, ...]  # first column and row, last column and row
# last row, last col, bold, left, confidence, multiline
_Facts = tuple[int, int, bool, float, float | None, bool]


@dataclass(frozen=True)
class _CellEvidence:
    """Makes a cell's evidence when it is asked for. It keeps none of the page's words alive."""

    slots: Sequence[int]  # where each cell starts, counted row by row
    facts: dict[int, _Facts]  # of the cells that have text
    lines: Boundaries
    aligns: list[Align]  # of each column
    own_aligns: dict[int, Align]  # of cells that span columns
    header_rows: int
    page: int
    shown: Callable[[Box], Box] | None

    def __call__(self, index: int) -> Evidence:
        (xs, ys, extents, size), (row, col) = (
            self.lines,
            divmod(self.slots[index], len(self.aligns)),
        )
        facts = self.facts.get(index) or (row, col, False, extents[col][0], None, False)
        last_row, last_col, bold, left, confidence, multiline = facts
        box = xs[col], ys[row], xs[last_col + 1], ys[last_row + 1]
        align = self.own_aligns[index] if last_col > col else self.aligns[col]
        indent = (left - extents[col][0]) / size if align == "left" else 0.0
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


def structure_to_grid(
    table: Structure, lines: Boundaries, phrases: Sequence[Phrase], page: Page, limits: Limits
) -> Grid:
    """Every position has a cell, also the empty ones. Their boxes tile the table."""
    width, held = table.width, _phrases_by_cell(table, phrases)
    limits.check("grid_slots", width * table.height)
    starts = {row * width + col: (col, row, *lasts) for col, row, *lasts in held}
    covered = {
        row * width + col
        for first_col, first_row, last_col, last_row in (s for s in held if s[:2] != s[2:])
        for row in range(first_row, last_row + 1)
        for col in range(first_col, last_col + 1)
    }
    slots = array("q", [n for n in range(width * table.height) if n in starts or n not in covered])
    texts, lengths = [""] * len(slots), [0] * table.height
    facts: dict[int, _Facts] = {}
    spans, raised, struck, own_aligns = {}, {}, {}, {}
    for index, slot in enumerate(slots):
        lengths[slot // width] += 1
        if not (span := starts.get(slot)):
            continue
        (col, row, last_col, last_row), own = span, held[span]
        if len(own) > 1 and _is_broken_number(own, lines.xs[last_col + 1] - lines.xs[col]):
            own = [Phrase([phrase.words[0]._replace(glued=True) for phrase in own])]
        head = own[0]
        if len(own) == 1 and head.is_plain:
            texts[index] = head.text
        else:
            texts[index], raised[index], struck[index] = written(own)
        if last_row > row or last_col > col:
            spans[index] = last_row - row + 1, last_col - col + 1
            left, right = lines.extents[col][0], lines.extents[last_col][1]
            own_aligns[index] = _own_alignment(own, left, right)
        is_wrapped = own[-1].top > head.middle
        facts[index] = last_row, last_col, head.bold, head.left, least_confidence(own), is_wrapped
    aligns = _column_alignments(table, held, lines.size)
    evidence = _CellEvidence(
        slots, facts, lines, aligns, own_aligns, table.header_rows, page.number, page.shown
    )
    raised = {index: marks for index, marks in raised.items() if marks}
    struck = {index: marks for index, marks in struck.items() if marks}
    cells = Cells(texts, lengths, spans, evidence=evidence, raised=raised, struck=struck)
    return place(cells, limits)


def _phrases_by_cell(table: Structure, phrases: Sequence[Phrase]) -> dict[_Span, Sequence[Phrase]]:
    held = defaultdict(list)
    spans = map(tuple, np.concatenate([table.firsts, table.lasts]).T[table.tokens].tolist())
    for token, span in zip(table.tokens.tolist(), spans, strict=True):
        held[span].append(phrases[token])
    return {span: in_reading_order(own) for span, own in held.items()}


def _is_broken_number(lines: Sequence[Phrase], room: float) -> bool:
    """One too long for its cell fills each line but the last. Stacked figures leave room."""
    *full, last = lines
    if len(last.words) > 1 or len(last.text) >= len(full[0].text) or last.top < full[-1].middle:
        return False
    fills = all(
        len(line.words) == 1
        and len(line.text) > 5
        and abs(line.left - last.left) < 0.1 * line.size
        and room - (line.right - line.left) < 1.2 * line.size
        for line in full
    )
    return fills and kind_of("".join(line.text for line in lines)) == Kind.NUMBER


def least_confidence(phrases: Sequence[Phrase]) -> float | None:
    if phrases[0].words[0].confidence is None:
        return None
    return min(w.confidence for p in phrases for w in p.words if w.confidence is not None)


def _column_alignments(
    table: Structure, held: dict[_Span, Sequence[Phrase]], size: float
) -> list[Align]:
    samples: list[list[Phrase]] = [[] for _ in range(table.width)]
    for (col, row, last_col, _), own in held.items():
        if col == last_col and 0 <= row - table.header_rows < 16:
            samples[col].append(own[0])
    return [_alignment(sample, size) if sample else "" for sample in samples]


def _alignment(phrases: list[Phrase], size: float) -> Align:
    """The side on which a column's texts take the fewest different places."""
    step, is_amount = 0.4 * size, kind_of(phrases[-1].text).is_amount
    lefts = len({phrase.left // step for phrase in phrases})
    rights = len({phrase.right // step for phrase in phrases})
    if rights == 1 and is_amount:
        return "right"
    centres = len({(phrase.left + phrase.right) // (2 * step) for phrase in phrases})
    if not (is_amount and rights <= lefts):
        is_indented = lefts <= 1 + len(phrases) / 3 < centres + 1 and rights > 1
        if is_indented or (lefts <= rights and lefts <= centres):
            return "left"
    return "right" if rights <= centres else "center"


def _own_alignment(phrases: Sequence[Phrase], left: float, right: float) -> Align:
    before, after = min(p.left for p in phrases) - left, max(p.right for p in phrases) - right
    offsets: dict[Align, float] = {"left": before, "right": after, "center": (before + after) / 2}
    return min(offsets, key=lambda align: abs(offsets[align]))
