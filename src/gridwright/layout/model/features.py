"""The numbers that the model sees. Distances are in text sizes, through a signed logarithm."""

import numpy as np

from gridwright.layout.arrays import Floats, Indices, count_near, median
from gridwright.layout.model.neighbours import (
    ABOVE,
    BELOW,
    EARLIER,
    FAR,
    LATER,
    LEFT,
    RIGHT,
    find_neighbours,
    nearest_edges,
    number_lines,
)
from gridwright.layout.tokens import TokenPage
from gridwright.layout.tokens.rules import drawn
from gridwright.layout.tokens.shading import WHITE

_OUTWARD = np.array([[-1], [-1], [1], [1]], np.float32)  # from a box's left, top, right and bottom
_FARTHEST = 100  # text sizes: all that is farther looks alike


class Graph:
    """A page's tokens, with their neighbours and the rules around them."""

    def __init__(self, page: TokenPage) -> None:
        self.page, self.tokens = page, page.tokens
        self.boxes, self.centres = self.tokens.boxes.T.copy(), self.tokens.centres.copy()
        self.lines, self.neighbours = number_lines(self.tokens), find_neighbours(self.tokens)
        x, y = self.centres
        horizontal, vertical = page.edges
        over, under = nearest_edges(drawn(horizontal), y, x)
        before, after = nearest_edges(drawn(vertical), x, y)
        # Boxes around each token, as far as the next rules, shading and tokens on its four sides.
        self.ruled = np.array([before[0], over[0], after[0], under[0]])
        tops, bottoms = nearest_edges(horizontal[:, horizontal[3] == 0], y, x)[:, 0]
        lefts, rights = nearest_edges(vertical[:, vertical[3] == 0], x, y)[:, 0]
        self.shaded = np.array([lefts, tops, rights, bottoms])
        self.free = self._halfway_to_neighbours()
        self.rule_ends = np.array([*over[1:], *under[1:], *before[1:], *after[1:]])
        # The rules above and below it reach the walls on both sides.
        reach = 0.5 * self.tokens.sizes
        self.is_boxed = (np.maximum(over[1], under[1]) < before[0] + reach) & (
            np.minimum(over[2], under[2]) > after[0] - reach
        )
        tokens, self._room = self.tokens, self._room_at_line_ends()
        self._places = np.concatenate(
            [self.boxes, self.centres, self.ruled, self.shaded, self.free, self.rule_ends[:4]]
        )
        looks = tokens.texts, tokens.bold, tokens.fonts, tokens.inks, tokens.colours, tokens.kinds
        self._traits = np.array([*looks, self.lines, over[0], under[0]], np.float32)

    def _room_at_line_ends(self) -> Floats:
        """How much farther the lines that begin near it run. A line that wraps has little room."""
        left, _, right, _ = self.boxes
        others = self.neighbours[[ABOVE, BELOW]]
        is_in_stack = (others >= 0) & (np.abs(left[others] - left) < 2 * self.tokens.sizes)
        others, farthest = np.where(is_in_stack, others, np.arange(len(left))), right
        for _ in range(4):
            farthest = np.maximum(farthest, farthest[others].max(axis=0))
            others = np.take_along_axis(others, others, axis=1)
        return np.asarray(np.minimum(farthest, self.ruled[2]) - right)

    def _rhythm(self) -> Floats:
        """The steps to the lines around it, beside each other, the next ones and the usual one."""
        others, y = self.neighbours[[ABOVE, EARLIER, BELOW, LATER]], self.centres[1]
        steps = np.log(np.where(others >= 0, np.abs(y[others] - y) + 1e-3, FAR))
        beyond = np.take_along_axis(steps, others, axis=1)
        ratios = [steps[:2] - steps[2:], steps - beyond, steps - median(steps[0])]
        return np.asarray(np.tanh(3 * np.concatenate(ratios)))

    def _halfway_to_neighbours(self) -> Floats:
        others = self.neighbours[[LEFT, ABOVE, RIGHT, BELOW]]
        axis = np.array([[0], [1], [0], [1]])
        halfway = (self.centres[axis, others] + self.centres[axis[:, 0]]) / 2
        return np.where(others >= 0, halfway, FAR * _OUTWARD)

    def token_features(self) -> Floats:
        tokens, (x, y), page = self.tokens, self.centres, self.page
        sizes, (left, top, right, bottom) = tokens.sizes, self.boxes
        distances = np.concatenate(
            [
                (self.ruled - self.boxes) * _OUTWARD,
                (self.shaded - self.boxes) * _OUTWARD,
                self.rule_ends - self.boxes[[0, 2, 0, 2, 1, 3, 1, 3]],
                [right - left, bottom - top, left - left.min(), right.max() - right],
                [self._room, tokens.first_words],
                [x - (left.min() + right.max()) / 2],
                (self.rule_ends[[0, 2]] + self.rule_ends[[1, 3]]) / 2 - x,
                (self.ruled[:2] + self.ruled[2:]) / 2 - self.centres,
            ]
        )
        counts = [
            np.bincount(self.lines)[self.lines],
            np.bincount(tokens.texts)[tokens.texts],
            *(count_near(edge, edge, 0.1 * sizes) for edge in (left, x, right)),
            1 + self._drawings_near(),
        ]
        rule_ends_at_wall = np.abs(self.rule_ends[:4] - self.ruled[[0, 2, 0, 2]]) < 0.5 * sizes
        is_between_twins = (np.abs(self.rule_ends[:2] - self.rule_ends[2:4]) < 0.5 * sizes).all(0)
        looks = [
            is_between_twins & (self.rule_ends[0] < FAR),
            np.log(sizes / median(sizes)) * 3,
            tokens.bold,
            tokens.turned,
            tokens.colours != WHITE,
            tokens.colours // 256 % 256 < 128,  # dark
            tokens.inks > 0,
            *(_shares(own) for own in (tokens.fonts, tokens.inks)),
            x / page.width - 0.5,
            y / page.height - 0.5,
            np.abs(y / page.height - 0.5) > 0.415,  # in the margin
        ]
        parts = (
            squashed(distances / sizes),
            np.abs(distances[:8]) < FAR / 2,
            np.log(counts) / 2,
            rule_ends_at_wall,
            looks,
            self._rhythm(),
            tokens.measures.T,
        )
        return np.concatenate(parts, dtype=np.float32, casting="unsafe").T

    def _drawings_near(self) -> Indices:
        """How many curves lie in the squares around each token."""
        if not self.page.drawings.size:
            return np.zeros_like(self.lines)
        side = 4 * median(self.tokens.sizes)
        drawings, own = (
            x // side * 4096 + y // side for x, y in (self.page.drawings, self.centres)
        )
        before, beside, after = (count_near(own + step, drawings, 1.5) for step in (-4096, 0, 4096))
        return before + beside + after

    def pair_features(self, ones: Indices, others: Indices) -> Floats:
        """How each of the `others` stands to its token in `ones`."""
        one, other = self._places.take(ones, 1), self._places.take(others, 1)
        sizes, order = self.tokens.sizes, self.tokens.order
        size, step = sizes[ones], (order[others] - order[ones]).astype(np.float32)
        offsets = (other[:6] - one[:6]) / size
        gaps = np.maximum(other[:2] - one[2:4], one[:2] - other[2:4]) / size
        beyond = np.concatenate([_beyond(one, other), _beyond(other, one)]) / size
        both = np.array([ones, others])
        spare = self._room[both] - self.tokens.first_words[both[::-1]]
        parts = (
            np.clip(spare / size, -2, 2) / 2,  # would the one's first word fit after the other
            squashed(np.concatenate([offsets, gaps, [step]])),
            1 / (1 + 12 * np.abs(offsets[[0, 2, 4, 5]])),  # exact alignment
            np.clip(gaps, -1, 2),
            beyond / (1 + np.abs(beyond)),
            np.abs(one[18:] - other[18:]) < 0.5 * size,  # their rules end alike
            self._traits.take(ones, 1) == self._traits.take(others, 1),
            [step == 1, step == -1, 3 * np.log(sizes[others] / size), np.ones_like(size)],
        )
        return np.concatenate(parts, dtype=np.float32, casting="unsafe").T

    def neighbour_features(self) -> Floats:
        """For each token, a row for each of its neighbours; zeros where it has none."""
        others = self.neighbours.T
        ones = np.arange(len(others)).repeat(6)
        features = self.pair_features(ones, others.ravel()) * (others.reshape(-1, 1) >= 0)
        return np.asarray(features.reshape(len(others), 6, -1))


def _shares(values: Floats) -> Floats:
    """Of all, that equal each."""
    ordered = np.sort(values)
    counts = ordered.searchsorted(values, "right") - ordered.searchsorted(values)
    return np.asarray(np.sqrt(counts / len(values)), np.float32)


def _beyond(one: Floats, other: Floats) -> Floats:
    """How far the other's centre lies outside each of the boxes and rules around a token."""
    x, y = other[4:6]
    lows, highs = one[[6, 7, 10, 11, 14, 15, 18, 20]], one[[8, 9, 12, 13, 16, 17, 19, 21]]
    centres = np.array([x, y, x, y, x, y, x, x])
    return np.asarray(np.maximum(lows - centres, centres - highs))


def squashed(distances: Floats) -> Floats:
    logarithms = np.log1p(2 * np.minimum(np.abs(distances), _FARTHEST)) / 2
    return np.asarray(np.copysign(logarithms, distances))
