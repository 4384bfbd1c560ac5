"""A zone to regions: runs of lines that may be one table each.

Frames and lines of several phrases are the seeds. A region takes in the next seed while their
columns agree, and then the lines on its margins.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gridwright.layout import tolerances as tol
from gridwright.layout.continuing import Step
from gridwright.layout.frames import Frame, zone_to_frames
from gridwright.layout.margins import header_lines, tail_lines
from gridwright.layout.stacks import unstacked
from gridwright.layout.text import Line, blank_between, with_neighbours
from gridwright.layout.wording import LIST_MARKER, is_caption
from gridwright.layout.zones import Zone


class Region(NamedTuple):
    start: int  # the zone's lines in it
    stop: int
    opening: Frame | None = None  # the frame that it starts with
    closing: Frame | None = None  # and ends with
    is_framed: bool = False


def zone_to_regions(zone: Zone, page_height: float) -> list[Region]:
    zone = zone._replace(lines=with_neighbours(zone.lines))
    if not (zone.ruling.down.all or any(line.is_split for line in zone.lines)):
        return []
    regions: list[Region] = []
    for seed in _seeds(zone):
        if regions and _continues(zone.lines, regions[-1], seed, page_height):
            last = regions.pop()
            seed = Region(
                last.start, seed.stop, last.opening, seed.closing, last.is_framed or seed.is_framed
            )
        regions.append(seed)
    return [
        Region(region.start + start, region.start + stop, is_framed=region.is_framed)
        for region in _with_margins(zone, regions)
        for start, stop in unstacked(zone.lines[region.start : region.stop], zone.ruling)
    ]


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
    if is_caption(first.text) or line.is_note:
        return False
    if len(line.phrases) > 2 or not second.is_wordy:
        return True
    return not (LIST_MARKER.fullmatch(first.text) or first.size < tol.SCRIPT_SIZE * second.size)


def _continues(lines: list[Line], region: Region, seed: Region, page_height: float) -> bool:
    own, following = lines[region.start : region.stop], lines[seed.start : seed.stop]
    step = Step(own, lines[region.stop : seed.start], following)
    if (region.closing or seed.opening) and _are_ruled_apart(region, seed, step, following):
        return False
    return step.continues() and not step.is_furniture(page_height, is_top=region.start == 0)


def _are_ruled_apart(region: Region, seed: Region, step: Step, following: list[Line]) -> bool:
    """Whether the rules show that one table has ended, or that another begins."""
    above, below, last, first = region.closing, seed.opening, step.last, step.first
    is_adjacent, has_values = not step.between, any(row.values for row in step.coming[:1])
    if above and below and below.top - above.bottom < 0.7 * first.size:
        return False
    if above and below and above.drawn and below.drawn and above.stop - above.start > 1:
        is_empty_row = below.top - above.bottom < 2.4 * first.size and step.has_same_figures()
        return (
            (is_adjacent and not is_empty_row) or not has_values or (above.walled and below.walled)
        )
    if above and above.walled and len(step.own) > 2:
        return first.top - above.bottom > 0.8 * first.size or not (has_values or below)
    if below and below.walled and (len(following) > 2 or last.values or not is_adjacent):
        return below.top - last.bottom > 0.8 * first.size or not has_values
    has_top_rule = below and below.drawn and len(following) > 2 and not region.is_framed
    if not has_top_rule or (has_values and not first.bold):
        return False
    upper, lower = (max(len(line.phrases) for line in part) for part in (step.own, following))
    is_narrower = len(step.own) > 2 and upper < lower - 1 and last.left < first.left + first.size
    spacing = blank_between(*following[:2]) + 0.2  # the rule may be the one under the first row
    return is_narrower or step.blank > (max(1.5, spacing) if is_adjacent else 0.9)
