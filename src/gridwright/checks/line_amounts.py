"""Line items: quantity times price is the amount, perhaps after a discount or with tax."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from itertools import islice, product, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from gridwright.checks.mismatches import Mismatch, Tally
from gridwright.checks.number_columns import NumberColumn
from gridwright.core.findings import Severity, counted
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View
from gridwright.text.column_names import line_item_column

if TYPE_CHECKING:
    import numpy

_SAMPLE = 60  # rows from which the formula is learnt
_MOST_TRIPLES = 8
_MOST_OTHERS = 4  # columns that may hold a discount, a tax or a fee
_KIND = r"(?i)(?:type|typ|tipo|action|activity|operation)$|currency|währung"
_PER = (1, 100, 1000)  # a price may be in cents, or for a thousand


class _Adjustment(NamedTuple):
    column: int = -1  # among the others; after the last of them come zeros
    sign: int = 1
    is_rate: bool = False


class _Formula(NamedTuple):
    per: int = 1
    adjustments: tuple[_Adjustment, ...] = ()


class _Lines(NamedTuple):
    """The columns of line items. Formulas are tried together, and each gives a row of results."""

    quantity: NumberColumn
    price: NumberColumn
    amount: NumberColumn
    others: Sequence[NumberColumn]

    def expected(self, formulas: tuple[_Formula, ...], rows: numpy.ndarray | list[int]) -> Any:
        """The amounts, unsigned, since a refund's sign may be in any column."""
        import numpy

        per, _, steps = _as_arrays(formulas)
        values = abs(self.quantity.floats[rows] * self.price.floats[rows]) / per
        if steps:
            others = abs(numpy.array([*(it.floats[rows] for it in self.others), [0] * len(rows)]))
        for column, sign, is_rate in steps:
            values = values + sign * others[column[:, 0]] * numpy.where(is_rate, values / 100, 1)
        return values

    def fails(self, formulas: tuple[_Formula, ...], rows: numpy.ndarray) -> Any:
        """Whether an amount is further off than rounding of the three figures explains."""
        per, adjustments, _ = _as_arrays(formulas)
        quantities, prices = abs(self.quantity.floats[rows]), abs(self.price.floats[rows])
        slack = quantities * self.price.finest_step + prices * self.quantity.finest_step * (
            quantities % 1 > 0
        )
        slack = slack / (2 * per) + (self.amount.finest_step or 1) * (1 + adjustments) / 2
        return abs(self.expected(formulas, rows) - abs(self.amount.floats[rows])) > slack * 1.000001

    def failing(self, formula: _Formula, rows: numpy.ndarray) -> Any:
        return rows[self.fails((formula,), rows)[0]]


def check_line_amounts(
    view: View, figures: Sequence[NumberColumn], roles: Sequence[Role], tally: Tally
) -> None:
    parts = [(line_item_column(each.title), each) for each in figures if not each.is_percent]
    named = (
        [each for part, each in parts if part == name]
        for name in ("quantity", "unit_price", "amount")
    )
    tried = [
        _best_formula(_lines(quantity, price, amount, figures), roles)
        for quantity, price, amount in islice(product(*named), _MOST_TRIPLES)
    ]
    if not tried:
        return
    _, lines, formula, rows = max(tried, key=lambda each: each[0])
    failed = lines.failing(formula, rows)
    for other in _formulas(len(lines.others)) if formula.adjustments else ():
        if len(failed):  # a fee may apply to some rows, and a duty to others
            failed = lines.failing(other, failed)
    held = len(rows) - len(failed)
    failed = (
        _of_kinds_that_hold(view, rows, failed.tolist()) if held > len(failed) else failed.tolist()
    )
    if not held or len(failed) > max(held // 10, 1):  # the amount is made in some other way
        return
    if len(failed) and formula.adjustments and len(figures) > 3 + _MOST_OTHERS:
        return  # there are more fees than were tried
    tally.verified.append(
        f"{counted(held, 'amount')} {'is' if held == 1 else 'are'} quantity times price"
    )
    severity: Severity = "error" if held > 1 and not formula.adjustments else "doubt"
    tally.mismatches += (_mismatch(lines, formula, row, severity) for row in failed)


def _of_kinds_that_hold(view: View, rows: numpy.ndarray, failed: list[int]) -> list[int]:
    """Among trades, a dividend or a foreign share has an amount that is made in another way."""
    for column in view.body.columns if view.dated_columns else ():
        if re.search(_KIND, column.name):
            holding = {column.texts[row] for row in set(rows.tolist()).difference(failed)}
            failed = [row for row in failed if column.texts[row] in holding]
    return failed


def _lines(
    quantity: NumberColumn,
    price: NumberColumn,
    amount: NumberColumn,
    figures: Sequence[NumberColumn],
) -> _Lines:
    others = [each for each in figures if each not in (quantity, price, amount)]
    others.sort(key=lambda each: abs(each.index - amount.index))
    return _Lines(quantity, price, amount, others[:_MOST_OTHERS])


def _best_formula(
    lines: _Lines, roles: Sequence[Role]
) -> tuple[int, _Lines, _Formula, numpy.ndarray]:
    """How many of the first line items it explains, the columns, the formula, and all items."""
    is_item = (lines.quantity.floats != 0) & (lines.price.floats != 0) & (lines.amount.floats != 0)
    if roles.count("data") < len(roles):
        is_item &= [role == "data" for role in roles]
    rows = is_item.nonzero()[0]
    sample = rows[:_SAMPLE]
    for formulas in _formulas(0), _formulas(len(lines.others)):  # most need no other column
        failures = lines.fails(formulas, sample).sum(axis=1)
        if not failures[best := failures.argmin()]:
            break
    return len(sample) - failures[best], lines, formulas[best], rows


@cache
def _formulas(others: int) -> tuple[_Formula, ...]:
    """Simplest first."""
    steps = [_Adjustment(*each) for each in product(range(others), (-1, 1), (True, False))]
    pairs = [
        (discount, tax)
        for discount, tax in product(steps, repeat=2)
        if discount.sign < 0 < tax.sign and discount.column != tax.column
    ]
    return (*map(_Formula, _PER), *(_Formula(1, each) for each in (*zip(steps), *pairs)))


@cache
def _as_arrays(formulas: tuple[_Formula, ...]) -> tuple[Any, Any, Any]:
    """Each `per`, each count of adjustments, and the fields of the first and second adjustments."""
    import numpy

    steps = zip_longest(*(each.adjustments for each in formulas), fillvalue=_Adjustment())
    return (
        numpy.array([[each.per] for each in formulas]),
        numpy.array([[len(each.adjustments)] for each in formulas]),
        [numpy.array(step).T[..., None] for step in steps],
    )


def _mismatch(lines: _Lines, formula: _Formula, row: int, severity: Severity) -> Mismatch:
    found, step = lines.amount.at(row), Decimal(lines.amount.step(row))
    expected = Decimal(lines.expected((formula,), [row]).item())
    expected = expected.quantize(step).copy_sign(Decimal(found))
    others = (lines.others[each.column] for each in formula.adjustments)
    sources = [(row, column.index) for column in (lines.quantity, lines.price, *others)]
    reason = f"quantity times price{', as adjusted,' * bool(formula.adjustments)} is"
    return Mismatch(
        "line_amount", severity, (row, lines.amount.index), sources, expected, found, reason
    )
