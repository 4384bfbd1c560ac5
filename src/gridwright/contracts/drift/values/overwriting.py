"""Values that were overwritten: by a placeholder, by one value throughout, or by another column."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from math import log10
from operator import eq
from typing import Any

from gridwright.contracts.drift.events import Event
from gridwright.contracts.drift.values.comparison import (
    MOMENTS,
    MOST_ROWS,
    Comparison,
    evidence_needed,
    is_near,
    nearby_pairs,
)
from gridwright.contracts.drift.values.movement import digits

# What programs print where they have no value, by the kind of column.
_PLACEHOLDERS: dict[str, set[Any]] = {
    "text": {"undefined", "null", "NULL", "NaN", "[object Object]", "Invalid Date", "#REF!"},
    "number": {-999, -9999},
    "date": {date.min, date(1899, 12, 30), date(1970, 1, 1)},
    "datetime": {datetime.min, datetime(1970, 1, 1)},
}
_LONGEST_BATCH = 9  # rows


def placeholders(both: Comparison) -> Iterator[Event]:
    for key in both.of_kind(both.changed, *_PLACEHOLDERS):
        old, new = both.whole[key]
        found = _PLACEHOLDERS[both.kinds[key]].intersection(new)
        if not found or not found.isdisjoint(old):
            continue
        if both.kinds[key] == "number" and min(filter(None, old), default=0) < -99:
            continue
        rows = sorted(both.rows_with(key, found))
        what = f"{both.new.columns[key].texts[rows[0]]!r} stands in the place of a value"
        yield both.event("values_overwritten", [key], what, rows)


def repeated_value(both: Comparison) -> Iterator[Event]:
    """One value throughout a column, or in many rows that each had their own."""
    for key in both.changed:
        new, texts = both.whole[key][1], both.new.columns[key].texts
        if _is_flat(new) and both.kinds[key] not in MOMENTS and _was_varied(both, key, new[0]):
            yield both.event("values_overwritten", [key], f"every row has {texts[0]!r}")
        elif both.kinds[key] == "number" and (rows := _filled_rows(both, key)):
            what = f"{texts[rows[0]]!r} has replaced the values"
            yield both.event("values_overwritten", [key], what, rows)


def _is_flat(values: Sequence[Any]) -> bool:
    return values[0] is not None and values[0] == values[-1] and len(set(values)) == 1


def _was_varied(both: Comparison, key: str, value: Any) -> bool:
    """Whether the column had too many values to have come to this one by itself."""
    old, is_number = both.whole[key][0][:MOST_ROWS], both.kinds[key] == "number"
    variety = len(set(old) - {None})
    if is_number and abs(value) < 3 and both.may_drop_to_zero(key):
        return False
    if is_number and value == 0:
        if zeros := old.count(0):
            return len(old) * log10(len(old) / zeros) > evidence_needed(len(old)) + 1
        return digits(old) > evidence_needed(1) or variety > 5
    if min(both.old.height, both.new.height) < 3 or _may_be_one_batch(both):
        return False
    is_strange = both.kinds[key] == "text" and value not in old and variety > 2
    return (is_strange and both.is_steady_except(key)) or variety > max(3, len(old) / 2)


def _may_be_one_batch(both: Comparison) -> bool:
    """A few new rows of a log may agree in some columns, as the lines of one order do."""
    if not both.is_mostly_new or both.new.height > _LONGEST_BATCH:
        return False
    return not all(_is_flat(both.whole[key][1]) for key in both.changed if key not in both.row_key)


def _filled_rows(both: Comparison, key: str) -> list[int]:
    """The rows whose varied numbers all became one distant value, such as 0 or an upper bound."""
    old, new = (values[:: len(values) // MOST_ROWS + 1] for values in both.aligned[key])
    if not new or len(set(new)) > 0.75 * len(new) or len(set(old)) < 0.8 * len(old):
        return []
    ((value, rows),) = Counter(new).most_common(1)
    if value is None or value in old or rows < max(3, 0.3 * len(new)) or both.may_drop_to_zero(key):
        return []
    lost = [then for then, now in zip(old, new, strict=True) if now == value]
    if digits(lost) < 1.5 * rows or all(is_near(then, value) for then in lost):
        return []
    return sorted(both.rows_with(key, [value]))


def copied_column(both: Comparison) -> Iterator[Event]:
    """Two columns that hold the same values, and did not before."""
    holders = defaultdict(list)
    for key in both.keys:
        holders[tuple(both.whole[key][1][:MOST_ROWS])].append(key)
    for values, keys in holders.items():
        for one, other in nearby_pairs(keys if keys[1:] and len(set(values)) > 2 else ()):
            last = both.whole[one][0], both.whole[other][0]
            if 2 * sum(map(eq, *last)) >= both.old.height or both.has_lag_label(one, other):
                continue
            evidence = both.difference(one, other, zip(*last, strict=True))
            if evidence > evidence_needed(len(both.keys) ** 2):
                yield both.event("values_overwritten", [one, other], "they hold the same values")
