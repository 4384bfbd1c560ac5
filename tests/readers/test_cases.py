"""Small files that were once misread, each with its right records."""

from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

import gridwright

CASES = Path(__file__).with_name("cases")
PEOPLE = [("Zoë Berg", "Oslo"), ("Bob Stone", "Leeds"), ("Carla Diaz", "Porto"), ("Dan Wu", "Lyon")]
DAYS = "Item When", [(f"x{n}", date(2023, 3, 15 + n)) for n in range(3)]


def orders(amounts):
    rows = zip(PEOPLE, amounts.split(), strict=True)
    return "Name City Amount", [(*person, Decimal(amount)) for person, amount in rows]


RIGHT = {
    "aligned.md": ("Name Amount", [("Ann", Decimal("1204.50")), ("Bob", Decimal("865.25"))]),
    "builtin34.xlsx": DAYS,
    "builtin35.xlsx": DAYS,
    "builtin71.xlsx": DAYS,
    "chrome.mhtml": orders("1204.50 865.25 42.00 3310.75"),
    "class_hidden_row.html": ("Item Price", [("Bolt", 12), ("Nut", 34)]),
    "css_comment.html": ("Part Count", [("Bolt", 12), ("Nut", 35)]),
    "empty_sheet_frt1.xlsb": ("Item Qty", [("a", 1), ("b", 2)]),
    "fixed_width.txt": orders("36135.00 25957.50 1260.00 99322.50"),
    "framed.docx": ("Item Qty", [("a", 1), ("b", 2)]),
    "mail.eml": orders("1204.50 865.25 42.00 3310.75"),
    "markdown_prose.md": ("Item Price", [("Tea", Decimal("2.50"))]),
    "ss2003_utf16.xls": orders("1204.50 865.25 42.00 3310.75"),
    "zero_and_time.xlsx": (
        "Item Count Start",
        [
            (item, count, datetime(2024, 3, day, 8, 30))
            for item, count, day in [("a", 5, 1), ("b", 0, 2), ("c", 1200, 3), ("d", 0, 4)]
        ],
    ),
}


@pytest.fixture(params=["by name", "as bytes"])
def read(request):
    def read(name, **options):
        path = CASES / name
        return gridwright.read(path if request.param == "by name" else path.read_bytes(), **options)

    return read


@pytest.mark.parametrize("name", RIGHT)
def test_records(name, read):
    names, rows = RIGHT[name]
    (table,) = read(name)
    assert table.records() == [dict(zip(names.split(), row, strict=True)) for row in rows]


def test_a_csv_file_with_a_table_in_a_cell(read):
    (table,) = read("html_in_cell.csv")
    assert [column.name for column in table.columns] == ["Handle", "Title", "Body (HTML)", "Price"]
    assert len(table.rows()) == 50
    assert table.rows()[3][2].endswith("<td>98</td></tr></table>")


def test_a_csv_file_that_starts_with_an_angle_bracket(read):
    assert list(read("angle_header.csv")[0].grid.texts) == ["<18", "18-65", ">65", *"123456"]


def test_a_row_that_its_class_hides_is_noted(read):
    assert [each.kind for each in read("class_hidden_row.html")[0].findings] == ["hidden_content"]


def test_the_prose_of_markdown(read):
    *paragraphs, table = read("markdown_prose.md", with_text=True).items
    assert [each.heading_level for each in paragraphs] == [1, 0, 2, 0]
    assert paragraphs[1].text.startswith("Some words first")
    assert table.heading == "Part two"


def test_the_prose_of_a_frame(read):
    before, _, after = read("framed.docx", with_text=True).items
    assert before.text == "Prose in the outer frame."
    assert after.text == "More prose under the inner table."


def test_era_dates(read):
    (table,) = read("era-dates.xlsx")
    assert table.rows() == [
        ["複合機", "平成30年11月5日", "R7.4.1", "2"],
        ["冷蔵庫", "令和3年7月19日", "R7.10.15", "1"],
        ["書棚", "令和5年2月8日", "R8.1.20", "6"],
    ]
    assert table.records()[0]["購入日"] == date(2018, 11, 5)
