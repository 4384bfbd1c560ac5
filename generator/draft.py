"""What a table says, before it has a look.

In a row, LEFT and UP stand for positions that the cell to the left or above covers. Leading spaces
indent a text, and a leading `!` makes it bold.
"""

from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import NamedTuple

LEFT, UP = "<left>", "<up>"


class Row(NamedTuple):
    # head, section, data or total; more: a further line of the record above; first: data that
    # starts a group; member: data with no rule above it; remark: a closing line across the table
    role: str
    texts: list[str]


class Draft(NamedTuple):
    columns: str  # a letter for each: t for text, n for numbers, c for short codes and marks
    rows: list[Row]


def header(paths: list[tuple[str, ...] | str]) -> list[Row]:
    """Header rows that merge what neighbouring paths share. A short path's end reaches down."""
    full = [path if isinstance(path, tuple) else (path,) for path in paths]

    def text(before: tuple[str, ...], path: tuple[str, ...], level: int) -> str:
        if level >= len(path):
            return UP
        shared = level < len(path) - 1 and before[: level + 1] == path[: level + 1]
        return LEFT if shared else path[level]

    return [
        Row("head", [text(before, path, level) for before, path in pairwise([(), *full])])
        for level in range(max(map(len, full)))
    ]


def data(*texts: str) -> Row:
    return Row("data", list(texts))


def section(text: str, width: int) -> Row:
    return Row("section", [text] + [LEFT] * (width - 1))


def grouped(label: str, rows: list[Row]) -> list[Row]:
    """The rows with one label beside them all."""
    return [Row(row.role, [UP if i else label, *row.texts]) for i, row in enumerate(rows)]


def split(draft: Draft, sizes: list[int]) -> list[Draft]:
    """Parts of about these many records, each under the whole header. No merge is cut."""
    head = [row for row in draft.rows if row.role == "head"]
    parts: list[list[Row]] = [[]]
    for row in draft.rows[len(head) :]:
        goes_on = row.role in ("more", "total") or UP in row.texts
        is_full = sum(each.role == "data" for each in parts[-1]) >= sizes[len(parts) - 1]
        if is_full and not goes_on and parts[-1][-1].role != "section" and len(parts) < len(sizes):
            parts.append([])
        parts[-1].append(row)
    return [draft._replace(rows=head + part) for part in parts]


def headless(draft: Draft) -> Draft:
    return draft._replace(rows=[row for row in draft.rows if row.role != "head"])


def number_format(rng: Random) -> Callable[..., str]:
    """One publisher's way with separators and minus signs."""
    marks = rng.choices([",.", ".,", "\xa0,", "\xa0.", "_."], [12, 3, 1, 1, 2])[0]
    negative = rng.choice(["({})", "-{}", "−{}"])
    spelling = str.maketrans({",": marks[0].strip("_"), ".": marks[1]})

    def write(value: float, places: int = 0) -> str:
        digits = f"{abs(value):,.{places}f}".translate(spelling)
        return negative.format(digits) if value < 0 else digits

    return write
