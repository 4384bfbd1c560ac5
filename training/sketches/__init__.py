"""Pages that are set directly as words. They cost next to nothing, so there can be very many."""

from collections.abc import Callable
from random import Random

from gridwright.layout.page import Page
from training.sketches.content import Content, invented
from training.sketches.others import OTHERS
from training.sketches.pen import SIZE, Pen
from training.sketches.style import Style
from training.sketches.surroundings import with_surroundings
from training.sketches.tables import TableSketch
from training.sources import PageTruth

_ENOUGH_WORDS = 170
_Source = Callable[[Random], Content]


def sketch(rng: Random, source: _Source = invented) -> tuple[Page, PageTruth]:
    """`source` says what its tables hold."""
    pen, tables = Pen(rng), []
    style, columns, left = Style(pen), rng.choice([1, 1, 1, 1, 1, 2]), rng.uniform(30, 100)
    bottom = top = rng.choice([rng.uniform(30, 100)] * 2 + [rng.uniform(100, 600)])
    for _ in range(columns):
        y, room, start, was_table = top, rng.uniform(350, 540) / columns, len(pen.words), False
        for _ in range(rng.choice([1, 1, 2, 2, 3, 4])):
            if is_table := rng.random() < 0.68:
                content = source(rng)
                y = _tables(pen, style, content, left, y, room, tables, is_guarded=was_table)
            else:
                y = rng.choice(OTHERS)(pen, left, y, room)
            is_close = style.has_frame or not (is_table or was_table) or rng.random() < 0.5
            y += SIZE * (rng.uniform(0.3, 1.6) if is_close else rng.uniform(1, 4))
            was_table = is_table
            if len(pen.words) - start > _ENOUGH_WORDS / columns:
                break
        right = max(thing.right for thing in (*pen.words, *pen.rules))
        left, bottom = right + SIZE * rng.uniform(2, 5), max(bottom, y)
        top += rng.choice([0, 0, rng.uniform(-2, 2) * SIZE])
    size = max(right + 40, rng.uniform(595, 700)), max(bottom + 40, rng.uniform(790, 850))
    return Page(1, *size, pen.words, pen.rules, pen.fills), PageTruth(tables, [])


def _tables(
    pen: Pen,
    style: Style,
    content: Content,
    x: float,
    y: float,
    room: float,
    tables: list[dict],
    *,
    is_guarded: bool,
) -> float:
    """One table, or its rows as several of the same columns. Gives where they end.

    Under another table, one without a header needs a title and some white to be told from it.
    """
    rng, table = pen.rng, TableSketch(pen, style, content, room)
    parts = table.parts(rng.choice([1, 1, 1, 1, 2, 3]))
    is_beside = len(parts) > 1 and content.depth and table.xs[-1] < 280 and rng.random() < 0.5
    title = rng.choice([0.5, 0.5, 1]) if len(parts) == 1 else rng.random() < 0.7
    x += max(0, room - table.xs[-1]) / 2 if rng.random() < 0.2 else -min(style.gap / 2, SIZE)
    end = y
    for cells in parts:
        needs_title = not content.depth and (is_guarded or len(parts) > 1)
        y += SIZE * rng.uniform(0.5, 2) * needs_title
        chance = 0 if is_beside else needs_title or title
        truth, bottom = with_surroundings(table, cells, content, x, y, chance)
        tables.append(truth)
        end, content = max(end, bottom), content._replace(title="")
        if is_beside:
            x += table.xs[-1] + SIZE * rng.uniform(1.5, 4)
        else:
            y = end + SIZE * rng.uniform(0.4, 2.5)
    return end
