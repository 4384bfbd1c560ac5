"""Running balances, each the one before plus the movements, and the order of their dates."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, compress, count, islice, pairwise, product
from operator import add, gt, itemgetter, lt, not_, sub
from typing import Any, NamedTuple

from gridwright.checks.mismatches import Mismatch, Tally, cell_name, formatted, quoted
from gridwright.checks.number_columns import NumberColumn, Value
from gridwright.core.findings import Finding, counted
from gridwright.interpret.view import View
from gridwright.text.column_names import names_balance
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.numbers import parse_number
from gridwright.text.units import is_currency

_OPENING = "(?i)opening|beginning|starting|previous|anfang|alter |initial|ancien"
_HAS_DIGIT = re.compile(r"\d").search
_SAMPLE = 12  # steps from which the rule is learnt
_PREFILTER_ROWS = 7
_HEAD = 200  # rows in which to look for those steps
_REACH = 100  # rows beside a carried balance in which to look for a printed one
_NEARBY = 5  # columns that may hold a balance's movements


class BalanceRule(NamedTuple):
    balance: NumberColumn
    plus: tuple[NumberColumn, ...]
    minus: tuple[NumberColumn, ...]
    newest_first: bool
    unsigned: bool = False  # the direction of each amount is told elsewhere, as by "Dr" and "Cr"

    def movements(self, rows: Sequence[int]) -> list[Value]:
        moved: list[Value] = [0] * len(rows)
        for columns, operation in (self.plus, add), (self.minus, sub):
            for column in columns:
                moved = list(map(operation, moved, column.pick(rows)))
        return moved


class _Step(NamedTuple):
    """From one printed balance to the next. Some statements print only one for each day."""

    rows: Sequence[int]  # whose movements it covers; the last has the balance
    previous: int
    excess: Value  # of the printed balance over the one that follows from the movements


def check_balance(view: View, figures: Sequence[NumberColumn], tally: Tally) -> BalanceRule | None:
    """Find and check the table's running balance, if it has one."""
    outline = view.outline
    if len(figures) < 2:
        return None
    rows: Sequence[int] = range(len(outline.roles))
    if outline.lone or outline.claims:
        rows = [row for row in rows if outline.roles[row] == "data"]
    rule = _find_rule(view, figures, rows)
    if rule is None:
        return None
    held, failed = _walk(rule, rows[::-1] if rule.newest_first else rows)
    accounts = _account_columns(view, rule, rows, failed)
    failed = [step for step in failed if _is_comparable(view, rule, step, accounts)]
    failed = _without_reordered(rule, failed)
    beyond = [step for step in failed if abs(step.excess) > rule.balance.step(step.rows[-1])]
    slips = len(failed) - len(beyond)
    if slips > 2 and 20 * slips > held:  # a schedule whose figures are rounded
        held, failed = held + slips, beyond
    if len(failed) > (held + 1 if _is_statement(view, rule) else held // 4):
        return None
    tally.mismatches += _mismatches(rule, failed)
    tally.findings += _check_carried(view, rule)
    tally.verified.append(
        f"{counted(held, 'running balance')} follow{'s' * (held == 1)} from the amounts"
    )
    is_sound_export = view.found.delimiter and not failed  # whose dates cannot be misread
    if not is_sound_export and all(len(set(texts)) == 1 for texts in accounts):
        _check_dates(view, tally)
    return rule


def _is_statement(view: View, rule: BalanceRule) -> bool:
    """Whether this is an account statement: it has dates, or only one column named a balance."""
    columns, middle = view.body.columns, len(view.outline.roles) // 2
    is_dated = any(kind_of(column.texts[middle]) is Kind.DATE for column in columns)
    is_alone = sum(names_balance(column.name) for column in columns) == 1
    return names_balance(rule.balance.title) and (is_dated or is_alone)


def _find_rule(
    view: View, figures: Sequence[NumberColumn], rows: Sequence[int]
) -> BalanceRule | None:
    if len(rows) < 3:
        return None
    named = [column for column in figures if names_balance(column.title)]
    for balance in named[::-1][:3] or figures[:-3:-1]:
        place = figures.index(balance)
        others = [*figures[place + 1 : place + 3], *figures[:place][::-1]][:_NEARBY]
        if not named and not _moves_with(view, balance, others, rows[:_PREFILTER_ROWS]):
            continue
        printed = (n for n, row in enumerate(rows[:_HEAD]) if balance.given[row] is not None)
        places = list(islice(printed, _SAMPLE + 1))
        if len(places) < 3:
            continue
        sample = rows[places[0] : places[-1] + 1]
        rules = _rules(balance, others, 3 if named else 2)
        support, rule = _best_supported(rules, sample, len(places) - 1)
        if support >= (max(len(places) // 3, 1) if named else max(0.6 * len(places), 3)):
            rare = [column for column in others if not any(column.pick(sample[1:-1]))]
            return _with_rare_columns(rule, rare, rows)
    return None


def _with_rare_columns(
    rule: BalanceRule, rare: Sequence[NumberColumn], rows: Sequence[int]
) -> BalanceRule:
    """The first rows may all be debits, and so say nothing of the credits."""
    for column in () if rule.unsigned else rare:
        if column not in (*rule.plus, *rule.minus):
            plus, minus = (*rule.plus, column), (*rule.minus, column)
            rules = rule, rule._replace(plus=plus), rule._replace(minus=minus)
            _, rule = _best_supported(rules, rows, len(rows) - 1)
    return rule


def _moves_with(
    view: View, balance: NumberColumn, others: Sequence[NumberColumn], rows: Sequence[int]
) -> bool:
    """A quick test of whether the balance's changes appear as amounts in another column."""
    printed, texts = balance.pick(rows), balance.column.texts
    if not all(printed[1:]) and any(not _HAS_DIGIT(texts[row]) for row in rows[1:]):
        # With one balance a day, its changes are sums of amounts.
        return bool(view.dated_columns) and len(others) <= 2 and any(printed)
    amounts = list(zip(*[column.pick(rows) for column in others], strict=True))
    misses = 0
    for n in range(1, len(rows)):
        change, beside = printed[n] - printed[n - 1], amounts[n - 1] + amounts[n]
        is_there = change in beside or -change in beside
        misses += not is_there or (-10 < change < 10 and not change % 1)
        if misses > 2:
            return False
    return misses + 2 < len(rows)


def _rules(
    balance: NumberColumn, others: Sequence[NumberColumn], most: int
) -> Iterator[BalanceRule]:
    """The rules to try, simplest first, so that a column that is never used stays out."""
    for size in range(1, most + 1):
        for columns in combinations(others[: _NEARBY - (size > 2)], size):
            for *signs, newest_first in product((False, True), repeat=size + 1):
                plus = tuple(c for c, is_minus in zip(columns, signs, strict=True) if not is_minus)
                yield BalanceRule(
                    balance, plus, tuple(c for c in columns if c not in plus), newest_first
                )
    for column in others:
        if min(column.values) >= 0:
            yield from (
                BalanceRule(balance, (column,), (), turned, True) for turned in (False, True)
            )


def _best_supported(
    rules: Iterable[BalanceRule], rows: Sequence[int], steps: int
) -> tuple[float, BalanceRule]:
    tried = []
    for rule in rules:
        held, _ = _walk(rule, rows[::-1] if rule.newest_first else rows)
        tried.append((held - 1.5 * rule.unsigned, rule))
        if held == steps and not rule.unsigned:
            break
    return max(tried, key=itemgetter(0))


def _walk(rule: BalanceRule, rows: Sequence[int]) -> tuple[int, list[_Step]]:
    """How many steps with a movement hold, and the steps that fail."""
    balances = rule.balance.given
    held, failed = 0, []
    previous, start, moved = -1, 0, 0
    for end, (row, movement) in enumerate(zip(rows, rule.movements(rows), strict=True), 1):
        moved += movement
        if (balance := balances[row]) is None:
            continue
        if previous >= 0:
            change = balance - balances[previous]
            if change == moved or (rule.unsigned and change == -moved):
                held += moved != 0
            elif not rule.unsigned or end - start == 1:
                moved = -moved if rule.unsigned and change < 0 else moved
                failed.append(_Step(rows[start:end], previous, change - moved))
        previous, start, moved = row, end, 0
    return held, failed


def _without_reordered(rule: BalanceRule, failed: list[_Step]) -> list[_Step]:
    """Banks list a day's entries in any order. Then each starts from a balance left by another."""
    balances = rule.balance.given
    starts = [balances[step.previous] + step.excess for step in failed]
    unused = {balances[step.previous] for step in failed}
    reordered = [start in unused for start in starts]
    return failed if sum(reordered) < 2 else list(compress(failed, map(not_, reordered)))


def _account_columns(
    view: View, rule: BalanceRule, rows: Sequence[int], failed: list[_Step]
) -> list[Sequence[str]]:
    """The texts that change only where the balance breaks, as an account or a currency does."""
    breaks = {max(step.previous, step.rows[-1]) for step in failed}
    printed = list(filter(rule.balance.is_given, rows)) if failed else []
    held = [pair for pair in pairwise(printed) if pair[1] not in breaks]
    return [
        column.texts
        for column, typed in zip(view.body.columns, view.typed, strict=True)
        if typed.type in ("text", "integer")
        and (len(held) > 2 or is_currency(column.texts[rows[0]]))
        and all(column.texts[above] == column.texts[row] != "" for above, row in held)
    ]


def _is_comparable(
    view: View, rule: BalanceRule, step: _Step, accounts: list[Sequence[str]]
) -> bool:
    """Whether a step can be judged: its amounts are known, and no other account starts in it."""
    columns, last = (*rule.plus, *rule.minus, rule.balance), step.rows[-1]
    if any(column.is_unknown(row) for column in columns for row in step.rows):
        return False
    if any("" != texts[step.previous] != texts[last] != "" for texts in accounts):
        return False
    between = view.outline.roles[min(step.previous, last) : max(step.previous, last)]
    if "section" in between or "total" in between or "subtotal" in between:
        return False
    opens = any(re.search(_OPENING, column.texts[last]) for column in view.body.columns)
    return not opens or any(rule.movements(step.rows))


def _mismatches(rule: BalanceRule, failed: list[_Step]) -> Iterator[Mismatch]:
    """A wrong balance fails its own step and the next, by opposite amounts: it is named once."""
    undone = {(step.previous, -step.excess) for step in failed}
    wrong_balances = {step.rows[-1] for step in failed if (step.rows[-1], step.excess) in undone}
    for rows, previous, excess in failed:
        if previous in wrong_balances and rows[-1] not in wrong_balances:
            continue
        amounts = [
            (row, column.index)
            for row in rows
            for column in (*rule.plus, *rule.minus)
            if column.column.texts[row] and rows[-1] not in wrong_balances
        ]
        found = rule.balance.values[rows[-1]]
        reason = "the balance before it and the amounts give"
        cell = rows[-1], rule.balance.index
        yield Mismatch("balance", "error", cell, amounts, found - excess, found, reason)


def _check_carried(view: View, rule: BalanceRule) -> Iterator[Finding]:
    """Carried balances show rows that were lost before the first balance or after the last."""
    balance = rule.balance
    for before, texts, grid_row in () if rule.unsigned else view.body.carried:
        stated = parse_number(texts[balance.index], balance.typed.decimal_mark)
        expected = list(_balances_at(rule, before))
        if stated and expected and stated.value not in expected:
            message = (
                f"row {grid_row + 1}: found {formatted(stated.value)} carried over,"
                f" but the rows beside it give {formatted(expected[0])}"
            )
            yield Finding("balance", "error", message, ((grid_row, balance.column.grid_cols[-1]),))


def _balances_at(rule: BalanceRule, before: int) -> Iterator[Value]:
    """The balance just above a body row, as it follows from the earlier rows and from the later."""
    given = rule.balance.given
    above = range(before - 1, max(before - _REACH, -1), -1)
    below = range(before, min(before + _REACH, len(given)))
    earlier, later = (below, above) if rule.newest_first else (above, below)
    for steps, row in enumerate(earlier):
        if given[row] is not None:
            yield given[row] + sum(rule.movements(earlier[:steps]))
            break
    for steps, row in enumerate(later, 1):
        if given[row] is not None:
            yield given[row] - sum(rule.movements(later[:steps]))
            break


def _check_dates(view: View, tally: Tally) -> None:
    """Report dates that are out of order, unless some column of dates is wholly in order."""
    if not (dated := view.dated_columns):
        return
    strays, number, size = min((_strays(view, n) for n in dated), key=lambda each: len(each[0]))
    if not strays:
        if size > 2:
            tally.verified.append(f"{counted(size, 'date')} are in order")
    elif len(strays) <= max(size // 5, 1):  # with more, the rows are sorted by something else
        text = view.body.columns[number].texts[strays[0]]
        more = f" ({counted(len(strays), 'date')} are)" if strays[1:] else ""
        message = f"{cell_name(view, (strays[0], number))}: {quoted(text)} is out of order{more}"
        cells = tuple(view.position(row, number) for row in strays)
        tally.findings.append(Finding("date_order", "doubt", message, cells))


def _strays(view: View, number: int) -> tuple[list[int], int, int]:
    values, roles = view.typed[number].values, view.outline.roles
    rows = [row for row, value in enumerate(values) if value is not None and roles[row] == "data"]
    dates = [values[row] for row in rows]
    turns, before = min(
        ((list(compress(count(), map(wrong, dates, dates[1:]))), wrong) for wrong in (gt, lt)),
        key=lambda each: len(each[0]),
    )
    turns = [n for n in turns if all(role == "data" for role in roles[rows[n] : rows[n + 1]])]
    return [rows[_culprit(dates, n, before)] for n in turns], number, len(rows)


def _culprit(dates: Sequence[Any], turn: int, wrong: Any) -> int:
    """Of two dates in the wrong order, the one without which the rest are in order."""
    if turn + 2 < len(dates) and not wrong(dates[turn], dates[turn + 2]):
        return turn + 1
    return turn if not turn or not wrong(dates[turn - 1], dates[turn + 1]) else turn + 1
