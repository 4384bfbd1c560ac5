"""Read doubted cells again with more care, and say which stay hard to read."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gridwright.core.findings import Finding, Position
from gridwright.core.grid import NO_CELL, Box, Cell, Grid
from gridwright.core.items import FoundTable
from gridwright.readers.scan.image.morphology import Array, centres_within
from gridwright.readers.scan.image.phrases import PhraseImage
from gridwright.readers.scan.ocr.doubts import Suspects, with_doubts
from gridwright.readers.scan.ocr.read_phrases import PhraseReader, is_sure_figure
from gridwright.readers.scan.ocr.recognizer import WIDE_SCRIPT, Character
from gridwright.readers.scan.ocr.words import confidence, words_of
from gridwright.readers.scan.page import ScannedPage
from gridwright.text.kinds import is_numeral

_VIEWS = ((1.3, 0.12), (1.0, 0.4), (1.5, 0.28))  # zoom and margin
_CERTAIN = 0.97
_MOST_CELLS = 60  # of one page


@dataclass(frozen=True)
class Rereader:
    """A second opinion. It knows no totals, so it cannot bend a digit to fit one."""

    page: int
    phrases: Sequence[PhraseImage]
    texts: Sequence[str]  # without spaces
    boxes: Array  # on the page as it is shown
    reader: PhraseReader

    @classmethod
    def of(cls, scanned: ScannedPage, page: int, area: Box) -> "Rereader":
        """For the table in an area of the sheet's frame."""
        inside = np.flatnonzero(centres_within(scanned.boxes, scanned.frame.pixels(area))).tolist()
        read = [i for i in inside if scanned.words.get(i) and not scanned.phrases[i].sideways]
        if scanned.reader.language:  # the model cannot read its words
            read = [index for index in read if is_sure_figure(scanned.words[index])]
        texts = ["".join(word.text for word in scanned.words[index]) for index in read]
        boxes = scanned.frame.mesh.source_boxes(scanned.boxes[read])
        reader = scanned.reader._replace(is_alphabetic=not any(map(WIDE_SCRIPT.search, texts)))
        return cls(page, [scanned.phrases[index] for index in read], texts, boxes, reader)

    def settled(self, found: FoundTable) -> FoundTable:
        """The table after a closer look at the cells that do not fit their columns."""
        suspects = Suspects(found.grid)
        misfits = [*suspects.expected, *suspects.likely]
        return (self(found, misfits) if misfits else None) or with_doubts(found)

    def __call__(self, found: FoundTable, doubted: Sequence[Position]) -> FoundTable | None:
        grid, suspects = found.grid, Suspects(found.grid)
        expected, likely = suspects.expected, suspects.likely
        # Reading a cell again settles no doubt about its place.
        of_layout = {c for f in found.findings if f.kind.startswith("uncertain") for c in f.cells}
        of_layout -= {*expected, *likely, *suspects.unsure}
        cells = self._cells(grid, set(doubted) - of_layout)
        again = {
            index: self._reread(cell, expected.get(cell[:2], ""), likely.get(cell[:2], ""))
            for index, cell in cells.items()
        }
        changed = {index: cell for index, cell in again.items() if cell != cells[index]}
        notes = tuple(
            Finding("read_again", "note", f"{old.text!r} read again as {new.text!r}", (new[:2],))
            for index, new in changed.items()
            if (old := cells[index]).text != new.text
        )
        better = found._replace(grid=_with_cells(grid, changed), findings=found.findings + notes)
        return with_doubts(better) if changed else None

    def _cells(self, grid: Grid, positions: set[Position]) -> dict[int, Cell]:
        """The least sure of those on this page, by their indexes."""
        owners = {grid.owners[row * grid.width + col] for row, col in positions} - {NO_CELL}
        own = [(i, cell) for i in owners if (cell := grid.cell(i)).page == self.page and cell.text]
        return dict(sorted(own, key=lambda entry: entry[1].confidence or 0)[:_MOST_CELLS])

    def _reread(self, cell: Cell, expected: str, likely: str) -> Cell:
        """The reading that several views of the ink agree on most."""
        inside = np.flatnonzero(centres_within(self.boxes, cell.box or (0, 0, 0, 0))).tolist()
        own = [self.phrases[i] for i in inside if self.texts[i] == re.sub(r"\s", "", cell.text)]
        if not own or cell.raised or not any(map(str.isalnum, cell.text)):
            return cell
        votes: dict[str, list[float]] = defaultdict(list, {cell.text: [cell.confidence or 0]})
        for view in _VIEWS:
            characters = self.reader.characters(own[0], *view, expected)
            characters = _with_separators(characters, likely)
            words = words_of(own[0], characters, self.reader.size)
            text = "".join(word.text if word.glued else f" {word.text}" for word in words).strip()
            votes[text or cell.text].append(confidence(characters))
            if len(votes) == 1 and min(votes[cell.text]) > _CERTAIN:
                return cell
        # A figure that turned into a word would only escape the check that it failed.
        allowed = filter(is_numeral, votes) if is_numeral(cell.text) else votes
        support = {text: sum(votes[text]) + len(votes[text]) for text in allowed}
        support[cell.text] -= 1.5 * bool(expected or likely)  # its column speaks against it
        text = max(support, key=support.__getitem__)
        certainty = sum(votes[text]) / (len(_VIEWS) + 1)
        return cell._replace(text=text, evidence=cell.evidence._replace(confidence=certainty))


def _with_separators(characters: list[Character], likely: str) -> list[Character]:
    """Where the ink leaves it open, each point or comma becomes that of the likely text."""
    marks = re.findall("[.,]", likely)
    if sum(character.text in ".," for character in characters) != len(marks):
        return characters
    changed = []
    for text, x, certainty in characters:
        mark = marks.pop(0) if text in ".," else text
        if mark != text and certainty < _CERTAIN:
            text, certainty = mark, 1 - certainty
        changed.append(Character(text, x, certainty))
    return changed


def _with_cells(grid: Grid, changed: dict[int, Cell]) -> Grid:
    texts, evidence = list(grid.texts), list(map(grid.evidence, range(len(grid.texts))))
    for index, cell in changed.items():
        texts[index], evidence[index] = cell.text, cell.evidence
    return replace(grid, source=grid.source._replace(texts=texts, evidence=evidence.__getitem__))
