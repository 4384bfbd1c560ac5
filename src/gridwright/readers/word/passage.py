"""Text as it is gathered: the cells of a table, or the paragraphs of the body or of a text box."""

from __future__ import annotations

from collections import defaultdict

from gridwright.readers.nested_tables import Nest
from gridwright.readers.office.runs import joined
from gridwright.readers.word.markup import Properties
from gridwright.readers.word.styles import Paragraph, Run

NEW_UNIT = "\0"  # which XML cannot hold


class Passage:
    """Its units, cells or paragraphs, are numbered from 0. They are stretches of two flat lists,
    which is much quicker than an object for each."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.formats: list[Paragraph | Run | None] = []  # of each piece
        self.starts: list[int] = []  # the first piece of each unit
        # By unit: the tables in a cell, or the tables and text boxes that follow a paragraph.
        self.inner: dict[int, list[Passage]] = defaultdict(list)

    @property
    def last(self) -> int:
        return len(self.starts) - 1

    def add(self, piece: str, format: Paragraph | Run | None = None) -> None:
        self.pieces.append(piece)
        self.formats.append(format)

    def texts(self) -> list[str]:
        """Of each unit, with raised text between marks, and white space not yet folded."""
        return joined(self.pieces).split(NEW_UNIT)[1:]

    def unit(self, number: int) -> slice:
        return slice(self.starts[number], self.starts[number + 1] if number < self.last else None)


class Table(Passage):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number  # from 1
        self.settings: Properties = {}
        self.rows: list[str] = []  # the properties of each, as written
        self.cells: list[str] = []  # the same
        self.row_starts: list[int] = []  # the first cell of each
        self.links: dict[int, list[str]] = defaultdict(list)  # by cell
        self.list_items: dict[int, int] = {}  # by cell, the first one's place among all items
        self.hiding: set[int] = set()  # the cells that lost hidden text
        self.notes: list[str] = []
        self.nest: Nest | None = None  # once it has ended
