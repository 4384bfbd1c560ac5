"""Write examples/sales.pdf, and draw the pictures of how-layout-works.md from it."""

import io
from pathlib import Path

from PIL import ImageDraw
from reportlab.pdfgen.canvas import Canvas

import gridwright
from gridwright.core.content import Content
from gridwright.layout.text import box_around
from gridwright.layout.view import View
from gridwright.options import DEFAULTS
from gridwright.readers.pdf import render_page
from gridwright.readers.pdf.document import Pdf
from gridwright.writers.overlay import draw_tables

FOLDER = Path(__file__).with_name("images") / "layout"
EXAMPLE = Path(__file__).parents[1] / "examples" / "sales.pdf"
SCALE = 1.6
BLUE, ORANGE, GREEN = (0, 114, 178), (213, 94, 0), (0, 158, 115)
PROSE = [
    "Sales rose in both regions over",
    "the year, helped by the opening",
    "of two depots in the spring and",
    "by a fall in the price of steel. The",
    "cost of delivery stayed where it",
    "had been. Repairs are shown on",
    "their own for the first time, and",
    "the figures for the year before",
    "have been restated to match.",
    "No dividend has been proposed.",
    "The next report is due in March.",
]
ROWS = [
    (["Goods"], []),
    (["  Tools"], ["1,204", "1,130", "860", "795"]),
    (["  Fixings sold to trade", "  customers"], ["640", "702", "", "15"]),
    (["Services"], []),
    (["  Repairs"], ["96", "88", "41", "37"]),
    (["Total"], ["1,940", "1,920", "901", "847"]),
]
RIGHTS = [335, 390, 445, 500]


def sample():
    data = io.BytesIO()
    canvas = Canvas(data, pagesize=(520, 200), invariant=True)
    canvas.setFont("Helvetica", 10)
    for number, line in enumerate(PROSE):
        canvas.drawString(16, 176 - 15 * number, line)
    canvas.drawString(185, 176, "Table 2: Sales by region, in thousands")
    for centre, label in (347, "North"), (457, "South"):
        canvas.drawCentredString(centre, 154, label)
    for right, year in zip(RIGHTS, ["2025", "2024"] * 2, strict=True):
        canvas.drawRightString(right, 139, year)
    canvas.setLineWidth(0.5)
    canvas.lines(
        [(185, y, 503, y) for y in (168, 134, 30)] + [(302, 150, 392, 150), (412, 150, 502, 150)]
    )
    y = 121
    for label, figures in ROWS:
        _draw_row(canvas, y, label, figures)
        y -= 14 + 12 * (len(label) - 1)
    canvas.drawString(185, 16, "Source: the regional offices.")
    canvas.save()
    return data.getvalue()


def _draw_row(canvas, y, label, figures):
    for number, line in enumerate(label):
        canvas.drawString(185, y - 12 * number, line)
    for right, figure in zip(RIGHTS, figures, strict=False):
        canvas.drawRightString(right, y - 12 * (len(label) - 1), figure)
    if label == ["Total"]:
        for right in RIGHTS:
            canvas.drawString(right - 42, y, "$")


def main():
    content = Content(sample())
    EXAMPLE.write_bytes(content.data)
    view = View(Pdf(content, DEFAULTS).read(1).page, 0, DEFAULTS)
    (table,) = view.accepted
    draft, (_, top, _, bottom) = table.draft, table.draft.box
    stages = {
        "phrases": [(box_around([p]), BLUE) for line in view.lines for p in line.phrases],
        "regions": [
            (box_around(view.lines[: len(PROSE)]), GREEN),
            (box_around(draft.lines), ORANGE),
        ],
        "columns": [
            *(
                ((low, line.top + 3, high, line.bottom - 3), GREEN)
                for line in draft.lines
                for low, high in line.gaps
            ),
            *(((x, top, x, bottom), ORANGE) for x in draft.xs),
        ],
        "rows": [
            *((box_around(block.phrases), BLUE) for block in draft.blocks),
            *(((draft.box[0], y, draft.box[2], y), ORANGE) for y in draft.ys),
        ],
    }
    page = render_page(content, 1, DEFAULTS, 72 * SCALE)
    for name, shapes in stages.items():
        picture = page.copy()
        pen = ImageDraw.Draw(picture, "RGBA")
        for box, colour in shapes:
            pen.rectangle([edge * SCALE for edge in box], (*colour, 35), colour)
        _save(picture, name)
    _save(draw_tables(page, gridwright.read(content.data), 1, SCALE), "cells")


def _save(picture, name):
    picture.quantize(64).save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
