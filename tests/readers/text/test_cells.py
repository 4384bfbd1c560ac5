import io
import json
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridwright
from gridwright.base_table import view_of
from gridwright.core.findings import Finding
from gridwright.core.grid import Cells, Evidence, Raised, RowGroup
from gridwright.core.items import FoundTable, Parent
from gridwright.core.limits import Limits
from gridwright.core.placement import place
from gridwright.errors import FormatError, LimitError
from gridwright.writers import write
from gridwright.writers.formats.cells import cells_file
from tests.support import shape

pytestmark = pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")


def full_table():
    values = [Decimal("1.50"), date(2026, 3, 4), datetime(2026, 3, 4, 5), time(6)]
    values += [timedelta(2, 3, 4), float("inf"), 1.0, 1, True, "text", None]
    evidence = Evidence(
        "td", (("id", "a"),), True, True, "right", 1.5, True, ("/a",), 2, (1, 2, 3, 4), 0
    )
    cells = Cells(
        texts=["ab1"] * 11,
        row_lengths=[4, 3, 4],
        spans={4: (9, 2)},
        groups=[RowGroup("head", 1), RowGroup("body", 1), RowGroup("foot", 1)],
        evidence=lambda index: evidence._replace(edited=index == 1),
        raised={1: (Raised(2, 3, True),)},
        labels={2: "label"},
        values=values,
        source_rows=[3, 4, 7],
        source_cols=[1, 2, 5, 6],
    )
    found = FoundTable(
        place(cells, Limits()),
        *("caption", "heading", "above", "below", ("note",), "de", (2, 3), "A1:D3"),
        parent=Parent("outer", 1, 2),
        findings=(Finding("faint", "doubt", "hard to read", ((0, 1),)),),
        confidence=0.0,
        with_hidden=place(cells._replace(texts=["hidden"] * 11), Limits()),
    )
    return gridwright.Table(found)


def saved(tables):
    out = io.BytesIO()
    write(tables, out, "cells")
    return out.getvalue()


def document_of(*tables, version=1):
    return json.dumps({"format": "gridwright.cells", "version": version, "tables": tables}).encode()


def test_everything_comes_back():
    table, unread = full_table(), Finding("unread", "error", "page 1 is unread")
    document = gridwright.read(saved(gridwright.Document([unread, table])))
    (again,) = document
    assert document.findings == [unread]
    assert repr(again.cells) == repr(table.cells)
    assert again.findings == table.findings
    assert set(view_of(again).found.with_hidden.texts) == {"hidden"}
    without_grids = {"grid": None, "with_hidden": None}
    assert view_of(again).found._replace(**without_grids) == view_of(table).found._replace(
        **without_grids
    )


def test_a_table_without_conclusions_reads_back():
    file = cells_file(view_of(full_table()).found).encode()
    assert gridwright.read(file)[0].cells == full_table().cells


def test_pages_are_chosen():
    assert [len(gridwright.read(saved(full_table()), pages=page)) for page in (1, 3)] == [0, 1]


def test_a_file_from_elsewhere_may_be_short_unordered_and_have_gaps():
    cells = [{"row": 1.0, "col": 1, "text": "b"}, {"row": 0, "col": 0, "colspan": 2, "text": "a"}]
    (table,) = gridwright.read(document_of({"cells": cells}))
    assert shape(table) == [(0, 0, 1, 2, "a"), (1, 0, 1, 1, ""), (1, 1, 1, 1, "b")]


def test_a_newer_version_is_refused():
    with pytest.raises(FormatError, match="version 2"):
        gridwright.read(document_of(version=2))


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([{"row": 0, "col": 0}], "'text' is missing"),
        ([{"row": 0, "col": 0, "text": 5}], "expected a string"),
        ([{"row": -1, "col": 0, "text": ""}], "whole number"),
        ([{"row": 0, "col": 0, "text": "", "align": "left;color:red"}], "'center'"),
        ([{"row": 0, "col": 0, "text": ""}] * 2, "same position"),
    ],
)
def test_a_broken_file_names_the_cause(cells, cause):
    with pytest.raises(FormatError, match=cause):
        gridwright.read(document_of({"cells": cells}))


def test_a_cut_file():
    with pytest.raises(FormatError, match="not valid cells JSON"):
        gridwright.read(saved(full_table())[:300])


@pytest.mark.parametrize("field", ["row", "col", "colspan"])
def test_huge_numbers_meet_a_limit(field):
    with pytest.raises(LimitError):
        gridwright.read(document_of({"cells": [{"row": 0, "col": 0, "text": "", field: 10**9}]}))


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


@settings(max_examples=200)
@given(st.integers(0, 9999), st.sampled_from([None, -1, 0, 5, 1.5, "x", [], [[]], {}, {"a": 1}]))
def test_any_edit_gives_a_table_or_our_error(place_number, junk):
    (data,) = json.loads(saved(full_table()))["tables"]
    places = list(_places(data))
    holder, key = places[place_number % len(places)]
    holder[key] = junk
    with suppress(gridwright.GridwrightError):
        (table,) = gridwright.read(document_of(data))
        assert len(table.cells) == len(gridwright.read(saved(table))[0].cells)
