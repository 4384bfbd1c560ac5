"""Run a format's writer on one file or stream, with what it holds and the target it needs."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from gridwright.core.files import refuse_source, replacing
from gridwright.core.findings import Finding
from gridwright.errors import NoTableError, OptionError, WriteError
from gridwright.options import Settings
from gridwright.writers.registry import Format
from gridwright.writers.writable import Item, only_tables


def to_file(items: Iterable[Item], path: Path, format: Format, settings: Settings) -> list[Finding]:
    what = _what(_sparing_sources(items, path), format)
    settings = _settled(settings, format, bom=True)
    if format.needs == "path":
        return _run(format, what, path, settings)
    with replacing(path) as draft, draft.open("wb") as file:
        return _to_binary(format, what, file, settings)


def to_stream(
    items: Iterable[Item], stream: IO[Any], format: Format, settings: Settings
) -> list[Finding]:
    what, settings = _what(items, format), _settled(settings, format, bom=False)
    if format.needs == "text":
        return (_run if _takes_text(stream) else _to_binary)(format, what, stream, settings)
    binary = getattr(stream, "buffer", stream)
    if format.name == "csvw" or _takes_text(binary) or binary.isatty():
        raise OptionError(f"{format.name} needs a file: pass -o NAME{format.suffixes[0]}")
    return _to_binary(format, what, binary, settings)


def _to_binary(format: Format, what: object, out: IO[bytes], settings: Settings) -> list[Finding]:
    if format.needs == "bytes":
        # Made whole first, so that a pipe gets no half of it, and its errors stay Python's own.
        findings = _run(format, what, made := io.BytesIO(), settings)
        out.write(made.getbuffer())
        return findings
    if format.needs == "path":
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            findings = _run(format, what, path := Path(folder, "tables"), settings)
            out.write(path.read_bytes())
        return findings
    text = io.TextIOWrapper(out, "utf-8", "backslashreplace", newline="")
    try:
        return _run(format, what, text, settings)
    finally:
        text.detach()


def _run(format: Format, what: object, where: object, settings: Settings) -> list[Finding]:
    try:
        return list(format.load()(what, where, settings) or ())
    except UnicodeEncodeError as error:
        character = ascii(error.object[error.start])
        raise WriteError(f"cannot write the character {character} as {error.encoding}") from error


def _takes_text(stream: IO[Any]) -> bool:
    return hasattr(stream, "encoding")


def _settled(settings: Settings, format: Format, *, bom: bool) -> Settings:
    return settings.updated(
        typed=format.typed if settings.typed is None else settings.typed,
        bom=bom if settings.bom is None else settings.bom,
    )


def _sparing_sources(items: Iterable[Item], path: Path) -> Iterator[Item]:
    spared = ""
    for item in items:
        if not isinstance(item, Finding) and item.source != spared:
            refuse_source(path, spared := item.source)
        yield item


def _what(items: Iterable[Item], format: Format) -> object:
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
