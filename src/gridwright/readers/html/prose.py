"""A page's paragraphs, with its tables in their places."""

import os
import re
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from gridwright.core.items import FoundTable, Item, Paragraph
from gridwright.readers.html.effects import BLOCKS, TagEffects
from gridwright.readers.html.locations import hides
from gridwright.readers.html.text import NEXT, serialised, visible_text
from gridwright.readers.text_marks import on_the_line

_BLOCK_EDGE = re.compile(rf"<(?!br)(?:h([1-6])|/?(?:{'|'.join(BLOCKS)}))(?: [^>]*)?>")


def with_prose(
    tree: LexborHTMLParser,
    tables: Sequence[tuple[LexborNode, list[FoundTable]]],
    *,
    keep_hidden: bool,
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
    parts = _BLOCK_EDGE.split(serialised(tree.body))
    texts, raised, *_ = visible_text(NEXT + NEXT.join(parts[::2]), TagEffects(keep_hidden=True))
    for index, runs in raised.items():
        texts[index] = on_the_line(texts[index], runs)
    for level, text in zip([None, *parts[1::2]], texts, strict=True):
        for position, piece in enumerate(text.split(token)):
            if position % 2:
                yield from tables[int(piece)][1]
            elif piece.strip():
                yield Paragraph(piece.strip(), int(level or 0))
