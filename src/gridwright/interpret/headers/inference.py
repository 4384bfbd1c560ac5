"""How many rows the header has, by their style and content, where the source marks none."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile, pairwise

from gridwright.core.grid import Evidence
from gridwright.interpret.body.grid_texts import GridTexts
from gridwright.text.field_names import is_field_name
from gridwright.text.headers import (
    CLEAR,
    header_score,
    numbers_count_up,
    opens_list_of_fields,
    sample_columns,
    stands_out,
    votes,
)
from gridwright.text.rows import Look, TextCell, TextRow, sort_of
from gridwright.text.units import LIKE_A_SIGN

DEEPEST = 12  # header rows
_BODY = 8  # rows that show what a column holds
_SEEN = DEEPEST + _BODY
_SIGNS = re.compile(rf"-*(?:(?:{LIKE_A_SIGN}|%)-*)+")
_NO_VALUE = re.compile(r"(?:not|nil|no) (?!of )", re.I)
_MARKED_OFF = re.compile(r"background[^;]*|head|title|hdr|\bth\b", re.I)


def look_of(evidence: Evidence) -> Look:
    return _look(evidence.bold or evidence.header, evidence.fill, evidence.attrs)


@lru_cache(maxsize=1024)
def _look(is_bold: bool, fill: str, attributes: tuple[tuple[str, str], ...]) -> Look:
    """On a web page, a class such as "header" sets a cell off as a colour does."""
    attrs = dict(attributes)
    marks = _MARKED_OFF.findall(f"{attrs.get('style', '')};{attrs.get('class', '')}")
    return Look(is_bold, fill="".join([fill, attrs.get("bgcolor", ""), *marks]))


def text_row(shown: GridTexts, row: int, *, with_looks: bool) -> TextRow | None:
    """The cells that start in a row and hold text."""
    grid, cells = shown.grid, []
    for cell in shown.cells_with_text(row):
        (top, col), (rowspan, colspan) = grid.position(cell), grid.span(cell)
        if top == row:
            text = shown.texts[cell]
            look = look_of(grid.evidence(cell)) if with_looks else Look()
            cells.append(TextCell(col, col + colspan, row + rowspan, sort_of(text), text, look))
    return TextRow(row, cells) if cells else None


class LeadingRows:
    """A table's first rows, down to enough of its records to hold a header against."""

    def __init__(self, shown: GridTexts, rows: Sequence[int]) -> None:
        self.shown, self.rows = shown, rows
        self.lines: list[TextRow] = []
        figures = 0  # rows with numbers so far
        for number, row in enumerate(rows[:_SEEN]):
            # Looks are slow to work out, and only those near the header count.
            is_near = number < 3 or (figures < 3 and number < DEEPEST)
            if line := text_row(shown, row, with_looks=is_near):
                self.lines.append(line)
                figures += bool(line.number_columns)
            if figures > _BODY:
                break
        self.stub = min((line.first.col for line in self.lines[1:]), default=0)

    def depth(self, known: int = 0) -> int:
        """Go on from the rows that are known to be header, while rows name the columns."""
        header = [line for line in self.lines if line.row in self.rows[:known]]
        for at in range(len(header), min(len(self.lines) - 1, DEEPEST)):
            line, body = self.lines[at], self._body(at)
            if known and line.first.col <= self.stub < line.last.col and not line.is_emphasised:
                break  # under a marked header, a plain row with a label is a record
            if self._continues(line, header, body) if header else self._opens(at, body):
                header = self.lines[: at + 1]
            elif not (self._is_label(line, body) or (header and self._has_only_words(line))):
                break
        return max(known, self.rows.index(header[-1].row) + 1 if header else 0)

    def _body(self, at: int) -> list[TextRow]:
        """The records under a row: from the first with numbers on, and without section labels."""
        below = self.lines[at + 1 :]
        below = [line for line in below if len(line) > 1] or below
        first = next((n for n, line in enumerate(below[:DEEPEST]) if line.number_columns), 0)
        return below[first : first + _BODY]

    def _is_label(self, line: TextRow, body: list[TextRow]) -> bool:
        """A lone text, which may be a section's label or a line of a heading."""
        return len(line) == 1 < self.shown.width and any(row.number_columns for row in body)

    def _has_only_words(self, line: TextRow) -> bool:
        """With no label and no figure it is no record, and so belongs to a header that goes on."""
        return line.first.col > self.stub and all(cell.sort == "word" for cell in line.cells)

    def _opens(self, at: int, body: list[TextRow]) -> bool:
        line, below = self.lines[at : at + 2]
        is_upper = _divides(line, below) or line.first.col > self.stub or numbers_count_up(line)
        if is_upper and header_score(below, self._body(at + 1)) >= CLEAR:
            return True
        if opens_list_of_fields(line, self.lines[at + 1 :]):  # whose first number may come late
            return False
        if score := header_score(line, body):
            return score > 0
        # Plain text has no way to mark its header, so names are enough where nothing tells.
        names = {cell.text for cell in line.cells if cell.is_word}
        return self.shown.grid.source.evidence is None and len(names) >= 0.8 * len(line)

    def _continues(self, line: TextRow, header: list[TextRow], body: list[TextRow]) -> bool:
        above, has_label = header[-1], line.first.col <= self.stub
        if self.lines[len(header)] is line and (
            self._names_labels(line, header, body) or self._completes(line, header, body)
        ):
            return True
        if len(line) == 1 and self._comes_again(line):
            return False
        if has_label and (self._is_label(line, body) or _is_record(line, body)):
            return False
        if self.lines[len(header)] is line:
            if not has_label and _SIGNS.fullmatch(line.text.replace(" ", "")):
                return True  # units that are all signs, such as £ over each column of amounts
            if len(line) > 2 and all(map(_is_bracketed, line.cells)) and numbers_count_up(line):
                return "(1)" in line.text  # the columns' numbers
            hanging = [cell for row in header for cell in row.cells if cell.bottom > line.row]
            if hanging and _divides(above, line):
                return True
            is_reached = any(cell.col <= self.stub for cell in hanging)
            if stands_out(line, body) and (is_reached or _divides(above, line)):
                return is_reached or header_score(line, body) > 0
        return self._names_values(line, header, body)

    def _comes_again(self, line: TextRow) -> bool:
        """Whether a lone text has its like among the records, and so is the first section."""
        records = dropwhile(lambda row: not row.number_columns, self.lines)
        return any(len(row) == 1 and row.first.col == line.first.col for row in records)

    def _names_labels(self, line: TextRow, header: list[TextRow], body: list[TextRow]) -> bool:
        """Whether a row gives names to the columns of labels alone, as in a pivot table."""
        if not any(is_field_name(cell.text) for cell in line.cells):
            return False
        values = {col for col, column in sample_columns(body).items() if column.holds_values}
        named = {cell.col for row in header for cell in row.cells}
        if not values or line.last.end > min(values) or line.columns <= named:
            return False
        if len(line) == 1 and (
            " " in line.text.partition(" (")[0] or sum(len(row) == 1 for row in self.lines) > 1
        ):
            return False  # the first of several sections
        return header_score(line, body) >= 0

    def _completes(self, line: TextRow, header: list[TextRow], body: list[TextRow]) -> bool:
        """Whether a row is set as the header is, and names columns that have no name so far. Or it
        is the last word of a heading over numbers, with a blank row under it."""
        is_alike = line.is_emphasised and line.first.looks_like(header[-1].first)
        lacks_label = all(row.first.col < line.first.col for row in body)
        if not ((is_alike or lacks_label) and all(cell.sort == "word" for cell in line.cells)):
            return False
        columns = sample_columns(body)
        if len(line) == 1:
            is_last = line.row == header[-1].row + 1 and line.row + 1 not in self.rows[:_SEEN]
            return is_last and votes(line, columns)[0] > 0
        unnamed = columns.keys() - set().union(*(row.columns for row in header))
        is_unlike = stands_out(line, body) or any(row.number_columns for row in body)
        return is_unlike and not unnamed.isdisjoint(line.columns)

    def _names_values(self, line: TextRow, header: list[TextRow], body: list[TextRow]) -> bool:
        """Whether its words over numbers are more of the header, and no record with a remark."""
        columns = sample_columns(body)
        names, values = votes(line, columns)
        has_label = line.first.col <= self.stub < line.last.col
        in_stub = votes(TextRow(line.row, [line.first]), columns)[0] if has_label else 0
        if names - in_stub <= 2 * values or (has_label and names - in_stub < 1):
            return False
        if not (has_label and _is_complete(header, line, len(columns))) or all(
            map(_is_bracketed, line.cells)
        ):
            return header_score(line, body) > 0
        is_over_all = names >= 0.7 * sum(column.holds_values for column in columns.values())
        is_set_alike = line.last.looks_like(header[-1].last) or stands_out(line, body)
        is_telling = names > 1 or line.is_emphasised
        return is_over_all and is_set_alike and is_telling and header_score(line, body) >= CLEAR


def _is_record(line: TextRow, body: list[TextRow]) -> bool:
    """It begins with a date or a number as those below do, or says "not held" for every value."""
    sort = line.first.sort
    if sort in ("number", "period") and all(row.first.sort == sort for row in body):
        return True
    words = {cell.text for cell in line.cells if cell.col in body[0].number_columns}
    return len(words) == 1 and _NO_VALUE.match(words.pop()) is not None


def _divides(upper: TextRow, lower: TextRow) -> bool:
    """Whether a merged cell of one row stands over several of the next."""
    merged = [cell for cell in upper.cells if cell.is_merged_across]
    return any(sum(cell.col <= each.col < cell.end for each in lower.cells) > 1 for cell in merged)


def _is_complete(header: Sequence[TextRow], line: TextRow, width: int) -> bool:
    """Whether a header has a name of its own for each cell of a row, and so needs no more rows."""
    named = set().union(*(row.columns for row in header))
    is_repeated = any(left.text == right.text for left, right in pairwise(header[-1].cells))
    is_full = line.columns <= named and len(named) >= 0.7 * width
    return is_full and not (is_repeated or _divides(header[-1], line))


def _is_bracketed(cell: TextCell) -> bool:
    return cell.text[0] in "([（" and cell.text[-1] in ")]）"
