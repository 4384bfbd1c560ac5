"""Draw the tables that were found over their page, to see at a glance whether they are right."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from gridwright.base_table import BaseTable
from gridwright.core.content import Content
from gridwright.core.findings import doubts
from gridwright.core.grid import Box, Cell
from gridwright.errors import WriteError
from gridwright.options import Options
from gridwright.readers.detect import reader_name

_DPI = 144
_LINE = (0, 114, 178)
_HEADER, _MERGED, _IN_DOUBT = (0, 114, 178, 45), (0, 158, 115, 50), (230, 120, 0, 85)


def overlays(
    content: Content, tables: Sequence[BaseTable], options: Options
) -> Iterator[tuple[int, bytes]]:
    """The number and a PNG of each page that has one of the tables."""
    for number in sorted({page for table in tables for page in table.pages}) or [1]:
        yield number, overlay_png(content, tables, number, options)


def overlay_png(
    content: Content, tables: Sequence[BaseTable], number: int, options: Options, longest: int = 0
) -> bytes:
    """One page, made smaller where a side has more pixels than `longest`."""
    picture, scale = page_picture(content, number, options, _DPI)
    drawn = draw_tables(picture, tables, number, scale)
    if longest:
        drawn.thumbnail((longest, longest))
    drawn.save(png := BytesIO(), "PNG")
    return png.getvalue()


def page_picture(
    content: Content, number: int, options: Options, dpi: float
) -> tuple[Image.Image, float]:
    """With it comes its scale: pixels to one unit of the cells' boxes."""
    reader = reader_name(content)
    if reader == "pdf":
        from gridwright.readers.pdf import render_page

        return render_page(content, number, options, dpi), dpi / 72
    if reader == "scan":
        from gridwright.readers.scan.image.files import page_picture as frame

        return frame(content, number, options), 1
    raise WriteError("png draws tables over their page, so it needs a PDF or an image")


def draw_tables(
    picture: Image.Image, tables: Iterable[BaseTable], page_number: int, scale: float
) -> Image.Image:
    """A copy with headers blue, merged cells green and cells in doubt orange.

    `scale` is the picture's pixels to one unit of the cells' boxes.
    """
    drawn = picture.convert("RGB")
    pen = ImageDraw.Draw(drawn, "RGBA")
    stroke = max(1, max(drawn.size) // 1200)
    for table in tables:
        if page_number in table.pages:
            doubted = {at for finding in doubts(table.findings) for at in finding.cells}
            boxes = []
            for cell in table.grid.cells():
                if cell.page == page_number and cell.box:
                    left, top, right, bottom = (edge * scale for edge in cell.box)
                    boxes.append((left, top, max(left, right), max(top, bottom)))
                    pen.rectangle(boxes[-1], _tint(cell, doubted), _LINE, stroke)
            if boxes:
                _label(pen, str(table.number), boxes, 16 * stroke)
    return drawn


def _tint(cell: Cell, doubted: set[tuple[int, int]]) -> tuple[int, int, int, int] | None:
    if (cell.row, cell.col) in doubted:
        return _IN_DOUBT
    if cell.rowspan * cell.colspan > 1:
        return _MERGED
    return _HEADER if cell.evidence.header else None


def _label(pen: ImageDraw.ImageDraw, text: str, boxes: list[Box], size: int) -> None:
    font = ImageFont.load_default(size)
    width = font.getlength(text) + size / 2
    left, top = max(min(box[0] for box in boxes) - width, 0), min(box[1] for box in boxes)
    pen.rectangle((left, top, left + width, top + 1.3 * size), _LINE)
    pen.text((left + size / 4, top), text, "white", font)
