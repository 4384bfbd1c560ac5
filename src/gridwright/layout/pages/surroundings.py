"""The text around a table: its title, the heading above it, and its notes."""

from collections.abc import Iterator
from typing import NamedTuple

from gridwright.layout.lines import Line, blank_between
from gridwright.layout.pages.edges import is_in_margin
from gridwright.layout.pages.paragraphs import (
    Passage,
    body_size,
    is_heading,
    is_marked_note,
    is_remark,
    passages,
    text_of,
)
from gridwright.layout.view import PageView, Region
from gridwright.text.wording import is_caption, is_table_caption

_LINES = 40  # above and below a table, that are looked at
_REACH = 3  # text sizes between a table and its caption, or the parts of its title


class Surroundings(NamedTuple):
    caption: str
    heading: str
    text_above: str
    text_below: str
    notes: tuple[str, ...]


def surroundings(view: PageView, table: Region) -> Surroundings:
    above, below = view.lines_above(table)[-_LINES:], view.lines_below(table)[:_LINES]
    before, after = passages(above), passages(below)
    title = _title_above(view, table, before)
    if not (title and is_table_caption(title[0].text)) and _has_caption_below(view, table, after):
        title = after.pop(0)
    size = body_size(above, table.boundaries.size)
    headings = (
        passage
        for passage in reversed(passages([line for line in above if not is_remark(line.text)]))
        if is_heading(passage, size) and not _is_running_head(view, passage[0])
    )
    # A unit line may stand under the title, some way above the table.
    lead = [line for line in above[-5:-2] if view.is_note(line) or is_remark(line.text)]
    return Surroundings(
        text_of(title),
        text_of(next(headings, [])),
        " ".join(line.text for line in lead + above[-2:]),
        below[0].text if below else "",
        tuple(_notes(view, table, after)),
    )


def _is_running_head(view: PageView, line: Line) -> bool:
    return is_in_margin(line.top, line.bottom, view.page.height) and not view.is_title(line)


def _title_above(view: PageView, table: Region, before: list[Passage]) -> list[Line]:
    """A numbered caption close above the table, or else the last run of the model's titles."""
    top, size = table.boundaries.box[1], table.boundaries.size
    for count in (1, 2, 3):  # a caption's number, title and unit may be set apart
        lines = [line for passage in before[-count:] for line in passage]
        if lines and is_table_caption(lines[0].text) and (count == 1 or len(lines) < 6):
            gaps = [*map(blank_between, lines, lines[1:]), (top - lines[-1].bottom) / size]
            if max(gaps) < _REACH and not _is_sentence(view, lines):
                return [] if _captions_previous(view, table, lines) else lines
    title: list[Line] = []
    for line in reversed([line for passage in before for line in passage]):
        if view.is_title(line) and not (title and blank_between(line, title[0]) > 1):
            title.insert(0, line)
        elif title:
            break
    is_anothers = title and is_caption(title[0].text) and top - title[-1].bottom > _REACH * size
    return [] if is_anothers or all(is_remark(line.text) for line in title) else title


def _is_sentence(view: PageView, lines: list[Line]) -> bool:
    """As "Table 2 shows the sales" is."""
    third = "".join(lines[0].text.split()[2:3])
    return third.islower() and not view.is_title(lines[0]) and not lines[0].bold


def _captions_previous(view: PageView, table: Region, caption: list[Line]) -> bool:
    previous = view.flow[max(view.flow.index(caption[0]) - 1, 0)]
    return isinstance(previous, Region) and _is_nearer_above(previous, caption, table)


def _is_nearer_above(upper: Region, caption: list[Line], lower: Region) -> bool:
    """Captions stand above their tables more often than below."""
    size = upper.boundaries.size
    over = (caption[0].top - upper.boundaries.box[3]) / size
    under = (lower.boundaries.box[1] - caption[-1].bottom) / size
    return over > -1 and (over + 0.5 < under or under < -1)  # or the lower is in the next column


def _has_caption_below(view: PageView, table: Region, after: list[Passage]) -> bool:
    if not (after and is_table_caption(after[0][0].text)) or _is_sentence(view, after[0]):
        return False
    following = view.flow[view.flow.index(after[0][-1]) + 1 :][:1]
    if following and isinstance(following[0], Region):
        return _is_nearer_above(table, after[0], following[0])
    return after[0][0].top - table.boundaries.box[3] < _REACH * table.boundaries.size


def _notes(view: PageView, table: Region, after: list[Passage]) -> Iterator[str]:
    end, size = table.boundaries.box[3], table.boundaries.size
    for passage in after:
        line = passage[0]
        if line.top - end > 2.5 * size or is_caption(line.text):
            return
        if not (view.is_note(line) or is_marked_note(line)):
            return
        yield text_of(passage)
        end = passage[-1].bottom
