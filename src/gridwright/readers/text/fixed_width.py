"""Text reports whose columns are lined up by spaces or drawn with characters.

Each page of text is set as a printer would set it, and the layout engine finds its tables.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from unicodedata import combining, east_asian_width

from gridwright.core.content import Content
from gridwright.core.items import Item
from gridwright.layout import join_pages, lay_out
from gridwright.layout.page import Page, Rule, Word
from gridwright.options import Options
from gridwright.readers.text.delimited.decoding import decoded

# Courier at ten points, six lines to the inch.
_SIZE, _PITCH, _LEADING, _MARGIN = 10, 6, 12, 36
_PAPER_WIDTH = 612
_LONGEST_PAGE = 120  # lines; a text without form feeds is cut into such pages
_BARS = "|│║┃"
_JOINTS = "+┌┬┐├┼┤└┴┘╔╦╗╠╬╣╚╩╝╞╪╡╟╫╢╤╧╒╕╘╛┏┳┓┣╋┫┗┻┛┡╇┩╭╮╰╯"
_STROKE = re.compile(f"[-=_─═━{_JOINTS}]{{2,}}")
_ONLY_STROKES = re.compile(f"[-=_─═━:\\s{_JOINTS}{_BARS}]*")
_UNPRINTED = re.compile(r"\x1b\[[0-9;]*m|\x1a")  # a terminal's colours, and the end of a DOS file
_TOKEN = re.compile(f"[{_BARS}]|[^\\s{_BARS}]+")


def read(content: Content, options: Options) -> Iterator[Item]:
    text, findings = decoded(content)
    pages = enumerate(_pages_of_lines(text), 1)
    wanted = (_page(number, lines) for number, lines in pages if options.wants_page(number))
    yield from join_pages((lay_out(page, options) for page in wanted), options)
    yield from findings


def _pages_of_lines(text: str) -> Iterator[list[str]]:
    for sheet in filter(str.strip, _UNPRINTED.sub("", text).replace("\0", " ").split("\f")):
        lines = sheet.expandtabs().rstrip().splitlines()
        count = -(-len(lines) // _LONGEST_PAGE)
        length = -(-len(lines) // count)  # of equal length, so that the last is no stray line
        yield from (lines[start : start + length] for start in range(0, len(lines), length))


def _page(number: int, lines: list[str]) -> Page:
    words, rules = list[Word](), list[Rule]()
    right = 0.0
    for row, line in enumerate(lines):
        xs = list(accumulate((_PITCH * _width(letter) for letter in line), initial=_MARGIN))
        top, right = _MARGIN + row * _LEADING, max(right, xs[-1])
        middle, is_rule = top + _SIZE / 2, _ONLY_STROKES.fullmatch(line) and _STROKE.search(line)
        for stroke in _STROKE.finditer(line) if is_rule else ():
            rules.append(Rule(xs[stroke.start()], middle - 0.25, xs[stroke.end()], middle + 0.25))
        for token in _TOKEN.finditer(line):
            left, end = xs[token.start()], xs[token.end()]
            if token[0] in _BARS:  # it reaches the rules in the lines above and below
                x = (left + end) / 2
                rules.append(Rule(x - 0.25, middle - _LEADING, x + 0.25, middle + _LEADING))
            elif not is_rule:
                words.append(Word(token[0], left, top, end, top + _SIZE, _SIZE))
    width, height = right + _MARGIN, len(lines) * _LEADING + 2 * _MARGIN
    return Page(number, max(width, _PAPER_WIDTH), height, words, rules)


def _width(letter: str) -> int:
    """As a terminal counts it."""
    return 2 if east_asian_width(letter) in "WF" else 0 if combining(letter) else 1
