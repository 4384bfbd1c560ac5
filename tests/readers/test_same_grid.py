"""One table with merges gives the same grid, whatever it is saved as."""

import io

import docx
import pptx
import pytest
from pptx.util import Inches
from reportlab.platypus import SimpleDocTemplate, Table

import gridwright
from tests.readers.office.files import converted
from tests.readers.workbooks.books import written
from tests.support import shape

HEIGHT, WIDTH = 6, 4
CELLS = [
    *[(0, 0, 2, 1, "Region"), (0, 1, 2, 1, "Town"), (0, 2, 1, 2, "Sales")],
    *[(1, 2, 1, 1, "2024"), (1, 3, 1, 1, "2025")],
    *[(2, 0, 2, 1, "North"), (2, 1, 1, 1, "Leeds"), (2, 2, 1, 1, "1,200"), (2, 3, 1, 1, "1,350")],
    *[(3, 1, 1, 1, "York"), (3, 2, 1, 1, "800"), (3, 3, 1, 1, "950")],
    *[(4, 0, 1, 1, "South"), (4, 1, 1, 1, "Bath"), (4, 2, 1, 1, "400"), (4, 3, 1, 1, "420")],
    *[(5, 0, 1, 2, "Total"), (5, 2, 1, 1, "2,400"), (5, 3, 1, 1, "2,720")],
]
MERGES = [
    (r, c, r + down - 1, c + across - 1) for r, c, down, across, _ in CELLS if down * across > 1
]


def as_html():
    rows = [""] * HEIGHT
    for row, _, rowspan, colspan, text in CELLS:
        rows[row] += f"<td rowspan={rowspan} colspan={colspan}>{text}"
    return f"<table><tr>{'<tr>'.join(rows)}</table>".encode()


def saved(document, table):
    for top, left, bottom, right in MERGES:
        table.cell(top, left).merge(table.cell(bottom, right))
    for row, col, _, _, text in CELLS:
        table.cell(row, col).text = text
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def as_docx():
    document = docx.Document()
    return saved(document, document.add_table(HEIGHT, WIDTH, "Table Grid"))


def as_pptx():
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    return saved(deck, shapes.add_table(HEIGHT, WIDTH, *map(Inches, (1, 1, 8, 4))).table)


def as_xlsx():
    def fill(book, sheet):
        amount = book.add_format({"num_format": "#,##0"})
        for merge in MERGES:
            sheet.merge_range(*merge, "")
        for row, col, _, _, text in CELLS:
            is_amount = row > 1 and col > 1
            sheet.write(row, col, int(text.replace(",", "")) if is_amount else text, amount)

    return written(fill)


def as_pdf():
    texts, file = [[""] * WIDTH for _ in range(HEIGHT)], io.BytesIO()
    for row, col, _, _, text in CELLS:
        texts[row][col] = text
    style = [("SPAN", (left, top), (right, bottom)) for top, left, bottom, right in MERGES]
    style.append(("GRID", (0, 0), (-1, -1), 0.5, "black"))
    SimpleDocTemplate(file).build([Table(texts, 80, style=style)])
    return file.getvalue()


def assert_same(file):
    (table,) = gridwright.read(file)
    assert shape(table) == CELLS
    assert table.records() == gridwright.read(as_html())[0].records()


@pytest.mark.parametrize("save", [as_html, as_docx, as_pptx, as_xlsx, as_pdf])
def test_as_written(save):
    assert_same(save())


@pytest.mark.parametrize(
    ("save", "target"),
    [(as_xlsx, "ods"), (as_xlsx, "xls"), (as_docx, "odt"), (as_docx, "pdf"), (as_pptx, "odp")],
)
def test_as_libreoffice_saves_it(save, target, tmp_path):
    assert_same(converted(save(), save.__name__[3:], target, tmp_path))
