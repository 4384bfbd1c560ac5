"""What a sketched table says: invented cells, in the patterns that real tables have."""

from collections.abc import Callable
from itertools import count
from random import Random
from typing import NamedTuple

from generator import words

Filler = Callable[[], str]

_NUMBERS = words.options(
    "{:.0f}|{:.0f}|{:.0f}|{:,.0f}|{:,.0f}|{:.1f}|{:.1f}|{:.2f}|{:,.2f}|{:.3f}|{:.1f}%|{:.2f}%|"
    "{:.0f} %|${:,.2f}|$ {:,.0f}|{:.2f} $|{:.0f} $|{:.2f} €|€ {:.2f}|EUR {:.2f}|{:.1f} kg|"
    "{:.2f} ± 0.#|{:.1f} (#.#)|{:.2f}^**|<{:.0f}|{:.0f}–~|[{:.2f}, #.##]|{:.0f} ###|{:.0f},##|"
    "{:.0f}.###,#|<mm>:<min>|({:.1f})"
)
_CODES = words.options(
    "@@##|@@-####|##/##/20##|20##-##-##|##.##.20##|20##|19##-##|#|~|~.|##:##|~ <month>|<month>|@|"
    "@#|#.#|@_#|@_@@|@^#|@(x, y)|σ_@|Q# 20##|<name> <name>|<NAME>, <name> @.|<company>|<street>|"
    "<town>|<word>|<word>|#######|[R;D;L;I]|<name>-~B"
)
_STATES = words.options("Yes No|yes no|✓ ✗|– x|Open Closed Held|High Low|V mA °C ns|a b c d|S O")
_GROUPS = (
    "<title>|<title>|<Noun>|<year>|<place>|[Three;Six;Nine] months ended <month> ~,|% change|"
    "Year ended ~ <month> <year>|<long>|[Actual;Projected;Male;Female;Total;Votes]|<NAME>"
)
_UNITS = "(%)|(No.)|$'000|£m|(kg)|(in ha)|Rs.|€|[mm]|(a)|(t/ha)|per cent|Mio. EUR|(000s)"
_TOTALS = "Total|Total|Total <phrase>|Subtotal|Grand Total|All <noun>s|Summe|Totaal|Net <noun>"


class SketchCell(NamedTuple):
    row: int
    col: int
    text: str
    rowspan: int = 1
    colspan: int = 1
    role: str = "body"  # or head, section, total
    indent: float = 0  # in text sizes
    level: float | None = None  # in its row, if not as the style has it


class Content(NamedTuple):
    cells: list[SketchCell]
    depth: int  # of the header
    title: str = ""
    note: str = ""
    room: float = 0  # that its texts get, at the least


def _number(rng: Random) -> Filler:
    pattern, top = rng.choice(_NUMBERS), 10 ** rng.choice([0.7, 1.3, 2, 3, 3, 4.5, 6])
    negative, gap = (
        rng.choice(["{}", "{}", "-{}", "({})"]),
        words.any_of(rng, "—|-|..|NA|(X)|0|n/a"),
    )

    def number() -> str:
        text = words.fill(rng, pattern.format(rng.uniform(0, top) * rng.choice([1, 1, 0.2])))
        return rng.choice([text] * 12 + [negative.format(text)] * 3 + [gap])

    return number


def _cased(rng: Random, text: Filler) -> Filler:
    case = rng.choice([str.capitalize] * 6 + [str.lower, str.title, str.title, str.upper])
    return lambda: case(text())


def _text(rng: Random) -> Filler:
    pattern, states = rng.choice(_CODES), rng.choice(_STATES).split()
    return rng.choice(
        [
            *[_cased(rng, lambda: rng.choice(words.NOUNS))] * 2,
            *[_cased(rng, lambda: words.phrase(rng))] * 2,
            *[_cased(rng, lambda: words.phrase(rng, rng.choice([1, 1, 1, 2, 2, 3])))] * 4,
            *[lambda: words.fill(rng, pattern)] * 4,
            lambda: words.name(rng),
            lambda: rng.choice(words.PLACES),
            lambda: rng.choice(states),
        ]
    )


def _column(rng: Random, col: int, figures: float) -> Filler:
    if rng.random() < (figures if col else 0.04):
        return _number(rng)
    if col and rng.random() < 0.2:
        return lambda: "\n".join(words.sentence(rng) for _ in range(rng.choice([1, 1, 2])))
    text, detail = _text(rng), rng.choice(_CODES + ["<phrase>", "<long>", "Ref. <code>"] * 4)
    if rng.random() < 0.12:  # a second line, as under an invoice's items
        return lambda: text() + rng.choice(["", "\n" + words.fill(rng, detail)])
    mixed = [text, _number(rng)][: 1 + (col and rng.random() < 0.2)]
    return lambda: rng.choice(mixed)()


def _header(rng: Random, width: int, stubs: int) -> list[SketchCell]:
    """Groups of any size, in up to three levels. One may stand over all the figures."""
    name = _cased(rng, lambda: words.any_of(rng, "<noun>|<noun>|<noun> <noun>|<phrase>|<name>"))
    year, suffix = words.year(rng), rng.choice([""] * 6 + [" (%)", " ↑", " ($m)", "\n$'000"])
    are_years, repeats = rng.random() < 0.15, rng.random() < 0.6
    names = [str(year - n) if are_years else name() + suffix for n in range(width)]
    depth = rng.choice([1, 1, 1, 2, 2, 2, 3]) if width - stubs > 1 else 1
    is_tall, cells = rng.random() < 0.5, []

    def leaf(level: int, col: int, text: str) -> None:
        row = level if is_tall else depth - 1
        cells.append(SketchCell(row, col, text, depth - row))

    def divide(level: int, start: int, stop: int) -> None:
        size, is_even, col = rng.randint(2, rng.choice([3, 4, 7])), rng.random() < 0.6, start
        while col < stop:
            span = min(size if is_even else rng.choice([1, 2, 2, 3, 4, 6]), stop - col)
            if level == 0 and col == start and rng.random() < 0.2:
                span = rng.choice([stop - start, 1])
            if level == depth - 1 or span == 1:
                leaf(level, col, names[col - start if repeats else col] if level else name())
                span = 1
            else:
                cells.append(SketchCell(level, col, words.any_of(rng, _GROUPS), 1, span))
                divide(level + 1, col, col + span)
            col += span

    if depth == 1:
        cells += [SketchCell(0, col, names[col]) for col in range(stubs, width)]
    else:
        divide(0, stubs, width)
    for col in range(stubs) if rng.random() < 0.8 else ():
        leaf(0, col, name())
    if (choice := rng.random()) < 0.1:
        mark = rng.choice(["({})", "{}"])
        cells += [SketchCell(depth, col, mark.format(col + 1)) for col in range(width)]
    elif choice < 0.18:
        cells += [SketchCell(depth, col, words.any_of(rng, _UNITS)) for col in range(stubs, width)]
    return [cell._replace(role="head") for cell in cells]


def invented(rng: Random) -> Content:
    width = rng.choice([2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 11, 14])
    figures, shared = rng.choice([0, 0.3, 0.7, 1, 1]) if width < 8 else 1, _number(rng)
    stubs, is_uniform = 1 + (width > 2 and rng.random() < 0.3), figures == 1 and rng.random() < 0.6
    columns = [
        _text(rng)
        if 0 < col < stubs
        else shared
        if col and is_uniform
        else _column(rng, col, figures)
        for col in range(width)
    ]
    cells = _header(rng, width, stubs) if rng.random() < 0.9 else []
    if stubs == 2 and rng.random() < 0.3:  # a number or a letter before each label
        numbers, mark = count(1), rng.choice(["{}", "{}.", "{}."])
        columns[0] = rng.choice([lambda: mark.format(next(numbers)), lambda: rng.choice("RDLI")])
    depth = max((cell.row + cell.rowspan for cell in cells), default=0)
    cells += _body(rng, columns, depth)
    if figures and rng.random() < 0.3:
        cells += _totals(rng, columns, cells[-1].row + 1, stubs)
    return Content(cells, depth)


def _body(rng: Random, columns: list[Filler], row: int) -> list[SketchCell]:
    width, has_header, cells = len(columns), row > 0, []
    sparse = [0, 0, 0, 0, 0, 0.2, 0.6] if rng.random() < 0.9 else [0.5]
    blanks = [0, *(rng.choice(sparse) * (width > 2) for _ in range(width - 1))]
    grouping = rng.choice(
        ["", "", "", "", "sections", "sections", "labels", "tree"][: 4 + 4 * has_header]
    )
    indent, sums = rng.choice([0, rng.uniform(0.4, 2)]), rng.random() < 0.25
    tall = rng.sample(range(width), rng.choice([0, 0, 1]) * (width > 2)) + [0] * (width > 2)
    tall, is_merged = set(tall) if grouping == "labels" else set(), rng.random() < 0.6
    if width > 2 and rng.random() < 0.04:  # the rest of a row from the page before
        cells.append(SketchCell(row, rng.randrange(1, width - 1), words.phrase(rng, 2)))
        row += 1
    for group in range(rng.randint(1, 4) if grouping else 1):
        rows = rng.randint(1, 4) if grouping else rng.choice([1, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8, 11])
        rows = max(rows, 3 * (not has_header))
        if grouping == "sections" and (group or rng.random() < 0.8):
            label = words.any_of(rng, "<title>|<title>|<title>:|<long>|<place>|~. <title>|<year>")
            cells.append(SketchCell(row, 0, label, role="section"))
            row += 1
        cells += [SketchCell(row, col, columns[col](), rows if is_merged else 1) for col in tall]
        for n in range(rows):
            is_in = grouping == "sections" or (grouping == "tree" and n > 0)
            role = "total" if grouping == "tree" and n == 0 else "body"
            own = [c for c in range(width) if c not in tall and rng.random() >= blanks[c]]
            cells += [
                SketchCell(row + n, c, columns[c](), 1, 1, role, indent * (is_in and c == 0))
                for c in own or [width - 1] * (width - 1 not in tall)
            ]
        row += rows
        if grouping == "sections" and sums and rows > 1:
            cells += _totals(rng, columns, row, 1)[:width]
            row = cells[-1].row + 1
    if not grouping and has_header and len(cells) > 2 * width and rng.random() < 0.04:
        cells += [SketchCell(row + n, 0, columns[0]()) for n in range(rng.randint(1, 2))]
    return sorted(cells)


def _totals(rng: Random, columns: list[Filler], row: int, stubs: int) -> list[SketchCell]:
    """One row, or an invoice's block under its last column."""
    width = len(columns)
    if width > 3 and rng.random() < 0.3:
        labels = words.some(rng, ["Subtotal", "Discount", "Shipping", "VAT 20%", "Total due"], 2, 4)
        col = rng.choice([0, width - 2, width - 2])
        return [
            SketchCell(row + n, c, text, role="total" if n == len(labels) - 1 else "body")
            for n, label in enumerate(labels)
            for c, text in ((col, label), (width - 1, columns[-1]()))
        ]
    first = rng.choice([min(stubs, width - 1)] * 2 + [rng.randint(1, width - 1)])
    own = [(0, words.any_of(rng, _TOTALS)), *((c, columns[c]()) for c in range(first, width))]
    return [SketchCell(row, col, text, role="total") for col, text in own[rng.random() < 0.1 :]]
