"""What a page's style sheets say of its classes: enough to see bold, raised and hidden text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

_PROPERTIES = {"font-weight", "vertical-align", "text-align", "padding-left", "text-indent"}
_PROPERTIES |= {"text-decoration", "text-decoration-line"}
_OF_SIGHT = {"font-size", "position", "left", "text-indent"}
_KEPT = {*_PROPERTIES, *_OF_SIGHT, "display"}
_UNSEEN = r"(font-size\s*:\s*0[a-z%]*(?![\w.]))|(?:left|text-indent)\s*:\s*-(?:999|\d{4})"
# A rule that may set one of these or `display`, or whose first closing brace may not be its end.
_MAY_MATTER = re.compile(
    "|".join([*_PROPERTIES, "display", _UNSEEN, r"""["'\\]|/\*|url|\{[^{]*\{"""])
)
_MOVING_OR_STRIKING = "super", "align:sub", "align: sub", "line-through"
_LAST_CLASS = re.compile(r"(?:^|[\s>])\w*\.([\w-]+)$")
_ONE_CLASS = re.compile(r"(\w*)\.([\w-]+)")  # with the element's name, or without
_CLASS = re.compile(r"\.([\w-]+)")
_CLASS_ATTRIBUTE = re.compile(r' class="([^"]*)"')
_WIDTH = re.compile(r"\(\s*(min|max)-(?:device-)?width\s*:\s*(\d*\.?\d+)(px|r?em)\s*\)")
_WINDOW = {"px": 1280, "em": 80, "rem": 80}  # the width of a desktop browser's
_DEEPEST = 5  # conditions inside conditions

Unseen = Literal["", "tiny", "off screen"]


class _StyleRule(NamedTuple):
    selectors: list[str]
    declared: dict[str, str]
    is_certain: bool  # and not under a condition that may fail


class StyleSheet:
    """Rules whose selector ends in one class, as they apply in a desktop browser's window."""

    def __init__(self, sheets: Sequence[tuple[str, str]] = ()) -> None:
        """Each sheet comes with its `media` attribute."""
        self._sheets, self._css = sheets, "".join(css for _, css in sheets)
        lower = self._css.lower()
        self.moves_or_strikes = any(map(lower.__contains__, _MOVING_OR_STRIKING))
        self.may_hide = "none" in lower

    def hides(self, tag: str) -> bool:
        """Whether an element is beyond doubt not drawn, as a sort key is not."""
        if not (self.may_hide and "display" not in tag and (names := self._styled_classes(tag))):
            return False
        kinds = "", tag.partition(" ")[0]
        verdicts = {self._hidden.get((kind, name)) for kind in kinds for name in names}
        return verdicts - {None} == {True} and self._maybe_shown.isdisjoint(names)

    def unseen(self, tag: str) -> Unseen:
        """How an element that is drawn is kept from sight, unless some rule may show it."""
        if "style=" in tag:
            return _unseen(tag.lower())
        names = self._styled_classes(tag) if self._may_be_unseen else ()
        ways = {way for name in names for way in self._ways_unseen.get(name, ())}
        return ways.pop() if len(ways) == 1 else ""

    @cached_property
    def _may_be_unseen(self) -> bool:
        return bool(_unseen(self._css))

    @cached_property
    def _ways_unseen(self) -> dict[str, set[Unseen]]:
        """By class, what each rule that sets its size or place does to it."""
        ways: dict[str, set[Unseen]] = {}
        for selectors, declared, is_certain in self._rules:
            style = ";".join(f"{key}:{declared[key]}" for key in _OF_SIGHT & declared.keys())
            for selector in selectors if style else ():
                way = _unseen(style) if is_certain and _ONE_CLASS.fullmatch(selector) else ""
                for name in _CLASS.findall(selector):
                    ways.setdefault(name, set()).add(way)
        return ways

    def inlined(self, markup: str) -> str:
        """The markup with each `class` attribute followed by what its classes declare."""
        if not self._css or ' class="' not in markup:
            return markup
        return _CLASS_ATTRIBUTE.sub(self._with_style, markup)

    def _with_style(self, attribute: re.Match[str]) -> str:
        if not (names := self._styled_classes(attribute[0])):
            return attribute[0]
        return f'{attribute[0]} style="{"".join(self._by_class.get(n, "") for n in names)}"'

    def _styled_classes(self, tag: str) -> list[str]:
        """Empty if no rule may be about them: parsing is slow, and few sheets are about tables."""
        names = attribute[1].split() if (attribute := _CLASS_ATTRIBUTE.search(tag)) else []
        return [] if self._classes.isdisjoint(names) else names

    @cached_property
    def _classes(self) -> set[str]:
        rules = (rule for rule in self._css.split("}") if _MAY_MATTER.search(rule.lower()))
        return set(_CLASS.findall("}".join(rules)))

    @cached_property
    def _rules(self) -> list[_StyleRule]:
        from tinycss2 import parse_stylesheet

        return [
            rule
            for media, css in self._sheets
            if (applies := _applies(media)) is not False
            for rule in _style_rules(parse_stylesheet(css, skip_comments=True), bool(applies))
        ]

    @cached_property
    def _by_class(self) -> dict[str, str]:
        styles: dict[str, str] = {}
        for selectors, declared, _ in self._rules:
            style = "".join(
                f"{key}:{text};" for key, text in declared.items() if key in _PROPERTIES
            )
            for name in filter(None, map(_LAST_CLASS.search, selectors if style else ())):
                styles[name[1]] = styles.get(name[1], "") + re.sub('["<>]', "", style)
        return styles

    @cached_property
    def _hidden(self) -> dict[tuple[str, str], bool]:
        """By an element's name, if any, and a class: whether the last rule for them hides it."""
        return {
            (plain[1].lower(), plain[2]): display == "none"
            for selector, display, is_certain in self._displays()
            if is_certain and (plain := _ONE_CLASS.fullmatch(selector))
        }

    @cached_property
    def _maybe_shown(self) -> set[str]:
        """The classes that a rule shows in some state of the page."""
        return {
            name
            for selector, display, is_certain in self._displays()
            if display != "none" and not (is_certain and _ONE_CLASS.fullmatch(selector))
            for name in _CLASS.findall(selector)
        }

    def _displays(self) -> Iterator[tuple[str, str, bool]]:
        for selectors, declared, is_certain in self._rules:
            if display := declared.get("display"):
                yield from ((selector, display, is_certain) for selector in selectors)


NO_STYLES = StyleSheet()


def _unseen(style: str) -> Unseen:
    found = re.search(_UNSEEN, style)
    return "" if not found else "tiny" if found[1] else "off screen"


def _style_rules(nodes: Iterable[Any], is_certain: bool, depth: int = 0) -> Iterator[_StyleRule]:
    from tinycss2 import parse_blocks_contents, parse_rule_list

    for node in nodes:
        if node.type == "qualified-rule":
            declared = {
                each.lower_name: _css_text(each.value).lower()
                for each in parse_blocks_contents(node.content)
                if each.type == "declaration" and each.lower_name in _KEPT
            }
            if declared:
                selectors = [each.strip()[-200:] for each in _css_text(node.prelude).split(",")]
                yield _StyleRule(selectors, declared, is_certain)
        elif node.type == "at-rule" and node.content and depth < _DEEPEST:
            keyword = node.lower_at_keyword
            applies = _applies(_css_text(node.prelude)) if keyword == "media" else None
            if applies is not False:
                inner = parse_rule_list(node.content)
                yield from _style_rules(inner, is_certain and bool(applies), depth + 1)


def _css_text(tokens: list[Any]) -> str:
    from tinycss2 import serialize

    try:
        return str(serialize(tokens)).strip()
    except RecursionError:
        return ""


def _applies(media: str) -> bool | None:
    """Whether a list of media queries holds in the window; None where that depends on more."""
    verdicts = {_query_applies(query) for query in media.lower().split(",")}
    return True if True in verdicts else None if None in verdicts else False


def _query_applies(query: str) -> bool | None:
    others = set(_WIDTH.sub("", query).split()) - {"only", "screen", "all", "and"}
    fits = all(
        float(size) <= _WINDOW[unit] if bound == "min" else float(size) >= _WINDOW[unit]
        for bound, size, unit in _WIDTH.findall(query)
    )
    if "not" not in others and (not fits or "print" in others):
        return False
    return None if others else True
