"""Print a corpus's SEC filings to untagged PDF, with truth from the HTML reader and tidying.

python -m benchmarks.printed_filings CORPUS OUT writes OUT/filings-tuning and OUT/filings-held-out.
"""

import argparse
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pypdfium2 as pdfium

import gridwright
from generator.engines.chromium import offline_tab
from gridwright.base_table import view_of

HELD_OUT = "unp", "buckleinc", "xom", "orcl"  # filers, as the files' names spell them
CONTENTS_OR_SIGNATURE = re.compile(r"Item\s1\.$|/s/")
BREAKS = re.compile(r"[\s\-–/\ufffe\x02]+")  # a line may end here; PDFium marks such hyphens
WHOLE_TABLES = "<style>table { break-inside: avoid !important }</style>"
PAPER = {"format": "Letter", "margin": dict.fromkeys(["top", "right", "bottom", "left"], "0.5in")}


def holds_data(table: gridwright.Table) -> bool:
    """Bullets, cover-page blocks and signature lines have no header over rows of values."""
    body = view_of(table).body
    if len(body.columns) < 2 or len(body.grid_rows) < 2:
        return False
    if any(map(CONTENTS_OR_SIGNATURE.match, table.grid.texts)):
        return False
    values = [text for column in body.columns[1:] for text in column.texts if text]
    figures = [text for text in values if _is_figure(text)]
    if len(figures) < len(values) / 2:
        return len(values) >= 10
    return len(figures) >= (2 if body.header_rows else 4)


def _is_figure(text: str) -> bool:
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))


def printed_cells(table: gridwright.Table) -> list[list]:
    """The cells under the title, on the columns that tidying leaves."""
    body = view_of(table).body
    top = min([*body.header_rows, *body.grid_rows])
    column_of = {col: n for n, column in enumerate(body.columns) for col in column.grid_cols}
    cells: dict[tuple[int, int], list] = {}
    for cell in table.cells:
        spanned = range(cell.col, cell.col + cell.colspan)
        covered = sorted({column_of[col] for col in spanned if col in column_of})
        if cell.row < top or not cell.text or not covered:
            continue
        # Paper shows no trace of a left-aligned label's span.
        shown = cell.row in body.header_rows or cell.evidence.align == "center" or covered[0] > 0
        at = cell.row - top, covered[0]
        entry = cells.setdefault(at, [*at, cell.rowspan, len(covered) if shown else 1, ""])
        gap = "" if cell.text[0] in ")%" else " "
        entry[4] = " ".join(f"{entry[4]}{gap}{cell.text}".split())
    return list(cells.values())


def missing_words(texts: list[str], printed: str) -> list[str]:
    """Words that the page shows less often than the texts have them: lost, or broken in two."""
    shown = unicodedata.normalize("NFKC", printed)
    wanted = Counter(BREAKS.split(unicodedata.normalize("NFKC", " ".join(texts))))
    return [word for word, count in wanted.items() if shown.count(word) < count]


def located(tables: list[gridwright.Table], pdf: bytes) -> Iterator[dict]:
    """Each table's truth, if some page from the last table's onward shows all of its words."""
    shown = (page.get_textpage().get_text_bounded() for page in pdfium.PdfDocument(pdf))
    pages = ["".join(text.split()) for text in shown]
    start = 0
    for table in tables:
        # Footnote marks are printed out of order, so brackets part words.
        texts = [re.sub(r"[()]", " ", text) for text in table.grid.texts]
        whole = (n for n in range(start, len(pages)) if not missing_words(texts, pages[n]))
        if (number := next(whole, None)) is not None:
            start = number
            yield {"page": number + 1, "cells": printed_cells(table)}


def print_filing(tab, source: Path, folder: Path) -> None:
    markup = source.read_text(encoding="utf-8") + WHOLE_TABLES
    tab.set_content(markup)
    pdf = tab.pdf(print_background=True, tagged=False, **PAPER)
    wanted = list(filter(holds_data, gridwright.read(source)))
    tables = list(located(wanted, pdf))
    print(f"{folder.name}/{source.stem}: {len(tables)} of {len(wanted)} tables fit one page")
    if tables:
        truth = {"source": source.name, "partial": True, "tables": tables}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{source.stem}.pdf").write_bytes(pdf)
        (folder / f"{source.stem}.truth.json").write_text(json.dumps(truth), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with web/sec_*.html")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    sources = sorted((args.corpus / "web").glob("sec_*.html"))
    if not sources:
        parser.error(f"{args.corpus} has no web/sec_*.html")
    with offline_tab() as tab:
        for source in sources:
            held_out = set(source.stem.removeprefix("sec_").split("-")).intersection(HELD_OUT)
            print_filing(tab, source, args.out / f"filings-{'held-out' if held_out else 'tuning'}")


if __name__ == "__main__":
    main()
