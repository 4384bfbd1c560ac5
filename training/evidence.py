"""A page stripped of some of its evidence, so that the model leans on none alone."""

import numpy as np
from numpy.random import Generator

from gridwright.layout.arrays import median
from gridwright.layout.model.neighbours import number_lines
from gridwright.layout.tokens import TokenPage, Tokens
from gridwright.layout.tokens.rules import Edges
from gridwright.layout.tokens.shading import WHITE
from gridwright.layout.tokens.spelling import KINDS, VOCABULARY

_SCANS = 0.15  # of the pages


def with_less_evidence(page: TokenPage, rng: Generator) -> TokenPage:
    tokens, (horizontal, vertical) = page.tokens, page.edges
    is_scan, nothing = rng.random() < _SCANS, np.zeros_like(tokens.bold)
    if rng.random() < (0.3 if is_scan else 0.1):
        horizontal, vertical = (edges[:, edges[3] > 0] for edges in (horizontal, vertical))
        tokens = tokens._replace(colours=np.full_like(tokens.colours, WHITE))
    if rng.random() < 0.08:
        vertical = vertical[:, vertical[3] == 0]
    if rng.random() < 0.03:
        horizontal = horizontal[:, horizontal[3] == 0]
    if (has_no_bold := rng.random() < (0.25 if is_scan else 0.1)) or is_scan:
        tokens = tokens._replace(fonts=nothing, bold=nothing if has_no_bold else tokens.bold)
    if is_scan or rng.random() < 0.2:
        tokens = tokens._replace(inks=nothing)
    if is_scan or rng.random() < 0.1:
        by_line = np.lexsort((tokens.boxes[:, 0], number_lines(tokens)))
        tokens = tokens._replace(order=by_line.argsort())
    if is_scan:
        tokens = _as_ocr_gives_them(tokens, rng)
        vertical = vertical[:, rng.random(vertical.shape[1]) > rng.choice([0, 0, 0.05, 0.3])]
    return page._replace(tokens=_in_other_words(tokens, rng), edges=Edges(horizontal, vertical))


def _as_ocr_gives_them(tokens: Tokens, rng: Generator) -> Tokens:
    """Like sizes are one, bold is a guess, and a page is never quite straight."""
    count, usual, lines = len(tokens.sizes), median(tokens.sizes), number_lines(tokens)
    is_usual = np.abs(np.log(tokens.sizes / usual)) < rng.choice([0.17, 0.17, 0.45])
    sizes = np.where(is_usual, usual, tokens.sizes) * np.float32(np.exp(rng.normal(0.02, 0.06)))
    x, y = tokens.centres
    shear, slope = rng.normal(0, [0.004, 0.002]) * (rng.random() < 0.4)
    y = y + usual * rng.normal(0, 0.025, lines.max() + 1)[lines] + slope * (x - x.mean())
    y += usual * rng.normal(0, 0.12, count) * (rng.random() < 0.05)  # by hand
    boxes = tokens.boxes.copy()
    wobble = rng.normal(0, 0.035, (tokens.texts.max() + 1, 2))[tokens.texts]
    boxes[:, 0::2] += usual * wobble + shear * (y - y.mean())[:, None]
    heights = np.where(tokens.turned > 0, boxes[:, 3] - boxes[:, 1], sizes)
    boxes[:, 1], boxes[:, 3] = y - heights / 2, y + heights / 2
    is_misjudged = rng.random(count) < np.where(tokens.bold > 0, 0.12, 0.025) * tokens.bold.any()
    return tokens._replace(boxes=boxes, sizes=sizes, bold=np.abs(tokens.bold - is_misjudged))


def _in_other_words(tokens: Tokens, rng: Generator) -> Tokens:
    """Some are of another language, so that the model does not learn its pages by heart."""
    count = len(tokens.sizes)
    is_foreign = rng.random((count, 5)) < [0, 0.03, 0.03, *[rng.choice([0.1, 0.3, 0.9])] * 2]
    foreign = rng.integers(KINDS, VOCABULARY, (count, 5))
    return tokens._replace(embeddings=np.where(is_foreign, foreign, tokens.embeddings))
