"""Watches stored by 0.1.0, which gave a page's layout tables numbers too."""

from contextlib import contextmanager

import pytest

from tests.watch.pages import RENAMED, page, records, risen

MENU = "<table><tr><td><a href=/a>Home</a><td><a href=/b>News</a></table>"
TOWNS = "<table><tr><th>Town<th>People<tr><td>Ely<td>5<tr><td>Rye<td>6</table>"
STATUS = "<table role=presentation><tr><td>Bridge<td>{}</table>"


@pytest.fixture
def old_numbering(monkeypatch):
    @contextmanager
    def counting_layout_tables():
        with monkeypatch.context() as patch:
            patch.setattr("gridwright.readers.html.page.is_layout", lambda *_: False)
            yield

    return counting_layout_tables


def test_a_watch_keeps_the_table_that_it_picked_by_number(watched, old_numbering):
    with old_numbering():
        assert watched.add(MENU + page() + TOWNS, tables=2).table == 2

    snapshot = watched.run(MENU + page(risen(1)) + TOWNS)

    assert (snapshot.status, snapshot.table) == ("accepted", 1)
    assert watched.records() == records(risen(1))


def test_a_held_snapshot_is_reviewed_and_accepted_with_its_own_table(watched, old_numbering):
    with old_numbering():
        watched.add(MENU + page() + TOWNS, tables=2)
        assert watched.run(MENU + page(names=RENAMED) + TOWNS).status == "quarantined"

    review = watched.watches.review("w")
    watched.watches.accept("w")

    assert review.good_table.records() == records()
    assert review.table.records() == watched.records() == records(names=RENAMED)


def test_a_watch_on_what_is_now_a_layout_table_keeps_it(watched, old_numbering):
    with old_numbering():
        watched.add(STATUS.format("Open") + TOWNS, tables=1)

    snapshot = watched.run(STATUS.format("Shut") + TOWNS)

    assert snapshot.status == "accepted", snapshot.events
    assert watched.records() == [{"column_1": "Bridge", "column_2": "Shut"}]
    assert watched.watches.review("w", snapshot.id).table.rows() == [["Bridge", "Shut"]]
