"""Texts with a place, whatever the format, cut so that each is a label or a value."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from gridwright.core.items import LooseText, slot_extent
from gridwright.text.field_labels import (
    fits,
    holds,
    is_code_label,
    is_plain_number,
    is_usual_label,
    may_be_label,
    standard_name,
)
from gridwright.text.units import CURRENCY_CODES
from gridwright.text.wording import BULLET

# In units of the text size
_SAME_LINE = 0.5
_ALIGNED = 0.4
_SPACE = 1.5  # between the words of a title

_COLON = re.compile(r"\s*(?:(?<!\d):|:(?!\d)|：)(?!//|\\)\s*")
_SEPARATOR = re.compile(r"\s[|•·–—/-]\s|[;,]\s")
_LEAD = re.compile(rf"(?:{BULLET}|[*–-])\s*|\d{{1,2}}\.(?:\d{{1,2}}\.?)*\s+|\(?[a-z\d]\)\s+")
_LEADERS = re.compile(r"[\s:]*(?:(?:\. ?){3,}|[_…]{2,})[\s:]*")
_AROUND_LABEL = " |•·–,-"
_CODES = "account", "date"  # a code has the form of one of these
_WORD_END = re.compile(r"\s|(?<=[#°№])(?=\w)|(?<=[^\W\d]\.)(?=\d)|$")
_is_currency = re.compile("|".join(["[$€£¥]", *CURRENCY_CODES])).fullmatch
_is_figure = re.compile(r"[-(]?\d[\d., ']*[.,]\d\d\)?").fullmatch
_LONGEST, _LONGEST_TITLE = 400, 90  # characters
SENTENCE = 7  # words
_MOST_WORDS = 6  # of a label with no colon


class Snippet(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float
    origin: LooseText
    tables_before: int
    is_label: bool = False  # by its colon, or by the value that runs on after it
    runs_on: bool = False  # it was cut from the snippet before it

    @property
    def size(self) -> float:
        return max(self.bottom - self.top, 1e-3)

    @property
    def has_digit(self) -> bool:
        return any(map(str.isdigit, self.text))

    @property
    def words(self) -> int:
        return self.text.count(" ") + 1

    def part(self, start: int, stop: int | None = None, *, is_label: bool = False) -> "Snippet":
        pitch = (self.right - self.left) / len(self.text)
        left, right = self.left + start * pitch, self.left + (stop or len(self.text)) * pitch
        text = self.text[start:stop].strip(_AROUND_LABEL if is_label else None)
        return self._replace(
            text=text, left=left, right=right, is_label=is_label, runs_on=self.runs_on or start > 0
        )

    def lines_up(self, other: "Snippet", reach: float = _ALIGNED) -> bool:
        """By their left edges, their right edges or their centres."""
        left, right = self.left - other.left, self.right - other.right
        return min(abs(left), abs(right), abs(left + right) / 2) < reach * self.size


def joined(snippets: Iterable[Snippet]) -> str:
    return " ".join(snippet.text for snippet in snippets)


def laid_out(text: LooseText, tables_before: int, last: Snippet | None) -> Iterator[Snippet]:
    """A paragraph that has no place is set a line below the `last` one, or a table below it."""
    if text.extent:
        yield Snippet(text.text, *text.extent, text, tables_before)
        return
    top = int(last.bottom) + 1 + 9 * (tables_before - last.tables_before) if last else 0
    for row, line in enumerate(text.text.split("\n"), top):
        for col, cell in enumerate(filter(None, map(str.strip, line.split("\t")))):
            yield Snippet(cell, *slot_extent(row, col, row + 1, col + 1), text, tables_before)


def in_lines(snippets: Iterable[Snippet]) -> list[list[Snippet]]:
    """From the top down, and each line from left to right."""
    lines: list[list[Snippet]] = []
    for snippet in sorted(snippets, key=lambda it: it.top + it.bottom):
        first = lines[-1][0] if lines else snippet
        drop = (snippet.top + snippet.bottom - first.top - first.bottom) / 2
        if lines and drop < _SAME_LINE * min(snippet.size, first.size):
            lines[-1].append(snippet)
        else:
            lines.append([snippet])
    return [[part for whole in _mended(line) for part in cut(whole)] for line in lines]


def _mended(line: list[Snippet]) -> list[Snippet]:
    """A colon that is set apart goes with its label, and a currency with its figure."""
    mended: list[Snippet] = []
    for snippet in sorted(line, key=lambda it: it.left):
        last = mended[-1] if mended else None
        if last and snippet.text.startswith((":", "：")):
            mended[-1] = last._replace(text=last.text + ":")
            mended += [snippet.part(1 + snippet.text[1].isspace())] if snippet.text[1:] else []
        elif last and _belong_together(last, snippet):
            mended[-1] = last._replace(text=f"{last.text} {snippet.text}", right=snippet.right)
        else:
            mended.append(snippet)
    return mended


def _belong_together(one: Snippet, other: Snippet) -> bool:
    gap = (other.left - one.right) / one.size
    if _is_figure(other.text) and _is_currency(one.text):
        return True
    if _is_figure(one.text) and _is_currency(other.text):
        return gap < 2 * _SPACE
    # The parts of a title: "Invoice" and "No. 12"
    is_title = gap < _SPACE and standard_name(one.text) and is_plain_number(other.text.split()[0])
    return bool(is_title and one.origin.box)


def cut(snippet: Snippet) -> Iterator[Snippet]:
    """`Date: 3 May Ref: A12` into four, and `Invoice no. 4471` into two."""
    if len(snippet.text) > _LONGEST:
        yield snippet
        return
    # Dots lead a usual label to its value, and else a chapter to its page.
    is_label = is_usual_label(_LEADERS.split(snippet.text)[0]) or ":" in snippet.text
    text = _LEADERS.sub(lambda dots: ": " if is_label and dots.start() else " ", snippet.text)
    text = re.sub(rf"^(?:{BULLET}|\.(?!\d))\s*", "", text.strip())
    snippet, start, after = snippet._replace(text=text), 0, 0
    for colon in _COLON.finditer(text):
        at = _label_start(text[after : colon.start()], is_first=not (after or snippet.runs_on))
        if at is not None:
            before = text[start : after + at]
            if before.strip() and not _LEAD.fullmatch(before):
                yield from _cut_known(snippet, start, start + len(before.rstrip(" |•·–—/-;,")))
            yield snippet.part(after + at, colon.start(), is_label=True)
            start = colon.end()
        after = colon.end()
    if text[start:]:
        yield from _cut_known(snippet, start, len(text))


def _cut_known(snippet: Snippet, start: int, stop: int) -> Iterator[Snippet]:
    """At the usual labels that have no colon. After a colon, a value of one word comes first."""
    text = snippet.text[:stop]
    opening = text.find(" ", start) if start or snippet.runs_on else 0
    ends = _known_pairs(text, opening) if opening >= 0 else []
    if opening or not ends:
        yield snippet.part(start, opening if ends else stop)
    for number, (begin, end) in enumerate(pairwise([opening, *ends])):
        yield snippet.part(begin, end, is_label=number % 2 == 0)


def _known_pairs(text: str, at: int = 0) -> list[int]:
    """Where each label and each value ends, if the text is usual labels with values that fit."""
    if len(text) - at > _LONGEST_TITLE or not re.search(r"\d", text[at:]):
        return []
    ends = [found.start() for found in _WORD_END.finditer(text, at + 1)]
    for middle in reversed(ends[:-1][:_MOST_WORDS]):
        label = text[at:middle].strip(_AROUND_LABEL)
        name = standard_name(label)
        if not (name or is_code_label(label)) or label[-1].isdigit():
            continue
        for end in ends[ends.index(middle) + 1 :]:
            value = text[middle:end].strip()
            if not any(fits(each, value) for each in ([name] if name else _CODES)):
                continue
            if holds(name) == "amount" and value.isdecimal():  # "Net 30" are terms
                continue
            if (rest := _known_pairs(text, end)) or end == len(text):
                return [middle, end, *rest]
    return []


def _label_start(text: str, *, is_first: bool) -> int | None:
    """Where the label begins in the text before a colon, which may open with another's value."""
    lead = found.end() if (found := _LEAD.match(text)) else 0
    parted = [found.end() for found in _SEPARATOR.finditer(text)][-1:]
    words = [found.end() for found in re.finditer(r"\S\s+", text)][-4:]
    after_digits = [found.end() for found in re.finditer(r"\d\S*\s+", text)][-1:]
    if is_first:
        if may_be_label(text[lead:]) and not re.search(r"\d{3}", text):
            return lead
        known = (at for at in parted + after_digits if is_usual_label(text[at:]))
        return next(known, lead if may_be_label(text[lead:]) else None)
    likely = [at for at in words if standard_name(text[at:])] + parted + after_digits
    likely += [at for at in words[::-1] if is_usual_label(text[at:])]
    return next((at for at in likely if may_be_label(text[at:])), None)
