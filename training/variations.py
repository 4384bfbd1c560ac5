"""Other ways in which the same page could have been written, so that no one sign is relied on."""

from random import Random

from gridwright.layout.page import Page
from gridwright.layout.phrases import words_to_lines
from gridwright.layout.ruling import Edges
from gridwright.layout.text import phrases_to_lines


def varied(page: Page, rng: Random, *, roughly: bool = False) -> Page:
    """`roughly` also takes away rules and precision, so that the layout makes mistakes."""
    words = list(page.words)
    if rng.random() < 0.6:
        words = _line_by_line(words)
    if rng.random() < 0.45:
        case = rng.choice([str.upper, str.lower, str.lower, str.title, str.title])
        words = [word._replace(text=case(word.text)) for word in words]
    if rng.random() < 0.3:
        words = [word._replace(bold=False) for word in words]
    if rng.random() < 0.15:
        page = page._replace(fills=())
    if roughly and rng.random() < 0.4:
        kept = rng.choice([0, 0.6, 0.9])
        page = page._replace(rules=[rule for rule in page.rules if rng.random() < kept])
    if roughly and rng.random() < 0.3:
        words = [_misplaced(word, rng) for word in _line_by_line(words)]
    return page._replace(words=words)


def _misplaced(word, rng):
    """As OCR finds it."""
    left, right = (x + rng.gauss(0, 0.06) * word.size for x in (word.left, word.right))
    return word._replace(left=left, right=max(right, left + 0.1), bold=False, confidence=0.98)


def _line_by_line(words):
    """As OCR reads a page, and as TeX or a typist with a tab key writes a table."""
    phrases = [phrase for line in words_to_lines(words, Edges([])) for phrase in line.phrases]
    return [w for line in phrases_to_lines(phrases) for p in line.phrases for w in p.words]
