"""Totals across the rows: found on a sample of rows, then checked on all."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, count
from math import prod
from operator import add, sub

from gridwright.checks.mismatches import Mismatch, Tally
from gridwright.checks.number_columns import NumberColumn, Value, names_rate
from gridwright.checks.totals.candidates import likely_totals
from gridwright.checks.totals.search import Hints, WeighedSum, find_sums, weigh
from gridwright.checks.totals.sums import CONVINCING_BITS, Sum, SumResult, evaluate
from gridwright.core.findings import Severity, counted
from gridwright.interpret.view import View
from gridwright.text.totals import Claim, claim

_SAMPLE = 6
_SAME_TITLE = 12  # bits needed for a sum over the columns of one title


class _RowLine:
    """A table row as a `SumLine`, whose items are the columns of numbers."""

    is_rate = False

    def __init__(self, figures: Sequence[NumberColumn], row: int) -> None:
        self.figures, self.row = figures, row
        self.values = [column.at(row) for column in figures]

    def pick(self, items: Sequence[int]) -> list[Value]:
        return [self.values[item] for item in items]

    def surely_exceeds(self, items: Sequence[int], limit: Value) -> bool:
        return bool(sum(self.pick(items)) > limit)

    def step(self, item: int) -> Value:
        return self.figures[item].step(self.row)


def check_row_totals(view: View, figures: Sequence[NumberColumn], tally: Tally) -> None:
    percents = [column for column in figures if column.is_percent]
    for alike in [column for column in figures if not column.is_percent], percents:
        if len(alike) > 2:
            for found in _sums(view, alike):
                _check(view, alike, found, tally)


def _sums(view: View, figures: Sequence[NumberColumn]) -> list[WeighedSum]:
    claimed, items = _claims(figures), range(len(figures))
    rows = _sample(view)
    titles = [column.title for column in figures]
    is_grouped = len(set(titles)) + 1 < len(titles)
    lines = [_RowLine(figures, row) for row in rows]
    is_likely = claimed or likely_totals(lines[:3], items)
    found = find_sums(lines, Hints(items, claimed)) if is_likely else []
    if is_grouped:
        weighed = (weigh(lines, tried, _SAME_TITLE) for tried in _by_title(titles, claimed))
        by_title = {each.sum.total: each for each in weighed if each.is_proven}
        found = [f for f in found if f.sum.total not in by_title or not f.sum.minus]
        found += by_title.values()
    by_columns = {frozenset([f.sum.total, *f.sum.addends]): f for f in found if f.is_proven}
    if not by_columns and len(rows) == 1:
        return [each for each in found if _is_plain_sum(figures, each)]
    return list(by_columns.values())


def _is_plain_sum(figures: Sequence[NumberColumn], found: WeighedSum) -> bool:
    """In a table of one row, a sum needs columns of one type and unit, and "Total" last."""
    [result] = found.results
    sorts = {(column.typed.type, column.typed.unit, column.is_rate) for column in figures}
    is_closing = found.sum.total == len(figures) - 1 and claim(figures[-1].title) == "bare"
    is_product = result.terms and prod(result.terms[-2:]) == result.stated
    return is_closing and len(sorts) == 1 and bool(result.bits) and not is_product


def _sample(view: View) -> list[int]:
    """Rows from both ends in turn: the last, being totals, are often the fullest."""
    height, lone = len(view.outline.roles), view.outline.lone
    spread = range(height - 1, -1, -(height // (2 * _SAMPLE) or 1))
    rows = [row for row in spread if row not in lone]
    return list(dict.fromkeys(chain(*zip(rows, reversed(rows), strict=True))))[:_SAMPLE]


def _claims(figures: Sequence[NumberColumn]) -> dict[int, Claim]:
    """A column is a total by any step of its header path, the innermost first."""
    claims = {
        item: claimed
        for item, column in enumerate(figures)
        for step in column.column.path
        if (claimed := claim(step))
    }
    # With no two columns before it to add, a subtotal is an amount before fees or tax.
    return {item: claimed for item, claimed in claims.items() if claimed != "sub" or item > 1}


def _by_title(titles: Sequence[str], claimed: dict[int, Claim]) -> Iterator[Sum]:
    """One group of columns may total the others title by title: "Men" of every region."""
    alike: dict[str, list[int]] = {}
    for item, title in enumerate(titles):
        alike.setdefault(title, []).append(item)
    for items in alike.values():
        if len(items) > 2:
            leads = items[0] in claimed and items[-1] not in claimed
            yield Sum(items[0], items[1:]) if leads else Sum(items[-1], items[:-1])


def _excesses(figures: Sequence[NumberColumn], tried: Sum) -> Iterable[Value]:
    excesses = figures[tried.total].stream()
    for items, operation in (tried.plus, sub), (tried.minus, add):
        for item in items:
            excesses = map(operation, excesses, figures[item].stream())
    return excesses


def _check(view: View, figures: Sequence[NumberColumn], found: WeighedSum, tally: Tally) -> None:
    tried, total = found.sum, figures[found.sum.total]
    inexact = list(compress(count(), _excesses(figures, tried)))
    exact = sum(map(bool, total.stream())) - sum(map(bool, total.pick(inexact)))
    results = dict(_results(figures, tried, inexact))
    failed = [row for row, result in results.items() if not result.holds]
    holding = exact + len(results) - len(failed)
    if len(failed) > max(holding, not found.is_proven):
        return
    tally.totals += holding
    tally.exact[total.measure] += exact
    is_named = any(map(claim, total.column.path))
    are_few = len(failed) <= max(holding // 5, 1)
    is_rule = are_few and (is_named or _is_firm(found))
    # Series that are adjusted one by one miss their total often, and some misses look like slips.
    are_slips = are_few or sum(not results[row].bits for row in failed) <= len(failed) / 4 + 2
    for row, result in results.items():
        mismatch = _mismatch(figures, found, row, result)
        if result.holds and not total.is_percent:
            tally.add_rounded(total, mismatch._replace(is_weak=not is_named))
        elif not result.holds and not tally.confirmed.issuperset(mismatch.cells):
            is_slip = are_slips and result.bits >= CONVINCING_BITS
            is_sure = is_slip or (is_rule and _should_add(view, row, result))
            tally.mismatches.append(mismatch._replace(is_weak=not is_sure))


def _results(
    figures: Sequence[NumberColumn], tried: Sum, rows: Sequence[int]
) -> Iterator[tuple[int, SumResult]]:
    """The sum's result in each of these rows that states both the total and its parts."""
    columns = [figures[item] for item in (tried.total, *tried.addends)]
    for row in rows:
        if columns[0].is_given(row) and not any(c.is_unknown(row) for c in columns):
            result = evaluate(_RowLine(figures, row), tried)
            if result.terms:
                yield row, result


def _is_firm(found: WeighedSum) -> bool:
    """Whether the evidence is strong. Small counts may add up in most rows only by chance."""
    bits = sorted(each.bits for each in found.results if each.holds and each.bits)
    return len(bits) > 1 and bits[len(bits) // 2] >= CONVINCING_BITS


def _should_add(view: View, row: int, result: SumResult) -> bool:
    """Whether a row holds amounts. Rows of rates and averages do not add up across."""
    labels = view.body.columns[: view.outline.label_columns or 1]
    if any(names_rate(column.texts[row]) for column in labels):
        return False
    return bool(result.bits) or not result.is_like_an_average


def _mismatch(
    figures: Sequence[NumberColumn], found: WeighedSum, row: int, result: SumResult
) -> Mismatch:
    tried = found.sum
    severity: Severity = "error" if found.is_proven else "doubt"
    sources = [(row, figures[item].index) for item in sorted(tried.addends)]
    reason = f"the {tried.noun} of {counted(len(sources), 'column')} is"
    cell = row, figures[tried.total].index
    return Mismatch("row_total", severity, cell, sources, result.expected, result.stated, reason)
