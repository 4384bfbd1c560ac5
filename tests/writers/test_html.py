import re

from tests.support import read_html, shape, table_of
from tests.writers.grids import sales, statement


def test_minimal_html_has_only_spans():
    markup = sales().to_html()
    assert set(re.findall(r" (\w+)=", markup)) == {"rowspan", "colspan"}
    assert markup.startswith("<table>\n<caption>Sales</caption>\n<thead>\n<tr><th rowspan")


def test_marks_and_labels_read_back():
    (table,) = read_html('<table><tr><th>a<th>b<tr><td>120<sup>1</sup><td><img alt="&quot;yes">')
    assert read_html(table.to_html())[0].rows() == [["120", '"yes']]


def test_a_statement_keeps_its_grid():
    assert shape(read_html(statement().to_html())[0]) == shape(statement())


def test_chosen_rows_and_columns_cut_the_merges():
    (again,) = read_html(sales(keep=["Region", "2025 / Q4"], max_rows=1).to_html())
    assert shape(again) == [
        (0, 0, 2, 1, "Region"),
        (0, 1, 1, 1, "2025"),
        (1, 1, 1, 1, "Q4"),
        (2, 0, 1, 1, "North"),
        (2, 1, 1, 1, "7"),
    ]


def test_own_names_replace_the_header():
    assert (
        "<tr><th>a</th><th>b</th><th>c</th><th>d</th></tr>" in sales(names=list("abcd")).to_html()
    )


def test_a_file_says_its_encoding(tmp_path):
    table_of([["é", "b"], ["ü", "c"]]).to_html(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert '<meta charset="utf-8">' in page
    assert "<td>ü</td>" in page


def test_a_notebook_shows_the_first_rows_escaped():
    table = table_of([["n", "x"], *([str(n), "<i>"] for n in range(100))], caption="<b>")
    shown = table._repr_html_()
    assert shown.count("<tr>") == 61
    assert "the first 60 of 100 rows" in shown
    assert "<i>" not in shown
    assert "<b>" not in shown


def test_a_short_header_row_takes_no_text_from_elsewhere():
    table = read_html("<table><tr><th>A<th>B<tr><td>1<td>2<td>last</table>")[0]
    assert table.to_html().count("last") == 1
