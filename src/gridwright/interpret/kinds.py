"""What kind of table it is, by its headings and its rows' labels."""

from __future__ import annotations

import re
from itertools import combinations
from typing import TYPE_CHECKING, get_args

from gridwright.options import TableKind
from gridwright.text.column_names import line_item_column, transaction_column
from gridwright.text.numbers import parse_number
from gridwright.text.statements import Statement, is_derived, lines_held, statement_by_title
from gridwright.text.wording import says_continued

if TYPE_CHECKING:
    from gridwright.interpret.body.columns import BodyColumn
    from gridwright.interpret.view import View

_SAMPLE = 30  # rows
_SHORTEST_STATEMENT, _LONGEST_STATEMENT = 7, 150  # rows
_COMPARING = r"(?i)%|\b(?:change|variance|increase|percent|eliminations?|adjust\w+)\b"
_LONGEST_HEADING = 50  # characters
_INVOICED = r"(?i)invoice|bill(?:ed)? to|sub-?total|amount due|rechnung\b|factu+r|fattura|faktur"

_is_figure = re.compile(r"(?:[^\d\s]{0,4} ?){0,2}\d.{0,24}").fullmatch
_is_money = re.compile(r"[$€£¥₹] ?\d{1,3}(?![\d,])|\d[.,]\d\d(?![\d%.,/]| %)").search
_is_wordy = re.compile(r"[^\W\d]{4}|[^\0-\u2fff]{2}").search


def table_kind(view: View) -> TableKind | None:
    if len(view.body.columns) < 2 or not view.body.grid_rows:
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
    """Line items or transactions, by what the headings say that the columns hold."""
    samples = [list(filter(None, column.texts[:_SAMPLE])) for column in view.body.columns]
    titles = [_title(column) for column in view.body.columns]
    figures = [title for title, texts in zip(titles, samples, strict=True) if _are_figures(texts)]
    items, entries = set(map(line_item_column, titles)), set(map(transaction_column, titles))
    priced, moved = set(map(line_item_column, figures)), set(map(transaction_column, figures))
    priced &= {"quantity", "unit_price", "amount"}
    has_words = any(_is_wordy(text) for texts in samples for text in texts[:3])
    has_money = any(_is_money(text) for texts in samples for text in texts)
    if "date" in moved and not items & {"quantity", "unit_price", "position"}:
        if moved & {"debit", "credit"} or {"amount", "balance"} <= moved:
            return "transactions"
        if "amount" in moved and entries & {"description", "counterparty"}:
            return "line_items" if _is_invoiced(view) else "transactions"
    if items & {"description", "item"} or (items & {"item_code", "position"} and has_words):
        is_priced = len(priced) > 1 or (priced - {"quantity"} and has_money)
    else:
        is_priced = "quantity" in priced and len(priced) + (has_money and has_words) > 2
    return "line_items" if is_priced or (has_words and has_money and _multiplies(samples)) else None


def _title(column: BodyColumn) -> str:
    """Where no header was found, it may be the first row."""
    title = " ".join(column.path) if column.path else column.texts[0]
    return title if len(title) <= _LONGEST_HEADING else ""


def _are_figures(texts: list[str]) -> bool:
    return 3 * sum(map(bool, map(_is_figure, texts))) >= len(texts) > 0


def _is_invoiced(view: View) -> bool:
    found = view.found
    words = " ".join([found.caption, found.heading, found.text_above, found.text_below])
    return "adjustment" in view.outline.roles or re.search(_INVOICED, words) is not None


def _multiplies(samples: list[list[str]]) -> bool:
    """Whether one column times another is the last, whatever language their headings are in."""
    for mark in ".,":
        columns = [
            [it.value for text in own if (it := parse_number(text, mark))] for own in samples
        ]
        *factors, amounts = [values for values in columns if values][-5:] or [[]]
        for one, other in combinations(factors, 2):
            rows = list(zip(one, other, amounts, strict=False))
            if all(a * b == c for a, b, c in rows) and any(min(a, b) > 1 for a, b, _ in rows):
                return True
    return False
