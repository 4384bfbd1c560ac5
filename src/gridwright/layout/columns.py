"""Lines to the boundaries between their columns."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import inf
from operator import attrgetter

from gridwright.layout import tolerances as tol
from gridwright.layout.cuts import Cut, Stretch, choose_cuts
from gridwright.layout.draft import Block, CloseCall, Draft
from gridwright.layout.header import is_data
from gridwright.layout.pieces import line_to_pieces
from gridwright.layout.text import Line, Phrase, box_around, with_neighbours
from gridwright.layout.wording import FIGURE, LIST_MARKER, kind_of

_WALL_WEIGHT = 4.0


def find_columns(draft: Draft) -> None:
    _place(draft, _boundaries(draft))
    columns = _by_column(draft)
    if needless := _needless(draft, columns):
        _place(draft, [x for index, x in enumerate(draft.xs) if index not in needless])
        columns = _by_column(draft)
    if missing := list(_missing(draft, columns)):
        _place(draft, sorted(draft.xs + missing))
    elif hairlines := [x for column in columns if (x := _hairline(column, draft.size))]:
        _place(draft, sorted(draft.xs + hairlines), firm=hairlines)


def use_columns(draft: Draft, given: Sequence[float]) -> None:
    """Take the user's boundaries, which cut phrases too."""
    words = [word for line in draft.lines for phrase in line.phrases for word in phrase.words]
    centres = [(word.left + word.right) / 2 for word in words]
    low, high = min(centres), max(centres)
    xs = sorted({x for x in given if low < x < high})
    _place(draft, xs, firm=xs)
    for number in _headings(draft):
        draft.pieces[number] = line_to_pieces(draft, number, firm=())
    _measure(draft)


def _place(draft: Draft, xs: list[float], firm: Sequence[float] = ()) -> None:
    """The `firm` boundaries also cut through phrases."""
    draft.xs, draft.width = xs, len(xs) + 1
    draft.column_walls = [draft.walls_at(x) for x in xs]
    draft.pieces = [line_to_pieces(draft, number, firm) for number in range(len(draft.lines))]
    _measure(draft)


def _measure(draft: Draft) -> None:
    left, _, right, _ = box_around(draft.lines)
    draft.extents = list(pairwise([left, *draft.xs, right]))
    draft.measure_columns(chain.from_iterable(draft.pieces))


def _headings(draft: Draft) -> list[int]:
    """The lines that given boundaries do not cut: labels of column groups and of sections."""
    full = (n for n in range(_first_data(draft)) if len(draft.pieces[n]) > draft.width / 2)
    last_header = max(full, default=0)
    is_parted = 2 * sum(line.is_split for line in draft.lines) > len(draft.lines)
    return [
        n
        for n, line in enumerate(draft.lines)
        if n < last_header or (is_parted and not line.is_split and not _ends_in_figure(line))
    ]


def _ends_in_figure(line: Line) -> bool:
    return kind_of(line.phrases[-1].words[-1].text) == FIGURE


def _first_data(draft: Draft) -> int:
    return next((number for number, pieces in enumerate(draft.pieces) if is_data(pieces)), 0)


def _boundaries(draft: Draft) -> list[float]:
    gaps: list[Stretch] = []
    for line in with_neighbours(draft.lines):
        gaps += _walled_gaps(draft, line) if draft.walls.all else _gaps(line)
    gaps += _walls_between_text(draft)
    solids = [
        (phrase.left, phrase.right, tol.CROSSING_COST if line.is_split else tol.CROSSING_COST / 2)
        for line in draft.lines
        for phrase in line.phrases
    ]
    cuts, failed = choose_cuts(gaps, solids)
    cuts = _trusting_walls(draft, cuts)
    for cut in cuts + failed:
        closeness = cut.crossed and min(cut.served / cut.crossed, cut.crossed / cut.served)
        if closeness > 0.3 and not draft.walls_at(cut.at):
            draft.close_calls.append(CloseCall("column", closeness / 2, _nearest(draft, cut.at)))
    return [cut.at for cut in cuts]


def _walls_between_text(draft: Draft) -> Iterator[Stretch]:
    """A wall parts two columns even where they never have text on the same line."""
    middles, reach = [line.middle for line in draft.lines], 0.1 * draft.size
    for wall in draft.walls.all:
        lines = draft.lines[bisect_left(middles, wall.start) : bisect_left(middles, wall.end)]
        at = wall.at
        if {(line.left < at, line.right > at) for line in lines} == {(True, False), (False, True)}:
            yield at - reach, at + reach, _WALL_WEIGHT


def _nearest(draft: Draft, x: float) -> Phrase:
    phrases = (phrase for line in draft.lines for phrase in line.phrases)
    return min(phrases, key=lambda phrase: abs(phrase.centre - x) - phrase.width / 2)


def _gaps(line: Line) -> list[Stretch]:
    wide = 0.7 * line.size
    return [(low, high, 1.0 if high - low > wide else 0.6) for low, high in line.gaps]


def _walled_gaps(draft: Draft, line: Line) -> Iterator[Stretch]:
    """A gap with a wall in it wants its boundary there. One after a list's number hardly does."""
    reach = 0.1 * line.size
    items = [p.right for p in line.phrases if p.text[-1] in ".)" and LIST_MARKER.fullmatch(p.text)]
    for low, high, weight in _gaps(line):
        following = inf
        for at, start, end, _ in reversed(draft.walls.between(low, high)):
            if start <= line.middle <= end:
                if following - at > 0.7 * line.size:  # else it is the first of a double rule
                    yield max(low, at - reach), min(high, at + reach), _WALL_WEIGHT
                following = at
        if following == inf:
            yield low, high, 0.3 if low in items else weight


def _trusting_walls(draft: Draft, cuts: list[Cut]) -> list[Cut]:
    """Where rules part most columns, a boundary without one needs the support of most lines."""
    unruled = [cut for cut in cuts if not draft.walls_at(cut.at)]
    if len(unruled) == len(cuts):
        return cuts
    enough = max(2, 0.4 * sum(line.is_split for line in draft.lines))
    walls = [cut.at for cut in cuts if cut not in unruled]
    weak = [cut for cut in unruled if cut.served < enough or _is_in_prose(draft, cut, walls)]
    is_lattice = 2 * (len(unruled) - len(weak)) < len(cuts) - len(weak)
    return [cut for cut in cuts if cut not in weak] if is_lattice else cuts


def _is_in_prose(draft: Draft, cut: Cut, walls: list[float]) -> bool:
    """Whether a cut runs through the paragraphs of one box, along their stretched spaces."""
    if cut.crossed < 0.2 * cut.served:
        return False
    crossed = (p for line in draft.lines for p in line.phrases if p.left < cut.at < p.right)
    return sum(p.is_wordy and not any(p.left < x < p.right for x in walls) for p in crossed) > 1


def _needless(draft: Draft, columns: list[list[Block]]) -> set[int]:
    """Boundaries around nothing, or within one value: `12.1  ± 0.3`, a bullet and its text."""
    needless = set()
    for index, (before, after) in enumerate(pairwise(columns)):
        is_sliver = not after and draft.extents[index + 1][1] - draft.xs[index] < 1.2 * draft.size
        if draft.column_walls[index] and not is_sliver:
            continue
        if not after:
            sides = range(index, min(index + 2, len(draft.xs)))
            needless.add(max(sides, key=lambda boundary: _crossings(draft, boundary)))
        elif _are_one_value(draft, before, after) if before else index == 0:
            needless.add(index)
    return needless


def _are_one_value(draft: Draft, before: list[Block], after: list[Block]) -> bool:
    if all(_is_trailer(p.head) for p in after):
        return {piece.line for piece in after} <= {piece.line for piece in before}
    return all(p.head.text == "±" or (draft.width > 2 and _is_bullet(p.head)) for p in before)


def _missing(draft: Draft, columns: list[list[Block]]) -> Iterator[float]:
    """Boundaries between two columns that never have text on the same line.

    One is a column with a label and no values; the other, debits and credits with no header.
    """
    wide = 0.8 * draft.size
    for col, column in enumerate(columns):
        pieces, reached = sorted(column, key=attrgetter("head.left")), -inf
        for count, piece in enumerate(pieces):
            is_apart = count and piece.head.left - reached > wide
            if is_apart and _are_two_columns(draft, col, pieces[:count], pieces[count:]):
                yield (reached + piece.head.left) / 2
            if piece.head.right > reached:
                reached = piece.head.right


def _are_two_columns(draft: Draft, col: int, left: list[Block], right: list[Block]) -> bool:
    if {piece.line for piece in left} & {piece.line for piece in right}:
        return False
    first_data = _first_data(draft)
    if col == 0:
        start, end = draft.extents[0][0], draft.xs[0] if draft.xs else inf
        if (
            draft.walls.all
            or right[0].centre < start + 0.68 * (end - start)
            or left[-1].head.is_value
        ):
            return False  # a heading that is centred over its labels
        return len(left) > 1 and all(
            p.line < first_data and len(draft.pieces[p.line]) > 1 for p in right
        )
    has_header = any(piece.line < first_data for piece in left + right)
    return not has_header and all(piece.head.kind == FIGURE for piece in left + right)


def _hairline(pieces: list[Block], size: float) -> float | None:
    """Where two columns stand only a space apart, from their labels all the way down."""
    label = pieces[0].head.words if len(pieces) > 3 else ()
    for before, word in pairwise(label):
        x = word.left - 0.1 * size
        if before.text.isalpha() and _is_parted_at(pieces[0].head, word.left):
            across = [p.head for p in pieces if p.head.left < x < p.head.right]
            is_clear = all(_is_parted_at(phrase, word.left) for phrase in across)
            if is_clear and len({phrase.words[0].text for phrase in across}) > 3:
                return x
    return None


def _is_parted_at(phrase: Phrase, x: float) -> bool:
    """Whether a word begins there. In monospaced text, with its wide spaces, that is chance."""
    return any(
        abs(word.left - x) < 0.05 * word.size
        and 0.15 < (word.left - before.right) / word.size <= tol.PHRASE_GAP
        for before, word in pairwise(phrase.words)
    )


def _by_column(draft: Draft) -> list[list[Block]]:
    columns: list[list[Block]] = [[] for _ in range(draft.width)]
    for pieces in draft.pieces:
        for piece in pieces:
            if piece.col == piece.last_col:
                columns[piece.col].append(piece)
    return columns


def _crossings(draft: Draft, boundary: int) -> int:
    return sum(p.col <= boundary < p.last_col for pieces in draft.pieces for p in pieces)


def _is_trailer(phrase: Phrase) -> bool:
    return phrase.text[0] in "±%*)" or (
        phrase.text[0] == "(" and len(phrase.text) < 4 and not phrase.is_value
    )


def _is_bullet(phrase: Phrase) -> bool:
    return (
        not phrase.text[0].isalnum()
        and len(phrase.text) == 1
        and bool(LIST_MARKER.fullmatch(phrase.text))
    )
