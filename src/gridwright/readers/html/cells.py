"""From a table's markup to its cells."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate, compress, count, pairwise
from operator import sub
from typing import NamedTuple, TypeVar

from gridwright.core.grid import Cells, RowGroup
from gridwright.readers.html import markup
from gridwright.readers.html.evidence import CellMarkup
from gridwright.readers.html.markup import Group, TableEffects, TableMarkup
from gridwright.readers.html.text import LEFT_OUT, visible_text

T = TypeVar("T")

_OUTLINE = frozenset({markup.GROUP, markup.ROW, markup.HIDDEN_ROW})


class TableCells(NamedTuple):
    cells: Cells
    holders: Mapping[int, int]  # for each nested table's number, the cell that holds it
    left_out: list[int]  # for each hidden element inside a cell, that cell
    hidden: int = 0  # rows and cells that were left out


def cells_of(table: TableMarkup, effects: TableEffects, base_url: str) -> TableCells:
    texts, raised, struck, flags, flagged = visible_text(effects.shortened(table.rows), effects)
    with_flag = defaultdict(list)
    for flag, index in zip(flags, flagged, strict=True):
        with_flag[flag].append(index)
    outline = _outline(table.groups, flags, effects.keep_hidden)
    # A row's flag stands in the last cell of the row before.
    starts = [index + 1 for index in sorted(with_flag[markup.ROW] + with_flag[markup.HIDDEN_ROW])]
    starts.append(len(texts))
    spans, scopes, holders = _values(with_flag)
    source = CellMarkup(table.rows, starts, base_url, effects.styles)
    blank = (index for index in dict.fromkeys(with_flag[markup.LABELLED]) if not texts[index])
    labels = {index: label for index in blank if (label := source.label(index))}
    for before in with_flag[markup.BLANKED_ROW]:
        with_flag[markup.BLANKED] += range(
            before + 1, starts[bisect(starts, before + 1, hi=len(starts) - 1)]
        )
    for index in with_flag[markup.BLANKED]:
        texts[index] = ""
        raised.pop(index, None)
        struck.pop(index, None)
        labels.pop(index, None)
    cells = Cells(
        texts=tuple(texts),  # which the garbage collector goes through once, not every time
        row_lengths=list(map(sub, starts[1:], starts)),
        spans=spans,
        groups=[RowGroup(group.section, len(rows)) for group, rows in outline.items()],
        evidence=source.evidence,
        raised=raised,
        struck=struck,
        labels=labels,
        source_rows=_source_rows(outline),
        scopes=scopes,
        names_headers=markup.NAMES_HEADERS in with_flag,
    )
    found = TableCells(cells, holders, with_flag[LEFT_OUT], table.hidden)
    if markup.HIDDEN in with_flag or markup.HIDDEN_ROW in "".join(outline.values()):
        return _visible(found, source, outline, set(with_flag[markup.HIDDEN]))
    return found


def _outline(groups: list[Group], flags: list[str], keep_hidden: bool) -> dict[Group, str]:
    """Each group's rows, as a string of their flags."""
    rows = "".join(filter(_OUTLINE.__contains__, flags)).split(markup.GROUP)
    return {
        group: markup.HIDDEN_ROW * len(own) if group.hidden and not keep_hidden else own
        for group, own in zip(groups, rows, strict=False)
    }


def _values(
    with_flag: Mapping[str, list[int]],
) -> tuple[dict[int, tuple[int, int]], dict[int, str], dict[int, int]]:
    """The spans, scopes and nested tables that flags state."""
    spans, scopes, holders = {}, {}, {}
    for flag, cells in with_flag.items():
        kind, *values = flag.split()
        if kind == markup.SPAN:
            spans.update(dict.fromkeys(cells, (int(values[0]), int(values[1]))))
        elif kind == markup.SCOPE:
            scopes.update(dict.fromkeys(cells, values[0]))
        elif kind == markup.HOLDS:
            holders[int(values[0])] = cells[0]
    return {index: spans[index] for index in sorted(spans)}, scopes, holders


def _source_rows(outline: dict[Group, str]) -> list[int] | None:
    """Each drawn row's number in the source, where a head or a foot has moved."""
    written = sorted(outline, key=lambda group: group.number)
    if written == list(outline):
        return None
    firsts = list(accumulate((len(outline[group]) for group in written), initial=0))
    return [row for g in outline for row in range(firsts[g.number], firsts[g.number + 1])]


def _visible(
    found: TableCells, source: CellMarkup, outline: dict[Group, str], hidden: set[int]
) -> TableCells:
    """Leave out hidden rows and cells. The others keep their numbers in the source."""
    cells = found.cells
    is_shown = [flag == markup.ROW for flag in "".join(outline.values())]
    rows = [range(*bounds) for bounds in compress(pairwise(source.starts), is_shown)]
    kept_by_row = [[index for index in row if index not in hidden] for row in rows]
    kept = [index for row in kept_by_row for index in row]
    new = dict(zip(kept, count()))

    def renumbered(by_cell: Mapping[int, T]) -> dict[int, T]:
        return {new[index]: value for index, value in by_cell.items() if index in new}

    source.leave_out_all_but(kept)
    cells = cells._replace(
        texts=tuple(map(cells.texts.__getitem__, kept)),
        row_lengths=list(map(len, kept_by_row)),
        spans=renumbered(cells.spans),
        groups=[RowGroup(group.section, own.count(markup.ROW)) for group, own in outline.items()],
        raised=renumbered(cells.raised),
        struck=renumbered(cells.struck),
        labels=renumbered(cells.labels),
        source_rows=list(compress(cells.source_rows or count(), is_shown)),
        source_cells=[
            i - row.start for row, own in zip(rows, kept_by_row, strict=True) for i in own
        ],
        scopes=renumbered(cells.scopes or {}),
    )
    return TableCells(
        cells,
        {number: new[index] for number, index in found.holders.items() if index in new},
        [new[index] for index in found.left_out if index in new],
        found.hidden + is_shown.count(False) + sum(map(len, rows)) - len(kept),
    )
