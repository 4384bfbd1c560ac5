"""Characters that print alike, told apart by those around them: l, I and 1; O and 0; S and $."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from gridwright.layout.page import Word
from gridwright.readers.scan.ocr.recognizer import WIDE_SCRIPT, Character

_SURE = 0.98  # of a character that is left as it was read
# What to look for, and what each of its characters then is.
_SLIPS = [
    (re.compile(pattern), right)
    for pattern, right in (
        (r"(?<=[a-z])[1I]+(?=[a-z])(?<!McI)(?<!MacI)|(?<=[A-Za-z][a-z])(?:l1|1l|11)\b", "l"),
        (r"(?<=[a-z]{3})1(?= [A-Z][a-z])|(?<=\bI)I(?=l[a-z])", "l"),
        (r"(?<=[A-Z]{2})(?<!C)l(?![a-z])|\bl(?=[A-Z/])", "I"),
        (r"\b[lI](?=st\b|[\d,.]*\d\b(?<=\d\d))|(?<=\d)[lI](?=[,.]?\d)", "1"),
        (r"\bg(?=th\b)", "9"),
        (r"(?<=\d)[Oo]+(?=[,.]?\d+\b)|(?<=\d[,.])[Oo]+(?=\d*\b)|\bO(?=[,.]\d|\d{3})", "0"),
        (r"(?<=\b\d)O\b", "0"),
        (r"\bS(?=\d{1,3}[,.]\d\d)|(?<=\bUS)S(?=[/)])", "$"),
    )
]
_SHAPES = str.maketrans("OoIl", "0011")
_TURKISH = re.compile("[ğşĞŞİ]")
# Where a mark may be plain or typeset, and its typeset form.
_TYPESET = (
    (r"(?<=[^\W\d])['’]|['’](?=s\b)|(?<=[£$€])['’]", "’"),
    ('["”]', "”"),
    (r"(?<![^\s(=<>≤≥])[-−](?=\d)", "−"),
)
_DOLLAR = re.compile(r"S(?:[-–—(\d][\d,.)]*)?")


def in_context(characters: Sequence[Character]) -> list[Character]:
    text, settled = "".join(c.text[0] for c in characters), list(characters)
    for pattern, right in _SLIPS:
        for match in pattern.finditer(text):
            own = settled[match.start() : match.end()]
            if min(character.confidence for character in own) < _SURE:
                settled[match.start() : match.end()] = (c._replace(text=right) for c in own)
    return settled


def find_blots(phrases: Mapping[int, list[Word]]) -> list[int]:
    """Most of the model's characters are Chinese, so it takes any blot for one of them.

    These are the phrases that have one, on a page with no clear word in that script.
    """
    wide = [
        (i, word) for i, own in phrases.items() for word in own if WIDE_SCRIPT.search(word.text)
    ]
    if any((w.confidence or 0) > 0.9 and len(WIDE_SCRIPT.findall(w.text)) > 1 for _, w in wide):
        return []
    return sorted({index for index, word in wide if (word.confidence or 0) < 0.99})


def spelled_alike(words: list[Word]) -> list[Word]:
    """Where a page has a word several times, an unsure reading gives way to the usual one."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for word in words:
        spellings[word.text.translate(_SHAPES)][word.text] += 1

    def usual(word: Word) -> Word:
        counts = spellings[word.text.translate(_SHAPES)]
        [(text, count)] = counts.most_common(1)
        is_slip = len(text) > 2 and count > counts[word.text] and (word.confidence or 1) < _SURE
        return word._replace(text=text) if is_slip else word

    return _with_dollars(_plainly_spelled(list(map(usual, words))))


def _plainly_spelled(words: list[Word]) -> list[Word]:
    page = "\n".join(word.text for word in words)
    changes = [(r"(?<=\d)º(?![a-z])|°°", "°"), ("℃", "°C"), ("℉", "°F")]
    if not _TURKISH.search(page):
        changes.append(("ı", "i"))
    # A page has one form of each mark, and a curl is missed more often than it is imagined.
    for mark, typeset in _TYPESET:
        marks = re.findall(mark, page)
        if 3 * marks.count(typeset) >= len(marks):
            changes.append((mark, typeset))
    opening = (r"(?m)^(\(?)”(?=\w)", r"\1“"), (r"(?m)^(\(?)’(?=[A-Z])", r"\1‘")
    for pattern, plain in (*changes, *opening):
        page = re.sub(pattern, plain, page)
    return [word._replace(text=text) for word, text in zip(words, page.split("\n"), strict=False)]


def _with_dollars(words: list[Word]) -> list[Word]:
    """Blur hides a dollar sign's stem, but not that of every one in a column."""
    lefts = np.array([word.left for word in words if word.text[0] == "$"])
    return [
        word._replace(text="$" + word.text[1:])
        if _DOLLAR.fullmatch(word.text) and (np.abs(lefts - word.left) < 0.3 * word.size).any()
        else word
        for word in words
    ]
