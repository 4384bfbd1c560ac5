"""Where a template's table ends when no line stood under it."""

import io

import pytest
from reportlab.pdfgen.canvas import Canvas

import gridwright
from gridwright.core.content import Content
from gridwright.corrections.history import History
from gridwright.templates.page_rows import Row
from gridwright.templates.table_end import NumericRows, RowsUnderHeader, TextRows

HEADER = ["Name", "Team", "Office"]
PROSE = [
    "Everyone on this list has agreed to be called outside office hours, and will hand over",
    "to the next person in turn. Any change must reach the front desk before the week",
    "begins, so that the printed copies in all of the offices can be replaced in good time.",
]
AFTER = {
    "nothing": [],
    "paragraph": [[line] for line in PROSE],
    "justified": [("wide", line) for line in PROSE],
    "remark": [["Subject to change"]],
    "signatures": [["Approved"], [], ["Signed by", "", "Witnessed by"]],
    "table": [["Rooms"], [], ["Room", "Floor", "Use"], *[["Atrium", "Ground", "Talks"]] * 4],
}


def people(count):
    names, teams = ["Ada", "Bram", "Chloe", "Dev", "Edda"], ["Sales", "Legal", "Support"]
    return [[f"{names[n % 5]} {chr(65 + n % 26)}.", teams[n % 3], "Oslo"] for n in range(count)]


def roster(rows, after=(), *, next_page=False, footer="", repeat_header=True, title=""):
    page, y = Canvas(file := io.BytesIO(), (595, 842), invariant=True), 760

    def line(texts, font="Helvetica"):
        nonlocal y
        page.setFont(font, 10)
        if isinstance(texts, tuple):
            page.drawString(72, y, texts[1], wordSpace=3)
        else:
            for x, text in zip((72, 240, 400), texts, strict=False):
                page.drawString(x, y, text)
        y -= 18

    def turn():
        nonlocal y
        page.drawString(72, 30, footer)
        page.showPage()
        y = 760

    if title:
        page.drawString(72, y + 30, title)
    line(HEADER, "Helvetica-Bold")
    for row in rows:
        if y < 80:
            turn()
            if repeat_header:
                line(HEADER, "Helvetica-Bold")
        line(row)
    y -= 20
    if next_page:
        turn()
    for texts in after:
        line(texts)
    turn()
    page.save()
    return file.getvalue()


@pytest.fixture
def read_like(tmp_path):
    def read(sample, data):
        template = History(Content(sample), gridwright.read(sample)[0]).template()
        assert not template.figures
        (tmp_path / "template.json").write_text(template.to_json(), "utf-8")
        (table,) = gridwright.read(data, template=tmp_path / "template.json")
        return table

    return read


def mismatches(table):
    return " ".join(each.message for each in table.findings if each.kind == "template_mismatch")


@pytest.mark.parametrize("footer", ["", "Duty roster of the harbour depot"])
@pytest.mark.parametrize("next_page", [False, True])
@pytest.mark.parametrize("after", AFTER)
def test_the_text_that_follows_stays_out(read_like, after, next_page, footer):
    other = roster(people(12), AFTER[after], next_page=next_page, footer=footer)
    table = read_like(roster(people(6), footer=footer), other)
    if after in ("signatures", "table"):  # these stand in the table's own columns
        assert table.rows() == people(12) or mismatches(table)
    else:
        assert (table.rows(), table.needs_review) == (people(12), False)


@pytest.mark.parametrize("repeat_header", [True, False])
@pytest.mark.parametrize("count", [1, 37, 39, 90])
def test_it_is_followed_over_pages(read_like, count, repeat_header):
    other = roster(people(count), AFTER["paragraph"], repeat_header=repeat_header)
    table = read_like(roster(people(6)), other)
    assert (table.rows(), table.needs_review) == (people(count), False)


def test_a_title_with_the_words_of_the_header_is_no_table(read_like):
    table = read_like(roster(people(6)), roster(people(9), title="Team name by office"))
    assert table.rows() == people(9)


def test_a_lone_row_on_the_next_page_is_never_lost_in_silence(read_like):
    table = read_like(roster(people(6)), roster(people(38), repeat_header=False))
    assert table.rows() == people(38) or "may go on with 'Chloe L." in mismatches(table)


def test_an_end_that_nothing_shows_is_doubted():
    rows = [Row(1, 0, 18, {0: "Ada", 1: "Sales"}), Row(1, 18, 36, {0: "Subject to change"})]
    end = TextRows().end(RowsUnderHeader(rows, False, True, unguided_stop=lambda: 0))
    assert end == (1, "nothing shows where the table ends")


@pytest.mark.parametrize(
    ("last", "stop", "is_doubted"),
    [({0: "† Not counted."}, 2, False), ({0: "Source:", 1: "1995, 1996."}, 3, True)],
)
def test_what_clings_to_figures_is_compared_with_the_unguided_reading(last, stop, is_doubted):
    rows = [
        Row(1, 0, 18, {0: "Bolts", 1: "5"}),
        Row(1, 18, 36, {0: "Nails", 1: "7"}),
        Row(1, 36, 54, last),
    ]
    end = NumericRows((1,)).end(RowsUnderHeader(rows, False, True, unguided_stop=lambda: 2))
    assert (end.stop, bool(end.doubt)) == (stop, is_doubted)


def test_a_total_clings_to_a_wrapped_last_row():
    rows = [Row(1, 18 * n, 18 * n + 18, {0: "Bolts", 1: "5"}) for n in range(3)]
    rows += [Row(1, 54, 84, {0: "Nails of two lines", 1: "7"}), Row(1, 84, 102, {1: "Total 22"})]
    assert NumericRows((1,)).end(RowsUnderHeader(rows, True, False, unguided_stop=lambda: 0)) == (
        5,
        "",
    )


def test_a_figure_left_out_above_the_line_below_is_doubted():
    rows = [Row(1, 0, 18, {0: "Bolts", 1: "5"}), Row(1, 18, 36, {0: "Nails", 1: "7"})]
    rows += [Row(1, 36, 80, {0: "Washers", 1: "9"}), Row(1, 80, 120, {1: "Total 21"})]
    end = NumericRows((1,)).end(RowsUnderHeader(rows, True, False, unguided_stop=lambda: 0))
    assert end == (3, "the table may go on with 'Total 21'")
