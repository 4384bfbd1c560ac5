import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridwright.errors import OptionError
from gridwright.interpret.records.flat import Column, Flat, FlatColumn
from gridwright.options import Settings
from gridwright.writers import write
from gridwright.writers.formats.delimited import write_flat
from tests.support import table_of
from tests.writers.grids import sales


def field(text, **settings):
    table = table_of([["a", "b"], ["x", text]], types="text")
    return list(csv.reader(io.StringIO(table.to_csv(**settings), newline="")))[1][1]


def test_csv_is_as_displayed_with_merges_repeated_and_marks_left_out():
    assert sales().to_csv() == (
        "Region,Shop,2025 / Q3,2025 / Q4\r\n"
        'North,Quay,"1,200.50",7\r\n'
        "North,Mill,-30.00,9\r\n"
        "South,Pier,12.25,40\r\n"
    )


def test_typed_and_blank_are_settings():
    lines = sales().to_csv(typed=True, fill="blank").splitlines()
    assert lines[1:3] == ["North,Quay,1200.50,7", ",Mill,-30.00,9"]


def test_only_files_get_a_byte_order_mark(tmp_path):
    sales().to_csv(tmp_path / "a.csv")
    sales().to_csv(tmp_path / "b.csv", bom=False)
    assert (tmp_path / "a.csv").read_bytes() == b"\xef\xbb\xbf" + sales().to_csv().encode()
    assert (tmp_path / "b.csv").read_bytes() == sales().to_csv().encode()


def test_tsv():
    out = io.StringIO(newline="")
    write(sales(), out, "tsv")
    assert out.getvalue().split("\r\n")[1] == "North\tQuay\t1,200.50\t7"


@pytest.mark.parametrize(
    "text",
    ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "\n=1", "＝1", " =1", "-1|x!A0", "-1(A1)"],
)
def test_formulas_are_guarded(text):
    assert field(text) == "'" + text
    assert field(text, guard=False) == text


@pytest.mark.parametrize(
    "text",
    ["-1,234.50", "+4420794600", "+44 20 7946", "-", "--", "-$5", "-5%", "-1e-5", "-3 °C", "a=b"],
)
def test_numbers_and_dashes_are_not(text):
    assert field(text) == text


def test_headers_are_guarded_and_the_count_is_told(caplog):
    assert table_of([["=a", "b"], ["@c", "d"]]).to_csv() == "'=a,b\r\n'@c,d\r\n"
    assert "guarded 2 cells" in caplog.text


def test_a_long_table_is_whole():
    rows = [[str(n), "x"] for n in range(9000)]
    lines = table_of([["n", "x"], *rows], checks=False).to_csv().splitlines()
    assert lines[1:] == [",".join(row) for row in rows]


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ('a;=HYPERLINK("b")', 'a;\'=HYPERLINK("b")'),
        ("a;-1+b|c!A0", "a;'-1+b|c!A0"),
        ("a\n=SUM(A1)", "a\n'=SUM(A1)"),
        ("a\r=SUM(A1)", "a\r'=SUM(A1)"),
        ("4;-5;+6", "4;-5;+6"),
        ("a; b(s)\n- item(s)", "a; b(s)\n- item(s)"),
    ],
)
def test_a_call_is_guarded_where_a_semicolon_would_start_a_cell(text, written):
    assert field(text) == written


@given(st.lists(st.text('-1.,"\n\r\t=a '), min_size=1, max_size=5), st.sampled_from([",", "\t"]))
def test_it_is_what_the_csv_module_writes(texts, delimiter):
    flat, ours, theirs = one_column_of(texts), io.StringIO(newline=""), io.StringIO(newline="")
    write_flat(flat, ours, Settings(guard=False), delimiter)
    csv.writer(theirs, delimiter=delimiter).writerows([text] for text in ["a", *texts])
    assert ours.getvalue() == theirs.getvalue()


@given(st.lists(st.text("-1.,\n=a ", max_size=4), min_size=1, max_size=5))
def test_a_cell_is_guarded_whatever_stands_around_it(texts):
    def fields(column):
        write_flat(one_column_of(column), out := io.StringIO(newline=""), Settings())
        return [row[0] for row in csv.reader(io.StringIO(out.getvalue(), newline=""))][1:]

    assert fields(texts) == fields([*texts, "=1"])[:-1]


@pytest.mark.parametrize("text", ["-1\n=a", "-1,5=", "-1.5(a)", "-1;=a(", "-.=", "-1\r+2"])
def test_what_only_starts_as_a_negative_number_is_guarded_among_them(text):
    write_flat(one_column_of(["-1", text, "-2.5"]), out := io.StringIO(newline=""), Settings())
    _, before, own, after = (row[0] for row in csv.reader(io.StringIO(out.getvalue(), newline="")))
    assert (before, own[0], after) == ("-1", "'", "-2.5")


def one_column_of(texts):
    return Flat([FlatColumn(Column("a", ("a",)), texts)], range(len(texts)))


def test_another_delimiter():
    assert table_of([["a", "b;c"], ["1,5", "x"]]).to_csv(delimiter=";") == 'a;"b;c"\r\n1,5;x\r\n'


@pytest.mark.parametrize("delimiter", ["", "||", '"', "\n", 5])
def test_what_cannot_be_a_delimiter(delimiter):
    with pytest.raises(OptionError, match="delimiter"):
        sales().to_csv(delimiter=delimiter)
