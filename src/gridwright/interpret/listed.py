"""In line items and transactions: which column holds what, and which rows are no records."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import chain, product

from gridwright.interpret.rows.roles import Role
from gridwright.interpret.types import TypedColumn
from gridwright.interpret.view import View
from gridwright.text.column_names import SIDES, line_item_column, transaction_column
from gridwright.text.field_labels import holds, standard_name
from gridwright.text.field_names import folded
from gridwright.text.markers import is_wordy
from gridwright.text.numbers import parse_number
from gridwright.text.totals import claim, is_carried_forward, names_invoice_total, names_summary
from gridwright.text.units import currency_in

Meanings = dict[str, int]  # by meaning, the number of the column
Found = dict[str | None, list[int]]

TYPES = dict.fromkeys(("date", "value_date"), "date") | dict.fromkeys(
    "quantity unit_price discount tax_rate tax amount debit credit balance".split(), "decimal"
)
_ROWS_TRIED = 20
_CENT = Decimal("0.01")
_COUNTED = re.compile(r"(-?\d+(?:[.,]\d\d?)?) ?([^\W\d]+(?:\.|\(s\))?)")
_is_nothing = re.compile(r"[\W0]*").fullmatch
_COUNT = re.compile(r"-?\d[\d.,]*+(?! ?%)")  # "21% VAT" may run across the quantities
_DEBITS = r"(?!.*(?:deposit|credit))(?:\w+ ){0,4}(?:withdrawals|debits|checks paid)(?: \w+){0,3}"
_HIGHEST_RATE = 30  # per cent
_MONEY = ("amount", "debit", "credit")


def meanings(view: View) -> Meanings:
    """The column that holds each of a kind's values, by its heading and then by the values."""
    found: Found = defaultdict(list)
    for number, (column, typed) in enumerate(zip(view.body.columns, view.typed, strict=True)):
        found[_meaning(" ".join(column.path), typed, view.kind)].append(number)
    sources = {meaning: numbers[0] for meaning, numbers in found.items() if meaning}
    if "description" not in sources:
        others = sorted(found[None], key=lambda n: -sum(map(len, view.typed[n].texts)))
        likely = (*found["item"][::-1], *others)  # of "Product" and "Title", the later
        wordy = [n for n in likely if is_wordy(view.typed[n].texts, 0.5)]
        sources |= zip(["description"], wordy, strict=False)
    if view.kind == "transactions" and _lists_debits(view, sources):
        sources["debit"] = sources.pop("amount")
    if view.kind == "line_items":
        sources.pop("item", None)
        names = (*found["item_code"], *found["item"])
        sources |= zip(
            ["item"], (n for n in names if n != sources.get("description")), strict=False
        )
        sources |= _factors_and_amount(view.typed, found)
        if "tax_rate" not in sources and _is_rate_as_tax(view.typed, sources):
            sources["tax_rate"] = sources.pop("tax")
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


def _lists_debits(view: View, sources: Meanings) -> bool:
    """Under a title such as "Withdrawals", amounts are printed without their sign."""
    if "amount" not in sources or not sources.keys().isdisjoint(("debit", "credit", "side")):
        return False
    title, amounts = folded(view.caption or view.found.heading), view.typed[sources["amount"]]
    is_signed = any(re.search(r"[-−+(]", text) for text in amounts.texts)
    return re.fullmatch(_DEBITS, title) is not None and not is_signed


def _is_rate_as_tax(typed: Sequence[TypedColumn], sources: Meanings) -> bool:
    """A bare 21 under "VAT", beside amounts that have cents."""
    if not sources.keys() >= {"tax", "amount"}:
        return False
    tax, amount = typed[sources["tax"]], typed[sources["amount"]]
    is_bare = tax.type == "integer" and not tax.unit and amount.type == "decimal"
    return is_bare and max(_sizes(tax)) <= _HIGHEST_RATE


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


def taxable_amounts(misfits: Mapping[int, str]) -> dict[int, Decimal]:
    """By row, those that are marked as taxable in the American way: 275.00T."""
    marked = {row: text[:-1] for row, text in misfits.items() if text.endswith("T")}
    return {row: Decimal(it.value) for row in marked if (it := parse_number(marked[row], "."))}


def list_roles(view: View, roles: Sequence[Role], sources: Meanings) -> list[Role]:
    """With no record among the rows that close the list or sum others, whatever their labels."""
    own = [
        _role_by_label(view, sources, row) if role == "data" else role
        for row, role in enumerate(roles)
    ]
    if view.kind == "line_items":
        start = _closing_start(view, own, sources)
        own[start:] = ["adjustment" if role == "data" else role for role in own[start:]]
    for row in _sums_of_indented(view, own, sources):
        own[row] = "subtotal"
    return own


def _role_by_label(view: View, sources: Meanings, row: int) -> Role:
    """A line that states a balance, a total or a tax is no record, wherever it stands."""
    if _is_counted(view, sources, row):
        return "data"
    label = _description(view, sources, row)
    if view.kind == "transactions" and claim(label) and _lacks_date(view, sources, row):
        return "total"
    if not label and all(_is_nothing(column.texts[row]) for column in view.body.columns):
        return "note"  # a form's unused line, whose formula shows 0
    for text in [label] if label else (column.texts[row] for column in view.body.columns):
        name = standard_name(text) or ""
        is_balance = name.endswith("balance")
        if holds(name) == "amount" and is_balance == (view.kind == "transactions"):
            return "adjustment" if name == "tax" else "subtotal" if name == "net" else "total"
        if view.kind == "line_items" and is_carried_forward(text):
            return "subtotal"
    return "data"


def _lacks_date(view: View, sources: Meanings, row: int) -> bool:
    """Where each of the rows above has its own."""
    dates = view.body.columns[sources["date"]].texts if "date" in sources else ()
    return bool(dates) and not dates[row] and all(dates[max(row - _ROWS_TRIED, 1) : row])


def _description(view: View, sources: Meanings, row: int) -> str:
    return view.body.columns[sources["description"]].texts[row] if "description" in sources else ""


def _sums_of_indented(view: View, roles: Sequence[Role], sources: Meanings) -> list[int]:
    """The rows that count nothing, and whose amount is that of the rows indented under them."""
    if "amount" not in sources or view.typed[sources["amount"]].type not in ("integer", "decimal"):
        return []
    if all(_is_counted(view, sources, row) for row, role in enumerate(roles) if role == "data"):
        return []  # which spares a long list the reading of its indents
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
    return _COUNT.match(text) is not None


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


def _closing_start(view: View, roles: Sequence[Role], sources: Meanings) -> int:
    """The first total that no item follows. Where items are counted, none follows a tax."""
    start, is_taxed = len(roles), False
    for row, role in enumerate(roles):
        is_counted, label = _is_counted(view, sources, row), _description(view, sources, row)
        texts = (column.texts[row] for column in view.body.columns)
        if role in ("total", "subtotal") or (not is_counted and any(map(_states_total, texts))):
            start = min(start, row)
        elif role == "adjustment":
            is_taxed = "quantity" in sources
        elif role == "data" and (is_counted or (label and not (is_taxed or names_summary(label)))):
            start, is_taxed = len(roles), False
    return start


def _states_total(text: str) -> bool:
    return standard_name(text) in ("net", "total", "amount_due") or names_invoice_total(text)
