import json
import os
import subprocess
import sys

import pytest

from gridwright.cli.shared.results import no_table_error
from gridwright.core.findings import Finding
from gridwright.options import DEFAULTS
from tests.cli.running import PROGRAM, run
from tests.writers.grids import SALES, sales

WRONG_TOTAL = """<table><tr><th>Item<th>A<th>B
<tr><td>x<td>100<td>11<tr><td>y<td>200<td>22<tr><td>z<td>400<td>44<tr><td>Total<td>900<td>77"""


@pytest.fixture
def page(tmp_path):
    def save(markup=SALES):
        (tmp_path / "page.html").write_bytes(markup.encode())
        return tmp_path / "page.html"

    return save


def test_a_pipe_gets_csv(page):
    result = run("extract", page())
    assert (result.stdout_bytes, result.stderr) == (sales().to_csv().encode(), "")


def test_standard_input():
    result = run("extract", "-", "--to", "json", "--as-displayed", input=SALES)
    assert json.loads(result.stdout)[0]["2025 / Q3"] == "1,200.50"


def test_a_file_and_a_folder(page, tmp_path):
    assert run("extract", page(), "-o", tmp_path / "a.JSON").stdout == ""
    assert json.loads((tmp_path / "a.JSON").read_bytes())[0]["Shop"] == "Quay"
    assert "wrote 2 files" in run("extract", page(SALES * 2), "-o", f"{tmp_path}/out/").stderr
    assert sorted(os.listdir(tmp_path / "out")) == [".gridwright", "page-1.csv", "page-2.csv"]


def test_a_workbook_to_a_pipe(page):
    assert run("extract", page(), "--to", "xlsx").stdout_bytes.startswith(b"PK")


def test_several_tables_must_be_chosen_among(page):
    result = run("extract", page(SALES * 2))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "--tables 1" in result.stderr
    assert run("extract", page(SALES * 2), "-t", 2).stdout.startswith("Region,")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "cannot read"),
        (b"", "empty"),
        (bytes(range(32)) * 9, "binary"),
        (b"<p>words</p>", "no table found"),
        (b"<div hidden>" + SALES.encode(), "hidden"),
    ],
)
@pytest.mark.parametrize("command", ["extract", "list"])
def test_a_bad_file_is_one_line(command, data, cause, tmp_path):
    if data is not None:
        (tmp_path / "a").write_bytes(data)
    result = run(command, tmp_path / "a")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr.replace(str(tmp_path), "")


def test_no_table_fits(page):
    assert "fits --match" in run("extract", page(), "--match", "absent").stderr


def test_doubts_are_told_unasked_and_strict_exits_3(page):
    result = run("extract", page(WRONG_TOTAL))
    assert (result.exit_code, result.stderr[:9]) == (0, "table 1: ")
    strict = run("extract", page(WRONG_TOTAL), "--strict")
    assert (strict.exit_code, strict.stdout) == (3, result.stdout)
    assert run("extract", page(), "--strict").exit_code == 0


def test_notes_are_told_on_request(page):
    short = page("<table><tr><th>a<th>b<tr><td>c<td>d<tr><td>e")
    assert run("extract", short).stderr == ""
    assert "padded" in run("extract", short, "-v").stderr


def test_guarded_cells_are_counted(page):
    assert "guarded 1 cell " in run("extract", page(SALES.replace("Quay", "=A1"))).stderr


def test_with_text(page):
    path = page(f"<p>Before</p>{SALES}")
    assert run("extract", path, "--with-text").stdout.startswith("Before\n\n<table>")
    assert run("extract", path, "--with-text", "--to", "csv").exit_code == 2
    assert run("extract", page("<p>Only words</p>"), "--with-text").stdout == "Only words\n"


def test_messages_cannot_steer_the_terminal():
    assert r"\x1b]0;x\x07\nb" in run("extract", "\x1b]0;x\x07\nb").stderr


def test_a_closed_pipe_is_quiet(page):
    path = page("<table><tr><th>a<th>b" + "<tr><td>some words<td>more words" * 20_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PROGRAM, "extract", path], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_output_is_utf8_in_any_locale(page):
    env = os.environ | {"PYTHONIOENCODING": "ascii", "LC_ALL": "C", "PYTHONUTF8": "0"}
    command = [*PROGRAM, "extract", page(SALES.replace("Quay", "日本"))]
    assert "North,日本".encode() in subprocess.check_output(command, env=env)


def on_a_terminal(*arguments):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    subprocess.run([*PROGRAM, *arguments], stdout=terminal, stderr=terminal, check=False)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    return shown


def test_a_terminal_gets_a_drawing_and_no_escape_sequence(page):
    path = page(SALES.replace("Quay", "\x1b]0;x\x07"))
    drawing, text = on_a_terminal("extract", path), on_a_terminal("extract", path, "--to", "csv")
    assert "│ North " in drawing
    assert "\x1b]" not in drawing + text
    assert "needs a file" in on_a_terminal("extract", path, "--to", "xlsx")


def test_a_web_page_loads_no_heavy_library(page):
    script = (
        "import sys; from gridwright.cli import main;"
        "main(sys.argv[1:], standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script, "extract", page()], capture_output=True)
    assert done.stdout.startswith(b"Region,")
    heavy = {"numpy", "pandas", "pypdfium2", "PIL", "rich", "xlsxwriter", "httpx2"}
    assert not heavy & set(done.stderr.decode().split())


def test_png_draws_each_page(tmp_path):
    from reportlab.platypus import PageBreak, SimpleDocTemplate, Table

    def table(*names):
        return Table(
            [names, *[["Apples", "12", "30"]] * 3], style=[("GRID", (0, 0), (-1, -1), 1, "black")]
        )

    source = tmp_path / "a.pdf"
    SimpleDocTemplate(str(source)).build([table(*"abc"), PageBreak(), table(*"xyz")])
    run("extract", source, "--to", "png", "-o", tmp_path / "out")
    assert sorted(os.listdir(tmp_path / "out")) == [".gridwright", "a-page-1.png", "a-page-2.png"]
    assert run("extract", source, "-o", tmp_path / "a.png").exit_code == 2
    run("extract", source, "-p", 2, "-o", tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_names_and_words_beyond_ascii_in_an_ascii_locale(tmp_path):
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (tmp_path / "Zürich.html").write_bytes(SALES.replace("Quay", "日本").encode())

    def output(*arguments):
        return subprocess.check_output([*PROGRAM, *arguments], env=env, cwd=tmp_path).decode()

    assert "Source: Zürich.html" in output("extract", "Zürich.html", "-m", "日本", "--to", "chunks")
    output("watch", "add", "zü", "Zürich.html")
    assert output("watch", "run", "zü").startswith("zü: unchanged")


def test_a_document_of_text_alone_is_not_overwritten(page):
    path = page("<p>Only words</p>")
    assert run("extract", path, "--with-text", "-o", path).exit_code == 1
    assert path.read_bytes() == b"<p>Only words</p>"


def test_one_reason_of_each_kind_says_why_there_is_no_table():
    unread = [Finding("unread_page", "doubt", f"page {n} was not read") for n in (1, 2, 3)]
    error = no_table_error("scan.pdf", DEFAULTS, unread)
    assert str(error).endswith("; page 1 was not read (and 2 more like it)")
