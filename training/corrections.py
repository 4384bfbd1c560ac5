"""Go on training the shipped weights, on PDFs whose tables were corrected and saved as truth."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

import gridwright
from gridwright.layout.model.network import WEIGHTS, shipped_network
from gridwright.metrics import paired_files
from training.examples import Example, example_of, pages_of
from training.sketches import sketch
from training.sources import Labelled, PageTruth

_SHARES = {"own": 1, "sketched": 2}  # other pages keep the model from forgetting them
_SKETCHES = 3000
_RATE = 0.0004


def labelled(truth: Path, pdf: Path) -> Labelled:
    """The pages on which the truth has a table."""
    tables, partial = defaultdict(list), set()
    for table in gridwright.read(truth):
        for page in table.pages:
            cells = [c for c in table.cells if c.text and c.evidence.page == page]
            tables[page].append(
                {
                    "cells": [cell[:5] for cell in cells],
                    "boxes": [cell.evidence.box for cell in cells],
                    "header_rows": table.position(0, 1)[0] if table.rows() else 0,
                }
            )
        partial.update(table.pages[1:])  # whose repeated header is not among the cells
    pages = {
        page: PageTruth(own, [], page in partial, has_titles=False, has_notes=False)
        for page, own in tables.items()
        if all(any(table["boxes"]) for table in own)
    }
    return Labelled(pdf, pdf.stem, pages)


def corrected_pages(truths: Path, documents: Path) -> Iterator[Example]:
    for _, truth, pdf in paired_files(truths, documents):
        if truth and pdf and pdf.suffix.lower() == ".pdf":
            yield from filter(None, (example_of(*page) for page in pages_of(labelled(truth, pdf))))


def main() -> None:
    from training.fit import batches, fit  # which needs PyTorch

    parser = argparse.ArgumentParser(prog="python -m training.corrections", description=__doc__)
    parser.add_argument("truth", type=Path, help="a folder of cells files")
    parser.add_argument("documents", type=Path, help="a folder of PDFs of the same names")
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    if not (own := list(corrected_pages(args.truth, args.documents))):
        parser.error("no cells file has tables of a PDF with a text layer")
    print(f"{len(own)} corrected pages")
    sketched = filter(None, (example_of(*sketch(Random(seed))) for seed in range(_SKETCHES)))
    stream = batches({"own": own, "sketched": list(sketched)}, _SHARES, np.random.default_rng(0))
    start = dict(shipped_network().weights)
    confidence = start.pop("confidence")
    np.savez(args.out, **fit(stream, args.steps, start, _RATE), confidence=confidence)


if __name__ == "__main__":
    main()
