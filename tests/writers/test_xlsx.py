import io
import zipfile
from datetime import datetime, time
from itertools import product
from xml.etree import ElementTree

import openpyxl
import pytest

import gridwright
from gridwright.core.findings import Finding
from gridwright.errors import NoTableError, WriteError
from gridwright.writers import write
from tests.support import read_html, table_of
from tests.writers.grids import sales, shared_strings, statement
from tests.writers.typed_tables import every_type


def workbook(tables, **settings):
    out = io.BytesIO()
    write(tables, out, "xlsx", **settings)
    return openpyxl.load_workbook(out)


def column(*texts, **options):
    table = table_of([["key", "value"], *(["k", text] for text in texts)], **options)
    return workbook(table).active["B"][1:]


def test_real_merges_and_numbers():
    sheet = workbook(sales())["Sales"]
    assert set(map(str, sheet.merged_cells.ranges)) == {"A1:A2", "B1:B2", "C1:D1", "A3:A4"}
    assert list(sheet.values) == [
        ("Region", "Shop", "2025", None),
        (None, None, "Q3", "Q4"),
        ("North", "Quay", 1200.5, 7),
        (None, "Mill", -30, 9),
        ("South", "Pier", 12.25, 40),
    ]


def test_as_displayed():
    assert workbook(sales(), typed=False).active["C3"].value == "1,200.50"


def test_a_statement_is_tidy_and_tells_its_unit():
    sheet = workbook(statement()).active
    assert list(sheet.values)[1:3] == [("Sales", 1500, 1400), ("Costs", -900, -850)]
    assert "millions" in sheet["A1"].comment.text


@pytest.mark.parametrize(
    ("text", "value", "code"),
    [
        ("2024", 2024, "0"),
        ("$1,200.50", 1200.5, '"$"#,##0.00'),
        ("12.5%", 12.5, '0.0"%"'),
        ("(900)", -900, "0;(0)"),
        ("0.125", 0.125, "0.000"),
        ("5 km", 5, '0" km"'),
        ("4 March 2026", datetime(2026, 3, 4), "yyyy-mm-dd"),
    ],
)
def test_values_look_as_they_did(text, value, code):
    cell = column(text, text)[0]
    assert (cell.value, cell.number_format) == (value, code)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("12345678901234567", "integer"),
        ("12345678901234.56", "decimal"),
        ("0.12345678901234567891", "decimal"),
        ("4.9E-320", "decimal"),
        ("1850-03-04", "date"),
        ("9999-12-31T23:59:59.999999", "datetime"),
    ],
)
def test_what_a_sheet_would_change_stays_text(text, kind):
    assert column(text, types={"value": kind})[0].value == text


@pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")
def test_a_misfit_keeps_its_text():
    assert [cell.value for cell in column(*"1" * 12, "about 7")][-2:] == [1, "about 7"]


def test_formulas_and_links_stay_text():
    cells = column("=1+1", "{=A1}", "https://example.com/")
    assert [(cell.data_type, cell.hyperlink) for cell in cells] == [("s", None)] * 3


def test_sheet_names_are_valid_and_unique():
    captions = ["a/b:[c]?", "A B C", "'History'", "", "😀" * 40, "😀" * 40, "x\x1by"]
    book = workbook([table_of([["a"], ["b"]], caption=caption) for caption in captions])
    assert book.sheetnames == [
        *("a b c", "A B C_2", "Table 1", "Table 1_2"),
        *("😀" * 15, "😀" * 14 + "_2", "x y"),
    ]
    assert book.worksheets[0]["A1"].comment.text == "a/b:[c]?"


def test_text_too_long_for_a_cell_is_refused_and_the_old_file_kept(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(b"old")
    with pytest.raises(WriteError, match="32,767"):
        write(table_of([["a", "b"], ["c", "x" * 40_000]]), tmp_path / "a.xlsx")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_an_emoji_counts_twice_towards_the_length_of_a_cell():
    assert len(column("😀" * 16_383 + "x")[0].value) == 16_384
    with pytest.raises(WriteError, match="32,767"):
        column("😀" * 16_384)


def test_formats_past_those_that_excel_holds_are_general_but_dates_keep_theirs():
    looks = product("$€£¥₹₩₽", ["{}{}", "{1} {0}", "({}{})"], ["1,234", "1234"], range(1, 9))
    texts = [form.format(sign, f"{whole}.{'5' * places}") for sign, form, whole, places in looks]
    rows = [[f"c{n}" for n in range(len(texts) + 1)], [*texts, "2026-03-04"]]
    *amounts, day = workbook(table_of(rows, checks=False)).active[2]
    assert len({cell.number_format for cell in amounts} - {"General"}) == 197
    assert day.value == datetime(2026, 3, 4)


def test_it_starts_with_the_parts_that_a_workbook_is_known_by():
    write(sales(), file := io.BytesIO(), "xlsx")
    with zipfile.ZipFile(file) as book:
        assert book.namelist()[:2] == ["[Content_Types].xml", "_rels/.rels"]


def test_half_a_character_is_refused_clearly():
    with pytest.raises(WriteError, match="ud800"):
        column("a\ud800")


def test_it_reads_back(tmp_path):
    write(sales(), tmp_path / "a.xlsx")
    assert gridwright.read(tmp_path / "a.xlsx")[0].records() == sales().records()


def ledger(second_balance, **options):
    rows = [
        ["Details", "Amount", "Balance"],
        ["Rent", "-650.00", "1,204.10"],
        ["Fuel", "-48.35", second_balance],
        ["Salary", "2,100.00", "3,255.75"],
        ["Books", "-19.99", "3,235.76"],
        ["Water", "-31.07", "3,204.69"],
    ]
    return table_of(rows, **options)


def test_a_sheet_says_what_was_checked():
    sheet = workbook(ledger("1,155.75")).active
    assert sheet["A1"].comment.text == "Checked: 4 running balances follow from the amounts"
    assert sheet.sheet_properties.tabColor is None


@pytest.mark.parametrize(("options", "at"), [({}, "C3"), ({"drop": ["Amount"]}, "B3")])
def test_a_doubt_is_a_comment_on_its_cell(options, at):
    with pytest.warns(gridwright.ReviewWarning):
        sheet = workbook(ledger("1,185.75", **options)).active
    commented = [cell for row in sheet for cell in row if cell.comment]
    assert [cell.coordinate for cell in commented] == ["A1", at]
    assert all(cell.comment.text.startswith("Needs review: row 3") for cell in commented)
    assert sheet.sheet_properties.tabColor.rgb == "FFFF0000"


@pytest.mark.parametrize(
    "text",
    ["<r>a</r>", "a\x1bb", "_x0041_", "a\r\nb", '<&">', "a^b\ufffe"],
)
def test_any_text_reads_back(text):
    write(table_of([["key", "value"], ["k", text]]), file := io.BytesIO(), "xlsx")
    assert text in shared_strings(file.getvalue())


@pytest.mark.parametrize("text", ["_x0041_x0042_", "_x0041\x1b"])
def test_text_that_would_read_back_as_another_is_refused(text):
    with pytest.raises(WriteError, match="_x0041"):
        column(text)


def test_moments_and_booleans_are_real():
    sheet = workbook(every_type()).active
    assert [cell.value for cell in sheet[2]][3:] == [
        *(datetime(2026, 1, 2), datetime(2026, 1, 2, 10)),
        *("2026-01-02T10:00:00+02:00", time(10, 30), True),
    ]


def test_a_column_has_room_for_its_dates_and_its_longest_number():
    rows = [["25/3/26 9:00", str(n)] for n in range(300)] + [["25/3/26 9:30", "1,234,567,890.25"]]
    sheet = workbook(table_of([["When", "Sum"], *rows], checks=False)).active
    assert isinstance(sheet["A2"].value, datetime)
    assert [int(sheet.column_dimensions[col].width) for col in "AB"] == [23, 20]


def test_columns_past_z():
    sheet = workbook(table_of([[f"c{n}" for n in range(704)], ["x"] * 704])).active
    assert [sheet[name].value for name in ("Z1", "AA1", "ZZ1", "AAB1")] == [
        *("c25", "c26", "c701", "c703")
    ]


@pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")
def test_every_part_is_xml_and_each_comment_has_a_box_of_its_own():
    odd = [Finding("own", "doubt", "<odd>", ((row, 1),)) for row in range(1, 1100)]
    table = table_of([["a", "b"], *[["x", "y"]] * 1100], rules=[lambda table: odd])
    write([table, sales(), table], file := io.BytesIO(), "xlsx")
    with zipfile.ZipFile(file) as book:
        parts = [ElementTree.fromstring(book.read(name)) for name in book.namelist()]
    boxes = [box.get("id") for part in parts for box in part.iterfind("{*}shape")]
    assert len(set(boxes)) == len(boxes) == 2200


def test_prose_alone_makes_no_workbook():
    with pytest.raises(NoTableError):
        workbook(read_html("<p>Only words</p>", with_text=True))
