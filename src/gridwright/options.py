"""Every option of a read and every setting of a write, each declared here and nowhere else.

The flags, their help, the check of values and the typed keywords in `keywords.py` all follow from
these declarations. After changing one, run `python docs/make_commands.py`.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import Any, Literal

from gridwright.core.declarations import Declared, option
from gridwright.core.limits import Limits
from gridwright.errors import OptionError

Numbers = int | str | Iterable[int | str | range]  # from 1, as in 2, [1, 3] or "1,3-5"
FilePath = str | os.PathLike[str]
Rule = Callable[[Any], Any]  # takes the Table and returns findings
Fill = Literal["repeat", "blank"]
Style = Literal["minimal_html", "markdown_grid", "styled_html"]
Markup = Literal["markdown", "html"]
TableKind = Literal["line_items", "transactions", "balance_sheet", "income_statement", "cash_flow"]

LIST_KINDS = "line_items", "transactions"
# The options that shape an export, and leave the table as it is.
EXPORT_OPTIONS = "keep drop max_rows data_only long role_column links data_attributes".split()

_DRAWN = "pdf scan"
_PAGED = "pdf scan slides opendocument workbooks text.cells text.fixed_width"
_IN_PANDAS = {"header": "header_rows", "usecols": "keep", "nrows": "max_rows", "dtype": "types"}


# Each of these takes what users may give, and raises ValueError with what it expected.


def _ranges(given: Numbers) -> tuple[range, ...]:
    if isinstance(given, str):
        return tuple(map(_range, given.split(",")))
    is_one = isinstance(given, range) or not isinstance(given, Iterable)
    return tuple(map(_range, [given] if is_one else given))  # type: ignore[arg-type]


def _range(part: object) -> range:
    if numbers := re.fullmatch(r"\s*(\d{1,9})\s*(?:(-)\s*(\d{1,9})?\s*)?", str(part)):
        first, dash, last = numbers.groups()
        part = range(int(first), int(last or (2**31 if dash else first)) + 1)
    if not isinstance(part, range) or not part or part.start < 1:
        raise ValueError("items numbered from 1, as in 2 or 1,3-5 or 4-")
    return part


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _columns(given: str | int | Iterable[str | int]) -> tuple[str | int, ...]:
    return (given,) if isinstance(given, str) or not isinstance(given, Iterable) else tuple(given)


def _coordinates(given: Iterable[float]) -> tuple[float, ...]:
    if not all(map(math.isfinite, given)):
        raise ValueError("finite numbers")
    return tuple(given)


def _area(given: Iterable[float]) -> tuple[float, ...]:
    sides = _coordinates(given)
    if not (len(sides) == 4 and sides[0] < sides[2] and sides[1] < sides[3]):
        raise ValueError("left, top, right, bottom from the top left")
    return sides


def _rules(given: Iterable[Rule]) -> tuple[Rule, ...]:
    return tuple(given)


def _path(given: FilePath) -> str:
    return os.fspath(given)


def _switch_or_path(given: bool | FilePath) -> bool | str:
    return given if isinstance(given, bool) else os.fspath(given)


def _delimiter(given: str) -> str:
    character = "\t" if given in ("tab", "\\t") else given
    if len(character) != 1 or character in '"\r\n\0':
        raise ValueError("one character, other than a quotation mark or a line break")
    return character


def _limits(given: Limits | Mapping[str, float]) -> Limits:
    if isinstance(given, Limits):
        return given
    for name in given.keys() - Limits._fields:
        raise OptionError(f"unknown limit {name!r}; the limits are {', '.join(Limits._fields)}")
    return Limits(**given)  # type: ignore[arg-type]


_which = partial(option, section="Which tables")
_shape = partial(option, section="Headers, rows and columns")
_values = partial(option, section="Types and checks")
_grid = partial(option, section="The grid")
_scans = partial(option, section="Scans")
_fetching = partial(option, section="Fetching")
_run = partial(option, section="The run")
_output = partial(option, section="Output")


@dataclass(frozen=True, kw_only=True)
class Options(Declared):
    """The keywords of `gridwright.read`, checked."""

    tables: Sequence[range] | None = _which(
        None,
        "Tables by number, as `list` shows them.",
        "N,N-M",
        flag="-t --tables",
        parse=_ranges,
        selects=True,
    )
    select: str | None = _which(
        None,
        "Tables that match a selector, or lie inside a match.",
        "CSS",
        formats="html text.markdown",
        selects=True,
    )
    match: str | re.Pattern[str] | None = _which(
        None,
        "Tables with this in a cell, the caption or the heading.",
        "TEXT",
        flag="-m --match",
        selects=True,
    )
    kind: TableKind | None = _which(None, "Tables of this kind, by their content.", selects=True)
    pages: Sequence[range] | None = _which(
        None,
        "Pages, slides or sheets by number.",
        "N,N-M",
        flag="-p --pages",
        parse=_ranges,
        formats=_PAGED,
        selects=True,
    )
    sheet: str | None = _which(
        None, "One sheet of a workbook.", "NAME", formats="workbooks", selects=True
    )
    cell_range: str | None = _which(
        None, "One range of a sheet.", "B3:F20", formats="workbooks", selects=True
    )
    visibility: Literal["visible", "all"] = _which(
        "visible", "Whether hidden tables, rows and text are read."
    )
    password: str | None = _which(
        None,
        "Of an encrypted file; or set GRIDWRIGHT_PASSWORD.",
        "TEXT",
        secret=True,
        formats="pdf word slides workbooks",
    )
    encoding: str | None = _which(
        None, "Of a text file that does not declare its own.", "NAME", formats="html text"
    )
    delimiter: str | None = _which(
        None,
        "Between the fields of a CSV file that is read; or tab.",
        "CHAR",
        parse=_delimiter,
        formats="html text",
    )

    header_rows: int | None = _shape(
        None, "How many rows are the header; 0 for none.", "N", least=0
    )
    names: Sequence[str] | None = _shape(None, "Your own column names.", "A,B", parse=_names)
    separator: str = _shape(" / ", "Between the parts of a header path, as in 2025 / Q3.", "TEXT")
    duplicates: Literal["suffix", "error", "list"] = _shape(
        "suffix", "What becomes of columns with the same name."
    )
    tidy: bool = _shape(True, "Keep spacer rows and columns, and lone `$` cells.")
    keep: Sequence[str | int] | None = _shape(
        None, "Only these columns, by name or number.", "A,B", parse=_columns
    )
    drop: Sequence[str | int] | None = _shape(None, "All columns but these.", "A,B", parse=_columns)
    max_rows: int | None = _shape(None, "Only the first N body rows.", "N", least=0)
    data_only: bool = _shape(False, "Leave out section, total and note rows.")
    long: bool = _shape(False, "One row for each value: row path, column path, value.")
    periods: bool | None = _shape(
        None, "With --long, add the start and end of each value's period."
    )
    role_column: bool = _shape(False, "Add a column with each row's role.")
    links: bool = _shape(False, "Add columns with the cells' links.")
    data_attributes: Sequence[str] | None = _shape(
        None, "Add columns with data-* values; * is all.", "A,B", parse=_names
    )

    locale: str | None = _values(
        None, "How numbers and dates are written, such as de or en-GB.", "TAG"
    )
    types: Mapping[Any, str] | Literal["text"] | None = _values(
        None, "Set a column's type; `--type text` sets them all.", "COLUMN=TYPE", flag="--type"
    )
    rescale: bool = _values(False, 'Multiply out units such as "in millions".')
    checks: bool = _values(True, "Skip the checks of totals, balances and shape.")
    rules: Sequence[Rule] = option((), "Functions that check a table further.", parse=_rules)
    contract: FilePath | None = _values(
        None, "Hold the table to the columns that a file expects.", "FILE"
    )

    nested: Literal["placeholder", "text"] = _grid(
        "placeholder", "What a cell holds in the place of a nested table."
    )
    overlap: Literal["keep", "error"] = _grid("keep", "What to do where merged cells overlap.")
    ragged: Literal["pad", "error"] = _grid("pad", "What to do with short rows.")
    join_pages: bool = _grid(
        True, "Keep a table's parts on each page apart.", formats=f"{_DRAWN} text.fixed_width"
    )
    area: tuple[float, float, float, float] | None = _grid(
        None,
        "Where the table is: points or pixels from the top left.",
        "L,T,R,B",
        parse=_area,
        formats=_DRAWN,
        selects=True,
    )
    column_lines: Sequence[float] | None = _grid(
        None, "The boundaries between columns.", "X,X", parse=_coordinates, formats=_DRAWN
    )
    row_lines: Sequence[float] | None = _grid(
        None, "The boundaries between rows.", "Y,Y", parse=_coordinates, formats=_DRAWN
    )
    template: FilePath | None = _grid(None, "Apply a saved area, columns and header rows.", "FILE")
    corrected: bool = _grid(False, "Apply the corrections that you made on the review page.")
    corrections: FilePath | None = _grid(None, "Apply those of this file of corrections.", "FILE")

    ocr_language: str | None = _scans(
        None,
        "Tesseract's name of a scan's language, such as rus or ara+eng.",
        "NAME",
        formats=_DRAWN,
    )
    ocr_model: str | None = _scans(
        None, "Another recognition model, as an ONNX file.", "FILE", parse=_path, formats=_DRAWN
    )
    table_model: bool | str = _scans(
        False,
        "Table Transformer's folder, or `download`.",
        "DIR",
        parse=_switch_or_path,
        formats=_DRAWN,
    )
    vision_url: str | None = _scans(
        None, "Send doubtful tables to this vision endpoint.", "URL", formats=_DRAWN
    )
    vision_model: str | None = _scans(None, "The model to ask for there.", "NAME")
    vision_key_env: str = _scans(
        "GRIDWRIGHT_VISION_KEY", "The variable that holds its key.", "NAME"
    )

    headers: Mapping[str, str] = _fetching(
        {}, "A request header.", "'K: V'", flag="-H --header", secret=True, formats="url"
    )
    timeout: float = _fetching(30.0, "How long to wait.", "SECONDS", least=0)
    retries: int = _fetching(3, "Further tries after a passing failure.", "N", least=0)
    browser: Literal["auto", "always", "never"] = _fetching(
        "auto", "When to load the page in a browser."
    )
    browser_path: str | None = _fetching(
        None, "The Chromium or Chrome to use.", "FILE", parse=_path
    )
    variant: Literal["desktop", "mobile"] | None = _fetching(
        None, "Ask for the page as this kind of device.", formats="url"
    )
    wait_for: str | None = _fetching(None, "Wait until this appears.", "CSS", formats="url")
    wait_gone: str | None = _fetching(None, "Wait until this disappears.", "CSS", formats="url")
    min_rows: int | None = _fetching(
        None, "Wait until a table has this many rows.", "N", least=0, formats="url"
    )
    paginate: bool = _fetching(
        False, "Follow the links to next pages, and join the rows.", formats="url"
    )
    next_selector: str | None = _fetching(
        None, "The link or button to the next page.", "CSS", formats="url"
    )
    scroll: bool = _fetching(False, "Scroll until no more rows load.", formats="url")
    max_pages: int = _fetching(100, "The most pages to follow.", "N", least=1)

    workers: int = _run(1, "Processes for one document's pages. Default: all cores.", "N", least=1)
    limits: Limits = _run(
        Limits(), "Change a limit on the size of input.", "NAME=N", flag="--limit", parse=_limits
    )
    with_text: bool = option(False, "Give the paragraphs too, with tables in place.")
    with_fields: bool = option(False, "Find the fields in the same pass, and not on first use.")
    progress: Callable[[int, int], None] | None = option(
        None, "Called with the pages done, and the pages in all."
    )

    def wants_page(self, number: int) -> bool:
        return is_among(number, self.pages)

    def for_all_tables(self) -> Options:
        """Without the options that choose among the tables once they are found."""
        return replace(self, tables=None, match=None, kind=None)

    def _advice(self, unknown: str) -> str:
        return super()._advice(_IN_PANDAS.get(unknown, unknown))


@dataclass(frozen=True, kw_only=True)
class Settings(Declared):
    """The keywords of `gridwright.write`, checked. A writer is never given `typed=None`."""

    typed: bool | None = _output(
        None,
        "Typed values, or the text as shown. Default: as displayed in CSV and TSV, else typed.",
        flag="--typed/--as-displayed",
    )
    fill: Fill = _output("repeat", "A merged value is repeated, or stands once.")
    style: Style = _output("minimal_html", "Of HTML and Markdown.")
    guard: bool = _output(
        True, "Keep spreadsheets from running CSV text. Default: on.", flag="--guard/--no-guard"
    )
    bom: bool | None = _output(
        None, "Start CSV with a byte order mark. Default: in files.", flag="--bom/--no-bom"
    )
    delimiter: str | None = _output(
        None,
        "Between the fields of CSV that is written; or tab.",
        "CHAR",
        flag="--output-delimiter",
        parse=_delimiter,
    )
    chunk_size: int = _output(2000, "The most characters in a chunk.", "N", least=1)
    chunk_markup: Markup = _output("markdown", "What chunks are written in.")


DEFAULTS = Options()
NAMES = frozenset(each.name for each in fields(Options))


def is_among(number: int, ranges: Sequence[range] | None) -> bool:
    return ranges is None or any(number in part for part in ranges)
