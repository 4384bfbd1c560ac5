"""Group marks into stretches of one line that no rule or wide gap divides."""

import numpy as np

from gridwright.core.limits import Limits
from gridwright.readers.profiles import runs
from gridwright.readers.scan.image.components import MARK, Components, middle_bands
from gridwright.readers.scan.image.morphology import (
    Array,
    Blobs,
    at_centres,
    connected_components,
    painted,
)

_WORD_GAP = 1.2  # in letters


def group_components(
    marks: Components, vertical_rules: Array, size: float, limits: Limits
) -> Array:
    """For each mark, the number of its group, or 0."""
    blobs, is_text, stacks = marks.blobs, marks.is_text, marks.stacks
    groups = _bands(blobs, is_text & (stacks == 0), vertical_rules, size)
    groups = np.where(stacks > 0, stacks + groups.max(initial=0), groups)
    limits.check("page_words", len(np.unique(groups)))
    for _ in range(2):  # a point may be all that links two halves
        groups = _with_small_parts(groups, blobs, vertical_rules, size)
    return _one_line_each(groups, blobs, size, stacks > 0)


def group_boxes(groups: Array, boxes: Array) -> dict[int, list[int]]:
    order = np.argsort(groups, kind="stable")
    order = order[groups[order] > 0]
    numbers, starts = np.unique(groups[order], return_index=True)
    if not len(numbers):
        return {}
    low, high = (
        np.minimum.reduceat(boxes[order, :2], starts),
        np.maximum.reduceat(boxes[order, 2:], starts),
    )
    return dict(zip(numbers.tolist(), np.hstack([low, high]).tolist(), strict=True))


def _bands(marks: Blobs, is_text: Array, vertical_rules: Array, size: float) -> Array:
    """For each mark, the number of its group: neighbours whose middles are level."""
    bands = middle_bands(marks.boxes, 0.2)
    is_low = marks.heights < MARK * size
    is_dot = is_low & (marks.widths < 1.5 * marks.heights)
    reach = np.clip(marks.heights, size, 2 * size) * np.where(is_dot, 0.3, _WORD_GAP / 2)
    bands[:, 0::2] += reach[:, None] * (-1, 1)
    barred = painted(marks.labels.shape, vertical_rules + np.array([0, 0, 1, 0]))
    linked = painted(marks.labels.shape, bands[is_text]) > barred
    groups: Array = at_centres(connected_components(linked).labels, marks.boxes) * is_text
    alone = is_text & (groups == 0)
    groups[alone] = groups.max(initial=0) + 1 + np.arange(alone.sum())
    return groups


def _with_small_parts(groups: Array, marks: Blobs, vertical_rules: Array, size: float) -> Array:
    """Give points, accents, superscripts and the pieces of a letter to the phrase beside them."""
    found = group_boxes(groups, marks.boxes)
    numbers, boxes = np.array(list(found), int), np.array(list(found.values())).reshape(-1, 4)
    largest_first = np.lexsort((boxes[:, :2] - boxes[:, 2:]).T)
    rank, by_top = np.argsort(largest_first), np.argsort(boxes[:, 1])
    tops, hosts = boxes[by_top, 1], np.arange(groups.max(initial=0) + 1)
    for part in largest_first:
        _, top, _, bottom = box = boxes[part]
        near = by_top[slice(*np.searchsorted(tops, (top - 3 * size, bottom + size)))]
        near = near[rank[near] < rank[part]]
        for host in near[_hosts(box, boxes[near], size)]:
            if not _is_ruled_apart(vertical_rules, box, boxes[host]):
                hosts[numbers[part]] = hosts[numbers[host]]
                break
    merged: Array = hosts[groups]
    return merged


def _hosts(part: Array, others: Array, size: float) -> Array:
    """The indexes of the boxes that a part may belong to, the nearest first."""
    left, top, right, bottom = part
    height, is_short, middle = bottom - top, right - left < 2.5 * size, (top + bottom) / 2
    heights = others[:, 3] - others[:, 1]
    beside = np.maximum(others[:, 0] - right, left - others[:, 2])
    outside = np.maximum(others[:, 1] - middle, middle - others[:, 3])
    together = np.maximum(others[:, 3], bottom) - np.minimum(others[:, 1], top)
    is_level = (beside < 0.45 * size) & (outside < 0.5 * size * (is_short and height < MARK * size))
    is_script = is_short & (beside > -0.2 * size) & (beside < 0.3 * size) & (outside < 0.2 * height)
    is_half = (beside < 0) & (together < np.minimum(1.9 * size, heights + height))
    # The strokes of 二 or of an equals sign.
    is_half |= (
        (beside < -0.5 * size) & (together < 1.2 * size) & (np.ptp(others[:, ::2], 1) < 1.6 * size)
    )
    is_alike = (heights < 2.6 * max(size, height)) | (beside < 0)
    fitting = np.flatnonzero((is_level | is_script | is_half) & is_alike)
    return fitting[np.argsort((outside + np.maximum(beside, 0))[fitting])]


def _is_ruled_apart(vertical_rules: Array, part: Array, host: Array) -> bool:
    left, right = sorted([max(part[0], host[0]), min(part[2], host[2])])
    y = (part[1] + part[3]) / 2
    is_level = (vertical_rules[:, 1] <= y) & (y <= vertical_rules[:, 3])
    return bool((is_level & (vertical_rules[:, 2] >= left) & (vertical_rules[:, 0] <= right)).any())


def _one_line_each(groups: Array, marks: Blobs, size: float, is_sideways: Array) -> Array:
    """Divide the groups in which a tall mark has tied two lines together."""
    groups = groups.copy()
    centres = marks.boxes[:, 1::2].mean(axis=1)
    is_letter = (marks.heights > MARK * size) & (marks.heights < 1.8 * size) & ~is_sideways
    for group, (_, top, _, bottom) in group_boxes(groups, marks.boxes).items():
        if bottom - top > 2.2 * size:
            own = groups == group
            offsets = np.abs(np.arange(top, bottom)[:, None] - centres[own & is_letter])
            density = (offsets < 0.25 * size) @ marks.widths[own & is_letter]
            lines = top + runs(density > max(size, 0.2 * density.max())).mean(axis=1)
            lines = lines[np.diff(lines, prepend=-np.inf) > 1.1 * size]
            if len(lines) > 1:
                nearest = np.abs(centres[own, None] - lines).argmin(axis=1)
                if _are_stacked(marks.boxes[own], nearest):  # and not a superscript beside a word
                    groups[own] = groups.max() + 1 + nearest
    return groups


def _are_stacked(boxes: Array, lines: Array) -> bool:
    upper, lower = boxes[lines == 0], boxes[lines > 0]
    centres = upper[:, 0::2].mean(axis=1)[:, None]
    return bool(((lower[:, 0] < centres) & (centres < lower[:, 2])).any())
