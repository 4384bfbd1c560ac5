"""A real Dask scheduler with two worker processes, and a real S3 server."""

import io
import os

import pandas
import psutil
import pytest

from gridwright.batch import listing, remote, run_batch
from gridwright.errors import GridwrightError, SourceError
from tests.batch import mishaps, servers
from tests.batch.datasets import figs, numbered, outcomes, page, query, write


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    port = servers.free_port()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_"))]:
            patch.delenv(name)
        for name, value in servers.s3_environment(port, tmp_path_factory.mktemp("aws")).items():
            patch.setenv(name, value)
        with servers.s3_server(port):
            system, _ = remote.file_system("s3://documents")
            system.mkdir("documents")
            yield system
            system.clear_instance_cache()


@pytest.fixture(scope="module")
def scheduler(s3, tmp_path_factory):
    """After `s3`, so that the workers have its address and keys."""
    with servers.cluster(tmp_path_factory.mktemp("dask")) as address:
        yield address


def upload(s3, folder, files):
    s3.pipe({f"documents/{folder}/{name}": data for name, data in files.items()})
    return f"s3://documents/{folder}"


def test_from_s3_on_dask_as_from_disk_here(s3, scheduler, folder, tmp_path):
    files = numbered(12) | {"deep/0.html": page(50), "broken.pdf": b"%PDF-1.4"}
    run_batch(upload(s3, "same", files), tmp_path / "there", scheduler=scheduler)
    run_batch(write(folder, files), tmp_path / "here", workers=1)
    cells = "SELECT sha256, row, col, text FROM all_cells JOIN all_manifest USING (document_id)"
    there, here = (sorted(query(tmp_path / name, cells)) for name in ("there", "here"))
    assert there == here
    assert outcomes(tmp_path / "there") == outcomes(tmp_path / "here")
    assert figs(tmp_path / "there") == [*range(12), 50]


def test_on_dask_a_crash_fails_alone_and_a_killed_worker_costs_nothing(scheduler, folder, out):
    from distributed import Client

    write(folder, numbered(300) | {"bad.html": page(0, "crash")})
    with Client(scheduler, set_as_default=False) as client:
        victim = psutil.Process(min(client.run(os.getpid).values()))

        def kill_once_it_works(summary):
            if servers.is_running(victim) and victim.children():
                victim.kill()

        run_batch(folder, out, scheduler=client, rules=[mishaps.obey], progress=kill_once_it_works)
        assert not servers.is_running(victim)
        workers = map(psutil.Process, client.run(os.getpid).values())
        assert not [
            child for each in workers for child in each.children() if servers.is_running(child)
        ]
    assert figs(out) == list(range(300))
    assert outcomes(out)[-1] == ("bad.html", "crash")


@pytest.mark.usefixtures("in_process")
def test_a_dataset_on_s3_is_continued(s3):
    source, out = upload(s3, "inside", numbered(3)), "s3://documents/inside/out"
    assert run_batch(source, out, to="csv").done == 3
    upload(s3, "inside", {"1.html": page(8)})
    summary = run_batch(source, out, to="csv")
    assert (summary.done, summary.skipped, summary.failed) == (1, 2, 0)
    parts = s3.cat(f"{out}/values/*.parquet").values()
    values = pandas.concat(pandas.read_parquet(io.BytesIO(part)) for part in parts)
    assert sorted(values["number"].dropna()) == [0, 2, 7, 7, 7, 8]
    assert len(s3.find(f"{out}/files")) == 3


def test_the_listing_comes_a_page_at_a_time(s3, monkeypatch):
    source = upload(s3, "paged", numbered(5) | {"other.pdf": b""})
    requests, call = [], s3.call_s3

    def two_at_a_time(method, **request):
        requests.append(method)
        return call(method, MaxKeys=2, **request)

    monkeypatch.setattr(s3, "call_s3", two_at_a_time)
    documents = listing.documents_in(f"{source}/*.html", "out")
    assert (next(documents).location, len(requests)) == (f"{source}/0.html", 1)
    assert (len(list(documents)), len(requests)) == (4, 3)


@pytest.mark.usefixtures("in_process")
def test_what_is_missing_or_too_large_on_s3(s3, out):
    with pytest.raises(SourceError, match="s3://no-such-bucket"):
        run_batch("s3://no-such-bucket/x", out)
    source = upload(s3, "large", numbered(1))
    run_batch(source, out, listed=[f"{source}/gone.html"], limits={"file_bytes": 10})
    assert outcomes(out) == [("0.html", "LimitError"), ("gone.html", "SourceError")]


def test_a_scheduler_that_does_not_answer(folder, out):
    import dask

    address = f"tcp://{servers.HOST}:{servers.free_port()}"
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}),
        pytest.raises(GridwrightError, match="cannot reach the scheduler"),
    ):
        run_batch(write(folder, numbered(1)), out, scheduler=address)


def test_a_key_with_two_colons(s3, tmp_path):
    url = upload(s3, "colons", {"a::b.html": page(1), "c::d/e.html": page(2)})
    for number, given in enumerate([url, [f"{url}/a::b.html", f"{url}/c::d"]]):
        run_batch(given, tmp_path / str(number), workers=1)
        assert figs(tmp_path / str(number)) == [1, 2]
