"""What a sketched table says."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from generator import words

Filler = Callable[[], str]

_NUMBERS = words.options(
    "{:.0f}|{:.0f}|{:,.0f}|{:,.0f}|{:.1f}|{:.2f}|{:,.2f}|{:.3f}|{:.1f}%|{:.0f} %|${:,.2f}|"
    "$ {:,.0f}|{:.2f} $|{:.0f} $|{:.2f} €|EUR {:.2f}|{:.1f} kg|{:.2f} ± 0.#|{:.1f} (#.#)|"
    "{:.2f}^**|<{:.0f}|{:.0f}–~|[{:.2f}, #.##]|{:.0f} ###"
)
_CODES = words.options(
    "@@##|@@-####|##/##/20##|20##-##-##|##.##.20##|20##|#|~|##:##|~ <month>|<month>|@|@#|#.#|"
    "@_#|@_@@|@^#|@(x, y)|σ_@|Q# 20##"
)
_STATES = words.options("Yes No|yes no|✓ ✗|– x|Open Closed Held|High Low|V mA °C ns|a b c d")


@dataclass
class SketchCell:
    row: int
    col: int
    text: str
    align: float = 0  # from 0 for left to 1 for right
    rowspan: int = 1
    colspan: int = 1
    bold: bool = False


def _number(rng: Random) -> Filler:
    pattern, top = rng.choice(_NUMBERS), 10 ** rng.choice([0.7, 1.3, 2, 3, 3, 4.5, 6])
    negative = rng.choice(["{}", "{}", "-{}", "({})"])

    def number() -> str:
        text = words.fill(rng, pattern.format(rng.uniform(0, top) * rng.choice([1, 1, 0.2])))
        return rng.choice([text] * 12 + [negative.format(text)] * 3 + ["—"])

    return number


def _cased(rng: Random, text: Filler) -> Filler:
    case = rng.choice([str.capitalize] * 4 + [str.lower, str.lower, str.title, str.upper])
    return lambda: case(text())


def _text(rng: Random) -> Filler:
    pattern, states = rng.choice(_CODES), rng.choice(_STATES).split()
    return rng.choice(
        [
            *[_cased(rng, lambda: rng.choice(words.NOUNS))] * 3,
            *[_cased(rng, lambda: words.phrase(rng))] * 3,
            *[_cased(rng, lambda: words.phrase(rng, rng.randint(1, 3)))] * 2,
            *[lambda: words.fill(rng, pattern)] * 3,
            lambda: words.name(rng),
            lambda: rng.choice(words.PLACES),
            lambda: rng.choice(states),
        ]
    )


def _column(rng: Random, col: int, figures: float) -> tuple[Filler, float]:
    """Its texts and their alignment."""
    if rng.random() < (figures if col else 0.06):
        return _number(rng), rng.choice([1, 1, 1, 0.5, 0])
    if col and rng.random() < 0.2:
        return lambda: "\n".join(words.sentence(rng) for _ in range(rng.choice([1, 1, 2]))), 0
    mixed = [_text(rng), _number(rng)][: 1 + (col and rng.random() < 0.2)]
    return lambda: rng.choice(mixed)(), rng.choice([0, 0, 0, 0.5])


def _header(rng: Random, aligns: list[float]) -> list[SketchCell]:
    width, bold, first = len(aligns), rng.random() < 0.5, words.year(rng)
    name = _cased(rng, lambda: rng.choice([rng.choice(words.NOUNS)] * 2 + [words.phrase(rng)]))
    suffix, are_years = rng.choice([""] * 6 + [" (%)", " ↑", " ($m)"]), rng.random() < 0.15
    names = [str(first + col) if are_years else name() + suffix for col in range(width)]
    names[0] = name() if rng.random() < 0.8 else ""
    if rng.random() < 0.4:
        aligns = [rng.choice([0, 0.5]), *[rng.choice([0, 0.5, 0.5])] * (width - 1)]
    size = rng.randint(2, 4)
    if width <= size or rng.random() < 0.6:
        return [SketchCell(0, c, names[c], aligns[c], bold=bold) for c in range(width)]
    start = width - size * rng.randint(1, (width - 1) // size)
    start -= start > 1 and rng.random() < 0.2
    groups = range(start, width - size + 1, size)
    is_tall, repeats = rng.random() < 0.5, rng.random() < 0.7
    cells = [SketchCell(0, col, name(), 0.5, colspan=size, bold=bold) for col in groups]
    for col in range(width):
        is_grouped = start <= col < groups[-1] + size
        text = names[start + (col - start) % size] if is_grouped and repeats else names[col]
        spans = is_tall and not is_grouped
        cells.append(SketchCell(1 - spans, col, text, aligns[col], 1 + spans, bold=bold))
    return cells


def table_cells(rng: Random, most_columns: int) -> tuple[list[SketchCell], int]:
    """With the number of header rows."""
    width = min(rng.choice([2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 9]), most_columns)
    figures, shared = rng.choice([0, 0.3, 0.7, 1, 1]), _column(rng, 1, 1)
    is_uniform = figures == 1 and rng.random() < 0.6
    columns = [shared if col and is_uniform else _column(rng, col, figures) for col in range(width)]
    cells = _header(rng, [align for _, align in columns]) if rng.random() < 0.88 else []
    row = depth = max((cell.row + 1 for cell in cells), default=0)
    blanks = [0, *(rng.choice([0, 0, 0, 0, 0.2, 0.6]) * (width > 2) for _ in range(width - 2)), 0]
    grouping = rng.choice([""] * 6 + ["sections", "sections", "labels", "labels"])
    is_bold, centred = rng.random() < 0.5, rng.random() < 0.4
    worded = [col for col in range(1, width - 1) if columns[col][1] == 0]
    if worded and rng.random() < 0.05:  # the rest of a row from the page before
        cells.append(SketchCell(row, rng.choice(worded), words.phrase(rng, 2)))
        row += 1
    for _ in range(rng.randint(1, 3) if grouping else 1):
        count = rng.randint(1, 5) if grouping else rng.choice([1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8])
        count, has_label = max(count, 3 * (not depth)), grouping == "labels" and width > 2
        if grouping == "sections" and row:  # as the first row, a label would be a title
            span = width if centred else 1
            cells.append(SketchCell(row, 0, words.title(rng, 2), centred / 2, 1, span, is_bold))
            row += 1
        elif has_label:
            cells.append(
                SketchCell(row, 0, columns[0][0](), columns[0][1], count if centred else 1)
            )
        cells += [
            SketchCell(row + n, col, fill(), align)
            for n in range(count)
            for col, (fill, align) in enumerate(columns)
            if (col or not has_label) and rng.random() >= blanks[col]
        ]
        row += count
    if figures and rng.random() < 0.2:
        own = [
            (0, "Total"),
            *((col, columns[col][0]()) for col in range(rng.randint(1, width - 1), width)),
        ]
        cells += [SketchCell(row, col, text, columns[col][1], bold=is_bold) for col, text in own]
    return [cell for cell in cells if cell.text], depth
