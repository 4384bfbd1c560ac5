"""From a grid to its body: title and header set apart, spacers dropped, columns named."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress

from gridwright.core.findings import Finding, counted
from gridwright.core.items import FoundTable
from gridwright.interpret.body.columns import Body, Carried
from gridwright.interpret.body.slots import Slots
from gridwright.interpret.body.tidy import Strip, strips_of
from gridwright.interpret.headers.header_rows import Top, split_top
from gridwright.interpret.headers.paths import named_columns
from gridwright.interpret.headers.references import References
from gridwright.options import Options
from gridwright.text.totals import is_carried_forward, may_be_carried_forward


def arrange(found: FoundTable, options: Options) -> Body:
    grid = found.grid
    slots = Slots(grid)
    rows = slots.rows_with_content()
    references = References(grid) if grid.source.names_headers else None
    top = _top(slots, rows, references, options)
    if options.tidy:
        rows = rows[top.depth :]
    else:
        rows = range(rows[top.depth - 1] + 1 if top.depth else 0, grid.height)
    repeats = _repeated_headers(slots, top, rows)
    rows = _without(rows, repeats)
    carried = _carried_rows(slots, rows) if found.pages and options.tidy else []
    rows = _without(rows, carried)
    strips = strips_of(slots, top.header, rows, tidy=options.tidy)
    findings = references.findings() if references else ()
    if top.origin == "given" and len(top.header) < (options.header_rows or 0):
        message = f"header_rows is {options.header_rows}, more rows than the table has"
        findings += (Finding("all_header", "doubt", message),)
    if repeats:
        message = f"{counted(len(repeats), 'repeated header row')} left out of the data"
        findings += (Finding("repeated_header", "note", message, tuple((r, 0) for r in repeats)),)
    if carried:
        message = f"{counted(len(carried), 'row')} carried or brought forward left out of the data"
        findings += (Finding("carried_forward", "note", message, tuple((r, 0) for r in carried)),)
    return Body(
        columns=named_columns(slots, top, strips, references, options),
        grid_rows=rows,
        header_rows=top.header,
        label_columns=_label_columns(slots, strips),
        title=" ".join(slots.texts[slots.speaking(row)[0]] for row in top.titles),
        findings=findings,
        carried=[_set_aside(slots, row, rows, strips) for row in carried],
    )


def _top(slots: Slots, rows: Sequence[int], references: References | None, options: Options) -> Top:
    top = split_top(slots, rows, options.header_rows)
    if references and top.origin in ("inferred", "none"):
        titles = len(top.titles)
        if depth := references.header_depth(rows[titles:]):
            return Top(rows[:titles], rows[titles : titles + depth], "markup", titles + depth)
    return top


def _without(rows: Sequence[int], unwanted: list[int]) -> Sequence[int]:
    if not unwanted:
        return rows
    left_out = set(unwanted)
    return [row for row in rows if row not in left_out]


def _repeated_headers(slots: Slots, top: Top, rows: Sequence[int]) -> list[int]:
    """Rows that say again what a header row says, as long tables do and tables of many pages."""
    repeats: set[int] = set()
    for header in top.header if rows else ():
        line = slots.row(header)
        if len(set(line) - {""}) < 2 and len(top.header) == 1:
            continue  # one word is too little to go by
        col = max(compress(range(slots.width), line))
        column = slots.column(col)
        if column.count(line[col]) > 1:
            alike = compress(range(len(column)), map(line[col].__eq__, column))
            repeats.update(row for row in alike if row >= rows[0] and slots.row(row) == line)
    # A part of the header that comes again under other words opens another block of the table.
    return [row for row in sorted(repeats) if len(top.header) == 1 or _is_in_run(row, repeats, top)]


def _is_in_run(row: int, repeats: set[int], top: Top) -> bool:
    return row - 1 in repeats or row + 1 in repeats or len(repeats) > len(top.header)


def _carried_rows(slots: Slots, rows: Sequence[int]) -> list[int]:
    """Rows at the foot or head of a page that only take a balance over the break."""
    grid = slots.grid
    if not rows or grid.evidence(max(grid.row(rows[0]))).box is None:
        return []
    pages = [None, *(grid.evidence(slots.speaking(row)[-1]).page for row in rows), None]
    at_edge = [n for n in range(len(rows)) if pages[n] != pages[n + 2]]
    carried = {n for n in at_edge if any(map(is_carried_forward, slots.row(rows[n])))}
    worded = carried | {n for n in at_edge if any(map(may_be_carried_forward, slots.row(rows[n])))}
    for n in worded:
        if n + 1 in worded and pages[n + 1] != pages[n + 2]:
            carried |= {n, n + 1}
    return [rows[n] for n in sorted(carried)]


def _set_aside(slots: Slots, row: int, rows: Sequence[int], strips: Sequence[Strip]) -> Carried:
    line = slots.row(row)
    texts = ["".join(dict.fromkeys(line[col] for col in strip.cols)) for strip in strips]
    return Carried(bisect_left(rows, row), texts, row)


def _label_columns(slots: Slots, strips: Sequence[Strip]) -> int:
    """The leading columns whose first cells are marked as headers of their rows."""
    for number, strip in enumerate(strips):
        cells = strip.cells[:5]
        marked = sum(scope in ("auto", "row") for scope in map(slots.grid.scope, cells))
        if marked <= len(cells) / 2:
            return number
    return 0
