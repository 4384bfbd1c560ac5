"""Whether a column that misses a total is wrong. Most were never meant to add up: prices, rates."""

from collections.abc import Iterator
from math import prod

from gridwright.checks.figures import Figures, speaks_of_rate
from gridwright.checks.mismatches import Mismatch
from gridwright.checks.tally import Tally
from gridwright.checks.totals.column_totals import Down
from gridwright.checks.totals.search import Found
from gridwright.checks.totals.sums import TELLING, Outcome, Sum
from gridwright.core.findings import Severity, counted


class Verdicts:
    def __init__(self, down: Down, tally: Tally) -> None:
        self.down, self.tally = down, tally
        self.additive = {
            line.number
            for found in down.found
            for line, result in zip(down.figures, found.outcomes, strict=True)
            if result.holds and result.bits >= TELLING
        }

    def give(self) -> None:
        for found in self.down.found:
            for line, result in self._stated(found):
                if result.holds:
                    self._count(found.sum, line, result)
                elif _is_comparable(found.sum, line, result):
                    self._fail(found, line, result)

    def _fail(self, found: Found, line: Figures, result: Outcome) -> None:
        severity: Severity = "error" if found.is_proven and result.bits else "doubt"
        mismatch = _mismatch(found.sum, line, result, severity)
        is_wrong = self._is_wrong(found, line, result)
        self.tally.mismatches.append(mismatch._replace(needs_crossing=not is_wrong))

    def _stated(self, found: Found) -> Iterator[tuple[Figures, Outcome]]:
        row = found.sum.total
        for line, result in zip(self.down.figures, found.outcomes, strict=True):
            if result.terms and line.column.texts[row] and not line.is_unknown(row):
                yield line, result

    def _count(self, tried: Sum, line: Figures, result: Outcome) -> None:
        if line.is_rate and result.bits < 3 and result.stated != 100:
            return
        self.tally.totals += 1
        self.tally.confirmed.add((tried.total, line.number))
        if line.is_rate or "%" in line.column.texts[tried.total]:
            return
        if result.excess:
            mismatch = _mismatch(tried, line, result, "doubt")
            self.tally.add_rounded(line, mismatch)
        elif not result.is_trivial:
            self.tally.exact[line.measure] += 1

    def _is_wrong(self, found: Found, line: Figures, result: Outcome) -> bool:
        row, is_additive = found.sum.total, line.number in self.additive
        if result.bits >= TELLING:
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
        if self.down.outline.roles[row] == "data" and result.stated < max(result.terms):
            return False  # a firm called Total, in the middle of a list
        labels = f"{self.down.section_of(row)} {self.down.labels.text(row)}"
        return not speaks_of_rate(labels) and _belies_label(found, line, result)

    def _do_others_hold(self, found: Found, line: Figures) -> list[bool]:
        """For each other column of the same sort that says something of a proven sum."""
        return [
            other.holds
            for beside, other in (self._stated(found) if found.is_proven else ())
            if beside is not line
            and beside.is_rate == line.is_rate
            and (other.bits or not other.holds)
        ]


def _is_comparable(tried: Sum, line: Figures, result: Outcome) -> bool:
    """One blank may be a lost figure. Several are figures that were not kept, yet are counted."""
    rows = [tried.total, *tried.addends]
    if any(map(line.is_unknown, rows)) or len(set(map(line.sign, rows)) - {""}) > 1:
        return False
    blanks = sum(not line.column.texts[row] for row in rows)
    return blanks < 2 or result.excess < 0 or bool(result.bits)


def _belies_label(found: Found, line: Figures, result: Outcome) -> bool:
    """Nothing adds up, but the label says "Total"."""
    if line.is_rate or result.is_trivial or prod(result.terms[:3]) == result.stated:
        return False
    if result.bits and len(found.outcomes) == 1:
        return True
    if found.sum.total < found.sum.plus[0]:  # a total at the top often heads a selection
        expected = result.stated - result.excess
        return bool(max(result.terms) < result.stated < expected < result.stated * 3 / 2)
    return not result.is_like_an_average


def _mismatch(tried: Sum, line: Figures, result: Outcome, severity: Severity) -> Mismatch:
    sources = [(row, line.number) for row in sorted(tried.addends) if line.column.texts[row]]
    side = "above" if tried.plus[0] < tried.total else "below"
    reason = (
        f"the {'difference' if tried.minus else 'sum'} of {counted(len(sources), 'row')} {side} is"
    )
    spot, expected = (tried.total, line.number), result.stated - result.excess
    return Mismatch("column_total", severity, spot, sources, expected, result.stated, reason)
