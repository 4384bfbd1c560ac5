"""What editors, type checkers and careless callers meet."""

import io
import re
from pathlib import Path

import numpy
import pytest
from mypy import api as mypy

import gridwright
from gridwright.errors import OptionError
from gridwright.options import DEFAULTS, Options, Settings
from tests.support import read_html

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
PAGE = "<table><tr><th>Name<th>Kg<tr><td>Figs<td>4</table>"
PROGRAM = """\
import re
from pathlib import Path
from typing import Unpack, assert_type

import gridwright
from gridwright.batch import run_batch
from gridwright.watch import Watches

def first(path: Path, **options: Unpack[gridwright.ReadOptions]) -> gridwright.Table:
    return gridwright.read(path, **options)[0]

kinds = {"Kg": "text"}
table = first(Path("a.pdf"), pages="1,3-5", area=(0, 0, 9.5, 9), match=re.compile("a"), types=kinds)
gridwright.read(b"", tables=[1, 3], keep=["Name", 2], limits={"pixels": 9}, visibility="all")
assert_type(table.with_options(long=True), gridwright.Table)
assert_type(table.to_csv(fill="blank"), str)
assert_type(gridwright.write(table, "a.csv", format="csv", bom=False), list[Path])
run_batch("in", "out", workers=2, to="csv", pages=1, bom=False, output_delimiter=";", contract="c")
Watches("w.db").add("name", "a.pdf", contract="c.toml", match="Sales")

gridwright.read("a.pdf", pagez=3)  # call-arg
gridwright.read("a.pdf", checks="off")  # arg-type
gridwright.iter_tables("a.pdf", visibility="some")  # arg-type
gridwright.write(table, "a.csv", gaurd=False)  # call-arg
table.with_options(area=5)  # arg-type
table.to_json(typed="no")  # call-overload
run_batch("in", "out", pagez=3)  # call-arg
Watches("w.db").add("name", "a.pdf", long="yes")  # arg-type
table.view  # attr-defined
"""


def test_mypy_rejects_the_wrong_calls_and_no_others(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MYPYPATH", str(ROOT / "src"))
    arguments = ["--strict", "--follow-imports=silent", "--no-site-packages", "-c", PROGRAM]
    errors = re.findall(r"^<string>:(\d+): error: .*\[(.+)\]$", mypy.run(arguments)[0], re.M)
    lines = enumerate(PROGRAM.splitlines(), 1)
    assert errors == [(str(n), line.partition("# ")[2]) for n, line in lines if "# " in line]


@pytest.mark.parametrize("kind", [gridwright.Table, gridwright.Document])
def test_the_manual_has_every_public_attribute(kind):
    document = read_html(PAGE)
    manual = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    names = set(dir(document if kind is gridwright.Document else document[0])) - set(dir(list))
    assert {name for name in names if name[0] != "_" and f"`{name}" not in manual} == set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"checks": "off"}, "checks takes True or False, not 'off'"),
        ({"area": 5}, r"area takes a list \(each item a number\), not 5"),
        ({"area": (0, 0, float("inf"), 9)}, "area takes finite numbers"),
        ({"header_rows": True}, "header_rows takes a whole number, not True"),
        ({"timeout": float("nan")}, "timeout takes a number from 0"),
        ({"keep": ["Name", 1.5]}, "keep takes text or"),
        ({"types": {"Kg": int}}, "types takes a dict"),
        ({"limits": {"pixels": "many"}}, "limits takes"),
        ({"password": 1234}, "password takes text$"),
        ({"headers": {"Key": b"secret"}}, r"headers takes a dict \(each value text\)$"),
    ],
)
def test_a_wrong_value_says_what_is_expected(options, message):
    with pytest.raises(OptionError, match=message):
        gridwright.read(PAGE.encode(), **options)


@pytest.mark.parametrize("declared", [Options(), Settings()], ids=["read", "write"])
def test_every_option_refuses_what_is_no_value(declared):
    for name in declared.declarations():
        with pytest.raises(OptionError, match=f"^{name} takes"):
            declared.updated(**{name: object()})
        assert declared.updated(**{name: None}) == declared


def test_values_come_as_programs_have_them():
    options = DEFAULTS.updated(
        pages=numpy.array([1, 3]),
        max_rows=numpy.int64(5),
        column_lines=numpy.array([10.5, 20]),
        keep=(name for name in "ab"),
        ocr_model=Path("model.onnx"),
    )
    assert (options.pages, options.max_rows) == ((range(1, 2), range(3, 4)), 5)
    assert (options.column_lines, options.keep) == ((10.5, 20), ("a", "b"))
    assert options.ocr_model == "model.onnx"


@pytest.mark.parametrize(
    ("name", "options", "severity", "noun"),
    [
        ("report.html", {"sheet": "Jan"}, "doubt", "a web page"),
        ("report.html", {"pages": 2}, "doubt", "a web page"),
        ("report.html", {"paginate": True}, "note", "a document that is not fetched"),
        ("budget.xlsx", {"area": (0, 0, 9, 9)}, "doubt", "a workbook"),
        ("budget.xlsx", {"delimiter": ";"}, "note", "a workbook"),
        ("sales.pdf", {"select": "table"}, "doubt", "a PDF"),
    ],
)
def test_an_option_that_cannot_apply_is_a_finding(name, options, severity, noun):
    (finding,) = gridwright.read(EXAMPLES / name, **options).findings
    assert (finding.kind, finding.severity) == ("unused_option", severity)
    assert f"{next(iter(options))} does not apply to {noun}" in finding.message


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (EXAMPLES / "report.html", {"select": "table", "encoding": "utf-8"}),
        (EXAMPLES / "budget.xlsx", {"sheet": "Budget", "pages": 1}),
        (EXAMPLES / "sales.pdf", {"pages": 1, "join_pages": False}),
        (io.BytesIO(b"a|b\n1|2\n"), {"delimiter": "|"}),
    ],
)
def test_an_option_that_applies_is_no_finding(source, options):
    assert gridwright.read(source, **options).findings == []
