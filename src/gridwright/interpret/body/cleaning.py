"""What print does to values and labels, undone: stacked figures, dot leaders, a year typed once."""

import re
from collections.abc import Iterator

from gridwright.core.findings import Finding, counted
from gridwright.core.grid import Grid
from gridwright.core.packed import joined
from gridwright.interpret.body.columns import Body, BodyColumn
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.periods import is_part_of_year, numbered_part
from gridwright.text.shapes import rows_matching

_GROUP = r" (?<=\d )(?=\d{3}\b)"  # a space that would group thousands
_LEADER = r"(?m)(?<=[^\s.…·_])(?:(?: ?[.·_]){4,}|(?: ?…){2,}\.*) ?$"
_INDENT = r"(?m)^\.+(?=[A-Z][a-z])"  # as in ".Alabama"
_LABELS = 2  # leading columns that may have leaders, or a year
_HEAD = 40  # rows
_COUNTED_PARTS = r"(?i)month|quarter|qtr|week|period|monat|quartal|mois|mes\b|trimestre"


def cleaned(body: Body, grid: Grid, *, tidy: bool) -> Body:
    columns = [_with_figures_apart(column, grid) for column in body.columns]
    for number in range(min(_LABELS, len(columns) - 1) if tidy else 0):
        columns[number] = _with_years_repeated(
            _without_leaders(columns[number]), columns[number + 1]
        )
    return body._replace(columns=columns, findings=(*body.findings, *_struck(grid)))


def _with_figures_apart(column: BodyColumn, grid: Grid) -> BodyColumn:
    """900 above 950 in one cell keeps its line break, so that nothing reads it as 900 950."""
    if grid.source.evidence is None:  # plain text, which keeps its own line breaks
        return column
    spaced = set(rows_matching(_GROUP, joined(column.texts, "\n", " ")))
    stacked = {
        row: re.sub(_GROUP, "\n", column.texts[row])
        for row in spaced
        if kind_of(column.texts[row]) is Kind.NUMBER and grid.evidence(column.cells[row]).multiline
    }
    return _with_texts(column, stacked)


def _without_leaders(column: BodyColumn) -> BodyColumn:
    head = "\n".join(column.texts[:_HEAD])
    for dots, fewest in (_LEADER, 1), (_INDENT, 3):
        if len(re.findall(dots, head)) >= fewest:
            column = column._replace(texts=[re.sub(dots, "", text) for text in column.texts])
    return column


def _with_years_repeated(years: BodyColumn, parts: BodyColumn) -> BodyColumn:
    """A year that is typed beside its first month holds for the others, as a merged cell would."""
    head = years.texts[:_HEAD]
    if "" not in head or kind_of(head[0]) not in (Kind.YEAR, Kind.PERIOD):
        return years
    may_count = re.search(_COUNTED_PARTS, parts.name) is not None
    texts, cells = list(years.texts), list(years.cells)
    for row, part in enumerate(parts.texts):
        is_counted = (may_count and part.isdecimal() and len(part) < 3) or numbered_part(
            parts.name, part
        )
        is_part = is_counted or is_part_of_year(part)
        if row and is_part and not texts[row] and kind_of(texts[row - 1]).is_temporal:
            texts[row], cells[row] = texts[row - 1], cells[row - 1]
    return years._replace(texts=texts, cells=cells)


def _with_texts(column: BodyColumn, by_row: dict[int, str]) -> BodyColumn:
    if not by_row:
        return column
    return column._replace(texts=[by_row.get(row, text) for row, text in enumerate(column.texts)])


def _struck(grid: Grid) -> Iterator[Finding]:
    if struck := grid.source.struck:
        message = (
            f"{counted(len(struck), 'cell')} with text that is struck out; it is left out where "
            "other text stands beside it, and kept where it is all that a cell has"
        )
        yield Finding("struck_text", "note", message, tuple(map(grid.position, struck)))
