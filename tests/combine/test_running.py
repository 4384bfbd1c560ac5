"""The command, and where the reading is done: here, in workers, on Dask, or earlier by a batch."""

import shutil
from pathlib import Path

import pytest

from gridwright import combine
from gridwright.batch import run_batch
from gridwright.errors import OptionError, SourceError
from tests.batch import datasets, mishaps, servers
from tests.batch.conftest import in_process  # noqa: F401
from tests.cli.running import run
from tests.combine.documents import kinds, listing, marked, monthly_files, names, page, rows
from tests.corrections.test_saved import correct, store  # noqa: F401

pytestmark = pytest.mark.filterwarnings("ignore::gridwright.ReviewWarning")

TEA = [["Item", "Qty", "Amount"], ["Tea", "2", "$3.50"], ["Milk", "4", "$1.25"]]
OATS = [["Item", "Menge", "Amount"], ["Oats", "7", "$2.10"]]


@pytest.fixture
def folder(tmp_path):
    return datasets.write(tmp_path.resolve() / "in", {"a.html": page(TEA), "b.html": page(OATS)})


def test_the_command_writes_rows_to_stdout_and_doubts_to_stderr(folder):
    result = run("combine", "in", "--columns", "Item,Qty")
    assert result.stdout.splitlines()[::3] == [
        "source,page,Item,Qty",
        f"{Path('in/b.html')},,Oats,",
    ]
    assert (result.exit_code, result.stderr.count("doubt: 'Menge'")) == (0, 1)
    assert run("combine", "in", "--strict").exit_code == 3
    assert run("combine", "in", "--strict", "--accept").exit_code == 0
    assert run("combine", "-", input=page(TEA)).stdout.count("\n") == 3


def test_the_command_can_be_repeated_into_the_folder_that_it_reads(folder):
    for _ in range(2):
        result = run("combine", "in", "--accept", "-o", "in/all.parquet")
        assert (result.exit_code, result.stderr[:35]) == (0, "3 rows from 2 tables in 2 documents")
    assert run("combine", "in", "-o", "in/a.html").exit_code == 1
    assert (folder / "a.html").read_bytes() == page(TEA)


def test_an_unread_document_makes_the_exit_code_1_after_the_rest_is_written(folder):
    (folder / "c.pdf").write_bytes(b"%PDF-1.7")
    result = run("combine", "in", "--accept", "-o", "all.csv")
    assert (result.exit_code, Path("all.csv").read_text("utf-8").count("\n")) == (1, 4)
    assert "c.pdf is left out" in result.stderr


@pytest.mark.parametrize("flags", [["-o", "all.what"], ["--schema", "a.toml", "--columns", "a"]])
def test_a_mistaken_flag_is_refused(folder, flags):
    assert run("combine", "in", *flags).exit_code == 2


def test_workers_keep_the_order_and_a_crash_costs_one_document(folder):
    datasets.write(folder, {"0.html": datasets.page(caption="crash")})
    table = combine(folder, workers=2, rules=[mishaps.obey], accept=True)
    assert (rows(table, "Qty"), kinds(table)) == ([("2",), ("4",), ("7",)], ["unread_document"])


def test_on_dask_as_here(folder, tmp_path):
    here = combine(folder, accept=True, save_contract="items.toml")
    with servers.cluster(tmp_path) as address:
        assert combine(folder, schema="items.toml", scheduler=address).records() == here.records()


@pytest.mark.usefixtures("in_process")
def test_a_dataset_gives_what_its_documents_would(tmp_path):
    (folder := tmp_path.resolve() / "in").mkdir()
    monthly_files(folder)
    listing(folder / "ledger.pdf", 24, ruled=True)
    slip = [["Date", "Product", "Qty", "Revenue (thousands)"]]
    slip += [[f"2026-01-{n + 13}", "Tea", "2" if n else "2O", f"{n}.5"] for n in range(12)]
    (folder / "slip.html").write_bytes(page([*slip, ["Total", "", "", "72.0"]]))
    (folder / "torn.pdf").write_bytes(b"%PDF-1.7")
    direct = combine(folder, accept=True)
    run_batch(folder, "out", workers=1)
    shutil.rmtree(folder)
    stored = combine("out", accept=True)
    assert stored.records() == direct.records()
    assert kinds(stored) == kinds(direct) == ["wrong_type", "unread_document", "scales_differ"]
    assert marked(stored, "wrong_type") == marked(direct, "wrong_type")
    with pytest.raises(OptionError, match="give locale to the batch"):
        combine("out", locale="de")


@pytest.mark.usefixtures("in_process")
def test_a_datasets_fields_come_from_its_files_while_they_are_the_same(folder):
    datasets.write(folder, {"a.html": page("<p>Invoice no: 4471</p>", TEA)})
    run_batch(folder, "out", workers=1)
    assert rows(combine("out", kind="line_items"), "invoice_number", "currency")[0] == ("4471", "$")
    datasets.write(folder, {"a.html": page("<p>Invoice no: 9</p>", TEA)})
    assert "field_missing" in kinds(combine("out", fields="invoice_number"))


@pytest.mark.usefixtures("in_process")
def test_a_dataset_that_was_cut_short_is_refused(folder):
    run_batch(folder, "out", workers=1)
    (folder / "a.html").unlink()
    run_batch(folder, "other", workers=1)
    shutil.copytree("other/values", "out/values", dirs_exist_ok=True)
    with pytest.raises(SourceError, match="has not ended"):
        combine("out")


def test_a_dataset_of_the_first_release():
    table = combine(Path(__file__).parents[1] / "releases/0.1.0/dataset")
    assert names(table)[:5] == ["source", "page", "section", "Item", "This year / Budget"]
    assert (table.columns[4].type, len(table.rows())) == ("decimal", 4)


@pytest.mark.usefixtures("in_process")
def test_saved_corrections_are_applied(folder, store):  # noqa: F811
    run_batch(folder, "out", workers=1)
    correct(store, page(TEA), {"edit": "set_text", "cell": (1, 1), "text": "20"})
    assert rows(combine(folder), "Qty")[0] == ("2",)
    for given in (folder, "out", page(TEA)):
        assert rows(combine(given, corrected=True), "Qty")[:2] == [("20",), ("4",)]
    assert ",Tea,20," in run("combine", "in", "--corrected").stdout


@pytest.mark.usefixtures("in_process")
def test_a_datasets_invoice_keeps_its_kind_and_is_held_to_its_total(folder):
    summary = [["Description", "Amount"], ["Hosting", "30"], ["Support", "12"]]
    details = [summary[0], ["Server A", "10"], ["Server B", "20"], ["Call", "12"]]
    invoice = page(
        "<p>Invoice no: 4471</p>",
        summary,
        "<p>Invoice details</p>",
        details,
        "<p>Amount due: $42.00</p>",
    )
    datasets.write(folder, {"a.html": invoice})
    run_batch(folder / "a.html", "out", workers=1)
    table = combine("out", kind="line_items")
    assert [it["description"] for it in table.records()] == ["Server A", "Server B", "Call"]
