"""A corpus's real tables, typeset again in the generator's styles and among its furniture."""

import csv
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from pathlib import Path
from random import Random

from generator.draft import LEFT, UP, Draft, Row
from generator.sets import plan, write_set
from training.printed import MEASURED_ON

LAYOUTS = ["report"] * 4 + ["listing"] * 2 + ["paper", "stacked", "lone-table", "continuation"]
FIGURE = re.compile(r"[^\w]{0,3}\d[\d\s.,]*[^\w]{0,2}")
YEAR = re.compile(r"(19|20)\d\d")
UNPRINTABLE = re.compile(r"[^\n -~¡-¬®-ſ–—‘’“”•…€−]|[\^_]\{")  # in most of the fonts
Slots = list[list[str]]  # rows of texts, LEFT and UP


def retypeset(corpus: Path, out: Path, pages: int = 1000) -> None:
    documents = [
        drafts
        for tables in _documents(corpus)
        if (drafts := list(filter(None, map(_draft, tables))))
    ]
    source = partial(_excerpt, documents)
    for start in range(0, pages, 250):
        numbers = range(start, min(start + 250, pages))
        plans = [
            plan("tuning", 1000, n, layout=LAYOUTS[n % len(LAYOUTS)], source=source)
            for n in numbers
        ]
        write_set(out, plans)


def _documents(corpus: Path) -> Iterator[list[Slots]]:
    for path in sorted([*corpus.glob("web/*.truth.json"), *corpus.glob("office/*.truth.json")]):
        if not path.name.startswith(MEASURED_ON):
            yield [_slots(table["cells"]) for table in json.loads(path.read_bytes())["tables"]]
    for path in sorted(corpus.glob("spreadsheets/*.csv")):
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        rows = list(islice(csv.reader(lines, delimiter=max(",;\t", key=lines[0].count)), 200))
        if len(set(map(len, rows))) == 1:
            yield [
                _slots(
                    [[r, c, 1, 1, text] for r, row in enumerate(rows) for c, text in enumerate(row)]
                )
            ]


def _slots(cells: list[list]) -> Slots:
    """Without the rows and columns in which no text starts."""
    cells = [cell for cell in cells if cell[4].strip()]
    rows, cols = (sorted({cell[axis] for cell in cells}) for axis in (0, 1))
    slots = {}
    for row, col, rowspan, colspan, text in cells:
        for down, across in product(range(rowspan), range(colspan)):
            slots[row + down, col + across] = UP if down else LEFT
        slots[row, col] = re.sub(r"\s*\n\s*", "\n", re.sub(r"[^\S\n]+", " ", text)).strip(" \n!")
    return [[slots.get((row, col), "") for col in cols] for row in rows]


def _texts(row: list[str]) -> list[str]:
    return [text for text in row if text not in ("", LEFT, UP)]


def _draft(slots: Slots) -> Draft | None:
    """None unless the table plainly has a header. The truths do not state one."""
    while slots and len(_texts(slots[0])) < 2 and UP not in slots[min(1, len(slots) - 1)]:
        slots = slots[1:]  # a title
    while slots and len(_texts(slots[-1])) < 2:
        slots = slots[:-1]  # a note
    if len(slots) < 3 or len(slots[0]) < 3 or any("$" in row for row in slots):
        return None
    depth = next(
        (
            n
            for n in (1, 2, 3)
            if LEFT not in slots[n - 1] and UP not in slots[min(n, len(slots) - 1)]
        ),
        0,
    )
    head = [text for row in slots[:depth] for text in _texts(row)]
    is_worded = all(
        len(t) < 60 and (YEAR.fullmatch(t) or not FIGURE.fullmatch(t)) and t[-1] != ":"
        for t in head
    )
    if (
        not (0 < depth < len(slots) - 1 and is_worded and all(slots[depth - 1][1:]))
        or UP in slots[0]
    ):
        return None
    body = [row for row in slots[depth:] if row not in slots[:depth]]
    columns = "".join(_column_kind(_texts(list(column))) for column in zip(*body, strict=True))
    rows = [Row("head", row) for row in slots[:depth]] + [Row(_role(row), row) for row in body]
    return Draft(columns, rows) if body else None


def _column_kind(texts: list[str]) -> str:
    longest = max(map(len, texts), default=0)
    if longest < 20 and sum(bool(FIGURE.fullmatch(text)) for text in texts) > 0.7 * len(texts):
        return "n"
    return "c" if longest < 11 else "t"


def _role(row: list[str]) -> str:
    if _texts(row) == row[:1] and UP not in row and row[1] == LEFT:
        return "section"
    return "total" if re.match(r"(?i)(sub|grand )?totals?\b", row[0]) else "data"


def _excerpt(documents: list[list[Draft]], rng: Random, size: int) -> Draft:
    """Some rows and columns of a table, cut where no cell is merged."""
    while True:
        drafts = [rng.choice(rng.choice(documents)) for _ in range(3)]
        columns, rows = max(drafts, key=lambda draft: min(len(draft.rows), max(size, 6)))
        head = [row for row in rows if row.role == "head"]
        starts = [at for at, row in enumerate(rows) if at >= len(head) and UP not in row.texts]
        start = rng.choice([at for at in starts if at <= len(rows) - size] or [len(head)])
        end = next((at for at in starts if at >= start + size), len(rows))
        rows = head + rows[start:end]
        kept = _some_columns(rng, rows)
        rows = [Row(row.role, [row.texts[col] for col in kept]) for row in rows]
        texts = [text for row in rows for text in row.texts]
        is_dense = all(len(_texts(row.texts)) > (row.role == "data") for row in rows)
        if (
            is_dense
            and rows[-1].role != "section"
            and max(map(len, texts)) < 400
            and not UNPRINTABLE.search(" ".join(texts))
        ):
            return Draft("".join(columns[col] for col in kept), rows)


def _some_columns(rng: Random, rows: list[Row]) -> list[int]:
    """The first group of merged columns, and some of the others."""
    groups: list[list[int]] = []
    for col in range(len(rows[0].texts)):
        if groups and any(row.texts[col] == LEFT for row in rows if row.role != "section"):
            groups[-1].append(col)
        else:
            groups.append([col])
    others = rng.sample(groups[1:], min(len(groups) - 1, rng.choice([2, 3, 4, 5, 7, 10, 14])))
    return sorted(col for group in [groups[0], *others] for col in group)
