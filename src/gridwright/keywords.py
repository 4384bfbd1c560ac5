"""The keywords of the public functions, for editors and type checkers."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

from gridwright.core.limits import Limits
from gridwright.options import FilePath, Fill, Markup, Numbers, Rule, Style, TableKind

# The rest is written by docs/make_commands.py from options.py. Edit that, not this.


class CommonOptions(TypedDict, total=False):
    """The keywords of every function that reads."""

    tables: Numbers | None
    """Tables by number, as `list` shows them."""
    select: str | None
    """Tables that match a selector, or lie inside a match."""
    match: str | re.Pattern[str] | None
    """Tables with this in a cell, the caption or the heading."""
    kind: TableKind | None
    """Tables of this kind, by their content."""
    pages: Numbers | None
    """Pages, slides or sheets by number."""
    sheet: str | None
    """One sheet of a workbook."""
    cell_range: str | None
    """One range of a sheet."""
    visibility: Literal["visible", "all"]
    """Whether hidden tables, rows and text are read."""
    password: str | None
    """Of an encrypted file; or set GRIDWRIGHT_PASSWORD."""
    encoding: str | None
    """Of a text file that does not declare its own."""
    delimiter: str | None
    """Between the fields of a CSV file that is read; or tab."""
    header_rows: int | None
    """How many rows are the header; 0 for none."""
    names: str | Iterable[str] | None
    """Your own column names."""
    separator: str
    """Between the parts of a header path, as in 2025 / Q3."""
    duplicates: Literal["suffix", "error", "list"]
    """What becomes of columns with the same name."""
    tidy: bool
    """If false: keep spacer rows and columns, and lone `$` cells."""
    keep: str | int | Iterable[str | int] | None
    """Only these columns, by name or number."""
    drop: str | int | Iterable[str | int] | None
    """All columns but these."""
    max_rows: int | None
    """Only the first N body rows."""
    data_only: bool
    """Leave out section, total and note rows."""
    long: bool
    """One row for each value: row path, column path, value."""
    periods: bool | None
    """With --long, add the start and end of each value's period."""
    role_column: bool
    """Add a column with each row's role."""
    links: bool
    """Add columns with the cells' links."""
    data_attributes: str | Iterable[str] | None
    """Add columns with data-* values; * is all."""
    locale: str | None
    """How numbers and dates are written, such as de or en-GB."""
    types: Mapping[Any, str] | Literal["text"] | None
    """Set a column's type; `--type text` sets them all."""
    rescale: bool
    """Multiply out units such as "in millions"."""
    checks: bool
    """If false: skip the checks of totals, balances and shape."""
    rules: Iterable[Rule]
    """Functions that check a table further."""
    nested: Literal["placeholder", "text"]
    """What a cell holds in the place of a nested table."""
    overlap: Literal["keep", "error"]
    """What to do where merged cells overlap."""
    ragged: Literal["pad", "error"]
    """What to do with short rows."""
    join_pages: bool
    """If false: keep a table's parts on each page apart."""
    area: Iterable[float] | None
    """Where the table is: points or pixels from the top left."""
    column_lines: Iterable[float] | None
    """The boundaries between columns."""
    row_lines: Iterable[float] | None
    """The boundaries between rows."""
    template: FilePath | None
    """Apply a saved area, columns and header rows."""
    corrected: bool
    """Apply the corrections that you made on the review page."""
    corrections: FilePath | None
    """Apply those of this file of corrections."""
    ocr_language: str | None
    """Tesseract's name of a scan's language, such as rus or ara+eng."""
    ocr_model: FilePath | None
    """Another recognition model, as an ONNX file."""
    table_model: bool | FilePath
    """Table Transformer's folder, or `download`."""
    vision_url: str | None
    """Send doubtful tables to this vision endpoint."""
    vision_model: str | None
    """The model to ask for there."""
    vision_key_env: str
    """The variable that holds its key."""
    headers: Mapping[str, str]
    """A request header."""
    timeout: float
    """How long to wait."""
    retries: int
    """Further tries after a passing failure."""
    browser: Literal["auto", "always", "never"]
    """When to load the page in a browser."""
    browser_path: FilePath | None
    """The Chromium or Chrome to use."""
    variant: Literal["desktop", "mobile"] | None
    """Ask for the page as this kind of device."""
    wait_for: str | None
    """Wait until this appears."""
    wait_gone: str | None
    """Wait until this disappears."""
    min_rows: int | None
    """Wait until a table has this many rows."""
    paginate: bool
    """Follow the links to next pages, and join the rows."""
    next_selector: str | None
    """The link or button to the next page."""
    scroll: bool
    """Scroll until no more rows load."""
    max_pages: int
    """The most pages to follow."""
    limits: Limits | Mapping[str, float]
    """Change a limit on the size of input."""
    with_text: bool
    """Give the paragraphs too, with tables in place."""
    with_fields: bool
    """Find the fields in the same pass, and not on first use."""


class ReadOptions(CommonOptions, total=False):
    """The keywords of `gridwright.read`."""

    contract: FilePath | None
    """Hold the table to the columns that a file expects."""
    workers: int
    """Processes for one document's pages. Default: all cores."""
    progress: Callable[[int, int], None] | None
    """Called with the pages done, and the pages in all."""


class WriteSettings(TypedDict, total=False):
    """The keywords of `gridwright.write`."""

    typed: bool | None
    """Typed values, or the text as shown. Default: as displayed in CSV and TSV, else typed."""
    fill: Fill
    """A merged value is repeated, or stands once."""
    style: Style
    """Of HTML and Markdown."""
    guard: bool
    """Keep spreadsheets from running CSV text. Default: on."""
    bom: bool | None
    """Start CSV with a byte order mark. Default: in files."""
    delimiter: str | None
    """Between the fields of CSV that is written; or tab."""
    chunk_size: int
    """The most characters in a chunk."""
    chunk_markup: Markup
    """What chunks are written in."""
