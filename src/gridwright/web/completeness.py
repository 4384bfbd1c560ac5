"""Signs that a page's markup is not what a reader of the page would see."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from gridwright.base_table import view_of
from gridwright.core.findings import Finding, counted
from gridwright.options import Options
from gridwright.table import Table

_LOADING = re.compile(
    r"\W*\{\{.*\}\}\W*|\W*(loading|please wait|fetching|wird geladen|lädt|chargement|cargando"
    r"|carregando|caricamento|загрузка|加载中|読み込み中)( (data|rows|results|table|en cours))?\W*",
    re.I | re.S,
)
_PLACEHOLDERS = {"", "…", "...", "-", "--", "–", "—"}
_SCRIPT_START, _SCRIPT_END = re.compile(rb"<script\b", re.I), re.compile(rb"</script", re.I)
_WRITES_ROWS = re.compile(rb"""<tr[\s>]|\.insertRow\(|createElement\(["'`]tr["'`]""", re.I)
_TABLE_END = re.compile(rb"</table", re.I)
_BUSY = re.compile(rb"""aria-busy=["']?true""")
_SPINNER = re.compile(
    rb"""class=["']?[\w -]{0,80}\b(?:spinner|loading)\b"""
    rb"|>\s*loading[\w ]{0,20}(?:\.\.\.|\xe2\x80\xa6|&hellip;)",
    re.I,
)
_ROW_COUNT = re.compile(rb"""aria-rowcount=["']?(-?\d{1,12})""")
# A table that names where its rows come from, as Bootstrap Table, DataTables and htmx have it.
_ROW_SOURCE = re.compile(
    rb"""<(?:table|tbody)\b[^<>]{0,2000}\sdata-(?:url|ajax|src|source|endpoint)=["']?[^\s"'>]"""
    rb"""|<(?:table|tbody|tr)\b[^<>]{0,2000}\s(?:data-)?hx-trigger=["']?(?:load|revealed|inter)""",
    re.I,
)
_SHOWN_OF = re.compile(  # "Showing 1 to 10 of 57"
    rb"\b1 ?(?:-|to|\xe2\x80\x93|&ndash;) ?(\d{1,4}) of (\d{1,9}(?:,\d{3}){0,3})\b", re.I
)
_NEAR = 300  # bytes from a table's end, within which a spinner is the table's
_SMALL = 50  # rows; a larger table is no placeholder
_SAMPLE = 2000  # cells of each table
_MOST_TABLES = 30  # that are compared with each other


def shortfall(tables: Sequence[Table], options: Options) -> str | None:
    """What these tables lack that scripts might add, or None."""
    if not tables:
        return "no table"
    empty = [table for table in tables if _is_empty(table)]
    if len(empty) == len(tables) or any(map(_has_header_cells, empty)):
        return "a table without rows"
    return _lack(tables, options)


def awaits_rows(markup: bytes, tables: Sequence[Table]) -> bool:
    """Whether a page with scripts shows that they will add to tables that look whole."""
    scripts = (_SCRIPT_END.split(rest, 1)[0] for rest in _SCRIPT_START.split(markup)[1:])
    ends = (end.start() for end in _TABLE_END.finditer(markup))
    return (
        bool(_BUSY.search(markup))
        or states_more_rows(markup, tables)
        or bool(_ROW_SOURCE.search(markup))
        or any(map(_WRITES_ROWS.search, scripts))
        or any(_SPINNER.search(markup, max(end - _NEAR, 0), end + _NEAR) for end in ends)
    )


def states_more_rows(markup: bytes, tables: Sequence[Table]) -> bool:
    stated = [int(count) for count in _ROW_COUNT.findall(markup)]
    if stated and tables and max(stated) > max(table.grid.height for table in tables):
        return True
    return any(
        int(shown) < int(total.replace(b",", b""))
        and any(len(view_of(table).body.grid_rows) == int(shown) for table in tables)
        for end in _TABLE_END.finditer(markup)
        for shown, total in _SHOWN_OF.findall(markup, end.start(), end.start() + _NEAR)
    )


def incompleteness(tables: Sequence[Table], options: Options) -> Iterator[Finding]:
    """The doubt that remains where the browser did not help, or was not used."""
    if tables and (lack := _lack(tables, options)):
        yield Finding("incomplete_table", "doubt", f"the source has {lack}")


def _lack(tables: Sequence[Table], options: Options) -> str | None:
    if any(map(_is_loading, tables)):
        return "a placeholder for rows that were to be loaded"
    if options.min_rows and all(len(view_of(t).body.grid_rows) < options.min_rows for t in tables):
        return f"fewer than {counted(options.min_rows, 'row')}"
    return None


def _is_empty(table: Table) -> bool:
    """Without rows, with one notice such as "No data", or with labels that await their values."""
    if table.grid.height >= _SMALL:
        return False
    body = view_of(table).body
    values = {text for column in body.columns[1:] or body.columns for text in column.texts}
    is_notice = len(body.grid_rows) == 1 and len({column.cells[0] for column in body.columns}) == 1
    return values <= _PLACEHOLDERS or (is_notice and table.grid.source.row_lengths[0] > 1)


def _has_header_cells(table: Table) -> bool:
    return table.grid.width > 1 and table.grid.evidence(0).header


def _is_loading(table: Table) -> bool:
    """Whether one of its last rows, which may have a footer below it, only says so."""
    texts, starts = table.grid.texts, table.grid.row_starts
    rows = (set(texts[start:end]) - _PLACEHOLDERS for start, end in pairwise(starts[-3:]))
    return any(row and all(map(_LOADING.fullmatch, row)) for row in rows)


def has_variants(tables: Sequence[Table]) -> bool:
    """Whether two tables hold the same values, as a desktop and a mobile layout do."""
    samples = [(set(t.grid.texts[:_SAMPLE]), t.grid.width) for t in tables[:_MOST_TABLES]]
    return any(
        len(one) > 5 and (one == other or (width != other_width and _overlap(one, other) > 0.7))
        for (one, width), (other, other_width) in combinations(samples, 2)
    )


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other)
