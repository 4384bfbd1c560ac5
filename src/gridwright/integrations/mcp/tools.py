"""The tools. Their signatures and docstrings are what an agent is told of them."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Annotated, Any, NamedTuple, TypeVar

import pydantic

from gridwright.base_table import document_doubts, flat_of, own_findings
from gridwright.combine import combine
from gridwright.core.content import is_url
from gridwright.core.fields import Field
from gridwright.core.findings import Finding, counted, doubts
from gridwright.errors import OptionError
from gridwright.integrations.mcp.access import AllowedSources
from gridwright.options import DEFAULTS, TableKind
from gridwright.pipeline import read_document
from gridwright.sources.local import load
from gridwright.table import Document, Table
from gridwright.writers.values import to_json

Json = dict[str, Any]
FromOne = Annotated[int, pydantic.Field(ge=1)]
_T = TypeVar("_T")

NAMES = ("list_documents", "list_tables", "read_table", "check_tables", "show_table", "combine")
_ROOM = 8000  # characters for the entries of one reply
_MOST_COLUMNS = 30
_MOST_FIELDS = 15
_MOST_DOUBTS = 3
_LONGEST_LABEL = 120
_LONGEST_SIDE = 1500  # pixels

_last: dict[str, Any] = {}


class Tools(NamedTuple):
    allowed: AllowedSources
    keywords: Mapping[str, Any]  # the options that every document is read with

    def list_documents(self, containing: str = "", start: FromOne = 1) -> Json:
        """List the files that can be read, or those whose path contains some text."""
        paths = (path for path in self.allowed.files() if containing.casefold() in path.casefold())
        return _page("files", paths, start, "list_documents")

    def list_tables(self, source: str, start: FromOne = 1, first_field: FromOne = 1) -> Json:
        """List a document's tables, each with its number, title, kind, page range and columns.

        With them come its fields: the labelled values around the tables, such as an invoice's date.
        """
        document = self._document(source)
        reply = {"table_count": len(document), **_doubts(document.findings, "check_tables")}
        if start == 1:
            fields = document.fields[first_field - 1 :]
            reply["fields"] = list(map(_field, fields[:_MOST_FIELDS]))
            if fields[_MOST_FIELDS:]:
                after = first_field + _MOST_FIELDS
                reply["more_fields"] = f"call list_tables again with first_field={after}"
        if first_field == 1:
            reply |= _page("tables", document, start, "list_tables", _summary)
        return reply

    def read_table(
        self, source: str, table: FromOne, start: FromOne = 1, first_column: FromOne = 1
    ) -> Json:
        """Read a table as typed records from row `start` on, with its units and doubts.

        Values are as printed: apply each column's unit, or a row's own in row_units. Rows in
        row_roles are totals, sections or notes, so leave them out of a sum.
        """
        found = self._table(source, table)
        told = _doubts([*own_findings(found), *document_doubts(found)], "check_tables")
        return _about(found) | told | _records(found, start, first_column, "read_table")

    def check_tables(self, source: str, start: FromOne = 1) -> Json:
        """Check each table by its own totals, balances and shape: what holds, and every doubt."""
        document = self._document(source)
        results = _page("results", _results(document), start, "check_tables")
        return {"needs_review": document.needs_review, **results}

    def show_table(self, source: str, table: FromOne, page: FromOne | None = None) -> bytes:
        """See a table's grid over its page, in a PDF or an image. Cells in doubt are orange."""
        from gridwright.writers.overlay import overlay_png

        if is_url(path := self.allowed.resolved(source)):
            raise OptionError("a table is drawn only over a file in the server's folders")
        found, options = self._table(source, table), DEFAULTS.updated(**self.keywords)
        if page and page not in found.pages:
            raise OptionError(f"table {table} is not on page {page}")
        content = load(path, options.limits)
        return overlay_png(content, [found], page or found.page or 1, options, _LONGEST_SIDE)

    def combine(
        self,
        sources: Annotated[list[str], pydantic.Field(min_length=1)],
        kind: TableKind | None = None,
        columns: list[str] | None = None,
        fields: list[str] | None = None,
        accept: bool = False,
        start: FromOne = 1,
        first_column: FromOne = 1,
        only_doubts: bool = False,
    ) -> Json:
        """Stack the like tables of files, folders or patterns (2026/*.pdf) as one table's records.

        kind or columns chooses each document's table. fields, by name or label, go beside each row.
        The doubts say what was left out, and which columns resemble each other: accept joins those.
        """
        files = [file for source in sources for file in self.allowed.matching(source)]
        asked: Json = {"kind": kind, "schema": columns or None, "fields": fields or ()}
        table = _kept(
            (asked, accept), files, lambda: combine(files, accept=accept, **asked, **self.keywords)
        )
        if only_doubts:
            return _page("doubts", [it.message for it in doubts(table.findings)], start, "combine")
        about = {"row_count": len(table.row_roles), "needs_review": table.needs_review}
        told = _doubts(table.findings, "combine with only_doubts=true")
        return about | told | _records(table, start, first_column, "combine")

    def _document(self, source: str) -> Document:
        path = self.allowed.resolved(source)
        options = DEFAULTS.updated(**self.keywords, with_fields=True)
        return _kept(None, [path], lambda: read_document(path, options))

    def _table(self, source: str, number: int) -> Table:
        if number > len(document := self._document(source)):
            has = counted(len(document), "table")
            raise OptionError(f"there is no table {number}: the document has {has}")
        return document[number - 1]


def _kept(request: object, sources: Sequence[str], read: Callable[[], _T]) -> _T:
    """The last result is kept for its next pages, while its files stay. A URL is fetched again."""
    if any(map(is_url, sources)):
        return read()
    version = request, sources, [(stat.st_size, stat.st_mtime_ns) for stat in map(os.stat, sources)]
    if version != _last.get("version"):
        _last.clear()
        _last.update(result=read(), version=version)
    result: _T = _last["result"]
    return result


def _page(
    name: str, items: Iterable[_T], start: int, tool: str, entry: Callable[[_T], Any] | None = None
) -> Json:
    """The entries from `start` on that there is room for, and at least one."""
    taken, used = list[Any](), 0
    for item in islice(items, start - 1, None):
        taken.append(entry(item) if entry else item)
        if (used := used + len(to_json(taken[-1]))) > _ROOM and len(taken) > 1:
            more = f"call {tool} again with start={start + len(taken) - 1}"
            return {"start": start, name: taken[:-1], "more": more}
    return {"start": start, name: taken}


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


def _records(table: Table, start: int, first_column: int, tool: str) -> Json:
    columns = table.columns[first_column - 1 :][:_MOST_COLUMNS]
    names = list(dict.fromkeys([*(c.name for c in table.columns[:1]), *(c.name for c in columns)]))
    records = flat_of(table, typed=True).records()
    rows = _page("records", records, start, tool, lambda record: {n: record[n] for n in names})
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
