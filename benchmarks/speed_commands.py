"""Commands from a cold start, beside a script that does the same job, and their use of cores."""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import pandas

from benchmarks.speed_office import STYLED_CELL, word
from benchmarks.speed_pdf import report_pdf
from benchmarks.speed_records import orders
from benchmarks.speed_sheets import plain_book
from benchmarks.speed_writers import page
from benchmarks.timing import compare_commands, corpus_folder, python, report
from gridwright.core.cpus import cores

# Each takes the source and the target.
SCRIPTS = {
    "pdfplumber": """import csv, sys, pdfplumber
by_text = {"vertical_strategy": "text", "horizontal_strategy": "text"}
rows = pdfplumber.open(sys.argv[1]).pages[0].extract_table(by_text)
csv.writer(open(sys.argv[2], "w")).writerows(rows)""",
    "python-docx": """import csv, sys, docx
rows = docx.Document(sys.argv[1]).tables[0].rows
csv.writer(open(sys.argv[2], "w")).writerows([cell.text for cell in row.cells] for row in rows)""",
    "pandas.read_html": "import sys, pandas; pandas.read_html(sys.argv[1])[0].to_csv(sys.argv[2])",
    "pandas with calamine": """import sys, pandas
pandas.read_excel(sys.argv[1], engine="calamine").to_csv(sys.argv[2])""",
    "pandas.read_csv": "import sys, pandas; pandas.read_csv(sys.argv[1]).to_parquet(sys.argv[2])",
}


def race(title, source, ending, peer, rounds=3):
    target = source.with_name(f"out.{ending}")
    ours, theirs = ["extract", source, "-o", target], ["-c", SCRIPTS[peer], source, target]
    compare_commands(f"extract {title} to {ending}", ours, peer, theirs, rounds=rounds)


def races(source):
    source.write_bytes(report_pdf(1))
    race("a one-page PDF", source, "csv", "pdfplumber", rounds=6)
    for rows in 20, 2000:
        source.write_bytes(word(STYLED_CELL, rows, 10))
        race(f"Word, {rows:,}×10,", source, "csv", "python-docx")
    for rows in 20, 20_000:
        source.write_bytes(page(rows))
        race(f"HTML, {rows:,}×10,", source, "csv", "pandas.read_html")
        source.write_bytes(plain_book(rows))
        race(f"XLSX, {rows:,}×10,", source, "csv", "pandas with calamine")
    for rows in 20, 200_000:
        pandas.json_normalize(orders(rows)).to_csv(source, index=False)
        race(f"CSV, {rows:,}×10,", source, "parquet", "pandas.read_csv")


def on_all_cores(source):
    source.write_bytes(report_pdf(400))
    run = partial(python, "-m", "gridwright", "extract", source, "--to", "markdown")
    shared, alone = (timeit.timeit(job, number=1) for job in (run, partial(run, "--workers", 1)))
    report(f"extract 400 pages on {cores()} cores, wall time", shared, "--workers 1", alone)


def main():
    corpus_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        races(Path(folder, "source"))
        if cores() > 1:
            on_all_cores(Path(folder, "source"))


if __name__ == "__main__":
    main()
