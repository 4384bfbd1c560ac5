"""Sketches of what is no table, though it has lines and columns."""

from collections.abc import Callable

from generator import words
from gridwright.layout.page import Fill, Rule
from training.sketches.pen import PLAIN, SIZE, Pen

_MARKERS = "•", "–", "{}.", "({})", "[{}]", "Step {}", "[@@##]", "<name>:", "§ {}"
_DETAILS = "<code>|<dd>/<mm>/<year>|<company>|<sentence>|<title>|No <noun> available.|<count>"


def prose(pen: Pen, x: float, y: float, room: float) -> float:
    """Like the others, it gives where it ends."""
    rng = pen.rng
    if rng.random() < 0.4:
        look = pen.look(bold=0.6, sizes=(1, 1, 1.2))
        y = pen.paragraph(words.title(rng), x, y, room, look)[3] + pen.pitch() - SIZE
    return pen.paragraph(words.prose(rng, 3), x, y, room)[3]


def items(pen: Pen, x: float, y: float, room: float) -> float:
    """A list, commented commands, or contents."""
    rng, number, marker = pen.rng, pen.rng.randint(1, 9), pen.rng.choice(_MARKERS)
    kinds: list[Callable[[int], tuple[str, str]]] = [
        lambda n: (words.fill(rng, marker.format(n + 1)), words.prose(rng, 2)),
        lambda n: (words.fill(rng, marker.format(n + 1)), words.sentence(rng)),
        lambda n: (words.fill(rng, "<noun> [-x;~;--all]"), "# " + words.phrase(rng, 2)),
        lambda n: (words.title(rng, 2), str(number + 3 * n + rng.randint(0, 2))),
    ]
    kind = rng.choice(kinds)
    is_contents = kind is kinds[-1]
    pairs = [kind(n) for n in range(rng.randint(6, 12) if is_contents else rng.randint(2, 6))]
    indent = max(pen.width(first) for first, _ in pairs) + SIZE * rng.uniform(0.6, 3)
    for first, rest in pairs:
        look = PLAIN._replace(bold=is_contents and rng.random() < 0.15)
        pen.write(first, x, y, look)
        start = max(room, indent + 40) - pen.width(rest) if is_contents else indent
        y = pen.paragraph(rest, x + start, y, max(room - indent, 150), look)[3] + pen.pitch() - SIZE
    return y


def details(pen: Pen, x: float, y: float, room: float) -> float:
    """A few labels with their values, perhaps beside an address."""
    rng, look, count = pen.rng, pen.look(bold=0.5), pen.rng.randint(1, 4)
    if room > 380 and rng.random() < 0.4:
        pen.paragraph(words.fill(rng, "<company>\n<street>\n##### <town>"), x, y, room / 2)
        x, room, count = x + room / 2, room / 2, max(count, 3)
    labels = [words.title(rng) + ":" for _ in range(count)]
    indent = max(pen.width(label, look) for label in labels) + SIZE * rng.uniform(0.6, 4)
    for label in labels:
        pen.write(label, x, y, look)
        value = words.any_of(rng, _DETAILS)
        y = pen.paragraph(value, x + indent, y, max(room - indent, 120))[3] + pen.pitch() - SIZE
    return y


def commands(pen: Pen, x: float, y: float, room: float) -> float:
    """Lines of a program, whose words line up by chance."""
    rng = pen.rng
    pattern = words.any_of(rng, "set {} {} at {}|> {}(x) {} {}|{} = {} + {}|let {} {} to {};")
    for _ in range(rng.randint(2, 6)):
        own = (words.any_of(rng, "<noun>|<word>|#|##") for _ in range(3))
        y = pen.write(pattern.format(*own), x, y)[1] + pen.pitch()
    return y


def bar_chart(pen: Pen, x: float, y: float, room: float) -> float:
    rng, count, step = pen.rng, pen.rng.randint(3, 8), pen.rng.choice([5, 10, 20, 100])
    ticks, rise, width = rng.randint(3, 6), SIZE * rng.uniform(1.2, 3), rng.uniform(25, 55)
    base, year, has_lines = y + SIZE + ticks * rise, words.year(rng), rng.random() < 0.5
    for tick in range(ticks + 1):
        text, at = str(tick * step), base - tick * rise
        pen.write(text, x + 20 - pen.width(text), at - SIZE / 2)
        pen.rules += [Rule(x + 24, at, x + 30 + count * width, at)] * (has_lines or not tick)
    label, has_values = rng.choice(["", "@", "<mon>", "Q#"]), rng.random() < 0.7
    for n in range(count):
        left, value = x + 32 + n * width, rng.uniform(0.2, 1) * ticks
        pen.fills.append(Fill(left, base - value * rise, left + 0.6 * width, base, 0x336699))
        if has_values:
            pen.write(f"{value * step:.0f}", left + 2, base - value * rise - 1.2 * SIZE)
        pen.write(words.fill(rng, label) or str(year + n), left, base + 3)
    return base + 1.5 * SIZE


OTHERS = prose, prose, prose, prose, items, items, details, details, commands, bar_chart
