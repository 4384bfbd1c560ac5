"""Lines to a table's structure: the stages in order."""

from collections.abc import Sequence

from gridwright.layout.columns import find_columns, use_columns
from gridwright.layout.draft import Draft
from gridwright.layout.header import find_header
from gridwright.layout.heights import heighten_cells
from gridwright.layout.rows import find_rows, use_rows
from gridwright.layout.ruling import Edge, Edges, Ruling
from gridwright.layout.spans import widen_cells
from gridwright.layout.text import Line, box_around, usual_size
from gridwright.layout.wraps import join_wrapped


def lines_to_draft(
    lines: list[Line],
    ruling: Ruling,
    column_lines: Sequence[float] | None = None,
    row_lines: Sequence[float] | None = None,
) -> Draft:
    size = usual_size(lines)
    left, top, right, bottom = box_around(lines)
    near = ruling.within(left - 3 * size, top - 2 * size, right + 3 * size, bottom + 2 * size)
    draft = Draft(lines, near._replace(across=_without_underlines(near.across, lines)), size)
    if column_lines is None:
        find_columns(draft)
    else:
        use_columns(draft, column_lines)
    if row_lines is None:
        join_wrapped(draft)
        find_rows(draft)
    else:
        use_rows(draft, row_lines)
    find_header(draft)
    widen_cells(draft)
    heighten_cells(draft)
    return draft


def _without_underlines(across: Edges, lines: list[Line]) -> Edges:
    """A rule as long as the text on it is emphasis, except under a heading over figures."""
    underlines: set[Edge] = set()
    for line, below in zip(lines, [*lines[1:], lines[-1]], strict=True):
        reach = 0.35 * line.size
        for edge in across.between(line.bottom - reach, line.bottom + reach / 2):
            if edge.length < line.right - line.left + reach and (line.values or not below.values):
                starts = (
                    abs(word.left - edge.start)
                    for p in line.phrases
                    if edge.end < p.right + reach
                    for word in p.words
                )
                if min(starts, default=reach) < reach / 2:
                    underlines.add(edge)
    return Edges([edge for edge in across.all if edge not in underlines]) if underlines else across
