"""The built-in schemas of line items and transactions, and the values that they add."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from gridwright.combine.schema import Schema
from gridwright.contracts.contract import Contract, ContractColumn
from gridwright.interpret.body.columns import Body
from gridwright.interpret.listed import TYPES, count_and_unit, taxable_amounts
from gridwright.interpret.records.flat import Column, FlatColumn
from gridwright.text.column_names import SIDES
from gridwright.text.units import currency_in, is_currency, same_unit_text

_COLUMNS = {
    "line_items": "item description date quantity unit unit_price discount tax_rate tax amount",
    "transactions": (
        "date value_date description counterparty reference debit credit amount balance"
    ),
}
_REQUIRED = ("description", "amount")
FIELDS = {"line_items": ("invoice_number", "invoice_date"), "transactions": ("account",)}


def built_in(kind: str) -> Schema:
    columns = (
        ContractColumn(it, it, (it,), type=TYPES.get(it, "text"), optional=it not in _REQUIRED)
        for it in (*_COLUMNS[kind].split(), "currency")
    )
    return Schema(Contract(tuple(columns)), is_built_in=True)


def completed(
    kind: str | None, columns: dict[str, FlatColumn], currency: str | None, height: int
) -> dict[str, FlatColumn]:
    """With what a document says in another way: an amount as a debit, a unit within its figure."""
    columns = dict(columns)
    credit, debit = columns.get("credit"), columns.get("debit")
    if "amount" not in columns and (credit or debit):
        columns["amount"] = _signed(credit, debit, height)
    elif "amount" in columns and (sides := columns.pop("side", None)):
        columns["amount"] = _on_sides(columns["amount"], sides)
    if kind == "line_items" and "amount" in columns:
        columns["amount"] = _with_taxable(columns["amount"])
    if rates := columns.get("tax_rate"):
        columns["tax_rate"] = rates._replace(column=rates.column._replace(unit="%"))
    if quantity := columns.get("quantity"):
        columns["quantity"], units = _count_and_units(quantity)
        columns.setdefault("unit", texts(["" if it in ("x", "×") else it for it in units]))
    money = [_units(columns[key]) for key in ("amount", "unit_price", "balance") if key in columns]
    signs = (
        currency_in(" ".join(row)) or currency for row in zip([""] * height, *money, strict=True)
    )
    columns.setdefault("currency", texts([sign and same_unit_text(sign) for sign in signs]))
    return columns


def without_currency(flat: FlatColumn) -> FlatColumn:
    """For where another column has it. A unit that says more, as of a scale, stays."""
    if not all(is_currency(unit) for unit in set(_units(flat)) if unit):
        return flat
    return FlatColumn(flat.column._replace(unit=None), flat.values, flat.misfits)


def _count_and_units(flat: FlatColumn) -> tuple[FlatColumn, list[str]]:
    """Each row may count something else: "1 piece", "30 metres"."""
    column, values, misfits = flat.column._replace(unit=None), list(flat.values), dict(flat.misfits)
    units = ["" if it is None else unit for it, unit in zip(values, _units(flat), strict=True)]
    for row, text in flat.misfits.items():
        if found := count_and_unit(text):
            (values[row], units[row]), column = found, column._replace(type="decimal")
            del misfits[row]
    return FlatColumn(column, values, misfits), units


def _with_taxable(flat: FlatColumn) -> FlatColumn:
    taxable = taxable_amounts(flat.misfits)
    values = [taxable.get(row, value) for row, value in enumerate(flat.values)]
    misfits = {row: text for row, text in flat.misfits.items() if row not in taxable}
    return flat._replace(values=values, misfits=misfits)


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


def _on_sides(amounts: FlatColumn, sides: FlatColumn) -> FlatColumn:
    rows = zip(amounts.values, sides.values, strict=True)
    values = [SIDES[side.casefold()] * abs(it) if it and side else it for it, side in rows]
    return amounts._replace(values=values)


def with_opening_day(body: Body, number: int) -> Body:
    """The first entry's day may stand beside the balance brought forward, which is no row."""
    column = body.columns[number]
    day = next((it.texts[number] for it in body.carried if not it.before), "")
    if column.texts[0] or not any(map(str.isdigit, day)):
        return body
    dated = column._replace(texts=[day, *column.texts[1:]])
    return body._replace(columns=[dated if it is column else it for it in body.columns])


def filled_down(dates: FlatColumn) -> FlatColumn:
    """Many banks print a day once, perhaps beside a balance. One that is text stays text."""
    values, misfits = list(dates.values), dict(dates.misfits)
    day, text = None, ""
    for row, value in enumerate(values):
        if value is not None or any(map(str.isdigit, misfits.get(row, ""))):
            day, text = value, misfits.get(row, "")
        elif row not in misfits:
            values[row] = day
            misfits |= {row: text} if text else {}
    return dates._replace(values=values, misfits=misfits)


def _units(flat: FlatColumn) -> list[str]:
    return [flat.row_units.get(row, flat.column.unit or "") for row in range(len(flat.values))]


def texts(values: Sequence[Any]) -> FlatColumn:
    return FlatColumn(Column("", ()), [value or None for value in values])
