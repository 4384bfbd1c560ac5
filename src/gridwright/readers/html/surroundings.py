"""The words around a table: its caption, its heading, and the lines just above and below it."""

import re
from collections.abc import Iterator
from itertools import takewhile

from selectolax.lexbor import LexborNode

from gridwright.readers.html.effects import TagEffects
from gridwright.readers.html.locations import Location, hides
from gridwright.readers.html.text import text_of

_STEPS = 16  # nodes looked at on each side
_LONGEST = 300  # characters
_BOUNDS = frozenset({"td", "th", "body", "html", None})
_SKIPPED = frozenset({"-comment", "noscript"})
_HEADING_TOOLS = re.compile(r" ?(?:\[[^\[\]\d]{1,40}\]|¶)$")  # "[edit]", or a permanent link


class PageText:
    """Of one page's tables, which all have to be added first."""

    def __init__(self) -> None:
        self._effects = TagEffects()
        self._holders: set[int] = set()  # the elements that have a table in them
        self._headings: dict[int, str] = {}

    def add_table(self, place: Location) -> None:
        ancestors = (above.node.mem_id for above in place.ancestors())
        self._holders.update(takewhile(lambda above: above not in self._holders, ancestors))

    def caption(self, table: LexborNode, caption: LexborNode | None) -> str:
        if caption is not None and not hides(caption.attributes):
            return text_of(caption, self._effects)
        figure = table.parent
        if figure is not None and figure.tag == "figure":
            for child in figure.iter():
                if child.tag == "figcaption":
                    return text_of(child, self._effects)
        return " ".join((table.attributes.get("aria-label") or "").split())

    def heading(self, node: LexborNode | None) -> str:
        if node is None:
            return ""
        if node.mem_id not in self._headings:
            self._headings[node.mem_id] = _HEADING_TOOLS.sub("", text_of(node, self._effects))
        return self._headings[node.mem_id]

    def text_above(self, table: LexborNode) -> str:
        lines: list[str] = []
        for line in self._lines(table, "prev", "last_child"):
            lines.insert(0, line)
            if len(lines) == 3 or sum(map(len, lines)) > _LONGEST:
                break
        return "\n".join(lines)[-_LONGEST:]

    def text_below(self, table: LexborNode) -> str:
        return next(self._lines(table, "next", "first_child"), "")[:_LONGEST]

    def _lines(self, node: LexborNode, onward: str, inward: str) -> Iterator[str]:
        """The text of each neighbour in one direction, up to the next table."""
        for _ in range(_STEPS):
            neighbour: LexborNode | None = getattr(node, onward)
            if neighbour is None:
                if (parent := node.parent) is None or parent.tag in _BOUNDS:
                    return
                node = parent
                continue
            node = neighbour
            while node.mem_id in self._holders and _is_shown(node):
                node = getattr(node, inward)
            if node.tag == "table":
                return
            if _is_shown(node) and (line := text_of(node, self._effects)):
                yield line


def _is_shown(node: LexborNode) -> bool:
    return node.tag not in _SKIPPED and not (node.is_element_node and hides(node.attributes))
