"""Pages drawn on ReportLab's canvas, in the many ways of report writers and printer drivers.

Each page has its own order of text, and its own way to draw rules.
"""

import math
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from itertools import accumulate, groupby
from random import Random
from typing import NamedTuple

from reportlab.lib.colors import HexColor
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from generator import measure
from generator.model import (
    Block,
    Cell,
    Columns,
    Figure,
    Page,
    Shape,
    Stroke,
    Table,
    Text,
    Type,
    stretches,
)

DASHES = {"dotted": [0.6, 1.5], "dashed": [3, 2]}
RISES = {"": 0.0, "^": 0.35, "_": -0.15}
SHARES = {"center": 0.5, "middle": 0.5, "right": 1.0, "end": 1.0, "bottom": 1.0}  # of spare room
SYMBOLS = "DejaVu Sans"  # for the characters that a font lacks


class Line(NamedTuple):
    x: float
    y: float  # of the baseline, from the top
    text: str
    type: Type
    block: int
    cell: Cell | None = None
    word_space: float = 0.0


def typeset(pages: list[Page]) -> bytes:
    output = BytesIO()
    canvas = Canvas(output, invariant=True)
    for page in pages:
        rng, sheet = Random(repr(page.footer) + repr(page.blocks[:1])), _Sheet()
        room = page.width - 2 * page.margin
        sheet.stack(page.blocks, page.margin, page.margin, room)
        sheet.stack(page.footer, page.margin, page.footer_top, room)
        canvas.setPageSize((page.width, page.height))
        as_bars = rng.random() < 0.4
        for shape in sorted(dict.fromkeys(sheet.shapes), key=lambda shape: not shape.fill):
            _draw_shape(canvas, shape, page.height, as_bars)
        for line in _in_some_order(rng, sheet.lines):
            _draw_line(canvas, line, page.height)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


class _Sheet:
    """Gives every line of text and every shape its place."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.shapes: list[Shape] = []
        self.block = 0

    def stack(self, blocks: list[Block], x: float, y: float, room: float) -> None:
        for block in blocks:
            self.block += 1
            height = measure.height([block], room)
            match block:
                case Text(text, type, align, indent):
                    lines = measure.wrap(text, type, room, indent)
                    self.paragraph(lines, type, align, x, y, room, (indent, 0))
                case Figure():
                    self.figure(block, x, y)
                case Columns():
                    self.columns(block, x, y, height)
                case Table():
                    self.table(block, x + block.offset, y)
            y += height

    def paragraph(self, lines, type, align, x, y, room, indents, cell=None) -> None:
        for number, text in enumerate(lines):
            indent = indents[number > 0]
            spare = room - indent - measure.width(text, type)
            fills = align == "justify" and number < len(lines) - 1 and " " in text
            left = x + indent + spare * SHARES.get(align, 0)
            baseline = y + type.size * (type.leading * (number + 0.5) + 0.3)
            space = spare / text.count(" ") if fills else 0
            self.lines.append(Line(left, baseline, text, type, self.block, cell, space))

    def figure(self, figure: Figure, x: float, y: float) -> None:
        for points, stroke, fill in figure.shapes:
            self.shapes.append(Shape(tuple((x + a, y + b) for a, b in points), stroke, fill))
        for label in figure.labels:
            left = (
                x + label.x - measure.width(label.text, figure.type) * SHARES.get(label.anchor, 0)
            )
            self.lines.append(Line(left, y + label.y, label.text, figure.type, self.block))

    def columns(self, block: Columns, x: float, y: float, height: float) -> None:
        for stack, width in zip(block.stacks, block.widths, strict=True):
            self.stack(stack, x + block.padding, y + block.padding, width)
            right = x + width + 2 * block.padding
            if block.frame:
                corners = _corners(x, y, right, y + height)
                self.shapes.append(Shape((*corners, corners[0]), block.frame))
            x = right + block.gutter

    def table(self, table: Table, x: float, y: float) -> None:
        xs = list(accumulate(table.widths, initial=x))
        ys = list(accumulate(measure.row_heights(table), initial=y))
        for cell in table.cells:
            box = (
                xs[cell.col],
                ys[cell.row],
                xs[cell.col + cell.colspan],
                ys[cell.row + cell.rowspan],
            )
            a, b, c, d = corners = _corners(*box)
            edges = {"top": (a, b), "right": (b, c), "bottom": (d, c), "left": (a, d)}
            self.shapes += [Shape(corners, fill=cell.fill)] * bool(cell.fill)
            for side, stroke in cell.borders.items():
                self.rule(edges[side], stroke)
            if cell.text:
                self.cell(cell, table, *box)

    def cell(self, cell: Cell, table: Table, left, top, right, bottom) -> None:
        x, room, height = (
            left + cell.padding["left"],
            table.room(cell),
            measure.text_height(cell, table),
        )
        spare = bottom - top - cell.padding["top"] - cell.padding["bottom"] - height
        y = top + cell.padding["top"] + spare * SHARES.get(cell.valign, 0)
        lines, type = measure.cell_lines(cell, table), cell.type
        if cell.angle:
            for number, text in enumerate(lines):
                across = type.size * (type.leading * (number - (len(lines) - 1) / 2) + 0.3)
                at = (left + right) / 2 + across, y + height - type.size / 4
                self.lines.append(Line(*at, text, type, self.block, cell))
            return
        if cell.prefix:
            self.paragraph([cell.prefix], type, "left", x, y, room, (0, 0), cell)
        self.paragraph(lines, type, cell.align, x, y, room, (0, cell.hang), cell)
        if cell.underline:
            self.rule(((x, y + height), (x + room, y + height)), cell.underline)

    def rule(self, ends: tuple, stroke: Stroke) -> None:
        for drop in [0, 1.5] if stroke.pattern == "double" else [0]:
            self.shapes.append(Shape(tuple((x, y + drop) for x, y in ends), stroke))


def _corners(left: float, top: float, right: float, bottom: float) -> tuple:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _in_some_order(rng: Random, lines: list[Line]) -> list[Line]:
    places = [rng.random() for _ in range(max(line.block for line in lines) + 1)]
    orders = [
        (7, lambda line: line.block),  # cell by cell
        (3, lambda line: (line.block, round(line.y), line.x)),  # line by line
        (2, lambda line: (round(line.y), line.x)),  # the same, across the whole page
        (1, lambda line: (line.block, line.cell.col if line.cell else 0)),  # column by column
        (2, lambda line: places[line.block]),
        (1, lambda line: (not line.type.bold, line.block)),  # a form, and then what fills it
        (0.5, lambda line: (line.block, round(line.y), line.x * 7 % 5)),  # fields in any order
    ]
    weights, keys = zip(*orders, strict=True)
    return sorted(lines, key=rng.choices(keys, weights)[0])


def _draw_shape(canvas: Canvas, shape: Shape, height: float, as_bars: bool) -> None:
    points, stroke, fill = shape
    (left, top), (right, bottom) = points[0], points[-1]
    is_rule = stroke and len(points) == 2 and (left == right or top == bottom)
    if as_bars and is_rule and stroke.pattern not in DASHES:
        half = stroke.width / 2
        points = _corners(left - half, top - half, right + half, bottom + half)
        stroke, fill = None, stroke.colour
    path = " l ".join(f"{x:.2f} {height - y:.2f}" for x, y in points).replace(" l ", " m ", 1)
    canvas.addLiteral(f"{_pen(stroke)} {path} l S" if stroke else f"{_rgb(fill)} rg {path} l h f")


@cache
def _pen(stroke: Stroke) -> str:
    dashes = " ".join(map(str, DASHES.get(stroke.pattern, [])))
    return f"{_rgb(stroke.colour)} RG {stroke.width} w [{dashes}] 0 d"


@cache
def _rgb(colour: str) -> str:
    return " ".join(f"{share:.4f}" for share in HexColor(colour).rgb())


def _draw_line(canvas: Canvas, line: Line, height: float) -> None:
    text, angle = canvas.beginText(), math.radians(line.cell.angle if line.cell else 0)
    cos, sin = round(math.cos(angle), 4), round(math.sin(angle), 4)
    text.setTextTransform(cos, sin, -sin, cos, line.x, height - line.y)
    text.setWordSpace(line.word_space)
    for position, font, part in _runs(line):
        text.setFont(font, line.type.size * (measure.SCRIPT_SIZE if position else 1))
        text.setRise(RISES[position] * line.type.size)
        text.textOut(part)
    canvas.addLiteral(f"{_rgb(line.type.colour)} rg")
    canvas.drawText(text)


def _runs(line: Line) -> Iterator[tuple[str, str, str]]:
    """The position, font and text of each stretch that is set alike."""
    own = _registered(measure.font_file(line.type.family, line.type.bold, line.type.italic))
    for position, part in stretches(line.text.replace("\xa0", " ")):
        for has, run in groupby(part, lambda character: ord(character) in own.face.charToGlyph):
            font = own if has else _registered(measure.font_file(SYMBOLS))
            yield position, font.fontName, "".join(run)


@cache
def _registered(path: str) -> TTFont:
    pdfmetrics.registerFont(font := TTFont(path, path))
    return font
