"""How paragraphs and runs look, by their own properties and their styles'."""

from __future__ import annotations

import re
from functools import cache, cached_property
from typing import NamedTuple

from gridwright.core.grid import Align
from gridwright.readers.office.package import count
from gridwright.readers.office.runs import ALIGNMENTS, Effects
from gridwright.readers.word.markup import (
    Properties,
    attributes,
    elements,
    is_on,
    properties,
    value,
)
from gridwright.text.symbol_fonts import SYMBOL_FONTS

_HEADING = re.compile(r"heading ?([1-9])|title")
_DEEPEST = 20  # styles based on one another
_TEXT_SIZE = 220  # twentieths of a point
_RAISED_BY = 4  # half points


class Run(NamedTuple):
    settings: Properties
    effects: Effects | None = None
    is_moved_up: bool = False

    @property
    def size(self) -> int:
        """In half points."""
        return count(value(self.settings, "sz"), 0) or 20


class Paragraph:
    def __init__(self, settings: Properties) -> None:
        self.settings, self.style = settings, value(settings, "pStyle")
        self.is_end_deleted = "del" in settings or "moveFrom" in settings
        number = value(settings, "numId")
        self.list_item = (number, count(value(settings, "ilvl"), 0)) if number else None

    @property
    def align(self) -> Align:
        return ALIGNMENTS.get(value(self.settings, "jc"), "")

    @property
    def indent(self) -> float:
        left = value(self.settings, "ind", "left") or value(self.settings, "ind", "start")
        return count(left, 0) / _TEXT_SIZE

    @cached_property
    def role(self) -> tuple[int, bool]:
        """Its level as a heading, and whether it is a caption."""
        name = (value(self.settings, "name") or self.style).lower()
        if heading := _HEADING.fullmatch(name):
            return int(heading[1] or 1), False
        level = count(value(self.settings, "outlineLvl") or "9", 0) + 1
        return level if level < 10 else 0, "caption" in name


class Styles:
    """A document defines dozens and uses a few, so each is read when it is asked for. The same
    properties come again and again, and are read once."""

    def __init__(self, xml: str, *, keep_hidden: bool) -> None:
        self._xml, self._keep_hidden = xml, keep_hidden
        self.paragraph, self.run = cache(self._paragraph), cache(self._run)
        self._style, self._own = cache(self._inherited), cache(self._defined)

    @cached_property
    def language(self) -> str:
        language = re.search("<w:lang([^>]*)", self._xml.partition("</w:docDefaults>")[0])
        return attributes(language[1]).get("val", "") if language else ""

    def has_bold_first_row(self, table: Properties) -> bool:
        """As the table's style sets it, unless the table turns that off."""
        is_bold = is_on(value(self._style(value(table, "tblStyle"), "firstRow"), "b"))
        return is_bold and is_on(value(table, "tblLook", "firstRow") or "1")

    def _paragraph(self, written: str) -> Paragraph:
        own = properties(written)
        return Paragraph({**self._style(value(own, "pStyle")), **own})

    def _run(self, paragraph_style: str, written: str) -> Run:
        own = properties(written)
        settings = {**self._style(paragraph_style), **self._style(value(own, "rStyle")), **own}
        font = value(settings, "rFonts", "ascii")
        effects = Effects(
            font if font in SYMBOL_FONTS else "",
            value(settings, "vertAlign") == "superscript",
            is_on(value(settings, "strike")) or is_on(value(settings, "dstrike")),
            is_on(value(settings, "vanish")) and not self._keep_hidden,
        )
        is_moved_up = count(value(settings, "position"), 0) >= _RAISED_BY
        return Run(settings, effects if any(effects) or is_moved_up else None, is_moved_up)

    @cached_property
    def _definitions(self) -> dict[str, str]:
        return elements(self._xml, "style", "styleId")

    def _inherited(self, style: str, region: str = "") -> Properties:
        """Of a style and those it is based on. A table's style also has some for each region."""
        settings: Properties = {}
        for _ in range(_DEEPEST):
            if not style or style not in self._definitions:
                break
            settings = {**self._own(style, region), **settings}
            style = value(self._own(style, ""), "basedOn")
        return settings

    def _defined(self, style: str, region: str) -> Properties:
        xml = self._definitions[style]
        if region:
            return properties(elements(xml, "tblStylePr", "type").get(region, ""))
        return properties(xml.partition("<w:tblStylePr")[0])
