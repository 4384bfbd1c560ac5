"""A sketched table set on the page, with its truth."""

from itertools import accumulate

from gridwright.core.grid import Box
from gridwright.layout.page import outline_of
from gridwright.text.kinds import Kind, kind_of
from training.sketches.content import Content, SketchCell
from training.sketches.pen import SIZE, Pen
from training.sketches.ruling import draw_ruling
from training.sketches.style import Style

_ROW_RULES = "grid", "sheet", "rows"


class TableSketch:
    """Its columns are measured once, so that several parts can share them."""

    def __init__(self, pen: Pen, style: Style, content: Content, room: float) -> None:
        rng, self.pen, self.style, self.depth = pen.rng, pen, style, content.depth
        self.width = width = max(cell.col + cell.colspan for cell in content.cells)
        self.cells = [self._restyled(cell) for cell in content.cells]
        self.is_turned = style.has_turned_heads and width > 6 and len(self.cells) > 6 * width
        self.aligns = [self._align(col) for col in range(width)]
        texts = max(1, sum(align < 1 for align in self.aligns))
        self._widest = max(content.room, rng.uniform(60, max(90, 1.3 * room / texts)))
        self._widest_head = rng.choice([rng.uniform(25, 70), self._widest])
        if style.ruling == "grid" and rng.random() < 0.06:
            self._break_figures(rng.randrange(width))
        self.lines = {cell: self._wrapped(cell) for cell in self.cells}
        sized = [cell for cell in self.cells if cell.role != "section" or style.has_walls]
        needs = {(c, c.col, c.colspan): self._extent(c)[0] + style.gap for c in sized}
        sizes = _sizes(needs, width, style.gap)
        if rng.random() < 0.35:  # the columns of figures are alike
            even = max([s for s, align in zip(sizes, self.aligns, strict=True) if align], default=0)
            sizes = [
                even if a and even < 90 else s for s, a in zip(sizes, self.aligns, strict=True)
            ]
        spare = max(room - sum(sizes), 0) * (rng.random() < 0.55)
        shares = rng.choice([[1] * width, [1] + [0] * width, [rng.random() for _ in sizes]])
        sizes = [size + spare * n / sum(shares) for size, n in zip(sizes, shares, strict=False)]
        self.xs = [0, *accumulate(sizes)]

    def _restyled(self, cell: SketchCell) -> SketchCell:
        """The truth has a merged cell only where the page shows it."""
        style, shows = self.style, self.style.ruling in (*_ROW_RULES, "groups")
        if cell.role == "section" and style.ruling != "sheet":
            spans = style.section_align or style.ruling in ("grid", "groups")
            return cell._replace(colspan=self.width if spans else 1)
        if cell.role == "head" and cell.rowspan > 1 and not shows and style.head_level == 1:
            return cell._replace(row=cell.row + cell.rowspan - 1, rowspan=1)
        return cell

    def _align(self, col: int) -> float:
        rng, body = self.pen.rng, [c for c in self.cells if c.col == col and c.role != "head"]
        if col and 2 * sum(kind_of(cell.text) != Kind.TEXT for cell in body) >= len(body):
            return self.style.figure_align if rng.random() < 0.9 else rng.choice([0, 0.5, 1])
        return 0.5 * (
            rng.random() < (0.25 if col else 0.1) * (self.style.figure_align == 0.5) + 0.05
        )

    def _break_figures(self, col: int) -> None:
        """As in a cell too narrow for them."""
        rng, length = self.pen.rng, self.pen.rng.randint(6, 9)
        for n, cell in enumerate(self.cells):
            if cell.col == col > 0 and cell.row >= self.depth and cell.colspan == 1:
                text = f"{rng.uniform(1, 9) * 10 ** (length + rng.randint(-3, 0)):.2f}"
                self.cells[n] = cell._replace(text=f"{text[:length]}\n{text[length:]}")
                self.aligns[col] = 0

    def _stands_up(self, cell: SketchCell) -> bool:
        return self.is_turned and cell.role == "head" and cell.colspan == 1 and cell.col > 0

    def _wrapped(self, cell: SketchCell) -> list[str]:
        room = self._widest_head if cell.role == "head" else self._widest
        room = 400 if cell.role == "section" else room * cell.colspan
        room = 90 if self._stands_up(cell) or kind_of(cell.text) != Kind.TEXT else room
        return self.pen.wrap(cell.text, room, self.style.looks[cell.role])

    def _extent(self, cell: SketchCell) -> tuple[float, float]:
        lines, look = self.lines[cell], self.style.looks[cell.role]
        along = max(self.pen.width(line, look) for line in lines) + cell.indent * SIZE
        along += self.style.hang * (len(lines) > 1 and cell.col == 0)
        across = len(lines) * self.pen.pitch(look)
        return (across, along + 3) if self._stands_up(cell) else (along, across)

    def parts(self, most: int) -> list[list[SketchCell]]:
        """The rows in so many tables, each under the header."""
        inside = {row for c in self.cells for row in range(c.row + 1, c.row + c.rowspan)}
        inside |= {cell.row + 1 for cell in self.cells if cell.role == "section"}
        rows = sorted({cell.row for cell in self.cells if cell.row >= self.depth} - inside)
        starts = [self.depth, *rows[:: max(2, -(-len(rows) // most))][1:]]
        starts = starts[:-1] if len(starts) > 1 and starts[-1] == rows[-1] else starts
        head = [cell for cell in self.cells if cell.row < self.depth]
        return [
            head + [cell for cell in self.cells if start <= cell.row < stop]
            for start, stop in zip(starts, [*starts[1:], 10**6], strict=True)
        ]

    def draw(self, cells: list[SketchCell], x: float, y: float) -> tuple[dict, float]:
        """The truth, and where the table ends."""
        style, pen, start = self.style, self.pen, len(self.pen.words)
        used = sorted({row for cell in cells for row in range(cell.row, cell.row + cell.rowspan)})
        rows = {row: n for n, row in enumerate(used)}
        needs = {(c, rows[c.row], c.rowspan): self._extent(c)[1] + style.padding for c in cells}
        sections = {rows[cell.row] for cell in cells if cell.role == "section"}
        depth = sum(row < self.depth for row in used)
        lead = [style.section_gap * (n in sections and n > depth) for n in range(len(used))]
        if depth < len(used) and style.ruling not in _ROW_RULES:
            lead[depth] = pen.rng.choice([0, 0, pen.rng.uniform(0, 1.2) * SIZE])
        heights = _sizes(needs, len(used), 0.5 * SIZE)
        xs, ys = (
            [x + at for at in self.xs],
            list(accumulate(map(sum, zip(lead, heights, strict=True)), initial=y)),
        )
        cells = sorted(cells)
        placed = [cell._replace(row=rows[cell.row]) for cell in cells]
        boxes = []
        for cell, at in zip(cells, placed, strict=True):
            left, right = self._sides(cell, xs)
            box = left, ys[at.row] + lead[at.row], right, ys[at.row + cell.rowspan]
            boxes.append(self._write(cell, box))
        if style.is_written_by_line:
            pen.words[start:] = sorted(pen.words[start:], key=lambda w: (w.bottom // 5, w.left))
        draw_ruling(pen, style, placed, xs, ys, depth)
        stated = [[c.row, c.col, c.rowspan, c.colspan, c.text] for c in placed]
        return {"cells": stated, "boxes": boxes, "header_rows": depth}, ys[-1]

    def _sides(self, cell: SketchCell, xs: list[float]) -> tuple[float, float]:
        inset = min(self.style.gap / 2, 0.6 * SIZE) if self.style.has_walls else self.style.gap / 2
        return xs[cell.col] + inset, xs[cell.col + cell.colspan] - inset

    def _placing(self, cell: SketchCell) -> tuple[float, float]:
        """Across and down."""
        style, align = self.style, self.aligns[cell.col]
        if cell.role == "head":
            own = align if style.head_align is None or cell.col == 0 else style.head_align
            level = style.head_level or 0.5 * (cell.rowspan > 1 and not style.has_walls)
            return style.group_align if cell.colspan > 1 else own, level
        if cell.role == "section":
            return style.section_align * (cell.colspan > 1), 1
        is_shown = style.ruling in _ROW_RULES and style.level == 0
        level = style.level if cell.rowspan == 1 else 0.5 * (not is_shown)
        return 0.5 if cell.colspan > 1 else align, level if cell.level is None else cell.level

    def _write(self, cell: SketchCell, box: Box) -> Box:
        pen, style, (left, top, right, bottom) = self.pen, self.style, box
        lines, look, (align, level) = self.lines[cell], style.looks[cell.role], self._placing(cell)
        pitch, boxes = pen.pitch(look), []
        if self._stands_up(cell):
            x = (left + right - len(lines) * pitch) / 2
            return outline_of(
                pen.write_upward(line, x + n * pitch, bottom - 2, look)
                for n, line in enumerate(lines)
            )
        spare = bottom - top - style.padding - len(lines) * pitch
        top += (style.padding + pitch - look.size) / 2 + level * spare
        for n, line in enumerate(lines):
            y = top + n * pitch
            if line[0] == "$" and line[1:].strip() and style.has_signs_apart and align == 1:
                boxes.append(pen.write("$", left - style.gap / 3 * (not style.has_walls), y, look))
                line = line[1:].strip()
            x = left + align * (right - left - pen.width(line, look))
            if align == 0 and cell.col == 0 and cell.role != "head":
                x += cell.indent * SIZE + style.hang * (n > 0)
            x += 0.3 * SIZE * (align == 1 and line[-1] == ")" and not pen.is_typewriter)
            boxes.append(pen.write(line, x, y, look))
        return outline_of(boxes)


def _sizes(needs: dict[tuple, float], count: int, least: float) -> list[float]:
    """Of the columns or rows, from what each cell needs over so many from its first."""
    sizes = [least] * count
    for (_, first, span), need in sorted(needs.items(), key=lambda each: each[0][2]):
        lack = max(0, need - sum(sizes[first : first + span]))
        sizes[first : first + span] = [size + lack / span for size in sizes[first : first + span]]
    return sizes
