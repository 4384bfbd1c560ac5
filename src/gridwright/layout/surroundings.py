"""The text around a table: its caption, heading and notes, and the page's paragraphs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridwright.core.items import Paragraph
from gridwright.layout import tolerances as tol
from gridwright.layout.cell_text import written
from gridwright.layout.text import Line, blank_between, usual_size
from gridwright.layout.wording import BULLET, CAPTION, LIST_MARKER, NOTE, is_caption


class Surroundings(NamedTuple):
    caption: str
    heading: str
    text_above: str
    text_below: str
    notes: tuple[str, ...]


def surroundings(
    above: Sequence[Line], table: Sequence[Line], below: Sequence[Line], is_followed: bool
) -> Surroundings:
    """`above` and `below` reach to the next table. If one follows, a caption below may be its."""
    before, after = list(_passages(above[-40:])), list(_passages(below[:40]))
    caption = _caption_above(before, table[0])
    if not caption and after and CAPTION.match(after[0][0].text):
        is_near = blank_between(table[-1], after[0][0]) < tol.CAPTION_REACH
        if is_near and not (is_followed and len(after) == 1 and _stands_off(table, after[0])):
            caption = _text(after.pop(0))
    size = body_size(above, table[len(table) // 2].size)
    headings = (_text(passage) for passage in reversed(before) if _is_heading(passage, size))
    return Surroundings(
        caption,
        next(headings, ""),
        " ".join(line.text for line in above[-2:]),
        below[0].text if below else "",
        tuple(_notes(table[-1], after)),
    )


def is_captioned(above: Sequence[Line], table: Sequence[Line], below: Sequence[Line]) -> bool:
    if below and CAPTION.match(below[0].text) and blank_between(table[-1], below[0]) < 1.5:
        return True
    return bool(_caption_above(list(_passages(above[-5:])), table[0]))


def _stands_off(table: Sequence[Line], passage: list[Line]) -> bool:
    return blank_between(table[-1], passage[0]) > 1.5


def _caption_above(before: list[list[Line]], first: Line) -> str:
    for count in (1, 2, 3):  # a caption's number, title and unit may be set apart
        lines = [line for passage in before[-count:] for line in passage]
        if lines and CAPTION.match(lines[0].text) and (count == 1 or len(lines) < 6):
            gaps = map(blank_between, lines, [*lines[1:], first])
            is_sentence = (
                CAPTION.sub("", lines[0].text, 1)[:2].strip().islower() and not lines[0].bold
            )
            if max(gaps) < tol.CAPTION_REACH and not (is_sentence and len(lines) > 1):
                return _text(lines)
    return ""


def _notes(last: Line, after: list[list[Line]]) -> Iterator[str]:
    size = last.size
    for passage in after:
        line = passage[0]
        is_marked = NOTE.match(line.text) or _starts_raised(line)
        if blank_between(last, line) > 2.5 or is_caption(line.text):
            return
        if not (is_marked or line.size < 0.92 * size):
            return
        yield _text(passage)
        last = passage[-1]


def _starts_raised(line: Line) -> bool:
    return line.phrases[0].words[0].size < tol.SCRIPT_SIZE * line.size


def _passages(lines: Sequence[Line]) -> Iterator[list[Line]]:
    passage: list[Line] = []
    for line in lines:
        if passage and _opens_passage(passage, line):
            yield passage
            passage = []
        passage.append(line)
    if passage:
        yield passage


def _opens_passage(passage: list[Line], line: Line) -> bool:
    last, first = passage[-1], line.phrases[0]
    usual = blank_between(*passage[-2:]) + 0.25 if len(passage) > 1 else 0.75
    if not -0.5 < blank_between(last, line) < usual or abs(line.size - last.size) > 0.1 * line.size:
        return True
    if line.bold != last.bold and not is_caption(last.text):
        return True
    if BULLET.match(first.text) or NOTE.match(line.text) or _starts_raised(line):
        return True
    if line.is_split and LIST_MARKER.fullmatch(first.text):
        return True
    is_indented = line.left > last.left + 0.8 * line.size
    ends_early = last.right < line.right - 3 * line.size
    return last.text[-1] in ".:?!" and (is_indented or ends_early or is_caption(line.text))


def _is_heading(passage: list[Line], size: float) -> bool:
    first, text = passage[0], _text(passage[:3])
    is_prominent = first.bold or _letter_size(first) > 1.15 * size
    is_sentence = len(text) > 100 or (text[-1] in ".,;" and text.count(" ") > 5)
    is_other = is_sentence or is_caption(text) or BULLET.match(text)
    return is_prominent and len(passage) < 3 and not is_other


def _letter_size(line: Line) -> float:
    """Check boxes and other symbols are often set larger than the words beside them."""
    words = (word for phrase in line.phrases for word in phrase.words)
    return max((word.size for word in words if any(map(str.isalnum, word.text))), default=0)


def body_size(lines: Sequence[Line], otherwise: float) -> float:
    """The size of the running text, which is often larger than that of the tables."""
    sentences = [line for line in lines if not line.is_split and len(line.phrases[0].words) > 8]
    return usual_size(sentences) if sentences else otherwise


def _text(lines: Sequence[Line]) -> str:
    return written([phrase for line in lines for phrase in line.phrases])[0]


def lines_to_paragraphs(lines: Sequence[Line], size: float, page: int) -> Iterator[Paragraph]:
    """`size` is that of the page's body text."""
    for passage in _passages(lines):
        ratio = _letter_size(passage[0]) / size
        level = (1 if ratio > 1.5 else 2 if ratio > 1.15 else 3) * _is_heading(passage, size)
        yield Paragraph(_text(passage), level, page)
