"""JSON and JSON Lines: one object for each row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from gridwright.base_table import BaseTable, view_of
from gridwright.core.findings import doubts
from gridwright.core.items import Paragraph
from gridwright.interpret.records.flat import Flat
from gridwright.options import Settings
from gridwright.writers.columns import Part, interleave_columns
from gridwright.writers.items import Item, flat_for, without_findings
from gridwright.writers.values import json_column, to_json


def write_json(table: BaseTable, out: TextIO, settings: Settings) -> None:
    out.writelines(_records(flat_for(table, settings)))
    out.write("\n")


def write_jsonl(table: BaseTable, out: TextIO, settings: Settings) -> None:
    out.writelines(_lines(flat_for(table, settings), "", "\n"))


def write_items(items: Iterable[Item], out: TextIO, settings: Settings) -> None:
    """A document's headings, paragraphs and tables, as one list of typed items."""
    entries = (
        [_paragraph_item(item)] if isinstance(item, Paragraph) else _table_item(item, settings)
        for item in without_findings(items)
    )
    out.writelines(json_list(entries))
    out.write("\n")


def json_list(entries: Iterable[Iterable[str]]) -> Iterator[str]:
    """A list with each entry on a new line. An entry comes as the pieces of its JSON."""
    before = "[\n"
    for entry in entries:
        yield before
        yield from entry
        before = ",\n"
    yield "[]" if before == "[\n" else "\n]"


def json_rows(parts: Sequence[Part], height: int) -> Iterator[str]:
    """A list of the rows that the parts make, each on its line."""
    return _listed(interleave_columns([",\n", *parts], height))


def _listed(batches: Iterator[str]) -> Iterator[str]:
    first = next(batches, "")
    yield "[" + first[1:]
    yield from batches
    yield "\n]" if first else "]"


def json_object(fields: dict[str, object], last: str, value: Iterable[str]) -> Iterator[str]:
    """An object whose last field is too long to be held, and comes in pieces."""
    yield f'{to_json(fields)[:-1]}, "{last}": '
    yield from value
    yield "}"


def _records(flat: Flat) -> Iterator[str]:
    return _listed(_lines(flat, ",\n", ""))


def _lines(flat: Flat, before: str, after: str) -> Iterator[str]:
    for batch in flat.batches():
        yield from interleave_columns([before, *_record(batch), after], len(batch.body_rows))


def _record(flat: Flat) -> list[Part]:
    if flat.gather or not flat.columns:
        return [list(map(to_json, flat.records())) or "{}"]
    parts: list[Part] = []
    before = "{"
    for each in flat.columns:
        quotes, texts = json_column(each)
        parts += f"{before}{to_json(each.column.name)}: {quotes}", texts
        before = f"{quotes}, "
    return [*parts, f"{quotes}}}"]


def _paragraph_item(paragraph: Paragraph) -> str:
    level = paragraph.heading_level
    kind = {"type": "heading", "level": level} if level else {"type": "paragraph"}
    return to_json({**kind, "page": paragraph.page, "text": paragraph.text})


def _table_item(table: BaseTable, settings: Settings) -> Iterator[str]:
    flat, found = flat_for(table, settings), view_of(table).found
    columns = [each.column for each in flat.columns]
    about = {
        "type": "table",
        "number": table.number,
        "page": found.pages[0] if found.pages else None,
        "pages": found.pages,
        "caption": table.caption,
        "notes": found.notes,
        "needs_review": bool(doubts(table.findings)),
        "columns": [
            {"name": column.name, "path": column.path, "type": column.type, "unit": column.unit}
            for column in columns
        ],
    }
    return json_object(about, "records", _records(flat))
