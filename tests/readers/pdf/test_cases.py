"""Pages that other tools are reported to misread, each with its right tables."""

import json
from pathlib import Path

import pytest

import gridwright

FOLDER = Path(__file__).with_name("cases")
CASES = list(map(json.loads, (FOLDER / "cases.jsonl").read_text("utf-8").splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_cell_holds_what_a_reader_sees(case):
    tables = gridwright.read(FOLDER / case["file"])
    found = [{"columns": [c.name for c in table.columns], "rows": table.rows()} for table in tables]
    assert found == case["tables"]


@pytest.mark.filterwarnings("ignore::gridwright.errors.ReviewWarning")
@pytest.mark.parametrize(
    ("file", "column"), [("drawn-ticks", "Dogs"), ("form-checkboxes", "Archived")]
)
def test_ticks_and_boxes_are_booleans(file, column):
    (table,) = gridwright.read(FOLDER / f"{file}.pdf")
    assert {record[column] for record in table.records()} == {True, False}


def test_a_struck_price_stays_in_its_cell_and_out_of_the_record():
    (table,) = gridwright.read(FOLDER / "struck-values.pdf")
    cell = table.cell_at(1, 2)
    assert (cell.text, cell.struck) == ("240 195", ((0, 3),))
    assert [record["Fee"] for record in table.records()] == [195, 180, 275, 150, 360]
