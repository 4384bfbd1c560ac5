"""What the real tables of the training pages say, to be set again in other styles."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from gridwright.layout.page import Page, Word, holds_centre
from training.sketches.content import Content, SketchCell
from training.sources import PageTruth

_MOST_COLUMNS, _MOST_CELLS, _LONGEST = 12, 90, 300


def contents_of(page: Page, truth: PageTruth) -> Iterator[Content]:
    def within(box: list[float] | None) -> list[Word]:
        return [word for word in page.words if holds_centre(box, word[1:5])] if box else []

    for table in truth.tables if page.directions()[0][0] == 0 else ():
        if "header_rows" not in table:
            continue
        cells = [
            (SketchCell(row, col, text.strip()[:_LONGEST], rowspan, colspan), box)
            for (row, col, rowspan, colspan, text), box in zip(
                table["cells"], table["boxes"], strict=True
            )
            if box and text.strip()
        ]
        stubs = {cell.row: within(box) for cell, box in cells if cell.col == 0}
        title, note = (
            " ".join(word.text for word in within(box))[:_LONGEST].strip()
            for box in (table.get("title_box"), next(iter(table.get("note_boxes", [])), None))
        )
        own = _with_roles([cell for cell, _ in cells], stubs, table["header_rows"])
        if any(cell.role != "head" and cell.col > 0 for cell in own):
            yield Content(own, table["header_rows"], title, note)


def _with_roles(cells: list[SketchCell], stubs: dict[int, list[Word]], depth: int) -> list:
    """From the looks of each row's label."""
    filled = Counter(row for c in cells for row in range(c.row, c.row + c.rowspan))
    firsts = {row: own[0] for row, own in stubs.items() if own and row >= depth}
    lefts = Counter(round(word.left) for word in firsts.values())
    is_indented, all_bold = len(lefts) <= 4, all(word.bold for word in firsts.values())

    def dressed(cell: SketchCell) -> SketchCell:
        if cell.row < depth or not (word := firsts.get(cell.row)):
            return cell._replace(role="head" if cell.row < depth else "body")
        role = "total" if word.bold and not all_bold else "body"
        if filled[cell.row] == 1 and cell.row < max(filled):
            return cell._replace(role="section", colspan=1)
        indent = (word.left - min(lefts)) / word.size * (is_indented and cell.col == 0)
        return cell._replace(role=role, indent=indent if 0.3 < indent < 4 else 0)

    return list(map(dressed, cells))


def excerpt(contents: list[Content], rng: Random) -> Content:
    """Any one's header and some of its rows, in no more columns than a page has room for."""
    content = rng.choice(contents)
    cells = [
        cell._replace(colspan=min(cell.colspan, _MOST_COLUMNS - cell.col))
        for cell in content.cells
        if cell.col < _MOST_COLUMNS
    ]
    inside = {row for c in cells for row in range(c.row + 1, c.row + c.rowspan)}
    rows = sorted({c.row for c in cells if c.row >= content.depth} - inside) or [content.depth]
    width = 1 + max((cell.col for cell in cells), default=0)
    count = rng.randint(3, max(4, _MOST_CELLS // max(width, 5)))
    first = rng.randint(0, max(len(rows) - count, 0)) * (rng.random() < 0.7)
    start, stop = rows[first], [*rows, 10**6][min(first + count, len(rows))]
    body = [c._replace(row=c.row - start + content.depth) for c in cells if start <= c.row < stop]
    while body and body[-1].role == "section":
        body.pop()
    head = [cell for cell in cells if cell.row < content.depth]
    head = [cell._replace(rowspan=min(cell.rowspan, content.depth - cell.row)) for cell in head]
    return content._replace(cells=head + body) if body else content
