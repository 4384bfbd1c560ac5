"""Which rows can add up with each other."""

import re
from collections.abc import Iterable, Sequence

from gridwright.checks.figures import Figures
from gridwright.interpret.view import View
from gridwright.text.totals import names_average

_OF_WHICH = (
    r"(?m)^\W{0,3}(?:of which|thereof|davon|darunter|dont|di cui|waarvan|в том числе|うち|其中)"
)
_LAST = 3  # rows among which averages stand


def row_groups(view: View, figures: Sequence[Figures], apart: Iterable[int]) -> list[Sequence[int]]:
    """Percentages among the amounts of a statement add up only with each other."""
    rows, percent = range(len(view.outline.roles)), _percent_rows(view, figures)
    if not (left_out := {*apart, *percent, *view.outline.lone, *_breakdowns(view)}):
        return [rows]
    amounts = [row for row in rows if row not in left_out]
    return [amounts, sorted(percent)] if percent else [amounts]


def _percent_rows(view: View, figures: Sequence[Figures]) -> set[int]:
    first, labels, rows = figures[0].column.texts, view.body.columns[0].texts, set[int]()
    if figures[0].is_percent:
        return rows
    if "%" in "".join(first):
        pairs = zip(first, figures[:2][-1].column.texts, strict=True)
        texts = enumerate(own or beside for own, beside in pairs)
        # Not a label such as "VAT 20%" that reaches into the column.
        rows.update(row for row, text in texts if "%" in text and not text[0].isalpha())
    if "%" in "".join(labels):
        rows.update(row for row, label in enumerate(labels) if label.startswith("%"))
    return rows - view.outline.lone.keys()


def _breakdowns(view: View) -> list[int]:
    """An "of which" is already in the row above it."""
    claims, labels = view.outline.claims, view.body.columns[0].texts
    if not (claims and re.search(_OF_WHICH, "\n".join(labels).lower())):
        return []
    rows = (row for row in range(len(labels)) if row not in claims)
    return [row for row in rows if re.search(_OF_WHICH, labels[row].lower())]


def closing_averages(view: View, figures: Sequence[Figures]) -> list[int]:
    """Told by their figures as well as their labels: "Average" is also a grade."""
    labels, roles = view.body.columns[0].texts, view.outline.roles
    named = [row for row in range(len(labels))[-_LAST:] if names_average(labels[row])]
    if not named:
        return []
    records = [row for row in range(named[0]) if roles[row] == "data"]
    return [row for row in named if any(_is_average(line, row, records) for line in figures)]


def _is_average(line: Figures, row: int, records: Sequence[int]) -> bool:
    values = sorted(line.given[each] for each in records if line.given[each] is not None)
    stated, count = line.values[row], len(values)
    if count < 2 or not stated:
        return False
    is_mean = abs(stated * count - sum(values)) < line.step(row) * count
    is_median = abs(2 * stated - values[(count - 1) // 2] - values[count // 2]) <= line.step(row)
    return bool(is_mean or is_median)
