"""Text reports whose columns are lined up by spaces or drawn with characters.

Each page of text is set as a printer would set it, and the layout engine finds its tables.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise, takewhile
from unicodedata import combining, east_asian_width

from gridwright.core.content import Content
from gridwright.core.items import Item
from gridwright.layout import join_pages, lay_out
from gridwright.layout.page import Page, Rule, Word
from gridwright.options import Options
from gridwright.readers.text.delimited.decoding import decoded
from gridwright.text.wording import PAGE_NUMBER

# Courier at ten points, six lines to the inch.
_SIZE, _PITCH, _LEADING, _MARGIN = 10, 6, 12, 36
_PAPER_WIDTH = 612
_LONGEST_PAGE = 120  # lines; a text without form feeds is cut into such pages
_WIDENED_BY = 2  # characters
_FEWEST_LINES = 4  # that show a single space to be a gutter
_LONGEST_HEAD, _APART = 5, 3  # lines
_BARS = "|│║┃┆┊╷╵"
_STROKE = re.compile("[-=_+─-╿]{2,}")  # the last are all the characters that draw boxes
_ONLY_STROKES = re.compile(r"[-=_+─-╿|:\s]*")
# What a database's shell prints right under the last row.
_ROW_COUNT = re.compile(r"(?m)^(?=\(\d+ rows?(?: affected)?\)|\d+ rows? (?:selected|in set)\b)")
_UNPRINTED = re.compile(r"\x1b\[[0-9;]*m|\x1a")  # a terminal's colours, and the end of a DOS file
_TOKEN = re.compile(f"[{_BARS}]|[^\\s{_BARS}]+")


def read(content: Content, options: Options) -> Iterator[Item]:
    text, findings = decoded(content)
    pages = enumerate(_pages_of_lines(text), 1)
    wanted = (_page(number, lines) for number, lines in pages if options.wants_page(number))
    yield from join_pages((lay_out(page, options) for page in wanted), options)
    yield from findings


def _pages_of_lines(text: str) -> Iterator[list[str]]:
    text = _ROW_COUNT.sub("\n" * _APART, _UNPRINTED.sub("", text).replace("\0", " "))
    for sheet in filter(str.strip, text.split("\f")):
        lines = _with_close_apart(_with_head_apart(sheet.expandtabs().rstrip().splitlines()))
        count = -(-len(lines) // _LONGEST_PAGE)
        length = -(-len(lines) // count)  # of equal length, so that the last is no stray line
        yield from (lines[start : start + length] for start in range(0, len(lines), length))


def _page(number: int, lines: list[str]) -> Page:
    words, rules = list[Word](), list[Rule]()
    right, gutters = 0.0, _narrow_gutters(lines)
    for row, line in enumerate(lines):
        places = accumulate(map(_width, line), initial=0)
        xs = [_MARGIN + _PITCH * (at + _WIDENED_BY * bisect_left(gutters, at)) for at in places]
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


def _narrow_gutters(lines: list[str]) -> list[int]:
    """Where one space parts two headed columns all the way down. In print it would be wider."""
    blocks = (list(run) for is_text, run in groupby(map(str.rstrip, lines), bool) if is_text)
    block = max(blocks, key=len, default=[])
    block = ["".join(c * _width(c) for c in line) for line in block if not _STROKE.match(line)]
    if len(block) < _FEWEST_LINES or re.search(r"\d", header := block[0]):
        return []
    inked = {at for line in block for at, letter in enumerate(line) if letter != " "}
    profile = "".join("x" if at in inked else " " for at in range(max(inked, default=0) + 1))
    columns = [found.span() for found in re.finditer("x+", profile)]
    headed = [(start, stop) for start, stop in columns if header[start:stop].strip()]
    return [stop for (_, stop), (start, _) in pairwise(headed) if start == stop + 1]


def _with_head_apart(lines: list[str]) -> list[str]:
    """A running head stands in a page's margin, further from the table than one blank line."""
    first = next(at for at, line in enumerate(lines) if line.strip())
    head = list(takewhile(str.strip, lines[first : first + _LONGEST_HEAD + 1]))
    if len(head) > _LONGEST_HEAD or not re.search(PAGE_NUMBER, "\n".join(head)):
        return lines
    return [*head, *[""] * _APART, *lines[first + len(head) :]]


def _with_close_apart(lines: list[str]) -> list[str]:
    """What follows the last columns and a blank line, as a mail's greeting does, is no row."""
    ends = (at for at in reversed(range(len(lines))) if re.search(r"\S {2,}\S", lines[at]))
    blank = next(
        (at for at in range(next(ends, len(lines)), len(lines)) if not lines[at].strip()), 0
    )
    return [*lines[:blank], *[""] * _APART, *lines[blank:]] if blank else lines


def _width(letter: str) -> int:
    """As a terminal counts it."""
    return 2 if east_asian_width(letter) in "WF" else 0 if combining(letter) else 1
