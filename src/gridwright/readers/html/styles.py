"""What a page's style sheets say of its classes: enough to see bold, raised and hidden text."""

import re
from functools import cached_property

_RULE = re.compile(r"([^{}]*+)\{([^{}]*+)\}|[^{}]*+([{}])")
_CLASS_AT_END = re.compile(r"(?:^|\s)\w*\.([\w-]+)\s*$")
_SPAN_OF_CLASS = re.compile(r"(?:.*\*/)?\s*(?:span)?\.([\w-]+)\s*", re.S)
_TELLING = re.compile(
    r"(?:font-weight|vertical-align|text-align|padding-left|text-indent)\s*:[^;\"<>]*"
)
_DISPLAY = re.compile(r"(?<![\w-])display\s*:\s*(\w+)")
_CLASS = re.compile(r"\.([\w-]+)")
_CLASS_ATTRIBUTE = re.compile(r' class="([^"]*)"')


class StyleSheet:
    """Rules whose selector ends in one class. There is no cascade."""

    def __init__(self, css: str = "") -> None:
        self._css = css
        self.raises = "super" in css

    @cached_property
    def _rules(self) -> list[tuple[str, str, bool]]:
        """Each rule's selectors and block, and whether it stands in a condition such as @media."""
        rules, depth = [], 0
        for selectors, block, brace in _RULE.findall(self._css[: self._css.rfind("}") + 1]):
            if brace:
                depth = depth + 1 if brace == "{" else max(depth - 1, 0)
            else:
                rules.append((selectors, block, depth > 0))
        return rules

    @cached_property
    def _by_class(self) -> dict[str, str]:
        declared: dict[str, str] = {}
        for selectors, block, _ in self._rules:
            if telling := _TELLING.findall(block):
                for selector in selectors.split(","):
                    if name := _CLASS_AT_END.search(selector[-100:]):
                        declared[name[1]] = f"{declared.get(name[1], '')}{';'.join(telling)};"
        return declared

    @cached_property
    def _displays(self) -> tuple[set[str], set[str]]:
        """The classes that are always hidden, and those that some rule may show."""
        hidden: set[str] = set()
        shown: set[str] = set()
        for selectors, block, is_conditional in self._rules:
            if "display" in block and (displays := _DISPLAY.findall(block)):
                if displays[-1] != "none":
                    shown.update(_CLASS.findall(selectors))
                elif not is_conditional:
                    names = map(_SPAN_OF_CLASS.fullmatch, selectors.split(","))
                    hidden.update(name[1] for name in names if name)
        return hidden, shown

    def hides(self, span: str) -> bool:
        """Whether a `span` tag is beyond doubt not drawn, as a sort key is not."""
        if not self._css or not (attribute := _CLASS_ATTRIBUTE.search(span)) or "display" in span:
            return False
        (hidden, shown), names = self._displays, attribute[1].split()
        return not hidden.isdisjoint(names) and shown.isdisjoint(names)

    def inlined(self, markup: str) -> str:
        """The markup with each `class` attribute followed by what its classes declare."""
        if not self._css or ' class="' not in markup or not self._by_class:
            return markup
        return _CLASS_ATTRIBUTE.sub(self._with_style, markup)

    def _with_style(self, attribute: re.Match[str]) -> str:
        style = "".join(self._by_class.get(name, "") for name in attribute[1].split())
        return f'{attribute[0]} style="{style}"'


NO_STYLES = StyleSheet()
