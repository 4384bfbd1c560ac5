"""A line's phrases to pieces that know their columns."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from gridwright.layout.draft import Block, Draft
from gridwright.layout.text import Line, Phrase, joined
from gridwright.layout.wording import FIGURE, kind_of


def line_to_pieces(draft: Draft, number: int, firm: Sequence[float]) -> list[Block]:
    xs, line = draft.xs, draft.lines[number]
    pieces: list[Block] = []
    for whole in line.phrases:
        col = bisect_right(xs, whole.left)
        if col == len(xs) or whole.right <= xs[col]:
            _append(pieces, Block(whole, number, col, col), xs)
            continue
        last = bisect_left(xs, whole.right)
        for phrase in _parted(draft, whole, xs[col:last], line, firm):
            if phrase is not whole or xs[col] in firm:
                col, last = _mainly(phrase, xs)
            _append(pieces, Block(phrase, number, col, last), xs)
    return pieces


def _mainly(phrase: Phrase, xs: list[float]) -> tuple[int, int]:
    first, last = phrase.words[0], phrase.words[-1]
    cols = (
        bisect_right(xs, (first.left + first.right) / 2),
        bisect_right(xs, (last.left + last.right) / 2),
    )
    return min(cols), max(cols)


def _append(pieces: list[Block], piece: Block, xs: list[float]) -> None:
    """Two phrases that claim one column are one piece, unless one only leans into it."""
    if not pieces or (before := pieces[-1]).last_col < piece.col:
        pieces.append(piece)
    elif before.col < piece.col and (
        not piece.is_wide or before.right - xs[piece.col - 1] < xs[piece.col] - piece.left
    ):
        before.last_col = piece.col - 1
        pieces.append(piece)
    elif piece.last_col > before.last_col:
        piece.col = before.last_col + 1
        pieces.append(piece)
    else:
        before.hold([joined(before.head, piece.head)])


def _parted(
    draft: Draft, phrase: Phrase, xs: list[float], line: Line, firm: Sequence[float]
) -> list[Phrase]:
    """Cut a phrase where two cells stand so close that it ran from one into the other."""
    if not (firm or line.is_split):
        return [phrase]
    words, breaks = phrase.words, [0]
    cols = [bisect_right(xs, (word.left + word.right) / 2) for word in words]
    for index in range(1, len(words)):
        crossed = xs[cols[index - 1] : cols[index]]
        if crossed and (crossed[0] in firm or _is_seam(draft, phrase, index, line)):
            breaks.append(index)
    if len(breaks) == 1:
        return [phrase]
    spans = pairwise([*breaks, len(words)])
    return [Phrase(words[a:b], phrase.first + a, phrase.first + b - 1) for a, b in spans]


def _is_seam(draft: Draft, phrase: Phrase, index: int, line: Line) -> bool:
    before, word = phrase.words[index - 1 : index + 1]
    if word.glued or not line.is_split:
        return False
    gap = word.left - before.right
    if gap > 0.4 * phrase.size and (len(phrase.words) == 2 or gap > 1.3 * _narrowest_space(phrase)):
        return True
    reach = 0.1 * phrase.size
    others = [p for other in draft.lines[:40] for p in other.phrases if p is not phrase]
    lefts, rights = [other.left for other in others], [other.right for other in others]

    def line_up(edges: list[float], *xs: float) -> bool:
        return all(len([edge for edge in edges if -reach < edge - x < reach]) > 1 for x in xs)

    if line.values and kind_of(word.text) == FIGURE and line_up(rights, word.right):
        return True
    return line_up(rights, before.right, phrase.right) or line_up(lefts, word.left, phrase.left)


def _narrowest_space(phrase: Phrase) -> float:
    return min(b.left - a.right for a, b in pairwise(phrase.words) if not b.glued)
