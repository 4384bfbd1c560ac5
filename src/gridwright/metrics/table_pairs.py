"""Which table of a result stands for which table of the truth."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from gridwright.metrics.normalized import NormalizedTable

_LEAST_SHARED = 0.1  # of their text; below it, one is missed and the other spurious


def pair_tables(
    truths: Sequence[NormalizedTable], results: Sequence[NormalizedTable]
) -> dict[int, int]:
    """Truth index to result index, one to one, those that share the most text first."""
    if len(truths) == len(results) == 1:
        return {0: 0}
    true_pieces, found_pieces = list(map(_pieces, truths)), list(map(_pieces, results))
    pairs: dict[int, int] = {}
    free = dict.fromkeys(range(len(results)))
    for _, true, found in sorted(_candidates(true_pieces, found_pieces)):
        if true not in pairs and found in free:
            pairs[true] = found
            del free[found]
    # A model of structure alone gives no text to go by, which leaves the order.
    unpaired = [true for true in range(len(truths)) if true not in pairs]
    for true, found in zip(unpaired, free, strict=False):
        if not true_pieces[true] or not found_pieces[found]:
            pairs[true] = found
    return pairs


def _pieces(table: NormalizedTable) -> set[str]:
    """Runs of three characters, which outlast misread letters and misplaced cell ends."""
    texts = {text.replace(" ", "") for text in table.texts if text}
    return {text[at : at + 3] for text in texts for at in range(max(1, len(text) - 2))}


def _candidates(
    truths: list[set[str]], results: list[set[str]]
) -> Iterator[tuple[float, int, int]]:
    holders = defaultdict(list)
    for found, pieces in enumerate(results):
        for piece in pieces:
            holders[piece].append(found)
    for true, pieces in enumerate(truths):
        for found, shared in Counter(chain.from_iterable(map(holders.__getitem__, pieces))).items():
            share = 2 * shared / (len(pieces) + len(results[found]))
            if share >= _LEAST_SHARED:
                yield -share, true, found
