import io
import json

import pytest

import gridwright
from gridwright.core.findings import Finding
from gridwright.errors import NoTableError, OptionError, ReviewWarning, WriteError
from gridwright.writers import write
from gridwright.writers.names import file_stem, source_stem
from gridwright.writers.registry import FORMATS, format_of
from tests.support import read_html
from tests.writers.grids import SALES, sales


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_writes_a_file(name, tmp_path):
    (path,) = write(sales(), tmp_path, name)
    assert path.name == f"table-1{FORMATS[name].suffixes[0]}"
    assert b"North" in path.read_bytes() or FORMATS[name].needs != "text"
    assert path.stat().st_size


@pytest.mark.parametrize(
    ("path", "name"),
    [("A.CSV", "csv"), ("a.json", "json"), ("a.cells.json", "cells"), ("a.v2.md", "markdown")],
)
def test_the_ending_gives_the_format(path, name):
    assert format_of(path).name == name


def test_unknown_names_are_explained(tmp_path):
    with pytest.raises(OptionError, match=r"'a\.xls'"):
        write(sales(), tmp_path / "a.xls")
    with pytest.raises(OptionError, match="the formats are csv, "):
        write(sales(), tmp_path, "markdwn")
    with pytest.raises(OptionError, match="did you mean 'typed'"):
        write(sales(), tmp_path, type=True)
    with pytest.raises(OptionError, match="style takes one of"):
        sales().to_markdown(style="grid")


def test_several_tables_never_lose_all_but_the_first(tmp_path):
    with pytest.raises(OptionError, match="several tables"):
        write(read_html(SALES * 2), tmp_path / "a.csv")
    assert not list(tmp_path.iterdir())


def test_a_folder_gets_a_file_for_each_table(tmp_path):
    paths = write([*read_html(SALES * 2), sales()], tmp_path / "new" / "out")
    assert [path.name for path in paths] == ["table-1.csv", "table-2.csv", "table-1_2.csv"]


def test_nothing_to_write(tmp_path):
    with pytest.raises(NoTableError):
        write([], tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_a_failure_halfway_keeps_the_old_file(tmp_path):
    def failing():
        yield sales()
        raise gridwright.GridwrightError("page 2 is damaged")

    (tmp_path / "a.md").write_bytes(b"old")
    with pytest.raises(gridwright.GridwrightError, match="damaged"):
        write(failing(), tmp_path / "a.md")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


def test_the_source_is_never_overwritten(tmp_path):
    page = tmp_path / "page.html"
    page.write_bytes(SALES.encode())
    with pytest.raises(WriteError, match="being read"):
        write(gridwright.read(page), page)
    assert page.read_bytes() == SALES.encode()


def test_a_stream_stays_open():
    out = io.BytesIO()
    write(sales(), out, "json")
    assert len(json.loads(out.getvalue())) == 3


@pytest.mark.parametrize("method", ["to_csv", "to_json", "to_html", "to_markdown", "to_pandas"])
def test_a_doubt_is_one_warning_at_the_caller(method):
    table = sales(rules=[lambda table: [Finding("own", "doubt", "odd")] * 2])
    with pytest.warns(ReviewWarning, match="odd") as caught:
        getattr(table, method)()
    assert [warning.filename for warning in caught] == [__file__]


def test_write_warns_once_for_a_document():
    document = gridwright.Document([sales(), Finding("unread", "error", "page 2 is unread")])
    with pytest.warns(ReviewWarning, match="page 2") as caught:
        write(document, io.StringIO(), "markdown")
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("text", "stem"),
    [
        ("../../etc/passwd", "etc-passwd"),
        ("C:\\a\x00\x1b[2J", "C-a-2J"),
        ("--help", "help"),
        ("NUL", "_NUL"),
        ("..", "table"),
        ("बिक्री 2025", "बिक्री-2025"),
        ("x" * 300, "x" * 50),
    ],
)
def test_file_names(text, stem):
    assert file_stem(text) == stem


def test_files_are_named_after_a_url_without_its_query():
    assert source_stem("https://example.com/a/..%2F..%2Frates.html?key=1") == "rates"
    assert source_stem("https://example.com/") == "example.com"


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("options", [{"max_rows": 0}, {"drop": [1, 2, 3, 4]}])
def test_a_table_without_rows_or_columns_is_written(name, options, tmp_path):
    (path,) = write(sales(**options), tmp_path, name)
    assert b"North" not in path.read_bytes() or name == "cells"
