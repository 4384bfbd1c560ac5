"""Whether the text on the two sides of some white space is independent.

That is what tells a gutter from the space between two columns of a table.
"""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from gridwright.layout import tolerances as tol
from gridwright.layout.ruling import Edge
from gridwright.layout.text import (
    Line,
    Phrase,
    blank_between,
    box_around,
    phrases_to_lines,
    switches,
)
from gridwright.layout.wording import is_caption


class Side:
    def __init__(self, phrases: list[Phrase], rules: list[Edge]) -> None:
        self.phrases, self.rules = phrases, rules
        self.box = box_around(phrases)
        self.width = self.box[2] - self.box[0]
        self.prose_lines = len([p for p in phrases if p.is_wordy and p.width > 0.75 * self.width])
        levels: dict[int, int] = defaultdict(int)
        for at, start, end, _ in rules:
            if end - start > 0.25 * self.width:
                levels[round(at)] += int(end - start)
        self.is_ruled = len([n for n in levels.values() if n > 0.85 * self.width]) > 1

    @cached_property
    def lines(self) -> list[Line]:
        return phrases_to_lines(self.phrases)

    @cached_property
    def rows(self) -> list[Line]:
        return [line for line in self.lines if line.is_split]

    @property
    def is_prose(self) -> bool:
        return self.prose_lines >= max(2, 0.5 * len(self.lines))

    @property
    def is_tabular(self) -> bool:
        return len(self.rows) >= max(2, 0.4 * len(self.lines))

    @property
    def is_framed(self) -> bool:
        return self.is_ruled and self.is_tabular

    @property
    def is_labelled(self) -> bool:
        """Its rows have labels of their own, and so need none from the other side."""
        return 2 * sum(not row.phrases[0].is_value for row in self.rows) > len(self.rows)

    @property
    def is_table(self) -> bool:
        data = sum(row.values > 0 for row in self.rows)
        if self.is_framed:
            return data > 1 or len(self.rows) > 3
        return self.is_tabular and self.is_labelled and data > 1


def are_whole(left: Side, right: Side, is_hemmed_in: bool) -> bool:
    """Whether the sides are tables or paragraphs in their own right, not parts of a few rows."""
    sides = left, right
    if all(is_caption(side.lines[0].text) for side in sides):
        return True
    if all(
        side.is_table or side.prose_lines > 2 or is_caption(side.lines[0].text) for side in sides
    ):
        return not is_hemmed_in or left.is_framed or right.is_framed
    is_box_by_text = any(s.is_framed and s.is_table and s.is_labelled for s in sides)
    return is_box_by_text and not is_hemmed_in and _switches(left, right) == 1


def are_independent(left: Side, right: Side) -> bool:
    turns = _switches(left, right)
    has_prose = left.prose_lines > 1 or right.prose_lines > 1
    if turns > 3 and not (has_prose or (left.is_ruled and right.is_ruled)):
        return False
    fewest = min(len(left.lines), len(right.lines))
    if fewest < 2 or _share_a_header(left, right):
        return False
    in_step = _share_in_step(left.lines, right.lines)
    if (
        in_step > 0.4
        and right.is_tabular
        and not (
            right.is_labelled
            or left.is_tabular
            or (left.is_prose and left.width > 16 * left.lines[0].size)
        )
    ):
        return False  # labels, and their figures
    is_in_turn = turns <= min(3, fewest - 1)  # the file writes one, then the other
    if left.is_framed and right.is_framed and _rules_stand_apart(left, right):
        return in_step < 0.6 or right.is_labelled or is_in_turn
    if is_in_turn and in_step < 0.7:
        return True
    if is_in_turn and left.is_tabular and right.is_tabular:
        return right.is_labelled
    if is_in_turn:
        return right.is_prose or (
            left.is_prose and (right.is_labelled or right.is_framed or left.is_tabular)
        )
    return _look_independent(left, right, in_step, fewest)


def _share_a_header(left: Side, right: Side) -> bool:
    """Whether the file writes their first lines as one row, right above the next."""
    (one, under), (other, beside) = left.lines[:2], right.lines[:2]
    if one.is_split or one.phrases[0].is_wordy or other.phrases[0].first != one.phrases[0].last + 1:
        return False
    is_level = (
        max(abs(one.middle - other.middle), abs(under.middle - beside.middle))
        < tol.SAME_BASELINE * one.size
    )
    return is_level and blank_between(one, under) < 1.5 and not is_caption(one.text)


def _look_independent(left: Side, right: Side, in_step: float, fewest: int) -> bool:
    """By their shape alone, as on a scan."""
    if left.is_prose and right.is_prose:
        return fewest >= 6 and min(left.width, right.width) > 0.7 * max(left.width, right.width)
    if fewest < 4 or in_step > 0.6:
        return False
    return min(left.prose_lines, right.prose_lines) >= 5 or any(
        one.is_prose and (other.is_framed or (in_step < 0.35 and other.is_labelled))
        for one, other in ((left, right), (right, left))
    )


def _rules_stand_apart(left: Side, right: Side) -> bool:
    gap = min(edge.start for edge in right.rules) - max(edge.end for edge in left.rules)
    return gap > 0.8 * left.rows[0].size


def _share_in_step(one: list[Line], other: list[Line]) -> float:
    """The share of the shorter side's lines that stand level with a line of the longer."""
    few, many = sorted((one, other), key=len)
    middles = [line.middle for line in many]
    level = 0
    for line in few:
        reach = tol.SAME_BASELINE * line.size
        index = bisect_left(middles, line.middle - reach)
        level += index < len(middles) and middles[index] < line.middle + reach
    return level / len(few)


def _switches(left: Side, right: Side) -> int:
    """How often the content order goes from one side to the other."""
    return switches({p.first: n for n, side in enumerate((left, right)) for p in side.phrases})
