"""A page with every choice made, so that an engine only breaks lines and draws. Units are points.

Text may hold `^{raised}` and `_{lowered}` stretches, and line breaks.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

SCRIPT = re.compile(r"([\^_])\{(.*?)\}")
SIDES = ("top", "right", "bottom", "left")
FRAME_PADDING = 4.0


class Type(NamedTuple):
    family: str
    size: float
    leading: float = 1.2
    bold: bool = False
    italic: bool = False
    colour: str = "#000000"


class Stroke(NamedTuple):
    width: float
    colour: str = "#000000"
    pattern: str = "solid"  # or dotted, dashed; double for an underline


class Text(NamedTuple):
    text: str
    type: Type
    align: str = "left"
    first_indent: float = 0.0


class Space(NamedTuple):
    height: float


class Mark(NamedTuple):
    """What a text is to a reader. Texts with the same mark are one cell, title or area."""

    table: str  # its kind, and a number that is unique on the page
    role: str  # head, section, data or total; title or note; ignored or outside
    row: int = 0
    col: int = 0
    rowspan: int = 1
    colspan: int = 1
    text: str = ""


@dataclass
class Cell:
    row: int
    col: int
    text: str
    type: Type
    rowspan: int = 1
    colspan: int = 1
    align: str = "left"
    valign: str = "top"
    padding: dict[str, float] = field(default_factory=lambda: dict.fromkeys(SIDES, 0.0))
    borders: dict[str, Stroke] = field(default_factory=dict)
    fill: str = ""
    underline: Stroke | None = None  # inside the padding, so that neighbours' lines do not touch
    prefix: str = ""  # a currency sign set against the left edge
    leader: str = ""  # dots after the text, which are no part of the truth
    hang: float = 0.0  # the indent of all lines but the first
    angle: int = 0  # anticlockwise, in degrees
    mark: Mark | None = None

    @property
    def shown(self) -> str:
        return self.text + self.leader


class Table(NamedTuple):
    """Cells on a grid. It only arranges text: the cells' marks say what a reader makes of it."""

    cells: list[Cell]
    widths: list[float]
    offset: float = 0.0

    @property
    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = [[] for _ in range(max(c.row + c.rowspan for c in self.cells))]
        for cell in self.cells:
            rows[cell.row].append(cell)
        return rows

    def room(self, cell: Cell) -> float:
        """The width that a cell's text can take."""
        outer = sum(self.widths[cell.col : cell.col + cell.colspan])
        return outer - cell.padding["left"] - cell.padding["right"]


class Shape(NamedTuple):
    """An open line through points or, with a fill, a polygon."""

    points: list[tuple[float, float]]
    stroke: Stroke | None = None
    fill: str = ""


class Label(NamedTuple):
    x: float
    y: float
    text: str
    anchor: str = "middle"


class Figure(NamedTuple):
    width: float
    height: float
    type: Type
    shapes: list[Shape]
    labels: list[Label]


class Columns(NamedTuple):
    stacks: list[list["Block"]]
    widths: list[float]  # of each stack's content
    gutter: float = 0.0
    frame: Stroke | None = None  # around each stack, at a distance of FRAME_PADDING

    @property
    def padding(self) -> float:
        return FRAME_PADDING if self.frame else 0.0


Block = Text | Space | Table | Figure | Columns


class Page(NamedTuple):
    width: float
    height: float
    margin: float
    blocks: list[Block]
    footer: list[Block]
    footer_top: float


def cells_in(blocks: list[Block]) -> Iterator[Cell]:
    for block in blocks:
        if isinstance(block, Columns):
            for stack in block.stacks:
                yield from cells_in(stack)
        elif isinstance(block, Table):
            yield from block.cells


def plain(text: str) -> str:
    return SCRIPT.sub(r"\2", text)


def stretches(text: str) -> list[tuple[str, str]]:
    """Pairs of a position ("", "^" or "_") and the text in it."""
    parts = SCRIPT.split(text)  # plain, position, moved, plain, ...
    positions = [parts[i - 1] if i % 3 == 2 else "" for i in range(len(parts))]
    return [(positions[i], part) for i, part in enumerate(parts) if part and i % 3 != 1]
