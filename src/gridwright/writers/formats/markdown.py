"""Markdown: pipe tables, with merged cells as HTML or marked in place. All text is escaped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TextIO

from gridwright.base_table import BaseTable, view_of
from gridwright.core.grid import Grid
from gridwright.core.items import Paragraph
from gridwright.options import Settings, Style
from gridwright.writers.formats.html import on_one_line, tidy_html
from gridwright.writers.items import Item, without_repeats
from gridwright.writers.tidy_table import TidyTable, covered, separate_figures, text_runs
from gridwright.writers.values import escape_each

_STARTS_AN_ENTITY = re.compile(r"&(?=#?\w+;)")
_AT_A_WORDS_EDGE = re.compile(r"_(?:(?<![^\W_]_)|(?![^\W_]))")  # inside a word it is no emphasis
_STARTS_A_BLOCK = re.compile(r"^(?=[-+#=])|(?<=\d)(?=[.)](?: |$))")


def write(items: Iterable[Item], out: TextIO, settings: Settings) -> None:
    heading = ""
    for index, item in enumerate(without_repeats(items)):
        out.write("\n" if index else "")
        if isinstance(item, Paragraph):
            out.write(block(item))
            continue
        if view_of(item).found.heading not in ("", heading) and not view_of(item).options.with_text:
            heading = view_of(item).found.heading
            out.write(_heading(heading, 2) + "\n\n")
        out.writelines(table_markdown(item, settings.style))


def block(item: Paragraph) -> str:
    return _heading(item.text, item.heading_level) + "\n"


def table_markdown(table: BaseTable, style: Style) -> Iterator[str]:
    tidy = TidyTable(table)
    grid = tidy.grid()
    if style == "styled_html" or (style == "minimal_html" and grid.spans):
        yield from tidy_html(tidy, grid, tidy.caption, styled=style == "styled_html")
    else:
        yield title(tidy.caption)
        yield from _pipe_table(tidy, grid, pure=style == "markdown_grid")
    yield from (f"\n{paragraph(note)}\n" for note in view_of(table).found.notes)


def escape(text: str, line_break: str = " ") -> str:
    return _without_math(_without_markup(text, line_break))


def escape_all(texts: Sequence[str], line_break: str = " ") -> list[str]:
    texts = escape_each(texts, partial(_without_markup, line_break=line_break))
    return [_without_math(text) if "$" in text else text for text in texts]


def _without_markup(text: str, line_break: str) -> str:
    if line_break == " ":
        text = separate_figures(text)
    for sign in "\\`*[]|~":
        text = text.replace(sign, "\\" + sign)
    text = _STARTS_AN_ENTITY.sub("&amp;", text).replace("<", "&lt;").replace(">", "&gt;")
    return on_one_line(_AT_A_WORDS_EDGE.sub(r"\\_", text), line_break)


def _without_math(text: str) -> str:
    """Many viewers typeset what stands between two dollar signs."""
    return text.replace("$", r"\$") if text.count("$") > 1 else text


def paragraph(text: str) -> str:
    """Text that cannot start a heading, a list or a block of code."""
    first, space, rest = escape(text).strip().partition(" ")
    return _STARTS_A_BLOCK.sub(r"\\", first, count=1) + space + rest


def title(caption: str) -> str:
    return f"**{escape(caption).strip()}**\n\n" if caption.strip() else ""


def pipe_row(texts: Iterable[str]) -> str:
    return f"| {' | '.join(texts)} |\n"


def pipe_header(texts: list[str]) -> str:
    return pipe_row(texts) + pipe_row(["---"] * len(texts))


def _heading(text: str, level: int) -> str:
    if not level:
        return paragraph(text)
    return "#" * min(level, 6) + " " + escape(text).replace("#", r"\#")


def _pipe_table(tidy: TidyTable, grid: Grid, *, pure: bool) -> Iterator[str]:
    if not grid.width:
        return
    if grid.spans:
        yield f"<!-- Merged: {', '.join(_merge(grid, index) for index in grid.spans)} -->\n\n"
    slots, width = _slots(grid, pure=pure), grid.width
    # A pipe table has exactly one header row. Merges are told by position, so those rows stay.
    top = min(tidy.header_rows, 1) if grid.spans else tidy.header_rows
    joined = escape(tidy.view.options.separator).join
    stacks = (slots[col : top * width : width] for col in range(width))
    yield pipe_header([joined(dict.fromkeys(filter(None, stack))) for stack in stacks])
    yield from (pipe_row(slots[at : at + width]) for at in range(top * width, len(slots), width))


def _merge(grid: Grid, index: int) -> str:
    (row, col), (rowspan, colspan) = grid.position(index), grid.span(index)
    return f"R{row + 1}C{col + 1}:{rowspan}x{colspan}"


def _slots(grid: Grid, *, pure: bool) -> list[str]:
    """What stands at each position, row by row."""
    raised, line_break = ("^{}^", " ") if pure else ("<sup>{}</sup>", "<br>")
    texts = escape_all(grid.texts, line_break)
    for index in grid.source.raised:
        parts = ((escape(part, line_break), up) for part, up in text_runs(grid, index))
        texts[index] = "".join(raised.format(part) if up else part for part, up in parts)
    slots = list(map(texts.__getitem__, grid.owners)) if grid.spans else texts
    for index, span in grid.spans.items():
        start = grid.position(index)
        slots[grid.slots[index]] = f"{texts[index]} ⊕".lstrip()
        for row, col in covered(start, span):
            slots[row * grid.width + col] = "→" if row == start[0] else "↓"
    return slots
