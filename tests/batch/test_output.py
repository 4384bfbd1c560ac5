"""What the dataset holds."""

import hashlib
import json
import os
import sys
from pathlib import Path

import pandas
import pytest

import gridwright
from gridwright.batch import run_batch
from gridwright.contracts.file import to_toml
from gridwright.errors import OptionError, WriteError
from tests.batch.datasets import figs, outcomes, page, query, write
from tests.contracts.judge import Baseline
from tests.robustness.documents import BUILDERS, pdf, sales

pytestmark = pytest.mark.usefixtures("in_process")
REPORT = Path(__file__).parents[2] / "examples/report.html"


def test_cells_equal_those_of_read_in_every_format(folder, out):
    files = {name: build(sales(5)) for name, build in BUILDERS.items() if name != "tiff"}
    summary = run_batch(write(folder, files), out, workers=1)
    assert (summary.done, summary.tables, summary.failed) == (len(files), len(files), 0)
    for name, data in files.items():
        cells = query(
            out,
            "SELECT row, col, rowspan, colspan, text FROM all_cells JOIN all_manifest USING "
            f"(document_id) WHERE source = '{folder / name}' ORDER BY ALL",
        )
        assert cells == [cell[:5] for cell in gridwright.read(data)[0].cells]


def test_slices_of_a_table_make_the_same_dataset(tmp_path, monkeypatch):
    run_batch(REPORT, tmp_path / "whole")
    monkeypatch.setattr("gridwright.batch.output.rows._SLICE", 3)
    run_batch(REPORT, tmp_path / "sliced")
    for rows in "SELECT * FROM all_cells", "SELECT * FROM all_values":
        assert query(tmp_path / "sliced", rows) == query(tmp_path / "whole", rows) != []


def test_values_are_the_typed_records(out):
    run_batch(REPORT, out)
    rows = "SELECT role, row_path, value, number FROM all_values WHERE column_name = '2025 / Q4'"
    assert query(out, rows)[1::2] == [
        ("data", "Europe / Portugal", "-42", -42.0),
        ("total", "Total", "1723", 1723.0),
    ]
    marked = "SELECT text[:raised[1].start] FROM all_cells WHERE len(raised) > 0"
    assert query(out, marked) == [("1,204",)]


def test_pandas_reads_the_folders_as_they_are(folder, out):
    wrong = REPORT.read_bytes().replace(b"1,723", b"1,732")
    summary = run_batch(write(folder, {"a.html": wrong, "b.pdf": b"%PDF-1.4"}), out)
    assert (summary.done, summary.failed, summary.needing_review) == (1, 1, 1)
    good, bad = pandas.read_parquet(out / "manifest").sort_values("source").itertuples()
    assert (good.sha256, good.size) == (hashlib.sha256(wrong).hexdigest(), len(wrong))
    assert (bad.status, bad.error_kind) == ("failed", "FormatError")
    assert "damaged" in bad.error
    assert bad.sha256 == hashlib.sha256(b"%PDF-1.4").hexdigest()
    (table,) = pandas.read_parquet(out / "tables").itertuples()
    assert table.needs_review
    assert {"row": 5, "col": 3} in list(table.findings[0]["cells"])
    assert len(pandas.read_parquet(out / "cells")) == len(gridwright.read(wrong)[0].cells)
    assert len(pandas.read_parquet(out / "values")) == 16


def test_cells_of_a_joined_table_know_their_page(folder, out):
    assert run_batch(write(folder, {"a.pdf": pdf(sales(50))}), out).pages == 2
    assert query(out, "SELECT pages FROM all_tables") == [([1, 2],)]
    assert query(out, "SELECT page FROM all_cells WHERE text = 'Total'") == [(2,)]


def test_a_document_without_tables_is_done_and_every_folder_can_be_queried(folder, out):
    run_batch(write(folder, {"a.html": b"<p>Nothing</p>"}), out)
    assert outcomes(out) == [("a.html", "done")]
    assert query(out, "SELECT count(*) FROM all_cells") == [(0,)]


@pytest.mark.parametrize("format", ["csv", "csvw", "parquet"])
def test_inputs_of_the_same_name_get_files_of_their_own(folder, out, format):
    run_batch(write(folder, {"a/x.html": page(1), "b/x.html": page(2)}), out, to=format)
    read = pandas.read_parquet if format == "parquet" else pandas.read_csv
    files = query(out, "SELECT file FROM all_tables ORDER BY source")
    assert [read(out / file)["Count"][0] for (file,) in files] == [1, 2]


def test_with_text_each_document_gets_one_file(folder, out):
    files = {"a.html": b"<p>Before</p>" + page(1) + page(2), "b.html": b"<p>Only prose</p>"}
    for edit in (b"<p>Old</p>", b""):
        write(folder, files | {"b.html": files["b.html"] + edit})
        run_batch(folder, out, to="markdown", with_text=True)
    ((file,),) = query(out, "SELECT DISTINCT file FROM all_tables")
    texts = {path: path.read_text(encoding="utf-8").strip() for path in out.rglob("*.md")}
    assert texts.pop(out / file).count("Figs") == 2
    assert list(texts.values()) == ["Only prose"]


def test_a_contract_fails_the_documents_that_break_it(folder, out, tmp_path):
    contract = tmp_path / "contract.toml"
    contract.write_text(to_toml(Baseline(page().decode()).contract), encoding="utf-8")
    files = {"a.html": page(3), "b.html": page(4).replace(b"Count", b"Weight")}
    run_batch(write(folder, files), out, contract=contract)
    assert outcomes(out) == [("a.html", "done"), ("b.html", "DriftError")]
    assert figs(out) == [3]
    contract.write_bytes(contract.read_bytes() + b"\n# edited\n")
    assert run_batch(folder, out, contract=contract).skipped == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_and_text_that_are_not_unicode(folder, out):
    records = json.dumps([{"a": "x\ud800", "b": 1}, {"a": "y", "b": 2}]).encode()
    run_batch(write(folder, {os.fsdecode(b"caf\xe9.json"): records}), out, to="csv")
    assert query(out, "SELECT status, tables FROM all_manifest") == [("done", 1)]


def test_a_folder_with_other_files_is_left_alone(folder, out):
    write(out, {"cells/part-000001.parquet": b"mine"})
    with pytest.raises(WriteError, match="has other files"):
        run_batch(write(folder, {"a.html": page()}), out)
    assert [path.name for path in out.rglob("*")] == ["cells", "part-000001.parquet"]


def test_a_damaged_part_is_named(out):
    run_batch(REPORT, out)
    write(out, {"manifest/part-000001.parquet": b"PAR1"})
    with pytest.raises(WriteError, match="manifest/part-000001"):
        run_batch(REPORT, out)


def test_a_newer_dataset_is_refused(out):
    write(out, {"dataset.json": b'{"format": "gridwright.batch", "version": 2}'})
    with pytest.raises(WriteError, match="newer gridwright"):
        run_batch(REPORT, out)


@pytest.mark.parametrize(
    "mistake",
    [
        {"to": "cvs"},
        {"lokale": "de"},
        {"contract": "missing.toml"},
        {"time_limit": 0},
        {"workers": 0},
        {"with_text": True, "to": "csv"},
        {"rules": [lambda table: []]},
    ],
)
def test_a_mistaken_option_is_refused_before_anything_is_written(out, mistake):
    with pytest.raises(OptionError):
        run_batch(REPORT, out, **mistake)
    assert not out.exists()


def test_the_delimiters_of_reading_and_of_writing_are_apart(folder, out, in_process):
    (folder / "a.csv").write_text("Name|Qty\nTea;green|2\nMilk|3\n")
    run_batch(folder, out, to="csv", delimiter="|", output_delimiter=";")
    (file,) = out.glob("files/*/*/*.csv")
    assert file.read_text("utf-8-sig").splitlines() == ["Name;Qty", '"Tea;green";2', "Milk;3"]
