"""Pages as HTML, printed by Chromium."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

from playwright.sync_api import Page as Tab
from playwright.sync_api import sync_playwright

from generator.charts import svg
from generator.model import (
    SCRIPT,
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
)

PROGRAMS = "chromium", "chromium-browser", "google-chrome"
FLAGS = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--font-render-hinting=none",
]
TAGS = {"^": "sup", "_": "sub"}
SHEET = """body, p { margin: 0 } svg { display: block } sup, sub { line-height: 0; font-size: 70% }
table { border-collapse: collapse; table-layout: fixed }
section { position: relative; contain: strict; break-before: page }
section > div { position: absolute }"""


@contextmanager
def offline_tab() -> Iterator[Tab]:
    """A tab that runs no script of its page and can fetch nothing."""
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        tab = browser.new_page(java_script_enabled=False, offline=True)
        tab.route("**/*", lambda route: route.abort())
        yield tab


def typeset(pages: list[Page]) -> bytes:
    with offline_tab() as tab:
        tab.set_content(f"<!doctype html><style>{SHEET}</style>{''.join(map(_page, pages))}")
        return tab.pdf(prefer_css_page_size=True, print_background=True, tagged=False)


def _page(page: Page) -> str:
    name, size = f"p{page.width}x{page.height}", f"{page.width}pt {page.height}pt"
    parts = (
        f'<div style="inset: {top}pt {page.margin}pt auto">{_blocks(blocks)}</div>'
        for top, blocks in ((page.margin, page.blocks), (page.footer_top, page.footer))
    )
    return (
        f"<style>@page {name} {{ size: {size}; margin: 0 }}</style><section style="
        f'"page: {name}; width: {page.width - 1}pt; height: {page.height - 2}pt">'
        f"{''.join(parts)}</section>"
    )


def _blocks(blocks: list[Block]) -> str:
    return "".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Text(text, type, align, indent):
            style = f"{_font(type)}; text-align: {align}; text-indent: {indent}pt"
            return f'<p style="{style}">{_inline(text)}</p>'
        case Space(height):
            return f'<div style="height: {height}pt"></div>'
        case Figure():
            return svg(block)
        case Columns(stacks, widths, gutter, frame):
            look = f"flex: none; padding: {block.padding}pt"
            look += f"; outline: {_stroke(frame)}" if frame else ""
            parts = (
                f'<div style="width: {width}pt; {look}">{_blocks(stack)}</div>'
                for stack, width in zip(stacks, widths, strict=True)
            )
            return f'<div style="display: flex; gap: {gutter}pt">{"".join(parts)}</div>'
        case Table(_, widths, offset):
            cols = "".join(f'<col style="width: {width}pt">' for width in widths)
            rows = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in block.rows)
            style = f"width: {sum(widths)}pt; margin-left: {offset}pt"
            return f'<table style="{style}">{cols}{rows}</table>'


def _cell(cell: Cell) -> str:
    rules = [_font(cell.type), f"text-align: {cell.align}", f"vertical-align: {cell.valign}"]
    rules += [f"padding-{side}: {size}pt" for side, size in cell.padding.items()]
    rules += [f"border-{side}: {_stroke(stroke)}" for side, stroke in cell.borders.items()]
    rules += [f"background: {cell.fill}"] * bool(cell.fill)
    content = _inline(cell.shown)
    if cell.hang:
        hang = f"margin-left: {cell.hang}pt; text-indent: -{cell.hang}pt"
        content = f'<div style="{hang}">{content}</div>'
    if cell.prefix:
        content = f'<span style="float: left">{cell.prefix}</span>{content}'
    if cell.underline:
        line = _stroke(cell.underline)
        content += (
            '<div style="position: relative"><div style="position: absolute; width: 100%; '
            f'border-top: {line}"></div></div>'
        )
    spans = f"rowspan={cell.rowspan} colspan={cell.colspan}"
    return f'<td {spans} style="{"; ".join(rules)}">{content}</td>'


def _inline(text: str) -> str:
    tagged = SCRIPT.sub(lambda m: f"<{TAGS[m[1]]}>{m[2]}</{TAGS[m[1]]}>", escape(text, quote=False))
    return tagged.replace("\n", "<br>")


def _font(type: Type) -> str:
    face = "italic " * type.italic + "bold " * type.bold
    return f"font: {face}{type.size}pt/{type.leading} '{type.family}'; color: {type.colour}"


def _stroke(stroke: Stroke) -> str:
    width = 2.25 if stroke.pattern == "double" else stroke.width  # room for both lines
    return f"{width}pt {stroke.pattern} {stroke.colour}"
