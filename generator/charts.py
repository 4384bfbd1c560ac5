"""Bar and line charts, whose grid lines and aligned numbers can pass for a table."""

from html import escape
from random import Random

from generator import words
from generator.model import Figure, Label, Shape, Stroke, Type
from generator.styles import PALETTES

AXIS, GRID = Stroke(0.6), Stroke(0.4, "#bbbbbb")
LEFT, TOP = 34, 12


def chart(rng: Random, room: float, type: Type) -> Figure:
    figure = Figure(min(room - 4, rng.uniform(220, 440)), rng.uniform(120, 200), type, [], [])
    right, bottom = figure.width - 8, figure.height - 34
    count = rng.randint(3, int(figure.width / 45))
    step = (right - LEFT) / count
    xs = [LEFT + step * (index + 0.5) for index in range(count)]
    _add_axes(rng, figure, xs, right, bottom)
    has_bars, has_values = rng.random() < 0.6, rng.random() < 0.5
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


def _add_key(figure: Figure, x: float, y: float, name: str, colour: str) -> None:
    figure.shapes.append(Shape(_box(x, y - 6, x + 6, y), fill=colour))
    figure.labels.append(Label(x + 9, y, name, "start"))


def _add_axes(rng: Random, figure: Figure, xs: list[float], right: float, bottom: float) -> None:
    ticks, unit, first = rng.randint(3, 6), rng.choice([0.2, 5, 20, 250]), words.year(rng)
    has_rows, has_columns = rng.random() < 0.7, rng.random() < 0.35
    for tick in range(ticks + 1):
        y = bottom - tick * (bottom - TOP) / ticks
        figure.shapes.append(Shape([(LEFT - 3, y), (right if has_rows else LEFT, y)], GRID))
        figure.labels.append(Label(LEFT - 5, y + 2.5, f"{tick * unit:g}", "end"))
    for index, x in enumerate(xs):
        figure.shapes.append(Shape([(x, TOP if has_columns else bottom), (x, bottom + 3)], GRID))
        figure.labels.append(Label(x, bottom + 12, str(first + index)))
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
