"""Rows that are labelled as totals, and that no sum accounts for: rows may be missing above them.

The search finds a total by its agreement with its addends, so it is blind when one of them is lost
in every column. Here the label is believed, unless the rows above are plainly not its parts.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from gridwright.checks.mismatches import Tally
from gridwright.checks.number_columns import NumberColumn
from gridwright.checks.totals.column_totals import ColumnTotals, names_balance_row
from gridwright.checks.totals.sums import Sum, SumResult, evaluate
from gridwright.checks.totals.verdicts import column_mismatch, is_comparable
from gridwright.core.findings import Severity
from gridwright.interpret.units import quantities
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.totals import claim, names_result
from gridwright.text.units import names_scale

_REACH = 40  # rows on each side of a total that may be its addends
_MOST = 50  # labelled totals without a sum; a table with more is a list of things called "Total"
_FEW = 8  # earlier totals, among which any two or three are tried
_MAYBE_AMOUNT = (
    r"^(?!.*(?:average|avg|unit|\bper\b|/)).*(?:price|preis|prix|precio|change|margin|term)"
)
_RATIO = r"^estimated|\b(?:per|rate|ratio|percent\w*)\b|%"
_SORT_OF_DEBT = r"\b(?:fixed|floating|variable|adjustable)[- ]+rate\b"  # which is no rate
_STOCK = r"assets|liabilities|debt|equity"
_LESS_A_DEFICIT = r"holders\W* equity|net assets"  # may be far less than its other parts
_FLOW = (
    r"(?:(?:total|net|gross|operating) )*(?:revenues?|sales|turnover|income|profit|earnings)\b"
    r"(?!.*(?:tax|able|advance|received|marketing|accrued|reserve))"
)
_WORDS = re.compile(r"[^\W\d]{4,}").findall


def check_labelled_totals(totals: ColumnTotals, additive: set[int], tally: Tally) -> None:
    """`additive` has the numbers of the columns in which some other total adds up."""
    reported = {row for row, _ in tally.reported}
    columns = [each for each in totals.figures if each.index in additive or not each.is_rate]
    # "Price" and "Change" may be amounts too, and are taken for such where there are no others.
    amounts = [each for each in totals.figures if re.search(_MAYBE_AMOUNT, each.title.lower())]
    proven = {
        each.sum.total: each.sum
        for each in totals.found
        if each.is_proven
        and any(result.holds for result in each.results)
        and each.sum.addends[0] < each.sum.total  # a sum of the rows below ignores those above
    }
    unsettled = {}
    for row in totals.outline.claims.keys() - reported:
        stating = [each for each in columns if _states_amount(each, row)]
        stating = stating or [
            each for each in amounts if _states_amount(each, row) and not each.is_percent
        ]
        is_confirmed = all((row, each.index) in tally.confirmed for each in stating)
        if stating and not (row in proven and is_confirmed):
            unsettled[row] = stating
    for row in sorted(unsettled) if len(unsettled) <= _MOST else ():
        _LabelledTotal(totals, unsettled[row], row, proven.get(row)).check(tally)


def _states_amount(column: NumberColumn, row: int) -> bool:
    is_percent = "%" in column.column.texts[row] and not column.is_percent
    return bool(column.values[row]) and not is_percent and not column.is_unknown(row)


class _LabelledTotal:
    def __init__(
        self, totals: ColumnTotals, columns: Sequence[NumberColumn], row: int, own: Sum | None
    ) -> None:
        self.totals, self.columns, self.row = totals, columns, row
        self.label = re.sub(_SORT_OF_DEBT, "", totals.labels.text(row).lower())
        proven = [each.sum for each in totals.found if each.is_proven]
        self.own = own  # the sum that some of its columns agree with
        self.proven = {each.total for each in proven}
        self.earlier = self.proven | totals.claims.keys()
        taken = {n for each in proven if each.total < row for n in each.addends}
        self.above = [n for n in totals.amount_rows if n < row]
        self.open = [n for n in self.above if n not in taken]  # not yet part of a total
        self.block = self._block()

    def _block(self) -> list[int]:
        """The rows since the last total, section or row of headings."""
        last_total = max((n for n in self.earlier if n < self.row), default=-1)
        rows = [n for n in self.open if n > last_total]
        breaks = (*self.totals.breaks, *filter(self._names_periods, rows))
        start = max((n for n in breaks if rows and n < rows[-1]), default=-1)
        block = [n for n in rows if n > start]
        if block and self._is_starting_point(block[0], block[1:]):
            return block[1:]
        if not block and self.open and self._goes_on_from(self.open[-1]):
            return self.open[-1:]
        return block

    def _names_periods(self, row: int) -> bool:
        """Whether a row heads the columns anew, as "2023 | 2022" does."""
        kinds = [kind_of(column.column.texts[row]) for column in self.columns]
        return len(kinds) > 1 and set(kinds) <= {Kind.YEAR, Kind.PERIOD}

    def _is_starting_point(self, row: int, rest: Sequence[int]) -> bool:
        """Whether a block's first row is no addend: an opening balance, or revenue above costs."""
        text = self.totals.labels.text
        if names_balance_row(text(row)):
            return True
        are_costs = len(rest) > 1 or any(re.search(quantities.COST, text(n).lower()) for n in rest)
        return bool(are_costs and re.search(quantities.COST, self.label) and self._is_flow(row))

    def _goes_on_from(self, other: int) -> bool:
        """Whether this total includes that row, as "Total equity" does "Total parent's equity"."""
        earlier = self.totals.labels.text(other).lower()
        if other == self.row - 1 and "total gross" in earlier and "total net" in self.label:
            return True
        own, others = set(_WORDS(self.label)), set(_WORDS(earlier))
        total_words = {word for word in own if claim(word) == "bare"}
        is_next = other == self.row - 1 and other in self.proven
        if not total_words or (own == others and not is_next):
            return False
        if is_next and others <= own:
            return True
        is_wider = (len(own & others) > 1 or is_next) and self._is_about_as_large(other)
        return own - others <= total_words or is_wider

    def _is_about_as_large(self, other: int) -> bool:
        stated, earlier = (abs(self.columns[0].values[n]) for n in (self.row, other))
        return bool(4 * abs(stated - earlier) < stated)

    def _is_flow(self, row: int) -> bool:
        return re.match(_FLOW, self.totals.labels.text(row).lower()) is not None

    def check(self, tally: Tally) -> None:
        if not self.block:
            return
        likely = sorted(self._likely_sums(), key=self._distance)
        if self.own:  # which may be only the rows that fill the columns that agree
            is_part = not self.own.minus and {*self.own.plus} < {*self.block}
            likely = [self.own, *[Sum(self.row, self.block)] * is_part]
        for tried in likely:
            if short := [each for each in self.columns if self._is_short(each, tried)]:
                break
        if short and not any(self._holds(each, short) for each in self._other_sums()):
            severity: Severity = "error" if self.row in self.totals.outline.set_apart else "doubt"
            result = evaluate(short[0], tried)
            tally.mismatches.append(column_mismatch(tried, short[0], result, severity))
            self.totals.doubted.add(self.row)

    def _likely_sums(self) -> Iterator[Sum]:
        """The block, and with it the totals just before."""
        yield Sum(self.row, self.block)
        before = [n for n in self.open if n < self.block[0]]
        while before and before[-1] in self.earlier:
            yield Sum(self.row, [n for n in self.open if n >= before[-1]])
            before.pop()

    def _distance(self, tried: Sum) -> float:
        return abs(float(evaluate(self.columns[0], tried).excess))

    def _other_sums(self) -> Iterator[Sum]:
        """Sums too speculative to detect a total by, but enough to accept a labelled one."""
        row, block = self.row, self.block[-_REACH:]
        below = [n for n in self.totals.amount_rows if row < n <= row + _REACH]
        yield from self._likely_sums()
        for rows in self.open[-_REACH:], self.above[-_REACH:], below[::-1] * self._may_lead():
            yield from (Sum(row, rows[start:]) for start in range(len(rows)))
        earlier = sorted(n for n in self.earlier if n < block[0])[-_FEW:]
        # Liabilities and equity come to the assets, whichever of their rows are lost.
        may_repeat = block[0] in self.earlier and not re.search("liabilities.*equity", self.label)
        for size in 1, 2, 3:
            for chosen in combinations(earlier, size):
                yield from (Sum(row, [*chosen, *block]), Sum(row, chosen, block))
                if size > 1 or may_repeat:
                    yield Sum(row, chosen)
        for odd in block if len(block) > 1 else ():
            others = [n for n in block if n != odd]
            for tried in Sum(row, others), Sum(row, others, [odd]), Sum(row, [odd], others):
                # Among so many, one is often within rounding by chance.
                if not all(evaluate(column, tried).excess for column in self.columns):
                    yield tried

    def _may_lead(self) -> bool:
        """Whether the indents show that the total stands above its parts."""
        indent, row = self.totals.labels.indent, self.row
        has_next = row + 1 < len(self.totals.outline.roles)
        return has_next and indent(row + 1) > indent(row) >= indent(self.block[-1])

    def _holds(self, tried: Sum, short: Sequence[NumberColumn]) -> bool:
        """Whether a sum holds, with either sign, in the failing columns and in the first."""
        turned = Sum(tried.total, tried.minus, tried.plus)
        return all(
            any(
                (result := evaluate(column, each)).holds and result.terms
                for each in (tried, turned)
            )
            for column in (*short[:2], self.columns[0])
        )

    def _is_short(self, column: NumberColumn, tried: Sum) -> bool:
        """Whether a column's total is at odds with rows that should make it up."""
        result = evaluate(column, tried)
        if result.holds or any(map(column.is_unknown, tried.addends)):
            return False
        if not is_comparable(tried, column, result, blanks_allowed=len(tried.plus) // 2):
            return False
        if not result.terms or result.is_product or not self._are_parts(column):
            return False
        if re.search(quantities.AVERAGED, self.label):  # which is never more than all its rows
            return min(result.terms) > 0 and result.excess > 0 and not re.search(_RATIO, self.label)
        if self.own or column.is_rate:  # it may hold averages or prices
            has_both_signs = min(result.terms) < 0 < max(result.terms)
            return (has_both_signs and not column.is_rate) or not result.is_like_an_average
        if min(result.terms) < 0 or not 0 < result.stated < max(result.terms):
            return True
        if self._adds_rest(result):
            return True
        if re.search(_LESS_A_DEFICIT, self.label) and self.proven:
            return True
        is_far_less = 2 * result.stated < sum(result.terms) and result.is_like_an_average
        is_rest = len(self.totals.outline.roles) == 2 or self.block[-1] in self.proven
        is_remainder = is_rest and 2 * result.stated > result.terms[0]
        return (is_remainder or self._may_have_deductions()) and not is_far_less

    def _adds_rest(self, result: SumResult) -> bool:
        """Whether the rows after a larger one, such as those registered, make up most of it."""
        first, *rest = result.terms
        return len(rest) > 1 and first > result.stated > sum(rest) > result.stated / 2

    def _may_have_deductions(self) -> bool:
        is_statement = any(each.is_proven for each in self.totals.found)
        is_net = names_result(self.label) or self.totals.claims[self.row] != "named"
        return (is_net and self.totals.outline.roles[self.row] != "data") or (
            is_statement and len(self.block) > 1
        )

    def _are_parts(self, column: NumberColumn) -> bool:
        """Whether the rows above can be its parts. In key figures, "Total assets" sums nothing."""
        label, units = self.label, column.typed.row_units
        rows = [n for n in (*self.block, self.row) if column.values[n]]
        if len({n in units and not names_scale(units[n]) for n in rows}) > 1 or names_scale(label):
            return False
        is_stock = re.search(_STOCK, label) and not re.search("revenue|sales|income|expense", label)
        if is_stock and any(map(self._is_flow, self.block)):
            return False
        parts = [self.totals.labels.text(n).lower() for n in self.block]
        counts = {bool(re.match(quantities.COUNTS, each)) for each in (label, *parts)}
        return len(counts) == 1
