"""Checks of a table by its own arithmetic and shape."""

from collections.abc import Sequence
from decimal import Context, localcontext
from typing import NamedTuple

from gridwright.checks.balances import check_balance
from gridwright.checks.date_order import check_dates
from gridwright.checks.figures import Figures, figures_of
from gridwright.checks.mismatches import findings_of
from gridwright.checks.percentages import check_shares
from gridwright.checks.row_count import check_row_count
from gridwright.checks.shape import Shape
from gridwright.checks.tally import Tally
from gridwright.checks.totals.additive_columns import Verdicts
from gridwright.checks.totals.column_totals import Down
from gridwright.checks.totals.hidden import WithHidden
from gridwright.checks.totals.row_totals import check_across
from gridwright.core.findings import Finding, counted
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View

_EXACT = Context(prec=80, traps=[])  # whatever the calling program has set for itself


class Report(NamedTuple):
    roles: Sequence[Role]  # the outline's, with the totals that arithmetic found
    findings: tuple[Finding, ...] = ()
    verified: tuple[str, ...] = ()  # such as "14 totals add up"


def run_checks(view: View) -> Report:
    if not view.options.checks or not view.body.grid_rows:
        return Report(view.outline.roles)
    roles, findings, verified = _arithmetic_with_hidden(view)
    count_findings, count_verified = check_row_count(view, roles)
    findings = (*Shape(view, roles).findings(), *count_findings, *findings)
    return Report(roles, findings, (*verified, *count_verified))


def _arithmetic_with_hidden(view: View) -> Report:
    if view.found.with_hidden is None:
        return _arithmetic(view)
    hidden = WithHidden(view, view.found.with_hidden)
    roles, findings, verified = _arithmetic(hidden.view)
    if findings or not verified:  # the total of a filtered list counts only the rows shown
        shown = _arithmetic(view)
        if shown.verified and not shown.findings:
            return shown
    return Report(hidden.roles(roles), tuple(map(hidden.finding, findings)), verified)


def _arithmetic(view: View) -> Report:
    if not (figures := figures_of(view)):
        return Report(view.outline.roles)
    with localcontext(_EXACT):
        return _report_on(view, figures)


def _report_on(view: View, figures: list[Figures]) -> Report:
    tally = Tally()
    if rule := check_balance(view, figures, tally):
        check_dates(view, tally)
        figures.remove(rule.balance)
    down = Down(view, figures, claimed_only=rule is not None)
    Verdicts(down, tally).give()
    roles = down.roles()
    check_across(view, figures, tally)
    check_shares(view, figures, roles, tally)
    unrounded = tally.beyond_rounding()
    findings = findings_of(view, tally.mismatches + unrounded) + tally.findings
    if totals := tally.totals - len(unrounded):
        tally.verified.insert(0, f"{counted(totals, 'total')} add{'s' * (totals == 1)} up")
    return Report(roles, tuple(findings), tuple(tally.verified))
