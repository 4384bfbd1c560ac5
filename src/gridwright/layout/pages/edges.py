"""What a page shows at its top and bottom, which is all that joining needs to know of it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from gridwright.core.grid import Box, Cell, Evidence
from gridwright.core.items import FoundTable, Item
from gridwright.layout.cell_text import written
from gridwright.layout.lines import Line
from gridwright.layout.structure.cells import least_confidence
from gridwright.layout.tokens.phrases import Phrase
from gridwright.text.wording import is_caption, says_continued, without_page_number

_TIME = re.compile(r"\b\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?\b", re.I)
_MARGIN = 0.085  # of the page's height: running heads and feet stand in it
_COLUMN_DRIFT = 0.02  # of the page's width, between one page and the next


class End(NamedTuple):
    """The first or last table on a page."""

    boundaries: Sequence[float]  # between its columns
    extents: Sequence[tuple[float, float]]  # of each column's text
    size: float  # of its text
    has_header: bool
    edge: float  # its top or bottom, as a share of the page's height
    spare: FoundTable | None = None  # too slight to count as a table, unless it continues one

    def columns_of(self, other: End, page_width: float) -> list[int] | None:
        """The column here that each of the other's stands under, on a page with any margin."""
        for shift in (0, self.extents[0][0] - other.extents[0][0]):
            spans = [(left + shift, right + shift) for left, right in other.extents]
            columns = [bisect_right(self.boundaries, sum(span) / 2) for span in spans]
            whole = _by_column(columns, spans, other.size)
            if len(whole) < len(self.extents) / 2:
                continue
            drift = max(_misalignment(span, self.extents[col]) for col, span in whole.items())
            if drift < _COLUMN_DRIFT * page_width:
                return columns
        return None

    def rows_of(self, lines: Sequence[Line], page: int, edges: PageEdges) -> list[list[Cell]]:
        """The leading lines that are too few to be found as a table, but fit this one."""
        rows = []
        for line in lines:
            cols = [col for col in map(self._column_of, line.phrases) if col is not None]
            is_heading = (cols == [0] and line.text[0].isupper()) or (
                line.bold and not line.amounts
            )
            if len(set(cols)) < len(line.phrases) or is_heading:
                break
            rows.append(
                [_cell(p, col, page, edges) for p, col in zip(line.phrases, cols, strict=True)]
            )
        return rows

    def _column_of(self, phrase: Phrase) -> int | None:
        col = bisect_right(self.boundaries, phrase.left)
        lines_up = _misalignment((phrase.left, phrase.right), self.extents[col]) < 1.5 * phrase.size
        stays_in = col + 1 == len(self.extents) or phrase.right < self.extents[col + 1][0]
        return col if lines_up and stays_in else None


def _by_column(
    columns: Sequence[int], spans: Sequence[tuple[float, float]], size: float
) -> dict[int, tuple[float, float]]:
    """The stretch that falls into each column; nothing if one has a gap wider than a space.

    With no heading over it, a column may have been parted at its spaces.
    """
    whole: dict[int, tuple[float, float]] = {}
    for col, (left, right) in zip(columns, spans, strict=True):
        start, end = whole.get(col, (left, right))
        if left > end + size:
            return {}
        whole[col] = start, max(end, right)
    return whole


def _misalignment(one: tuple[float, float], other: tuple[float, float]) -> float:
    """How far two stretches are from sharing their left edge, their right edge or their centre."""
    left, right = one[0] - other[0], one[1] - other[1]
    return min(abs(left), abs(right), abs(left + right) / 2)


def _cell(phrase: Phrase, col: int, page: int, edges: PageEdges) -> Cell:
    box = phrase.left, phrase.top, phrase.right, phrase.bottom
    box = edges.shown(box) if edges.shown else box
    seen = Evidence(bold=phrase.bold, page=page, box=box, confidence=least_confidence([phrase]))
    text, raised, struck = written([phrase])
    return Cell(0, col, 1, 1, text, seen, raised, struck=struck)


class PageEdges(NamedTuple):
    width: float
    height: float
    head: Sequence[Line]  # the text before the first table
    foot: Sequence[Line]  # and after the last
    titles: Sequence[Line]  # among the head
    first: End | None
    last: End | None
    has_one_table: bool
    shown: Callable[[Box], Box] | None  # as on its Page


class LaidOut(NamedTuple):
    """A page's items, before tables are joined across pages."""

    number: int
    items: list[Item]
    edges: PageEdges | None = None  # without them, the page's tables are never joined


class PageBreak:
    """What stands between one page's last table and the next page's first, less page furniture."""

    def __init__(self, before: PageEdges, after: PageEdges, opening: Sequence[Line]) -> None:
        """`opening` is the head of the table's first page, which later pages may repeat."""
        self.before, self.after, self._opening = before, after, opening
        near = *before.foot[:3], *after.head[-3:]
        self.says_continued = any(says_continued(line.text) for line in near)

    def foot(self) -> Iterator[Line]:
        before, after = self.before, self.after
        return (line for line in before.foot if not _is_furniture(line, before, after))

    def head(self) -> Iterator[Line]:
        repeated = {_wording(line.text) for line in self._opening}
        for line in self.after.head:
            is_text = self._is_title(line) or not _is_furniture(line, self.after, self.before)
            if is_text and _wording(line.text) not in repeated:
                yield line

    def may_be_running_head(self, lines: Sequence[Line]) -> bool:
        """A line or two that neither name nor announce a table, and that the first page lacks.

        A line that stands on both pages with other words, as "Precinct 12" does, tells them apart.
        """
        return len(lines) < 3 and not any(
            self._is_title(line) or line.text.endswith((":", ".")) or self._varies(line)
            for line in lines
        )

    def _varies(self, line: Line) -> bool:
        return any(
            abs(twin.top - line.top) < 0.5 * line.size and twin.size == line.size
            for twin in self.before.head
        )

    def _is_title(self, line: Line) -> bool:
        """A page with a narrow margin may open with one, and it is no running head."""
        page = self.after
        is_near = page.first and page.first.edge * page.height - line.bottom < 2.5 * line.size
        if line in page.titles:
            stands_out = line.bold or bool(is_near)
        else:
            stands_out = line.bold and not is_in_margin(line.middle, line.middle, page.height)
        stands_out = stands_out or is_caption(line.text)
        return stands_out and not (says_continued(line.text) or _has_page_number(line))


def is_in_margin(top: float, bottom: float, height: float) -> bool:
    return bottom < _MARGIN * height or top > (1 - _MARGIN) * height


@lru_cache(maxsize=256)
def _wording(text: str) -> str:
    """What stays the same from page to page."""
    return " ".join(_TIME.sub("", without_page_number(text)).split())


def _has_page_number(line: Line) -> bool:
    return without_page_number(line.text) != line.text


def _is_furniture(line: Line, own: PageEdges, other: PageEdges) -> bool:
    if is_in_margin(line.middle, line.middle, own.height) and line.amounts < 2:
        return True
    if says_continued(line.text) or _has_page_number(line):
        return True
    return has_twin(line, (*other.head, *other.foot), 2)


def has_twin(line: Line, others: Iterable[Line], reach: float) -> bool:
    """Whether another page says the same, within so many text sizes of the same height."""
    near = (other for other in others if abs(other.top - line.top) < reach * line.size)
    return any(_wording(other.text) == _wording(line.text) for other in near)
