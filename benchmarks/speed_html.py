"""HTML to text rows, beside pandas.read_html: CPU time and peak memory."""

import contextlib
import io
import random
import re
import tempfile
from pathlib import Path

import pandas as pd

import gridwright
from benchmarks.timing import compare, corpus_folder, peak_megabytes

WORDS = ["harbour", "ridge", "mill lane", "quay", "north field", "orchard", "brook", "fell"]


def page(rows):
    """Ten columns: a name, a place, four integers and four decimals."""
    rng = random.Random(rows)
    lines = ["<!doctype html><meta charset=utf-8><table><thead><tr>"]
    lines += [f"<th>Column {letter}</th>" for letter in "ABCDEFGHIJ"] + ["</tr></thead><tbody>"]
    for row in range(rows):
        cells = [f"Item {row}", rng.choice(WORDS)]
        cells += [f"{rng.randrange(10**6):,}" for _ in range(4)]
        cells += [f"{rng.uniform(-99, 999):.2f}" for _ in range(4)]
        lines.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>\n")
    return "".join([*lines, "</tbody></table>"]).encode()


def styled(data):
    """The same page with a class on every cell, and a link of its own in each row."""
    data = re.sub(rb"<td>(Item (\d+))", rb'<td class="name"><a href="/items/\2">\1</a>', data)
    return re.sub(rb"<td>(?=[a-z])", b'<td class="place">', data).replace(
        b"<td>", b'<td class="n">'
    )


def ours(pages):
    for data in pages:
        for table in gridwright.read(data):
            table.rows()


def theirs(pages):
    for data in pages:
        with contextlib.suppress(ValueError, IndexError):  # it fails on some pages
            pd.read_html(io.BytesIO(data))


def show_memory(path):
    path.write_bytes(page(100_000))
    mine = peak_megabytes("-c", f"import gridwright; gridwright.read({str(path)!r})[0].rows()")
    peer = peak_megabytes("-c", f"import pandas; pandas.read_html({str(path)!r})")
    print(f"peak memory, 100,000 x 10: {mine} MB, pandas.read_html {peer} MB")


def main():
    corpus = corpus_folder(__doc__)
    small, large = [page(10)], [page(100_000)]
    with tempfile.TemporaryDirectory() as folder:
        show_memory(Path(folder, "page.html"))
    peer = "pandas.read_html"
    compare("10 x 10", lambda: ours(small), peer, lambda: theirs(small), rounds=5, calls=100)
    if corpus:
        web = [path.read_bytes() for path in sorted((corpus / "web").glob("*.html"))]
        compare("web set", lambda: ours(web), peer, lambda: theirs(web), rounds=5)
    linked = [styled(page(10_000))]
    compare("10,000 x 10, classes and links", lambda: ours(linked), peer, lambda: theirs(linked))
    compare("100,000 x 10", lambda: ours(large), peer, lambda: theirs(large), rounds=1)


if __name__ == "__main__":
    main()
