"""The answers to an agent's questions. They are made in a process that may die."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from gridwright.base_table import document_doubts, flat_of, own_findings
from gridwright.combine import combine
from gridwright.core.content import is_url
from gridwright.core.fields import Field
from gridwright.core.findings import Finding, counted, doubts
from gridwright.errors import OptionError
from gridwright.options import Options
from gridwright.pipeline import read_document
from gridwright.sources.local import load
from gridwright.table import Document, Table
from gridwright.writers.values import to_json

Json = dict[str, Any]
_T = TypeVar("_T")

_ROOM = 8000  # characters for the entries of one reply
_MOST_COLUMNS = 30
_MOST_FIELDS = 15
_MOST_DOUBTS = 3
_LONGEST_LABEL = 120
_LONGEST_SIDE = 1500  # pixels

_last: dict[str, Any] = {}


def _kept(request: object, sources: Sequence[str], read: Callable[[], _T]) -> _T:
    """The last result is kept for its next pages, while its files stay. A URL is fetched again."""
    if any(map(is_url, sources)):
        return read()
    version = request, [(stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, sources)]
    if version != _last.get("version"):
        _last.clear()
        _last.update(result=read(), version=version)
    result: _T = _last["result"]
    return result


class DocumentRequest(NamedTuple):
    source: str
    options: Options

    def document(self) -> Document:
        options = self.options.updated(with_fields=True)
        return _kept(self, [self.source], lambda: read_document(self.source, options))

    def table(self, number: int) -> Table:
        document = self.document()
        if not 1 <= number <= len(document):
            has = counted(len(document), "table")
            raise OptionError(f"there is no table {number}: the document has {has}")
        return document[number - 1]


def page(name: str, entries: Iterable[Any], start: int, tool: str) -> Json:
    """The entries from `start` on that there is room for, and at least one."""
    taken, used, more = list[Any](), 0, {}
    for entry in entries:
        if (used := used + len(to_json(entry))) > _ROOM and taken:
            more = {"more": f"call {tool} again with start={start + len(taken)}"}
            break
        taken.append(entry)
    return {"start": start, name: taken} | more


def list_tables(request: DocumentRequest, start: int, first_field: int) -> Json:
    """The fields come with the first tables, and further ones alone."""
    document = request.document()
    reply = {"table_count": len(document), **_doubts(document.findings, "check_tables")}
    if start == 1:
        fields = document.fields[first_field - 1 :]
        reply["fields"] = list(map(_field, fields[:_MOST_FIELDS]))
        if fields[_MOST_FIELDS:]:
            after = first_field + _MOST_FIELDS
            reply["more_fields"] = f"call list_tables again with first_field={after}"
    if first_field == 1:
        reply |= page("tables", map(_summary, document[start - 1 :]), start, "list_tables")
    return reply


def _field(field: Field) -> Json:
    shown = {name: getattr(field, name) for name in ("label", "value", "name", "page", "doubt")}
    return {name: value for name, value in shown.items() if value not in (None, "")}


def _summary(table: Table) -> Json:
    names = [column.name[:_LONGEST_LABEL] for column in table.columns]
    return _about(table) | {"columns": names[:_MOST_COLUMNS]}


def _about(table: Table) -> Json:
    return {
        "table": table.number,
        "title": (table.caption or table.heading)[:_LONGEST_LABEL],
        "kind": table.kind,
        "pages": sorted({*table.pages[:1], *table.pages[-1:]}),
        "selector": table.selector,
        "row_count": len(table.row_roles),
        "column_count": len(table.columns),
        "needs_review": table.needs_review,
    }


def _doubts(findings: Sequence[Finding], tool: str) -> Json:
    messages = [finding.message for finding in doubts(findings)]
    if others := len(messages[_MOST_DOUBTS:]):
        messages[_MOST_DOUBTS:] = [f"and {others:,} more, which {tool} gives"]
    return {"doubts": messages}


def read_table(request: DocumentRequest, number: int, start: int, first_column: int) -> Json:
    table = request.table(number)
    found = _doubts([*own_findings(table), *document_doubts(table)], "check_tables")
    return _about(table) | found | _records(table, start, first_column, "read_table")


def combine_tables(
    sources: Sequence[str],
    keywords: Mapping[str, Any],
    start: int,
    first_column: int,
    only_doubts: bool,
) -> Json:
    table = _kept((sources, keywords), sources, lambda: combine(sources, **keywords))
    if only_doubts:
        messages = (finding.message for finding in doubts(table.findings)[start - 1 :])
        return page("doubts", messages, start, "combine")
    about = {"row_count": len(table.row_roles), "needs_review": table.needs_review}
    found = _doubts(table.findings, "combine with only_doubts=true")
    return about | found | _records(table, start, first_column, "combine")


def _records(table: Table, start: int, first_column: int, tool: str) -> Json:
    columns = table.columns[first_column - 1 :][:_MOST_COLUMNS]
    names = list(dict.fromkeys([*(c.name for c in table.columns[:1]), *(c.name for c in columns)]))
    records = islice(flat_of(table, typed=True).records(), start - 1, None)
    rows = page("records", ({n: record[n] for n in names} for record in records), start, tool)
    shown = range(start - 1, start - 1 + len(rows["records"]))
    roles, units = table.row_roles, table.row_units
    reply = {
        "verified": table.verified,
        "columns": [{"name": c.name, "type": c.type, "unit": c.unit} for c in columns],
        "row_roles": {row + 1: roles[row] for row in shown if roles[row] != "data"},
        "row_units": {row + 1: units[row] for row in shown if units[row]},
        **rows,
    }
    if (after := first_column + len(columns)) <= len(table.columns):
        reply["more_columns"] = f"call {tool} again with first_column={after}"
    return reply


def check_tables(request: DocumentRequest, start: int) -> Json:
    document = request.document()
    results = page("results", islice(_results(document), start - 1, None), start, "check_tables")
    return {"needs_review": document.needs_review, **results}


def _results(document: Document) -> Iterator[Json]:
    def doubt(table: int | None, finding: Finding) -> Json:
        cells = [f"R{row + 1}C{col + 1}" for row, col in finding.cells[:_MOST_DOUBTS]]
        return {"table": table, finding.severity: finding.message, "cells": cells}

    yield from (doubt(None, finding) for finding in doubts(document.findings))
    for table in document:
        yield {
            "table": table.number,
            "needs_review": table.needs_review,
            "verified": table.verified,
        }
        yield from (doubt(table.number, finding) for finding in doubts(own_findings(table)))


def show_table(request: DocumentRequest, number: int, page_number: int | None) -> bytes:
    from gridwright.writers.overlay import overlay_png

    if is_url(request.source):
        raise OptionError("a table is drawn only over a file in the server's folders")
    table = request.table(number)
    if page_number and page_number not in table.pages:
        raise OptionError(f"table {number} is not on page {page_number}")
    content = load(request.source, request.options.limits)
    return overlay_png(
        content, [table], page_number or table.page or 1, request.options, _LONGEST_SIDE
    )
