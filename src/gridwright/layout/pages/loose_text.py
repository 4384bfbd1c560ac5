"""A page's phrases with their places, among which its fields are looked for."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from gridwright.core.items import LooseText
from gridwright.layout.cell_text import written
from gridwright.layout.lines import Line, phrases_to_lines
from gridwright.layout.tokens.phrases import Phrase
from gridwright.layout.view import PageView, Region

_LARGEST_FORM = 200  # phrases


def loose_text(view: PageView, part: Line | Region) -> Iterator[LooseText]:
    """Also those of a small table, which may be a form whose boxes make no good grid."""
    in_table = isinstance(part, Region)
    for line in _lines(view, part) if isinstance(part, Region) else [part]:
        for phrase in (each for whole in line.phrases for each in _split_after_bold(whole)):
            extent = phrase.left, phrase.top, phrase.right, phrase.bottom
            text, box = written([phrase]).text, view.page.as_shown(extent)
            yield LooseText(text, view.page.number, extent, box, phrase.bold, in_table=in_table)


def _lines(view: PageView, table: Region) -> list[Line]:
    """Column by column, so that the texts of two cells stay apart."""
    tokens = table.structure.tokens.tolist()
    columns: dict[int, list[Phrase]] = {}
    for phrase in map(view.phrases.__getitem__, tokens if len(tokens) <= _LARGEST_FORM else ()):
        column = bisect_right(table.boundaries.xs, (phrase.left + phrase.right) / 2)
        columns.setdefault(column, []).append(phrase)
    return [line for phrases in columns.values() for line in phrases_to_lines(phrases)]


def _split_after_bold(phrase: Phrase) -> list[Phrase]:
    """A bold label may run on into its value."""
    if phrase.turns:
        return []
    runs = [list(run) for _, run in groupby(phrase.words, lambda word: word.bold)]
    is_labelled = len(runs) == 2 and runs[0][0].bold and not runs[1][0].glued
    return list(map(Phrase, runs)) if is_labelled else [phrase]
