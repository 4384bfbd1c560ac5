"""The lines just above and below a region that belong to it, though they have one phrase only."""

from collections.abc import Sequence
from itertools import pairwise

from gridwright.layout import tolerances as tol
from gridwright.layout.ruling import Edge, Ruling
from gridwright.layout.text import Line, are_interleaved, blank_between
from gridwright.layout.wording import FIGURE, TEXT, is_caption


def header_lines(above: Sequence[Line], lines: Sequence[Line], ruling: Ruling) -> int:
    """How many of the lines above are labels of the region's columns."""
    rows = [line for line in lines[:24] if line.is_split]
    count, below = 0, lines[0]
    while rows and count < len(above):
        line, before = above[-1 - count], above[-2 - count : -1 - count]
        if any(_runs_into(other, line, rows) for other in before) or not _heads(
            line, below, rows, ruling
        ):
            break
        count, below = count + 1, line
    return count or bool(above and _is_first_section(above[-1], lines))


def _is_first_section(line: Line, lines: Sequence[Line]) -> bool:
    """Whether a table with no header opens with a label that is set like a later one."""
    if not (lines[0].values and line.bold) or line.is_split or is_caption(line.text):
        return False
    blank = blank_between(line, lines[0])
    return any(
        not other.is_split
        and other.bold
        and (other.left, other.size) == (line.left, line.size)
        and abs(blank_between(other, row) - blank) < 0.15
        for other, row in pairwise(lines)
    )


def _runs_into(line: Line, following: Line, rows: list[Line]) -> bool:
    """Whether a line is the end of the caption or paragraph above it."""
    if blank_between(line, following) > 0.6:
        return False
    last = line.phrases[-1]
    is_flush = (
        min(abs(last.left - following.left), abs(line.left - following.left)) < 0.3 * line.size
    )
    is_wide = (
        last.is_wordy
        and last.left < _fullest(rows).phrases[0].right
        and last.right > _fullest(rows).phrases[1].left
    )
    return (is_caption(line.text) or is_wide) and (is_flush or following.text[0].islower())


def _fullest(rows: list[Line]) -> Line:
    return max(rows, key=lambda row: (row.values, len(row.phrases)))


def _heads(line: Line, below: Line, rows: list[Line], ruling: Ruling) -> bool:
    fullest, last, blank = _fullest(rows), line.phrases[-1], blank_between(line, below)
    left, right = min(row.left for row in rows), max(row.right for row in rows)
    is_heading = line.size > (1.1 if line.left <= left else 1.25) * fullest.size
    if is_caption(line.text) or is_heading or blank > tol.CELL_PADDING:
        return False
    under = [e for e in ruling.across.between(line.middle, below.middle) if e.covers(last.centre)]
    if last.right < fullest.phrases[1].left and last.left < fullest.phrases[0].right:
        return _heads_labels(line, below, under) or _is_under_top_rule(line, below, rows, ruling)
    labels_end = max(row.phrases[0].right for row in rows if row.left <= fullest.phrases[0].right)
    if (
        last.left < min(labels_end, fullest.phrases[1].left) - line.size
        or last.right > right + 2 * line.size
    ):
        return False
    if any(edge.start > left + line.size for edge in under) or are_interleaved(line, below):
        return True
    if line.text[0].islower() and below.values:
        return False  # the rest of a row from the page before
    is_title = abs(last.centre - (left + right) / 2) < line.size
    if any(edge.drawn for edge in under):  # the table's top rule, unless its header is unfinished
        is_boxed = any(
            wall.drawn and wall.covers(below.middle)
            for wall in ruling.down.between(left - 3 * line.size, left)
        )
        is_unfinished = below.left > labels_end or any(p.kind != TEXT for p in below.phrases)
        return is_unfinished and not (is_boxed or is_title) and blank < 1.3
    return blank < tol.CLOSE_LINES + 0.3 * bool(under) and not (
        is_title and last.left < fullest.phrases[1].left
    )


def _heads_labels(line: Line, below: Line, under: list[Edge]) -> bool:
    """For a line in the first column: it wraps into the one below, or is a unit on the rule."""
    first = below.phrases[0]
    if under:
        is_unit = line.text[0] == "(" and under[0].at - line.bottom < 0.9 * line.size
        return (
            is_unit
            and (_has_figures(below) or not below.is_split or first.left > line.right)
            and abs(under[0].start - line.left) < line.size
        )
    is_rest = first.text[0].islower() or first.text.count(")") > first.text.count("(")
    is_stacked = first.overlaps(line.phrases[0]) and blank_between(line, below) < 0.6
    return is_stacked and (is_rest or are_interleaved(line, below)) and line.text[-1] not in ".:"


def _is_under_top_rule(line: Line, below: Line, rows: list[Line], ruling: Ruling) -> bool:
    """A table that opens with figures has a label between them and a rule as wide as itself."""
    reach, right = 2 * line.size, max(row.right for row in rows)
    over = ruling.across.between(line.top - reach, line.top)
    is_ruled = any(
        e.drawn and abs(e.start - line.left) < line.size and abs(e.end - right) < reach
        for e in over
    )
    return (
        is_ruled
        and below is rows[0]
        and _has_figures(below)
        and not ruling.across.between(line.middle, below.middle)
    )


def _has_figures(line: Line) -> bool:
    return any(phrase.kind == FIGURE for phrase in line.phrases)


def tail_lines(lines: Sequence[Line], below: Sequence[Line], ruling: Ruling) -> int:
    """How many of the lines below are the rest of the last row's cells, or a bare total."""
    rows = [line for line in lines[-24:] if line.is_split][-3:]
    count, above = 0, lines[-1]
    while rows and count < len(below) and _trails(above, below[count], rows, ruling):
        count, above = count + 1, below[count]
    return count + _bare_labels([*lines[-24:], *below[:count]], below[count:], ruling)


def _bare_labels(lines: list[Line], below: Sequence[Line], ruling: Ruling) -> int:
    """How many lines go on as rows that fill only the first column, before a wider blank."""
    starts = [n for n, line in enumerate(lines) if n and line.is_split]
    if len(starts) < 2:
        return 0
    row = lines[starts[-1]]
    spacing = blank_between(lines[starts[-1] - 1], row)
    above = lines[-1]
    for count, line in enumerate(below):
        blank = blank_between(above, line)
        if blank > spacing + 0.15:
            return count
        is_closed = any(edge.drawn for edge in ruling.across.between(above.middle, line.middle))
        if is_closed or blank < spacing - 0.15 or not _is_like_label(line, row):
            return 0
        above = line
    return len(below)


def _is_like_label(line: Line, row: Line) -> bool:
    label, phrase = row.phrases[0], line.phrases[0]
    is_alike = phrase.size == label.size and phrase.bold == label.bold and not line.is_split
    is_within = (
        abs(line.left - row.left) < tol.ALIGNED * line.size and line.right < row.phrases[1].left
    )
    is_sentence = phrase.text[-1] == "." != label.text[-1]
    return is_alike and is_within and not (is_sentence or line.is_caption_or_note)


def _trails(above: Line, line: Line, rows: list[Line], ruling: Ruling) -> bool:
    phrase, blank = line.phrases[0], blank_between(above, line)
    if (
        line.is_split
        or any(map(line.crosses, rows))
        or abs(line.size - above.size) > 0.1 * line.size
    ):
        return False
    if line.is_caption_or_note or blank > tol.CLOSE_LINES:
        return False
    figures = [other for other in rows[-1].phrases[1:] if other.is_value]
    if phrase.kind == FIGURE and any(
        abs(phrase.right - f.right) < tol.CENTRED * f.size for f in figures
    ):
        return True
    over = next((other for other in above.phrases if other.overlaps(phrase)), None)
    if (
        over is None
        or over.is_value
        or blank > 0.7
        or ruling.across.parts(above.middle, line.middle, phrase.centre)
    ):
        return False
    return (
        over is not rows[-1].phrases[0] or are_interleaved(above, line) or phrase.text[0].islower()
    )
