"""Cut a page's ink into phrases, each with a picture of its own."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from gridwright.core.limits import Limits
from gridwright.readers.profiles import runs
from gridwright.readers.scan.image.components import Components
from gridwright.readers.scan.image.morphology import Array, dilated
from gridwright.readers.scan.image.rules import FoundRules
from gridwright.readers.scan.image.text_lines import group_boxes, group_components

_UNDERLINE = 0.25  # in letters below the baseline. A rule farther down leaves the points whole


@dataclass(frozen=True)
class PhraseImage:
    left: int  # of the picture, which has a margin around the text
    top: int
    picture: Array  # dark on white, without its neighbours
    ink: Array  # the mask of its strokes, within the picture
    sideways: bool = False
    underlined: Array | None = None  # the picture with the rule that its letters touch

    @cached_property
    def box(self) -> tuple[int, int, int, int]:
        x, y, width, height = cv2.boundingRect(self.ink.view(np.uint8))
        return self.left + x, self.top + y, self.left + x + width, self.top + y + height

    @property
    def width(self) -> int:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> int:
        return self.box[3] - self.box[1]

    @cached_property
    def pieces(self) -> Array:
        """The left and right, in its picture, of each stretch of columns that have ink."""
        return runs(self.ink.max(axis=0))

    @cached_property
    def piece_rows(self) -> Array:
        """The top and bottom of each piece."""
        rows = np.logical_or.reduceat(self.ink, self.pieces[:, 0], axis=1)
        return np.column_stack([rows.argmax(axis=0), len(rows) - rows[::-1].argmax(axis=0)])

    @cached_property
    def stroke_width(self) -> float:
        """Ink over outline, which blur changes little. Pale strokes are thinner than they look."""
        ink = 255 - self.picture.astype(np.float32)
        outline = cv2.magnitude(*(cv2.Scharr(ink, -1, dx, 1 - dx) for dx in (0, 1))).sum()
        return float(ink.sum() / (outline + 1) * np.sqrt(ink.max() / 255))

    def between(self, left: int, right: int) -> "PhraseImage":
        """The part in these columns of its picture."""
        return PhraseImage(
            self.left + left, self.top, self.picture[:, left:right], self.ink[:, left:right]
        )


def find_phrases(
    strength: Array, marks: Components, rules: FoundRules, size: float, limits: Limits
) -> list[PhraseImage]:
    """`strength` is the ink without its rules."""
    groups = group_components(marks, rules.vertical, size, limits)
    sideways = set(groups[marks.stacks > 0].tolist())
    # For each label, its group; -1 for ink that is no text, and 0 for paper.
    owners = np.concatenate([[0], np.where(marks.is_faint, 0, np.where(groups, groups, -1))])
    phrases = (
        PhraseImage(
            *_cut_out(strength, marks.blobs.labels, owners, group, box, size), group in sideways
        )
        for group, box in group_boxes(groups, marks.blobs.boxes).items()
    )
    return [_with_underline(p, strength, rules, size) for p in phrases if not _is_speck(p, size)]


def _cut_out(
    strength: Array, labels: Array, owners: Array, group: int, box: list[int], size: float
) -> tuple[int, int, Array, Array]:
    """Ink too faint for the mask stays in the picture: it may be a decimal point."""
    margin = int(0.5 * size)
    left, top = max(0, box[0] - margin), max(0, box[1] - margin)
    window = np.s_[top : box[3] + margin, left : box[2] + margin]
    owner = owners.take(labels[window])
    own = owner == group
    is_kept = ~dilated((owner != 0) & ~own, 5, 5) & dilated(own, 0.9 * size, 0.4 * size)
    ink = strength[window] * (is_kept | dilated(own, 3, 3))
    # The recognizer does worse on anything sharpened or darkened, so the tones stay as they are.
    return left, top, 255 - ink, own


def _with_underline(
    phrase: PhraseImage, strength: Array, rules: FoundRules, size: float
) -> PhraseImage:
    """Taking a rule out takes the points and tails that touch it. The recognizer needs those."""
    (left, top, right, bottom), (height, width) = phrase.box, phrase.ink.shape
    starts, heads, stops, feet = rules.horizontal.T
    baseline = phrase.top + np.median(phrase.piece_rows[:, 1])
    is_under = (heads > top + 0.7 * size) & (heads < baseline + _UNDERLINE * size)
    is_under &= (starts < right) & (stops > left)
    if phrase.sideways or not is_under.any():
        return phrase
    window = np.s_[phrase.top : phrase.top + height, phrase.left : phrase.left + width]
    first, last = heads[is_under].min() - 0.4 * size, max(bottom, feet[is_under].min() + 2)
    rows, picture = np.s_[int(first) - phrase.top : int(last) - phrase.top], phrase.picture.copy()
    picture[rows] = 255 - cv2.add(strength[window], rules.horizontal_ink[window])[rows]
    return replace(phrase, underlined=picture)


def _is_speck(phrase: PhraseImage, size: float) -> bool:
    """A lone dash or star is a value, and so are two dots. One dot is dirt."""
    if phrase.height >= 0.42 * size or phrase.width > max(0.25 * size, 1.3 * phrase.height):
        return False
    # A hyphen of a few pixels shows its shape only in its grey tones.
    tones = cv2.moments((255 - phrase.picture) * dilated(phrase.ink, 3, 3))
    return tones["m00"] < 0.024 * 255 * size**2 or tones["mu20"] < 1.8 * tones["mu02"]
