"""Where words begin and end, and which marks on a page are words."""

import random
import sys
from itertools import product

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth

import gridwright
from gridwright.core.content import Content
from gridwright.core.findings import Finding
from gridwright.layout.cell_text import written
from gridwright.options import DEFAULTS
from gridwright.readers.pdf import render_page
from gridwright.readers.pdf.document import Pdf
from gridwright.text.scripts import flip_direction, with_brackets_facing_in
from tests.readers.pdf.drawing import ROWS, draw_rows, only_table, pdf_of, texts
from tests.readers.pdf.test_hidden import pdf_with, text

PLAIN = [each for row in ROWS for each in row]


def page_of(data, **options):
    data = data if isinstance(data, bytes) else pdf_of(data)
    return Pdf(Content(data), DEFAULTS.updated(**options)).read(1).page


def words(data, **options):
    return [word.text for word in page_of(data, **options).words]


def shown(operators):
    return words(pdf_with(f"BT /F 10 Tf 100 600 Td {operators} ET"))


def end_to_end(canvas, y, *parts, x=100):
    for part in parts:
        canvas.drawString(x, y, part)
        x += stringWidth(part, "Helvetica", 10)


@pytest.mark.parametrize(
    ("operators", "expected"),
    [
        ("[(New) -120 (York)] TJ", ["New", "York"]),
        ("[(Wa) -120 (ter)] TJ", ["Water"]),
        ("[(11,062) -190 (.6)] TJ", ["11,062.6"]),
        ("[(11,062 ) 200 (.6)] TJ", ["11,062.6"]),
        ("[(11, ) 278 (062)] TJ", ["11,062"]),
        ("[(12 ) 278 (34)] TJ", ["1234"]),
        ("(12 .5) Tj", ["12", ".5"]),
        ("(1, 2, 3) Tj", ["1,", "2,", "3"]),
        ("2.5 Tc (NET SALES) Tj", ["NET", "SALES"]),
        ("(M T W T F) Tj", list("MTWTF")),
    ],
)
def test_spaces_are_where_the_page_shows_them(operators, expected):
    assert shown(operators) == expected


def test_a_rule_parts_texts_that_touch_but_not_one_that_runs_over_it():
    def draw(canvas):
        end_to_end(canvas, 600, "1200", "4471")
        end_to_end(canvas, 500, "12004471")
        canvas.line(122.3, 490, 122.3, 612)

    assert words(draw) == ["1200", "4471", "12004471"]


def test_a_text_that_runs_under_the_next_is_apart_from_it():
    def draw(canvas):
        canvas.drawString(100, 600, "Overflowing")
        canvas.drawString(140, 600, "999")

    first, second = page_of(draw).words
    assert (first.text, second.text) == ("Overflowing", "999")
    assert second.left - first.right > 5


def test_figures_that_touch_under_two_headings_get_a_rule_between_them():
    def draw(canvas):
        canvas.drawString(100, 612, "No")
        canvas.drawString(122.24, 612, "Code")
        end_to_end(canvas, 600, "1200", "4471")
        end_to_end(canvas, 588, "1500", "2210")

    assert [round(rule.left) for rule in page_of(draw).rules] == [122, 122]


def test_an_f_that_overhangs_ends_no_cell():
    assert shown("(sof) Tj 9 0 Td (tly) Tj") == ["softly"]


def test_figures_that_are_drawn_in_pieces_stay_whole():
    def draw(canvas):
        for row, parts in enumerate([("12", "345"), ("67", "890"), ("11", ".25"), ("20", "19")]):
            end_to_end(canvas, 600 - 12 * row, *parts)
            canvas.drawString(200, 600 - 12 * row, "kg")

    assert words(draw)[::2] == ["12345", "67890", "11.25", "2019"]


@pytest.mark.parametrize("space", ["", " "])
def test_a_struck_value_is_apart_and_marked(space):
    def draw(canvas):
        end_to_end(canvas, 600, "240", f"{space}195")
        canvas.line(100, 603, 116.7, 603)
        canvas.line(100, 598.5, 136, 598.5)

    page = page_of(draw)
    assert written([page]) == ("240 195", (), ((0, 3),))
    assert len(page.rules) == 1  # the underline


def test_a_rule_that_only_passes_through_text_strikes_nothing():
    def draw(canvas):
        canvas.drawString(100, 600, "Merged")
        canvas.line(50, 603, 300, 603)

    assert [word.struck for word in page_of(draw).words] == [False]


@pytest.mark.parametrize("ground", [(1, 1, 1), (0, 0, 0), (0.1, 0.3, 0.8)])
def test_text_in_the_colour_of_its_ground_is_left_out(ground):
    def draw(canvas):
        draw_rows(canvas)
        canvas.setFillColorRGB(*ground)
        canvas.rect(90, 500, 300, 20, stroke=0, fill=1)
        canvas.drawString(100, 506, "unseen")
        canvas.setFillColorRGB(1, 0.6, 0)
        canvas.drawString(200, 506, "seen")

    assert words(draw) == [*PLAIN, "seen"]
    assert "unseen" in words(draw, visibility="all")


@pytest.mark.parametrize("ground", ["curve", "stroke", "picture"])
def test_white_text_on_any_dark_ground_is_kept(ground):
    def draw(canvas):
        draw_rows(canvas)
        canvas.setLineWidth(30)
        {
            "curve": lambda: canvas.circle(110, 410, 40, stroke=0, fill=1),
            "stroke": lambda: canvas.line(60, 380, 160, 430),
            "picture": lambda: canvas.drawImage(
                ImageReader(Image.new("L", (9, 9))), 90, 390, 60, 30
            ),
        }[ground]()
        canvas.setFillGray(1)
        canvas.drawString(100, 400, "Head")

    assert words(draw) == [*PLAIN, "Head"]


def test_text_under_a_picture_of_itself_is_kept():
    picture = render_page(Content(pdf_of(draw_rows)), 1, DEFAULTS).crop((180, 370, 600, 510))

    def draw(canvas):
        draw_rows(canvas)
        canvas.drawImage(ImageReader(picture), 90, 545, 210, 70)

    assert words(draw) == PLAIN


@pytest.mark.parametrize(("size", "grey", "x"), [(40, 0.85, 110), (28, 0.2, 160), (10, 0.8, 178)])
def test_a_level_watermark_or_stamp_is_left_out(size, grey, x):
    def draw(canvas):
        draw_rows(canvas)
        canvas.setFont("Helvetica", size)
        canvas.setFillGray(grey)
        canvas.drawString(x, 567, "COPY")

    assert words(draw) == PLAIN
    assert "COPY" in words(draw, visibility="all")


def test_a_large_pale_title_is_no_watermark():
    def draw(canvas):
        draw_rows(canvas)
        canvas.setFont("Helvetica", 40)
        canvas.setFillGray(0.8)
        canvas.drawString(100, 620, "INVOICE")

    assert words(draw) == [*PLAIN, "INVOICE"]


def slanted(labels, degrees):
    def draw(canvas):
        draw_rows(canvas)
        for col, label in enumerate(labels):
            canvas.saveState()
            canvas.translate(105 + 80 * col, 615)
            canvas.rotate(degrees)
            (canvas.drawString if degrees > 0 else canvas.drawRightString)(0, 0, label)
            canvas.restoreState()

    return [word for word in page_of(draw).words if word.turns]


@pytest.mark.parametrize("degrees", [30, 45, 70, -45])
def test_slanted_headings_stand_upright_on_their_feet(degrees):
    labels = ["Sales region", "Units", "Net value in all"]
    found = slanted(labels, degrees)
    assert [word.text for word in found] == labels
    assert [(w.left + w.right) / 2 for w in found] == pytest.approx([105, 185, 265], abs=4)
    assert [word.bottom for word in found] == pytest.approx([185] * 3, abs=4)


def test_a_tiled_watermark_heads_nothing():
    assert slanted(["DRAFT"] * 3, 45) == []


def test_drawn_boxes_are_ticked_or_clear_and_are_no_rules():
    def draw(canvas):
        draw_rows(canvas)
        for y in 584, 568, 552:
            canvas.rect(340, y - 1, 9, 9)
        canvas.lines([(340, 583, 349, 592)])
        canvas.lines([(340, 592, 349, 583)])
        canvas.drawString(341, 552, "X")

    page = page_of(draw)
    assert [word.text for word in page.words if word.left > 330] == ["☒", "☐", "☒"]
    assert (page.rules, page.drawings) == ([], [])


def test_a_charts_colour_keys_are_no_boxes():
    def draw(canvas):
        draw_rows(canvas)
        canvas.setFillColorRGB(1, 0, 0)
        for y in 584, 568, 552:
            canvas.rect(85, y - 1, 9, 9, fill=1)

    assert words(draw) == PLAIN


@pytest.mark.parametrize("line", ["פעם ב-24 חודשים", "בדיקת MRI", "المجموع 25 495", "עד 80% בלבד"])
def test_a_line_that_is_flipped_twice_is_as_it_was(line):
    assert flip_direction(line) != line
    assert flip_direction(flip_direction(line)) == line


@pytest.mark.parametrize("line", ["א (בג) ד", "א )בג( ד"])
def test_brackets_face_what_they_hold(line):
    assert with_brackets_facing_in(line) == "א (בג) ד"


@pytest.mark.parametrize("marker", ["circle", "square", "line"])
def test_a_chart_of_41000_points_is_within_the_limits(marker):
    chance = random.Random(1)
    points = [(chance.uniform(100, 500), chance.uniform(100, 400)) for _ in range(41_000)]
    shape = {
        "circle": "{0} {1} m {2} {1} {2} {3} {0} {3} c {4} {3} {4} {1} {0} {1} c h f ",
        "square": "{0} {1} 2 2 re S ",
        "line": "{0} {1} l ",
    }[marker]
    chart = "".join(
        shape.format(*(f"{v:.2f}" for v in (x, y, x + 1, y + 2, x - 1))) for x, y in points
    )
    page = page_of(
        lambda canvas: canvas.addLiteral(f"100 100 m {chart} S" if marker == "line" else chart)
    )
    assert (len(page.rules), len(page.drawings)) == (0, 1)


def test_a_page_past_a_limit_fails_alone():
    def crowded(canvas):
        draw_rows(canvas, ROWS * 5)

    tables = gridwright.read(pdf_of(crowded, draw_rows), limits={"page_words": 20})
    assert [(table.page, texts(table)) for table in tables] == [(2, ROWS)]
    (finding,) = tables.findings
    assert finding[:2] == ("unread_page", "error")
    assert finding.message.startswith("page 1 was not read: the input is past the limit page_words")


@pytest.mark.parametrize("is_packed", [False, True])
def test_boxes_are_in_points_whatever_the_pages_unit(is_packed):
    content = "BT /F 1 Tf 10 60 Td (Total) Tj ET 10 58 20 .1 re f"
    data = pdf_with(content, page_entries="/UserUnit 10 /CropBox [0 0 60 80]", is_packed=is_packed)
    page = page_of(data)
    assert (page.width, page.height, page.words[0].size) == pytest.approx((600, 800, 10))
    assert (page.words[0].left, page.rules[0].right) == pytest.approx((100, 300))
    assert render_page(Content(data), 1, DEFAULTS, 72).size == (600, 800)


def scan_with_layer(rows):
    picture = render_page(
        Content(pdf_of(lambda c: draw_rows(c, ROWS + ROWS[1:] * 2))), 1, DEFAULTS, 200
    )

    def draw(canvas):
        canvas.drawImage(ImageReader(picture), 0, 0, 600, 800)
        canvas.setFillAlpha(0)
        draw_rows(canvas, rows + ROWS[1:] * 2)

    return pdf_of(draw)


POOR = [*ROWS[:2], ["South", "2O0", "2.5O"], ROWS[3]]


def test_a_poor_text_layer_gives_way_to_the_picture():
    assert texts(only_table(scan_with_layer(POOR)))[:4] == ROWS


def test_a_text_layer_that_leaves_doubt_gives_way_to_the_picture(monkeypatch):
    def is_read_by_ocr():
        return only_table(scan_with_layer(ROWS)).cells[0].confidence is not None

    assert not is_read_by_ocr()
    doubt = Finding("uncertain_rows", "doubt", "")
    monkeypatch.setattr("gridwright.layout.finder.stray_figures", lambda *_: [doubt])
    assert is_read_by_ocr()


def test_without_ocr_a_poor_text_layer_is_in_doubt_and_a_good_one_is_not(monkeypatch):
    monkeypatch.setitem(sys.modules, "gridwright.readers.scan.tables", None)
    assert [f.kind for f in gridwright.read(scan_with_layer(POOR)).findings] == ["poor_text_layer"]
    assert gridwright.read(scan_with_layer(ROWS)).findings == []


def test_text_under_a_small_picture_of_something_is_left_out_with_a_doubt():
    def draw(canvas):
        draw_rows(canvas)
        stripes = Image.frombytes("L", (16, 1), bytes([0, 255] * 8)).resize((160, 40), 0)
        canvas.drawImage(ImageReader(stripes), 178, 565, 40, 13)

    document = gridwright.read(pdf_of(draw))
    assert texts(document[0])[2] == ["South", "", "2.50"]
    assert [(it.kind, it.severity) for it in document.findings] == [("hidden_content", "doubt")]


def test_text_too_small_to_see_is_left_out():
    def draw(canvas):
        draw_rows(canvas)
        canvas.setFont("Helvetica", 0.2)
        canvas.drawString(192, 584, "999")

    assert words(draw) == PLAIN


def test_a_coloured_stamp_between_two_rows_is_left_out():
    def draw(canvas):
        draw_rows(canvas)
        canvas.setFont("Helvetica-Bold", 14)
        canvas.setFillColorRGB(0.8, 0, 0)
        canvas.drawString(170, 574, "PAID IN FULL 12 MAY")
        canvas.drawString(100, 614, "Heading")

    assert words(draw) == [*PLAIN, "Heading"]


def test_a_slash_strikes_a_price():
    def draw(canvas):
        end_to_end(canvas, 600, "240", " 195")
        canvas.line(99, 599, 117, 608)

    assert written([page_of(draw)]) == ("240 195", (), ((0, 3),))


def test_turned_headings_may_outnumber_the_other_words():
    def draw(canvas):
        draw_rows(canvas, ROWS[1:], top=584)
        canvas.rotate(-90)
        for col, heading in enumerate(["Part of the land", "Units sold so far", "Value per unit"]):
            canvas.drawString(-672, 102 + 80 * col, heading)

    assert only_table(pdf_of(draw)).rows() == ROWS[1:]


def test_brackets_of_latin_text_in_a_line_of_hebrew():
    letters = "/Encoding << /Differences [1 /afii57664 /afii57665 /afii57666] >>"
    line = text(r"LG \(2024\)", 0, 0) + text(r"\001\002\003 \003\002\001", 0, 1)
    font = f"<< /Font << /F << /Subtype /Type1 /BaseFont /Helvetica {letters} >> >> >>"
    assert "(2024)" in words(pdf_with(line, page_entries=f"/Resources {font}"))


def test_columns_that_touch_in_every_row_are_apart():
    rows = [["Qty", "Code"], ["1200", "4471"], ["35", "4472"], ["410", "4480"]]

    def draw(canvas):
        for number, (quantity, code) in enumerate(rows):
            canvas.drawRightString(200, 600 - 16 * number, quantity)
            canvas.drawString(200, 600 - 16 * number, code)

    assert words(draw) == [each for row in rows for each in row]


def test_a_small_pale_watermark_in_level_tiles_is_left_out():
    def draw(canvas):
        canvas.setFillGray(0.85)
        for x, y in product(range(60, 400, 95), range(540, 630, 15)):
            canvas.drawString(x, y, "sample copy 2026")
        canvas.setFillGray(0)
        draw_rows(canvas)

    assert words(draw) == PLAIN


def test_a_percentage_after_arabic_words():
    assert flip_direction("%5 " + "خصم"[::-1]) == "خصم 5%"


def marks(draw_mark, states):
    def draw(canvas):
        draw_rows(canvas)
        for y, state in zip((587, 571, 555), states, strict=True):
            draw_mark(canvas, y, state)

    return "".join(word.text for word in page_of(draw).words if word.left > 330)


def radio_button(canvas, y, state):
    canvas.circle(345, y, 4.5, fill=state == "full")
    if state in ("dot", "speck"):
        canvas.circle(345, y + 2 * (state == "speck"), 2.5 if state == "dot" else 1.7, fill=1)


def box(canvas, y, colour):
    canvas.setFillColor(colour)
    canvas.rect(340, y - 4, 9, 9, fill=1)


@pytest.mark.parametrize(
    ("draw_mark", "states", "read"),
    [
        (radio_button, ["dot", "", "dot"], "☒☐☒"),
        (radio_button, ["", "full", ""], "☐☒☐"),
        (radio_button, ["", "", ""], ""),
        (radio_button, ["speck", "", "dot"], ""),
        (box, ["black", "white", "black"], "☒☐☒"),
        (box, ["red", "white", "blue"], ""),
    ],
)
def test_filled_marks_are_chosen_where_others_are_empty(draw_mark, states, read):
    assert marks(draw_mark, states) == read


@pytest.mark.parametrize(
    ("lines", "read"),
    [
        ([(174, 587, 179, 587)], "−10"),
        ([(172, 580, 172, 594), (174, 587, 179, 587)], "−10"),
        ([(174, 580, 174, 594), (174, 587, 179, 587)], "10"),
        ([(167, 587, 172, 587), (174, 587, 179, 587)], "10"),
        ([(168, 587, 173, 587)], "10"),
        ([(174, 583, 179, 583)], "10"),
    ],
    ids=["minus", "in a cell", "axis", "leader", "bullet", "underscore"],
)
def test_a_short_line_right_before_a_figure_is_its_minus(lines, read):
    def draw(canvas):
        draw_rows(canvas)
        canvas.lines(lines)

    assert words(draw)[4] == read
