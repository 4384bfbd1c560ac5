"""Reads the `cells` format back. The file may have been edited, so every field is checked."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from math import isfinite
from typing import Any, get_args

from gridwright.core.content import Content
from gridwright.core.findings import Finding, Position, Severity
from gridwright.core.grid import PLAIN, Cells, Evidence, Grid, Raised, RowGroup, Section
from gridwright.core.items import FoundTable, Item, Parent
from gridwright.core.limits import Limits
from gridwright.core.placement import place, place_cells
from gridwright.errors import FormatError
from gridwright.options import Options

FORMAT = "gridwright.cells"
VERSION = 1

Json = Mapping[str, Any]
Check = Callable[[Any], Any]


def read(content: Content, options: Options) -> Iterator[Item]:
    name = content.name or "the input"
    try:
        document = json.loads(content.data)
        if _count(document["version"]) > VERSION:
            raise FormatError(
                f"the cells file has version {document['version']}, and this gridwright reads "
                f"up to {VERSION}; upgrade gridwright"
            )
        tables = [_table(data, options.limits) for data in _of(list)(document["tables"])]
        findings = _findings(document.get("findings", []))
    except KeyError as error:
        raise FormatError(f"{name} is not valid cells JSON: {error} is missing") from error
    except (ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise FormatError(f"{name} is not valid cells JSON: {error}") from error
    yield from (t for t in tables if not t.pages or any(map(options.wants_page, t.pages)))
    yield from findings


def _table(data: Json, limits: Limits) -> FoundTable:
    grid = _grid(data, limits)
    return FoundTable(
        grid,
        **_fields(data, _SURROUNDINGS),
        findings=_findings(data.get("reader_findings", []), grid),
        with_hidden=_grid(data["with_hidden"], limits) if data.get("with_hidden") else None,
    )


def _grid(data: Json, limits: Limits) -> Grid:
    cells = list(map(_of(dict), _of(list)(_of(dict)(data)["cells"])))
    positions = [(_count(cell["row"]), _count(cell["col"])) for cell in cells]
    order = sorted(range(len(cells)), key=positions.__getitem__)
    cells, positions = [cells[index] for index in order], [positions[index] for index in order]
    height = max(_count(data.get("height", 0)), positions[-1][0] + 1 if cells else 0)
    limits.check("filled_slots", height - len(cells))
    by_row = Counter(row for row, _ in positions)
    source = _gathered(data, cells, [by_row[row] for row in range(height)], limits)
    grid = place(source, limits)
    if grid.width > len(source.source_cols or range(grid.width)):
        raise ValueError("source_cols has fewer entries than there are columns")
    if list(map(grid.position, range(len(cells)))) != positions:
        grid = _with_gaps_filled(grid, positions, limits)
    saved = _findings(data.get("grid_findings", []), grid)
    kinds = {finding.kind for finding in saved}
    return replace(grid, findings=(*saved, *(f for f in grid.findings if f.kind not in kinds)))


def _gathered(data: Json, cells: list[Json], lengths: list[int], limits: Limits) -> Cells:
    spans, height = _spans(cells), len(lengths)
    limits.check("filled_slots", sum(colspan - 1 for _, colspan in spans.values()))
    values = [_stored(cell["value"]) if "value" in cell else None for cell in cells]
    rows = _fields(data, _ROWS)
    if sum(group.rows for group in rows.get("groups") or [RowGroup("body", height)]) != height:
        raise ValueError("the groups' rows do not add up to the height")
    if len(rows.get("source_rows") or lengths) != height:
        raise ValueError("source_rows needs one entry for each row")
    if len(rows.get("source_cells") or cells) != len(cells):
        raise ValueError("source_cells needs one entry for each cell")
    evidence = list(map(_evidence, cells))
    return Cells(
        texts=[_text(cell["text"]) for cell in cells],
        row_lengths=lengths,
        spans=spans,
        evidence=evidence.__getitem__,
        names_headers=any(name == "headers" for shown in evidence for name, _ in shown.attrs),
        raised={i: _raised(cell) for i, cell in enumerate(cells) if "raised" in cell},
        struck={i: _stretches(cell, "struck") for i, cell in enumerate(cells) if "struck" in cell},
        labels={i: _text(cell["label"]) for i, cell in enumerate(cells) if "label" in cell},
        values=values if any(value is not None for value in values) else None,
        **rows,
    )


def _with_gaps_filled(grid: Grid, positions: list[Position], limits: Limits) -> Grid:
    """A file that another program wrote may leave out its empty cells."""
    cells = (c._replace(col=col) for c, (_, col) in zip(grid.cells(), positions, strict=True))
    filled = place_cells(cells, limits, grid.height)
    for row, col in set(positions).difference(map(filled.position, range(len(filled.texts)))):
        raise ValueError(f"the cell at row {row}, col {col} starts inside another")
    if len(set(positions)) < len(positions):
        raise ValueError("two cells start at the same position")
    return filled


def _spans(cells: list[Json]) -> dict[int, tuple[int, int]]:
    sizes = ((_count(cell.get("rowspan", 1)), _count(cell.get("colspan", 1))) for cell in cells)
    spans = {index: span for index, span in enumerate(sizes) if span != (1, 1)}
    if not all(map(all, spans.values())):
        raise ValueError("a span is at least 1")
    return spans


def _evidence(cell: Json) -> Evidence:
    fields = {name: _EVIDENCE[name](cell[name]) for name in cell.keys() & _EVIDENCE.keys()}
    return Evidence(**fields) if fields else PLAIN


def _stretches(cell: Json, name: str, *further: Check) -> tuple[Any, ...]:
    stretches: tuple[Any, ...] = _list(_tuple(_count, _count, *further))(cell[name])
    if not all(start <= stop <= len(cell["text"]) for start, stop, *_ in stretches):
        raise ValueError(f"{name} text lies outside its cell's text")
    return stretches


def _raised(cell: Json) -> tuple[Raised, ...]:
    return tuple(map(Raised._make, _stretches(cell, "raised", bool)))


def _stored(value: Any) -> Any:
    if not isinstance(value, dict):
        return _of(str, int, float, bool, type(None))(value)
    ((kind, written),) = value.items()
    if kind == "duration":
        return timedelta(*_tuple(_number, _number, _number)(written))
    return _STORED[_among(*_STORED)(kind)](_text(written))


def _findings(data: Any, grid: Grid | None = None) -> tuple[Finding, ...]:
    findings = tuple(Finding(**_fields(item, _FINDING)) for item in _of(list)(data))
    cells = (cell for finding in findings for cell in finding.cells)
    if grid and not all(row < grid.height and col < grid.width for row, col in cells):
        raise ValueError("a finding names a cell outside the grid")
    return findings


def _fields(data: Any, checks: Mapping[str, Check]) -> dict[str, Any]:
    given = _of(dict)(data)
    return {
        name: check(given[name]) for name, check in checks.items() if given.get(name) is not None
    }


def _refusal(value: Any, wanted: str) -> ValueError:
    return ValueError(f"expected {wanted}, not {value!r:.40}")


def _of(*kinds: type) -> Check:
    def check(value: Any) -> Any:
        if type(value) not in kinds:
            raise _refusal(value, kinds[0].__name__)
        return value

    return check


def _among(*choices: str) -> Check:
    def check(value: Any) -> Any:
        if value not in choices:
            raise _refusal(value, " or ".join(map(repr, choices)))
        return value

    return check


def _count(value: Any) -> int:
    if type(value) not in (int, float) or not 0 <= value < 2**31 or value % 1:
        raise _refusal(value, "a whole number from 0")
    return int(value)


def _number(value: Any) -> Any:
    if type(value) not in (int, float) or not isfinite(value):
        raise _refusal(value, "a number")
    return value


def _list(check: Check) -> Check:
    return lambda values: tuple(map(check, _of(list)(values)))


def _tuple(*checks: Check) -> Check:
    return lambda values: tuple(c(v) for c, v in zip(checks, _of(list)(values), strict=True))


_text = _of(str)
_STORED: dict[str, Check] = {
    "decimal": Decimal,
    "float": float,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
}
_SURROUNDINGS: dict[str, Check] = {
    **dict.fromkeys(("caption", "heading", "text_above", "text_below", "language"), _text),
    "locator": _text,
    "member": _text,
    "notes": _list(_text),
    "pages": _list(_count),
    "parent": lambda data: Parent(_text(data["locator"]), _count(data["row"]), _count(data["col"])),
    "confidence": _number,
}
_ROWS: dict[str, Check] = {
    "groups": _list(lambda pair: RowGroup(*_tuple(_among(*get_args(Section)), _count)(pair))),
    "source_rows": _list(_count),
    "source_cols": _list(_count),
    "source_cells": _list(_count),
}
_EVIDENCE: dict[str, Check] = {
    **dict.fromkeys(("header", "bold", "multiline", "edited"), _of(bool)),
    "tag": _text,
    "fill": _text,
    "attrs": _list(_tuple(_text, _text)),
    "align": _among("", "left", "center", "right"),
    "indent": _number,
    "links": _list(_text),
    "page": _count,
    "box": _tuple(_number, _number, _number, _number),
    "confidence": _number,
}
_FINDING: dict[str, Check] = {
    "kind": _text,
    "severity": _among(*get_args(Severity)),
    "message": _text,
    "cells": _list(_tuple(_count, _count)),
}
