"""One page to its tables, with the text around them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from gridwright.core.findings import Finding
from gridwright.core.grid import Box
from gridwright.core.items import FoundTable, Item
from gridwright.layout import tolerances as tol
from gridwright.layout.cells import draft_to_grid
from gridwright.layout.doubt import lost_header, weigh
from gridwright.layout.draft import Draft
from gridwright.layout.page import Page, holds_centre
from gridwright.layout.seams import End, LaidOut, Seam
from gridwright.layout.surroundings import body_size, lines_to_paragraphs, surroundings
from gridwright.layout.text import Line
from gridwright.layout.verdict import NEAR_MISS
from gridwright.layout.view import Candidate, View
from gridwright.options import Options

_SIDEWAYS_WORDS = 12  # fewer than this, outside upright tables, are a stamp or a chart's axis
_SEAM_LINES = 30
_FOLIO = re.compile(r"(?:^|[|·•] |[Pp]age )\d{1,4}(?: of \d+)?$")


def find_tables(page: Page, options: Options) -> list[Item]:
    """The page's tables and near misses, and its paragraphs under `with_text`, in reading order."""
    return lay_out(page, options).items


def lay_out(page: Page, options: Options) -> LaidOut:
    options.limits.check("page_words", len(page.words))
    options.limits.check("page_rules", len(page.rules) + len(page.fills))
    if options.area:
        page = page._replace(
            words=[word for word in page.words if holds_centre(options.area, word[1:5])]
        )
    directions = Counter([word.turns for word in page.words]).most_common()
    if not directions:
        return LaidOut(page.number, [])
    main = View(page, directions[0][0], options)
    items = list(_items(main))
    for turns, count in directions[1:]:
        if count >= _SIDEWAYS_WORDS and not options.area:
            items += _sideways_tables(page, turns, main.taken_boxes(), options)
    return LaidOut(page.number, items, _seam(main) if options.join_pages else None)


def _sideways_tables(
    page: Page, turns: int, taken: list[Box], options: Options
) -> list[FoundTable]:
    words = [
        w
        for w in page.words
        if w.turns == turns and not any(holds_centre(box, w[1:5]) for box in taken)
    ]
    view = View(page._replace(words=words), turns, options)
    return [_found(view, candidate) for candidate in view.accepted]


def _items(view: View) -> Iterator[Item]:
    done = 0
    for candidate in view.candidates:
        if candidate.odds > 0:
            yield from _paragraphs(view, view.lines[done : candidate.start])
            yield _found(view, candidate)
            done = candidate.stop
        elif candidate.odds > NEAR_MISS:
            yield _near_miss(view.page, candidate.draft)
    yield from _paragraphs(view, view.lines[done:])


def _paragraphs(view: View, lines: Sequence[Line]) -> Iterator[Item]:
    if view.options.with_text and lines:
        text = (
            lines[:-1] if lines[-1] is view.lines[-1] and _is_folio(lines[-1], view.page) else lines
        )
        yield from lines_to_paragraphs(text, body_size(view.lines, view.size), view.page.number)


def _is_folio(line: Line, page: Page) -> bool:
    """Whether a page's last line is a running foot, which ends with the page number."""
    is_low = line.middle > (1 - 2 * tol.PAGE_MARGIN) * page.height
    text = line.phrases[-1].text
    return bool(_FOLIO.search(text)) and (is_low or not text.isdecimal())


def _found(view: View, candidate: Candidate) -> FoundTable:
    page, draft = view.page, candidate.draft
    above, below = view.lines_around(candidate)
    is_followed = any(other.start >= candidate.stop for other in view.accepted)
    confidence, findings = weigh(draft, candidate.odds, view.lines_next_to(candidate))
    return FoundTable(
        draft_to_grid(draft, page, view.options.limits),
        **surroundings(above, draft.lines, below, is_followed)._asdict(),
        pages=(page.number,),
        locator=f"page {page.number}, area {_area(page, draft)}",
        findings=findings + lost_header(draft, above),
        confidence=confidence,
    )


def _area(page: Page, draft: Draft) -> str:
    return ",".join(f"{edge:.0f}" for edge in page.as_shown(draft.box))


def _near_miss(page: Page, draft: Draft) -> Finding:
    message = (
        f"page {page.number}: the text from {draft.lines[0].phrases[0].text[:40]!r} on is a little "
        f"like a table; to read it as one, pass --pages {page.number} --area {_area(page, draft)}"
    )
    is_large = draft.height > 2 and draft.height * draft.width >= 10  # a short list is only a note
    return Finding("near_miss", "doubt" if is_large else "note", message)


def _seam(view: View) -> Seam:
    page, lines = view.page, view.lines
    parts = [each for each in view.candidates if each.odds > 0 or _may_be_part(page, each.draft)]
    if not parts:
        return Seam(page.width, page.height, lines[:_SEAM_LINES], None, None, (), False, page.shown)
    first, last = parts[0], parts[-1]
    head, foot = lines[: first.start][:_SEAM_LINES], lines[last.stop :][:_SEAM_LINES]
    ends = _end(view, first, first.draft.box[1]), _end(view, last, last.draft.box[3])
    return Seam(page.width, page.height, head, *ends, foot, first is last, page.shown)


def _may_be_part(page: Page, draft: Draft) -> bool:
    """A row or two at the edge of a page is no table, unless the next page shows it to be."""
    margin = tol.PAGE_MARGIN * page.height
    is_furniture = draft.lines[-1].bottom < margin or draft.lines[0].top > page.height - margin
    return draft.width > 1 and not is_furniture


def _end(view: View, candidate: Candidate, edge: float) -> End:
    draft = candidate.draft
    spare = None if candidate.odds > 0 else _found(view, candidate)
    return End(draft.xs, draft.extents, draft.has_marked_header, edge / view.page.height, spare)
