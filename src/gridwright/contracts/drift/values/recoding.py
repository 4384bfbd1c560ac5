"""Values that are as valid for their column's type as the last ones, and say something else."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, time
from math import log10, remainder
from statistics import median
from typing import Any

from gridwright.contracts.drift.events import Event
from gridwright.contracts.drift.values.comparison import (
    MOMENTS,
    MOST_ROWS,
    Comparison,
    evidence_needed,
)
from gridwright.contracts.drift.values.movement import NumberSample
from gridwright.text.markers import is_wordy

_HOUR, _DAY = 3600, 86_400  # seconds

Turns = Counter[tuple[Any, Any]]  # how many rows went from which value to which


def changed_notation(both: Comparison) -> Iterator[Event]:
    for key in both.changed:
        if both.kinds[key] == "date" and _have_day_for_month(*both.whole[key]):
            yield both.event("format_changed", [key], "day and month changed places")
        elif both.kinds[key] == "text" and _lost_zeros(*both.words[key]):
            yield both.event("format_changed", [key], "leading zeros are gone")
        elif key in both.samples and _lost_places(*both.samples[key]):
            yield both.event("format_changed", [key], "decimal places are gone")
        elif both.moved == [key] and both.kinds[key] in MOMENTS and _are_offset(both, key):
            yield both.event("values_rescaled", [key], "all moved alike, as to another time zone")


def _have_day_for_month(old: Sequence[Any], new: Sequence[Any]) -> bool:
    gone, fresh = set(old) - {*new, None}, set(new) - {*old, None}
    turned = {date(day.year, day.day, day.month) for day in fresh if day.day <= 12}
    return len(turned & gone) >= max(2, 0.6 * len(fresh))


def _lost_zeros(known: set[str], fresh: set[str]) -> bool:
    unpadded = {text.lstrip("0") for text in known if text[0] == "0" and text.isdigit()} - {""}
    return 2 * len(unpadded & fresh) > len(unpadded)


def _lost_places(old: NumberSample, new: NumberSample) -> bool:
    """Whether decimals were dropped, enough to matter and in too many values to be chance."""
    if new.step <= old.step or not (sizes := {abs(value) for value in old.values if value}):
        return False
    unrounded = sum(abs(remainder(size, new.step)) > old.step / 2 for size in sizes)
    rows = min(unrounded, len(set(new.values) - {0}))
    return new.step > median(sizes) / 20 and rows * log10(new.step / old.step) > evidence_needed(1)


def _are_offset(both: Comparison, key: str) -> bool:
    """Whether all times moved alike by whole hours. Whole days forward are a normal update."""
    pairs = {pair for pair in zip(*both.aligned[key], strict=True) if None not in pair}
    offsets = {_seconds(now) - _seconds(then) for then, now in pairs}
    if both.kinds[key] == "time":
        offsets = {offset % _DAY for offset in offsets}
    if len(pairs) < 3 or len(offsets) > 1 or both.usual_swing(key):
        return False
    (offset,) = offsets
    return offset % _HOUR == 0 and (offset < 0 or offset % _DAY > 0)


def _seconds(moment: date | time) -> int:
    """The time as written, in seconds and to the minute, ignoring its zone."""
    days = moment.toordinal() if isinstance(moment, date) else 0
    hour, minute = getattr(moment, "hour", 0), getattr(moment, "minute", 0)
    return days * _DAY + hour * _HOUR + minute * 60


def recoded_values(both: Comparison) -> Iterator[Event]:
    """Each value became one other in all its rows: yes became no, and no became yes."""
    keys = [key for key in both.moved if key not in both.row_key] if both.rows_are_fixed else []
    found = {key: evidence for key in keys if (evidence := _evidence(both, key)) > 0}
    if found and sum(found.values()) > (0.8 if both.is_steady_except(*found) else 2.3):
        yield both.event("values_recoded", list(found), "each value has turned into another")


def new_categories(both: Comparison) -> Iterator[Event]:
    """Columns whose few categories were all replaced, while the rest hardly changed."""
    for key in both.of_kind(both.moved, "text") if both.rows_are_fixed else ():
        old, new = ([text.casefold() for text in side if text] for side in both.aligned[key])
        known = set(old)
        are_categories = 2 < len(known) <= len(old) / 3 and len(set(new)) > 2 and is_wordy(known)
        is_replaced = sum(text not in known for text in new) >= 0.9 * len(old)
        if are_categories and is_replaced and both.is_steady_except(key):
            yield both.event("values_recoded", [key], "the rows have other words than before")


def _evidence(both: Comparison, key: str) -> float:
    old, new = (values[:MOST_ROWS] for values in both.aligned[key])
    is_flag = new[0] in (0, 1, None) and {*old, *new} - {None} == {0, 1}  # True and False too
    if not is_flag and both.kinds[key] != "text":
        return 0
    turns = Counter(turn for turn in zip(old, new, strict=True) if None not in turn)
    return _evidence_of_flip(turns) if is_flag else _evidence_of_other_words(turns)


def _evidence_of_flip(turns: Turns) -> float:
    flips = [rows for rows in (turns[True, False], turns[False, True]) if rows]
    stayed = turns.total() - sum(flips)
    both_ways = sum(rows * log10(turns.total() / rows) for rows in flips) - 1.3 * stayed
    one_way = max(
        0.2 * turns[not flag, flag] - 0.5 * (turns[True, not flag] + turns[False, not flag])
        for flag in (True, False)
    )
    return max(both_ways, min(one_way, 1))  # all shops may close at once


def _evidence_of_other_words(turns: Turns) -> float:
    became = {then: now for (then, now), _ in reversed(turns.most_common())}
    has_stayed = any(then.casefold() == now.casefold() for then, now in became.items())
    if has_stayed or len(set(became.values())) < len(became):
        return 0
    followed = [turns[turn] for turn in became.items()]
    # The first row of each word only says what it became.
    evidence = sum((rows - 1) * log10(turns.total() / rows) for rows in followed)
    evidence -= len(followed) / 2
    return evidence - 1.3 * (turns.total() - sum(followed))
