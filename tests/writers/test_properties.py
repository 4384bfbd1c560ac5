"""Whatever the grid, it reads back equal, and no text is lost or becomes markup."""

import csv
import io
import json
from collections import Counter
from itertools import product

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import gridwright
from gridwright.base_table import view_of
from gridwright.core.grid import Cells
from gridwright.writers import write
from tests.support import read_html, shape, table_of
from tests.writers.grids import shared_strings, table_from, tables

pytestmark = pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")
STYLES = ["minimal_html", "markdown_grid", "styled_html"]
OUR_TAGS = {"html", "head", "body", "table", "caption", "thead", "tbody", "tr", "th", "td"}
render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def written(table, format, **settings):
    out = io.BytesIO()
    write(table, out, format, **settings)
    return out.getvalue()


def missing(table, text):
    return [cell.text for cell in table.cells if cell.text not in text]


@given(tables(), st.sampled_from(STYLES))
def test_html_reads_back_equal(table, style):
    (again,) = read_html(table.to_html(style=style))
    assert shape(again) == shape(table)


@given(tables())
def test_cells_reads_back_equal(table):
    (again,) = gridwright.read(written(table, "cells"))
    assert again.cells == table.cells
    assert again.findings == table.findings
    assert again.rows() == table.rows()


@given(st.lists(st.text(st.characters()), min_size=1, max_size=4))
def test_cells_keeps_any_characters(texts):
    table = table_from(Cells(texts, [len(texts)]))
    assert list(gridwright.read(written(table, "cells"))[0].grid.texts) == texts


@given(tables(), st.sampled_from(STYLES))
def test_markdown_shows_every_text_as_text(table, style):
    page = LexborHTMLParser(render(table.to_markdown(style=style)))
    assert not missing(table, page.text())
    assert {node.tag for node in page.css("*")} <= OUR_TAGS | {"p", "strong"}


@given(tables())
def test_a_workbook_has_every_text_as_text(table):
    sheet = openpyxl.load_workbook(io.BytesIO(file := written(table, "xlsx"))).active
    cells = [cell for row in sheet.iter_rows() for cell in row if cell.value is not None]
    texts = shared_strings(file)
    note = sheet["A1"].comment
    assert not missing(table, "\n".join([sheet.title, note.text if note else "", *texts]))
    assert {cell.data_type for cell in cells} <= {"s"}


@given(tables())
def test_a_drawing_is_rectangular_and_has_every_word(table):
    from rich.cells import cell_len

    text = written(table, "text").decode()
    assert not [word for cell in table.cells for word in cell.text.split() if word not in text]
    assert len({cell_len(line) for line in text.splitlines()[1:]}) <= 1 or text.count("┌") > 1


@given(st.lists(st.lists(st.text(min_size=1), min_size=2, max_size=2), min_size=1, max_size=4))
def test_flat_formats_give_the_rows_back(rows):
    table = table_of([["a", "b%s"], *rows], header_rows=1, types="text", tidy=False)
    names = [column.name for column in table.columns]
    lines = csv.reader(io.StringIO(table.to_csv(guard=False), newline=""))
    assert list(lines) == [names, *table.rows()]
    assert json.loads(table.to_json()) == table.records()


@given(tables(most_rows=12), st.integers(1, 500), st.sampled_from(["markdown", "html"]))
def test_every_chunk_is_a_table_and_each_value_is_in_exactly_one(table, size, markup):
    chunks = table.chunks(size, markup=markup)
    rows, names = table.rows(), [column.name for column in table.columns]
    labels = names[: view_of(table).outline.label_columns]
    held = Counter(at for chunk in chunks for at in product(chunk.rows, chunk.columns))
    assert held.keys() == set(product(range(len(rows)), names))
    assert all(count == 1 or name in labels for (_, name), count in held.items())
    for chunk in chunks:
        assert len(chunk) <= size or len(chunk.rows) <= 1
        if "Source: " not in chunk:  # one value, which left no room for more
            assert (len(chunk.rows) <= 1, len(chunk.columns), len(chunk) <= size) == (True, 1, True)
            continue
        own = [[rows[row][names.index(name)] for name in chunk.columns] for row in chunk.rows]
        if len(chunk.columns) < len(names) and not any(map(any, own)):
            continue  # a table without any text does not read back
        (piece,) = read_html(render(chunk) if markup == "markdown" else chunk)
        grid = piece.grid
        assert not grid.findings
        assert grid.width == len(chunk.columns)
        body = [row for row, section in enumerate(grid.sections) if section == "body"]
        shown = [[grid.texts[cell] for cell in grid.row(row)] for row in body]
        assert list(map(_once, shown)) == list(map(_once, own))


def _once(texts):
    return list(dict.fromkeys(filter(None, texts)))
