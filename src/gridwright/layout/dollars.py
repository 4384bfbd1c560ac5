"""A column's leading `$` may stand only a space after the figure of the column before."""

import re
from itertools import pairwise

from gridwright.layout.ruling import Edges
from gridwright.layout.text import Line, Phrase, joined

_ENGLISH_AMOUNT = re.compile(r"\(?\d{1,3}(?:(?:,\d{3})+(?:\.\d+)?|\.\d\d)\)?")


def with_dollars_leading(lines: list[Line], walls: Edges) -> list[Line]:
    """Give such signs to the figures after them, on a page whose signs lead."""
    moved = {
        line: _moved(line, walls)
        for line in lines
        if line.is_split and any(" $" in phrase.text for phrase in line.phrases)
    }
    if not (moved and any(map(_shows_leading, lines))):
        return lines
    return [moved.get(line, line) for line in lines]


def _moved(line: Line, walls: Edges) -> Line:
    """The line stays as it is unless each sign that is set free has a figure to go to."""
    phrases: list[Phrase] = []
    sign = None
    for phrase in line.phrases:
        for part in _parts(phrase):
            if sign:
                is_bare = part.is_value and "$" not in part.text and "%" not in part.text
                if not is_bare or walls.parts(sign.right, part.left, part.middle):
                    return line
                phrases.append(joined(sign, part, is_glued=True))
                sign = None
            elif part.text == "$" and part is not phrase:
                sign = part
            else:
                phrases.append(part)
    return line if sign else Line(phrases)


def _shows_leading(line: Line) -> bool:
    """By a sign before a figure. After another figure, only before one that is not French."""
    return any(
        (after.text[0] == "$" and after.is_value)
        or (before.text == "$" and _parts(after)[0].is_value)
        or (_parts(before)[-1].text == "$" and _ENGLISH_AMOUNT.fullmatch(after.text))
        for before, after in pairwise(line.phrases)
    )


def _parts(phrase: Phrase) -> list[Phrase]:
    """The words of a phrase in which figures and signs take turns, and a sign follows a figure."""
    if " $" not in phrase.text:
        return [phrase]
    parts = [Phrase([word], place, place) for place, word in enumerate(phrase.words, phrase.first)]
    takes_turns = all(
        (before.text == "$" and after.is_value) or (before.is_value and after.text == "$")
        for before, after in pairwise(parts)
    )
    return parts if takes_turns else [phrase]
