"""What kind of table it is, by its headings and its rows' labels."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, get_args

from gridwright.options import TableKind
from gridwright.text.column_names import line_item_column, transaction_column
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.statements import Statement, is_derived, lines_held, statement_by_title
from gridwright.text.wording import says_continued

if TYPE_CHECKING:
    from gridwright.interpret.view import View

_SAMPLE = 30  # rows
_SHORTEST_STATEMENT, _LONGEST_STATEMENT = 7, 150  # rows
_COMPARING = r"(?i)%|\b(?:change|variance|increase|percent|eliminations?|adjust\w+)\b"
_LONGEST_HEADING = 40  # characters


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
    columns = view.body.columns
    titles = [" ".join(column.path) for column in columns]
    kinds = [[kind_of(text) for text in column.texts[:_SAMPLE] if text] for column in columns]
    has_figures = [2 * sum(kind.has_digits for kind in own) >= len(own) > 0 for own in kinds]
    short = [title if len(title) <= _LONGEST_HEADING else "" for title in titles]
    items, entries = set(map(line_item_column, short)), set(map(transaction_column, short))
    figures = [title for title, has in zip(short, has_figures, strict=True) if has]
    priced, moved = set(map(line_item_column, figures)), set(map(transaction_column, figures))
    has_words = any(Kind.TEXT in own for own in kinds)
    is_described = bool(items & {"description", "item", "item_code"})
    if "date" in moved and not priced & {"quantity", "unit_price"} and has_words:
        if moved & {"debit", "credit"} or {"amount", "balance"} <= moved:
            return "transactions"
        if "amount" in moved and entries & {"description", "counterparty"}:
            return "transactions"
    count = len(priced & {"quantity", "unit_price", "amount"})
    if count == 3 or (count == 2 and is_described):
        return "line_items"
    has_cents = any(re.search(r"[.,]\d\d\b", text) for text in columns[-1].texts[:_SAMPLE])
    return "line_items" if is_described and "amount" in priced and has_cents else None
