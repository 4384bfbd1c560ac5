"""Values that were overwritten: by a placeholder, by one value throughout, or by another column."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime
from math import log10
from operator import eq
from typing import Any

from gridwright.contracts.events import Event
from gridwright.contracts.values.comparison import MOMENTS, SAMPLE, Comparison, bar, nearby_pairs
from gridwright.contracts.values.movement import digits

# What programs print where they have no value, by the kind of column.
_PLACEHOLDERS: dict[str, set[Any]] = {
    "text": {"undefined", "null", "NULL", "NaN", "[object Object]", "Invalid Date", "#REF!"},
    "number": {-999, -9999},
    "date": {date.min, date(1899, 12, 30), date(1970, 1, 1)},
    "datetime": {datetime.min, datetime(1970, 1, 1)},
}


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


def flattened(both: Comparison) -> Iterator[Event]:
    """One value throughout a column, or in many rows that each had their own."""
    for key in both.changed:
        new = both.whole[key][1]
        is_flat = new[0] is not None and new[0] == new[-1] and len(set(new)) == 1
        if is_flat and both.kinds[key] not in MOMENTS and _was_varied(both, key, new[0]):
            text = both.new.columns[key].texts[0]
            yield both.event("values_overwritten", [key], f"every row has {text!r}")
        elif both.kinds[key] == "number" and (rows := _filled_rows(both, key)):
            what = f"{both.new.columns[key].texts[rows[0]]!r} has replaced the values"
            yield both.event("values_overwritten", [key], what, rows)


def _filled_rows(both: Comparison, key: str) -> list[int]:
    """Those that went from long numbers to one that none had, as to 0 or to an upper bound."""
    old, new = (values[:: len(values) // SAMPLE + 1] for values in both.aligned[key])
    if len(set(new)) > 0.75 * len(new) or len(set(old)) < 0.8 * len(old) or not new:
        return []
    ((value, rows),) = Counter(new).most_common(1)
    lost = [then for then, now in zip(old, new, strict=True) if now == value]
    if value is None or value in old or rows < max(3, 0.3 * len(new)) or digits(lost) < 1.5 * rows:
        return []
    return [] if both.comes_and_goes(key) else sorted(both.rows_with(key, [value]))


def _was_varied(both: Comparison, key: str, value: Any) -> bool:
    """Whether the column had too many values to have come to this one by itself."""
    old = both.whole[key][0][:SAMPLE]
    variety = len(set(old) - {None})
    if both.kinds[key] == "number" and abs(value) < 3 and both.comes_and_goes(key):
        return False
    if both.kinds[key] == "number" and value == 0:
        if zeros := old.count(0):
            return len(old) * log10(len(old) / zeros) > bar(len(old)) + 1
        return digits(old) > bar(1) or variety > 5
    if min(both.old.height, both.new.height) < 3:
        return False
    is_strange = both.kinds[key] == "text" and value not in old and variety > 2
    return (is_strange and both.is_still_but_for(key)) or variety > max(3, len(old) / 2)


def copied(both: Comparison) -> Iterator[Event]:
    """Two columns that hold the same values, and did not before."""
    holders = defaultdict(list)
    for key in both.keys:
        holders[tuple(both.whole[key][1][:SAMPLE])].append(key)
    for values, keys in holders.items():
        for one, other in nearby_pairs(keys if keys[1:] and len(set(values)) > 2 else ()):
            last = both.whole[one][0], both.whole[other][0]
            if 2 * sum(map(eq, *last)) >= both.old.height or both.lags(one, other):
                continue
            if both.difference(one, other, zip(*last, strict=True)) > bar(len(both.keys) ** 2):
                yield both.event("values_overwritten", [one, other], "they hold the same values")
