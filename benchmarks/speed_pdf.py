"""CPU time per PDF page, beside pymupdf4llm and pdfplumber, and how a long file scales.

pdfplumber is compared on whole files. To keep this short, pymupdf4llm is compared on a sample that
both sides read alike: the files are cut into runs of up to ten pages, and every eighth is taken.
"""

import io
import random
import tempfile
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import gridwright
from benchmarks.timing import corpus_folder, cpu_seconds, peak_megabytes, report
from gridwright.core.content import Content
from gridwright.options import DEFAULTS
from gridwright.readers.pdf import page_count

RUN, SAMPLED = 10, 8


def report_pdf(pages):
    """A paragraph and a table on every page."""
    from reportlab.pdfgen.canvas import Canvas

    rng, data = random.Random(pages), io.BytesIO()
    canvas = Canvas(data)
    for page in range(1, pages + 1):
        canvas.setFont("Helvetica", 10)
        for line in range(8):
            canvas.drawString(72, 780 - 13 * line, "Sales rose in most regions over the year, " * 2)
        canvas.drawString(72, 650, f"Table {page}: Sales by region")
        for row in range(30):
            canvas.drawString(72, 625 - 15 * row, f"Region {row}" if row else "Region")
            for col in range(5):
                text = f"{rng.uniform(0, 9999):,.2f}" if row else str(2020 + col)
                canvas.drawRightString(240 + 70 * col, 625 - 15 * row, text)
        canvas.line(72, 621, 520, 621)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def ours(data, pages):
    return [table.cells for table in gridwright.read(data, pages=list(pages))]


def with_pdfplumber(data, pages):
    import pdfplumber

    with pdfplumber.open(io.BytesIO(data), pages=list(pages)) as document:
        return [page.extract_tables() for page in document.pages]


def with_pymupdf4llm(data, pages):
    import pymupdf
    import pymupdf4llm

    indices = [number - 1 for number in pages]
    return pymupdf4llm.to_markdown(pymupdf.open(stream=data), pages=indices, use_ocr=False)


PEERS = {"pdfplumber": with_pdfplumber, "pymupdf4llm": with_pymupdf4llm}


def compare_on(title, documents):
    whole = [(data, range(1, page_count(Content(data), DEFAULTS) + 1)) for data in documents]
    runs = [
        (data, pages[at : at + RUN]) for data, pages in whole for at in range(0, len(pages), RUN)
    ]
    for name, parts in ("pdfplumber", whole), ("pymupdf4llm", runs[::SAMPLED]):
        if find_spec(name):
            # Take turns on each part, so that a busy machine slows both alike.
            times = [
                [cpu_seconds(partial(job, *part)) for job in (ours, PEERS[name])] for part in parts
            ]
            count = sum(len(pages) for _, pages in parts)
            mine, theirs = (sum(each) / count for each in zip(*times, strict=True))
            report(f"{title}, a page of {count}", mine, name, theirs)


def show_scaling(path):
    script = f"import gridwright\nfor table in gridwright.iter_tables({str(path)!r}): pass"
    for pages in (100, 2000):
        path.write_bytes(report_pdf(pages))
        peaks = []
        seconds = cpu_seconds(lambda peaks=peaks: peaks.append(peak_megabytes("-c", script)))
        print(f"iter_tables, {pages} pages: {seconds:.1f} s, peak memory {peaks[0]} MB")


def main():
    corpus = corpus_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        show_scaling(Path(folder, "long.pdf"))
    import_module("PIL.Image")  # needed once a page has a picture
    if find_spec("onnxruntime"):  # and then a picture of a table is read too, which no peer does
        gridwright.read(Path(__file__).parents[1] / "examples/scanned-invoice.jpg")
    for name, job in {"gridwright": ours, **PEERS}.items():
        if find_spec(name):
            job(report_pdf(1), [1])  # imports and models are not what is timed
    compare_on("report", [report_pdf(10)])
    if corpus:
        paths = sorted(corpus.glob("business/*.pdf"))
        compare_on("business", [path.read_bytes() for path in paths])


if __name__ == "__main__":
    main()
