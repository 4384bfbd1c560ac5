import json

from training.printed import _header, _is_one_table, _plain_sheets
from training.retypeset import retypeset


def tagged(rows, heading_rows):
    cells = [[r, c, 1, 1, text] for r, row in enumerate(rows) for c, text in enumerate(row)]
    return {"cells": cells, "th": [at for at, cell in enumerate(cells) if cell[0] in heading_rows]}


ROWS = [["Town", "Homes"], ["Ashford", "12"], ["Crop", "Tonnes"], ["Barley", "7"]]


def test_header_rows_come_from_header_cells_alone():
    assert _header(tagged(ROWS, [0])) == {"header_rows": 1}
    assert _header(tagged(ROWS, [])) == {}


def test_markup_that_holds_two_tables_is_no_truth():
    assert _is_one_table(tagged(ROWS, [0]))
    assert not _is_one_table(tagged(ROWS, [0, 2]))
    assert not _is_one_table(tagged(ROWS[:2] * 2, []))


def test_a_sheets_title_and_later_tables_are_left_out_of_its_table():
    rows = [["Harvest", ""], *ROWS, ["", ""], ["Later", "1"]]
    sheet = "".join(f"<tr><td>{left}</td><td>{right}</td></tr>" for left, right in rows)
    above, table = _plain_sheets(f"<table>{sheet}</table>".encode()).split("<table")
    assert "Harvest" in above
    assert (table.count("<tr>"), "Later" in table) == (4, False)


def test_real_tables_are_typeset_again_but_not_those_that_are_measured_on(tmp_path, monkeypatch):
    monkeypatch.setattr("generator.sets.SETS", {"tuning": (["grid"], ["reportlab"])})
    (tmp_path / "web").mkdir()
    for name in "towns", "sec_aapl":
        rows = [["Name", "Homes", "Shops"], *([name, str(n), "5"] for n in range(6))]
        truth = json.dumps({"tables": [tagged(rows, [])]})
        (tmp_path / "web" / f"{name}.truth.json").write_text(truth, encoding="utf-8")
    retypeset(tmp_path, tmp_path / "out", pages=6)
    truths = [json.loads(path.read_bytes()) for path in (tmp_path / "out").glob("*.truth.json")]
    tables = [table for truth in truths for table in truth["tables"]]
    assert {table["header_rows"] for table in tables} == {1}
    assert {c[4] for table in tables for c in table["cells"] if c[0] and not c[1]} == {"towns"}
