"""Which rows are totals or nested subtotals of others."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence

from gridwright.checks.number_columns import NumberColumn
from gridwright.checks.totals.search import Hints, WeighedSum, find_sums, weigh
from gridwright.checks.totals.sums import Sum
from gridwright.core.packed import joined
from gridwright.interpret.rows.labels import RowLabels, repeats
from gridwright.interpret.rows.roles import Role
from gridwright.interpret.units.quantities import COST
from gridwright.interpret.view import View
from gridwright.text.shapes import rows_matching
from gridwright.text.totals import (
    Claim,
    claim,
    names_average,
    names_result,
    names_summary,
    names_whole,
)

_BALANCE = (
    r"(?i)(?:(?:beginning|ending|opening|closing) )?balances?(?:$|,| at| as )"
    r"|(?:outstanding|(?:non-?|un)vested)(?:,| at| as )"
)
_PROFIT = "(?i)profit|income|margin|earnings|loss|ebit|ergebnis|gewinn|résultat"
_LONGEST_STATEMENT = 150
_LONGEST_GROUPED = 5000  # rows
_SAME_LABEL = 12  # bits needed for a sum over the rows of one label
_UNSUMMED_LINES = 30  # misses in succession, after which this is no section of totals
_MANY_PARTS = 4  # so many rows after a figure are its parts, rather than steps to a remainder
_OF_WHICH = (
    r"(?m)^\W{0,3}(?:of which|thereof|davon|darunter|dont|di cui|waarvan|в том числе|うち|其中)"
)
_LAST = 3  # rows at the end in which to look for averages


def names_balance_row(label: str) -> bool:
    return re.match(_BALANCE, label) is not None


class ColumnTotals:
    def __init__(self, view: View, figures: Sequence[NumberColumn], *, claimed_only: bool) -> None:
        self.view, self.figures, self.outline = view, figures, view.outline
        outline = view.outline
        self.labels = RowLabels(view.body, view.grid, outline.label_columns, outline.lone)
        self.breaks = [row for row in outline.lone if outline.roles[row] == "section"]
        self.averages = closing_averages(view, figures)
        self.found: list[WeighedSum] = []
        self.doubted: set[int] = set()  # totals by their labels, which no sum has proven
        self.claims = claims = self._claims()
        groups = row_groups(view, figures, self.averages)
        self.amount_rows = groups[0]
        tests = self._is_result, self._heads, self._is_profit
        for rows in groups:
            own = {row: claims[row] for row in rows if row in claims} if claims else {}
            hints = Hints(rows, own, self.breaks, *tests, claimed_only)
            self.found += filter(self._is_meant, find_sums(figures, hints))
        if self._may_close_with_totals():
            self._add_sums_by_label()

    def _is_meant(self, found: WeighedSum) -> bool:
        """Whether a sum is no coincidence. A dated row with no total's label is a record."""
        row = found.sum.total
        if row in self.claims:
            return True
        dated = (self.view.typed[number].values for number in self.view.dated_columns)
        return not any(dates[row] and dates[row - 1] for dates in dated)

    def _claims(self) -> dict[int, Claim]:
        claims = {**self._closing_balances(), **self.outline.claims}
        return {row: "bare" if self._repeats_heading(row) else kind for row, kind in claims.items()}

    def _repeats_heading(self, row: int) -> bool:
        """Under a section or a column "Revenue", "Total revenue" is as plain as "Total"."""
        label = self.labels.text(row)
        if repeats(label, self.section_of(row)):
            return True
        return label.lower() in [f"total {line.title.lower()}" for line in self.figures]

    def _closing_balances(self) -> dict[int, Claim]:
        """Balance rows that follow an earlier balance and its movements count as totals."""
        labels = self.view.body.columns[0].texts
        if len(labels) > _LONGEST_STATEMENT or not self.labels.count:
            return {}
        balances = [row for row, label in enumerate(labels) if names_balance_row(label)]
        return dict.fromkeys(balances[1:], "named")

    def section_of(self, row: int) -> str:
        above = bisect(self.breaks, row)
        return self.labels.text(self.breaks[above - 1]) if above else ""

    def _is_result(self, row: int) -> bool:
        """By its words, or by having none."""
        text = self.labels.text(row) or self._inner_label(row)
        return not text.strip("*") or names_result(text)

    def _inner_label(self, row: int) -> str:
        """Beside a blank that stands for the label above."""
        texts = (column.texts[row] for column in self.view.body.columns[: self.figures[0].index])
        return next(filter(None, texts), "")

    def _is_profit(self, tried: Sum) -> bool:
        """Whether the labels describe this difference: a profit is one row less rows of costs."""
        text = self.labels.text
        is_step = len(tried.plus) == 1 and tried.minus and re.search(_PROFIT, text(tried.total))
        return bool(is_step) and all(re.search(COST, text(row).lower()) for row in tried.minus)

    def _heads(self, first: int, last: int) -> bool:
        """Whether `first` is the total of the rows down to `last`, and `last` no remainder."""
        labels = self.labels
        if last in self.outline.claims or self._is_result(last):
            return False
        if names_whole(labels.text(first)):
            return True
        return last - first >= _MANY_PARTS or (
            labels.indent(last) == labels.indent(first + 1) and self._stands_out(first, last)
        )

    def _stands_out(self, row: int, other: int) -> bool:
        labels = self.labels
        is_bolder = labels.is_bold(row) > labels.is_bold(other)
        return is_bolder or labels.indent(row) < labels.indent(other)

    def _may_close_with_totals(self) -> bool:
        """Whether the last section may total the others. In a long list its name must say so."""
        outline, last = self.outline, len(self.outline.roles) - 1
        if outline.grouped:
            return True
        if last > _LONGEST_GROUPED:
            names = self.section_of(last), self.view.body.columns[0].texts[last]
            if not any(names_summary(name) or names_whole(name) for name in names):
                return False
        return len(self.breaks) > 1 or outline.label_columns > 1

    def _add_sums_by_label(self) -> None:
        """A closing section may total the others line by line: "Sales" of every segment."""
        texts = self.view.body.columns[max(self.labels.count - 1, bool(self.outline.grouped))].texts
        alike: dict[str, list[int]] = {}
        for row, text in enumerate(texts):
            if text and row not in self.outline.lone:
                alike.setdefault(text, []).append(row)
        tried = [Sum(rows[-1], rows[:-1]) for rows in alike.values() if len(rows) > 2]
        proven = self._proven_from_the_end(tried)
        totals = {found.sum.total for found in proven}
        start = max(self.breaks, default=len(texts))
        if max(totals, default=0) > start and claim(self.labels.text(start)):
            # In a section called "Total", counts that are too small to prove it are totals too.
            self.doubted.update(each.total for each in tried if each.total > start)
        self.found = [f for f in self.found if f.is_clean or f.sum.total not in totals]
        known = {(f.sum.total, *f.sum.addends) for f in self.found}
        self.found += (f for f in proven if (f.sum.total, *f.sum.addends) not in known)

    def _proven_from_the_end(self, tried: list[Sum]) -> list[WeighedSum]:
        """The sums that hold, from the bottom up. Stops after many misses: some hold by chance."""
        proven, misses = [], 0
        for each in sorted(tried, reverse=True):
            if (found := weigh(self.figures, each, _SAME_LABEL)).is_proven:
                proven.append(found)
            misses = 0 if found.is_proven else misses + 1
            if misses > _UNSUMMED_LINES:
                break
        return proven[::-1]

    def roles(self) -> Sequence[Role]:
        """The outline's roles, with what the arithmetic has shown."""
        claims = self.outline.claims
        if not (self.found or claims or self.averages):
            return self.outline.roles
        roles = list(self.outline.roles)
        for row in (row for row in claims if claims[row] == "named" and row not in self.doubted):
            if self._is_too_small(row) if self.breaks else not self.labels.is_bold(row):
                roles[row] = "data"
        totals = [found.sum for found in self.found if self._is_total(found)]
        taken = {row for total in totals for row in total.addends}
        for row, _, _ in totals:
            roles[row] = "subtotal" if row in taken or claims.get(row) == "sub" else "total"
        for row in (*self.averages, *(row for row in self.doubted if roles[row] == "data")):
            roles[row] = "total"
        return roles

    def _is_too_small(self, row: int) -> bool:
        """Whether a row such as "Total write-ins" is less than the one above it in every column."""
        pairs = [line.pick((row - 1, row)) for line in self.figures if row and not line.is_rate]
        is_less = [0 <= own < above for above, own in pairs if own or above]
        return bool(is_less) and all(is_less) and not self._stands_out(row, row - 1)

    def _is_total(self, found: WeighedSum) -> bool:
        """Whether a sum's row gets the role of a total. In doubt, labels and style decide."""
        row, plus, minus = found.sum
        if self.outline.roles[row] == "adjustment":
            return False
        if not found.is_proven:
            return self.outline.roles[row] != "data"
        if row in self.outline.claims or (not minus and plus[0] < row) or len(self.found) > 2:
            return True
        if minus:
            return self._is_result(row) or len(self.found) > 1
        is_named = names_whole(self.labels.text(row))
        return is_named or len(plus) > 2 * _MANY_PARTS or self._stands_out(row, plus[-1])


def row_groups(
    view: View, figures: Sequence[NumberColumn], apart: Iterable[int]
) -> list[Sequence[int]]:
    """The rows that may add up together: the amounts and, separately, any percentages."""
    rows, percent = range(len(view.outline.roles)), _percent_rows(view, figures)
    left_out = {*apart, *percent, *view.outline.lone, *view.outline.grouped, *_breakdowns(view)}
    if not left_out:
        return [rows]
    amounts = [row for row in rows if row not in left_out]
    return [amounts, sorted(percent)] if percent else [amounts]


def _percent_rows(view: View, figures: Sequence[NumberColumn]) -> set[int]:
    first, labels, rows = figures[0].column.texts, view.body.columns[0].texts, set[int]()
    if figures[0].is_percent:
        return rows
    if "%" in joined(first, "\n", " "):
        pairs = zip(first, figures[:2][-1].column.texts, strict=True)
        texts = enumerate(own or beside for own, beside in pairs)
        # Not a label such as "VAT 20%" that reaches into the column.
        rows.update(row for row, text in texts if "%" in text and not text[0].isalpha())
    rows.update(rows_matching(r"\n(?:%|Percent(?:age)? of )", "\n" + joined(labels, "\n", " ")))
    roles = view.outline.roles  # a tax has its rate beside its amount
    return {row for row in rows if roles[row] != "adjustment"} - view.outline.lone.keys()


def _breakdowns(view: View) -> list[int]:
    """The "of which" rows, which are already counted in the row above them."""
    claims, labels = view.outline.claims, view.body.columns[0].texts
    if not (claims and re.search(_OF_WHICH, "\n".join(labels).lower())):
        return []
    rows = (row for row in range(len(labels)) if row not in claims)
    return [row for row in rows if re.search(_OF_WHICH, labels[row].lower())]


def closing_averages(view: View, figures: Sequence[NumberColumn]) -> list[int]:
    """The last rows that are averages by both label and figures: "Average" is also a grade."""
    labels, roles = view.body.columns[0].texts, view.outline.roles
    named = [row for row in range(len(labels))[-_LAST:] if names_average(labels[row])]
    if not named:
        return []
    records = [row for row in range(named[0]) if roles[row] == "data"]
    return [row for row in named if any(_is_average(line, row, records) for line in figures)]


def _is_average(line: NumberColumn, row: int, records: Sequence[int]) -> bool:
    values = sorted(line.given[each] for each in records if line.given[each] is not None)
    stated, count = line.values[row], len(values)
    if count < 2 or not stated:
        return False
    is_mean = abs(stated * count - sum(values)) < line.step(row) * count
    is_median = abs(2 * stated - values[(count - 1) // 2] - values[count // 2]) <= line.step(row)
    return bool(is_mean or is_median)
