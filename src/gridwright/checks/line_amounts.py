"""Line items: quantity times price is the amount, perhaps after a discount or with tax."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from itertools import islice, product
from typing import Any, NamedTuple

from gridwright.checks.mismatches import Mismatch, Tally
from gridwright.checks.number_columns import NumberColumn
from gridwright.core.findings import Severity, counted
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View
from gridwright.text.column_names import line_item_column

_SAMPLE = 60  # rows from which the formula is learnt
_MOST_TRIPLES = 8
_MOST_OTHERS = 4  # columns that may hold a discount, a tax or a fee
_KIND = r"(?i)(?:type|typ|tipo|action|activity|operation)$|currency|währung"
_PER = (1, 100, 1000)  # a price may be in cents, or for a thousand
_NONE = (-1, False)


class _Formula(NamedTuple):
    """With arrays in its fields it is many formulas, and each of them gives a row of results."""

    per: Any = 1
    discount: Any = _NONE  # its place among the other columns, and whether it is a rate
    tax: Any = _NONE

    @property
    def adjustments(self) -> Any:
        return sum(place >= 0 for place, _ in (self.discount, self.tax))


class _Lines(NamedTuple):
    quantity: NumberColumn
    price: NumberColumn
    amount: NumberColumn
    others: Sequence[NumberColumn]

    def expected(self, formula: _Formula, rows: Any) -> Any:
        """The amounts, unsigned, since a refund's sign may be in any column."""
        import numpy as np

        others = np.array([*(each.floats[rows] for each in self.others), np.zeros(len(rows))])
        values = abs(self.quantity.floats[rows] * self.price.floats[rows]) / formula.per
        for (place, is_rate), sign in (formula.discount, -1), (formula.tax, 1):
            stated = abs(others[place, np.arange(len(rows))])
            values = values + sign * stated * np.where(is_rate, values / 100, 1)
        return values

    def fails(self, formula: _Formula, rows: Any) -> Any:
        """Whether each amount is further off than rounding of the three figures explains."""
        quantities, prices = abs(self.quantity.floats[rows]), abs(self.price.floats[rows])
        slack = quantities * self.price.finest_step
        slack += prices * self.quantity.finest_step * (quantities % 1 > 0)
        slack = slack / formula.per + (self.amount.finest_step or 1) * (1 + formula.adjustments)
        gaps = abs(self.expected(formula, rows) - abs(self.amount.floats[rows]))
        return 2 * gaps > slack * 1.000001


def check_line_amounts(
    view: View, figures: Sequence[NumberColumn], roles: Sequence[Role], tally: Tally
) -> None:
    parts = [(line_item_column(each.title), each) for each in figures if not each.is_percent]
    named = (
        [each for part, each in parts if part == name]
        for name in ("quantity", "unit_price", "amount")
    )
    tried = [
        _best_formula(triple, figures, roles) for triple in islice(product(*named), _MOST_TRIPLES)
    ]
    if not tried:
        return
    _, lines, formula, rows = max(tried, key=lambda each: each[0])
    failed = rows[lines.fails(formula, rows)]
    for other in _formulas(len(lines.others)) if formula.adjustments else ():
        if len(failed):  # a fee may apply to some rows, and a duty to others
            failed = failed[lines.fails(other, failed)]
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


def _of_kinds_that_hold(view: View, rows: Any, failed: list[int]) -> list[int]:
    """Among trades, a dividend or a foreign share has an amount that is made in another way."""
    for column in view.body.columns if view.dated_columns else ():
        if re.search(_KIND, column.name):
            holding = {column.texts[row] for row in set(rows.tolist()).difference(failed)}
            failed = [row for row in failed if column.texts[row] in holding]
    return failed


def _best_formula(
    triple: tuple[NumberColumn, ...], figures: Sequence[NumberColumn], roles: Sequence[Role]
) -> tuple[int, _Lines, _Formula, Any]:
    """How many of the first line items it explains, the columns, the formula, and all items."""
    quantity, price, amount = triple
    others = [each for each in figures if each not in triple]
    near = sorted(others, key=lambda each: abs(each.index - amount.index))[:_MOST_OTHERS]
    is_item = (quantity.floats != 0) & (price.floats != 0) & (amount.floats != 0)
    if roles.count("data") < len(roles):
        is_item &= [role == "data" for role in roles]
    lines, rows = _Lines(quantity, price, amount, near), is_item.nonzero()[0]
    held = (~lines.fails(_all_formulas(len(near)), rows[:_SAMPLE])).sum(axis=1)
    return held.max(), lines, _formulas(len(near))[held.argmax()], rows


@cache
def _formulas(others: int) -> list[_Formula]:
    """Simplest first."""
    steps = list(product(range(others), (True, False)))
    single = [_Formula(discount=step) for step in steps] + [_Formula(tax=step) for step in steps]
    single.sort(key=lambda each: max(each.discount, each.tax)[0])
    both = [_Formula(1, off, tax) for off, tax in product(steps, repeat=2) if off[0] != tax[0]]
    return [*map(_Formula, _PER), *single, *both]


@cache
def _all_formulas(others: int) -> _Formula:
    import numpy as np

    return _Formula(*(np.array(each).T[..., None] for each in zip(*_formulas(others), strict=True)))


def _mismatch(lines: _Lines, formula: _Formula, row: int, severity: Severity) -> Mismatch:
    found, step = lines.amount.at(row), Decimal(lines.amount.step(row))
    expected = Decimal(lines.expected(formula, [row]).item()).quantize(step).copy_sign(found)
    others = [lines.others[place] for place, _ in (formula.discount, formula.tax) if place >= 0]
    sources = [(row, column.index) for column in (lines.quantity, lines.price, *others)]
    reason = f"quantity times price{', as adjusted,' * bool(others)} is"
    cell = row, lines.amount.index
    return Mismatch("line_amount", severity, cell, sources, expected, found, reason)
