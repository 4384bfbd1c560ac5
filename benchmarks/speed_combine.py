"""`combine` beside reading its inputs, and its memory with 100 and with 10,000 documents."""

import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from random import Random

import gridwright
from benchmarks.timing import compare, corpus_folder
from tests.combine.documents import ENGLISH, listing, monthly_files, page, sales

_PEAK = """
import sys, gridwright
gridwright.write(gridwright.combine(sys.argv[1]), sys.argv[2])
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
"""


def reports(folder, count):
    """Small web pages, where the cost of each document weighs most."""
    folder.mkdir()
    rng = Random(3)
    for number in range(count):
        (folder / f"{number}.html").write_bytes(page([ENGLISH, *sales(rng, number % 12 + 1, 20)]))
    return folder


def is_invoice(path):
    return json.loads(path.with_suffix(".truth.json").read_bytes()).get("kind") == "invoice"


def beside_reading(title, paths, *, accept=False, **options):
    def read():
        for path in paths:
            document = gridwright.read(path, with_fields=bool(options), **options)
            [table.records() for table in document]

    def combine():
        gridwright.combine(paths, accept=accept, **options).records()

    compare(title, combine, "read, records()", read, rounds=7)


def main():
    corpus = corpus_folder(__doc__)
    warnings.simplefilter("ignore", gridwright.ReviewWarning)
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (months := root / "months").mkdir()
        monthly_files(months)
        beside_reading("12 monthly files", sorted(months.iterdir()), accept=True)
        beside_reading("100 web pages of 20 rows", list(reports(root / "100", 100).iterdir()))
        listing(root / "ledger.pdf", 60, ruled=False)
        beside_reading("a listing of 60 pages", [root / "ledger.pdf"])
        if corpus:
            invoices = list(filter(is_invoice, sorted(corpus.glob("business/*.pdf"))))
            beside_reading(f"{len(invoices)} real invoices", invoices, kind="line_items")
        for folder in (root / "100", reports(root / "10000", 10_000)):
            line = [sys.executable, "-c", _PEAK, folder, root / "all.csv"]
            peak = int(subprocess.check_output(line)) / 1000
            print(f"{int(folder.name):,} documents to CSV: {peak:.0f} MB")


if __name__ == "__main__":
    main()
