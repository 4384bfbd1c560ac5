"""A sketched table set on the page, with its truth."""

from itertools import accumulate

from gridwright.core.grid import Box
from gridwright.layout.page import Fill, Rule, outline_of
from training.sketches.content import SketchCell, table_cells
from training.sketches.pen import SIZE, Pen

STYLES = (
    "none",
    "none",
    "header",
    "header",
    "booktabs",
    "booktabs",
    "rows",
    "grid",
    "grid",
    "box",
    "groups",
)


class TableSketch:
    def __init__(self, pen: Pen, room: float, style: str) -> None:
        rng = pen.rng
        self.pen, self.style = pen, style
        self.cells, self.depth = table_cells(rng, max(2, int(room / 60)))
        self.gap = SIZE * rng.choice([rng.uniform(0.8, 1.5), rng.uniform(1, 3), rng.uniform(2, 6)])
        self.padding = SIZE * rng.choice([0, 0, rng.uniform(0, 0.5), rng.uniform(0.2, 1)])
        self.level = rng.choice([0, 0, 0, 0.5, 0.5, 1])  # of short cells in a tall row
        self.has_signs_apart = rng.random() < 0.7
        width = max(cell.col + cell.colspan for cell in self.cells)
        widest = max(rng.uniform(80, 260), room / width)
        narrow = rng.random() < 0.4  # headings wrap
        self.lines = [
            pen.wrap(
                cell.text, 55 if narrow and cell.row < self.depth and cell.colspan == 1 else widest
            )
            for cell in self.cells
        ]
        if style == "grid" and rng.random() < 0.15:
            self._break_figures(rng.randrange(width))
        if style == "groups":  # records that share a box are told apart by standing level
            self.level = 0
        widths = [max(map(pen.width, lines)) + self.gap for lines in self.lines]
        heights = [len(lines) * pen.pitch + self.padding for lines in self.lines]
        self.xs = _boundaries([(c.col, c.colspan) for c in self.cells], widths, self.gap)
        self.ys = _boundaries([(c.row, c.rowspan) for c in self.cells], heights, pen.pitch)

    def _break_figures(self, col: int) -> None:
        """As in a cell too narrow for them."""
        rng, length = self.pen.rng, self.pen.rng.randint(6, 9)
        for cell, lines in zip(self.cells, self.lines, strict=True):
            if cell.col == col > 0 and cell.row >= self.depth:
                cell.text = f"{rng.uniform(1, 9) * 10 ** (length + rng.randint(-3, 0)):.2f}"
                lines[:] = filter(None, [cell.text[:length], cell.text[length:]])
                cell.align = 0

    def draw(self, x: float, y: float) -> dict:
        xs, ys = [x + at for at in self.xs], [y + at for at in self.ys]
        order = sorted(zip(self.cells, self.lines, strict=True), key=lambda c: (c[0].row, c[0].col))
        boxes = [self._write(cell, lines, xs, ys) for cell, lines in order]
        self._rule(xs, ys)
        cells = [[c.row, c.col, c.rowspan, c.colspan, c.text] for c, _ in order]
        return {"cells": cells, "boxes": boxes, "header_rows": self.depth}

    def _write(self, cell: SketchCell, lines: list[str], xs: list[float], ys: list[float]) -> Box:
        pen, boxes = self.pen, []
        left, right = xs[cell.col] + self.gap / 2, xs[cell.col + cell.colspan] - self.gap / 2
        spare = ys[cell.row + cell.rowspan] - ys[cell.row] - self.padding - len(lines) * pen.pitch
        level = 0.5 if cell.rowspan > 1 else self.level or (cell.row < self.depth and self.gap > 15)
        top = ys[cell.row] + (self.padding + pen.pitch - SIZE) / 2 + level * spare
        for number, line in enumerate(lines):
            y = top + number * pen.pitch
            if line.startswith("$ ") and self.has_signs_apart and cell.align == 1:
                boxes.append(pen.write("$", left - self.gap / 2 * (self.style != "grid"), y))
                line = line[2:]
            x = left + cell.align * (right - left - pen.width(line))
            boxes.append(pen.write(line, x, y, bold=cell.bold))
        return outline_of(boxes)

    def _rule(self, xs: list[float], ys: list[float]) -> None:
        pen, rng, style, last = self.pen, self.pen.rng, self.style, len(ys) - 1
        labels = [
            c.row
            for c in self.cells
            if c.col == 0 and c.row > self.depth and (c.rowspan > 1 or c.colspan > 1)
        ]
        frame = [0, self.depth, last, *labels * rng.randint(0, 1)]
        rows = {
            "none": [],
            "header": [self.depth] * bool(self.depth),
            "booktabs": frame,
            "box": frame,
        }
        rows["groups"] = [
            0,
            last,
            *(r for r in range(last) if r <= self.depth or rng.random() < 0.4),
        ]
        for row in rows.get(style, range(last + 1)):
            covered = {c.col for c in self.cells if c.row < row < c.row + c.rowspan}
            cols = (col for col in range(len(xs) - 1) if col not in covered)
            pen.rules += [Rule(xs[col], ys[row], xs[col + 1], ys[row]) for col in cols]
        inner = style in ("grid", "groups") or (style in ("box", "booktabs") and rng.random() < 0.3)
        for col, x in enumerate(xs):
            if inner if 0 < col < len(xs) - 1 else style in ("grid", "groups", "box"):
                covered = {c.row for c in self.cells if c.col < col < c.col + c.colspan}
                pen.rules += [Rule(x, ys[r], x, ys[r + 1]) for r in range(last) if r not in covered]
        if rng.random() < 0.5:
            for cell in (c for c in self.cells if c.colspan > 1 and c.row < self.depth):
                left, right = xs[cell.col] + 3, xs[cell.col + cell.colspan] - 3
                pen.rules.append(Rule(left, ys[1], right, ys[1]))
        if self.depth and rng.random() < 0.15:
            pen.fills.append(Fill(xs[0], ys[0], xs[-1], ys[self.depth], 0xDDDDDD))


def _boundaries(spans: list[tuple[int, int]], needs: list[float], least: float) -> list[float]:
    sizes = [least] * max(map(sum, spans))
    for (first, count), need in sorted(zip(spans, needs, strict=True), key=lambda s: s[0][1]):
        lack = max(0, need - sum(sizes[first : first + count]))
        sizes[first : first + count] = [
            size + lack / count for size in sizes[first : first + count]
        ]
    return [0, *accumulate(sizes)]
