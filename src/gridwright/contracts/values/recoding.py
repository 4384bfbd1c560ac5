"""Values that are as valid for their column's type as the last ones, and say something else."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from math import log10
from typing import Any

from gridwright.contracts.events import Event
from gridwright.contracts.values.comparison import SAMPLE, Comparison

Turns = Counter[tuple[Any, Any]]  # how many rows went from which value to which


def rewritten(both: Comparison) -> Iterator[Event]:
    for key in both.changed:
        if both.kinds[key] == "date" and _are_turned(*both.whole[key]):
            yield both.event("format_changed", [key], "day and month changed places")
        elif both.kinds[key] == "text" and _lost_zeros(*both.words[key]):
            yield both.event("format_changed", [key], "leading zeros are gone")


def _are_turned(old: Sequence[Any], new: Sequence[Any]) -> bool:
    gone, fresh = set(old) - {*new, None}, set(new) - {*old, None}
    turned = {date(day.year, day.day, day.month) for day in fresh if day.day <= 12}
    return len(turned & gone) >= max(2, 0.6 * len(fresh))


def _lost_zeros(known: set[str], fresh: set[str]) -> bool:
    unpadded = {text.lstrip("0") for text in known if text[0] == "0" and text.isdigit()} - {""}
    return 2 * len(unpadded & fresh) > len(unpadded)


def recoded(both: Comparison) -> Iterator[Event]:
    """Each value became one other in all its rows: yes became no, and no became yes."""
    keys = [key for key in both.moved if key not in both.row_key] if both.rows_are_fixed else []
    found = {key: evidence for key in keys if (evidence := _evidence(both, key)) > 0}
    if found and sum(found.values()) > (0.8 if both.is_still_but_for(*found) else 2.3):
        yield both.event("values_recoded", list(found), "each value has turned into another")


def _evidence(both: Comparison, key: str) -> float:
    old, new = (values[:SAMPLE] for values in both.aligned[key])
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
    evidence = sum((rows - 1) * log10(turns.total() / rows) for rows in followed) - 1
    return evidence - 1.3 * (turns.total() - sum(followed))
