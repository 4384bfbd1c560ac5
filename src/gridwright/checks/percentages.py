"""Percentages that add to 100 without a total that says so."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby

from gridwright.checks.mismatches import BodyCell, Mismatch, Tally, formatted, quoted, row_name
from gridwright.checks.number_columns import NumberColumn, Value
from gridwright.checks.totals.sums import is_about
from gridwright.core.findings import Finding, counted
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.view import View

_SHARE = (
    r"(?i)(?<!per )\bshare\b|of (?:the )?total|\bweight(?:ing)?\b|allocation|distribution|\bmix\b"
    r"|proportion|composition|anteil|répartition|participación|aandeel|доля|構成比|占比"
)
_REST = (
    r"(?i)(?:all )?others?\b|rest\b|remain|sonstige|andere|übrige|autres|otr[oa]s|altr[ie]|прочие"
    r"|その他|其他"
)
_SAMPLE = 20
_MOST_SLACK = 10  # twice what rounding may add or take
_FAR_OFF = 1000  # more than one misplaced decimal point makes of a whole


def check_percentages(
    view: View, figures: Sequence[NumberColumn], roles: Sequence[Role], tally: Tally
) -> None:
    percents = [column for column in figures if column.is_percent]
    if not percents:
        return
    if wholes := _check_columns(view, figures, roles, tally) + _check_rows(view, percents, tally):
        tally.verified.append(
            f"{counted(wholes, 'set')} of percentages add{'s' * (wholes == 1)} to 100"
        )


def _is_whole(values: Sequence[Value], step: Value) -> bool:
    slack = min(step * len(values), _MOST_SLACK)
    return len(values) > 1 and 2 * abs(sum(values) - 100) <= slack and min(values) >= 0


def _step(column: NumberColumn, rows: Sequence[int]) -> Value:
    return min(map(column.step, rows[:4]))


def _blocks(percents: Sequence[NumberColumn], roles: Sequence[Role]) -> Sequence[Sequence[int]]:
    """The sets of rows that may add to 100: each section's, or else all data rows together."""
    if roles.count("data") == len(roles):
        return [range(len(roles))]
    runs = groupby(range(len(roles)), roles.__getitem__)
    blocks = [list(rows) for role, rows in runs if role == "data"]
    if len(blocks) == 1 or any(_adds_up(c, rows) for c in percents for rows in blocks[:3]):
        return blocks
    return [[row for block in blocks for row in block]]


def _adds_up(column: NumberColumn, rows: Sequence[int]) -> bool:
    is_near = is_about(column, rows, 100, _MOST_SLACK // 2)
    return is_near and _is_whole(column.pick(rows), _step(column, rows))


def _check_columns(
    view: View, figures: Sequence[NumberColumn], roles: Sequence[Role], tally: Tally
) -> int:
    percents = [column for column in figures if column.is_percent]
    blocks = _blocks(percents, roles)
    sets = [
        (column, rows, _adds_up(column, rows))
        for column in percents
        for rows in blocks
        if len(rows) > 1
    ]
    wholes = sum(is_whole for _, _, is_whole in sets)
    others_are = 3 * wholes >= 2 * len(sets)
    judged = {number for _, number in tally.reported}
    for column, rows, is_whole in sets:
        if is_whole or column.index in judged or column.surely_exceeds(rows, _FAR_OFF):
            continue
        total = sum(values := column.pick(rows))
        if total > _FAR_OFF or any(map(column.is_unknown, rows)):
            continue
        is_one_off = total - max(values) <= 100 + _MOST_SLACK
        if is_one_off and (odd := _out_of_proportion(column, figures, rows)):
            tally.mismatches.append(odd)
        elif _is_meant_as_whole(view, column, rows, total, others_are):
            about = f"column {quoted(column.column.name)}"
            tally.findings.append(_finding(view, about, total, [(r, column.index) for r in rows]))
    return wholes


def _is_meant_as_whole(
    view: View, column: NumberColumn, rows: Sequence[int], total: Value, others_are: bool
) -> bool:
    """Whether shares should add to 100. A top ten comes to less, overlapping ones to more."""
    if not 50 < total < 190 or min(column.pick(rows)) < 0 or total in column.pick(rows):
        return False
    if others_are or not re.search(_SHARE, column.column.name):
        return others_are
    if len(set(map(len, view.outline.paths[rows[0] : rows[-1] + 1]))) > 1:
        return False
    return bool(total > 100 or re.match(_REST, view.body.columns[0].texts[rows[-1]]))


def _out_of_proportion(
    column: NumberColumn, figures: Sequence[NumberColumn], rows: Sequence[int]
) -> Mismatch | None:
    """The one percentage that is not its row's share of the amounts in the column before."""
    amounts = next((c for c in reversed(figures) if c.index < column.index), None)
    if amounts is None or amounts.is_percent or sum(map(bool, column.pick(rows))) < 3:
        return None
    whole, step = Decimal(sum(amounts.pick(rows))), _step(column, rows)
    odd = []
    for row in rows if whole else ():
        share = 100 * amounts.values[row] / whole
        if abs(share - column.values[row]) > step:
            odd.append((row, share))
        if len(odd) > 1:
            return None
    if not odd:
        return None
    row, share = odd[0]
    reason = f"its share of column {quoted(amounts.column.name)} is"
    expected, cell = share.quantize(Decimal(step)), (row, column.index)
    return Mismatch("percentages", "error", cell, (), expected, column.values[row], reason)


def _check_rows(view: View, percents: Sequence[NumberColumn], tally: Tally) -> int:
    """Where nearly every row adds to 100, the others should."""
    lone, height = view.outline.lone, len(view.outline.roles)
    sample = [row for row in range(min(height, _SAMPLE)) if row not in lone]
    parts = [c for c in percents if any(v and v != 100 for v in c.pick(sample))]
    if len(parts) < 2:
        return 0
    step = min(_step(column, sample) for column in parts)
    first_rows = zip(*[column.pick(sample) for column in parts], strict=True)
    if 2 * sum([_is_whole(values, step) for values in first_rows]) <= len(sample):
        return 0
    lines = list(zip(*(column.values for column in parts), strict=True))
    filled = [row for row, line in enumerate(lines) if any(line)]
    failed = [row for row in filled if sum(lines[row]) != 100 and not _is_whole(lines[row], step)]
    if len(failed) > max(len(filled) // 5, 1) or len(filled) < 2:
        return 0
    judged = {row for row, _ in tally.reported}
    for row in failed:
        is_several = abs(sum(lines[row]) - 200) <= step * len(parts)  # two wholes side by side
        if not (row in judged or is_several or any(column.is_unknown(row) for column in parts)):
            cells = [(row, column.index) for column in parts]
            tally.findings.append(_finding(view, row_name(view, row), sum(lines[row]), cells))
    return len(filled) - len(failed)


def _finding(view: View, about: str, total: Value, cells: Sequence[BodyCell]) -> Finding:
    message = f"{about}: the percentages add to {formatted(total)}, not 100"
    return Finding("percentages", "doubt", message, tuple(view.position(*cell) for cell in cells))
