"""What each tag does to the text around it. Tags are handled without their angle brackets."""

import re
from typing import Literal

from gridwright.readers.html.styles import NO_STYLES, StyleSheet, Unseen

# Nothing, a space between words, or what an element does to all that is in it.
Effect = Literal["", " ", "hidden", "unshown", "raised", "struck", "lowered", "link", Unseen]

BLOCKS = frozenset(
    "br p div li ul ol dl dd dt h1 h2 h3 h4 h5 h6 hr pre center blockquote section article aside "
    "header footer nav main address figure figcaption form fieldset legend details summary option "
    "caption table tr td th".split()
)
STRUCK = ("del", "s", "strike")
_BY_NAME: dict[str, Effect] = {
    **{edge + name: " " for name in BLOCKS for edge in ("", "/")},
    **dict.fromkeys(("datalist", "title", "desc", "rp", "annotation", "audio", "video"), "unshown"),
    **dict.fromkeys(STRUCK, "struck"),
    "sup": "raised",
    "sub": "lowered",
}
_HIDDEN = re.compile(r' hidden="| style="(?:[^"]*[;\s])?display\s*:\s*none', re.I)
_INVISIBLE = re.compile(r' style="(?:[^"]*[;\s])?visibility\s*:\s*(?:hidden|collapse)', re.I)
BLOCK_STYLE = re.compile(r'[";\s]display\s*:\s*(?:block|flex|grid|list-item|table)')
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*super")
_LOWERED_STYLE = re.compile(r"vertical-align\s*:\s*sub")
_STRUCK_STYLE = re.compile(r'text-decoration(?:-line)?\s*:[^;"]*line-through')
_MOVED_UP = re.compile(r'[";\s]top\s*:\s*-\.?0*\.?[1-9]')
_NOTE_CLASS = re.compile(r' class="(?:[^"]* )?(?:fn|sup|superscript|footnote\w*)[ "]')


class TagEffects(dict[str, str]):
    """What stands in the text in the place of each tag, worked out when it is first met."""

    def __init__(self, styles: StyleSheet = NO_STYLES, *, keep_hidden: bool = False) -> None:
        self.styles, self.keep_hidden = styles, keep_hidden
        self.enclosing: dict[str, Effect] = {}  # the tags that act on all that is in them

    def __missing__(self, tag: str) -> str:
        effect = self[tag] = self._effect(tag, tag.partition(" ")[0])
        return effect

    def _effect(self, tag: str, name: str) -> str:
        effect = _BY_NAME.get(name, "")
        if not effect and ('href="#' in tag or ('class="' in tag and _NOTE_CLASS.search(tag))):
            effect = "link"
        styled = self.styles.inlined(tag) if self.styles.moves_or_strikes else tag
        if 'style="' in styled or 'hidden="' in styled:
            effect = self._styled_effect(styled.lower(), effect)
        if self.styles.may_hide and self.hides(tag):
            effect = "hidden"
        elif not effect and not self.keep_hidden:
            effect = self.styles.unseen(tag) or effect
        if effect in ("", " "):
            return effect
        self.enclosing[tag] = effect
        return ""

    def _styled_effect(self, tag: str, by_name: Effect) -> Effect:
        if ("display" in tag or "hidden" in tag or "visib" in tag) and (
            self.hides(tag) or self.blanks(tag)
        ):
            return "hidden"
        if "line-through" in tag and _STRUCK_STYLE.search(tag):
            return "struck"
        if "display" in tag and BLOCK_STYLE.search(tag):
            return by_name or " "
        if "super" in tag and _RAISED_STYLE.search(tag):
            return "raised"
        if "sub" in tag and _LOWERED_STYLE.search(tag):
            return by_name or "lowered"
        return "raised" if "relative" in tag and not by_name and _MOVED_UP.search(tag) else by_name

    def hides(self, tag: str) -> bool:
        """Whether an element is not drawn."""
        return not self.keep_hidden and bool(_HIDDEN.search(tag) or self.styles.hides(tag))

    def blanks(self, tag: str) -> bool:
        """Whether an element keeps its place and shows nothing."""
        return not self.keep_hidden and _INVISIBLE.search(tag) is not None
