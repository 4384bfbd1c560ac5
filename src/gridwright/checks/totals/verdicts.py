"""Whether a column that misses a total is wrong. Most were never meant to add up: prices, rates."""

from collections.abc import Iterator

from gridwright.checks.mismatches import Mismatch, Tally
from gridwright.checks.number_columns import NumberColumn, names_rate
from gridwright.checks.totals.column_totals import ColumnTotals
from gridwright.checks.totals.search import WeighedSum
from gridwright.checks.totals.sums import CONVINCING_BITS, Sum, SumResult
from gridwright.core.findings import Severity, counted

_TWO_WHOLES = 200  # percent


class TotalsCheck:
    def __init__(self, totals: ColumnTotals, tally: Tally) -> None:
        self.totals, self.tally = totals, tally
        self._totals = {found.sum.total for found in totals.found}
        self.additive = {
            line.index
            for found in totals.found
            for line, result in zip(totals.figures, found.results, strict=True)
            if result.holds and result.bits >= CONVINCING_BITS
        }

    def run(self) -> None:
        for found in self.totals.found:
            for line, result in self._stated(found):
                if result.holds:
                    self._count(found.sum, line, result)
                elif is_comparable(found.sum, line, result) and self._is_complete(found, line):
                    self._fail(found, line, result)

    def _is_complete(self, found: WeighedSum, line: NumberColumn) -> bool:
        """Whether every subtotal among the addends is filled in, in this column."""
        subtotals = self._totals.intersection(found.sum.addends)
        return all(line.column.texts[row] for row in subtotals)

    def _fail(self, found: WeighedSum, line: NumberColumn, result: SumResult) -> None:
        is_set_apart = found.sum.total in self.totals.outline.set_apart
        is_sure = result.bits if found.is_proven else is_set_apart
        severity: Severity = "error" if is_sure else "doubt"
        mismatch = column_mismatch(found.sum, line, result, severity)
        is_wrong = self._is_wrong(found, line, result)
        self.tally.mismatches.append(mismatch._replace(is_weak=not is_wrong))
        if is_wrong and found.sum.total in self.totals.outline.claims:
            self.totals.doubted.add(found.sum.total)

    def _stated(self, found: WeighedSum) -> Iterator[tuple[NumberColumn, SumResult]]:
        row = found.sum.total
        for line, result in zip(self.totals.figures, found.results, strict=True):
            if result.terms and line.column.texts[row] and not line.is_unknown(row):
                yield line, result

    def _count(self, tried: Sum, line: NumberColumn, result: SumResult) -> None:
        if line.is_rate and result.bits < 3 and result.stated != 100:
            return
        self.tally.totals += 1
        self.tally.confirmed.add((tried.total, line.index))
        if line.is_rate or "%" in line.column.texts[tried.total]:
            return
        if result.excess:
            mismatch = column_mismatch(tried, line, result, "doubt")
            self.tally.add_rounded(line, mismatch)
        elif not result.is_trivial:
            self.tally.exact[line.measure] += 1

    def _is_wrong(self, found: WeighedSum, line: NumberColumn, result: SumResult) -> bool:
        row, is_additive = found.sum.total, line.index in self.additive
        is_no_whole = result.is_like_an_average or sum(result.terms) > _TWO_WHOLES
        if line.is_percent and is_no_whole and not is_additive and result.stated != 100:
            return False
        if result.bits >= CONVINCING_BITS:
            return is_additive or not line.is_rate or abs(result.excess) >= 10 * line.step(row)
        if not result.stated:
            return is_additive and not result.is_trivial
        if line.is_percent and result.stated == 100:
            return not result.is_like_an_average
        if is_additive and found.is_proven:
            return bool(result.bits) or not result.is_like_an_average
        if others := self._do_others_hold(found, line):  # a column is like those beside it
            if result.bits and all(others):
                return True
            is_likely = 2 * sum(others) > len(others) and not line.is_rate
            return is_likely and not result.is_like_an_average
        if found.is_proven and result.bits >= 1 and not line.is_rate:
            return True
        if self.totals.outline.roles[row] == "data" and result.stated < max(result.terms):
            return False  # a firm called Total, in the middle of a list
        labels = f"{self.totals.section_of(row)} {self.totals.labels.text(row)}"
        return not names_rate(labels) and _contradicts_label(found, line, result)

    def _do_others_hold(self, found: WeighedSum, line: NumberColumn) -> list[bool]:
        """Whether a proven sum holds in each other column of the same sort (rate or amount)."""
        return [
            other.holds
            for beside, other in (self._stated(found) if found.is_proven else ())
            if beside is not line
            and beside.is_rate == line.is_rate
            and (other.bits or not other.holds)
        ]


def is_comparable(
    tried: Sum, line: NumberColumn, result: SumResult, blanks_allowed: int = 1
) -> bool:
    """Whether a miss can be judged. One blank addend may be lost; several are unpublished."""
    if len(result.terms) > 1 and set(result.terms) == {result.stated}:
        return False  # a figure that holds for the whole group, such as its registered voters
    rows = [tried.total, *tried.addends]
    if any(map(line.is_unknown, rows)) or len(set(map(line.sign, rows)) - {""}) > 1:
        return False
    blanks = sum(not line.column.texts[row] for row in rows)
    return blanks <= max(blanks_allowed, 1) or result.excess < 0 or bool(result.bits)


def _contradicts_label(found: WeighedSum, line: NumberColumn, result: SumResult) -> bool:
    """Whether to report a row labelled "Total" that adds up in no column."""
    if line.is_rate or result.is_trivial or result.is_product:
        return False
    if result.bits and len(found.results) == 1:
        return True
    if found.sum.total < found.sum.plus[0]:  # a total at the top often heads a selection
        return bool(max(result.terms) < result.stated < result.expected < result.stated * 3 / 2)
    return not result.is_like_an_average


def column_mismatch(
    tried: Sum, line: NumberColumn, result: SumResult, severity: Severity
) -> Mismatch:
    sources = [(row, line.index) for row in sorted(tried.addends) if line.column.texts[row]]
    side = "above" if tried.plus[0] < tried.total else "below"
    reason = f"the {tried.noun} of {counted(len(sources), 'row')} {side} is"
    cell = tried.total, line.index
    return Mismatch("column_total", severity, cell, sources, result.expected, result.stated, reason)
