"""Checks of a table by its own arithmetic and shape."""

from collections.abc import Sequence
from decimal import Context, localcontext
from typing import NamedTuple

from gridwright.checks.balances import check_balance
from gridwright.checks.line_amounts import check_line_amounts
from gridwright.checks.mismatches import Tally, findings_of
from gridwright.checks.number_columns import NumberColumn, number_columns
from gridwright.checks.percentages import check_percentages
from gridwright.checks.row_count import check_row_count
from gridwright.checks.row_shapes import RowShapes
from gridwright.checks.totals.column_totals import ColumnTotals
from gridwright.checks.totals.hidden import WithHidden
from gridwright.checks.totals.labelled import check_labelled_totals
from gridwright.checks.totals.row_totals import check_row_totals
from gridwright.checks.totals.verdicts import TotalsCheck
from gridwright.core.findings import Finding, counted
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View

EXACT = Context(prec=80, traps=[])  # whatever the calling program has set for itself


class CheckReport(NamedTuple):
    roles: Sequence[Role]  # the outline's, with the totals that arithmetic found
    findings: tuple[Finding, ...] = ()
    verified: tuple[str, ...] = ()  # such as "14 totals add up"


def run_checks(view: View) -> CheckReport:
    if view.is_given or not view.options.checks or not view.body.grid_rows:
        return CheckReport(view.outline.roles)
    roles, findings, verified = _arithmetic_with_hidden(view)
    count_findings, count_verified = check_row_count(view, roles)
    findings = (*RowShapes(view, roles).findings(), *count_findings, *findings)
    return CheckReport(roles, findings, (*verified, *count_verified))


def _arithmetic_with_hidden(view: View) -> CheckReport:
    if view.found.with_hidden is None:
        return _arithmetic(view)
    hidden = WithHidden(view, view.found.with_hidden)
    roles, findings, verified = _arithmetic(hidden.view)
    if findings or not verified:  # the total of a filtered list counts only the rows shown
        shown = _arithmetic(view)
        if shown.verified and not shown.findings:
            return shown
    return CheckReport(hidden.roles(roles), tuple(map(hidden.finding, findings)), verified)


def _arithmetic(view: View) -> CheckReport:
    if not (figures := number_columns(view)):
        return CheckReport(view.outline.roles)
    with localcontext(EXACT):
        return _report_on(view, figures)


def _report_on(view: View, figures: list[NumberColumn]) -> CheckReport:
    tally = Tally()
    if rule := check_balance(view, figures, tally):
        figures.remove(rule.balance)
    column_totals = ColumnTotals(view, figures, claimed_only=rule is not None)
    check = TotalsCheck(column_totals, tally)
    check.run()
    check_labelled_totals(column_totals, check.additive, tally)
    roles = column_totals.roles()
    check_row_totals(view, figures, tally)
    check_line_amounts(view, figures, roles, tally)
    check_percentages(view, figures, roles, tally)
    unrounded = tally.beyond_rounding()
    findings = findings_of(view, tally.mismatches + unrounded) + tally.findings
    if totals := tally.totals - len(unrounded):
        tally.verified.insert(0, f"{counted(totals, 'total')} add{'s' * (totals == 1)} up")
    return CheckReport(roles, tuple(findings), tuple(tally.verified))
