"""Parse a page, and find the tables that its comments hold."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from gridwright.core.limits import Limits
from gridwright.readers.html.styles import StyleSheet
from gridwright.readers.text_marks import DOWN, END, LEVEL, UP, needs_brackets

_TAGS_PARSED_QUICKLY = 20_000  # however they nest
_STRIDE = 4096
# Elements that need an end tag. Other tags close by themselves, and so do not pile up.
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:area|br|col|dd|dt|hr|img|input|li|link|meta|option|p|source|t[dhr]|tbody|wbr|a"
    r"|path|use)[\s/>])[a-z][^<>]*(?<!/)>",
    re.I,
)
_TABLE_START = re.compile(r"<table[\s>]", re.I)
_PAGE_START = re.compile(r"<(?:!doctype )?html", re.I)
_CLOSED = re.compile(r"</(?:table|body|html|script|template|textarea)|-->")
_TABLES_AND_HEADINGS = frozenset({"table", "h1", "h2", "h3", "h4", "h5", "h6", "base"})
_GRID_ROLES = frozenset({"table", "grid", "treegrid"})
# Elements whose content is serialised as it stands, and so could be mistaken for tags.
_NEVER_DRAWN = frozenset({"script", "style", "template", "iframe", "noembed", "noframes"})
_REWRITTEN = _NEVER_DRAWN | {"math", "dialog", "xmp", "plaintext", "select"}
# Ruling out the commonest elements first spares them all the other tests.
_WANTED = f":not(td,tr,a):is({','.join([*_TABLES_AND_HEADINGS, *_REWRITTEN])},[role])"


def parse(text: str, limits: Limits) -> LexborHTMLParser:
    _refuse_deep_nesting(text, limits)
    return LexborHTMLParser(text)


def is_cut_off(text: str) -> bool:
    """Whether a whole page, which closes its rows, ends with a table still open."""
    if not _PAGE_START.search(text, 0, _STRIDE) or "</html" in text[-_STRIDE:].lower():
        return False
    _, last_row, rest = text.lower().rpartition("</tr>")
    return bool(last_row) and not _CLOSED.search(rest)


def tables_and_headings(tree: LexborHTMLParser) -> tuple[list[LexborNode], StyleSheet]:
    """The tables, headings and `base` in order, and the styles. It takes scripts and such out."""
    found, rewritten = [], []
    for node in tree.css(_WANTED):
        if node.tag in _REWRITTEN:
            rewritten.append(node)
        elif (
            node.tag in _TABLES_AND_HEADINGS
            or (node.attrs["role"] or "").strip().lower() in _GRID_ROLES
        ):
            found.append(node)
    sheets = (node for node in rewritten if node.tag == "style")
    styles = StyleSheet([(node.attrs.get("media") or "", node.text()) for node in sheets])
    has_math = any(node.tag == "math" for node in rewritten)
    for node in reversed(rewritten):
        if node.tag in _NEVER_DRAWN:
            node.remove(recursive=False)
        elif node.tag == "dialog":
            _hide_if_closed(node)
        elif node.tag != "math":
            node.replace_with(f" {_shown_text(node)} ")
    for formula in tree.css("mfrac, msub, msup, msubsup, msqrt") if has_math else ():
        _put_on_one_line(formula)
    return found, styles


def _hide_if_closed(dialog: LexborNode) -> None:
    """As a browser's own style sheet does, which an inline style overrides."""
    attributes = dialog.attributes
    if "open" not in attributes and "display" not in (attributes.get("style") or "").lower():
        dialog.attrs["hidden"] = "hidden"


def _put_on_one_line(formula: LexborNode) -> None:
    """Of MathML, so that a half is not 12, nor 10³ 103."""
    parts = [part for part in formula.iter() if part.is_element_node]
    for child in list(formula.iter(include_text=True)):
        if child.is_text_node and child.text().isspace():
            child.remove()
    if (tag := formula.tag or "") == "msqrt":
        signs = [(formula, "√", "")]
    elif tag == "mfrac":
        signs = list(zip(parts, (" ", "/"), ("", ""), strict=False))
    else:
        scripts = [(DOWN, LEVEL)] * ("sub" in tag) + [(UP, END)] * ("sup" in tag)
        signs = [(part, *marks) for part, marks in zip(parts[1:], scripts, strict=False)]
    for part, before, after in signs:
        if not after and needs_brackets(part.text(strip=True)):
            before, after = f"{before}(", ")"
        part.insert_before(before)
        part.insert_after(after)


def _shown_text(node: LexborNode) -> str:
    """A drop-down list shows one of its options."""
    if node.tag != "select":
        return node.text()
    return " ".join(option.text() for option in node.css("[selected]") or node.css("option")[:1])


def _refuse_deep_nesting(text: str, limits: Limits) -> None:
    """The standard's algorithm is quadratic in the depth, so look before parsing."""
    if len(text) < 3 * _TAGS_PARSED_QUICKLY or text.count("<") < _TAGS_PARSED_QUICKLY:
        return
    opened = (
        text.count("<", at, at + _STRIDE) - 2 * text.count("</", at, at + _STRIDE + 1)
        for at in range(0, len(text), _STRIDE)
    )
    if max(accumulate(opened)) > limits.nesting_depth:
        steps = (-1 if closes else 1 for closes in _NESTING_TAG.findall(text))
        limits.check("nesting_depth", max(accumulate(steps), default=0))


def count_commented_tables(text: str) -> int:
    count = end = 0
    last = text.rfind("!") + 3  # one character is found many times sooner than several
    while (start := text.find("<!--", end, last)) >= 0 and (end := text.find("-->", start + 2)) > 0:
        if tables := len(_TABLE_START.findall(text, start, end)):
            in_script = re.search(r"<script[^<]*$", text[max(start - 200, 0) : start], re.I)
            count += 0 if in_script else tables
    return count


def uncomment_tables(tree: LexborHTMLParser, limits: Limits) -> None:
    """Put what such a comment holds in its place, parsed apart so that it closes nothing."""
    nodes = tree.root.traverse(include_text=True) if tree.root else ()
    for comment in [node for node in nodes if node.is_comment_node]:
        markup = comment.comment_content or ""
        if _TABLE_START.search(markup):
            _refuse_deep_nesting(markup, limits)
            holder = tree.create_node("commented-out")
            holder.inner_html = markup
            comment.replace_with(holder)
