"""Lines drawn anew, with undo, and the templates that come of them."""

import io

import pypdfium2
import pytest
from click.testing import CliRunner

import gridwright
from gridwright.cli import main
from gridwright.core.content import Content
from gridwright.corrections import edits, reread
from gridwright.corrections.history import History
from gridwright.errors import NoTableError, OptionError
from gridwright.options import DEFAULTS
from gridwright.templates.frames import TableFrame, frames_of
from tests.templates.statements import (
    COLUMN_LINES,
    HEADER,
    headed,
    notices,
    running_head,
    stock_pdf,
    stock_rows,
)


def history_of(data, table=0):
    return History(Content(data), gridwright.read(data)[table])


def redraw(history, page, **lines_or_area):
    return history.take(
        reread.redraw(history.content, history.drawn, DEFAULTS, page, **lines_or_area)
    )


def corrected(data):
    history = history_of(data)
    redraw(history, 1, column_lines=COLUMN_LINES)
    return history


def test_column_lines_hold_on_every_page_and_undo_takes_them_back():
    rows = stock_rows(90)
    history = corrected(stock_pdf(rows))
    assert (history.table.rows(), history.table.pages) == (rows, (1, 2, 3))
    assert not history.table.needs_review
    history.undo()
    assert history.table is history.original
    history.redo()
    assert history.table.rows() == rows
    with pytest.raises(OptionError, match="nothing to redo"):
        history.redo()


def test_a_row_line_changes_only_its_page():
    rows = stock_rows(90)
    history = corrected(stock_pdf(rows))
    lines = frames_of(history.table.cells)[2].row_lines
    redraw(history, 2, row_lines=lines[1:])
    changed = history.table.rows()
    assert changed[35][0] == f"{rows[35][0]} {rows[36][0]}"
    assert changed[:35] + changed[36:] == rows[:35] + rows[37:]


def test_edits_outlast_new_lines_or_are_counted():
    history = history_of(stock_pdf(stock_rows(5)))
    history.edit(edits.set_text, (1, 2), "1.25")
    history.edit(edits.merge, (2, 1), (3, 1))
    assert (
        redraw(history, 1, column_lines=[96.5, *frames_of(history.table.cells)[1].column_lines])
        == 0
    )
    assert [row[2:] for row in history.table.rows()[:2]] == [["11", "1.25"], ["48 85", "153.50"]]
    assert redraw(history, 1, area=(60, 110, 470, 153)) == 1


def test_row_lines_outlast_a_moved_edge():
    rows = stock_rows(6)
    history = corrected(stock_pdf(rows))
    frame = frames_of(history.table.cells)[1]
    redraw(history, 1, row_lines=[frame.row_lines[0], *frame.row_lines[2:]])
    joined = history.table.rows()
    assert joined[0][0] == "A101X A102X"
    redraw(history, 1, area=(*frame.area[:3], frame.row_lines[-3]))
    assert history.table.rows() == joined[:-3]
    redraw(history, 1, area=frame.area)
    assert history.table.rows() == joined


def test_a_split_outlasts_the_removal_of_another_line():
    history = corrected(stock_pdf(stock_rows(6)))
    lines = frames_of(history.table.cells)[1].row_lines

    def read_with_a_span(**changes):
        drawn = reread.redraw(history.content, history.drawn, DEFAULTS, 1, **changes)
        spanning = edits.merge(gridwright.Table(drawn.found), (3, 0), (3, 1))
        return history.take(drawn._replace(found=drawn.found._replace(grid=spanning.grid)))

    read_with_a_span()
    history.edit(edits.split, (3, 0), (3, 0))
    assert read_with_a_span(row_lines=lines[:-1]) == 0
    assert [history.table.cell_at(3, col)[1:4] for col in (0, 1)] == [(0, 1, 1), (1, 1, 1)]


def test_an_empty_area_changes_nothing():
    history = history_of(stock_pdf(stock_rows(5)))
    with pytest.raises(NoTableError, match="no text in that area"):
        redraw(history, 1, area=(0, 500, 100, 600))
    assert not history.can_undo


def test_a_row_that_a_page_break_splits_stays_whole_or_is_doubted():
    rows = stock_rows(50)
    rows.insert(35, ["", "and spares", "", ""])  # the first line of the second page
    history = corrected(stock_pdf(rows))
    assert history.table.rows()[34][:2] == ["A135X", "Clamps and spares"]
    redraw(history, 1, row_lines=frames_of(history.table.cells)[1].row_lines)
    assert "text_left_out" in [finding.kind for finding in history.table.findings]


def turned(data):
    pdf = pypdfium2.PdfDocument(data)
    pdf[0].set_rotation(90)
    pdf.save(file := io.BytesIO())
    return file.getvalue()


def test_a_page_that_is_shown_sideways():
    history = history_of(turned(stock_pdf(stock_rows(5))))
    frame = frames_of(history.table.cells)[1]
    assert (len(frame.column_lines), len(frame.row_lines)) == (6, 2)
    redraw(history, 1, row_lines=COLUMN_LINES)
    assert history.table.rows() == stock_rows(5)


@pytest.fixture
def read_like(tmp_path):
    def read(history, data):
        (tmp_path / "template.json").write_text(history.template().to_json(), "utf-8")
        return gridwright.read(data, template=tmp_path / "template.json")

    return read


@pytest.mark.parametrize(
    "sample", [{"count": 6}, {"count": 50}, {"count": 6, "closing": False}], ids=str
)
@pytest.mark.parametrize(
    "other",
    [
        {"count": 2},
        {"count": 20, "top": 260},
        {"count": 20, "closing": False},
        {"count": 34},  # only the total is on the second page
        {"count": 90},
        {"count": 90, "repeat_header": False},
    ],
    ids=str,
)
def test_a_template_follows_a_table_that_moves_and_grows(read_like, sample, other):
    def made(count, **settings):
        return stock_pdf(stock_rows(count, count), **settings)

    (table,) = read_like(corrected(made(**sample)), made(**other))
    assert [column.name for column in table.columns] == HEADER
    assert table.rows() == stock_rows(other["count"], other["count"])
    assert not table.needs_review


@pytest.mark.parametrize(
    "turn",
    [
        running_head,
        headed(["Code", "Item (continued from page 1)", "Units", "Value"]),
        notices(2),
        notices(2, pages=1),
    ],
)
def test_a_template_follows_a_table_past_what_opens_a_page(read_like, turn):
    rows = stock_rows(60)
    (table,) = read_like(corrected(stock_pdf(stock_rows(6))), stock_pdf(rows, turn=turn))
    assert (table.rows(), table.needs_review) == (rows, False)


@pytest.mark.parametrize(
    "turn", [headed(["Nr.", "Artikel", "Menge", "Wert"]), notices(12), notices(2, pages=3)]
)
def test_a_template_doubts_the_later_pages_that_it_cannot_follow(read_like, turn):
    rows = stock_rows(60)
    (table,) = read_like(corrected(stock_pdf(stock_rows(6))), stock_pdf(rows, turn=turn))
    assert table.rows() == rows[:35]
    assert any("outside it, such as 'A136X" in finding.message for finding in table.findings)


def test_a_template_doubts_a_first_page_under_another_header(read_like):
    other = stock_pdf(
        stock_rows(60), header=["Nr.", "Artikel", "Menge", "Wert"], turn=headed(HEADER)
    )
    (table,) = read_like(corrected(stock_pdf(stock_rows(6))), other)
    assert any("on page 1, there are rows like" in finding.message for finding in table.findings)


def test_a_template_of_a_drawn_table_without_a_header(read_like):
    frame = TableFrame(1, (60, 136, 470, 260), COLUMN_LINES)
    drawn = reread.draw(content := Content(stock_pdf(stock_rows(6))), frame, DEFAULTS)
    history = History.added(content, gridwright.Table(drawn.found), drawn)
    history.edit(edits.set_header_rows, 0)
    assert read_like(history, stock_pdf(stock_rows(15)))[0].rows() == stock_rows(15)


@pytest.mark.parametrize(
    ("header", "message"),
    [
        (["Code", "Item", "Value", "Units"], "template"),
        (["Ref", "Goods", "Weight", "Price"], "no page has the template's header"),
    ],
)
def test_a_template_doubts_another_kind_of_table(read_like, header, message):
    (table,) = read_like(
        corrected(stock_pdf(stock_rows(6))), stock_pdf(stock_rows(6), header=header)
    )
    assert any(f.kind == "template_mismatch" and message in f.message for f in table.findings)


def test_a_template_doubts_rows_that_it_leaves_out(read_like):
    rows = stock_rows(12)
    rows[5:5] = [["", "Counted again", "as in the old ledger", "still to be priced"]] * 6
    (table,) = read_like(corrected(stock_pdf(stock_rows(6))), stock_pdf(rows, closing=False))
    assert any("rows like the table's outside it" in finding.message for finding in table.findings)


@pytest.mark.parametrize("value", ["n/a", "pending", "20 (as sets)"])
def test_a_template_keeps_a_last_row_that_has_no_plain_figures(read_like, value):
    rows = [*stock_rows(5)[:-1], ["A200", "Nails", value, value]]
    (table,) = read_like(corrected(stock_pdf(stock_rows(6))), stock_pdf(rows, closing=False))
    assert table.rows() == rows


def test_fields_are_found_around_a_templates_table(read_like):
    other = stock_pdf(stock_rows(60), turn=running_head)
    assert (
        read_like(corrected(stock_pdf(stock_rows(6))), other).fields.get("Account").text
        == "12345678"
    )


def test_a_sideways_table_gets_no_template():
    with pytest.raises(OptionError, match="sideways"):
        history_of(turned(stock_pdf(stock_rows(5)))).template()


def test_batch_takes_a_template(tmp_path):
    template = corrected(stock_pdf(stock_rows(6))).template()
    (tmp_path / "t.json").write_text(template.to_json(), "utf-8")
    (tmp_path / "april.pdf").write_bytes(stock_pdf(stock_rows(9)))
    arguments = [tmp_path / "april.pdf", "--template", tmp_path / "t.json", "-o", tmp_path / "out"]
    assert CliRunner().invoke(main, ["batch", *map(str, arguments), "--to", "csv"]).exit_code == 0
    (csv,) = (tmp_path / "out").rglob("*.csv")
    assert csv.read_text("utf-8-sig").splitlines() == list(map(",".join, [HEADER, *stock_rows(9)]))


def test_a_template_finds_a_web_table_by_its_header(read_like):
    def page(year, before=""):
        rows = f"<tr><td>Place<td>Sales {year}<tr><td>name<td>tonnes<tr><td>Oslo<td>{year - 2000}"
        return f"{before}<table>{rows}</table>".encode()

    history = history_of(page(2025))
    history.edit(edits.set_header_rows, 2)
    (table,) = read_like(history, page(2026, "<table><tr><th>Menu<th>Link<tr><td>a<td>b</table>"))
    assert table.records() == [{"Place / name": "Oslo", "Sales 2026 / tonnes": 26}]
