"""Charts and diagrams, whose grid lines and aligned numbers can pass for a table."""

from html import escape
from itertools import pairwise, product
from math import cos, sin, tau
from random import Random

from generator import words
from generator.model import Figure, Label, Shape, Stroke, Type
from generator.styles import PALETTES

AXIS, GRID = Stroke(0.6), Stroke(0.4, "#bbbbbb")
LEFT, TOP = 34, 12


def chart(rng: Random, room: float, type: Type) -> Figure:
    figure = Figure(min(room - 4, rng.uniform(220, 440)), rng.uniform(100, 190), type, [], [])
    right, bottom = figure.width - 8, figure.height - 34
    count = rng.randint(3, max(3, int(figure.width / 32)))
    step = (right - LEFT) / count
    xs = [LEFT + step * (index + 0.5) for index in range(count)]
    _add_axes(rng, figure, xs, right, bottom)
    has_bars, has_values = rng.random() < 0.6, rng.random() < 0.5
    if rng.random() < 0.25:
        return _stacked(rng, figure, xs, step, bottom)
    for series, (colour, _) in enumerate(rng.sample(PALETTES, rng.randint(1, 3))):
        points = [(x, rng.uniform(TOP + 8, bottom - 8)) for x in xs]
        if has_bars:
            points = [(x + (series - 1) * step / 4, y) for x, y in points]
            bars = (_box(x - step / 9, y, x + step / 9, bottom) for x, y in points)
            figure.shapes.extend(Shape(bar, fill=colour) for bar in bars)
        else:
            figure.shapes.append(Shape(points, Stroke(1.2, colour)))
        if has_values:
            figure.labels.extend(Label(x, y - 3, f"{bottom - y:.0f}") for x, y in points)
        x = LEFT + series * (right - LEFT) / 3
        _add_key(figure, x, bottom + 26, rng.choice(words.NOUNS), colour)
    return figure


def _stacked(rng: Random, figure: Figure, xs: list[float], step: float, bottom: float) -> Figure:
    """Bars in layers, whose values stand nearly in rows."""
    layers = rng.sample(PALETTES, rng.randint(2, 4))
    for x in xs:
        y = bottom
        for _, colour in layers:
            top = y - (bottom - TOP) / len(layers) * rng.uniform(0.7, 1)
            figure.shapes.append(Shape(_box(x - step / 3, top, x + step / 3, y), fill=colour))
            figure.labels.append(Label(x, (y + top) / 2 + 2, f"{y - top:.0f}%"))
            y = top
    return figure


def lying_bars(rng: Random, room: float, type: Type) -> Figure:
    count, colour = rng.randint(3, 10), rng.choice(PALETTES)[0]
    figure = Figure(min(room - 4, 380), count * 15 + 20, type, [], [])
    reach = figure.width - 110
    for row, share in enumerate(sorted((rng.random() for _ in range(count)), reverse=True)):
        y, end = row * 15, 84 + reach * share
        figure.labels.append(Label(80, y + 9, words.any_of(rng, "<Noun>|<town>"), "end"))
        figure.shapes.append(Shape(_box(84, y + 2, end, y + 12), fill=colour))
        figure.labels.append(Label(end + 3, y + 9, f"{share * 80:.1f}", "start"))
    for tick in range(5 * rng.randint(0, 1)):
        figure.labels.append(Label(84 + reach * tick / 4, count * 15 + 12, str(tick * 20)))
    return figure


def pie(rng: Random, room: float, type: Type) -> Figure:
    figure, count = Figure(min(room - 4, 260), 110, type, [], []), rng.randint(3, 6)
    cuts = [0, *sorted(rng.sample(range(3, 58, 3), count - 1)), 60]

    def at(sixtieth: float, radius: float) -> tuple[float, float]:
        return 55 + radius * sin(sixtieth * tau / 60), 55 - radius * cos(sixtieth * tau / 60)

    for number, (start, end) in enumerate(pairwise(cuts)):
        arc, colour = [at(step, 38) for step in range(start, end + 1)], PALETTES[number][0]
        figure.shapes.append(Shape([(55, 55), *arc], fill=colour))
        figure.labels.append(Label(*at((start + end) / 2, 47), f"{(end - start) / 60:.0%}"))
        _add_key(figure, 118, 25 + 13 * number, rng.choice(words.NOUNS), colour)
    return figure


def diagram(rng: Random, room: float, type: Type) -> Figure:
    """Named boxes with lines between them, as in a flow chart or a circuit."""
    across, down = max(2, min(int(room // 80), rng.randint(2, 5))), rng.randint(2, 4)
    figure = Figure(across * 78, down * 42, type, [], [])
    for row, col in product(range(down), range(across)):
        x, y = col * 78 + rng.choice([2, 2, 8]), row * 42 + 2
        if rng.random() < 0.75:
            outline = _box(x, y, x + 62, y + 26)
            figure.shapes.append(Shape([*outline, outline[0]], AXIS))
            figure.shapes.append(Shape([(x + 31, y + 26), (x + 31, y + 39)], AXIS))
            for line in range(rng.randint(1, 2)):
                text = words.any_of(rng, "<Noun>|<code>|~ kΩ|@@@")
                figure.labels.append(Label(x + 31, y + 11 + 9 * line, text))
    return figure


def _add_key(figure: Figure, x: float, y: float, name: str, colour: str) -> None:
    figure.shapes.append(Shape(_box(x, y - 6, x + 6, y), fill=colour))
    figure.labels.append(Label(x + 9, y, name, "start"))


def _add_axes(rng: Random, figure: Figure, xs: list[float], right: float, bottom: float) -> None:
    ticks, unit, first = rng.randint(3, 6), rng.choice([0.2, 5, 20, 250]), words.year(rng)
    form = rng.choice(["{:g}", "{:g}", "{:g}%", "${:,g}"])
    has_rows, has_columns = rng.random() < 0.7, rng.random() < 0.35
    for tick in range(ticks + 1):
        y = bottom - tick * (bottom - TOP) / ticks
        figure.shapes.append(Shape([(LEFT - 3, y), (right if has_rows else LEFT, y)], GRID))
        figure.labels.append(Label(LEFT - 5, y + 2.5, form.format(tick * unit), "end"))
    name = rng.choice(["", "", "<mon>", "Q#", "@@@", "~0"])
    for index, x in enumerate(xs):
        figure.shapes.append(Shape([(x, TOP if has_columns else bottom), (x, bottom + 3)], GRID))
        figure.labels.append(Label(x, bottom + 12, words.fill(rng, name) or str(first + index)))
    outline = _box(LEFT, TOP, right, bottom)
    figure.shapes.append(Shape(rng.choice([outline[:3], [*outline, outline[0]]]), AXIS))


def _box(left: float, top: float, right: float, bottom: float) -> list[tuple[float, float]]:
    return [(left, top), (left, bottom), (right, bottom), (right, top)]


def svg(figure: Figure) -> str:
    width, height, type = figure[:3]
    font = f'font-family="{type.family}" font-size="{type.size}"'
    labels = (
        f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {font}>{escape(text)}</text>'
        for x, y, text, anchor in figure.labels
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.1f}pt" height="{height:.1f}pt" '
        f'viewBox="0 0 {width:.1f} {height:.1f}">'
        f"{''.join(map(_svg_shape, figure.shapes))}{''.join(labels)}</svg>"
    )


def _svg_shape(shape: Shape) -> str:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in shape.points)
    if shape.stroke is None:
        return f'<polygon points="{points}" fill="{shape.fill}"/>'
    width, colour, _ = shape.stroke
    return f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
