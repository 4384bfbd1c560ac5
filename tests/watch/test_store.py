"""The store under kills, a full disk, runs at once, and many snapshots."""

import multiprocessing
import os
import random
import sqlite3
import sys
import time
from contextlib import closing, suppress

import pytest

from gridwright.watch import WatchError
from gridwright.watch.store import transaction
from tests.watch.pages import RENAMED, page, records, risen
from tests.watch.workers import keep_running


def query(store, sql):
    with closing(sqlite3.connect(store)) as db, db:
        return db.execute(sql).fetchall()


def on_connect(monkeypatch, prepare):
    connect = sqlite3.connect

    def prepared(*arguments, **keywords):
        prepare(db := connect(*arguments, **keywords))
        return db

    monkeypatch.setattr(sqlite3, "connect", prepared)


def start_worker(watched, rounds=None):
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    if can_fork:  # so that no worker spends its time on imports
        own = [name for name in sys.modules if name.startswith("gridwright.")]
        late = ["gridwright.writers.formats.cells"]
        context.set_forkserver_preload(["pytest", *own, *late])
    reports, done = context.Pipe(duplex=False)
    worker = context.Process(target=keep_running, args=(watched.store, watched.page, done, rounds))
    worker.start()
    done.close()
    return worker, reports


def drained(reports):
    ids = []
    with suppress(EOFError, OSError):
        while True:
            ids.append(reports.recv())
    return ids


def assert_whole(watched, finished):
    assert query(watched.store, "PRAGMA integrity_check") == [("ok",)]
    parts = query(watched.store, "SELECT value FROM snapshots, json_each(details, '$.parts')")
    assert set(parts) == set(query(watched.store, "SELECT sha256 FROM blobs"))
    history = watched.watches.history("w")
    assert set(finished) <= {snapshot.id for snapshot in history}
    assert "failed" not in {snapshot.status for snapshot in history}
    for snapshot in history:
        assert watched.watches.stored("w", "body", snapshot.id).startswith(b"<!doctype html>")
        if snapshot.status == "accepted":
            assert len(watched.records(snapshot=snapshot.id)) == 4


def test_100_kills_leave_the_store_whole(watched):
    watched.add(page())
    rng, finished, torn = random.Random(0), [], 0
    for _ in range(100):
        worker, reports = start_worker(watched)
        finished.append(reports.recv())
        time.sleep(rng.uniform(0, 0.03))
        worker.kill()
        worker.join()
        finished += drained(reports)
        torn += os.path.exists(f"{watched.store}-journal")
        assert len(watched.records()) == 4
    assert torn, "no kill came in the middle of a transaction"
    assert_whole(watched, finished)


def test_runs_at_once_lose_nothing(watched):
    watched.add(page())
    workers = [start_worker(watched, rounds=15) for _ in range(2)]
    finished = [number for _, reports in workers for number in drained(reports)]
    for worker, _ in workers:
        worker.join()
    assert len(set(finished)) == 30
    assert_whole(watched, finished)


def test_a_full_disk_loses_nothing(watched, monkeypatch):
    watched.add(page())
    with monkeypatch.context() as full:
        on_connect(full, lambda db: db.execute("PRAGMA max_page_count = 1"))  # no more than it has
        with pytest.raises(WatchError, match="full"):
            watched.run(page(risen(1)) + os.urandom(50_000).hex())
    assert (len(watched.watches.history("w")), watched.records()) == (1, records())
    assert watched.watches.run("w").status == "accepted"


@pytest.mark.parametrize("status", ["accepted", "unchanged", "quarantined"])
def test_a_run_does_no_more_work_with_10_000_snapshots(watched, monkeypatch, status):
    def steps_of_run(by):
        steps = []
        with monkeypatch.context() as counting:
            on_connect(counting, lambda db: db.set_progress_handler(lambda: steps.append(1), 1))
            assert watched.run(page(risen(by))).status == "accepted"
        return len(steps)

    first = watched.add(page())
    few = steps_of_run(1)
    with transaction(watched.store, "write") as store:
        for _ in range(10_000):
            store.save(first._replace(id=0, status=status))
    assert steps_of_run(2) < 1.2 * few


def test_equal_bodies_are_stored_once_and_compressed(watched):
    bulky = page() + "<p>Terms and conditions" * 20_000
    watched.add(bulky)
    watched.watches.add("twin", watched.page)
    blobs = query(watched.store, "SELECT count(*) FROM blobs")
    watched.run(bulky)
    assert query(watched.store, "SELECT count(*) FROM blobs") == blobs
    assert watched.store.stat().st_size < len(bulky) / 5


def test_prune_keeps_what_is_in_use(watched):
    watched.add(page() + os.urandom(200_000).hex())
    for text in (page(risen(1)), page(risen(2)), page(risen(2), RENAMED)):
        watched.run(text)
    size = watched.store.stat().st_size
    assert watched.watches.prune(days=1) == watched.watches.prune(keep=4) == 0
    assert "deleted 2 snapshots" in watched.command("prune", "--keep", 0).stderr
    assert watched.store.stat().st_size < size / 2
    assert watched.records() == records(risen(2))
    assert watched.watches.accept("w")[0].status == "accepted"
    assert watched.command("prune").exit_code == 2


@pytest.mark.parametrize(("version", "advice"), [(1, "start a new store"), (3, "upgrade")])
def test_a_store_of_another_version_is_refused_and_left_alone(watched, version, advice):
    watched.add(page())
    query(watched.store, f"PRAGMA user_version = {version}")
    before = watched.store.read_bytes()
    for command in (["run"], ["prune", "--keep", 0], ["remove", "w"], ["add", "x", watched.page]):
        (line,) = watched.command(*command).stderr.splitlines()
        assert f"version {version}" in line
        assert advice in line
    assert watched.store.read_bytes() == before


def test_a_snapshots_number_is_never_given_again(watched):
    first = watched.add(page())
    watched.watches.remove("w")
    assert watched.add(page()).id > first.id


def test_other_files_are_left_alone(watched):
    query(watched.store, "CREATE TABLE accounts (id)")
    with pytest.raises(WatchError, match="another program's"):
        watched.add(page())
    watched.store.write_text("notes, and no database at all", "utf-8")
    with pytest.raises(WatchError, match="not a database"):
        watched.add(page())
    assert watched.store.read_text("utf-8") == "notes, and no database at all"


def test_a_missing_store_is_not_made_by_reading(watched):
    assert "there is no store" in watched.command("list").stderr
    assert not watched.store.exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_store_is_for_its_owner_alone(watched):
    watched.add(page())
    assert watched.store.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("words", ["contract w", "stored w body", "export w --to sqlite"])
def test_neither_the_store_nor_the_source_is_an_output(watched, words):
    watched.add(page())
    for path in watched.store, watched.page:
        before = path.read_bytes()
        assert "write to another file" in watched.command(*words.split(), "-o", path).stderr
        assert path.read_bytes() == before
