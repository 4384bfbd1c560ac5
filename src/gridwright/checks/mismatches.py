"""What the arithmetic checks gather, and the findings that name the cells at fault."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridwright.checks.number_columns import NumberColumn, Value
from gridwright.core.findings import Finding, Severity
from gridwright.interpret.view import View

BodyCell = tuple[int, int]  # a body row and a body column

_MOST_FINDINGS = 50  # of one kind; the rest are gathered in one
_MOST_CELLS = 200
_LONGEST_LABEL = 40
# How many exact sums rule out rounding as the cause of a miss of one last place, or of more.
# A sum of rounded figures is exact at most three times in four.
_EXACT_AGAINST_ONE = 20
_EXACT_AGAINST_MORE = 3
_EXACT_AGAINST_CROSSING = 10  # where a row and a column are off alike
_EXACT_AMONG_COUNTS = 2
_SMALL = 95  # whole numbers without a unit are counts, unless they come to about 100 percent
_MOST_STRAYS = 2  # a wrong figure spoils its row and its column


class Mismatch(NamedTuple):
    kind: str
    severity: Severity
    cell: BodyCell  # the figure that states the result
    sources: Sequence[BodyCell]  # the figures that it follows from
    expected: Value
    found: Value
    reason: str  # words that lead up to the expected value: "its 3 rows add up to"
    is_weak: bool = False  # too weak to report unless another fails at one of its cells

    @property
    def gap(self) -> Value:
        return abs(self.found - self.expected)

    @property
    def cells(self) -> list[BodyCell]:
        return [self.cell, *self.sources]


def row_name(view: View, row: int) -> str:
    """A row as messages name it: by its number in the grid and its label, if it has one."""
    number = f"row {view.body.grid_rows[row] + 1}"
    columns = view.body.columns[: max(view.outline.label_columns, 1)]
    label = next((column.texts[row] for column in reversed(columns) if column.texts[row]), "")
    return f"{number} ({quoted(label)})" if label else number


def cell_name(view: View, cell: BodyCell) -> str:
    return f"{row_name(view, cell[0])}, column {quoted(view.body.columns[cell[1]].name)}"


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= _LONGEST_LABEL else f'"{text[: _LONGEST_LABEL - 1]}…"'


def formatted(value: Value) -> str:
    """A workbook's values may have more places than are worth reading."""
    if isinstance(value, int):
        return f"{value:,}"
    return min(f"{value:,f}", f"{value:,.6f}", key=len)


def findings_of(view: View, mismatches: Sequence[Mismatch]) -> list[Finding]:
    if not mismatches:
        return []
    crossings = dict(_crossings(mismatches))
    explained = {number for numbers in crossings.values() for number in numbers}
    findings = [
        _crossing(view, cell, [mismatches[number] for number in numbers])
        for cell, numbers in crossings.items()
    ]
    rest = [m for n, m in enumerate(mismatches) if n not in explained and not m.is_weak]
    findings += (_finding(view, mismatch) for mismatch in rest[:_MOST_FINDINGS])
    if more := rest[_MOST_FINDINGS:]:
        cells = tuple(view.position(*mismatch.cell) for mismatch in more)
        message = f"{len(more):,} more figures do not follow from those around them"
        findings.append(Finding(more[0].kind, more[0].severity, message, cells))
    return findings


def _crossings(mismatches: Sequence[Mismatch]) -> Iterator[tuple[BodyCell, list[int]]]:
    """The cells at which a row and a column fail by the same amount."""
    failing: dict[BodyCell, list[int]] = {}
    for number, mismatch in enumerate(mismatches):
        for cell in mismatch.cells:
            failing.setdefault(cell, []).append(number)
    crossed = {
        cell: numbers
        for cell, numbers in failing.items()
        if len(numbers) > 1 and _fail_alike([mismatches[number] for number in numbers])
    }
    uses = Counter(number for numbers in crossed.values() for number in numbers)
    for cell, numbers in crossed.items():
        if all(uses[number] == 1 for number in numbers):
            yield cell, numbers


def _fail_alike(mismatches: list[Mismatch]) -> bool:
    kinds, gaps = {m.kind for m in mismatches}, [m.gap for m in mismatches]
    return {"column_total", "row_total"} <= kinds and max(gaps) - min(gaps) <= max(gaps) / 20


def _crossing(view: View, cell: BodyCell, mismatches: list[Mismatch]) -> Finding:
    row, column = cell
    text = view.body.columns[column].texts[row]
    sums = "; ".join(
        f"{m.reason} {formatted(m.expected)}, not {formatted(m.found)}"
        for m in {m.kind: m for m in mismatches}.values()
    )
    message = (
        f"{cell_name(view, cell)}: {quoted(text)} is off by {formatted(mismatches[0].gap)}"
        f" in both its column and its row ({sums})"
    )
    return Finding("wrong_cell", "error", message, (view.position(*cell),))


def _finding(view: View, mismatch: Mismatch) -> Finding:
    message = (
        f"{cell_name(view, mismatch.cell)}: found {formatted(mismatch.found)},"
        f" but {mismatch.reason} {formatted(mismatch.expected)}"
    )
    cells = tuple(view.position(*cell) for cell in mismatch.cells[:_MOST_CELLS])
    return Finding(mismatch.kind, mismatch.severity, message, cells)


class Tally:
    def __init__(self) -> None:
        self.mismatches: list[Mismatch] = []
        self.findings: list[Finding] = []
        self.verified: list[str] = []
        self.totals = 0  # that add up
        self.confirmed: set[BodyCell] = set()  # the totals that add up down their columns
        self.exact: dict[object, int] = defaultdict(int)  # sums right to the digit, by measure
        self._rounded: list[tuple[NumberColumn, Mismatch]] = []

    @property
    def reported(self) -> list[BodyCell]:
        """The figures that some check has already found wrong."""
        return [each.cell for each in self.mismatches if not each.is_weak]

    def add_rounded(self, column: NumberColumn, mismatch: Mismatch) -> None:
        self._rounded.append((column, mismatch))

    def beyond_rounding(self) -> list[Mismatch]:
        """The sums that rounding would explain, in a table that shows no other sign of it."""
        strays = [mismatch for _, mismatch in self._rounded]
        if self._lack_one_row():
            return [mismatch._replace(severity="doubt") for mismatch in strays]
        if len(strays) > _MOST_STRAYS:
            return []
        if sum(self.exact.values()) >= _EXACT_AGAINST_CROSSING and _cross_each_other(strays):
            return strays
        return [
            mismatch._replace(severity="doubt")
            for column, mismatch in self._rounded
            if self.exact[column.measure] >= _exact_needed(column, mismatch)
        ]

    def _lack_one_row(self) -> bool:
        """Whether one total alone is too large, in more columns than rounding makes likely."""
        misses = {(m.kind, m.cell[0], m.found > m.expected) for _, m in self._rounded}
        if len(misses) != 1 or misses.pop()[::2] != ("column_total", True):
            return False
        are_counts = not any(column.typed.unit for column, _ in self._rounded)
        odds = (
            len(self._rounded) + are_counts + (sum(self.exact.values()) >= _EXACT_AGAINST_CROSSING)
        )
        return len(self._rounded) > 1 and odds > _MOST_STRAYS + 1


def _cross_each_other(strays: list[Mismatch]) -> bool:
    if len({mismatch.kind for mismatch in strays}) < 2:
        return False
    return strays[0].gap == strays[1].gap and not set(strays[0].cells).isdisjoint(strays[1].cells)


def _exact_needed(column: NumberColumn, mismatch: Mismatch) -> int:
    by_one = mismatch.gap <= column.step(mismatch.cell[0])
    if column.typed.type == "integer" and not column.typed.unit and 0 < mismatch.found < _SMALL:
        return _EXACT_AMONG_COUNTS if by_one else 0
    return _EXACT_AGAINST_ONE if by_one else _EXACT_AGAINST_MORE
