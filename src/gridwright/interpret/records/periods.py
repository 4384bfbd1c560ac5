"""The period of each value in the long format, from the labels of its row and of its column."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from gridwright.core.findings import Finding
from gridwright.core.items import FoundTable
from gridwright.interpret.body.columns import Body, BodyColumn
from gridwright.interpret.rows.roles import Outline
from gridwright.options import Options
from gridwright.text.field_names import YEAR_HEADER
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.markers import is_wordy, without_marks
from gridwright.text.periods import (
    YEAR,
    Period,
    fiscal_year_end,
    is_part_of_year,
    numbered_part,
    parse_period,
)
from gridwright.text.shapes import as_lines

Labels = tuple[str, ...]

_SAMPLE = 24  # rows that tell what a column holds
_REVISED = r"(?m)(?<=\S) [pre]$"  # or preliminary, or estimated
_MONTH_IN_DIGITS = rf"{YEAR}-\d\d"


class ValueLabels:
    """What names the values of a table: its leading columns, its header, and their periods."""

    def __init__(self, body: Body, outline: Outline, found: FoundTable) -> None:
        self.body, self.outline, self.found = body, outline, found
        self._periods: dict[Labels, Period | None] = {}

    @cached_property
    def count(self) -> int:
        """Of the columns that name the rows: those of words, and any up to the last of periods."""
        count, columns = self.outline.label_columns, self.body.columns
        for number, column in enumerate(columns[:-1]):
            texts = self._sample(column)
            if number < count:
                continue
            are_years = _are_most(texts, lambda text: kind_of(text) is Kind.YEAR)
            # Beside a label, figures of four digits are years only if the header says so.
            if are_years and number and not re.search(YEAR_HEADER, column.name.lower()):
                break
            if _are_most(texts, _is_temporal) or (
                0 < number == count and self._numbers_parts(column)
            ):
                count = number + 1
            elif _are_most(texts, _is_amount):
                break
        return min(max(count, self._count_before_figures()), len(columns) - 1)

    def _count_before_figures(self) -> int:
        """Up to the last column of words ahead of all figures. Codes may come first."""
        columns = self.body.columns
        samples = list(map(self._sample, columns))
        is_coded = len(set(samples[0])) == len(samples[0]) and all(map(str.isdecimal, samples[0]))
        figures = (n for n, texts in enumerate(samples) if any(map(_is_amount, texts)))
        first = next((n for n in figures if n or not is_coded), 0)
        if self.outline.label_columns and _is_temporal(columns[first].name):
            return first  # all up to "2019" say what
        words = (
            n for n in range(first) if is_wordy(samples[n]) and not _is_temporal(columns[n].name)
        )
        return max(words, default=-1) + 1

    def _numbers_parts(self, column: BodyColumn) -> bool:
        """Whether it numbers the months or quarters of a year."""
        return _are_most(self._sample(column), lambda text: bool(numbered_part(column.name, text)))

    def _sample(self, column: BodyColumn) -> list[str]:
        pairs = zip(column.texts[:_SAMPLE], self.outline.roles, strict=False)
        return [text for text, role in pairs if text and role == "data"]

    @cached_property
    def rows(self) -> list[Labels]:
        more = self.body.columns[self.outline.label_columns : self.count]
        return [
            (*path, *(column.texts[row] for column in more if column.texts[row]))
            for row, path in enumerate(self.outline.paths)
        ]

    @cached_property
    def _dated_rows(self) -> list[Labels]:
        """In "2023 Jan", "Feb", "Mar", the year holds for the months below it."""
        dated, year = [], ""
        numbered = list(filter(self._numbers_parts, self.body.columns[: self.count]))
        for row, labels in enumerate(self.rows):
            parts = (numbered_part(column.name, column.texts[row]) for column in numbered)
            temporal = tuple(filter(_is_temporal, (*labels, *parts)))
            if own := re.findall(YEAR, " ".join(temporal)):
                year = own[0]
            dated.append((year, *temporal) if year and temporal and not own else temporal)
        return dated

    @cached_property
    def need_decoding(self) -> bool:
        """A year, or a heading "Q3" under one, is plain as it stands."""
        headings = {" ".join(column.path) for column in self.body.columns[self.count :]}
        steps = {step for column in self.body.columns[self.count :] for step in column.path}
        rows = set(self._dated_rows)
        return (
            any(kind_of(label) is Kind.PERIOD for label in steps.union(*rows))
            or any("end" in heading.lower() and self._period((heading,)) for heading in headings)
            or any(len(labels) > 1 and self._period(labels) for labels in rows)
            or (any(rows) and any(map(is_part_of_year, headings)))
        )

    def period(self, row: int, number: int) -> Period | None:
        return self._period((*self.body.columns[number].path, *self._dated_rows[row]))

    def _period(self, labels: Labels) -> Period | None:
        """The shortest that the labels name, alone or two together."""
        if labels not in self._periods:
            lines = re.sub(_REVISED, "", without_marks(as_lines(labels))).split("\n")
            if self._has_roman_quarters:
                lines = [(it.isalpha() and numbered_part("quarter", it)) or it for it in lines]
            texts = [*lines, *(f"{a} {b}" for a in lines for b in lines if a != b)]
            periods = [parse_period(text, prefer_months=self._has_months) for text in texts]
            period = min(
                filter(None, periods), key=lambda each: each.end - each.start, default=None
            )
            if period and self._year_end:
                period = period.in_year_ending(self._year_end)
            self._periods[labels] = period
        return self._periods[labels]

    @cached_property
    def _labels(self) -> set[str]:
        return set().union(*self.rows, *(column.path for column in self.body.columns))

    @cached_property
    def _has_roman_quarters(self) -> bool:
        """And not halves, which end at II, nor months, which go on to V."""
        return "III" in self._labels and "V" not in self._labels

    @cached_property
    def _has_months(self) -> bool:
        """Beside 2011-11, the label 2011-12 is a month and no fiscal year."""
        periods = (parse_period(it) for it in self._labels if re.fullmatch(_MONTH_IN_DIGITS, it))
        return any(period and period.start.year == period.end.year for period in periods)

    @cached_property
    def _year_end(self) -> int | None:
        found, headings = self.found, (column.name for column in self.body.columns)
        texts = (*headings, self.body.title, found.caption, found.text_above, *found.notes)
        return next(filter(None, map(fiscal_year_end, texts)), None)

    def unplaced_fiscal_years(self) -> Iterator[Labels]:
        for labels in {*self._dated_rows, *(c.path for c in self.body.columns[self.count :])}:
            if (period := self._period(labels)) and period.is_fiscal:
                yield labels


def _is_temporal(text: str) -> bool:
    return kind_of(text).is_temporal or is_part_of_year(text)


def _is_amount(text: str) -> bool:
    return kind_of(text).is_amount


def _are_most(texts: Sequence[str], test: Callable[[str], bool]) -> bool:
    return 4 * sum(map(test, texts)) > 3 * len(texts)


def has_periods(labels: ValueLabels, options: Options) -> bool:
    return labels.need_decoding if options.periods is None else options.periods


def period_findings(
    body: Body, outline: Outline, found: FoundTable, options: Options
) -> Iterator[Finding]:
    labels = ValueLabels(body, outline, found)
    if not (options.long and body.columns and has_periods(labels, options)):
        return
    if example := min(labels.unplaced_fiscal_years(), default=None):
        message = (
            f"the table does not say in which month the fiscal year {' '.join(example)!r} ends, "
            "so period_start and period_end are those of the calendar years that it names"
        )
        yield Finding("assumed_period", "doubt", message)
