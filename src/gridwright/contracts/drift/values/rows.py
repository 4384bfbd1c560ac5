"""Rows that vanished, were replaced, went back in time, or came twice."""

import re
from collections.abc import Iterator

from gridwright.contracts.contract import WORDS
from gridwright.contracts.drift.events import Event, listed
from gridwright.contracts.drift.values.comparison import MOMENTS, Comparison
from gridwright.contracts.keyed_records import KeyedRecords, gaps_in
from gridwright.core.findings import counted
from gridwright.text.numbers import parse_number
from gridwright.text.units import CURRENCY_SIGN

_EMPTIED = 0.15  # of all cells
_FEWEST_ROWS = 5  # in which a whole new set of names is no coincidence
_MOST_FACTS = 200  # rows, in a table where each holds another kind of value
_UNIT_SIGN = re.compile(f"%|{CURRENCY_SIGN}")


def row_events(both: Comparison) -> Iterator[Event]:
    old, new = both.old.height, both.new.height
    if new and 2 * new <= old and (old - new >= 3 or 3 * new <= old):
        yield Event("row_count_collapsed", f"{counted(new, 'row')} left of {old:,}")
    if _are_replaced(both):
        names = both.new.row_names(both.row_key)
        yield Event("rows_replaced", f"the known rows are gone; now there are {listed(names)}")
    if _are_outdated(both):
        yield both.event("rows_outdated", both.row_key[:1], "the rows are older than the last ones")
    repeats = 0 if both.has_unique_keys else _repeats(both.new)
    if repeats >= 2 and repeats / new >= _repeats(both.old) / max(old, 1) + 0.3:
        yield Event("rows_duplicated", f"{repeats:,} of {counted(new, 'row')} repeat another")
    if both.has_unique_keys:
        yield from _row_unit_events(both)
    yield from _scattered_gaps(both)


def _are_replaced(both: Comparison) -> bool:
    """Whether nearly all named rows are new. That is normal in a log, but not for countries."""
    contract, least = both.contract, min(both.old.height, both.new.height)
    if least < _FEWEST_ROWS or 10 * len(both.new_rows) >= least:
        return False
    is_log = any(column.type in MOMENTS for column in contract.columns)
    has_words = {contract.column(key).format for key in both.row_key} == {WORDS}
    # Words that many rows share are categories, which come and go.
    are_names = has_words and len(set(both.old.rows(both.row_key))) > 0.8 * both.old.height
    return are_names and not is_log


def _are_outdated(both: Comparison) -> bool:
    """A series by date that lost its newest days and gained earlier ones, as from a stale cache."""
    dates = both.of_kind(both.row_key[:1], "date", "datetime")
    if not dates or dates[0] not in both.changed:
        return False
    old, new = ({str(day) for day in days if day} for days in both.whole[dates[0]])
    gone, fresh = old - new, new - old
    if not (gone and fresh):
        return False
    is_series = len(old & new) > 1 or min(len(gone), len(fresh)) >= _FEWEST_ROWS
    return is_series and max(fresh) < min(old) and min(gone) > max(new)


def _scattered_gaps(both: Comparison) -> Iterator[Event]:
    """Too few empty cells for any one column's alarm, but many in the table."""
    rises = {
        key: gaps_in(both.aligned[key][1]) - gaps_in(both.aligned[key][0]) for key in both.moved
    }
    cells = len(both.new_rows) * (len(both.keys) - len(both.row_key))
    keys, rise = [key for key in rises if rises[key] > 0], sum(rises.values())
    if both.has_unique_keys and len(keys) > 1 and rise >= max(_EMPTIED * cells, len(both.keys) + 1):
        yield both.event("empty_cells_rose", keys, f"{rise:,} cells lost their values")


def _repeats(records: KeyedRecords) -> int:
    rows = zip(*(series.texts for series in records.columns.values()), strict=True)
    return records.height - len(set(rows))


def _row_unit_events(both: Comparison) -> Iterator[Event]:
    """Single rows whose unit changed, in a column where units differ by row."""
    for key in both.keys:
        old, new = both.old.columns[key], both.new.columns[key]
        pairs = zip(both.old_rows, both.new_rows, strict=True)
        if both.kinds[key] == "number" and old.row_units and old.unit == new.unit:
            rows = [
                now
                for then, now in pairs
                if old.row_units.get(then) != new.row_units.get(now)
                and None not in (old.values[then], new.values[now])
            ]
        elif both.kinds[key] == "text" and key in both.moved and both.old.height < _MOST_FACTS:
            rows = [
                now for then, now in pairs if _have_other_units(old.texts[then], new.texts[now])
            ]
        else:
            continue
        if rows:
            yield both.event("unit_changed", [key], "the unit changed", rows)


def _have_other_units(old: str, new: str) -> bool:
    """Whether two texts are numbers with different currency or percent signs."""
    if old == new or _UNIT_SIGN.findall(old) == _UNIT_SIGN.findall(new):
        return False
    return all(parse_number(text) or parse_number(text, ",") for text in (old, new))
