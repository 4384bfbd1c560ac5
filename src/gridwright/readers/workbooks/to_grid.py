"""An area of a canvas as a grid."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import ne
from typing import NamedTuple

import numpy as np

from gridwright.core.findings import Finding, counted
from gridwright.core.grid import Cells, Evidence, Grid, Raised, Stretch
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.readers.text_marks import take_marks
from gridwright.readers.workbooks.area import Area, cell_name
from gridwright.readers.workbooks.canvas import Canvas, positions
from gridwright.readers.workbooks.sheet import Array, CellType, Style, folded

SPACE = 0.3  # its width, in units of the text size
_FAULTS = {
    CellType.ERROR: ("error_cell", "an error in place of a value in {count}, first at {first}"),
    CellType.UNCOMPUTED: (
        "uncomputed_formula",
        "a formula with no stored result in {count}, first at {first}; "
        "open the workbook in a spreadsheet program, recalculate and save it",
    ),
}


@dataclass(frozen=True)
class _SheetEvidence:
    """Evidence on demand."""

    styles: Sequence[Style]
    of_cells: Array
    indents: Mapping[int, float]
    header_cells: int
    multiline: Container[int]

    def __call__(self, index: int) -> Evidence:
        style = self.styles[self.of_cells[index]]
        return Evidence(
            header=index < self.header_cells,
            bold=style.bold,
            fill=style.fill,
            align=style.align,
            indent=style.indent + self.indents.get(index, 0.0),
            multiline=index in self.multiline,
        )

    @property
    def are_telling(self) -> bool:
        """A table with no marks of any kind is read as plain text is."""
        marked = [style.bold or bool(style.fill) or style.indent > 0 for style in self.styles]
        is_styled = any(marked) and np.array(marked).take(self.of_cells).any()
        return bool(is_styled or self.indents or self.header_cells or self.multiline)


def area_to_grid(
    canvas: Canvas, area: Area, header_rows: int, limits: Limits
) -> tuple[Grid, list[Finding]]:
    """The grid, and the findings about cells that hold no value."""
    entries, (rows, cols) = canvas.sheet.entries, area.slices
    kinds = canvas.kinds[rows, cols]
    starts, spans = _merged(canvas, area, kinds.shape)
    own, own_kinds = canvas.entry[rows, cols][starts], kinds[starts]
    stored, lengths = entries.texts.take(own), starts.sum(axis=1).tolist()
    stored[own_kinds == 0] = ""
    values = None
    if kinds.max() > CellType.TEXT:
        values = entries.values.take(own)
        values[own < 0] = None
    texts, indents, raised, struck, multiline = _tidied(stored, own_kinds)
    head = sum(lengths[:header_rows])
    looks = _SheetEvidence(
        canvas.styles, canvas.looks[rows, cols][starts], indents, head, multiline
    )
    cells = Cells(
        texts,
        lengths,
        spans,
        evidence=looks if looks.are_telling else None,
        raised=raised,
        struck=struck,
        values=None if values is None else values.tolist(),
        source_rows=canvas.rows[rows].tolist(),
        source_cols=canvas.cols[cols].tolist(),
    )
    return place(cells, limits), _faults(kinds, canvas.rows[rows], canvas.cols[cols])


class _Tidied(NamedTuple):
    texts: list[str]
    indents: dict[int, float]  # that leading spaces made
    raised: dict[int, tuple[Raised, ...]]
    struck: dict[int, tuple[Stretch, ...]]
    multiline: set[int]


def _tidied(stored: Array, kinds: Array) -> _Tidied:
    """Fold white space as the other readers do. Numbers and dates need neither."""
    are_words = (kinds != CellType.NUMBER.value) & (kinds != CellType.DATE.value)
    words = stored[are_words].tolist()
    texts = folded(words)
    raised, struck = take_marks(texts)
    if texts == words:
        return _Tidied(stored.tolist(), {}, {}, {}, set())
    stored[are_words], cells = texts, are_words.nonzero()[0].tolist()
    changed = list(compress(zip(cells, words, strict=True), map(ne, words, texts)))
    spaces = ((cell, len(text) - len(text.lstrip())) for cell, text in changed)
    return _Tidied(
        stored.tolist(),
        {cell: count * SPACE for cell, count in spaces if count},
        {cells[index]: runs for index, runs in raised.items()},
        {cells[index]: runs for index, runs in struck.items()},
        {cell for cell, text in changed if "\n" in text.strip()},
    )


def _merged(
    canvas: Canvas, area: Area, shape: tuple[int, ...]
) -> tuple[Array, dict[int, tuple[int, int]]]:
    """Where cells start, and the spans of merges cut back to the area. What is left of a merge
    that starts outside the area is blank cells."""
    starts = np.ones(shape, bool)
    if not len(merges := canvas.merges_from(area)):
        return starts, {}
    merges = np.minimum(merges - area[:2] * 2, shape * 2)
    merges = merges[(merges[:, 2:] - merges[:, :2]).prod(axis=1) > 1]
    tops, lefts, bottoms, rights = merges.T
    starts[positions(merges)[1]] = False
    starts[tops, lefts] = True
    indexes = starts.ravel().nonzero()[0].searchsorted(tops * shape[1] + lefts).tolist()
    spans = zip((bottoms - tops).tolist(), (rights - lefts).tolist(), strict=True)
    return starts, dict(zip(indexes, spans, strict=True))


def _faults(kinds: Array, rows: Array, cols: Array) -> list[Finding]:
    if kinds.max() < CellType.ERROR:
        return []
    findings = []
    for kind, (name, message) in _FAULTS.items():
        if cells := tuple((row, col) for row, col in np.argwhere(kinds == kind).tolist()):
            first = cell_name(rows[cells[0][0]], cols[cells[0][1]])
            text = message.format(count=counted(len(cells), "cell"), first=first)
            findings.append(Finding(name, "doubt", text, cells))
    return findings
