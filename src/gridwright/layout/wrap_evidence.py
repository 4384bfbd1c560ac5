"""What there is to see about two lines that may be one cell, as numbers near the range -1 to 1."""

from collections import defaultdict
from math import inf

from gridwright.layout.bands import Bands
from gridwright.layout.draft import Block, Draft
from gridwright.layout.header import is_data
from gridwright.layout.pairs import Pair
from gridwright.layout.wording import BULLET, DATE, NIL, OPEN_ENDS, TEXT


def _within(value: float, limit: float) -> float:
    """As a share of the limit, and no more than it."""
    return -1.0 if value < -limit else 1.0 if value > limit else value / limit


class WrapEvidence:
    def __init__(self, draft: Draft, pairs: list[Pair], bands: Bands) -> None:
        self.draft, self.bands = draft, bands
        self.over = {pair.below: pair for pair in pairs}
        self.under = {pair.above: pair for pair in pairs}
        self.is_by_cell = any(pair.follows and pair.skips_text for pair in pairs)
        pitches = sorted([pair.pitch for pair in pairs])
        self.tightest, self.loosest = pitches[0], pitches[int(0.9 * len(pitches))]
        steps = sorted([pair.pitch for pair in pairs if pair.are_figures])
        self.row_pitch = steps[len(steps) // 5] if steps else None
        self.cols = [{piece.col for piece in line} for line in draft.pieces]
        self.figures = [{p.col for p in line if p.head.kind >= DATE} for line in draft.pieces]
        self.first_data = next((n for n, line in enumerate(draft.pieces) if is_data(line)), None)

    def on(self, pairs: list[Pair]) -> list[list[float]]:
        rows = [self._wording(pair) + self._order(pair) for pair in pairs]
        fellows: dict[tuple[int, int], list[list[float]]] = defaultdict(list)
        for index, pair in enumerate(pairs):
            fellows[pair.lines].append(rows[index])
        shared = {lines: self._lines(*lines) + _consensus(own) for lines, own in fellows.items()}
        for index, pair in enumerate(pairs):
            rows[index] += self._spacing(pair) + self._placing(pair) + shared[pair.lines]
        return rows

    def _wording(self, pair: Pair) -> list[float]:
        above, below = pair.above.head, pair.below.head
        start, end, growth = below.text[0], above.text[-1], below.size / above.size - 1
        return [
            start.islower() and not above.text[0].islower(),
            start.islower(),
            end in ",-–/&(;" or above.words[-1].text.lower() in OPEN_ENDS,
            _within(self._spare_room(pair), 4),
            start in "([",
            start.isupper(),
            start.isupper()
            and any(w.text.islower() and w.text not in OPEN_ENDS for w in above.words[1:]),
            end == ":",
            end in ".)",
            above.text.count("(") > above.text.count(")"),
            bool(BULLET.match(below.text)),
            bool(BULLET.match(above.text)),
            above.bold and below.bold,
            above.bold != below.bold,
            0 if -0.08 <= growth <= 0.08 else _within(growth, 0.2),
            _within(len(above.words) - 1, 5),
            _within(len(below.words) - 1, 5),
            above.is_value,
            TEXT < above.kind < NIL,
            below.is_value,
            TEXT < below.kind < NIL,
        ]

    def _spare_room(self, pair: Pair) -> float:
        """What would be left of the upper line if the lower one's first word had gone on it."""
        above, word, extents = pair.above.head, pair.below.head.words[0], self.draft.extents
        indent = (above.left - extents[pair.above.col][0]) / above.size
        room = (extents[pair.above.last_col][1] - above.right) / above.size
        if indent > 3 or abs(room - indent) < 0.3 or room < 0.1:  # centred, or flush right
            room += indent
        return room - (word.right - word.left) / above.size - 0.3

    def _order(self, pair: Pair) -> list[float]:
        return [pair.follows, self.is_by_cell and not pair.follows, pair.is_one_run]

    def _spacing(self, pair: Pair) -> list[float]:
        pitch, before, after = pair.pitch, self.over.get(pair.above), self.under.get(pair.below)
        return [
            _within(pitch - 1.3, 0.8),
            _within(pitch - self.tightest, 0.3),
            _within(self.loosest - pitch, 0.3),
            _within(pitch - self.row_pitch, 0.25) if self.row_pitch else 0,
            _within(pitch - before.pitch, 0.25) if before else 0,
            _within(pitch - after.pitch, 0.25) if after else 0,
            before is None,
            after is None,
        ]

    def _placing(self, pair: Pair) -> list[float]:
        upper, lower, bands = pair.above, pair.below, self.bands
        above, below, size = upper.head, lower.head, self.draft.size
        shift = (below.left - above.left) / size
        off = min(abs(below.right - above.right), abs(below.centre - above.centre)) / size
        band, after = bands.of_line[upper.line], self.under.get(lower)
        third = after.below.head.left if after and abs(shift) > 0.2 else inf  # where it begins
        return [
            _within(min(abs(shift), off), 0.6),
            _within(shift, 1.5) if off > 0.15 else 0,
            upper.col == 0,
            upper.last_col == self.draft.width - 1,
            upper.last_col > upper.col,
            lower.last_col > lower.col,
            _within(above.width / size, 16),
            self._is_alone(upper, lower),
            abs(third - below.left) < 0.2 * size,
            abs(third - above.left) < 0.2 * size,
            _within(bands.lines[band][upper.col] / bands.fewest_lines[band] - 1, 2),
        ]

    def _is_alone(self, upper: Block, lower: Block) -> bool:
        """Whether only the lower has neighbours on both sides, as under a group's label."""
        beside = {upper.col - 1, upper.last_col + 1}
        return beside <= self.cols[lower.line] and beside.isdisjoint(self.cols[upper.line])

    def _lines(self, above: int, below: int) -> list[float]:
        """What holds for every pair of these two lines."""
        draft, figures, bands, first_data = self.draft, self.figures, self.bands, self.first_data
        upper, lower, band = self.cols[above], self.cols[below], bands.of_line[above]
        return [
            len(upper) / draft.width,
            len(lower) / draft.width,
            len(upper) == 1,
            len(lower) == 1,
            0 in upper,
            0 in lower,
            lower < upper,
            upper < lower,
            bool(figures[above]),
            bool(figures[below]),
            _within(len(figures[above] & figures[below]), 2),
            above > 0 and bool(figures[above - 1]),
            below + 1 < len(figures) and bool(figures[below + 1]),
            below > above + 1,
            above == 0,
            first_data is None,
            first_data is not None and below < first_data,
            below == first_data,
            band == 0 and bands.last > 0,
            band != bands.of_line[below],
            _within(bands.heights[band], 10),
            bands.fewest_lines[band] == 1,
            _within(bands.fewest_figures[band], 3),
            bands.one_row_share,
            _within(bands.last, 6),
            bool(draft.walls.all),
            self.row_pitch is not None,
            self.is_by_cell,
            draft.is_scan,
        ]


def _consensus(rows: list[list[float]]) -> list[float]:
    """The mean, over the pairs of two lines, of the strongest signs in wording and order."""
    strongest = [row[:4] + row[-1:] for row in rows]
    if len(rows) == 1:
        return strongest[0]
    return [sum(signs) / len(rows) for signs in zip(*strongest, strict=True)]
