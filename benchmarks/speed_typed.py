"""`read()` plus `to_pandas()`, checks included, beside `pandas.read_html`."""

import io
import random
import sys
import warnings
from datetime import date, timedelta

import pandas

import gridwright
from benchmarks.timing import compare, corpus_folder

HEADER = ("Id", "Customer", "City", "Date", "Units", "Price", "Amount", "Share", "Change", "Paid")
CITIES = ("Lisbon", "Osaka", "Nairobi", "Quito", "Tartu", "Perth", "Leeds", "Pune")


def order(number, rng):
    return (
        number,
        f"Customer {rng.randrange(10**5)}",
        rng.choice(CITIES),
        date(2020, 1, 1) + timedelta(rng.randrange(2000)),
        f"{rng.randrange(10**6):,}",
        f"${rng.uniform(1, 500):.2f}",
        f"{rng.uniform(0, 10**6):,.2f}",
        f"{rng.uniform(0, 100):.1f}%",
        rng.choice(("({:,})", "{:,}", "{:,}", "—")).format(rng.randrange(10**4)),
        rng.choice(("yes", "no")),
    )


def plain_numbers(number, rng):
    """What pandas has least work with."""
    return (
        number,
        *(rng.randrange(10**6) for _ in range(5)),
        *(rng.randrange(10**6) / 100 for _ in range(4)),
    )


def page(row, height, seed=0):
    rng = random.Random(height + seed)
    head = "".join(f"<th>{name}</th>" for name in HEADER)
    rows = ("".join(f"<td>{cell}</td>" for cell in row(n + 1, rng)) for n in range(height))
    body = "".join(f"<tr>{cells}</tr>\n" for cells in rows)
    return f"<meta charset=utf-8><table><thead><tr>{head}<tbody>{body}</table>".encode()


def ours(pages):
    return [table.to_pandas() for each in pages for table in gridwright.read(each)]


def ours_afresh(pages):
    """As on pages never seen: without what earlier rounds have learnt of their words and shapes."""
    for name, module in list(sys.modules.items()):
        if name.startswith("gridwright."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.cache_parameters()["maxsize"]:
                    value.cache_clear()
    return ours(pages)


def our_records(pages):
    return [table.records() for each in pages for table in gridwright.read(each)]


def their_records(pages):
    return [frame.to_dict("records") for frame in theirs(pages)]


def theirs(pages):
    return [frame for each in pages for frame in pandas.read_html(io.BytesIO(each))]


def pandas_reads(each):
    try:
        return bool(theirs([each]))
    except (ValueError, IndexError, ImportError):
        return False


def measure(title, pages, job=ours, peer=theirs, **repeats):
    compare(title, lambda: job(pages), "pandas.read_html", lambda: peer(pages), **repeats)


def main():
    corpus = corpus_folder(__doc__)
    warnings.simplefilter("ignore", gridwright.ReviewWarning)
    measure("100 pages of 10 x 10, mixed types", [page(order, 10, seed) for seed in range(100)])
    measure("1,000 x 10, mixed types", [page(order, 1000)], calls=3)
    measure("100,000 x 10, mixed types", [page(order, 100_000)], rounds=1)
    measure("100,000 x 10, plain numbers", [page(plain_numbers, 100_000)], rounds=1)
    measure("records(), 10,000 x 10", [page(order, 10_000)], our_records, their_records)
    if corpus:
        pages = [path.read_bytes() for path in sorted((corpus / "web").glob("*.html"))]
        pages = list(filter(pandas_reads, pages))
        measure(f"web set, the {len(pages)} pages that pandas reads", pages)
        measure("the same, with gridwright's caches emptied", pages, ours_afresh)
        measure("the same, records()", pages, our_records, their_records)


if __name__ == "__main__":
    main()
