"""Small, plain pages that are set directly as words. They cost next to nothing, and hold the
model to the simple cases, which real pages seldom show."""

from collections.abc import Callable
from random import Random

from generator import words
from gridwright.layout.page import Page
from training.sketches.pen import SIZE, Pen
from training.sketches.tables import STYLES, TableSketch
from training.sources import PageTruth


def sketch(rng: Random) -> tuple[Page, PageTruth]:
    pen, style, tables = Pen(rng), rng.choice(STYLES), []
    left, top = (
        rng.uniform(30, 100),
        rng.choice([rng.uniform(30, 100)] * 2 + [rng.uniform(100, 600)]),
    )
    right, bottom = left, top
    columns = rng.choice([1, 1, 1, 1, 2])
    for _ in range(columns):
        start, y = len(pen.words), top
        room = rng.uniform(350, 520) / columns
        for _ in range(rng.choice([1, 1, 1, 2, 2, 3, 4])):
            y = _block(pen, left, y, room, style, tables, is_guarded=columns > 1 or y > top)
            y += SIZE * rng.choice([rng.uniform(0.8, 1.6), rng.uniform(1, 4)])
        right = max(left + room * rng.randint(0, 1), *(word.right for word in pen.words[start:]))
        right = max([right, *(rule.right for rule in pen.rules)])
        left, bottom = right + SIZE * rng.uniform(2, 4), max(bottom, y)
    size = max(right + 40, rng.uniform(595, 700)), max(bottom + 40, rng.uniform(790, 850))
    return Page(1, *size, pen.words, pen.rules, pen.fills), PageTruth(tables, [])


def _block(
    pen: Pen, x: float, y: float, room: float, style: str, tables: list[dict], *, is_guarded: bool
) -> float:
    """Set a table or something else, and return where it ends.

    Near another table, one needs a header to be told from it; `is_guarded` says so.
    """
    rng, choice = pen.rng, pen.rng.random()
    if choice < 0.14:
        return _list(pen, x, y, room)
    table = TableSketch(pen, room, style)
    if (
        choice < 0.3
        or (is_guarded and not table.depth)
        or (style == "none" and is_guarded and rng.random() < 0.5)
    ):
        if rng.random() < 0.4:
            y = (
                pen.paragraph(words.title(rng), x, y, room, bold=rng.random() < 0.6)[3]
                + pen.pitch
                - SIZE
            )
        return pen.paragraph(words.prose(rng, 3), x, y, room)[3]
    title, notes = None, []
    if rng.random() < 0.35:
        text = rng.choice([f"Table {rng.randint(1, 9)}: ", "", ""]) + words.title(rng, 2)
        title = pen.paragraph(text, x, y, room, bold=text[:5] != "Table" or rng.random() < 0.3)
        y = title[3] + SIZE * rng.uniform(0.2 if text[:5] == "Table" else 0.6, 1.6)
    indent = max(0, room - table.xs[-1]) / 2 if rng.random() < 0.25 else -table.gap / 2
    truth = table.draw(x + indent, y)
    y += table.ys[-1]
    if (after := rng.random()) < 0.12:
        text = rng.choice(["Source: ", "Note: ", "* ", "(1) "]) + words.sentence(rng)
        notes = [pen.paragraph(text, x, y + rng.uniform(2, 12), room)]
        y = notes[0][3]
    elif after < 0.3:
        y = pen.paragraph(words.prose(rng, 2), x, y + SIZE * rng.uniform(0.3, 1.6), room)[3]
    tables.append(truth | {"title_box": title, "note_boxes": notes})
    return y


def _list(pen: Pen, x: float, y: float, room: float) -> float:
    """Something with two columns that is no table."""
    rng, number = pen.rng, pen.rng.randint(1, 9)
    marker = rng.choice(["•", "–", "{}.", "({})", "[{}]", "Step {}", "[@@##]", "<name>:", "§ {}"])
    kinds: list[Callable[[int], tuple[str, str]]] = [
        lambda n: (words.fill(rng, marker.format(n + 1)), words.prose(rng, 2)),
        lambda n: (words.fill(rng, marker.format(n + 1)), words.sentence(rng)),
        lambda n: (
            f"{rng.choice(words.NOUNS)} {words.fill(rng, '[-x;~;--all]')}",
            "# " + words.phrase(rng, 2),
        ),
        lambda n: (words.title(rng, 2), str(number + 3 * n + rng.randint(0, 2))),  # contents
    ]
    kind = rng.choice(kinds)
    items = [kind(n) for n in range(rng.randint(6, 12) if kind is kinds[-1] else rng.randint(2, 6))]
    indent = max(pen.width(first) for first, _ in items) + SIZE * rng.uniform(0.6, 3)
    for first, rest in items:
        bold = kind is kinds[-1] and rng.random() < 0.15
        pen.write(first, x, y, bold=bold)
        start = max(room, indent + 40) - pen.width(rest) if kind is kinds[-1] else indent
        y = (
            pen.paragraph(rest, x + start, y, max(room - indent, 150), bold=bold)[3]
            + pen.pitch
            - SIZE
        )
    return y
