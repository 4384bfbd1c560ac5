import io
import json
import pickle
import random
from pathlib import Path

import pytest

import gridwright
from gridwright.core.grid import Cells, Evidence
from gridwright.core.items import FoundTable
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.errors import OptionError
from gridwright.writers import write
from tests.support import read_html, table_of
from tests.writers.grids import sales, statement


def orchard():
    def section(name):
        trees = "".join(f"<tr><td>{name} tree {n}<td>{n * 37 % 11}" for n in range(12))
        return f"<tr><td colspan=2>{name}:{trees}"

    return read_html(f"<table><tr><th>Tree<th>Crates{section('Apples')}{section('Pears')}")[0]


def test_each_chunk_has_caption_header_spanning_label_and_place():
    table = sales()
    table.source = "/private/folder/sales.html"
    assert table.chunks(1)[1] == (
        "**Sales**\n\nSource: sales.html, table 1, row 2 of 3\n\n"
        "| Region | Shop | 2025 / Q3 | 2025 / Q4 |\n| --- | --- | --- | --- |\n"
        "| North | Mill | -30.00 | 9 |\n"
    )


def test_an_html_chunk_keeps_the_merged_header_and_repeats_the_label():
    chunk = sales().chunks(1, markup="html")[1]
    assert '<th colspan="2">2025</th>' in chunk
    assert "<tr><td>North</td><td>Mill</td>" in chunk


@pytest.mark.parametrize("size", range(170, 420, 25))
def test_a_chunk_names_its_section_and_never_ends_on_one(size):
    table = orchard()
    for chunk in table.chunks(size):
        first = chunk.rows[0]
        assert table.row_roles[chunk.rows[-1]] != "section"
        if table.row_roles[first] != "section":
            assert f"Section: {'Apples' if first < 13 else 'Pears'}\n" in chunk


def test_chunks_are_as_full_as_the_measure_allows():
    table = table_of([["n", "x"], *([str(n), "x"] for n in range(100))])
    chunks = table.chunks(17, measure=lambda text: text.count("\n"))
    assert [len(chunk.rows) for chunk in chunks] == [13] * 7 + [9]


def test_a_unit_from_outside_the_table_is_in_each_chunk():
    assert all("millions" in chunk for chunk in statement().chunks(1))


def test_each_chunk_has_its_own_pages():
    texts = ["a", "b", "c", "1", "d", "2"]
    evidence = [Evidence(header=n < 2, page=4 if n < 4 else 5) for n in range(6)]
    grid = place(Cells(texts, [2] * 3, evidence=evidence.__getitem__), Limits())
    table = gridwright.Table(FoundTable(grid, pages=(4, 5)))
    assert [chunk.pages for chunk in table.chunks(1)] == [(4,), (5,)]
    assert "pages 4–5" in table.chunks(999)[0]


def test_a_chunk_pickles():
    assert pickle.loads(pickle.dumps(sales().chunks(999)[0])).rows == range(3)


def test_the_chunks_format(caplog):
    out = io.StringIO()
    write(sales(), out, "chunks", chunk_size=10)
    lines = list(map(json.loads, out.getvalue().splitlines()))
    assert [line["rows"] for line in lines] == [[1, 1], [2, 2], [3, 3]]
    assert [line["text"] for line in lines] == sales().chunks(10)
    assert "3 chunks had to be longer" in caplog.text


def test_a_bad_size():
    with pytest.raises(OptionError, match="size"):
        sales().chunks(0)


def wide(columns=60, rows=9):
    header = [
        "Town",
        *(f"Households in district {chr(65 + n // 9)}{n % 9}" for n in range(columns)),
    ]
    body = [
        [f"Town {chr(65 + r)}", *(f"{r + 1}{n:02},500" for n in range(columns))]
        for r in range(rows)
    ]
    return table_of([header, *body], caption="Census")


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_a_wide_table_is_cut_into_groups_of_columns_each_with_the_row_labels(markup):
    table = wide()
    chunks = table.chunks(900, markup=markup)
    assert max(map(len, chunks)) <= 900
    assert all(chunk.columns[0] == "Town" and " of 61 columns" in chunk for chunk in chunks)
    assert len(chunks[0].rows) >= 4
    for label, *values in table.rows():
        for value in values:
            (chunk,) = (chunk for chunk in chunks if value in chunk)
            assert label in chunk


@pytest.mark.parametrize("markup", ["markdown", "html"])
@pytest.mark.parametrize("seed", range(12))
def test_only_a_cell_makes_a_chunk_too_large(seed, markup):
    def text(name):
        return name + " long" * rng.choice([0] * 6 + [20, 50, 75, 79, 120])

    rng = random.Random(seed)
    rows = [[text(f"r{row}c{col}.") for col in range(5)] for row in range(8)]
    table = table_of(rows, caption=text("Title"))
    chunks = table.chunks(400, markup=markup)
    for chunk in chunks:
        assert len(chunk) <= 400 or any(len(v) > 400 and v in chunk for row in rows for v in row)
    for row in rows[1:]:
        assert any(row[0] in chunk for chunk in chunks)
        assert [sum(value in chunk for chunk in chunks) for value in row[1:]] == [1] * 4


def test_a_workbooks_chunks_cite_its_sheet_and_their_range():
    budget = Path(__file__).parents[2] / "examples" / "budget.xlsx"
    first, *_, last = gridwright.read(budget)[0].chunks(600)
    assert "Source: budget.xlsx, table 1, Budget!A6:E13, rows 1–7 of" in first  # one row is blank
    assert last.selector.endswith(":E16")
