"""How soon the server answers, beside the same job done with a library and no server at all."""

import io
import tempfile
import threading
from functools import partial
from pathlib import Path

import httpx2
import pandas
import pdfplumber

from benchmarks.speed_sheets import plain_book
from benchmarks.timing import compare, corpus_folder, cpu_seconds
from gridwright.review.server import Server
from tests.templates.statements import COLUMN_LINES, stock_pdf, stock_rows

TOKEN = "a-token-for-this-benchmark-only"
BY_TEXT = {"vertical_strategy": "text", "horizontal_strategy": "text"}


def opened(api, data, is_ready):
    path = "/api/documents/" + api.post("/api/documents", content=data).json()["id"]
    while not is_ready(state := api.get(path).json()):
        pass
    return path, state


def first_sight(api, pdf):
    """All that the page asks for before it shows a table over its picture."""
    path, state = opened(api, pdf, lambda state: state["tables"] or state["preview"])
    table = api.get(f"{path}/tables/{int(bool(state['tables']))}").json()
    api.get(f"{path}/pages/{table['frame']['page']}").raise_for_status()
    api.delete(path)


def first_sight_by_pdfplumber(data):
    with pdfplumber.open(io.BytesIO(data)) as pdf:
        pdf.pages[0].extract_table(BY_TEXT)
        pdf.pages[0].to_image(resolution=192).save(io.BytesIO(), quantize=False)


def moved_line(api):
    data = stock_pdf(stock_rows(30))
    path, _ = opened(api, data, lambda state: state["done"])
    edit = {"edit": "redraw", "page": 1, "column_lines": COLUMN_LINES}
    lines = {"vertical_strategy": "explicit", "explicit_vertical_lines": [60, *COLUMN_LINES, 470]}

    def by_pdfplumber():
        with pdfplumber.open(io.BytesIO(data)) as pdf:
            pdf.pages[0].extract_table(BY_TEXT | lines)

    def ours():
        api.post(f"{path}/tables/1/edits", json=edit).raise_for_status()

    compare("a moved line: read, checked and sent", ours, "pdfplumber", by_pdfplumber, calls=5)


def web_table(count):
    rows = "".join(f"<tr><td>{'<td>'.join(row)}" for row in stock_rows(count))
    return f"<table><tr><th>Code<th>Item<th>Units<th>Value{rows}</table>".encode()


def to_csv(api, count):
    page = web_table(count)
    compare(
        f"{count:,} rows of HTML to checked CSV, by HTTP",
        lambda: api.post("/api/extract?to=csv", content=page).raise_for_status(),
        "pandas.read_html",
        lambda: pandas.read_html(io.BytesIO(page))[0].to_csv(),
        calls=max(1, 2000 // count),
    )


def files_to_csv(api):
    def ours(data):
        api.post("/api/extract?to=csv", content=data).raise_for_status()

    def by_pdfplumber(data):
        with pdfplumber.open(io.BytesIO(data)) as pdf:
            pandas.DataFrame(pdf.pages[0].extract_table(BY_TEXT)).to_csv()

    def by_calamine(data):
        pandas.read_excel(io.BytesIO(data), engine="calamine").to_csv()

    for title, data, peer_name, peer in (
        ("a page of PDF", stock_pdf(stock_rows(30)), "pdfplumber", by_pdfplumber),
        ("100 rows of XLSX", plain_book(100), "pandas with calamine", by_calamine),
        ("20,000 rows of XLSX", plain_book(20_000), "pandas with calamine", by_calamine),
    ):
        mine, theirs = partial(ours, data), partial(peer, data)
        compare(f"{title} to checked CSV, by HTTP", mine, peer_name, theirs)


def edited_value(api, count):
    path, _ = opened(api, web_table(count), lambda state: state["done"])
    edits = ({"edit": "set_text", "cell": [1, 2], "text": str(n)} for n in range(100, 200))
    seconds = cpu_seconds(lambda: api.post(f"{path}/tables/1/edits", json=next(edits)), calls=3)
    print(f"{f'an edited value, rechecked in {count:,} rows':<48} {seconds * 1e3:>10.2f} ms")


def run(api):
    long = stock_pdf(stock_rows(19_000))
    compare(
        "first table and picture of a 500-page PDF",
        lambda: first_sight(api, long),
        "pdfplumber",
        lambda: first_sight_by_pdfplumber(long),
    )
    moved_line(api)
    empty = cpu_seconds(lambda: api.get("/api/about"), calls=100)
    print(f"{'a request that does nothing, with its client':<48} {empty * 1e3:>10.2f} ms")
    for count in 100, 20_000:
        to_csv(api, count)
    files_to_csv(api)
    for count in 100, 5_000, 20_000:
        edited_value(api, count)


def main():
    corpus_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        server = Server(
            0, lambda: TOKEN, Path(folder, "watches.db"), Path(folder, "corrections.db")
        )
        threading.Thread(target=server.run, daemon=True).start()
        headers = {"Authorization": f"Bearer {TOKEN}"}
        with httpx2.Client(
            base_url=server.url, headers=headers, trust_env=False, timeout=60
        ) as api:
            run(api)
        server.stop()


if __name__ == "__main__":
    main()
