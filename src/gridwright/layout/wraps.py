"""Pieces to blocks: which lines continue the cell above them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

from gridwright.layout import tolerances as tol
from gridwright.layout.bands import Bands, is_written_as_one
from gridwright.layout.draft import Block, CloseCall, Draft
from gridwright.layout.network import chance, log_odds
from gridwright.layout.pairs import Pair, stacked_pairs
from gridwright.layout.wording import FIGURE
from gridwright.layout.wrap_evidence import WrapEvidence

_CERTAIN = 3.0  # log odds
_PRIOR = -0.7  # real tables wrap less often than those that the network learnt from
_POOLING = 0.6


def join_wrapped(draft: Draft) -> None:
    chains: dict[Block, list[Block]] = {}
    links: dict[Block, float] = {}  # the odds that a piece continues the one above
    for pair, odds in _judged(draft):
        if odds > 0:
            chains[pair.below] = chains.setdefault(pair.above, [pair.above])
            chains[pair.below].append(pair.below)
            links[pair.below] = odds
        if -_CERTAIN < odds < _CERTAIN:
            draft.close_calls.append(CloseCall("wrap", chance(-abs(odds)), pair.below.head))
    draft.blocks = [piece for pieces in draft.pieces for piece in pieces if piece not in chains]
    if chains:
        whole = (chain for piece, chain in chains.items() if chain[0] is piece)
        draft.blocks += (_block(part) for chain in whole for part in _by_row(draft, chain, links))
        draft.blocks.sort(key=attrgetter("line", "col"))


def _block(chain: list[Block]) -> Block:
    col, last_col = min([p.col for p in chain]), max([p.last_col for p in chain])
    block = Block(chain[0].head, chain[0].line, col, last_col)
    block.hold([piece.head for piece in chain])
    return block


def question(draft: Draft) -> tuple[list[Pair], list[list[float]], list[float]]:
    """The pairs that may be one cell, the evidence on each, and what rules add to its odds."""
    stacked = stacked_pairs(draft)
    pairs = [pair for pair in stacked if _may_wrap(pair)]
    unsettled = {pair.lines for pair in pairs if not _are_two_records(draft, pair)}
    pairs = [pair for pair in pairs if pair.lines in unsettled]
    if not pairs:
        return [], [], []
    bands = Bands(draft, stacked)
    ruled = {p: _CERTAIN * (8 if bands.is_one_cell(p) else 2 * bands.is_boxed(p)) for p in pairs}
    pairs = [pair for pair in pairs if pair.pitch < 1 + tol.WRAP_GAP or ruled[pair]]
    return pairs, WrapEvidence(draft, stacked, bands).on(pairs), [ruled[pair] for pair in pairs]


def _are_two_records(draft: Draft, pair: Pair) -> bool:
    """Whether both lines have several figures, and nothing hints that the text runs on."""
    above, below = pair.above, pair.below
    if draft.lines[above.line].values < 2 or draft.lines[below.line].values < 2:
        return False
    start = below.head.text[0]
    runs_on = start in "([" or (start.islower() and not above.head.text[0].islower())
    return not (runs_on or pair.is_one_run)


def _may_wrap(pair: Pair) -> bool:
    """Figures never wrap, unless the file itself writes them as one cell."""
    above, below = pair.above.head, pair.below.head
    if above.kind == FIGURE and above.size > 1.5 * below.size:
        return False  # a headline figure over its label
    if pair.are_figures and below.text[0] not in "([":
        return pair.follows and pair.skips_text and pair.pitch < 1.6
    return not above.turns


def _judged(draft: Draft) -> list[tuple[Pair, float]]:
    """The network's odds, and on top of them what the file itself says."""
    pairs, evidence, ruled = question(draft)
    is_tagged = bool(pairs) and _tags_agree(draft)
    stated = [
        odds
        + by_rules
        + _CERTAIN * is_written_as_one(draft, pair)
        + (_by_tags(pair) if is_tagged else 0)
        for pair, odds, by_rules in zip(pairs, log_odds("wrap", evidence), ruled, strict=True)
    ]
    return _without_lone_joins(draft, list(_pooled(pairs, stated)))


def _pooled(pairs: list[Pair], odds: list[float]) -> Iterator[tuple[Pair, float]]:
    """Two lines are mostly in one row in all their columns, or in none."""
    votes = [-_CERTAIN if own < -_CERTAIN else min(own, _CERTAIN) for own in odds]
    cast: dict[tuple[int, int], list[float]] = defaultdict(list)
    for index, pair in enumerate(pairs):
        cast[pair.lines].append(votes[index])
    for index, pair in enumerate(pairs):
        fellows = cast[pair.lines]
        others = (sum(fellows) - votes[index]) / (len(fellows) - 1 or 1)
        yield pair, odds[index] + _PRIOR + _POOLING * others


def _without_lone_joins(draft: Draft, judged: list[tuple[Pair, float]]) -> list[tuple[Pair, float]]:
    """A cell that reaches over two rows would be written in one go, and not with each of them."""
    if draft.is_scan:
        return judged
    two_rows = {pair.lines for pair, odds in judged if pair.above.col == 0 and odds < 0}
    return [
        (pair, -odds if odds > 0 and pair.lines in two_rows and not pair.follows else odds)
        for pair, odds in judged
    ]


def _tags_agree(draft: Draft) -> bool:
    """Whether the file tags these cells, and never two that stand side by side as one."""
    lines = ([piece.head.words[-1].cell for piece in pieces] for pieces in draft.pieces)
    return all(all(cells) and len(set(cells)) == len(cells) for cells in lines)


def _by_tags(pair: Pair) -> float:
    """Authors do start a new row to wrap a label, so different tags count for less."""
    is_same = pair.above.head.words[-1].cell == pair.below.head.words[-1].cell
    return 4 * _CERTAIN if is_same else -_CERTAIN


def _by_row(draft: Draft, chain: list[Block], links: dict[Block, float]) -> list[list[Block]]:
    """A text beside two rows of figures parts at its weakest link, unless that is certain."""
    if len(chain) < 3:
        return [chain]
    anchors = [
        index
        for index, piece in enumerate(chain)
        if draft.lines[piece.line].values > piece.head.is_value
    ]
    weakest = (
        min(range(a + 1, b + 1), key=lambda i: links[chain[i]])
        for a, b in pairwise(anchors)
        if b > a + 1
    )
    breaks = [index for index in weakest if links[chain[index]] < _CERTAIN]
    return [chain[start:stop] for start, stop in pairwise([0, *breaks, len(chain)])]
