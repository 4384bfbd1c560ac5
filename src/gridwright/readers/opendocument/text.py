"""Text and styles, which all OpenDocument files share."""

import re
from functools import cache, cached_property

from gridwright.readers.office.package import Element, Package, parse_count
from gridwright.readers.office.runs import RunEffects, joined
from gridwright.readers.text_marks import mark_raised
from gridwright.text.symbol_fonts import SYMBOL_FONTS

OFFICE, STYLE, TABLE, TEXT, DRAW, FO = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text", "drawing", "xsl-fo-compatible")
)
PARAGRAPHS = TEXT + "p", TEXT + "h"

_STYLE_NAME, _SPAN = TEXT + "style-name", TEXT + "span"
_CHARACTERS = {TEXT + "tab": "\t", TEXT + "line-break": "\n"}
NOT_SHOWN = {
    OFFICE + "annotation",
    *(TEXT + name for name in ("tracked-changes", "note-body", "ruby-text", "number")),
}
_POINTS = {"pt": 1, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835}
_DEEPEST = 20  # styles based on one another
_MOST_SPACES = 100


class OdfStyles:
    def __init__(self, package: Package, content: Element, *, keep_hidden: bool) -> None:
        self.common = package.xml("styles.xml") if "styles.xml" in package else content
        self._keep_hidden = keep_hidden
        self.hiding: set[Element] = set()  # the cells that lost hidden text
        self._styles = {
            style.get(STYLE + "name"): style
            for root in (self.common, content)
            for group in root
            for style in group.iterchildren(STYLE + "style")
        }
        self.properties, self._effects = cache(self._properties), cache(self._effects_within)

    @cached_property
    def language(self) -> str:
        for each in self.common.iterfind(f"*/{STYLE}default-style/{STYLE}text-properties"):
            tag = (each.get(FO + part, "none") for part in ("language", "country"))
            return "-".join(part for part in tag if part not in ("none", "zxx"))
        return ""

    def _properties(self, name: str | None, depth: int = 0) -> dict[str, str]:
        """Of a style and those it is based on, by local name. `lineage` lists their names."""
        style = self._styles.get(name)
        if style is None or depth > _DEEPEST:
            return {"lineage": name or ""}
        parent = self.properties(style.get(STYLE + "parent-style-name"), depth + 1)
        own = {key.rpartition("}")[2]: value for each in style for key, value in each.items()}
        return parent | own | {"lineage": f"{name} {parent['lineage']}"}

    def of(self, element: Element) -> dict[str, str]:
        return self.properties(element.get(_STYLE_NAME))

    def is_hidden(self, element: Element) -> bool:
        display = element.get(TEXT + "display") or self.of(element).get("display")
        is_hidden = display == "none" or element.get(TEXT + "is-hidden") == "true"
        return is_hidden and not self._keep_hidden

    def text(self, element: Element) -> str:
        """With raised text between marks, and white space not yet folded."""
        pieces: list[str] = []
        self._gather(element, self._effects(None, element.get(_STYLE_NAME)), pieces)
        return joined(pieces)

    def _gather(self, element: Element, effects: RunEffects | None, pieces: list[str]) -> None:
        if effects and effects.is_hidden:
            self._note_hidden(element)
        if text := element.text:
            pieces.append(effects.show(text) if effects else text)
        for child in element:
            tag = child.tag
            if tag in PARAGRAPHS or tag == _SPAN:
                self._gather(child, self._effects(effects, child.get(_STYLE_NAME)), pieces)
                pieces.append("" if tag == _SPAN else "\n")
            elif tag in _CHARACTERS:
                pieces.append(_CHARACTERS[tag])
            elif tag == TEXT + "s":
                pieces.append(" " * min(parse_count(child.get(TEXT + "c")), _MOST_SPACES))
            elif tag == TEXT + "note-citation":
                pieces.append(mark_raised(child.text or "", is_reference=True))
            elif self.is_hidden(child):
                self._note_hidden(child)
            elif tag not in NOT_SHOWN and not tag.startswith(DRAW):
                self._gather(child, effects, pieces)
            if text := child.tail:
                pieces.append(effects.show(text) if effects else text)

    def _note_hidden(self, element: Element) -> None:
        if "".join(element.itertext()).strip():
            self.hiding.add(next(element.iterancestors(TABLE + "table-cell"), None))

    def _effects_within(self, outer: RunEffects | None, name: str | None) -> RunEffects | None:
        """What a style does not set stays as it is around it."""
        own, effects = self.properties(name), outer or RunEffects()
        if font := own.get("font-family", own.get("font-name", "")).strip("'"):
            font = font if font in SYMBOL_FONTS else font.rstrip("123456789")  # as in Symbol1
            effects = effects._replace(font=font if font in SYMBOL_FONTS else "")
        if position := own.get("text-position"):
            effects = effects._replace(
                is_raised=bool(re.match("super|[1-9]", position)),
                is_lowered=position.startswith(("sub", "-")),
            )
        if line := own.get("text-line-through-style"):
            effects = effects._replace(is_struck=line != "none")
        if (display := own.get("display")) and not self._keep_hidden:
            effects = effects._replace(is_hidden=display == "none")
        return effects if any(effects) else None


def is_bold(properties: dict[str, str]) -> bool:
    return properties.get("font-weight") in ("bold", "600", "700", "800", "900")


def points(length: str | None) -> float:
    match = re.fullmatch(r"(\d*\.?\d+)(pt|pc|in|cm|mm)", length or "")
    return float(match[1]) * _POINTS[match[2]] if match else 0.0
