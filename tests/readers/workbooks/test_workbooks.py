import datetime
import io
import pickle
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridwright
from gridwright.base_table import view_of
from gridwright.core.grid import Raised
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.errors import FormatError, LimitError, OptionError
from tests.readers.office.files import converted, edited
from tests.readers.workbooks.books import draw, drawn, written
from tests.support import shape

SHEET = "xl/worksheets/sheet1.xml"
COSTS = "##Item|Cost\nPaint|4\nTape|2\nGlue|3\n*Total|9"


def kinds(owner):
    return [finding.kind for finding in owner.findings]


def varied(book, sheet):
    draw(book, sheet, "!Sites\n#Site|#Figures|<|<|<\n^|#Zip|#Share|#Opened|#Open")
    raised = book.add_format({"font_script": 1})
    for row, name in enumerate(["R&D <east>", "Yard", "Depot"], 3):
        sheet.write(row, 0, name)
        sheet.write(row, 1, 498 + row, book.add_format({"num_format": "00000"}))
        sheet.write(row, 2, 0.07549, book.add_format({"num_format": "0.0%"}))
        day = datetime.date(2025, 1, row)
        sheet.write(row, 3, day, book.add_format({"num_format": "d mmm yyyy"}))
        sheet.write(row, 4, row == 3)
    sheet.write_rich_string(5, 0, "Depot", raised, "a")
    sheet.set_row(4, options={"hidden": True})
    book.add_worksheet("Old").hide()


def assert_varied(file):
    document = gridwright.read(file)
    (table,) = document
    assert (table.caption, table.selector) == ("Sites", "Sheet1!A2:E6")
    assert shape(table)[:2] == [(0, 0, 2, 1, "Site"), (0, 1, 1, 4, "Figures")]
    assert table.columns[1].path == ("Figures", "Zip")
    assert table.rows()[0] == ["R&D <east>", "00501", "7.5%", "3 Jan 2025", "TRUE"]
    assert [cell.value for cell in table.cells[7:10]] == [501, 0.07549, datetime.date(2025, 1, 3)]
    assert (table.cells[11].raised, table.cells[11].source_row) == ((Raised(5, 6),), 5)
    assert pickle.loads(pickle.dumps(table.grid)).evidence(0).bold
    assert kinds(document) == ["hidden_content", "hidden_tables"]


@pytest.mark.parametrize("settings", [{}, {"date_1904": True}])
def test_xlsx(settings):
    assert_varied(written(varied, **settings))


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_the_same_workbook_in_other_formats(suffix, tmp_path):
    assert_varied(converted(written(varied, date_1904=True), "xlsx", suffix, tmp_path))


def test_typed_values_keep_the_stored_precision():
    def fill(book, sheet):
        sheet.write(1, 1, 1234.5678, book.add_format({"num_format": "#,##0"}))

    (table,) = gridwright.read(drawn("##Item|Cost\nPaint\nTape|2", fill))
    assert (table.rows()[0][1], table.records()[0]["Cost"]) == ("1,235", Decimal("1234.5678"))


def test_hidden_rows_are_left_out_and_still_count_in_totals():
    file = drawn(COSTS, lambda book, sheet: sheet.set_row(2, options={"hidden": True}))
    (table,) = gridwright.read(file)
    assert [row[0] for row in table.rows()] == ["Paint", "Glue", "Total"]
    assert (kinds(table), view_of(table).found.with_hidden.height) == (["hidden_content"], 5)
    assert len(gridwright.read(file, visibility="all")[0].rows()) == 4


@pytest.mark.parametrize("suffix", ["xlsx", "xls"])
@pytest.mark.parametrize(("is_set", "rows"), [(True, 4), (False, 3)])
def test_rows_that_a_filter_hides_stay(is_set, rows, suffix, tmp_path):
    def hide(book, sheet):
        sheet.autofilter("A1:B4")
        if is_set:
            sheet.filter_column(1, "x > 2")
        sheet.set_row(2, options={"hidden": True})

    file = drawn(COSTS, hide)
    file = file if suffix == "xlsx" else converted(file, "xlsx", suffix, tmp_path)
    assert len(gridwright.read(file)[0].rows()) == rows


def test_merges_are_cut_back_to_what_is_shown():
    drawing = "#Item|#Cost|<|<\n^|#A|#B|#C\nPaint|1|2|3"
    file = drawn(drawing, lambda book, sheet: sheet.set_column(1, 1, options={"hidden": True}))
    assert shape(gridwright.read(file)[0])[:2] == [(0, 0, 2, 1, "Item"), (0, 1, 1, 2, "Cost")]


def test_centre_across_selection_is_a_span():
    def centre(book, sheet):
        sheet.write_row(0, 1, ["Old", None, "New", None], book.add_format({"center_across": True}))

    (table,) = gridwright.read(drawn("\n\n**Item|Qty|Cost|Qty|Cost\nPaint|1|2|3|4", centre))
    assert shape(table)[1:3] == [(0, 1, 1, 2, "Old"), (0, 3, 1, 2, "New")]


def test_indents_are_evidence():
    def indent(book, sheet):
        sheet.write(1, 0, "Paint", book.add_format({"indent": 2}))
        sheet.write(2, 0, "   Tape")

    (table,) = gridwright.read(drawn(COSTS, indent))
    indents = [cell.evidence.indent for cell in table.cells[2:7:2]]
    assert (table.cells[4].text, indents) == ("Tape", [2, pytest.approx(0.9), 0])


def test_errors_stay_visible():
    file = drawn(COSTS, lambda book, sheet: sheet.write_formula("B3", "=1/0", None, "#DIV/0!"))
    (table,) = gridwright.read(file)
    assert table.rows()[1] == ["Tape", "#DIV/0!"]
    assert (table.findings[0].kind, table.findings[0].cells) == ("error_cell", ((2, 1),))


def test_a_formula_with_no_stored_result():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Item", "Cost"], ["Paint", 4], ["Double", "=B2*2"]):
        book.active.append(row)
    book.save(file)
    (table,) = gridwright.read(file.getvalue())
    assert (table.rows()[1][1], kinds(table)[0]) == ("=B2*2", "uncomputed_formula")
    assert table.needs_review


@pytest.mark.parametrize(("result", "text"), [(0, "=SUM(B2:B4)"), (9, "9")])
def test_a_placeholder_of_zero_is_no_result(result, text):
    file = drawn(COSTS, lambda book, sheet: sheet.write_formula("B5", "=SUM(B2:B4)", None, result))
    assert gridwright.read(file)[0].rows()[-1][1] == text


def test_far_corners_and_vast_merges_cost_nothing():
    def far(book, sheet):
        sheet.write(1_048_575, 16_383, "end")

    merge = '</sheetData><mergeCells><mergeCell ref="D9:XFC1048575"/></mergeCells>'
    file = edited(drawn(COSTS, far), SHEET, lambda xml: xml.replace("</sheetData>", merge))
    (table,) = gridwright.read(file, limits={"grid_slots": 200})
    assert (table.selector, table.notes) == ("Sheet1!A1:B5", ("end",))
    with pytest.raises(LimitError, match="grid_slots"):
        gridwright.read(file, limits={"grid_slots": 9})


def two_sheets(book, sheet):
    other = book.add_worksheet("Q1 costs")
    draw(book, other, COSTS)
    other.hide()


@pytest.mark.parametrize(
    ("options", "selectors"),
    [
        ({}, ["Sheet1!A1:B5"]),
        ({"visibility": "all", "pages": 2}, ["'Q1 costs'!A1:B5"]),
        ({"sheet": "q1 COSTS"}, ["'Q1 costs'!A1:B5"]),
        ({"cell_range": "'Q1 costs'!$A$1:$B$3"}, ["'Q1 costs'!A1:B3"]),
        ({"cell_range": "b2:z"}, ["Sheet1!B2:B5"]),
        ({"cell_range": "F1:G9"}, []),
    ],
)
def test_naming_a_sheet_or_a_range(options, selectors):
    tables = gridwright.read(drawn(COSTS, two_sheets), **options)
    assert [table.selector for table in tables] == selectors


@pytest.mark.parametrize(
    ("options", "message"),
    [({"sheet": "Q1 cost"}, "did you mean 'Q1 costs'"), ({"cell_range": "B3-F20"}, "like B3:F20")],
)
def test_a_wrong_sheet_or_range(options, message):
    with pytest.raises(OptionError, match=message):
        gridwright.read(drawn(COSTS, two_sheets), **options)


@given(st.lists(st.tuples(*[st.integers(0, 5)] * 2, *[st.integers(0, 2)] * 2), max_size=6))
def test_any_merges_are_placed_as_in_every_other_format(merges):
    names = (f"{'ABCDEFGH'[c]}{r + 1}:{'ABCDEFGH'[c + w]}{r + h + 1}" for r, c, h, w in merges)
    listed = "".join(f'<mergeCell ref="{name}"/>' for name in names)
    file = edited(
        drawn("\n".join(["a|b|c|d|e|f"] * 6)),
        SHEET,
        lambda xml: xml.replace("</sheetData>", f"</sheetData><mergeCells>{listed}</mergeCells>"),
    )
    grid = gridwright.read(file, cell_range="A1:F6")[0].grid
    placed = place(grid.source, Limits())
    assert (list(grid.owners), list(grid.slots)) == (list(placed.owners), list(placed.slots))
    assert (grid.spans, placed.findings) == (placed.spans, ())


def test_line_breaks_fold_and_are_evidence():
    (table,) = gridwright.read(drawn(COSTS, lambda book, sheet: sheet.write("B2", "12\n345")))
    assert (table.cells[3].text, table.cells[3].evidence.multiline) == ("12 345", True)


def test_a_band_of_colour_marks_a_header_of_words():
    def shade(book, sheet):
        sheet.write_row(0, 0, ["Ash", "Elm"], book.add_format({"bg_color": "#CCDDEE"}))

    (table,) = gridwright.read(drawn("\n\nOak|Fir\nYew|Box", shade))
    assert [bool(cell.evidence.fill) for cell in table.cells[1:3]] == [True, False]
    assert table.records()[0] == {"Ash": "Oak", "Elm": "Fir"}


def test_struck_text_and_the_symbol_font_within_a_cell():
    def fill(book, sheet):
        struck, symbol = map(book.add_format, ({"font_strikeout": True}, {"font_name": "Symbol"}))
        sheet.write_row(0, 0, ["Item", "Dose"])
        sheet.write(1, 0, "Iodine")
        sheet.write_rich_string(1, 1, struck, "120", "95 ", symbol, "m", "g")

    assert gridwright.read(written(fill))[0].grid.texts[-1] == "120 95 μg"


def symbols(book, sheet):
    ticks, greek, latin = (
        book.add_format({"font_name": f}) for f in ("Wingdings", "Symbol", "Arial")
    )
    draw(book, sheet, "##Test|Passed|Unit\nLead\nZinc")
    sheet.write_column(1, 1, "üû", ticks)
    sheet.write(1, 2, "W", greek)
    sheet.write_rich_string(2, 2, "m", latin, "g/l", greek)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_whole_cell_in_a_font_of_signs(suffix, tmp_path):
    file = written(symbols)
    file = file if suffix == "xlsx" else converted(file, "xlsx", suffix, tmp_path)
    assert gridwright.read(file)[0].rows() == [["Lead", "✓", "Ω"], ["Zinc", "✗", "μg/l"]]


def test_a_raised_mark_in_a_title_joins_no_number():
    def title(book, sheet):
        sheet.write_rich_string(0, 0, "Costs in 2024", book.add_format({"font_script": 1}), "1")

    assert gridwright.read(drawn("\n\n" + COSTS, title))[0].caption == "Costs in 2024¹"


def results(book, sheet):
    draw(book, sheet, "##Kind|Result|Plain")
    formulas = {"Number": "=1/4", "Text": '="a"&"b"', "Truth": "=1=1", "Error": "=1/0"}
    formulas |= {"Nothing": '=""', "Long": '=REPT("é€",3000)'}
    for row, (kind, formula) in enumerate(formulas.items(), 1):
        sheet.write(row, 0, kind)
        sheet.write_formula(row, 1, formula, None, "")
        sheet.write(row, 2, [-7, 0.07, 1e20, -1234.56, 1 / 3, 2**31][row - 1])
    chart = book.add_chart({"type": "line"})
    chart.add_series({"values": "=Sheet1!$C$2:$C$7"})
    sheet.insert_chart("E2", chart)


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_results_of_formulas_and_numbers_of_every_size(suffix, tmp_path):
    (table,) = gridwright.read(converted(written(results), "xlsx", suffix, tmp_path))
    assert [row[1] for row in table.rows()][:5] == ["0.25", "ab", "TRUE", "#DIV/0!", ""]
    assert table.rows()[5][1].startswith("é€" * 100)
    values = [cell.value for cell in table.cells[5::3]]
    assert values == [-7, 0.07, 1e20, -1234.56, pytest.approx(1 / 3), 2**31]


def test_a_number_that_its_format_hides_is_no_cell():
    def hide(book, sheet):
        sheet.write(1, 2, 5, book.add_format({"num_format": ";;;"}))

    document = gridwright.read(drawn(COSTS, hide))
    assert (document[0].selector, kinds(document)) == ("Sheet1!A1:B5", ["hidden_content"])
    everything = gridwright.read(drawn(COSTS, hide), visibility="all", cell_range="A1:C5")
    assert everything[0].rows()[0] == ["Paint", "4", "5"]


def test_emoji_across_the_records_of_an_xls_file(tmp_path):
    texts = [f"{'x' * size}{'😀' * 5000}" for size in range(1, 5)]
    file = converted(
        drawn("\n".join(["##Post|Likes", *(f"{text}|1" for text in texts)])),
        "xlsx",
        "xls",
        tmp_path,
    )
    assert [row[0] for row in gridwright.read(file)[0].rows()] == texts


@pytest.mark.parametrize("index", ["-1", "99", "x"])
def test_a_shared_text_that_is_missing(index):
    with pytest.raises(FormatError, match="a text that is missing"):
        gridwright.read(edited(drawn(COSTS), SHEET, lambda xml: xml.replace(">0<", f">{index}<")))


def test_what_xlrd_cannot_evaluate_or_count_does_not_stop_an_xls_file(tmp_path):
    def fill(book, sheet):
        book.define_name("Rate", "=4660")
        sheet.write_formula("A3", '="Tape "&"😀"', None, "")

    file = converted(drawn(COSTS, fill), "xlsx", "xls", tmp_path)
    assert file.count(b"Rate\x1e\x34\x12") == 1
    (table,) = gridwright.read(file.replace(b"Rate\x1e", b"Rate\x18"))  # a token that it lacks
    assert table.rows()[:2] == [["Paint", "4"], ["Tape 😀", "2"]]
