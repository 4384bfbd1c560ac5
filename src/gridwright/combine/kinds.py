"""The built-in schemas of line items and transactions, and which column is which in them."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import product
from typing import Any

from gridwright.contracts.contract import Contract, ContractColumn, family
from gridwright.contracts.labels import is_wordy
from gridwright.contracts.matching import Sources
from gridwright.interpret.records.flat import Column, FlatColumn
from gridwright.interpret.view import View
from gridwright.text.column_names import line_item_column, transaction_column
from gridwright.text.units import is_currency, same_unit_text

_COLUMNS = {
    "line_items": "item description date quantity unit unit_price discount tax_rate tax amount",
    "transactions": (
        "date value_date description counterparty reference debit credit amount balance"
    ),
}
_TYPES = dict.fromkeys(("date", "value_date"), "date") | dict.fromkeys(
    "quantity unit_price discount tax_rate tax amount debit credit balance".split(), "decimal"
)
FIELDS = {"line_items": ("invoice_number", "invoice_date"), "transactions": ("account",)}
_ROWS_TRIED = 20


def built_in(kind: str) -> Contract:
    columns = (
        ContractColumn(
            key, key, (key,), type=type_of(key), optional=key not in ("description", "amount")
        )
        for key in (*_COLUMNS[kind].split(), "currency")
    )
    return Contract(tuple(columns))


def type_of(meaning: str) -> str:
    return _TYPES.get(meaning, "text")


def meanings(view: View, kind: str) -> Sources:
    """The column that holds each of a kind's values, by its heading and then by the values."""
    meaning_of = line_item_column if kind == "line_items" else transaction_column
    found: dict[str | None, list[int]] = defaultdict(list)
    for number, (column, typed) in enumerate(zip(view.body.columns, view.typed, strict=True)):
        meaning = meaning_of(" ".join(column.path))
        if meaning == "tax" and typed.unit == "%":
            meaning = "tax_rate"
        has_digits = any(map(str.isdigit, "".join(typed.texts[:_ROWS_TRIED])))
        found[meaning if meaning not in _TYPES or has_digits else None].append(number)
    sources = {meaning: numbers[0] for meaning, numbers in found.items() if meaning}
    if "description" not in sources:
        wordy = [n for n in (*found["item"], *found[None]) if is_wordy(view.typed[n].texts, 0.5)]
        sources |= zip(["description"], wordy, strict=False)
    if kind == "line_items":
        sources.pop("item", None)
        names = [
            n for n in (*found["item_code"], *found["item"]) if n != sources.get("description")
        ]
        sources |= zip(["item"], names, strict=False)
        sources |= _price_and_amount(view, found)
    return sources


def _price_and_amount(view: View, found: dict[str | None, list[int]]) -> Sources:
    """Of several, as net and gross, those that the quantity multiplies out to; else the last."""

    def products(pair: tuple[int, int]) -> int:
        columns = [view.typed[number] for number in (*found["quantity"][:1], *pair)]
        if len(columns) < 3 or any(family(column.type) != "number" for column in columns):
            return 0
        rows = zip(*(column.values[:_ROWS_TRIED] for column in columns), strict=True)
        return sum(None not in row and abs(row[0] * row[1] - row[2]) < 0.011 for row in rows)

    if pairs := list(product(found["unit_price"], found["amount"][::-1])):
        return dict(zip(("unit_price", "amount"), max(pairs, key=products), strict=True))
    return {"amount": found["amount"][-1]} if found["amount"] else {}


def completed(
    columns: dict[str, FlatColumn], currency: str | None, height: int
) -> dict[str, FlatColumn]:
    """With what a document says in another way: an amount as a debit, a unit within its figure."""
    columns = dict(columns)
    credit, debit = columns.get("credit"), columns.get("debit")
    if "amount" not in columns and (credit or debit):
        columns["amount"] = _signed(credit, debit, height)
    if quantity := columns.get("quantity"):
        columns.setdefault("unit", _text([unit or None for unit in _units(quantity, height)]))
        columns["quantity"] = _without_unit(quantity)
    money = [
        _units(columns[key], height)
        for key in ("amount", "unit_price", "balance")
        if key in columns
    ]
    signs = (
        next(
            (word for word in " ".join(units).replace("/", " ").split() if is_currency(word)),
            currency,
        )
        for units in zip([""] * height, *money, strict=True)
    )
    columns.setdefault("currency", _text([sign and same_unit_text(sign) for sign in signs]))
    return columns


def _signed(credit: FlatColumn | None, debit: FlatColumn | None, height: int) -> FlatColumn:
    """Money in less money out. Some banks print every debit with a minus, and some none."""
    ins, outs = (side.values if side else [None] * height for side in (credit, debit))
    sign = 1 if all(value <= 0 for value in outs if value) else -1
    values = [
        None if came is None and went is None else Decimal(came or 0) + sign * (went or 0)
        for came, went in zip(ins, outs, strict=True)
    ]
    sides = [side for side in (credit, debit) if side]
    misfits = {row: text for side in sides for row, text in side.misfits.items()}
    unit = next((side.column.unit for side in sides if side.column.unit), None)
    values = [None if row in misfits else value for row, value in enumerate(values)]
    return FlatColumn(Column("", (), "decimal", unit), values, misfits)


def _units(flat: FlatColumn, height: int) -> list[str]:
    return [flat.row_units.get(row, flat.column.unit or "") for row in range(height)]


def _without_unit(flat: FlatColumn) -> FlatColumn:
    return FlatColumn(flat.column._replace(unit=None), flat.values, flat.misfits)


def _text(values: Sequence[Any]) -> FlatColumn:
    return FlatColumn(Column("", ()), values)
