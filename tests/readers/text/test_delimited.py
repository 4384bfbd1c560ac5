import csv
import io
import random

import pytest

import gridwright
from gridwright.errors import FormatError, LimitError, OptionError, ShapeError
from tests.readers.workbooks import inventions

CLEAN = "Town,Units,Note\nMünchen,12,ok\nKöln,7,\nGenève,30,late\n"
ROWS = [["München", "12", "ok"], ["Köln", "7", ""], ["Genève", "30", "late"]]


def only(text, **options):
    (table,) = gridwright.read(text if isinstance(text, bytes) else text.encode(), **options)
    return table


def kinds(table):
    return [finding.kind for finding in table.findings]


@pytest.mark.parametrize(
    "file",
    [
        *(CLEAN.replace(",", delimiter) for delimiter in (",", ";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", "\n\n", "\n,,\n", ",\n")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Sales, by town\n\n" + CLEAN.replace(",", ";"),
        "Sales,,\n" + CLEAN,
        "Account,12345\nPeriod,March\n\n" + CLEAN + "\nExported on 3 May\n",
        "\n\n" + "".join(f",{line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_table(file):
    table = only(file)
    assert [column.name for column in table.columns] == ["Town", "Units", "Note"]
    assert (table.rows(), table.grid.height, table.needs_review) == (ROWS, 4, False)


def test_the_title_is_the_caption():
    assert only("Sales by town\n\n" + CLEAN).caption == "Sales by town"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("item,cost\na,£3\nb,£4\n", "cp1252"),
        ("Город;Сумма\nМосква;3\n", "cp1251"),
        ("都市,売上\n東京,3\n", "cp932"),
    ],
)
def test_other_code_pages_are_guessed_or_named(text, encoding):
    guessed, named = only(text.encode(encoding)), only(text.encode(encoding), encoding=encoding)
    assert list(guessed.grid.texts) == list(named.grid.texts) == list(only(text).grid.texts)
    assert (kinds(guessed), kinds(named)) == (["encoding_guessed"], [])


@pytest.mark.parametrize(
    ("text", "texts"),
    [
        ("a;b\n1,5;2,5\n3,5;4,5", ["a", "b", "1,5", "2,5", "3,5", "4,5"]),
        ("name,tags\nx,a;b\ny,c;d", ["name", "tags", "x", "a;b", "y", "c;d"]),
        ("name,mail\nAda,\nBen,", ["name", "mail", "Ada", "", "Ben", ""]),
        ("a,b,,c,d\nx,1,,y,2\nv,3,,w,4", [*"ab", "", *"cdx1", "", *"y2v3", "", *"w4"]),
        ("amount\n1,5\n2,5", ["amount", "1,5", "2,5"]),
        ("name\nAda\n\nBen", ["name", "Ada", "Ben"]),
        ('a,b\n"x, ""y""\nz",2', ["a", "b", 'x, "y"\nz', "2"]),
        ('size\tqty\n"5 bolt\t2\nnut\t3', ["size", "qty", '"5 bolt', "2", "nut", "3"]),
        ("id,Q1: age,Q2: town\n1,30,Leeds", ["id", "Q1: age", "Q2: town", "1", "30", "Leeds"]),
        ("a,b\nBen,1\n\nAda,pending\nCy,2", ["a", "b", "Ben", "1", "Ada", "pending", "Cy", "2"]),
    ],
)
def test_fields(text, texts):
    assert list(only(text).grid.texts) == texts


@pytest.mark.parametrize(
    "text",
    [
        "Just a sentence.",
        "hello",
        "Dear all,\n\nThe figures are late, as you know. We send them, with notes, on Monday.\n",
    ],
)
def test_prose_is_not_a_table(text):
    assert not gridwright.read(text.encode())


def test_a_short_letter_keeps_its_commas():
    (letter,) = gridwright.read(b"Dear all,\nthe office is closed.\n", with_text=True).items
    assert letter.text == "Dear all, the office is closed."


def test_a_file_called_csv_may_hold_a_column_of_sentences(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text(
        "review\nIt came late and was broken in two.\nI would buy this one again.\n", "utf-8"
    )
    assert gridwright.read(path)[0].grid.height == 3


def test_stacked_tables():
    first, second = gridwright.read((CLEAN + "\nStaff\nTeam,Heads\nShop,4\nOffice,2\n").encode())
    assert (first.rows(), second.caption) == (ROWS, "Staff")


def test_a_row_with_too_many_fields_is_in_doubt():
    table = only("Item,Cost\nPaint,4\nDesk,1,200\nTape,2")
    assert (table.findings[0].kind, table.findings[0].cells) == ("long_row", ((2, 2),))


def test_a_short_row_is_padded():
    text = "Item,Qty,Cost\nPaint,1,4\nDesk,9\nTape,1,2"
    assert (kinds(only(text)), only(text).rows()[1]) == (["short_row"], ["Desk", "9", ""])
    with pytest.raises(ShapeError):
        only(text, ragged="error")


def test_an_open_quotation_mark_does_not_swallow_rows():
    with pytest.raises(FormatError, match="row 2: a quotation mark is not closed"):
        only('Item,Cost\n"Paint,4\nTape,2\n')


def test_a_header_alone():
    assert only("Item,Cost\n").rows() == []


def test_a_clean_file_comes_back_whole():
    for seed in range(300):
        rows, file = inventions.table(random.Random(seed), header=""), io.StringIO()
        csv.writer(file).writerows(rows)
        assert list(only(file.getvalue()).grid.texts) == [
            c for row in rows if any(row) for c in row
        ]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('id,zip\n="01",="00501"\n', [["01", "00501"]]),
        ("# made 2025\n# by export, nightly\nid,zip\n1,2\n", [["1", "2"]]),
        ('id,zip\n"a \\"b\\" c",C:\\dir\n', [['a "b" c', "C:\\dir"]]),
        ("Postcodes,2025-06-30\n\nid,zip\nPens,3\nNotes,\n", [["Pens", "3"], ["Notes", ""]]),
    ],
)
def test_as_other_programs_export(text, rows):
    table = only(text)
    assert ([column.name for column in table.columns], table.rows()) == (["id", "zip"], rows)


def test_a_dated_title_right_above_the_header():
    assert only("Deliveries,,2025-06-30\n" + CLEAN).columns[0].name == "Town"


def test_a_blank_row_among_codes_and_sentences():
    rows = [[code, f"The long description of what {code} stands for here."] for code in "ABC"]
    assert only("code,meaning\n{}\n{}\n\n{}\n".format(*map(",".join, rows))).rows() == rows


def test_short_tables_with_the_same_columns_come_apart():
    text = "\n".join(
        f"{name},Plan,Actual\nRent,1,2\nFood,3,4\n" for name in ("May", "June", "July")
    )
    assert [len(table.rows()) for table in gridwright.read(text.encode())] == [2, 2, 2]


def test_a_header_with_a_name_too_few_is_a_doubt():
    assert kinds(only("x,y\nfirst,1,2\nsecond,3,4\n")) == ["long_row"]


def test_labelled_details_right_above_the_header():
    table = only("Account:,12345\nPeriod:,March\nItem,Cost\nPaint,4\nTape,2\nGlue,7\nWire,1\n")
    assert ([column.name for column in table.columns], table.selector) == (
        ["Item", "Cost"],
        "A3:B7",
    )


@pytest.mark.parametrize("end", ["", "\n"])
def test_tables_side_by_side_come_apart(end):
    text = "Item,Cost,Item,Cost\nPaint,4,Glue,7\nTape,2,Wire,1\nDesk,9,Lamp,3\n" + end
    assert [table.selector for table in gridwright.read(text.encode())] == ["A1:B4", "C1:D4"]


def test_an_empty_row_at_the_end_changes_nothing():
    for seed in range(100):
        file = io.StringIO()
        csv.writer(file).writerows(inventions.table(random.Random(seed), "", sections=False))
        plain, as_sheet = only(file.getvalue()), only(file.getvalue() + "\n")
        assert (plain.cells, plain.selector) == (as_sheet.cells, as_sheet.selector)


def orders(count, first=0):
    return [[f"A-{n}", str(n % 7), f"Town {n}"] for n in range(first, first + count)]


def written(rows):
    return "".join(",".join(row) + "\n" for row in rows)


def test_what_stands_deep_in_a_long_file_is_found():
    first, second = orders(1500), [[f"Team {n}", str(n)] for n in range(900)]
    text = "Orders\n\nCode,Qty,Town\n{}\nStaff\nTeam,Heads\n{}\nSource: payroll\n"
    one, two = gridwright.read(text.format(written(first), written(second)).encode())
    assert (one.rows(), one.caption, one.selector) == (first, "Orders", "A3:C1503")
    assert (two.rows(), two.caption, two.notes) == (second, "Staff", ("Source: payroll",))
    assert two.cells[-1].source_row == 2405


def test_remarks_beside_a_long_table_are_all_kept():
    rows = [["Code", "Qty", "Town"], *orders(999)]
    for number in (20, 300, 500, 700):
        rows[number] += ["", "", f"Checked {number}"]
    table = only(written(rows))
    assert table.rows() == orders(999)
    assert table.notes == ("Checked 20", "Checked 300", "Checked 500", "Checked 700")


def test_a_header_that_comes_again_in_a_long_file_is_left_out():
    header = [["Code", "Qty", "Town"]]
    table = only(written(header + orders(700) + header + orders(700, 700)))
    assert (table.rows(), kinds(table)) == (orders(1400), ["repeated_header"])


def test_only_padding_counts_against_the_limits():
    rows = [["Code", "Qty", "Town"], *(row[: 2 + n % 2] for n, row in enumerate(orders(1000)))]
    assert len(only(written(rows), limits={"grid_slots": 600, "filled_slots": 0}).rows()) == 1000
    with pytest.raises(LimitError, match="grid_slots"):
        only("a," * 20_000 + "\n" + "b,c\n" * 20_000)


@pytest.mark.parametrize(
    ("text", "delimiter"),
    [("a:b\nx,1:2\n", ":"), ("a   b\n x,1  2\n", " "), ("a\tb\nx,1\t2\n", "tab")],
)
def test_the_delimiter_can_be_named(text, delimiter):
    assert list(only(text, delimiter=delimiter).grid.texts) == ["a", "b", "x,1", "2"]


@pytest.mark.parametrize("delimiter", ["", "||", '"', "\n", 5])
def test_a_delimiter_is_one_character(delimiter):
    with pytest.raises(OptionError, match="delimiter"):
        only(CLEAN, delimiter=delimiter)


ENTRIES = "Date,Text,Amount\n" + "".join(f"2024-03-0{n},Shop {n},-{n}.50\n" for n in range(1, 7))


@pytest.mark.parametrize(
    "text",
    [
        f"Statement\n------list------\n{ENTRIES}----------\n6 records\nExported:[today]\n",
        f"Account,DE12 34\nOwner,Ann\nFrom,2024-01-01\nTo,2024-03-31\nLeft,12.00\n\n{ENTRIES}",
        f"{ENTRIES}End of statement,,\n",
    ],
)
def test_an_export_keeps_its_preamble_and_its_summary_outside(text):
    assert only(text).rows() == only(ENTRIES).rows()


@pytest.mark.parametrize(("last", "name"), [("Time,Value", "Time"), ("XYDATA", "column_1")])
def test_settings_right_above_readings(last, name):
    readings = [[f"0.{n}", str(n * n)] for n in range(1, 6)]
    table = only(f"Sample,A1\nOperator,Ann\nRuns,3\n{last}\n{written(readings)}")
    assert (table.columns[0].name, table.rows()) == (name, readings)


def test_a_second_header_parts_tables_that_touch():
    text = "Region,Sales,Cost\nN,1,2\nS,3,4\nProduct,Units,Price\nA,7,8\nB,9,1\n"
    assert [table.selector for table in gridwright.read(text.encode())] == ["A1:C3", "A4:C6"]


@pytest.mark.parametrize("text", ["x y z\n1 4.2 35\n", "'x','y','z'\n'1','4.2','35'\n"])
def test_spaces_between_numbers_and_single_quotes(text):
    assert list(only(text).grid.texts) == ["x", "y", "z", "1", "4.2", "35"]


def test_r_gives_the_names_of_its_rows_no_heading():
    table = only('"x";"y"\n"first";1;2\n"second";3;4\n')
    assert (table.records()[1], kinds(table)) == (
        {"column_1": "second", "x": 3, "y": 4},
        ["row_names"],
    )
    assert kinds(only('"Date";"y"\n"2024-01-01";1;2\n"2024-01-02";3;4\n')) == ["long_row"]


def test_a_tab_that_pads_values_is_no_separator():
    assert only("id\t,no\t,v\n1\t,22\t,3\n").records() == [{"id": 1, "no": 22, "v": 3}]


def test_a_sparse_last_record_after_a_blank_line():
    text = "Name,Trip,Place,Fare,Hotel\nAnn,Talks,Bonn,58,90\nBo,Fair,Rome,16,70\n\n\n"
    text += "Cy,Nil return,,,\n"
    assert only(text).rows()[-1] == ["Cy", "Nil return", "", "", ""]


def test_a_date_above_and_beyond_a_narrow_table():
    table = only("Report\nPrinted,,2024-01-05\nYear,Ducks\n2019,120\n2020,135\n")
    assert [column.name for column in table.columns] == ["Year", "Ducks"]
