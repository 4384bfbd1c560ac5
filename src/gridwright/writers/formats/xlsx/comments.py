"""What a sheet says about its table. It goes in comments, where it is not taken for data."""

from collections.abc import Iterator

from gridwright.core.findings import Finding, Position, doubts
from gridwright.core.grid import NO_CELL, Grid
from gridwright.interpret.records.flat import Flat
from gridwright.readers.workbooks.area import cell_name
from gridwright.writers.description import Units
from gridwright.writers.formats.xlsx.markup import (
    LONGEST_TEXT,
    MOST_COLUMNS,
    MOST_ROWS,
    escape,
    root,
)
from gridwright.writers.merged_grid import Layout
from gridwright.writers.names import shortened
from gridwright.writers.writable import Writable

Comments = dict[Position, list[str]]  # the lines of each, by its place on the sheet

_MOST_LISTED = 10  # doubts in the first comment; each is also on its own cell
_BLOCK = 1024  # a workbook's shapes are numbered in blocks, and each sheet has its own
_OFFICE = "urn:schemas-microsoft-com"
_NOTE_SHAPE = (
    '<v:shapetype id="_x0000_t202" coordsize="21600,21600" o:spt="202" '
    'path="m,l,21600r21600,l21600,xe"><v:stroke joinstyle="miter"/>'
    '<v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>'
)


def comments_on(table: Writable, layout: Layout, typed: Flat, sheet_name: str) -> Comments:
    top, open_doubts = layout.header_rows, doubts(table.findings)
    about = [
        layout.caption,
        *Units(typed, layout.flat).lines(range(layout.height), top + 1),
        *table.view.found.notes,
        *map(_warning, open_doubts[:_MOST_LISTED]),
        *(f"Checked: {confirmed}" for confirmed in table.verified),
    ]
    comments: Comments = {}
    if lines := [line for line in about if line not in ("", sheet_name)]:
        comments[0, 0] = lines
    for (row, col), doubt in _placed(open_doubts, layout):
        comments.setdefault((top + row, col), []).append(_warning(doubt))
    return dict(sorted(comments.items()))


def _warning(doubt: Finding) -> str:
    return f"Needs review: {doubt.message}"


def _placed(findings: list[Finding], layout: Layout) -> Iterator[tuple[Position, Finding]]:
    """Each finding with the value of the body that it names first, if that is written."""
    named = [(_first_cell(finding, layout.source), finding) for finding in findings]
    wanted = {cell for cell, _ in named} - {NO_CELL}
    places: dict[int, Position] = {}
    for col, cells in enumerate(layout.cells if wanted else ()):
        for row, cell in enumerate(cells):
            if cell in wanted:
                places.setdefault(cell, (row, col))
    return ((places[cell], finding) for cell, finding in named if cell in places)


def _first_cell(finding: Finding, grid: Grid) -> int:
    row, col = finding.cells[0] if finding.cells else (-1, -1)
    is_inside = 0 <= row < grid.height and 0 <= col < grid.width
    return grid.owners[row * grid.width + col] if is_inside else NO_CELL


def texts_xml(comments: Comments) -> Iterator[str]:
    yield root("comments") + "<authors><author></author></authors><commentList>"
    for at, lines in comments.items():
        text = escape(shortened("\n".join(dict.fromkeys(lines)), LONGEST_TEXT))
        yield f'<comment ref="{cell_name(*at)}" authorId="0"><text><r><rPr><sz val="9"/></rPr>'
        yield f'<t xml:space="preserve">{text}</t></r></text></comment>'
    yield "</commentList></comments>"


def blocks_after(last: range, comments: Comments) -> range:
    return range(last.stop, last.stop + len(comments) // _BLOCK + 1)


def boxes_xml(comments: Comments, blocks: range) -> Iterator[str]:
    """Excel shows a comment only in a box that a drawing in the old VML gives it."""
    yield f'<xml xmlns:v="{_OFFICE}:vml" xmlns:o="{_OFFICE}:office:office" '
    yield f'xmlns:x="{_OFFICE}:office:excel"><o:shapelayout v:ext="edit">'
    yield f'<o:idmap v:ext="edit" data="{",".join(map(str, blocks))}"/></o:shapelayout>'
    yield _NOTE_SHAPE
    for number, ((row, col), lines) in enumerate(comments.items(), blocks.start * _BLOCK + 1):
        rows = min(2 + sum(1 + len(line) // 60 for line in lines), 20)
        left, top = min(col + 1, MOST_COLUMNS - 6), min(row, MOST_ROWS - 1 - rows)
        yield (
            f'<v:shape id="_x0000_s{number}" type="#_x0000_t202" fillcolor="#ffffe1" '
            f'style="position:absolute;width:288pt;height:{15 * rows}pt;visibility:hidden" '
            'o:insetmode="auto"><v:fill color2="#ffffe1"/><v:path o:connecttype="none"/>'
            '<v:textbox style="mso-direction-alt:auto"><div style="text-align:left"></div>'
            '</v:textbox><x:ClientData ObjectType="Note"><x:MoveWithCells/><x:SizeWithCells/>'
            f"<x:Anchor>{left}, 15, {top}, 2, {left + 5}, 15, {top + rows}, 2</x:Anchor>"
            f"<x:AutoFill>False</x:AutoFill><x:Row>{row}</x:Row><x:Column>{col}</x:Column>"
            "</x:ClientData></v:shape>"
        )
    yield "</xml>"
