import io
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image
from reportlab import rl_config
from reportlab.lib.utils import ImageReader

import gridwright
from gridwright.core.content import Content
from gridwright.errors import FormatError, LimitError, OptionError, PasswordError
from gridwright.options import DEFAULTS
from gridwright.readers.pdf import page_count, render_page
from gridwright.writers.overlay import overlays
from tests.readers.pdf.drawing import ROWS, draw_rows, only_table, pdf_of, texts

STATEMENTS = Path(__file__).with_name("statements")


def captioned(number):
    def draw(canvas):
        canvas.drawString(100, 620, f"Table {number}: Sales")
        draw_rows(canvas)

    return draw


THREE = pdf_of(*map(captioned, (1, 2, 3)))


@pytest.mark.filterwarnings("ignore::gridwright.errors.ReviewWarning")
@pytest.mark.parametrize("path", sorted(STATEMENTS.glob("*.pdf")), ids=lambda path: path.stem)
def test_a_statement_is_one_table_record_for_record(path):
    document = gridwright.read(path)
    (table,) = document
    records = json.loads(
        json.dumps(
            table.records(), default=lambda v: v.isoformat() if hasattr(v, "year") else float(v)
        )
    )
    assert records == json.loads(path.with_suffix(".records.json").read_bytes())
    assert document.needs_review == ("broken" in path.stem)


def test_pages_are_chosen_and_progress_is_told():
    steps = []
    tables = gridwright.read(THREE, pages="2-3", progress=lambda *step: steps.append(step))
    assert [table.page for table in tables] == [2, 3]
    assert steps == [(1, 2), (2, 2)]
    with pytest.raises(OptionError, match="has 3 pages"):
        gridwright.read(THREE, pages=9)


def test_tables_come_before_the_last_page_is_read():
    steps = []
    next(gridwright.iter_tables(THREE, progress=lambda done, _: steps.append(done)))
    assert steps == [1, 2]


def test_a_password():
    data = pdf_of(draw_rows, encrypt="sesame")
    with pytest.raises(PasswordError, match="pass --password"):
        gridwright.read(data)
    with pytest.raises(PasswordError, match="is wrong"):
        gridwright.read(data, password="open")
    assert texts(only_table(data, password="sesame")) == ROWS


@pytest.mark.parametrize(
    "data", [THREE[: len(THREE) // 2], b"%PDF-1.7\n" + bytes(500)], ids=["cut", "zeros"]
)
def test_a_damaged_file_gets_one_clear_error(data):
    with pytest.raises(FormatError, match="damaged"):
        gridwright.read(data)


def test_a_damaged_page_is_not_passed_over_as_empty(monkeypatch):
    monkeypatch.setattr(rl_config, "useA85", 0)
    data = pdf_of(draw_rows)
    start = data.index(b"stream\n") + 40
    assert gridwright.read(data).findings == []
    document = gridwright.read(data[:start] + b"!" * 9 + data[start + 9 :])
    assert document.findings[0][:2] == ("damaged_file", "error")


def test_limits():
    lines = pdf_of(lambda canvas: canvas.lines([(x, 0, x, 9) for x in range(200)]))
    with pytest.raises(LimitError, match="page_rules"):
        gridwright.read(lines, limits={"page_rules": 100})
    with pytest.raises(LimitError, match="page_words"):
        gridwright.read(THREE, limits={"page_words": 10})
    with pytest.raises(LimitError, match="pixels"):
        render_page(Content(THREE), 1, DEFAULTS, dpi=9000)


def test_threads_get_the_same_result():
    def job(_):
        return [table.cells for table in gridwright.read(THREE)], render_page(
            Content(THREE), 2, DEFAULTS, 20
        ).tobytes()

    with ThreadPoolExecutor(6) as pool:
        assert all(result == job(0) for result in pool.map(job, range(18)))


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setitem(sys.modules, "gridwright.readers.scan.tables", None)


def pasted(picture, box, text=""):
    def draw(canvas):
        canvas.drawImage(ImageReader(picture), *box)
        canvas.drawString(72, 760, text)

    return pdf_of(draw)


TABLE_PICTURE = render_page(Content(pdf_of(draw_rows)), 1, DEFAULTS, 216).crop((270, 555, 900, 765))


def test_a_scanned_page_is_reported_by_number_without_the_extra(without_ocr):
    (finding,) = gridwright.read(pasted(TABLE_PICTURE, (0, 0, 600, 800))).findings
    assert finding[:2] == ("unread_page", "doubt")
    assert "page 1" in finding.message
    assert "gridwright[ocr]" in finding.message


def test_a_pasted_table_is_reported_and_a_photograph_is_not(without_ocr):
    box = 100, 500, 210, 70
    (finding,) = gridwright.read(pasted(TABLE_PICTURE, box, "Some words")).findings
    assert finding.kind == "unread_picture"
    photograph = Image.linear_gradient("L").resize((630, 210))
    assert gridwright.read(pasted(photograph, box, "Some words")).findings == []


def kinds_and_severities(pdf):
    return [finding[:2] for finding in gridwright.read(pdf).findings]


def test_a_picture_cut_into_strips_is_one_picture(without_ocr):
    def draw(canvas):
        canvas.drawString(72, 760, "Some words")
        for strip in range(7):
            part = TABLE_PICTURE.crop((0, 30 * strip, 630, 30 * strip + 30))
            canvas.drawImage(ImageReader(part), 100, 560 - 10 * strip, 210, 10)

    assert kinds_and_severities(pdf_of(draw)) == [("unread_picture", "doubt")]


@pytest.mark.parametrize(
    ("shrink", "box"), [(1, (100, 500, 120, 40)), (1, (100, 500, 60, 20)), (2, (50, 400, 480, 160))]
)
def test_a_small_or_enlarged_picture_of_a_table_is_reported(without_ocr, shrink, box):
    pdf = pasted(TABLE_PICTURE.reduce(shrink), box, "Some words")
    assert kinds_and_severities(pdf) == [("unread_picture", "doubt")]


def test_a_picture_of_two_rows_and_two_columns_is_reported(without_ocr):
    pdf = pasted(TABLE_PICTURE.crop((20, 10, 380, 105)), (100, 500, 120, 32), "Some words")
    assert kinds_and_severities(pdf) == [("unread_picture", "doubt")]


def test_a_picture_of_a_table_on_its_side_is_reported(without_ocr):
    pdf = pasted(TABLE_PICTURE.rotate(90, expand=True), (100, 400, 70, 210), "Some words")
    assert kinds_and_severities(pdf) == [("unread_picture", "doubt")]


def test_a_bar_chart_is_not_reported(without_ocr):
    def draw(canvas):
        for step in range(5):
            canvas.drawString(70, 600 + 30 * step, f"{20 * step}%")
            canvas.drawString(110 + 50 * step, 585, f"{2021 + step}")
            canvas.rect(110 + 50 * step, 600, 30, 40 + 18 * step, fill=True)

    chart = render_page(Content(pdf_of(draw)), 1, DEFAULTS, 144).crop((120, 80, 760, 540))
    assert kinds_and_severities(pasted(chart, (100, 400, 320, 230), "Some words")) == []


def test_a_captioned_picture_in_which_ocr_finds_no_table_is_noted():
    pdf = pasted(Image.new("L", (630, 210), 230), (72, 680, 210, 70), "Table 1: Sales")
    assert kinds_and_severities(pdf) == [("unread_picture", "note")]


def test_a_pasted_table_is_read_with_boxes_on_the_page():
    table = only_table(pasted(TABLE_PICTURE, (100, 500, 210, 70), "Some words"))
    assert texts(table) == ROWS
    assert table.cells[0].box[:2] == pytest.approx((108, 235), abs=10)


def test_an_overlay_draws_on_the_pages_that_have_tables():
    content = Content(THREE)
    ((number, png),) = overlays(content, gridwright.read(THREE, pages=2), DEFAULTS)
    drawn, plain = Image.open(io.BytesIO(png)), render_page(content, 2, DEFAULTS)
    assert (number, drawn.size, page_count(content, DEFAULTS)) == (2, plain.size, 3)
    assert (0, 114, 178) in {colour for _, colour in drawn.getcolors(9999)}
