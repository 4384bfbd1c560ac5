"""Corrections outlast their program, and are applied to later readings."""

import os
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

import gridwright
from gridwright.batch import run_batch
from gridwright.cli import main
from gridwright.contracts.file import to_toml
from gridwright.core.content import Content
from gridwright.corrections import originals, steps
from gridwright.corrections.steps import Corrections
from gridwright.corrections.store import CorrectionStore, StaleError, StoreError
from gridwright.errors import DriftError, OptionError, SourceError
from gridwright.options import DEFAULTS
from gridwright.review.queue import ReviewQueue
from tests.batch.conftest import in_process  # noqa: F401
from tests.batch.datasets import query
from tests.contracts.judge import Baseline
from tests.review.pages import INVOICE, SALES
from tests.templates.statements import COLUMN_LINES, stock_pdf, stock_rows
from tests.web.fixtures import site  # noqa: F401

HEAD = "<tr><th>Name<th>Size"
TWO = f"""<table id=a>{HEAD}<tr><td>Tin<td>14<tr><td>plate<td><tr><td>Zinc<td>25</table><p>Between
<table id=b>{HEAD}<tr><td>Lead<td>36<tr><td>As of May<td></table>""".encode()
TYPO = {"edit": "set_text", "cell": (1, 1), "text": "41"}


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("GRIDWRIGHT_CORRECTIONS", str(tmp_path / "own" / "corrections.db"))
    return CorrectionStore(tmp_path / "own" / "corrections.db")


def opened(store, data, **options):
    corrections = Corrections(Content(data, "a.html"), DEFAULTS.updated(**options), store)
    corrections.replay(document := gridwright.read(data, **options))
    corrections.take_fields(document.fields)
    return corrections


def correct(store, data, *edits, table=0):
    """Each step is made on tables that were restored from the store."""
    for edit in edits:
        corrections = opened(store, data)
        edit = {"edit": edit} if isinstance(edit, str) else edit
        corrections.correct(None if edit["edit"] == "draw" else corrections.tables[table], edit)


def read(data, **options):
    return [table.rows() for table in gridwright.read(data, corrected=True, **options)]


def test_corrections_are_applied_when_asked_and_can_still_be_undone(store):
    before = read(TWO)
    assert not store.path.exists()
    correct(store, TWO, TYPO, {"edit": "join_rows", "first": 1, "last": 2})
    assert read(TWO) == [[["Tin plate", "41"], ["Zinc", "25"]], before[1]]
    assert [table.rows() for table in gridwright.read(TWO)] == before
    assert read(TWO, tables=2) == read(TWO, select="#b") == before[1:]
    assert read(TWO, match="Tin plate") == read(TWO)[:1]
    correct(store, TWO, "undo", "undo", "redo")
    assert read(TWO)[0][0] == ["Tin", "41"]
    assert os.name == "nt" or store.path.stat().st_mode & 0o077 == 0


def test_tables_are_joined_and_split_and_undone_together(store):
    before = read(TWO)
    correct(store, TWO, "join_next")
    assert read(TWO) == read(TWO, select="#b") == [before[0] + before[1]]
    correct(store, TWO, {"edit": "make_note", "row": 5}, {"edit": "split_table", "row": 3})
    upper, lower = gridwright.read(TWO, corrected=True)
    assert (upper.grid.height, list(lower.grid.texts)) == (3, ["Zinc", "25", "Lead", "36"])
    assert lower.notes == ("As of May",)
    correct(store, TWO, TYPO, table=1)
    with pytest.raises(OptionError, match="table 3 has changed"):
        correct(store, TWO, "undo")
    correct(store, TWO, "undo", table=1)
    correct(store, TWO, "undo", "undo", "undo")
    assert read(TWO) == before


def test_paragraphs_keep_their_places(store):
    correct(store, TWO, {"edit": "split_table", "row": 3})
    items = gridwright.read(TWO, corrected=True, with_text=True).items
    assert [getattr(item, "number", None) for item in items] == [1, 3, None, 2]


def test_an_approval_lasts_until_the_table_changes(store):
    wrong = SALES.replace("865", "856").encode()
    correct(store, wrong, "approve")
    table = gridwright.read(wrong, corrected=True)[0]
    assert {finding.severity for finding in table.findings} == {"note"}
    correct(store, wrong, TYPO)
    assert gridwright.read(wrong, corrected=True).needs_review


def test_an_approved_doubt_does_not_break_a_contract(store, tmp_path):
    rows = "<tr><td>Tin<td>14<tr><td>Zinc<td>25<tr><td>Lead<td>36"
    contract = tmp_path / "contract.toml"
    contract.write_text(to_toml(Baseline(f"<table>{HEAD}{rows}").contract), "utf-8")
    garbled = f"<table>{HEAD}{rows}".replace("Zinc", "Z\ufffdnc").encode()
    with pytest.raises(DriftError, match="doubt_raised"):
        gridwright.read(garbled, contract=contract, corrected=True)
    correct(store, garbled, "approve")
    assert not gridwright.read(garbled, contract=contract, corrected=True).needs_review


def test_lines_and_drawn_tables_are_restored_without_reading_them_again(store, monkeypatch):
    rows = stock_rows(6)
    data = stock_pdf(rows)
    lines = {"edit": "redraw", "page": 1, "column_lines": COLUMN_LINES}
    correct(
        store,
        data,
        {**TYPO, "cell": (1, 2)},
        lines,
        {"edit": "draw", "page": 1, "area": (60, 110, 470, 172)},
    )
    monkeypatch.delattr(steps.reread, "read_frame")
    first, drawn = read(data)
    assert (first[0][-1], first[1:], len(drawn)) == ("41", rows[1:], 2)


@pytest.mark.parametrize(
    ("options", "is_doubt"),
    [({"column_lines": [200]}, False), ({"area": (60, 110, 470, 172)}, True)],
)
def test_a_table_that_is_now_read_otherwise_stands_as_it_was_corrected(store, options, is_doubt):
    data = stock_pdf(stock_rows(6))
    correct(store, data, {**TYPO, "cell": (1, 0)})
    (table,) = gridwright.read(data, corrected=True, **options)
    assert ([table.rows()], table.needs_review) == (read(data), is_doubt)


def test_tables_that_a_later_version_knows_otherwise(store, monkeypatch):
    correct(store, TWO, TYPO, "join_next")
    before = read(TWO)
    monkeypatch.setattr(steps, "table_key", lambda found: originals.table_key(found)[::-1])
    assert read(TWO) == before


def test_two_programs_cannot_overwrite_each_others_steps(store):
    late = opened(store, TWO)
    correct(store, TWO, TYPO)
    with pytest.raises(StaleError):
        late.correct(late.tables[0], {"edit": "leave_out"})


def test_they_are_listed_and_deleted(store):
    before = read(TWO)
    correct(store, TWO, TYPO, "undo", "redo")
    run = CliRunner().invoke
    assert run(main, ["corrections"]).stdout.endswith("3 steps  a.html\n")
    assert "Tin,41" in run(main, ["extract", "-", "-t", "1", "--corrected"], input=TWO).stdout
    assert run(main, ["corrections", "--delete", "b.html"]).exit_code == 2
    assert run(main, ["corrections", "--delete", "a.html"]).exit_code == 0
    assert (run(main, ["corrections"]).stdout, read(TWO)) == ("", before)


@pytest.mark.parametrize(
    ("statement", "message"),
    [("PRAGMA user_version = 2", "upgrade"), ("PRAGMA application_id = 7", "another database")],
)
def test_a_file_that_is_not_ours_is_refused(store, statement, message):
    correct(store, TWO, TYPO)
    with closing(sqlite3.connect(store.path)) as db:
        db.execute(statement)
    with pytest.raises(StoreError, match=message):
        read(TWO)
    with pytest.raises(StoreError, match="no such file"):
        gridwright.read(TWO, corrections=store.path.with_name("mistyped.db"))


@pytest.mark.usefixtures("in_process")
def test_a_batch_is_reviewed_and_reads_only_the_corrected_again(store, tmp_path):
    folder, out, wrong = tmp_path / "in", tmp_path / "out", SALES.replace("865", "856").encode()
    folder.mkdir()
    files = {"a.html": SALES.encode(), "b.html": wrong, "c.pdf": b"%PDF-1.7", "d.html": b"<p>Hi"}
    for name, data in files.items():
        (folder / name).write_bytes(data)
    run_batch(folder, out)
    queue = ReviewQueue(out, DEFAULTS, {}, store)
    listed = [(queue.name_of(entry.file), entry.table) for entry in queue.entries()]
    assert listed == [("b.html", 1), ("c.pdf", None), ("d.html", None)]

    correct(store, wrong, {"edit": "set_text", "cell": (2, 1), "text": "865"})
    assert [run_batch(folder, out, corrected=True).done for _ in range(2)] == [1, 0]
    assert query(out, "SELECT count(*) FROM all_tables WHERE needs_review") == [(0,)]


def test_the_options_that_a_document_was_corrected_under_are_applied_too(store):
    data = "<table><tr><th>Name<th>Size<tr><td>Café<td>14<tr hidden><td>Zinc<td>25".encode("cp850")
    corrections = opened(store, data, encoding="cp850", visibility="all")
    corrections.correct(corrections.tables[0], TYPO)
    (table,) = gridwright.read(data, corrected=True)
    assert (table.rows(), table.needs_review) == ([["Café", "41"], ["Zinc", "25"]], False)


def test_a_field_in_a_table_follows_its_cell(store):
    data = INVOICE.replace("</table><p>Total: 16,50", "<tr><td>Total<td><td><td>16,50").encode()
    correct(store, data, {"edit": "set_text", "cell": (3, 3), "text": "10,50"})
    document = gridwright.read(data, corrected=True)
    assert (str(document.fields.get("total").value), document.needs_review) == ("10.50", False)


def test_combine_puts_corrected_fields_beside_the_rows(store, tmp_path):
    (tmp_path / "a.html").write_bytes(data := INVOICE.replace("16,50", "10,50").encode())
    corrections = opened(store, data)
    corrections.correct_field(corrections.fields[0].key, "Invoice no.", "4471")
    table = gridwright.combine(tmp_path / "a.html", fields="invoice_number", corrected=True)
    assert [record["invoice_number"] for record in table.records()] == ["4471", "4471"]


@pytest.mark.usefixtures("in_process")
def test_a_document_from_a_url_is_queued_and_fetched_only_if_allowed(store, tmp_path, site):  # noqa: F811
    url = site.serve("/sales", page := SALES.replace("865", "856"))
    run_batch(url, out := tmp_path / "out", browser="never")
    asked, queue = len(site.requests), ReviewQueue(out, DEFAULTS, {}, store)
    assert [(queue.name_of(entry.file), entry.table) for entry in queue.entries()] == [(url, 1)]
    assert queue.combined().needs_review  # as the dataset has it
    correct(store, page.encode(), {"edit": "set_text", "cell": (2, 1), "text": "865"})
    for refused in (queue.combined, lambda: queue.content(0)):
        with pytest.raises(SourceError, match="--allow-urls"):
            refused()
    assert len(site.requests) == asked

    queue = ReviewQueue(out, DEFAULTS, {}, store, allow_urls=True)
    assert queue.content(0).data == page.encode()
    assert queue.combined().records()[1]["Q3"] == 865
