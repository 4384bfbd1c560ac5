"""A document that was not read whole is never passed off as whole."""

import io
import json
import warnings

import pytest
from reportlab import rl_config

import gridwright
from gridwright import ReviewWarning
from gridwright.core.content import Content
from gridwright.options import DEFAULTS
from gridwright.pipeline import read_content
from tests.batch.datasets import query
from tests.cli.running import run
from tests.readers.pdf.drawing import draw_rows, pdf_of
from tests.support import read_html, table_of

OVERLAP = b"<table><tr><td>a<td rowspan=2>b<tr><td colspan=2>c</table>"


@pytest.fixture
def damaged(tmp_path, monkeypatch):
    """A PDF whose second page does not unpack."""
    monkeypatch.setattr(rl_config, "useA85", 0)
    data = pdf_of(draw_rows, draw_rows)
    start = data.rindex(b">>\nstream\n") + 40
    (path := tmp_path / "report.pdf").write_bytes(data[:start] + b"!" * 9 + data[start + 9 :])
    return path


@pytest.mark.parametrize(
    "take",
    [
        lambda table: table.records(),
        lambda table: table.to_pandas(),
        lambda table: table.with_options(long=True).to_csv(),
        lambda table: table.chunks(500),
        lambda table: gridwright.write(table, io.StringIO()),
        lambda table: gridwright.write([table, table], io.StringIO(), "markdown"),
    ],
)
def test_whoever_takes_a_table_is_warned_once(damaged, take):
    table = gridwright.read(damaged)[0]
    with pytest.warns(ReviewWarning, match=r"report\.pdf: the document needs review") as caught:
        take(table)
    assert [warning.filename for warning in caught] == [__file__]


def test_its_tables_need_review_and_their_files_say_so(damaged):
    with pytest.warns(ReviewWarning, match=r"report\.pdf"):
        (table,) = gridwright.iter_tables(damaged)
    assert (table.needs_review, table.findings[-1].kind) == (True, "incomplete_document")
    with pytest.warns(ReviewWarning):
        about = json.loads(table.to_arrow().schema.metadata_str["gridwright"])
    assert "not read whole" in about["doubts"][0]


@pytest.mark.parametrize("command", [["extract"], ["extract", "--with-text"], ["list"], ["check"]])
def test_the_command_gives_what_there_is_and_exits_3(damaged, command):
    result = run(*command, damaged)
    assert (result.exit_code, result.output.count("error: ")) == (3, 1)
    assert "Region" in result.stdout or command == ["check"]


@pytest.mark.parametrize(
    ("ending", "exit_code"),
    [
        ("<tr><td>b</td><td>2", 3),
        ("", 3),
        ("</table><p>Some wo", 0),
        ("</body></html>", 0),
        ('</table><script>row = "<tr></tr>"</script>', 0),
    ],
)
def test_a_page_that_breaks_off_inside_a_table_is_not_whole(ending, exit_code):
    page = "<!DOCTYPE html><table><tr><th>Name<th>Units</tr><tr><td>a</td><td>1</td></tr>" + ending
    result = run("extract", "-", input=page)
    assert (result.exit_code, "breaks off" in result.stderr) == (exit_code, exit_code == 3)
    assert result.stdout.startswith("Name,Units\na,1\n")


def test_a_doubt_about_one_table_fails_only_a_strict_command():
    assert run("extract", "-", input=OVERLAP).exit_code == 0
    assert run("extract", "-", "--strict", input=OVERLAP).exit_code == 3


def test_a_document_with_no_table_warns_by_itself():
    with pytest.warns(ReviewWarning, match="sheet does not apply"):
        assert list(read_html("<p>Nothing", sheet="Jan")) == []


def test_in_a_loop_each_doubtful_file_warns_by_name(tmp_path):
    paths = [tmp_path / "a.html", tmp_path / "b.html"]
    for path in paths:
        path.write_bytes(OVERLAP)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")  # Python's own, which drops a repeated text
        for source in (*paths, OVERLAP, OVERLAP):
            gridwright.read(source)[0].records()
        gridwright.write([gridwright.read(path)[0] for path in paths], io.StringIO(), "html")
    names = [str(warning.message).partition("table 1")[0] for warning in caught]
    assert names == [f"{paths[0]}: ", f"{paths[1]}: ", "", "", f"{paths[0]}: ", f"{paths[1]}: "]


def test_characters_lost_to_a_wrong_charset_are_a_doubt():
    page = "<table><tr><th>Name<tr><td>Zoë<tr><td>Ann</table>".encode("cp1252")
    served = Content(page, content_type="text/html; charset=utf-8")
    (table,) = read_content(served, DEFAULTS)
    assert [(f.kind, f.cells) for f in table.findings] == [("unreadable_text", ((1, 0),))]
    (table,) = read_content(served, DEFAULTS.updated(encoding="cp1252"))
    assert (table.rows(), table.findings) == ([["Zoë"], ["Ann"]], [])
    assert gridwright.read("Name\nZoë\n".encode("cp1252"), encoding="utf-8").needs_review


@pytest.mark.parametrize("method", ["to_polars", "to_arrow", "to_pandas"])
def test_half_a_surrogate_pair_is_a_doubt_and_no_traceback(method):
    cells = io.StringIO()
    gridwright.write(table_of([["a\ud83d", "b"], ["x\ud83d", "1"]]), cells, "cells")
    with pytest.warns(ReviewWarning, match="characters are lost in 2 cells"):
        frame = getattr(gridwright.read(cells.getvalue().encode())[0], method)()
    assert len(frame["a\ufffd"]) == 1


def test_a_batch_says_so_too_also_when_it_skips_the_document(damaged, tmp_path):
    out = tmp_path / "out"
    assert [run("batch", damaged, "-o", out, "--workers", "1").exit_code for _ in range(2)] == [
        3,
        3,
    ]
    assert query(out, "SELECT needs_review FROM all_tables") == [(True,)]
