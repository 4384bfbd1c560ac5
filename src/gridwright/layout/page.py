"""A page as the layout engine sees it. PDFs and scans both become one.

Coordinates run from the top left of the upright page, in any one unit.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from gridwright.core.grid import Box
from gridwright.core.grid import outline_of as outline_of

ASCENT, DESCENT = 0.8, 0.2  # how far a word's box reaches from its baseline, in text sizes


class Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    size: float  # of the font, in the page's unit
    bold: bool = False
    turns: int = 0  # quarter turns of the writing direction, anticlockwise
    confidence: float | None = None  # of OCR
    glued: bool = False  # no space parts it from the word before, as with an exponent
    cell: int = 0  # the same for the words of one table cell, where the file is tagged
    struck: bool = False  # a line is drawn through it
    font: int = 0  # the same for the words of one font, where that is known
    ink: int = 0  # 0xRRGGBB


class Rule(NamedTuple):
    """A horizontal or vertical line, as a thin box."""

    left: float
    top: float
    right: float
    bottom: float


class Fill(NamedTuple):
    """A shaded rectangle."""

    left: float
    top: float
    right: float
    bottom: float
    colour: int = 0  # 0xRRGGBB


class Page(NamedTuple):
    number: int  # 1-based
    width: float
    height: float
    words: Sequence[Word]  # in reading or content order
    rules: Sequence[Rule] = ()
    fills: Sequence[Fill] = ()  # in painting order
    drawings: Sequence[Box] = ()  # curves and slanted lines, which betray a chart
    # Where a box lies in the source, for a page that was straightened. It must pickle.
    shown: Callable[[Box], Box] | None = None

    def turned(self, turns: int) -> "Page":
        """The page turned clockwise, so that words with that many `turns` stand upright."""
        if not turns:
            return self

        def turn(box: Sequence[float]) -> Box:
            return turned_box(box, turns, self.width, self.height)

        width, height = (self.height, self.width) if turns % 2 else (self.width, self.height)
        words = [
            Word._make((w.text, *turn(w[1:5]), w.size, w.bold, (w.turns - turns) % 4, *w[8:]))
            for w in self.words
        ]
        rules = [Rule(*turn(rule)) for rule in self.rules]
        fills = [Fill(*turn(fill), fill.colour) for fill in self.fills]
        drawings = list(map(turn, self.drawings))
        shown = partial(_turned_back, turns, width, height, self.shown)
        return Page(self.number, width, height, words, rules, fills, drawings, shown)

    def directions(self) -> list[tuple[int, int]]:
        """The `turns` of its words and how many have each, the most usual first.

        Level words count double, since a small table's turned headings may outnumber them.
        """
        counts = Counter([word.turns for word in self.words]).most_common() or [(0, 0)]
        return sorted(counts, key=lambda it: -it[1] * (1 if it[0] % 2 else 2))

    def as_shown(self, box: Box) -> Box:
        return self.shown(box) if self.shown else box


def _turned_back(
    turns: int, width: float, height: float, shown: Callable[[Box], Box] | None, box: Box
) -> Box:
    box = turned_box(box, -turns, width, height)
    return shown(box) if shown else box


def holds_centre(area: Box, box: Box) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return area[0] <= x <= area[2] and area[1] <= y <= area[3]


def turned_box(box: Sequence[float], turns: int, width: float, height: float) -> Box:
    """Where a box lands when a page of that size is turned clockwise."""
    left, top, right, bottom = box[:4]
    for _ in range(turns % 4):
        left, top, right, bottom = height - bottom, left, height - top, right
        width, height = height, width
    return left, top, right, bottom
