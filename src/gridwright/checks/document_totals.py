"""Tables against their document's fields: the items add up to the stated total, and the
transactions lead from the opening to the closing balance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from functools import cached_property
from itertools import product

from gridwright.checks import EXACT, CheckReport
from gridwright.checks.mismatches import formatted
from gridwright.checks.number_columns import Value, number_columns
from gridwright.core.fields import Field, distinct_taxes
from gridwright.core.findings import Finding, Severity, counted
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
    rows: range | None = None  # those that count, if not all do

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
        rows = range(len(roles)) if self.rows is None else self.rows
        return {row: roles[row] for row in rows if row not in stating}

    @property
    def items(self) -> list[int]:
        return [row for row, role in self.records.items() if role == "data"]


def check_document_totals(tables: Sequence[Listed], fields: Sequence[Field]) -> list[CheckReport]:
    """A report for each of `tables`, which are those of one kind in one invoice or statement."""
    amounts = [field for field in fields if type(field.value) in (int, Decimal)]
    with localcontext(EXACT):
        if tables[0].view.kind == "line_items":
            return _check_items(tables, amounts)
        return [_check_transactions(tables, amounts)] * len(tables)


def _check_items(tables: Sequence[Listed], fields: Sequence[Field]) -> list[CheckReport]:
    stated = [it for name in ("net", "total", "amount_due") for it in fields if it.name == name]
    if not stated or not all(sums := [_sums(table, "amount") for table in tables]):
        return [CheckReport(())] * len(tables)
    if verified := _adding_up(tables, stated, fields):
        return [CheckReport((), (), (verified,))] * len(tables)
    for (fewer, more), field in product(_partings(tables), stated):
        if _adding_up(fewer, [field], fields) and (verified := _adding_up(more, [field], fields)):
            severity: Severity = "note" if _size(fewer) < _size(more) else "doubt"
            told = {it.view: (_repeated(it, field, severity),) for it in fewer}
            return [CheckReport((), told.get(it.view, ()), (verified,)) for it in tables]
    whole = formatted(sum(own[-1] for own in sums))
    message = f"the items add up to {whole}, but the document states {_named(stated[0])}"
    return [CheckReport((), (Finding("stated_total", "doubt", message),))] * len(tables)


def _adding_up(tables: Sequence[Listed], stated: Sequence[Field], fields: Sequence[Field]) -> str:
    """How the items lead to one of the stated amounts, if they do."""
    sums = [_sums(table, "amount") for table in tables]
    # There may be columns of net and of gross amounts.
    totals = [sum(own[-1] for own in sums), sum(own[0] for own in sums)] if sums[1:] else sums[0]
    taxes = [it.value for it in distinct_taxes(fields)]
    taxes += [it for table in tables for it in _sums(table, "tax") if it not in taxes]
    charges = [it.value for it in fields if not it.name and names_adjustment(it.label)]
    charges += [value for table in tables for value in _sums(table, "amount", "adjustment")]
    slack = _CENT * (1 + sum(len(table.roles) for table in tables) // 4)  # each line is rounded
    changes = _combined([it for it in dict.fromkeys(charges) if it and it not in taxes], (0, 1, -1))
    for tax, change, field, total in product(_combined(taxes, (0, 1)), changes, stated, totals):
        taxed = total + change + (-tax if field.name == "net" else tax)
        if abs(abs(taxed) - abs(field.value)) <= slack:
            adjusted = ", with tax and charges," * bool(tax or change)
            return f"the items{adjusted} add up to {_named(field)}"
    return ""


def _partings(tables: Sequence[Listed]) -> Iterator[list[list[Listed]]]:
    """A summary or a copy stands first or last, in a table of its own or up to a total."""
    for at in dict.fromkeys([0, len(tables) - 1]):
        table, rows = tables[at], range(len(tables[at].roles))
        totals = [row + 1 for row, role in enumerate(table.roles) if role in ("total", "subtotal")]
        for cut in dict.fromkeys([0, len(rows), *totals[:1], *totals[-2:]]):
            above, below = replace(table, rows=rows[:cut]), replace(table, rows=rows[cut:])
            sides = [below, *tables[at + 1 :]], [*tables[:at], above]
            if all(kept := [[it for it in side if it.items] for side in sides]):
                yield sorted(kept, key=_size)


def _size(tables: Sequence[Listed]) -> int:
    return sum(len(table.items) * len(table.view.typed) for table in tables)


def _repeated(table: Listed, field: Field, severity: Severity) -> Finding:
    message = (
        f"the items add up to {_named(field)} twice over, so combine leaves out "
        f"{counted(len(table.items), 'row')} of this table as a summary or a copy"
    )
    cells = tuple((table.view.body.grid_rows[row], 0) for row in table.items)
    return Finding("repeated_items", severity, message, cells)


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
