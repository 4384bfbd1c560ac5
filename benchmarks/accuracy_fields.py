"""How many labelled fields are found, and whether line items and statements get their kind.

    python -m benchmarks.accuracy_fields --corpus DIR [--sample N]

`DIR/business` has truth with `fields` and the tables' `role`. The truth has only some of a page's
fields, so whether the found ones are right takes reading: `--sample` prints some, drawn at random.
So do the kinds in the 10-Qs and the annual reports' pages, which are listed with their titles.
"""

import argparse
import json
import random
import unicodedata
from collections import Counter
from pathlib import Path

import gridwright
from gridwright.base_table import view_of
from gridwright.interpret.titles import Titles

REPORTS = "sec10q/*.pdf", "web/*10-q*.html", "filings/*.pdf", "reports/*.pdf", "business/rep*.pdf"


def plain(text):
    return "".join(unicodedata.normalize("NFKC", text).split()).rstrip(":").casefold()


def items_verdict(document, truth):
    """Whether the tables of kind line_items are those with the role `items`, and no others."""

    def words(texts):
        return Counter(word for text in texts for word in text.split())

    def share(one, other):
        return (one & other).total() / max(min(one.total(), other.total()), 1)

    tables = [table for table in truth["tables"] if table.get("role") == "items"]
    true = words(cell[4] for table in tables for cell in table["cells"])
    found = [words(table.grid.texts) for table in document if table.kind == "line_items"]
    if any(share(each, true) <= 0.5 for each in found):
        return "another table as items"
    if (sum(found, Counter()) & true).total() >= true.total() / 2:
        return "the right items"
    read = (words(table.grid.texts) & true for table in document)
    is_read = any(each.total() >= true.total() / 2 for each in read)
    return "items of no kind" if is_read else "items not read as a table"


def business(folder, sample):
    counts, found = Counter(), []
    for path in sorted(folder.glob("*.truth.json")):
        truth = json.loads(path.read_text(encoding="utf-8"))
        if not (sample or truth.get("fields") or truth["kind"] == "invoice"):
            continue
        source = path.with_name(path.name.replace(".truth.json", ".pdf"))
        document = gridwright.read(source, with_fields=True)
        found += [(source.name, field.page, field.label, field.text) for field in document.fields]
        pairs = {(plain(field.label), plain(field.text)) for field in document.fields}
        for label, text in (truth.get("fields") or {}).items():
            counts["fields"] += 1
            counts["fields found"] += (plain(label), plain(text)) in pairs
        if truth["kind"] == "invoice":
            counts["invoices"] += 1
            counts[f"invoices with {items_verdict(document, truth)}"] += 1
    print(", ".join(f"{count} {what}" for what, count in counts.items()))
    for each in sorted(random.Random(2).sample(found, min(sample, len(found)))):
        print(*each, sep=" | ")


def statements(paths):
    for path in paths:
        print(path.name)
        titles = Titles()
        for table in gridwright.read(path):
            if table.kind:
                print(f"  {table.number}: {table.kind}, {titles.of(view_of(table))}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--sample", type=int, default=0)
    arguments = parser.parse_args()
    business(arguments.corpus / "business", arguments.sample)
    corpus = arguments.corpus
    statements(path for pattern in REPORTS for path in sorted(corpus.glob(pattern)))


if __name__ == "__main__":
    main()
