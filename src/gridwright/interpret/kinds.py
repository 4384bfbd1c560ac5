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
from gridwright.text.totals import names_adjustment, names_summary
from gridwright.text.wording import says_continued

if TYPE_CHECKING:
    from gridwright.interpret.view import View

_SAMPLE, _HEAD = 30, 8  # rows
_SHORTEST_STATEMENT, _LONGEST_STATEMENT = 7, 150  # rows
_COMPARING = r"(?i)%|\b(?:change|variance|increase|percent|eliminations?|adjust\w+)\b"
_LONGEST_HEADING = 50  # characters

_IN_ROUND_SUMS = r"(?i)\bin (?:\S+ )?(?:[mb]illions|thousands)\b"

Rows = list[tuple[str, ...]]

_speaks_of_invoice = re.compile(
    r"(?i)\binvoice\b|bill(?:ed)? to|sub-?total|amount due|rechnung\b|\bfactu+r|fattura|faktur"
).search
_is_of_a_report = re.compile(
    r"(?i)\b(?:shares?|equity|average|avg|fair|ended|min|max|symbol|amortized|comprehensive"
    r"|millions?|thousands?|exercise)\b"
).search
_is_figure = re.compile(r"(?:[^\d\s]{0,4} ?){0,2}\d.{0,24}").fullmatch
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
    near = [view.body.title, found.caption, *found.text_above.splitlines(), *columns[0].path]
    for title in near:
        if kind := statement_by_title(title):
            is_long = rows >= _SHORTEST_STATEMENT or says_continued(title)
            needed = 3 if kind == "income_statement" else 2  # the others may be printed in halves
            return kind if is_long and lines_held(kind, labels) >= needed else None
    headings = " ".join(column.name for column in columns[1:])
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
    around = " ".join([found.caption, found.heading, found.text_above, found.text_below])
    if sum(bool(_is_of_a_report(text)) for text in (column.name for column in columns)) > (
        len(columns) > 3
    ) or re.search(_IN_ROUND_SUMS, around):
        return None
    rows = list(zip(*(column.texts[:_SAMPLE] for column in columns), strict=True))
    has_closing_lines = "adjustment" in view.outline.roles
    is_billed = has_closing_lines or _speaks_of_invoice(around) is not None
    if kind := _by_headings([column.path for column in columns], rows, is_billed):
        return kind
    for number, row in enumerate(rows[:_HEAD], 1):
        is_words = sum(map(bool, map(_is_wordy, set(row)))) > 1 and not any(map(_is_figure, row))
        headings = [[text] for text in row if is_words and not _is_of_a_report(" ".join(row))]
        if kind := _by_headings(headings, rows[number:], is_billed):
            return kind
    has_items = any(_is_wordy(text) and not names_summary(text) for row in rows[:1] for text in row)
    is_priced = _has(_is_money, rows) and (has_closing_lines or _multiplies(rows))
    return "line_items" if has_items and is_priced else None


def _by_headings(paths: Sequence[Sequence[str]], rows: Rows, is_billed: bool) -> TableKind | None:
    titles = list(map(_title, paths))
    samples = [[row[n] for row in rows if row[n]] for n in range(len(titles))]
    figures = [title for title, texts in zip(titles, samples, strict=True) if _are_figures(texts)]
    items, entries = set(map(line_item_column, titles)), set(map(transaction_column, titles))
    priced, moved = set(map(line_item_column, figures)), set(map(transaction_column, figures))
    priced &= {"quantity", "unit_price", "amount"}
    if "due_date" in map(standard_name, titles) and "quantity" not in priced:
        return None  # terms of payment, or a list of invoices
    if "date" in moved and not items & {"quantity", "unit_price", "position"}:
        if moved & {"debit", "credit"} or {"amount", "balance"} <= moved:
            return "transactions"
        if "amount" in moved and entries & {"description", "counterparty"}:
            return "line_items" if is_billed else "transactions"
    has_money = _has(_is_money, rows)
    has_items = any(_is_wordy(text) and not names_summary(text) for row in rows for text in row)
    if items & {"description", "item"} or (items & {"item_code", "position"} and has_items):
        is_priced = len(priced) > 1 or bool(priced - {"quantity"} and (has_money or is_billed))
    elif is_billed and has_items and "amount" in priced:
        is_priced = not any(names_adjustment(text) for row in rows[:1] for text in row)
    else:
        signs = len(priced) + has_items + ("item_code" in items)
        is_priced = signs > 2 and ("unit_price" in priced or "item_code" in items)
    return "line_items" if is_priced else None


def _title(path: Sequence[str]) -> str:
    title = " ".join(path)
    return title if len(title) <= _LONGEST_HEADING else ""


def _has(test: Callable[[str], object], rows: Rows) -> bool:
    return any(test(text) for row in rows for text in row)


def _are_figures(texts: list[str]) -> bool:
    """Also where there are none, as in a form that is yet to be filled in."""
    return 3 * sum(bool(_is_figure(text)) or len(text) < 4 for text in texts) >= len(texts)


def _multiplies(items: Rows) -> bool:
    """Whether one column times another is the last, whatever language their headings are in."""
    for mark in ".,":
        columns = [
            [it.value for text in own if (it := parse_number(text, mark))]
            for own in zip(*items, strict=True)
        ]
        *factors, amounts = [values for values in columns if values][-5:] or [[]]
        for one, other in combinations(factors, 2):
            rows = list(zip(one, other, amounts, strict=False))
            if all(a * b == c for a, b, c in rows) and any(min(a, b) > 1 for a, b, _ in rows):
                return True
    return False
