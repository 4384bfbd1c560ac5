"""A zone to regions: runs of lines that may be one table each.

Frames and lines of several phrases are the seeds. A region takes in the next seed while their
columns agree, and then the lines on its margins.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from gridwright.layout import tolerances as tol
from gridwright.layout.frames import Frame, zone_to_frames
from gridwright.layout.lattices import grid_starts
from gridwright.layout.margins import header_lines, tail_lines
from gridwright.layout.text import Line, Phrase, are_interleaved, blank_between, with_neighbours
from gridwright.layout.wording import FIGURE, LIST_MARKER, NOTE, is_caption
from gridwright.layout.zones import Zone

_RECENT = 12  # rows that stand for a region's columns


class Region(NamedTuple):
    start: int  # the zone's lines in it
    stop: int
    opening: Frame | None = None  # the frame that it starts with
    closing: Frame | None = None  # and ends with
    is_framed: bool = False


def zone_to_regions(zone: Zone, page_height: float) -> list[Region]:
    zone = zone._replace(lines=with_neighbours(zone.lines))
    if not any(line.is_split for line in zone.lines):
        return []
    regions: list[Region] = []
    for seed in _seeds(zone):
        if regions and _continues(zone.lines, regions[-1], seed, page_height):
            last = regions.pop()
            seed = Region(
                last.start, seed.stop, last.opening, seed.closing, last.is_framed or seed.is_framed
            )
        regions.append(seed)
    return [part for region in _with_margins(zone, regions) for part in _by_grid(zone, region)]


def _by_grid(zone: Zone, region: Region) -> list[Region]:
    start, stop = region[:2]
    starts = grid_starts(zone.lines[start:stop], zone.ruling) if region.is_framed else ()
    bounds = [start, *(start + index for index in starts), stop]
    return [region._replace(start=first, stop=last) for first, last in pairwise(bounds)]


def _with_margins(zone: Zone, regions: list[Region]) -> list[Region]:
    lines, ruling = zone
    grown: list[Region] = []
    regions = [region for region in regions if region.stop - region.start > 1]
    for region, floor in zip(regions, [*(r.start for r in regions[1:]), len(lines)], strict=False):
        start, stop = region[:2]
        start -= header_lines(
            lines[grown[-1].stop if grown else 0 : start], lines[start:stop], ruling
        )
        if not (region.closing and region.closing.walled):
            stop += tail_lines(lines[start:stop], lines[stop:floor], ruling)
        grown.append(region._replace(start=start, stop=stop))
    return grown


def _seeds(zone: Zone) -> Iterator[Region]:
    frames = {frame.start: frame for frame in zone_to_frames(zone)}
    index = 0
    while index < len(zone.lines):
        if frame := frames.get(index):
            yield Region(index, frame.stop, frame, frame, frame.walled or frame.stop - index > 1)
            index = frame.stop
            continue
        if _is_row(zone.lines[index]):
            yield Region(index, index + 1)
        index += 1


def _is_row(line: Line) -> bool:
    if not line.is_split:
        return False
    first, second = line.phrases[:2]
    if is_caption(first.text) or (not line.values and NOTE.match(line.text)):
        return False
    if len(line.phrases) > 2 or not second.is_wordy:
        return True
    return not (LIST_MARKER.fullmatch(first.text) or first.size < tol.SCRIPT_SIZE * second.size)


def _rows(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.is_split]


def _continues(lines: list[Line], region: Region, seed: Region, page_height: float) -> bool:
    own, between = lines[region.start : region.stop], lines[region.stop : seed.start]
    last, first = own[-1], lines[seed.start]
    blank = max(map(blank_between, [last, *between], [*between, first]))
    if blank > tol.FAR_LINES or _are_two_frames(lines, region, seed, blank):
        return False
    known, coming = _rows(own[-4 * _RECENT :])[-_RECENT:], _rows(lines[seed.start : seed.stop])[:3]
    if not (known and coming):
        return False
    if not 0.75 < known[-1].size / coming[0].size < 1.33:  # only a perfect fit makes up for that
        is_alike = len(known[-1].phrases) == len(coming[0].phrases) > 3
        return is_alike and not between and blank < 1 and _fit(known[-1], coming[0]) == 1
    if _is_furniture(own, first, blank, page_height) or any(
        _interrupts(line, known, coming) for line in between
    ):
        return False
    if not between and are_interleaved(last, first):
        return True
    is_close = blank < tol.CLOSE_LINES or blank < min(_spacing(own), default=0) + 0.3
    if _starts_anew(own, known, coming[0], blank, is_close and not between):
        return False
    is_section = len(between) > 1 or any(
        line.left < first.left + first.size and first.values for line in between
    )
    enough = 0.3 if is_close and not is_section else 0.6
    return any(_fit(line, row) >= enough for line in coming for row in reversed(known))


def _spacing(lines: list[Line]) -> list[float]:
    return list(map(blank_between, lines[-_RECENT:], lines[-_RECENT:][1:]))


def _is_furniture(own: list[Line], first: Line, blank: float, page_height: float) -> bool:
    """Whether the region is a running head, or the next line a running foot."""
    margin = tol.PAGE_MARGIN * page_height
    is_head = len(own) == 1 and own[0].middle < margin
    is_foot = first.middle > page_height - margin and first.values < 2
    return (is_head or is_foot) and blank > max([1.3, *_spacing(own)]) + 0.2


def _are_two_frames(lines: list[Line], region: Region, seed: Region, blank: float) -> bool:
    """Whether the rules show that one table has ended, or that another begins."""
    above, below = region.closing, seed.opening
    if not (above or below):
        return False
    last, first = lines[region.stop - 1], lines[seed.start]
    is_adjacent = region.stop == seed.start
    has_values = any(row.values for row in _rows(lines[seed.start : seed.stop])[:1])
    if above and below and below.top - above.bottom < 0.7 * first.size:
        return False
    if above and below and above.drawn and below.drawn and above.stop - above.start > 1:
        return is_adjacent or not has_values or (above.walled and below.walled)
    if above and above.walled and region.stop - region.start > 2:
        return first.top - above.bottom > 0.8 * first.size or not (has_values or below)
    if below and below.walled and (seed.stop - seed.start > 2 or last.values or not is_adjacent):
        return below.top - last.bottom > 0.8 * first.size or not has_values
    if (
        below
        and below.drawn
        and below.stop - below.start > 2
        and not (has_values or region.is_framed)
    ):
        widths = [
            max(len(line.phrases) for line in lines[part.start : part.stop])
            for part in (region, seed)
        ]
        is_other_text = (
            region.stop - region.start > 2
            and widths[0] < widths[1] - 1
            and last.left < first.left + first.size
        )
        return is_other_text or blank > (1.5 if is_adjacent else 0.9)
    return False


def _fit(line: Line, row: Line) -> float:
    """How well two lines share columns, from 0 to 1."""
    few, many = (line, row) if len(line.phrases) <= len(row.phrases) else (row, line)
    if len(few.phrases) == len(many.phrases) and all(
        map(Phrase.overlaps, few.phrases, many.phrases)
    ):
        return 1
    shared = sum(any(lo < end and start < hi for lo, hi in many.gaps) for start, end in few.gaps)
    if not shared:  # sparse rows may fill different columns
        return 0.3 * (row.phrases[0].right < line.left and line.right <= row.right + row.size)
    partners = [list(filter(phrase.overlaps, many.phrases)) for phrase in few.phrases]
    matched = len({found[0] for found in partners if len(found) == 1})
    return max(0.3, (shared + matched) / (2 * len(few.phrases) - 1))


def _interrupts(line: Line, known: list[Line], coming: list[Line]) -> bool:
    """Whether a line between two rows is a caption, a heading or prose, and so ends the table."""
    if is_caption(line.text) or NOTE.match(line.text) or line.size > 1.2 * coming[0].size:
        return True
    rows = known + coming
    indent = (line.left - min(row.left for row in rows)) / line.size
    if indent < -2.5:
        return line.phrases[0].is_wordy
    data = [row for row in rows if row.values] or rows
    if 2 * sum(map(line.crosses, data)) <= len(data):
        return False
    is_label = (
        coming[0].values
        and (line.bold or line.text[-1] not in ".:")
        and line.right < coming[0].right - 3 * line.size
    )
    return line.phrases[-1].is_wordy and indent < 3 and not is_label


def _starts_anew(
    lines: list[Line], known: list[Line], line: Line, blank: float, is_adjacent: bool
) -> bool:
    """Whether a line is the header of another table."""
    data = [row for row in known if row.values]
    if not data or (is_adjacent and line.values):
        return False
    opening = _rows(lines[:4])
    if line.values:  # the same stub head over other figures
        stubs = [row.phrases[0].text for row in opening if row.left < data[-1].phrases[0].right][:1]
        stands_out = line.bold != data[-1].bold or line.phrases[0].kind != data[-1].phrases[0].kind
        return stubs == [line.phrases[0].text] and stands_out
    header = list(takewhile(lambda row: not row.values, opening))[: len(line.phrases) - 1]
    labels = {phrase.text for row in header for phrase in row.phrases}
    if all(phrase.text in labels for phrase in line.phrases[1:]):
        return line.bold or len(line.phrases) > 2 or not is_adjacent
    figures = [p for row in data[-3:] for p in row.phrases[1:] if p.kind == FIGURE]
    over_figures = sum(any(map(phrase.overlaps, figures)) for phrase in line.phrases[1:])
    stands_out = line.bold or line.left > data[-1].phrases[0].right or blank > 1.5
    return not is_adjacent and 2 * over_figures >= len(line.phrases) - 1 and stands_out
