"""Find a page's tables, and read each with those inside it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from selectolax.lexbor import LexborNode

from gridwright.core.content import is_url
from gridwright.core.findings import Finding, counted
from gridwright.core.grid import Grid
from gridwright.core.items import FoundTable
from gridwright.core.placement import place
from gridwright.options import Options
from gridwright.readers.hidden import content_left_out
from gridwright.readers.html.aria import aria_markup, role_of
from gridwright.readers.html.cells import TableCells, cells_of
from gridwright.readers.html.evidence import resolved_link
from gridwright.readers.html.locations import Location, Locations
from gridwright.readers.html.markup import TableEffects, TableMarkup, element_markup
from gridwright.readers.html.page_design import hide_cell_labels, is_layout
from gridwright.readers.html.styles import StyleSheet
from gridwright.readers.html.surroundings import PageText
from gridwright.readers.nested_tables import NestedTable, placeholder_text

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


@dataclass(eq=False)
class PageTable:
    """A table of the page, before it is read."""

    place: Location
    position: int  # among the page's tables and headings
    heading: LexborNode | None
    depth: int = 1
    inner: list[PageTable] = field(default_factory=list)
    hidden_inner: list[LexborNode] = field(default_factory=list)
    found: FoundTable | None = None


class WebPage:
    def __init__(
        self, nodes: list[LexborNode], styles: StyleSheet, url: str, options: Options
    ) -> None:
        self.options, self.base_url = options, _base_url(nodes, url)
        self._filled = 0
        self.keep_hidden = options.visibility == "all"
        self._effects = TableEffects(styles, keep_hidden=self.keep_hidden)
        self.locations = Locations(options.limits)
        self.outermost: list[PageTable] = []
        self.elements: dict[Location, PageTable] = {}
        self.hidden_tables = 0
        self._text = PageText()
        self._find(nodes)

    def _find(self, nodes: list[LexborNode]) -> None:
        headings: list[LexborNode] = []
        heading = None
        for position, node in enumerate(nodes):
            if node.tag in _HEADINGS:
                headings.append(node)
            elif node.tag != "base":
                heading = next(filter(self._is_shown, reversed(headings)), heading)
                headings.clear()
                self._add(PageTable(self.locations.of(node), position, heading))

    def _is_shown(self, node: LexborNode) -> bool:
        return self.keep_hidden or not self.locations.of(node).hidden

    def _add(self, element: PageTable) -> None:
        place = element.place
        self._text.add_table(place)
        outer = next(filter(None, map(self.elements.get, place.ancestors())), None)
        if place.hidden and not self.keep_hidden:
            self.hidden_tables += 1
            if outer:
                outer.hidden_inner.append(place.node)
            return
        if outer and _is_scaffolding(place, outer.place):
            return
        self.elements[place] = element
        (outer.inner if outer else self.outermost).append(element)
        if outer:
            element.depth = outer.depth + 1
            self.options.limits.check("table_depth", element.depth)

    def read(self, outermost: PageTable) -> NestedTable:
        # Reading takes inner tables out of the tree, so first note where each of them stands.
        contexts = {element: self._context(element) for element in _with_inner_tables(outermost)}
        return self._read(outermost, contexts)

    def _context(self, element: PageTable) -> dict[str, Any]:
        node = element.place.node
        return {
            "heading": self._text.heading(element.heading),
            "text_above": self._text.text_above(node),
            "text_below": self._text.text_below(node),
            "language": element.place.language,
            "locator": self.locations.selector(element.place),
        }

    def _read(self, element: PageTable, contexts: dict[PageTable, dict[str, Any]]) -> NestedTable:
        node = element.place.node
        nests = [self._read(inner, contexts) for inner in element.inner]
        for number, (inner, nest) in enumerate(zip(element.inner, nests, strict=True)):
            self._put_placeholder(inner.place.node, nest.table.grid, number)
        for hidden in reversed(element.hidden_inner):
            hidden.remove(recursive=False)
        markup, read, grid = self._placed(node)
        if not self.keep_hidden and hide_cell_labels(node, grid):
            markup, read, grid = self._placed(node)
        self._filled += grid.filled_slots  # all of a page's tables are held before one is given
        self.options.limits.check("filled_slots", self._filled)
        caption = self._text.caption(node, markup.caption)
        findings = _hidden_content(grid, read)
        element.found = FoundTable(grid, caption, findings=findings, **contexts[element])
        holders = set(read.holders.values())
        return NestedTable(
            element.found,
            [(read.holders.get(number), nest) for number, nest in enumerate(nests)],
            is_layout=not caption and is_layout(node, grid, markup.rows, holders),
        )

    def _placed(self, node: LexborNode) -> tuple[TableMarkup, TableCells, Grid]:
        is_table = node.tag == "table"
        markup = element_markup(node) if is_table else aria_markup(node, self._effects)
        read = cells_of(markup, self._effects, self.base_url)
        return markup, read, place(read.cells, self.options.limits)

    def _put_placeholder(self, node: LexborNode, grid: Grid, number: int) -> None:
        block = node.parser.create_node("div")
        name = block.attrs["id"] = os.urandom(8).hex()  # no id of the page is mistaken for it
        block.insert_child(placeholder_text(grid, self.options) if any(grid.texts) else " ")
        node.replace_with(block)
        self._effects.flag_holder(f'div id="{name}"', number)


def _base_url(nodes: list[LexborNode], url: str) -> str:
    """That of the first `base`, which may itself be relative to the page's."""
    hrefs = (node.attributes.get("href") for node in nodes if node.tag == "base")
    stated = resolved_link(url, next(filter(None, hrefs), ""))
    return stated if is_url(stated) else url


def _hidden_content(grid: Grid, read: TableCells) -> tuple[Finding, ...]:
    if not read.left_out and not read.hidden:
        return ()
    message = f"{counted(len(read.left_out) + read.hidden, 'hidden element')} left out"
    cells = tuple(map(grid.position, dict.fromkeys(read.left_out)))
    return (content_left_out(message, cells),)


def _with_inner_tables(element: PageTable) -> Iterator[PageTable]:
    yield element
    for inner in element.inner:
        yield from _with_inner_tables(inner)


def _is_scaffolding(place: Location, outer: Location) -> bool:
    """Widgets build one ARIA grid from several table elements, which stand in none of its cells."""
    if outer.node.tag == "table":
        return False
    for between in place.ancestors():
        if between is outer:
            break
        if role_of(between.node) == "row":
            return False
    return True
