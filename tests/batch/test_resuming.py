"""Reruns, and runs that stop at any moment."""

import os
import shutil
from itertools import count

import pytest

from gridwright.batch import listing, run_batch
from gridwright.batch.output.dataset import open_dataset
from gridwright.batch.output.folders import LocalFolder
from gridwright.batch.workers import read_documents
from gridwright.errors import WriteError
from tests.batch.datasets import figs, numbered, outcomes, page, query, write
from tests.web.site import Site

pytestmark = pytest.mark.usefixtures("in_process")


def counts(summary):
    return summary.done, summary.skipped, summary.failed


@pytest.fixture
def settled(monkeypatch):
    """Trust the times of files that were written just now."""
    monkeypatch.setattr(listing, "_SETTLED", -1)


def test_a_rerun_goes_by_content(folder, out):
    run_batch(write(folder, numbered(3)), out)
    before = (folder / "1.html").stat()
    write(folder, {"0.html": page(0), "1.html": page(8), "new.html": page(9)})
    os.utime(folder / "1.html", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts(run_batch(folder, out)) == (2, 2, 0)
    assert figs(out) == [0, 2, 8, 9]


@pytest.mark.usefixtures("settled")
def test_untouched_files_are_not_even_opened(folder, out, monkeypatch):
    run_batch(write(folder, numbered(3)), out)
    monkeypatch.delattr(read_documents, "read_source")
    assert counts(run_batch(folder, out)) == (0, 3, 0)


def test_a_rerun_goes_by_the_options_that_change_tables(folder, out):
    run_batch(write(folder, numbered(3)), out, to="csv")
    assert run_batch(folder, out, to="CSV", limits={"pixels": 9}, time_limit=9, tidy=True).done == 0
    assert run_batch(folder, out, to="csv", typed=True).done == 3
    assert run_batch(folder, out, max_rows=1).done == 3
    assert figs(out) == [0, 1, 2]
    assert query(out, "SELECT DISTINCT record FROM all_values") == [(0,)]
    assert not list(out.rglob("*.csv"))


@pytest.mark.usefixtures("settled")
def test_failures_are_tried_again_unless_that_is_declined(folder, out):
    write(folder, {"a.html": page(1), "b.html": page(2) + b" " * 999})
    assert counts(run_batch(folder, out, limits={"file_bytes": 500})) == (1, 0, 1)
    assert counts(run_batch(folder, out, retry_failed=False)) == (0, 1, 1)
    assert counts(run_batch(folder, out)) == (1, 1, 0)
    assert outcomes(out) == [("a.html", "done"), ("b.html", "done")]


def test_a_document_that_is_now_broken_or_out_of_reach_keeps_its_tables(folder, out):
    paths = list(write(folder, numbered(3)).iterdir())
    run_batch(paths, out)
    write(folder, {"0.html": b""})
    (folder / "1.html").unlink()
    assert counts(run_batch([], out, listed=paths)) == (0, 1, 2)
    assert figs(out) == [0, 1, 2]


@pytest.mark.parametrize("typo", [{"keep": ["Cuont"]}, {"select": "#tabel"}, {"match": "Cuont"}])
def test_a_rerun_with_a_mistyped_option_removes_nothing(folder, out, typo):
    run_batch(write(folder, numbered(3)), out)
    assert counts(run_batch(folder, out, **typo)) == (0, 0, 3)
    assert figs(out) == [0, 1, 2]
    assert counts(run_batch(folder, out)) == (0, 3, 0)


def test_a_renewed_token_is_the_same_document_unless_it_leads_to_another(out):
    with Site() as site:
        url = site.serve("/report", page(1))
        site.serve("/report?token=other", page(2))
        for token in "old", "other", "new":
            run_batch(f"{url}?token={token}", out)
        assert figs(out) == [1, 2]
        run_batch(f"{url}?token=newest", out, max_rows=1)
    assert figs(out) == [1, 2]
    assert len(set(query(out, "SELECT source FROM all_manifest"))) == 2


def test_a_link_that_is_signed_anew_replaces_its_document(out):
    with Site() as site:
        for value in 1, 2:
            url = site.serve("/report", page(value))
            run_batch(f"{url}?v=1&X-Amz-Date={value}&X-Amz-Signature=s{value}", out)
    assert figs(out) == [2]


def test_two_runs_cannot_share_a_dataset(folder, out):
    with open_dataset(str(out)), pytest.raises(WriteError, match="another run"):
        run_batch(write(folder, numbered(1)), out)


class Killed(BaseException):
    pass


def kill_at(step, patch):
    """From that change of the folder on, none happens any more. Returns the counter of changes."""
    steps = count()

    def mortal(change):
        def changing(*arguments, **keywords):
            if next(steps) >= step:
                raise Killed
            change(*arguments, **keywords)

        return changing

    for name in ("write", "write_many", "remove"):
        patch.setattr(LocalFolder, name, mortal(getattr(LocalFolder, name)))


def test_a_kill_before_any_change_of_the_folder_loses_and_doubles_nothing(folder, tmp_path):
    first = tmp_path / "first"
    run_batch(write(folder, numbered(1)), first, to="csv")
    run_batch(write(folder, numbered(4)), first, to="csv")
    write(folder, {"0.html": page(10), "2.html": page(12), "4.html": page(14)})
    for step in count():
        out = shutil.copytree(first, tmp_path / str(step))
        with pytest.MonkeyPatch.context() as patch:
            kill_at(step, patch)
            try:
                run_batch(folder, out, workers=1, to="csv")
                break
            except Killed:
                write(out, {"cells/.0123456789ab.part": b"half"})
        run_batch(folder, out, workers=1, to="csv")
        assert figs(out) == [1, 3, 10, 12, 14]
        files = {out / file for (file,) in query(out, "SELECT file FROM all_tables")}
        assert files == {*out.rglob("*.csv"), *out.rglob("*.part")}
    assert step > 15
