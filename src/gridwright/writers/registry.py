"""The formats that tables are written in. A writer is imported when its format is asked for.

A writer is called as `write(payload, where, settings)` and may return findings about what it had to
change. `payload` is what the format `holds`: one table, an iterable of them, or a document's
tables, paragraphs and findings. `where` is what it `needs`: a text stream, a binary one, or a path,
which the writer itself must replace.
"""

import os
from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Literal, NamedTuple, cast

from gridwright.core.findings import Finding
from gridwright.errors import OptionError

Writer = Callable[..., Iterable[Finding] | None]


class OutputFormat(NamedTuple):
    name: str
    writer: str  # module.function, in `formats`
    suffixes: tuple[str, ...]  # the first is given to new files
    media_type: str
    holds: Literal["table", "tables", "document"] = "table"
    needs: Literal["text", "bytes", "path"] = "text"
    typed: bool = True  # unless the settings say otherwise
    beside: str = ""  # added to a file's name, it names a second file that is written

    @property
    def several(self) -> bool:
        return self.holds != "table"

    def load(self) -> Writer:
        module, function = self.writer.split(".")
        return cast("Writer", getattr(import_module(f"{__package__}.formats.{module}"), function))


_JSON, _LINES = "application/json", "application/jsonl"
_TSV = "text/tab-separated-values"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_SQLITE, _PARQUET = "application/vnd.sqlite3", "application/vnd.apache.parquet"
_DATABASES = (".sqlite", ".sqlite3", ".db")
_ARROW = "application/vnd.apache.arrow.file"

# Where two share a suffix, it stands for the earlier one.
FORMATS = {
    format.name: format
    for format in (
        OutputFormat("csv", "delimited.write_csv", (".csv",), "text/csv", typed=False),
        OutputFormat("tsv", "delimited.write_tsv", (".tsv", ".tab"), _TSV, typed=False),
        OutputFormat("json", "records.write_json", (".json",), _JSON),
        OutputFormat("jsonl", "records.write_jsonl", (".jsonl", ".ndjson"), _LINES),
        OutputFormat("xlsx", "xlsx.write", (".xlsx",), _XLSX, "tables", "bytes"),
        OutputFormat(
            "markdown", "markdown.write", (".md", ".markdown"), "text/markdown", "document"
        ),
        OutputFormat("html", "html.write", (".html", ".htm"), "text/html", "document"),
        OutputFormat("text", "box_drawing.write", (".txt",), "text/plain", "tables"),
        OutputFormat("cells", "cells.write", (".cells.json", ".cells"), _JSON, "document"),
        OutputFormat("chunks", "passages.write", (".chunks.jsonl",), _LINES, "tables"),
        OutputFormat("parquet", "arrow.write_parquet", (".parquet",), _PARQUET, needs="bytes"),
        OutputFormat("arrow", "arrow.write_arrow", (".arrow", ".feather"), _ARROW, needs="bytes"),
        OutputFormat("sqlite", "sqlite.write", _DATABASES, _SQLITE, "tables", "path"),
        OutputFormat(
            "csvw", "csvw.write", (".csv",), "text/csv", needs="path", beside="-metadata.json"
        ),
        OutputFormat("csvw-json", "csvw.write_json", (".json",), _JSON, "tables"),
        OutputFormat("csvw-minimal", "csvw.write_minimal_json", (".json",), _JSON, "tables"),
    )
}
# What takes a format's place for paragraphs and tables together.
WITH_TEXT = {
    "markdown": FORMATS["markdown"],
    "html": FORMATS["html"],
    "json": FORMATS["json"]._replace(writer="records.write_items", holds="document"),
    "chunks": FORMATS["chunks"]._replace(holds="document"),
}


def format_named(name: str) -> OutputFormat:
    if found := FORMATS.get(name.lower()) or _by_suffix(f".{name}"):
        return found
    raise OptionError(f"unknown format {name!r}; the formats are {', '.join(FORMATS)}")


def format_of(path: str) -> OutputFormat:
    if found := _by_suffix(path):
        return found
    raise OptionError(
        f"cannot tell a format from the name {os.path.basename(path)!r}; "
        f"pass --to or format= with one of {', '.join(FORMATS)}"
    )


def _by_suffix(path: str) -> OutputFormat | None:
    fits = [
        (len(suffix), format)
        for format in FORMATS.values()
        for suffix in format.suffixes
        if path.lower().endswith(suffix)
    ]
    return max(fits, key=lambda fit: fit[0])[1] if fits else None
