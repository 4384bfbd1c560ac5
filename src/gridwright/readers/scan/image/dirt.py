"""Which marks are no text, by their looks and their place: specks, smudges and bits of rules."""

from collections.abc import Sequence

import numpy as np

from gridwright.layout.page import Rule
from gridwright.readers.scan.image.morphology import Array, dilated
from gridwright.readers.scan.image.phrases import PhraseImage

SMALL = 0.62  # in letters


def are_dirt(
    phrases: Sequence[PhraseImage],
    boxes: Array,
    rules: Sequence[Rule],
    is_unseen: Array,
    size: float,
) -> Array:
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T / size
    darkness = np.array([255.0 - phrase.picture.min() for phrase in phrases])
    darkness /= max(1.0, float(np.median(darkness[widths > 3])) if (widths > 3).any() else 255)
    is_small, is_flat = heights < SMALL, widths > 1.6 * heights
    is_solid = np.array([p.ink.sum() > 0.8 * p.width * p.height for p in phrases], bool)
    is_dirt = ((darkness < 0.17) & (widths < 2)) | (is_solid & (widths > 2) & (heights > 0.36))
    lines, print_ = np.reshape(rules, (-1, 4)), boxes[~is_small & ~is_dirt]
    for index in np.flatnonzero((is_small | (widths < 0.7)) & ~is_dirt):
        box, is_pale = boxes[index], darkness[index] < 0.45
        is_bar = widths[index] < 0.3 and (heights[index] > 1.5 or (is_pale and not is_small[index]))
        if is_bar or _is_rest_of_rule(box, lines, size, is_pale=is_pale):
            is_dirt[index] = True
        elif is_small[index] and widths[index] < 2:
            is_level, is_aligned = _in_line(box, print_, size)
            is_slight = darkness[index] < 0.35 or widths[index] < 0.3
            is_dirt[index] = not (
                is_level and is_aligned and is_flat[index] if is_slight else is_level or is_aligned
            )
    return np.asarray(is_dirt | (is_unseen & ((darkness < 0.45) | (is_small & ~is_flat))))


def are_unseen(boxes: Array, text: Array | None, size: float) -> Array:
    """The detector passes over dirt in a photo, and also over some lone digits and dashes."""
    if text is None:
        return np.zeros(len(boxes), bool)
    seen = dilated(text, 3, size / 2)
    return np.array([seen[y0:y1, x0:x1].mean() < 0.2 for x0, y0, x1, y1 in boxes], bool)


def _is_rest_of_rule(box: Array, rules: Array, size: float, *, is_pale: bool) -> bool:
    """A thin piece in the gap of a broken rule, or a pale one along a rule, such as its shadow."""
    axis = int(box[3] - box[1] > box[2] - box[0])  # that it runs along
    gaps = np.maximum(rules[:, :2] - box[2:], box[:2] - rules[:, 2:]) / size
    is_parallel = rules[:, 2 + axis] - rules[:, axis] > rules[:, 3 - axis] - rules[:, 1 - axis]
    along, aside = gaps[is_parallel, axis], gaps[is_parallel, 1 - axis]
    is_thin = box[3 - axis] - box[1 - axis] < 0.25 * size
    return bool(
        ((is_thin & (aside < 0) & (along < 3)) | (is_pale & (aside < 0.3) & (along < 1))).any()
    )


def _in_line(box: Array, print_: Array, size: float) -> tuple[bool, bool]:
    """Whether a small mark stands on a line of print, and whether it stands in a column of it."""
    left, top, right, bottom = print_.T
    y = (box[1] + box[3]) / 2
    is_level = np.abs((top + bottom) / 2 - y) < 0.35 * (bottom - top)
    offsets = np.abs([left - box[0], right - box[2], (left + right - box[0] - box[2]) / 2])
    is_aligned = (offsets.min(axis=0) < 0.3 * size) & (np.abs(top - y) < 8 * size)
    return bool(is_level.any()), bool(is_aligned.any())
