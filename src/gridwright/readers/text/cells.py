"""Reads the `cells` format back. The file may have been edited, so every field is checked."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from gridwright.core.content import Content
from gridwright.core.findings import Finding, Position
from gridwright.core.grid import PLAIN, Cells, Evidence, Grid, Raised, RowGroup, Stretch
from gridwright.core.items import FoundTable, Item
from gridwright.core.limits import Limits
from gridwright.core.placement import place, place_cells
from gridwright.core.plain_data import check_for, hints_of, known_fields
from gridwright.errors import FormatError
from gridwright.options import Options

FORMAT = "gridwright.cells"
VERSION = 1

Json = Mapping[str, Any]

_count, _text, _objects = map(check_for, (int, str, Sequence[dict[str, Any]]))
_WORDS = "caption", "heading", "text_above", "text_below", "language", "locator", "member"
_SURROUNDINGS = hints_of(
    FoundTable, *_WORDS, "dates_stated", "notes", "pages", "parent", "confidence"
)
_ROWS = hints_of(Cells, "groups", "source_rows", "source_cols", "source_cells")
_EVIDENCE = {name: check_for(hint) for name, hint in hints_of(Evidence).items()}
_STORED: dict[str, Callable[[str], Any]] = {
    "decimal": Decimal,
    "float": float,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
}


def read(content: Content, options: Options) -> Iterator[Item]:
    name = content.name or "the input"
    try:
        document = json.loads(content.data)
        if _count(document["version"]) > VERSION:
            raise FormatError(
                f"the cells file has version {document['version']}, and this gridwright reads "
                f"up to {VERSION}; upgrade gridwright"
            )
        tables = [_table(data, options.limits) for data in _objects(document["tables"])]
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
        **known_fields(data, _SURROUNDINGS),
        findings=_findings(data.get("reader_findings", []), grid),
        with_hidden=_grid(data["with_hidden"], limits) if data.get("with_hidden") else None,
    )


def _grid(data: Json, limits: Limits) -> Grid:
    cells = _objects(data["cells"])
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
    rows = known_fields(data, _ROWS)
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
        raised=_stretches(cells, "raised", Raised),
        struck=_stretches(cells, "struck", Stretch),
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


def _stretches(cells: list[Json], name: str, kind: Any) -> dict[int, Any]:
    check = check_for(tuple[kind, ...])
    found = {index: check(cell[name]) for index, cell in enumerate(cells) if name in cell}
    for index, stretches in found.items():
        if not all(start <= stop <= len(cells[index]["text"]) for start, stop, *_ in stretches):
            raise ValueError(f"{name} text lies outside its cell's text")
    return found


def _stored(value: Any) -> Any:
    if not isinstance(value, dict | list):
        return value
    ((kind, written),) = check_for(dict)(value).items()
    if kind == "duration":
        return timedelta(*check_for(tuple[float, float, float])(written))
    if kind not in _STORED:
        raise ValueError(f"a value is a duration or one of {', '.join(_STORED)}, not {kind!r:.40}")
    return _STORED[kind](_text(written))


def _findings(data: Any, grid: Grid | None = None) -> tuple[Finding, ...]:
    findings: tuple[Finding, ...] = check_for(Sequence[Finding])(data)
    cells = (cell for finding in findings for cell in finding.cells)
    if grid and not all(row < grid.height and col < grid.width for row, col in cells):
        raise ValueError("a finding names a cell outside the grid")
    return findings
