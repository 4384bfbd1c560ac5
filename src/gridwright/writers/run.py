"""Run a format's writer on one file or stream, with what it holds and the target it needs."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from gridwright.base_table import BaseTable, inputs_of, view_of
from gridwright.core.files import refuse_source, refuse_store, replacing
from gridwright.core.findings import Finding
from gridwright.errors import NoTableError, OptionError, WriteError
from gridwright.options import Options, Settings
from gridwright.writers.items import Item, only_tables
from gridwright.writers.registry import OutputFormat


def to_file(
    items: Iterable[Item], path: Path, format: OutputFormat, settings: Settings
) -> list[Finding]:
    refuse_store(path)
    payload = _payload(_refusing_inputs(items, path), format)
    settings = _with_defaults(settings, format, bom=True)
    if format.needs == "path":
        return _run(format, payload, path, settings)
    with replacing(path) as draft, draft.open("wb") as file:
        return _to_binary(format, payload, file, settings)


def to_stream(
    items: Iterable[Item], stream: IO[Any], format: OutputFormat, settings: Settings
) -> list[Finding]:
    payload, settings = _payload(items, format), _with_defaults(settings, format, bom=False)
    if format.needs == "text":
        return (_run if _takes_text(stream) else _to_binary)(format, payload, stream, settings)
    binary = getattr(stream, "buffer", stream)
    if format.name == "csvw" or _takes_text(binary) or binary.isatty():
        raise OptionError(f"{format.name} needs a file: pass -o NAME{format.suffixes[0]}")
    return _to_binary(format, payload, binary, settings)


def _to_binary(
    format: OutputFormat, payload: object, out: IO[bytes], settings: Settings
) -> list[Finding]:
    if format.needs == "bytes":
        # Made whole first, so that a pipe gets no half of it, and its errors stay Python's own.
        findings = _run(format, payload, made := io.BytesIO(), settings)
        out.write(made.getbuffer())
        return findings
    if format.needs == "path":
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            findings = _run(format, payload, path := Path(folder, "tables"), settings)
            out.write(path.read_bytes())
        return findings
    text = io.TextIOWrapper(out, "utf-8", "backslashreplace", newline="")
    try:
        return _run(format, payload, text, settings)
    finally:
        text.detach()


def _run(format: OutputFormat, payload: object, where: object, settings: Settings) -> list[Finding]:
    try:
        return list(format.load()(payload, where, settings) or ())
    except UnicodeEncodeError as error:
        character = ascii(error.object[error.start])
        raise WriteError(f"cannot write the character {character} as {error.encoding}") from error


def _takes_text(stream: IO[Any]) -> bool:
    return hasattr(stream, "encoding")


def _with_defaults(settings: Settings, format: OutputFormat, *, bom: bool) -> Settings:
    return settings.updated(
        typed=format.typed if settings.typed is None else settings.typed,
        bom=bom if settings.bom is None else settings.bom,
    )


def _refusing_inputs(items: Iterable[Item], path: Path) -> Iterator[Item]:
    spared = None
    for item in items:
        if not isinstance(item, Finding) and item.source != spared:
            refuse_source(path, spared := item.source)
        if isinstance(item, BaseTable):
            refuse_settings(path, view_of(item).options)
            if str(path.resolve()) in inputs_of(item):
                refuse_source(path, path)
        yield item


def refuse_settings(path: Path, options: Options) -> None:
    for saved in filter(None, (options.contract, options.template, options.ocr_model)):
        refuse_source(path, saved)


def _payload(items: Iterable[Item], format: OutputFormat) -> object:
    if format.holds == "document":
        return items
    tables = only_tables(items)
    if (first := next(tables, None)) is None:
        raise NoTableError("there is no table to write")
    if format.several:
        return chain([first], tables)
    if next(tables, None) is not None:
        raise OptionError(
            f"there are several tables, and {format.name} holds one: choose it, as in --tables "
            f"{first.number} (`gridwright list` shows them), write each to a folder with "
            "-o FOLDER/, or use a format that holds several, such as xlsx or markdown"
        )
    return first
