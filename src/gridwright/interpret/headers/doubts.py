"""Signs that a table's header is not where we took it to be."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from gridwright.core.findings import Finding
from gridwright.core.grid import Grid
from gridwright.core.packed import joined
from gridwright.interpret.body.columns import Body
from gridwright.interpret.headers.inference import look_of
from gridwright.text.field_names import is_field_name
from gridwright.text.headers import (
    CLEAR,
    header_score,
    reads_as_header,
    sample_columns,
    stands_out,
    votes,
)
from gridwright.text.markers import is_status
from gridwright.text.numbers import parse_number
from gridwright.text.rows import TextCell, TextRow, is_year, sort_of

_SAMPLE = 4  # rows that a possible header is held against
_SHORTEST_RUN = 2  # records on each side of a header that shows by nothing else
_MOST_TRIED = 200  # rows of words among the numbers
_NO_DIGIT = re.compile(r"\n[^\d\n]{2,}+(?=\n)")


def header_doubts(body: Body, grid: Grid) -> list[Finding]:
    if not body.grid_rows or not body.columns:
        return []
    second = islice(_second_headers(body, grid), 1)
    return [*_numbers_as_names(body), *_loose_headings(body, grid), *second]


def _loose_headings(body: Body, grid: Grid) -> Iterator[Finding]:
    """Labels of groups that stand over spacers, so that nothing says where a group ends."""
    rows = body.header_rows
    loose = [
        column
        for column in (body.columns[1:-1] if rows[1:] else ())
        if column.path and not any(column.texts)
        if not ((cell := grid.cell_at(rows[-1], column.grid_cols[0])) and cell.text)
    ]
    if len({column.path for column in loose}) > 1:
        message = (
            f"{len(loose)} headings such as {loose[0].name!r} stand over no values; they may "
            "name groups of the columns beside them, whose names then lack them"
        )
        cells = tuple((rows[0], column.grid_cols[0]) for column in loose)
        yield Finding("loose_heading", "doubt", message, cells)


def _numbers_as_names(body: Body) -> Iterator[Finding]:
    """Numbers may name columns, but then they come in order, as sizes and rates do."""
    named = [column for column in body.columns if column.path and column.origin != "given"]
    numeric = [
        column
        for column in named
        if len(column.path) == 1
        and _is_amount(column.name)
        and any(map(_is_amount, column.texts[:5]))
    ]
    if not numeric or _are_in_order([column.path[0] for column in numeric], named[0].name):
        return
    cells = tuple((row, column.grid_cols[0]) for row in body.header_rows[-1:] for column in numeric)
    if len(numeric) > 1 or len(named) < 3:
        message = (
            f"the header has numbers such as {numeric[0].name!r} over numbers, as a record would; "
            "if it is one, set header_rows to 0"
        )
        yield Finding("header_like_data", "doubt", message, cells)
    else:
        message = (
            f"a column is named by the number {numeric[0].name!r}, which may be a value; "
            "the column may belong to something beside the table"
        )
        yield Finding("numeric_name", "doubt", message, cells)


def _is_amount(text: str) -> bool:
    return bool(text) and sort_of(text) == "number" and not is_year(text[:4])


def _are_in_order(names: Sequence[str], first_name: str) -> bool:
    numbers = [float(number.value) for name in names if (number := parse_number(name))]
    if len(numbers) < len(names) or all(re.fullmatch(r"\d\d?\W?", name) for name in names):
        return True  # bands such as "<5", or counts that may start again
    if any(re.search(r"[^\W\d]|%", name) for name in names):
        return len(names) == 1 or _is_monotonic(numbers)  # a rate or a size with its unit
    is_labelled = first_name in names or is_field_name(first_name)
    return len(numbers) > 2 - is_labelled and _is_monotonic(numbers)


def _is_monotonic(numbers: Sequence[float]) -> bool:
    return len({before < after for before, after in pairwise(numbers)}) == 1


def _second_headers(body: Body, grid: Grid) -> Iterator[Finding]:
    worded = list(_worded_rows(body))
    for row in worded:
        line = _text_row(body, grid, row)
        stop = min(row + 1 + _SAMPLE, len(body.grid_rows))
        below = [each for at in range(row + 1, stop) if (each := _text_row(body, grid, at))]
        below = [each for each in below if len(each) > 1]
        if line and _is_second_header(line, below, body, worded):
            message = (
                f"row {body.grid_rows[row] + 1} reads as a header ({line.text[:60]!r}), so the "
                "rows under it may belong to another table, or have other columns"
            )
            cells = ((body.grid_rows[row], body.columns[c.col].grid_cols[0]) for c in line.cells)
            yield Finding("second_header", "doubt", message, tuple(cells))


def _worded_rows(body: Body) -> Iterator[int]:
    """The rows without a digit in the last column of numbers."""
    spread = slice(0, None, len(body.grid_rows) // 5 + 1)
    for column in body.columns[:0:-1]:
        sample = [text for text in column.texts[spread] if text]
        if 2 * sum(sort_of(text) == "number" for text in sample) > len(sample):
            lines, row, done = f"\n{joined(column.texts, chr(10), ' ')}\n", 0, 0
            for match in islice(_NO_DIGIT.finditer(lines), _MOST_TRIED):
                row, done = row + lines.count("\n", done, match.start()), match.start()
                if sort_of(column.texts[row]) == "word":
                    yield row
            return


def _is_second_header(line: TextRow, below: list[TextRow], body: Body, worded: list[int]) -> bool:
    """Words over all the numbers are also a record, as in a comparison; a header shows more."""
    columns = sample_columns(below)
    names, values = votes(line, columns)
    is_over_all = names >= max(2, 0.7 * sum(column.holds_values for column in columns.values()))
    if values or not names or not below[0].number_columns:
        return False
    if not is_over_all:
        return len(line) > 2 and reads_as_header(line, below)
    headings = {cell.text for cell in line.cells if cell.col > below[0].first.col}
    known = {name for column in body.columns for name in column.path}
    are_names = sum(text in known or is_field_name(text) for text in headings) > len(headings) / 3
    is_shown = are_names or stands_out(line, below) or line.first.col > below[0].first.col
    are_many_names = len(headings) > 2 and all(text[0].isupper() for text in headings)
    is_shown = is_shown or (are_many_names and len(body.grid_rows) > 2 * _SAMPLE)
    is_shown = is_shown or (_parts_records(line.row, worded, body) and _are_like(headings, known))
    return is_shown and len(headings) > 1 and header_score(line, below) >= CLEAR


def _parts_records(row: int, worded: list[int], body: Body) -> bool:
    """Whether numbers run on either side of a row. A comparison has words every few rows."""
    edges = -1, len(body.grid_rows), *worded
    return all(abs(row - other) > _SHORTEST_RUN for other in edges if other != row)


def _are_like(headings: set[str], names: set[str]) -> bool:
    """Whether words are written as the header's are, and do not stand in the place of numbers."""
    are_small = {name[0].islower() for name in names if name[:1].isalpha()} or {False}
    return all(text[0].islower() in are_small and not is_status(text) for text in headings)


def _text_row(body: Body, grid: Grid, row: int) -> TextRow | None:
    """In the body's own columns, with each merged cell once."""
    cells: dict[int, TextCell] = {}
    for col, column in enumerate(body.columns):
        if (text := column.texts[row]) and (cell := column.cells[row]) not in cells:
            look = look_of(grid.evidence(cell))
            cells[cell] = TextCell(col, col + 1, row + 1, sort_of(text), text, look)
    return TextRow(row, list(cells.values())) if cells else None
