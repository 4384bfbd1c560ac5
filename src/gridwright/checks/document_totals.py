"""Tables against their document's fields: the items add up to the stated total, and the
transactions lead from the opening to the closing balance."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property
from itertools import product

from gridwright.checks import EXACT, CheckReport
from gridwright.checks.mismatches import formatted
from gridwright.checks.number_columns import Value, number_columns
from gridwright.core.fields import Field, distinct_taxes
from gridwright.core.findings import Finding
from gridwright.interpret.listed import list_roles, meanings, taxable_amounts
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View
from gridwright.text.column_names import line_item_column, transaction_column
from gridwright.text.field_labels import holds, standard_name
from gridwright.text.totals import names_adjustment

_MOST = 4  # taxes, charges or tables that are tried in all their combinations
_CENT = Decimal("0.01")


@dataclass
class Listed:
    """A table, with the roles that its own checks gave its rows."""

    view: View
    roles: Sequence[Role]

    @cached_property
    def records(self) -> dict[int, Role]:
        """The rows that do not themselves state a total or a balance. Closing lines adjust."""
        view = self.view
        roles = list_roles(view, self.roles, meanings(view))
        pairs = zip(view.body.columns, view.typed, strict=True)
        stating = {
            row
            for column in (column for column, typed in pairs if typed.type == "text")
            for row, text in enumerate(column.texts)
            if holds(standard_name(text)) == "amount"
        }
        return {row: role for row, role in enumerate(roles) if row not in stating}


def check_document_totals(tables: Sequence[Listed], fields: Sequence[Field]) -> CheckReport:
    """`tables` are those of one kind, in one invoice or statement."""
    amounts = [field for field in fields if type(field.value) in (int, Decimal)]
    check = _check_items if tables[0].view.kind == "line_items" else _check_transactions
    with localcontext(EXACT):
        return check(tables, amounts)


def _check_items(tables: Sequence[Listed], fields: Sequence[Field]) -> CheckReport:
    stated = [it for name in ("net", "total", "amount_due") for it in fields if it.name == name]
    if not stated or not all(sums := [_sums(table, "amount") for table in tables]):
        return CheckReport(())
    # There may be columns of net and of gross amounts, and a second table may repeat the first.
    totals = [sum(own[-1] for own in sums), sum(own[0] for own in sums), *sums[0]]
    taxes = [it.value for it in distinct_taxes(fields)]
    taxes += [it for table in tables for it in _sums(table, "tax") if it not in taxes]
    charges = [it.value for it in fields if not it.name and names_adjustment(it.label)]
    charges += [value for table in tables for value in _sums(table, "amount", "adjustment")]
    slack = _CENT * (1 + sum(len(table.roles) for table in tables) // 4)  # each line is rounded
    changes = _combined([it for it in dict.fromkeys(charges) if it and it not in taxes], (0, 1, -1))
    taxes = _combined(taxes, (0, 1))
    for tax, change, field, total in product(taxes, changes, stated, totals):
        taxed = total + change + (-tax if field.name == "net" else tax)
        if abs(abs(taxed) - abs(field.value)) <= slack:
            adjusted = ", with tax and charges," * bool(tax or change)
            return CheckReport((), (), (f"the items{adjusted} add up to {_named(field)}",))
    message = (
        f"the items add up to {formatted(totals[0])}, but the document states {_named(stated[0])}"
    )
    return CheckReport((), (Finding("stated_total", "doubt", message),))


def _combined(values: Sequence[Value], signs: Sequence[int]) -> list[Value]:
    """Each sum of the first few values, with each of the signs; the plainest first."""
    choices = ([sign * value for sign in signs] for value in values[:_MOST])
    return list(dict.fromkeys(map(sum, product(*choices))))


def _check_transactions(tables: Sequence[Listed], fields: Sequence[Field]) -> CheckReport:
    opening = next((field for field in fields if field.name == "opening_balance"), None)
    closings = [field for field in fields if field.name == "closing_balance"]
    if not (opening and closings) or None in (movements := list(map(_movement, tables))):
        return CheckReport(())
    # A card's balance grows with its debits, and a table of withdrawals may print them unsigned.
    whole = sum(movements)
    changes = [whole, -whole, *(_combined(movements, (1, -1)) if len(tables) <= _MOST else ())]
    for closing in closings:
        if closing.value - opening.value in changes:
            verified = f"the transactions lead from {_named(opening)} to {_named(closing)}"
            return CheckReport((), (), (verified,))
    message = (
        f"the transactions lead from {_named(opening)} to {formatted(opening.value + whole)}, "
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
    known = meanings(view)
    rows = [row for row, own in table.records.items() if own == role]
    return [
        sum(column.pick(rows)) + sum(taxable.get(row, 0) for row in rows)
        for column in number_columns(view)
        for taxable in [taxable_amounts(column.typed.misfits)]
        if column.index == known.get(meaning)
        or (meaning_of(" ".join(column.column.path)) == meaning and not column.is_percent)
    ]


def _named(field: Field) -> str:
    return f"{field.label} {field.text}"
