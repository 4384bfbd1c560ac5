"""The answers to an agent's questions. They are made in a process that may die."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from gridwright.base_table import document_doubts, flat_of, own_findings
from gridwright.core.content import is_url
from gridwright.core.findings import Finding, counted, doubts
from gridwright.errors import OptionError
from gridwright.options import Options
from gridwright.pipeline import read_source
from gridwright.sources.local import load
from gridwright.table import Document, Table
from gridwright.writers.values import to_json

Json = dict[str, Any]

_ROOM = 8000  # characters for the entries of one reply
_MOST_COLUMNS = 30
_MOST_DOUBTS = 3
_LONGEST_LABEL = 120
_LONGEST_SIDE = 1500  # pixels

_last: dict[str, Any] = {}


class DocumentRequest(NamedTuple):
    source: str
    options: Options

    def document(self) -> Document:
        """The last file is kept for the next pages. A URL is fetched each time."""
        if is_url(self.source):
            return Document(read_source(self.source, self.options))
        stat = os.stat(self.source)
        if (version := (self, stat.st_size, stat.st_mtime_ns)) != _last.get("version"):
            _last.clear()
            _last.update(document=Document(read_source(self.source, self.options)), version=version)
        document: Document = _last["document"]
        return document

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


def list_tables(request: DocumentRequest, start: int) -> Json:
    document = request.document()
    tables = page("tables", map(_summary, document[start - 1 :]), start, "list_tables")
    return {"table_count": len(document), **_doubts(document.findings), **tables}


def _summary(table: Table) -> Json:
    names = [column.name[:_LONGEST_LABEL] for column in table.columns]
    return _about(table) | {"columns": names[:_MOST_COLUMNS]}


def _about(table: Table) -> Json:
    return {
        "table": table.number,
        "title": (table.caption or table.heading)[:_LONGEST_LABEL],
        "pages": sorted({*table.pages[:1], *table.pages[-1:]}),
        "selector": table.selector,
        "row_count": len(table.row_roles),
        "column_count": len(table.columns),
        "needs_review": table.needs_review,
    }


def _doubts(findings: Sequence[Finding]) -> Json:
    messages = [finding.message for finding in doubts(findings)]
    if others := len(messages[_MOST_DOUBTS:]):
        messages[_MOST_DOUBTS:] = [f"and {others:,} more, which check_tables gives"]
    return {"doubts": messages}


def read_table(request: DocumentRequest, number: int, start: int, first_column: int) -> Json:
    table = request.table(number)
    columns = table.columns[first_column - 1 :][:_MOST_COLUMNS]
    names = list(dict.fromkeys([*(c.name for c in table.columns[:1]), *(c.name for c in columns)]))
    records = islice(flat_of(table, typed=True).records(), start - 1, None)
    rows = page(
        "records", ({n: record[n] for n in names} for record in records), start, "read_table"
    )
    shown = range(start - 1, start - 1 + len(rows["records"]))
    roles, units = table.row_roles, table.row_units
    reply = {
        **_about(table),
        **_doubts([*own_findings(table), *document_doubts(table)]),
        "verified": table.verified,
        "columns": [{"name": c.name, "type": c.type, "unit": c.unit} for c in columns],
        "row_roles": {row + 1: roles[row] for row in shown if roles[row] != "data"},
        "row_units": {row + 1: units[row] for row in shown if units[row]},
        **rows,
    }
    if (after := first_column + len(columns)) <= len(table.columns):
        reply["more_columns"] = f"call read_table again with first_column={after}"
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
