"""How sure the layout is of a table, and the findings that say where it is not.

Each sign of trouble has a strength and the cells that show it. A network, fitted to generated
pages whose truth is known, turns the strengths into the chance that the grid is right.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from gridwright.core.findings import Finding, Position, counted
from gridwright.layout import tolerances as tol
from gridwright.layout.draft import Block, Draft
from gridwright.layout.header import is_data
from gridwright.layout.network import chance, log_odds
from gridwright.layout.text import Line, blank_between
from gridwright.layout.wording import FIGURE, TEXT, kind_of

REVIEW_BELOW = 0.85  # confidence
_NAMED = 6  # rows or columns in a message
_LISTING = re.compile(r"\b(row|column)s? \d+(?:, \d+)*(?: and \d+ more)?")


# Each sign, with the kind of finding that it leads to and what that says.
SIGNS = {
    "wrap": ("uncertain_rows", "a line in {rows} may wrap, or begin a new row"),
    "column": ("uncertain_columns", "text runs across the boundary at {columns}"),
    "span": ("uncertain_spans", "it is unclear how far a merged cell in {rows} reaches"),
    "tall": ("uncertain_rows", "text in {rows} is level with no single row"),
    "wide": ("uncertain_columns", "text in {rows} stands in no single column"),
    "crowded": ("uncertain_columns", "a cell in {rows} holds several figures"),
    "stray": ("uncertain_rows", "words stand among the figures in {rows}"),
    "gappy": ("uncertain_rows", "the little text in {rows} may belong to another row"),
    "thin": ("uncertain_columns", "a label or values are lacking in {columns}"),
    "edge": ("uncertain_extent", "the line next to {rows} may belong to the table"),
    "slight": ("uncertain_table", "this may not be a table: it has few of the marks of one"),
}


class Sign(NamedTuple):
    name: str
    strength: float  # from 0 to 1
    blocks: Sequence[Block]


def weigh(draft: Draft, odds: float, outside: Sequence[Line]) -> tuple[float, tuple[Finding, ...]]:
    """`odds` are that it is a table at all, and `outside` the lines next to it."""
    signs = find_signs(draft, odds, outside)
    seen = evidence(draft, signs)
    confidence = round(chance(log_odds("doubt", [seen])[0]), 3)
    blamed = _to_blame(signs, seen) if confidence < REVIEW_BELOW else []
    doubts = [_finding(*SIGNS[sign.name], sign.blocks) for sign in blamed]
    return confidence, (*_unreadable(draft), *_oddities(draft), *doubts)


def _to_blame(signs: list[Sign], seen: list[float]) -> list[Sign]:
    """The sign without which the table would look best, and the next if it is strong."""
    relieved = log_odds("doubt", [[*seen[:n], 0, *seen[n + 1 :]] for n in range(len(signs))])
    ranked = sorted(zip(relieved, signs, strict=True), key=lambda pair: -pair[0])
    present = [sign for _, sign in ranked if sign.strength > 0]
    return present[:1] + [sign for sign in present[1:2] if sign.strength > 0.3]


def evidence(draft: Draft, signs: list[Sign]) -> list[float]:
    """The signs, and then the circumstances in which they count for more or less."""
    ruled_rows = sum(map(bool, draft.dividers)) / max(len(draft.dividers), 1)
    smallness = 3 / sqrt(max(9, draft.height * draft.width))
    return [
        *[sign.strength for sign in signs],
        ruled_rows,
        draft.walled_share,
        draft.has_marked_header,
        smallness,
        draft.is_scan,
    ]


def find_signs(draft: Draft, odds: float, outside: Sequence[Line]) -> list[Sign]:
    body, rows = draft.body, draft.height

    def counted_in_rows(name: str, blocks: list[Block], weight: int = 2) -> Sign:
        return Sign(name, min(1, weight * len(blocks) / rows), blocks)

    thin, edge = _thin_columns(draft), _left_out(draft, outside)
    return [
        _close_calls(draft, "wrap", sqrt(rows) / 2),
        _close_calls(draft, "column", 1),
        _close_calls(draft, "span", 1),
        counted_in_rows("tall", [block for block in body if block.last_row > block.row]),
        counted_in_rows("wide", [b for b in body if b.last_col > b.col and _is_astray(draft, b)]),
        counted_in_rows("crowded", [b for b in body if _is_crowded(b)], weight=4),
        counted_in_rows("stray", _strays(draft)),
        counted_in_rows("gappy", _gappy(draft)),
        Sign("thin", min(1, len(thin) / 2), thin),
        Sign("edge", bool(edge), edge),
        Sign("slight", min(1, max(0, 1 - odds / 6)), draft.rows[0]),
    ]


def _close_calls(draft: Draft, question: str, scale: float) -> Sign:
    risks = {call.phrase: call.risk for call in draft.close_calls if call.question == question}
    if not risks:
        return Sign(question, 0, ())
    worst = max(risks.values())
    blocks = [b for b in draft.blocks if any(risks.get(p, 0) > worst / 3 for p in b.phrases)]
    return Sign(question, min(1, sqrt(sum(risks.values()) / scale)) * bool(blocks), blocks)


def _is_astray(draft: Draft, block: Block) -> bool:
    """Whether a wide block is neither a row's only text nor a merge that the walls show."""
    is_merge = all(draft.column_walls[block.col : block.last_col]) and all(
        draft.is_walled_at(side, block.middle) for side in draft.sides(block)
    )
    return len(draft.rows[block.row]) > 1 and not is_merge


def _is_crowded(block: Block) -> bool:
    """Whether it has figures above each other, or far apart."""
    if len(block.phrases) > 1:
        return sum(p.kind == FIGURE and p.text[0] not in "([" for p in block.phrases) > 1
    words = block.head.words
    return len(words) > 1 and any(
        b.left - a.right > 0.9 * b.size and len(a.text) > 3 and kind_of(b.text) == FIGURE
        for a, b in pairwise(words)
    )


def _strays(draft: Draft) -> list[Block]:
    strays = []
    for blocks in draft.columns[1:]:
        body = [block for block in blocks if block.row >= draft.header_rows]
        worded = [b for b in body if b.head.kind == TEXT and b.col == b.last_col]
        if worded and 2 * len(worded) < len([b for b in body if b.head.kind == FIGURE]):
            strays += worded
    return strays


def _gappy(draft: Draft) -> list[Block]:
    """Rows with little in them, other than section labels."""
    body = range(draft.header_rows, draft.height)
    rows = [draft.rows[row] for row in body if 2 * draft.owners[row].count(None) >= draft.width]
    return [row[0] for row in rows if row and (row[0].col > 0 or row[0].head.text[0].islower())]


def _thin_columns(draft: Draft) -> list[Block]:
    """A block from each column that has no label, or next to no text."""
    labels = [block for row in draft.rows[: draft.header_rows] for block in row]
    labelled, starts = {b.col for b in labels if b.col == b.last_col}, [b.col for b in labels]
    thin = []
    for col, blocks in enumerate(draft.columns):
        values = len(blocks) - starts.count(col)
        lacks_label = col and col not in labelled and labelled - {0}
        if lacks_label or values < (1 if col in labelled else 2):
            thin += blocks[-1:]
    return thin


def _left_out(draft: Draft, outside: Sequence[Line]) -> list[Block]:
    """The first or last row, if a line that could be a row lies right next to it."""
    first, last = draft.lines[0], draft.lines[-1]
    left, _, right, _ = draft.box
    for line in outside:
        is_above = line.middle < first.middle
        blank = blank_between(line, first) if is_above else blank_between(last, line)
        is_inside = left - line.size < line.left and line.right < right + line.size
        is_short = not line.phrases[0].is_wordy and line.size > 0.92 * draft.size
        is_near = -1 < blank < (2.5 if line.is_split else 0.6 if is_short else -1)
        if is_inside and is_near and not line.is_caption_or_note:
            return draft.rows[0 if is_above else -1]
    return []


def _unreadable(draft: Draft) -> list[Finding]:
    cells = {(b.row, b.col): None for b in draft.blocks for p in b.phrases if "\ufffd" in p.text}
    if not cells:
        return []
    message = f"the file does not say which characters stand in {counted(len(cells), 'cell')}"
    return [Finding("unreadable_text", "doubt", message, tuple(cells))]


def _oddities(draft: Draft) -> list[Finding]:
    """What asks for review whatever the confidence."""
    found = [
        ("uncertain_spans", "a table within a cell was spread over {rows}", _nested(draft)),
        ("uncertain_rows", "the text in {rows} may be more of the row above", _unruled(draft)),
        ("uncertain_extent", "another table may begin in {rows}", _later_headers(draft)),
    ]
    return [_finding(kind, reason, blocks) for kind, reason, blocks in found if blocks]


def _unruled(draft: Draft) -> list[Block]:
    """Words with no label and no rule above them, where every row with a label has a rule."""
    body = range(draft.header_rows + 1, draft.height)
    bare = [draft.rows[row] for row in body if not draft.dividers[row - 1]]
    if len(bare) == len(body) or not all(row and row[0].col and not is_data(row) for row in bare):
        return []
    return [row[0] for row in bare if not draft.owners[row[0].row][0]]


def _later_headers(draft: Draft) -> list[Block]:
    """Rows of the body that open as the header does, and then name the columns otherwise."""
    header = [row for row in draft.rows[: draft.header_rows] if len(row) > 1]
    if not (header and draft.has_marked_header):
        return []
    stubs = {row[0].head.text for row in header if row[0].col == 0}
    rows = [row for row in draft.rows[draft.header_rows :] if row and row[0].head.text in stubs]
    labels = {block.head.text for row in header for block in row} if rows else set()
    return [row[0] for row in rows if any(block.head.text not in labels for block in row)]


def _nested(draft: Draft) -> list[Block]:
    """The text of a grid that has its own corners, within the walls of the table."""
    near, tops = tol.SAME_RULE * draft.size, {wall.start for wall in draft.walls.all}
    if len(tops) < 2:
        return []
    starts = {round(top / near) + step for top in tops for step in (-1, 0, 1)}
    for edge in (edge for edge in draft.ruling.across.all if round(edge.at / near) in starts):
        walls = [wall for wall in draft.walls.all if wall.start - near < edge.at < wall.end - near]
        own = [wall for wall in walls if edge.start - near < wall.at < edge.end + near]
        if len(own) < 3 or not any(w.start < edge.at - near for w in walls if w not in own):
            continue
        has_corners = max(own[0].at - edge.start, edge.end - own[-1].at) < near
        if has_corners and all(edge.at - wall.start < near for wall in own):
            inside = [b for b in draft.blocks if edge.covers(b.centre) and own[0].covers(b.middle)]
            if 0 < len(inside) < len(draft.blocks):
                return inside
    return []


def lost_header(draft: Draft, above: Sequence[Line]) -> tuple[Finding, ...]:
    """For a table that opens with figures, close under a line with labels over its columns."""
    if not draft.xs or not is_data(draft.rows[0]):
        return ()
    for line in above[-3:]:
        labels = (p for p in line.phrases if draft.xs[0] < p.centre < draft.box[2])
        columns = {bisect_left(draft.xs, label.centre) for label in labels}
        if len(columns) > 1 and 0 < blank_between(line, draft.lines[0]) < tol.FAR_LINES:
            message = f"the line {line.text[:40]!r} above the table may be its header"
            cells = tuple((0, block.col) for block in draft.rows[0])
            return (Finding("uncertain_extent", "doubt", message, cells),)
    return ()


def _finding(kind: str, reason: str, blocks: Sequence[Block]) -> Finding:
    cells = tuple(sorted((block.row, block.col) for block in blocks))
    places = {
        "rows": _listed("row", {row for row, _ in cells}),
        "columns": _listed("column", {col for _, col in cells}),
    }
    return Finding(kind, "doubt", reason.format_map(places), cells)


def moved(finding: Finding, cells: tuple[Position, ...]) -> Finding:
    """The finding for the places that its cells take in a longer table."""
    places = {"row": {row for row, _ in cells}, "column": {col for _, col in cells}}
    message = _LISTING.sub(lambda old: _listed(old[1], places[old[1]]), finding.message, count=1)
    return finding._replace(message=message if cells else finding.message, cells=cells)


def _listed(noun: str, indices: set[int]) -> str:
    numbers = [str(index + 1) for index in sorted(indices)]
    more = f" and {len(numbers) - _NAMED} more" if len(numbers) > _NAMED else ""
    return f"{noun}{'s' * (len(numbers) > 1)} {', '.join(numbers[:_NAMED])}{more}"
