"""Pieces that stand above each other, and what the file's order says of them."""

from collections import Counter
from itertools import pairwise

from gridwright.layout import tolerances as tol
from gridwright.layout.draft import Block, Draft, column_switches
from gridwright.layout.wording import DATE, is_broken_figure


class Pair:
    """A piece, and the nearest one above it with no rule between them."""

    __slots__ = ("above", "are_figures", "below", "follows", "lines", "pitch", "skips_text")

    def __init__(self, draft: Draft, above: Block, below: Block) -> None:
        upper, lower = above.head, below.head
        self.above, self.below, self.lines = above, below, (above.line, below.line)
        size = upper.size if upper.size > lower.size else lower.size
        self.pitch = (lower.bottom - upper.bottom) / size
        self.are_figures = upper.kind >= DATE and lower.kind >= DATE
        self.follows = False  # nothing of the table comes between the two in content order
        self.skips_text = (  # though something would, if it were written line by line
            draft.pieces[below.line][0] is not below
            or draft.pieces[above.line][-1] is not above
            or below.line > above.line + 1
        )

    @property
    def is_one_run(self) -> bool:
        """Whether the file writes the two in one go, as it would a cell."""
        return self.follows and self.skips_text

    @property
    def is_broken_figure(self) -> bool:
        return self.are_figures and is_broken_figure(self.above.head.text, self.below.head.text)


def stacked_pairs(draft: Draft) -> list[Pair]:
    pairs = []
    latest: list[Block | None] = [None] * draft.width
    across = draft.ruling.across
    for pieces in draft.pieces:
        for piece in pieces:
            col, head = piece.col, piece.head
            above = latest[col] if col == piece.last_col else _nearest(latest, piece)
            if above is None or across.parts(above.head.middle, head.middle, head.centre):
                continue
            is_plain = above.col == above.last_col == col == piece.last_col
            if is_plain or _may_continue(draft, above, piece, latest):
                pairs.append(Pair(draft, above, piece))
        for piece in pieces:
            latest[piece.col] = piece
            if piece.last_col > piece.col:
                latest[piece.col : piece.last_col + 1] = [piece] * len(piece.cols)
    for pair in _in_order(draft, pairs):
        pair.follows = True
    return pairs


def _nearest(latest: list[Block | None], piece: Block) -> Block | None:
    over = filter(None, latest[piece.col : piece.last_col + 1])
    return max(over, key=lambda block: block.line, default=None)


def _may_continue(draft: Draft, above: Block, below: Block, latest: list[Block | None]) -> bool:
    """Pieces over different columns can be one cell only if each is the other's only neighbour."""
    if latest[above.col : above.last_col + 1].count(above) < len(above.cols):
        return False
    if above.col == below.col and above.last_col == below.last_col:
        return True
    line = draft.pieces[below.line]
    if len([p for p in line if p.col <= above.last_col and above.col <= p.last_col]) > 1:
        return False
    rivals = latest[below.col : below.last_col + 1]
    if any(rival and rival is not above and rival.line >= above.line for rival in rivals):
        return False
    return above.col == below.col or above.head.is_aligned(below.head, tol.CENTRED * draft.size)


def _in_order(draft: Draft, pairs: list[Pair]) -> list[Pair]:
    """The pairs that the file writes one after the other, where its order means anything."""
    pieces = [piece for line in draft.pieces for piece in line] if pairs else []
    following = dict(pairwise(sorted([piece.head.first for piece in pieces])))
    in_order = [p for p in pairs if following.get(p.above.head.first) == p.below.head.first]
    if not in_order:
        return []
    # A file that writes a column at a time says nothing by its order.
    figures = [pair for pair in in_order if pair.are_figures]
    in_turn = 2 * len(figures) > sum(pair.are_figures for pair in pairs) > 3
    most = len(pieces) / 4 if in_turn else draft.width
    if len(pairs) > (3 if in_turn else 8) and column_switches(pieces) < most:
        return []
    # Typists put several records in one row of cells, a line for each.
    stacked = Counter(
        pair.lines
        for pair in figures
        if pair.above.head.text[-1] not in "-–±"
        and pair.below.head.text[0] not in "([±"
        and not pair.is_broken_figure
    )
    in_order = [pair for pair in in_order if stacked.get(pair.lines, 0) < 2]
    # A form has all its labels in one go, and its values are filled in later.
    records = {number for number, line in enumerate(draft.lines) if line.values}
    labels = [p for p in in_order if p.above.col == 0 and records.issuperset(p.lines)]
    is_form = 1 < len(labels) == len(records) - 1 and all(
        p.below.head.text[0].isupper() for p in labels
    )
    return [pair for pair in in_order if pair not in labels] if is_form else in_order
