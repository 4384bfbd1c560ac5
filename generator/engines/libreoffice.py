"""Pages as a flat OpenDocument text, converted by LibreOffice."""

import subprocess
from base64 import b64encode
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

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

PREFIXES = {name: name for name in ("office", "style", "text", "table")}
PREFIXES |= {"draw": "drawing", "fo": "xsl-fo-compatible", "svg": "svg-compatible"}
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in PREFIXES.items()
)
POSITIONS = {"": "0% 100%", "^": "super 70%", "_": "sub 70%"}


def typeset(pages: list[Page]) -> bytes:
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "pages.fodt").write_text(_Writer().document(pages), encoding="utf-8")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "pages.fodt"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=1800)
        return (folder / "pages.pdf").read_bytes()


class _Writer:
    def __init__(self) -> None:
        self.styles: dict[str, str] = {}  # definition -> name

    def style(self, family: str, properties: str, attributes: str = "") -> str:
        """The name of the style that is defined so. Each definition is written once."""
        definition = f'style:family="{family}" {attributes}>{properties}'
        return self.styles.setdefault(definition, f"s{len(self.styles)}")

    def document(self, pages: list[Page]) -> str:
        named = {f"page{number}": page for number, page in enumerate(pages)}
        body = "".join(map(self.page, named, pages))
        masters = "".join(
            f'<style:master-page style:name="{name}" style:page-layout-name="{name}">'
            f"<style:footer>{self.blocks(page.footer)}</style:footer></style:master-page>"
            for name, page in named.items()
        )
        styles = "".join(
            f'<style:style style:name="{name}" {definition}</style:style>'
            for definition, name in self.styles.items()
        )
        return (
            f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document {NAMESPACES} '
            'office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">'
            f"<office:automatic-styles>{styles}{''.join(map(_layout, named, pages))}"
            f"</office:automatic-styles><office:master-styles>{masters}</office:master-styles>"
            f"<office:body><office:text>{body}</office:text></office:body></office:document>"
        )

    def page(self, name: str, page: Page) -> str:
        start = self.gap(1, f'style:master-page-name="{name}"')
        return start + self.blocks(page.blocks)

    def gap(self, height: float, attributes: str = "") -> str:
        """An empty paragraph of that height."""
        properties = (
            f'<style:paragraph-properties fo:line-height="{height:.2f}pt"/>'
            '<style:text-properties fo:font-size="2pt"/>'
        )
        return f'<text:p text:style-name="{self.style("paragraph", properties, attributes)}"/>'

    def blocks(self, blocks: list[Block]) -> str:
        return "".join(map(self.block, blocks)) + self.gap(1)

    def block(self, block: Block) -> str:
        match block:
            case Text():
                return self.paragraph(block)
            case Space(height):
                return self.gap(height) if height else ""
            case Figure(width, height):
                return (
                    f'<text:p><draw:frame text:anchor-type="as-char" svg:width="{width:.1f}pt" '
                    f'svg:height="{height:.1f}pt"><draw:image><office:binary-data>'
                    f"{b64encode(svg(block).encode()).decode()}</office:binary-data></draw:image>"
                    "</draw:frame></text:p>"
                )
            case Columns():
                return self.columns(block)
            case Table(cells, widths, offset):
                rows = [["<table:covered-table-cell/>"] * len(widths) for _ in block.rows]
                for cell in cells:
                    rows[cell.row][cell.col] = self.cell(cell, block.room(cell))
                return self.table(list(map("".join, rows)), widths, offset)

    def columns(self, block: Columns) -> str:
        looks = f'fo:padding="{block.padding}pt" '
        looks += f'fo:border="{_stroke(block.frame)}"' if block.frame else ""
        name = self.style("table-cell", f"<style:table-cell-properties {looks}/>")
        cells = (
            f'<table:table-cell table:style-name="{name}">{self.blocks(stack)}</table:table-cell>'
            for stack in block.stacks
        )
        widths = [each for w in block.widths for each in (block.gutter, w + 2 * block.padding)]
        return self.table(["<table:table-cell/>".join(cells)], widths[1:], 0)

    def table(self, rows: list[str], widths: list[float], offset: float) -> str:
        properties = (
            f'<style:table-properties style:width="{sum(widths):.2f}pt" table:align="left" '
            f'fo:margin-left="{offset:.2f}pt" table:border-model="collapsing"/>'
        )
        tracks = (
            f'<style:table-column-properties style:column-width="{w:.2f}pt"/>' for w in widths
        )
        columns = "".join(
            f'<table:table-column table:style-name="{self.style("table-column", track)}"/>'
            for track in tracks
        )
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        name = self.style("table", properties)
        return f'<table:table table:style-name="{name}">{columns}{body}</table:table>'

    def cell(self, cell: Cell, room: float) -> str:
        looks = [f'style:vertical-align="{cell.valign}"']
        looks += [f'fo:padding-{side}="{size:.2f}pt"' for side, size in cell.padding.items()]
        looks += [f'fo:border-{side}="{_stroke(stroke)}"' for side, stroke in cell.borders.items()]
        looks += [f'fo:background-color="{cell.fill}"'] * bool(cell.fill)
        name = self.style("table-cell", f"<style:table-cell-properties {' '.join(looks)}/>")
        text = Text(cell.shown, cell.type, cell.align, -cell.hang)
        tab = 0.0
        if cell.prefix:  # the sign stays on the left, and a tab stop takes the figure to the right
            text, tab = Text(f"{cell.prefix}\t{cell.shown}", cell.type), room
        return (
            f'<table:table-cell table:style-name="{name}" table:number-rows-spanned='
            f'"{cell.rowspan}" table:number-columns-spanned="{cell.colspan}">'
            f"{self.paragraph(text, cell.underline, tab)}</table:table-cell>"
        )

    def paragraph(self, text: Text, underline: Stroke | None = None, tab: float = 0) -> str:
        type = text.type
        line = f'fo:border-bottom="{_stroke(underline)}"' if underline else ""
        stop = f'<style:tab-stop style:position="{tab:.2f}pt" style:type="right"/>' * bool(tab)
        properties = (
            f'<style:paragraph-properties fo:text-align="{text.align}" {line} fo:text-indent='
            f'"{text.first_indent}pt" fo:margin-left="{max(0, -text.first_indent)}pt" '
            f'fo:line-height="{type.size * type.leading:.2f}pt">'
            f"<style:tab-stops>{stop}</style:tab-stops></style:paragraph-properties>{_font(type)}"
        )
        content = "".join(self.span(*stretch) for stretch in stretches(text.text))
        return f'<text:p text:style-name="{self.style("paragraph", properties)}">{content}</text:p>'

    def span(self, position: str, text: str) -> str:
        properties = f'<style:text-properties style:text-position="{POSITIONS[position]}"/>'
        content = escape(text).replace("\n", "<text:line-break/>").replace("\t", "<text:tab/>")
        return (
            f'<text:span text:style-name="{self.style("text", properties)}">{content}</text:span>'
        )


def _layout(name: str, page: Page) -> str:
    return (
        f'<style:page-layout style:name="{name}"><style:page-layout-properties '
        f'fo:page-width="{page.width}pt" fo:page-height="{page.height}pt" fo:margin-bottom="10pt" '
        + " ".join(f'fo:margin-{side}="{page.margin}pt"' for side in ("top", "left", "right"))
        + "/></style:page-layout>"
    )


def _font(type: Type) -> str:
    return (
        f'<style:text-properties fo:font-family="\'{type.family}\'" fo:font-size="{type.size}pt" '
        f'fo:font-weight="{"bold" if type.bold else "normal"}" fo:color="{type.colour}" '
        f'fo:font-style="{"italic" if type.italic else "normal"}"/>'
    )


def _stroke(stroke: Stroke) -> str:
    width = 1.5 if stroke.pattern == "double" else stroke.width  # room for both lines
    return f"{width}pt {stroke.pattern} {stroke.colour}"
