"""CSV and JSON files read beside pandas and Python's own `csv`.

The peers take the first line for the header and check nothing; gridwright finds the table in the
file, keeps decimals exact and runs its checks.
"""

import csv
import io
import json
import random
from functools import partial

import pandas

import gridwright
from benchmarks.timing import compare, corpus_folder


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
        return
    nested = json.dumps(orders(count)).encode()
    race("Nested JSON to rows()", partial(rows_of, nested), "json_normalize", normalize)
    race("Nested JSON to a frame", partial(frame_of, nested), "json_normalize", normalize)


def main():
    corpus_folder(__doc__)
    races(10)
    races(20_000)
    races(200_000, with_json=False)


if __name__ == "__main__":
    main()
