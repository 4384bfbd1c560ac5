"""Arithmetic that does not come out, and the findings that name its cells."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridwright.checks.figures import Value
from gridwright.core.findings import Finding, Severity
from gridwright.interpret.view import View

Spot = tuple[int, int]  # a body row and a body column

_MOST_FINDINGS = 50  # of one kind; the rest are gathered in one
_MOST_CELLS = 200
_LONGEST_LABEL = 40


class Mismatch(NamedTuple):
    kind: str
    severity: Severity
    spot: Spot  # the figure that states the result
    sources: Sequence[Spot]  # the figures that it follows from
    expected: Value
    found: Value
    reason: str  # words that lead up to the expected value: "its 3 rows add up to"
    needs_crossing: bool = False  # too weak to report unless another fails at one of its cells

    @property
    def gap(self) -> Value:
        return abs(self.found - self.expected)

    @property
    def spots(self) -> list[Spot]:
        return [self.spot, *self.sources]


def row_name(view: View, row: int) -> str:
    """A row as messages name it: by its number in the grid and its label, if it has one."""
    number = f"row {view.body.grid_rows[row] + 1}"
    columns = view.body.columns[: max(view.outline.label_columns, 1)]
    label = next((column.texts[row] for column in reversed(columns) if column.texts[row]), "")
    return f"{number} ({quoted(label)})" if label else number


def spot_name(view: View, spot: Spot) -> str:
    return f"{row_name(view, spot[0])}, column {quoted(view.body.columns[spot[1]].name)}"


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= _LONGEST_LABEL else f'"{text[: _LONGEST_LABEL - 1]}…"'


def shown(value: Value) -> str:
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
        _crossing(view, spot, [mismatches[number] for number in numbers])
        for spot, numbers in crossings.items()
    ]
    rest = [m for n, m in enumerate(mismatches) if n not in explained and not m.needs_crossing]
    findings += (_finding(view, mismatch) for mismatch in rest[:_MOST_FINDINGS])
    if more := rest[_MOST_FINDINGS:]:
        cells = tuple(view.position(*mismatch.spot) for mismatch in more)
        message = f"{len(more):,} more figures do not follow from those around them"
        findings.append(Finding(more[0].kind, more[0].severity, message, cells))
    return findings


def _crossings(mismatches: Sequence[Mismatch]) -> Iterator[tuple[Spot, list[int]]]:
    """The cells at which a row and a column fail by the same amount."""
    failing: dict[Spot, list[int]] = {}
    for number, mismatch in enumerate(mismatches):
        for spot in mismatch.spots:
            failing.setdefault(spot, []).append(number)
    crossed = {
        spot: numbers
        for spot, numbers in failing.items()
        if len(numbers) > 1 and _cross([mismatches[number] for number in numbers])
    }
    uses = Counter(number for numbers in crossed.values() for number in numbers)
    for spot, numbers in crossed.items():
        if all(uses[number] == 1 for number in numbers):
            yield spot, numbers


def _cross(mismatches: list[Mismatch]) -> bool:
    kinds, gaps = {m.kind for m in mismatches}, [m.gap for m in mismatches]
    return {"column_total", "row_total"} <= kinds and max(gaps) - min(gaps) <= max(gaps) / 20


def _crossing(view: View, spot: Spot, mismatches: list[Mismatch]) -> Finding:
    row, column = spot
    text = view.body.columns[column].texts[row]
    sums = "; ".join(
        f"{m.reason} {shown(m.expected)}, not {shown(m.found)}"
        for m in {m.kind: m for m in mismatches}.values()
    )
    message = (
        f"{spot_name(view, spot)}: {quoted(text)} is off by {shown(mismatches[0].gap)}"
        f" in both its column and its row ({sums})"
    )
    return Finding("wrong_cell", "error", message, (view.position(*spot),))


def _finding(view: View, mismatch: Mismatch) -> Finding:
    message = (
        f"{spot_name(view, mismatch.spot)}: found {shown(mismatch.found)},"
        f" but {mismatch.reason} {shown(mismatch.expected)}"
    )
    cells = tuple(view.position(*spot) for spot in mismatch.spots[:_MOST_CELLS])
    return Finding(mismatch.kind, mismatch.severity, message, cells)
