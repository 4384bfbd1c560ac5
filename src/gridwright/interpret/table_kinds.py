"""What kind of table it is, by its headings and its rows' labels."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, get_args

from gridwright.options import TableKind
from gridwright.text.column_names import line_item_column, transaction_column
from gridwright.text.field_labels import standard_name
from gridwright.text.numbers import parse_number
from gridwright.text.statements import Statement, is_derived, lines_held, statement_by_title
from gridwright.text.totals import claim, names_summary
from gridwright.text.wording import says_continued

if TYPE_CHECKING:
    from gridwright.interpret.view import View

_SAMPLE, _HEAD = 30, 8  # rows
_SHORTEST_STATEMENT, _LONGEST_STATEMENT = 7, 150  # rows
_COMPARING = r"(?i)%|\b(?:change|variance|increase|percent|eliminations?|adjust\w+)\b"
_RESTATING = r"(?i)(?:previously|originally) ?reported"
_LONGEST_HEADING = 80  # characters
_IN_ROUND_SUMS = r"(?i)\bin (?:\S+ )?(?:[mb]illions|thousands)\b"

# The signs of line items. None is enough alone, so an unusual heading does not lose the table.
_HEADING_POINTS = {"description": 2, "item": 2, "item_code": 1.5, "position": 1}
_FIGURE_POINTS = {"unit_price": 2, "quantity": 1.5, "amount": 1.5}
_BILLED, _CLOSED, _MULTIPLIED, _ENOUGH = 1.5, 2, 3.5, 5.5

Rows = list[tuple[str, ...]]

_speaks_of_invoice = re.compile(
    r"(?i)\b(?:invoice|receipt|bill(?:ed)? to|bill|sub-?total|amount due|quotation|quittung)\b"
    r"|rechnung\b|\bfactu+r|fattura|faktur"
).search
_is_of_a_report = re.compile(
    r"(?i)\b(?:shares?|equity|average|avg|fair|ended|max|symbol|amortized|comprehensive"
    r"|millions?|thousands?|exercise|interest|maturity)\b"
).search
_is_figure = re.compile(r"(?:[^\d\s]{0,4} ?){0,2}\d.{0,24}(?<!%)(?<!pp)").fullmatch
_is_money = re.compile(r"(?:[$€£¥₹]|Rs\.?) ?\d|\d ?€|\d[.,]\d\d(?![\d%.,/]| %)").search
_is_wordy = re.compile(r"[^\W\d]{4}|[^\0-\u2fff]{2}").search


def table_kind(view: View) -> TableKind | None:
    if len(view.body.columns) < 2:
        return None
    return _statement(view) or _list(view)


def _statement(view: View) -> TableKind | None:
    """One of the three primary statements: by its title and some of its lines, or by all."""
    found, columns = view.found, view.body.columns
    rows, labels = len(view.body.grid_rows), columns[0].texts
    if rows > _LONGEST_STATEMENT:
        return None
    headings = " ".join(column.name for column in columns[1:])
    if re.search(_RESTATING, headings):
        return None
    near = [view.body.title, found.caption, *found.text_above.splitlines(), *columns[0].path]
    for title in near:
        if kind := statement_by_title(title):
            is_long = rows >= _SHORTEST_STATEMENT or says_continued(title)
            needed = 3 if kind == "income_statement" else 2  # the others may be printed in halves
            return kind if is_long and lines_held(kind, labels) >= needed else None
    if any(map(is_derived, [*near, found.heading])) or re.search(_COMPARING, headings):
        return None
    if rows < 2 * _SHORTEST_STATEMENT or found.text_above.endswith(":"):
        return None
    headed = statement_by_title(found.heading)
    kinds = get_args(Statement)[::-1]  # a cash flow statement has most lines of the others too
    return next((it for it in kinds if lines_held(it, labels) + (it == headed) >= 5), None)


def _list(view: View) -> TableKind | None:
    """Line items or transactions. Where no header was found, one of the first rows may be it."""
    columns, found = view.body.columns, view.found
    names = [column.name for column in columns]
    around = " ".join([found.caption, found.heading, found.text_above, found.text_below, names[0]])
    reporting = sum(bool(_is_of_a_report(name)) for name in names)
    if reporting > (len(columns) > 3) or re.search(_IN_ROUND_SUMS, around):
        return None
    rows = list(zip(*(column.texts[:_SAMPLE] for column in columns), strict=True))
    roles = view.outline.roles
    closing = [it for column in columns for it in column.texts[-_HEAD:] if claim(it) == "named"]
    is_billed = "adjustment" in roles or bool(_speaks_of_invoice(" ".join([around, *closing])))
    is_closed = "adjustment" in roles or (is_billed and "total" in roles)
    points = _BILLED * is_billed + _CLOSED * (is_closed and _has(_is_item, rows[:1])) - reporting
    if kind := _by_headings([column.path for column in columns], rows, points):
        return kind
    for number, row in enumerate(rows[:_HEAD], 1):
        is_words = sum(map(bool, map(_is_wordy, set(row)))) > 1 and not any(map(_is_figure, row))
        if is_words and not _is_of_a_report(" ".join(row)):
            kind = kind or _by_headings([[text] for text in row], rows[number:], points)
    return kind


def _by_headings(paths: Sequence[Sequence[str]], rows: Rows, points: float) -> TableKind | None:
    """`points` are for the signs of an invoice around the rows."""
    titles = list(map(_title, paths))
    samples = [[row[n] for row in rows if row[n]] for n in range(len(titles))]
    figures = [title for title, texts in zip(titles, samples, strict=True) if _are_figures(texts)]
    items, entries = set(map(line_item_column, titles)), set(map(transaction_column, titles))
    priced = _FIGURE_POINTS.keys() & map(line_item_column, figures)
    moved = set(map(transaction_column, figures))
    if "due_date" in map(standard_name, titles) and "quantity" not in priced:
        return None  # terms of payment, or a list of invoices
    if "date" in moved and not items & {"quantity", "unit_price", "position"}:
        if moved & {"debit", "credit"} or {"amount", "balance"} <= moved:
            return "transactions"
        if "amount" in moved and entries & {"description", "counterparty"}:
            return "line_items" if points > 0 else "transactions"
    has_money, has_items = _has(_is_money, rows), "description" in items or _has(_is_item, rows)
    if not (has_money or priced - {"quantity"}):
        return None
    points += max(_HEADING_POINTS.get(name or "", 0) for name in items)
    points += sum(map(_FIGURE_POINTS.__getitem__, priced)) + has_money + has_items
    points += _product_points(rows) if points < _ENOUGH and has_items else 0
    return "line_items" if points >= _ENOUGH else None


def _is_item(text: str) -> bool:
    return bool(_is_wordy(text)) and not (names_summary(text) or standard_name(text))


def _title(path: Sequence[str]) -> str:
    title = " ".join(path)
    return title if len(title) <= _LONGEST_HEADING else ""


def _has(test: Callable[[str], object], rows: Rows) -> bool:
    return any(test(text) for row in rows for text in row)


def _are_figures(texts: list[str]) -> bool:
    """Also where there are none, as in a form that is yet to be filled in."""
    return 3 * sum(bool(_is_figure(text)) or len(text) < 4 for text in texts) >= len(texts)


def _product_points(items: Rows) -> float:
    """For one column times another being the last, whatever language their headings are in."""
    for mark in ".,":
        columns = [
            [it.value for text in own if (it := parse_number(text, mark))]
            for own in zip(*items, strict=True)
        ]
        *factors, amounts = [values for values in columns if values][-5:] or [[]]
        for one, other in combinations(factors, 2):
            rows = list(zip(one, other, amounts, strict=False))
            if all(a * b == c for a, b, c in rows) and any(c > 1 for _, _, c in rows):
                return _MULTIPLIED if any(min(a, b) > 1 for a, b, _ in rows) else _CLOSED
    return 0
