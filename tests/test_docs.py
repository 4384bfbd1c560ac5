"""The manual's examples run, its links lead somewhere, and it lacks no finding, option or limit."""

import ast
import re
import shutil
from pathlib import Path

import pytest

from gridwright.core.limits import Limits
from gridwright.options import NAMES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


@each_page
@pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for example in re.findall(r"^```python\n(.*?)^```", text_of(page), re.M | re.S):
        exec(compile(example, page.name, "exec"), names)


@each_page
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@each_page
def test_links_lead_to_headings(page):
    for target, anchor in re.findall(r"\]\(([\w/.-]*)#([^)]+)\)", text_of(page)):
        headings = re.findall(r"^#+ (.*)", text_of(page.parent / (target or page.name)), re.M)
        assert anchor in [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]


def finding_kinds():
    for module in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(text_of(module))):
            is_finding = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Finding"
            if is_finding and node.args and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value


def test_each_option_is_explained_on_the_page_that_the_index_names():
    index = text_of(ROOT / "docs" / "library.md").partition("## Options")[2].partition("\n## ")[0]
    for names, page in re.findall(r"^\| (`.*`) \| \[.*?\]\(([^)#]+)", index, re.M):
        text = text_of(ROOT / "docs" / page).replace("-", "_")
        assert [name for name in re.findall(r"\w+", names) if name not in text] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("findings.md", finding_kinds),
        ("library.md", lambda: NAMES),
        ("limits.md", lambda: Limits._fields),
    ],
)
def test_references_are_complete(page, names):
    reference = text_of(ROOT / "docs" / page)
    assert {name for name in names() if f"`{name}`" not in reference} == set()
