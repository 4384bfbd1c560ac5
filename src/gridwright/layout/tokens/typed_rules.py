"""Dot leaders, and rules that were typed as text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from gridwright.layout.page import Rule, Word

_BARS = "|│║┃¦"
_CORNERS = "+*┌┐└┘├┤┬┴┼╔╗╚╝╠╣╦╩╬"
_LEADER = re.compile(r"[.·…]{4,}|…{2,}|_{4,}")
_DASHES = re.compile(rf"[{_BARS}{_CORNERS}]?[-_=─━═—–*][-_=─━═—–{_BARS}{_CORNERS}]{{4,}}")
_HINT = re.compile(rf"[-_=─━═—–*.·…]{{3}}|……|[{_BARS}]|\. \. \. ")
_BAR_OR_TEXT = re.compile(rf"[{_BARS}]|[^{_BARS}]+")


def without_typed_rules(words: Sequence[Word]) -> tuple[Sequence[Word], list[Rule]]:
    """Drop dot leaders, and turn typed lines and borders into rules."""
    if not _HINT.search(" ".join([word.text for word in words])):
        return words, []
    kept: list[Word] = []
    rules = []
    for word in _without_spaced_dots(words):
        if len(word.text) < 2:
            kept.append(word)
        elif _is_line(word.text):
            middle = (word.top + word.bottom) / 2
            rules.append(Rule(word.left, middle, word.right, middle))
        else:
            kept += _around_leaders(word) if _LEADER.search(word.text) else [word]
    return _without_borders(kept, rules)


def _is_line(text: str) -> bool:
    """A few asterisks are a masked value."""
    return bool(_DASHES.fullmatch(text)) and (len(text) > 20 or bool(text.strip("*")))


def _without_spaced_dots(words: Sequence[Word]) -> list[Word]:
    """A few dots are a leader too, if they end where longer ones do."""
    runs = [
        (is_dots, list(run)) for is_dots, run in groupby(words, lambda w: not w.text.strip("."))
    ]
    ends = [run[-1].right for is_dots, run in runs if is_dots and _dots(run) > 3]
    kept: list[Word] = []
    for is_dots, run in runs:
        kept += run
        if is_dots and (_dots(run) > 3 or _ends_among(run[-1], ends)) and len(run[0].text) == 1:
            _drop_dots(kept, len(run))
    return kept


def _dots(run: list[Word]) -> int:
    return sum(len(word.text) for word in run)


def _ends_among(dot: Word, ends: list[float]) -> bool:
    return sum(abs(end - dot.right) < 0.3 * dot.size for end in ends) > 2


def _drop_dots(words: list[Word], count: int) -> None:
    """A leader's first dot may touch the word before. It keeps step with the others."""
    first, second = words[-count], words[min(1 - count, -1)]
    del words[-count:]
    if count > 1 and words and (word := words[-1]).text[-1] == "." and len(word.text) > 1:
        step = second.right - first.right
        if abs(first.right - word.right - step) < 0.02 * word.size:
            words[-1] = word._replace(text=word.text[:-1])


def _around_leaders(word: Word) -> Iterator[Word]:
    before, *_, after = _LEADER.split(word.text)
    letter = max(0.5 * word.size, (word.right - word.left) / len(word.text))
    if before:
        yield word._replace(text=before, right=min(word.left + letter * len(before), word.right))
    if after:
        yield word._replace(text=after, left=word.right - letter * len(after), glued=False)


def _without_borders(words: list[Word], lines: list[Rule]) -> tuple[list[Word], list[Rule]]:
    """A border is a stack of bars, or of asterisks and the like, between typed lines."""
    if len(lines) < 2:
        return words, lines
    top, bottom = min(line.top for line in lines), max(line.top for line in lines)
    pieces = [list(_around_bars(word)) for word in words]
    stacks = defaultdict(list)
    for piece in (piece for own in pieces for piece in own):
        if piece.text in (*_BARS, "*", "!") and top < piece.top < bottom:
            stacks[round((piece.left + piece.right) / piece.size * 2)].append(piece)
    stacked = [stack for stack in stacks.values() if len(stack) > 2]
    if len(stacked) < 2 and not any(stack[0].text in _BARS for stack in stacked):
        return words, lines  # the bullets of a list
    borders = {piece for stack in stacked for piece in stack}
    kept = [
        piece
        for word, own in zip(words, pieces, strict=True)
        for piece in (own if borders.intersection(own) else [word])
        if piece not in borders
    ]
    return kept, [*lines, *map(_wall, sorted(borders))]


def _around_bars(word: Word) -> Iterator[Word]:
    letter = (word.right - word.left) / len(word.text)
    for part in _BAR_OR_TEXT.finditer(word.text):
        left, right = (word.left + letter * place for place in part.span())
        yield word if part[0] == word.text else word._replace(text=part[0], left=left, right=right)


def _wall(bar: Word) -> Rule:
    x = (bar.left + bar.right) / 2
    return Rule(x, bar.top - 0.7 * bar.size, x, bar.bottom + 0.7 * bar.size)
