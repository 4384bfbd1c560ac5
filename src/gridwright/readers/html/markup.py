"""A table's rows as one string, and the flags that its rows and cells leave in their text."""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from gridwright.core.grid import Section
from gridwright.readers.html.effects import TagEffects
from gridwright.readers.html.evidence import stated_scope
from gridwright.readers.html.locations import hides
from gridwright.readers.html.styles import StyleSheet
from gridwright.readers.html.text import NEXT, flag, serialised

GROUP, ROW, HIDDEN_ROW, BLANKED_ROW = "|", "r", "h", "b"
HIDDEN, BLANKED, LABELLED, NAMES_HEADERS = "hidden", "blanked", "labelled", "names headers"
SCOPE, SPAN, HOLDS = "scope", "span", "holds"  # each followed by its value

_NEXT_GROUP = "/"  # a tag that no serialisation has
_SECTIONS: dict[str | None, Section] = {"thead": "head", "tbody": "body", "tfoot": "foot"}
_DRAWING_ORDER = {"head": 0, "body": 1, "foot": 2}
# HTML's rules for parsing non-negative integers: white space, a sign, digits, and then anything.
_SPAN = re.compile(r' (?:aria-)?(row|col)span="[ \t\n\f\r]*(?:\+|-(?=0+(?!\d)))?0*([0-9]{1,6})')
_MOST_COLUMNS, _MOST_ROWS = 1000, 65534
_BARE_TAGS = {
    **{f"/{name}": "" for name in ("td", "th", "tr", *_SECTIONS)},
    **dict.fromkeys(("thead", "tbody"), ""),
    _NEXT_GROUP: flag(GROUP),
    "tr": flag(ROW),
    "td": NEXT,
    "th": NEXT + flag(f"{SCOPE} auto"),
}
_SEAM = re.compile(r"</td>\s*<(td(?: [^>]*)?)>")


class Group(NamedTuple):
    section: Section
    number: int = 0  # in the order of the source
    hidden: bool = False


class TableMarkup(NamedTuple):
    rows: str
    groups: list[Group]  # in the order in which they are drawn, as in `rows`
    caption: LexborNode | None = None
    hidden: int = 0  # the rows and cells that `rows` lacks


def element_markup(table: LexborNode) -> TableMarkup:
    groups: dict[Group, str] = {}
    seen: set[Section] = set()
    caption = None
    for child in table.iter():
        if section := _SECTIONS.get(child.tag):
            # Only the first thead and the first tfoot move; later ones are drawn in place.
            drawn_as = "body" if section in seen else section
            groups[Group(drawn_as, len(groups), hides(child.attributes))] = serialised(child)
            seen.add(section)
        elif child.tag == "caption" and caption is None:
            caption = child
    drawn = sorted(groups, key=lambda group: _DRAWING_ORDER[group.section])
    return TableMarkup(f"<{_NEXT_GROUP}>".join(map(groups.__getitem__, drawn)), drawn, caption)


class TableEffects(TagEffects):
    """In a table, each cell starts a piece of text, and what else a grid needs is flagged."""

    def __init__(self, styles: StyleSheet, *, keep_hidden: bool) -> None:
        super().__init__(styles, keep_hidden=keep_hidden)
        self.update(_BARE_TAGS)

    def _effect(self, tag: str, name: str) -> str:
        if name in ("td", "th") or name[:3] == "td/":  # the last is an ARIA cell
            return NEXT + self._cell_flags(tag)
        if name == "tr":
            return self._row_flags(tag)
        if name in _SECTIONS:
            return ""
        effect = super()._effect(tag, name)
        is_labelled = name == "input" or 'alt="' in tag or 'title="' in tag or 'label="' in tag
        return flag(LABELLED) + effect if is_labelled else effect

    def _row_flags(self, tag: str) -> str:
        """An invisible row keeps its place, which the merged cells around it count on."""
        if not self._may_hide(tag):
            return flag(ROW)
        if self.hides(tag):
            return flag(HIDDEN_ROW)
        return flag(ROW) + flag(BLANKED_ROW) * self.blanks(tag)

    def _cell_flags(self, tag: str) -> str:
        flags = _span_flag(*_SPAN.findall(tag)) if 'span="' in tag else ""
        if scope := stated_scope(tag):
            flags += flag(f"{SCOPE} {scope}")
        if ' headers="' in tag:
            flags += flag(NAMES_HEADERS)
        if self._may_hide(tag):
            if self.hides(tag):
                return flag(HIDDEN)
            if self.blanks(tag):
                return flags + flag(BLANKED)
        return flags + flag(LABELLED) if 'aria-label="' in tag else flags

    def _may_hide(self, tag: str) -> bool:
        """A quick test, which spares most cells the patterns."""
        lower = tag.lower()
        return "none" in lower or "hidden" in lower or "visib" in lower or self.styles.may_hide

    def flag_holder(self, tag: str, number: int) -> None:
        """Have the cell flagged in which a nested table's placeholder is."""
        self[tag] = flag(f"{HOLDS} {number}") + " "

    def shortened(self, rows: str) -> str:
        """Most cells of a long table meet by the same two tags, which one pass can replace."""
        seam = _SEAM.search(rows, len(rows) // 2, len(rows) // 2 + 1000)
        return rows.replace(seam[0], NEXT) if seam and self[seam[1]] == NEXT else rows


@lru_cache(maxsize=256)
def _span_flag(*stated: tuple[str, str]) -> str:
    spans = dict(stated)
    rowspan = min(int(spans.get("row", 1)), _MOST_ROWS)
    colspan = min(int(spans.get("col", 1)), _MOST_COLUMNS) or 1
    return "" if rowspan == colspan == 1 else flag(f"{SPAN} {rowspan} {colspan}")
