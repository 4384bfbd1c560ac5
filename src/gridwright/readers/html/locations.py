"""Where elements stand in the page: what is around them, and a selector that finds them again."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from gridwright.core.limits import Limits

_DISPLAY_NONE = re.compile(r"(?:^|[;\s])display\s*:\s*none", re.I)
_PLAIN_NAME = re.compile(r"[A-Za-z_][\w-]*", re.A)
_LONGEST_SELECTOR = 64  # steps


def hides(attributes: Mapping[str, str | None]) -> bool:
    style = attributes.get("style")
    return "hidden" in attributes or bool(style and _DISPLAY_NONE.search(style))


@dataclass(slots=True, eq=False)
class Location:
    node: LexborNode
    parent: Location | None
    id: str
    depth: int
    hidden: bool  # itself, or by an element around it
    language: str

    def ancestors(self) -> Iterator[Location]:
        place = self.parent
        while place:
            yield place
            place = place.parent


class Locations:
    """Each ancestor is looked at once, however many tables it holds."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._known: dict[int, Location] = {}
        self._ids: Counter[str] = Counter()
        self._steps: dict[int, str] = {}

    def of(self, node: LexborNode) -> Location:
        unknown = []
        above: LexborNode | None = node
        while above is not None and above.is_element_node and above.mem_id not in self._known:
            unknown.append(above)
            above = above.parent
        place = self._known.get(above.mem_id) if above is not None else None
        for element in reversed(unknown):
            place = self._known[element.mem_id] = self._below(place, element)
        assert place is not None
        self._limits.check("nesting_depth", place.depth)
        return place

    def _below(self, parent: Location | None, node: LexborNode) -> Location:
        attributes = node.attributes
        name, language = attributes.get("id") or "", attributes.get("lang") or ""
        if name:
            self._ids[name] += 1
        if parent is None:
            return Location(node, None, name, 1, False, language)
        # A page that hides its whole body shows it again once it has loaded.
        hidden = parent.hidden or (parent.depth > 1 and hides(attributes))
        return Location(node, parent, name, parent.depth + 1, hidden, language or parent.language)

    def selector(self, place: Location) -> str:
        """From the nearest id that is unique, or from the body. Ask once all tables are known."""
        steps: list[str] = []
        while len(steps) < _LONGEST_SELECTOR:
            if self._ids[place.id] == 1 and _PLAIN_NAME.fullmatch(place.id):
                steps.append(f"#{place.id}")
                break
            if place.parent is None or place.depth <= 2:
                steps.append(place.node.tag or "*")
                break
            steps.append(self._step(place.node, place.parent.node))
            place = place.parent
        return " > ".join(reversed(steps))

    def _step(self, node: LexborNode, parent: LexborNode) -> str:
        tag = node.tag or ""
        if node.mem_id not in self._steps:
            alike = [sibling.mem_id for sibling in parent.iter() if sibling.tag == tag]
            name = re.sub(r"[^\w-]", r"\\\g<0>", tag) if not tag.isalnum() else tag
            for number, sibling in enumerate(alike, 1):
                self._steps[sibling] = f"{name}:nth-of-type({number})" if alike[1:] else name
        return self._steps[node.mem_id]
