"""Pages as HTML, printed by Chromium."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page as Tab
from playwright.sync_api import sync_playwright

from generator.charts import svg
from generator.engines.markup import inline
from generator.model import Block, Cell, Columns, Figure, Page, Space, Stroke, Table, Text, Type

PROGRAMS = "chromium", "chromium-browser", "google-chrome"
FLAGS = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--font-render-hinting=none",
]
SHEET = """body, p { margin: 0 } svg { display: block } sup, sub { line-height: 0; font-size: 70% }
table { border-collapse: collapse; table-layout: fixed } section { position: relative }
footer { position: absolute; left: 0; right: 0 }"""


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
    name, margin = f"p{page.width}x{page.margin}", page.margin
    return (
        f"<style>@page {name} {{ size: {page.width}pt {page.height}pt; "
        f"margin: {margin}pt {margin}pt 0 }}</style>"
        f'<section style="page: {name}; break-before: page">{_blocks(page.blocks)}'
        f'<footer style="top: {page.height - 2 * margin + 12}pt">{_block(page.footer)}</footer>'
        "</section>"
    )


def _blocks(blocks: list[Block]) -> str:
    return "".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Text(text, type, align, indent):
            style = f"{_font(type)}; text-align: {align}; text-indent: {indent}pt"
            return f'<p style="{style}">{inline(text)}</p>'
        case Space(height):
            return f'<div style="height: {height}pt"></div>'
        case Figure():
            return svg(block)
        case Columns(left, right, width, gutter):
            both = (f'<div style="width: {width}pt">{_blocks(s)}</div>' for s in (left, right))
            return f'<div style="display: flex; gap: {gutter}pt">{"".join(both)}</div>'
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
    content = inline(cell.shown)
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


def _font(type: Type) -> str:
    face = "italic " * type.italic + "bold " * type.bold
    return f"font: {face}{type.size}pt/{type.leading} '{type.family}'; color: {type.colour}"


def _stroke(stroke: Stroke) -> str:
    width = 2.25 if stroke.pattern == "double" else stroke.width  # room for both lines
    return f"{width}pt {stroke.pattern} {stroke.colour}"
