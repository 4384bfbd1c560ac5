"""Installed fonts, and how much room text and blocks take in them."""

import math
import subprocess
from functools import cache, lru_cache

from PIL import ImageFont

from generator.model import Block, Cell, Columns, Figure, Space, Table, Text, Type, stretches

SLACK = 1.02  # engines differ a little in kerning and rounding
SCRIPT_SIZE = 0.7


@cache
def installed() -> set[str]:
    return set(_ask("fc-list", "--format=%{family[0]}\n").splitlines())


@cache
def font_file(family: str, bold: bool = False, italic: bool = False) -> str:
    pattern = f"{family}:weight={200 if bold else 80}:slant={100 if italic else 0}"
    return _ask("fc-match", "--format=%{file}", pattern)


def _ask(*command: str) -> str:
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


@cache
def _font(path: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, 1000, layout_engine=ImageFont.Layout.BASIC)


@cache
def _advance(path: str, character: str) -> float:
    return _font(path).getlength(character) / 1000


@lru_cache(100_000)
def _ems(path: str, line: str) -> float:
    return sum(
        sum(_advance(path, character) for character in part) * (SCRIPT_SIZE if position else 1)
        for position, part in stretches(line)
    )


def width(text: str, type: Type) -> float:
    """Of the longest line."""
    path = font_file(type.family, type.bold, type.italic)
    return type.size * max(_ems(path, line) for line in text.split("\n"))


def wrap(text: str, type: Type, room: float, indent: float = 0, hang: float = 0) -> list[str]:
    """The lines of a text. The first starts at `indent`, and the others at `hang`."""
    path, lines = font_file(type.family, type.bold, type.italic), []
    space = _ems(path, " ") * type.size
    for paragraph in text.split("\n") if text else []:
        line, used = [], hang if lines else indent
        for word in paragraph.split(" "):
            needed = _ems(path, word) * type.size
            if line and used + needed > room + 0.01:
                lines.append(" ".join(line))
                line, used = [], hang
            line.append(word)
            used += needed + space
        lines.append(" ".join(line))
    return lines


def cell_lines(cell: Cell, table: Table) -> list[str]:
    room = math.inf if cell.angle else table.room(cell)
    return wrap(cell.shown, cell.type, room, hang=cell.hang)


def text_height(cell: Cell, table: Table) -> float:
    if cell.angle:
        return width(cell.text, cell.type) * math.sin(math.radians(cell.angle)) + cell.type.size / 2
    return len(cell_lines(cell, table)) * cell.type.size * cell.type.leading


def row_heights(table: Table) -> list[float]:
    heights = [0.0] * len(table.rows)
    for cell in sorted(table.cells, key=lambda cell: cell.rowspan):
        needed = text_height(cell, table) + cell.padding["top"] + cell.padding["bottom"]
        lack = max(0.0, needed - sum(heights[cell.row : cell.row + cell.rowspan]))
        heights[cell.row + cell.rowspan - 1] += lack
    return heights


def height(blocks: list[Block], room: float) -> float:
    return sum(_block_height(block, room) for block in blocks)


def _block_height(block: Block, room: float) -> float:
    match block:
        case Text(text, type, _, indent):
            return len(wrap(text, type, room, indent)) * type.size * type.leading
        case Space() | Figure():
            return block.height
        case Columns(stacks, widths):
            return max(map(height, stacks, widths)) + 2 * block.padding
        case Table():
            return sum(row_heights(block))
