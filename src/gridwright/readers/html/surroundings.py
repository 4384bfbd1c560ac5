"""The words around a table: its caption, and the lines just above and below it."""

from collections.abc import Container, Iterator

from selectolax.lexbor import LexborNode

from gridwright.readers.html.locations import hides
from gridwright.readers.html.text import text_of

_STEPS = 16  # nodes looked at on each side
_LONGEST = 300  # characters
_BOUNDS = frozenset({"td", "th", "body", "html", None})
_SKIPPED = frozenset({"-comment", "noscript"})


def caption_of(table: LexborNode, caption: LexborNode | None) -> str:
    if caption is not None and not hides(caption.attributes):
        return text_of(caption)
    figure = table.parent
    if figure is not None and figure.tag == "figure":
        for child in figure.iter():
            if child.tag == "figcaption":
                return text_of(child)
    return " ".join((table.attributes.get("aria-label") or "").split())


def text_above(table: LexborNode, holders: Container[int]) -> str:
    lines: list[str] = []
    for line in _lines(table, "prev", "last_child", holders):
        lines.insert(0, line)
        if len(lines) == 3 or sum(map(len, lines)) > _LONGEST:
            break
    return "\n".join(lines)[-_LONGEST:]


def text_below(table: LexborNode, holders: Container[int]) -> str:
    return next(_lines(table, "next", "first_child", holders), "")[:_LONGEST]


def _lines(node: LexborNode, onward: str, inward: str, holders: Container[int]) -> Iterator[str]:
    """The text of each neighbour in one direction, up to the next table."""
    for _ in range(_STEPS):
        neighbour: LexborNode | None = getattr(node, onward)
        if neighbour is None:
            if (parent := node.parent) is None or parent.tag in _BOUNDS:
                return
            node = parent
            continue
        node = neighbour
        while node.mem_id in holders and _is_shown(node):
            node = getattr(node, inward)
        if node.tag == "table":
            return
        if node.mem_id not in holders and (words := node.text().split()) and _is_shown(node):
            yield " ".join(words)


def _is_shown(node: LexborNode) -> bool:
    return node.tag not in _SKIPPED and not (node.is_element_node and hides(node.attributes))
