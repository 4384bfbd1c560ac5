"""A page as the model takes it: phrases, which are its tokens, and the edges between them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridwright.layout.arrays import Floats, Indices, median
from gridwright.layout.page import Page
from gridwright.layout.tokens.phrases import Phrase, words_to_phrases
from gridwright.layout.tokens.rules import Edges, drawn, rules_to_edges
from gridwright.layout.tokens.shading import Shading
from gridwright.layout.tokens.spelling import describe
from gridwright.layout.tokens.typed_rules import without_typed_rules


class Tokens(NamedTuple):
    """Arrays with a row for each token, from the top of the page down."""

    boxes: Floats
    sizes: Floats
    bold: Floats
    turned: Floats
    fonts: Floats
    inks: Floats
    first_words: Floats  # the width of its first word
    colours: Floats  # of the shading behind it
    order: Indices  # its place in content order
    texts: Indices  # the same number for the same text
    embeddings: Indices
    measures: Floats  # of its text

    def take(self, chosen: Indices) -> "Tokens":
        return Tokens._make(field[chosen] for field in self)

    @property
    def kinds(self) -> Indices:
        """Of value, as `text.kinds` has them."""
        return self.embeddings[:, 0]

    @property
    def centres(self) -> Floats:
        """A row of x and a row of y."""
        return np.asarray((self.boxes[:, :2] + self.boxes[:, 2:]).T / 2)


class TokenPage(NamedTuple):
    tokens: Tokens
    edges: Edges
    drawings: Floats  # a row of x and a row of y: the centres of curves
    width: float
    height: float


def tokenize(
    page: Page, column_lines: Sequence[float] = ()
) -> tuple[list[Phrase], TokenPage] | None:
    """Each token's phrase, and the page; None if it has no text."""
    words, typed_rules = without_typed_rules(page.words)
    if not words:
        return None
    size = median(np.array([word.size for word in words]))
    shading = Shading(page.fills, size)
    edges = rules_to_edges([*page.rules, *typed_rules], shading, size)
    phrases = words_to_phrases(words, drawn(edges.vertical), column_lines)
    tokens = _tokens(phrases, shading)
    downward = np.lexsort(tokens.centres)
    drawings = np.array(page.drawings, np.float32).reshape(-1, 2, 2).mean(axis=1).T
    token_page = TokenPage(tokens.take(downward), edges, drawings, page.width, page.height)
    return [phrases[index] for index in downward.tolist()], token_page


def _tokens(phrases: list[Phrase], shading: Shading) -> Tokens:
    looks = np.array([(p.left, p.top, p.right, p.bottom, p.size, p.bold) for p in phrases], "f4")
    boxes, (sizes, bold) = looks[:, :4], looks[:, 4:].T
    firsts = [phrase.words[0] for phrase in phrases]
    of_firsts = np.array([(w.turns % 2, w.font, w.ink, w.right - w.left) for w in firsts], "f4")
    turned, fonts, inks, first_words = of_firsts.T
    numbers: dict[str, int] = {}
    return Tokens(
        boxes,
        np.maximum(sizes, 0.01),
        bold,
        turned,
        fonts,
        inks,
        first_words,
        shading.colours_at(*(boxes[:, :2] + boxes[:, 2:]).T / 2),
        np.arange(len(phrases)),
        np.array([numbers.setdefault(phrase.text, len(numbers)) for phrase in phrases]),
        *describe(phrases),
    )
