"""Examples for the network that says whether a line continues the cell above it."""

from random import Random

from gridwright.layout.columns import find_columns
from gridwright.layout.draft import Draft
from gridwright.layout.phrases import words_to_lines
from gridwright.layout.ruling import rules_to_ruling
from gridwright.layout.view import View
from gridwright.layout.wraps import question
from gridwright.options import DEFAULTS
from training.sketches import SIZE, sketch


def sketched_examples(count):
    for seed in range(count):
        page, owners = sketch(Random(seed))
        ruling = rules_to_ruling(page.rules, page.fills, SIZE)
        draft = Draft(words_to_lines(page.words, ruling.down.drawn()), ruling, SIZE)
        find_columns(draft)
        for pair, evidence in _in_question(draft):
            above, below = (owners[piece.head.words[0][1:3]] for piece in pair)
            yield evidence, above is below


def printed_examples(printed):
    """Two lines are one cell if some true cell has their texts one after the other."""
    for page, tables in printed:
        texts = "".join(f"\n{_squeezed(cell[4])}" for cells in tables for cell in cells) + "\n"
        for candidate in View(page, 0, DEFAULTS).accepted:
            for pair, evidence in _in_question(_before_wrapping(candidate.draft)):
                above, below = (_squeezed(piece.head.text) for piece in pair)
                are_cells = f"\n{above}\n" in texts and f"\n{below}\n" in texts
                if above in texts and below in texts and not (are_cells and above + below in texts):
                    yield evidence, above + below in texts


def _in_question(draft):
    pairs, evidence, _ = question(draft)
    return zip([(pair.above, pair.below) for pair in pairs], evidence, strict=True)


def _before_wrapping(done):
    draft = Draft(done.lines, done.ruling, done.size)
    find_columns(draft)
    return draft


def _squeezed(text):
    return "".join(text.casefold().split())
