import io

import pypdfium2
import pytest
from reportlab.lib.colors import transparent
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from generator.engines.chromium import offline_tab
from gridwright.core.content import Content
from gridwright.options import DEFAULTS
from gridwright.readers.pdf.document import Pdf
from gridwright.readers.pdf.glyph_text import normalize_glyphs
from tests.readers.pdf.drawing import ROWS, draw_rows, only_table, pdf_of, texts
from tests.support import program


def edited(data, change):
    document, saved = pypdfium2.PdfDocument(data), io.BytesIO()
    change(document[0])
    document.save(saved)
    return saved.getvalue()


def words_of(data):
    return Pdf(Content(data), DEFAULTS).read(1).page.words


def test_a_word_has_its_box_size_and_weight():
    def draw(canvas):
        canvas.scale(2, 2)
        canvas.setFont("Helvetica-Bold", 6)
        canvas.drawString(50, 300, "Total due")

    first, second = words_of(pdf_of(draw))
    assert (first.text, second.text, first.size, first.bold) == ("Total", "due", 12, True)
    assert first[1:3] == pytest.approx((100, 190.4), abs=0.5)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotated_page(degrees):
    table = only_table(edited(pdf_of(draw_rows), lambda page: page.set_rotation(degrees)))
    assert texts(table) == ROWS


@pytest.mark.parametrize("degrees", [90, 270])
def test_a_sideways_table_on_a_page_of_upright_text(degrees):
    def draw(canvas):
        for line in range(6):
            canvas.drawString(72, 760 - 12 * line, "some upright text that runs along the top")
        canvas.translate(300, 400)
        canvas.rotate(degrees)
        draw_rows(canvas, left=-100, top=0)

    assert texts(only_table(pdf_of(draw))) == ROWS


def test_rotated_header_text():
    def draw(canvas):
        draw_rows(canvas, ROWS[1:], top=584)
        canvas.drawString(100, 600, "Region")
        canvas.line(95, 595, 300, 595)
        canvas.rotate(90)
        canvas.drawString(600, -188, "Units sold")
        canvas.drawString(600, -270, "Net value in all")

    assert texts(only_table(pdf_of(draw))) == [
        ["Region", "Units sold", "Net value in all"],
        *ROWS[1:],
    ]


def test_boxes_count_from_the_crop_box_and_text_outside_it_is_left_out():
    def draw(canvas):
        draw_rows(canvas, [[*row, "", "hidden"] for row in ROWS])

    table = only_table(edited(pdf_of(draw), lambda page: page.set_cropbox(90, 500, 330, 620)))
    assert texts(table) == ROWS
    assert table.cells[0].box[:2] == pytest.approx((8, 10), abs=1)


def test_a_form_is_placed_by_its_matrix():
    def draw(canvas):
        canvas.beginForm("table")
        canvas.setFont("Helvetica", 10)
        draw_rows(canvas)
        canvas.line(95, 596, 300, 596)
        canvas.endForm()
        canvas.translate(50, 100)
        canvas.scale(0.5, 0.5)
        canvas.doForm("table")

    page = Pdf(Content(pdf_of(draw)), DEFAULTS).read(1).page
    assert (page.words[0].left, page.words[0].size) == pytest.approx((100, 5), abs=0.1)
    assert page.rules[0][:3] == pytest.approx((97.5, 402, 200), abs=0.5)


def test_a_form_within_a_form_is_clipped_by_what_holds_it():
    def draw(canvas):
        canvas.beginForm("inner")
        canvas.drawString(0, 100, "Shown")
        canvas.drawString(200, 100, "Hidden")
        canvas.endForm()
        canvas.beginForm("outer", upperx=150)
        canvas.translate(50, 0)
        canvas.doForm("inner")
        canvas.endForm()
        canvas.translate(100, 0)
        canvas.doForm("outer")

    assert [(word.text, round(word.left)) for word in words_of(pdf_of(draw))] == [("Shown", 150)]


def test_clipped_text_and_watermarks_are_left_out():
    def draw(canvas):
        draw_rows(canvas)
        canvas.saveState()
        window = canvas.beginPath()
        window.rect(0, 0, 50, 50)
        canvas.clipPath(window, stroke=0)
        canvas.drawString(100, 536, "Secret")
        canvas.drawString(180, 536, "99")
        canvas.restoreState()
        canvas.translate(120, 540)
        canvas.rotate(40)
        canvas.drawString(0, 0, "DRAFT")

    assert texts(only_table(pdf_of(draw))) == ROWS


def filled_form(canvas):
    draw_rows(canvas, [ROWS[0], *(row[:1] for row in ROWS[1:])])
    canvas.highlightAnnotation("Check", (98, 580, 300, 594))
    for row in 1, 2, 3:
        for col in 1, 2:
            place = {"x": 98 + 80 * col, "y": 596 - 16 * row, "width": 70, "height": 14}
            canvas.acroForm.textfield(
                value=ROWS[row][col], fillColor=transparent, borderWidth=0, **place
            )


@pytest.mark.parametrize("kind", [b"/Widget", b"/FreeText"])
def test_what_is_typed_into_a_form_or_onto_a_page_is_read(kind):
    assert texts(only_table(pdf_of(filled_form).replace(b"/Widget", kind))) == ROWS


def test_fields_may_leave_their_looks_to_the_viewer():
    data = pdf_of(filled_form).replace(b"/AP <<", b"/XX <<")
    assert texts(only_table(data.replace(b"/Fields", b"/NeedAppearances true /Fields"))) == ROWS


def test_text_printed_twice_is_one_bold_text():
    def draw(canvas):
        draw_rows(canvas)
        draw_rows(canvas, ROWS[:1], left=100.4)

    table = only_table(pdf_of(draw))
    assert texts(table) == ROWS
    assert [cell.evidence.bold for cell in table.cells[2:4]] == [True, False]


def test_equal_values_that_are_printed_twice_are_each_read_once():
    rows = [ROWS[0], *([name, "10", "10"] for name in ("North", "South", "West"))]

    def draw(canvas):
        draw_rows(canvas, rows)
        draw_rows(canvas, rows, left=100.4, top=600.2)

    assert texts(only_table(pdf_of(draw))) == rows


def test_letters_placed_one_by_one_are_words():
    def draw(canvas):
        x = 100
        for letter in "Net sales":
            if letter != " ":
                canvas.drawString(x, 600, letter)
            x += canvas.stringWidth(letter)

    assert [word.text for word in words_of(pdf_of(draw))] == ["Net", "sales"]


@pytest.mark.parametrize("degrees", [0, 90])
def test_a_narrow_list_of_letters_placed_one_by_one(degrees):
    lines = ["Contents", "7", "8", "15", "Results", "28", "Notes", "34"] * 2

    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(degrees)
        for number, line in enumerate(lines):
            for place, letter in enumerate(line):
                canvas.drawString(canvas.stringWidth(line[:place]), -9 * number, letter)

    assert [word.text for word in words_of(pdf_of(draw))] == lines


def test_a_font_that_states_no_height():
    font = b"/FontDescriptor << /Ascent 1 /Descent -1 /Flags 32 /FontBBox [0 0 1 1] >> /Name /F1"
    data = pdf_of(lambda canvas: canvas.drawString(100, 600, "Supply (76,106)"))
    words = words_of(data.replace(b"/Name /F1", font))
    assert [word.text for word in words] == ["Supply", "(76,106)"]


def test_a_superscript():
    def draw(canvas):
        draw_rows(canvas)
        canvas.setFont("Helvetica", 6)
        canvas.drawString(100 + canvas.stringWidth("North", "Helvetica", 10), 588, "2")

    cell = only_table(pdf_of(draw)).cell_at(1, 0)
    assert (cell.text, cell.raised[0][:2]) == ("North2", (5, 6))


def test_chinese_wraps_without_a_space():
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))

    def draw(canvas):
        canvas.setFont("STSong-Light", 10)
        draw_rows(
            canvas,
            [
                ["项目", "数量", "金额"],
                ["营业收入", "10", "15"],
                ["销售商品和", "20", "25"],
                ["提供劳务"],
                ["利润", "30", "35"],
            ],
        )
        canvas.grid([95, 175, 255, 335], [611, 595, 579, 547, 531])

    assert texts(only_table(pdf_of(draw)))[2] == ["销售商品和提供劳务", "20", "25"]


@pytest.mark.parametrize(
    ("glyphs", "text"),
    [
        ("o\ufb03ce", "office"),
        ("\ud835\udc65", "𝑥"),
        ("caf´e", "café"),
        ("net\x02", "net-"),
        ("\uf0b7", "•"),
    ],
    ids=["ligature", "surrogates", "accent", "hyphen", "symbol"],
)
def test_spelling(glyphs, text):
    assert normalize_glyphs(glyphs) == text


@pytest.fixture(scope="module")
def printed():
    program("chromium", "chromium-browser", "google-chrome")
    with offline_tab() as tab:

        def print_rows(rows, attributes="", **settings):
            cells = "".join("<tr><td>" + "<td>".join(row) for row in rows)
            tab.set_content(
                f"<style>td {{ padding: 0 9px }}</style><table {attributes}>{cells}</table>"
            )
            return tab.pdf(margin={"top": "2in"}, **settings)

        yield print_rows


def test_right_to_left_text_is_in_reading_order(printed):
    rows = [
        ["שם המוצר", "כמות"],
        ["תפוח עץ אדום", "10"],
        ["اسم المنتج", "20"],
        ["الإجمالي لا شيء", "30"],
    ]
    assert texts(only_table(printed(rows, "border=1"))) == rows


def test_the_cells_of_a_tagged_table_are_known(printed):
    rows = [["Name", "Office"], ["Ann<br>Lee", "North"], ["Bo", "South"]]
    cells = {word.text: word.cell for word in words_of(printed(rows, "border=1", tagged=True))}
    assert cells["Ann"] == cells["Lee"]
    assert len({0, *cells.values()}) == 7
