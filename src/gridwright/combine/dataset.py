"""A batch's dataset as documents again, with the values that it found."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import groupby
from operator import itemgetter
from typing import Any

from gridwright import pipeline
from gridwright.batch.output.dataset import documents_of, findings_of
from gridwright.contracts.apply import records_view
from gridwright.contracts.contract import Contract, ContractColumn
from gridwright.contracts.keyed_records import FROM_TEXT, KeyedRecords
from gridwright.core.findings import Finding
from gridwright.errors import GridwrightError
from gridwright.interpret.types import TypedColumn
from gridwright.options import Options
from gridwright.sources.local import load
from gridwright.table import Document, Result, Table, table_of_view

Row = dict[str, Any]


def stored_documents(location: str, options: Options) -> Iterator[tuple[Row, Document]]:
    """Each with its row of the manifest."""
    for entry, tables in documents_of(location):
        found = (_table(row, values, options) for row, values in tables)
        items: list[Result] = [
            *findings_of(entry),
            *(it for it in found if pipeline.is_chosen(it, options)),
        ]
        yield entry, Document(items, partial(_with_fields, entry, options))


def _with_fields(entry: Row, options: Options) -> Iterator[Result]:
    """A dataset has no fields, so they are read from the file if that is still the same."""
    with suppress(GridwrightError):
        content = load(entry["source"], options.limits)
        if sha256(content.data).hexdigest() == entry["sha256"]:
            yield from pipeline.read_content(content, options)


def _table(row: Row, values: Sequence[Row], options: Options) -> Table:
    by_name = {name: list(own) for name, own in groupby(values, itemgetter("column_name"))}
    first = next(iter(by_name.values()), [])
    columns = [ContractColumn(it["name"], it["name"], tuple(it["path"])) for it in row["columns"]]
    typed = {it["name"]: _column(it, by_name.get(it["name"], [])) for it in row["columns"]}
    paths = [tuple(filter(None, it["row_path"].split(options.separator))) for it in first]
    contract = Contract(tuple(columns), row["caption"], row["heading"])
    # A dataset of release 0.1.0 has neither rows nor pages with its values.
    records = {it.get("row"): record for record, it in enumerate(first, 1)}
    pages = [it.get("page") or next(iter(row["pages"]), None) for it in first]
    findings = [
        Finding(*it[:3], tuple((records[at], -1) for at, _ in it.cells if at in records))
        for it in findings_of(row)
        if it.kind != "incomplete_document"
    ]
    view = records_view(
        contract, KeyedRecords(typed, range(len(first)), paths), options, findings, pages
    )
    paths_as_read = zip(view.body.columns, columns, strict=True)
    view.body = view.body._replace(
        columns=[it._replace(path=own.path) for it, own in paths_as_read]
    )
    labels = next((n for n, it in enumerate(typed.values()) if it.type != "text"), 0)
    view.outline = view.outline._replace(roles=[it["role"] for it in first], label_columns=labels)
    view.options = replace(view.options, checks=options.checks)  # against the fields alone
    if "kind" in row:  # which the words around the table may have told
        view.kind = row["kind"]
    return table_of_view(view, row["table_number"], row["source"])


def _column(column: Row, values: Sequence[Row]) -> TypedColumn:
    texts = [row["value"] or "" for row in values]
    typed: list[Any] = [None] * len(texts)
    misfits = {}
    is_numeric = column["type"] in ("integer", "decimal")
    for record, (text, row) in enumerate(zip(texts, values, strict=True)):
        if text and (row["number"] is not None or not is_numeric):
            typed[record] = _parsed(text, column["type"])
        if text and typed[record] is None:
            misfits[record] = text
    units = {n: row["unit"] or "" for n, row in enumerate(values) if row["unit"] != column["unit"]}
    return TypedColumn(column["type"], typed, misfits, column["unit"], units, texts=texts)


def _parsed(text: str, kind: str) -> Any:
    try:
        return FROM_TEXT[kind](text) if kind != "boolean" or text in ("true", "false") else None
    except ValueError:
        return None
