import io

import pytest
from markdown_it import MarkdownIt

from gridwright.writers import write
from gridwright.writers.formats.markdown import paragraph
from tests.support import read_html, table_of
from tests.writers.grids import SALES, TRICKY, sales, statement


def test_a_table_without_merges_is_a_pipe_table():
    table = table_of([["unit_price", "b"], ["A & B", "x|y\nz"]])
    assert table.to_markdown() == "| unit_price | b |\n| --- | --- |\n| A & B | x\\|y<br>z |\n"


def test_a_table_with_merges_is_html():
    assert '<th colspan="2">2025</th>' in sales().to_markdown()


def test_markdown_grid():
    assert sales().to_markdown(style="markdown_grid").splitlines() == [
        "**Sales**",
        "",
        "<!-- Merged: R1C1:2x1, R1C2:2x1, R1C3:1x2, R3C1:2x1 -->",
        "",
        "| Region ⊕ | Shop ⊕ | 2025 ⊕ | → |",
        "| --- | --- | --- | --- |",
        "| ↓ | ↓ | Q3 | Q4 |",
        "| North ⊕ | Quay | 1,200.50 | 7 |",
        "| ↓ | Mill | -30.00 | 9^1^ |",
        "| South | Pier | 12.25 | 40 |",
    ]


def test_a_statement_is_tidy():
    assert statement().to_markdown().splitlines() == [
        "|  | 2025 | 2024 |",
        "| --- | --- | --- |",
        "| Sales | $1,500 | $1,400 |",
        "| Costs | (900) | (850) |",
        "| Total | $600 | $550 |",
    ]


def test_a_table_without_a_header_keeps_its_first_row_as_data():
    table = table_of([["Born", "1970"], ["Died", "2020"]], header_rows=0).with_options(
        header_rows=0
    )
    assert table.to_markdown().splitlines()[::2] == ["|  |  |", "| Born | 1970 |"]


@pytest.mark.parametrize(
    "text", [*TRICKY, "# a", "- a", "+ a", "1. a", "2) a", "> a", "---", "```"]
)
def test_a_paragraph_stays_a_paragraph(text):
    opening, inline, _ = MarkdownIt().enable("strikethrough").parse(paragraph(text))
    assert opening.type == "paragraph_open"
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_with_text_puts_tables_in_place():
    out = io.StringIO()
    document = read_html(f"<h1>Year</h1><p>Before</p>{SALES}<p>After</p>", with_text=True)
    write(document, out, "markdown")
    assert out.getvalue() == f"# Year\n\nBefore\n\n{sales().to_markdown()}\nAfter\n"


@pytest.mark.parametrize(
    ("format", "settings", "expected"),
    [
        ("markdown", {}, "900<br>950"),
        ("markdown", {"style": "markdown_grid"}, "900; 950"),
        ("html", {}, "900<br>950"),
        ("chunks", {}, "900; 950"),
        ("text", {}, "900; 950"),
    ],
)
@pytest.mark.parametrize("long", [False, True])
def test_figures_on_two_lines_are_not_one_number(format, settings, expected, long):
    page = "<table><tr><th>Site<th>Area<tr><td>York<td>900<br>950<tr><td>Leeds<td>1 200"
    out = io.StringIO()
    write(read_html(f"{page}<tr><td>Bath<td>2 400<br>planned", long=long), out, format, **settings)
    assert all(text in out.getvalue() for text in (expected, "1 200", "2 400 planned"))
