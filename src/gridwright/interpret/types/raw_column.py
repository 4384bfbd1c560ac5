"""A column made ready for typing, and the rule that says whether a type holds for it."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any

from gridwright.core.coded import distinct, rows_holding
from gridwright.core.findings import Finding, Severity
from gridwright.core.grid import NO_CELL
from gridwright.core.items import FoundTable
from gridwright.interpret.body.columns import Body
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.types import stored
from gridwright.text.dates import moment_form
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.markers import (
    is_bound,
    is_missing_shape,
    is_range,
    is_status,
    is_words,
    may_have_marks,
    split_marks,
)
from gridwright.text.numbers import Notation, notation_of, number_form
from gridwright.text.shapes import LONGEST, as_lines, shaped, split_lines
from gridwright.text.units import BOOLEAN_WORDS
from gridwright.text.wording import is_aside

MISFIT_SHARE = 10  # a column is text where more than one cell in this many does not fit
_MOST_WORDS = 8  # different ones among a column's values
_LONG, _EXCERPT = 5000, 200  # rows
_HEADINGS = ("section", "note")


class RawColumn:
    """One column's cells as lines and shapes, without row labels and footnote marks."""

    lines: str
    shapes: Sequence[str]  # row by row
    distinct: list[str]  # the distinct shapes
    distinct_lines: str  # the same as lines, to search in
    # The shapes by what they may be. There are none of a sort that too many others rule out.
    numbers: Notation
    moments: Collection[str]
    booleans: Collection[str]
    missing: Collection[str]

    def __init__(
        self, body: Body, number: int, roles: dict[int, Role], found: FoundTable, *, is_asked: bool
    ) -> None:
        self.body, self.index, self.grid = body, number, found.grid
        self.roles = roles  # of the rows that are no records
        self.column = column = body.columns[number]
        self.title = column.path[-1] if column.path else ""
        self.texts = column.texts
        self.labels: dict[int, str] = {}
        self.marks: dict[int, str] = {}
        self.findings: list[Finding] = []
        if roles and found.grid.spans:
            self._move_labels_aside()
        self.stored = stored.values_of(column, found.grid) if found.grid.source.values else []
        texts = stored.spelled_out(self.texts, self.stored) if self.stored else self.texts
        excerpt = None if is_asked or self.stored else _wordy_excerpt(texts)
        lines = as_lines(excerpt or texts)
        if "▲" in lines and found.language.startswith("ja") and "▼" not in lines:
            lines = lines.replace("▲", "-")  # elsewhere, and beside ▼, it means a rise
        self._shape(lines)
        if self.stored and (odd := stored.oddly_shown(self.distinct, self.stored)):
            self._shape(stored.with_plain_numbers(self.lines, self.rows_with(odd), self.stored))
        size = len(self.texts)
        allowance = size // MISFIT_SHARE + min(size // 3, _MOST_WORDS) + len(roles) + 1
        self.classify(-1 if excerpt else len(self.distinct) if is_asked else allowance)

    @property
    def header(self) -> str:
        return " ".join(self.column.path)

    def each_line(self) -> Sequence[str]:
        return split_lines(self.lines) if self.texts else []

    def _shape(self, lines: str) -> None:
        self.lines, self.shapes = lines, split_lines(shaped(lines)) if self.texts else []
        self.distinct = list(distinct(self.shapes))
        self.distinct_lines = "\n".join(self.distinct)

    def classify(self, allowance: int) -> None:
        """`allowance` is how many shapes may be of another sort than the column's."""
        sorts = self._classified(allowance)
        if sorts and may_have_marks(self.distinct_lines) and not self.marks:
            lines, self.marks = split_marks(self.lines)
            self._shape(lines)
            sorts = self._classified(allowance)
        self.missing = sorts.pop("missing", ())
        needed = len(self.distinct) - len(self.missing) - allowance
        sorts = {sort: shapes for sort, shapes in sorts.items() if len(shapes) >= needed}
        self.numbers = notation_of(frozenset(sorts.get("number", ())))
        self.moments, self.booleans = sorts.get("moment", ()), sorts.get("boolean", ())

    def _classified(self, allowance: int) -> dict[str, list[str]]:
        """Nothing, once too many are plain text."""
        sorts: dict[str, list[str]] = {}
        for shape in self.distinct:
            if len(shape) <= LONGEST and (sort := _class_of(shape)):
                sorts.setdefault(sort, []).append(shape)
            elif (allowance := allowance - 1) < 0:
                return {}
        return sorts

    def _move_labels_aside(self) -> None:
        """A merged section label or note stands once, in its first column, and is no value."""
        texts = self.texts
        headings = [row for row, role in self.roles.items() if role in _HEADINGS and texts[row]]
        if headings and (merged := list(filter(self._is_merged, headings))):
            self.labels = {row: texts[row] for row in merged if not self._continues(row)}
            self.texts = list(texts)
            for row in merged:
                self.texts[row] = ""

    def _continues(self, row: int) -> bool:
        """Whether a cell began in the column before this one."""
        return self._shares_cell(row, self.index - 1)

    def _is_merged(self, row: int) -> bool:
        return self._continues(row) or self._shares_cell(row, self.index + 1)

    def _shares_cell(self, row: int, other: int) -> bool:
        columns, cell = self.body.columns, self.column.cells[row]
        return 0 <= other < len(columns) and cell != NO_CELL and columns[other].cells[row] == cell

    def rows_with(self, shapes: Collection[str]) -> list[int]:
        return rows_holding(self.shapes, shapes)

    def count(self, shapes: Collection[str]) -> int:
        return len(self.rows_with(shapes))

    def gaps(self, fitting: Collection[str]) -> list[int]:
        """The rows that are in none of these shapes."""
        if len(fitting) == len(self.distinct):
            return []
        return self.rows_with(set(self.distinct).difference(fitting))

    def misfits(self, gaps: Iterable[int]) -> dict[int, str]:
        """Of rows that got no value, the text of those that hold something."""
        shapes, missing = self.shapes if gaps else [], self.missing
        return {row: self.texts[row] for row in gaps if shapes[row] not in missing}

    def unread(self, values: Sequence[Any]) -> dict[int, str]:
        """The text of the rows that hold something, and got no value."""
        return self.misfits(rows_holding(values, [None]))

    def tolerates(self, misfit_rows: Collection[int], *, words: bool = False) -> bool:
        """Whether few enough cells do not fit. Labels and repeated headers are not counted.

        With `words`, more may be such as "Closed" or "<5", which stand in the place of a value.
        """
        if not misfit_rows:
            return True
        counted = [row for row in misfit_rows if not self._is_heading(row)]
        fitting = len(self.texts) - len(misfit_rows)
        filled, values = (
            fitting - self.count([""]) + len(counted),
            fitting - self.count(self.missing),
        )
        excused = self._stand_ins(counted, values) if words else 0
        if words and values > 1:  # a cross says that there is no value, however often
            values += sum(_is_cross(self.texts[row]) for row in counted)
        return (len(counted) - excused) * MISFIT_SHARE <= filled and len(counted) < values

    def _stand_ins(self, rows: Sequence[int], values: int) -> int:
        """How many of these rows hold a known status, a range, or one of a few other words."""
        others = [row for row in rows if not self.is_known_stand_in(row)]
        others = [row for row in others if not (self.numbers.forms and is_range(self.texts[row]))]
        # Among numbers that a sheet stores as such, a text with digits is no misreading either.
        texts = (self.texts[row] for row in others if row)
        words = [text for text in texts if self.stored or is_words(text)]
        are_few = (2 if len(set(words)) <= 2 else 4) * len(words) <= values
        return len(rows) - len(others) + len(words) * are_few

    def is_known_stand_in(self, row: int) -> bool:
        shape = self.shapes[row]
        is_known = is_status(shape) or is_bound(shape) or _is_cross(shape)
        return is_known or self._is_row_of_moments(row)

    def _is_row_of_moments(self, row: int) -> bool:
        """Such as "Time of peak", where rows name the measures and columns what was measured."""
        kinds = (kind_of(column.texts[row]) for column in self.body.columns)
        is_labelled = next(kinds) is Kind.TEXT and len(self.body.columns) > 2
        are_moments = is_labelled and all(kind is Kind.DATE for kind in kinds)
        return are_moments and bool(self.numbers.forms)

    def _is_heading(self, row: int) -> bool:
        return (
            self.roles.get(row) in _HEADINGS
            or self.repeats_label(row)
            or (row in self.roles and self._opens_row(row))
            or self.texts[row] in self.column.path
            or is_aside(self.texts[row])
        )

    def _opens_row(self, row: int) -> bool:
        before = self.body.columns[: self.index]
        return self.texts[row][:1].isalpha() and not any(column.texts[row] for column in before)

    def repeats_label(self, row: int) -> bool:
        """Whether a cell is its row's label that reaches into this column."""
        is_from_stub = self.index > 0 and self._shares_cell(row, 0)
        return is_from_stub or (row in self.roles and self._continues(row))

    def is_label(self, row: int) -> bool:
        """Whether a cell that does not fit was never meant to be a value."""
        is_total_label = self.roles.get(row, "data") != "data" and self.index == 0
        is_wording = self._is_merged(row) and not any(map(str.isdigit, self.texts[row]))
        return self._is_heading(row) or is_total_label or is_wording

    def report(self, kind: str, severity: Severity, message: str, rows: Iterable[int] = ()) -> None:
        cells = tuple(dict.fromkeys(self.body.position(self.grid, row, self.index) for row in rows))
        self.findings.append(
            Finding(kind, severity, f"column {self.column.name!r} {message}", cells)
        )


def _is_cross(text: str) -> bool:
    return set(text.lower()) == {"x"}


def _wordy_excerpt(texts: Sequence[str]) -> list[str] | None:
    """The start, middle and end of a long column, if they show that the rest need not be read."""
    if len(texts) < _LONG:
        return None
    parts = [
        texts[start : start + _EXCERPT] for start in (0, len(texts) // 2, len(texts) - _EXCERPT)
    ]
    for shapes in (shaped(as_lines(part)).split("\n") for part in parts):
        words = [
            shape for shape in shapes if not (_class_of(shape[: LONGEST + 1]) or is_status(shape))
        ]
        if 3 * len(words) < 2 * _EXCERPT:
            return None
    return [text for part in parts for text in part]


@lru_cache(maxsize=8192)
def _class_of(shape: str) -> str:
    """What cells of this shape may be, or "" for plain text."""
    if "9" in shape or "0" in shape:
        if number_form(shape):
            return "number"
        if moment_form(shape):
            return "moment"
    elif is_missing_shape(shape):
        return "missing"
    elif shape.casefold() in BOOLEAN_WORDS:
        return "boolean"
    bare = split_marks(shape)[0] if may_have_marks(shape) else shape
    return "marked" if bare != shape and _class_of(bare) else ""
