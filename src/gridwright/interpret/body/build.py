"""From a grid to its body: title and header set apart, spacers dropped, columns named."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress

from gridwright.core.findings import Finding, Position, counted
from gridwright.core.items import FoundTable
from gridwright.interpret.body.columns import Body, Carried
from gridwright.interpret.body.grid_texts import GridTexts
from gridwright.interpret.body.tidy import TidyColumn, tidy_columns
from gridwright.interpret.headers.header_rows import TableHead, find_head
from gridwright.interpret.headers.paths import named_columns
from gridwright.interpret.headers.references import References
from gridwright.options import Options
from gridwright.text.totals import is_carried_forward, may_be_carried_forward
from gridwright.text.wording import without_page_number


def find_body(found: FoundTable, options: Options) -> Body:
    grid = found.grid
    shown = GridTexts(grid)
    rows = shown.rows_with_content()
    references = References(grid) if grid.source.names_headers else None
    head = _head(shown, rows, references, options)
    if options.tidy:
        rows = rows[head.depth :]
    else:
        rows = range(rows[head.depth - 1] + 1 if head.depth else 0, grid.height)
    repeats = _repeated_headers(shown, head, rows)
    repeats = sorted({*repeats, *_repeated_titles(shown, found.text_above, rows, repeats)})
    rows = _without(rows, repeats)
    carried = _carried_rows(shown, rows) if found.pages and options.tidy else []
    rows = _without(rows, carried)
    columns = tidy_columns(shown, head, rows, tidy=options.tidy)
    findings = references.findings() if references else ()
    if head.origin == "given" and len(head.header) < (options.header_rows or 0):
        message = f"header_rows is {options.header_rows}, more rows than the table has"
        findings += (Finding("all_header", "doubt", message),)
    if head.metadata:
        note = _note(head.metadata, "row", "kept as the columns' metadata")
        findings += (Finding("metadata_rows", "note", *note),)
    if repeats:
        note = _note(repeats, "repeated header row", "left out of the data")
        findings += (Finding("repeated_header", "note", *note),)
    if carried:
        note = _note(carried, "row", "carried or brought forward left out of the data")
        findings += (Finding("carried_forward", "note", *note),)
    titles = [shown.cells_with_text(row)[0] for row in head.titles]
    return Body(
        columns=named_columns(shown, head, columns, references, options),
        grid_rows=rows,
        header_rows=sorted([*head.header, *head.metadata]),
        label_columns=_label_columns(shown, columns),
        title=" ".join(shown.texts[cell] for cell in [*titles, *head.corner]),
        findings=findings,
        carried=[_set_aside(shown, row, rows, columns) for row in carried],
    )


def _note(rows: Sequence[int], noun: str, fate: str) -> tuple[str, tuple[Position, ...]]:
    """The message and the cells of a note on rows that are no records."""
    return f"{counted(len(rows), noun)} {fate}", tuple((row, 0) for row in rows)


def _head(
    shown: GridTexts, rows: Sequence[int], references: References | None, options: Options
) -> TableHead:
    head = find_head(shown, rows, options.header_rows)
    if references and head.origin in ("inferred", "none"):
        titles = len(head.titles)
        if depth := references.header_depth(rows[titles:]):
            return TableHead(rows[:titles], rows[titles : titles + depth], "markup", titles + depth)
    return head


def _without(rows: Sequence[int], unwanted: list[int]) -> Sequence[int]:
    if not unwanted:
        return rows
    left_out = set(unwanted)
    return [row for row in rows if row not in left_out]


def _repeated_headers(shown: GridTexts, head: TableHead, rows: Sequence[int]) -> list[int]:
    """Rows that say again what a header row says, as long tables do and tables of many pages."""
    repeats: set[int] = set()
    for header in head.header if rows else ():
        line = shown.row(header)
        if len(set(line) - {""}) < 2 and len(head.header) == 1:
            continue  # one word is too little to go by
        col = max(compress(range(shown.width), line))
        column = shown.column(col)
        if column.count(line[col]) > 1:
            alike = compress(range(len(column)), map(line[col].__eq__, column))
            repeats.update(row for row in alike if row >= rows[0] and shown.row(row) == line)
    # A part of the header that comes again under other words opens another block of the table.
    return [
        row for row in sorted(repeats) if len(head.header) == 1 or _is_in_run(row, repeats, head)
    ]


def _repeated_titles(
    shown: GridTexts, text_above: str, rows: Sequence[int], headers: list[int]
) -> Iterator[int]:
    """The lines before a repeated header that stood above the table too, and page numbers."""
    titles = {"", *map(without_page_number, text_above.splitlines())} if headers else set()
    for header in headers:
        for at in reversed(range(bisect_left(rows, header))):
            text = " ".join(shown.texts[cell] for cell in shown.cells_with_text(rows[at]))
            if without_page_number(text) not in titles or not any(map(str.isalpha, text)):
                break
            yield rows[at]


def _is_in_run(row: int, repeats: set[int], head: TableHead) -> bool:
    return row - 1 in repeats or row + 1 in repeats or len(repeats) > len(head.header)


def _carried_rows(shown: GridTexts, rows: Sequence[int]) -> list[int]:
    """Rows at the foot or head of a page that only take a balance over the break."""
    grid = shown.grid
    if not rows or grid.evidence(max(grid.row(rows[0]))).box is None:
        return []
    pages = [None, *(grid.evidence(shown.cells_with_text(row)[-1]).page for row in rows), None]
    at_edge = [n for n in range(len(rows)) if pages[n] != pages[n + 2]]
    carried = {n for n in at_edge if any(map(is_carried_forward, shown.row(rows[n])))}
    worded = carried | {n for n in at_edge if any(map(may_be_carried_forward, shown.row(rows[n])))}
    for n in worded:
        if n + 1 in worded and pages[n + 1] != pages[n + 2]:
            carried |= {n, n + 1}
    return [rows[n] for n in sorted(carried)]


def _set_aside(
    shown: GridTexts, row: int, rows: Sequence[int], columns: Sequence[TidyColumn]
) -> Carried:
    line = shown.row(row)
    texts = ["".join(dict.fromkeys(line[col] for col in column.cols)) for column in columns]
    return Carried(bisect_left(rows, row), texts, row)


def _label_columns(shown: GridTexts, columns: Sequence[TidyColumn]) -> int:
    """The leading columns whose first cells are marked as headers of their rows."""
    for number, column in enumerate(columns):
        cells = column.cells[:5]
        marked = sum(scope in ("auto", "row") for scope in map(shown.grid.scope, cells))
        if marked <= len(cells) / 2:
            return number
    return 0
