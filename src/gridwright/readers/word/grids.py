"""A Word table's grid, from its rows and merges."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

from gridwright.core.grid import PLAIN, Evidence
from gridwright.options import Options
from gridwright.readers.nested_tables import Nest
from gridwright.readers.office.package import Relation, count
from gridwright.readers.office.table_builder import WIDEST_SPAN, Draft
from gridwright.readers.word.lists import Lists
from gridwright.readers.word.markup import is_on, properties, value
from gridwright.readers.word.passage import Table
from gridwright.readers.word.styles import Paragraph, Run, Styles

_POINT = 20  # in the unit of widths
_CONTINUED = "1", "cont", "continue"


class Context(NamedTuple):
    """What the parts of one document share."""

    options: Options
    styles: Styles
    lists: Lists
    links: dict[str, Relation]
    numbers: Iterator[int]  # for its tables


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


def nest_of(table: Table, document: Context) -> Nest:
    rows, merges = _rows(table), list(map(_merge, table.cells))
    if len({len(row.cells) for row in rows}) > 1:
        _widen_short_rows(rows, merges, table.cells)
    draft = Draft(document.options.limits)
    _fill(draft, rows, merges, table.texts())
    _annotate(draft, table, document.lists)
    is_bold = rows and document.styles.has_bold_first_row(table.settings)
    describe = partial(_evidence, table, rows[0].cells if is_bold else range(0))
    return draft.finish(describe, f"table {table.number}", value(table.settings, "tblCaption"))


def _rows(table: Table) -> list[_Row]:
    cells = starmap(range, pairwise([*table.row_starts, len(table.cells)]))
    return list(map(_row, cells, table.rows))


def _row(cells: range, written: str) -> _Row:
    if "w:grid" not in written and "w:tblHeader" not in written:
        return _Row(cells)
    own = properties(written)
    before, after = count(value(own, "gridBefore"), 0), count(value(own, "gridAfter"), 0)
    is_header = is_on(value(own, "tblHeader"))
    return _Row(cells, min(before, WIDEST_SPAN), min(after, WIDEST_SPAN), is_header)


@lru_cache(maxsize=1024)
def _merge(written: str) -> _Merge | None:
    if not any(word in written for word in ("gridSpan", "Merge", "cellDel")):
        return None
    own = properties(written)
    vertical = value(own, "cellMerge", "vMerge") or value(own, "vMerge")  # the first is tracked
    joins_left = value(own, "hMerge") in _CONTINUED
    width = count(value(own, "gridSpan"))
    return _Merge(width, bool(vertical), vertical in _CONTINUED, joins_left, "cellDel" in own)


def _widen_short_rows(rows: list[_Row], merges: list[_Merge | None], written: list[str]) -> None:
    """Programs that write documents give a wide cell its width and no span, which Word accepts."""

    def edges(cells: range) -> list[int]:
        """In points, near enough."""
        widths = (value(properties(written[cell]), "tcW", "w") for cell in cells)
        return [round(edge / _POINT) for edge in accumulate(count(each, 0) for each in widths)]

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


def _fill(draft: Draft, rows: list[_Row], merges: list[_Merge | None], texts: list[str]) -> None:
    """Cells deleted from every row are a column; otherwise their neighbour grows over them."""
    deletes_column = all(
        any((merges[cell] or _UNMERGED).is_deleted for cell in row.cells) for row in rows
    )
    above: dict[tuple[int, int], int] = {}
    for cells, before, after, is_header in rows:
        draft.pad(before)
        if any(merges[cells.start : cells.stop]):
            above = _add_merged(_joined(cells, texts, merges, deletes_column), before, draft, above)
        else:
            draft.add_plain(texts[cells.start : cells.stop], cells)
            above = {}
        draft.pad(after)
        draft.end_row(is_header=is_header)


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
    cells: list[_Cell], col: int, draft: Draft, above: dict[tuple[int, int], int]
) -> dict[tuple[int, int], int]:
    """`above` has the cells that may be continued, by their column and width. The result is the
    same for the next row."""
    merging = {}
    for number, text, (width, is_vertical, joins_above, _, _) in cells:
        if joins_above and (index := above.get((col, width))) is not None:
            draft.grow_down(index)
            draft.cover(index, text)
        else:
            index = draft.add(text, number, 1, width)
        if is_vertical:
            merging[col, width] = index
        col += width
    return merging


def _annotate(draft: Draft, table: Table, lists: Lists) -> None:
    draft.notes += table.notes
    if not (table.inner or table.list_items or table.hiding):
        return
    indexes = {cell: index for index, cell in enumerate(draft.cells)}
    for cell, inner in table.inner.items():
        nests = (each.nest for each in inner if isinstance(each, Table))
        draft.inner += ((indexes.get(cell), nest) for nest in nests if nest)
    draft.hidden += (indexes[cell] for cell in table.hiding if cell in indexes)
    for cell, item in table.list_items.items():
        is_empty = cell in indexes and not draft.texts[indexes[cell]].strip()
        if is_empty and (label := lists.label(item)):
            draft.labels[indexes[cell]] = label


def _evidence(table: Table, bold_row: range, cell: int) -> Evidence:
    """The paragraph that counts is the first with text."""
    paragraph, runs, own = None, [], table.unit(cell)
    for text, format in zip(table.pieces[own], table.formats[own], strict=True):
        if isinstance(format, Run) and text.strip():
            runs.append(format)
        elif isinstance(format, Paragraph) and not runs:
            paragraph = format
    if not (runs and paragraph):
        return PLAIN
    usually = "1" if cell in bold_row else ""
    return Evidence(
        bold=all(is_on(value(run.settings, "b") or usually) for run in runs),
        align=paragraph.align,
        indent=paragraph.indent,
        links=tuple(table.links.get(cell, ())),
    )
