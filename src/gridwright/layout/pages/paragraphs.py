"""Lines of text to passages: paragraphs, headings, items of a list and notes."""

import re
from collections.abc import Iterator, Sequence
from statistics import median

from gridwright.core.items import Paragraph
from gridwright.layout.cell_text import written
from gridwright.layout.lines import Line, blank_between
from gridwright.layout.page import Page
from gridwright.layout.tokens.phrases import SCRIPT_SIZE
from gridwright.text.units import names_scale
from gridwright.text.wording import is_bullet, is_caption, is_list_marker, is_note

Passage = list[Line]

_BRACKETED = re.compile(r"(?:\([^()]*\) ?)+")
_OPENS_UNIT = re.compile(r"(?:(?:[$€£]|dollars|amounts|figures) (?:\w+ ){0,2})?in ", re.I)
_PAGE_NUMBER_AT_END = re.compile(r"(?:^|[|·•] |[Pp]age )\d{1,4}(?: of \d+)?$")


def passages(lines: Sequence[Line]) -> list[Passage]:
    found: list[Passage] = []
    for line in lines:
        if not found or _opens_passage(found[-1], line):
            found.append([])
        found[-1].append(line)
    return found


def _opens_passage(passage: Passage, line: Line) -> bool:
    last, first = passage[-1], line.phrases[0]
    usual = blank_between(*passage[-2:]) + 0.25 if len(passage) > 1 else 0.75
    if not -0.5 < blank_between(last, line) < usual or abs(line.size - last.size) > 0.1 * line.size:
        return True
    if line.bold != last.bold and not is_caption(last.text):
        return True
    if is_bullet(first.text[0]) or is_marked_note(line):
        return True
    if len(line.phrases) > 1 and is_list_marker(first.text):
        return True
    is_indented = line.left > last.left + 0.8 * line.size
    ends_early = last.right < line.right - 3 * line.size
    return last.text[-1] in ".:?!" and (is_indented or ends_early or is_caption(line.text))


def is_marked_note(line: Line) -> bool:
    return line.phrases[0].words[0].size < SCRIPT_SIZE * line.size or is_note(line.text)


def is_heading(passage: Passage, size: float) -> bool:
    """`size` is that of the body text."""
    first = passage[0]
    if len(passage) > 2 or not (first.bold or _letter_size(first) > 1.15 * size):
        return False
    text = text_of(passage)
    is_sentence = len(text) > 100 or (text[-1] in ".,;" and text.count(" ") > 5)
    return not (is_sentence or is_caption(text) or is_bullet(text[0]))


def is_remark(text: str) -> bool:
    """As "(Unaudited)" and "Dollars in millions" are, which name nothing."""
    return bool(_BRACKETED.fullmatch(text) or (_OPENS_UNIT.match(text) and names_scale(text)))


def _letter_size(line: Line) -> float:
    """Check boxes and other symbols are often set larger than the words beside them."""
    words = (word for phrase in line.phrases for word in phrase.words)
    return max((word.size for word in words if any(map(str.isalnum, word.text))), default=0)


def body_size(lines: Sequence[Line], otherwise: float = 0) -> float:
    """The size of the running text, which is often larger than that of the tables."""
    sizes = [line.size for line in lines if len(line.phrases[0].words) > 8]
    return median(sizes) if sizes else otherwise or median([line.size for line in lines] or [1])


def text_of(lines: Sequence[Line]) -> str:
    return written([phrase for line in lines for phrase in line.phrases]).text


def lines_to_paragraphs(lines: Sequence[Line], size: float, page: Page) -> Iterator[Paragraph]:
    for passage in passages([line for line in lines if not _is_running_foot(line, page)]):
        ratio = _letter_size(passage[0]) / size
        level = (1 if ratio > 1.5 else 2 if ratio > 1.15 else 3) * is_heading(passage, size)
        yield Paragraph(text_of(passage), level, page.number)


def _is_running_foot(line: Line, page: Page) -> bool:
    is_low = line.middle > 0.83 * page.height
    return is_low and _PAGE_NUMBER_AT_END.search(line.phrases[-1].text) is not None
