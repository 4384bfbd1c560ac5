"""Grow cells up and down over empty positions, where the page gives evidence of a merge."""

from collections.abc import Iterator
from functools import partial
from operator import attrgetter

from gridwright.layout import tolerances as tol
from gridwright.layout.draft import Block, CloseCall, Draft
from gridwright.layout.spans import Span
from gridwright.layout.text import box_around
from gridwright.layout.wording import DATE

_TALLEST = 60  # rows that a centred label is tried against


def heighten_cells(draft: Draft) -> None:
    if all(map(all, draft.owners)):
        return
    grower = _Grower(draft)
    for row in draft.rows[: draft.header_rows] if draft.header_rows > 1 else ():
        for block in row:
            grower.grow(block, grower.in_header(block))
    for col, owners in enumerate(zip(*draft.owners[draft.header_rows :], strict=True)):
        if None in owners:
            body = [block for block in draft.columns[col] if block.row >= draft.header_rows]
            for block, span in list(grower.in_column(sorted(body, key=attrgetter("row")))):
                grower.grow(block, span)


class _Grower:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        edges = [draft.lines[0].top, *draft.ys, draft.lines[-1].bottom]
        self.tops, self.bottoms = edges[:-1], edges[1:]  # of each row's own text, if it has any
        for number, row in enumerate(draft.rows):
            if own := [p for b in row if b.row == b.last_row for p in b.phrases]:
                _, self.tops[number], _, self.bottoms[number] = box_around(own)

    def grow(self, block: Block, span: Span) -> None:
        if span == (block.row, block.last_row):
            return
        above, below = range(span[0], block.row), range(block.last_row + 1, span[1] + 1)
        if self.draft.is_free(above, block.cols) and self.draft.is_free(below, block.cols):
            block.row, block.last_row = min(span[0], block.row), max(span[1], block.last_row)
            self.draft.claim(block)

    def _is_closed(self, boundary: int, block: Block) -> bool:
        centre = self.draft.column_centre(block.col, block.last_col)
        return any(edge.covers(centre) for edge in self.draft.dividers[boundary])

    def _is_open(self, row: int, boundary: int, block: Block) -> bool:
        owners = self.draft.owners[row]
        is_taken = owners[block.col] or any(owners[block.col : block.last_col + 1])
        return not (is_taken or self._is_closed(boundary, block))

    def _room(self, block: Block, first: int, last: int) -> Span:
        low, high = block.row, block.last_row
        while low > first and self._is_open(low - 1, low - 1, block):
            low -= 1
        while high < last and self._is_open(high + 1, high, block):
            high += 1
        return low, high

    def _off_middle(self, block: Block, span: Span) -> float:
        return (
            abs((self.tops[span[0]] + self.bottoms[span[1]]) / 2 - block.middle) / self.draft.size
        )

    def _is_ruled_around(self, block: Block, room: Span) -> bool:
        """Whether the rules between its rows run up to its column, and stop there."""
        draft = self.draft
        is_walled = any(wall.covers(block.middle) for wall in draft.walls.all)
        beside = {block.col - 1, block.last_col + 1}

        def stops(boundary: int) -> bool:
            spans = (draft.columns_under(edge) for edge in draft.dividers[boundary] if edge.drawn)
            return any(is_walled or (len(cols) > 1 and beside.intersection(cols)) for cols in spans)

        return all(map(stops, range(*room)))

    def in_header(self, block: Block) -> Span:
        draft = self.draft
        own, room = (block.row, block.last_row), self._room(block, 0, draft.header_rows - 1)
        if room == own or self._off_middle(block, room) < 0.3:
            return room
        if draft.walled_share <= 0.85:
            return own
        top, bottom = self.tops[room[0]] + draft.size / 2, self.bottoms[room[1]] - draft.size / 2
        walls = (wall for side in draft.sides(block) for wall in draft.column_walls[side])
        is_walled = any(wall.covers(top) and wall.covers(bottom) for wall in walls)
        return room if is_walled and self._is_ruled_around(block, room) else own

    def in_column(self, blocks: list[Block]) -> Iterator[tuple[Block, Span]]:
        draft = self.draft
        rooms = [self._room(block, draft.header_rows, draft.height - 1) for block in blocks]
        tiling = self._tiling(blocks, rooms)
        for index, (block, room) in enumerate(zip(blocks, rooms, strict=True)):
            if room == (block.row, block.last_row):
                continue
            is_boxed = self._is_boxed(block, room)
            if is_boxed and self._is_ruled_around(block, room):
                yield block, room
            elif tiling:
                yield block, tiling[index]
            elif is_boxed and self._is_label(block) and self._is_amid(block, room):
                yield block, room
            elif block.last_row > block.row:
                yield block, self._centred(block, room)

    def _is_amid(self, block: Block, room: Span) -> bool:
        """Whether a label stands in the middle of its group, and not at its top."""
        is_inside = room[0] < block.row and (block.last_row < room[1] or block.last_row > block.row)
        off = self._off_middle(block, room)
        return block.head.kind != DATE and off < (
            0.15 * (room[1] - room[0]) + 1 if is_inside else 0.3
        )

    def _is_boxed(self, block: Block, room: Span) -> bool:
        low, high = room
        return (low == self.draft.header_rows or self._is_closed(low - 1, block)) and (
            high == self.draft.height - 1 or self._is_closed(high, block)
        )

    def _is_label(self, block: Block) -> bool:
        return (
            (block.col == 0 and block.head.kind != DATE)
            or block.last_row > block.row
            or (block.col == 1 and not block.head.is_value)
        )

    def _centred(self, block: Block, room: Span) -> Span:
        """The tallest span that a label between two rows is in the middle of."""
        span = block.row, block.last_row
        while room[0] < span[0] and span[1] < room[1]:
            if self._off_middle(block, (span[0] - 1, span[1] + 1)) > tol.CENTRED:
                break
            span = span[0] - 1, span[1] + 1
            self.draft.close_calls.append(CloseCall("span", 0.2, block.head))
        return span

    def _tiling(self, blocks: list[Block], rooms: list[Span]) -> list[Span] | None:
        """Spans that leave no gap in the column and have each label in their middle, if any do."""
        spans: list[Span] = []
        for index, (block, (low, high)) in enumerate(zip(blocks, rooms, strict=True)):
            first = max(low, spans[-1][1] + 1) if spans else low
            shares_room = index + 1 < len(blocks) and rooms[index + 1][0] <= high
            span = first, high
            if shares_room:
                lasts = range(block.last_row, min(high, block.last_row + _TALLEST) + 1)
                span = min([(first, last) for last in lasts], key=partial(self._off_middle, block))
            if span[0] < span[1] and not self._is_centred_on(block, span):
                return None
            spans.append(span)
        return spans if self._is_convincing(blocks, spans) else None

    def _is_centred_on(self, block: Block, span: Span) -> bool:
        above = self.draft.rows[span[0]][:1] if span[0] < block.row else []
        if any(other.head.text[0] == "(" for other in above):
            return False  # a row of standard errors belongs to the label above it
        return span[0] < block.last_row and self._off_middle(block, span) <= tol.CENTRED

    def _is_convincing(self, blocks: list[Block], spans: list[Span]) -> bool:
        """Whether it is unlikely that top-aligned labels or sparse values fit by chance."""
        if (
            len(spans) > 1
            and spans[0][0] == spans[0][1]
            and spans[1][0] + (len(spans) > 2) < blocks[1].row
        ):
            return False  # the first label stands at the top of its group, so they all do
        tall = sum(last > first for first, last in spans)
        are_labels = all(map(self._is_label, blocks)) or any(b.last_row > b.row for b in blocks)
        return (are_labels and 3 * tall >= len(spans)) or 1 < tall == len(spans)
