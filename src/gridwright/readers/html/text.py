"""The text that a browser shows for a piece of markup.

The markup here is never the page's own: it is Lexbor's serialisation of the parsed tree, in which
every element is closed, names are lower case, and `<` and `>` occur only around tags. That lets a
few passes of C over a whole table do the work of a Python loop over its nodes.
"""

import re
from itertools import accumulate, compress, count, repeat
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from gridwright.core.grid import Raised, Stretch
from gridwright.readers.html.effects import TagEffects
from gridwright.readers.text_marks import (
    DOWN,
    END,
    LEVEL,
    STRIKE,
    UP,
    UP_TO_NOTE,
    take_marks,
    with_subscripts,
    with_superscripts,
)

NEXT = "\0"  # starts a piece of text, such as a cell: the parser lets no NUL through
LEFT_OUT = "left out"  # the flag of a piece that had hidden text

_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_COMMENT = re.compile(r"<!--.*?-->|<\?[^>]*>", re.S)
_TAG_WITH_BRACKET = re.compile(r"<([^<>]*+<[^>]*+)")
_NEAR = 16  # texts and tags
_NOTE_MARK = re.compile(r"\[?\(?(?:\d{1,3}|[a-z]|[*†‡]+)\)?\]?")


class VisibleText(NamedTuple):
    texts: list[str]
    raised: dict[int, tuple[Raised, ...]]
    struck: dict[int, tuple[Stretch, ...]]
    flags: list[str]  # in the order of the markup
    flagged: list[int]  # the piece in which each flag stands


def flag(word: str) -> str:
    """An effect that is no text: `visible_text` takes it out, and says in which piece it stood."""
    return f"<{word}<"


def serialised(node: LexborNode) -> str:
    """An element's markup, without comments."""
    markup = node.html or ""
    # Looking for one character is many times quicker than looking for several.
    if ("!" in markup and "<!--" in markup) or ("?" in markup and "<?" in markup):
        markup = _COMMENT.sub("", markup)
    # A forgotten ">" leaves the next tag's "<" in a name, the one place where it is not escaped.
    if markup.count("<") != markup.count(">"):
        markup = _TAG_WITH_BRACKET.sub(lambda tag: "<" + tag[1].replace("<", "_"), markup)
    return markup


def visible_text(markup: str, effects: TagEffects) -> VisibleText:
    """The text after each `NEXT`, with tags replaced by their effects and white space folded."""
    parts = _without_tags(markup, effects).split("<")
    between = parts[::2]
    flagged = list(accumulate(map(str.count, between, repeat(NEXT)), initial=-1))[1:-1]
    text = " ".join(with_subscripts(unescaped("".join(between))).split())
    texts = text.replace(" " + NEXT, NEXT).replace(NEXT + " ", NEXT).split(NEXT)
    del texts[0]
    return VisibleText(texts, *take_marks(texts), parts[1::2], flagged)


def text_of(node: LexborNode, effects: TagEffects) -> str:
    """The text of a node outside the tables, such as a caption: without links to notes."""
    if (only := node.first_child or node).is_text_node and (only is node or only.next is None):
        return " ".join(only.text().split())
    (text,), raised, *_ = visible_text(NEXT + serialised(node), effects)
    for run in reversed(raised.get(0, ())):
        text = (
            text[: run.start] + text[run.stop :]
            if run.is_reference
            else with_superscripts(text, [run])
        )
    return text.strip()


def unescaped(text: str) -> str:
    if "&" not in text:
        return text
    text = text.replace("&nbsp;", " ").replace("&lt;", "<").replace("&gt;", ">")
    return text.replace("&quot;", '"').replace("&amp;", "&")


def _without_tags(markup: str, effects: TagEffects) -> str:
    parts = markup.replace(">", "<").split("<")  # text, tag, text, ...
    tags = parts[1::2]
    parts[1::2] = map(effects.__getitem__, tags)
    enclosing = effects.enclosing
    cut_until = raised_until = -1
    for start in compress(count(), map(enclosing.get, tags)) if enclosing else ():
        effect = enclosing[tags[start]]
        if effect in ("tiny", "off screen"):
            is_leaf = _closing(tags, start) == start + 1  # one with others in it may size them anew
            if not (is_leaf and _is_sort_key(parts, start, is_tiny=effect == "tiny")):
                continue
            effect = "hidden"
        is_cut = effect in ("hidden", "unshown")
        if start <= cut_until or (start <= raised_until and not is_cut):
            continue
        end = _closing(tags, start)
        if is_cut:
            if _cut(parts, start, cut_until := end) and effect == "hidden":
                parts[2 * start + 1] += flag(LEFT_OUT)
        elif effect == "struck":  # and set apart, so that an old price does not run into the new
            parts[2 * start + 1] += " " + STRIKE
            parts[2 * end + 1] += END + " "
        elif effect == "lowered":
            parts[2 * start + 1] += DOWN
            parts[2 * end + 1] += LEVEL
        elif effect == "raised" or _is_note_mark(parts, start, end):
            _mark_raised(parts, tags, start, raised_until := end)
    return "".join(parts)


def _is_sort_key(parts: list[str], start: int, *, is_tiny: bool) -> bool:
    """Whether text that is out of sight stands beside text that shows, and adds nothing to it.

    Alone, or as words off the screen, it says what an icon or a fraction's bar shows.
    """
    own = 2 * start + 2
    if not (is_tiny or any(map(str.isdigit, parts[own]))):
        return False
    before, after = _text(parts[max(own - _NEAR, 0) : own]), _text(parts[own + 1 : own + _NEAR])
    return bool(unescaped(before.rpartition(NEXT)[2] + after.partition(NEXT)[0]).strip())


def _is_note_mark(parts: list[str], start: int, end: int) -> bool:
    """Whether a link into the page, or a footnote's class, is a mark that follows other text."""
    before = _text(parts[max(2 * start - 4, 0) : 2 * start + 1])[-1:]
    mark = _text(parts[2 * start + 2 : 2 * end + 1])
    return bool(before.strip(f" \n\t{NEXT}([")) and _NOTE_MARK.fullmatch(mark) is not None


def _text(parts: list[str]) -> str:
    return "".join("".join(parts).split("<")[::2])


def _closing(tags: list[str], start: int) -> int:
    """The tag that ends the element which starts here."""
    name = tags[start].partition(" ")[0]
    closing, depth = f"/{name}", 0
    for at in range(start, start if name in _VOID else len(tags)):
        if tags[at] == closing:
            depth -= 1
            if not depth:
                return at
        elif tags[at].partition(" ")[0] == name:
            depth += 1
    return start


def _cut(parts: list[str], start: int, end: int) -> bool:
    """Blank an element, and say whether it had text."""
    inside = slice(2 * start + 2, 2 * end + 2)
    pieces = "".join(parts[inside]).split("<")
    had_text = bool("".join(pieces[::2]).strip())
    # SVG may hold elements that are named as rows and cells are, and they have been counted.
    pieces[::2] = (NEXT * piece.count(NEXT) for piece in pieces[::2])
    parts[inside] = repeat("", 2 * (end - start))
    parts[2 * start + 1] += "<".join(pieces)
    return had_text


def _mark_raised(parts: list[str], tags: list[str], start: int, end: int) -> None:
    # A link to a note stands in the raised element, or just around it.
    first = start if parts[2 * start] or not start else start - 1
    is_linked = any(tag[:2] == "a " for tag in tags[first:end])
    parts[2 * start + 1] += UP_TO_NOTE if is_linked else UP
    parts[2 * end + 1] += END
