"""The numbers that Word puts before list items. A cell that numbers its row has no other text."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, cached_property
from itertools import starmap

from gridwright.readers.office.package import count
from gridwright.readers.word.markup import Properties, elements, properties, value


def roman(number: int) -> str:
    units = "", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"
    tens = units[number // 10 % 10].translate(str.maketrans("ivx", "xlc"))
    return tens + units[number % 10] if 0 < number < 100 else str(number)


_NUMERALS: dict[str, Callable[[int], str]] = {
    "decimalZero": "{:02}".format,
    "lowerLetter": lambda number: chr(97 + (number - 1) % 26),
    "upperLetter": lambda number: chr(65 + (number - 1) % 26),
    "lowerRoman": roman,
    "upperRoman": lambda number: roman(number).upper(),
}


class Lists:
    """Few documents need a label, so items are counted only once one is asked for."""

    def __init__(self, definitions: Callable[[], str]) -> None:
        self._definitions = definitions
        self.items: list[tuple[str, int]] = []  # the list and level of each, in order
        self._labels: list[str] = []
        self._counters: dict[str, dict[int, int]] = {}  # by their name, then by level
        self._list = cache(self._counters_and_levels)

    def label(self, item: int) -> str:
        self._labels += starmap(self._advance, self.items[len(self._labels) : item + 1])
        return self._labels[item]

    @cached_property
    def _lists_and_patterns(self) -> tuple[dict[str, str], dict[str, str]]:
        xml = self._definitions()
        return elements(xml, "num", "numId"), elements(xml, "abstractNum", "abstractNumId")

    def _counters_and_levels(self, number: str) -> tuple[str, list[Properties]]:
        """Lists of one pattern share their counters, unless one starts again."""
        lists, patterns = self._lists_and_patterns
        own = lists.get(number, "")
        pattern = value(properties(own), "abstractNumId")
        levels = elements(patterns.get(pattern, ""), "lvl", "ilvl")
        changes = elements(own, "lvlOverride", "ilvl")
        name = f"{pattern} {number if 'startOverride' in own else ''}"
        return name, [properties(xml + changes.get(level, "")) for level, xml in levels.items()]

    def _advance(self, number: str, level: int) -> str:
        """Count an item, and return its label; a bullet has none."""
        name, levels = self._list(number)
        if level >= len(levels) or value(levels[level], "numFmt") == "bullet":
            return ""
        counters = self._counters.setdefault(name, {})
        counters[level] = counters.get(level, -1) + 1
        for deeper in range(level + 1, len(levels)):
            counters.pop(deeper, None)

        def numeral(match: re.Match[str]) -> str:
            at = min(int(match[1]) - 1, level)
            start = value(levels[at], "startOverride") or value(levels[at], "start")
            ordinal = count(start, 0) + counters.get(at, 0)
            return _NUMERALS.get(value(levels[at], "numFmt"), str)(ordinal)

        return re.sub(r"%([1-9])", numeral, value(levels[level], "lvlText"))
