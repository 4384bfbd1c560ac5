"""How paragraphs and runs look, by their own properties and their styles'."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from lxml import etree

from gridwright.readers.office.package import Element, local_name, parse_count, parse_xml
from gridwright.readers.office.runs import RunEffects
from gridwright.text.symbol_fonts import SYMBOL_FONTS

Properties = Mapping[str, Element]  # the elements that set them, by their local names

_HEADING = re.compile(r"heading ?([1-9])|title")
_DEEPEST = 20  # styles based on one another
_MOVED_BY = 4  # half points


def properties(holders: Iterable[Element]) -> Properties:
    """All that stands in these elements, however deep. Of two with one name, the later counts."""
    return {local_name(each): each for holder in holders for each in holder.iter()}


def own_properties(element: Element) -> Properties:
    """Those of a `w:p` stand in its `w:pPr`, and so on. Some programs write a second set."""
    return properties(element.iterchildren(element.tag + "Pr"))


def attribute(element: Element, name: str, default: str = "") -> str:
    """It is in the element's own namespace, which differs in Strict files."""
    return str(element.get(f"{element.tag.partition('}')[0]}}}{name}", default))


def value(own: Properties, name: str, key: str = "val") -> str:
    """Empty where the property is not set, and "1" where it is there without a value."""
    return attribute(own[name], key, "1" if key == "val" else "") if name in own else ""


def is_on(setting: str) -> bool:
    return setting not in ("", "0", "false", "off")


def is_moved(run: Properties) -> bool:
    """Off the line, up or down."""
    return parse_count(value(run, "position").removeprefix("-"), 0) >= _MOVED_BY


class WordStyles:
    """A document defines dozens and uses a few, so each is read when it is asked for."""

    def __init__(self, data: bytes | None, *, keep_hidden: bool) -> None:
        root = parse_xml(data or b"<styles/>")
        self._keep_hidden = keep_hidden
        self._definitions = {attribute(each, "styleId"): each for each in root.iter("{*}style")}
        self.language = value(properties(root.iterchildren("{*}docDefaults")), "lang")
        self.named, self.traits = cache(self._inherited), cache(self._traits)

    def of_paragraph(self, paragraph: Element) -> Properties:
        own = own_properties(paragraph)
        return {**self.named(value(own, "pStyle")), **own}

    def of_run(self, run: Element) -> Properties:
        paragraph, own = next(run.iterancestors("{*}p"), run), own_properties(run)
        outer = self.named(_setting(paragraph, "pStyle"))
        return {**outer, **self.named(value(own, "rStyle")), **own}

    def effects(self, run: Properties) -> RunEffects:
        font = value(run, "rFonts", "ascii")
        return RunEffects(
            font if font in SYMBOL_FONTS else "",
            value(run, "vertAlign") == "superscript",
            is_on(value(run, "strike")) or is_on(value(run, "dstrike")),
            is_on(value(run, "vanish")) and not self._keep_hidden,
            value(run, "vertAlign") == "subscript",
        )

    def role(self, paragraph: Element) -> tuple[int, bool]:
        """Its level as a heading, and whether it is a caption."""
        return self._role(_setting(paragraph, "pStyle"), _setting(paragraph, "outlineLvl"))

    def has_bold_first_row(self, table: Properties) -> bool:
        """As the table's style sets it, unless the table turns that off."""
        is_bold = is_on(value(self.named(value(table, "tblStyle"), "firstRow"), "b"))
        return is_bold and is_on(value(table, "tblLook", "firstRow") or "1")

    def _role(self, style: str, outline_level: str = "") -> tuple[int, bool]:
        settings = self.named(style)
        name = (value(settings, "name") or style).lower()
        if heading := _HEADING.fullmatch(name):
            return int(heading[1] or 1), False
        level = parse_count(outline_level or value(settings, "outlineLvl") or "9", 0) + 1
        return level if level < 10 else 0, "caption" in name

    def _traits(self, style: str) -> tuple[bool, bool, bool]:
        """Whether it makes a heading or a caption, numbers paragraphs, and changes what shows."""
        settings = self.named(style)
        has_effects = any(self.effects(settings)) or is_moved(settings)
        return any(self._role(style)), "numId" in settings, has_effects

    def _inherited(self, style: str, region: str = "") -> Properties:
        """Of a style and those it is based on. A table's style also has some for each region."""
        settings: Properties = {}
        for _ in range(_DEEPEST):
            if not style or (definition := self._definitions.get(style)) is None:
                break
            etree.strip_elements(definition, "{*}pPrChange", "{*}rPrChange")
            parts = (each for each in definition if _region(each) == region)
            settings = {**properties(parts), **settings}
            style = _setting(definition, "basedOn")
        return settings


def _region(part: Element) -> str:
    return attribute(part, "type") if local_name(part) == "tblStylePr" else ""


def _setting(holder: Element, name: str) -> str:
    for element in holder.iter("{*}" + name):
        return attribute(element, "val")
    return ""
