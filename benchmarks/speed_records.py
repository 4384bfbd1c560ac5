"""CSV and JSON files read beside pandas and Python's own `csv`.

The peers take the first line for the header and check nothing; gridwright finds the table in the
file, keeps decimals exact and runs its checks.
"""

import csv
import io
import json
import random
import tempfile
from functools import partial
from pathlib import Path

import pandas

import gridwright
from benchmarks.timing import compare, corpus_folder, peak_megabytes


def orders(count):
    chance = random.Random(1)
    return [
        {
            "id": number,
            "item": f"Item {chance.randrange(10**5)}",
            "paid": chance.random() < 0.8,
            "customer": {
                "name": chance.choice(["Harbour Stores", "Mill, Quay & Co", "Zoë's"]),
                "address": {"town": chance.choice(["Leeds", "Köln"]), "floor": chance.randrange(9)},
            },
            "amounts": {name: chance.randrange(10**6) / 100 for name in ("net", "freight", "duty")},
            "ordered": f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
        }
        for number in range(count)
    ]


def rows_of(data):
    return gridwright.read(data)[0].rows()


def frame_of(data):
    return gridwright.read(data)[0].to_pandas()


def races(count, *, with_json=True):
    flat = pandas.json_normalize(orders(count)).to_csv(index=False).encode()

    def race(title, ours, peer_name, peer):
        compare(f"{title}, {count:,}×10", ours, peer_name, peer, calls=30 if count < 100 else 1)

    def dict_reader():
        return list(csv.DictReader(io.StringIO(flat.decode(), newline="")))

    def read_csv():
        return pandas.read_csv(io.BytesIO(flat))

    def normalize():
        return pandas.json_normalize(json.loads(nested))

    race("CSV to rows()", partial(rows_of, flat), "csv.DictReader", dict_reader)
    race("CSV to a frame", partial(frame_of, flat), "pandas.read_csv", read_csv)
    if not with_json:
        with pandas.option_context("mode.string_storage", "python"):
            race("CSV to a frame", partial(frame_of, flat), "read_csv, no pyarrow", read_csv)
        return
    nested = json.dumps(orders(count)).encode()
    race("Nested JSON to rows()", partial(rows_of, nested), "json_normalize", normalize)
    race("Nested JSON to a frame", partial(frame_of, nested), "json_normalize", normalize)


def million_rows(folder):
    path = Path(folder, "orders.csv")
    part = pandas.json_normalize(orders(100_000))
    pandas.concat([part] * 10).assign(id=range(10**6)).to_csv(path, index=False)
    script = f"import gridwright; gridwright.read({str(path)!r})[0].to_pandas()"
    batch = "-m", "gridwright", "batch", path, "-o", Path(folder, "out")
    for title, arguments in ("to a frame", ("-c", script)), ("through batch", batch):
        print(f"CSV {title}, 1,000,000×10, peak memory: {peak_megabytes(*arguments)} MB")


def main():
    corpus_folder(__doc__)
    races(10)
    races(20_000)
    races(200_000, with_json=False)
    with tempfile.TemporaryDirectory() as folder:
        million_rows(folder)


if __name__ == "__main__":
    main()
