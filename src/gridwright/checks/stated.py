"""Tables against their document's fields: the items add up to the stated total, and the
transactions lead from the opening to the closing balance."""

from collections.abc import Iterator, Sequence
from decimal import Decimal, localcontext
from itertools import product
from typing import NamedTuple

from gridwright.checks import EXACT, CheckReport
from gridwright.checks.mismatches import shown
from gridwright.checks.number_columns import Value, number_columns
from gridwright.core.fields import Field
from gridwright.core.findings import Finding
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View
from gridwright.text.column_names import line_item_column, transaction_column
from gridwright.text.field_labels import holds, standard_name
from gridwright.text.totals import names_adjustment

_MOST_ADJUSTMENTS = 6
_CENT = Decimal("0.01")


class Listed(NamedTuple):
    """A table, with the roles that its own checks gave its rows."""

    view: View
    roles: Sequence[Role]


def check_stated(tables: Sequence[Listed], fields: Sequence[Field]) -> CheckReport:
    """`tables` are those of one kind, in one invoice or statement."""
    amounts = [field for field in fields if type(field.value) in (int, Decimal)]
    check = _check_items if tables[0].view.kind == "line_items" else _check_transactions
    with localcontext(EXACT):
        return check(tables, amounts)


def _check_items(tables: Sequence[Listed], fields: Sequence[Field]) -> CheckReport:
    stated = [f for name in ("net", "total", "amount_due") for f in fields if f.name == name]
    sums = [_sums(table, "amount") for table in tables]
    if not stated or not all(sums):
        return CheckReport(())
    # There may be columns of net and of gross amounts, and a second table may repeat the first.
    totals = [sum(own[-1] for own in sums), sum(own[0] for own in sums), *sums[0]]
    steps = [
        f.value for f in fields if f.name == "tax" or (not f.name and names_adjustment(f.label))
    ]
    steps += [value for table in tables for value in _sums(table, "amount", "adjustment")]
    steps += [value for table in tables for value in _sums(table, "tax")]
    choices = [(0, step, -step) for step in dict.fromkeys(steps)][:_MOST_ADJUSTMENTS]
    slack = _CENT * (1 + sum(len(table.roles) for table in tables) // 4)  # each line is rounded
    for adjustments in ({0}, set(map(sum, product(*choices)))):
        for field, total, change in product(stated, totals, adjustments):
            if abs(abs(total + change) - abs(field.value)) <= slack:
                adjusted = ", with tax and charges," * bool(change)
                return CheckReport((), (), (f"the items{adjusted} add up to {_named(field)}",))
    message = f"the items add up to {shown(totals[0])}, but the document states {_named(stated[0])}"
    return CheckReport((), (Finding("stated_total", "doubt", message),))


def _check_transactions(tables: Sequence[Listed], fields: Sequence[Field]) -> CheckReport:
    opening = next((field for field in fields if field.name == "opening_balance"), None)
    closings = [field for field in fields if field.name == "closing_balance"]
    movements = [_movement(table) for table in tables]
    if not (opening and closings) or None in movements:
        return CheckReport(())
    # A card's balance grows with its debits, and a table of withdrawals may print them unsigned.
    signs = (
        product((1, -1), repeat=len(tables))
        if len(tables) <= _MOST_ADJUSTMENTS
        else [[1] * len(tables), [-1] * len(tables)]
    )
    ends = [
        opening.value + sum(s * m for s, m in zip(each, movements, strict=True)) for each in signs
    ]
    for closing in closings:
        if closing.value in ends:
            verified = f"the transactions lead from {_named(opening)} to {_named(closing)}"
            return CheckReport((), (), (verified,))
    message = (
        f"the transactions lead from {_named(opening)} to {shown(ends[0])}, "
        f"but the document states {_named(closings[-1])}"
    )
    return CheckReport((), (Finding("stated_balance", "doubt", message),))


def _movement(table: Listed) -> Value:
    credits, debits = _sums(table, "credit"), _sums(table, "debit")
    if credits or debits:
        return sum(credits) - sum(map(abs, debits))
    return next(iter(_sums(table, "amount")), None)


def _sums(table: Listed, meaning: str, role: Role = "data") -> list[Value]:
    """Of each column with that meaning, over the rows with that role."""
    view = table.view
    meaning_of = line_item_column if view.kind == "line_items" else transaction_column
    rows = [row for row in _records(view) if table.roles[row] == role]
    return [
        sum(column.pick(rows))
        for column in number_columns(view)
        if meaning_of(" ".join(column.column.path)) == meaning and not column.is_percent
    ]


def _records(view: View) -> Iterator[int]:
    """The rows that do not themselves state a total or a balance."""
    columns = [
        c.texts for c, t in zip(view.body.columns, view.typed, strict=True) if t.type == "text"
    ]
    for row in range(len(view.body.grid_rows)):
        if all(holds(standard_name(texts[row])) != "amount" for texts in columns):
            yield row


def _named(field: Field) -> str:
    return f"{field.label} {field.text}"
