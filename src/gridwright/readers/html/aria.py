"""Grids built from other elements and ARIA roles."""

from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborNode

from gridwright.readers.html.effects import TagEffects
from gridwright.readers.html.locations import hides
from gridwright.readers.html.markup import Group, TableMarkup
from gridwright.readers.html.text import serialised

_CELL_ROLES = frozenset({"cell", "gridcell", "columnheader", "rowheader"})
_IMPLIED_ROLES: dict[str | None, str] = {"tr": "row", "td": "cell", "th": "columnheader"}
_WIDEST = 200  # columns; beyond that, filling the gaps would cost more than the markup


class _RoleFinder:
    def __init__(self, effects: TagEffects) -> None:
        self._effects, self.hidden = effects, 0  # the rows and cells that were passed over

    def within(self, top: LexborNode, roles: frozenset[str]) -> Iterator[LexborNode]:
        """The nearest descendants that have one of the roles, and are drawn."""
        pending = [(node, False) for node in top.iter()][::-1]
        while pending:
            node, is_hidden = pending.pop()
            if not node.is_element_node:
                continue
            is_hidden = is_hidden or (not self._effects.keep_hidden and hides(node.attributes))
            if role_of(node) not in roles:
                pending += [(child, is_hidden) for child in node.iter()][::-1]
            elif is_hidden or self._has_hiding_class(node):
                self.hidden += 1
            else:
                yield node

    def _has_hiding_class(self, node: LexborNode) -> bool:
        if not self._effects.styles.may_hide:
            return False
        return self._effects.hides(serialised(node)[1:].partition(">")[0])


def aria_markup(grid: LexborNode, effects: TagEffects) -> TableMarkup:
    finder = _RoleFinder(effects)
    rows = ["<tr>" + "".join(map(_as_cell, row)) for row in _by_column_index(_rows(grid, finder))]
    return TableMarkup("".join(rows), [Group("body")], hidden=finder.hidden)


def _as_cell(node: LexborNode | None) -> str:
    """Another element in the place of a `td` is written as `td/div`, which no real name can be."""
    if node is None:
        return "<td/>"
    markup = serialised(node).rpartition("</")[0] or f"<{node.tag}>"
    return markup if node.tag in ("td", "th") else f"<td/{markup[1:]}"


def _rows(grid: LexborNode, finder: _RoleFinder) -> list[list[LexborNode]]:
    """Widgets with frozen columns draw a row in pieces, which their indexes put together."""
    pieces = list(finder.within(grid, frozenset({"row"})))
    indexes = [_index(piece, "aria-rowindex") for piece in pieces]
    rows: dict[int, list[LexborNode]] = {}
    for key, piece in zip(indexes if all(indexes) else range(len(pieces)), pieces, strict=True):
        rows.setdefault(key, []).extend(finder.within(piece, _CELL_ROLES))
    return [rows[key] for key in sorted(rows)]


def _by_column_index(rows: list[list[LexborNode]]) -> Iterator[Sequence[LexborNode | None]]:
    """Where cells state their columns, put them in that order, with None for a column skipped."""
    indexed = [{_index(cell, "aria-colindex"): cell for cell in cells} for cells in rows]
    columns = sorted(set().union(*indexed) - {0})
    has_spans = any(
        max(_index(cell, "aria-rowspan"), _index(cell, "aria-colspan")) > 1
        for cells in rows
        for cell in cells
    )
    for cells, by_index in zip(rows, indexed, strict=True):
        if 0 in by_index or len(by_index) < len(cells):
            yield cells
        elif has_spans or len(columns) > _WIDEST:
            yield [by_index[index] for index in sorted(by_index)]
        else:
            yield [by_index.get(index) for index in columns]


def _index(node: LexborNode, attribute: str) -> int:
    value = (node.attributes.get(attribute) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 10 else 0


def role_of(node: LexborNode) -> str:
    return (node.attributes.get("role") or _IMPLIED_ROLES.get(node.tag, "")).strip().lower()
