"""One page to its tables, with the text around them."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gridwright.core.findings import Finding
from gridwright.core.items import FoundTable, Item
from gridwright.layout.confidence import stray_figures, weigh
from gridwright.layout.lines import Line
from gridwright.layout.page import Page, holds_centre, turned_box
from gridwright.layout.pages.edges import End, LaidOut, PageEdges, is_in_margin
from gridwright.layout.pages.loose_text import loose_text
from gridwright.layout.pages.paragraphs import body_size, lines_to_paragraphs
from gridwright.layout.pages.surroundings import surroundings
from gridwright.layout.structure.cells import structure_to_grid
from gridwright.layout.view import PageView, Region
from gridwright.options import Options

_SIDEWAYS_WORDS = 12  # fewer than this, outside upright tables, are a stamp or a chart's axis
_EDGE_LINES = 30


def find_tables(page: Page, options: Options) -> list[Item]:
    """The page's tables and near misses, and its paragraphs under `with_text`, in reading order."""
    return lay_out(page, options).items


def lay_out(page: Page, options: Options) -> LaidOut:
    options.limits.check("page_words", len(page.words))
    options.limits.check("page_rules", len(page.rules) + len(page.fills))
    if area := options.area:
        page = page._replace(words=[word for word in page.words if holds_centre(area, word[1:5])])
    (usual, _), *others = page.directions()
    if not (main := PageView.of(page, usual, options)):
        return LaidOut(page.number, [])
    items = list(_items(main, options))
    for turns, count in others:
        if count >= _SIDEWAYS_WORDS and not area:
            items += _sideways_tables(page, turns, main, options)
    return LaidOut(page.number, items, _edges(main, options) if options.join_pages else None)


def _sideways_tables(page: Page, turns: int, main: PageView, options: Options) -> list[FoundTable]:
    size = main.page.width, main.page.height
    taken = [turned_box(table.boundaries.box, -main.turns, *size) for table in main.tables]
    words = [
        word
        for word in page.words
        if word.turns == turns and not any(holds_centre(box, word[1:5]) for box in taken)
    ]
    is_enough = len(words) >= _SIDEWAYS_WORDS
    view = PageView.of(page._replace(words=words), turns, options) if is_enough else None
    return [_found(view, table, options) for table in view.tables] if view else []


def _items(view: PageView, options: Options) -> Iterator[Item]:
    if options.with_text:
        size = body_size([part for part in view.flow if isinstance(part, Line)])
    for is_text, run in groupby(view.flow, lambda part: isinstance(part, Line)):
        parts = list(run)
        if is_text and options.with_text:
            yield from lines_to_paragraphs(_lines(parts), size, view.page)
        for part in parts:
            yield from [_found(view, part, options)] if isinstance(part, Region) else ()
            yield from loose_text(view, part) if options.with_fields else ()
    slight = (region for region in view.regions if not region.is_table)
    yield from (_near_miss(view, region) for region in slight if region.structure.height > 1)


def _lines(parts: Sequence[Line | Region]) -> list[Line]:
    return [part for part in parts if isinstance(part, Line)]


def _found(view: PageView, region: Region, options: Options) -> FoundTable:
    page, table = view.page, region.structure
    grid = structure_to_grid(table, region.boundaries, view.phrases, page, options.limits)
    is_scan = page.words[0].confidence is not None
    confidence, doubts = weigh(view.prediction, table, is_given=bool(options.area), is_scan=is_scan)
    strays = stray_figures(view.prediction, table, view.is_outside)
    return FoundTable(
        grid,
        **(surroundings(view, region)._asdict() if region.is_table else {}),
        pages=(page.number,),
        locator=f"page {page.number}, area {_area(page, region)}",
        findings=(*doubts, *strays),
        confidence=confidence,
    )


def _area(page: Page, region: Region) -> str:
    return ",".join(f"{edge:.0f}" for edge in page.as_shown(region.boundaries.box))


def _near_miss(view: PageView, region: Region) -> Finding:
    page, table = view.page, region.structure
    message = (
        f"page {page.number}: the text from {view.phrases[table.tokens[0]].text[:40]!r} on is a "
        f"little like a table; to read it as one, pass --pages {page.number} "
        f"--area {_area(page, region)}"
    )
    is_large = table.height > 2 and table.height * table.width >= 10  # a short list is only a note
    return Finding("near_miss", "doubt" if is_large else "note", message)


def _edges(view: PageView, options: Options) -> PageEdges:
    page, flow = view.page, view.flow
    # A row or two at the edge of a page is no table, unless the next page shows it to be.
    parts = [part for part in flow if isinstance(part, Region)] or sorted(
        (r for r in view.regions if not is_in_margin(*r.boundaries.box[1::2], page.height)),
        key=lambda region: region.boundaries.box[1],
    )
    head = (view.lines_above(parts[0]) if parts else _lines(flow))[:_EDGE_LINES]
    return PageEdges(
        page.width,
        page.height,
        head,
        view.lines_below(parts[-1])[:_EDGE_LINES] if parts else [],
        list(filter(view.is_title, head)),
        _end(view, parts[0], 1, options) if parts else None,
        _end(view, parts[-1], 3, options) if parts else None,
        len(parts) == 1,
        page.shown,
    )


def _end(view: PageView, region: Region, side: int, options: Options) -> End:
    lines, has_header = region.boundaries, region.structure.header_rows > 0
    spare = None if region.is_table else _found(view, region, options)
    edge = lines.box[side] / view.page.height
    return End(lines.xs[1:-1], lines.extents, lines.size, has_header, edge, spare)
