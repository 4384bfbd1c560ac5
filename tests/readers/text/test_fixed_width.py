import pytest

import gridwright
from tests.readers.saved import RECORDS, REPORT

DRAWN = """\
+----+-----------+--------+
| id | name      | amount |
+----+-----------+--------+
|  1 | Ann Lee   |  12.50 |
|  2 | Bob Stone |   3.00 |
|  3 | Cy        |   4.00 |
+----+-----------+--------+
"""
OPEN = "".join(line[1:-1] + "\n" for line in DRAWN.splitlines()[1:-1])
HALF_STROKES = """\
     ╷           ╷
  id │ name      │ amount
╶────┼───────────┼───────╴
   1 │ Ann Lee   │  12.50
   2 │ Bob Stone │   3.00
   3 │ Cy        │   4.00
     ╵           ╵
"""


@pytest.mark.parametrize(
    "text", [DRAWN, OPEN, DRAWN.translate(str.maketrans("-|+", "─│┼")), HALF_STROKES]
)
def test_rules_drawn_with_characters(text):
    (table,) = gridwright.read(text.encode())
    assert [column.name for column in table.columns] == ["id", "name", "amount"]
    assert table.rows()[:2] == [["1", "Ann Lee", "12.50"], ["2", "Bob Stone", "3.00"]]


@pytest.mark.parametrize("count", ["(3 rows)", "3 rows in set (0.01 sec)"])
def test_a_database_shells_count_is_no_part_of_the_last_row(count):
    (table,) = gridwright.read(f"{OPEN}{count}\n".encode())
    assert table.rows()[2:] == [["3", "Cy", "4.00"]]


def test_a_long_report_is_one_table():
    header, body = REPORT.split("\n", 1)
    (table,) = gridwright.read(f"{header}\n{body * 80}".encode())
    assert table.records() == RECORDS * 80


def test_wide_characters_take_two_places():
    text = """\
品名      数量    金額
りんご      10   1,200
もも         5     400
ぶどう      12  12,000"""
    assert gridwright.read(text.encode())[0].rows()[1] == ["もも", "5", "400"]


def test_a_running_head_is_no_header():
    header, body = REPORT.split("\n", 1)
    page = "ACME LTD        ORDER LIST              PAGE {}\n\n{}\n{}".format
    text = "\f".join(page(number, header, body * 12) for number in (1, 2))
    (table,) = gridwright.read(text.encode())
    assert (table.records(), table.pages) == (RECORDS * 24, (1, 2))
    second = gridwright.read(text.encode(), pages=2, join_pages=False)
    assert (second[0].pages, list(second.findings)) == ((2,), [])


def test_one_space_between_headed_columns_parts_them():
    text = """\
Disk    Checked      Used Avail Use%
data    01 Jan 2026   20G   28G  42%
logs    14 Feb 2026  500G  371G  58%
backup  09 Mar 2026   50G   71G  48%"""
    assert gridwright.read(text.encode())[0].rows()[0] == [
        "data",
        "01 Jan 2026",
        "20G",
        "28G",
        "42%",
    ]


def test_a_closing_greeting_is_no_row():
    rows = ["Name       Town       Qty", "---------  ---------  ---"]
    rows += ["Ann Berg   Hull        12", "Al Hunt    New York     7", "Bo         Ely          5"]
    (table,) = gridwright.read("\n".join(["Hi Sam,", "", *rows, "", "Thanks,", "Jo"]).encode())
    assert [row[0] for row in table.rows()] == ["Ann Berg", "Al Hunt", "Bo"]
