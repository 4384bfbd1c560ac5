"""The flags that mirror the keywords of `gridwright.read`."""

from collections.abc import Callable, Collection, Iterator
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from gridwright.cli.shared import values
from gridwright.cli.shared.help import Callback, Decorator, Flag, with_flags
from gridwright.options import CHOICES, DEFAULTS

# For each keyword: the flag's spellings, the name of its value (none for a switch), its help.
_SECTIONS = {
    "Which tables": {
        "tables": ("-t --tables", "N,N-M", "Tables by number, as `list` shows them."),
        "select": ("--select", "CSS", "Tables that match a selector, or lie inside a match."),
        "match": ("-m --match", "TEXT", "Tables with this in a cell, the caption or the heading."),
        "pages": ("-p --pages", "N,N-M", "Pages, slides or sheets by number."),
        "sheet": ("--sheet", "NAME", "One sheet of a workbook."),
        "cell_range": ("--cell-range", "B3:F20", "One range of a sheet."),
        "visibility": ("--visibility", "", "Whether hidden tables, rows and text are read."),
        "password": ("--password", "TEXT", "Of an encrypted file; or set GRIDWRIGHT_PASSWORD."),
        "encoding": ("--encoding", "NAME", "Of a text file that does not declare its own."),
    },
    "Headers, rows and columns": {
        "header_rows": ("--header-rows", "N", "How many rows are the header; 0 for none."),
        "names": ("--names", "A,B", "Your own column names."),
        "separator": (
            "--separator",
            "TEXT",
            "Between the parts of a header path, as in 2025 / Q3.",
        ),
        "duplicates": ("--duplicates", "", "What becomes of columns with the same name."),
        "tidy": ("--no-tidy", "", "Keep spacer rows and columns, and lone `$` cells."),
        "keep": ("--keep", "A,B", "Only these columns, by name or number."),
        "drop": ("--drop", "A,B", "All columns but these."),
        "max_rows": ("--max-rows", "N", "Only the first N body rows."),
        "data_only": ("--data-only", "", "Leave out section, total and note rows."),
        "long": ("--long", "", "One row for each value: row path, column path, value."),
        "role_column": ("--role-column", "", "Add a column with each row's role."),
        "links": ("--links", "", "Add columns with the cells' links."),
        "data_attributes": (
            "--data-attributes",
            "A,B",
            "Add columns with data-* values; * is all.",
        ),
    },
    "Types and checks": {
        "locale": ("--locale", "TAG", "How numbers and dates are written, such as de or en-GB."),
        "types": ("--type", "COLUMN=TYPE", "Set a column's type; `--type text` sets them all."),
        "rescale": ("--rescale", "", 'Multiply out units such as "in millions".'),
        "checks": ("--no-checks", "", "Skip the checks of totals, balances and shape."),
        "contract": ("--contract", "FILE", "Hold the table to the columns that a file expects."),
    },
    "The grid": {
        "nested": ("--nested", "", "What a cell holds in the place of a nested table."),
        "overlap": ("--overlap", "", "What to do where merged cells overlap."),
        "ragged": ("--ragged", "", "What to do with short rows."),
        "join_pages": ("--no-join-pages", "", "Keep a table's parts on each page apart."),
        "area": ("--area", "L,T,R,B", "Where the table is: points or pixels from the top left."),
        "column_lines": ("--column-lines", "X,X", "The boundaries between columns."),
        "row_lines": ("--row-lines", "Y,Y", "The boundaries between rows."),
        "template": ("--template", "FILE", "Apply a saved area, columns and header rows."),
    },
    "Scans": {
        "ocr_model": ("--ocr-model", "FILE", "Another recognition model, as an ONNX file."),
        "table_model": ("--table-model", "DIR", "Table Transformer's folder, or `download`."),
        "vision_url": ("--vision-url", "URL", "Send doubtful tables to this vision endpoint."),
        "vision_model": ("--vision-model", "NAME", "The model to ask for there."),
        "vision_key_env": ("--vision-key-env", "NAME", "The variable that holds its key."),
    },
    "Fetching": {
        "headers": ("-H --header", "'K: V'", "A request header."),
        "timeout": ("--timeout", "SECONDS", "How long to wait."),
        "retries": ("--retries", "N", "Further tries after a passing failure."),
        "browser": ("--browser", "", "When to load the page in a browser."),
        "browser_path": ("--browser-path", "FILE", "The Chromium or Chrome to use."),
        "variant": ("--variant", "", "Ask for the page as this kind of device."),
        "wait_for": ("--wait-for", "CSS", "Wait until this appears."),
        "wait_gone": ("--wait-gone", "CSS", "Wait until this disappears."),
        "min_rows": ("--min-rows", "N", "Wait until a table has this many rows."),
        "paginate": ("--paginate", "", "Follow the links to next pages, and join the rows."),
        "next_selector": ("--next-selector", "CSS", "The link or button to the next page."),
        "scroll": ("--scroll", "", "Scroll until no more rows load."),
        "max_pages": ("--max-pages", "N", "The most pages to follow."),
    },
    "The run": {
        "workers": ("--workers", "N", "Processes for one document's pages. Default: all cores."),
        "limits": ("--limit", "NAME=N", "Change a limit on the size of input."),
    },
}
# A path stays as it was given; other text is decoded.
_TYPES = {"N": int, "SECONDS": float, "FILE": str, "DIR": str}
_REPEATABLE: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("names", "keep", "drop", "data_attributes"), values.names),
    "types": values.types,
    "headers": values.headers,
    "limits": values.limits,
}
_PARSERS = _REPEATABLE | {
    **dict.fromkeys(("area", "column_lines", "row_lines"), values.numbers),
    "table_model": lambda given: given == "download" or given,
}


def reading_keywords(*, without: Collection[str] = ()) -> Decorator:
    """Add the flags, and pass `keywords`: those that the user gave, as plain JSON values."""

    def decorate(function: Callback) -> Callback:
        flags = list(_flags(without))

        @wraps(function)
        def run(*args: Any, **params: Any) -> Any:
            typed_in = {str(flag.name): params.pop(str(flag.name)) for flag in flags}
            return function(*args, **params, keywords=_keywords(typed_in))

        return with_flags(run, flags)

    return decorate


def _flags(without: Collection[str]) -> Iterator[Flag]:
    for section, flags in _SECTIONS.items():
        for name, (spellings, metavar, text) in flags.items():
            if name not in without:
                settings = _settings(name, metavar)
                text += _default_note(name)
                yield Flag([*spellings.split(), name], section=section, help=text, **settings)


def _settings(name: str, metavar: str) -> dict[str, Any]:
    if name in CHOICES:
        return {"type": click.Choice(list(filter(None, CHOICES[name])), case_sensitive=False)}
    if not metavar:
        return {"is_flag": True}
    return {
        "metavar": metavar,
        "type": _TYPES.get(metavar, values.TEXT),
        "multiple": name in _REPEATABLE,
        "envvar": "GRIDWRIGHT_PASSWORD" if name == "password" else None,
    }


def _default_note(name: str) -> str:
    default = getattr(DEFAULTS, name, None)
    if type(default) not in (str, int, float) or name in ("workers", "separator"):
        return ""
    return f" Default: {str(default).removesuffix('.0')}."


def _keywords(typed_in: dict[str, Any]) -> dict[str, Any]:
    source = click.get_current_context().get_parameter_source
    given = (name for name in typed_in if source(name) is not ParameterSource.DEFAULT)
    return {name: _keyword(name, typed_in[name]) for name in given}


def _keyword(name: str, value: Any) -> Any:
    if value is True:  # a switch turns the default around
        return not getattr(DEFAULTS, name)
    return _PARSERS[name](value) if name in _PARSERS else value
