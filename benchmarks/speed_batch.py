"""A batch run's rate beside a bare loop, with two workers, and on Dask. It needs two idle cores."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import gridwright
from benchmarks.mixed_documents import write_documents
from gridwright.base_table import flat_of
from gridwright.batch import run_batch
from tests.batch.servers import cluster


def seconds_of(job, *arguments, **keywords):
    start = time.monotonic()
    job(*arguments, **keywords)
    return time.monotonic() - start


def loop(paths):
    """The same reading, typing and checks, with no isolation and no dataset."""
    for path in paths:
        with suppress(gridwright.GridwrightError):
            [(table.findings, flat_of(table, typed=True)) for table in gridwright.read(path)]


def batch(folder, out, **keywords):
    """With the start of the workers, but not that of a cluster."""
    shutil.rmtree(out, ignore_errors=True)
    return seconds_of(run_batch, folder, out, **keywords)


def command(folder, out):
    line = [sys.executable, "-m", "gridwright", "batch", folder, "-o", out]
    return seconds_of(subprocess.run, line, capture_output=True, check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="your own documents")
    parser.add_argument("--documents", type=int, default=1000, help="how many to make instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        few, out = write_documents(Path(root, "few"), 10), Path(root, "out")
        print(f"the command, 10 documents: {command(few, out):.2f} s")
        folder = arguments.folder or write_documents(Path(root, "in"), arguments.documents)
        paths = [path for path in folder.rglob("*") if path.is_file()]

        def report(name, seconds):
            print(
                f"{name:<28}{seconds:>7.1f} s {len(paths) / seconds:>9.1f} documents/s", flush=True
            )
            return seconds

        report("a loop in one process", seconds_of(loop, paths))
        report("two workers, to chunks", batch(folder, out, workers=2, to="chunks", with_text=True))
        one = report("one worker", batch(folder, out, workers=1))
        two = report("two workers", batch(folder, out, workers=2))
        report("again, with nothing new", seconds_of(run_batch, folder, out))
        with cluster(tempfile.mkdtemp(dir=root)) as address:
            dask = report("Dask, two workers", batch(folder, out, scheduler=address))
    print(f"two workers against one: {one / two:.2f}x")
    print(f"Dask against two workers: {two / dask:.0%}")


if __name__ == "__main__":
    main()
