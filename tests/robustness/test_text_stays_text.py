"""A document's text through the whole command line: never markup, a formula, SQL or a command."""

import csv
import io
import re
import sqlite3
import zipfile
from contextlib import closing
from html import escape

import pytest
from selectolax.lexbor import LexborHTMLParser

from gridwright.writers.registry import FORMATS
from tests.cli.running import run

TEXTS = [
    "=SUM(A1:A2)",
    "@cmd",
    '"; DROP TABLE x; --',
    "</td><script>alert(1)</script>",
    "[x](javascript:alert(1))",
    "../../escaped",
    "\x1b]0;title\x07\x1b[2J",
    "[bold red]x[/]",
    "\u202eevil",
]
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]")


@pytest.fixture
def page(tmp_path):
    """Each text as a caption, a header and a value, in tables whose totals are wrong."""
    rows = "<tr><td>{0}<td>10<tr><td>b<td>20<tr><td>c<td>30<tr><td>Total {0}<td>61"
    table = f"<table><caption>{{0}}</caption><tr><th>{{0}}<th>{{0}} n{rows}</table>"
    (path := tmp_path / "page.html").write_bytes(
        ('<meta charset="utf-8">' + "".join(table.format(escape(text)) for text in TEXTS)).encode()
    )
    return path


@pytest.mark.parametrize("format", FORMATS)
def test_files_stay_in_their_folder_and_messages_are_harmless(page, tmp_path, format):
    result = run("extract", page, "--to", format, "-o", tmp_path / "a/b/out", "-v")
    assert result.exit_code == 0
    assert not _CONTROL.search(result.output)
    written = [path for path in tmp_path.rglob("*") if path.is_file() and path != page]
    assert {path.parent for path in written} == {tmp_path / "a/b/out"}
    assert all(re.fullmatch(r"\w[\w.-]*|\.gridwright", path.name) for path in written)


@pytest.mark.parametrize("command", [["list"], ["check"], ["extract", "--to", "text"]])
def test_terminal_lines(page, command):
    output = run(*command, page).output
    assert "[bold red]x[/]" in output
    assert not _CONTROL.search(output)


def test_csv_has_no_formula(page, tmp_path):
    run("extract", page, "-o", tmp_path / "out")
    texts = [path.read_text(encoding="utf-8-sig") for path in (tmp_path / "out").iterdir()]
    cells = [cell for text in texts for row in csv.reader(io.StringIO(text)) for cell in row]
    assert "'=SUM(A1:A2)" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]


def test_a_workbook_has_no_formula_or_link(page, tmp_path):
    run("extract", page, "-o", tmp_path / "out.xlsx")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        sheets = [book.read(name) for name in book.namelist() if "worksheets/sheet" in name]
    assert len(sheets) >= len(TEXTS)
    assert not re.search(rb"<f[ >]|<hyperlink", b"".join(sheets))


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_a_page_has_no_script_or_link(page, format):
    from markdown_it import MarkdownIt

    output = run("extract", page, "--to", format).stdout
    markup = MarkdownIt().enable("table").render(output) if format == "markdown" else output
    tree = LexborHTMLParser(markup)
    assert not tree.css("script, a")
    assert TEXTS[3] in tree.text()


def test_sql_names_are_only_names(page, tmp_path):
    run("extract", page, "-o", tmp_path / "out.sqlite")
    with closing(sqlite3.connect(tmp_path / "out.sqlite")) as database:
        names = database.execute("SELECT c.name FROM sqlite_schema s, pragma_table_info(s.name) c")
        assert TEXTS[2] in {name for (name,) in names}
