"""A page read under column lines, as rows of text that can be compared with a template's."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from gridwright.core.items import FoundTable
from gridwright.templates.frames import Lines, first_column
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.wording import is_page_number, without_continued

_ALIKE = 85  # of 100, for two wordings of one text
_OPENING = 30  # characters that tell a line from others, whatever it goes on to say
_MOST_LETTERS = 10
_SENTENCE = 8  # words
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[^\W_]+")
_DATE = re.compile(
    r"(?:\b\d\d?[./-]){0,2}(?<!\d)(?:19|20)\d\d(?:[./–-]\d\d?){0,2}(?!\d)|\bq[1-4]\b|(?:\b\d\d? )?"
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b(?:\.? \d\d?\b)?"
)


class Row(NamedTuple):
    page: int
    top: float
    bottom: float
    texts: dict[int, str]  # by the columns between the lines, those that have any

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def text(self) -> str:
        return " ".join(self.texts.values())

    @property
    def shape(self) -> frozenset[tuple[int, bool]]:
        """Which columns have words, and which figures."""
        return frozenset((col, is_figure(text)) for col, text in self.texts.items())


def rows_of(found: FoundTable | None, lines: Lines) -> list[Row]:
    """Of a table on one page."""
    if found is None:
        return []
    grid, offset = found.grid, first_column(found.grid, lines)
    rows = []
    for row in range(grid.height):
        cells = list(map(grid.cell, range(grid.row_starts[row], grid.row_starts[row + 1])))
        boxes = [cell.box for cell in cells if cell.box] or [(0, 0, 0, 0)]
        texts = {cell.col + offset: cell.text for cell in cells if cell.text}
        top, bottom = (min(box[side] for box in boxes) for side in (1, 3))
        rows.append(Row(found.pages[0], top, bottom, texts))
    return rows


def first(rows: Sequence[Row], is_wanted: Callable[[Row], bool]) -> int | None:
    return next((number for number, row in enumerate(rows) if is_wanted(row)), None)


def is_running_text(row: Row) -> bool:
    """A line of a paragraph, which column lines have cut in the middle of a sentence."""
    _, *later = row.texts.values()
    return len(row.text.split()) >= _SENTENCE and any(text[0].islower() for text in later)


def wording(text: str) -> str:
    """What stays of a text from one issue of a document to the next: all but its dates."""
    return " ".join(_WORD.findall(_DATE.sub(" date ", without_continued(text).casefold())))


def says(text: str, saved: str) -> bool:
    return fuzz.ratio(wording(text), wording(saved)) >= _ALIKE


def begins_like(text: str, saved: str) -> bool:
    """Page numbers and other figures may differ."""
    openings = (re.sub(r"\d+", "0", wording(each))[:_OPENING] for each in (text, saved))
    return fuzz.ratio(*openings) >= _ALIKE


def runs_saying(rows: Sequence[Row], saved: str, longest: int) -> list[range]:
    """The stretches of rows that have these words, however the words fall into rows and cells."""
    wanted, said = wording(saved), [wording(row.text) for row in rows]
    scored = (
        (
            fuzz.token_sort_ratio(" ".join(said[start:stop]), wanted, score_cutoff=_ALIKE),
            start,
            stop,
        )
        for start in range(len(rows))
        for stop in range(start + 1, min(start + longest, len(rows)) + 1)
    )
    runs: list[range] = []
    for score, start, stop in sorted(scored, reverse=True):
        if score and all(stop <= run.start or run.stop <= start for run in runs):
            runs.append(range(start, stop))
    return sorted(runs, key=lambda run: run.start)


def is_figure(text: str) -> bool:
    """A number or a date, perhaps with a unit or a short remark."""
    return any(map(str.isdigit, text)) and may_be_value(text)


def may_be_value(text: str) -> bool:
    """Also "n/a" or "pending", but no sentence and no page number."""
    is_value = kind_of(text) is not Kind.TEXT or len(_LETTER.findall(text)) <= _MOST_LETTERS
    return is_value and not is_page_number(text)
