"""In line items and transactions: which column holds what, and which rows only close the list."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal
from itertools import chain, product

from gridwright.interpret.rows.roles import Role
from gridwright.interpret.types import TypedColumn
from gridwright.interpret.view import View
from gridwright.text.column_names import SIDES, line_item_column, transaction_column
from gridwright.text.field_labels import standard_name
from gridwright.text.field_names import folded
from gridwright.text.markers import is_wordy
from gridwright.text.totals import names_invoice_total, names_summary
from gridwright.text.units import currency_in

Meanings = dict[str, int]  # by meaning, the number of the column
Found = dict[str | None, list[int]]

TYPES = dict.fromkeys(("date", "value_date"), "date") | dict.fromkeys(
    "quantity unit_price discount tax_rate tax amount debit credit balance".split(), "decimal"
)
_ROWS_TRIED = 20
_CENT = Decimal("0.01")


def meanings(view: View) -> Meanings:
    """The column that holds each of a kind's values, by its heading and then by the values."""
    found: Found = defaultdict(list)
    for number, (column, typed) in enumerate(zip(view.body.columns, view.typed, strict=True)):
        found[_meaning(" ".join(column.path), typed, view.kind)].append(number)
    sources = {meaning: numbers[0] for meaning, numbers in found.items() if meaning}
    if "description" not in sources:
        wordy = [n for n in (*found["item"], *found[None]) if is_wordy(view.typed[n].texts, 0.5)]
        sources |= zip(["description"], wordy, strict=False)
    if view.kind == "line_items":
        sources.pop("item", None)
        names = (*found["item_code"], *found["item"])
        sources |= zip(
            ["item"], (n for n in names if n != sources.get("description")), strict=False
        )
        sources |= _factors_and_amount(view.typed, found)
    return sources


def _meaning(title: str, typed: TypedColumn, kind: str | None) -> str | None:
    """That of the heading, unless the values speak against it."""
    meaning = (line_item_column if kind == "line_items" else transaction_column)(title)
    if kind == "transactions" and typed.type == "text" and _tells_sides(title, typed.texts):
        return "side"
    needed = str.isdigit if meaning in TYPES else str.isalpha if meaning == "description" else bool
    if not any(map(needed, chain.from_iterable(typed.texts))):
        return None
    if meaning in ("quantity", "item", "description") and currency_in(typed.unit or ""):
        return None
    return "tax_rate" if meaning == "tax" and typed.unit == "%" else meaning


def _tells_sides(title: str, texts: Sequence[str]) -> bool:
    """As "Dr" and "Cr" do. Both must occur, among the values or in the heading."""
    signs = {SIDES.get(text.casefold()) for text in set(texts) if text}
    return (
        bool(signs)
        and None not in signs
        and {1, -1} <= {*signs, *map(SIDES.get, folded(title).split())}
    )


def _factors_and_amount(typed: Sequence[TypedColumn], found: Found) -> Meanings:
    """The columns that multiply out, where several have the heading or none has."""
    figures = [
        n for n, it in enumerate(typed) if it.type in ("integer", "decimal") and it.unit != "%"
    ]
    spare = [n for n in figures if n in (*found[None], *found["amount"])]
    counts = [n for n in spare if not currency_in(typed[n].unit or "")]
    amounts = found["amount"][::-1] or spare[-1:]  # of net and gross, the last

    def products(numbers: tuple[int, ...]) -> int:
        if len(set(numbers).intersection(figures)) < 3:
            return 0
        rows = zip(*(typed[number].values[:_ROWS_TRIED] for number in numbers), strict=True)
        return sum(all(row) and abs(row[0] * row[1] - row[2]) <= _CENT for row in rows)

    choices = product(found["quantity"] or counts, found["unit_price"] or spare, amounts)
    if products(best := max(choices, key=products, default=())):
        return dict(zip(("quantity", "unit_price", "amount"), best, strict=True))
    return dict(zip(["amount"], amounts, strict=False))


def list_roles(view: View, roles: Sequence[Role], sources: Meanings) -> list[Role]:
    """With no record among the rows that close the list, whatever their labels and sums."""
    closing = _closing_rows(view, roles, sources)
    role: Role = "adjustment" if view.kind == "line_items" else "total"
    return [role if it == "data" and row in closing else it for row, it in enumerate(roles)]


def _closing_rows(view: View, roles: Sequence[Role], sources: Meanings) -> Collection[int]:
    """Those that state a balance, or those from the first total that no item follows."""
    columns = view.body.columns
    labels = columns[sources["description"]].texts if "description" in sources else ()
    if view.kind == "transactions":
        names = enumerate(map(standard_name, labels))
        return {row for row, name in names if name in ("opening_balance", "closing_balance")}
    quantities = columns[sources["quantity"]].texts if "quantity" in sources else ()
    start = len(roles)
    for row in reversed(range(len(roles))):
        is_counted = quantities and quantities[row][:1].isdigit()
        is_named = labels and labels[row] and not names_summary(labels[row])
        is_stated = not is_counted and any(_states_total(it.texts[row]) for it in columns)
        if is_stated or roles[row] in ("total", "subtotal"):
            start = row
        elif roles[row] == "data" and (is_counted or is_named):
            break
    return range(start, len(roles))


def _states_total(text: str) -> bool:
    return standard_name(text) in ("net", "total", "amount_due") or names_invoice_total(text)
