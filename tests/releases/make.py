"""Keep what a release stores, with what it reads from that: `python make.py FOLDER`.

Run it with the release installed, from a folder whose path may be published, since stores and
datasets hold their sources' paths. The files of a release are never written again.
"""

import json
import shutil
import sys
from pathlib import Path

import gridwright
from gridwright.batch import run_batch
from gridwright.watch import Watches

EXAMPLES = Path(__file__).parents[2] / "examples"
DOCUMENTS = ("report.html", "budget.xlsx", "sales.pdf")


def plain(value):
    return json.loads(json.dumps(value, default=str))


def table_facts(table):
    return {"caption": table.caption, "records": table.records(), "paths": table.row_paths}


def cell_facts(table):
    names = "row col rowspan colspan text raised value section page box links attrs".split()
    cells = [[getattr(cell, name) for name in names] for cell in table.cells]
    return {"selector": table.selector, "notes": table.notes, "cells": cells}


def watch_facts(watches):
    def snapshot(each):
        events = [(event.type, event.message) for event in each.events]
        return (
            each.id,
            each.taken,
            each.status,
            events,
            len(watches.stored("sales", "body", each.id)),
        )

    return {
        "history": list(map(snapshot, watches.history("sales"))),
        "exports": {name: table_facts(watches.export(name)) for name in ("sales", "income")},
        "first": table_facts(watches.export("sales", 1)),
    }


def facts(folder):
    """All that is read from the stored files, as plain JSON values."""
    contract, template = folder / "contract.toml", folder / "template.json"
    by_contract = gridwright.read(folder / "report.html", contract=contract)
    return plain(
        {
            "store": watch_facts(Watches(folder / "watches.db")),
            "contract": list(map(table_facts, by_contract)),
            "template": list(
                map(table_facts, gridwright.read(folder / "sales.pdf", template=template))
            ),
            "cells": list(map(cell_facts, gridwright.read(folder / "tables.cells.json"))),
        }
    )


def make_store():
    """This and the next import what 0.1.0 has."""
    from gridwright.contracts.file import to_toml

    watches, page = Watches("watches.db"), Path("watched.html")
    page.write_bytes(first := Path("report.html").read_bytes())
    watches.add("sales", page)
    watches.add("income", "budget.xlsx", sheet="Budget", tables=1)
    Path("contract.toml").write_text(to_toml(watches.contract("sales")), encoding="utf-8")
    second = first.replace(b"865", b"866").replace(b"2,379", b"2,380")
    for version in (first, second, second.replace(b"Q4", b"Q4 forecast")):
        page.write_bytes(version)
        watches.run("sales")


def make_template():
    """As the review page saves it."""
    from gridwright.content import Content
    from gridwright.correcting.history import History

    history = History(Content(Path("sales.pdf").read_bytes()), gridwright.read("sales.pdf")[0])
    Path("template.json").write_text(history.template().to_json(), encoding="utf-8")


if __name__ == "__main__":
    for name in DOCUMENTS:
        shutil.copy(EXAMPLES / name, name)
    make_store()
    make_template()
    tables = [table for name in DOCUMENTS for table in gridwright.read(name)]
    gridwright.write(tables, "tables.cells.json")
    gridwright.write(tables[0], "tables.db")
    Path("empty.pdf").touch()
    run_batch([*DOCUMENTS, "empty.pdf"], "dataset", workers=1, to="csv", long=False, locale="en")
    Path("facts.json").write_text(json.dumps(facts(Path())) + "\n", encoding="utf-8")
    shutil.copytree(".", sys.argv[1])
