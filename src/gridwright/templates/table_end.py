"""Where a template's table ends among the rows under its header.

Column lines cut a paragraph into cells like any row. So unless the line that stood under the table
settles it, the page is also read without the template, and the two ends are compared.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from gridwright.templates.page_rows import (
    Row,
    is_figure,
    is_running_text,
    may_be_value,
)
from gridwright.text.wording import is_page_number

_LONGEST_BREAK = 3  # rows without figures inside a table: section labels and wrapped text
_CLOSE = 1.3  # usual heights: a taller row has taken in half of a gap below it
_PROSE = 40  # characters


class TableEnd(NamedTuple):
    stop: int
    doubt: str = ""


class RowsUnderHeader(NamedTuple):
    """The rows from a header down to the line under the table, or else to the page's end."""

    rows: Sequence[Row]
    has_line: bool
    reaches_foot: bool  # so the line, if there is one, may be a footer far below the table
    unguided_stop: Callable[[], int]  # 0 where no table is found here without the template


class NumericRows(NamedTuple):
    """For a table whose rows are known by the numbers or dates in these columns."""

    columns: tuple[int, ...]

    def fits(self, row: Row) -> bool:
        figures = self._of(row)
        return len(row.texts) > 1 and 2 * sum(map(is_figure, figures)) > len(figures)

    def end(self, body: RowsUnderHeader) -> TableEnd:
        rows, stop = body.rows, self._stop(body)
        is_settled = body.has_line and (not body.reaches_foot or all(map(self.fits, rows)))
        unguided = 0 if is_settled else body.unguided_stop()
        if 0 < unguided < stop:
            if any(map(self.fits, rows[unguided:stop])):
                return TableEnd(stop, f"the table may end before {rows[unguided].text!r}")
            stop = unguided
        if is_settled and (lost := [row for row in rows[stop:] if self._has_figure(row)]):
            return TableEnd(stop, f"the table may go on with {lost[0].text!r}")
        return TableEnd(stop, _rows_among(rows[stop:], self.fits))

    def _has_figure(self, row: Row) -> bool:
        return any(map(is_figure, self._of(row)))

    def _stop(self, body: RowsUnderHeader) -> int:
        """After the last row that fits, and any that cling to it: wrapped text, or no values."""
        rows, stop = body.rows, 0
        tallest = tallest_row(rows, self.fits)
        for number, row in enumerate(rows):
            is_close = number == stop > 0 and min(rows[number - 1].height, row.height) < tallest
            is_near = body.has_line or number - stop <= _LONGEST_BREAK
            if (is_close and self._may_cling(row)) or (is_near and self.fits(row)):
                stop = number + 1
        return stop

    def _may_cling(self, row: Row) -> bool:
        is_prose = len(row.text) > _PROSE and list(row.texts) == [0]
        has_values = all(map(may_be_value, self._of(row)))
        return has_values and not is_prose and not is_page_number(row.text)

    def _of(self, row: Row) -> list[str]:
        return [row.texts[col] for col in self.columns if col in row.texts]


class TextRows:
    """For a table of text alone. Many lines fit it, so the reader's own end comes first."""

    def fits(self, row: Row) -> bool:
        return len(row.texts) > 1 and not is_running_text(row)

    def end(self, body: RowsUnderHeader) -> TableEnd:
        rows, stop = body.rows, body.unguided_stop()
        is_led_on = body.has_line and not body.reaches_foot
        if is_led_on and all(map(self.fits, rows[stop:])):
            return TableEnd(len(rows))
        if not stop:
            stop = max((n for n, row in enumerate(rows, 1) if self.fits(row)), default=0)
            is_plain = stop == len(rows) and all(map(self.fits, rows))
            return TableEnd(stop, "" if is_plain else "nothing shows where the table ends")
        if stop < len(rows) and self.fits(rows[stop]):
            return TableEnd(stop, f"the table may go on with {rows[stop].text!r}")
        return TableEnd(stop, self._break_in(rows[:stop]) or _rows_among(rows[stop:], self.fits))

    def _break_in(self, rows: Sequence[Row]) -> str:
        """A lone text under a gap may be the title of something else."""
        tallest = tallest_row(rows, self.fits)
        for above, row in pairwise(rows):
            if len(row.texts) == 1 and min(above.height, row.height) > tallest:
                return f"the table may end before {row.text!r}"
        return ""


def tallest_row(rows: Sequence[Row], fits: Callable[[Row], bool]) -> float:
    """How tall a row can be with no gap beside it."""
    return _CLOSE * median([row.height for row in rows if fits(row)] or [0])


def _rows_among(left_out: Sequence[Row], fits: Callable[[Row], bool]) -> str:
    fitting = [row.text for row in left_out if fits(row)]
    if len(fitting) < 2:
        return ""
    return f"there are rows like the table's outside it, such as {fitting[0]!r}"
