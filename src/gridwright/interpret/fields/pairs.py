"""Give each label the value beside it or below it.

Each possible pair gets points for its words, its type and its place. The best pairs choose first.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from gridwright.core.fields import Field
from gridwright.interpret.fields.plausible import Pair, plausible
from gridwright.interpret.fields.snippets import SENTENCE, Snippet, in_lines, joined
from gridwright.text.field_labels import (
    fits,
    holds,
    is_plain_number,
    is_usual_label,
    may_be_label,
    standard_name,
)
from gridwright.text.kinds import kind_of
from gridwright.text.wording import ends_open

# In units of the text size
_WRAPPED = 0.6  # white space between the lines of one text
_BELOW = 1.6  # between a label and the value under it
_FAR = 12  # from a label to a text that is as likely in another column
_LISTED = 5  # between the pairs of one list

_MOST_LINES = 8  # of one value
_NEARBY = 10  # lines, of all columns together
_ENOUGH = 2.5  # points

_is_numbered = re.compile(r" (?:\d\d?|[IVX]+|One|Two)$").search  # as "Part 2" is

Spot = tuple[int, int]  # a snippet's line, and its place in that


def pair_up(snippets: Iterable[Snippet]) -> list[Field]:
    lines = in_lines(snippets)
    pairs = plausible(_Form(lines).pairs(), list(chain.from_iterable(lines)))
    return [pair.as_field() for pair in pairs]


def _label_points(snippet: Snippet) -> float:
    """How much its words alone make it a label."""
    if is_usual_label(snippet.text):
        return 1.5 + 0.5 * bool(standard_name(snippet.text)) + 2 * snippet.is_label
    is_unlike = snippet.text[:2].islower() + (snippet.words > 4) / 2
    if snippet.is_label:
        return 1.5 - is_unlike - snippet.runs_on / 2 - bool(_is_numbered(snippet.text))
    return -is_unlike - snippet.has_digit


def _word_points(label: Snippet, value: Snippet) -> float:
    points = _label_points(label) - (0 if value.runs_on else 1.5 * max(_label_points(value), 0))
    if name := standard_name(label.text) or (is_plain_number(label.text) and "invoice_number"):
        points += 1 if fits(name, value.text) else -2
    if value.words > SENTENCE:
        points -= 0.5 if label.is_label else 2
    elif points > 0:
        points += max(value.has_digit, (value.words < 4) / 2)
    return points + (label.origin.bold > value.origin.bold) + (label.size < 0.9 * value.size) / 2


class _Form:
    def __init__(self, lines: list[list[Snippet]]) -> None:
        self.lines = lines
        self.taken: set[Spot] = set()

    def __getitem__(self, spot: Spot) -> Snippet:
        return self.lines[spot[0]][spot[1]]

    def pairs(self) -> list[Pair]:
        spots = [(row, n) for row, line in enumerate(self.lines) for n in range(len(line))]
        for spot in spots:
            self._join_label_lines(spot)
        labels = [it for it in spots if self[it].is_label or may_be_label(self[it].text)]
        points = {
            (label, value): _word_points(self[label], self[value]) + for_place
            for label in labels
            for value, for_place in self._candidates(label)
        }
        chosen = []
        for pair in sorted(points, key=points.__getitem__, reverse=True):
            if points[pair] >= _ENOUGH and self.taken.isdisjoint(pair):
                chosen.append(pair)
                self.taken.update(pair)
        label_lines = {pair: self._label_lines(*pair) for pair in sorted(chosen)}
        return [Pair(lines, [*self._value_lines(*pair)]) for pair, lines in label_lines.items()]

    def _candidates(self, spot: Spot) -> Iterator[tuple[Spot, float]]:
        """A label's possible values, with the points for their places."""
        if beside := self._free(self._beside(spot)):
            if holds(standard_name(self[spot].text)) == "amount":
                beside = self._last_figure(beside)
            yield beside, self._beside_points(spot, beside)
        below = None if beside and self[beside].runs_on else self._free(self._below(spot))
        if below and not self[below].runs_on:
            yield below, self._below_points(spot, below)

    def _beside_points(self, spot: Spot, beside: Spot) -> float:
        label, value = self[spot], self[beside]
        if value.runs_on:
            return self._run_on_points(spot) if label.is_label else -_ENOUGH
        others = [_label_points(other) for other in self._listed_with(spot, beside)]
        in_list = min(len(others), 3) / 2 + (max(others) > 0) if others else 0
        is_far = value.left - label.right > _FAR * label.size and not fits("total", value.text)
        after = self._free(self._beside(beside))
        is_row = after and kind_of(self[after].text).is_amount and not label.is_label
        return in_list + label.is_label / 2 - 2 * (is_far and not others) - 2 * bool(is_row)

    def _run_on_points(self, spot: Spot) -> float:
        """A colon in the middle of a paragraph is no label's; one among others like it is."""
        label, row = self[spot], spot[0]
        near = [
            other
            for line in self.lines[max(row - _NEARBY, 0) : row + _NEARBY]
            for other in line
            if other is not label and abs(other.top - label.top) < _LISTED * label.size
            if other.top == label.top or abs(other.left - label.left) < label.size
        ]
        is_in_prose = not label.origin.bold and any(
            other.words > SENTENCE and other.text[-1] not in ".:" and not other.runs_on
            for other in near
            if other.top < label.top < other.bottom + _WRAPPED * label.size
        )
        return 0.5 + any(other.is_label for other in near) - 2 * is_in_prose

    def _below_points(self, spot: Spot, below: Spot) -> float:
        label, line = self[spot], self.lines[spot[0]]
        beside = [(spot[0], n) for n in range(len(line)) if 0 < abs(n - spot[1]) <= 2]
        in_strip = any(
            _label_points(self[other]) > 0 and _label_points(self[under]) <= 0
            for other in beside
            if (under := self._below(other)) and under[0] == below[0]
        )
        further = self._free(self._below(below))
        kinds = {kind_of(self[each].text) for each in (below, further or spot)}
        is_column = not label.is_label and len(kinds) == 1 and kinds.pop().has_digits
        # Under a lone heading, a line that goes on is a table's row or a sentence.
        after = None if beside else self._free(self._beside(below))
        is_row = after and self[after].left - self[below].right < _FAR * label.size
        return (1.5 if in_strip else -0.25 * bool(beside)) - 4 * bool(is_column or is_row)

    def _listed_with(self, spot: Spot, beside: Spot) -> Iterator[Snippet]:
        """The labels nearby that stand beside a text as this one does."""
        label, value, row = self[spot], self[beside], spot[0]
        for line in self.lines[max(row - _NEARBY, 0) : row + _NEARBY]:
            for other, after in pairwise(line):
                is_near = other is not label and abs(other.top - label.top) < _LISTED * label.size
                is_alike = is_near and label.lines_up(other) and value.lines_up(after)
                is_label = is_alike and (other.is_label or may_be_label(other.text))
                if is_label and _label_points(after) <= 0:
                    yield other

    def _last_figure(self, spot: Spot) -> Spot:
        """In `VAT | 20% | 150.00 | 30.00`, the amount comes last."""
        after = self._free(self._beside(spot))
        if after and all(kind_of(self[each].text).is_amount for each in (spot, after)):
            return self._last_figure(after)
        return spot

    def _free(self, spot: Spot | None) -> Spot | None:
        is_free = spot and spot not in self.taken and not self[spot].is_label
        return spot if spot and is_free and any(map(str.isalnum, self[spot].text)) else None

    def _beside(self, spot: Spot) -> Spot | None:
        row, n = spot
        return (row, n + 1) if n + 1 < len(self.lines[row]) else None

    def _next_down(self, spot: Spot, left: float, reach: float) -> Spot | None:
        above = self[spot]
        for row, line in enumerate(self.lines[spot[0] + 1 : spot[0] + _NEARBY], spot[0] + 1):
            for n, it in enumerate(line):
                if it.left < above.right and left < it.right:
                    is_near = it.top - above.bottom < reach * max(above.size, it.size)
                    return (row, n) if is_near else None
        return None

    def _below(self, spot: Spot) -> Spot | None:
        below = self._next_down(spot, self[spot].left, _BELOW)
        return below if below and self[spot].lines_up(self[below], 4) else None

    def _next_line(self, spot: Spot, first: Snippet) -> Spot | None:
        """What may go on a text whose first line begins with `first`."""
        last, below = self[spot], self._next_down(spot, first.left, _WRAPPED)
        if not below or below in self.taken or self[below].origin.bold != last.origin.bold:
            return None
        is_alike = abs(self[below].size - last.size) < 0.1 * last.size
        return below if is_alike and first.lines_up(self[below], 1) else None

    def _join_label_lines(self, spot: Spot) -> None:
        """A label that wraps before its colon stands on the line of its value."""
        first = self[spot]
        if first.is_label or first.runs_on or first.text.endswith(".") or spot in self.taken:
            return
        if not (below := self._next_line(spot, first)) or not (last := self[below]).is_label:
            return
        text, beside = joined([first, last]), self._free(self._beside(spot))
        is_mid_sentence = last.text.lstrip("(")[:1].islower() or ends_open(first.text)
        is_bare = not self._beside(below) and beside and any(self._listed_with(spot, beside))
        if may_be_label(text) and (is_mid_sentence or (is_bare and not is_usual_label(last.text))):
            stays, goes = (spot, below) if beside else (below, spot)
            self.lines[stays[0]][stays[1]] = self[stays]._replace(text=text, is_label=True)
            self.taken.add(goes)

    def _label_lines(self, spot: Spot, value: Spot) -> list[Snippet]:
        """A label may also go on below its value's first line."""
        lines = [self[spot]]
        while self[value].origin is not lines[0].origin and value[0] <= spot[0]:
            below = self._free(self._next_line(spot, lines[0]))
            if not (below and may_be_label(joined([*lines, self[below]]))):
                break
            if self[below].right > self[value].left:
                break
            if not (self[below].text.lstrip("(")[:1].islower() or ends_open(lines[-1].text)):
                break
            self.taken.add(spot := below)
            lines.append(self[spot])
        return lines

    def _value_lines(self, label: Spot, spot: Spot) -> Iterator[Snippet]:
        yield (first := self[spot])
        name = standard_name(self[label].text)
        if (name and fits(name, first.text)) or kind_of(first.text).is_temporal:
            return
        for _ in range(_MOST_LINES):
            last, hanging = self[spot], self._next_line(spot, first)
            flush = self._next_line(spot, self[label]) if first.runs_on else None
            below = self._free(flush or hanging)
            if not below or _label_points(self[below]) > 0 or self._has_own_label(below, label):
                return
            is_long = last.words > SENTENCE and last.text[-1] != "."
            is_mid_sentence = self[below].text[0].islower() and " " in last.text
            is_words = not flush and any(map(str.isalpha, first.text))
            if not (is_words or is_mid_sentence or is_long or ends_open(last.text)):
                return
            self.taken.add(spot := below)
            yield self[spot]

    def _has_own_label(self, spot: Spot, label: Spot) -> bool:
        before = spot[0], spot[1] - 1
        return bool(spot[1]) and before not in self.taken and self[label].lines_up(self[before])
