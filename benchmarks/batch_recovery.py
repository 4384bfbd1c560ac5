"""Kill a worker and then the run itself, start it again, and compare with a single process."""

import argparse
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import duckdb
import psutil

import gridwright
from benchmarks.mixed_documents import write_documents
from gridwright.base_table import flat_of
from gridwright.writers.values import plain
from tests.batch.datasets import query
from tests.batch.servers import eventually, is_running, running

ROWS = {
    "cells": "table_number, row, col, rowspan, colspan, text",
    "values": "table_number, record, column_name, value",
    "tables": "table_number, all_tables.needs_review, len(all_tables.findings)",
}


def recorded(out):
    with suppress(duckdb.IOException):
        return query(out, "SELECT count(*) FROM all_manifest")[0][0]
    return 0


def interrupted_run(folder, out, count):
    command = "gridwright", "batch", folder, "-o", out, "--workers", 2
    with running(*command) as run:
        wait_for(out, count // 20)
        run.children()[0].kill()
        wait_for(out, count // 5)
        workers = run.children()
        run.kill()
        eventually(lambda: not any(map(is_running, workers)))
    print(f"killed a worker, and the run with {recorded(out):,} documents recorded", flush=True)
    with running(*command) as run:
        start, peak = time.monotonic(), 0
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, run.memory_info().rss)
            time.sleep(0.2)
    seconds = time.monotonic() - start
    print(f"the rest took {seconds:.0f} s and {peak / 1e6:.0f} MB; exit code {run.returncode}")


def wait_for(out, count):
    eventually(lambda: time.sleep(1) or recorded(out) >= count, 3600)


def expected(folder):
    """For each kind of row, a sum of hashes by document."""
    statuses, sums = [], {name: Counter() for name in ROWS}
    for source in sorted(str(path) for path in folder.glob("*/*")):
        try:
            tables = gridwright.read(source)
        except gridwright.GridwrightError as error:
            statuses.append((source, type(error).__name__))
            continue
        statuses.append((source, None))
        for table in tables:
            for name, rows in rows_of(table).items():
                sums[name][source] += sum(hash((table.number, *row)) for row in rows)
    return statuses, sums


def rows_of(table):
    records = enumerate(flat_of(table, typed=True).records())
    return {
        "cells": [cell[:5] for cell in table.cells],
        "values": [
            (n, k, v if v is None else plain(v)) for n, it in records for k, v in it.items()
        ],
        "tables": [(table.needs_review, len(table.findings))],
    }


def sums_in(out, name):
    sums = Counter()
    rows = f"all_{name} LEFT JOIN all_manifest USING (document_id)"
    for row in query(out, f"SELECT all_manifest.source, {ROWS[name]} FROM {rows}"):
        sums[row[0]] += hash(row[1:])
    return sums


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=20_000)
    count = parser.parse_args().documents
    with tempfile.TemporaryDirectory() as root:
        folder, out = write_documents(Path(root, "in").resolve(), count), Path(root, "out")
        interrupted_run(folder, out, count)
        statuses, sums = expected(folder)
        manifest = query(out, "SELECT source, error_kind FROM all_manifest ORDER BY source")
        same = {"manifest": manifest == statuses} | {n: sums_in(out, n) == sums[n] for n in ROWS}
    print(f"{len(manifest):,} in the manifest:", dict(Counter(k or "done" for _, k in manifest)))
    print("equal to a single process:", same)
    sys.exit(not all(same.values()))


if __name__ == "__main__":
    main()
