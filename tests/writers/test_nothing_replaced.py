"""A name that we chose replaces only an earlier copy of the same table, and no input is written."""

import json
import sqlite3
import subprocess
from contextlib import closing

import pytest
import xlsxwriter

import gridwright
from gridwright.core.files import CORRECTION_STORE_ID
from gridwright.errors import WriteError
from gridwright.sources.urls import public
from gridwright.watch import Watches
from tests.cli.running import PROGRAM, run
from tests.readers.pdf.drawing import draw_rows, pdf_of
from tests.support import read_html
from tests.web.site import Site
from tests.writers.typed_tables import every_type


def rows(name, count=3):
    return [["Name", "Units", "Value"], *([name, f"{n}0", f"{n}.50"] for n in range(1, count + 1))]


def markup(name, count=3):
    lines = "".join("<tr><td>" + "<td>".join(row) for row in rows(name, count))
    return f'<table id="{name}">{lines}</table>'


def make_book(path, count=3):
    with xlsxwriter.Workbook(path) as book:
        for name in ("Jan", "Feb"):
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows(name, count)):
                sheet.write_row(number, 0, row)


def make_pdf(path, count=3):
    """Pages that are not joined, since their columns differ. Longer tables begin higher up."""
    path.write_bytes(
        pdf_of(
            lambda canvas: draw_rows(canvas, rows("Jan", count), top=500 + 9 * count),
            lambda canvas: draw_rows(canvas, [[*row, row[1]] for row in rows("Feb", count)], 200),
        )
    )


def make_page(path, count=3):
    path.write_text(markup("Jan", count) + markup("Feb", count), encoding="utf-8")


def kept(target):
    """The first value and the number of rows of each table there."""
    if target.is_dir():
        tables = [gridwright.read(path)[0].rows() for path in target.glob("*.csv")]
    else:
        with closing(sqlite3.connect(target)) as database:
            names = database.execute("SELECT name FROM gridwright_tables").fetchall()
            tables = [database.execute(f"SELECT * FROM {name}").fetchall() for (name,) in names]
    return sorted((table[0][0], len(table)) for table in tables)


@pytest.fixture(params=["all.db", "out"])
def target(request, tmp_path):
    return tmp_path / request.param


each_selection = pytest.mark.parametrize(
    ("make", "first", "second"),
    [
        (make_book, "--sheet=Jan", "--sheet=Feb"),
        (make_book, "--cell-range=Jan!A1:C9", "--cell-range=Feb!A1:C9"),
        (make_pdf, "--pages=1", "--pages=2"),
        (make_page, "--select=#Jan", "--select=#Feb"),
        (make_page, "--tables=1", "--tables=2"),
    ],
)


@each_selection
def test_each_selection_keeps_the_others_and_renews_itself(make, first, second, target, tmp_path):
    make(source := tmp_path / "report")
    for flag in (first, second):
        assert run("extract", source, flag, "-o", target).exit_code == 0
    assert kept(target) == [("Feb", 3), ("Jan", 3)]
    make(source, 5)
    run("extract", source, second, "-o", target)
    assert kept(target) == [("Feb", 5), ("Jan", 3)]


@pytest.mark.parametrize(
    ("make", "flag"),
    [(make_book, "--sheet=Feb"), (make_pdf, "--pages=2"), (make_page, "--select=#Feb")],
)
def test_a_table_is_the_same_whatever_else_was_selected(make, flag, tmp_path):
    make(source := tmp_path / "report")
    for flags in ([flag], [], [flag], []):
        run("extract", source, *flags, "-o", tmp_path / "all.db")
    assert kept(tmp_path / "all.db") == [("Feb", 3), ("Jan", 3)]


def test_documents_of_one_name_keep_apart(target, tmp_path):
    for year, count in (("2025", 3), ("2026", 3), ("2026", 4), ("2025", 5)):
        (tmp_path / year).mkdir(exist_ok=True)
        (source := tmp_path / year / "report.html").write_bytes(markup(f"Y{year}", count).encode())
        run("extract", source, "-o", target)
    assert kept(target) == [("Y2025", 5), ("Y2026", 4)]


def test_urls_that_differ_in_a_hidden_parameter_keep_apart(target):
    for key in ("first-secret", "second-secret", "first-secret"):
        gridwright.write(every_type(public(f"https://example.org/report?rlkey={key}")), target)
    assert len(kept(target)) == 2


@pytest.mark.parametrize(
    ("query", "copies"),
    [
        ("sku={0}&sig=s{0}", 2),
        ("st={0}&signature=s{0}", 2),
        ("policy={0}&signature=s{0}", 2),
        ("sv=2024-05-04&st={0}&se={0}&skoid={0}&sig=s{0}", 1),
        ("Expires={0}&Policy={0}&Key-Pair-Id={0}&Signature=s{0}", 1),
        ("X-Amz-Date={0}&X-Amz-Signature=s{0}", 1),
    ],
)
def test_a_link_is_the_same_only_if_no_more_than_its_signing_differs(query, copies, target):
    for value in (1, 2):
        gridwright.write(every_type(public(f"https://example.org/r?{query.format(value)}")), target)
    assert len(kept(target)) == copies


def test_a_header_that_chooses_the_document_keeps_tables_apart(target):
    with Site() as site:
        for account, token, count in (("Jan", "a", 3), ("Feb", "b", 3), ("Jan", "a", 4)):
            url = site.serve("/report", markup(account, count))
            flags = "-H", f"X-Account: {account}", "-H", f"Authorization: Bearer {token}"
            run("extract", url, *flags, "-o", target)
    assert kept(target) == [("Feb", 3), ("Jan", 4)]


@pytest.mark.parametrize("place", ["header", "login", "query"])
def test_another_credential_is_another_table_unless_it_brings_the_same(place, target):
    requests = ("a", "Jan", 3), ("b", "Feb", 3), ("a", "Jan", 4), ("renewed", "Feb", 3)
    with Site() as site:
        for secret, name, count in requests:
            site.serve(f"/report?password={secret}", markup(name, count))
            url = site.serve("/report", markup(name, count))
            arguments = {
                "header": [url, "-H", f"Authorization: Bearer {secret}"],
                "login": [url.replace("//", f"//ann:{secret}@")],
                "query": [f"{url}?password={secret}"],
            }
            run("extract", *arguments[place], "-o", target)
    assert kept(target) == [("Feb", 3), ("Jan", 4)]


def test_watches_under_two_logins_keep_apart(target, tmp_path, monkeypatch):
    watches = Watches(tmp_path / "watches.db")
    with Site() as site:
        for name in ("Jan", "Feb"):
            monkeypatch.setenv(name, f"secret-of-{name}")
            url = site.serve("/report", markup(name))
            watches.add(name, url, headers={"Authorization": f"${{{name}}}"})
    for name in ("Jan", "Feb", "Jan"):
        gridwright.write(watches.export(name), target)
    assert kept(target) == [("Feb", 3), ("Jan", 3)]


def test_watches_of_one_source_keep_apart(target, tmp_path):
    page = tmp_path / "page.html"
    page.write_text(markup("Jan") + markup("Feb").replace("Units", "Crates"), encoding="utf-8")
    watches = Watches(tmp_path / "watches.db")
    for number, name in enumerate(("jan", "feb"), 1):
        watches.add(name, page, tables=number)
    for name in ("jan", "feb", "jan"):
        gridwright.write(watches.export(name), target)
    assert kept(target) == [("Feb", 3), ("Jan", 3)]


@pytest.mark.parametrize(
    ("format", "sibling"),
    [("csv", "data-1.csv"), ("csvw", "data-1.csv-metadata.json"), ("sqlite", "data-1.sqlite")],
)
def test_a_sibling_stays(format, sibling, tmp_path):
    (tmp_path / "data.csv").write_bytes(b"a,b\n1,2\n")
    (tmp_path / sibling).write_bytes(b"mine")
    for _ in range(2):
        result = run("extract", tmp_path / "data.csv", "--to", format, "-o", tmp_path)
        assert "holds something else, and stays; wrote data-1_2." in result.stderr
    assert (tmp_path / sibling).read_bytes() == b"mine"
    assert not list(tmp_path.glob("data-1_3*"))


@pytest.mark.parametrize("flags", [[], ["--with-text"], ["--to=png"]])
def test_a_file_of_ours_is_renewed_until_it_is_edited(flags, tmp_path):
    make_pdf(source := tmp_path / "report.pdf")
    for _ in range(2):
        run("extract", source, "--pages=1", *flags, "-o", out := tmp_path / "out")
    (file,) = out.glob("report*")
    file.write_bytes(b"corrected by hand")
    run("extract", source, "--pages=1", *flags, "-o", out)
    assert (file.read_bytes(), len(list(out.glob("report*")))) == (b"corrected by hand", 2)


def test_a_failure_leaves_no_file_in_the_folder(tmp_path):
    (table,) = read_html(markup("Jan"), keep=["Missing"])
    with pytest.raises(gridwright.GridwrightError):
        gridwright.write(table, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_standard_input_is_never_written_over(tmp_path):
    (path := tmp_path / "data.csv").write_bytes(b"a;b\n1;2\n")
    with path.open("rb") as file:
        command = [*PROGRAM, "extract", "-", "-o", path]
        result = subprocess.run(command, stdin=file, capture_output=True, check=False)
    assert (result.returncode, path.read_bytes()) == (1, b"a;b\n1;2\n")
    assert b"is being read" in result.stderr


def test_no_name_of_an_input_is_an_output(tmp_path):
    make_page(source := tmp_path / "page.html")
    (link := tmp_path / "link.html").hardlink_to(source)
    text = json.dumps({"format": "gridwright.template", "version": 1, "header_rows": 1})
    (template := tmp_path / "template.json").write_text(text, encoding="utf-8")
    for target in (link, template):
        with pytest.raises(WriteError, match="being read"):
            gridwright.write(gridwright.read(source, tables=1, template=template), target)
    assert template.read_text(encoding="utf-8") == text


@pytest.mark.parametrize("format", ["csv", "csvw", "sqlite", "xlsx"])
def test_a_store_of_watches_is_never_an_output(format, tmp_path):
    (page := tmp_path / "page.html").write_text(markup("Jan"), encoding="utf-8")
    watches = Watches(store := tmp_path / "my #1.db")
    watches.add("jan", page)
    before = store.read_bytes()
    with pytest.raises(WriteError, match="store of watches"):
        gridwright.write(watches.export("jan"), store, format)
    assert store.read_bytes() == before


def test_nor_is_a_store_of_corrections(tmp_path):
    with closing(sqlite3.connect(store := tmp_path / "corrections.db")) as database:
        database.execute(f"PRAGMA application_id = {CORRECTION_STORE_ID}")
    with pytest.raises(WriteError, match="store of corrections"):
        gridwright.write(every_type("made"), store, "csv")
