"""A table as a line printer gives it: characters of one width, and rules made of them."""

import textwrap
from itertools import accumulate, groupby
from random import Random

from generator import measure
from generator.model import Block, Cell, Mark, Table, Type, plain

Line = list[tuple[str, Mark | None]]  # a character for each place


def typed(rng: Random, table: Table, type: Type) -> list[Block]:
    """The lines of a table that was dressed in a monospaced type."""
    pitch = measure.width("0", type)
    look = rng.choice(["boxed", "boxed", "bars", "underlined", "underlined", "lines", "bare"])
    dash, under_head = rng.choice(["--", "--", "--", "-=", "==", "*-"])
    walls = rng.choice(["|+", "|+", "||", "|" + dash, "**", ":" + dash, "!+"])
    bar, joint = walls if look in ("boxed", "bars") else "  "
    each_row = look == "boxed" and rng.random() < 0.5
    edges = list(accumulate((max(3, round(width / pitch)) for width in table.widths), initial=0))
    outer = look == "boxed"

    def rule(character: str) -> Line:
        line = [
            character if look == "lines" or at not in edges else joint
            for at in range(edges[-1] + 1)
        ]
        return [(each, None) for each in (line if outer else [" ", *line[1:-1], " "])]

    lines, before = [rule(dash)] * (look in ("boxed", "lines")), ""
    for row in filter(None, table.rows):
        role = row[0].mark.role
        is_new = row[0].mark.row != before and before != ""
        if is_new and look != "bare" and role != "head" and row[0].mark.row == _depth(table):
            lines.append(rule(under_head))
        elif is_new and look != "bare" and (each_row or role == "total"):
            lines.append(rule(dash))
        lines += _row(row, edges, bar, outer)
        before = row[0].mark.row
    lines += [rule(dash)] * (look in ("boxed", "lines"))
    return [_as_table(line, type, pitch, table.offset) for line in lines]


def _depth(table: Table) -> int:
    return max((c.row + c.rowspan for c in table.cells if c.mark.role == "head"), default=0)


def _row(row: list[Cell], edges: list[int], bar: str, outer: bool) -> list[Line]:
    wrapped = [
        _wrapped(cell, edges[cell.col + cell.colspan] - edges[cell.col] - 1, bar) for cell in row
    ]
    height = max(1, *map(len, wrapped))
    lines: list[Line] = [[(" ", None)] * (edges[-1] + 1) for _ in range(height)]
    for line in lines:
        for edge in edges if outer else edges[1:-1]:
            line[edge] = bar, None
    for cell, texts in zip(row, wrapped, strict=True):
        top = height - len(texts) if cell.valign == "bottom" else 0
        for line, text in zip(lines[top:], texts, strict=False):
            start = edges[cell.col] + 1
            line[start : start + len(text)] = [(character, cell.mark) for character in text]
    return lines


def _wrapped(cell: Cell, room: int, bar: str) -> list[str]:
    """A cell's lines, each padded to the room."""
    text = plain(cell.prefix + cell.text)
    indent = " " * max(0, round(cell.padding["left"] / cell.type.size) - 1)
    margin = " " * (bar != " " and room - 2 >= max(map(len, text.split()), default=1))
    inner = room - 2 * len(margin)
    lines = [
        line
        for paragraph in text.split("\n")
        for line in textwrap.wrap(indent + paragraph, inner, break_on_hyphens=False)
    ]
    pad = {"left": str.ljust, "right": str.rjust, "center": str.center}[cell.align]
    return [margin + pad(line, inner) + margin for line in lines]


def _as_table(line: Line, type: Type, pitch: float, offset: float) -> Table:
    runs = [(mark, "".join(c for c, _ in run)) for mark, run in groupby(line, lambda each: each[1])]
    cells = [
        Cell(0, col, text.replace(" ", "\xa0"), type, mark=mark if text.strip() else None)
        for col, (mark, text) in enumerate(runs)
    ]
    return Table(cells, [len(text) * pitch for _, text in runs], offset)
