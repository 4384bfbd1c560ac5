"""What a cell's markup says besides its text. It is worked out only for cells that are asked."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from urllib.parse import urljoin

from gridwright.core.grid import Align, Evidence
from gridwright.readers.html.effects import BLOCK_STYLE, STRUCK
from gridwright.readers.html.styles import StyleSheet
from gridwright.readers.html.text import unescaped

_ROW = re.compile(r"<tr[ >]")
_CELL = re.compile(r"<(t[dh](?=[ />])[^>]*+)>")
_FIRST_ROWS = 8
_ATTRIBUTE = re.compile(r' ([^\s=]+)="([^"]*)"')
_LINK = re.compile(r'<a (?:[^>]* )?href="([^"]*)"')
_LABEL = re.compile(r' (?:aria-label|alt)="([^"]+)"')
_WEAK_LABEL = re.compile(
    r'<input (?![^>]*type="(?:hidden|checkbox|radio|password))[^>]*?value="([^"]+)"'
    r'| title="([^"]+)"'
)
_BEFORE_TEXT = re.compile(r"(?:<[^>]* hidden=[^>]*>[^<]*|<[^>]*>|\s|&nbsp;)*+")
_BREAK = re.compile(
    rf"</?(?:br|p|div|li|{'|'.join(STRUCK)})[ >]|line-through|{BLOCK_STYLE.pattern}"
)
_TEXT = re.compile(r">(?:\s|&nbsp;)*+[^<]")
_CHECK_BOX = re.compile(r'<input [^>]*type="checkbox"[^>]*')
_TEXT_AFTER_BOLD = re.compile(r"</(?:b|strong)>(?:<(?!b>|strong>|sup)[^>]*>|\W)*+[^\W_]")
_WEIGHT = re.compile(r"<(b|strong|h[1-6])[ >]|font(?:-weight)?\s*:\s*(bold|[1-9]00\b|normal)")
_ALIGN = re.compile(r'(?:text-align\s*:\s*| align=")(left|center|right)')
_INDENT = re.compile(
    r"(?:(?:padding|margin)-left\s*:|text-indent\s*:|(?:padding|margin)\s*:(?:\s*[^\s;\"]+\s){3})"
    r"\s*(-?\d{0,6}\.?\d{1,9})(pt|px|r?em|in|cm|%)"
)
_EMS = {"pt": 0.1, "px": 0.075, "em": 1, "rem": 1, "in": 7.2, "cm": 2.8, "%": 0.4}
_SPACE_EMS = {"&nbsp;": 0.25, "\u2002": 0.5, "\u2003": 1.0, "\u3000": 1.0}
_SCOPE = re.compile(r' scope="(col|row)| role="(columnheader|rowheader)', re.I)
_ROLE_SCOPES = {"columnheader": "col", "rowheader": "row"}


class CellMarkup:
    """A table's rows as markup, cut into cells only as far as they are asked for."""

    def __init__(self, rows: str, starts: Sequence[int], base_url: str, styles: StyleSheet) -> None:
        self.starts = starts  # the first cell of each row, and then the number of cells
        self._rows, self._base_url, self._styles = rows, base_url, styles
        self._row_offsets: list[int] = []
        self._last_row: tuple[int, list[str]] = (-1, [])
        self._kept: Sequence[int] = range(starts[-1])

    def leave_out_all_but(self, kept: Sequence[int]) -> None:
        self._kept = kept

    def _cell(self, index: int) -> tuple[str, str]:
        """A cell's start tag, without its angle brackets, and its content."""
        index = self._kept[index]
        row = bisect_right(self.starts, index) - 1
        number, parts = self._last_row
        if number != row:
            parts = _CELL.split(self._row(row))
            self._last_row = row, parts
        at = 2 * (index - self.starts[row])
        return parts[at + 1].removeprefix("td/"), parts[at + 2]

    def _row(self, row: int) -> str:
        if len(self._row_offsets) < row + 2:
            # Headers ask for the first rows only. Whoever asks for more is likely to ask for all.
            found = islice(
                _ROW.finditer(self._rows), _FIRST_ROWS if row + 2 < _FIRST_ROWS else None
            )
            self._row_offsets = list(map(re.Match.start, found))
            if len(self._row_offsets) == len(self.starts) - 1:
                self._row_offsets.append(len(self._rows))
        return self._rows[self._row_offsets[row] : self._row_offsets[row + 1]]

    def evidence(self, index: int) -> Evidence:
        tag, content = self._cell(index)
        lead = _BEFORE_TEXT.match(content)[0]  # type: ignore[index]
        before_text = f"<{tag}>{_LINK.sub('<a', lead) if '<a ' in lead else lead}"
        evidence = _style_evidence(tag, self._styles.inlined(before_text))
        if (cut := _BREAK.search(content, len(lead))) and _TEXT.search(content, cut.start()):
            evidence = evidence._replace(multiline=True)
        if evidence.bold and not evidence.header and _TEXT_AFTER_BOLD.search(content):
            evidence = evidence._replace(bold=False)
        if "<a " in content:
            links = (
                resolved_link(self._base_url, unescaped(href)) for href in _LINK.findall(content)
            )
            evidence = evidence._replace(links=tuple(links))
        return evidence

    def label(self, index: int) -> str:
        """What a screen reader would say for a cell that shows no text."""
        tag, content = self._cell(index)
        if box := _CHECK_BOX.search(content):
            return "☑" if ' checked="' in box[0] else "☐"
        labels = _LABEL.findall(tag) or _LABEL.findall(content)
        labels = labels or ["".join(found) for found in _WEAK_LABEL.findall(content)[:1]]
        return " ".join(unescaped(" ".join(dict.fromkeys(labels))).split())


def resolved_link(base_url: str, href: str) -> str:
    try:
        return urljoin(base_url, href.strip()) if base_url else href.strip()
    except ValueError:
        return href.strip()


def attributes(tag: str) -> tuple[tuple[str, str], ...]:
    return tuple((name, unescaped(value)) for name, value in _ATTRIBUTE.findall(tag))


def stated_scope(tag: str) -> str:
    if ("scope=" in tag or "role=" in tag) and (stated := _SCOPE.search(tag)):
        return (stated[1] or _ROLE_SCOPES[stated[2].lower()]).lower()
    return "auto" if tag[:3] in ("th", "th ") else ""


@lru_cache(maxsize=4096)
def _style_evidence(tag: str, before_text: str) -> Evidence:
    """From the markup up to the cell's first letter, which cells often share."""
    styles = before_text.lower()
    header = bool(stated_scope(tag))
    weights = [weight or "bold" for _, weight in _WEIGHT.findall(styles)]
    aligns: list[Align] = ["", *_ALIGN.findall(styles)]
    indent = sum(float(size) * _EMS[unit] for size, unit in _INDENT.findall(styles))
    indent += sum(before_text.count(space) * ems for space, ems in _SPACE_EMS.items())
    return Evidence(
        tag=tag.partition(" ")[0],
        attrs=attributes(tag),
        header=header,
        bold=weights[-1] in ("bold", "600", "700", "800", "900") if weights else header,
        align=aligns[-1],
        indent=round(max(indent, 0.0), 2),
    )
