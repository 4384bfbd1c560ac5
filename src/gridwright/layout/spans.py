"""Grow cells sideways over empty positions, where the page gives evidence of a merge."""

from itertools import pairwise

from gridwright.layout import tolerances as tol
from gridwright.layout.draft import Block, CloseCall, Draft

Span = tuple[int, int]  # the first and the last


def _room_beside(draft: Draft, block: Block) -> Span:
    low, high = 0, draft.width - 1
    for owners in draft.owners[block.row : block.last_row + 1]:
        first, last = block.col, block.last_col
        while first > low and owners[first - 1] is None:
            first -= 1
        while last < high and owners[last + 1] is None:
            last += 1
        low, high = first, last
    return low, high


def widen_cells(draft: Draft) -> None:
    """The header goes from the bottom up, since a label spans whole labels below it."""
    depth = draft.header_rows
    for row in [*reversed(range(depth)), *range(depth, draft.height)]:
        if None not in draft.owners[row]:
            continue
        for block in draft.rows[row]:
            room = _room_beside(draft, block)
            if room != (block.col, block.last_col):
                choose = _header_span if row < depth else _body_span
                span = _between_walls(draft, block, room) or choose(
                    draft, block, _unwalled(draft, block, room)
                )
                block.col, block.last_col = span
                draft.claim(block)


def _between_walls(draft: Draft, block: Block, room: Span) -> Span | None:
    """The box around a block, where the rules that part columns elsewhere stop for it."""
    if not draft.walls.all:
        return None
    middle = block.head.middle

    def is_closed(boundary: int) -> bool | None:
        """None for a boundary that no row has a rule on."""
        if not 0 <= boundary < len(draft.xs):
            return True
        return draft.is_walled_at(boundary, middle) if draft.column_walls[boundary] else None

    col, last = block.col, block.last_col
    while col > room[0] and is_closed(col - 1) is False:
        col -= 1
    while last < room[1] and is_closed(last) is False:
        last += 1
    return (col, last) if is_closed(col - 1) and is_closed(last) else None


def _unwalled(draft: Draft, block: Block, room: Span) -> Span:
    """The part of the room that no wall shuts off."""
    low, high = room
    for boundary in range(low, high):
        if draft.column_walls[boundary] and draft.is_walled_at(boundary, block.head.middle):
            if boundary < block.col:
                low = boundary + 1
            elif boundary >= block.last_col:
                return low, boundary
    return low, high


def _off_centre(draft: Draft, block: Block, span: Span) -> float:
    """From the middle of the columns' text or of their room, whichever is nearer."""
    col, last = span
    left = draft.xs[col - 1] if col else draft.box[0]
    right = draft.xs[last] if last < len(draft.xs) else draft.box[2]
    own = block.centre
    return (
        min(abs(draft.column_centre(col, last) - own), abs((left + right) / 2 - own)) / draft.size
    )


def _spans_around(block: Block, room: Span) -> list[Span]:
    firsts, lasts = (
        range(max(room[0], block.col - 30), block.col + 1),
        range(block.last_col, min(room[1], block.last_col + 30) + 1),
    )
    return [(col, last) for col in firsts for last in lasts]


def _body_span(draft: Draft, block: Block, room: Span) -> Span:
    own = block.col, block.last_col
    if len(draft.rows[block.row]) == 1 and _is_section_label(draft, block, room):
        return room
    if not block.is_wide and _is_in_line(draft, block):
        return own

    def misfit(span: Span) -> float:
        return max(_off_centre(draft, block, span), tol.CENTRED) - 0.15 * (span[1] - span[0])

    best = min(_spans_around(block, room), key=misfit)
    return best if _off_centre(draft, block, best) < (1 + block.is_wide) * tol.CENTRED else own


def _is_section_label(draft: Draft, block: Block, room: Span) -> bool:
    """Whether the only text of a row is meant for all of it."""
    is_flush = abs(block.left - draft.extents[block.col][0]) < tol.ALIGNED * draft.size
    is_remainder = is_flush and block.col > 0 and block.head.text[0].islower()
    if block.head.is_value or is_remainder:
        return False
    is_ruled_off = all(
        any(edge.drawn and len(draft.columns_under(edge)) == draft.width for edge in edges)
        for edges in draft.dividers[max(block.row - 1, 0) : block.row + 1]
    )
    if is_ruled_off and room == (0, draft.width - 1) and any(draft.column_walls):
        return True
    if block.is_wide and block.col == 0 and (is_ruled_off or not is_flush or block.last_col > 1):
        return True
    off = _off_centre(draft, block, room)
    if is_flush and not block.is_wide and _is_in_line(draft, block):
        return block.col > 0 and off < tol.ALIGNED
    return off < 2 * tol.CENTRED


def _is_in_line(draft: Draft, block: Block) -> bool:
    """Whether it is aligned with its column as the cells above and below are."""
    if block.col == 0:
        return True
    near = [owners[block.col] for owners in draft.owners[max(block.row - 4, 0) : block.row + 5]]
    fellows = [b.head for b in near if b and b.col == b.last_col and b is not block]
    own, reach = block.head, tol.ALIGNED * draft.size
    if not fellows or (own.is_value and any(map(own.overlaps, fellows))):
        return True
    return any(own.is_aligned(other, reach) for other in fellows)


def _header_span(draft: Draft, block: Block, room: Span) -> Span:
    own = block.col, block.last_col
    if _is_title(draft, block, room):
        return room
    below = [b for row in draft.rows[block.last_row + 1 : draft.header_rows] for b in row]
    if not block.is_wide and not any(b.col <= block.col <= b.last_col for b in below):
        return own  # the column's own label, wherever it stands in the header's height
    for edge in draft.dividers[block.last_row] if block.last_row < len(draft.dividers) else ():
        cols = draft.columns_under(edge)
        if (
            edge.drawn
            and cols
            and edge.covers(block.centre)
            and edge.length > block.right - block.left - draft.size
        ):
            if room[0] <= cols[0] and cols[-1] <= room[1] and len(cols) < draft.width:
                return min(cols[0], block.col), max(cols[-1], block.last_col)
            room = (
                max(room[0], min(cols[0], block.col)),
                min(room[1], max(cols[-1], block.last_col)),
            )
    if block.col == 0 and not block.is_wide:
        return own
    return _best_fit(draft, block, room, below)


def _is_title(draft: Draft, block: Block, room: Span) -> bool:
    """Whether it is centred on the whole table: in a closed box, or exactly, over all labels."""
    if room != (0, draft.width - 1) or block.last_row >= len(draft.dividers):
        return False
    left, _, right, _ = draft.box
    under = [len(draft.columns_under(edge)) for edge in draft.dividers[block.last_row]]
    is_boxed = all(any(w.covers(block.middle) for w in draft.walls_at(x)) for x in (left, right))
    if is_boxed and draft.width in under:
        return _off_centre(draft, block, room) < tol.CENTRED
    is_exact = abs(block.centre - (left + right) / 2) < tol.ALIGNED * draft.size
    has_stub = draft.owners[block.last_row + 1][0] is not None
    return (
        is_exact and has_stub and block.row == 0 and max(under, default=draft.width) == draft.width
    )


def _best_fit(draft: Draft, block: Block, room: Span, below: list[Block]) -> Span:
    """The columns that a label with no rule under it is most likely meant for."""
    inner = {col for b in below if b.last_col > b.col for col in b.cols[1:]}
    spans = [s for s in _spans_around(block, room) if s[0] not in inner and s[1] + 1 not in inner]
    groups = _repeating_groups(draft, below)

    def misfit(span: Span) -> float:
        col, last = span
        off = _off_centre(draft, block, span)
        is_flush_left = abs(draft.extents[col][0] - block.left) < tol.CENTRED * draft.size
        is_flush_right = abs(draft.extents[last][1] - block.right) < tol.ALIGNED * draft.size
        if (is_flush_left and last == room[1]) or (is_flush_right and col == max(room[0], 1)):
            off = min(off, 0.4 if span in groups else 1.3)
        takes_labels = col == 0 and block.col > 0 and len(draft.rows[block.row]) + bool(groups) > 1
        return (
            max(off, 0.4)
            - 0.1 * min(last - col, 8)
            - 1.5 * (span in groups)
            + takes_labels
            + 0.4 * (col == 0)
        )

    ranked = sorted((misfit(span), span) for span in spans) or [(0.0, (block.col, block.last_col))]
    if len(ranked) > 1 and (margin := ranked[1][0] - ranked[0][0]) < 0.6:
        draft.close_calls.append(CloseCall("span", 0.4 - margin / 2, block.head))
    return ranked[0][1]


def _repeating_groups(draft: Draft, blocks: list[Block]) -> list[Span]:
    """Groups of columns whose labels repeat, as in `2024 2025 2024 2025`."""
    labels = [""] * draft.width
    for block in blocks:
        labels[block.col] += block.head.text
    for first, label in enumerate(labels):
        if not label or labels.count(label) < 2:
            continue
        repeats = [col for col in range(first, draft.width) if labels[col] == label]
        steps = {b - a for a, b in pairwise(repeats)}
        if len(steps) == 1 and (step := steps.pop()) > 1 and repeats[-1] + step <= draft.width:
            return [(col, col + step - 1) for col in repeats]
    return []
