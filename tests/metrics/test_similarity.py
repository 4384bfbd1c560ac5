from random import Random

import pytest

from gridwright import Limits
from gridwright.core.grid import Cell
from gridwright.errors import LimitError
from gridwright.metrics import compare, grits_con, grits_loc, grits_top, teds, teds_struct
from tests.metrics import tables
from tests.metrics.tables import grid_of, plain
from tests.support import read_html


@pytest.mark.parametrize(("metric", "text"), [(teds, True), (teds_struct, False)])
def test_teds_equals_a_general_tree_edit_distance(metric, text):
    for seed in range(250):
        pair = tables.random_pair(Random(seed))
        assert metric(*pair) == pytest.approx(tables.teds_by_apted(*pair, text=text)), seed


def relative_span(cell, row, col):
    left, top = cell.col - col, cell.row - row
    return left, top, left + cell.colspan, top + cell.rowspan


@pytest.mark.parametrize(
    ("metric", "entry", "similarity"),
    [
        (grits_top, relative_span, tables.overlap),
        (grits_con, lambda cell, *_: cell.text, tables.common_share),
        (grits_loc, lambda cell, *_: cell.box or (0, 0, 0, 0), tables.overlap),
    ],
)
def test_grits_equals_the_papers_definition(metric, entry, similarity):
    for seed in range(40):
        pair = tables.random_pair(Random(seed))
        expected = tables.grits_by_definition(*pair, entry, similarity)
        assert metric(*pair) == pytest.approx(expected), seed


def test_one_wrong_character():
    scores = compare(plain(["ab", "cd"], ["ef", "gh"]), plain(["ab", "cd"], ["ef", "gx"]))
    assert scores[:4] == pytest.approx((1 - 0.5 / 6, 1, 1, 3.5 / 4))
    assert (scores.grits_loc, scores.exact) == (None, 0)


def test_a_split_row_keeps_its_cells():
    cells = [Cell(0, 0, 1, 1, "a"), Cell(0, 1, 1, 1, "b"), Cell(0, 2, 1, 1, "c")]
    assert teds(grid_of(cells), plain(["a"], ["b"], ["c"])) == pytest.approx(1 - 4 / 6)


def test_a_missed_merge():
    truth = read_html("<table><tr><td colspan=2>a<tr><td>b<td>c</table>")[0]
    assert grits_top(truth, plain(["a", ""], ["b", "c"])) == pytest.approx(3 / 4)
    assert teds_struct(truth, plain(["a", ""], ["b", "c"])) == pytest.approx(1 - 2 / 6)


def test_markup_and_spelling_of_the_same_table_do_not_count():
    fancy = "<table><thead><tr><th><b>ﬁrst</b><br>name<th>x</thead><tr><td>1&nbsp;2</table>"
    scores = compare(read_html(fancy)[0], plain(["first name", "x"], ["1 2", ""]))
    assert scores == (1, 1, 1, 1, None, 1)


def test_spaces_count_unless_ignored():
    pair = plain(["$ 5"]), plain(["$5"])
    assert (compare(*pair).exact, compare(*pair, ignore_spaces=True).exact) == (0, 1)


def test_empty_tables():
    assert compare(plain(), plain()) == (1, 1, 1, 1, None, 1)
    assert compare(plain(), plain(["a"])) == (0, 0, 0, 0, None, 0)
    assert compare(plain(["a"]), grid_of([], height=1))[:4] == (0.5, 0.5, 0, 0)


@pytest.mark.parametrize("metric", [teds, grits_con])
def test_only_differing_tables_are_limited(metric):
    one, other = plain(*["ab"] * 9), plain(*["cd"] * 9)
    assert metric(one, one, limits=Limits(compared_pairs=50)) == 1
    with pytest.raises(LimitError, match="compared_pairs"):
        metric(one, other, limits=Limits(compared_pairs=50))
