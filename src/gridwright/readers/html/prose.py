"""A page's paragraphs, with its tables in their places."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from gridwright.core.findings import Finding, counted
from gridwright.core.items import FoundTable, Item, LooseText, Paragraph
from gridwright.readers.html.effects import BLOCKS, TagEffects
from gridwright.readers.html.locations import hides
from gridwright.readers.html.text import NEXT, serialised, visible_text
from gridwright.readers.text_marks import with_superscripts

_BLOCK_EDGE = re.compile(rf"<(?!br)(?:h([1-6])|/?(?:{'|'.join(BLOCKS)}))(?: [^>]*)?>")
_ANY_EDGE = re.compile(rf"<(/?(?:{'|'.join(BLOCKS)}))(?: [^>]*)?>")
_MAY_BE_BOILERPLATE = "nav, header, footer, body [role], body [id], body [class]"
_NAVIGATION = re.compile(
    r"(?i)\b(?:(?:top|main|sub|side)?(?:nav(?:bar|igation|box)?|menu(?:bar)?)|skip)\b"
)
_MARGIN = re.compile(r"(?i)\b(?:header|footer|sidebar)\b")  # with one link, it may be a title
_COOKIE_NOTICE = re.compile(
    r"(?:cookies?|consent|gdpr).?(?:banner|bar|notice|notif|consent|popup|modal|dialog|law|message)"
    r"|onetrust|cookiebot|didomi",
    re.I,
)


def with_prose(
    tree: LexborHTMLParser,
    tables: Sequence[tuple[LexborNode, list[FoundTable]]],
    *,
    keep_hidden: bool,
    as_laid_out: bool,
) -> Iterator[Item]:
    """`tables` pairs each outermost table's node in this tree with it and those inside it."""
    if tree.body is None:
        return
    token = os.urandom(8).hex()  # so that no text of the page is taken for a table's place
    for number, (node, _) in enumerate(tables):
        node.replace_with(f" {token}{number}{token} ")
    for node in reversed([] if keep_hidden else tree.body.css("body [hidden], body [style]")):
        if hides(node.attributes):
            node.decompose()
    if boilerplate := [] if keep_hidden else list(_boilerplate(tree.body, token)):
        for node in reversed(boilerplate):
            node.decompose()
        message = f"{counted(len(boilerplate), 'block')} of navigation or cookie notices left out"
        yield Finding("hidden_content", "note", message)
    markup = serialised(tree.body)
    parts = _BLOCK_EDGE.split(markup)
    laid_out = iter(_laid_out(markup).split(token)[::2] if as_laid_out else ())
    for level, text in zip([None, *parts[1::2]], _texts(parts[::2]), strict=True):
        for position, piece in enumerate(text.split(token)):
            if position % 2:
                yield from map(LooseText, islice(laid_out, 1))
                yield from tables[int(piece)][1]
            elif piece.strip():
                yield Paragraph(piece.strip(), int(level or 0))
    yield from map(LooseText, laid_out)


def _texts(parts: list[str]) -> list[str]:
    texts, raised, *_ = visible_text(NEXT + NEXT.join(parts), TagEffects(keep_hidden=True))
    for index, runs in raised.items():
        texts[index] = with_superscripts(texts[index], runs)
    return texts


def _laid_out(markup: str) -> str:
    """The text with a tab between cells, a line for each break, and a blank one between blocks."""
    parts = _ANY_EDGE.split(markup)
    shown: list[str] = []
    edges: set[str] = set()
    for edge, text in zip(["p", *parts[1::2]], _texts(parts[::2]), strict=True):
        edges.add(edge)
        if text:
            is_beside = edges & {"td", "th", "dd"} and not edges & {"tr", "dt"}
            shown += ["\t" if is_beside else "\n" if edges == {"br"} else "\n\n", text]
            edges.clear()
    return "".join(shown)


def _boilerplate(body: LexborNode, token: str) -> Iterator[LexborNode]:
    """Navigation and cookie notices, unless they hold a table or the page's own content."""
    for node in dict.fromkeys(body.css(_MAY_BE_BOILERPLATE)):
        if _is_boilerplate(node) and token not in node.text() and not node.css_first("main, h1"):
            yield node


def _is_boilerplate(node: LexborNode) -> bool:
    attributes = node.attributes
    names = f"{node.tag} {attributes.get('id')} {attributes.get('class')}".replace("_", " ")
    if node.tag == "nav" or attributes.get("role") == "navigation":
        return True
    if _COOKIE_NOTICE.search(names) or attributes.get("role") in ("dialog", "alertdialog"):
        return "cookie" in node.text().lower()
    if "breadcrumb" in names.lower():  # whose last step is no link
        return node.css_first("a[href]") is not None
    if not (fewest := 1 if _NAVIGATION.search(names) else 2 if _MARGIN.search(names) else 0):
        return False
    # A restaurant's menu has such a name too, but is not made of links.
    return len(links := node.css("a[href]")) >= fewest and 2 * _length(links) > _length([node])


def _length(nodes: Sequence[LexborNode]) -> int:
    return sum(len(node.text(strip=True)) for node in nodes)
