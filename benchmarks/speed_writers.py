"""Each writer beside pandas' and polars' own.

gridwright writes a table as it was read, with exact decimals. pandas is given a ready frame of
floats; polars and pyarrow are given the exact values as Python's objects, and have to take them in.
"""

import io
import random
import sqlite3
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

import polars
import pyarrow

import gridwright
from benchmarks.timing import compare, corpus_folder
from gridwright.base_table import flat_of
from gridwright.writers.registry import FORMATS

SMALL, LARGE = 10, 20_000
CHUNK_ROWS = 20  # about what 2,000 characters hold


def to_sql(frame, path):
    with closing(sqlite3.connect(path)) as database:
        frame.to_sql("t", database, index=False)


def to_chunks(frame, out):
    for start in range(0, len(frame), CHUNK_ROWS):
        out.write(frame[start : start + CHUNK_ROWS].to_markdown(index=False).encode())


PANDAS = {
    "csv": lambda frame, out: frame.to_csv(out, index=False),
    "csvw": lambda frame, path: frame.to_csv(path, index=False),
    "json": lambda frame, out: frame.to_json(out, orient="records"),
    "html": lambda frame, out: out.write(frame.to_html(index=False).encode()),
    "markdown": lambda frame, out: out.write(frame.to_markdown(index=False).encode()),
    "chunks": to_chunks,
    "text": lambda frame, out: out.write(frame.to_string(index=False).encode()),
    "xlsx": lambda frame, out: frame.to_excel(out, index=False, engine="xlsxwriter"),
    "sqlite": to_sql,
    "parquet": lambda frame, out: frame.to_parquet(out),
    "arrow": lambda frame, out: frame.to_feather(out),
}
POLARS = {
    "csv": "write_csv",
    "json": "write_json",
    "parquet": "write_parquet",
    "arrow": "write_ipc",
}


def page(rows):
    chance = random.Random(1)

    def row(number):
        names = [f"Item {number}", chance.choice(["North", "South", "East & West"]), "in stock"]
        counts = [chance.randrange(10**6) for _ in range(4)]
        prices = [f"{chance.uniform(-999, 9999):,.2f}" for _ in range(3)]
        return "<tr>" + "".join(f"<td>{value}" for value in [*names, *counts, *prices])

    header = "".join(f"<th>Column {letter}" for letter in "ABCDEFGHIJ")
    return f"<table><tr>{header}{''.join(map(row, range(rows)))}</table>".encode()


def table_of(rows):
    """Read and checked already, so that only the writing is timed."""
    (table,) = gridwright.read(page(rows))
    assert not table.needs_review
    return table


def to_new_target(folder, format, write):
    """Memory, so that the disk is not timed, unless the format needs a path."""
    if FORMATS[format].needs != "path":
        return lambda: write(io.BytesIO())
    return lambda: write(Path(tempfile.mkdtemp(dir=folder), FORMATS[format].name + ".out"))


def writers(rows, folder):
    table = table_of(rows)
    frame = table.to_pandas()
    values = {flat.column.name: list(flat.values) for flat in flat_of(table, typed=True).columns}
    race = partial(compare, calls=20) if rows == SMALL else partial(compare, rounds=2)
    for format, peer in PANDAS.items():
        job, title = partial(to_new_target, folder, format), f"{format}, {rows:,}×10"
        ours = job(partial(gridwright.write, table, format=format))
        race(title, ours, "pandas", job(partial(peer, frame)))
        if method := POLARS.get(format):
            theirs = job(lambda out, name=method: getattr(polars.DataFrame(values), name)(out))
            race(title, ours, "polars", theirs)
    race(f"to_polars, {rows:,}×10", table.to_polars, "polars", partial(polars.DataFrame, values))
    race(f"to_arrow, {rows:,}×10", table.to_arrow, "pyarrow", partial(pyarrow.table, values))


def main():
    corpus_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for rows in SMALL, LARGE:
            writers(rows, folder)


if __name__ == "__main__":
    main()
