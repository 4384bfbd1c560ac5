"""In line items and transactions: which column holds what, and which rows are no records."""

import re
from collections import Counter, defaultdict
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
_COUNTED = re.compile(r"(-?\d+(?:[.,]\d\d?)?) ?([^\W\d]+(?:\.|\(s\))?)")
_MONEY = ("amount", "debit", "credit")


def meanings(view: View) -> Meanings:
    """The column that holds each of a kind's values, by its heading and then by the values."""
    found: Found = defaultdict(list)
    for number, (column, typed) in enumerate(zip(view.body.columns, view.typed, strict=True)):
        found[_meaning(" ".join(column.path), typed, view.kind)].append(number)
    sources = {meaning: numbers[0] for meaning, numbers in found.items() if meaning}
    if "description" not in sources:
        likely = (*found["item"][::-1], *found[None])  # of "Product" and "Title", the later
        wordy = [n for n in likely if is_wordy(view.typed[n].texts, 0.5)]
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
    is_rate = typed.unit == "%" or (typed.type == "text" and "%" in "".join(typed.texts))
    return "tax_rate" if meaning == "tax" and is_rate else meaning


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
        rows = zip(*(_sizes(typed[number]) for number in numbers), strict=True)
        fitting = (all(row) and abs(row[0] * row[1] - row[2]) <= _CENT for row in rows)
        return sum(fitting) if len(set(numbers)) == 3 else 0

    prices = found["unit_price"]  # beside "Unit price", a plain "Price" may be the line's
    choices = product(found["quantity"] or counts, prices or spare, amounts + prices[1:])
    if products(best := max(choices, key=products, default=())):
        return dict(zip(("quantity", "unit_price", "amount"), best, strict=True))
    # Beside a price, bare whole numbers under another heading count something else.
    likely = (n for n in amounts if found["amount"] or not prices or _is_money(typed[n]))
    return dict(zip(["amount"], likely, strict=False))


def _is_money(typed: TypedColumn) -> bool:
    return typed.type == "decimal" or bool(currency_in(typed.unit or ""))


def _sizes(typed: TypedColumn) -> list[Decimal | int]:
    """The first figures without their signs, which a credit note gives to any of the three."""
    if typed.type in ("integer", "decimal") and typed.unit != "%":
        return [abs(value or 0) for value in typed.values[:_ROWS_TRIED]]
    return [abs(it[0]) if (it := count_and_unit(text)) else 0 for text in typed.texts[:_ROWS_TRIED]]


def count_and_unit(text: str) -> tuple[Decimal, str] | None:
    """Of a quantity such as "30 metres"."""
    found = _COUNTED.fullmatch(text)
    return (Decimal(found[1].replace(",", ".")), found[2]) if found else None


def list_roles(view: View, roles: Sequence[Role], sources: Meanings) -> list[Role]:
    """With no record among the rows that close the list or sum others, whatever their labels."""
    closing = _closing_rows(view, roles, sources)
    role: Role = "adjustment" if view.kind == "line_items" else "total"
    own = [role if it == "data" and row in closing else it for row, it in enumerate(roles)]
    for row in _sums_of_indented(view, own, sources):
        own[row] = "subtotal"
    return own


def _sums_of_indented(view: View, roles: Sequence[Role], sources: Meanings) -> list[int]:
    """The rows that count nothing, and whose amount is that of the rows indented under them."""
    if "amount" not in sources or view.typed[sources["amount"]].type not in ("integer", "decimal"):
        return []
    amounts, paths = view.typed[sources["amount"]].values, view.outline.paths
    sums, last = Counter[int](), dict[tuple[str, ...], int]()
    for row, path in enumerate(paths):
        if path[:-1] in last and roles[row] == "data":
            sums[last[path[:-1]]] += amounts[row] or 0
        if path and roles[row] == "data" and not _is_counted(view, sources, row):
            last[path] = row
    return [row for row, total in sums.items() if total and total == amounts[row]]


def _is_counted(view: View, sources: Meanings, row: int) -> bool:
    text = view.body.columns[sources["quantity"]].texts[row] if "quantity" in sources else ""
    return text.lstrip("-")[:1].isdigit()


def remarks(view: View, roles: Sequence[Role], sources: Meanings) -> dict[int, int]:
    """The rows that only say more about the record above them, each with the row of that."""
    columns = view.body.columns
    if "description" not in sources or sources.keys().isdisjoint(_MONEY):
        return {}
    keys = (*_MONEY, "balance", "date", "item", "quantity" not in sources and "unit_price")
    own = [columns[number].texts for key, number in sources.items() if key in keys]
    data = {row for row, role in enumerate(roles) if role == "data"}
    records = {n for n in data if any(it[n] for it in own) or _is_counted(view, sources, n)}
    lone = {row for row, role in enumerate(roles) if role in ("section", "note")}
    is_under_most = 2 * sum(row + 1 in lone for row in records) > len(records) > 1
    bare = data - records | (lone if is_under_most else set())
    if not records or (min(records) - 1 in bare and max(records) + 1 not in bare):
        return {}  # they are headings of what follows
    owners: dict[int, int] = {}
    for row in sorted(bare):
        if row - 1 in records or row - 1 in owners:
            owners[row] = owners.get(row - 1, row - 1)
    return owners


def _closing_rows(view: View, roles: Sequence[Role], sources: Meanings) -> Collection[int]:
    """Those that state a balance, or those from the first total that no item follows."""
    columns = view.body.columns
    labels = columns[sources["description"]].texts if "description" in sources else ()
    if view.kind == "transactions":
        names = enumerate(map(standard_name, labels))
        return {row for row, name in names if name in ("opening_balance", "closing_balance")}
    start = len(roles)
    for row in reversed(range(len(roles))):
        is_counted = _is_counted(view, sources, row)
        is_named = labels and labels[row] and not names_summary(labels[row])
        is_stated = not is_counted and any(_states_total(it.texts[row]) for it in columns)
        if is_stated or roles[row] in ("total", "subtotal"):
            start = row
        elif roles[row] == "data" and (is_counted or is_named):
            break
    return range(start, len(roles))


def _states_total(text: str) -> bool:
    return standard_name(text) in ("net", "total", "amount_due") or names_invoice_total(text)
