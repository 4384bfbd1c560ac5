import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridwright
from gridwright.base_table import view_of, with_found
from gridwright.core.findings import Finding
from gridwright.corrections import edits
from gridwright.errors import OptionError
from tests.readers.workbooks.books import drawn
from tests.support import read_html, shape, table_of

COSTS = [["Item", "Cost"], ["a", "120"], ["b", "341"], ["c", "17"], ["d", "95"], ["Total", "573"]]


def test_an_edit_is_marked_and_checked_and_leaves_the_old_table():
    old = table_of(COSTS)
    new = edits.set_text(old, (2, 1), " 314 ")
    assert (old.rows()[1], new.rows()[1]) == (["b", "341"], ["b", "314"])
    assert (old.needs_review, new.needs_review) == (False, True)
    assert [cell[:2] for cell in new.cells if cell.evidence.edited] == [(2, 1)]
    assert not edits.set_text(new, (5, 1), "546").needs_review


def test_an_edit_drops_the_footnote_mark_and_settles_the_readers_doubt():
    table = read_html("<table><tr><th>A<th>B<tr><td>x<td>12<sup>1</sup></table>")[0]
    doubts = [
        Finding("faint", "doubt", "?", ((1, 0), (1, 1))),
        Finding("faint", "doubt", "?", ((1, 1),)),
    ]
    table = with_found(table, view_of(table).found._replace(findings=tuple(doubts)))
    table = edits.set_text(table, (1, 1), "125")
    assert table.rows() == [["x", "125"]]
    assert [f.cells for f in table.findings if f.kind == "faint"] == [((1, 0),)]


@pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")
def test_an_edit_replaces_a_workbooks_value_also_beside_hidden_rows():
    drawing = "\n".join(map("|".join, COSTS))
    table = gridwright.read(
        drawn(drawing, lambda _, sheet: sheet.set_row(3, options={"hidden": True}))
    )[0]
    assert not table.needs_review
    table = edits.set_text(table, (1, 1), "220")
    assert (table.records()[0]["Cost"], table.needs_review) == (220, True)
    assert not edits.set_text(table, (4, 1), "673").needs_review


def test_a_merge_grows_to_whole_cells_and_crosses_sections():
    markup = "<table><thead><tr><th>a<th>b<th>c</thead><tr><td>d<td colspan=2>e<tr><td>f</table>"
    table = edits.merge(read_html(markup)[0], (0, 0), (1, 1))
    assert shape(table) == [(0, 0, 2, 3, "a b c d e"), (2, 0, 1, 1, "f")]
    assert edits.set_text(table, (2, 2), "g").cell_at(2, 2).text == "g"


def test_the_header_is_kept_in_a_cells_file():
    table = edits.set_header_rows(table_of([["A", "B"], ["x", "y"], ["z", "w"]]), 2)
    gridwright.write(table, file := io.BytesIO(), "cells")
    for each in table, gridwright.read(file.getvalue())[0]:
        assert [column.name for column in each.columns] == ["A / x", "B / y"]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda table: edits.merge(table, (1, 1), (1, 1)), "two cells"),
        (lambda table: edits.split(table, (0, 0), (1, 1)), "a merged cell"),
        (lambda table: edits.set_text(table, (9, 0), "x"), "outside"),
    ],
)
def test_refusals(edit, message):
    with pytest.raises(OptionError, match=message):
        edit(table_of(COSTS))


CORNERS = st.tuples(st.integers(0, 4), st.integers(0, 3))


@given(
    st.lists(st.tuples(st.sampled_from([edits.merge, edits.split]), CORNERS, CORNERS), max_size=8)
)
def test_merges_and_splits_lose_no_word_and_tile_the_grid(steps):
    rows = ["<tr>" + "".join(f"<td>w{row}x{col}" for col in range(4)) for row in range(5)]
    table = read_html("<table><thead>{}{}<tbody>{}{}<tfoot>{}</table>".format(*rows))[0]
    words = sorted(table.grid.texts)
    for edit, first, last in steps:
        try:
            table = edit(table, first, last)
        except OptionError:
            continue
        assert sorted(" ".join(table.grid.texts).split()) == words
        assert sum(cell.rowspan * cell.colspan for cell in table.cells) == 20
        assert (table.grid.height, table.grid.width, table.grid.findings) == (5, 4, ())
