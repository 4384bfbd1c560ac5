"""A table with no header begins where the rows after a blank one have other columns."""

from __future__ import annotations

from itertools import takewhile

from gridwright.readers.workbooks.finder.rows import HEAD, SheetRows, is_header
from gridwright.text.rows import Sort, TextRow

_FEWEST = 3  # rows that show what their columns hold


def has_other_columns(lines: SheetRows, start: int, index: int) -> bool:
    """Whether the lines from `index` on do not fit the table that begins at `start`."""
    is_titled = len(lines[index - 1]) == 1 and not lines.gap_before(index)
    if not (gap := lines.gap_before(index - is_titled)):
        return False
    block = [line for line in _block(lines, index) if not line.is_total]
    several = [at for at in range(start, min(index, start + HEAD)) if len(lines[at]) > 1]
    if len(block) < _FEWEST or len(several) < _FEWEST:
        return False
    headers = [at for at in several[:_FEWEST] if is_header(lines, at)]
    table = [lines[at] for at in several if at > max(headers, default=-1)]
    above, below = _sorts(table), _sorts(block)
    changed = {col for col in above.keys() & below.keys() if above[col].isdisjoint(below[col])}
    if not headers:
        widths = sorted((len(above), len(below)))
        are_solid = _is_solid(table) and _is_solid(block)
        is_set_apart = widths[0] > 2 and (is_titled or gap > 1)
        return len(changed) + are_solid * (widths[1] - widths[0] + is_set_apart) > 1
    if block[0].first.col > max(line.first.col for line in table or block):
        return False  # labels beside the last column, as for tax and carriage
    if lines.is_section_label(index - 1, start):
        return False
    changed.discard(min(above, default=0))  # as where Mean and Max follow numbered rows
    if len(changed) > (above.keys() == below.keys()):
        return True
    end = lines[index - 2]
    is_closed = gap > 1 and is_titled and end.is_total and len(end.number_columns) > 1
    return is_closed and all(len(line) == 2 for line in block)


def _block(lines: SheetRows, index: int) -> list[TextRow]:
    """The rows of several cells up to the next blank one."""
    following = range(index + 1, min(index + HEAD, len(lines)))
    stop = index + 1 + len(list(takewhile(lambda at: not lines.gap_before(at), following)))
    return lines.several(index, stop)


def _sorts(rows: list[TextRow]) -> dict[int, set[Sort]]:
    """The sorts of value in each column. A column with a single value counts as having all."""
    sorts: dict[int, list[Sort]] = {}
    for cell in (cell for row in rows for cell in row.cells if cell.sort != "filler"):
        sorts.setdefault(cell.col, []).append(cell.sort)
    anything: set[Sort] = {"word", "number", "period"}
    return {col: set(own) if len(own) > 1 else anything for col, own in sorts.items()}


def _is_solid(rows: list[TextRow]) -> bool:
    return all(row.columns == rows[0].columns for row in rows if not row.is_total)
