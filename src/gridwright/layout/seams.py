"""What a page shows at its top and bottom, which is all that joining needs to know of it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gridwright.core.grid import Box, Cell, Evidence
from gridwright.core.items import FoundTable, Item
from gridwright.layout import tolerances as tol
from gridwright.layout.cell_text import written
from gridwright.layout.cells import least_confidence
from gridwright.layout.text import Line, Phrase
from gridwright.layout.wording import CONTINUED, is_caption

_PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|página|pagina|p\.)\s*\d+(?:\s*\w{0,3}/?\s*\d+)?"
    r"|^\W*\d+(?:\s*(?:of|/)\s*\d+)?\W*$",
    re.I,
)
_COLUMN_DRIFT = 0.02  # of the page's width, between one page and the next


class End(NamedTuple):
    """The first or last table on a page."""

    boundaries: Sequence[float]  # between its columns
    extents: Sequence[tuple[float, float]]  # of each column's text
    has_marked_header: bool  # its header is set apart, and not just its first row
    edge: float  # its top or bottom, as a share of the page's height
    spare: FoundTable | None = None  # too slight to count as a table, unless it continues one

    def columns_of(self, other: End, page_width: float) -> list[int] | None:
        """The column here that each of the other's stands under, on a page with any margin."""
        for shift in (0, self.extents[0][0] - other.extents[0][0]):
            spans = [(left + shift, right + shift) for left, right in other.extents]
            columns = [bisect_right(self.boundaries, sum(span) / 2) for span in spans]
            drift = max(map(_misalignment, spans, (self.extents[col] for col in columns)))
            is_one_to_one = len(set(columns)) == len(columns) >= len(self.extents) / 2
            if is_one_to_one and drift < _COLUMN_DRIFT * page_width:
                return columns
        return None

    def rows_of(self, lines: Sequence[Line], page: int, seam: Seam) -> list[list[Cell]]:
        """The leading lines that are too few to be found as a table, but fit this one."""
        rows = []
        for line in lines:
            cols = [col for col in map(self._column_of, line.phrases) if col is not None]
            is_heading = (cols == [0] and line.text[0].isupper()) or (line.bold and not line.values)
            if len(set(cols)) < len(line.phrases) or is_heading:
                break
            rows.append(
                [_cell(p, col, page, seam) for p, col in zip(line.phrases, cols, strict=True)]
            )
        return rows

    def _column_of(self, phrase: Phrase) -> int | None:
        col = bisect_right(self.boundaries, phrase.left)
        lines_up = _misalignment((phrase.left, phrase.right), self.extents[col]) < 1.5 * phrase.size
        stays_in = col + 1 == len(self.extents) or phrase.right < self.extents[col + 1][0]
        return col if lines_up and stays_in else None


def _misalignment(one: tuple[float, float], other: tuple[float, float]) -> float:
    """How far two stretches are from sharing their left edge, their right edge or their centre."""
    left, right = one[0] - other[0], one[1] - other[1]
    return min(abs(left), abs(right), abs(left + right) / 2)


def _cell(phrase: Phrase, col: int, page: int, seam: Seam) -> Cell:
    box = phrase.left, phrase.top, phrase.right, phrase.bottom
    box = seam.shown(box) if seam.shown else box
    seen = Evidence(bold=phrase.bold, page=page, box=box, confidence=least_confidence([phrase]))
    text, raised, _ = written([phrase])
    return Cell(0, col, 1, 1, text, seen, raised)


class Seam(NamedTuple):
    width: float
    height: float
    head: Sequence[Line]  # the text before the first table
    first: End | None
    last: End | None
    foot: Sequence[Line]  # and after the last
    has_one_table: bool
    shown: Callable[[Box], Box] | None  # as on its Page


class LaidOut(NamedTuple):
    """A page's items, before tables are joined across pages."""

    number: int
    items: list[Item]
    seam: Seam | None = None  # without one, the page's tables are never joined


class Break:
    """What stands between one page's last table and the next page's first, less page furniture."""

    def __init__(self, before: Seam, after: Seam, titles: Sequence[Line]) -> None:
        self.before, self.after, self.titles = before, after, titles
        near = *before.foot[:3], *after.head[-3:]
        self.says_continued = any(CONTINUED.search(line.text) for line in near)

    def foot(self) -> Iterator[Line]:
        return (
            line for line in self.before.foot if not _is_furniture(line, self.before, self.after)
        )

    def head(self) -> Iterator[Line]:
        for line in self.after.head:
            is_text = _is_heading(line) or not _is_furniture(line, self.after, self.before)
            if is_text and _wording(line.text) not in (
                _wording(title.text) for title in self.titles
            ):
                yield line


@lru_cache(maxsize=256)
def _wording(text: str) -> str:
    return _PAGE_NUMBER.sub("", text).strip()


def _is_in_margin(line: Line, seam: Seam) -> bool:
    return not tol.PAGE_MARGIN < line.middle / seam.height < 1 - tol.PAGE_MARGIN


def _is_heading(line: Line) -> bool:
    """A page with a narrow margin may open with one, and it is no running head."""
    stands_out = line.bold or is_caption(line.text)
    return stands_out and not (CONTINUED.search(line.text) or _PAGE_NUMBER.search(line.text))


def _is_furniture(line: Line, own: Seam, other: Seam) -> bool:
    if (_is_in_margin(line, own) and line.values < 2) or CONTINUED.search(line.text):
        return True
    twins = (
        twin.text for twin in (*other.head, *other.foot) if abs(twin.top - line.top) < 2 * line.size
    )
    return bool(_PAGE_NUMBER.search(line.text)) or _wording(line.text) in map(_wording, twins)
