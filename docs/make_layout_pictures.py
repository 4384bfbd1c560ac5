"""Write examples/sales.pdf, and draw the pictures of how-layout-works.md from it."""

import io
from pathlib import Path

from PIL import ImageDraw
from reportlab.pdfgen.canvas import Canvas

import gridwright
from gridwright.core.content import Content
from gridwright.layout.model.network import SAME_COLUMN, SAME_ROW
from gridwright.layout.view import PageView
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
    view = PageView.of(Pdf(content, DEFAULTS).read(1).page, 0, DEFAULTS)
    page, graph = render_page(content, 1, DEFAULTS, 72 * SCALE), view.prediction.graph
    pen = ImageDraw.Draw(picture := page.copy(), "RGBA")
    for box in graph.tokens.boxes * SCALE:
        pen.rectangle(box.tolist(), (*BLUE, 35), BLUE)
    _save(picture, "phrases")
    pen = ImageDraw.Draw(picture := page.copy(), "RGBA")
    for one, other, odds in zip(*view.tables[0].structure.links, strict=True):
        for question, colour in (SAME_ROW, ORANGE), (SAME_COLUMN, GREEN):
            if odds[question] > 0:
                pen.line((graph.centres.T[[one, other]] * SCALE).ravel().tolist(), colour, 2)
    _save(picture, "links")
    _save(draw_tables(page, gridwright.read(content.data), 1, SCALE), "cells")


def _save(picture, name):
    picture.quantize(64).save(FOLDER / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
