"""Pages as Typst source."""

import json

import typst

from generator.charts import svg
from generator.model import (
    Block,
    Cell,
    Columns,
    Figure,
    Page,
    Space,
    Stroke,
    Table,
    Text,
    Type,
    stretches,
)

PREAMBLE = """#set par(leading: 0pt, spacing: 0pt)
#set block(spacing: 0pt)
#set text(hyphenate: false)
#set super(typographic: false, size: 0.7em)
#set sub(typographic: false, size: 0.7em)
"""
POSITIONS = {"": "{}", "^": "super({})", "_": "sub({})"}


def typeset(pages: list[Page]) -> bytes:
    return typst.compile((PREAMBLE + "\n".join(map(_page, pages))).encode())


def _page(page: Page) -> str:
    room = page.width - 2 * page.margin
    parts = (
        f"place(dx: {page.margin}pt, dy: {top:.2f}pt, block(width: {room}pt, {_blocks(blocks)}))"
        for top, blocks in ((page.margin, page.blocks), (page.footer_top, page.footer))
    )
    return (
        f"#page(width: {page.width}pt, height: {page.height}pt, margin: 0pt, {' + '.join(parts)})"
    )


def _blocks(blocks: list[Block]) -> str:
    return "{\n" + "\n".join(["[]", *map(_block, blocks)]) + "\n}"


def _block(block: Block) -> str:
    match block:
        case Text(text, type, align, indent):
            justify = str(align == "justify").lower()
            body = f"par(justify: {justify}, h({indent}pt) + {_inline(text)})"
            side = align.replace("justify", "left")
            return f"block(width: 100%, align({side}, {_in_type(body, type)}))"
        case Space(height):
            return f"v({height:.2f}pt)"
        case Figure():
            return f'block(image(bytes({_string(svg(block))}), format: "svg"))'
        case Columns(stacks, widths, gutter, frame):
            tracks = "".join(f"{width + 2 * block.padding:.2f}pt, " for width in widths)
            look = f"inset: {block.padding}pt, stroke: {_stroke(frame) if frame else 'none'}"
            body = ", ".join(map(_blocks, stacks))
            return f"grid(columns: ({tracks}), gutter: {gutter:.2f}pt, {look}, {body})"
        case Table(cells, widths, offset):
            tracks = "".join(f"{width:.2f}pt, " for width in widths)
            body = ",\n".join(map(_cell, cells))
            return f"pad(left: {offset:.2f}pt, table(columns: ({tracks}), stroke: none, {body}))"


def _cell(cell: Cell) -> str:
    content = _inline(cell.shown)
    if cell.prefix:
        content = f"{_string(cell.prefix)} + h(1fr) + {content}"
    if cell.hang or cell.align == "justify":
        justify = str(cell.align == "justify").lower()
        content = f"par(hanging-indent: {cell.hang:.2f}pt, justify: {justify}, {content})"
    content = _in_type(content, cell.type)
    if cell.underline:
        drops = [0, 1.5] if cell.underline.pattern == "double" else [0]
        line = f"line(length: 100%, stroke: {_stroke(cell.underline)})"
        lines = "".join(f" + place(bottom, dy: {drop}pt, {line})" for drop in drops)
        content = f"block(width: 100%, {content}{lines})"
    inset = ", ".join(f"{side}: {size:.2f}pt" for side, size in cell.padding.items())
    strokes = ", ".join(f"{side}: {_stroke(stroke)}" for side, stroke in cell.borders.items())
    align = f"{cell.align} + {cell.valign}".replace("justify", "left").replace("middle", "horizon")
    fill = f'rgb("{cell.fill}")' if cell.fill else "none"
    return (
        f"table.cell(x: {cell.col}, y: {cell.row}, rowspan: {cell.rowspan}, "
        f"colspan: {cell.colspan}, align: {align}"
        f", inset: ({inset}), stroke: ({strokes or ':'}), fill: {fill}, {content})"
    )


def _inline(text: str) -> str:
    parts = (POSITIONS[position].format(_string(part)) for position, part in stretches(text))
    return " + ".join(["[]", *parts])


def _in_type(content: str, type: Type) -> str:
    extra = (type.leading - 1) / 2
    return (
        f'text(font: "{type.family}", size: {type.size}pt, weight: {700 if type.bold else 400}, '
        f'style: "{"italic" if type.italic else "normal"}", fill: rgb("{type.colour}"), '
        f"top-edge: {0.8 + extra:.3f}em, bottom-edge: -{0.2 + extra:.3f}em, {content})"
    )


def _stroke(stroke: Stroke) -> str:
    dash = stroke.pattern.replace("double", "solid")
    return f'(thickness: {stroke.width}pt, paint: rgb("{stroke.colour}"), dash: "{dash}")'


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
