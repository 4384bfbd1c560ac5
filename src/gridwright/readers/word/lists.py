"""The numbers that Word puts before list items. A cell that numbers its row has no other text."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property

from gridwright.readers.office.package import Element, parse_count, parse_xml
from gridwright.readers.word.styles import Properties, WordStyles, attribute, properties, value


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

    def __init__(self, definitions: Iterator[bytes], styles: WordStyles) -> None:
        self._definitions, self._styles = definitions, styles
        self.items: deque[Element] = deque()  # the paragraphs not yet counted, in order
        self._labels: dict[Element, str] = {}
        self._counters: dict[str, dict[int, int]] = {}  # by their name, then by level
        self._lists: dict[str, tuple[str, list[Properties]]] = {}

    def label(self, paragraph: Element) -> str:
        while paragraph not in self._labels:
            item = self.items.popleft()
            own = self._styles.of_paragraph(item)
            self._labels[item] = self._advance(
                value(own, "numId"), parse_count(value(own, "ilvl"), 0)
            )
        return self._labels[paragraph]

    @cached_property
    def _lists_and_patterns(self) -> tuple[dict[str, Element], dict[str, Element]]:
        root = parse_xml(next(self._definitions, b"<numbering/>"))
        return _by_key(root, "num", "numId"), _by_key(root, "abstractNum", "abstractNumId")

    def _counters_and_levels(self, number: str) -> tuple[str, list[Properties]]:
        """Lists of one pattern share their counters, unless one starts again."""
        lists, patterns = self._lists_and_patterns
        own = properties([lists[number]] if number in lists else [])
        if (pattern := value(own, "abstractNumId")) not in patterns:
            return "", []
        changes = _by_key(lists[number], "lvlOverride", "ilvl")
        levels = _by_key(patterns[pattern], "lvl", "ilvl")
        name = f"{pattern} {number if 'startOverride' in own else ''}"
        return name, [properties([level, changes.get(key, level)]) for key, level in levels.items()]

    def _advance(self, number: str, level: int) -> str:
        """Count an item, and return its label; a bullet has none."""
        if number not in self._lists:
            self._lists[number] = self._counters_and_levels(number)
        name, levels = self._lists[number]
        if level >= len(levels) or value(levels[level], "numFmt") == "bullet":
            return ""
        counters = self._counters.setdefault(name, {})
        counters[level] = counters.get(level, -1) + 1
        for deeper in range(level + 1, len(levels)):
            counters.pop(deeper, None)

        def numeral(match: re.Match[str]) -> str:
            at = min(int(match[1]) - 1, level)
            start = value(levels[at], "startOverride") or value(levels[at], "start")
            ordinal = parse_count(start, 0) + counters.get(at, 0)
            return _NUMERALS.get(value(levels[at], "numFmt"), str)(ordinal)

        return re.sub(r"%([1-9])", numeral, value(levels[level], "lvlText"))


def _by_key(parent: Element, name: str, key: str) -> dict[str, Element]:
    return {attribute(child, key): child for child in parent.iterchildren("{*}" + name)}
