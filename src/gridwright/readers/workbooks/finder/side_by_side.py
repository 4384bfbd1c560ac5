"""Tables that stand side by side. A blank column alone parts nothing: it is a spacer, unless what
follows it has its own row labels, its own rows or no header."""

from __future__ import annotations

from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from gridwright.readers.workbooks.area import Area
from gridwright.readers.workbooks.canvas import Canvas
from gridwright.readers.workbooks.finder.rows import HEAD, SAMPLE, SheetRows, is_header
from gridwright.text.rows import TextCell, TextRow, is_year
from gridwright.text.totals import claim

_WIDEST = 50  # columns that are looked at on each side of a gap


def split_sideways(lines: SheetRows) -> list[Area]:
    """The parts of an area from left to right, or none if it is one."""
    area, blocks = lines.area, _blocks(lines)
    if len(blocks) < 2:
        return []
    cuts, first = [area.left], blocks[0]

    @lru_cache(maxsize=4)
    def side(left: int, right: int) -> _Side:
        return _Side(lines.canvas, area.between_cols(left, min(right, left + _WIDEST)))

    for before, block in pairwise(blocks):
        left = side(first.left, min(before.right, first.left + _WIDEST))
        right, rest = side(block.left, block.right), side(block.left, area.right)
        if _are_apart(left, right, rest) and not _is_bridged(lines.canvas, right, before, block):
            cuts.append(before.right)
            first = block
    if len(cuts) == 1:
        return []
    return [area.between_cols(left, right) for left, right in pairwise([*cuts, area.right])]


def _blocks(lines: SheetRows) -> list[Area]:
    """Runs of used columns. Titles and notes lie across gaps, so they don't count."""
    canvas, area = lines.canvas, lines.area
    is_row = np.zeros(area.bottom - area.top, bool)
    is_row[lines.used] = lines.counts > 1
    used = (canvas.filled[area.slices] & is_row[:, None]).any(axis=0)
    if used.all():
        return [area]
    merges = canvas.merges_from(area)
    for left, right in set(map(tuple, merges[is_row[merges[:, 0] - area.top], 1::2].tolist())):
        is_title = left == area.left and 2 * (right - left) > 1 + len(used)
        used[left - area.left : right - area.left] |= not is_title
    edges = np.flatnonzero(np.diff(used, prepend=False, append=False)) + area.left
    return [area.between_cols(left, right) for left, right in edges.reshape(-1, 2).tolist()]


class _Side:
    """What stands on one side of a gap."""

    def __init__(self, canvas: Canvas, area: Area) -> None:
        self.canvas, self.area = canvas, area

    @cached_property
    def lines(self) -> SheetRows:
        return SheetRows(self.canvas, self.area)

    @cached_property
    def rows(self) -> set[int]:
        return set(self.lines.rows.tolist())

    @cached_property
    def sample(self) -> list[TextRow]:
        return self.lines.between(0, SAMPLE)

    @cached_property
    def is_one_column(self) -> bool:
        return bool((self.lines.counts > 1).sum() < max(2, len(self.lines) / 5))

    @cached_property
    def is_list(self) -> bool:
        """One column of words or dates, with no blank row, under a bold or shaded heading."""
        lines = self.lines
        if len(lines) < 4 or lines.counts.max() > 1 or len(lines.after_gaps()):
            return False
        heading, *items = (line.first for line in self.sample)
        are_plain = not any(item.is_emphasised or item.sort == "number" for item in items)
        return heading.is_emphasised and are_plain

    @cached_property
    def has_values(self) -> bool:
        """Whether it has numbers or dates after its first column, which may only count rows."""
        sorts = {cell.sort for line in self.sample for cell in line.cells[1:]}
        return bool(sorts & {"number", "period"})

    @property
    def is_mostly_values(self) -> bool:
        pairs = [line for line in self.sample if line.number_columns and line.first.sort == "word"]
        return len(pairs) > len(self.sample) / 2

    @property
    def heads_first_column(self) -> bool:
        first = min(line.first.col for line in self.sample if len(line) > 1)
        return self.header is not None and self.header.first.col == first

    @cached_property
    def header(self) -> TextRow | None:
        indexes = np.flatnonzero(self.lines.counts > 1)[:3].tolist()
        return next((self.lines[at] for at in indexes if is_header(self.lines, at)), None)

    @cached_property
    def body(self) -> list[TextRow]:
        top = self.header.row if self.header else -1
        return [line for line in self.sample if len(line) > 1 and line.row > top]

    @cached_property
    def has_labels(self) -> bool:
        """Whether its rows begin with mostly different words or dates, or with numbered names."""
        labels = {line.first.text for line in self.body if line.first.sort in ("word", "period")}
        return len(labels) > len(self.body) / 2 or _are_keyed(self.body)

    @property
    def is_series(self) -> bool:
        """Whether its first column rises in even steps."""
        return len(self.body) > 3 and len(steps := _steps(self.body)) == 1 and min(steps) > 0

    def cells_at(self, row: int) -> list[TextCell]:
        if row not in self.rows:
            return []
        return list(self.lines[self.lines.index_of(row)].cells)

    def is_in_body_at(self, row: int) -> bool:
        is_past_header = self.header is not None and row > self.header.row
        return is_past_header and any(cell.sort == "number" for cell in self.cells_at(row))


def _are_keyed(rows: list[TextRow]) -> bool:
    """As in a lookup table: rising whole numbers, each with its own name."""
    names = {row.cells[1].text for row in rows if row.cells[1].sort == "word"}
    return len(names) == len(rows) > 2 and min(_steps(rows), default=0) > 0


def _steps(rows: list[TextRow]) -> set[int]:
    """The differences between the rows' first cells, if these are all whole numbers."""
    keys = [int(row.first.text[:9]) for row in rows if row.first.text.isdecimal()]
    return {after - key for key, after in pairwise(keys)} if len(keys) == len(rows) else set()


def _are_apart(left: _Side, right: _Side, rest: _Side) -> bool:
    if right.is_list and left.rows and _ends_elsewhere(right, left):
        return True
    if left.is_one_column:
        return _is_margin(left, rest)
    if right.is_one_column and (rest.is_one_column or not rest.has_labels):
        return rest.is_one_column and _is_margin(right, left)
    if is_one_column := right.is_one_column:
        right = rest
    if len(left.rows & right.rows) < min(len(left.rows), len(right.rows)) / 2:
        return True
    if _is_list_of_pairs(right, left) and right.area == rest.area:
        return True
    if left.header and right.header:
        if _are_headed_apart(left, left.header, right, right.header):
            return True
        is_around_labels = is_one_column and not left.has_labels and right.rows <= left.rows
        is_more = is_around_labels or not right.has_labels or _has_holes(right, left)
        if left.header.row == right.header.row and is_more:
            return False
    if _labels_rows_of(left, right):
        return False
    if left.canvas.sheet.is_plain_text and right.rows <= left.rows and _starts_level(left, right):
        return False  # in a CSV file, a column with no name and no values is nothing unusual
    if left.header and not _is_headed(right, left) and len(right.rows) < 0.6 * len(left.rows):
        return True  # workings in the margin
    if not right.has_labels or not (right.header or right.is_mostly_values):
        return not _fits_beside(right, left) or _is_unheaded_list(right, left)
    return left.has_values or (left.header is not None and not _has_same_rows(left, right, rest))


def _labels_rows_of(left: _Side, right: _Side) -> bool:
    """Whether the left side ends in words, and both are long and end together, as two tables
    seldom do."""
    is_level = len(left.rows & right.rows) > HEAD and max(left.rows) == max(right.rows)
    last = max((line.last.col for line in left.body), default=0)
    ends = [line.last.is_word for line in left.body if line.last.col == last]
    return is_level and 2 * sum(ends) > len(ends)


def _is_list_of_pairs(side: _Side, table: _Side) -> bool:
    """Labels and values with blank rows of their own, which run on past the table."""
    are_pairs = all(len(line) == 2 and line.first.sort == "word" for line in side.sample)
    has_gaps = any(row not in side.rows for row in table.rows if row > min(side.rows))
    return are_pairs and has_gaps and len(table.sample[0]) > 1 and max(side.rows) > max(table.rows)


def _are_headed_apart(left: _Side, left_head: TextRow, right: _Side, right_head: TextRow) -> bool:
    if left.is_in_body_at(right_head.row) or right.is_in_body_at(left_head.row):
        return True
    name = right_head.first.text
    if name == left_head.first.text and left.heads_first_column:
        return True
    is_named_twice = any(cell.text == name for cell in left_head.cells)
    return (is_named_twice and right.has_labels) or (right.is_series and not left.has_labels)


def _ends_elsewhere(column: _Side, left: _Side) -> bool:
    """Whether a list runs on past what is beside it, or stops short of another list."""
    longer = max(column.rows) - max(left.rows)
    return longer > 0 or (longer < 0 and left.is_list)


def _has_holes(side: _Side, table: _Side) -> bool:
    """Whether a side fills only some of a table's rows, not the first, as remarks do."""
    first = side.header.row + 1 if side.header else -1
    return side.rows <= table.rows and first not in side.rows and table.is_in_body_at(first)


def _is_unheaded_list(side: _Side, table: _Side) -> bool:
    """Whether a side has its own labels, and starts below the table's header."""
    rows = [line.row for line in side.sample if len(line.columns) > 1]
    return side.has_labels and table.is_in_body_at(rows[0])


def _starts_level(left: _Side, right: _Side) -> bool:
    return min(left.rows) == min(right.rows) and len(right.sample[0]) > 1


def _has_same_rows(left: _Side, right: _Side, rest: _Side) -> bool:
    """Whether the right side holds the numbers for the rows of text on the left."""
    is_titled = len(right.sample[0]) == 1 and right.sample[0].first.col == right.sample[1].first.col
    return rest.has_values and len(right.rows - left.rows) <= 2 and not is_titled


def _fits_beside(values: _Side, labels: _Side) -> bool:
    return len(values.rows - labels.rows) <= max(4, len(values.rows) / 3)


def _is_margin(column: _Side, table: _Side) -> bool:
    """Whether one column is remarks or a list of its own, and so no part of what is beside it."""
    if table.is_one_column:
        return False
    if table.header and _has_own_heading(column, table, table.header):
        return True
    is_left = column.area.left < table.area.left
    return _is_left_margin(column, table) if is_left else _is_right_margin(column, table)


def _is_left_margin(column: _Side, table: _Side) -> bool:
    """A column on the left may be the row labels, so it is a margin only if the table has some."""
    cells, beside = [line.first for line in column.sample], len(column.rows & table.rows)
    if not table.has_labels:
        return False
    if not table.header:
        return table.area.left > cells[0].end + 1 and beside <= len(table.rows) / 3
    return sum(cell.is_prose for cell in cells) > len(cells) / 2


def _is_right_margin(column: _Side, table: _Side) -> bool:
    cells, beside = [line.first for line in column.sample], len(column.rows & table.rows)
    is_numbers = sum(cell.sort == "number" for cell in cells) > len(cells) / 2
    end = max(table.rows)
    if not is_numbers and {end, end + 1, end + 2} <= column.rows:
        return True
    if not table.header:
        return not is_numbers and table.has_labels and beside <= len(table.rows) / 3
    if _is_headed(column, table):
        is_remark = len(cells) == 1 and table.header.is_emphasised > cells[0].is_emphasised
        return is_remark or not _fits_beside(column, table)
    return not (is_numbers and beside > len(table.rows) / 2)


def _has_own_heading(column: _Side, table: _Side, header: TextRow) -> bool:
    """Whether a column is a legend or instructions, under a heading unlike the table's header."""
    heading, *items = column.sample
    may_be_labels = column.area.left < table.area.left and not table.heads_first_column
    if may_be_labels or not table.has_labels:
        return False
    is_short = items and items[-1].row - heading.row == len(items) < len(table.rows) - 1
    is_labelled = heading.first.text.endswith(":") and not header.is_fields
    is_unlike = heading.is_emphasised and not any(map(heading.first.looks_like, header.cells))
    is_words = all(item.first.sort == "word" for item in items)
    return bool(is_short and is_words and (is_labelled or is_unlike))


def _is_headed(side: _Side, table: _Side) -> bool:
    """Whether a side has text level with a table's header."""
    rows = range(table.header.row - 1, table.header.row + 3) if table.header else ()
    return any(side.cells_at(row) for row in rows if not table.is_in_body_at(row))


def split_repeats(lines: SheetRows) -> list[Area]:
    """Split touching tables whose header repeats across: Name, Score, Name, Score."""
    if not (head := lines.several(0, 3)) or head[0].number_columns:
        return []
    names = [cell.text for cell in head[0].cells]
    if (period := [*names, names[0]].index(names[0], 1)) < 2 or period == len(names):
        return []
    edges = [*(cell.col for cell in head[0].cells[period::period]), lines.area.right]
    parts = [lines.area.between_cols(*cols) for cols in pairwise([lines.area.left, *edges])]
    if names != names[:period] * len(parts):
        return []
    sides = (_Side(lines.canvas, part) for part in parts)
    return parts if all(side.header and side.has_labels for side in sides) else []


def split_touching(lines: SheetRows) -> list[Area]:
    """Split two touching tables of different lengths, if a total or the header style shows it."""
    area, (head,) = lines.area, lines.between(0, 1)
    filled = lines.canvas.filled[area.slices]
    if len(head) < 4 or filled[-1].all() or not is_header(lines, 0):
        return []
    ends = len(filled) - filled[::-1].argmax(axis=0)
    edges = np.flatnonzero(abs(np.diff(ends)) > 1) + area.left + 1
    if len(edges) != 1:
        return []
    parts = [area.between_cols(*cols) for cols in pairwise([area.left, edges.item(), area.right])]
    short, long = sorted(
        (_Side(lines.canvas, part) for part in parts), key=lambda side: max(side.rows)
    )
    if not (short.header and long.header and short.has_labels and long.has_labels):
        return []
    is_closed = claim(short.lines[len(short.lines) - 1].first.text)
    # Last columns in another colour may only be waiting to be filled in, but first ones are not.
    is_first = short.area.left == area.left and not len(short.lines.after_gaps())
    is_unlike = not short.header.last.looks_like(long.header.last)
    return parts if is_closed or (is_first and is_unlike) else []


def split_side_box(lines: SheetRows) -> list[Area]:
    """Split off a few labels and figures that touch a table's right edge, level with its header."""
    area, head = lines.area, lines[0]
    if len(head) < 5 or head.number_columns != {area.right - 1} or is_year(head.last.text):
        return []
    parts = [
        area.between_cols(area.left, area.right - 2),
        area.between_cols(area.right - 2, area.right),
    ]
    table, box = (_Side(lines.canvas, part) for part in parts)
    are_pairs = all(len(line) == 2 and line.first.sort == "word" for line in box.sample)
    return parts if are_pairs and table.header and max(box.rows) < max(table.rows) else []


def split_margin(lines: SheetRows) -> list[Area]:
    """Remarks close beside a ruled or shaded table: few, with no header and no borders."""
    area, canvas = lines.area, lines.canvas
    head = [line for line in lines.several(0, 3) if canvas.drawn[line.row, line.last.col]]
    if not head or not is_header(lines, lines.index_of(head[0].row)):
        return []
    edge = max(line.last.end for line in head)
    margin = area.between_cols(edge, area.right)
    filled = canvas.filled[margin.slices]
    is_sparse = 0 < filled.any(axis=1).sum() < len(lines) / 3
    if not is_sparse or filled[: head[-1].row - area.top + 1].any():
        return []
    is_plain = not canvas.drawn[margin.slices][filled].any()
    return [area.between_cols(area.left, edge), margin] if is_plain else []


def _is_bridged(canvas: Canvas, right: _Side, before: Area, block: Area) -> bool:
    """Whether the header's shading goes on through the gap, unlike that of the rows below."""
    if right.header is None or not right.header.first.look.fill:
        return False
    row, fill = right.header.row, right.header.first.look.fill
    across = canvas.looks[row, before.right - 1 : block.left]
    below = canvas.looks[right.lines.rows[-1], before.right]
    is_through = all(canvas.styles[look].fill == fill for look in across)
    return is_through and canvas.styles[below].fill != fill
