"""A statement's dates that lack their year or their order, by the dates that the document states.

Each stated date or period is a window. The entries are read only if they all fall into one, and if
no other window reads them otherwise.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple, cast

from gridwright.core.findings import counted
from gridwright.interpret.types.column import TypedColumn
from gridwright.interpret.types.conventions import Conventions, order_shown_in
from gridwright.interpret.types.raw_column import RawColumn
from gridwright.interpret.view import View
from gridwright.text.column_names import transaction_column
from gridwright.text.dates import Calendar, moment_form, reader
from gridwright.text.locales import MONTHS, date_order
from gridwright.text.shapes import shaped

_ORDERS = "dmy", "mdy"
_CALENDAR = Calendar(MONTHS, 2049, may_be_buddhist=False)
_LEAP_YEAR = 2000  # stands in for one that is missing
_QUARTER, _MONTH, _YEAR = (timedelta(days) for days in (92, 30, 366))
_EARLY, _LATE = timedelta(10), timedelta(4)  # a card is used before its booking, and valued after
_NAME, _DAY = rf"(?:{'|'.join(MONTHS)})\.?", r"\d\d?(?:st|nd|rd|th|er|\.)?"
_DATE = (
    r"\d{4}-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d"
    rf"|{_NAME} {_DAY},? \d{{4}}|{_DAY}[- ](?:de )?{_NAME}[- ](?:de )?\d{{4}}"
)
_UNTIL = r"\s*(?:[-–—]|to|through|thru|until|bis(?: zum)?|au?|al|hasta|tot|t/m)\s*"
_STATED = re.compile(
    rf"(?i)(?<![\w./])(?:({_DATE})(?:{_UNTIL}({_DATE}))?|({_NAME} \d{{4}}))(?!\d|[.,/]\d)"
)


class _Window(NamedTuple):
    start: date
    end: date
    text: str

    def date_of(self, line: str, order: str) -> date | None:
        """The day within it that a line names."""
        middle, years = self.start + (self.end - self.start) / 2, {self.start.year, self.end.year}
        years |= {(self.start - _EARLY).year, (self.end + _LATE).year}
        days = (_day(line, order) or _day(line, order, year) for year in years)
        within = (it for it in days if it and self.start - _EARLY <= it <= self.end + _LATE)
        return min(within, key=lambda day: abs(day - middle), default=None)


def lacks_dates(view: View) -> bool:
    """Whether it is a statement with a column of dates that could not be read as such."""
    if view.kind != "transactions":
        return False
    columns = zip(view.body.columns, view.typed, strict=True)
    return any(
        column.path and _lacks_dates(column.path[-1], typed) and any(map(_is_day, column.texts))
        for column, typed in columns
    )


def dates_stated(text: str) -> list[str]:
    """The full dates, periods and months in a text."""
    return [" ".join(found[0].split()) for found in _STATED.finditer(text)]


def statement_dates(
    raw: RawColumn, conventions: Conventions, typed: TypedColumn | None
) -> TypedColumn | None:
    """`typed` is what the column gives by itself, and stays unless the document settles it."""
    if not _lacks_dates(raw.title, typed):
        return typed
    stated, lines = conventions.found.dates_stated, list(filter(_is_day, dict.fromkeys(raw.texts)))
    readings = dict(_readings(lines, stated, _orders(raw, conventions, lines)))
    if len(readings) != 1 or None in readings:
        return typed
    ((days, source),) = readings.items()
    values = list(map(dict(zip(lines, days or (), strict=True)).get, raw.texts))
    raw.classify(len(raw.distinct))  # which tells the cells that are missing
    if not raw.tolerates(misfits := raw.unread(values)):
        return typed
    raw.findings.clear()
    message = f"has {counted(len(lines), 'date')} with the year or the order of {source!r}"
    raw.report("completed_dates", "note", message)
    return TypedColumn("date", values, misfits)


def _lacks_dates(title: str, typed: TypedColumn | None) -> bool:
    is_read = typed is not None and typed.type in ("date", "datetime") and any(typed.values)
    return not is_read and transaction_column(title) in ("date", "value_date")


def _orders(raw: RawColumn, conventions: Conventions, lines: list[str]) -> list[str]:
    """Those that remain possible. What the document shows comes before its language."""
    asked, shown = date_order(conventions.locale), order_shown_in(conventions.found.dates_stated)
    possible = [order for order in _ORDERS if all(_is_day(line, [order]) for line in lines)]
    known = asked or shown or conventions.known_order
    return [known] if known in possible else possible


def _readings(
    lines: list[str], stated: str, orders: Sequence[str]
) -> Iterator[tuple[tuple[date, ...] | None, str]]:
    """Each with the text that it rests on. None is for a period that holds a day twice."""
    is_open = (
        len({tuple(_day(it, o) or _day(it, o, _LEAP_YEAR) for it in lines) for o in orders}) > 1
    )
    for order in orders if lines else ():
        # A date that may be read both ways cannot settle the order of others.
        for window in _windows(stated, orders if is_open else [order]):
            days = [window.date_of(line, order) for line in lines]
            if all(days) and not _are_months(lines, days):
                is_sure = window.end - window.start < _YEAR or _day(lines[0], order)
                yield cast(tuple[date, ...], tuple(days)) if is_sure else None, window.text


def _windows(stated: str, orders: Sequence[str]) -> Iterator[_Window]:
    for found in _STATED.finditer(stated):
        first, last = found[1] or f"1 {found[3]}", found[2] or found[1] or f"1 {found[3]}"
        (start, end), *others = {(_day(first, order), _day(last, order)) for order in orders}
        if start and end and not others:
            # A date alone is taken for the end: that of the period, or the day of printing.
            start -= _QUARTER if found[1] and not found[2] else timedelta()
            yield _Window(start, end + _MONTH * bool(found[3]), found[0])


def _are_months(lines: list[str], days: list[date | None]) -> bool:
    """As "Dec-23" and "Jan-24" are."""
    return all(
        day and line[0].isalpha() and day.day == day.year % 100
        for line, day in zip(lines, days, strict=True)
    )


def _is_day(line: str, orders: Sequence[str] = _ORDERS) -> bool:
    return any(_day(line, order) or _day(line, order, _LEAP_YEAR) for order in orders)


def _day(line: str, order: str, year: int | None = None) -> date | None:
    """With `year`, of a line that has none."""
    if year:
        figures = re.fullmatch(r"\d\d?([-/.]) ?\d\d?\1?", line)
        line = f"{line.rstrip('-/.')}{figures[1] if figures else ' '}{year}"
    form = moment_form(shaped(line))
    if form and form.type == "date":
        with suppress(ValueError, KeyError):
            day = cast(date, reader(form, order, _CALENDAR)(line))
            return day if 1900 < day.year < 2200 else None
    return None
