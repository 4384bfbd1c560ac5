"""Running text, titles and tables of contents have colons and pairs too. These are left out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridwright.core.fields import Field
from gridwright.core.grid import outline_of
from gridwright.interpret.fields.snippets import SENTENCE, Snippet, joined
from gridwright.text.field_labels import is_code_label, is_usual_label, standard_name
from gridwright.text.kinds import Kind, kind_of
from gridwright.text.wording import ends_open, is_page_of_pages

_LONGEST = 300  # characters of a value
_SHORT = 4  # words
_NEAR = 10  # text sizes between the pairs of one list, and as many pairs

# A remark in brackets, or the symbol and the unit on a chart's axis: "IF (mA)"
_is_aside = re.compile(r"\([^()]*(?:[^\W\d]{2}|×)[^()]*\)|[^\W\d]{1,4} ?\([^\d()]{1,5}\)").fullmatch


class Pair(NamedTuple):
    """Each with all of its lines."""

    label: list[Snippet]
    value: list[Snippet]

    def as_field(self) -> Field:
        first, text = self.value[0], joined(self.value)
        boxes = [it.origin.box for it in self.label + self.value if it.origin.box]
        stored = first.origin.value if text == first.origin.text else None
        place = first.origin.page, outline_of(boxes) if boxes else None
        return Field(joined(self.label), text, stored, None, *place, "", first.tables_before)


def plausible(pairs: Sequence[Pair], page: Sequence[Snippet]) -> Iterator[Pair]:
    pairs = [pair for pair in pairs if _is_whole(joined(pair.value)) and not _ends_sentence(pair)]
    words = [snippet.words for snippet in page]
    is_prose = 2 * sum(count for count in words if count > SENTENCE) > sum(words)
    for n, pair in enumerate(pairs):
        near = _in_line_with(pair.label[0], pairs[max(n - _NEAR, 0) : n + _NEAR])
        if not _are_contents(near) and (_stands_alone(pair, is_prose) or _has_company(pair, near)):
            yield pair


def _is_whole(text: str) -> bool:
    """Whether a value is short, or else is sentences to their end."""
    if text.endswith((":", ",", " –")) or (ends_open(text) and text.count(" ") > 2):
        return False
    if text.count("(") != text.count(")") or _is_aside(text):
        return False
    small_words = sum(word.isalpha() and word.islower() for word in text.split())
    return small_words < SENTENCE or (text[-1] in ".!)" and len(text) < _LONGEST)


def _ends_sentence(pair: Pair) -> bool:
    """As the words before the colon of a reference do: "Computer Systems, 21(2): 133"."""
    label, is_listed = joined(pair.label), pair.label[0].is_label and not pair.value[0].runs_on
    return not (is_listed or _is_known(label)) and bool(re.search(r"^[a-z]+ |[,=]$|, \d", label))


def _is_known(label: str) -> bool:
    return bool(standard_name(label)) or is_code_label(label)


def _is_sure(pair: Pair) -> bool:
    """Many a title or heading ends in a usual word, such as "Group", so that is too little."""
    label, value = pair.label[0], pair.value[0]
    is_set_off = label.is_label or (label.origin.bold and value.top < label.bottom)
    is_typed = label.words < 3 and (
        kind_of(value.text).has_digits or is_page_of_pages(joined([label, value]))
    )
    return _is_known(label.text) or (is_usual_label(label.text) and (is_set_off or is_typed))


def _in_line_with(label: Snippet, pairs: Sequence[Pair]) -> list[Pair]:
    return [
        pair
        for pair in pairs
        if abs((other := pair.label[0]).top - label.top) < _NEAR * label.size
        and other.is_label >= label.is_label
        and (other.top == label.top or other.lines_up(label))
    ]


def _are_contents(pairs: list[Pair]) -> bool:
    """Chapters and their pages."""
    texts = [joined(value).removeprefix("Page ") for _, value in pairs]
    pages = [int(text) for text in texts if text.isdecimal() and len(text) < 4]
    are_plain = not any(label[0].is_label and value[0].runs_on for label, value in pairs)
    return len(pages) == len(pairs) > 2 and pages == sorted(pages) and are_plain


def _stands_alone(pair: Pair, is_in_prose: bool) -> bool:
    label, value = pair.label[0], pair.value[0]
    is_short, is_small = joined(pair.value).count(" ") < _SHORT, label.text[0].islower()
    if _is_sure(pair):
        return not is_small or (is_short and (label.is_label or value.has_digit))
    is_like_label = label.is_label and label.words <= _SHORT and not is_small
    if kind_of(value.text) in (Kind.YEAR, Kind.PERIOD) and label.words > 2:
        return False  # a title and the years that it covers
    return is_like_label and is_short and (value.has_digit or not is_in_prose)


def _has_company(pair: Pair, near: list[Pair]) -> bool:
    """Whether it stands near a sure pair, or in a list of several that are like labels."""
    label, others = pair.label[0], [it for it in near if it is not pair]
    is_like_label = label.is_label or label.origin.bold or is_usual_label(label.text)
    return any(map(_is_sure, others)) or (is_like_label and len(others) > 1)
