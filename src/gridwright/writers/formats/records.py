"""JSON and JSON Lines: one object for each row."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import TextIO

from gridwright.base_table import BaseTable, view_of
from gridwright.core.findings import doubts
from gridwright.core.items import Paragraph
from gridwright.core.packed import in_blocks
from gridwright.interpret.records.flat import Flat
from gridwright.options import Settings
from gridwright.writers.description import describe_column
from gridwright.writers.items import Item, flat_for, without_findings
from gridwright.writers.values import json_column, to_json


def write_json(table: BaseTable, out: TextIO, settings: Settings) -> None:
    blocks = in_blocks(_records(flat_for(table, settings)))
    out.writelines(json_list(map(",\n".join, blocks)))
    out.write("\n")


def write_jsonl(table: BaseTable, out: TextIO, settings: Settings) -> None:
    blocks = in_blocks(_records(flat_for(table, settings)))
    out.writelines("\n".join(block) + "\n" for block in blocks)


def write_items(items: Iterable[Item], out: TextIO, settings: Settings) -> None:
    """A document's headings, paragraphs and tables, as one list of typed items."""
    entries = (
        _paragraph_item(item) if isinstance(item, Paragraph) else _table_item(item, settings)
        for item in without_findings(items)
    )
    out.writelines(json_list(entries))
    out.write("\n")


def json_list(entries: Iterable[Iterable[str]]) -> Iterator[str]:
    """A list with each entry on a new line. An entry is its JSON, or the pieces of that."""
    before = "[\n"
    for entry in entries:
        yield before
        yield from [entry] if isinstance(entry, str) else entry
        before = ",\n"
    yield "[]" if before == "[\n" else "\n]"


def json_object(fields: dict[str, object], last: str, entries: Iterable[str]) -> Iterator[str]:
    """An object whose last field is a list of entries that are JSON already."""
    return chain([f'{to_json(fields)[:-1]}, "{last}": '], json_list(entries), "}")


def _records(flat: Flat) -> Iterator[str]:
    return chain.from_iterable(map(_objects, flat.batches()))


def _objects(flat: Flat) -> Iterator[str]:
    if flat.gather or not flat.columns:
        return map(to_json, flat.records())
    parts: list[Iterable[str]] = []
    before = "{"
    for each in flat.columns:
        quotes, texts = json_column(each)
        parts += repeat(f"{before}{to_json(each.column.name)}: {quotes}"), texts
        before = f"{quotes}, "
    return map("".join, zip(*parts, repeat(f"{quotes}}}")))


def _paragraph_item(paragraph: Paragraph) -> str:
    level = paragraph.heading_level
    kind = {"type": "heading", "level": level} if level else {"type": "paragraph"}
    return to_json({**kind, "page": paragraph.page, "text": paragraph.text})


def _table_item(table: BaseTable, settings: Settings) -> Iterator[str]:
    flat, found = flat_for(table, settings), view_of(table).found
    about = {
        "type": "table",
        "number": table.number,
        "page": found.pages[0] if found.pages else None,
        "pages": found.pages,
        "caption": table.caption,
        "notes": found.notes,
        "needs_review": bool(doubts(table.findings)),
        "columns": [describe_column(each.column) for each in flat.columns],
    }
    return json_object(about, "records", _records(flat))
