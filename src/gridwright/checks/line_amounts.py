"""Line items: quantity times price is the amount, perhaps after a discount or with tax."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, product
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
    column: NumberColumn
    sign: int
    is_rate: bool


class _Formula(NamedTuple):
    quantity: NumberColumn
    price: NumberColumn
    amount: NumberColumn
    per: int = 1
    adjustments: tuple[_Adjustment, ...] = ()

    def expected(self, rows: numpy.ndarray | int) -> Any:
        """The formula's amounts, unsigned, since a refund's sign may be in any column."""
        values = abs(self.quantity.floats[rows] * self.price.floats[rows]) / self.per
        for column, sign, is_rate in self.adjustments:
            values = values + sign * abs(column.floats[rows]) * (values / 100 if is_rate else 1)
        return values

    def failing(self, rows: numpy.ndarray) -> Any:
        """The rows whose amount is further off than rounding of the three figures explains."""
        quantities, prices = abs(self.quantity.floats[rows]), abs(self.price.floats[rows])
        slack = quantities * self.price.finest_step + prices * self.quantity.finest_step * (
            quantities % 1 > 0
        )
        slack = (
            slack / (2 * self.per)
            + (self.amount.finest_step or 1) * (1 + len(self.adjustments)) / 2
        )
        return rows[abs(self.expected(rows) - abs(self.amount.floats[rows])) > slack * 1.000001]


def check_line_amounts(
    view: View, figures: Sequence[NumberColumn], roles: Sequence[Role], tally: Tally
) -> None:
    parts = [(line_item_column(each.title), each) for each in figures if not each.is_percent]
    named = (
        [each for part, each in parts if part == name]
        for name in ("quantity", "unit_price", "amount")
    )
    tried = [
        _best_formula(_Formula(quantity, price, amount), figures, roles)
        for quantity, price, amount in islice(product(*named), _MOST_TRIPLES)
    ]
    if not tried:
        return
    _, formula, rows = max(tried, key=lambda each: each[0])
    failed = formula.failing(rows)
    for other in (
        _formulas(formula._replace(adjustments=()), figures) if formula.adjustments else ()
    ):
        failed = other.failing(failed)  # a fee may apply to some rows, and a duty to others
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
    tally.mismatches += (_mismatch(formula, row, severity) for row in failed)


def _of_kinds_that_hold(view: View, rows: numpy.ndarray, failed: list[int]) -> list[int]:
    """Among trades, a dividend or a foreign share has an amount that is made in another way."""
    for column in view.body.columns if view.dated_columns else ():
        if re.search(_KIND, column.name):
            holding = {column.texts[row] for row in set(rows.tolist()).difference(failed)}
            failed = [row for row in failed if column.texts[row] in holding]
    return failed


def _best_formula(
    plain: _Formula, figures: Sequence[NumberColumn], roles: Sequence[Role]
) -> tuple[int, _Formula, numpy.ndarray]:
    """How many of the first line items it explains, the formula, and all line items."""
    is_item = (plain.quantity.floats != 0) & (plain.price.floats != 0) & (plain.amount.floats != 0)
    if roles.count("data") < len(roles):
        is_item &= [role == "data" for role in roles]
    rows = is_item.nonzero()[0]
    sample, best, most = rows[:_SAMPLE], plain, -1
    for formula in _formulas(plain, figures):
        if (held := len(sample) - len(formula.failing(sample))) > most:
            best, most = formula, held
        if held == len(sample):
            break
    return most, best, rows


def _formulas(plain: _Formula, figures: Sequence[NumberColumn]) -> Iterator[_Formula]:
    """Simplest first."""
    yield from (plain._replace(per=per) for per in _PER)
    others = [each for each in figures if each not in plain[:3]]
    near = sorted(others, key=lambda each: abs(each.index - plain.amount.index))[:_MOST_OTHERS]
    steps = [_Adjustment(*each) for each in product(near, (-1, 1), (True, False))]
    yield from (plain._replace(adjustments=(step,)) for step in steps)
    for discount, tax in product(steps, repeat=2):
        if discount.sign < 0 < tax.sign and discount.column is not tax.column:
            yield plain._replace(adjustments=(discount, tax))


def _mismatch(formula: _Formula, row: int, severity: Severity) -> Mismatch:
    found, step = formula.amount.at(row), Decimal(formula.amount.step(row))
    expected = Decimal(float(formula.expected(row))).quantize(step).copy_sign(Decimal(found))
    columns = (formula.quantity, formula.price, *(each.column for each in formula.adjustments))
    sources = [(row, column.index) for column in columns]
    reason = f"quantity times price{', as adjusted,' * bool(formula.adjustments)} is"
    return Mismatch(
        "line_amount", severity, (row, formula.amount.index), sources, expected, found, reason
    )
