"""Words to phrases: what plainly runs on stays together, so that only real gaps are left."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from math import inf

from gridwright.layout import tolerances as tol
from gridwright.layout.dollars import with_dollars_leading
from gridwright.layout.page import Rule, Word
from gridwright.layout.ruling import Edges
from gridwright.layout.text import Line, Phrase, joined, phrases_to_lines
from gridwright.layout.wording import BULLET, CURRENCY, FIGURE, SUFFIX, TEXT, kind_of

_LEADER = re.compile(r"[.·…]{4,}|…{2,}|_{4,}")
_TYPED_RULE = re.compile(r"[-_=─━═—–+|]{5,}")
_THOUSANDS = re.compile(r"\D{0,2}\d{1,3} \d{3}(?:[.,]\d+)?\D{0,2}")
_RUN_GAP = 2.5  # text sizes: no line of text has a wider space
_FILLERS = frozenset(".·…-_=─━═—–+|")


def without_leaders(words: Sequence[Word]) -> tuple[list[Word], list[Rule]]:
    """Drop dot leaders, and turn rules that were typed as text into rules."""
    kept: list[Word] = []
    rules = []
    dots = 0
    for word in words:
        text = word.text
        if text == ".":
            dots += 1
        elif dots:
            if dots > 3:
                _drop_dots(kept, dots)
            dots = 0
        if text[-1] not in _FILLERS and "...." not in text:
            kept.append(word)
        elif _TYPED_RULE.fullmatch(text):
            middle = (word.top + word.bottom) / 2
            rules.append(Rule(word.left, middle, word.right, middle))
        else:
            kept += _around_leaders(word) if _LEADER.search(text) else [word]
    if dots > 3:
        _drop_dots(kept, dots)
    return kept, rules


def _drop_dots(words: list[Word], count: int) -> None:
    """A leader's first dot may touch the word before. It keeps step with the others."""
    first, second = words[-count], words[1 - count]
    del words[-count:]
    if words and (word := words[-1]).text[-1] == "." and len(word.text) > 1:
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


def words_to_lines(words: Sequence[Word], walls: Edges) -> list[Line]:
    """Join words in content order, and then what only its position shows to belong together."""
    bounds = pairwise(_phrase_bounds(words, walls))
    phrases = [Phrase(words[start:stop], start, stop - 1) for start, stop in bounds]
    _level_turned(phrases)
    lines = with_dollars_leading(phrases_to_lines(_unstretched(phrases, walls)), walls)
    return [_attached(line, walls) if line.is_split else line for line in lines]


def _unstretched(phrases: list[Phrase], walls: Edges) -> list[Phrase]:
    """Join the words of a justified line in a narrow column, whose spaces look like gaps."""
    kept = phrases[:1]
    for index, phrase in enumerate(phrases[1:], 1):
        kept.append(phrase)
        if phrase.kind == TEXT and phrase.text[0].islower() and _are_loose_words(kept[-2], phrase):
            count = _stretched_count(kept, phrases[max(index - 12, 0) : index + 12], walls)
            kept[-count:] = [reduce(joined, kept[-count:])]
    return kept


def _are_loose_words(before: Phrase, phrase: Phrase) -> bool:
    is_near = before.middle == phrase.middle and 0 < phrase.left - before.right < 12 * phrase.size
    return is_near and before.kind == TEXT and len(before.words) < 3 and len(phrase.words) < 3


def _stretched_count(kept: list[Phrase], near: list[Phrase], walls: Edges) -> int:
    """How many of the last phrases are together exactly as wide as an unbroken line near them."""
    last, reach = kept[-1], 0.05 * kept[-1].size
    starts = [p.left for p in near if len(p.words) > 2 and abs(p.right - last.right) < reach]
    for count in range(2, min(len(kept), 6) + 1):
        phrase, after = kept[-count], kept[1 - count]
        if not _are_loose_words(phrase, after) or walls.parts(
            phrase.right, after.left, last.middle
        ):
            break
        if any(abs(phrase.left - start) < reach for start in starts):
            return count
    return 1


def _level_turned(phrases: list[Phrase]) -> None:
    """Turned labels that stand side by side make one line, however long each is."""
    turned = sorted([p for p in phrases if p.turns % 2], key=lambda phrase: phrase.top)
    groups: list[list[Phrase]] = []
    for phrase in turned:
        if groups and phrase.top < groups[-1][0].bottom and phrase.top < groups[-1][-1].bottom:
            groups[-1].append(phrase)
        else:
            groups.append([phrase])
    upright = sorted(p.middle for p in phrases if not p.turns) if groups else []
    for group in groups:
        top, bottom = group[-1].top, min(phrase.bottom for phrase in group)
        beside = upright[
            bisect(upright, top - group[0].size / 2) : bisect(upright, bottom + group[0].size / 2)
        ]
        if len(group) > 1 and len(set(map(round, beside))) < 3:  # else they label groups of rows
            for phrase in group:
                phrase.middle = beside[-1] if beside else bottom - phrase.size / 2


def _phrase_bounds(words: Sequence[Word], walls: Edges) -> list[int]:
    """Follow each run of words along a line, and part it at some of its wide gaps."""
    bounds, start = [0], 0
    wide: list[tuple[int, float]] = []  # where a gap in the run is wider than a space, and how wide
    main = before = words[0]  # `main` is the run's largest word
    _, last_left, _, last_right, last_bottom, main_size, _, last_turns, _, _, last_cell = before[
        :11
    ]
    has_walls = bool(walls.all)
    for index, word in enumerate(words[1:], 1):
        text, left, top, right, bottom, size, _, turns, _, _, cell, _ = word
        em = size if size > main_size else main_size
        if turns or last_turns:
            gap = _turned_gap(before, word) / em
        elif bottom == last_bottom or _is_level(main, word):
            gap = (left - last_right if right > last_left else last_left - right) / em
            if (
                has_walls
                and 0.1 < gap <= _RUN_GAP
                and walls.parts(last_right, left, (top + bottom) / 2)
            ):
                gap = inf
        else:
            gap = inf
        if gap > _RUN_GAP or (cell != last_cell and cell and last_cell and gap > 0.2):
            if wide:
                bounds += _breaks(words, start, index, wide)
                wide = []
            bounds.append(index)
            start, main_size = index, size
        elif gap > tol.WORD_SPACE:
            wide.append((index, gap))
        elif gap > 0.2 and text[-1].isdigit() and _are_two_figures(before.text, text):
            wide.append((index, inf))
        if size >= main_size:
            main, main_size = word, size
        before, last_left, last_right = word, left, right
        last_bottom, last_turns, last_cell = bottom, turns, cell
    return [*bounds, *_breaks(words, start, len(words), wide), len(words)]


def _is_level(main: Word, word: Word) -> bool:
    if word.top >= main.bottom:
        return False
    shared = min(main.bottom, word.bottom) - max(main.top, word.top)
    small, large = sorted((main.size, word.size))
    return shared > (0.15 if small < tol.SCRIPT_SIZE * large else 0.55) * small


def _turned_gap(before: Word, word: Word) -> float:
    if before.turns != word.turns or abs(before.left - word.left) > 0.5 * word.size:
        return inf
    return max(word.top - before.bottom, before.top - word.bottom)


def _are_two_figures(first: str, second: str) -> bool:
    return (
        first[-1].isdigit()
        and not (first.isdigit() and (second.isdigit() or "/" in second))
        and kind_of(first) == kind_of(second) == FIGURE
        and second[0] not in "±+(["
        and not _THOUSANDS.fullmatch(f"{first} {second}")
    )


def _breaks(
    words: Sequence[Word], start: int, stop: int, wide: list[tuple[int, float]]
) -> list[int]:
    """Those of a run's wide gaps that end a phrase."""
    run, gaps = words[start:stop], [gap for _, gap in wide]
    if _is_typed_line(run, gaps):
        return []
    space = _justified_space(run, gaps) if len(run) > 3 else 0
    breaks = []
    for index, gap in wide:
        before, word = words[index - 1], words[index]
        is_space = (
            gap <= tol.PHRASE_GAP
            or (space and gap <= space * (3.1 if before.text[-1] in ".?!:;," else 1.3))
            or (gap <= 0.7 and _is_monospaced(before) and _is_monospaced(word))
        )
        if not is_space or _are_two_figures(before.text, word.text):
            breaks.append(index)
    return breaks


def _justified_space(words: Sequence[Word], gaps: list[float]) -> float:
    """The stretched space of a line of a paragraph, or 0."""
    if 2 * len([word for word in words if word.text[0].islower()]) < len(words) - 1:
        return 0
    if len(gaps) < 0.7 * (len(words) - 1):
        return 0.3 if len(words) > 5 else 0
    space = sorted(gaps)[len(gaps) // 3]
    return space if space < tol.STRETCHED_SPACE else 0


def _is_typed_line(words: Sequence[Word], gaps: list[float]) -> bool:
    """Whether it is monospaced text or code, with one space after every word."""
    if len(words) < 3 or len(gaps) < len(words) - 1 or max(gaps) > 0.7:
        return False
    is_even = all(abs(_letter_width(w) - gap) < 0.02 for w, gap in zip(words, gaps, strict=False))
    return is_even and 2 * sum(kind_of(word.text) == FIGURE for word in words) < len(words)


def _is_monospaced(word: Word) -> bool:
    return abs(_letter_width(word) - 0.6) < 0.01


def _letter_width(word: Word) -> float:
    return (word.right - word.left) / len(word.text) / word.size


def _attached(line: Line, walls: Edges) -> Line:
    phrases = [line.phrases[0]]
    for phrase in line.phrases[1:]:
        before = phrases[-1]
        gap = (phrase.left - before.right) / line.size
        has_mark = (before.kind == TEXT and len(before.text) < 5) or (
            phrase.kind != FIGURE and len(phrase.text) < 4
        )
        if (has_mark or gap < tol.WORD_SPACE) and (pair := _pair(before, phrase, gap, walls)):
            phrases[-1] = pair
        else:
            phrases.append(phrase)
    return line if len(phrases) == len(line.phrases) else Line(phrases)


def _pair(before: Phrase, phrase: Phrase, gap: float, walls: Edges) -> Phrase | None:
    """The two as one phrase, where one is the other's sign, mark or bullet."""
    is_signed = (
        (phrase.is_value and gap < tol.SIGN_REACH and CURRENCY.fullmatch(before.text))
        and (gap < 1 or not before.text.isalpha())
    ) or (before.is_value and gap < 2 and SUFFIX.fullmatch(phrase.text))
    is_item = gap < tol.MARKER_REACH and phrase.kind == TEXT and BULLET.fullmatch(before.text)
    is_close = (
        -1 < gap < tol.WORD_SPACE
        and before.words[-1].cell == phrase.words[0].cell
        and not (before.is_value and phrase.is_value and before.size == phrase.size and gap > 0.1)
        and phrase.turns == before.turns
        and (not phrase.turns or (0 < gap < 0.3 and phrase.first == before.last + 1))
    )
    if not (is_signed or is_item or is_close) or walls.parts(
        before.right, phrase.left, phrase.middle
    ):
        return None
    is_glued = (is_signed and not before.text.isalpha()) or (gap < 0.1 and not phrase.turns)
    return joined(before, phrase, is_glued=is_glued)
