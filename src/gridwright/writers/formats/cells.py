"""The `cells` format: whole tables as versioned JSON, with nothing left out."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from math import isfinite
from typing import Any, TextIO

from gridwright.base_table import BaseTable, view_of
from gridwright.core.findings import Finding
from gridwright.core.grid import PLAIN, Evidence, Grid
from gridwright.core.items import FoundTable, Paragraph
from gridwright.options import Settings
from gridwright.readers.text.cells import FORMAT, VERSION
from gridwright.writers.formats.records import json_list
from gridwright.writers.items import Item
from gridwright.writers.values import escape_each, inside_string, page_safe

Json = dict[str, Any]

_SURROUNDINGS = ("caption", "heading", "text_above", "text_below", "language", "locator", "member")
_START = f'{{"format": "{FORMAT}", "version": {VERSION}, "tables": '
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=lambda number: number.item())  # numpy's


def write(items: Iterable[Item], out: TextIO, settings: Settings) -> None:
    findings: list[Finding] = []

    def tables() -> Iterator[Iterator[str]]:
        for item in items:
            if isinstance(item, Finding):
                findings.append(item)
            elif not isinstance(item, Paragraph):
                yield _table(view_of(item).found, _conclusions(item))

    out.write(_START)
    out.writelines(json_list(tables()))
    out.write(f"{_fields({'findings': _findings(findings)})}}}\n")


def cells_file(found: FoundTable) -> str:
    """A file with one table as it was read, without what is concluded from it."""
    return f"{_START}[{''.join(_table(found, {}))}]}}"


def _conclusions(table: BaseTable) -> Json:
    """For other programs. Reading the file back draws these afresh."""
    return {
        "number": table.number,
        "source": table.source,
        "header_rows": list(view_of(table).body.header_rows),
        "findings": _findings(table.findings),
    }


def _table(found: FoundTable, conclusions: Json) -> Iterator[str]:
    around = {name: getattr(found, name) for name in _SURROUNDINGS} | {
        "notes": list(found.notes),
        "pages": list(found.pages),
        "parent": found.parent and found.parent._asdict(),
        "confidence": found.confidence,
        **({"dates_stated": found.dates_stated} if found.dates_stated else {}),
        "reader_findings": _findings(found.findings),
    }
    yield from _grid(found.grid, conclusions | _stated(around))
    if found.with_hidden:
        yield from chain([', "with_hidden": '], _grid(found.with_hidden, {}), "}")
    yield "}"


def _grid(grid: Grid, about: Json) -> Iterator[str]:
    """An object that is left open."""
    source = grid.source
    lists = {
        "groups": list(source.groups),
        "source_rows": list(source.source_rows or ()),
        "source_cols": list(source.source_cols or ()),
        "source_cells": list(source.source_cells or ()),
        "grid_findings": _findings(grid.findings),
    }
    fields = about | {"height": grid.height, "width": grid.width} | _stated(lists)
    return chain([f'{{{_fields(fields)[2:]}, "cells": '], json_list(_cells(grid)))


def _cells(grid: Grid) -> Iterator[str]:
    texts, further = escape_each(grid.texts, inside_string), _further_fields(grid)
    for index, text in enumerate(texts):
        (row, col), (rowspan, colspan) = grid.position(index), grid.span(index)
        place = f'"row": {row}, "col": {col}, "rowspan": {rowspan}, "colspan": {colspan}'
        yield f'{{{place}, "text": "{text}"{further[index]}}}'


def _further_fields(grid: Grid) -> Sequence[str]:
    source, cells = grid.source, range(len(grid.texts))
    fields = list(map(_evidence, map(grid.evidence, cells)))
    for index, raised in source.raised.items():
        fields[index] += _fields({"raised": raised})
    for index, struck in source.struck.items():
        fields[index] += _fields({"struck": struck})
    for index, label in source.labels.items():
        fields[index] += _fields({"label": label})
    for index, value in enumerate(source.values or ()):
        if value is not None:
            fields[index] += _fields({"value": _stored(value)})
    return fields


@lru_cache(maxsize=256)
def _evidence(evidence: Evidence) -> str:
    fields = zip(Evidence._fields, evidence, PLAIN, strict=True)
    return _fields({name: value for name, value, usual in fields if value != usual})


def _stored(value: Any) -> Any:
    """A spreadsheet's value. What JSON has no type for is tagged with its own."""
    if isinstance(value, datetime | date | time):
        return {type(value).__name__: value.isoformat()}
    if isinstance(value, timedelta):
        return {"duration": [value.days, value.seconds, value.microseconds]}
    if isinstance(value, Decimal):
        return {"decimal": str(value)}
    if isinstance(value, float) and not isfinite(value):
        return {"float": str(value)}
    return value


def _findings(findings: Iterable[Finding]) -> list[Json]:
    return [finding._asdict() for finding in findings]


def _stated(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value not in (None, "", [])}


def _fields(fields: Json) -> str:
    """As they follow others in an object, each after a comma."""
    return f", {page_safe(_ENCODER.encode(fields))[1:-1]}" if fields else ""
