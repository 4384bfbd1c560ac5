"""New pages from labelled ones: stretched, cut and put together."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from gridwright.layout.tokens import Tokens
from gridwright.layout.tokens.rules import Edges
from training.evidence import with_less_evidence
from training.examples import HEADER, LAST_ROW, ROW, TABLE, TITLE, UNKNOWN, WIDE, Example

_MANY_TOKENS = 260  # longer tables cost time and teach little more


def augmented(example: Example, draw: Callable[[], Example], rng: Generator) -> Example:
    """`draw` gives other pages."""
    example, choice = _shortened(example, rng), rng.random()
    if choice < 0.2:
        other = example if rng.random() < 0.3 else _shortened(draw(), rng)
        example = _stacked(example, other, rng)
    elif choice < 0.26:
        other = example if rng.random() < 0.4 else _shortened(draw(), rng)
        example = _side_by_side(example, other, rng)
    elif choice < 0.36:
        example = _alone(example, rng)
    if rng.random() < 0.35:
        example = _respaced(example, rng)
    example = _stretched(example, rng)
    return _downward(example._replace(page=with_less_evidence(example.page, rng)))


def _downward(example: Example) -> Example:
    example = example.take(np.lexsort(example.page.tokens.centres))
    return _with(example, order=example.page.tokens.order.argsort().argsort())


def _with(example: Example, **fields: np.ndarray) -> Example:
    page = example.page
    return example._replace(page=page._replace(tokens=page.tokens._replace(**fields)))


def _with_edges(example: Example, horizontal: np.ndarray, vertical: np.ndarray) -> Example:
    return example._replace(page=example.page._replace(edges=Edges(horizontal, vertical)))


def _mapped(example: Example, across: Callable, down: Callable) -> Example:
    """Every place moved. A line of text keeps its height."""
    page, boxes = example.page, example.page.tokens.boxes.copy()
    middles = page.tokens.centres[1]
    boxes[:, 0::2] = across(boxes[:, 0::2])
    boxes[:, 1::2] += (down(middles) - middles)[:, None]
    horizontal, vertical, drawings = (each.copy() for each in (*page.edges, page.drawings))
    horizontal[0], horizontal[1:3] = down(horizontal[0]), across(horizontal[1:3])
    vertical[0], vertical[1:3] = across(vertical[0]), down(vertical[1:3])
    drawings[0], drawings[1] = across(drawings[0]), down(drawings[1])
    example = example._replace(page=page._replace(drawings=drawings))
    return _with_edges(_with(example, boxes=boxes), horizontal, vertical)


def _stretched(example: Example, rng: Generator) -> Example:
    wider, taller = np.exp(rng.uniform(-0.18, 0.18)), np.exp(rng.uniform(-0.1, 0.22))
    taller *= rng.uniform(1, 1.5) if rng.random() < 0.12 else 1
    width, height = example.page.width * wider, example.page.height * taller
    right, lower = rng.normal(0, 0.02) * width, rng.normal(0, 0.012) * height
    example = _mapped(example, lambda x: x * wider + right, lambda y: y * taller + lower)
    return example._replace(page=example.page._replace(width=width, height=height))


def _respaced(example: Example, rng: Generator) -> Example:
    """With narrower or wider gaps between one table's columns."""
    if (own := _any_table(example, rng)) is None:
        return example
    tokens, labels = example.page.tokens, example.labels
    boxes = tokens.boxes[own & (labels[:, WIDE] == 0)]
    boxes = boxes[boxes[:, 0].argsort()]
    lows, highs = np.maximum.accumulate(boxes[:-1, 2]), boxes[1:, 0]
    size = tokens.sizes[own].mean()
    lows, highs = lows[highs - lows > size], highs[highs - lows > size]
    if not len(lows):
        return example
    gaps = (highs - lows) * np.exp(rng.uniform(-1.2, 0.7) + rng.normal(0, 0.3, len(lows)))
    growth = np.cumsum(np.maximum(gaps, 0.7 * size) - (highs - lows))
    knots, shifts = np.ravel([lows, highs], "F"), np.ravel([[0, *growth[:-1]], growth], "F")
    moved = _mapped(example, lambda x: x + np.interp(x, knots, shifts), lambda y: y)
    return moved._replace(
        page=moved.page._replace(width=max(example.page.width + growth[-1], size))
    )


def _cropped(example: Example, box: np.ndarray) -> Example:
    left, top, right, bottom = box

    def holds(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return (left <= x) & (x <= right) & (top <= y) & (y <= bottom)

    def clipped(edges: np.ndarray, low: float, high: float, start: float, end: float) -> np.ndarray:
        edges = edges[:, (low <= edges[0]) & (edges[0] <= high)]
        edges[1:3] = edges[1:3].clip(start, end)
        return edges[:, edges[2] - edges[1] > 3]

    page = example.page
    page = page._replace(drawings=page.drawings[:, holds(*page.drawings)])
    example = example._replace(page=page).take(np.flatnonzero(holds(*page.tokens.centres)))
    horizontal = clipped(page.edges.horizontal, top, bottom, left, right)
    return _with_edges(example, horizontal, clipped(page.edges.vertical, left, right, top, bottom))


def _any_table(example: Example, rng: Generator) -> np.ndarray | None:
    """Which tokens are in one of the page's tables."""
    numbers = example.labels[:, TABLE]
    present = np.unique(numbers[numbers > 0])
    return numbers == rng.choice(present) if len(present) else None


def _outline(example: Example, chosen: np.ndarray, margin: float) -> np.ndarray:
    tokens = example.page.tokens
    boxes, reach = tokens.boxes[chosen], margin * tokens.sizes[chosen].mean()
    return np.concatenate([boxes[:, :2].min(axis=0) - reach, boxes[:, 2:].max(axis=0) + reach])


def _shortened(example: Example, rng: Generator) -> Example:
    """Without a run of one table's rows."""
    is_long = len(example.labels) > _MANY_TOKENS
    if rng.random() > (0.85 if is_long else 0.25) or (own := _any_table(example, rng)) is None:
        return example
    labels, tops = example.labels[own], example.page.tokens.boxes[own, 1]
    first = (
        3
        if (labels[:, HEADER] == UNKNOWN).all()
        else labels[labels[:, HEADER] != 1, ROW].min(initial=999)
    )
    spans = labels[labels[:, LAST_ROW] > labels[:, ROW]]
    rows = np.unique(labels[labels[:, ROW] > max(first, 0), ROW])
    rows = [r for r in rows if not ((spans[:, ROW] < r) & (r <= spans[:, LAST_ROW])).any()]
    if len(rows) < 2:
        return example
    ends = rng.choice(rows, 5 if is_long else 2)
    low, high = (tops[labels[:, ROW] == row].min() for row in (ends.min(), ends.max()))
    middles, horizontal = example.page.tokens.centres[1], example.page.edges.horizontal
    is_cut = (low < middles) & (middles < high)
    if high <= low or (example.labels[is_cut & ~own, TABLE] > 0).any():
        return example
    kept = horizontal[:, (horizontal[0] < low) | (horizontal[0] > high)]
    example = _with_edges(example.take(np.flatnonzero(~is_cut)), kept, example.page.edges.vertical)
    return _mapped(example, lambda x: x, lambda y: y - (y - low).clip(0, high - low))


def _alone(example: Example, rng: Generator) -> Example:
    """One table with little or nothing around it, as under the option `area`."""
    if (own := _any_table(example, rng)) is None:
        return example
    outline = _outline(example, own, 1)
    kept = _cropped(example, outline + np.array([-30, 0, 30, 0]))
    kept = kept.take(np.flatnonzero(kept.labels[:, TABLE] == example.labels[own, TABLE][0]))
    rise = (outline[1] - rng.uniform(30, 90)) * (rng.random() < 0.5)
    return _mapped(kept, lambda x: x, lambda y: y - rise)


def _joined(one: Example, other: Example) -> Example:
    labels = other.labels.copy()
    labels[labels[:, TABLE] > 0, TABLE] += 100
    after = other.page.tokens._replace(
        order=other.page.tokens.order + 100_000,
        texts=other.page.tokens.texts + one.page.tokens.texts.max() + 1,
    )
    tokens = Tokens._make(map(np.concatenate, zip(one.page.tokens, after, strict=True)))
    edges = Edges._make(map(np.hstack, zip(one.page.edges, other.page.edges, strict=True)))
    drawings = np.hstack([one.page.drawings, other.page.drawings])
    right, bottom = 1.08 * tokens.boxes[:, 2:].max(axis=0)
    page = one.page._make(
        (tokens, edges, drawings, max(one.page.width, right), max(one.page.height, bottom))
    )
    return Example(page, np.concatenate([one.labels, labels]))


def _in_size_of(example: Example, size: float, own: np.ndarray) -> Example:
    scale = size / example.page.tokens.sizes[own].mean()
    tokens = example.page.tokens
    example = _mapped(example, lambda x: x * scale, lambda y: y * scale)
    scaled = {name: getattr(tokens, name) * scale for name in ("boxes", "sizes", "first_words")}
    return _with(example, **scaled)


def _stacked(upper: Example, lower: Example, rng: Generator) -> Example:
    """One page down to the end of a table, and another from the start of one."""
    above, below = _any_table(upper, rng), _any_table(lower, rng)
    if above is None or below is None or (lower.labels[below, HEADER] == 0).all():
        return upper
    size = upper.page.tokens.sizes[above].mean()
    lower = _in_size_of(lower, size, below)
    left, _, right, end = _outline(upper, above, 0.6)
    start_x, start, end_x, bottom = _outline(lower, below, 0.6)
    is_near_title = (lower.labels[:, TITLE] == 1) & (
        np.abs(lower.page.tokens.centres[1] - start + 2 * size) < 2 * size
    )
    start = _outline(lower, below | (is_near_title & (rng.random() < 0.7)), 0.6)[1]
    if _is_cut(upper, end) or _is_cut(lower, start):
        return upper
    upper = _cropped(upper, np.array([-1e4, end - rng.uniform(20, 70) * size, 1e4, end]))
    lower = _cropped(lower, np.array([-1e4, start, 1e4, bottom + rng.uniform(0, 15) * size]))
    scale = np.clip((right - left) / (end_x - start_x), 0.85, 1.25)
    step = end - start + rng.uniform(0.1, 2.5) * size
    lower = _mapped(lower, lambda x: (x - start_x) * scale + left, lambda y: y + step)
    return _joined(upper, lower)


def _is_cut(example: Example, y: float) -> bool:
    """Whether a table lies on both sides."""
    tables, is_above = example.labels[:, TABLE], example.page.tokens.centres[1] < y
    return bool((np.intersect1d(tables[is_above], tables[~is_above]) > 0).any())


def _side_by_side(left: Example, right: Example, rng: Generator) -> Example:
    """A table, and beside it a part of another page."""
    first, second = _any_table(left, rng), _any_table(right, rng)
    if first is None:
        return left
    size = left.page.tokens.sizes[first].mean()
    second = np.ones(len(right.labels), bool) if second is None else second
    right = _in_size_of(right, size, second)
    one, other = _outline(left, first, 0.6), _outline(right, second, 0.6)
    reach = np.array([1e4, rng.uniform(0, 8) * size, 1e4, rng.uniform(0, 8) * size])
    parts = [_cropped(e, box + reach * [-1, -1, 1, 1]) for e, box in ((left, one), (right, other))]
    step = parts[0].page.tokens.boxes[:, 2].max() - parts[1].page.tokens.boxes[:, 0].min()
    step += rng.uniform(2, 5) * size
    drop = one[1] - other[1] + rng.normal(0, 3) * size * (rng.random() < 0.6)
    return _joined(parts[0], _mapped(parts[1], lambda x: x + step, lambda y: y + drop))
