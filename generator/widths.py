"""Column widths in which nothing overflows and no number wraps."""

from math import radians, sin
from random import Random

from generator import measure
from generator.draft import Draft
from generator.model import Cell
from generator.styles import Style


def column_widths(
    rng: Random, cells: list[Cell], draft: Draft, room: float, style: Style
) -> list[float] | None:
    """None where the table cannot be set decently in the room."""
    size = style.type.size
    head_wrap, text_wrap = (
        size * rng.choice([3, 5, 7, 10, 16, 30]),
        size * rng.choice([11, 16, 22, 40]),
    )
    least, best = [size] * len(draft.columns), [size] * len(draft.columns)
    for cell in sorted(cells, key=lambda cell: cell.colspan):
        whole = measure.width(
            f"{cell.prefix}  {cell.text}" if cell.prefix else cell.text, cell.type
        )
        word = cell.hang + max(measure.width(word, cell.type) for word in cell.text.split(" "))
        if cell.angle:
            across = (cell.text.count("\n") + 1) * size * 1.2 / sin(radians(cell.angle))
            limits = across, across
        elif not style.wraps:
            limits = whole, whole
        elif draft.rows[cell.row].role == "head":
            limits = max(word, whole / 4), min(whole, head_wrap * cell.colspan)
        elif draft.columns[cell.col] == "t" or draft.rows[cell.row].role in ("section", "remark"):
            limits = (
                max(word, min(whole, size * 8), whole / 12),
                min(whole, text_wrap * cell.colspan),
            )
        else:
            limits = whole, whole
        padding = cell.padding["left"] + cell.padding["right"] + 0.5
        _widen(least, cell, limits[0] * measure.SLACK + padding)
        _widen(best, cell, limits[1] * measure.SLACK + padding)
    best = list(map(max, least, best))
    if sum(least) > room:
        return None
    if sum(best) > room:
        share = (room - sum(least)) / (sum(best) - sum(least))
        return [low + (high - low) * share for low, high in zip(least, best, strict=True)]
    widths = _stretched(rng, best, draft.columns, min(room, style.stretch * sum(best)))
    if 0 < style.close_column < len(widths):
        before = style.close_column - 1
        widths[before + 1] += widths[before] - best[before]
        widths[before] = best[before]
    return widths


def _widen(widths: list[float], cell: Cell, needed: float) -> None:
    covered = range(cell.col, cell.col + cell.colspan)
    lack = max(0.0, needed - sum(widths[col] for col in covered))
    for col in covered:
        widths[col] += lack / cell.colspan


def _stretched(rng: Random, widths: list[float], columns: str, room: float) -> list[float]:
    pull, even = rng.choice([1, 4, 12, 40]), room / len(widths)
    weights = rng.choice(
        [
            [pull if kind == "t" else 1 for kind in columns],
            [pull if col == 0 else 1 for col in range(len(columns))]
            if columns[0] == "t"
            else widths,
            [max(even - width, 0.01) for width in widths],  # towards equal columns
            [rng.random() ** 2 + 0.01 for _ in widths],
        ]
    )
    spare = (room - sum(widths)) / sum(weights)
    return [width + weight * spare for width, weight in zip(widths, weights, strict=True)]
