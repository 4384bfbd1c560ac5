"""The numbers that Word puts before list items. A cell that numbers its row has no other text."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from itertools import starmap

from gridwright.readers.office.package import Element, Package, count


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

    def __init__(self, package: Package, part: str) -> None:
        self._package, self._names = package, package.related(part, "numbering")
        self.items: list[tuple[str, int]] = []  # the list and level of each, in order
        self._labels: list[str] = []
        self._counters: dict[str, dict[int, int]] = {}  # by abstract list, then by level

    def label(self, item: int) -> str:
        self._labels += starmap(self._advance, self.items[len(self._labels) : item + 1])
        return self._labels[item]

    @cached_property
    def _definitions(self) -> dict[str, tuple[str, list[Element]]]:
        """For each list, the name of its counters and its levels."""
        if not self._names:
            return {}
        root = self._package.xml(self._names[0])
        w = root.tag.removesuffix("numbering")
        abstract = {
            each.get(w + "abstractNumId"): each.findall(w + "lvl")
            for each in root.iter(w + "abstractNum")
        }
        definitions = {}
        for each in root.iter(w + "num"):
            number, name = each.get(w + "numId"), _setting(each, "abstractNumId")
            restarts = each.find(f"{w}lvlOverride/{w}startOverride") is not None
            definitions[number] = f"{name} {number if restarts else ''}", abstract.get(name, [])
        return definitions

    def _advance(self, number: str, level: int) -> str:
        """Count an item, and return its label; a bullet has none."""
        name, levels = self._definitions.get(number, ("", []))
        if level >= len(levels) or _setting(levels[level], "numFmt") == "bullet":
            return ""
        counters = self._counters.setdefault(name, {})
        counters[level] = counters.get(level, -1) + 1
        for deeper in range(level + 1, len(levels)):
            counters.pop(deeper, None)

        def numeral(match: re.Match[str]) -> str:
            at = min(int(match[1]) - 1, level)
            ordinal = count(_setting(levels[at], "start"), 0) + counters.get(at, 0)
            return _NUMERALS.get(_setting(levels[at], "numFmt"), str)(ordinal)

        return re.sub(r"%([1-9])", numeral, _setting(levels[level], "lvlText"))


def _setting(element: Element, name: str) -> str:
    found = next(element.iterchildren("{*}" + name), None)
    return "" if found is None else str(next(iter(found.values()), ""))
