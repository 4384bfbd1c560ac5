"""A floor for the whole engine, on generated pages in styles that the model has not seen.

To make the pages anew:
    python -m generator held-out-styles FOLDER --pages 60
    python -m tests.layout.test_accuracy FOLDER
"""

import json
import lzma
import sys
from pathlib import Path

from gridwright import Cell, Limits
from gridwright.core.placement import place_cells
from gridwright.layout.page import Fill, Page, Rule, Word
from gridwright.metrics import Report, score
from tests.layout.sketch import tables_in

PAGES = Path(__file__).with_name("generated_pages.json.xz")


def test_generated_pages_are_read_no_worse_than_before():
    report = Report()
    for (*size, words, rules, fills, drawings), tables in json.loads(
        lzma.decompress(PAGES.read_bytes())
    ):
        parts = (
            [kind(*part) for part in parts]
            for kind, parts in [(Word, words), (Rule, rules), (Fill, fills)]
        )
        found = [table.grid for table in tables_in(Page(*size, *parts, drawings))]
        truth = [place_cells((Cell(*cell) for cell in cells), Limits()) for cells in tables]
        report += score(truth, found, ignore_spaces=True)
    assert len(report.tables) > 100
    assert report.mean.teds > 0.975
    assert report.mean.exact > 0.83
    assert len(report.spurious) <= 2


if __name__ == "__main__":
    from training.examples import pages_of
    from training.sources import documents

    pages = [
        (page[:7], [table["cells"] for table in truth.tables])
        for document in documents(Path(sys.argv[1]))
        for page, truth in pages_of(document)
        if not truth.ignored
    ]
    rounded = json.loads(json.dumps(pages), parse_float=lambda text: round(float(text), 2))
    PAGES.write_bytes(lzma.compress(json.dumps(rounded).encode()))
