"""The dates of a statement run one way."""

from collections.abc import Sequence
from itertools import compress, count
from operator import gt, lt
from typing import Any

from gridwright.checks.mismatches import quoted, spot_name
from gridwright.checks.tally import Tally
from gridwright.core.findings import Finding, counted
from gridwright.interpret.view import View


def check_dates(view: View, tally: Tally) -> None:
    """One ordered column is enough: value dates may stray while booking dates do not."""
    dated = [n for n, typed in enumerate(view.typed) if typed.type in ("date", "datetime")]
    if not dated:
        return
    strays, number, size = min((_strays(view, n) for n in dated), key=lambda each: len(each[0]))
    if not strays:
        if size > 2:
            tally.verified.append(f"{counted(size, 'date')} are in order")
    elif len(strays) <= max(size // 5, 1):  # with more, the rows are sorted by something else
        text = view.body.columns[number].texts[strays[0]]
        more = f" ({counted(len(strays), 'date')} are)" if strays[1:] else ""
        message = f"{spot_name(view, (strays[0], number))}: {quoted(text)} is out of order{more}"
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
