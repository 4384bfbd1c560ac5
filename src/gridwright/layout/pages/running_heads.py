"""A running head may look like a title on its own page. The pages before it show what it is."""

from collections import deque
from collections.abc import Iterable, Iterator

from gridwright.core.items import FoundTable, Item, found_tables
from gridwright.layout.lines import Line
from gridwright.layout.pages.edges import LaidOut, has_twin
from gridwright.text.units import names_scale

_TOP = 0.15  # of the page's height
_REMEMBERED = 12  # lines, of two pages or more


def without_running_heads(pages: Iterable[LaidOut]) -> Iterator[LaidOut]:
    """A line is one if it stood at the same place before, and named no table there."""
    seen: deque[Line] = deque(maxlen=_REMEMBERED)
    for page in pages:
        edges = page.edges
        top = [line for line in edges.head if line.bottom < _TOP * edges.height] if edges else []
        top = [line for line in top if not names_scale(line.text)]  # which the table needs
        heads = [line.text for line in top if has_twin(line, seen, 1)]
        items = [_renamed(item, heads) for item in page.items]
        names = " ".join(table.caption or table.heading for table in found_tables(items))
        seen.extend(line for line in top if line.text not in names)
        yield page._replace(items=items)


def _renamed(item: Item, heads: list[str]) -> Item:
    if not (heads and isinstance(item, FoundTable)):
        return item
    return item._replace(caption=_behind(heads, item.caption), heading=_behind(heads, item.heading))


def _behind(heads: list[str], name: str) -> str:
    for head in heads:
        name = f"{name} ".removeprefix(f"{head} ").strip()
    return name
