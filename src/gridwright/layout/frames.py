"""Rules to frames: stretches of a zone that its rules or shading show to be one table."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gridwright.layout import tolerances as tol
from gridwright.layout.ruling import Edge
from gridwright.layout.text import Line, are_interleaved, blank_between, usual_size
from gridwright.layout.wording import is_caption
from gridwright.layout.zones import Zone

_LOOKAHEAD = 200  # edges searched for the next one of the same width
_TALLEST_ROW = 12  # text sizes


class Frame(NamedTuple):
    start: int  # the zone's lines in it
    stop: int
    top: float
    bottom: float
    drawn: bool  # rules open and close it, not just shading
    walled: bool = False  # vertical rules part its columns


def zone_to_frames(zone: Zone) -> list[Frame]:
    """In order, and apart from each other."""
    framer = _Framer(zone)
    frames: list[Frame] = []
    for frame in sorted([*framer.between_rules(), *framer.along_walls()]):
        if frames and frame.start < frames[-1].stop:
            last = frames.pop()
            top, bottom = min(last.top, frame.top), max(last.bottom, frame.bottom)
            frame = Frame(
                last.start,
                max(last.stop, frame.stop),
                top,
                bottom,
                last.drawn or frame.drawn,
                last.walled or frame.walled,
            )
        frames.append(frame)
    return frames


class _Framer:
    def __init__(self, zone: Zone) -> None:
        self.lines, self.ruling = zone
        self.middles = [line.middle for line in self.lines]
        self.walls = self.ruling.down.drawn()
        self.size = usual_size(self.lines)
        self.near = tol.SAME_END * self.size

    def _span(self, top: float, bottom: float) -> tuple[int, int]:
        return bisect_left(self.middles, top), bisect_left(self.middles, bottom)

    def along_walls(self) -> Iterator[Frame]:
        """A vertical rule with text on both sides ties together the lines that it passes."""
        found = set()
        for at, top, bottom, _ in self.walls.all:
            if (top, bottom) not in found:
                start, stop = self._span(top, bottom)
                parted = len(
                    [line for line in self.lines[start:stop] if line.left < at < line.right]
                )
                if parted > 1 or (parted and stop - start < 4):
                    found.add((top, bottom))
                    yield Frame(start, stop, top, bottom, True, True)

    def between_rules(self) -> Iterator[Frame]:
        """Rules of one width make a chain, as long as what lies between them looks like rows."""
        edges = [edge for edge in self.ruling.across.all if edge.length > 3 * self.size]
        chains: dict[Edge, list[Edge]] = {}
        for index, edge in enumerate(edges):
            chain = chains.pop(edge, [edge])
            below = self._twin(edge, edges[index + 1 : index + _LOOKAHEAD])
            if below and below not in chains and self._holds_rows(edge, below):
                chain.append(below)
                chains[below] = chain
            elif len(chain) > 1 and (frame := self._chain_to_frame(chain)):
                yield frame

    def _twin(self, edge: Edge, others: list[Edge]) -> Edge | None:
        """The first of the same width."""
        start, end, near = edge.start, edge.end, self.near
        for other in others:
            if -near < other.start - start < near and -near < other.end - end < near:
                return other
        return None

    def _is_walled(self, above: Edge, below: Edge) -> bool:
        walls = self.walls.between(above.start - self.near, above.end + self.near)
        return any(w.start < above.at + self.near and w.end > below.at - self.near for w in walls)

    def _is_between_boxes(self, above: Edge, below: Edge) -> bool:
        for wall in self.walls.between(above.start - self.near, above.start + self.near):
            if abs(wall.end - above.at) < self.near or abs(wall.start - below.at) < self.near:
                return not self._is_walled(above, below)
        return False

    def _holds_rows(self, above: Edge, below: Edge) -> bool:
        start, stop = self._span(above.at, below.at)
        lines = self.lines[start:stop]
        if not lines:
            return below.at - above.at < 0.7 * self.size or self._is_walled(above, below)
        size = usual_size(lines)
        for line in lines:
            if line.left < above.start - size or line.right > above.end + size:
                return False
            if len(line.phrases) < 3 and is_caption(line.phrases[0].text):
                return False
        is_tall = len(lines) > 1 or below.at - above.at > 2.4 * size
        if is_tall and self._is_between_boxes(above, below):
            return False
        padding = max(lines[0].top - above.at, below.at - lines[-1].bottom) / size
        blanks = [(lower.top - upper.bottom) / size for upper, lower in pairwise(lines)]
        if not _has_columns(lines):
            is_narrow = all(line.right - line.left < 0.6 * above.length for line in lines)
            is_one_cell = is_narrow and max([padding, *blanks]) < 0.8
            is_snug = padding < 1.1 and (len(lines) < 3 or is_one_cell)
            if is_snug or (self._is_walled(above, below) and len(lines) < 6):
                return True
            return is_narrow and self._is_among_rows(above, lines, below)
        if padding >= tol.CELL_PADDING:
            return _is_one_row(lines) and self._is_among_rows(above, lines, below)
        return not blanks or self._are_one_table(above, below, lines, blanks)

    def _is_among_rows(self, above: Edge, lines: list[Line], below: Edge) -> bool:
        """Whether the band before or after holds one row, and these lines are set like it."""
        reach, across = _TALLEST_ROW * self.size, self.ruling.across
        if below.at - above.at > reach or any(
            blank_between(*pair) > 0.8 for pair in pairwise(lines)
        ):
            return False
        before = self._twin(above, across.between(above.at - reach, above.at)[::-1])
        after = self._twin(below, across.between(below.at, below.at + reach))
        first, is_centred = lines[0], _is_centred(above, lines, below)
        for top, bottom in (before, above), (below, after):
            if top and bottom and top.drawn == bottom.drawn == above.drawn == below.drawn:
                row = self.lines[slice(*self._span(top.at, bottom.at))]
                if row and _is_one_row(row) and _are_set_alike(row, first):
                    shift = (first.top - above.at) - (row[0].top - top.at)
                    if is_centred or abs(shift) < 0.3 * first.size:
                        return True
        return False

    def _are_one_table(
        self, above: Edge, below: Edge, lines: list[Line], blanks: list[float]
    ) -> bool:
        if _has_prose(lines, above) or self._has_second_header(above, lines, blanks):
            return False
        return max(blanks) < 1.2 + min(max(min(blanks), 0), 0.6) or self._is_walled(above, below)

    def _has_second_header(self, above: Edge, lines: list[Line], blanks: list[float]) -> bool:
        """Whether, after a blank line, the header over the band comes again or another begins."""
        wide, last = min(blanks) + 0.8, lines[-1]
        if blanks[-1] > wide and not last.is_split and last.left > lines[0].phrases[0].right:
            return True
        start = bisect_left(self.middles, above.at)
        openers = [lines[n].text for n, blank in enumerate(blanks, 1) if blank > wide]
        return bool(openers) and any(
            line.text in openers for line in self.lines[max(start - 3, 0) : start]
        )

    def _is_stack_of_boxes(self, chain: list[Edge]) -> bool:
        """Whether it is a table of one column: a line in each of several closed boxes."""
        spans = (self._span(above.at, below.at) for above, below in pairwise(chain))
        is_full = len(chain) > 3 and all(stop - start == 1 for start, stop in spans)
        (top, left, right, _), bottom, near = chain[0], chain[-1].at, self.near
        inner = self.walls.within(left + near, right - near, top, bottom)
        return is_full and not inner.all and all(self._is_walled(*band) for band in pairwise(chain))

    def _chain_to_frame(self, chain: list[Edge]) -> Frame | None:
        while len(chain) > 1 and self._is_outside(chain[0], chain[1], is_title_welcome=True):
            chain = chain[1:]
        while len(chain) > 1 and self._is_outside(chain[-2], chain[-1], is_title_welcome=False):
            chain = chain[:-1]
        start, stop = self._span(chain[0].at, chain[-1].at)
        if not (
            any(line.is_split for line in self.lines[start:stop]) or self._is_stack_of_boxes(chain)
        ):
            return None
        return Frame(start, stop, chain[0].at, chain[-1].at, chain[0].drawn and chain[-1].drawn)

    def _is_outside(self, above: Edge, below: Edge, *, is_title_welcome: bool) -> bool:
        """Whether the first or last band holds a title or notes, and not a row."""
        lines = self.lines[slice(*self._span(above.at, below.at))]
        if not lines or lines[0].is_note:
            return True
        if _has_columns(lines):
            return False
        if is_title_welcome:
            return len(lines) > 1 and _has_prose(lines, above)
        is_row = lines[0].size > 0.95 * self.size and self._is_after_row(above)
        is_row = is_row or (not lines[0].bold and self._is_among_rows(above, lines, below))
        return not (is_row or self._is_walled(above, below)) or _has_prose(lines, above)

    def _is_after_row(self, edge: Edge) -> bool:
        """Whether the rule before this one is only a row away, as where every row is ruled."""
        nearby = self.ruling.across.between(edge.at - 4 * self.size, edge.at - self.size)
        return edge.drawn and bool(self._twin(edge, [other for other in nearby if other.drawn]))


def _is_one_row(lines: list[Line]) -> bool:
    return all(
        not below.is_split or are_interleaved(above, below) for above, below in pairwise(lines)
    )


def _are_set_alike(row: list[Line], line: Line) -> bool:
    is_aligned = abs(min(each.left for each in row) - line.left) < tol.ALIGNED * line.size
    return is_aligned and abs(row[0].size - line.size) < 0.05 * line.size


def _is_centred(above: Edge, lines: list[Line], below: Edge) -> bool:
    """Whether the text is in the middle of its band."""
    over, under = lines[0].top - above.at, below.at - lines[-1].bottom
    return abs(over - under) < 0.5 * lines[0].size and over < 4 * lines[0].size


def _has_columns(lines: list[Line]) -> bool:
    """Whether two phrases stand side by side, though perhaps on no common baseline."""
    return (
        lines[0].is_split
        or any(line.is_split for line in lines)
        or any(
            blank_between(a, b) < 0.2 and (a.right < b.left or b.right < a.left)
            for a, b in pairwise(lines)
        )
    )


def _has_prose(lines: list[Line], rule: Edge) -> bool:
    return any(
        line.phrases[0].is_wordy
        and not line.is_split
        and line.left < rule.start + 3 * line.size
        and line.right - line.left > 0.8 * rule.length
        for line in lines
    )
