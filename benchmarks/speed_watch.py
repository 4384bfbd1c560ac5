"""Fetching and watching, beside the usual scraper: pandas, a pandera schema, and SQLite."""

import random
import sqlite3
import tempfile
import time
import timeit
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from pathlib import Path

import pandas as pd
import pandera.pandas as pandera

import gridwright
from benchmarks.timing import compare, compare_commands, corpus_folder, python, report
from gridwright.watch import Watches
from gridwright.watch.store import transaction
from tests.web.site import Site

COLUMNS = ["Item", "Site", *(f"Quarter {number}" for number in range(1, 7))]
PEER = "pandas+pandera+sqlite"
SCRIPT = f"""
import sqlite3, sys, pandas, pandera.pandas as pandera
types = dict.fromkeys({COLUMNS}, int) | dict(Item=str, Site=str)
schema = pandera.DataFrameSchema({{name: pandera.Column(kind) for name, kind in types.items()}})
db = sqlite3.connect(sys.argv[1])
for number, source in enumerate(sys.argv[2:]):
    schema.validate(pandas.read_html(source)[0]).to_sql(f"t{{number}}", db, if_exists="append")
"""


def page(height, turn=0):
    """The same table for each turn, with its figures moved a little."""
    base, noise = random.Random(0), random.Random(turn)

    def row(number):
        site = base.choice(["East", "West", "Harbour"])
        figures = (base.uniform(1e4, 1e5) * noise.uniform(0.97, 1.03) for _ in COLUMNS[2:])
        cells = [f"Item {number}", site, *(f"{figure:,.0f}" for figure in figures)]
        return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"

    head = "".join(f"<th>{name}</th>" for name in COLUMNS)
    body = "".join(map(row, range(height)))
    return f"<!doctype html><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def versions(folder, name, height):
    """A link to a page, and a job that points it at the page's next version."""
    files, turns = [folder / f"{name}-{turn}.html" for turn in range(3)], count()
    for turn, file in enumerate(files):
        file.write_text(page(height, turn), "utf-8")
    source = folder / f"{name}.html"

    def change():
        source.unlink(missing_ok=True)
        source.hardlink_to(files[next(turns) % 3])

    change()
    return source, change


def watcher(folder, name, height, snapshots=1):
    source, change = versions(folder, name, height)
    watches = Watches(folder / f"{name}.db")
    first = watches.add("table", source)
    with transaction(watches.path, "write") as store:
        for number in range(snapshots - 1):
            store.save(store.with_parts(first._replace(id=0), {"body": page(12, number).encode()}))

    def run():
        change()
        assert watches.run("table").status == "accepted"

    return run


def scraper(folder, name, height):
    source, change = versions(folder, name, height)
    types = dict.fromkeys(COLUMNS, int) | {"Item": str, "Site": str}
    schema = pandera.DataFrameSchema({name: pandera.Column(kind) for name, kind in types.items()})

    def run():
        change()
        frame = schema.validate(pd.read_html(source)[0])
        with closing(sqlite3.connect(folder / f"{name}.db")) as db:
            frame.to_sql("records", db, if_exists="append")

    return run


def watching(folder):
    for height, calls in ((12, 20), (500, 5), (20_000, 1)):
        ours, peer = watcher(folder, f"a{height}", height), scraper(folder, f"b{height}", height)
        compare(f"watch run, {height:,} rows", ours, PEER, peer, calls=calls)
    many, few = watcher(folder, "many", 12, 10_000), watcher(folder, "few", 12, 10)
    compare("watch run, 10,000 snapshots stored", many, "with 10 stored", few, calls=20)


def changing(delay):
    """A route that answers after a delay, with other figures each time."""
    pages, turns = [page(25, turn) for turn in range(3)], count()
    return lambda _: time.sleep(delay) or pages[next(turns) % 3]


def many_watches(folder, number, delay):
    with ExitStack() as stack:
        sites = [stack.enter_context(Site()) for _ in range(min(number, 10))]
        urls = [sites[n % len(sites)].serve(f"/{n}", changing(delay)) for n in range(number)]
        watches = Watches(folder / f"{number}-{delay}.db")
        for name, url in enumerate(urls):
            watches.add(f"{name:03}", url)
        ours = ["watch", "run", "--store", watches.path]
        peer = ["-c", SCRIPT, folder / "peer.db", *urls]
        if not delay:
            compare_commands(f"command, {number} URLs", ours, PEER, peer)
            return
        runs = partial(python, "-m", "gridwright", *ours), partial(python, *peer)
        mine, theirs = (min(timeit.repeat(run, number=1, repeat=3)) for run in runs)
        report(f"command, {number} URLs, {delay * 1000:.0f} ms each, wall time", mine, PEER, theirs)


def fetching():
    """The server's time is in both figures."""
    with Site() as site:
        for height, calls in ((12, 20), (5000, 1)):
            url = site.serve(f"/{height}", page(height))
            compare(
                f"read(url) to records, {height:,} rows",
                lambda url=url: gridwright.read(url)[0].records(),
                "pandas.read_html",
                lambda url=url: pd.read_html(url)[0].to_dict("records"),
                calls=calls,
            )
        url = site.url + "/12"
        peer = ["-c", f"import pandas; print(pandas.read_html({url!r})[0].to_csv())"]
        compare_commands("extract URL", ["extract", url], "pandas.read_html", peer)


if __name__ == "__main__":
    corpus_folder(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        watching(Path(scratch))
        for number, delay in ((1, 0), (100, 0), (30, 0.05)):
            many_watches(Path(scratch), number, delay)
    fetching()
