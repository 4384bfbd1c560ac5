"""Pages drawn in text: a character is half an em wide, and a line 1.3 em high.

Two spaces part cells. A line of dashes is a rule between lines, `|` a vertical rule, and a
leading `*` makes a word bold.
"""

import re
import textwrap

import pytest

from gridwright.core.items import FoundTable
from gridwright.layout import find_tables, join_pages, lay_out
from gridwright.layout.page import Page, Rule, Word
from gridwright.options import DEFAULTS

known_miss = pytest.mark.xfail(reason="the shipped weights get this page wrong")
SIZE, LETTER, PITCH, MARGIN = 10, 5, 13, 80


def page_of(drawing, *, number=1, top=MARGIN, height=800):
    words, rules, y = [], [], top
    for line in textwrap.dedent(drawing).strip("\n").split("\n"):
        if re.fullmatch(r"[-+ ]*---[-+ ]*", line):
            spans = (dashes.span() for dashes in re.finditer(r"[-+]+", line))
            rules += (Rule(_x(a + 0.5), y - 1.5, _x(b - 0.5), y - 1.5) for a, b in spans)
            continue
        for bar in re.finditer(r"\|", line):
            rules.append(Rule(_x(bar.start() + 0.5), y - 1.5, _x(bar.start() + 0.5), y + 11.5))
        for token in re.finditer(r"(\*?)([^\s|]+)", line):
            left, right = _x(token.start(2)) - LETTER * len(token[1]), _x(token.end())
            after_space = (
                line[token.start() - 1 : token.start()] == " "
                and line[token.start() - 2] not in " |"
            )
            words.append(
                Word(
                    token[2],
                    left - 2 * (after_space and token.start() > 1),
                    y,
                    right,
                    y + SIZE,
                    SIZE,
                    bool(token[1]),
                )
            )
        y += PITCH
    return Page(number, 700, height, words, rules)


def _x(column):
    return MARGIN + LETTER * column


def tables_in(page, **options):
    page = page_of(page) if isinstance(page, str) else page
    return _tables(find_tables(page, DEFAULTS.updated(**options)))


def joined(*pages, **options):
    chosen = DEFAULTS.updated(**options)
    numbered = (page._replace(number=number) for number, page in enumerate(pages, 1))
    return _tables(join_pages((lay_out(page, chosen) for page in numbered), chosen))


def _tables(items):
    return [item for item in items if isinstance(item, FoundTable)]


def rows(table):
    """Texts row by row; a merged cell's stands in each of its positions."""
    grid = table.grid
    return [[grid.texts[index] for index in grid.row(row)] for row in range(grid.height)]


def read(page, **options):
    (table,) = tables_in(page, **options)
    return rows(table)


def merged(page):
    (table,) = tables_in(page)
    return {c.text: (c.rowspan, c.colspan) for c in table.grid.cells() if c.rowspan * c.colspan > 1}
