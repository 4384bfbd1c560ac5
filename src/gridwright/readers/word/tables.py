"""A Word table's grid, from its rows and merges."""

from collections import defaultdict
from functools import partial
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

from gridwright.core.grid import PLAIN, Evidence
from gridwright.core.limits import Limits
from gridwright.readers.nested_tables import NestedTable
from gridwright.readers.office.package import Element, link_targets, local_name, parse_count
from gridwright.readers.office.runs import ALIGNMENTS, joined
from gridwright.readers.office.table_builder import NEW_CELL, WIDEST_SPAN, TableBuilder
from gridwright.readers.word.lists import Lists
from gridwright.readers.word.story import Story
from gridwright.readers.word.styles import Properties, is_on, own_properties, value

_POINT = 20  # in the unit of widths and indents
_TEXT_SIZE = 11 * _POINT
_CONTINUED = "1", "cont", "continue"
_OF_ROWS = "gridBefore", "gridAfter", "tblHeader"
_OF_CELLS = "gridSpan", "vMerge", "hMerge", "cellMerge", "cellDel"


class _Row(NamedTuple):
    cells: range
    before: int = 0  # the columns that it skips
    after: int = 0
    is_header: bool = False


class _Merge(NamedTuple):
    width: int = 1
    is_vertical: bool = False
    joins_above: bool = False
    joins_left: bool = False  # the old kind of horizontal merge
    is_deleted: bool = False


_UNMERGED = _Merge()


def read_table(
    table: Element,
    story: Story,
    inner: list[tuple[Element, NestedTable]],
    lists: Lists,
    limits: Limits,
) -> NestedTable:
    """`inner` has the tables that were taken out of it, each with the cell that held it."""
    rows, cells, merges, texts = _contents(table, story)
    if len({len(row.cells) for row in rows}) > 1:
        _widen_short_rows(rows, merges, cells)
    builder = TableBuilder(limits)
    _fill(builder, rows, merges, texts)
    indexes = {cells[cell]: index for index, cell in enumerate(builder.cells) if cell is not None}
    builder.inner += ((indexes.get(cell), nest) for cell, nest in inner)
    builder.hidden += (indexes[cell] for cell in indexes.keys() & story.hiding)
    for cell in indexes.keys() & story.list_items_by_cell.keys():
        is_empty = not builder.texts[indexes[cell]].strip()
        if is_empty and (label := lists.label(story.list_items_by_cell[cell])):
            builder.labels[indexes[cell]] = label
    settings = own_properties(table)
    bold = rows[0].cells if rows and story.styles.has_bold_first_row(settings) else range(0)
    describe = partial(_evidence, story, cells, bold)
    return builder.finish(describe, "", value(settings, "tblCaption"))


def _contents(
    table: Element, story: Story
) -> tuple[list[_Row], list[Element], list[_Merge | None], list[str]]:
    """The rows, and each cell's element, merge and text, in one pass."""
    text, paragraph, cell, row = (story.w + name for name in ("t", "p", "tc", "tr"))
    cells, starts, pieces = list[Element](), list[int](), list[str]()
    of_rows: dict[int, dict[str, Element]] = defaultdict(dict)
    of_cells: dict[int, dict[str, Element]] = defaultdict(dict)
    settings = (story.w + name for name in (*_OF_ROWS, *_OF_CELLS))
    for element in table.iter(text, paragraph, cell, row, *settings):
        if (tag := element.tag) == text:
            pieces.append(element.text or "")
        elif tag == paragraph:
            pieces.append("\n")
        elif tag == cell:
            pieces.append(NEW_CELL)
            cells.append(element)
        elif tag == row:
            starts.append(len(cells))
        elif (name := local_name(element)) in _OF_ROWS:
            of_rows[len(starts) - 1][name] = element
        else:
            of_cells[len(cells) - 1][name] = element
    bounds = starmap(range, pairwise([*starts, len(cells)]))
    rows = [_row(own, of_rows.get(number)) for number, own in enumerate(bounds)]
    merges = [_merge(own) if own else None for own in map(of_cells.get, range(len(cells)))]
    return rows, cells, merges, joined(pieces).split(NEW_CELL)[1:]


def _row(cells: range, own: Properties | None) -> _Row:
    if not own:
        return _Row(cells)
    before, after = (min(parse_count(value(own, name), 0), WIDEST_SPAN) for name in _OF_ROWS[:2])
    return _Row(cells, before, after, is_on(value(own, "tblHeader")))


def _merge(own: Properties) -> _Merge:
    vertical = value(own, "cellMerge", "vMerge") or value(own, "vMerge")  # the first is tracked
    joins_left = value(own, "hMerge") in _CONTINUED
    width = parse_count(value(own, "gridSpan"))
    return _Merge(width, bool(vertical), vertical in _CONTINUED, joins_left, "cellDel" in own)


def _widen_short_rows(
    rows: list[_Row], merges: list[_Merge | None], elements: list[Element]
) -> None:
    """Programs that write documents give a wide cell its width and no span, which Word accepts."""

    def edges(cells: range) -> list[int]:
        """In points, near enough."""
        widths = (value(own_properties(elements[cell]), "tcW", "w") for cell in cells)
        return [round(edge / _POINT) for edge in accumulate(parse_count(w, 0) for w in widths)]

    if any(merge and merge.width > 1 for merge in merges):
        return
    longest = max((row.cells for row in rows), key=len)
    columns = {edge: number for number, edge in enumerate(edges(longest), 1)}
    for cells in (row.cells for row in rows if 0 < len(row.cells) < len(longest)):
        ends = [columns.get(edge, 0) for edge in edges(cells)]
        widths = [right - left for left, right in pairwise([0, *ends])]
        if min(widths) > 0 and ends[-1] == len(longest) == len(columns):
            for cell, width in zip(cells, widths, strict=True):
                merges[cell] = (merges[cell] or _UNMERGED)._replace(width=width)


def _fill(
    builder: TableBuilder, rows: list[_Row], merges: list[_Merge | None], texts: list[str]
) -> None:
    """Cells deleted from every row are a column; otherwise their neighbour grows over them."""
    deletes_column = all(
        any((merges[cell] or _UNMERGED).is_deleted for cell in row.cells) for row in rows
    )
    above: dict[tuple[int, int], int] = {}
    for cells, before, after, is_header in rows:
        builder.pad(before)
        if any(merges[cells.start : cells.stop]):
            kept = _joined(cells, texts, merges, deletes_column)
            above = _add_merged(kept, before, builder, above)
        else:
            builder.add_plain(texts[cells.start : cells.stop], cells)
            above = {}
        builder.pad(after)
        builder.end_row(is_header=is_header)


_Cell = tuple[int, str, _Merge]  # its number and text


def _joined(
    numbers: range, texts: list[str], merges: list[_Merge | None], deletes_column: bool
) -> list[_Cell]:
    """A row's cells, without those that join their left neighbour."""
    cells: list[_Cell] = []
    for number in numbers:
        merge = merges[number] or _UNMERGED
        text = "" if merge.is_deleted else texts[number]
        if merge.is_deleted and deletes_column:
            continue
        if cells and (merge.is_deleted or merge.joins_left):
            number, before, first = cells.pop()
            text, merge = before + text, first._replace(width=first.width + merge.width)
        cells.append((number, text, merge))
    return cells


def _add_merged(
    cells: list[_Cell], col: int, builder: TableBuilder, above: dict[tuple[int, int], int]
) -> dict[tuple[int, int], int]:
    """`above` has the cells that may be continued, by their column and width. The result is the
    same for the next row."""
    merging = {}
    for number, text, (width, is_vertical, joins_above, _, _) in cells:
        if joins_above and (index := above.get((col, width))) is not None:
            builder.grow_down(index)
            builder.cover(index, text)
        else:
            index = builder.add(text, number, 1, width)
        if is_vertical:
            merging[col, width] = index
        col += width
    return merging


def _evidence(story: Story, cells: list[Element], bold_row: range, number: int) -> Evidence:
    """The paragraph that counts is the first with text."""
    cell, styles = cells[number], story.styles
    pieces = (piece for piece in cell.iter(story.text_tag) if (piece.text or "").strip())
    runs = [run for piece in pieces if (run := piece.getparent()).tag != story.paragraph_tag]
    if not runs or (first := story.around(runs[0], "p")) is None:
        return PLAIN
    paragraph, usually = styles.of_paragraph(first), "1" if number in bold_row else ""
    indent = value(paragraph, "ind", "left") or value(paragraph, "ind", "start")
    return Evidence(
        bold=all(is_on(value(styles.of_run(run), "b") or usually) for run in runs),
        align=ALIGNMENTS.get(value(paragraph, "jc"), ""),
        indent=parse_count(indent, 0) / _TEXT_SIZE,
        links=link_targets(cell.iter(story.w + "hyperlink"), story.links),
    )
