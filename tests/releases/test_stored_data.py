"""What a release stored opens whole, and can be carried on with."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import gridwright
from gridwright.batch import run_batch
from gridwright.watch import Watches
from tests.batch.datasets import page, query
from tests.releases.make import facts

RELEASES = [path.parent for path in sorted(Path(__file__).parent.glob("*/facts.json"))]


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, values).fetchall()


def test_store_contract_template_and_cells_give_what_the_release_gave(stored):
    then = json.loads((stored / "facts.json").read_bytes())
    assert [status for _, _, status, *_ in then["store"]["history"]] == [
        *("quarantined", "accepted", "unchanged", "accepted")
    ]
    assert facts(stored) == then


def test_a_watch_goes_on(stored):
    moved = "UPDATE watches SET source = ? WHERE name = ?"
    sql(stored / "watches.db", moved, json.dumps(str(stored / "watched.html")), "sales")
    sql(stored / "watches.db", moved, json.dumps(str(stored / "budget.xlsx")), "income")
    watches = Watches(stored / "watches.db")
    assert watches.run("income").status == "unchanged"
    watches.accept("sales", aliases={"2025.q4": "2025 / Q4 forecast"})
    assert watches.export("sales").records()[1] == {
        "Region": "Europe",
        "Country": "Portugal",
        "2025 / Q3": 866,
        "2025 / Q4": -42,
    }
    assert watches.run("sales").status == "unchanged"


def test_a_dataset_keeps_its_rows_and_takes_more(stored):
    def rows(folder, of):
        return query(dataset, f"SELECT * FROM all_{folder} WHERE {of} ORDER BY ALL")

    dataset, folders = stored / "dataset", ("manifest", "tables", "cells", "values")
    ids = tuple(each for (each,) in query(dataset, "SELECT document_id FROM all_manifest"))
    before = [rows(folder, "true") for folder in folders]
    files = sorted(dataset.glob("files/*/*/*"))
    (stored / "new.html").write_bytes(page())
    summary = run_batch(stored / "new.html", dataset, workers=1, to="csv", locale="en")
    assert (summary.done, len(ids), len(files)) == (1, 4, 4)
    assert [rows(folder, f"document_id IN {ids}") for folder in folders] == before
    assert all(file.exists() for file in files)
    # Or else every document would be read again under the same options.
    assert query(dataset, "SELECT count(DISTINCT options_hash), count(*) FROM all_manifest") == [
        (1, 5)
    ]


def test_a_database_keeps_its_tables_and_takes_more(stored):
    before = sql(stored / "tables.db", "SELECT * FROM report_1")
    gridwright.write(gridwright.read(stored / "report.html", max_rows=1), stored / "tables.db")
    assert sql(stored / "tables.db", "SELECT * FROM report_1") == before
    assert sql(stored / "tables.db", "SELECT * FROM report_1_2") == before[:1]
