"""Tables inside tables, for every format that has them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gridwright.core.grid import Grid
from gridwright.core.items import FoundTable, Parent
from gridwright.options import Options


class NestedTable(NamedTuple):
    """A table, and the tables inside it with the index of the cell that holds each, if any."""

    table: FoundTable
    inner: Sequence[tuple[int | None, "NestedTable"]] = ()
    is_layout: bool = False  # it only arranges a page or a widget


def placeholder_text(grid: Grid, options: Options) -> str:
    """What the outer cell's text has in the place of a nested table."""
    if options.nested == "text":
        return " ".join(filter(None, grid.texts))
    return f"[{grid.height}×{grid.width} table]"


def unnest(
    nest: NestedTable, parent: Parent | None = None, *, with_layout: bool = True
) -> Iterator[FoundTable]:
    """The outer table, unless it is blank or only frames the others, and then those inside it."""
    table = nest.table
    is_returned = _has_own_content(nest) and (with_layout or not nest.is_layout)
    if is_returned:
        yield table._replace(parent=parent) if parent else table
    for index, inner in nest.inner:
        is_held = is_returned and index is not None
        holder = Parent(table.locator, *table.grid.position(index or 0)) if is_held else parent
        yield from unnest(inner, holder, with_layout=with_layout)


def is_frame(nest: NestedTable) -> bool:
    """Whether it has no text but in the cells that hold other tables."""
    return bool(nest.inner) and not _has_own_content(nest)


def _has_own_content(nest: NestedTable) -> bool:
    grid = nest.table.grid
    holders = {index for index, inner in nest.inner if any(inner.table.grid.texts)}
    if not holders:
        return any(grid.texts) or bool(grid.source.labels)
    return any(text and index not in holders for index, text in enumerate(grid.texts))
