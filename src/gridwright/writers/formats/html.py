"""HTML tables with their merged cells. All text is escaped."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple, TextIO

from gridwright.base_table import BaseTable, view_of
from gridwright.core.findings import counted, doubts
from gridwright.core.grid import NO_CELL, Evidence, Grid, RowGroup
from gridwright.core.items import Paragraph
from gridwright.options import Settings, Style
from gridwright.writers.items import Item, without_repeats
from gridwright.writers.tidy_table import TidyTable, stacked_figures, text_runs
from gridwright.writers.values import escape_each

_PAGE = '<!doctype html>\n<meta charset="utf-8">\n<title>Tables</title>\n'
_PREVIEW_ROWS = 60
_LINE_END = r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]"
_TAGS = {"head": "thead", "body": "tbody", "foot": "tfoot"}
# Inline and half-transparent, so that they survive in notebooks and mail, in light and dark.
_TABLE_STYLE = "border-collapse:collapse;font-family:system-ui,sans-serif;margin:1em 0"
_CELL_STYLE = "border:1px solid #8886;padding:.25em .6em"
_HEADER_STYLE = ";background:#8882"


class _Appearance(NamedTuple):
    header_rows: Collection[int]
    label_columns: Collection[int]
    evidence: Callable[[int], Evidence] | None  # of each cell, where the table is styled


def write(items: Iterable[Item], out: TextIO, settings: Settings) -> None:
    out.write(_PAGE)
    for item in without_repeats(items):
        if isinstance(item, Paragraph):
            out.write(block(item))
        else:
            out.writelines(table_html(item, settings.style))


def block(paragraph: Paragraph) -> str:
    tag = f"h{min(paragraph.heading_level, 6)}" if paragraph.heading_level else "p"
    return f"<{tag}>{escape(paragraph.text)}</{tag}>\n"


def table_html(table: BaseTable, style: Style) -> Iterator[str]:
    """The source's own grid, which reads back equal, unless options changed what it holds."""
    styled = style == "styled_html"
    if _is_reshaped(table):
        tidy = TidyTable(table)
        yield from tidy_html(tidy, tidy.grid(), tidy.caption, styled=styled)
    else:
        grid, body = view_of(table).grid, view_of(table).body
        labels = {col for column in body.columns[: body.label_columns] for col in column.grid_cols}
        appearance = _Appearance(set(body.header_rows), labels, grid.evidence if styled else None)
        yield from _table(grid, view_of(table).found.caption, appearance)
    yield from (f"<p>{escape(note)}</p>\n" for note in view_of(table).found.notes)


def _is_reshaped(table: BaseTable) -> bool:
    options = view_of(table).options
    lists = (options.keep, options.drop, options.names, options.data_attributes)
    switches = (options.data_only, options.long, options.role_column, options.links)
    return any(lists) or any(switches) or options.rescale or options.max_rows is not None


def tidy_html(
    tidy: TidyTable, grid: Grid, caption: str, *, styled: bool, columns: Sequence[int] = ()
) -> Iterator[str]:
    """A grid of the tidy table's `columns`, or of all. To be styled, it has to be the top left."""

    def evidence(index: int) -> Evidence:
        row, col = grid.position(index)
        shown = tidy.evidence(row - top, col) if row >= top else Evidence()
        if grid.span(index)[1] > 1:
            return shown._replace(align="center" if row < top else shown.align)
        return shown._replace(align="right" if tidy.numeric[col] else "left")

    top = tidy.header_rows
    marked = tidy.view.body.columns[: tidy.view.body.label_columns]
    names = {column.name for column in marked}
    shown = [tidy.flat.columns[col].column.name for col in columns or range(tidy.width)]
    labels = {col for col, name in enumerate(shown) if name in names}
    return _table(grid, caption, _Appearance(range(top), labels, evidence if styled else None))


def preview(table: BaseTable) -> str:
    """What a notebook shows: the first rows, and any doubts."""
    tidy = TidyTable(table)
    shown = min(tidy.height, _PREVIEW_ROWS)
    lines = [f"needs review: {finding.message}" for finding in doubts(table.findings)]
    if shown < tidy.height:
        lines.insert(0, f"the first {shown} of {counted(tidy.height, 'row')}")
    markup = "".join(tidy_html(tidy, tidy.grid(range(shown)), tidy.caption, styled=True))
    markup += "".join(f"<p>{escape(line)}</p>" for line in lines)
    # Or a notebook would typeset what stands between two dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def escape(text: str) -> str:
    return on_one_line(text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"), "<br>")


def on_one_line(text: str, line_break: str) -> str:
    return text if text.isprintable() else re.sub(_LINE_END, line_break, text)


def _table(grid: Grid, caption: str, appearance: _Appearance) -> Iterator[str]:
    yield f'<table style="{_TABLE_STYLE}">\n' if appearance.evidence else "<table>\n"
    if caption:
        yield f"<caption>{escape(caption)}</caption>\n"
    cells = _cells(grid, appearance)
    rows = (f"<tr>{''.join(cells[start:stop])}</tr>\n" for start, stop in pairwise(grid.row_starts))
    for tag, count in _groups(grid, appearance):
        yield f"<{tag}>\n{''.join(islice(rows, count))}</{tag}>\n"
    yield "</table>\n"


def _groups(grid: Grid, appearance: _Appearance) -> Iterator[tuple[str, int]]:
    """A browser moves a head to the top and a foot to the end, so one elsewhere is a body."""
    has_own = any(group.rows for group in grid.source.groups)
    stated = grid.source.groups if has_own else _implied_groups(grid, appearance.header_rows)
    groups = [group for group in stated if group.rows]
    for number, (section, rows) in enumerate(groups):
        in_place = number == {"head": 0, "foot": len(groups) - 1}.get(section)
        yield _TAGS[section if in_place else "body"], rows


def _implied_groups(grid: Grid, header_rows: Collection[int]) -> list[RowGroup]:
    top = next((row for row in range(grid.height) if row not in header_rows), grid.height)
    if any(grid.position(i)[0] < top < grid.position(i)[0] + grid.span(i)[0] for i in grid.spans):
        top = 0
    return [RowGroup("head", top), RowGroup("body", grid.height - top)]


def _cells(grid: Grid, appearance: _Appearance) -> list[str]:
    stacked = stacked_figures(grid)
    texts = [stacked.get(text, text) for text in grid.texts] if stacked else grid.texts
    contents = list(escape_each(texts, escape))
    for index in (*grid.source.raised, *grid.source.labels):
        contents[index] = _content(grid, index)
    starts = grid.row_starts
    header = {
        index for row in appearance.header_rows for index in range(starts[row], starts[row + 1])
    }
    heads = header.union(*(_starting_in(grid, col) for col in appearance.label_columns))
    cells = [f"<td>{content}</td>" for content in contents]
    for index in range(len(cells)) if appearance.evidence else heads.union(grid.spans):
        tag = "th" if index in heads else "td"
        attributes = _span_attributes(*grid.spans[index]) if index in grid.spans else ""
        if appearance.evidence:
            attributes += (
                f' style="{_style(appearance.evidence(index), in_header=index in header)}"'
            )
        cells[index] = f"<{tag}{attributes}>{contents[index]}</{tag}>"
    return cells


def _starting_in(grid: Grid, col: int) -> list[int]:
    cells = set(grid.column(col)) - {NO_CELL}
    return [index for index in cells if grid.slots[index] % grid.width == col]


def _span_attributes(rowspan: int, colspan: int) -> str:
    return f' rowspan="{rowspan}"' * (rowspan > 1) + f' colspan="{colspan}"' * (colspan > 1)


def _style(evidence: Evidence, *, in_header: bool) -> str:
    style = _CELL_STYLE + _HEADER_STYLE * in_header + ";font-weight:bold" * evidence.bold
    if evidence.align:
        style += f";text-align:{evidence.align}"
    if evidence.indent > 0:
        style += f";padding-left:{0.6 + evidence.indent:.2f}em"
    return style


def _content(grid: Grid, index: int) -> str:
    if index in grid.source.raised:
        parts = text_runs(grid, index)
        return "".join(f"<sup>{escape(text)}</sup>" if up else escape(text) for text, up in parts)
    if not grid.texts[index] and (label := grid.source.labels.get(index)):
        alt = escape(" ".join(label.split())).replace('"', "&quot;")
        return f'<img alt="{alt}">'  # with no source, a browser shows the words
    return escape(grid.texts[index])
