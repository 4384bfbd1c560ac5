"""Whether chunks fit, and hold each value once: `python -m benchmarks.chunk_sizes FILE...`."""

import sys
import warnings
from collections import Counter
from itertools import product

import gridwright
from gridwright.base_table import view_of
from gridwright.writers.formats import html, markdown
from gridwright.writers.formats.chunks import ChunkSize
from gridwright.writers.formats.passages import chunks_of

SIZES = [(2000, "markdown"), (500, "markdown"), (2000, "html")]


def count(document, size, markup):
    """A cell is measured as it is written. Row labels stand in each group of columns."""
    escape = html.escape if markup == "html" else markdown.escape
    rows = {table.number: table.rows() for table in document}
    names = {table.number: [column.name for column in table.columns] for table in document}
    tally, held = Counter(), Counter()
    for chunk in chunks_of(document.items, ChunkSize(size), markup):
        tally["chunks"] += 1
        cols = [names[chunk.table].index(name) for name in chunk.columns]
        held.update(product([chunk.table], chunk.rows, cols))
        if len(chunk) > size:
            cells = [rows[chunk.table][row][col] for row, col in product(chunk.rows, cols)]
            is_cell = any(len(escape(cell)) > size for cell in cells)
            tally["over, as a cell is" if is_cell else "over otherwise"] += 1
    for table in document:
        number, labels = table.number, view_of(table).outline.label_columns
        for row, col in product(range(len(rows[number])), range(len(names[number]))):
            times = held[number, row, col]
            tally["values"] += 1
            tally["values not once"] += times == 0 or (times > 1 and col >= labels)
    return tally


def main(paths):
    warnings.simplefilter("ignore", gridwright.ReviewWarning)
    totals, read = {key: Counter() for key in SIZES}, 0
    for path in paths:
        try:
            document = gridwright.read(path, with_text=True)
        except gridwright.GridwrightError as error:
            print(f"{path}: {error}", flush=True)
            continue
        read += 1
        for key, total in totals.items():
            total.update(tally := count(document, *key))
            if tally["over otherwise"] or tally["values not once"]:
                print(path, key, dict(tally), flush=True)
    for key, total in totals.items():
        print(read, "documents", key, dict(total))


if __name__ == "__main__":
    main(sys.argv[1:])
